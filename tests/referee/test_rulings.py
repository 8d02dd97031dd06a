import pytest

from companion.cards import Category, Copy, Finish
from companion.referee.commands import CheckIn, Concede, CorrectCounts, Objection, Refusal, Stop
from companion.referee.decide import begin
from companion.referee.events import Reason, Witness
from companion.referee.prompt import prompt
from companion.referee.setup import Mode, Setup
from tests.referee.helpers import ANT, DODO, EARTH, HARE, LION, PLAIN, WHALE, Table, animal, trump, unchecked

FULL_ART_LION = animal("full-art lion", 190, 80, 14, 23_000, kind="lion")
TIGER = animal("tiger", 190, 60, 12, 5_000)


def barred(table, card):
    return set(prompt(table.game, card).barred)


def faults(judged):
    return [(each.seat, each.fault) for each in judged.irregularities if each.certain]


@pytest.mark.parametrize(
    ("setup", "objection"),
    [
        (Setup(("A",), 5), Objection.PLAYER_COUNT),
        (Setup(tuple("ABCDEFGHIJK"), 5), Objection.PLAYER_COUNT),
        (Setup(("A", "a "), 5), Objection.PLAYER_NAMES),
        (Setup(("A", "B"), 0), Objection.DECK_SIZE),
        (Setup(("A", "B"), 156), Objection.DECK_SIZE),
        (Setup(("A", "B"), 5, mode=Mode.ULTIMATE, family=True), Objection.FAMILY_ULTIMATE),
        (Setup(("A", "B"), 5, mode=Mode.COMPETITION, family=True, stakes=True), Objection.NO_STAKES),
    ],
)
def test_s1_s4_a_set_up_outside_the_rules_is_refused(setup, objection):
    assert begin(setup) == Refusal(objection)


def test_s1_ten_players_may_hold_155_cards_each():
    assert Table("ABCDEFGHIJ", 155).game.cards_left == (155,) * 10


def test_s2_ultimate_is_competition_with_trump_copies_only():
    table = Table(mode="ultimate")
    assert faults(table.play("weight", trump(LION), HARE)) == [(1, "not_trump")]
    assert (table.chooser, barred(table, DODO)) == ("A", {"weight"})


def test_s3_a_deck_holds_a_card_once_but_its_holo_and_other_designs_differ():
    table = Table()
    assert faults(table.play("weight", LION, HARE)) == []
    assert faults(table.play("weight", trump(LION), ANT)) == []
    assert faults(table.play("weight", FULL_ART_LION, DODO)) == []
    assert faults(table.play("weight", LION, WHALE)) == [(0, "twice_in_deck")]


def test_s4_a_family_deal_allows_doubles_and_no_holos():
    table = Table(family=True)
    table.play("weight", LION, HARE)
    assert faults(table.play("weight", LION, HARE)) == []
    assert faults(table.play("weight", trump(WHALE), ANT)) == [(0, "holo_in_family")]


def test_s4_a_family_deal_is_plain_by_the_tables_word_until_a_holo_turns_up():
    table = Table(family=True)
    assert table.winners("weight", unchecked(LION), unchecked(LION)) == "AB"
    assert table.play("weight", trump(HARE), unchecked(HARE)) == Refusal(Objection.FINISH_UNKNOWN, (1,))


def test_s5_the_table_says_who_chooses_first():
    assert Table("ABC", first=2).chooser == "C"


def test_s6_a_deck_is_learned_only_as_it_is_shown():
    table = Table(cards=2)
    table.play("weight", LION, HARE)
    assert table.game.decks[0].top is None
    table.play("weight", DODO, DODO)
    assert table.game.decks[0].top.card == LION


@pytest.mark.parametrize(
    ("category", "winner"), [("weight", "B"), ("speed", "A"), ("lifespan", "B"), ("population", "C")]
)
def test_r1_the_highest_wins_but_the_lowest_population_and_extinct_is_zero(category, winner):
    assert Table("ABC").winners(category, LION, WHALE, DODO) == winner


