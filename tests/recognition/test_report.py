import io
import json
import zipfile

import numpy as np

from benchmarks.decks import library_of, made_up_card
from recognition.library import Library
from recognition.photos import read_photo
from recognition.report import bug_report


def test_a_bug_report_holds_only_the_crop_and_why_it_was_not_named():
    crop = made_up_card(1, 1, 1, 2)
    archive = zipfile.ZipFile(io.BytesIO(bug_report(crop, library_of({"lion": made_up_card(1, 1, 1, 1)}))))
    scores = json.loads(archive.read("scores.json"))
    assert archive.namelist() == ["card.png", "scores.json"]
    assert np.array_equal(read_photo(archive.read("card.png")), crop)
    assert (scores["version"], list(scores["guesses"])) == (1, ["lion"])
    assert scores["checks"][0]["doubt"] == "something is printed differently"


def test_a_bug_report_needs_no_references():
    archive = zipfile.ZipFile(io.BytesIO(bug_report(made_up_card(1, 1, 1, 2), Library())))
    assert json.loads(archive.read("scores.json"))["checks"] == []
