"""Teaching cards on the dashboard. The cards and their photos are simulated."""

import io
import re
import threading
from fractions import Fraction
from random import Random

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

from benchmarks.other_cards import DESIGNS
from companion.cards import STARTER_SET, Category, Finish
from companion.importing.values import read_value
from companion.seating import SeatState, seat_zones
from companion.simulation.props import Pose, draw_card
from companion.simulation.surfaces import Surface, table_top
from companion.storage.catalogue import Binding
from companion.storage.games import Arrangement, Way
from companion.teaching import classroom as classroom_module
from companion.teaching import lesson as lesson_module
from companion.teaching.cutting import Cutout, cut_out
from companion.teaching.layout import load_layout
from companion.teaching.lesson import Lesson
from companion.web.teach import HeldUpToLearn, classroom_of
from recognition.library import Library
from recognition.photos import read_photo, to_jpeg
from recognition.text import Page
from tests.teaching.helpers import BLANK
from tests.teaching.helpers import page as drawn
from tests.web.cameras import TableCamera
from tests.web.helpers import HOSTILE, PHONE, TABLET, look_at

LION = {"name": "Lion", "weight": "420 lbs", "speed": "80 km/h", "lifespan": "", "population": "23,000"}


class CloseCamera(TableCamera):
    """Near enough to the table for the print to be read."""

    def show(self, cards):
        table = table_top(Surface.WOOD, (960, 540), np.random.default_rng(0))
        for seat, card in cards.items():
            draw_card(table, card, Pose((215 + 530 * seat, 270), 250, 10 + 165 * seat))
        self.picture = table


def sample(seed, design="labels left"):
    return DESIGNS[design](Random(seed))


def printed_values(card):
    return tuple(read_value(text, category).stat.value for category, text in card.stats.items())


def photo_of(cards, kind="JPEG"):
    """Stored on its side, with the tag that says so, as a phone does."""
    table = table_top(Surface.WOOD, (1600, 900), np.random.default_rng(1))
    for place, card in enumerate(cards):
        draw_card(table, card.picture, Pose((400 + 800 * place, 450), 380, 175 * place + 8))
    photo, file = PIL.Image.fromarray(table[..., ::-1]).rotate(90, expand=True), io.BytesIO()
    tags = photo.getexif()
    tags[0x0112] = 6
    photo.save(file, kind, exif=tags.tobytes())
    return file.getvalue()


def wait_until(dashboard, holds):
    changes = dashboard.session.changes
    seen = changes.count
    while not holds():
        assert changes.wait(seen, 60)
        seen = changes.count


@pytest.fixture
def classroom(dashboard):
    return dashboard.household.desk(classroom_of)


@pytest.fixture
def teach(dashboard, classroom):
    """Confirms a card with a picture of its own, before OCR has read it."""
    chance = np.random.default_rng(0)

    def confirm(**fields):
        picture = chance.integers(256, size=(44, 32, 3), dtype=np.uint8)
        lesson = classroom.begin(Lesson(picture, read_yet=True))
        return dashboard.post(f"/teach/lessons/{lesson.id}", **LION | fields)

    return confirm


@pytest.mark.slow
def test_an_empty_catalogue_is_taught_in_one_game_and_known_in_the_next(dashboard, screen):
    cards = sorted((sample(seed) for seed in (4, 5, 6, 7)), key=lambda card: printed_values(card)[0], reverse=True)
    rounds = [(cards[0], cards[2]), (cards[1], cards[3])]

    def play(teaching):
        camera.show({})
        dashboard.start(arrangement=Arrangement(Way.OVERHEAD, seat_zones(2)))
        page = screen("/play")
        for played in rounds:
            camera.show({})
            camera.wait_until(lambda now: [each.state for each in now.sights.values()] == [SeatState.WAITING] * 2)
            camera.show({seat: card.picture for seat, card in enumerate(played)})
            chooser = dashboard.session.sitting.game.chooser
            for seat in (chooser, 1 - chooser):
                card = played[seat]
                if teaching:
                    page.locator(f"#seat-{seat}").get_by_role("link", name="It is a new card").click()
                    expect(page.get_by_label("Name", exact=True)).to_have_value(card.name)
                    expect(page.locator(".cards-snippet img")).to_have_count(5)
                    page.get_by_role("button", name="Save and play").click()
                if seat == chooser:
                    expect(page.locator(f"#seat-{seat}")).to_contain_text(card.name)
                    page.click("#pick-weight")
            expect(page.locator(".verdict")).to_contain_text(f"{played[0].name} is the heaviest")
        expect(page.locator("#outcome")).to_contain_text("North wins the game!")
        page.close()

    with CloseCamera(dashboard) as camera:
        play(teaching=True)
        taught = {card.name: card.values for card in dashboard.catalogue.cards("Our cards")}
        assert taught == {card.name: printed_values(card) for card in cards}
        dashboard.restart()
        play(teaching=False)
    assert (len(dashboard.catalogue.views()), dashboard.catalogue.bindings()) == (4, [])
    assert set(load_layout(dashboard.catalogue, "Our cards").stats) == set(Category)


