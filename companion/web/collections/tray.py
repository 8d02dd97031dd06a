"""Cards that were shown, photographed or tapped, and wait to be confirmed."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count

from companion.cards import Copy, Finish, as_designed, filled
from companion.errors import UserError
from companion.storage.collections import Collections
from companion.web.household import Household
from companion.web.showing import Showing
from companion.wording.values import listed
from recognition.scene import Scene, Track
from recognition.types import Frame, Sighting

_MOST_CARDS = 500
_WAITS_FOR_A_SCREEN_S = 15  # a search or a slow network hangs up for a moment


@dataclass(frozen=True)
class Item:
    copy: Copy
    source: str = ""  # of a finish that the table did not state


class Tray:
    def __init__(self, household: Household, key: str, is_deck: bool, owner_id: int | None) -> None:
        """In a deck, a card that is seen again is the same card. Finishes are looked up in `owner_id`'s collection."""
        self.key = key
        self.unknown = 0
        self.notice, self.warns = "", False
        self.screens = 0
        self.lock = threading.RLock()  # taken before the database's
        self._household = household
        self._is_deck = is_deck
        self._owner_id = owner_id
        self._items: dict[int, Item] = {}
        self._ids = count(1)

    @property
    def items(self) -> dict[int, Item]:
        """With each card as the catalogue has it now."""
        cards = (
            (key, item, self._household.catalogue.card(item.copy.card.id)) for key, item in self._items.copy().items()
        )
        return {key: replace(item, copy=as_designed(Copy(card, item.copy.finish))) for key, item, card in cards if card}

    @property
    def copies(self) -> list[Copy]:
        return [item.copy for item in self.items.values()]

    @property
    def filming(self) -> bool:
        task = self._household.watcher.task
        return isinstance(task, Filming) and task.tray is self

    def add(self, copy: Copy, source: str = "") -> None:
        designed = as_designed(copy)
        finish = Collections(self._household.database).finish_of(self._owner_id, designed)
        source = "the collection" if finish != designed.finish else source or "the design" * (designed != copy)
        with self.lock:
            if len(self._items) >= _MOST_CARDS:
                raise UserError(f"The limit is {_MOST_CARDS} cards at a time. Confirm these first.")
            self._items[next(self._ids)] = Item(Copy(copy.card, finish), source)
            self.tell(f"Got {copy.card.name}.")

    def see(self, sightings: Sequence[Sighting]) -> str:
        """Takes the cards of one picture, where two alike are two copies. Says which a deck held already."""
        with self.lock:
            earlier, repeats = [item.copy for item in self._items.values()], []
            for sighting in sightings:
                if (copy := self._copy_in(sighting)) is None:
                    self.unknown += 1
                    self.tell("")
                elif self._is_deck and any(map(copy.may_be, earlier)):
                    repeats.append(copy.card.name)
                else:
                    self.add(copy, "its code" * (copy.finish != Finish()))
        advice = "If you have both a holo and a plain one, tap the other in."
        return f"Here already: {listed(repeats)}. {advice}" if repeats else ""

    def _copy_in(self, sighting: Sighting) -> Copy | None:
        catalogue = self._household.catalogue
        if (card := catalogue.card(sighting.card_id or "")) is None:
            return None
        vouched = (binding.finish for binding in catalogue.bindings(card.id) if binding.code in sighting.codes)
        return Copy(card, reduce(filled, vouched, Finish()))

    def change(self, keys: Iterable[int], change: Callable[[Finish], Finish]) -> None:
        with self.lock:
            for key in self._items.keys() & keys:
                copy = self._items[key].copy
                self._items[key] = Item(Copy(copy.card, change(copy.finish)))
            self.tell("")

    def remove(self, key: int) -> None:
        with self.lock:
            self._items.pop(key, None)
            self.tell("")

    def refill(self, copies: Iterable[Copy] = (), warning: str = "") -> None:
        with self.lock:
            self._items, self.unknown = {next(self._ids): Item(copy) for copy in copies}, 0
            self.tell(warning, warns=True)

    def stop_filming(self) -> None:
        if self.filming:
            self._household.watcher.lend(None)

    def tell(self, notice: str, warns: bool = False) -> None:
        self.notice, self.warns = notice, warns and bool(notice)
        self._household.session.changes.announce()


class Filming(Showing):
    """Also gives the camera back when no screen shows the tray any more."""

    patience_s = 120

    def __init__(self, tray: Tray, clock: Callable[[], float]) -> None:
        super().__init__("reading cards that are held up", self._take, clock)
        self.tray = tray
        self._screen_at = clock()

    def see(self, frame: Frame, scene: Scene | None) -> None:
        if self.tray.screens:
            self._screen_at = self._clock()
        self.done = self._clock() - self._screen_at > _WAITS_FOR_A_SCREEN_S
        if not self.done:
            super().see(frame, scene)

    def _take(self, track: Track) -> None:
        if repeat := self.tray.see([track.sighting]):
            self.tray.tell(repeat, warns=True)


class Trays:
    def __init__(self, household: Household) -> None:
        self.clock: Callable[[], float] = time.monotonic
        self.open: dict[str, Tray] = {}
        self._household = household

    def tray(self, key: str, *, is_deck: bool, owner_id: int | None = None) -> Tray:
        return self.open.setdefault(key, Tray(self._household, key, is_deck, owner_id))
