"""Owns the game in play under one lock. Every step is committed before anyone hears of it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from companion.cards import Category
from companion.draft import Draft
from companion.errors import UserError
from companion.referee.commands import Command, PlayRound, Refusal, Stop
from companion.referee.decide import Decision, begin, decide
from companion.referee.events import Ending, Event
from companion.referee.setup import Setup
from companion.seating import Zone
from companion.session.changes import Changes
from companion.session.drafting import draft_of, learn_from, refreshed, submit, unlearn
from companion.session.lookout import Lookout
from companion.session.scribe import Scribe
from companion.session.sitting import Sitting
from companion.storage.catalogue import Catalogue
from companion.storage.database import Database, StorageError
from companion.storage.games import Arrangement, GameLog, LoggedGame, Way
from companion.storage.ledger import Ledger
from companion.storage.players import Player
from companion.wording.refusals import explain_refusal
from recognition.scene import Scene


class StaleError(UserError):
    """The game moved on before this tap arrived."""


class Session:
    def __init__(self, database: Database, clock: Callable[[], float] = time.monotonic) -> None:
        self.database = database
        self.catalogue = Catalogue(database)
        self.games = GameLog(database)
        self.changes = Changes()
        self.sitting: Sitting | None = None
        self.lock = threading.RLock()  # always taken before the database's own
        self._moves = count()
        self._scribe = Scribe(database, clock)
        self._lookout = Lookout(self.catalogue)

    @property
    def zones(self) -> dict[int, Zone]:
        return dict(self._lookout.zones)

    def start(self, setup: Setup, players: Sequence[Player], arrangement: Arrangement, simulated: bool = False) -> None:
        with self.lock:
            self.resume(self.games.begin(_accepted(begin(setup), setup), players, arrangement, simulated))

    def resume(self, game_id: int | None) -> None:
        """Takes up a logged game where it stood, or with None leaves the table empty."""
        with self.lock:
            logged = None if game_id is None else self.games.load(game_id)
            if logged is None:
                self._show(None)
                return
            self._scribe.take_up(logged)
            self._lookout.look_afresh(logged)
            self._stand_at(logged, Draft())

    @contextmanager
    def at(self, step: str | None = None) -> Iterator[Sitting]:
        """Holds the game still for a command that was made against `step`, or against whatever is current."""
        with self.lock:
            if self.sitting is None:
                raise StaleError("No game is being played.")
            if step not in (None, self.sitting.step):
                raise StaleError("The game had already moved on, so that tap did not count. This is where it stands.")
            yield self.sitting

    def pick(self, category: Category) -> None:
        with self.at() as sitting:
            if sitting.draft.category:
                raise StaleError(f"{sitting.draft.category.capitalize()} was picked first, so that tap did not count.")
            if barred := sitting.draft.prompt(sitting.game).barred.get(category):
                raise UserError(explain_refusal(barred, sitting.game.setup))
            self.amend(replace(sitting.draft, category=category, paused=False))

    def amend(self, draft: Draft) -> None:
        """Takes a changed draft, and judges it as soon as it is complete."""
        with self.at() as sitting:
            game, notice = sitting.game, ""
            if game.outcome:
                raise StaleError("The game is already over.")
            draft = refreshed(draft, self.catalogue)
            if draft.category and (barred := draft.prompt(game).barred.get(draft.category)):
                draft, notice = replace(draft, category=None), explain_refusal(barred, game.setup)
            decision = submit(draft, sitting.logged) if draft.complete(game) and not draft.paused else None
            if isinstance(decision, tuple):
                with self.database.transaction():
                    learn_from(draft, self.catalogue)
                    crops = {seat: entry.pictures for seat, entry in draft.entries.items()}
                    logged = self._scribe.append(sitting.logged, decision, crops)
                self._lookout.round_judged(logged)
                self._stand_at(logged, Draft())
            else:
                draft = draft.pinned() if decision else draft
                self._show(replace(sitting, draft=draft, question=decision, notice=notice))

    def order(self, command: Command) -> None:
        """Anything but a round: a check-in, corrected counts, a concession or a stop."""
        with self.at() as sitting:
            events = _accepted(decide(sitting.game, command), sitting.game.setup)
            logged = self._scribe.append(sitting.logged, events, {})
            still_in = {seat: entry for seat, entry in sitting.draft.entries.items() if seat in logged.game.seats_in}
            category = sitting.draft.category if logged.game.chooser == sitting.game.chooser else None
            self._stand_at(logged, Draft())
            if not logged.game.outcome:
                self.amend(replace(sitting.draft, entries=still_in, category=category))

    def overrule(self, winners: Sequence[int]) -> None:
        with self.at() as sitting:
            judged = sitting.verdict
            if judged is None or not winners:
                raise UserError("Name at least one winner." if judged else "There is no verdict to overrule.")
            before = replace(sitting.logged, steps=sitting.logged.steps[:-1])
            command = PlayRound(judged.category, judged.plays, allow_irregular=True, overruled=tuple(winners))
            events = _accepted(decide(before.game, command), before.game.setup)
            with self.database.transaction():
                notice = self._take_back_prize(sitting)
                logged = self._scribe.append(before, events, self.games.crops(sitting.logged.steps[-1].id))
            self._stand_at(logged, Draft(), notice)

    def undo(self) -> None:
        """An undone round comes back as a paused draft, to be changed, challenged or played afresh."""
        with self.at() as sitting:
            *earlier, undone = sitting.logged.steps
            if not earlier:
                raise UserError("There is nothing to undo.")
            draft = draft_of(sitting.verdict, self.games.crops(undone.id)) if sitting.verdict else Draft()
            logged = replace(sitting.logged, steps=tuple(earlier))
            with self.database.transaction():
                if sitting.game.outcome and sitting.game.outcome.ending is Ending.TIME_UP:
                    logged = self._scribe.arrange(logged, replace(logged.arrangement, time_limit_min=None))
                draft = unlearn(draft, self.catalogue)
                notice = self._take_back_prize(sitting)
                self._scribe.move(logged)
            self._lookout.consume()
            self._stand_at(logged, draft, notice)

    def redo(self) -> None:
        with self.at() as sitting:
            step = self.games.undone(sitting.logged.id, sitting.logged.steps[-1])
            if step is None:
                raise UserError("There is nothing to redo.")
            with self.database.transaction():
                learn_from(sitting.draft if sitting.draft.paused else Draft(), self.catalogue)
                logged = self._scribe.move(sitting.logged.then(step))
            self._lookout.consume()
            self._stand_at(logged, Draft())

    def arrange(self, arrangement: Arrangement) -> None:
        with self.at() as sitting:
            before, logged = sitting.logged.arrangement, self._scribe.arrange(sitting.logged, arrangement)
            self._show(replace(sitting, logged=logged, sights={}, zones_placed=0))
            if (before.way, before.zones) != (arrangement.way, arrangement.zones) or not arrangement.zones:
                self._lookout.look_afresh(logged, cards_are_new=bool(arrangement.zones) and not before.zones)
            if not logged.game.outcome:
                self.amend(sitting.draft.pinned() if before.way is not arrangement.way else sitting.draft)

    def see(self, scene: Scene) -> None:
        with self.lock:
            sitting = self.sitting
            if sitting is None or sitting.game.outcome or sitting.way is Way.TAP:
                return
            report = self._lookout.observe(scene, sitting)
            seen = replace(sitting, sights=report.sights, zones_placed=report.zones_placed)
            self._show(seen, announce=seen.camera_news != sitting.camera_news)
            draft = report.draft
            if report.token and not draft.category and not draft.paused:
                draft = replace(draft, category=report.token)
            try:
                if report.zones is not None:
                    self.arrange(replace(sitting.logged.arrangement, zones=report.zones))
                elif self.zones != sitting.logged.arrangement.zones:  # they followed a bump
                    followed = replace(sitting.logged.arrangement, zones=self.zones)
                    self._show(seen := replace(seen, logged=self._scribe.arrange(sitting.logged, followed)))
                if draft is not sitting.draft:
                    self.amend(draft)
            except StorageError as error:
                self._show(replace(seen, draft=replace(draft.pinned(), paused=True), notice=str(error)))

    def look_away(self) -> None:
        """The camera is busy elsewhere. The cards that it had named stay."""
        with self.lock:
            if (sitting := self.sitting) and sitting.sights:
                self._show(replace(sitting, draft=sitting.draft.pinned(), sights={}))

    def lose_sight(self) -> None:
        """The camera is gone or changed, so nothing that it was following can be followed further."""
        with self.lock:
            self.look_away()
            if self.sitting:
                self._lookout.lose_sight(self.sitting.logged)

    def tick(self) -> None:
        """Keeps the time limit. A round whose category has been picked is played out first."""
        with self.lock:
            sitting = self.sitting
            if sitting is None or sitting.game.outcome:
                return
            minutes_left = self._scribe.minutes_left(sitting.logged)
            if minutes_left == 0 and not sitting.draft.category:
                self.order(Stop(time_up=True))
            elif minutes_left != sitting.minutes_left:
                self._show(replace(sitting, minutes_left=minutes_left))

    def _take_back_prize(self, sitting: Sitting) -> str:
        """For a result that no longer stands. Returns what to tell the table."""
        reversed_transfers = Ledger(self.database).reopen(sitting.logged.id) if sitting.game.outcome else 0
        return "That game's prize was reversed, so hand it back." if reversed_transfers else ""

    def _stand_at(self, logged: LoggedGame, draft: Draft, notice: str = "") -> None:
        head = logged.steps[-1]
        can_redo = self.games.undone(logged.id, head) is not None
        step = f"{head.id}.{next(self._moves)}"
        minutes_left = self._scribe.minutes_left(logged)
        self._show(Sitting(logged, step, can_redo, draft, notice=notice, minutes_left=minutes_left))

    def _show(self, sitting: Sitting | None, announce: bool = True) -> None:
        self.sitting = sitting
        if announce:
            self.changes.announce()


def _accepted(decision: Decision, setup: Setup) -> tuple[Event, ...]:
    if isinstance(decision, Refusal):
        raise UserError(explain_refusal(decision, setup))
    return decision
