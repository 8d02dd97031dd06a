"""Cards that were shown, photographed or tapped, and wait to be confirmed."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count

from companion.cards import Copy, Finish
from companion.errors import UserError
from companion.referee.played import as_designed, filled
from companion.storage.collections import Collections
from companion.watcher.tasks import HeldUpCards
from companion.web.household import Household
from recognition.scene import Scene
from recognition.types import Frame, Sighting

MOST_CARDS = 500
_WAITS_FOR_A_CARD_S = 120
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
        self.batches = 0  # of photos; the page's file field is renewed after each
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
            if len(self._items) >= MOST_CARDS:
                raise UserError(f"The limit is {MOST_CARDS} cards at a time. Confirm these first.")
            self._items[next(self._ids)] = Item(Copy(copy.card, finish), source)
            self.tell(f"Got {copy.card.name}.")

    def see(self, sighting: Sighting) -> None:
        catalogue = self._household.catalogue
        card = catalogue.card(sighting.card_id or "")
        with self.lock:
            if card is None:
                self.unknown += 1
                self.tell("")
                return
            finish = Finish()
            for binding in catalogue.bindings(card.id):
                finish = filled(finish, binding.finish) if binding.code in sighting.codes else finish
            copy = Copy(card, finish)
            if self._is_deck and any(copy.may_be(item.copy) for item in self._items.values()):
                self.tell(f"{card.name} is here already. If you have it both as a holo and plain, tap the other in.")
            else:
                self.add(copy, "its code" * (finish != Finish()))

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


class Filming(HeldUpCards):
    """Gives the camera back when no card comes, and sooner when no screen shows the tray any more."""

    def __init__(self, tray: Tray, clock: Callable[[], float]) -> None:
        super().__init__("reading cards that are held up", lambda track: self._take(track.sighting))
        self.tray = tray
        self._clock = clock
        self._card_at = self._screen_at = clock()

    def see(self, frame: Frame, scene: Scene | None) -> None:
        now = self._clock()
        self._screen_at = now if self.tray.screens else self._screen_at
        self.done = now - self._card_at > _WAITS_FOR_A_CARD_S or now - self._screen_at > _WAITS_FOR_A_SCREEN_S
        if not self.done:
            super().see(frame, scene)

    def _take(self, sighting: Sighting) -> None:
        self._card_at = self._clock()
        self.tray.see(sighting)


class Trays:
    def __init__(self, household: Household) -> None:
        self.clock: Callable[[], float] = time.monotonic
        self.open: dict[str, Tray] = {}
        self._household = household

    def tray(self, key: str, *, is_deck: bool, owner_id: int | None = None) -> Tray:
        return self.open.setdefault(key, Tray(self._household, key, is_deck, owner_id))
