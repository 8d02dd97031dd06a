"""The measure: colour change that shading, white balance and reflected lights leave unexplained.

On a plain card a spot keeps its ink's tint or moves toward that of a light that it reflects, and the light falls on
its neighbours too. Foil takes it elsewhere, and stops where the foil stops.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.foil.lights import WHITE, Flags, Floats, hue_of, least_reach, lit_reach, reflected_lights, total
from recognition.foil.regions import INSIDE_FRAME, ring
from recognition.foil.views import Cells

_EDGE_SLACK = 0.3  # share of the step to a neighbouring cell's colour that blur and misalignment may bring in
_MAX_EDGE_SLACK = 0.03  # of full scale; more would hide foil that has a fine pattern of its own
_SPECKLE_SLACK = 0.02  # share of the step in the print
_GLARE_SLACK = 0.05  # share of the added light by which real glare strays from the model
_GLARE_CELLS = 11  # two lights that overlap stir a patch at least this wide
_STIR_LEEWAY = 1.5  # how much more light may fall on a cell than on the calmest one near it
_HUE_PER_PALING = 3  # the most that a screen's light shifts a hue, for what it adds to the darkest channel
# Weights that bring each sign to one scale, on which simulated plain cards stay under about half the limit for holo.
_OWN_LIGHT_WEIGHT, _BESIDE_CALM_WEIGHT, _FRAME_HUE_WEIGHT, _FRAME_EXCESS_WEIGHT = 0.8, 1.6, 0.85, 2.4


@dataclass(frozen=True, eq=False)
class ColourChange:
    """As shares of full scale, for each cell of the card unless it says otherwise."""

    beyond_all_lights: Floats  # what no mixture of two lamps and one screen explains
    beyond_each_light: Floats  # what none of them explains alone
    beside_calm: Floats  # the same, where the cells around show that no lights overlap
    beyond_own_light: Floats  # what one light does not explain, even if each cell may choose its colour
    frame_alone: Floats  # for each cell of the frame: change that the card just inside it does not share
    unlit: Floats  # change of hue that leaves the darkest channel as it was, which no pale light does
    speckle: Floats  # change of hue in a finer pattern than any reflection has
    twinkle: Floats  # flashes of any colour
    swing: float  # how far the whole card's colour went round, which white balance was given the credit for

    @property
    def signs(self) -> tuple[Floats, Floats]:
        """Two lights can fool one test, and a screen of many colours the others. Foil shows in both kinds."""
        own = _OWN_LIGHT_WEIGHT * self.beyond_own_light
        return np.minimum(self.beyond_all_lights, own), np.minimum(_BESIDE_CALM_WEIGHT * self.beside_calm, own)

    @property
    def foil(self) -> Floats:
        return np.asarray(np.maximum(*self.signs), np.float32)


def colour_change(cells: Cells) -> ColourChange:
    views, grid = len(cells.colours), cells.colours.shape[1:3]
    colours, clipped = cells.colours.reshape(views, -1, 3) + np.float32(0.004), cells.clipped.reshape(views, -1, 3)
    usable = cells.usable.reshape(views, -1)
    exact = usable & ~(clipped & (colours > 0.5)).any(axis=2)
    exact |= usable & (exact.mean(axis=1, keepdims=True) < 0.2)  # a card of one bright colour has nothing better
    gains = _first_gains(colours, exact)
    for _ in range(2):
        gains *= _better_gains(colours / gains, exact)
    colours = colours / gains
    ink, brightness = _ink(colours, usable), total(colours)
    edges = _edge_slack(ink.reshape(*grid, 3)).ravel()
    lights, seen = reflected_lights(colours, ink, exact, edges), least_reach(colours, clipped)

    def beyond(hull: Floats, base: Floats) -> Floats:
        slack = edges + _GLARE_SLACK * np.maximum(brightness - total(base), 0)
        outside = (seen - hull[:, None]).max(axis=0) * brightness
        return np.asarray((np.maximum(outside - slack, 0) * usable).reshape(views, *grid), np.float32)

    # Where one light or another always shines, no view shows the bare ink, but each channel's low point comes near.
    hulls, bare = lit_reach(ink, lights), _low_point(colours, usable)
    mixed = np.minimum(
        _sustained(beyond(hulls.max(axis=1), ink)), _sustained(beyond(lit_reach(bare, lights).max(axis=1), bare))
    )
    single = np.min([beyond(hull, ink) for hull in hulls.transpose(1, 0, 2)], axis=0)
    stir = _stir(colours.reshape(views, *grid, 3), ink.reshape(*grid, 3), cells.usable)
    calm = np.array([cv2.erode(each, np.ones((_GLARE_CELLS, _GLARE_CELLS), np.uint8)) for each in stir])
    shift = np.hypot(*hue_of((colours - ink) * ~(clipped | (clipped.mean(axis=0) > 0.25))))
    recoloured = np.maximum(shift - edges, 0).reshape(views, *grid) * cells.partly_usable
    beyond_each = _sustained(single)
    return ColourChange(
        mixed,
        beyond_each,
        _sustained(np.maximum(single - _STIR_LEEWAY * calm, 0)),
        _off_plane(colours, usable).reshape(grid),
        _frame_alone(recoloured, stir, beyond_each),
        _unlit(recoloured * cells.usable, colours.reshape(views, *grid, 3), ink.reshape(*grid, 3)),
        _speckle(cells.colours, cells.usable),
        _twinkle(brightness.reshape(views, *grid) / np.float32(3), cells.usable),
        min(_swing(gains[:, 0]), _swing(gains[:, 0] / cells.room)),  # white balance turns the room's colour too
    )


def _swing(gains: Floats) -> float:
    """The spread of their tints across the line that they keep to most. White balance mostly keeps to a line."""
    gains = gains / gains.mean(axis=0)
    return float(np.sqrt(abs(np.linalg.eigvalsh(np.cov(3 * hue_of(gains) / total(gains)))[0])))


def _stir(colours: Floats, ink: Floats, usable: Flags) -> Floats:
    """How much light may be falling on each cell. A pale ink has little room to show it, and an unseen cell none."""
    blue, green, red = np.moveaxis(np.abs(colours - ink) / np.maximum(1.15 - ink, 0.2), -1, 0)
    stir = np.array([cv2.blur(each, (3, 3)) for each in np.maximum(np.maximum(blue, green), red)])
    return np.asarray(np.where(usable, stir, 1), np.float32)


def _frame_alone(recoloured: Floats, stir: Floats, beyond_each_light: Floats) -> Floats:
    """Foil of one hue on a frame passes for a lamp, but no lamp lights a frame all round and nothing inside it."""
    hue = _sustained(np.maximum(ring(recoloured) - ring(stir, INSIDE_FRAME), 0))
    excess = ring(beyond_each_light) - ring(beyond_each_light, INSIDE_FRAME)
    return np.asarray(np.maximum(_FRAME_HUE_WEIGHT * hue, _FRAME_EXCESS_WEIGHT * excess), np.float32)


def _unlit(recoloured: Floats, colours: Floats, ink: Floats) -> Floats:
    blue, green, red = np.moveaxis(colours, -1, 0)
    paled = np.abs(np.minimum(np.minimum(blue, green), red) - ink.min(axis=2))
    paled = np.array([cv2.blur(each, (3, 3)) for each in paled])
    return _sustained(np.maximum(recoloured - _HUE_PER_PALING * paled, 0))


def _off_plane(colours: Floats, usable: Flags) -> Floats:
    """An ink and one light, in any amounts, make colours that lie in one plane through black."""
    by_cell = (colours * usable[..., None]).transpose(1, 0, 2)
    normals = np.linalg.eigh(by_cell.transpose(0, 2, 1) @ by_cell)[1][..., :1]
    return _sustained(np.abs(by_cell @ normals)[..., 0].T)


def _speckle(colours: Floats, usable: Flags) -> Floats:
    """Within a small patch, light only changes the print's level and contrast. This is the hue left over."""

    def local(values: Floats) -> Floats:
        return np.asarray(cv2.blur(values, (5, 5)), np.float32)

    usual = np.median(colours, axis=0)
    detail, contrast = usual - local(usual), local(usual * usual) - local(usual) ** 2 + 2e-4
    left = []
    for change, good in zip(colours - usual, usable, strict=True):
        slope = (local(change * usual) - local(change) * local(usual)) / contrast
        unfitted = np.hypot(*hue_of(change - local(change) - slope * detail))
        apart = np.hypot(*hue_of(change - cv2.medianBlur(change, 5)))  # forgives the straight edge of a screen
        left.append(np.minimum(unfitted, apart) * cv2.erode(good.view(np.uint8), np.ones((3, 3), np.uint8)))
    edges = np.linalg.norm(cv2.morphologyEx(usual, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), axis=2)
    return np.asarray(np.sort(left, axis=0)[int(0.65 * len(left))] - _SPECKLE_SLACK * edges, np.float32)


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


