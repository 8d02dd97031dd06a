import pytest

from companion.storage.catalogue import Catalogue
from companion.storage.database import Database


@pytest.fixture
def catalogue(database):
    return Catalogue(database)


@pytest.fixture
def friend(tmp_path):
    database = Database.open(tmp_path / "friend")
    yield Catalogue(database)
    database.close()
