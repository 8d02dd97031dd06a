"""The real server in this process, and ways to look at its pages."""

import html
import os
import re
import socket
from fractions import Fraction
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from jinja2 import MemcachedBytecodeCache
from playwright.sync_api import expect

from companion.cards import Card, Finish, Stat
from companion.draft import Entry
from companion.referee.events import Play
from companion.referee.setup import Setup
from companion.session.session import Session
from companion.storage.catalogue import slug
from companion.storage.database import Database
from companion.storage.games import Arrangement
from companion.storage.players import ANIMALS, COLOURS, Players
from companion.watcher.watcher import Watcher
from companion.web.app import create_app
from companion.web.household import Household
from companion.web.pairing import Pairing
from companion.web.server import Server

TABLET = {"width": 1180, "height": 820}
PHONE = {"width": 390, "height": 844}
HOSTILE = "<img src=x onerror=alert(1)>"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=60_000)  # patience for a busy machine; nothing waits this long when it passes


class _Memory(dict):
    set = dict.__setitem__


_COMPILED_TEMPLATES = MemcachedBytecodeCache(_Memory())  # or each test compiles them again


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Dashboard:
    def __init__(self, folder, host="127.0.0.1"):
        self.folder, self.host, self.port = folder, host, free_port()
        self._open()

    def _open(self):
        self.database = Database.open(self.folder)
        self.session = Session(self.database)
        self.session.resume(self.session.games.latest())
        self.catalogue = self.session.catalogue
        self.watcher = Watcher(self.session)
        self.server = Server(self.host, self.port, self.folder)
        self.household = Household(self.session, self.watcher, self.server, Pairing(self.folder))
        app = create_app(self.household)
        app.jinja_env.bytecode_cache = _COMPILED_TEMPLATES
        self.client = app.test_client()  # for requests that need no browser
        self.watcher.start()
        self.server.start(app)
        self.url = self.server.local_url.rstrip("/")

    def close(self):
        self.session.changes.close()
        self.server.close()
        self.watcher.stop()
        self.database.close()

    def restart(self):
        self.close()
        self._open()

    def card(self, name, weight=1, speed=1, lifespan=1, population=1, set_name="Ours", **more):
        stats = (Stat(None if value is None else Fraction(value)) for value in (weight, speed, lifespan, population))
        card = Card(self.catalogue.new_id(set_name, name), name, slug(name), *stats, set_name=set_name, **more)
        self.catalogue.save(card)
        return card

    def start(self, names=("North", "South"), deck_size=2, arrangement=Arrangement(), **setup):
        players = [Players(self.database).remember(*look) for look in zip(names, COLOURS, ANIMALS, strict=False)]
        self.session.start(Setup(tuple(names), deck_size, **setup), players, arrangement)

    def lay(self, seat, card, finish=Finish()):
        with self.session.at() as sitting:
            self.session.amend(sitting.draft.with_entry(Entry(Play(seat, card, finish))))

    def words(self, path):
        """A page without its markup."""
        response = self.client.get(path)
        assert response.status_code == 200
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())

    def post(self, path, **fields):
        sitting = self.session.sitting
        return self.client.post(path, data={"step": sitting.step if sitting else ""} | fields)


def look_at(page, name):
    """Fails on serious accessibility faults and on sideways scrolling. SCREENSHOTS names a folder for a picture."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}-{page.viewport_size['width']}.png", full_page=True)
    violations = Axe().run(page).response["violations"]
    serious = [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ]
    assert not serious
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0


def set_up(page, names, cards, way, look=False):
    """From the first page to the table."""
    page.get_by_role("link", name="New game").click()
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Player {number}", exact=True).fill(name)
    page.get_by_label("Cards each").fill(str(cards))
    page.get_by_role("radio", name=way).first.check()
    if look:
        look_at(page, "setup")
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator("h1")).to_have_text("Round 1")


def tap_in(page, player, card_name, look=False):
    page.get_by_role("link", name=f"Find card for {player}").click()
    page.get_by_label("A few letters").fill(card_name[:4])
    expect(page.locator(".card-tile")).to_have_count(1)
    if look:
        look_at(page, "find")
    page.locator(".card-tile").click()
    expect(page.locator("main.table")).to_be_visible()
