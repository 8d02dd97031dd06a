import subprocess
import sys

from companion.cards import STARTER_SET
from companion.starter.deck import starter_cards
from companion.starter.install import ensure_starter


def test_every_starter_card_gets_a_picture_a_marker_and_a_qr_code(starter):
    assert set(starter.cards(STARTER_SET)) == set(starter_cards())
    assert len({view.digest for view in starter.views()}) == len(starter_cards())
    assert len(starter.bindings()) == 2 * len(starter_cards())
    assert [each.code for each in starter.bindings("starter.lion")] == [1, "animal-card:starter.lion"]


def test_a_forgotten_starter_card_stays_forgotten(starter):
    starter.forget("starter.lion")
    ensure_starter(starter)
    assert starter.card("starter.lion") is None


def test_a_later_start_loads_no_drawing_library(starter):
    program = """
import sys
from companion.starter.install import ensure_starter
from companion.storage.catalogue import Catalogue
from companion.storage.database import Database
ensure_starter(Catalogue(Database.open()))
print(sorted({"cv2", "numpy", "PIL"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
