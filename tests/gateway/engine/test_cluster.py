"""Two nodes in one process. tests/chaos has the same with real processes and real kills."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta

import pytest

from agents import Agent
from gateway.channels.base import RetryLater
from gateway.config import Config
from gateway.engine.cluster import queue
from gateway.engine.cluster.leases import Lease
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.setup.storage import dispatcher_for, open_database
from gateway.testing.channel import fake_channel
from tests.support import readiness, until
from tools import ToolContext
from tools.store.database import StoreUnavailable, serialise
from tools.store.owned import Rows
from tools.store.postgres import WRITERS
from tools.store.timers import schedule
from tools.tasks import running

pytestmark = pytest.mark.postgres


async def ring(ctx: ToolContext, number: int) -> str:
    return f"叮 {number}"


AGENTS = [Agent("a", actions=[ring])]


@pytest.fixture
async def nodes(make_bot, monkeypatch):
    monkeypatch.setattr("gateway.engine.cluster.dispatcher.DEAD_AFTER_SECONDS", 5)
    monkeypatch.setattr("gateway.engine.dispatcher.GRACE_SECONDS", 0.05)
    channel = fake_channel(single_connection=True)
    return [await make_bot(agents=AGENTS, channels=[channel]) for _ in range(2)]


def owners(nodes):
    return [node for node in nodes if node.gateway.channels["test"].port.health.state == "up"]


async def test_order_holds_whichever_node_receives_and_whichever_runs(nodes):
    async def talk(name):
        for number in range(8):
            await nodes[number % 2].user(name).send(str(number))

    await asyncio.gather(*map(talk, "abcd"))
    await nodes[0].idle()

    for name in "abcd":
        assert nodes[0].user(name).texts == [f"echo {number}" for number in range(8)]


async def test_a_first_message_delivered_to_both_nodes_makes_one_user_and_one_answer(nodes):
    sends = [node.user(n).send("好", message_id=n) for n in "abcdefgh" for node in nodes]
    await asyncio.gather(*sends)
    await nodes[0].idle()

    assert [nodes[0].user(name).texts for name in "abcdefgh"] == [["echo 好"]] * 8


async def test_each_timer_fires_once(nodes):
    lin, soon = nodes[0].user("lin"), datetime.now(UTC) + timedelta(seconds=0.2)
    session = await lin.session()

    def set_all(connection):
        for number in range(20):
            schedule(
                Rows(connection, session.user_id), session.id, ring, {"number": number}, at=soon
            )

    await nodes[0].database.write(set_all)
    await until(lambda: lin.texts)
    await asyncio.gather(*(node.idle() for node in nodes))

    assert sorted(lin.texts) == sorted(f"叮 {number}" for number in range(20))


async def test_a_single_connection_has_one_owner_and_its_turn_and_socket_move_on(nodes, gate):
    (owner,) = await until(lambda: owners(nodes))
    (other,) = (node for node in nodes if node is not owner)
    for name in "abcdef":
        await other.user(name).send("慢")
    await gate.reached(6)

    await owner.stop()
    gate.set()
    await other.idle()

    assert owners(nodes) == [other]
    assert [other.user(name).texts for name in "abcdef"] == [["echo 慢"]] * 6


async def test_stop_reaches_a_turn_on_another_node(nodes, gate):
    for number, node in enumerate(nodes * 2):
        await nodes[0].user(f"u{number}").send("慢")
        await gate.reached(number + 1)
        await node.user(f"u{number}").say("/stop")

    assert [row.outcome for row in await nodes[0].rows(inbox)] == ["stopped", "answered"] * 4


async def test_a_notice_of_any_length_reaches_the_other_node(nodes):
    heard, long = [], "长" * 5000

    async def announced():
        await nodes[0].database.announce("topic", long)
        return heard

    with nodes[1].database.listening("topic", heard.append):
        assert (await until(announced))[0] == long


async def test_a_holder_that_cannot_renew_stops_before_the_next_starts(database):
    log, cut_off = [], asyncio.Event()

    async def until_cut_off(work):
        if cut_off.is_set():
            raise StoreUnavailable("no route")
        return await database.write(work)

    def work_of(name):
        async def work():
            log.append(f"{name} starts")
            try:
                await asyncio.Event().wait()
            finally:
                log.append(f"{name} stops")

        return work

    async with running(Lease(until_cut_off, "socket", "a", 2).guard(work_of("a"))):
        await until(lambda: log)
        async with running(Lease(database.write, "socket", "b", 2).guard(work_of("b"))):
            cut_off.set()
            await until(lambda: "b starts" in log)

    assert log[-4:] == ["a starts", "a stops", "b starts", "b stops"]


async def test_a_send_that_fails_late_does_not_undo_the_next_owners_delivery(make_bot):
    bot, wakes = await make_bot(agents=AGENTS), asyncio.Event()
    lin = bot.user("lin")

    async def freeze():
        await wakes.wait()
        raise RetryLater("timed out")

    bot.wire().faults.append(freeze)
    await lin.send("一")
    await until(lambda: bot.wire().tried)
    delivered = outbox.update().values(status="sent", parts_sent=1)
    await bot.database.write(lambda connection: connection.execute(delivered).rowcount)
    wakes.set()
    await lin.say("二")

    assert lin.texts == ["echo 二"]


async def test_a_lease_is_known_to_be_over_as_soon_as_its_holder_wakes(database):
    lease = Lease(database.write, "socket", "a", 1)
    async with running(lease.guard(asyncio.Event().wait)):
        await until(lambda: lease.held)
        threading.Event().wait(0.85)  # the loop stands still, as in a frozen process

        assert not lease.held


async def test_a_lease_is_taken_while_every_writer_is_busy(database):
    dispatcher, done = await dispatcher_for(database, []), threading.Event()
    backlog = asyncio.gather(*(database.write(lambda _: done.wait(8)) for _ in range(WRITERS)))

    async def work():
        done.set()

    async with running(dispatcher.alone("socket", work)):
        assert all(await backlog)


async def test_a_turn_that_moves_on_at_a_clean_stop_has_seen_no_crash(make_bot, gate, monkeypatch):
    monkeypatch.setattr("gateway.engine.dispatcher.GRACE_SECONDS", 0.05)
    first, sent = await make_bot(agents=AGENTS), asyncio.Event()
    first.wire().faults.append(sent.wait)  # which keeps it stopping while the turn moves
    await first.user("zhou").send("快")
    await until(lambda: first.wire().tried)
    for text in ("慢", "下一条"):
        await first.user("lin").send(text)
        await gate.reached()
    second = await make_bot(agents=AGENTS)

    await first.stop()
    await gate.reached(2)

    assert [row.crashes for row in await second.rows(inbox)] == [0] * 3


async def test_a_waiting_job_serves_a_new_message_and_cannot_start_before_it_is_stored(database):
    startable = "SELECT lock FROM procrastinate_jobs FOR UPDATE SKIP LOCKED"

    def enqueue_and_look(connection):
        queue.enqueue(connection, "lane")
        with connection.engine.connect() as other:
            return other.exec_driver_sql(startable).all()

    await database.write(queue.create_schema)
    await database.write(lambda connection: queue.enqueue(connection, "lane"))

    assert await database.write(enqueue_and_look) == []
    assert await database.write(lambda c: c.exec_driver_sql(startable).all()) == [("lane",)]


async def test_a_deadlock_is_retried(database):
    both_hold_one, tries = threading.Barrier(2), []

    def lock(first, second):
        def work(connection):
            serialise(connection, first)
            tries.append(first)
            if tries.count(first) == 1:
                both_hold_one.wait(10)
            serialise(connection, second)

        return database.write(work)

    await asyncio.gather(lock("a", "b"), lock("b", "a"))

    assert len(tries) == 3


async def test_nodes_that_start_together_on_an_empty_database_all_come_up(postgres):
    config = Config(database=postgres.url(postgres.create()))

    async def start():
        async with open_database(config) as database:
            return type(await dispatcher_for(database, [])).__name__

    assert await asyncio.gather(*(start() for _ in range(3))) == ["ClusterDispatcher"] * 3


async def test_while_the_database_is_away_nothing_is_accepted_and_then_all_resumes(
    make_bot, postgres, database_url, gate, monkeypatch
):
    monkeypatch.setattr("gateway.engine.cluster.dispatcher.DEAD_AFTER_SECONDS", 5)
    bot = await make_bot(agents=AGENTS)
    lin = bot.user("lin")
    await lin.send("慢")
    await gate.reached()

    await asyncio.to_thread(postgres.stop)
    try:
        gate.set()
        with pytest.raises(StoreUnavailable):
            await lin.send("没存下")
        assert await readiness(bot) == 503
    finally:
        await asyncio.to_thread(postgres.start)

    await until(lambda: lin.texts, timeout=60)
    assert await readiness(bot) == 200
    await lin.say("再来")
    assert lin.texts == ["echo 慢", "echo 再来"]
