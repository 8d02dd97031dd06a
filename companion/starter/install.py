"""Puts the starter set into a new catalogue."""

from companion.storage.catalogue import Binding, Catalogue
from companion.storage.settings import Settings

_INSTALLED = "starter_installed"


def ensure_starter(catalogue: Catalogue) -> None:
    """Acts once for each database, so a household that forgets the set does not get it back."""
    settings = Settings(catalogue.database)
    if settings.get(_INSTALLED):
        return

    # Imported late, since every start but the first has no use for OpenCV here.
    from companion.printing.codes import qr_text
    from companion.printing.face import reference_jpeg
    from companion.starter.deck import starter_entries

    # Drawn before the transaction opens, so that it holds up no other writer.
    pictures = {entry: reference_jpeg(entry.card) for entry in starter_entries()}
    with catalogue.changing():
        if settings.get(_INSTALLED):
            return
        taken = {binding.code for binding in catalogue.bindings()}
        for entry, jpeg in pictures.items():
            card = entry.card
            if catalogue.card(card.id) is None:
                catalogue.save(card)
            catalogue.add_view(card.id, jpeg)
            for code in (entry.marker, qr_text(card.id)):
                if code not in taken:
                    catalogue.bind(Binding(code, card.id))
        settings.put(_INSTALLED, "1")
