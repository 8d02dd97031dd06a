"""One game's prizes, from the table's answers to the transfers."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from companion.cards import Card, Copy, Finish, filled
from companion.errors import UserError
from companion.referee.played import played_deck, shown_by
from companion.referee.prize import Debt, Doubt, Evidence, NoPrize, debts, no_prize
from companion.storage.catalogue import Catalogue
from companion.storage.collections import Collections, finish_in
from companion.storage.database import Database
from companion.storage.games import LoggedGame
from companion.storage.ledger import Ledger
from companion.storage.merges import merged_cards, with_cards


class _Kind(StrEnum):
    AGREES = "agrees"
    SHOWN = "shown"
    WHOLE = "whole"
    PICKED = "picked"
    GIVES = "gives"
    TAKES = "takes"


class Settlement:
    """Where the prizes stood when this was made. To change them, make it inside the transaction that does."""

    def __init__(self, database: Database, logged: LoggedGame) -> None:
        self._database = database
        self.logged = logged = _after_merges(database, logged)
        self._answers = database.query("SELECT * FROM prize_answers WHERE game_id = ? ORDER BY id", (logged.id,))
        self.transfers = Ledger(database).standing(logged.id)
        self.evidence = self._evidence()
        self.no_prize = NoPrize.DEMO if logged.simulated else no_prize(logged.game, self.evidence.agreeing)
        self.debts = [] if self.no_prize else debts(logged.game, self.evidence)

    @property
    def winner(self) -> int:
        assert self.logged.game.outcome
        return self.logged.game.outcome.winners[0]

    @property
    def is_open(self) -> bool:
        return any(debt.unseen or debt.doubt or debt.choices for debt in self.debts)

    @property
    def has_answers(self) -> bool:
        return any(row["kind"] != _Kind.AGREES for row in self._answers)

    @property
    def uncounted(self) -> list[str]:
        """Cards that the winner showed and that have since left the catalogue, so that nothing can match them."""
        shown = shown_by(self.logged.game, self.winner)
        return sorted({copy.card.name for copy in shown if copy.card.id not in self.evidence.cards})

    def debt(self, seat: int) -> Debt | None:
        return next((debt for debt in self.debts if debt.seat == seat), None)

    def confirmed(self, debt: Debt) -> set[int]:
        """The seats that confirmed the very copy that is owed now."""
        if debt.copy is None:
            return set()
        seats = {_Kind.GIVES: debt.seat, _Kind.TAKES: self.winner}
        owed = (debt.seat, self._stored_id(debt.copy.card), debt.copy.finish)
        rows = (row for row in self._answers if (row["seat"], row["card_id"], finish_in(row)) == owed)
        return {seats[row["kind"]] for row in rows if row["kind"] in seats}

    def agree(self, seat: int) -> None:
        if self.no_prize is NoPrize.NOT_ALL_AGREE:
            self._note(seat, _Kind.AGREES)

    def show(self, seat: int, copies: Sequence[Copy], whole: bool = False) -> None:
        """More of a loser's deck. With `whole`, the table vouches that there is no more."""
        cards = {**self.evidence.cards, **{copy.card.id: copy.card for copy in copies}}
        deck = played_deck(self.logged.game, seat, cards, [*self.evidence.shown.get(seat, ()), *copies])
        if not deck.copies:
            raise UserError("Show at least one card of the deck.")
        if len(deck.copies) > deck.size:
            raise UserError(f"That makes {len(deck.copies)} cards, and the deck had {deck.size}. Take some out.")
        for copy in copies:
            self._note(seat, _Kind.SHOWN, copy)
        if whole:
            self._note(seat, _Kind.WHOLE)

    def answer(self, doubt: Doubt, value: bool) -> None:
        held = doubt.held
        finish = filled(Finish(**{doubt.fact.value: value}), held.copy.finish)
        if held.copy_id is None:
            self._note(held.seat, _Kind.SHOWN, replace(held.copy, finish=finish))
        else:
            Collections(self._database).change_finish(self.logged.players[held.seat].id, held.copy_id, lambda _: finish)

    def pick(self, debt: Debt, copy: Copy) -> None:
        self._note(debt.seat, _Kind.PICKED, copy)

    def confirm(self, debt: Debt, seat: int) -> None:
        """The second of the two confirmations moves the card."""
        if debt.copy is None or seat not in (debt.seat, self.winner):
            raise UserError("Only the two players can confirm a prize, once its card is known.")
        if self.confirmed(debt) <= {seat}:
            self._note(debt.seat, _Kind.GIVES if seat == debt.seat else _Kind.TAKES, debt.copy)
            return
        with self._database.transaction() as sql:
            Ledger(self._database).transfer(
                self.logged, debt.seat, self.winner, debt.copy, "P2" if debt.agreed else "P3"
            )
            sql.execute(
                "DELETE FROM prize_answers WHERE game_id = ? AND seat = ? AND kind IN (?, ?)",
                (self.logged.id, debt.seat, _Kind.GIVES, _Kind.TAKES),
            )

    def forget_answers(self) -> None:
        """All but the agreement after an early stop. Transfers stand."""
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM prize_answers WHERE game_id = ? AND kind != ?", (self.logged.id, _Kind.AGREES))

    def _note(self, seat: int, kind: _Kind, copy: Copy | None = None) -> None:
        finish = copy.finish if copy else Finish()
        with self._database.transaction() as sql:
            sql.execute(
                "INSERT INTO prize_answers VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (self.logged.id, seat, kind, copy and self._stored_id(copy.card), finish.holo, finish.first_edition),
            )

    def _stored_id(self, card: Card) -> str | None:
        """An agreed card is owed even if it has since left the catalogue."""
        return card.id if Catalogue(self._database).card(card.id) else None

    def _evidence(self) -> Evidence:
        game, catalogue, collections = self.logged.game, Catalogue(self._database), Collections(self._database)
        seats = range(len(game.decks))
        ids = {copy.card.id for seat in seats for copy in shown_by(game, seat)}
        ids |= {deck.agreed_prize.card.id for deck in game.decks if deck.agreed_prize}
        ids |= {row["card_id"] for row in self._answers}
        cards = {card.id: card for card in map(catalogue.card, ids) if card}
        said: dict[_Kind, dict[int, list[Copy]]] = {kind: {} for kind in _Kind}
        for row in self._answers:
            copies = said[row["kind"]].setdefault(row["seat"], [])
            copies += [Copy(cards[row["card_id"]], finish_in(row))] if row["card_id"] in cards else []
        won = {transfer.copy_id for transfer in self.transfers}
        recorded = [collections.copies_of(player.id, cards) for player in self.logged.players]
        return Evidence(
            cards,
            {seat: {key: copy for key, copy in recorded[seat].items() if key not in won} for seat in seats},
            frozenset(said[_Kind.AGREES]),
            said[_Kind.SHOWN],
            frozenset(said[_Kind.WHOLE]),
            {seat: copies[-1] for seat, copies in said[_Kind.PICKED].items() if copies},
            {transfer.giver_seat: transfer.copy for transfer in self.transfers},
        )


def _after_merges(database: Database, logged: LoggedGame) -> LoggedGame:
    if not (cards := merged_cards(database, logged.id)):
        return logged
    steps = (replace(step, events=tuple(with_cards(event, cards) for event in step.events)) for step in logged.steps)
    return replace(logged, steps=tuple(steps))
