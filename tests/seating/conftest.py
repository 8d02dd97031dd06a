import zlib

import pytest

from recognition.identify import identify

_found = {}


@pytest.fixture(autouse=True)
def search_each_picture_once(monkeypatch):
    """Most of these films begin with the very same frames, and searching is most of their cost."""

    def remembered(image, library, *, within, likely, thorough):
        key = (zlib.crc32(image), library, library.revision, tuple(within), tuple(likely), thorough)
        if key not in _found:
            _found[key] = identify(image, library, within=within, likely=likely, thorough=thorough)
        return list(_found[key])

    monkeypatch.setattr("recognition.tracking.track.identify", remembered)
