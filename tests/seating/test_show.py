import math

import numpy as np

from companion.seating import SeatState, ShowSeating
from companion.simulation.camera import Lens, photograph
from companion.simulation.props import Hand, Pose, draw_card, draw_hand
from companion.simulation.surfaces import Surface, table_top
from recognition.pipeline import Pipeline
from recognition.types import Frame
from tests.seating.helpers import STRANGER, A, B, library, picture


def shown(turns, smeared=(0, 0)):
    """Each (name, from, until) is held up in an unsteady hand, while somebody waves behind."""
    rng = np.random.default_rng(3)
    room = table_top(Surface.PLAIN, (640, 360), rng)
    for time in np.arange(0, turns[-1][2] + 0.3, 0.1):
        image = room.copy()
        draw_hand(image, Hand((320 + 250 * math.sin(2 * time), 70), 90, 10))
        for name, start, end in turns:
            if start <= time < end:
                x, y = 320 + 25 * math.sin(3 * time), 170 + 12 * math.cos(4 * time)
                draw_card(image, picture(name), Pose((x, y), 170, 7 * math.sin(2.3 * time), 15, 40 * time))
                draw_hand(image, Hand((x + 50, y + 105), 150, -20))
        yield Frame(photograph(image, Lens(blur_px=7 if smeared[0] <= time < smeared[1] else 0.7), rng), time)


def taken(frames):
    pipeline, seating, names = Pipeline(library()), ShowSeating(), []
    for frame in frames:
        sight = seating.observe(pipeline.see(frame, in_hand=True))
        if sight.state in (SeatState.NAMED, SeatState.UNSURE):
            names.append(sight.track.sighting.card_id)
            seating.consume()
    return names


def test_each_card_held_up_counts_once_even_if_the_next_is_a_copy():
    assert taken(shown([(A, 0.3, 1.2), (A, 1.8, 2.7), (B, 2.7, 3.6)])) == [A, A, B]


def test_a_card_that_smears_for_a_moment_is_not_the_next_players():
    assert taken(shown([(A, 0, 2.3)], smeared=(0.7, 1.7))) == [A]


def test_an_unknown_card_is_asked_about_once():
    assert taken(shown([(STRANGER, 0.3, 3)])) == [None]
