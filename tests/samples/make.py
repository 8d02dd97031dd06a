"""Makes the samples of the database, the backup and the game file. Run: python -m tests.samples.make

Run it only for a version that has not been released: a released sample stays as it is, for later releases to open.
"""

import io
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from companion.cards import Copy, Finish
from companion.gamefile.schema import VERSION
from companion.gamefile.writing import write_game
from companion.referee.commands import AgreePrize, CheckIn, Concede, CorrectCounts
from companion.referee.setup import Mode
from companion.session.session import Session
from companion.storage import backup
from companion.storage.catalogue import Binding
from companion.storage.collections import Collections, SavedDecks
from companion.storage.database import SCHEMA_VERSION, Database
from companion.storage.settings import Settings
from companion.storage.settlement import Settlement
from tests.referee import helpers
from tests.storage.evenings import play, start

CARDS = LION, HARE, WHALE, DODO, MOUSE, EARTH = [
    replace(card, set_name="Ours")
    for card in (
        *(helpers.LION, helpers.HARE, helpers.WHALE, helpers.DODO),
        *(helpers.animal("mouse", "0.02", 13, "5/12", 10**10), helpers.EARTH),
    )
]


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (63, 88), colour).save(file, "JPEG")
    return file.getvalue()


def furnish(session):
    """Leaves a row in every table: a game for stakes with every kind of event, and a second game that is still on."""
    database, catalogue = session.database, session.catalogue
    for card in CARDS:
        catalogue.save(card)
    catalogue.add_view(LION.id, picture("gold"))
    catalogue.add_view(WHALE.id, picture("navy"))
    catalogue.bind(Binding(200, LION.id, Finish(True, True)))
    catalogue.bind(Binding("200", HARE.id))
    catalogue.put_set_fact("Ours", "layout", '{"landscape": true, "version": 1}')
    Settings(database).put("units", "imperial")

    start(session, ("North", "Éast", "South"), deck_size=3, mode=Mode.COMPETITION, stakes=True)
    north, east, _ = (player.id for player in session.sitting.logged.players)
    deck = (helpers.trump(LION), Copy(EARTH, helpers.PLAIN), Copy(MOUSE, helpers.PLAIN))
    Collections(database).add(north, deck)
    Collections(database).add(east, [Copy(HARE, helpers.PLAIN), Copy(DODO)])
    SavedDecks(database).save(north, "Favourites", deck)
    session.order(CheckIn(0, deck))
    session.order(AgreePrize(1, Copy(HARE, helpers.PLAIN)))
    session.order(AgreePrize(2, Copy(WHALE, helpers.PLAIN)))
    play(session, "speed", deck[0], HARE, WHALE, crop=picture("grey"))
    play(session, "population", MOUSE, DODO, LION)
    session.overrule([2])
    session.order(CorrectCounts((2, 1, 1), chooser=0))
    session.order(Concede(2))
    play(session, None, EARTH, WHALE)
    for giver, seat in ((1, 1), (1, 0), (2, 2)):  # the second prize still waits for the winner
        settlement = Settlement(database, session.sitting.logged)
        settlement.confirm(settlement.debt(giver), seat)

    start(session, ("North", "South"))
    play(session, "weight", WHALE, MOUSE)


def main():
    folder = Path(__file__).parent
    with TemporaryDirectory() as scratch, closing(Database.open(Path(scratch))) as database:
        session = Session(database)
        furnish(session)
        (folder / f"game-v{VERSION}.json").write_text(write_game(session.games.load(1).events), encoding="utf-8")
        backup.save_backup(database, folder / f"backup-v{backup.VERSION}{backup.BACKUP_SUFFIX}")
        sample = folder / f"database-v{SCHEMA_VERSION}.sqlite3"
        sample.unlink(missing_ok=True)
        database.query("PRAGMA page_size = 512")  # keeps the file small
        database.query("VACUUM INTO ?", (str(sample),))


if __name__ == "__main__":
    main()
