import shutil

import pytest

from companion.starter.install import ensure_starter
from companion.storage.catalogue import Catalogue
from companion.storage.database import DATABASE_NAME, Database


@pytest.fixture(scope="session")
def installed_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    database = Database.open(folder)
    ensure_starter(Catalogue(database))
    database.close()
    return folder / DATABASE_NAME


@pytest.fixture
def starter(installed_once, data_folder):
    """A catalogue that holds the starter set, in the folder that commands use."""
    data_folder.mkdir()
    shutil.copy(installed_once, data_folder)
    database = Database.open(data_folder)
    yield Catalogue(database)
    database.close()
