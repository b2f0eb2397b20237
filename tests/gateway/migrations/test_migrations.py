import json
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, Table, create_engine, func, select, text

from gateway.config import Config, ConfigError
from gateway.migrations import alembic_config, migrate, revisions, tables_of
from gateway.packs.loading import load_packs
from gateway.setup.storage import open_database
from gateway.testing import calls_together
from tools.store.schema import metadata

FIRST_RELEASE = Path(__file__).with_name("first_release.sql")
WRITTEN_AT = 1_798_234_953


@pytest.mark.both_databases
def test_the_migrations_alone_give_the_cores_tables(database_url, request):
    if database_url.startswith("postgresql"):
        server = request.getfixturevalue("postgres")
        database_url = server.url(server.create()).replace("://", "+psycopg://")
    engine = create_engine(database_url)
    ours = [table.name for table in tables_of([])]

    with engine.begin() as connection:
        command.upgrade(config := alembic_config(connection), "head")
        options = {"include_object": lambda _, name, kind, *__: kind != "table" or name in ours}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []
    engine.dispose()

    assert ScriptDirectory.from_config(config).get_heads() == revisions()[-1:]


def test_a_new_database_has_what_a_migrated_one_has():
    def objects(prepare):
        with create_engine("sqlite://").begin() as connection:
            prepare(connection)
            listed = connection.execute(text("SELECT type, name, sql FROM sqlite_schema")).all()
        # Columns and constraints are compared above; a migration may add them in another order.
        return {
            name: sql if kind != "table" or "VIRTUAL" in sql else None for kind, name, sql in listed
        }

    def new(connection):
        migrate(connection, load_packs(Config()))

    def migrated(connection):
        command.upgrade(alembic_config(connection), "head")
        migrate(connection, load_packs(Config()))

    assert objects(new) == objects(migrated)


async def test_a_database_of_a_later_release_is_refused(database, database_url):
    later = text("UPDATE alembic_version SET version_num = '9999'")
    await database.write(lambda connection: connection.execute(later).rowcount)

    with pytest.raises(ConfigError, match="later release"):
        async with open_database(Config(database=database_url)):
            pass


@contextmanager
def connected(url):
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def contents(url):
    """But for the text index, which is searched below."""
    apart = ("jobs_text", "alembic_version")
    with connected(url) as connection:
        (stored := MetaData()).reflect(connection, only=lambda name, _: not name.startswith(apart))
        ordered = {name: t.select().order_by(*t.primary_key) for name, t in stored.tables.items()}
        return {
            name: [row._asdict() for row in connection.execute(q)] for name, q in ordered.items()
        }


def copy_to_postgres(source, target):
    """As the first release would have written it there."""
    with connected(source) as old, connected(target) as new:
        command.upgrade(alembic_config(new), "0001")
        for name, rows in contents(source).items():
            table = Table(name, MetaData(), autoload_with=new)
            for row in rows:
                new.execute(table.insert(), {k: v for k, v in row.items() if v is not None})
            if rows and isinstance(last := rows[-1].get("id"), int):
                new.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), last)))
        for row in old.execute(text("SELECT rowid, terms FROM jobs_text")).mappings():
            new.execute(
                text("INSERT INTO jobs_text VALUES (:rowid, CAST(:terms AS tsvector))"), row
            )


@pytest.mark.sqlite
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
async def test_a_database_of_the_first_release_opens_whole_and_goes_on(
    make_bot, model, database_url, tmp_path, time_machine, kind, request
):
    """A migration that reshapes data states here what becomes of it."""
    with closing(sqlite3.connect(tmp_path / "jobgate.db")) as connection:
        connection.executescript(FIRST_RELEASE.read_text())
    if kind == "postgresql":
        server = request.getfixturevalue("postgres")
        copy_to_postgres(database_url, database_url := server.url(server.create()))
    time_machine.move_to(WRITTEN_AT)
    written = {name: rows for name, rows in contents(database_url).items() if rows}

    async with open_database(Config(database=database_url)):
        found = contents(database_url)

    assert len(written) >= 24
    (source,) = written["watched_sources"]  # it becomes the site's, and needs no timer
    (timer,) = (row for row in written["timers"] if row["id"] == source["timer_id"])
    written["timers"].remove(timer)
    del source["user_id"], source["timer_id"], source["digest"]
    assert found["watched_sources"][0]["due_at"] == pytest.approx(timer["due_at"], abs=5)
    for name, rows in written.items():
        assert [{column: row[column] for column in rows[0]} for row in found[name]] == rows
    bot = await make_bot(database=database_url)
    lin = bot.user("lin")
    await bot.idle()
    assert (lin.texts, len(model.requests)) == (["echo 还没答完"], 1)
    assert "暗号工程师" in (await lin.say("/jobs 暗号", message_id="new")).text
    model.script(calls_together(("list_applications", {}), ("list_plans", {})))
    turn = await lin.say("我的进展", to="tracker", message_id="newer")
    assert "星澜科技" in json.dumps(turn.result_of("list_applications"), ensure_ascii=False)
    assert "面试" in str(turn.result_of("list_plans"))
    assert "还没答完" in model.requests[-1].text
