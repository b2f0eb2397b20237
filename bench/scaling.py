"""Whether a turn's cost stays flat as users, history, stored messages and nodes grow."""

import asyncio
from dataclasses import replace
from pathlib import Path

from sqlalchemy import (
    ColumnElement,
    Connection,
    NullPool,
    Table,
    Text,
    create_engine,
    func,
    literal,
    select,
    true,
)

from bench.compared import closed_loop, loaded
from bench.figures import Cases, Plan
from bench.stage.bots import Jobgate, OnOneCore
from bench.stage.postgres import PostgresServer
from bench.stage.stage import staged
from bench.stage.usage import metered, usage_of
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.people.transcript import transcript

SAMPLES = 10


async def more_users(plan: Plan) -> Cases:
    """`load`, and again with ten times the users."""
    for users in (plan.users, plan.users * 10):
        yield f"{users:,} users", await loaded(replace(plan, users=users), Jobgate())


async def more_history(plan: Plan) -> Cases:
    """`load`, and again with ten times the turns of each user."""
    for turns in (plan.turns, plan.turns * 10):
        yield f"{turns:,} turns each", await loaded(replace(plan, turns=turns), Jobgate())


async def more_stored(plan: Plan) -> Cases:
    """`load` with few stored messages, and with --size in each of inbox and outbox."""
    async with staged(bot := Jobgate()) as stage:
        await closed_loop(stage, plan)  # the rows to copy
        for size in (0, plan.size):
            await stage.stop()
            stored = await asyncio.to_thread(_stock, bot.folder / bot.sqlite_file, size)
            await stage.start()
            await stage.warm_up()
            yield f"{stored:,} stored", await closed_loop(stage, plan)


async def memory(plan: Plan) -> Cases:
    """One long `load`, with memory and cost sampled ten times."""
    leg = replace(plan, turns=max(plan.turns // SAMPLES, 1))
    async with staged(Jobgate()) as stage:
        await stage.warm_up()
        for number in range(1, min(plan.turns, SAMPLES) + 1):
            figures = await closed_loop(stage, leg)
            settled = {"rss_mb": usage_of(stage.pids).rss_mb}
            yield f"{number * leg.turns * leg.users:,} turns", settled | figures


async def on_postgres(plan: Plan) -> Cases:
    """`load` on a durable PostgreSQL, with one node, one that is kept to a core, and two."""
    cases: dict[str, list[type[Jobgate]]] = {
        "one node": [Jobgate],
        "one node, on one core": [OnOneCore],
        "two nodes": [Jobgate, Jobgate],
    }
    with PostgresServer() as server:
        for case, nodes in cases.items():
            url = server.url(server.create())
            async with staged(*(node(url) for node in nodes)) as stage:
                await stage.warm_up()
                async with metered([server.pid]) as spent:
                    figures = await closed_loop(stage, plan)
                server_ms = spent.cpu_s * 1000 / max(figures["turns"], 1)
                yield case, {"server_cpu_ms_per_turn": server_ms} | figures


def _stock(path: Path, size: int) -> int:
    """How many messages the inbox holds afterwards. The users' histories are emptied."""
    with create_engine(f"sqlite:///{path}", poolclass=NullPool).begin() as connection:
        for pragma in ("journal_mode=OFF", "cache_size=-500000"):  # only for this connection
            connection.exec_driver_sql(f"PRAGMA {pragma}").close()
        connection.execute(transcript.delete())
        for table in (inbox, outbox):
            _copy_rows(connection, table, size - _count(connection, table))
        return _count(connection, inbox)


def _copy_rows(connection: Connection, table: Table, wanted: int) -> None:
    """The copies belong to the same users, so that a scan of one user's rows shows too."""
    if wanted <= 0:
        return
    rows = _count(connection, table)
    copies = select(literal(1).label("number")).cte(recursive=True)
    copies = copies.union_all(select(copies.c.number + 1).where(copies.c.number * rows < wanted))
    changed: dict[str, ColumnElement[object]] = {
        "key": table.c.key + "/" + copies.c.number.cast(Text)
    }
    if table is outbox:
        changed["turn_id"] = table.c.turn_id + copies.c.number * rows
    names = [column.name for column in table.c if not column.primary_key]
    columns = (changed.get(name, table.c[name]) for name in names)
    copied = select(*columns).select_from(copies.join(table, true())).limit(wanted)
    connection.execute(table.insert().from_select(names, copied))


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
