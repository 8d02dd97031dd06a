import json

import pytest

from companion.simulation.sheen import Foil
from companion.simulation.tilt import tilt_frames, write_video
from recognition.photos import read_photo, to_jpeg
from tests.recognition.foil.helpers import design, short_clip


@pytest.fixture
def reference(tmp_path):
    path = tmp_path / "löwe.jpg"
    path.write_bytes(to_jpeg(design()))
    return path


def filmed(folder, clip):
    write_video(folder / "clip.mp4", tilt_frames(design(), clip), clip)
    return folder / "clip.mp4"


def test_a_holo_gives_one_json_line_and_its_evidence(companion, reference, tmp_path):
    clip, evidence = filmed(tmp_path, short_clip(Foil())), tmp_path / "evidence.png"
    answer = json.loads(companion("holo", clip, "--ref", reference, "--json", "--evidence", evidence).stdout)
    assert answer == {"finish": "holo", "reason": "It's a holo! Its colours changed as it tilted."}
    assert read_photo(evidence).shape[1] > 1000


def test_without_json_it_says_what_to_try_next(companion, reference, tmp_path):
    result = companion("holo", filmed(tmp_path, short_clip(seconds=0.5)), "--ref", reference)
    assert result.exit_code == 0
    assert "count to three" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("missing.mp4", "--ref", "löwe.jpg"), "missing.mp4 does not exist"),
        (("löwe.jpg", "--ref", "löwe.jpg"), "not a video"),
        (("missing.mp4", "--ref", "missing.jpg"), "missing.jpg does not exist"),
        (("missing.mp4", "--ref", "löwe.jpg", "--evidence", "out.txt"), "must end in"),
        (("missing.mp4", "--ref", "löwe.jpg", "--evidence", "löwe.jpg"), "overwrite"),
    ],
)
def test_bad_input_names_its_cause(companion, reference, monkeypatch, arguments, cause):
    monkeypatch.chdir(reference.parent)
    result = companion("holo", *arguments, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
