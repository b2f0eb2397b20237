"""A pack's tables from one of its versions to the next."""

import importlib
import sys
from functools import partial

import pytest
from sqlalchemy import inspect, text

from gateway.config import Config, ConfigError
from gateway.setup.storage import open_database
from tools.store.schema import metadata
from tools.store.text_index import Entry

pytestmark = pytest.mark.both_databases

SOURCE = """
from pathlib import Path
from sqlalchemy import *
from agents import Pack
from tools import owned_table
from tools.store.text_index import TextIndex

loans = owned_table("shelf_loans", {columns})
index = TextIndex(loans)
fines = owned_table("shelf_fines", Column("loan", ForeignKey("shelf_loans.id", ondelete="CASCADE")))
pack = Pack("shelf", migrations=Path(__file__).with_name("steps"))
"""
TITLE = "Column('title', Text, nullable=False)"
RENAME = """
from alembic import op

def upgrade():
    with op.batch_alter_table("shelf_loans") as loans:
        loans.alter_column("title", new_column_name="book", nullable=True)
"""


class Shelf:
    def __init__(self, folder, url):
        self.folder, self.config = folder, Config(database=url, agents=["shelf"])
        (folder / "steps").mkdir()

    def declare(self, *columns, **migrations):
        self.unload()
        (self.folder / "shelf.py").write_text(SOURCE.format(columns=", ".join(columns)))
        for name, source in migrations.items():
            (self.folder / "steps" / f"0001_{name}.py").write_text(source)
        importlib.invalidate_caches()
        self.module = importlib.import_module("shelf")

    def unload(self):
        if module := sys.modules.pop("shelf", None):
            metadata.remove(module.fines)
            metadata.remove(module.loans)

    async def start(self, work=lambda _: None):
        async with open_database(self.config, [self.module.pack]) as database:
            return await database.write(work)

    async def rows(self, table="loans"):
        query = getattr(self.module, table).select().order_by("id")
        return await self.start(lambda c: [row._asdict() for row in c.execute(query)])

    def lend(self, connection, **values):
        loans = self.module.loans
        loan = connection.scalar(loans.insert().values(user_id="u", **values).returning(loans.c.id))
        connection.execute(self.module.fines.insert().values(user_id="u", loan=loan))
        self.module.index.put(connection, {loan: Entry("dune", "")})
        return loan


