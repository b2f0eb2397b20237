import asyncio
import threading

import pytest
from sqlalchemy import select

from tests.support import until
from tools import ToolError
from tools.store import files as files_module
from tools.store.database import publish
from tools.store.files import Files, safe_name
from tools.store.notes import Note, Notes, notes
from tools.store.owned import Rows
from tools.together import together


def put(connection, name, user="lin"):
    return Rows(connection, user).insert(notes, session_id=user, name=name, value=1)


async def names(database):
    return sorted(await database.read(lambda c: c.scalars(select(notes.c.name)).all()))


async def test_a_failing_write_undoes_itself_and_none_of_its_neighbours(database):
    heard = []

    def write(name):
        def work(connection):
            put(connection, name)
            publish(connection, "topic", name)
            if name == "b":
                raise ValueError(name)

        return database.write(work)

    with database.listening("topic", heard.append):
        results = await asyncio.gather(*map(write, "abc"), return_exceptions=True)
        await until(lambda: len(heard) >= 2)

    assert [type(result) for result in results] == [type(None), ValueError, type(None)]
    assert await names(database) == sorted(heard) == ["a", "c"]


async def test_another_users_row_does_not_exist(database):
    row_id = await database.write(lambda connection: put(connection, "a"))

    def as_zhou(connection):
        rows, theirs = Rows(connection, "zhou"), notes.c.id == row_id
        changed = rows.update(notes, theirs, name="x") + rows.delete(notes, theirs)
        return rows.get(notes, row_id), rows.get(notes, 10**30), rows.count(notes), changed

    assert await database.write(as_zhou) == (None, None, 0, 0)
    assert await names(database) == ["a"]


async def test_a_note_belongs_to_its_session(context):
    shown = Note("shown", list[int])
    await context("lin").mine(Notes).put(shown, [1])
    await context("lin").mine(Notes).put(shown, [2])

    assert await context("lin").mine(Notes).get(shown) == [2]
    assert await context("lin", group=True).mine(Notes).get(shown) is None


async def test_a_file_opens_only_for_its_owner_and_not_in_a_group(context):
    file = await context("lin").mine(Files).save("简历.pdf", b"me")

    assert await context("lin").mine(Files).open(file.id) == (file, b"me")
    for other in (context("zhou"), context("lin", group=True)):
        assert await other.mine(Files).recent() == []
        with pytest.raises(ToolError, match="没有编号"):
            await other.mine(Files).open(file.id)


async def test_a_full_store_drops_the_oldest_file(context, monkeypatch):
    monkeypatch.setattr(files_module, "MAX_USER_BYTES", 10)
    store = context().mine(Files)
    for name in "abc":
        await store.save(name, b"1234")

    assert [file.name for file in await store.recent()] == ["c", "b"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../etc/passwd", "passwd"),
        ("C:\\简历\\我的.docx", "我的.docx"),
        ('a"\r\nb.pdf', "a_b.pdf"),
        ("..", "file"),
        ("长" * 300 + ".xlsx", "长" * 115 + ".xlsx"),
    ],
)
def test_a_files_name_is_made_harmless(given, kept):
    assert safe_name(given) == kept


@pytest.mark.sqlite
async def test_a_commit_is_flushed_unless_all_its_writes_do_without(database):
    def is_flushed(connection):
        return connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2

    assert not await database.write_unflushed(is_flushed)
    assert await database.write(is_flushed)
    assert not await database.write_unflushed(is_flushed)
    assert await database.alter(is_flushed)

    busy, may_end = threading.Event(), threading.Event()
    holding = asyncio.create_task(database.write(lambda _: busy.set() or may_end.wait()))
    await until(busy.is_set)
    batch = asyncio.gather(database.write_unflushed(is_flushed), database.write(is_flushed))
    await asyncio.sleep(0)
    may_end.set()

    assert await holding and await batch == [True, True]


async def test_readings_share_a_trip_to_the_database_and_keep_their_own_results(
    context, database, monkeypatch
):
    first, second = Note("first", int), Note("second", int)
    await context("lin").mine(Notes).put(first, 1)
    await context("lin").mine(Notes).put(second, 2)
    trips, read = [], database.read
    monkeypatch.setattr(database, "read", lambda work: trips.append(work) or read(work))

    async def one(ctx):
        return await ctx.mine(Notes).get(first)

    async def both(ctx):
        return await ctx.mine(Notes).get(second), await one(ctx)

    assert await together(context("lin"), [both, one, both]) == [(2, 1), 1, (2, 1)]
    assert len(trips) == 2
