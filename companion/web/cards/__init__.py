"""The catalogue's pages. Each module adds its routes to the one blueprint."""

from companion.web.cards import editing, exchange, printing
from companion.web.cards.browsing import blueprint

__all__ = ["blueprint", "editing", "exchange", "printing"]
