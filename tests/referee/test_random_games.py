"""Plays real, shuffled decks, and checks what must hold in every game."""

import random
from collections import deque

import pytest

from companion.cards import Category, Copy, Finish
from companion.referee.evolve import replay
from companion.referee.prompt import prompt
from companion.referee.setup import FinalCard, FriendlyTurn, LastThree, Mode, RepeatBan
from companion.storage.codec import decode, encode
from companion.wording.verdicts import explain_outcome, explain_round
from tests.referee.helpers import EARTH, Table, animal

MOST_ROUNDS = 2000


def deal(rng):
    # Few values, so that ties, twins and stalemates are common.
    values = (None, 0, 1, "1/3")
    designs = [EARTH, *(animal(f"card {n}", *rng.choices(values, k=4), kind=f"animal {n % 5}") for n in range(8))]
    mode = rng.choice(list(Mode))
    family = mode is not Mode.ULTIMATE and rng.random() < 0.3
    holos = [True] if mode is Mode.ULTIMATE else [False] if family else [True, False]
    pack = [Copy(card, Finish(holo, holo)) for card in designs for holo in holos]
    players, size = rng.choice((2, 2, 2, 3, 4, 10)), rng.randint(1, 8)
    decks = [deque(rng.choices(pack, k=size) if family else rng.sample(pack, size)) for _ in range(players)]
    if rng.random() < 0.1:
        decks = [deque(decks[0]) for _ in decks]
    kinds = {"friendly_turn": FriendlyTurn, "repeat_ban": RepeatBan, "last_three": LastThree, "final_card": FinalCard}
    rules = {name: rng.choice(list(kind)) for name, kind in kinds.items()}
    return Table("ABCDEFGHIJ"[:players], size, mode, rng.randrange(players), family, **rules), decks


@pytest.mark.parametrize("batch", range(4))
def test_cards_are_conserved_a_pick_is_legal_the_game_ends_and_its_log_replays(batch):
    for seed in range(batch * 100, batch * 100 + 100):
        rng = random.Random(seed)
        table, decks = deal(rng)
        while not table.game.outcome:
            assert len(table.game.rounds) < MOST_ROUNDS, seed
            barred = prompt(table.game, decks[table.game.chooser][0].card).barred
            legal = [category for category in Category if category not in barred]
            assert legal, seed
            shown = {seat: deck.popleft() for seat, deck in enumerate(decks) if deck}
            judged = table.play(rng.choice(legal), *shown.values(), allow=False)
            for seat in judged.kept:
                decks[seat].append(shown[seat])
            assert judged.cards_left == table.game.cards_left == tuple(map(len, decks)), seed
            for real, known in zip(decks, table.game.decks, strict=True):
                assert known.size + len(known.gone) == table.game.setup.deck_size, seed
                assert list(real)[known.unseen :] == list(known.queue), seed
            assert table.players[judged.verdict.winners[0]] in explain_round(judged, table.players).headline
        assert explain_outcome(table.game.outcome, table.players).rule.id.startswith("E")
        assert replay(decode(encode(tuple(table.events)))) == table.game, seed
