"""Each player's cards, and the tray through which cards get into a collection or a deck."""

from companion.web.collections import filling
from companion.web.collections.pages import blueprint

__all__ = ["blueprint"]

blueprint.register_blueprint(filling.blueprint)
