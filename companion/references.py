"""Gives recognition the catalogue's pictures and codes."""

from functools import partial

import numpy as np

from companion.storage.catalogue import Catalogue
from recognition.library import Library
from recognition.photos import read_photo
from recognition.types import CARD_SIZE_PX, Image, Reference


def open_library(catalogue: Catalogue) -> Library:
    library = Library(catalogue.database.cache_folder)
    teach_library(library, catalogue)
    return library


def teach_library(library: Library, catalogue: Catalogue) -> None:
    """Brings the library up to date. Only pictures that it has never seen are read."""
    library.update(
        [Reference(view.card_id, view.digest, partial(_picture, catalogue, view.digest)) for view in catalogue.views()],
        {binding.code: binding.card_id for binding in catalogue.bindings()},
    )


def _picture(catalogue: Catalogue, digest: str) -> Image:
    jpeg = catalogue.picture(digest)
    if jpeg is None:  # forgotten since it was listed; a blank names nothing, and the next update drops it
        return np.zeros((*CARD_SIZE_PX[::-1], 3), np.uint8)
    return read_photo(jpeg, "A card's picture in the catalogue")
