"""`companion doctor`"""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing

import click

from companion.errors import UserError
from companion.storage.database import DATABASE_NAME, Database, data_folder
from companion.web.server import DEFAULT_PORT, network_addresses
from recognition.codes import zbar_problem
from recognition.sources import list_cameras, open_source
from recognition.types import UnreadableError

_ROOM_NEEDED_MB = 200


@click.command("doctor")
def command() -> None:
    """Check the cameras, zbar, the data folder and the network, and say how to fix each.

    The exit status is 1 only if the data folder is unusable; a game can be played without the rest.
    """
    _report("Cameras", _cameras)
    _report("QR and bar codes (zbar)", _zbar)
    can_play = _report("Data folder", _data_folder)
    _report("Network", _network)
    raise SystemExit(0 if can_play else 1)


def _report(subject: str, check: Callable[[], str]) -> bool:
    try:
        click.echo(f"ok    {subject}: {check()}")
    except (UserError, UnreadableError) as problem:
        click.echo(f"FIX   {subject}: {problem}")
        return False
    return True


def _cameras() -> str:
    working, problems = [], []
    for camera in list_cameras():
        try:
            with closing(open_source(str(camera.index))) as source:
                if frame := source.read():
                    working.append(f"{camera.index}, {camera.name} ({frame.image.shape[1]} x {frame.image.shape[0]})")
        except UnreadableError as error:
            problems.append(str(error))
    if not working:
        raise UserError(
            f"{' '.join(problems) or 'None was found.'} Plug one in, close other programs that use it, and allow"
            " camera access in the system's privacy settings. A phone can be the camera too, or tap cards in."
        )
    return "; ".join(working)


def _zbar() -> str:
    if problem := zbar_problem():
        raise UserError(problem)
    return "installed"


def _data_folder() -> str:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"{folder} cannot be written ({error.strerror}). Set COMPANION_DATA to another.") from error
    free_mb = shutil.disk_usage(folder).free // 1_000_000
    if free_mb < _ROOM_NEEDED_MB:
        raise UserError(f"The disk of {folder} has only {free_mb} MB left. Free some space.")
    if (folder / DATABASE_NAME).exists():
        with closing(Database.open(folder)) as database:
            database.check()
    return f"{folder}, with {free_mb:,} MB free"


def _network() -> str:
    addresses = network_addresses()
    if not addresses:
        raise UserError("This computer is on no network, so a tablet cannot join. Connect both to the same Wi-Fi.")
    return (
        f"tablets join at {addresses[0]}, port {DEFAULT_PORT}. If one cannot, allow Python through the firewall,"
        " and keep off guest Wi-Fi, which keeps devices apart."
    )
