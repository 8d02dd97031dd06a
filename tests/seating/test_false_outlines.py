"""Unnamed outlines that are no card: a pattern, a shadow, a deck, a piece of a card."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.other_cards import DESIGNS
from companion.printing.face import back_picture
from companion.seating import Seating, SeatSight, SeatState, seat_zones
from companion.seating.unjudged import Unjudged
from companion.seating.unseen import Unseen
from companion.simulation.props import Pose, draw_card
from companion.simulation.surfaces import Surface, table_top
from recognition.identify import identify
from recognition.library import Library
from recognition.pipeline import Pipeline
from recognition.scene import Scene, Track
from recognition.tracking.motion import Backdrop, Motion
from recognition.tracking.thumbnail import Thumbnail, filled
from recognition.types import Frame, Sighting
from tests.seating.helpers import POPPING, STRANGER, A, B, beside, filmed, library_of, picture, references, watch

PLACE = Pose((280, 260), 100)


def track(number, name=None, pose=PLACE, **facts):
    crop = np.random.default_rng(number).integers(256, size=(44, 32, 3), dtype=np.uint8)
    return Track(number, Sighting(pose.corners(), name), crop, **{"since": 2, "settled": True} | facts)


@pytest.mark.parametrize(
    ("outline", "state"),
    [
        (track(2, None, beside(PLACE, 0, 2), laid=False), SeatState.NAMED),
        (track(2, None, beside(PLACE, 0, 2), laid=False, hidden=True), SeatState.NAMED),
        (track(2, None, beside(PLACE, 0, 2), since=0.3), SeatState.NAMED),
        (track(2, None, replace(PLACE, width_px=75)), SeatState.NAMED),
        (track(2, None, replace(beside(PLACE, 0, 2), width_px=50)), SeatState.NAMED),
        (track(2, None, beside(PLACE, 0, 2)), SeatState.CROWDED),
    ],
    ids=["cloth", "cloth under a hand", "there before", "a piece of it", "far too small", "a second card"],
)
def test_only_a_second_card_keeps_a_named_one_from_counting(outline, state):
    seating = Seating(seat_zones(2))
    seating.observe(Scene(0, (1280, 720)))
    sights = [seating.observe(Scene(time, (1280, 720), (track(1, A), outline))) for time in (3, 5)]
    assert sights[-1][0].state is state


def test_a_deck_in_the_seat_lets_the_same_card_count_twice():
    film = filmed((A, B), (A, B), **POPPING, card_share=0.22)
    film.stage.put(back_picture(200), replace(beside(film.pose(0), 0, 1.15), turn_deg=90))
    assert watch(film).verdicts == [(A, B), (A, B)]


@pytest.mark.parametrize(("other", "state"), [(None, SeatState.WAITING), (STRANGER, SeatState.UNSURE)])
def test_the_same_back_alone_in_every_seat_is_no_question(other, state):
    film = filmed(**POPPING)
    film.stage.put(back_picture(200), film.pose(0))
    film.stage.put(picture(other) if other else back_picture(200), film.pose(1))
    film.length_s = 2
    watched = watch(film)
    assert {watched.states(seat)[-1] for seat in film.zones} == {state}
    assert state is SeatState.UNSURE or SeatState.UNSURE not in watched.states(0)


def test_a_shadow_on_cloth_is_the_table_and_a_card_is_not():
    table, pose = table_top(Surface.CLOTH, (320, 180), np.random.default_rng(0)), Pose((160, 90), 40)
    region, covered = filled(np.array(pose.corners()), (320, 180)), table.copy()
    draw_card(covered, picture(A), pose)
    for image, is_table in ((cv2.copyTo(table // 2, region, table.copy()), True), (covered, False)):
        now, backdrop = Thumbnail(image), Backdrop(Thumbnail(table), 0)
        backdrop.see(now, Motion(now, 0), region, region)
        assert backdrop.shows_in(now, region) is is_table


def test_a_large_unknown_card_stays_one_card_when_another_is_taught():
    table = table_top(Surface.WOOD, (960, 540), np.random.default_rng(0))
    played, taught = table.copy(), Library()
    draw_card(played, DESIGNS["labels left"](Random(4)).picture, Pose((215, 270), 250, 10))
    pipeline, seating, states = Pipeline(taught), Seating(seat_zones(2)), []
    for step in range(24):
        scene = pipeline.see(Frame(played if step > 3 else table, step / 5))
        states.append(seating.observe(scene)[0].state)
        if step == 14:
            taught.update(references(A), {})
    assert states[14] is states[-1] is SeatState.UNSURE
    assert len(scene.tracks) == 1


NAMED, EMPTY = SeatSight(SeatState.NAMED, track(1, A)), SeatSight(SeatState.WAITING)
DECK, HAND = SeatSight(SeatState.WAITING, track(2, laid=False)), SeatSight(SeatState.HAND)
PATTERN, STRANGE = (SeatSight(SeatState.UNSURE, track(2, laid=laid)) for laid in (False, True))


@pytest.mark.parametrize(
    ("seconds", "over"),
    [
        ([(PATTERN, PATTERN), (NAMED, PATTERN), (NAMED, PATTERN), (NAMED, EMPTY)], False),
        ([(NAMED, PATTERN), (EMPTY, PATTERN)], True),
        ([(NAMED, STRANGE), (NAMED, STRANGE), (NAMED, EMPTY)], True),
        ([(PATTERN, PATTERN), (EMPTY, EMPTY)], True),
        ([(DECK, DECK), (EMPTY, EMPTY)], True),
        ([(DECK, DECK), (NAMED, DECK), (NAMED, DECK)], False),
        ([(STRANGE, STRANGE)] * 8, True),
    ],
)
def test_a_doubtful_seat_has_its_chance_until_the_cards_are_cleared(seconds, over):
    unjudged = Unjudged()
    answers = [unjudged.is_over(dict(enumerate(sights)), time) for time, sights in enumerate(seconds)]
    assert answers == [False] * (len(seconds) - 1) + [over]


@pytest.mark.parametrize(
    ("seconds", "stretch"),
    [
        ([EMPTY, HAND, HAND, EMPTY], (1, 3)),
        ([EMPTY, HAND, HAND, HAND, NAMED], (1, 4)),
        ([EMPTY, HAND, HAND, NAMED], None),
        ([HAND, HAND, EMPTY], None),
    ],
    ids=["a visit", "long enough for a round", "slow hands laying", "slow hands clearing"],
)
def test_a_round_may_go_unseen_while_every_seat_is_covered(seconds, stretch):
    unseen = Unseen()
    found = [unseen.stretch({0: sight, 1: sight}, time) for time, sight in enumerate(seconds)]
    assert found == [None] * (len(seconds) - 1) + [stretch]


def test_cards_laid_on_an_unjudged_round_are_not_that_round():
    unjudged = Unjudged()
    unjudged.is_over({0: NAMED, 1: STRANGE}, 0)
    assert [unjudged.differs_from({0: name, 1: B}) for name in (A, B)] == [False, True]


def test_cloth_that_a_first_card_uncovers_is_no_card(monkeypatch):
    film = filmed((A, None), **POPPING, surface=Surface.CLOTH, starts_down=True)
    card = film.rounds[0].cards[0]
    card.gone_at, film.length_s = 1, 2.5
    checks, pipeline = Sighting(replace(card.pose, width_px=60).corners()), Pipeline(taught := library_of(A))
    monkeypatch.setattr(
        "recognition.tracking.track.identify", lambda *given, **named: identify(*given, **named) or [checks]
    )
    for frame in film.frames():
        if frame.time == 1:
            taught.update(references(B), {})  # so that it searches at once
        scene = pipeline.see(frame)
        assert len(scene.tracks) <= 1
    assert scene.tracks == ()
