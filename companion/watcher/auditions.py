"""Previews of the cameras that are not in use, for choosing among them."""

import threading
from functools import partial

from recognition.appearance import resized
from recognition.capture import Capture
from recognition.photos import to_jpeg
from recognition.sources import list_cameras, open_source

_WIDTH_PX = 320
_STAYS_ON_S = 5


class Auditions:
    def __init__(self) -> None:
        self._captures: dict[int, Capture] = {}
        self._switch_off: threading.Timer | None = None
        self._lock = threading.Lock()

    def picture(self, index: int) -> bytes | None:
        with self._lock:
            if index not in self._captures:
                if all(camera.index != index for camera in list_cameras()):
                    return None
                self._captures[index] = Capture(partial(open_source, str(index)))
                self._captures[index].start()
            capture = self._captures[index]
            if self._switch_off:
                self._switch_off.cancel()
            self._switch_off = threading.Timer(_STAYS_ON_S, self.stop)
            self._switch_off.daemon = True
            self._switch_off.start()
        frame = capture.next_frame(timeout=1)
        if frame is None:
            return None
        height, width = frame.image.shape[:2]
        return to_jpeg(resized(frame.image, (_WIDTH_PX, round(_WIDTH_PX * height / width))))

    def stop(self) -> None:
        with self._lock:
            while self._captures:
                self._captures.popitem()[1].stop()
