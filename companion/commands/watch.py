"""`companion watch`"""

from contextlib import closing
from pathlib import Path

import click

from companion.errors import UserError
from companion.gamefile.account import print_result, print_round
from companion.gamefile.reading import GameFile
from companion.referee.commands import PlayRound
from companion.session.session import Session
from companion.storage.database import Database, data_folder
from companion.storage.games import Arrangement, Way
from companion.storage.players import guests
from companion.watcher.filmed_table import library_of, zones_of
from companion.watcher.recording import Recording, UndecidedError
from recognition.sources import open_source


@click.command("watch")
@click.argument("video")
@click.option("--game", "path", required=True, type=click.Path(path_type=Path), help="The game file, with zones.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line a round, then one for the result.")
def command(video: str, path: Path, as_json: bool) -> None:
    """Referee a recorded game, with the categories taken from a game file."""
    file = GameFile.read(path)
    with closing(Database(Path(":memory:"))) as database, closing(open_source(video)) as source:
        session = Session(database)
        session.start(
            file.setup, guests(file.setup.players), Arrangement(Way.OVERHEAD, zones_of(file), trust_decks=True)
        )
        for card in file.cards.values():
            session.catalogue.save(card)
        library = library_of(file, data_folder() / "cache")
        recording, question = Recording(source, library, session, _warn), None
        for where, order in file.commands():
            try:
                if recording.sitting.game.outcome:
                    break
                if not isinstance(order, PlayRound):
                    session.order(order)
                elif watched := recording.next_round(order):
                    print_round(watched[0], file.setup, as_json, video_time=watched[1])
                else:
                    break
            except UndecidedError as undecided:
                question = f"{where}: {undecided}"
                break
            except UserError as error:
                raise UserError(f"{where}: {error}") from error
        print_result(recording.sitting.game, as_json, question)


def _warn(warning: str) -> None:
    click.echo(f"Warning: {warning}", err=True)
