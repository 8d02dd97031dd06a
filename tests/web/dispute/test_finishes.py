import json

import pytest

from companion.cards import Category, Finish
from companion.draft import CROP, Draft, Entry
from companion.referee.events import Play, Witness
from companion.referee.setup import Mode
from companion.simulation.sheen import Trouble
from companion.storage.finishes import Calibrated, calibration, stamp_place
from companion.storage.games import Arrangement, Way
from companion.watcher.tilt import STAMP_PATIENCE_S, TILT_PATIENCE_S, Target, TiltCheck
from companion.web.access import COOKIE
from companion.web.pairing import Role
from companion.web.showing import Showing
from recognition.photos import to_jpeg
from recognition.stamp import point_to_stamp
from recognition.types import Frame
from tests.web.dispute.helpers import STAMP_AT, clip, design, feed, held_still, meet, pictured_card, tap


@pytest.fixture
def twins(dashboard):
    card = pictured_card(dashboard)
    meet(dashboard, card, card)
    return card


def play_at(dashboard, seat):
    return dashboard.session.sitting.draft.entries[seat].play


class Listener:
    def __init__(self):
        self.now, self.findings, self.announced = 0.0, [], 0

    def check(self, stamp_place=None):
        return TiltCheck(Target(design(), stamp_place), None, self, self.announce, lambda: self.now)

    def play(self, check, frames):
        start = self.now
        for frame in frames:
            self.now = start + frame.time + 0.125
            check.see(Frame(frame.image, self.now), None)

    def announce(self):
        self.announced += 1

    def waiting(self):
        return True

    def hear(self, finding):
        self.findings.append(finding)


def test_a_finish_that_cannot_be_seen_times_out_as_unsure_and_never_as_plain():
    listener = Listener()
    check, empty = listener.check(), clip()[0].image * 0
    listener.play(check, [Frame(empty, tick / 64) for tick in range(64)])
    assert not check.done
    assert listener.announced == 8
    listener.play(check, [Frame(empty, TILT_PATIENCE_S)])
    assert check.done
    assert [(each.finish, each.pictures) for each in listener.findings] == [(Finish(), {})]


def test_a_far_holo_is_asked_closer_and_its_stamp_stays_unchecked():
    listener = Listener()
    check = listener.check(point_to_stamp(design(stamp=True), STAMP_AT))
    far = clip(holo=True, stamp=True, card_width_px=110)
    listener.play(check, far)
    assert "closer" in check.advice
    assert not check.done
    listener.play(check, [Frame(far[-1].image, STAMP_PATIENCE_S)])
    assert [each.finish for each in listener.findings] == [Finish(holo=True), Finish()]


def test_a_plain_card_in_a_glossy_sleeve_under_a_lamp_is_never_holo(dashboard, twins):
    tap(dashboard, 0, "tilt")
    feed(dashboard, clip(troubles=(Trouble.GLARE, Trouble.WARM_LAMP)))
    assert "loop" in dashboard.session.sitting.draft.entries[0].pictures
    assert not play_at(dashboard, 0).finish.holo


@pytest.mark.parametrize("meanwhile", ["answered", "swapped", "afresh", "new game", "other test", "stopped"])
def test_a_result_reaches_only_the_card_that_it_was_started_for(dashboard, twins, meanwhile):
    tap(dashboard, 0, "tilt")
    check = dashboard.watcher.task
    if meanwhile == "answered":
        tap(dashboard, 0, "answer", answer="trump")
        assert dashboard.watcher.task is None
    elif meanwhile == "swapped":
        dashboard.lay(0, twins)
    elif meanwhile == "afresh":
        dashboard.session.amend(Draft({seat: Entry(Play(seat, twins)) for seat in (0, 1)}, Category.WEIGHT))
    elif meanwhile == "new game":
        meet(dashboard, twins, twins)
    elif meanwhile == "other test":
        tap(dashboard, 1, "tilt")
    else:
        dashboard.post("/camera/release")
    before = dashboard.session.sitting.draft
    feed(dashboard, clip(), check)
    assert check.done
    assert dashboard.session.sitting.draft == before


def test_a_stale_answer_does_not_count(dashboard, twins):
    assert tap(dashboard, 0, "answer", answer="plain", card="another").status_code == 400
    assert tap(dashboard, 0, "answer", answer="plain", step="0.0").status_code == 409
    assert tap(dashboard, 0, "answer", answer="shiny").status_code == 400
    assert dashboard.post("/dispute/round/all-trumps", card=twins.id).status_code == 400
    assert play_at(dashboard, 0).finish == Finish()


