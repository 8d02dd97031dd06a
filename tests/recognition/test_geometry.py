import numpy as np
import pytest

from recognition.geometry import flatten, overlap, rectangle, scaled, share_inside

SQUARE = ((0, 0), (10, 0), (10, 10), (0, 10))


def test_overlap_is_intersection_over_union_whichever_way_the_corners_run():
    beside = np.add(SQUARE, (5, 0))
    assert overlap(SQUARE, beside) == overlap(SQUARE, beside[::-1]) == pytest.approx(1 / 3)
    assert overlap(SQUARE, np.add(SQUARE, (10, 0))) == 0
    assert overlap(SQUARE, SQUARE) == share_inside(scaled(SQUARE, 0.5), SQUARE) == pytest.approx(1)


def test_flattening_puts_the_first_corner_at_the_top_left():
    image = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    assert np.array_equal(flatten(image, np.roll(rectangle((30, 20)), -1, axis=0), (20, 30)), np.rot90(image))


def test_flattening_a_large_card_averages_its_fine_print():
    stripes = np.tile(np.array([0, 255], np.uint8), (880, 315))
    assert np.ptp(flatten(stripes, rectangle((630, 880)), (70, 98))) <= 1