def test_r1_values_compare_exactly():
    assert Table().winners("population", animal("a", population=10**17 + 1), animal("b", population=10**17)) == "B"


def test_r2_unknown_loses_to_every_known_value():
    judged = Table().play("population", HARE, ANT)
    assert (judged.verdict.winners, judged.verdict.reason) == ((1,), Reason.ONLY_KNOWN)


def test_r2_if_all_are_unknown_all_tie():
    assert Table().winners("population", HARE, animal("fly", population=None)) == "AB"


def test_r3_earth_leads_whoever_chose_and_whatever_the_category():
    assert Table("ABC").winners("weight", WHALE, EARTH, LION) == "B"


def test_r3_a_chooser_with_earth_names_no_category_and_one_named_is_ignored():
    assert Table().winners(None, EARTH, WHALE) == "A"
    table = Table(mode="competition")
    table.play("weight", LION, HARE)
    assert table.play("weight", EARTH, WHALE).category is None


def test_r3_without_earth_a_category_is_needed():
    assert Table().play(None, LION, HARE) == Refusal(Objection.CATEGORY_MISSING)


def test_r4_a_trump_copy_knocks_out_other_copies_and_designs_of_its_animal():
    assert Table("ABC").winners("weight", LION, trump(LION), FULL_ART_LION) == "B"
    assert Table("ABC").winners("weight", LION, trump(LION), trump(LION)) == "BC"
    assert Table().winners(None, EARTH, trump(EARTH)) == "B"


@pytest.mark.parametrize("finish", [Finish(True, False), Finish(False, True), Finish(None, False)])
def test_r4_holo_or_first_edition_alone_gives_no_advantage(finish):
    assert Table().winners("weight", LION, Copy(LION, finish)) == "AB"


def test_r4_a_trump_does_nothing_against_another_animal_or_when_behind():
    assert Table("ABC").winners("weight", trump(LION), LION, TIGER) == "AC"
    assert Table().winners("weight", trump(animal("cub", 20, kind="lion")), LION) == "B"


def test_r4_an_unchecked_finish_is_asked_about_only_where_it_matters():
    table = Table("ABC")
    assert table.play("weight", unchecked(LION), LION, unchecked(HARE)) == Refusal(Objection.FINISH_UNKNOWN, (0,))
    assert table.winners("weight", unchecked(LION), unchecked(LION), unchecked(WHALE)) == "C"


def test_r4_an_earlier_test_counts_only_where_the_order_shows_the_same_copy():
    early = Table(cards=3)
    early.play("weight", trump(LION), HARE)
    assert early.play("speed", unchecked(LION), LION).objection is Objection.FINISH_UNKNOWN

    come_round = Table(cards=2)
    come_round.play("weight", trump(LION), trump(LION))
    come_round.play("weight", HARE, animal("cat", 4))
    judged = come_round.play("speed", unchecked(LION), unchecked(LION))
    assert [play.holo_by for play in judged.plays] == [Witness.EARLIER] * 2


def test_r4_a_check_in_counts_unless_the_deck_holds_both_copies():
    table = Table(cards=2)
    table.order(CheckIn(0, (trump(LION), Copy(HARE, PLAIN))))
    table.order(CheckIn(1, (trump(LION), Copy(LION, PLAIN))))
    assert table.play("weight", unchecked(LION), unchecked(LION)) == Refusal(Objection.FINISH_UNKNOWN, (1,))


def test_r5_leaders_keep_their_cards_and_equal_values_below_the_best_are_no_tie():
    assert Table("ABC").play("weight", LION, TIGER, HARE).cards_left == (10, 10, 9)
    assert Table("ABC").play("weight", LION, TIGER, WHALE).cards_left == (9, 9, 10)


def test_r5_earth_always_leaves_the_game():
    assert Table().play(None, EARTH, HARE).cards_left == (9, 9)


