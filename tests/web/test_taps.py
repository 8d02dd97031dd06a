"""The game's routes, without a browser."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.cards import STARTER_SET, Category
from companion.referee.setup import Mode
from companion.storage.players import ANIMALS, COLOURS, Players

SETUP = {
    "name": ["North", "", "South"],
    "colour": list(COLOURS[:3]),
    "animal": list(ANIMALS[:3]),
    "mode": "friendly",
    "way": "tap",
    "starts": "youngest",
    "first": "2",
    "deck_size": "3",
    "friendly_turn": "left_of_chooser",
    "repeat_ban": "own_pick",
    "last_three": "each_once",
    "final_card": "draw",
    "prize": "none",
}


def play(dashboard, category, *cards):
    for seat, card in enumerate(cards):
        dashboard.post(f"/play/seats/{seat}", card=card.id)
    return dashboard.post("/play/category", category=category)


def table(dashboard):
    return dashboard.client.get("/play").text


def test_set_up_skips_empty_rows_deals_a_family_pile_and_remembers_the_players(dashboard):
    dashboard.post("/new", **SETUP, family="on", pool="31", time_limit="20")
    sitting = dashboard.session.sitting
    assert (sitting.game.cards_left, sitting.game.chooser, sitting.minutes_left) == ((15, 15), 1, 20)
    dashboard.post("/new", **SETUP | {"name": [" south", "NORTH", ""], "first": "0"})
    assert [each.id for each in dashboard.session.sitting.logged.players] == [
        each.id for each in sitting.logged.players
    ][::-1]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": ["North", "", ""]}, "2 to 10 players"),
        ({"name": ["North", "north", "East"]}, "name of their own"),
        ({"name": ["N" * 41, "", "South"]}, "1 to 40 letters"),
        ({"deck_size": "ten"}, "whole number from 1 to 155"),
        ({"first": "1"}, "Pick a player"),
        ({"mode": "ultimate", "family": "on", "pool": "20"}, "cannot be Ultimate"),
        ({"colour": ['"><b>'] * 3}, "from the lists"),
    ],
)
def test_a_bad_set_up_names_its_cause(dashboard, fields, cause):
    response = dashboard.post("/new", **SETUP | fields)
    assert (response.status_code, dashboard.session.sitting) == (400, None)
    assert cause in response.json["message"]
    assert Players(dashboard.database).everyone() == []


def test_a_further_player_is_offered_a_colour_that_nobody_has(dashboard):
    dashboard.post("/new", **SETUP)
    offered = re.findall(r'class="player-row (\w+)"', dashboard.client.get("/new").text)
    assert (offered[:3], len(set(offered))) == (["red", "green", "blue"], 10)


def test_a_rematch_passes_the_start_on_and_puts_nothing_at_stake(dashboard):
    dashboard.start(mode=Mode.COMPETITION, stakes=True)
    dashboard.post("/games/1/rematch")
    setup = dashboard.session.sitting.game.setup
    assert (setup.mode, setup.first, setup.stakes) == (Mode.COMPETITION, 1, False)


def test_of_two_tablets_that_tap_at_once_one_counts_and_the_other_is_told(dashboard):
    dashboard.start()
    step, app = dashboard.session.sitting.step, dashboard.client.application
    with ThreadPoolExecutor() as pool:
        taps = {
            category: pool.submit(app.test_client().post, "/play/category", data={"step": step, "category": category})
            for category in ("weight", "speed")
        }
    answers = {tap.result().status_code: (category, tap.result()) for category, tap in taps.items()}
    assert dashboard.session.sitting.draft.category == answers[204][0]
    assert "did not count" in answers[409][1].json["message"]


def test_a_stale_tablet_gets_409_and_the_current_view(dashboard):
    dashboard.start()
    stale = dashboard.session.sitting.step
    play(dashboard, "weight", dashboard.card("Lion", 190), dashboard.card("Hare", 4))
    response = dashboard.post("/play/category", category="speed", step=stale)
    assert (response.status_code, dashboard.session.sitting.draft.category) == (409, None)
    assert "North wins!" in response.json["view"]


def test_other_cards_stay_hidden_until_the_category_is_picked(dashboard):
    dashboard.start(("North", "East", "South"))
    dashboard.post("/play/seats/1", card=dashboard.card("Hare").id)
    assert "hare" not in table(dashboard).lower()
    dashboard.post("/play/category", category="speed")
    assert "Hare" in table(dashboard)


def test_for_population_the_lowest_wins_in_the_verdict_the_bars_and_the_past_rounds(dashboard):
    dashboard.start()
    play(dashboard, "population", dashboard.card("Lion", population=20_000), dashboard.card("Tiger", population=5_000))
    page = table(dashboard)
    assert "South wins!" in page
    assert [float(width) for width in re.findall(r'class="meter".*?width: ([\d.]+)%', page)] == [25, 100]
    assert "Tiger is the rarest" in dashboard.client.get("/play/more").text


def test_a_barred_category_shows_why_and_is_refused_with_its_rule(dashboard):
    dashboard.start(mode=Mode.COMPETITION)
    play(dashboard, "weight", dashboard.card("Lion", 190), dashboard.card("Hare", 4))
    assert "Just won with it" in table(dashboard)
    assert "B1" in dashboard.post("/play/category", category="weight").json["message"]


def test_imperial_values_stand_beside_the_printed_ones(dashboard):
    dashboard.start()
    play(dashboard, "weight", dashboard.card("Lion", 190), dashboard.card("Hare", 4))
    assert "419 lb" not in table(dashboard)
    dashboard.post("/settings", units="imperial")
    assert re.search(r"190 kg\s*<small>419 lb", table(dashboard))


def test_starter_cards_are_offered_only_when_asked_for(dashboard):
    dashboard.start()
    starter = dashboard.card("Lion", set_name=STARTER_SET)
    assert starter.id not in dashboard.client.get("/play/seats/0?letters=lion").text
    assert starter.id in dashboard.client.get(f"/play/seats/0?letters=LÍO&set={STARTER_SET}").text


def test_counts_are_corrected_without_starting_again(dashboard):
    dashboard.start()
    dashboard.post("/play/counts", count=["7", "4"], seat="1")
    play(dashboard, "weight", dashboard.card("Lion", 190), dashboard.card("Hare", 4))
    assert dashboard.session.sitting.game.cards_left == (7, 3)
    assert dashboard.post("/play/counts", count=["0", "0"], seat="1").status_code == 400


def test_irregular_play_is_asked_about_and_may_be_taken_back_or_allowed(dashboard):
    dashboard.start(deck_size=5)
    hare = dashboard.card("Hare", 4)
    play(dashboard, "weight", dashboard.card("Lion", 190), hare)
    play(dashboard, "weight", dashboard.card("Bear", 300), hare)
    assert "had already left the game" in table(dashboard)
    dashboard.post("/play/seats/1/take-back")
    assert (dashboard.session.sitting.question, dashboard.session.sitting.draft.category) == (None, Category.WEIGHT)
    dashboard.post("/play/seats/1", card=hare.id)
    dashboard.post("/play/allow")
    assert dashboard.session.sitting.verdict.irregularities


def test_no_route_fails_on_an_empty_or_senseless_form(dashboard):
    dashboard.start()
    app = dashboard.client.application
    for rule in app.url_map.iter_rules():
        if (
            rule.endpoint.split(".")[0] in ("play", "seats", "corrections", "setup", "camera")
            and "POST" in rule.methods
        ):
            path = app.url_map.bind("localhost").build(rule.endpoint, dict.fromkeys(rule.arguments, 99), method="POST")
            for value in ("", "-1", "9" * 5000, "[[["):
                fields = dict.fromkeys(("seat", "card", "category", "winner", "count", "way", "zones", "camera"), value)
                assert dashboard.post(path, **fields).status_code < 500, path
