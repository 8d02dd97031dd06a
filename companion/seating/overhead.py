"""Seats as zones of a table that is seen from above."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.seating.decks import Decks
from companion.seating.sight import SeatSight, SeatState
from companion.seating.tokens import cards_in
from companion.seating.zones import BumpLog, Zone, depth, place_of, surroundings
from recognition.evidence import look_alike
from recognition.geometry import area, share_inside
from recognition.scene import Scene, Track
from recognition.types import Point

_FREE_S = 0.05  # at rest, for a card with no hand on it
_HELD_S = 0.7  # under a hand, which may be on its way to another seat
_SWEPT_S = 0.6  # more, for a card that was judged in another seat just now, and may be on its way to a pile
_QUESTION_S = 1  # before asking about a card or two: they may be down for only two seconds
_START_S = 0.5  # the first looks at the table take this long
_ON_IT = 0.9  # of an unnamed outline inside a judged card: that card, with something lying on it
_PART_OF_IT = 0.6  # of one outline inside another
_CARD_SIZES = (0.45, 2.2)  # times the area of a named card beside it; a corner under a thumb or a holder stays within
_BUSY_CARDS = 0.3  # this much of a card's area, covered, is not an empty seat
_USUAL_CARD_SHARE = 0.01  # of the frame, until a card has been seen


@dataclass
class _Seat:
    tracks: list[Track] = field(default_factory=list)
    busy: bool = True
    judged: dict[int, Track] = field(default_factory=dict)  # since the seat was last seen empty
    scenery: dict[int, Track] = field(default_factory=dict)  # unnamed things that a card has been played beside
    blind: bool = False  # it was judged while the camera could not see what lay there
    question_since: float | None = None


class Seating:
    def __init__(self, zones: Mapping[int, Zone]) -> None:
        self.zones = dict(zones)
        self.lost = False
        self._started_at = float("inf")
        self._seats = {number: _Seat() for number in zones}
        self._bumps = BumpLog()
        self._decks = Decks()
        self._owners: dict[Point, int | None] = {}  # kept from scene to scene, as cards mostly lie still
        self._just_judged: list[Track] = []
        self._card_share = _USUAL_CARD_SHARE

    def observe(self, scene: Scene) -> dict[int, SeatSight]:
        self._started_at = min(self._started_at, scene.time)
        self._follow_camera(scene)
        if self.lost:
            return dict.fromkeys(self.zones, SeatSight(SeatState.WAITING))
        places = [(place_of(track, scene), track) for track in cards_in(scene)]
        self._owners = {
            place: self._owners[place] if place in self._owners else self._owner(place) for place, _ in places
        }
        for number, seat in self._seats.items():
            seat.tracks = self._cards_among([track for place, track in places if self._owners[place] == number], seat)
            self._arm(seat, self.zones[number], scene)
        self._decks.observe([seat.tracks for seat in self._seats.values()])
        return {number: self._sight(seat, self.zones[number], scene) for number, seat in self._seats.items()}

    def consume(self) -> None:
        """Whatever lies in the seats now, named or not, will not be played again."""
        self._just_judged = [track for seat in self._seats.values() for track in seat.tracks]
        for seat in self._seats.values():
            seat.judged = {track.id: track for track in seat.tracks} or seat.judged
            seat.blind = seat.busy and not seat.tracks and not seat.judged

    def _follow_camera(self, scene: Scene) -> None:
        for bump in self._bumps.news(scene):
            self.zones = {number: tuple(map(bump.follow, zone)) for number, zone in self.zones.items()}
            self._owners = {}
            middles = [[sum(each) / len(zone) for each in zip(*zone, strict=True)] for zone in self.zones.values()]
            self.lost |= bump.mapping is None or not all(0 < each < 1 for middle in middles for each in middle)

    def _owner(self, place: Point) -> int | None:
        deepest, number = max(((depth(zone, place), number) for number, zone in self.zones.items()), default=(-1, 0))
        return number if deepest >= 0 else None

    def _cards_among(self, tracks: list[Track], seat: _Seat) -> list[Track]:
        """An unnamed outline may be a pattern, a shadow, a deck or a piece of a card. Those yield to a real card."""
        named = [track for track in tracks if track.sighting.card_id and not track.hidden]
        if named:
            seat.scenery = {each.id: each for each in tracks if self._was_there(each) or _is_scenery(each, seat)}
        cards = [
            track
            for track in tracks
            if not _is_scenery(track, seat) and not any(_is_scrap_beside(track, card) for card in named)
        ]
        laid = [track for track in cards if not self._was_there(track)]
        return laid or sorted(cards, key=lambda track: (track.id in seat.judged, area(track.sighting.corners)))[-1:]

    def _was_there(self, track: Track) -> bool:
        return not track.sighting.card_id and (not track.laid or track.since <= self._started_at + _START_S)

    def _arm(self, seat: _Seat, zone: Zone, scene: Scene) -> None:
        """Forgets what was judged once the seat has been seen empty."""
        for track in seat.tracks:
            if track.sighting.card_id:
                self._card_share = area(scene.fractions(track.sighting.corners))
            if seat.blind or track.id in seat.judged:
                seat.judged[track.id] = track if track.sighting.card_id else seat.judged.get(track.id, track)
        limit = _BUSY_CARDS * self._card_share
        seat.busy = not seat.tracks and scene.busy_share(zone) > limit
        seat.blind &= seat.busy
        # Only round where the card lay, since an elbow may rest in a corner of the zone all evening.
        empty = all(self._was_there(track) and not self._is_judged(track, seat, scene) for track in seat.tracks)
        if empty and all(
            scene.busy_share(zone, surroundings(track, scene, 1.3)) <= limit for track in seat.judged.values()
        ):
            seat.judged = {}

    def _is_judged(self, track: Track, seat: _Seat, scene: Scene) -> bool:
        if not seat.judged:
            return False
        if track.id in seat.judged:
            return True
        return any(_may_be(track, other) for other in [*seat.judged.values(), *self._swept(scene)])

    def _swept(self, scene: Scene) -> list[Track]:
        """The cards of the last round that no longer lie in view where they were judged."""
        in_view = {track.id for track in scene.tracks if not track.hidden}
        return [track for track in self._just_judged if track.id not in in_view]

    def _sight(self, seat: _Seat, zone: Zone, scene: Scene) -> SeatSight:
        fresh = [track for track in seat.tracks if not self._is_judged(track, seat, scene)]
        asked_since, seat.question_since = seat.question_since, None
        if not fresh:
            if seat.tracks:
                return SeatSight(SeatState.JUDGED, seat.tracks[-1])
            return SeatSight(SeatState.HAND if seat.busy else SeatState.WAITING)
        track = fresh[-1]
        # A judged thing that was never named may be a deck or a coaster that is there to stay.
        rivals = [
            each
            for each in seat.tracks
            if each is not track and (each in fresh or (each.sighting.card_id and not each.hidden))
        ]
        if track.hidden:
            return SeatSight(SeatState.HAND, track)
        if track.sighting.card_id and not rivals:
            rested = scene.time - track.since >= self._rest_needed_s(track, zone, scene)
            return SeatSight(SeatState.NAMED if rested else SeatState.LOOKING, track)
        if any(each.touched for each in (track, *rivals)):
            return SeatSight(SeatState.HAND, track)
        seat.question_since = max(scene.time if asked_since is None else asked_since, track.since)
        if scene.time - seat.question_since < _QUESTION_S or not all(each.settled for each in fresh):
            return SeatSight(SeatState.LOOKING, track)
        if rivals:
            return SeatSight(SeatState.CROWDED, track)
        return SeatSight(SeatState.WAITING if track in self._decks else SeatState.UNSURE, track)

    def _rest_needed_s(self, track: Track, zone: Zone, scene: Scene) -> float:
        twins = [each for each in self._just_judged if each.sighting.card_id == track.sighting.card_id]
        swept = twins and all(depth(zone, place_of(each, scene)) < 0 for each in twins)
        return (_HELD_S if track.touched else _FREE_S) + (_SWEPT_S if swept else 0)


def _is_scenery(track: Track, seat: _Seat) -> bool:
    """A deck is found afresh when a card is drawn from it."""
    return not track.sighting.card_id and any(
        track.id == other.id
        or (
            share_inside(track.sighting.corners, other.sighting.corners) > _PART_OF_IT
            and look_alike(track.crop, other.crop)
        )
        for other in seat.scenery.values()
    )


def _is_scrap_beside(track: Track, card: Track) -> bool:
    if track.sighting.card_id:
        return False
    outline, whole = track.sighting.corners, card.sighting.corners
    part = max(share_inside(outline, whole), share_inside(whole, outline)) > _PART_OF_IT
    return part or not _CARD_SIZES[0] < area(outline) / area(whole) < _CARD_SIZES[1]


def _may_be(track: Track, other: Track) -> bool:
    if track.sighting.card_id and other.sighting.card_id:
        return track.sighting.card_id == other.sighting.card_id
    on_it = track.sighting.card_id is None and share_inside(track.sighting.corners, other.sighting.corners) > _ON_IT
    return on_it or look_alike(track.crop, other.crop)
