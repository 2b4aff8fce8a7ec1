"""Opens the SQLite file, and brings it up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect
from sqlalchemy.exc import DatabaseError
lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.util import CommandError

from domain.errors import SettingsError
from incidents.tables import metadata

FILE = "nightporter.db"
COORDINATOR_LOCK = "coordinator.lock"
MIGRATIONS = Path(__file__).parent / "migrations"


@cache
def connect(data_dir: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(data_dir / FILE)), max_overflow=-1)

    @event.listens_for(engine, "connect")
    def _prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # left to itself, sqlite3 runs a migration outside any transaction
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")

    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


@contextmanager
def reading(data_dir: Path) -> Iterator[Connection]:
    """Until the coordinator has made the database, it reads as an empty one."""
    try:
        with (connect(data_dir) if (data_dir / FILE).exists() else _empty()).connect() as connection:
            if inspect(connection).has_table("incidents"):
                yield connection
            else:
                with _empty().connect() as empty:
                    yield empty
    except DatabaseError as error:
        raise SettingsError(f"{data_dir / FILE} can't be read: {error.orig}.") from None


def _empty() -> Engine:
    metadata.create_all(engine := create_engine("sqlite://"))
    return engine


def migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with engine.begin() as config.attributes["connection"]:
            command.upgrade(config, "head")
    except CommandError:
        raise SettingsError(f"{engine.url.database} was written by a newer Nightporter. Upgrade this one.") from None
    except DatabaseError as error:
        raise SettingsError(f"{engine.url.database} can't be opened: {error.orig}.") from None
