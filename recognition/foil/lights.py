"""Where reflected light can take an ink's colour, and which lights a clip shows.

Take away brightness, and a colour is a point in a plane: its tint. Reflections keep a tint within the convex hull of
the ink and the lights. A tint or a hull is held as its *reach*, along a first axis: how far it goes in each of a fan of
directions. A hull reaches as far as the furthest of its points, and a tint lies outside by its largest excess.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

GAMMA = 2.2  # of a camera's tone curve
WHITE = np.ones(3, np.float32)
_TURNS = np.arange(3) / 3 - np.arange(24)[:, None] / 24
_DIRECTIONS = (np.sqrt(2 / 3) * np.cos(2 * np.pi * _TURNS)).astype(np.float32)
# Blue, green and red of lamps and daylight, from a candle-like bulb to blue sky. Skin lies among the warm ones.
_LAMPS = np.array(
    [(0.3, 0.65, 1), (0.45, 0.78, 1), (0.55, 0.7, 1), (0.7, 0.88, 1), (1, 1, 1), (1, 0.9, 0.78)], np.float32
)
_SCREENS = np.array([each for each in itertools.product((0.15, 0.45, 0.72, 1), repeat=3) if max(each) == 1], np.float32)
_NUDGES = np.concatenate([np.zeros((1, 3)), np.eye(3), -np.eye(3)], dtype=np.float32)
_BENDS = (0.04, 0.2, 0.8)  # amounts of light, as shares of white, that trace its path under the camera's tone curve
_CLIPPED_HIGH, _CLIPPED_LOW = (-0.05, 0.35), (-0.025,)  # a clipped channel's true value, over its reading
_TRIAL_SAMPLES = 700


def total(colours: Floats) -> Floats:
    return colours @ WHITE


def hue_of(colours: Floats) -> Floats:
    """What is left of colours without their grey, along a first axis of two."""
    return np.asarray(np.tensordot(_DIRECTIONS[[0, len(_DIRECTIONS) // 4]], colours, (1, -1)), np.float32)


def reach(colours: Floats) -> Floats:
    return np.asarray(np.tensordot(_DIRECTIONS, colours / total(colours)[..., None], (1, -1)), np.float32)


def least_reach(colours: Floats, clipped: Flags) -> Floats:
    """The reach that is certain, whatever the clipped channels really were."""
    least, doubtful = reach(colours), clipped.any(axis=-1)
    colours, clipped = colours[doubtful], clipped[doubtful]
    reaches = least[:, doubtful]
    for high, low in itertools.product(_CLIPPED_HIGH, _CLIPPED_LOW):
        guess = colours + clipped * np.where(colours > 0.5, high, low).astype(np.float32)
        reaches = np.minimum(reaches, reach(np.maximum(guess, 0.002)))
    least[:, doubtful] = reaches
    return least


def lit_reach(inks: Floats, lights: Floats) -> Floats:
    """Directions × lights × inks: the hull of each ink under any amount of each light."""
    hulls = np.maximum(reach(inks)[:, None], reach(lights)[..., None])
    linear_inks, linear_lights = inks**GAMMA, lights[:, None] ** GAMMA
    for amount in _BENDS:
        hulls = np.maximum(hulls, reach((linear_inks + amount * linear_lights) ** (1 / GAMMA)))
    return np.asarray(hulls, np.float32)


def reflected_lights(colours: Floats, ink: Floats, usable: Flags, slack: Floats) -> Floats:
    """The two lamps and one screen, each of one colour for the whole clip, that explain most.

    Each is judged by what it explains alone. Judged as a mixture, far-flung colours would win and explain foil too.
    """
    view, cell = np.nonzero(usable)
    picks = np.random.default_rng(0).permutation(len(view))[:_TRIAL_SAMPLES]  # even steps would keep to some columns
    samples, inks, slack = colours[view[picks], cell[picks]], ink[cell[picks]], slack[cell[picks]]
    seen, brightness = reach(samples)[:, None], total(samples)

    def left_by(lights: Floats) -> Floats:
        return np.asarray(np.maximum((seen - lit_reach(inks, lights)).max(axis=0) * brightness - slack, 0) ** 1.5)

    candidates = np.concatenate([_LAMPS, _SCREENS])
    left = left_by(candidates)
    pairs = [list(pair) for pair in itertools.combinations(range(len(_LAMPS)), 2)]
    costs = np.array([np.minimum(left[pair].min(axis=0), left).sum(axis=1) for pair in pairs])
    best_pair, best_screen = np.unravel_index(np.argmin(costs), costs.shape)
    lamps, screen = pairs[best_pair], candidates[best_screen]
    for step in (0.14, 0.07, 0.03):
        nudged = np.maximum(screen + np.float32(step) * _NUDGES, 0.02)
        screen = nudged[np.argmin(np.minimum(left_by(nudged), left[lamps].min(axis=0)).sum(axis=1))]
    return np.vstack([_LAMPS[lamps], screen])
