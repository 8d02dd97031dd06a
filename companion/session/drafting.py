"""Takes a draft round to the referee, and a judged round back to a draft."""

from dataclasses import replace

from companion.cards import STARTER_SET
from companion.draft import CROP, Draft, Entry
from companion.referee.commands import Objection, PlayRound, Refusal
from companion.referee.decide import Decision, decide
from companion.referee.events import RoundJudged
from companion.referee.setup import Mode
from companion.storage.catalogue import Catalogue
from companion.storage.games import Crops, LoggedGame


def submit(draft: Draft, logged: LoggedGame) -> Decision:
    plays = tuple(entry.play for entry in draft.entries.values())
    decision = decide(logged.game, PlayRound(draft.category, plays, draft.allow_irregular))
    if isinstance(decision, Refusal) or logged.game.setup.mode is not Mode.ULTIMATE or logged.arrangement.trust_decks:
        return decision
    assert isinstance(decision[0], RoundJudged)
    unchecked = tuple(play.seat for play in decision[0].plays if play.finish.trump is None)
    return Refusal(Objection.ULTIMATE_UNCHECKED, unchecked) if unchecked else decision


def refreshed(draft: Draft, catalogue: Catalogue) -> Draft:
    """With each card as the catalogue has it now, since a value may have been corrected after it was laid."""
    entries = {
        seat: replace(entry, play=replace(entry.play, card=catalogue.card(entry.play.card.id) or entry.play.card))
        for seat, entry in draft.entries.items()
    }
    return replace(draft, entries=entries)


def draft_of(judged: RoundJudged, crops: Crops) -> Draft:
    entries = {play.seat: Entry(play, crops.get(play.seat, {})) for play in judged.plays}
    return Draft(entries, judged.category, allow_irregular=bool(judged.irregularities), paused=True)


def learn_from(draft: Draft, catalogue: Catalogue) -> None:
    for entry in draft.entries.values():
        card = catalogue.card(entry.play.card.id)
        # A real card that was tapped in as its starter namesake must not come to be judged by starter figures.
        if entry.teaches and CROP in entry.pictures and card and card.set_name != STARTER_SET:
            catalogue.add_view(card.id, entry.pictures[CROP])


def unlearn(draft: Draft, catalogue: Catalogue) -> Draft:
    """An undone round may have held a wrong tap, so what it taught is taken back until it is judged again."""
    entries = {
        seat: replace(
            entry, teaches=CROP in entry.pictures and catalogue.drop_view(entry.play.card.id, entry.pictures[CROP])
        )
        for seat, entry in draft.entries.items()
    }
    return replace(draft, entries=entries)
