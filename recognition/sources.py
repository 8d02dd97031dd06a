"""Where frames come from: a webcam, a video file, a stream or a browser."""

import os
import re
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from recognition.photos import SUFFIXES
from recognition.types import Frame, Image, UnreadableError

# FFmpeg and OpenCV print their own complaints about input that we refuse in words.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_STREAM_TIMEOUT_MS = 5000
_STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
_USUAL_FPS = 25  # for a file that states no rate
_MAX_PIXELS = 7680 * 4320
# A container's length includes its sound and is rounded, so a whole video may end this much before it.
_LENGTH_SLACK_S, _LENGTH_SLACK_SHARE = 0.5, 0.02
_VIDEO_STARTS = re.compile(rb"....(ftyp|moov|mdat)|RIFF....AVI|\x1a\x45\xdf\xa3", re.DOTALL)
_TEXT_AS_VIDEO = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg plays a text file as a film of a terminal
_CAMERA_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


class Source(Protocol):
    def read(self) -> Frame | None:
        """Waits for the next frame. None is the end; a failure is an UnreadableError."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Camera:
    index: int
    name: str


def list_cameras() -> list[Camera]:
    return [Camera(each.index, each.name) for each in enumerate_cameras(_CAMERA_BACKEND)]


def open_source(spec: str) -> Source:
    """Opens a device number, a stream's URL or a video file."""
    if re.fullmatch(r"[0-9]{1,4}", spec):
        return _open_webcam(int(spec))
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", spec):
        return _open_stream(spec)
    return VideoFile(Path(spec))


class VideoFile:
    """Every frame, upright, as fast as it is asked for."""

    def __init__(self, path: Path) -> None:
        start = _first_bytes(path)
        if path.suffix.lower() in SUFFIXES - {".gif"}:
            raise UnreadableError(f"{path} is a still picture, not a video.")
        self._path = path
        self._video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps, frames = self._video.get(cv2.CAP_PROP_FPS), self._video.get(cv2.CAP_PROP_FRAME_COUNT)
        self._step_s = 1 / (fps if 0 < fps <= 1000 else _USUAL_FPS)
        self._length_s = max(0, frames) * self._step_s if _VIDEO_STARTS.match(start) else 0
        self._count, self._time = 0, -self._step_s
        if self._video.get(cv2.CAP_PROP_FRAME_WIDTH) * self._video.get(cv2.CAP_PROP_FRAME_HEIGHT) > _MAX_PIXELS:
            self.close()
            raise UnreadableError(f"{path} has frames larger than the limit of 8K (7680 × 4320).")
        self._first = None if self._video.get(cv2.CAP_PROP_FOURCC) == _TEXT_AS_VIDEO else self._decode()
        if self._first is None:
            self.close()
            if _VIDEO_STARTS.match(start):
                raise UnreadableError(f"{path} is truncated or damaged, or holds no video that can be played.")
            raise UnreadableError(f"{path} is not a video.")

    @property
    def length_s(self) -> float | None:
        return self._length_s or None

    def read(self) -> Frame | None:
        frame, self._first = self._first or self._decode(), None
        reached_s = max(self._time + self._step_s, self._count * self._step_s)
        if frame is None and self._length_s - reached_s > _LENGTH_SLACK_S + _LENGTH_SLACK_SHARE * self._length_s:
            raise UnreadableError(
                f"{self._path} is truncated or damaged: it breaks off after {reached_s:.1f} "
                f"of its {self._length_s:.1f} seconds."
            )
        return frame

    def close(self) -> None:
        self._video.release()

    def _decode(self) -> Frame | None:
        decoded, image = self._video.read()
        if not decoded:
            return None
        stamp = self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._time = stamp if stamp > self._time else self._time + self._step_s
        self._count += 1
        return Frame(np.asarray(image, np.uint8), self._time)


class PushedSource:
    """Frames that somebody else delivers, such as a browser. Only the newest is kept, and it can be used again after
    `close`, which only wakes a waiting reader."""

    def __init__(self, patience_s: float = 3, clock: Callable[[], float] = time.monotonic) -> None:
        self._patience_s, self._clock = patience_s, clock
        self._arrived = threading.Condition()
        self._newest: Frame | None = None

    def push(self, image: Image) -> None:
        with self._arrived:
            self._newest = Frame(image, self._clock())
            self._arrived.notify_all()

    def read(self) -> Frame | None:
        with self._arrived:
            if self._newest is None and not self._arrived.wait(self._patience_s):
                raise UnreadableError("No pictures are arriving from the phone or tablet that is the camera.")
            frame, self._newest = self._newest, None
            return frame

    def close(self) -> None:
        with self._arrived:
            self._arrived.notify_all()


class _Live:
    def __init__(self, video: cv2.VideoCapture, when_silent: str) -> None:
        self._video, self._when_silent = video, when_silent

    def read(self) -> Frame:
        delivered, image = self._video.read()
        if not delivered:
            raise UnreadableError(self._when_silent)
        return Frame(np.asarray(image, np.uint8), time.monotonic())

    def close(self) -> None:
        self._video.release()


def _open_webcam(index: int) -> Source:
    video = cv2.VideoCapture(index, _CAMERA_BACKEND)
    if not video.isOpened():
        if any(camera.index == index for camera in list_cameras()):
            raise UnreadableError(
                f"Camera {index} cannot be opened. Another program may be using it, or this one may lack permission."
            )
        raise UnreadableError(f"Camera {index} is not plugged in.")
    # Most webcams manage 1080p at full speed only when it is compressed. Others give the nearest that they have.
    video.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    video.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return _Live(video, f"Camera {index} sends no picture. It may be unplugged, or another program may be using it.")


def _open_stream(url: str) -> Source:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise UnreadableError("The stream's address is not a valid URL.") from error
    if parts.scheme not in _STREAM_SCHEMES:
        raise UnreadableError(f"A stream's address must start with one of {', '.join(_STREAM_SCHEMES)}.")
    name = f"The stream at {parts.netloc.rpartition('@')[2]}"  # the rest may hold a password
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS]
    video = cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts)
    if not video.isOpened():
        raise UnreadableError(f"{name} does not answer, or does not send video.")
    return _Live(video, f"{name} has stopped sending pictures.")


def _first_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise UnreadableError(f"{path} is a folder, not a video.")
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except FileNotFoundError as error:
        raise UnreadableError(f"{path} does not exist.") from error
    except OSError as error:
        raise UnreadableError(f"{path} cannot be read: {error.strerror}.") from error
    if not start:
        raise UnreadableError(f"{path} is empty.")
    return start