@pytest.mark.slow
def test_typing_outlasts_the_reading_and_a_namesake_is_asked_about(dashboard, classroom, screen, monkeypatch):
    card, typed, read_text = sample(5), threading.Event(), lesson_module.read_text
    known = dashboard.card(HOSTILE, weight=5, set_name="Our cards")
    monkeypatch.setattr(lesson_module, "read_text", lambda picture: typed.wait(60) and read_text(picture))
    lesson = classroom.begin(Lesson(card.picture[::-1, ::-1].copy(), codes=("sleeve 7",)))
    page = screen(f"/teach/lessons/{lesson.id}", PHONE)
    page.fill("[name=name]", HOSTILE)
    page.fill("[name=weight]", "2 milion")
    typed.set()
    expect(page.locator("[name=speed]")).to_have_value(card.stats[Category.SPEED])
    expect(page.locator("[name=name]")).to_have_value(HOSTILE)
    page.press("[name=weight]", "Enter")
    expect(page.locator("#message")).to_contain_text("Weight: “2 milion”")
    page.fill("[name=weight]", "7 kg")
    page.get_by_text("More (a code was seen)").click()
    page.get_by_label("Know it by the code").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Is it a card that is here already?")).to_be_visible()
    look_at(page, "teach-namesake")
    page.get_by_role("button", name="use the new values").click()
    expect(page.locator("#saved")).to_contain_text(HOSTILE)
    assert [(each.id, each.weight.value) for each in dashboard.catalogue.cards()] == [(known.id, 7)]
    assert dashboard.catalogue.bindings() == [Binding("sleeve 7", known.id)]
    stored = read_photo(dashboard.catalogue.picture(dashboard.catalogue.views()[0].digest))
    assert np.abs(stored.astype(int) - card.picture).mean() < 5  # upright


@pytest.mark.slow
def test_photos_are_confirmed_in_one_list_and_known_the_next_time(dashboard, screen):
    cards = [sample(6), sample(7)]
    page = screen("/teach", TABLET)
    photo = {"name": "Küche.heic", "mimeType": "image/heic", "buffer": photo_of(cards, "HEIF")}
    page.set_input_files("[name=photos]", [photo, {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"hello"}])
    expect(page.locator("[data-lesson=ready]")).to_have_count(2)
    expect(page.locator("#progress")).to_contain_text("notes.jpg is not a JPEG")
    look_at(page, "teach-many")
    assert dashboard.catalogue.cards() == []
    for card in cards:
        page.get_by_role("button", name="Save").first.click()
        expect(page.locator("#saved")).to_contain_text(card.name)
    taught = {card.name: card.values for card in dashboard.catalogue.cards()}
    assert taught == {card.name: printed_values(card) for card in cards}
    page.set_input_files("[name=photos]", photo)
    expect(page.locator("#known a")).to_have_text([card.name for card in cards])
    expect(page.locator("[data-lesson]")).to_have_count(0)