@pytest.fixture
async def shelf(tmp_path, database_url, monkeypatch):
    """Its first version has run, and stored one loan."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    made = Shelf(tmp_path, database_url)
    made.declare(TITLE)
    await made.start(partial(made.lend, title="Dune"))
    yield made
    made.unload()


async def test_nullable_and_defaulted_columns_are_added_and_old_rows_get_the_default(shelf):
    added = {
        "Column('a', Text, index=True)": None,
        "Column('b', Integer, nullable=False, default=3)": 3,
        "Column('c', Text, nullable=False, server_default='it\\'s')": "it's",
        "Column('d', JSON, nullable=False, default=list)": [],
        "Column('e', Boolean, default=False)": False,
        "Column('f', String(9), unique=True)": None,
        "Column('g', ForeignKey('shelf_loans.id'))": None,
        "Column('h', Float, CheckConstraint('h > 0'))": None,
        "Column('i', Enum('x', 'y', name='xy'), default='y')": "y",
        "Column('order', DECIMAL(6, 2))": None,
    }
    shelf.declare(TITLE, *added, "Column('at', DateTime, server_default=func.now())")

    for _ in ("the start that adds them", "the next"):
        (row,) = await shelf.rows()
        assert row.pop("at") and list(row.values()) == [1, "u", "Dune", *added.values()]
    indexes = await shelf.start(lambda c: inspect(c).get_indexes("shelf_loans"))
    assert ["a"] in [index["column_names"] for index in indexes]
    assert len(await shelf.rows("fines")) == 1


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ([TITLE, "Column('due', Date, nullable=False)"], "due is neither nullable nor has a"),
        (["Column('book', Text)"], "title is no longer declared"),
        (["Column('title', Integer, nullable=False)"], "stored as TEXT but declared as INTEGER"),
        (["Column('title', Text)"], "title has become nullable"),
        ([TITLE, "UniqueConstraint('title')"], "unique constraint on title is new"),
        ([TITLE, "CheckConstraint('id > 0')"], "check constraint is new"),
    ],
)
async def test_any_other_difference_stops_the_start_and_changes_nothing(shelf, columns, named):
    shelf.declare(*columns, "Column('harmless', Text)")

    with pytest.raises(ConfigError, match=f"table shelf_loans: .*{named}.*a migration"):
        await shelf.start()

    shelf.declare(TITLE)
    assert await shelf.rows() == [{"id": 1, "user_id": "u", "title": "Dune"}]


async def test_a_migration_runs_once_and_keeps_references_ids_and_the_text_index(shelf):
    def drop(loan, connection):
        connection.execute(text(f"DELETE FROM shelf_loans WHERE id = {loan}"))

    def indexed(connection):
        return list(connection.scalars(text("SELECT rowid FROM shelf_loans_text")))

    await shelf.start(partial(drop, await shelf.start(partial(shelf.lend, title="Emma"))))
    fill = "def fill(connection):\n connection.exec_driver_sql('UPDATE shelf_loans SET n = n + 1')"
    shelf.declare("Column('book', Text), Column('n', Integer, default=0)", rename=RENAME + fill)

    assert await shelf.rows() == [{"id": 1, "user_id": "u", "book": "Dune", "n": 1}]
    assert (await shelf.rows())[0]["n"] == len(await shelf.rows("fines")) == 1
    assert await shelf.start(partial(shelf.lend, book="Ulysses")) == 3
    await shelf.start(partial(drop, 1))
    assert await shelf.start(indexed) == [3]


async def test_a_pack_that_is_new_to_the_database_needs_none_of_its_migrations(shelf):
    for table in ("shelf_loans_text", "shelf_fines", "shelf_loans"):
        async with open_database(shelf.config, []) as database:
            await database.write(lambda c, t=table: c.execute(text(f"DROP TABLE {t}")).rowcount)
    shelf.declare("Column('book', Text)", rename=RENAME)

    assert await shelf.rows() == await shelf.rows() == []


async def test_a_migration_that_fails_is_named_and_undone(shelf):
    shelf.declare("Column('book', Text)", rename=RENAME + "    1 / 0")
    with pytest.raises(ConfigError, match=r"0001_rename\.py failed.*division by zero"):
        await shelf.start()

    shelf.declare("Column('book', Text)", rename=RENAME)
    assert (await shelf.rows())[0]["book"] == "Dune"

    (shelf.folder / "steps" / "0001_rename.py").unlink()
    with pytest.raises(ConfigError, match="0001_rename, which pack shelf lacks"):
        await shelf.start()


async def test_a_first_migration_may_rename_every_table_of_its_pack(shelf, monkeypatch):
    renamed = SOURCE.replace("shelf_loans", "shelf_lent").replace("shelf_fines", "shelf_dues")
    monkeypatch.setitem(globals(), "SOURCE", renamed)
    steps = "op.rename_table('shelf_loans', 'shelf_lent'), op.drop_table('shelf_fines')"
    shelf.declare(TITLE, rename=f"from alembic import op\ndef upgrade(): {steps}")

    assert await shelf.rows() == [{"id": 1, "user_id": "u", "title": "Dune"}]


async def test_each_old_row_gets_its_own_value_from_a_default_that_is_a_function(shelf):
    await shelf.start(partial(shelf.lend, title="Emma"))
    shelf.declare(TITLE, "Column('code', Text, unique=True, default='same')")
    with pytest.raises(ConfigError, match=r"shelf_loans: its rows cannot be given code"):
        await shelf.start()

    shelf.declare(TITLE, "Column('code', Uuid, unique=True, default=__import__('uuid').uuid4)")

    assert len({row["code"] for row in await shelf.rows()} - {None}) == 2
