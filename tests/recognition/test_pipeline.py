import pytest

from companion.simulation.camera import Lens
from recognition import track
from recognition.pipeline import Pipeline, Trouble
from tests.seating.helpers import POPPING, STRANGER, A, B, filmed, library


def scenes(film):
    pipeline = Pipeline(library())
    return [pipeline.see(frame) for frame in film.frames()]


def test_one_frame_never_names_a_card():
    first, *_, last = scenes(filmed((A, B), starts_down=True))
    assert [each.sighting.card_id for each in first.tracks] == [None, None]
    assert {each.sighting.card_id for each in last.tracks} == {A, B}
    assert [each.id for each in first.tracks] == [each.id for each in last.tracks]


def test_a_still_table_is_not_searched_again(monkeypatch):
    film, searches, identify = filmed((A, STRANGER), down_s=5, shake_px=1, drift=0.06, flicker=0.02), [], track.identify
    monkeypatch.setattr(track, "identify", lambda *given, **named: searches.append(time) or identify(*given, **named))
    pipeline = Pipeline(library())
    for frame in film.frames():
        time = frame.time
        pipeline.see(frame)
    assert 1 < max(searches) < 3.5


@pytest.mark.parametrize(
    ("style", "trouble"),
    [
        ({}, None),
        ({"lens": Lens(exposure=0.1)}, Trouble.DARK),
        ({"lens": Lens(blur_px=4)}, Trouble.BLURRED),
        ({"card_share": 0.11}, Trouble.FAR),
    ],
)
def test_it_says_what_is_wrong_with_the_picture(style, trouble):
    assert scenes(filmed((STRANGER, None), down_s=1.2, **POPPING, **style))[-1].trouble is trouble
