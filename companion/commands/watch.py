"""`companion watch`"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from companion.cards import Category
from companion.errors import UserError
from companion.gamefile.account import print_result, print_round
from companion.gamefile.reading import GameFile
from companion.gamefile.table import library_of, zones_of
from companion.referee.commands import Objection, PlayRound
from companion.referee.events import RoundJudged
from companion.seating import SeatState
from companion.seating.unjudged import Unjudged
from companion.session.session import Session
from companion.session.sitting import Sitting
from companion.storage.database import Database
from companion.storage.games import Arrangement, Way
from companion.storage.players import guests
from companion.watcher.watcher import look
from companion.wording.refusals import explain_refusal
from recognition.pipeline import Pipeline
from recognition.sources import Source, open_source
from recognition.types import Frame

_AFTER_END_S = [step / 10 for step in range(1, 13)]  # long enough for cards that landed in the last frame to be named
_QUESTIONS = {SeatState.UNSURE: "The camera is not sure.", SeatState.CROWDED: "Two cards lie there."}


class _UndecidedError(Exception):
    """Only the table could go on from here. The message is the question."""


@click.command("watch")
@click.argument("video")
@click.option("--game", "path", required=True, type=click.Path(path_type=Path), help="The game file, with zones.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line a round, then one for the result.")
def command(video: str, path: Path, as_json: bool) -> None:
    """Referee a recorded game, with the categories taken from a game file."""
    file = GameFile.read(path)
    with closing(Database(Path(":memory:"))) as database, closing(open_source(video)) as source:
        session = Session(database)
        session.start(
            file.setup, guests(file.setup.players), Arrangement(Way.OVERHEAD, zones_of(file), trust_decks=True)
        )
        for card in file.cards.values():
            session.catalogue.save(card)
        pipeline, frames, question = Pipeline(library_of(file)), _frames(source), None
        for where, order in file.commands():
            try:
                if _sitting(session).game.outcome:
                    break
                if not isinstance(order, PlayRound):
                    session.order(order)
                elif watched := _watch_round(order, frames, pipeline, session):
                    print_round(watched[0], file.setup, as_json, video_time=watched[1])
                else:
                    break
            except _UndecidedError as undecided:
                question = f"{where}: {undecided}"
                break
            except UserError as error:
                raise UserError(f"{where}: {error}") from error
        print_result(_sitting(session).game, as_json, question)


def _frames(source: Source) -> Iterator[tuple[Frame, float]]:
    """Each with its time in the video. The last one stays in view for a moment, as it does on the dashboard."""
    last = None
    for last in iter(source.read, None):
        yield last, last.time
    if last:
        yield from ((Frame(last.image, last.time + after), last.time) for after in _AFTER_END_S)


def _watch_round(
    order: PlayRound, frames: Iterator[tuple[Frame, float]], pipeline: Pipeline, session: Session
) -> tuple[RoundJudged, float] | None:
    """The verdict and its time, or None if the video ends first."""
    step, unjudged = _sitting(session).step, Unjudged()
    for frame, time in frames:
        look(frame, pipeline, session)
        if order.category and _sitting(session).step == step:
            _pick(order.category, session)
        sitting = _sitting(session)
        if sitting.question and sitting.question.objection is Objection.IRREGULAR:
            session.amend(replace(sitting.draft, allow_irregular=True))
            sitting = _sitting(session)
        if sitting.step != step:
            if unjudged.differs_from({play.seat: play.card.id for play in sitting.game.rounds[-1].plays}):
                break
            if order.overruled:
                session.overrule(order.overruled)
            return _sitting(session).game.rounds[-1], time
        _stop_if_stuck(sitting)
        if frame.time == time and unjudged.is_over(sitting.sights, time):
            break
    else:
        if unjudged.state not in _QUESTIONS:
            return None
    # Going on past a round that was played and not judged would give every later round the wrong category.
    player = _sitting(session).game.setup.players[unjudged.seat]
    raise _UndecidedError(f"Which card did {player} play? {_QUESTIONS.get(unjudged.state, 'It was not seen well.')}")


def _pick(category: Category, session: Session) -> None:
    """Only once the chooser's card is known, since Earth needs no category and ignores a barred one."""
    sitting = _sitting(session)
    draft, game = sitting.draft, sitting.game
    if draft.category is category:
        return
    if draft.category:  # from a token in the picture
        session.amend(replace(draft, category=None))
    if draft.card(game.chooser) and draft.prompt(game).needs_category:
        session.pick(category)


def _stop_if_stuck(sitting: Sitting) -> None:
    game = sitting.game
    if sitting.question:
        raise _UndecidedError(explain_refusal(sitting.question, game.setup))
    if sitting.finding_zones:
        raise _UndecidedError("The camera was moved. Where are the seats now?")
    if len(sitting.draft.entries) == len(game.seats_in):
        raise _UndecidedError(f"Which category does {game.setup.players[game.chooser]} pick?")


def _sitting(session: Session) -> Sitting:
    with session.at() as sitting:
        return sitting