@pytest.mark.slow
def test_cards_that_were_read_clearly_are_saved_together_as_shown(dashboard, classroom, screen, monkeypatch):
    text = "{}\n\nWeight 190 kg\nSpeed 80 km/h\nLifespan 14 years\nPopulation 23,000"
    pages = [drawn(text.format(name)) for name in ("Lion", "Hare", "Wolf", "Lynx", "Ibex")]
    pages[3] = drawn(text.format("Lynx"), faint="9")
    monkeypatch.setattr(lesson_module, "read_text", lambda _: pages.pop(0))
    monkeypatch.setattr(classroom, "warm_up", lambda: None)
    for codes in ((), (), (), (), ("sleeve 7",)):
        classroom.take(Cutout(BLANK, codes=codes))
    page = screen("/teach", PHONE)
    expect(page.locator("[data-lesson=ready]")).to_have_count(5)
    expect(page.locator("#together")).to_have_count(0)
    page.get_by_role("button", name="Save").first.click()
    together = page.get_by_role("button", name="Save those 2 cards")
    expect(together).to_be_visible()
    page.locator("[name=weight]").first.fill("4 kg")
    together.dblclick()
    expect(page.locator("#progress h2")).to_have_text("2 to confirm, 3 saved")
    assert {card.name: card.weight.value for card in dashboard.catalogue.cards()} == {
        "Lion": 190,
        "Hare": 4,
        "Wolf": 190,
    }


@pytest.mark.slow
def test_cards_are_held_up_one_after_another(dashboard, classroom, monkeypatch):
    monkeypatch.setattr(lesson_module, "read_text", lambda picture: Page(picture, ()))
    with TableCamera(dashboard) as camera:
        camera.hold_up(None)
        dashboard.post("/teach/hold-up")
        for count, card in enumerate((sample(8), sample(9, "icons alone")), 1):
            camera.wait_for_frames(6)
            camera.hold_up(card.picture)
            camera.wait_until(lambda _, count=count: len(classroom.listed) == count)
            camera.hold_up(None)
        assert re.search("2 cards so far.*2 to confirm", dashboard.client.get("/teach").text, re.DOTALL)
    dashboard.post(f"/teach/lessons/{classroom.listed[0].id}/skip")
    assert len(classroom.listed) == 1


def test_the_camera_is_given_back_when_no_card_is_held_up(classroom):
    task = HeldUpToLearn(classroom, iter((0, 100, 121)).__next__)
    task.see(None, None)
    assert not task.done
    task.see(None, None)
    assert task.done


def test_with_no_camera_a_card_is_typed_in_the_middle_of_a_round(dashboard):
    dashboard.card("Lion", lifespan=14, set_name=STARTER_SET)
    dashboard.start()
    form = dashboard.client.get("/teach/seats/0?name=Lion", follow_redirects=True)
    assert re.search(r'name="name" value="Lion".*name="lifespan" value="".*value="Our cards"', form.text, re.DOTALL)
    assert dashboard.post(form.request.path, **LION).location == "/play"
    card = dashboard.session.sitting.draft.card(0)
    assert (card.set_name, card.weight.printed) == ("Our cards", "420 lbs")
    assert card.values == (420 * Fraction("0.45359237"), 80, None, 23_000)
    assert dashboard.post(form.request.path, **LION).status_code == 404  # a second tap


def test_a_card_is_saved_though_the_game_moved_on(dashboard):
    dashboard.start()
    lesson = dashboard.client.get("/teach/seats/0").location
    dashboard.start()
    assert "Lion is saved" in dashboard.post(lesson, **LION).json["message"]
    assert [card.name for card in dashboard.catalogue.cards()] == ["Lion"]
    assert not dashboard.session.sitting.draft.entries


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": " "}, "name"),
        ({"speed": "80 kg"}, "Speed: "),
        ({"set": "starter"}, "Pick another set"),
        ({"tier": "rare"}, "rarity tier"),
        ({"design_of": "Unicorn"}, "no card is called"),
        ({"finish": "Holo"}, "Only a code"),
        ({"code": "taken"}, "already means Hare"),
    ],
)
def test_a_wrong_field_is_named_and_nothing_is_saved(dashboard, teach, fields, cause):
    hare = dashboard.card("Hare")
    dashboard.catalogue.bind(Binding("taken", hare.id))
    assert cause in teach(**fields).json["message"]
    assert (dashboard.catalogue.cards(), dashboard.catalogue.views()) == ([hare], [])