@pytest.mark.parametrize("mode", ["friendly", "competition"])
def test_t1_after_a_tie_the_first_tied_player_to_the_choosers_left_chooses(mode):
    table = Table("ABCD", mode=mode, first=1)
    table.play("weight", LION, TIGER, HARE, DODO)
    assert table.chooser == "A"


@pytest.mark.parametrize(("rule", "chooser"), [("left_of_chooser", "B"), ("left_of_winner", "D")])
def test_t2_after_a_friendly_win_the_turn_passes_left(rule, chooser):
    table = Table("ABCD", friendly_turn=rule)
    table.play("weight", HARE, DODO, WHALE, LION)
    assert table.chooser == chooser


def test_t3_in_competition_the_winner_chooses():
    table = Table("ABC", mode="competition")
    table.play("weight", HARE, DODO, WHALE)
    assert table.chooser == "C"


def test_the_turn_passes_over_a_player_who_is_out():
    table = Table("ABC", mode="competition")
    table.order(CorrectCounts((5, 1, 5), 0))
    table.play("weight", LION, EARTH, HARE)
    assert table.chooser == "C"


def test_b1_a_chooser_who_won_may_not_repeat_the_category_next_round_only():
    table = Table(mode="competition")
    table.play("weight", LION, HARE)
    assert table.play("weight", WHALE, DODO) == Refusal(Objection.JUST_WON_WITH, (0,), Category.WEIGHT)
    table.play("speed", WHALE, DODO)
    assert barred(table, ANT) == {"speed"}


@pytest.mark.parametrize(
    ("mode", "rule", "cards", "bars"),
    [
        ("competition", "own_pick", (HARE, LION), set()),
        ("competition", "any_win", (HARE, LION), {"weight"}),
        ("competition", "any_win", (HARE, EARTH), set()),
        ("competition", "any_win", (LION, TIGER), set()),
        ("friendly", "any_win", (HARE, LION), set()),
    ],
)
def test_b1_a_new_winner_picks_freely_unless_by_house_rule(mode, rule, cards, bars):
    table = Table(mode=mode, repeat_ban=rule)
    table.play("weight", *cards)
    assert barred(table, DODO) == bars


def tie_with_lion(table, category):
    table.play(category, LION, FULL_ART_LION)
    table.order(CorrectCounts(table.game.cards_left, 0))


def test_b2_with_three_cards_the_last_pick_with_that_animal_is_barred():
    table = Table(cards=3)
    tie_with_lion(table, "weight")
    assert (barred(table, LION), barred(table, FULL_ART_LION), barred(table, HARE)) == ({"weight"}, {"weight"}, set())
    tie_with_lion(table, "speed")
    assert barred(table, LION) == {"speed"}


def test_b2_picks_made_with_more_than_three_cards_do_not_count_but_lost_ones_do():
    table = Table(cards=4, friendly_turn="left_of_winner")
    table.play("weight", LION, WHALE)
    assert barred(table, FULL_ART_LION) == set()
    table.play("lifespan", FULL_ART_LION, DODO)
    assert barred(table, LION) == {"lifespan"}


def test_b2_each_once_bars_every_earlier_pick_until_none_would_be_left():
    table = Table(cards=3, last_three="each_once")
    for category in ("weight", "speed", "lifespan"):
        tie_with_lion(table, category)
    assert barred(table, LION) == {"weight", "speed", "lifespan"}
    tie_with_lion(table, "population")
    assert barred(table, LION) == {"population"}
    tie_with_lion(table, "weight")
    assert barred(table, LION) == {"population", "weight"}


def test_b2_each_once_also_forgets_when_b1_bars_the_last_category():
    table = Table(cards=3, mode="competition", last_three="each_once")
    for category in ("weight", "speed", "lifespan"):
        tie_with_lion(table, category)
    table.play("population", DODO, ANT)
    assert barred(table, LION) == {"lifespan", "population"}


