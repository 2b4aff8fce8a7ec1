import pytest

from incidents import database
from incidents.store import Store


@pytest.fixture
def connection(tmp_path):
    engine = database.connect(tmp_path)
    database.migrate(engine)
    with engine.connect() as connection:
        yield connection


@pytest.fixture
def store(connection):
    return Store(connection)
