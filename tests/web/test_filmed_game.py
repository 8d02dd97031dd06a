"""Games that a camera referees, in Chromium. The films are simulated, and go through the real pipeline."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.cards import STARTER_SET
from companion.printing.face import card_picture
from companion.seating import seat_zones
from companion.simulation.film import Film, Style, save_video
from companion.starter.deck import starter_cards
from companion.storage.games import Arrangement, Way
from companion.web.pairing import Role
from recognition.photos import read_photo, to_jpeg
from recognition.types import CARD_SIZE_PX
from tests.web.cameras import TableCamera
from tests.web.helpers import PHONE, TABLET, look_at, set_up

BOTH_SIZES = pytest.mark.parametrize("size", [TABLET, PHONE], ids=["tablet", "phone"])
COUNT_CHIMES = """() => {
    window.chimes = 0;
    OscillatorNode.prototype.start = () => chimes++;
    OscillatorNode.prototype.stop = () => {};
}"""
SMALL = Style(size=(960, 540), fps=10, card_share=0.25, discard_pile=False)


@pytest.fixture
def pictures(dashboard):
    """Twelve cards that the catalogue knows by picture alone, heaviest first."""
    cards = sorted(
        (card for card in starter_cards()[:13] if card.weight.value), key=lambda card: card.weight.value, reverse=True
    )
    pictures = {}
    for card in cards[:12]:
        pictures[card.name] = cv2.resize(card_picture(card, codes=False), CARD_SIZE_PX, interpolation=cv2.INTER_AREA)
        dashboard.catalogue.save(replace(card, set_name="Ours"))
        dashboard.catalogue.add_view(card.id, to_jpeg(pictures[card.name]))
    return pictures


@pytest.fixture
def camera(dashboard):
    with TableCamera(dashboard) as camera:
        yield camera


def seat(page, number):
    return page.locator(f"#seat-{number}")


def sharpness(jpeg, zone):
    picture = read_photo(jpeg)
    (left, top), (right, bottom) = (
        np.array(corner(zone, axis=0) * picture.shape[1::-1], int) for corner in (np.min, np.max)
    )
    inside = picture[top:bottom, left:right]
    return (np.abs(cv2.Laplacian(inside, cv2.CV_32F)).max(axis=2) > 40).sum()


@pytest.mark.slow
def test_a_game_from_a_video_file_to_its_winner(dashboard, screen, pictures, tmp_path):
    heavy, light = list(pictures)[:2], list(pictures)[-2:]
    film = Film(2, replace(SMALL, down_s=3.5, clear_s=1)).play([{0: pictures[heavy[0]], 1: pictures[light[0]]}])
    film.play([{0: pictures[heavy[1]], 1: pictures[light[1]]}])
    page = screen("/play")
    with dashboard.watcher.library():
        dashboard.watcher.camera = str(film.save(tmp_path / "game.mp4"))
    dashboard.start(arrangement=Arrangement(Way.OVERHEAD, film.zones))
    for name in heavy:
        page.click("#pick-weight")
        expect(page.locator(".verdict")).to_contain_text(f"{name} is the heaviest")
    expect(page.locator("#outcome")).to_contain_text("North wins the game!")


@BOTH_SIZES
@pytest.mark.slow
def test_an_overhead_game_finds_the_seats_and_keeps_secrets(dashboard, screen, camera, pictures, size):
    first, second, *_, third, fourth = pictures
    page, follower = screen("/", size), screen("/play", PHONE)
    camera.show({})
    set_up(page, ["North", "South"], cards=2, way="Overhead")
    expect(page.locator("#finding")).to_contain_text("0 of 2 found")
    camera.wait_for_frames(5)
    camera.show({0: pictures[first]})
    expect(page.locator("#finding")).to_contain_text("1 of 2 found")
    look_at(page, "finding")
    camera.show({0: pictures[first], 1: pictures[third]})

    expect(seat(page, 0)).to_contain_text(first)
    expect(seat(page, 1)).to_contain_text("Card hidden")
    assert third not in page.content()
    assert dashboard.client.get("/play/seats/1/crop.jpg").status_code == 404
    preview, zones = dashboard.client.get("/camera/picture.jpg").data, seat_zones(2)
    assert sharpness(preview, zones[1]) < sharpness(preview, zones[0]) / 3
    look_at(page, "overhead")

    page.click("#pick-weight")
    expect(follower.locator(".verdict")).to_contain_text(f"{first} is the heaviest")
    camera.show({})
    expect(seat(page, 0)).to_have_attribute("data-state", "waiting")
    expect(seat(page, 1)).to_have_attribute("data-state", "waiting")
    camera.show({0: pictures[second], 1: pictures[fourth]})
    page.click("#pick-weight")
    expect(follower.locator("#outcome")).to_contain_text("North wins the game!")


@BOTH_SIZES
@pytest.mark.slow
def test_a_show_game_calls_each_player(dashboard, screen, camera, pictures, size):
    heavy, *_, light = pictures
    page, follower = screen("/", size), screen("/play", PHONE)
    camera.hold_up(None)
    set_up(page, ["North", "South"], cards=1, way="Show")
    page.evaluate(COUNT_CHIMES)
    camera.hold_up(pictures[heavy])
    expect(seat(page, 0)).to_contain_text(heavy)
    assert page.evaluate("chimes") == 1
    page.click("#pick-weight")
    expect(page.locator("#turn .whose")).to_contain_text("South hold up your card")
    look_at(page, "show")
    assert 1 not in dashboard.session.sitting.draft.entries, "North's card, still held up, is not South's"
    camera.hold_up(None)
    camera.wait_for_frames(10)
    camera.hold_up(pictures[light])
    expect(follower.locator("#outcome")).to_contain_text("North wins the game!")


@pytest.mark.slow
def test_a_phone_is_the_camera_over_https(dashboard, screen, launch, pictures, tmp_path):
    heavy, *_, light = pictures
    film = Film(2, replace(SMALL, starts_down=True)).play([{0: pictures[heavy], 1: pictures[light]}])
    save_video(film.frames(), tmp_path / "table.mjpeg", SMALL.fps)
    dashboard.host = "127.0.0.2"  # a loopback address that is not "this computer"
    dashboard.restart()
    dashboard.start(deck_size=1, arrangement=Arrangement(Way.OVERHEAD))
    link = dashboard.household.join_link(Role.PLAYER)
    browser = launch(
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={tmp_path / 'table.mjpeg'}",
    )
    phone, follower = screen(link, PHONE, browser), screen(link)
    phone.get_by_role("link", name="Choose or aim the camera").click()
    expect(phone.locator("main")).to_contain_text("the browser will warn you")
    phone.get_by_role("link", name="Go on to the warning").click()
    phone.get_by_role("button", name="Its back camera").click()
    assert phone.url.startswith("https://")
    expect(phone.locator("main")).to_contain_text("is the camera now")
    phone.get_by_role("button", name="Space them evenly").click()
    expect(phone.locator("[data-zone]")).to_have_count(2)
    look_at(phone, "camera")
    phone.get_by_role("link", name="Game", exact=True).click()
    follower.click("#pick-weight")
    expect(phone.locator("#outcome")).to_contain_text("North wins the game!")
    phone.context.close()


def test_a_place_can_be_dragged(dashboard, screen):
    dashboard.start(arrangement=Arrangement(Way.OVERHEAD, {0: ((0, 0), (0.2, 0), (0.2, 0.2)), 1: seat_zones(2)[1]}))
    page = screen("/camera")
    zone, lens = page.locator("#zone-0"), page.locator(".lens").bounding_box()
    with page.expect_response("**/camera/zones"):
        zone.drag_to(page.locator(".lens"), target_position={"x": lens["width"] / 2, "y": lens["height"] / 10})
    assert dashboard.session.sitting.logged.arrangement.zones[0][0] == pytest.approx((0.4, 0), abs=0.02)
    look_at(page, "camera")


@pytest.mark.slow
def test_an_unplugged_camera_is_named_cards_are_tapped_in_and_it_is_picked_up_again(
    dashboard, screen, camera, pictures
):
    first, second, *_, third, fourth = pictures
    dashboard.start(arrangement=Arrangement(Way.OVERHEAD, seat_zones(2)))
    page = screen("/play")
    camera.show({0: pictures[first]})
    expect(seat(page, 0)).to_contain_text(first)
    camera.unplug()
    expect(page.locator("#camera-view")).to_contain_text("No pictures are arriving")
    page.click("#pick-weight")
    page.get_by_role("link", name="Find card for South").click()
    page.get_by_role("button", name=third, exact=True).click()
    expect(page.locator(".verdict")).to_contain_text(f"{first} is the heaviest")
    camera.show({0: pictures[second], 1: pictures[fourth]})
    page.click("#pick-weight")
    expect(page.locator("#outcome")).to_contain_text("North wins the game!")


def test_cards_left_lying_are_not_judged_again_after_an_undo_or_a_restart(dashboard, camera, pictures):
    heavy, *_, light = pictures
    dashboard.start(deck_size=5, arrangement=Arrangement(Way.OVERHEAD, seat_zones(2)))
    camera.show({0: pictures[heavy], 1: pictures[light]})
    dashboard.post("/play/category", category="weight")
    camera.wait_until(lambda sitting: sitting.verdict)
    for interruption in (lambda: (dashboard.post("/play/undo"), dashboard.post("/play/redo")), dashboard.restart):
        interruption()
        camera.show({0: pictures[heavy], 1: pictures[light]})
        dashboard.post("/play/category", category="speed")
        camera.wait_until(lambda sitting: [sight.state for sight in sitting.sights.values()] == ["judged"] * 2)
        camera.wait_for_frames(10)
        assert (len(dashboard.session.sitting.game.rounds), dashboard.session.sitting.draft.entries) == (1, {})


def test_an_unsure_card_is_tapped_in_reported_and_known_from_then_on(dashboard, camera, pictures):
    heavy = next(iter(pictures))
    stranger = dashboard.card("Stranger", 0)
    dashboard.start(deck_size=5, arrangement=Arrangement(Way.OVERHEAD, seat_zones(2)))
    camera.show({0: pictures[heavy], 1: card_picture(starter_cards()[40], codes=False)})
    dashboard.post("/play/category", category="weight")
    camera.wait_until(lambda sitting: 1 in sitting.sights and sitting.sights[1].state == "unsure")
    assert "It is a new card" in dashboard.client.get("/play").text
    assert dashboard.client.get("/play/seats/1/report.zip").data.startswith(b"PK")
    dashboard.post("/play/seats/1", card=stranger.id, teaches="on", track=dashboard.session.sitting.sights[1].track.id)
    camera.wait_until(lambda sitting: sitting.verdict)
    assert len(dashboard.catalogue.views(stranger.id)) == 1
    crops = dashboard.session.games.crops(dashboard.session.sitting.logged.steps[-1].id)
    for crop in (read_photo(kinds["crop"]) for kinds in crops.values()):
        assert crop.shape[1] / crop.shape[0] == pytest.approx(63 / 88, abs=0.01), "a card alone, never the room"


def test_the_page_says_when_the_picture_is_too_dark(dashboard, screen, camera):
    dashboard.start(arrangement=Arrangement(Way.OVERHEAD, seat_zones(2)))
    camera.picture = np.full((360, 640, 3), 6, np.uint8)
    expect(screen("/play").locator("#camera-view")).to_contain_text("too dark")


def test_the_first_page_offers_a_demo_that_is_labelled_and_goes_through_the_pipeline(dashboard, screen, pictures):
    for card in dashboard.catalogue.cards():
        dashboard.catalogue.save(replace(card, set_name=STARTER_SET))
    page = screen()
    page.get_by_role("button", name="simulated demo").click()
    expect(page.locator(".stamp")).to_have_text("Simulated table")
    page.click("#pick-speed")
    expect(page.locator(".verdict .play")).to_have_count(3)
    assert {play.named_by for play in dashboard.session.sitting.game.rounds[0].plays} == {"camera"}
