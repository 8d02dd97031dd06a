"""One card that waits to be confirmed."""

import secrets
from dataclasses import dataclass, field

import numpy as np

from companion.cards import Card, Category
from companion.storage.catalogue import slug
from companion.teaching.answers import Answers
from companion.teaching.layout import Layout
from companion.teaching.proposal import Proposal
from companion.teaching.reading import propose
from recognition.photos import to_jpeg
from recognition.text import Box, Page, read_text
from recognition.types import Image

_MARGIN = 0.4  # of a line's height, round the part of the card that is shown beside a value
_LABEL_ROOM = 0.12  # of the card's width, so that a unit or a digit that was missed shows too


@dataclass(frozen=True)
class Turn:
    """Where in a game the card came up."""

    seat: int
    step: str


@dataclass(eq=False)
class Lesson:
    picture: Image | None = None  # None for a card that is only typed
    codes: tuple[str, ...] = ()
    letters: str = ""  # of its name, typed while searching for it
    turn: Turn | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    namesakes: tuple[Card, ...] = ()  # known cards that the table was asked about
    turns: int = 0
    read_yet: bool = False
    _page: Page | None = None
    _proposed: tuple[Layout | None, Proposal] | None = None

    @property
    def being_read(self) -> bool:
        return self.picture is not None and not self.read_yet

    @property
    def sure(self) -> bool:
        """Whether it leaves nothing to ask: no field, no code to bind, and no card of its name."""
        return bool(self.proposal and self.proposal.sure and not self.codes and not self.namesakes)

    def read(self) -> None:
        """Slow."""
        try:
            if self.picture is not None:
                self._page = read_text(self.picture)
                if not self.turns:
                    self.picture = self._page.picture
        finally:
            self.read_yet = True

    def turn_picture(self) -> None:
        if self.picture is not None:
            self.turns += 1
            self.picture = np.ascontiguousarray(np.rot90(self.picture, -1))

    def propose(self, layout: Layout | None) -> Proposal | None:
        if self._page and (self._proposed is None or self._proposed[0] != layout):
            self._proposed = layout, propose(self._page, layout)
        return self.proposal

    @property
    def proposal(self) -> Proposal | None:
        """The last that was shown."""
        return self._proposed and self._proposed[1]

    def suggested(self, set_name: str) -> Answers:
        if (proposal := self.proposal) is None:
            return Answers(self.letters, set_name)
        name = proposal.name.text if slug(self.letters) in slug(proposal.name.text) else self.letters
        return Answers(name, set_name, {category: proposal.stats[category].text for category in Category})

    def box(self, part: str) -> Box | None:
        """Where "name" or a category was read."""
        if (proposal := self.proposal) is None:
            return None
        return next((each.box for key, each in (("name", proposal.name), *proposal.stats.items()) if key == part), None)

    def snippet(self, part: str) -> bytes | None:
        if self._page is None or (box := self.box(part)) is None:
            return None
        height, width = self._page.picture.shape[:2]
        top, bottom = box.top - _MARGIN * box.height, box.bottom + _MARGIN * box.height
        rows = slice(max(0, int(top * height)), int(bottom * height) + 1)
        columns = slice(max(0, int((box.left - _LABEL_ROOM) * width)), int((box.right + _LABEL_ROOM) * width) + 1)
        return to_jpeg(self._page.picture[rows, columns])

    def view(self) -> bytes | None:
        """References are all taller than wide, so a landscape design is stored on its side."""
        if (picture := self.picture) is None:
            return None
        return to_jpeg(picture if picture.shape[0] > picture.shape[1] else np.ascontiguousarray(np.rot90(picture)))
