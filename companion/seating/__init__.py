"""Gives the cards in a scene to the players, and sees that none is played twice."""

from companion.seating.finder import ZoneFinder
from companion.seating.overhead import Seating
from companion.seating.show import ShowSeating
from companion.seating.sight import SeatSight, SeatState
from companion.seating.tokens import TokenReader
from companion.seating.zones import Zone, seat_zones

__all__ = ["SeatSight", "SeatState", "Seating", "ShowSeating", "TokenReader", "Zone", "ZoneFinder", "seat_zones"]
