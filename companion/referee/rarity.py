"""Rulings P3 and P4: the least rare card of a deck that the winner lacks, where some finishes are unchecked."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from companion.cards import Card, Copy


@dataclass(frozen=True)
class Held:
    """A copy, and where its finish would be noted: in a seat's deck, or under `copy_id` in that seat's collection."""

    seat: int
    copy: Copy
    copy_id: int | None = None


class Margin(Enum):
    PLAIN = auto()
    TIER = auto()
    KNOWN = auto()  # the other has an unknown population, or is Earth
    POPULATION = auto()


@dataclass(frozen=True)
class LeastRare:
    copies: tuple[Copy, ...] = ()  # several are equals; none means that the winner owns them all
    owned: tuple[Card, ...] = ()  # passed over, as the winner has them
    rival: Card | None = None  # the next in line
    margin: Margin | None = None  # what put the rival behind


class _Rank(NamedTuple):
    """In the order of `Margin`. Lower is less rare."""

    holo: int
    tier: int
    unknown: int
    fewness: Fraction


class _Offer(NamedTuple):
    rank: _Rank
    place: int  # in the deck


_NOTHING = _Offer(_Rank(2, 0, 0, Fraction()), -1)  # after every holo


def least_rare(deck: Sequence[Held], owned: Sequence[Held]) -> LeastRare | Held:
    """The answer if it is the same however the unchecked finishes turn out, or else a copy whose finish can tip it."""
    tiers = [held.copy.card.tier for held in deck if held.copy.card.tier is not None] or [0]
    owned_by_design: dict[str, list[Held]] = {}
    for held in owned:
        owned_by_design.setdefault(held.copy.card.id, []).append(held)
    cards = {held.copy.card.id: held.copy.card for held in deck}
    designs = [_Design(card, tiers, deck, owned_by_design.get(card.id, [])) for card in cards.values()]
    designs.sort(key=lambda design: design.best)
    limit = min((design.worst for design in designs), default=_NOTHING).rank
    contenders = [design for design in designs if design.best != _NOTHING and design.best.rank <= limit]
    for design in contenders:
        if doubt := design.doubt([other for other in contenders if other is not design]):
            return doubt
    passed = tuple(design.card for design in designs if design.best == _NOTHING and design.rank_if_lacked <= limit)
    least = tuple(deck[design.worst.place].copy for design in contenders)
    rival = next((design for design in designs if design.best != _NOTHING and design.best.rank > limit), None)
    if rival is None:
        return LeastRare(least, passed)
    margin = next(margin for margin, own, other in zip(Margin, limit, rival.best.rank, strict=True) if own != other)
    return LeastRare(least, passed, rival.card, margin)


class _Design:
    """What one design offers as the prize, for each way in which its unchecked finishes may turn out."""

    def __init__(self, card: Card, tiers: list[int], deck: Sequence[Held], owned: list[Held]) -> None:
        self.card = card
        self._tier = card.tier if card.tier is not None else max(tiers) if card.earth else min(tiers)
        self._in_deck = {place: held for place, held in enumerate(deck) if held.copy.card.id == card.id}
        self._surely_owned = {held.copy.finish.holo for held in owned}
        self._own_doubts = [held for held in self._in_deck.values() if held.copy.finish.holo is None]
        # Two unchecked copies can already be a holo and a plain one, so a third adds no case.
        self._doubts = self._own_doubts + [held for held in owned if held.copy.finish.holo is None][:2]
        self._offers = {case: self._offer(case) for case in product((False, True), repeat=len(self._doubts))}
        self.best, self.worst = min(self._offers.values()), max(self._offers.values())
        self.rank_if_lacked = min(self._rank(held.copy.finish.holo is not False) for held in self._in_deck.values())

    def doubt(self, others: Sequence["_Design"]) -> Held | None:
        if self.best == self.worst:
            return None
        limit = min((other.worst for other in others), default=_NOTHING).rank
        bars = {limit} | {offer.rank for other in others for offer in other._offers.values() if offer.rank < limit}
        for index, held in enumerate(self._doubts):
            for case, offer in self._offers.items():
                flipped = self._offers[(*case[:index], not case[index], *case[index + 1 :])]
                if any(_standing(offer, bar) != _standing(flipped, bar) for bar in bars):
                    return held
        return None

    def _offer(self, case: tuple[bool, ...]) -> _Offer:
        owned = self._surely_owned | set(case[len(self._own_doubts) :])
        finishes = {place: held.copy.finish.holo for place, held in self._in_deck.items()}
        holos = {place: case[0] if holo is None else holo for place, holo in finishes.items()}
        lacked = (_Offer(self._rank(holo), place) for place, holo in holos.items() if holo not in owned)
        return min(lacked, default=_NOTHING)

    def _rank(self, holo: bool) -> _Rank:
        population = None if self.card.earth else self.card.population.value
        return _Rank(holo, self._tier, (population is None) + self.card.earth, -(population or Fraction()))


def _standing(offer: _Offer, bar: _Rank) -> tuple[int, bool] | None:
    """Which copy is in the answer, and whether alone, when the best that other designs offer is `bar`."""
    return None if offer == _NOTHING or offer.rank > bar else (offer.place, offer.rank < bar)
