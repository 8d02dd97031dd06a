import cv2
import numpy as np
import pytest

from recognition.foil.pose import tilt_angles

CARD = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * (100, 139.7, 0)
SWING = np.sin(np.linspace(0, 2 * np.pi, 36))


def measured(angles_deg, focal_px, axis=(0, 1, 0)):
    rng, outlines = np.random.default_rng(0), []
    for angle in np.radians(angles_deg):
        corners = CARD @ cv2.Rodrigues(angle * np.array(axis))[0].T
        outlines.append(corners[:, :2] * focal_px / (focal_px + corners[:, 2:]) + rng.normal((320, 240), 0.1, (4, 2)))
    return np.ptp(tilt_angles(outlines, (640, 480)))


@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0)])
@pytest.mark.parametrize("focal_px", [350, 900, 3000, 8000, 1e7])
def test_a_tilt_is_measured_through_any_lens_and_a_tremble_is_not(focal_px, axis):
    assert measured(15 * SWING, focal_px, axis) == pytest.approx(30, abs=6)
    assert measured(3 * SWING, focal_px, axis) < 14


@pytest.mark.parametrize("focal_px", [900, 1e7])
def test_a_tremble_at_a_slant_is_no_tilt_though_it_squeezes_the_card(focal_px):
    assert measured(40 + 3 * SWING, focal_px) < 13


def test_leaning_one_way_twice_is_not_a_seesaw():
    assert measured(14 * np.abs(SWING), 900) == pytest.approx(13, abs=3)


def test_rocking_a_little_about_a_slight_lean_is_not_a_seesaw():
    assert measured(11 + 5 * SWING, 900) == pytest.approx(10, abs=3)


@pytest.mark.parametrize("axis", [0, 1])
def test_a_keystone_that_does_not_narrow_the_card_is_a_tilt_by_its_size(axis):
    def keystoned(share):
        outlines = np.repeat(CARD[None, :, :2], len(SWING), axis=0)
        outlines[..., 1 - axis] *= 1 + share * SWING[:, None] * np.sign(CARD[:, axis])
        return np.ptp(tilt_angles(outlines + np.array((320, 240)), (640, 480)))

    assert keystoned(0.035) > 19
    assert keystoned(0.01) < 13
