"""The cards in dispute: those of the game's open round, or some that belong to no game."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from companion.draft import Draft, Entry
from companion.errors import UserError
from companion.referee.events import Irregularity, Play
from companion.referee.finishes import informed
from companion.referee.irregular import irregularities
from companion.referee.prize import Doubt
from companion.session.drafting import refreshed
from companion.web.household import Household


class Case(Protocol):
    """Changed only under the session's lock."""

    name: str

    @property
    def draft(self) -> Draft: ...

    @property
    def step(self) -> str: ...

    def entry(self, seat: int) -> Entry | None:
        """None also while the card is a secret."""

    def known(self, play: Play) -> Play:
        """With what is known of this copy already."""

    def amend(self, draft: Draft) -> None: ...


class OpenRound:
    name = "round"

    def __init__(self, household: Household) -> None:
        self._session = household.session

    @property
    def draft(self) -> Draft:
        sitting = self._session.sitting
        return sitting.draft if sitting else Draft()

    @property
    def step(self) -> str:
        sitting = self._session.sitting
        return sitting.step if sitting else ""

    def entry(self, seat: int) -> Entry | None:
        sitting = self._session.sitting
        return sitting.draft.entries.get(seat) if sitting and not sitting.hides(seat) else None

    def known(self, play: Play) -> Play:
        sitting = self._session.sitting
        return informed(play, sitting.game.decks[play.seat] if sitting else None)

    def amend(self, draft: Draft) -> None:
        """What the table has allowed stays allowed, unless the answer brings up something new."""
        allowed = self.draft.allow_irregular and self._faults(draft) <= self._faults(self.draft)
        self._session.amend(replace(draft, allow_irregular=allowed))

    def _faults(self, draft: Draft) -> set[Irregularity]:
        with self._session.at() as sitting:
            plays = [self.known(entry.play) for entry in draft.entries.values()]
            return {fault for play in plays for fault in irregularities(sitting.game, play)}


class LooseCards:
    name = "loose"

    def __init__(self, household: Household) -> None:
        self.unknown_shown = False
        self._session = household.session
        self._draft = Draft()
        self._removals = 0

    @property
    def draft(self) -> Draft:
        return refreshed(self._draft, self._session.catalogue)

    @property
    def step(self) -> str:
        return str(self._removals)

    def entry(self, seat: int) -> Entry | None:
        return self._draft.entries.get(seat)

    def known(self, play: Play) -> Play:
        return informed(play)

    def amend(self, draft: Draft) -> None:
        self._removals += bool(self._draft.entries.keys() - draft.entries.keys())
        self._draft, self.unknown_shown = draft, False
        self._session.changes.announce()

    @contextmanager
    def at(self, step: str) -> Iterator[None]:
        with self._session.lock:
            if step != self.step:
                raise UserError("The cards had changed, so that tap did not count.")
            yield


class DoubtedCard(LooseCards):
    """The card whose finish a prize waits for."""

    name = "prize"
    about: tuple[int, Doubt] | None = None  # with the game's id
