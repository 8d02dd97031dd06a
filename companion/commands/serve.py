"""`companion serve`"""

import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack, closing
from pathlib import Path

import click
from filelock import FileLock, Timeout

from companion.commands import loading
from companion.errors import UserError
from companion.session.session import Session
from companion.starter.install import list_starter
from companion.storage.database import LOCK_NAME, Database, data_folder
from companion.storage.settings import Settings
from companion.watcher.watcher import DEMO, NO_CAMERA, Watcher
from companion.web.pairing import Pairing, Role
from companion.web.server import DEFAULT_PORT, Server
from recognition.sources import list_cameras, open_source


@click.command("serve")
@click.option("--host", default="0.0.0.0", help="The address to listen on. By default, every network of this computer.")
@click.option("--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), show_default=True)
@click.option("--camera", metavar="SOURCE", help="A device number, a video file, a stream URL, 'demo' or 'none'.")
@click.option("--no-browser", is_flag=True, help="Do not open the dashboard in this computer's browser.")
def command(host: str, port: int, camera: str | None, no_browser: bool) -> None:
    """Serve the dashboard, and referee games at the table."""
    if camera and camera.lower() in (DEMO, NO_CAMERA):
        camera = camera.lower()
    elif camera and not camera.isdigit() and "://" not in camera:
        open_source(camera).close()  # a camera may yet be plugged in, but a bad file stays bad
    folder = data_folder()
    folder.mkdir(parents=True, exist_ok=True)
    sys.setswitchinterval(0.001)  # a tap waits this long for recognition at each of its many small reads and writes
    stopping = threading.Event()
    with ExitStack() as running:
        for number in (signal.SIGINT, signal.SIGTERM):
            running.callback(signal.signal, number, signal.signal(number, lambda *_: stopping.set()))
        try:
            running.enter_context(FileLock(folder / LOCK_NAME, timeout=0))
        except Timeout as error:
            raise UserError(f"The companion is already running with the data in {folder}. Use or close it.") from error
        database = running.enter_context(closing(Database.open(folder)))
        database.check()
        server = running.enter_context(closing(Server(host, port, folder)))
        session = Session(database)
        watcher = _start_watching(session, camera)
        running.callback(watcher.stop)
        with loading():
            link = _start_pages(session, watcher, server, folder)
        running.callback(session.changes.close)
        _greet(server.local_url, link)
        if not no_browser:
            # A text browser would hold this thread, and with it Ctrl-C.
            page = server.local_url + ("play" if camera == DEMO else "")
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        while not stopping.wait(1):  # Windows delivers Ctrl-C only between waits
            pass


def _start_watching(session: Session, camera: str | None) -> Watcher:
    if not session.catalogue.revision:
        click.echo("The starter deck's pictures take a few seconds to draw, this once.", err=True)
    list_starter(session.catalogue)
    session.resume(session.games.latest())
    if camera == DEMO:
        from companion.watcher.demo_game import start_demo

        start_demo(session)
    watcher = Watcher(session, NO_CAMERA if camera == DEMO else camera or _usual_camera(Settings(session.database)))
    watcher.start()
    return watcher


def _usual_camera(settings: Settings) -> str:
    return settings.get("camera") or next((str(camera.index) for camera in list_cameras()), NO_CAMERA)


def _start_pages(session: Session, watcher: Watcher, server: Server, folder: Path) -> str | None:
    """Returns the players' link. Flask and the pages load only now, while the camera opens and takes its first look."""
    from companion.web.app import create_app
    from companion.web.household import Household

    household = Household(session, watcher, server, Pairing(folder))
    server.start(create_app(household))
    return household.join_link(Role.PLAYER)


def _greet(url: str, link: str | None) -> None:
    import segno

    click.echo(f"The dashboard is at {url}")
    if link:
        click.echo(f"On a tablet or phone on the same network, scan this code or open {link}")
        # Half blocks need UTF-8, which a redirected Windows console lacks.
        segno.make(link, micro=False).terminal(compact=sys.stdout.encoding.lower() == "utf-8")
    click.echo("Press Ctrl-C to stop.")
