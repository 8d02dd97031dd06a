"""A table at which a test reads like its ruling."""

from fractions import Fraction
from functools import reduce

from companion.cards import Card, Category, Copy, Finish, Stat
from companion.referee.commands import PlayRound, Refusal
from companion.referee.decide import begin, decide
from companion.referee.events import Play
from companion.referee.evolve import evolve, replay
from companion.referee.setup import HouseRules, Mode, Setup

PLAIN = Finish(holo=False, first_edition=False)


def animal(name, weight=1, speed=1, lifespan=1, population=1, kind=None):
    stats = (Stat(None if value is None else Fraction(value)) for value in (weight, speed, lifespan, population))
    return Card(name, name.title(), kind or name, *stats)


def trump(card):
    return Copy(card, Finish(holo=True, first_edition=True))


def unchecked(card):
    return Copy(card)


LION = animal("lion", 190, 80, 14, 23_000)
HARE = animal("hare", 4, 70, 4, None)
WHALE = animal("whale", 150_000, 50, 90, 15_000)
DODO = animal("dodo", 15, 10, 20, 0)
ANT = animal("ant", "0.00001", "0.1", "0.5", 10**16)
EARTH = Card("earth", "Earth", "earth", earth=True)


class Table:
    def __init__(self, players="AB", cards=10, mode="friendly", first=0, family=False, **house_rules):
        rules = HouseRules(**{name: type(getattr(HouseRules, name))(value) for name, value in house_rules.items()})
        self.players = players
        self.events = list(begin(Setup(tuple(players), cards, first, Mode(mode), family, rules)))
        self.game = replay(self.events)

    def order(self, command):
        decision = decide(self.game, command)
        if isinstance(decision, Refusal):
            return decision
        self.events += decision
        self.game = reduce(evolve, decision, self.game)
        return decision[0]

    def play(self, category, *cards, allow=True, overruled=()):
        """One card for each player who is in, in seat order. A bare card is a plain copy."""
        copies = [card if isinstance(card, Copy) else Copy(card, PLAIN) for card in cards]
        plays = [Play(seat, copy.card, copy.finish) for seat, copy in zip(self.game.seats_in, copies, strict=True)]
        return self.order(PlayRound(category and Category(category), tuple(plays), allow, overruled))

    def winners(self, category, *cards):
        return self._names(self.play(category, *cards).verdict.winners)

    @property
    def chooser(self):
        return self.players[self.game.chooser]

    @property
    def result(self):
        return self.game.outcome and (self._names(self.game.outcome.winners), self.game.outcome.ending)

    def _names(self, seats):
        return "".join(self.players[seat] for seat in seats)
