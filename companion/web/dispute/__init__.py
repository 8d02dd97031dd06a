"""Disputes: the evidence for each card's finish, in a game, after it or without one."""

from companion.web.dispute import answers, calibration, rounds, settling, stamp
from companion.web.dispute.area import blueprint

__all__ = ["answers", "blueprint", "calibration", "rounds", "settling", "stamp"]
