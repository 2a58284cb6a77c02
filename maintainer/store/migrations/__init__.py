"""The store's Alembic migrations, numbered from 1."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from sqlalchemy import Engine

from maintainer.store.engines import wait_for_lock


def upgrade(engine: Engine) -> None:
    """Run every missing migration in one transaction."""
    config = Config()
    config.set_main_option("script_location", str(files(__name__)).replace("%", "%%"))
    with engine.execution_options(writing=True).connect() as connection:
        if engine.dialect.name == "sqlite":
            # Altering a table rebuilds it, and the pragma works only outside a transaction.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            if engine.dialect.name == "postgresql":
                wait_for_lock(connection, "migration")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
