"""The parts of a game file that only a recording needs: pictures, codes and zones."""

import hashlib
from functools import partial
from pathlib import Path

from companion.errors import UserError
from companion.gamefile.reading import GameFile
from companion.seating import Zone
from recognition.codes import zbar_problem
from recognition.library import Library
from recognition.photos import MAX_BYTES, read_photo
from recognition.types import Code, Reference


def zones_of(file: GameFile) -> dict[int, Zone]:
    zones = {file.seat(player, '"zones"'): tuple(zone) for player, zone in file.entry.zones.items()}
    for seat, player in enumerate(file.setup.players):
        if seat not in zones:
            raise UserError(f'{file.path} has no place in "zones" for {player}.')
    return zones


def library_of(file: GameFile, cache: Path) -> Library:
    references = []
    codes: dict[Code, str] = {}
    for card in file.entry.cards:
        if card.image:
            path = file.path.parent / card.image
            references.append(Reference(card.id, _digest(path), partial(read_photo, path)))
        elif card.marker is None and not card.code:
            raise UserError(f'The card "{card.id}" in {file.path} needs an "image", a "code" or a "marker".')
        elif card.marker is None and (problem := zbar_problem()):
            raise UserError(f'The card "{card.id}" is known by its code alone. {problem}')
        for code in (card.marker, card.code or None):
            if code is not None and codes.setdefault(code, card.id) != card.id:
                raise UserError(f'The cards "{codes[code]}" and "{card.id}" in {file.path} share the code {code}.')
    library = Library(cache)
    library.update(references, codes)
    return library


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as picture:
            return hashlib.sha256(picture.read(MAX_BYTES + 1)).hexdigest()
    except OSError:
        return str(path)  # in no cache, so `read_photo` gets to name the cause
