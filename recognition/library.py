"""The reference pictures and codes that cards are named from."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recognition.appearance import Appearance, Features, Floats, describe, thumbnail
from recognition.index import DescriptorIndex, Ints
from recognition.types import Code, Reference

_CACHE_VERSION = 2  # raise it whenever `describe` changes
_MAX_RECENT_VIEWS = 40  # indexed apart from the rest, so that learning a card takes milliseconds
_MATCHES_PER_FEATURE = 3
# Likeness of thumbnails. Cards of one layout reach about 0.6, and one picture with other numbers over 0.8.
_SAME_LAYOUT, _ALIKE, _NEARLY_THE_SAME = 0.3, 0.55, 0.76
_MAX_LOOK_ALIKES = 24


@dataclass(frozen=True, eq=False)
class View:
    card_id: str
    key: str
    appearance: Appearance


@dataclass(frozen=True, eq=False)
class Matches:
    """Features of a picture, each beside a like feature of one of the library's views."""

    seen: Floats
    known: Floats
    views: Ints


class _Shelf:
    """Views whose features are indexed together."""

    def __init__(self, views: Sequence[View]) -> None:
        features = [view.appearance.features for view in views]
        self.views = list(views)
        self.owners = np.repeat(np.arange(len(views)), [len(each.places) for each in features])
        self.places = np.vstack([each.places for each in features])
        self.index = DescriptorIndex(np.vstack([each.descriptors for each in features]))


class Library:
    """For one thread at a time. `revision` grows whenever the contents change."""

    def __init__(self, cache: Path | None = None) -> None:
        self.revision = 0
        self.views: list[View] = []
        self.codes: Mapping[Code, str] = {}
        self._cache = cache
        self._shelves: list[_Shelf] = []
        self._look_alikes: dict[View, list[View]] = {}
        self._thumbnails: Floats = np.zeros((0, 0), np.float32)

    def update(self, references: Iterable[Reference], codes: Mapping[Code, str]) -> None:
        """Makes the library hold exactly these. Only a picture with a new key is loaded and described."""
        held = {(view.card_id, view.key): view for view in self.views}
        known = {view.key: view.appearance for view in self.views}
        wanted = {(each.card_id, each.key): each for each in references}
        if wanted.keys() == held.keys() and codes == self.codes:
            return
        views = [
            held.get(name) or View(*name, known.get(each.key) or self._appearance(each))
            for name, each in wanted.items()
        ]
        shelves = [shelf for shelf in self._shelves[:1] if set(shelf.views) <= set(views)]
        shelved = {view for shelf in shelves for view in shelf.views}
        recent = [view for view in views if view not in shelved]
        if len(recent) > _MAX_RECENT_VIEWS:
            shelves, recent = [], views
        self._shelves = [*shelves, _Shelf(recent)] if recent else shelves
        self.views = [view for shelf in self._shelves for view in shelf.views]
        self._thumbnails = np.array([view.appearance.thumbnail for view in self.views], np.float32)
        self._look_alikes = {}
        self.codes = dict(codes)
        self.revision += 1

    def views_of(self, card_id: str) -> list[View]:
        return [view for view in self.views if view.card_id == card_id]

    def look_alikes(self, view: View) -> list[View]:
        """Views of other cards that this one could be taken for, the closest first."""
        if view not in self._look_alikes:
            likeness = self.likeness(view.appearance.thumbnail[None])[0]
            close = [i for i in np.argsort(-likeness)[:_MAX_LOOK_ALIKES] if self.views[i].card_id != view.card_id]
            self._look_alikes[view] = [
                self.views[i]
                for rank, i in enumerate(close)
                if likeness[i] > (_ALIKE if rank < 2 else _NEARLY_THE_SAME)
            ]
        return self._look_alikes[view]

    def twins_beside(self, view: View) -> tuple[View, View] | None:
        """The two cards of about this layout that are most alike, if they may share their picture."""
        near = np.argsort(-(likeness := self.likeness(view.appearance.thumbnail[None])[0]))[:_MAX_LOOK_ALIKES]
        near = near[likeness[near] > _SAME_LAYOUT]
        ids = np.array([self.views[each].card_id for each in near])
        pairs = self._thumbnails[near] @ self._thumbnails[near].T * (ids[:, None] != ids)
        if pairs.max(initial=0) < _NEARLY_THE_SAME:
            return None
        first, second = near[list(divmod(int(pairs.argmax()), len(near)))]
        return self.views[first], self.views[second]

    def likeness(self, thumbnails: Floats) -> Floats:
        """From -1 to 1, for each thumbnail against each view. The library must hold a view."""
        return (self._thumbnails @ thumbnails.T).T

    def match(self, features: Features) -> Matches:
        """The nearest few known features to each of these. The library must hold a view."""
        parts, first_view = [], 0
        for shelf in self._shelves:
            asked, found, distances = shelf.index.near(features.descriptors)
            _, once = np.unique(asked << 32 | found, return_index=True)
            parts.append(
                (asked[once], distances[once], shelf.places[found[once]], shelf.owners[found[once]] + first_view)
            )
            first_view += len(shelf.views)
        asked, distances, places, views = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.argsort(asked << 8 | distances, kind="stable")
        best = order[np.arange(len(order)) - np.searchsorted(asked[order], asked[order]) < _MATCHES_PER_FEATURE]
        return Matches(features.places[asked[best]], places[best], views[best])

    def _appearance(self, reference: Reference) -> Appearance:
        if self._cache is None:
            return describe(reference.load())
        path = self._cache / f"{hashlib.sha256(reference.key.encode()).hexdigest()[:32]}.{_CACHE_VERSION}.npz"
        # The archive's checksums catch a file that is damaged or half written.
        with suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
            stored = np.load(io.BytesIO(path.read_bytes()), allow_pickle=False)
            picture = stored["picture"]
            return Appearance(picture, Features(stored["places"], stored["descriptors"]), thumbnail(picture))
        appearance = describe(reference.load())
        features = appearance.features
        with suppress(OSError):
            self._cache.mkdir(parents=True, exist_ok=True)
            np.savez(path, picture=appearance.picture, places=features.places, descriptors=features.descriptors)
        return appearance
