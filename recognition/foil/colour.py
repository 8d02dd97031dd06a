"""The measure: colour change that shading, white balance and reflected lights leave unexplained.

Take away brightness, and a colour is a point in a plane, held here as a complex number. On a plain card a spot stays
at its ink's point or moves toward the colour of a light that it reflects. Foil takes it elsewhere.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
_Tints = NDArray[np.complex64]

_GAMMA = 2.2
_HUE_AXES = (np.sqrt(2 / 3) * np.exp(2j * np.pi * np.arange(3) / 3)).astype(np.complex64)
_WHITE = np.ones(3, np.float32)
# Blue, green and red of lamps and daylight, from a candle-like bulb to blue sky. Skin lies among the warm ones.
_LAMPS = np.array(
    [(0.3, 0.65, 1), (0.45, 0.78, 1), (0.55, 0.7, 1), (0.7, 0.88, 1), (1, 1, 1), (1, 0.9, 0.78)], np.float32
)
_SCREENS = np.array([each for each in itertools.product((0.15, 0.45, 0.72, 1), repeat=3) if max(each) == 1], np.float32)
_NUDGES = np.concatenate([np.zeros((1, 3)), np.eye(3), -np.eye(3)], dtype=np.float32)
_BEND = 0.15  # reflected light, as a share of white, at which its path bends furthest from a straight line
_EDGE_SLACK = 0.3  # share of the step to a neighbouring cell's colour that blur and misalignment may bring in
_MAX_EDGE_SLACK = 0.03  # of full scale; more would hide foil that has a fine pattern of its own
_GLARE_SLACK = 0.05  # share of the added light by which real glare strays from the model
_CLIPPED_GUESSES = np.array((-0.06, 0.07, 0.15, 0.3), np.float32)  # a clipped channel's true value, over its reading
_OWN_LIGHT_WEIGHT = 0.8  # that test allows nothing for blur, so it reads a little higher
_NOISE = 0.005  # of full scale; a change this small is not worth a second look
_TRIAL_SAMPLES = 1500


@dataclass(frozen=True, eq=False)
class ColourChange:
    """For each cell of the card, as shares of full scale."""

    beyond_all_lights: Floats  # what no mixture of two lamps and one screen explains
    beyond_each_light: Floats  # what none of them explains alone
    beyond_own_light: Floats  # what one light does not explain, even if each cell may choose its colour
    twinkle: Floats  # flashes of any colour
    swing: float  # how far the whole card's colour went round, which white balance was given the credit for

    @property
    def foil(self) -> Floats:
        """Two lights can fool one of these tests, and a screen of many colours the other. Foil shows in both."""
        return np.asarray(np.minimum(self.beyond_all_lights, _OWN_LIGHT_WEIGHT * self.beyond_own_light), np.float32)


def colour_change(colours: Floats, clipped: Flags, usable: Flags) -> ColourChange:
    """`colours` (from 0 to 1) and `clipped` are views × rows × columns × 3; `usable` lacks the last axis."""
    views, rows, columns = usable.shape
    colours, clipped = colours.reshape(views, -1, 3) + np.float32(0.004), clipped.reshape(views, -1, 3)
    usable = usable.reshape(views, -1)
    exact = usable & ~(clipped & (colours > 0.5)).any(axis=2)
    exact |= usable & (exact.mean(axis=1, keepdims=True) < 0.2)  # a card of one bright colour has nothing better
    gains = _first_gains(colours, exact)
    for _ in range(2):
        gains *= _better_gains(colours / gains, exact)
    colours = colours / gains
    ink = _ink(colours, usable)
    slack = _edge_slack(ink.reshape(rows, columns, 3)).ravel()
    lights = _reflected_lights(colours, ink, exact, slack)
    change = _change_from(ink, colours, clipped, usable, lights, slack)
    # Where one light or another always shines, no view shows the bare ink, but each channel's low point comes near.
    doubtful = change[1] > _NOISE
    bare = _low_point(colours[:, doubtful], usable[:, doubtful])
    again = _change_from(bare, colours[:, doubtful], clipped[:, doubtful], usable[:, doubtful], lights, slack[doubtful])
    change[:, doubtful] = np.minimum(change[:, doubtful], again)
    balance = 3 * _tint(gains[:, 0])
    swing = np.sqrt(abs(np.linalg.eigvalsh(np.cov(balance.real, balance.imag))[0]))
    twinkle = _twinkle(
        _total(colours).reshape(views, rows, columns) / np.float32(3), usable.reshape(views, rows, columns)
    )
    mixed, single, own = (each.reshape(rows, columns) for each in (*change, _off_plane(colours, usable)))
    return ColourChange(mixed, single, own, twinkle, float(swing))


def _change_from(
    ink: Floats, colours: Floats, clipped: Flags, usable: Flags, lights: Sequence[Floats], slack: Floats
) -> Floats:
    """For each cell, the change beyond a mixture of the lights, and beyond each alone."""
    slack = slack + _GLARE_SLACK * np.maximum(_total(colours) - _total(ink), 0)
    change = np.array(_unexplained(colours, ink, lights))
    view, cell = np.nonzero(usable & clipped.any(axis=2) & (change[1] > slack + _NOISE))
    guessed = colours[view, cell] + _CLIPPED_GUESSES[:, None, None] * clipped[view, cell]
    best_guess = np.min(_unexplained(guessed, ink[cell], lights), axis=1)
    change[:, view, cell] = np.minimum(change[:, view, cell], best_guess)
    return np.array([_sustained(np.maximum(each - slack, 0) * usable) for each in change])


def _off_plane(colours: Floats, usable: Flags) -> Floats:
    """An ink and one light, in any amounts, make colours that lie in one plane through black."""
    by_cell = (colours * usable[..., None]).transpose(1, 0, 2)
    normals = np.linalg.eigh(by_cell.transpose(0, 2, 1) @ by_cell)[1][..., :1]
    return _sustained(np.abs(by_cell @ normals)[..., 0].T)


def _twinkle(brightness: Floats, usable: Flags) -> Floats:
    """How much single cells flash brighter than their surroundings, as silver glitter does without any colour."""
    usual = np.median(brightness, axis=0)
    change = brightness - usual
    flash = change - np.array([cv2.medianBlur(each, 5) for each in change])
    edges = cv2.morphologyEx(usual, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return _sustained(np.maximum(flash - _EDGE_SLACK * edges, 0) * usable)


def _low_point(colours: Floats, usable: Flags) -> Floats:
    ranked = np.sort(np.where(usable[..., None], colours, 1), axis=0)
    return np.asarray(ranked[usable.sum(axis=0) // 12, np.arange(colours.shape[1])], np.float32)


def _total(colours: Floats) -> Floats:
    return colours @ _WHITE


def _tint(colours: Floats) -> _Tints:
    return np.asarray((colours @ _HUE_AXES.real + 1j * (colours @ _HUE_AXES.imag)) / _total(colours), np.complex64)


def _sustained(change: Floats) -> Floats:
    """The mean over the quarter of the views with most change: foil may flash only at one end of the tilt."""
    return np.asarray(np.sort(change, axis=0)[-max(1, len(change) // 4) :].mean(axis=0), np.float32)


def _ink(colours: Floats, usable: Flags) -> Floats:
    """Each cell's colour in its darker views, which have least glare. The very darkest may be a finger or a shadow."""
    order = np.argsort(np.where(usable, _total(colours), np.inf), axis=0)
    ranks = (np.linspace(0.08, 0.3, 5)[:, None] * usable.sum(axis=0)).astype(int)
    cells = np.arange(colours.shape[1])
    return np.asarray(np.sort(colours[order[ranks, cells], cells], axis=0)[1:4].mean(axis=0), np.float32)