def test_the_table_adds_the_stamp_and_an_unsure_retest_takes_nothing_away(dashboard):
    card = pictured_card(dashboard, stamp_known=False)
    meet(dashboard, card, card)
    tap(dashboard, 0, "tilt")
    feed(dashboard, clip(holo=True))
    evidence = dashboard.session.sitting.draft.entries[0].pictures
    tap(dashboard, 0, "tilt")
    feed(dashboard, clip(exposure=0.1))
    tap(dashboard, 0, "answer", answer="trump")
    assert dashboard.session.sitting.draft.entries[0].pictures == evidence
    assert play_at(dashboard, 0) == Play(0, card, Finish(True, True), holo_by=Witness.CAMERA, stamp_by=Witness.TABLE)


def test_overhead_the_copy_in_the_seats_own_zone_is_tested(dashboard):
    card = pictured_card(dashboard, stamp_known=False)
    zones = {seat: ((x, 0), (x + 0.5, 0), (x + 0.5, 1), (x, 1)) for seat, x in enumerate((0, 0.5))}
    meet(dashboard, card, card, arrangement=Arrangement(Way.OVERHEAD, zones))
    frames = clip(holo=True, size=(640, 360), card_width_px=150, centre=(480, 180), other_copy=(160, 180))
    for seat in (0, 1):
        tap(dashboard, seat, "tilt")
        feed(dashboard, frames)
    assert [play_at(dashboard, seat).finish.holo for seat in (0, 1)] == [None, True]


def test_in_show_mode_the_tested_card_is_not_taken_for_the_next_play(dashboard):
    card = pictured_card(dashboard, stamp_known=False)
    meet(dashboard, card, card, arrangement=Arrangement(Way.SHOW))
    tap(dashboard, 1, "answer", answer="trump")
    tap(dashboard, 0, "tilt")
    feed(dashboard, clip())
    assert dashboard.session.sitting.verdict.verdict.winners == (1,)
    assert "until the tested card is put down" in dashboard.client.get("/play").text
    feed(dashboard, [Frame(clip()[0].image * 0, 5)])
    assert dashboard.watcher.task is None


def test_a_card_with_no_reference_is_followed_by_its_crop(dashboard):
    card, dashboard.watcher.camera = dashboard.card("Wren"), "browser"
    meet(dashboard, card, card)
    assert "no picture" in tap(dashboard, 0, "tilt").json["message"]
    draft = dashboard.session.sitting.draft
    dashboard.session.amend(draft.with_entry(Entry(Play(0, card), {CROP: to_jpeg(design())})))
    tap(dashboard, 0, "tilt")
    feed(dashboard, clip())
    assert play_at(dashboard, 0).finish.holo is False


def test_what_is_known_says_where_it_came_from(dashboard):
    card = dashboard.card("Wren", holo_only=True)
    meet(dashboard, card, card)
    assert "From a holo-only design" in dashboard.client.get("/play").text


def test_a_secret_card_stays_secret_in_a_reopened_round(dashboard):
    dashboard.start()
    cards = [dashboard.card("Wren"), dashboard.card("Okapi")]
    entries = {seat: Entry(Play(seat, card), {CROP: b"picture"}) for seat, card in enumerate(cards)}
    dashboard.session.amend(Draft(entries, paused=True))
    assert "okapi" not in dashboard.client.get("/play").text.lower()
    assert [dashboard.client.get(f"/dispute/round/{seat}/pictures/crop").status_code for seat in (0, 1)] == [200, 404]
    assert tap(dashboard, 1, "answer", answer="plain").status_code == 400


def test_ultimate_can_trust_the_decks(dashboard):
    meet(dashboard, dashboard.card("Okapi", weight=9), dashboard.card("Wren"), mode=Mode.ULTIMATE)
    dashboard.post("/dispute/round/trust")
    assert [play.finish for play in dashboard.session.sitting.verdict.plays] == [Finish(), Finish()]


def test_spectators_see_and_cannot_act(dashboard, twins):
    guest = dashboard.client.application.test_client()
    guest.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    guest.set_cookie(COOKIE, dashboard.household.pairing.keys[Role.SPECTATOR])
    page = guest.get("/play").text
    assert "Not checked" in page
    assert "Tilt test" not in page
    fields = {"step": dashboard.session.sitting.step, "card": twins.id, "answer": "plain"}
    assert guest.post("/dispute/round/0/answer", data=fields).status_code == 403
    for seat in (0, 1):
        tap(dashboard, seat, "answer", answer="plain")
    page = guest.get("/games/1/rounds/1").text
    assert "chooses next" in page
    assert "Challenge" not in page


