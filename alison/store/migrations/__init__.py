"""Alembic migrations. A revision is the four digits that start its file's name; they only append."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from alison.errors import AlisonError

FOLDER = Path(__file__).parent
REVISIONS = sorted(file.name[:4] for file in (FOLDER / "versions").glob("[0-9]*.py"))


def revision(db: Connection) -> str | None:
    """The database's revision, or None if ALISON has never written to it."""
    if not inspect(db).has_table("alembic_version"):
        return None
    return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def is_current(db: Connection) -> bool:
    """Whether the schema is up to date. A newer one is refused."""
    found = revision(db)
    if found is not None and found not in REVISIONS:
        raise AlisonError(f"The database was written by a newer ALISON (schema {found}); upgrade ALISON to open it.")
    return found == REVISIONS[-1]


def upgrade(db: Connection) -> None:
    """Bring the schema up to date inside the caller's transaction, so that a failure leaves it as it was."""
    from alembic import command, config

    options = config.Config(attributes={"connection": db})
    options.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(options, "head")
