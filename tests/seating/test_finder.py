from itertools import combinations

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from companion.seating import ZoneFinder
from companion.seating.zones import depth
from companion.simulation.props import Pose
from recognition.pipeline import Pipeline
from recognition.scene import Scene, Track
from recognition.types import Sighting
from tests.seating.helpers import STRANGER, A, B, C, filmed, library, picture


def test_zones_follow_the_order_in_which_cards_were_laid():
    film, order = filmed(seats=3, card_share=0.22), (2, 0, 1)
    film.stage.put(picture(C), Pose((512, 272), 79))
    for turn, (seat, name) in enumerate(zip(order, (A, STRANGER, B), strict=True)):
        film.stage.lay(film.players[seat], picture(name), film.pose(seat), 1.2 + 1.2 * turn)
    film.length_s, pipeline, finder, counts = 5, Pipeline(library()), ZoneFinder(3), []
    for frame in film.frames():
        finder.observe(pipeline.see(frame))
        counts.append(finder.placed)
    assert sorted(set(counts)) == [0, 1, 2, 3]
    places = [tuple(np.divide(film.players[seat].place, film.style.size)) for seat in order]
    for turn, zone in finder.zones().items():
        assert [depth(zone, place) > 0 for place in places] == [each == turn for each in range(3)]
        assert depth(zone, (0.5, 0.5)) < 0
        assert depth(zone, (512 / 640, 272 / 360)) < 0


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 5)), min_size=2, max_size=10, unique=True))
def test_zones_hold_their_cards_and_never_overlap(cells):
    places = [(90 + 100 * column, 80 + 110 * row) for column, row in cells]
    crop = np.zeros((1, 1, 3), np.uint8)
    tracks = [Track(turn, Sighting(Pose(place, 70).corners()), crop, 1 + turn) for turn, place in enumerate(places)]
    finder = ZoneFinder(len(places))
    finder.observe(Scene(0, (1280, 720)))
    finder.observe(Scene(20, (1280, 720), tuple(tracks)))
    zones = [np.float32(zone) * np.float32((1280, 720)) for zone in finder.zones().values()]
    assert all(depth(zone, place) > 20 for zone, place in zip(zones, places, strict=True))
    assert all(cv2.intersectConvexConvex(*pair)[0] < 1 for pair in combinations(zones, 2))