def test_any_past_round_opens_and_only_the_latest_is_challenged(dashboard):
    heavy, light = dashboard.card("Okapi", weight=9), dashboard.card("Wren")
    meet(dashboard, heavy, light, deck_size=2)
    dashboard.lay(0, dashboard.card("Vole"))
    dashboard.lay(1, dashboard.card("Yak", speed=0))
    dashboard.session.pick(Category.SPEED)
    first, last = (dashboard.client.get(f"/games/1/rounds/{number}").text for number in (1, 2))
    assert ("Next round" in first, "Challenge" in first, "No finish mattered" in first) == (True, False, True)
    assert ("Next round" in last, "Challenge" in last, "North wins the game!" in last) == (False, True, True)
    for missing in ("1/rounds/0", "1/rounds/3", "2/rounds/1"):
        assert dashboard.client.get(f"/games/{missing}").status_code == 404


def test_loose_cards_are_ten_at_most_and_leave_the_game_alone(dashboard, twins):
    before, earth = dashboard.session.sitting, dashboard.card("Earth", earth=True)
    statuses = [dashboard.post("/dispute/cards", card=card.id).status_code for card in [earth, *[twins] * 10]]
    assert statuses == [303] * 10 + [400]
    assert "Card 1 wins!" in dashboard.client.get("/dispute").text
    assert [dashboard.post("/dispute/remove/0", step="0").status_code for _ in range(2)] == [204, 400]
    assert "Pick the category" in dashboard.client.get("/dispute").text
    assert dashboard.session.sitting is before


def test_a_card_that_is_held_up_joins_the_dispute(dashboard):
    card = pictured_card(dashboard)
    dashboard.post("/dispute/show")
    feed(dashboard, held_still())
    assert card.name in dashboard.client.get("/dispute").text
    assert dashboard.client.get("/dispute/loose/0/pictures/crop").mimetype == "image/jpeg"


def test_an_abandoned_showing_gives_the_camera_back():
    times = iter((0, 1, 100))
    showing = Showing("settling a dispute", print, lambda: next(times))
    for done in (False, True):
        showing.see(None, None)
        assert showing.done is done


@pytest.mark.slow
def test_calibration_says_when_the_cards_cannot_be_told_apart(dashboard, twins):
    def tilt(sample, frames):
        dashboard.post(f"/calibration/{sample}", card=twins.id)
        feed(dashboard, frames)
        return calibration(dashboard.household.settings)

    assert tilt("holo", clip()) is None
    assert tilt("plain", clip(exposure=0.1)) is None  # a failed try proves nothing
    assert tilt("plain", clip()) == Calibrated(None)
    assert "cannot tell the two apart" in dashboard.client.get("/calibration").text
    assert "could not tell" in tap(dashboard, 0, "tilt").json["message"]

    tilt("holo", clip(holo=True))
    assert tilt("plain", clip()).limits
    dashboard.post("/calibration/clear")
    assert calibration(dashboard.household.settings) is None


def test_a_stamp_from_a_set_file_is_checked_before_use(dashboard, twins):
    good = json.loads(dashboard.catalogue.set_fact("Ours", "stamp"))
    assert stamp_place(dashboard.catalogue, "Ours")
    faults = ({"version": 2}, {"left": 10**9}, {"tap_x": 300}, {"patch": "aGVsbG8="}, {"patch": "?"}, {"top": "1"})
    for bad in (None, [], *(good | fault for fault in faults), good | {"patch": good["patch"][:80]}):
        dashboard.catalogue.put_set_fact("Ours", "stamp", json.dumps(bad))
        assert stamp_place(dashboard.catalogue, "Ours") is None


def test_the_stamp_is_learned_from_a_copy_that_is_held_up(dashboard):
    card = pictured_card(dashboard, stamp_known=False)
    dashboard.post("/sets/stamp/show", card=card.id)
    feed(dashboard, held_still(stamp=True))
    assert dashboard.post("/sets/stamp", card=card.id, picture="held-7", across=17, down=45).status_code == 400
    assert dashboard.post("/sets/stamp", card=card.id, picture="held-1", across=17, down=45).status_code == 204
    assert stamp_place(dashboard.catalogue, "Ours")
    dashboard.post("/sets/stamp/forget", card=card.id)
    assert stamp_place(dashboard.catalogue, "Ours") is None
