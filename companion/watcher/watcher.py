"""The thread that feeds frames to recognition."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from companion.errors import UserError
from companion.references import teach_library
from companion.session.session import Session
from companion.starter.install import draw_starter
from companion.storage.games import Way
from companion.watcher.preview import Preview
from companion.watcher.tasks import CameraTask
from recognition.capture import Capture
from recognition.library import Library
from recognition.pipeline import Pipeline
from recognition.scene import Scene
from recognition.sources import PushedSource, Source, open_source
from recognition.types import Frame

NO_CAMERA, DEMO, BROWSER = "none", "demo", "browser"
_FRAME_WAIT_S = 0.25
_STAYS_ON_S = 10  # after the last look at the preview; a webcam that nothing needs is switched off
_TROUBLE_LASTS_S = 2  # a passing hand darkens and blurs the picture for a moment

_log = logging.getLogger(__name__)


def look(frame: Frame, pipeline: Pipeline, session: Session) -> Scene:
    """One frame's way to the referee, live or from a recording."""
    sitting = session.sitting
    in_hand = sitting is not None and sitting.way is Way.SHOW
    scene = pipeline.see(frame, sitting.likely if sitting else (), in_hand=in_hand)
    session.see(scene)
    return scene


class Watcher:
    def __init__(self, session: Session, camera: str = NO_CAMERA) -> None:
        self.camera = camera  # a device number, a file, a URL, BROWSER or NO_CAMERA
        self.first_camera = camera
        self.browser_camera = PushedSource()
        self.task: CameraTask | None = None
        self.problem: str | None = None
        self.trouble: str | None = None
        self.seeing = False
        self._session = session
        self._library = Library(session.database.cache_folder)
        self._library_lock = threading.RLock()
        self._taught_revision = -1
        self._pipeline = Pipeline(self._library)
        self._task_pipeline = Pipeline(self._library)  # apart, so that the table's cards are not forgotten
        self._preview = Preview(session)
        self._previewed_at = -float(_STAYS_ON_S)
        self._untroubled_at = 0.0
        self._capture: Capture | None = None
        self._capturing: tuple[str, int | None] = (NO_CAMERA, None)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=3)

    @property
    def has_camera(self) -> bool:
        return self._source_wanted()[0] == DEMO or self.camera != NO_CAMERA

    def lend(self, task: CameraTask | None) -> None:
        """Frames go to the task in place of the game, until it is done or another takes its place."""
        self.task = task
        self._session.changes.announce()

    def picture(self) -> bytes | None:
        self._previewed_at = time.monotonic()
        return self._preview.jpeg() if self.seeing else None

    @contextmanager
    def library(self) -> Iterator[Library]:
        """Up to date with the catalogue, and for this thread alone."""
        with self._library_lock:
            if (revision := self._session.catalogue.revision) != self._taught_revision:
                teach_library(self._library, self._session.catalogue)
                self._taught_revision = revision
            yield self._library

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._turn()
            except Exception as error:  # the table can still tap, and the next frame may be fine
                if self._stopping.is_set():
                    break  # `stop` lost patience, and the database may be closed
                if not isinstance(error, UserError):
                    _log.exception("The camera failed on a frame")
                self._report(str(error) if isinstance(error, UserError) else "The camera failed. Tap cards in.", None)
                self._stopping.wait(1)
        if self._capture:
            self._capture.stop()

    def _turn(self) -> None:
        self._session.tick()
        draw_starter(self._session.catalogue, give_up=self._stopping.is_set)
        with self.library():  # before a source is opened, since a recording would play on while cards are learned
            pass
        self._switch_to(self._source_wanted())
        if self._capture is None:
            self._report(None, None, seeing=False)
            self._stopping.wait(_FRAME_WAIT_S)
        elif frame := self._capture.next_frame(_FRAME_WAIT_S):
            self._report(self._capture.problem, self._lasting_trouble(self._see(frame)), seeing=True)
        elif self._capture.problem:
            self._session.lose_sight()
            self._report(self._capture.problem, None, seeing=False)

    def _see(self, frame: Frame) -> Scene | None:
        scene, task = None, self.task
        with self.library():
            if task is None:
                scene = look(frame, self._pipeline, self._session)
            elif task.needs_scene:
                scene = self._task_pipeline.see(frame, in_hand=True)
        if task:
            self._session.look_away()
            task.see(frame, scene)
            if task.done and self.task is task:
                self.lend(None)
        self._preview.update(frame, scene, lent=task is not None)
        return scene

    def _lasting_trouble(self, scene: Scene | None) -> str | None:
        if scene is None or scene.trouble is None:
            self._untroubled_at = time.monotonic()
            return None
        return scene.trouble.value if time.monotonic() - self._untroubled_at > _TROUBLE_LASTS_S else None

    def _report(self, problem: str | None, trouble: str | None, seeing: bool = False) -> None:
        if (problem, trouble, seeing) != (self.problem, self.trouble, self.seeing):
            self.problem, self.trouble, self.seeing = problem, trouble, seeing
            self._session.changes.announce()

    def _source_wanted(self) -> tuple[str, int | None]:
        """With the game's id where the source is a recording, which starts again for each game."""
        sitting = self._session.sitting
        if sitting and sitting.logged.simulated and not self.task:
            return DEMO, sitting.logged.id
        if not self.camera.isdigit():
            recorded = sitting and self.camera not in (NO_CAMERA, BROWSER) and "://" not in self.camera
            return self.camera, sitting.logged.id if sitting and recorded else None
        playing = sitting and not sitting.game.outcome and sitting.way is not Way.TAP
        needed = playing or self.task or time.monotonic() - self._previewed_at < _STAYS_ON_S
        return self.camera if needed else NO_CAMERA, None

    def _switch_to(self, wanted: tuple[str, int | None]) -> None:
        if wanted == self._capturing:
            return
        if self._capture:
            self._capture.stop()
        self._session.lose_sight()
        self._capturing, self._capture = wanted, None
        self._pipeline = Pipeline(self._library)
        if wanted[0] != NO_CAMERA:
            self._capture = Capture(partial(self._open, wanted[0]))
            self._capture.start()

    def _open(self, camera: str) -> Source:
        if camera == DEMO:
            from companion.simulation.demo import DemoTable  # late, so that a real camera does not wait for them
            from companion.watcher.demo_game import Dealer

            return DemoTable(Dealer(self._session))
        return self.browser_camera if camera == BROWSER else open_source(camera)