def test_e1_the_last_player_in_wins_even_against_a_last_earth():
    table = Table(cards=2)
    table.play("weight", HARE, LION)
    judged = table.play("weight", EARTH, WHALE)
    assert (judged.verdict.winners, judged.next_chooser, table.result) == ((0,), None, ("B", "last_one_in"))
    assert table.order(Stop()) == Refusal(Objection.GAME_OVER)


@pytest.mark.parametrize(("cards", "winners"), [((EARTH, LION, HARE), "A"), ((EARTH, LION, EARTH), "AC")])
def test_e2_when_nobody_is_in_the_round_decides(cards, winners):
    table = Table("ABC", cards=1)
    table.play(None, *cards)
    assert table.result == (winners, "earth_last")


def test_e3_the_same_final_animal_draws():
    table = Table("ABC", cards=1)
    table.play("weight", LION, HARE, FULL_ART_LION)
    assert table.result == ("AC", "same_final_card")


def test_e3_a_tie_of_different_final_animals_goes_on():
    table = Table(cards=1)
    table.play("weight", LION, TIGER)
    assert (table.result, table.chooser) == (None, "B")


@pytest.mark.parametrize(("rule", "result"), [("holo_wins", ("B", "last_one_in")), ("draw", ("AB", "same_final_card"))])
def test_e3_a_lone_trump_wins_the_final_card_unless_by_house_rule(rule, result):
    table = Table(cards=1, final_card=rule)
    table.play("weight", LION, trump(LION))
    assert table.result == result


def test_e4_when_every_round_ties_for_ever_it_is_a_draw_after_the_lcm_of_the_decks():
    table = Table(family=True)
    table.order(CorrectCounts((4, 6), 0))
    for _ in range(12):
        assert table.result is None
        table.play("weight", LION, LION)
    assert table.result == ("AB", "stalemate")


def test_e4_a_tie_of_cards_that_differ_elsewhere_is_not_dead():
    table = Table(cards=2)
    table.play("weight", HARE, HARE)
    table.play("weight", LION, TIGER)
    assert (table.result, table.game.dead_rounds) == (None, 0)


def test_e5_a_player_may_concede():
    table = Table("ABC")
    table.order(Concede(0))
    assert (table.result, table.chooser) == (None, "B")
    table.order(Concede(2))
    assert table.result == ("B", "conceded")


@pytest.mark.parametrize(("cards", "winners"), [((LION, HARE, DODO), "A"), ((LION, TIGER, DODO), "AB")])
def test_e5_stopping_early_most_cards_wins_and_equal_counts_draw(cards, winners):
    table = Table("ABC")
    table.play("weight", *cards)
    table.order(Stop())
    assert table.result == (winners, "stopped")


def test_irregular_play_is_put_to_the_table_and_recorded_if_allowed():
    table = Table()
    table.play(None, EARTH, HARE)
    assert table.play("weight", EARTH, LION, allow=False).objection is Objection.IRREGULAR
    assert faults(table.play("weight", EARTH, LION)) == [(0, "had_left")]


def test_a_card_out_of_order_is_noticed_once_and_the_deck_is_learned_afresh():
    table = Table(cards=2)
    table.play("weight", LION, TIGER)
    table.play("weight", HARE, HARE)
    assert faults(table.play("speed", HARE, TIGER)) == [(0, "out_of_order")]
    assert faults(table.play("speed", LION, HARE)) == []


def test_a_finish_that_nobody_has_checked_raises_no_warning():
    assert faults(Table(mode="ultimate").play("weight", unchecked(LION), unchecked(HARE))) == []
    table = Table()
    table.play("weight", unchecked(LION), HARE)
    assert faults(table.play("weight", unchecked(LION), DODO)) == []
    assert faults(table.play("weight", unchecked(LION), ANT)) == [(0, "twice_in_deck")]


def test_the_table_may_overrule_a_verdict():
    judged = Table(mode="competition").play("weight", LION, HARE, overruled=(1,))
    assert (judged.verdict.reason, judged.cards_left, judged.next_chooser) == (Reason.OVERRULED, (9, 10), 1)
