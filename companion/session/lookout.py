"""Turns what the camera sees into entries of the draft round, in whichever way the table plays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.cards import Category
from companion.draft import CROP, Draft, Entry
from companion.referee.events import Play, Witness
from companion.referee.finishes import attested
from companion.seating import Seating, SeatSight, SeatState, ShowSeating, TokenReader, Zone, ZoneFinder
from companion.session.sitting import Sitting
from companion.storage.catalogue import Catalogue
from companion.storage.games import LoggedGame, Way
from recognition.photos import to_jpeg
from recognition.scene import Scene, Track


@dataclass(frozen=True)
class Report:
    draft: Draft
    sights: Mapping[int, SeatSight]
    token: Category | None
    zones: dict[int, Zone] | None = None  # set when the seats were found, or are lost and empty
    zones_placed: int = 0


class Lookout:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._start({}, seats=0)

    def _start(self, zones: Mapping[int, Zone], seats: int) -> None:
        self._seats = seats
        self._overhead = Seating(zones)
        self._show = ShowSeating()
        self._finder = ZoneFinder(seats)
        self._tokens = TokenReader()
        self._called: int | None = None
        self._leftovers: dict[int, str] = {}  # a seat's last card is no new play until it has been seen to go
        self._has_looked = False

    @property
    def zones(self) -> Mapping[int, Zone]:
        """Where the seats are now, which follows the camera when it is bumped."""
        return self._overhead.zones

    def look_afresh(self, logged: LoggedGame, cards_are_new: bool = False) -> None:
        """Forgets all that it was following."""
        self._start(logged.arrangement.zones, len(logged.players))
        if logged.game.rounds and not cards_are_new:
            self._leftovers = {play.seat: play.card.id for play in logged.game.rounds[-1].plays}

    def lose_sight(self, logged: LoggedGame) -> None:
        if self._has_looked:
            self.look_afresh(logged)

    def round_judged(self, logged: LoggedGame) -> None:
        """If the camera was not looking, the round's cards can be known only by their names."""
        if self._has_looked:
            self.consume()
        else:
            self.look_afresh(logged)

    def consume(self) -> None:
        """Whatever is in view has been played, and must not be played again."""
        self._overhead.consume()
        self._show.consume()
        self._leftovers = {}

    def observe(self, scene: Scene, sitting: Sitting) -> Report:
        self._has_looked = True
        token = self._tokens.observe(scene)
        if sitting.finding_zones:
            self._finder.observe(scene)
            placed = self._finder.placed
            return Report(sitting.draft, {}, None, self._finder.zones() if placed == self._seats else None, placed)
        sights = self._held_up(scene, sitting) if sitting.way is Way.SHOW else self._overhead.observe(scene)
        if self._overhead.lost:
            return Report(self._entered(sitting, {}), {}, None, zones={})
        sights = {seat: self._new(seat, sight) for seat, sight in sights.items() if seat in sitting.game.seats_in}
        return Report(self._entered(sitting, sights), sights, token)

    def _new(self, seat: int, sight: SeatSight) -> SeatSight:
        named = sight.track.sighting.card_id if sight.track and sight.state is SeatState.NAMED else None
        if named and named == self._leftovers.get(seat):
            return SeatSight(SeatState.JUDGED, sight.track)
        if named or sight.is_empty:
            self._leftovers.pop(seat, None)
        return sight

    def _held_up(self, scene: Scene, sitting: Sitting) -> dict[int, SeatSight]:
        if sitting.called != self._called:
            self._called = sitting.called
            self._show.consume()  # the card in view is the last player's
        sight = self._show.observe(scene)
        return {} if self._called is None else {self._called: sight}

    def _entered(self, sitting: Sitting, sights: Mapping[int, SeatSight]) -> Draft:
        draft = sitting.draft
        if draft.paused:
            return draft  # the table is looking at a round again, and may handle its cards
        named = {
            seat: sight.track
            for seat, sight in sights.items()
            if sight.state is SeatState.NAMED and sight.track and sight.track.id not in draft.dismissed
        }
        for seat, entry in sitting.draft.entries.items():
            track = named.get(seat)
            still_there = track and (track.id, track.sighting.card_id) == (entry.track, entry.play.card.id)
            if entry.track is not None and not still_there:
                draft = draft.without(seat)
        for seat, track in named.items():
            if seat not in draft.entries and (fresh := self._entry(seat, track)):
                draft = draft.with_entry(replace(fresh, track=None) if sitting.way is Way.SHOW else fresh)
        return draft

    def _entry(self, seat: int, track: Track) -> Entry | None:
        card = self._catalogue.card(track.sighting.card_id or "")
        if card is None:
            return None  # forgotten a moment ago
        play = Play(seat, card, named_by=Witness.CAMERA)
        for binding in self._catalogue.bindings(card.id):
            if binding.code in track.sighting.codes:
                play = attested(play, binding.finish, Witness.CODE)
        return Entry(play, {CROP: to_jpeg(track.crop)}, track.id)
