"""A flattened card as a grid of cells, and which of them can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.foil.lights import Flags, Floats, hue_of
from recognition.foil.regions import FRAME, GRID, INSIDE_FRAME, ring
from recognition.geometry import Quad, as_quad, flatten, rectangle
from recognition.types import Image

_VIEW_SIZE = (5 * GRID[0], 5 * GRID[1])
_PRINT_SIZE = (2 * GRID[0], 2 * GRID[1])
_CLIPPED_ABOVE, _CLIPPED_BELOW = 247, 6  # levels; compression smears a clipped channel by about this much
_LOWEST_CEILING, _CEILING_DEPTH = 185, 10  # levels; pixels that pile up this near the brightest may be clipped
_PRINT_CONTRAST = 5.0  # levels; a part of the reference with less has no print to compare
_SAME_PRINT = 0.35  # local correlation; the same print gives about 0.9 and another about 0
_ROOM_STEP_PX = 8
_BESIDE_CELLS = 2.5
_ROOM_CHANGE = 0.02  # of full scale; less change of hue in a frame would not pass for foil
_ROOM_SHARE = 0.2  # of the frame; one side
_FINGER_CELLS = 5  # nothing narrower than this is a finger


@dataclass(frozen=True, eq=False)
class View:
    """The card in one frame."""

    outline: Quad
    picture: Image
    in_frame: Flags
    room: Floats  # the mean colour of the rest of the frame
    beside: Floats  # for each cell of the card's frame, the colour just outside the card


@dataclass(frozen=True, eq=False)
class Cells:
    """Arrays of views × rows × columns, with colours along a last axis."""

    colours: Floats
    clipped: Flags
    dazzled: Flags
    hidden: Flags
    room: Floats  # views × colours
    other_print: float  # share of the reference's print that was not there

    @property
    def usable(self) -> Flags:
        usable = ~(self.dazzled | self.hidden)
        usable[:, [0, -1]] = usable[:, :, [0, -1]] = False  # the outermost cells take in some of the room
        return usable

    @property
    def partly_usable(self) -> Flags:
        """A bright yellow frame is often clipped in two channels, and its foil still shows in the third."""
        return np.asarray(~(self.hidden | self.clipped.all(axis=3)), np.bool_)


def grey_of(picture: Image) -> Image:
    """The channels count alike, so that a change of hue alone leaves the grey as it was."""
    return np.asarray(cv2.transform(picture, np.full((1, 3), 1 / 3)), np.uint8)


def _above(picture: Image, levels: Image) -> Flags:
    """The cells' channels in which a quarter of the pixels pass their level."""
    passing = picture > np.tile(levels, (picture.shape[1], 1))
    return np.asarray(cv2.resize(passing.view(np.uint8) * 255, GRID, interpolation=cv2.INTER_AREA) > 64)


def _at_ceiling(picture: Image) -> Flags:
    """Channels that may be clipped. White balance and video levels can bring the ceiling well below 255."""
    calm = cv2.blur(picture, (5, 5))[::3, ::3].reshape(-1, 3)
    top, crowd = np.quantile(calm, (1, 0.985), axis=0, method="nearest").astype(int)
    piled_up = (top - crowd < _CEILING_DEPTH) & (top > _LOWEST_CEILING)
    return _above(picture, np.where(piled_up, top - _CEILING_DEPTH, _CLIPPED_ABOVE).astype(np.uint8))


def view_of(image: Image, outline: Quad) -> View:
    height, width = image.shape[:2]
    to_grid = cv2.getPerspectiveTransform(outline, rectangle(GRID))
    in_frame = np.ones(GRID[::-1], np.bool_)
    if outline.min() < 0 or (outline.max(axis=0) > (width, height)).any():
        in_frame = cv2.warpPerspective(np.ones((height, width), np.uint8), to_grid, GRID) > 0
    sparse = np.ascontiguousarray(image[::_ROOM_STEP_PX, ::_ROOM_STEP_PX])
    around = cv2.fillConvexPoly(np.ones(sparse.shape[:2], np.uint8), (outline / _ROOM_STEP_PX).astype(np.int32), 0)
    room = np.array(cv2.mean(sparse, cv2.erode(around, np.ones((3, 3), np.uint8)))[:3], np.float32) + 1
    margin = rectangle(GRID) + _BESIDE_CELLS * np.sign(rectangle(GRID))
    wider = as_quad(cv2.perspectiveTransform(margin[None], np.linalg.inv(to_grid))[0])
    beside = _shrunk(flatten(image, wider, _PRINT_SIZE).astype(np.float32) / np.float32(255), GRID)[FRAME]
    return View(outline, flatten(image, outline, _VIEW_SIZE), in_frame, room, beside)