def _first_gains(colours: Floats, usable: Flags) -> Floats:
    """Each view's exposure and white balance, from the cells that glare brightened least."""
    usual = np.median(colours, axis=0)
    gains = np.ones((len(colours), 1, 3), np.float32)
    for gain, view, good in zip(gains, colours, usable, strict=True):
        if good.sum() >= 50:
            ratio = _total(view) / _total(usual)
            low, high = np.quantile(ratio[good], (0.1, 0.5))
            calm = good & (ratio >= low) & (ratio <= high)
            gain[0] = ((view[calm] * usual[calm]).sum(axis=0) + 1) / ((usual[calm] ** 2).sum(axis=0) + 1)
    return gains


def _better_gains(colours: Floats, usable: Flags) -> Floats:
    """One robust least-squares step toward the gains under which each view is the ink plus white glare."""
    colours, usable = colours[:, ::3], usable[:, ::3]
    ink = _ink(colours, usable)
    # Across the direction in which white glare moves a cell, only a wrong gain can move it.
    across = np.cross(ink, _WHITE)
    across /= np.linalg.norm(across, axis=1, keepdims=True) + 0.05
    error = _total(colours * across)
    weights = usable / (1 + (error / 0.01) ** 2)
    slopes = ink * across
    normal = np.einsum("vc,cij->vij", weights, slopes[:, :, None] * slopes[:, None, :]) + 2 * np.eye(3)
    step = np.linalg.solve(normal, ((weights * error) @ slopes)[..., None])
    return np.asarray(np.exp(step.transpose(0, 2, 1)), np.float32)


