from companion.cards import Category
from companion.printing.tokens import token_picture
from companion.seating import Seating, SeatState, TokenReader, seat_zones
from companion.simulation.demo import Deal, DemoTable
from recognition.pipeline import Pipeline
from tests.seating.helpers import A, B, C, library, picture


def test_the_demo_lays_each_deal_and_a_token_when_nobody_picks():
    rounds, token, now, verdicts, picks = [(A, B), (A, C)], token_picture(Category.WEIGHT), [0.0], [], []

    def deal():
        return Deal(len(picks), 2, dict(enumerate(map(picture, rounds[len(picks)]))), token)

    table = DemoTable(deal, clock=lambda: now[0], sleep=lambda seconds: now.append(now.pop() + 2 * seconds))
    pipeline, seating, tokens = Pipeline(library()), Seating(seat_zones(2)), TokenReader()
    while now[0] < 25 and len(verdicts) < 2:
        scene = pipeline.see(table.read())
        sights = seating.observe(scene).values()
        if category := tokens.observe(scene):
            picks.append((category, scene.time))
        if len(picks) > 0 and all(sight.state is SeatState.NAMED for sight in sights):
            verdicts.append((tuple(sight.track.sighting.card_id for sight in sights), scene.time))
            seating.consume()
    ((category, picked_at),) = picks
    assert category is Category.WEIGHT
    assert 7 < picked_at < 11
    assert [cards for cards, _ in verdicts] == rounds
    assert verdicts[1][1] > picked_at + 3
