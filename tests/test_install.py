"""The product as a stranger gets it: outside the checkout, from a wheel or a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
USE_IT = """
import sys
from pathlib import Path

import companion
from companion.session.session import Session
from companion.starter.deck import starter_cards
from companion.storage.database import Database
from companion.watcher.watcher import Watcher
from companion.web.app import create_app
from companion.web.household import Household
from companion.web.pairing import Pairing
from companion.web.server import Server

assert Path(companion.__file__).is_relative_to(sys.argv[1]), companion.__file__
assert len(starter_cards()) > 100
session, server = Session(Database.open()), Server("127.0.0.1", 0, Path())
try:
    client = create_app(Household(session, Watcher(session), server, Pairing(Path()))).test_client()
    for page in ("/", "/new", "/cards", "/static/js/pages.js", "/static/css/base.css", "/icons/lion.svg"):
        assert client.get(page).status_code == 200, page
finally:
    server.close()
"""


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "tests"))
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*author, "commit", "-m", "Copy")):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
@pytest.mark.slow
def test_it_runs_when_installed(source, tmp_path):
    target = tmp_path / "installed"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, source(tmp_path / "source"))
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert "replay" in run(sys.executable, "-m", "companion", "replay", "--help", **outside)
    run(sys.executable, "-c", USE_IT, target, **outside)
