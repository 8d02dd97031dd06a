import cv2
import numpy as np
import pytest

from benchmarks.decks import library_of, real_pictures, references_of
from benchmarks.hard_plays import play
from benchmarks.photos import names, real_scenes
from companion.teaching.cutting import cut_out
from recognition.codes import read_codes
from recognition.geometry import overlap, share_inside
from recognition.identify import identify
from recognition.library import Library
from recognition.photos import read_photo


@pytest.fixture(scope="module")
def pictures(shared):
    return real_pictures(shared)


@pytest.fixture(scope="module")
def scenes(shared):
    return real_scenes(shared)


@pytest.fixture(scope="module")
def holding(pictures, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("cache"))

    def hold(wanted):
        library.update(references_of({name: pictures[name] for name in wanted}), {})
        return library

    return hold


def test_every_card_is_named_none_wrongly_and_the_unknown_ones_are_found(pictures, scenes, holding):
    missed = 0
    for scene in scenes:
        found = [each.card_id for each in identify(scene.image, holding(pictures))]
        assert scene.must <= set(found) - {None} <= scene.allowed, scene.name
        missed += abs(scene.unknown - found.count(None))
    assert missed <= 2


@pytest.mark.slow
def test_nothing_is_named_without_the_photos_own_cards(pictures, scenes, holding):
    for scene in (each for each in scenes if each.allowed):
        assert names(scene.image, holding(pictures.keys() - scene.allowed)) == set(), scene.name


def test_nothing_is_named_from_one_or_two_other_references(scenes, holding):
    for number, scene in enumerate(each for each in scenes if each.must):
        assert names(scene.image, holding(["preordain", "evolutions-010"][: 1 + number % 2])) == set(), scene.name


def test_the_card_is_cut_out_of_its_slab(scenes):
    (card,) = identify(next(each.image for each in scenes if "slab" in each.name), Library())
    edge = [(84, 446), (1024, 446), (932, 1522), (182, 1522)]  # model-labelled; the black border is a fifth of it
    assert share_inside(card.corners, edge) > 0.95
    assert overlap(card.corners, edge) > 0.75


def test_each_foil_of_a_binder_page_is_cut_out(shared):
    assert len(cut_out(read_photo(shared / "foil" / "four-foils-in-a-binder.jpg"), Library())) == 4


def test_a_sparse_card_with_a_thumb_on_its_symbol_is_not_taken_for_a_sibling(pictures):
    covered = cv2.resize(pictures["evolutions-091"], (315, 440))
    cv2.ellipse(covered, (20, 310), (150, 45), 25, 0, 360, (140, 170, 225), -1)
    image = play(covered, np.random.default_rng(0), 125).image
    for sibling in ("evolutions-096", "evolutions-097"):
        assert names(image, library_of({sibling: pictures[sibling]})) == set()


@pytest.mark.parametrize("family", [(91, 92, 93, 94, 95), (73, 75, 81, 86, 89)], ids=["energy", "spirit link"])
def test_real_look_alikes_are_told_apart_and_never_taken_for_a_sibling(pictures, family):
    family = {name: pictures[name] for name in (f"evolutions-{number:03}" for number in family)}
    whole = library_of(family)
    for seed, (name, picture) in enumerate(family.items()):
        image = play(picture, np.random.default_rng(seed), 110).image
        assert names(image, whole) == {name}
        assert names(image, library_of({other: family[other] for other in family.keys() - {name}})) == set()


def test_no_marker_is_read_into_card_art(pictures):
    assert [name for name, picture in pictures.items() if read_codes(picture, texts=False)] == []
