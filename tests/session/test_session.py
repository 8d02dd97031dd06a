from dataclasses import replace

import pytest

from companion.cards import STARTER_SET, Category, Stat
from companion.draft import CROP, Entry
from companion.errors import UserError
from companion.referee.commands import Concede, Objection
from companion.referee.events import Ending, Play
from companion.referee.setup import Mode, Setup
from companion.session.session import Session, StaleError
from companion.storage.database import StorageError
from companion.storage.games import Arrangement
from companion.storage.players import guests
from tests.referee.helpers import DODO, EARTH, HARE, LION, PLAIN, WHALE


class Evening:
    def __init__(self, database, names=("North", "South"), arrangement=Arrangement(), **setup):
        self.now = 0
        self.session = Session(database, clock=lambda: self.now)
        self.session.start(Setup(names, 3, **setup), guests(names), arrangement)

    @property
    def sitting(self):
        return self.session.sitting

    def lay(self, seat, card, **entry):
        self.session.amend(self.sitting.draft.with_entry(Entry(Play(seat, card), **entry)))

    def play(self, category, *cards):
        for seat, card in enumerate(cards):
            self.lay(seat, card)
        self.session.pick(Category(category))

    def change(self, **draft):
        self.session.amend(replace(self.sitting.draft, **draft))


@pytest.fixture
def evening(database):
    return Evening(database)


def test_cards_and_category_may_arrive_in_any_order(evening):
    evening.lay(1, HARE)
    evening.session.pick(Category.WEIGHT)
    assert not evening.sitting.verdict
    evening.lay(0, LION)
    assert evening.sitting.game.cards_left == (3, 2)


def test_only_the_choosers_earth_does_without_a_category(evening):
    evening.lay(1, EARTH)
    evening.lay(0, LION)
    assert evening.sitting.hides(1)
    assert not evening.sitting.verdict
    evening.lay(0, EARTH)
    assert evening.sitting.question.objection is Objection.FINISH_UNKNOWN


def test_a_pick_that_the_choosers_card_turns_out_to_bar_is_dropped_with_its_reason(database):
    evening = Evening(database, mode=Mode.COMPETITION)
    evening.play("weight", LION, HARE)
    evening.play("speed", WHALE, DODO)
    evening.session.pick(Category.WEIGHT)
    evening.lay(0, LION)
    assert evening.sitting.draft.category is None
    assert "last three cards" in evening.sitting.notice


def test_a_restart_finds_the_game_where_it_stood(evening, database):
    evening.play("weight", LION, HARE)
    evening.play("speed", DODO, WHALE)
    evening.session.undo()
    restarted = Session(database)
    restarted.resume(restarted.games.latest())
    assert restarted.sitting.game == evening.sitting.game
    restarted.redo()
    assert restarted.sitting.game.cards_left == (2, 2)


def test_an_undone_round_waits_to_be_asked_and_a_new_step_ends_redo(evening):
    evening.play("weight", LION, DODO)
    evening.session.undo()
    evening.lay(1, WHALE)
    assert (evening.sitting.game.rounds, evening.sitting.can_redo) == ((), True)
    evening.change(paused=False)
    assert (evening.sitting.game.cards_left, evening.sitting.can_redo) == ((2, 3), False)


def test_a_step_is_stale_after_an_undo_and_redo(evening):
    evening.play("weight", LION, HARE)
    step = evening.sitting.step
    evening.session.undo()
    evening.session.redo()
    with pytest.raises(StaleError), evening.session.at(step):
        pass


def test_editing_a_card_changes_no_past_round_but_counts_when_the_round_is_judged_again(evening):
    evening.play("weight", LION, HARE)
    evening.session.catalogue.save(replace(HARE, weight=Stat(LION.weight.value * 2)))
    assert evening.session.games.load(evening.sitting.logged.id).game.rounds[0].play_of(1).card == HARE
    evening.session.undo()
    evening.change(paused=False)
    assert evening.sitting.verdict.verdict.winners == (1,)


@pytest.mark.parametrize(("set_name", "views"), [("Ours", 2), (STARTER_SET, 1)])
def test_a_corrected_reading_becomes_a_view_until_it_is_undone_and_never_of_a_starter_card(evening, set_name, views):
    catalogue = evening.session.catalogue
    catalogue.save(replace(LION, set_name=set_name))
    catalogue.add_view(LION.id, b"first")
    evening.lay(0, LION, pictures={CROP: b"second"}, teaches=True)
    evening.lay(1, HARE)
    evening.session.pick(Category.WEIGHT)
    assert len(catalogue.views(LION.id)) == views
    evening.session.undo()
    assert len(catalogue.views(LION.id)) == 1


def test_a_concession_in_mid_round_lets_the_others_be_judged(database):
    evening = Evening(database, names=("North", "East", "South"))
    evening.play("weight", LION, HARE)
    evening.session.order(Concede(2))
    assert evening.sitting.game.cards_left == (3, 2, 0)


def test_ultimate_asks_about_unchecked_cards_unless_the_decks_are_trusted(database):
    evening = Evening(database, mode=Mode.ULTIMATE)
    evening.play("weight", LION, HARE)
    assert evening.sitting.question.objection is Objection.ULTIMATE_UNCHECKED
    evening.session.arrange(Arrangement(trust_decks=True))
    assert evening.sitting.verdict.play_of(0).finish != PLAIN


def test_the_time_limit_lets_a_picked_round_finish_and_undoing_it_lifts_the_limit(database):
    evening = Evening(database, arrangement=Arrangement(time_limit_min=5))
    evening.play("weight", LION)
    evening.now = 301
    evening.session.tick()
    evening.lay(1, HARE)
    evening.session.tick()
    assert (evening.sitting.game.outcome.winners, evening.sitting.game.outcome.ending) == ((0,), Ending.TIME_UP)
    evening.session.undo()
    evening.session.tick()
    assert evening.sitting.game.outcome is None


def test_a_new_arrangement_is_stored_without_replaying_the_game(evening):
    game = evening.sitting.game
    evening.session.arrange(Arrangement(time_limit_min=5))
    assert evening.sitting.game is game
    assert evening.session.games.load(evening.sitting.logged.id) == evening.sitting.logged


def test_a_full_disk_is_named_and_the_game_stands_as_it_was(evening, database):
    evening.lay(0, LION, pictures={CROP: bytes(1_000_000)})
    evening.lay(1, HARE)
    before = evening.sitting
    database.query("PRAGMA max_page_count = 1")  # SQLite's own way to report a full disk
    with pytest.raises(StorageError, match="disk is full"):
        evening.session.pick(Category.WEIGHT)
    assert evening.sitting is before
    database.query("PRAGMA max_page_count = 100000")
    evening.session.pick(Category.WEIGHT)
    assert evening.session.games.load(before.logged.id).game.cards_left == (3, 2)


def test_the_start_of_a_game_cannot_be_undone(evening):
    with pytest.raises(UserError, match="nothing to undo"):
        evening.session.undo()
