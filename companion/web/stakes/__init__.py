"""Playing for a card: the check-in before a game, the prize after it, and the ledger."""

from companion.web.stakes import checking, ledger, prizes
from companion.web.stakes.area import blueprint

__all__ = ["blueprint", "checking", "ledger", "prizes"]
