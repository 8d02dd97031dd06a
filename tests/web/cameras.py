"""A camera that films whatever a test puts in front of it, at the test's own pace."""

import threading
import time

import numpy as np

from companion.simulation.film import Film, Style
from companion.simulation.props import Pose
from companion.watcher.watcher import BROWSER

_SIZE = (960, 540)
_FRAME_S = 0.08
_PATIENCE_FRAMES = 700


class TableCamera:
    def __init__(self, dashboard):
        self.dashboard, self.picture = dashboard, None
        self._closed, self._sent = False, threading.Condition()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self.dashboard.watcher.camera = BROWSER
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed = True
        self._thread.join()

    def show(self, cards):
        """Cards by seat, lying on a table for two."""
        film = Film(2, Style(size=_SIZE, card_share=0.25))
        poses = [film.pose(seat) for seat in range(2)]
        for seat, card in cards.items():
            film.stage.put(card, poses[seat])
        self.picture = film.stage.picture(0)

    def hold_up(self, card):
        stage = Film(2, Style(size=_SIZE, card_share=0.5)).stage
        if card is not None:
            stage.put(card, Pose((_SIZE[0] / 2, _SIZE[1] / 2), stage.card_px, 4, 8))
        self.picture = stage.picture(0)

    def unplug(self):
        self.picture = None

    def wait_for_frames(self, count):
        for _ in range(count):
            with self._sent:
                self._sent.wait()

    def wait_until(self, holds):
        for _ in range(_PATIENCE_FRAMES):
            if holds(self.dashboard.session.sitting):
                return
            self.wait_for_frames(1)
        raise AssertionError(f"the camera got no further than {self.dashboard.session.sitting.sights}")

    def _run(self):
        while not self._closed:
            watcher = self.dashboard.watcher
            if self.picture is not None:
                watcher.camera = BROWSER
                watcher.browser_camera.push(np.array(self.picture))
            time.sleep(_FRAME_S)
            with self._sent:
                self._sent.notify_all()
