"""The cards that wait to be confirmed, and the thread that cuts them out and reads them."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np

from companion.errors import UserError
from companion.teaching.cutting import Cutout, cut_out
from companion.teaching.lesson import Lesson
from recognition.library import Library
from recognition.photos import read_photo
from recognition.text import read_text
from recognition.types import CARD_SIZE_PX, UnreadableError

MOST_PHOTOS = 200  # that wait at one time
MOST_PHOTO_BYTES = 500_000_000  # likewise
MOST_WAITING = 300  # cards in the list, of up to 1 MB each
_MOST_SINGLE = 20  # pages of one card; the oldest were abandoned
_MOST_REMARKS = 300

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Known:
    card_id: str
    codes: tuple[str, ...]


class Classroom:
    def __init__(self, library: Callable[[], AbstractContextManager[Library]], announce: Callable[[], None]) -> None:
        self.known: deque[Known] = deque(maxlen=_MOST_REMARKS)
        self.problems: deque[str] = deque(maxlen=_MOST_REMARKS)
        self.saved: list[str] = []  # names of the list's cards
        self.photos: deque[Upload] = deque()  # the first is being searched
        self.photos_done = 0
        self._library, self._announce = library, announce
        self._listed: dict[str, Lesson] = {}
        self._single: dict[str, Lesson] = {}
        self._jobs: deque[Callable[[], None]] = deque()
        self._working = False
        self._lock = threading.Lock()

    @property
    def listed(self) -> list[Lesson]:
        return list(self._listed.values())

    def lesson(self, lesson_id: str) -> Lesson | None:
        return self._single.get(lesson_id) or self._listed.get(lesson_id)

    def warm_up(self) -> None:
        if not _load_models.cache_info().currsize and not self._working:
            self._queue(_load_models)

    def begin(self, lesson: Lesson) -> Lesson:
        """For a card on a page of its own. A game may be waiting, so it is read before any in the list."""
        with self._lock:
            self._single = dict([*self._single.items(), (lesson.id, lesson)][-_MOST_SINGLE:])
        if lesson.being_read:
            self._queue(partial(self._read, lesson), first=True)
        return lesson

    def take(self, cutout: Cutout) -> None:
        if cutout.card_id:
            if (known := Known(cutout.card_id, cutout.codes)) not in self.known:
                self.known.append(known)
        elif len(self._listed) >= MOST_WAITING:
            self._complain(f"The list holds at most {MOST_WAITING} cards. Confirm these, then add the rest again.")
        else:
            lesson = Lesson(cutout.picture, cutout.codes)
            self._listed[lesson.id] = lesson
            self._queue(partial(self._read, lesson))
        self._announce()

    def take_photos(self, uploads: Sequence[Upload]) -> None:
        with self._lock:
            waiting = [*self.photos, *uploads]
            if len(waiting) > MOST_PHOTOS or sum(len(each.content) for each in waiting) > MOST_PHOTO_BYTES:
                raise UserError(
                    f"At most {MOST_PHOTOS} photos, of {MOST_PHOTO_BYTES // 10**6} MB together, can wait at one time."
                )
            idle = not self.photos
            self.photos += uploads
        if idle and uploads:
            self.photos_done = 0
            self._queue(self._search_next_photo)
        self._announce()

    def end(self, lesson: Lesson, saved_as: str = "") -> None:
        with self._lock:
            self._single.pop(lesson.id, None)
        if self._listed.pop(lesson.id, None) and saved_as:
            self.saved.append(saved_as)
        self._announce()

    def clear_list(self) -> None:
        """The photo that is being searched is finished first."""
        with self._lock:
            while len(self.photos) > 1:
                self.photos.pop()
        for each in (self._listed, self.known, self.problems, self.saved):
            each.clear()
        self._announce()

    def _search_next_photo(self) -> None:
        """The next photo is queued behind this one's cards, so that the first can be confirmed soon."""
        upload = self.photos[0]
        try:
            photo = read_photo(upload.content, upload.name)
            with self._library() as library:
                cutouts = cut_out(photo, library)
            for cutout in cutouts:
                self.take(cutout)
            if not cutouts:
                self._complain(f"No card was found in {upload.name}. Lay the cards apart, on a plain table.")
        except UnreadableError as error:
            self._complain(str(error))
        finally:
            with self._lock:
                self.photos.popleft()
                self.photos_done += 1
                if self.photos:
                    self._jobs.append(self._search_next_photo)

    def _read(self, lesson: Lesson) -> None:
        if self.lesson(lesson.id):
            lesson.read()

    def _complain(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def _queue(self, job: Callable[[], None], first: bool = False) -> None:
        with self._lock:
            (self._jobs.appendleft if first else self._jobs.append)(job)
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, name="reading", daemon=True).start()

    def _work(self) -> None:
        while job := self._next_job():
            try:
                job()
            except Exception:  # the values can still be typed, and the next card may be fine
                _log.exception("A picture could not be read")
                self._complain("Something went wrong with a picture. Try it again, or type the card in.")
            self._announce()

    def _next_job(self) -> Callable[[], None] | None:
        with self._lock:
            self._working = bool(self._jobs)
            return self._jobs.popleft() if self._jobs else None


@cache
def _load_models() -> None:
    """They load at their first use, which needs a word to read."""
    card = np.full((*CARD_SIZE_PX[::-1], 3), 255, np.uint8)
    cv2.putText(card, "Lion", (40, 80), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (0, 0, 0), 3)
    read_text(card)
