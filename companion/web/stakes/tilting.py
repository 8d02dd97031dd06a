"""A tilt test of a card whose finish decides a prize. The camera gives the evidence, and the table the answer."""

from companion.draft import Draft, Entry
from companion.referee.events import Play
from companion.referee.prize import Doubt, Fact
from companion.storage.settlement import Settlement
from companion.web.dispute.bench import Bench, why_no_tilt
from companion.web.dispute.cases import DoubtedCard
from companion.web.dispute.exhibits import Hearing, hearing
from companion.web.household import household


def can_tilt(doubt: Doubt) -> bool:
    """The stamp is read only on a holo, so a doubt about the edition is the table's alone."""
    return doubt.fact is Fact.HOLO and not why_no_tilt(household, household.desk(DoubtedCard), _entry(doubt))


def start_tilt(game_id: int, doubt: Doubt) -> None:
    case, entry = household.desk(DoubtedCard), _entry(doubt)
    case.about = game_id, doubt
    case.amend(Draft().with_entry(entry))
    household.desk(Bench).start(case, entry)


def end_tilt() -> None:
    household.desk(DoubtedCard).amend(Draft())
    household.desk(Bench).tidy()


def tilt_hearing(settlement: Settlement) -> Hearing | None:
    """While the question that the test was started for is still open."""
    case = household.desk(DoubtedCard)
    is_open = any(case.about == (settlement.logged.id, debt.doubt) for debt in settlement.debts)
    return hearing(case, list(case.draft.entries.values())) if is_open else None


def _entry(doubt: Doubt) -> Entry:
    return Entry(Play(doubt.held.seat, doubt.held.copy.card, doubt.held.copy.finish))
