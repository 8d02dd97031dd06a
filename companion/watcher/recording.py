"""Referees a recording, with nobody at the dashboard to pick a category or to answer a question."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from companion.cards import Category
from companion.referee.commands import Objection, PlayRound
from companion.referee.events import RoundJudged
from companion.seating import SeatState
from companion.seating.unjudged import Unjudged
from companion.seating.unseen import Unseen
from companion.session.session import Session
from companion.session.sitting import Sitting
from companion.watcher.watcher import look
from companion.wording.refusals import explain_refusal
from recognition.library import Library
from recognition.pipeline import Pipeline
from recognition.sources import Source
from recognition.types import Frame

_AFTER_END_S = [step / 10 for step in range(1, 13)]  # long enough for cards that landed in the last frame to be named
_QUESTIONS = {SeatState.UNSURE: "The camera is not sure.", SeatState.CROWDED: "Two cards lie there."}


class UndecidedError(Exception):
    """Only the table could go on from here. The message is the question."""


class Recording:
    def __init__(self, source: Source, library: Library, session: Session, warn: Callable[[str], None]) -> None:
        self._frames, self._pipeline = _frames(source), Pipeline(library)
        self._session, self._warn = session, warn

    @property
    def sitting(self) -> Sitting:
        with self._session.at() as sitting:
            return sitting

    def next_round(self, order: PlayRound) -> tuple[RoundJudged, float] | None:
        """The verdict and its time, or None if the video ends first."""
        step, unjudged, unseen = self.sitting.step, Unjudged(), Unseen()
        for frame, time in self._frames:
            look(frame, self._pipeline, self._session)
            if stretch := unseen.stretch(self.sitting.sights, time):
                self._warn_of(*stretch)
            if self.sitting.step == step:
                self._answer(order)
            sitting = self.sitting
            if sitting.step != step:
                if unjudged.differs_from({play.seat: play.card.id for play in sitting.game.rounds[-1].plays}):
                    break
                if order.overruled:
                    self._session.overrule(order.overruled)
                return self.sitting.game.rounds[-1], time
            _stop_if_stuck(sitting)
            if frame.time == time and unjudged.is_over(sitting.sights, time):
                break
        else:
            if unjudged.state not in _QUESTIONS:
                return None
        # Going on past a round that was played and not judged would give every later round the wrong category.
        player = self.sitting.game.setup.players[unjudged.seat]
        raise UndecidedError(f"Which card did {player} play? {_QUESTIONS.get(unjudged.state, 'It was not seen well.')}")

    def _warn_of(self, start: float, end: float) -> None:
        self._warn(
            f"No seat could be made out from {start:.1f} s to {end:.1f} s."
            " If a round was played then, the rounds after it are judged by the wrong categories."
        )

    def _answer(self, order: PlayRound) -> None:
        """Does what the table would do at the dashboard."""
        if order.category:
            self._pick(order.category)
        sitting = self.sitting
        if sitting.question and sitting.question.objection is Objection.IRREGULAR:
            self._session.amend(replace(sitting.draft, allow_irregular=True))

    def _pick(self, category: Category) -> None:
        """Only once the chooser's card is known, since Earth needs no category and ignores a barred one."""
        draft, game = self.sitting.draft, self.sitting.game
        if draft.category is category:
            return
        if draft.category:  # from a token in the picture
            self._session.amend(replace(draft, category=None))
        if draft.card(game.chooser) and draft.prompt(game).needs_category:
            self._session.pick(category)


def _frames(source: Source) -> Iterator[tuple[Frame, float]]:
    """Each with its time in the video. The last one stays in view for a moment, as it does on the dashboard."""
    last = None
    for last in iter(source.read, None):
        yield last, last.time
    if last:
        yield from ((Frame(last.image, last.time + after), last.time) for after in _AFTER_END_S)


def _stop_if_stuck(sitting: Sitting) -> None:
    game = sitting.game
    if sitting.question:
        raise UndecidedError(explain_refusal(sitting.question, game.setup))
    if sitting.finding_zones:
        raise UndecidedError("The camera was moved. Where are the seats now?")
    if len(sitting.draft.entries) == len(game.seats_in):
        raise UndecidedError(f"Which category does {game.setup.players[game.chooser]} pick?")