def cells_of(views: Sequence[View], reference: Image) -> Cells:
    colours = np.array([_shrunk(view.picture.astype(np.float32) / np.float32(255), GRID) for view in views])
    high = np.array([_above(view.picture, np.full(3, _CLIPPED_ABOVE, np.uint8)) for view in views])
    at_ceiling = np.array([_at_ceiling(view.picture) for view in views])
    brightness = colours.sum(axis=3) / np.quantile(colours.sum(axis=3), 0.3, axis=(1, 2), keepdims=True).clip(0.01)
    dazzled = (high.sum(axis=3) > 1) | (at_ceiling.sum(axis=3) > 1) & (brightness > 1.1 * brightness.min(axis=0))
    low = colours < _CLIPPED_BELOW / 255
    wanted = _print(reference)
    prints = [_print(view.picture) for view in views]
    printed = _shrunk(_local(wanted * wanted), GRID) > _PRINT_CONTRAST**2
    expected = _shrunk(reference.astype(np.float32) / np.float32(255), GRID)
    hidden = np.array(
        [
            _fingers(colour, expected, printed, _likeness(seen, wanted)) | ~view.in_frame
            for colour, seen, view in zip(colours, prints, views, strict=True)
        ]
    )
    if _frame_shows_room(colours, views):
        hidden[:, :4] = hidden[:, -4:] = hidden[:, :, :4] = hidden[:, :, -4:] = True
    differs = _likeness(np.mean(prints, axis=0), wanted) < _SAME_PRINT
    comparable = printed & (hidden.mean(axis=0) < 0.5)
    comparable[:3] = comparable[-3:] = comparable[:, :3] = comparable[:, -3:] = False
    other_print = (differs & comparable).sum() / max(comparable.sum(), 1)
    return Cells(
        colours, at_ceiling | low, dazzled, hidden, np.array([view.room for view in views]), float(other_print)
    )


def _frame_shows_room(colours: Floats, views: Sequence[View]) -> bool:
    """A reference with a margin puts the room in the frame's place. Its hue then follows the outside, not the card."""
    balance = np.array([view.room for view in views])[:, None]
    balance /= balance.mean(axis=0)
    hues, beside = hue_of(colours / balance[:, None]), hue_of(np.array([view.beside for view in views]) / balance)
    change, unlike_outside, unlike_inside = (
        (ring(hues) - other).var(axis=1).sum(axis=0) for other in (0, beside, ring(hues, INSIDE_FRAME))
    )
    in_room = (change > _ROOM_CHANGE**2) & (unlike_outside < 0.5 * np.minimum(change, unlike_inside))
    return bool(in_room.mean() > _ROOM_SHARE)


def _shrunk(picture: Floats, size: tuple[int, int]) -> Floats:
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.float32)


def _local(values: Floats) -> Floats:
    return np.asarray(cv2.blur(values, (9, 9)), np.float32)


def _print(picture: Image) -> Floats:
    grey = _shrunk(grey_of(picture).astype(np.float32), _PRINT_SIZE)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.6) - cv2.blur(grey, (7, 7)), np.float32)


def _likeness(seen: Floats, wanted: Floats) -> Floats:
    return _shrunk(_local(seen * wanted) / np.sqrt(np.abs(_local(seen * seen) * _local(wanted * wanted)) + 1), GRID)


def _fingers(colours: Floats, expected: Floats, printed: Flags, likeness: Floats) -> Flags:
    """Finger-sized patches of skin colour that reach in from the edge and do not show the card's print."""
    hue, saturation, _ = cv2.split(cv2.cvtColor(colours, cv2.COLOR_BGR2HSV))
    skin = ((hue < 42) | (hue > 340)) & (saturation > 0.1) & (saturation < 0.8)
    gain = np.median((colours + 0.05) / (expected + 0.05), axis=(0, 1))
    unexpected = np.linalg.norm(colours - expected * gain, axis=2) > 0.1
    suspect = skin & np.where(printed, likeness < 0.7, unexpected)
    finger = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_FINGER_CELLS, _FINGER_CELLS))
    _, patches = cv2.connectedComponents(cv2.morphologyEx(suspect.astype(np.uint8), cv2.MORPH_OPEN, finger))
    at_edge = np.concatenate([patches[1], patches[-2], patches[:, 1], patches[:, -2]])
    reaching_in = np.isin(patches, at_edge[at_edge > 0])
    return cv2.dilate(reaching_in.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
