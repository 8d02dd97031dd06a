"""A disputed card, simulated clips of it, and ways to play them to the dashboard."""

import threading
from functools import cache
from itertools import count, cycle, islice, repeat

from companion.cards import Category
from companion.printing.face import card_picture
from companion.simulation.sheen import Foil
from companion.simulation.stamp import stamped
from companion.simulation.tilt import Clip, tilt_frames
from companion.starter.deck import starter_cards
from companion.storage.finishes import put_stamp_place
from companion.watcher.watcher import BROWSER
from recognition.photos import to_jpeg
from recognition.pipeline import Pipeline
from recognition.stamp import point_to_stamp
from recognition.types import Frame

STAMP_AT = (0.17, 0.45)
_FPS = 8


@cache
def design(stamp=False):
    picture = card_picture(starter_cards()[3], 630)
    return stamped(picture, STAMP_AT) if stamp else picture


@cache
def clip(holo=False, stamp=False, troubles=(), **changes):
    usual = {"size": (480, 400), "card_width_px": 210, "fps": _FPS, "seconds": 3.5, "seed": 3}
    return list(tilt_frames(design(stamp), Clip(Foil() if holo else None, frozenset(troubles), **usual | changes)))


def held_still(stamp=False):
    (frame,) = clip(stamp=stamp, tilt_deg=0, seconds=1 / _FPS)
    return [Frame(frame.image, tick / _FPS) for tick in range(12)]


def pictured_card(dashboard, stamp_known=True, stamp=False, **more):
    card = dashboard.card(starter_cards()[3].name, weight=190, **more)
    dashboard.catalogue.add_view(card.id, to_jpeg(design(stamp)))
    if stamp_known:
        put_stamp_place(dashboard.catalogue, card.set_name, point_to_stamp(design(stamp=True), STAMP_AT))
    dashboard.watcher.camera = BROWSER
    return card


def meet(dashboard, *cards, **setup):
    """Starts a game, and plays these cards for weight."""
    dashboard.start(**{"deck_size": 3} | setup)
    for seat, card in enumerate(cards):
        dashboard.lay(seat, card)
    dashboard.session.pick(Category.WEIGHT)


def tap(dashboard, seat, action, **fields):
    card = dashboard.session.sitting.draft.card(seat)
    return dashboard.post(f"/dispute/round/{seat}/{action}", **{"card": card.id} | fields)


def feed(dashboard, frames, task=None):
    """Hands every frame to the task, as the watcher does on a machine that keeps up."""
    task = task or dashboard.watcher.task
    scenes = _scenes(dashboard, frames) if task.needs_scene else repeat(None)
    for frame, scene in zip(frames, scenes, strict=False):
        task.see(frame, scene)
        if task.done:
            if dashboard.watcher.task is task:
                dashboard.watcher.lend(None)
            return


def _scenes(dashboard, frames):
    with dashboard.watcher.library() as library:
        pipeline = Pipeline(library)
        return [pipeline.see(frame, in_hand=True) for frame in frames]


def film(dashboard, frames, until=lambda task: task.done):
    """Plays the clip to and fro through the camera, each frame once the last was seen, so a busy machine drops none."""
    task, seen = dashboard.watcher.task, threading.Semaphore(0)
    see, ticks = task.see, vars(task).setdefault("ticks", count(0, 1 / _FPS))
    task.see = lambda frame, scene: (see(Frame(frame.image, next(ticks)), scene), seen.release())
    for frame in islice(cycle(frames + frames[-2:0:-1]), 3 * len(frames)):
        dashboard.watcher.browser_camera.push(frame.image)
        assert seen.acquire(timeout=60)
        if until(task):
            task.see = see
            return
    raise AssertionError("The camera's task was not satisfied.")
