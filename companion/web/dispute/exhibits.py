"""One card of a dispute, as the screen shows it."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from flask import url_for

from companion.cards import Card, Category
from companion.draft import CROP, Entry
from companion.referee.events import Play
from companion.storage.finishes import stamp_place
from companion.watcher.tilt import FOIL_MAP, LOOP, STAMP_PATCH
from companion.web.dispute.area import blueprint
from companion.web.dispute.bench import Bench, Trial, why_no_tilt
from companion.web.dispute.cases import Case
from companion.web.household import household
from companion.wording.values import as_printed, in_units


@dataclass(frozen=True)
class Picture:
    url: str
    answer: str  # what the camera made of it, if anything


@dataclass(frozen=True)
class Exhibit:
    play: Play
    crop: Picture | None
    loop: Picture | None
    foil_map: Picture | None
    stamp: Picture | None


@dataclass(frozen=True)
class Hearing:
    """A case that can still be answered."""

    case: Case
    exhibits: list[Exhibit]
    no_tilt: Mapping[int, str | None]  # by seat, why there can be no tilt test
    stampless: list[int]  # seats with a holo whose set has no stamp place
    trial: Trial | None


def exhibit(play: Play, urls: Mapping[str, str]) -> Exhibit:
    def picture(family: str) -> Picture | None:
        found = (Picture(url, kind.removeprefix(family)) for kind, url in urls.items() if kind.startswith(family))
        return next(found, None)

    return Exhibit(play, picture(CROP), picture(LOOP), picture(FOIL_MAP), picture(STAMP_PATCH))


def hearing(case: Case, entries: list[Entry]) -> Hearing:
    exhibits = [exhibit(case.known(entry.play), _urls(case, entry)) for entry in entries]
    unstamped = [each.play for each in exhibits if each.play.finish.holo and each.play.finish.first_edition is None]
    return Hearing(
        case,
        exhibits,
        {entry.play.seat: why_no_tilt(household, case, entry) for entry in entries},
        [play.seat for play in unstamped if not stamp_place(household.catalogue, play.card.set_name)],
        household.desk(Bench).trial_in(case),
    )


@blueprint.app_template_global()
def as_compared(card: Card, category: Category) -> str:
    """The value in the unit of the comparison, where the card spells it otherwise."""
    stat = card.stat(category)
    compared = "" if stat.value is None else in_units(stat.value, category, digits=12)
    return "" if compared == as_printed(stat, category) else compared


def _urls(case: Case, entry: Entry) -> dict[str, str]:
    return {
        kind: url_for("dispute.picture", case=case.name, seat=entry.play.seat, kind=kind, v=zlib.crc32(picture))
        for kind, picture in entry.pictures.items()
    }
