"""Small simulated photos."""

import cv2
import numpy as np
import segno

from benchmarks.decks import made_up_card
from companion.simulation.camera import Lens, photograph
from companion.simulation.props import draw_card
from companion.simulation.surfaces import Surface, table_top


def cartoon(number, layout=1):
    return made_up_card(layout, number, number, number)


def table(surface=Surface.WOOD, size=(640, 400), seed=1):
    return table_top(surface, size, np.random.default_rng(seed))


def photo(*placed, on=None):
    """`placed` are pairs of a picture and its pose."""
    scene = table() if on is None else on.copy()
    for picture, pose in placed:
        draw_card(scene, picture, pose)
    return photograph(scene, Lens(jpeg_quality=85), np.random.default_rng(2))


def blank():
    return np.full((440, 315, 3), 245, np.uint8)


def with_marker(card, marker, at=(100, 160), side=84):
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)
    return _stuck(card, dictionary.generateImageMarker(marker, side), at)


def with_qr(card, text, at=(90, 140), side=126):
    modules = 255 - 255 * np.array(segno.make(text, micro=False).matrix, np.uint8)
    return _stuck(card, cv2.resize(modules, (side, side), interpolation=cv2.INTER_NEAREST_EXACT), at)


def _stuck(card, code, at):
    label, card = np.pad(code, 12, constant_values=255), card.copy()
    card[at[1] : at[1] + len(label), at[0] : at[0] + len(label)] = label[..., None]
    return card


def ids(sightings):
    return [each.card_id for each in sightings]


def corner_error(sighting, pose):
    """In card widths."""
    return np.abs(np.subtract(sighting.corners, pose.corners())).max() / pose.width_px
