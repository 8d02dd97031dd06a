"""Hands out the markers that mean something only in this household."""

from collections.abc import Sequence

from companion.cards import LOCAL_MARKERS, Card, Finish
from companion.printing.codes import Codes, qr_text
from companion.starter.deck import starter_entry
from companion.storage.catalogue import Binding, Catalogue
from companion.storage.settings import Settings

# It only grows: a forgotten card's label may still be on a sleeve, so its marker must never mean another card.
_NEXT_MARKER = "next_local_marker"


def bind_codes(catalogue: Catalogue, cards: Sequence[Card], holo: bool = False) -> list[Codes]:
    """Each card's codes, the same at every printing. The marker is None once all have been handed out."""
    finish = Finish(holo=True, first_edition=True) if holo else Finish()
    settings = Settings(catalogue.database)
    codes = []
    with catalogue.changing():
        bindings = catalogue.bindings()
        taken = {binding.code for binding in bindings}
        markers = {b.card_id: b.code for b in reversed(bindings) if isinstance(b.code, int) and b.finish == finish}
        first = int(settings.get(_NEXT_MARKER, str(LOCAL_MARKERS.start)))
        unused = (marker for marker in range(first, LOCAL_MARKERS.stop) if marker not in taken)
        for card in cards:
            entry = None if holo else starter_entry(card.id)
            marker = entry.marker if entry else markers.get(card.id)
            if marker is None and (marker := next(unused, None)) is not None:
                settings.put(_NEXT_MARKER, str(marker + 1))
            codes.append(Codes(marker, qr_text(card.id, holo)))
            for code in (marker, codes[-1].text):
                if code is not None:
                    catalogue.bind(Binding(code, card.id, finish))
    return codes
