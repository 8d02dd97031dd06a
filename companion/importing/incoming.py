"""What a file holds, before it is compared with the catalogue."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.cards import Card, Category
from companion.storage.catalogue import Binding


@dataclass(frozen=True)
class Note:
    """Something that was skipped, doubted or assumed."""

    cause: str
    place: str = ""  # such as "Row 7"
    card: str = ""  # its name
    category: Category | None = None  # where it is about one value

    def __str__(self) -> str:
        subject = ", ".join(filter(None, (self.place, self.card, self.category)))
        return one_line(f"{subject}: {self.cause}" if subject else self.cause)


@dataclass(frozen=True)
class Incoming:
    """The card's id and animal are empty where the file gives none."""

    card: Card
    pictures: tuple[bytes, ...] = ()
    bindings: tuple[Binding, ...] = ()


@dataclass(frozen=True)
class Contents:
    cards: tuple[Incoming, ...]
    notes: tuple[Note, ...] = ()
    set_name: str = ""
    facts: Mapping[str, str] = field(default_factory=dict)


def one_line(text: str) -> str:
    """Without line breaks, or the control characters that a terminal would obey."""
    shown = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)
    return " ".join(unicodedata.normalize("NFC", shown).replace("\ufeff", "").replace("\u200b", "").split())
