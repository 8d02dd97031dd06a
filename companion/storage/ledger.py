"""The record of cards that changed hands."""

from companion.errors import UserError
from companion.storage.database import Database


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def reverse(self, transfer_id: int) -> None:
        """Puts both collections back as they were. A transfer that is reversed already is left alone."""
        with self._database.transaction() as sql:
            row = sql.execute("SELECT * FROM transfers WHERE id = ? AND reversed_at IS NULL", (transfer_id,)).fetchone()
            if row is None:
                return
            later = sql.execute(
                "SELECT * FROM transfers WHERE copy_id = ? AND id > ? AND reversed_at IS NULL ORDER BY id DESC",
                (row["copy_id"], transfer_id),
            ).fetchone()
            if later:
                raise UserError(
                    f"{later['card_name']} has since gone from {later['giver_name']} to {later['winner_name']}."
                    " Reverse that transfer in the ledger first."
                )
            sql.execute("DELETE FROM copies WHERE id = ?", (row["copy_id"],))
            sql.execute(
                "INSERT INTO copies SELECT copy_id, giver_id, card_id, was_holo, was_first_edition FROM transfers"
                " WHERE id = ? AND was_recorded AND giver_id IS NOT NULL AND card_id IS NOT NULL",
                (transfer_id,),
            )
            sql.execute(
                "UPDATE transfers SET reversed_at = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?", (transfer_id,)
            )

    def reopen(self, game_id: int) -> int:
        """For a game that is no longer over: reverses its prizes, forgets its answers, and counts the reversals."""
        with self._database.transaction() as sql:
            standing = sql.execute(
                "SELECT id FROM transfers WHERE game_id = ? AND reversed_at IS NULL ORDER BY id DESC", (game_id,)
            ).fetchall()
            for (transfer_id,) in standing:
                self.reverse(transfer_id)
            sql.execute("DELETE FROM prize_answers WHERE game_id = ?", (game_id,))
        return len(standing)
