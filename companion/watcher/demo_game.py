"""The demo's players: which cards they hold and what they pick. Only their pictures reach the referee."""

import random

from companion.cards import STARTER_SET, Card, Category
from companion.printing.tokens import token_picture
from companion.referee.prompt import prompt
from companion.referee.setup import Mode, Setup
from companion.seating import seat_zones
from companion.session.session import Session
from companion.session.sitting import Sitting
from companion.simulation.demo import Deal
from companion.starter.deck import starter_cards
from companion.storage.catalogue import Catalogue
from companion.storage.games import Arrangement, Way
from companion.storage.players import guests
from recognition.photos import read_photo
from recognition.types import UnreadableError

_SETUP = Setup(("Fox", "Owl", "Frog"), deck_size=4, mode=Mode.COMPETITION)
_CARDS_DEALT = len(_SETUP.players) * _SETUP.deck_size


def start_demo(session: Session) -> None:
    _enough(session.catalogue.cards(STARTER_SET))  # on a first start, the watcher may still be drawing them
    arrangement = Arrangement(Way.OVERHEAD, seat_zones(len(_SETUP.players)))
    session.start(_SETUP, guests(_SETUP.players), arrangement, simulated=True)


class Dealer:
    """Tells the simulated table which cards to lay."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._deal: Deal | None = None

    def __call__(self) -> Deal | None:
        sitting = self._session.sitting
        if sitting is None or sitting.game.outcome or sitting.draft.paused:
            return self._deal
        if self._deal is None or self._deal.key != sitting.step:
            self._deal = _deal(sitting, self._session.catalogue)
        return self._deal


def _deal(sitting: Sitting, catalogue: Catalogue) -> Deal:
    game = sitting.game
    pack = _pack(catalogue)
    random.Random(sitting.logged.id).shuffle(pack)
    tops = {}
    for seat in game.seats_in:
        deck = game.decks[seat]
        shown = {copy.card.id for copy in deck.queue + deck.gone}
        unseen = (card for card in pack[seat :: len(game.decks)] if card.id not in shown)
        tops[seat] = deck.top.card if deck.top else next(unseen, pack[seat])
    legal = [each for each in Category if each not in prompt(game, tops[game.chooser]).barred]
    pick = max(legal, key=lambda category: _cards_beaten(tops[game.chooser], category))
    jpegs = {seat: catalogue.picture(view.digest) for seat, card in tops.items() for view in catalogue.views(card.id)}
    pictures = {seat: read_photo(jpeg) for seat, jpeg in jpegs.items() if jpeg}
    return Deal(sitting.step, len(game.decks), pictures, token_picture(pick))


def _pack(catalogue: Catalogue) -> list[Card]:
    pictured = {view.card_id for view in catalogue.views()}
    return _enough([card for card in catalogue.cards(STARTER_SET) if card.id in pictured])


def _enough(pack: list[Card]) -> list[Card]:
    if len(pack) < _CARDS_DEALT:
        raise UnreadableError("The demo plays with the starter set, and too few of its cards are left.")
    return pack


def _cards_beaten(card: Card, category: Category) -> int:
    mine = card.stat(category).value
    others = [value for other in starter_cards() if (value := other.stat(category).value) is not None]
    return -1 if mine is None else sum(mine < value if category.lowest_wins else mine > value for value in others)