def _sustained(change: Floats) -> Floats:
    """The mean over the quarter of the views with most change: foil may flash only at one end of the tilt."""
    return np.asarray(np.sort(change, axis=0)[-max(1, len(change) // 4) :].mean(axis=0), np.float32)


def _ink(colours: Floats, usable: Flags) -> Floats:
    """Each cell's colour in its darker views, which have least glare. The very darkest may be a finger or a shadow."""
    order = np.argsort(np.where(usable, total(colours), np.inf), axis=0)
    ranks = (np.linspace(0.08, 0.3, 5)[:, None] * usable.sum(axis=0)).astype(int)
    cells = np.arange(colours.shape[1])
    return np.asarray(np.sort(colours[order[ranks, cells], cells], axis=0)[1:4].mean(axis=0), np.float32)


def _first_gains(colours: Floats, usable: Flags) -> Floats:
    """Each view's exposure and white balance, from the cells that glare brightened least."""
    usual = np.median(colours, axis=0)
    gains = np.ones((len(colours), 1, 3), np.float32)
    for gain, view, good in zip(gains, colours, usable, strict=True):
        if good.sum() >= 50:
            ratio = total(view) / total(usual)
            low, high = np.quantile(ratio[good], (0.1, 0.5))
            calm = good & (ratio >= low) & (ratio <= high)
            gain[0] = ((view[calm] * usual[calm]).sum(axis=0) + 1) / ((usual[calm] ** 2).sum(axis=0) + 1)
    return gains


def _better_gains(colours: Floats, usable: Flags) -> Floats:
    """One robust least-squares step toward the gains under which each view is the ink plus white glare."""
    colours, usable = colours[:, ::3], usable[:, ::3]
    ink = _ink(colours, usable)
    # Across the direction in which white glare moves a cell, only a wrong gain can move it.
    across = np.cross(ink, WHITE)
    across /= np.linalg.norm(across, axis=1, keepdims=True) + 0.05
    error = total(colours * across)
    weights = usable / (1 + (error / 0.01) ** 2)
    slopes = ink * across
    normal = np.einsum("vc,cij->vij", weights, slopes[:, :, None] * slopes[:, None, :]) + 2 * np.eye(3)
    step = np.linalg.solve(normal, ((weights * error) @ slopes)[..., None])
    return np.asarray(np.exp(step.transpose(0, 2, 1)), np.float32)


def _edge_slack(ink: Floats) -> Floats:
    across, up = hue_of(ink) / total(ink)
    tint, brightness = np.pad(across + 1j * up, 1, mode="edge"), np.pad(total(ink), 1, mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view
    steps = np.abs(windows(tint, (3, 3)) - tint[1:-1, 1:-1, None, None]) * windows(brightness, (3, 3))
    return np.asarray(np.minimum(_EDGE_SLACK * steps.mean(axis=(2, 3)), _MAX_EDGE_SLACK), np.float32)