def _edge_slack(ink: Floats) -> Floats:
    tint = np.pad(_tint(ink), 1, mode="edge")
    total = np.pad(_total(ink), 1, mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view
    steps = np.abs(windows(tint, (3, 3)) - tint[1:-1, 1:-1, None, None]) * windows(total, (3, 3))
    return np.asarray(np.minimum(_EDGE_SLACK * steps.mean(axis=(2, 3)), _MAX_EDGE_SLACK), np.float32)


def _reflected_lights(colours: Floats, ink: Floats, usable: Flags, slack: Floats) -> list[Floats]:
    """The two lamps and one screen, each of one colour for the whole clip, that explain most."""
    view, cell = np.nonzero(usable)
    every = max(1, len(view) // _TRIAL_SAMPLES)
    samples, inks, slack = colours[view[::every], cell[::every]], ink[cell[::every]], slack[cell[::every]]
    candidates = np.concatenate([_LAMPS, _SCREENS])
    left = np.maximum(_unexplained(samples, inks, [candidates[:, None]])[1] - slack, 0) ** 1.5
    pairs = list(itertools.combinations(range(len(_LAMPS)), 2))
    costs = np.array([np.minimum(np.minimum(left[a], left[b]), left).sum(axis=1) for a, b in pairs])
    pair, screen = np.unravel_index(np.argmin(costs), costs.shape)
    lamps, screen_colour = [_LAMPS[index] for index in pairs[pair]], candidates[screen]
    by_lamps = left[list(pairs[pair])].min(axis=0)
    for step in (0.14, 0.07, 0.03):
        nudged = np.maximum(screen_colour + np.float32(step) * _NUDGES, 0.02)
        left = np.maximum(_unexplained(samples, inks, [nudged[:, None]])[1] - slack, 0) ** 1.5
        screen_colour = nudged[np.argmin(np.minimum(left, by_lamps).sum(axis=1))]
    return [*lamps, screen_colour]


def _unexplained(colours: Floats, ink: Floats, lights: Sequence[Floats]) -> tuple[Floats, Floats]:
    """How far each colour is from its ink with a mixture of the lights added, and with just one of them."""
    origin = _tint(ink)
    seen = _tint(colours) - origin
    ends = [_tint(light) - origin for light in lights]
    distance = np.abs(seen)
    for light, end in zip(lights, ends, strict=True):
        # Light adds before the camera's tone curve, so its path is bent by an amount that depends on the camera.
        bend = _tint((ink**_GAMMA + _BEND * light**_GAMMA) ** (1 / _GAMMA)) - origin
        to_path = np.minimum(_to_line(seen, end), np.minimum(_to_line(seen, bend), _to_line(seen - bend, end - bend)))
        distance = np.minimum(distance, to_path * ~_in_triangle(seen, bend, end))
    single = np.asarray(distance * _total(colours), np.float32)
    mixed = single.copy()
    for first, second in itertools.combinations(ends, 2):
        mixed *= ~_in_triangle(seen, first, second)
    return mixed, single


def _to_line(point: _Tints, end: _Tints) -> Floats:
    """The distance to the line from 0 to `end`."""
    along = np.clip((point * (end.conj() / (np.abs(end) ** 2 + 1e-9))).real, 0, 1)
    return np.asarray(np.abs(point - along * end), np.float32)


def _in_triangle(point: _Tints, first: _Tints, second: _Tints) -> Flags:
    """Whether the point is in the triangle of 0, `first` and `second`."""
    area = (first.conj() * second).imag
    area = np.where(np.abs(area) < 1e-9, 1e-9, area)
    a, b = (point * (second.conj() / -area)).imag, (point * (first.conj() / area)).imag
    return np.asarray((a >= 0) & (b >= 0) & (a + b <= 1), np.bool_)
