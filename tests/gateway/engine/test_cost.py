"""What a turn and the chores beside it cost must not grow with what is stored."""

import time

import pytest
from sqlalchemy import Engine, event

from gateway.engine import backlog, pruning
from gateway.engine.inbox import inbox, unfinished_lanes
from gateway.engine.outbox import outbox

STORED = 5000


def fill(connection):
    then = time.time() - 3600
    common = {"channel": "test", "user_id": "someone", "session_id": "theirs"}
    asked = {"kind": "message", "received_at": then, "outcome": "answered", "attempt": 1}
    sent = {"text": "", "created_at": then, "status": "sent"}
    connection.execute(inbox.insert(), [common | asked | {"key": n} for n in range(STORED)])
    connection.execute(
        outbox.insert(), [common | sent | {"key": n, "turn_id": n} for n in range(STORED)]
    )


@pytest.mark.sqlite
async def test_no_statement_walks_the_stored_messages(plain_bot, monkeypatch):
    monkeypatch.setattr(backlog, "PAUSE_SECONDS", 0)
    await plain_bot.database.write(fill)
    costly = set()

    def watch(connection, cursor, statement, *_):
        cursor.connection.set_progress_handler(lambda: costly.add(statement), STORED)

    event.listen(Engine, "before_cursor_execute", watch)
    try:
        for text in ("你好", "/stop", "/whoami"):
            await plain_bot.user("lin").say(text)
        await backlog.tell_the_waiting(plain_bot.database, ["test"])
        await pruning.prune(plain_bot.database, 14)
        await plain_bot.database.read(lambda connection: unfinished_lanes(connection, ["test"]))
        await plain_bot.restart()
        await plain_bot.idle()
    finally:
        event.remove(Engine, "before_cursor_execute", watch)

    assert {each for each in costly if "sqlite_master" not in each} == set()
