"""Follows up proposals for where a card lies and which it is, until one passes or the place is given up."""

from collections.abc import Iterable, Sequence

import numpy as np

from recognition.appearance import Floats, thumbnail
from recognition.checks.align import align
from recognition.checks.compare import working_width
from recognition.checks.verify import Verdict, verify
from recognition.geometry import Quad, flatten, overlap
from recognition.library import Library, View
from recognition.search.poses import Pose
from recognition.types import Guess, Image

# These only save time: whatever gets past them is still verified.
_MIN_LIKENESS = 0.36  # of thumbnails; the right card under glare and a thumb has 0.4
_MIN_LANDMARK_SHARE = 0.3
_TRIES_A_PLACE = 3
_FRUITLESS_TRIES = 6  # in a row
_ROUGH_WIDTH_PX = 56
_MIN_GUESS = 0.35
_THUMBNAIL_SOURCE_PX = (48, 64)


class Naming:
    """The search of one picture. `verdicts` holds all that were reached, with doubts or without."""

    def __init__(self, image: Image, library: Library, likely: Sequence[str] = ()) -> None:
        self.verdicts: list[Verdict] = []
        self._image, self._library = image, library
        favoured = set(likely)
        self._bonus = np.array([0.02 * (view.card_id in favoured) for view in library.views]) if favoured else 0.0

    @property
    def named(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.doubt is None]

    def follow(self, poses: Iterable[Pose]) -> None:
        """`poses` come best first."""
        fruitless = 0
        places: list[Quad] = []
        for pose in poses:
            if self.is_taken(pose.quad):
                continue
            if sum(overlap(pose.quad, each) > 0.6 for each in places) < _TRIES_A_PLACE and not self._was_tried(
                pose.quad, pose.view
            ):
                places.append(pose.quad)
                fruitless = 0 if self._examine(pose) else fruitless + 1
                if fruitless == _FRUITLESS_TRIES:
                    return

    def is_taken(self, quad: Quad) -> bool:
        return any(overlap(quad, verdict.quad) > 0.45 for verdict in self.named)

    def likeliest(self, image: Image, quad: Quad) -> tuple[float, Quad, View]:
        """The view most like what is in an outline, with the outline turned to match."""
        cards = [flatten(image, np.roll(quad, -turn, axis=0), _THUMBNAIL_SOURCE_PX) for turn in (0, 1)]
        cards += [np.ascontiguousarray(card[::-1, ::-1]) for card in cards]
        likeness = self._library.likeness(np.array([thumbnail(card) for card in cards])) + self._bonus
        turn, view = np.unravel_index(likeness.argmax(), likeness.shape)
        return float(likeness.max()), np.roll(quad, -turn, axis=0), self._library.views[view]

    def guesses(self, quad: Quad) -> tuple[Guess, ...]:
        scores: dict[str, float] = {}
        likeness = self._likeness(quad) if self._library.views else np.zeros(0)
        for view in np.argsort(-likeness)[:8]:
            if likeness[view] > _MIN_GUESS:
                scores.setdefault(self._library.views[view].card_id, min(1.0, float(likeness[view])))
        return tuple(Guess(*each) for each in scores.items())[:3]

    def _examine(self, pose: Pose) -> bool:
        """Any card of the right layout serves to straighten the pose. The thumbnails then say which to verify."""
        fit = align(self._image, pose.quad, pose.view.appearance, _ROUGH_WIDTH_PX, 1)
        if fit and 0.2 < fit[1] < 0.6:
            again = align(self._image, fit[0], pose.view.appearance, _ROUGH_WIDTH_PX, 1)
            fit = again if again and again[1] > fit[1] else fit
        if fit is None or fit[1] < 0.25 or self.is_taken(fit[0]):
            return False
        likeness = self._likeness(fit[0])
        floor = max(_MIN_LIKENESS, likeness.max() - 0.06)
        views = [self._library.views[each] for each in np.argsort(-likeness)[:3] if likeness[each] >= floor]
        if fit[1] > 0.5 and pose.view not in views:
            views.append(pose.view)
        return any(self._try(fit[0], view) for view in views)

    def _try(self, quad: Quad, view: View) -> bool:
        if self._was_tried(quad, view):
            return False
        width = working_width(quad)
        fit = align(self._image, quad, view.appearance, width, 1)
        if fit and 0.2 < fit[1] < 0.65:
            again = align(self._image, fit[0], view.appearance, working_width(fit[0]), 1)
            fit = again if again and again[1] >= fit[1] else fit
        if fit is None or fit[1] < _MIN_LANDMARK_SHARE or self.is_taken(fit[0]):
            return False
        self.verdicts.append(verify(self._image, fit[0], view, self._library))
        return self.verdicts[-1].doubt is None

    def _was_tried(self, quad: Quad, view: View) -> bool:
        """A reference that mostly agreed was well aligned, so a new start nearby would end in the same place."""
        size = np.linalg.norm(quad[0] - quad[2])
        return any(
            each.view is view and np.abs(quad - each.quad).max() < size * (0.15 if each.agreement > 0.6 else 0.02)
            for each in self.verdicts
        )

    def _likeness(self, quad: Quad) -> Floats:
        seen = thumbnail(flatten(self._image, quad, _THUMBNAIL_SOURCE_PX))
        return np.asarray(self._library.likeness(seen[None])[0] + self._bonus, np.float32)