def test_an_imported_card_gets_its_picture_and_a_second_copy_a_further_view(dashboard, teach):
    imported = dashboard.card("LION", weight=None, speed=80, lifespan=14, population=23_000, set_name="Our cards")
    teach()
    teach(lifespan="14")
    [card] = dashboard.catalogue.cards()
    assert (card.id, card.weight.printed, card.lifespan.value) == (imported.id, "420 lbs", 14)
    assert len(dashboard.catalogue.views(card.id)) == 2


def test_the_same_name_with_other_values_is_asked_about(dashboard, teach):
    teach()
    for other in ("81", ""):
        assert "already a card called Lion" in teach(speed=other).json["message"]
    teach(speed="81", kinship="same our-cards.lion")
    teach(speed="82", kinship="another")
    cards = dashboard.catalogue.cards()
    assert [(card.speed.value, card.animal, len(dashboard.catalogue.views(card.id))) for card in cards] == [
        (80, "lion", 2),
        (82, "lion", 1),
    ]


def test_more_says_what_else_is_known_and_the_set_is_remembered(dashboard, teach):
    teach(set="Series 2")
    teach(name="King", design_of="lion", tier="3", holo_only="on", code=" 5012345678900 ", finish="Holo 1st Edition")
    teach(name="Planet", earth="on")
    king, _, planet = dashboard.catalogue.cards("Series 2")
    assert (king.animal, king.tier, king.holo_only, king.earth, planet.earth) == ("lion", 3, True, False, True)
    assert dashboard.catalogue.bindings() == [Binding("5012345678900", king.id, Finish(True, True))]


def test_every_earth_is_one_animal_and_its_figures_are_no_obstacle(dashboard, teach):
    teach(name="The Earth", weight="5.97e24 kg")
    teach(name="Gaia", earth="on")
    assert [(card.earth, card.animal) for card in dashboard.catalogue.cards()] == [(True, "earth")] * 2


def test_a_turned_picture_is_stored_as_it_was_shown(dashboard, classroom):
    picture = np.zeros((44, 32, 3), np.uint8)
    picture[:22] = 255
    path = f"/teach/lessons/{classroom.begin(Lesson(picture, read_yet=True)).id}"
    dashboard.post(f"{path}/turn")
    dashboard.post(f"{path}/turn")
    shown = dashboard.client.get(f"{path}/card.jpg").data
    dashboard.post(path, **LION)
    assert dashboard.catalogue.picture(dashboard.catalogue.views()[0].digest) == shown
    assert shown == to_jpeg(picture[::-1].copy())


def test_limits_and_empty_photos_are_explained(dashboard, classroom, monkeypatch):
    monkeypatch.setattr(classroom_module, "MOST_WAITING", 0)
    too_many = [(io.BytesIO(b"x"), "a.jpg") for _ in range(classroom_module.MOST_PHOTOS + 1)]
    assert "At most 200 photos" in dashboard.post("/teach/photos", photos=too_many).json["message"]
    classroom.take(Cutout(np.zeros((44, 32, 3), np.uint8)))
    dashboard.post("/teach/photos", photos=(io.BytesIO(photo_of([], "WEBP")), "table.webp"))
    wait_until(dashboard, lambda: not classroom.photos)
    assert [problem[:28] for problem in classroom.problems] == [
        "The list holds at most 0 car",
        "No card was found in table.w",
    ]


@pytest.mark.parametrize("design", ["labels left", "icons alone", "landscape"])
def test_a_tight_scan_is_taken_whole(design):
    scan = sample(10, design).picture
    [cutout] = cut_out(scan, Library())
    assert cutout.picture.shape[0] > cutout.picture.shape[1]
    assert np.abs(cutout.picture.mean(axis=(0, 1)) - scan.mean(axis=(0, 1))).max() < 1


@pytest.mark.parametrize("width_px", [190, 420])
def test_a_card_in_a_photo_of_a_cards_shape_is_cut_out(width_px):
    card, table = sample(11).picture, table_top(Surface.WOOD, (630, 880), np.random.default_rng(2))
    draw_card(table, card, Pose((315, 440), width_px, 3))
    [cutout] = cut_out(table, Library())
    assert np.abs(cutout.picture.mean(axis=(0, 1)) - card.mean(axis=(0, 1))).max() < 6
