"""One fault at a time, with real processes and default settings. `make chaos` runs them all."""

import asyncio
import re
import statistics
import time
from contextlib import nullcontext

import pytest
from sqlalchemy import select

from agents import Agent
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.people.transcript import transcript
from gateway.testing import until
from gateway.testing.model import calls, delta, says
from gateway.testing.platform import serial
from tests.chaos.deployment import Deployment
from tests.chaos.ledger import LedgerModel, entries
from tests.console import Visitor
from tools import ToolContext, tool
from tools.store.files import Files

TAKEOVER_SECONDS = 30
STOP_SECONDS = 5

on_both = pytest.mark.parametrize("cluster", [False, True], ids=["sqlite", "postgresql"])


@tool
async def shout(ctx: ToolContext) -> None:
    """Send the attached file back in capitals."""
    _, content = await ctx.mine(Files).open(ctx.message.attachments[0].id)
    ctx.chat.attach(await ctx.mine(Files).save("loud.txt", content.upper()))


shouter = Agent(name="shouter", tools=[shout])


class AwaitedModel(LedgerModel):
    """The nodes wait for it longer than by default, since a `Gate` holds its answers back."""

    @property
    def settings(self):
        return super().settings | {"timeout": 120}


@pytest.fixture
async def model():
    async with AwaitedModel() as fake:
        yield fake


class Gate:
    """Keeps the model's answers back until it is opened."""

    def __init__(self, model):
        self.opened, self.waiting = asyncio.Event(), 0
        self._answer, model.default = model.default, self._wait

    async def _wait(self, _):
        self.waiting += 1
        await self.opened.wait()
        return self._answer


class Stopwatch:
    def __init__(self):
        self._began = time.monotonic()

    def read(self, what):
        seconds = time.monotonic() - self._began
        print(f"\n{what}: {seconds:.1f} s")
        return seconds


async def ilink_owner(deployment):
    async def found():
        for node in deployment.nodes:
            if (body := await node.readiness()) and body["channels"]["wechat"] == "up":
                return node
        return None

    return await until(found)


async def turns_everywhere(deployment, gate, count=30):
    """So many that every node has some, on every platform. They wait for the model."""
    chats = {f"u{n}": deployment.platforms[n % 3] for n in range(count)}
    for number, (user, platform) in enumerate(chats.items(), 1):
        await platform.say(user, f"{user}n0")
        await until(lambda number=number: gate.waiting == number)
    runners = await deployment.rows(select(inbox.c.runner).distinct())
    assert len(runners) == len(deployment.nodes)
    return chats


async def all_answered(chats):
    def done():
        return all(f"{user}n0 written" in each.texts(user) for user, each in chats.items())

    await until(done, timeout=90)


async def test_a_killed_nodes_turns_and_connection_are_taken_over(tmp_path, model, postgres):
    gate = Gate(model)
    async with Deployment(tmp_path, model, postgres, nodes=3) as deployment:
        chats, owner = await turns_everywhere(deployment, gate), await ilink_owner(deployment)

        watch = Stopwatch()
        await owner.kill()
        gate.opened.set()
        late = await deployment.ilink.say("u99", "u99n0")

        async def connection():
            await until(lambda: late.acked, timeout=90)
            return watch.read("from a kill until iLink is polled again")

        async def turns():
            await all_answered(chats)
            return watch.read("from a kill until its turns are answered")

        assert max(await asyncio.gather(connection(), turns())) < TAKEOVER_SECONDS
        assert await deployment.rows(select(inbox.c.id).where(inbox.c.crashes > 0))
        assert len(await deployment.rows(select(entries).where(entries.c.tag != "u99n0"))) == 30


async def test_a_node_that_wakes_writes_and_sends_nothing_of_what_was_taken_over(
    tmp_path, model, postgres
):
    """It wakes to the model's order to write, and to the failure of a send that was under way."""
    gate, sending, fail = Gate(model), asyncio.Event(), asyncio.Event()

    async def hang(request, _):
        sending.set()
        await fail.wait()
        request.transport.abort()
        raise asyncio.CancelledError

    async with Deployment(tmp_path, model, postgres, nodes=3) as deployment:
        chats, owner = await turns_everywhere(deployment, gate), await ilink_owner(deployment)
        deployment.ilink.intercept("sendmessage", hang)
        await deployment.ilink.say("u99", "/current")
        await sending.wait()

        async def everything():
            stored = [
                await deployment.rows(select(t)) for t in (inbox, outbox, transcript, entries)
            ]
            heard = [each.texts(user) for user, each in chats.items()]
            return [sorted(rows) for rows in stored], heard, deployment.ilink.texts("u99")

        async with owner.frozen():
            watch = Stopwatch()
            gate.opened.set()
            fail.set()
            await all_answered(chats)
            await deployment.ilink.answer("u99")
            watch.read("from a freeze until its turns are answered")
            await deployment.idle()
            before = await everything()
        await until(lambda: "has lost channel:wechat" in owner.log.read_text())
        await until(lambda: "the turn was taken over" in owner.log.read_text())
        assert await owner.stop() == 0  # by when it has done all that it would

        assert await everything() == before


async def test_a_rolling_restart_counts_against_no_turn(tmp_path, model, postgres):
    gate = Gate(model)
    async with Deployment(tmp_path, model, postgres, nodes=3) as deployment:
        chats = await turns_everywhere(deployment, gate)
        for user, platform in chats.items():
            await platform.say(user, "/current")  # its job waits, and is taken at once
        for node in deployment.nodes:
            assert await node.stop() == 0
            await node.start()
            await node.ready()
        gate.opened.set()
        await all_answered(chats)

        assert await deployment.rows(select(inbox.c.crashes).distinct()) == [(0,)]


@pytest.mark.parametrize(
    ("cluster", "state"),
    [(False, "there"), (False, "away"), (True, "there"), (True, "away"), (True, "frozen")],
)
async def test_sigterm_stops_a_busy_node_in_time(tmp_path, model, postgres, cluster, state):
    gate = Gate(model)
    async with Deployment(tmp_path, model, postgres if cluster else None) as deployment:
        chats, (node,) = await turns_everywhere(deployment, gate), deployment.nodes
        outage = {
            "there": nullcontext,
            "away": deployment.database_away,
            "frozen": deployment.database_frozen,
        }
        async with outage[state]():
            await deployment.feishu.say("u99", "u99n0")
            watch = Stopwatch()
            code = await asyncio.wait_for(node.stop(), 60)
            assert watch.read(f"a stop with the database {state}") < STOP_SECONDS
            assert code == 0
        assert "Traceback" not in node.log.read_text()

        gate.opened.set()
        await node.start()
        await all_answered(chats | {"u99": deployment.feishu})


async def test_turns_resume_soon_after_a_database_restart(tmp_path, model, postgres):
    gate = Gate(model)
    async with Deployment(tmp_path, model, postgres, nodes=3) as deployment:
        chats = await turns_everywhere(deployment, gate)
        async with deployment.database_away():
            gate.opened.set()
            assert not any([await node.readiness() for node in deployment.nodes])
        watch = Stopwatch()
        await all_answered(chats)

        assert watch.read("from the database's return until the turns are answered") < 30
        assert all([await node.readiness() for node in deployment.nodes])


class TestATurnOnAnotherNode:
    """A file goes in, and a streamed answer and a file come out."""

    @pytest.fixture
    async def deployment(self, tmp_path, model, postgres):
        self.seen = asyncio.Event()
        answer = [delta(content="first half"), self.seen.wait, delta("stop", content=", second")]

        async def clerk(request):
            if request["messages"][-1]["role"] != "tool":
                return calls("shout")
            if request.get("stream"):
                return answer
            await self.seen.wait()
            return says("first half, second")

        model.default = clerk
        agents = ["tests.chaos.drills:shouter"]
        async with Deployment(tmp_path, model, postgres, nodes=3, agents=agents) as deployment:
            yield deployment

    async def chat_until_it_crosses(self, chat, deployment, near):
        far = [node for node in deployment.nodes if node is not near]
        for _ in range(30):
            self.seen.clear()
            await chat(f"user{next(serial)}")
            if any("message answered" in node.log.read_text() for node in far):
                return
        pytest.fail("every turn ran on one node")

    async def test_on_feishu(self, deployment):
        feishu = deployment.feishu
        for socket in feishu.sockets[1:]:  # so that one node receives
            feishu.retire(socket)

        async def chat(user):
            await feishu.say_file(user, "a.txt", user.encode())
            (card,) = await until(lambda: feishu.replies[user])
            assert (card.text, card.streaming) == ("first half", True)
            self.seen.set()
            (file,) = await until(lambda: feishu.replies[user][1:])
            assert (card.text, card.streaming) == ("first half, second", False)
            assert file.file == ("loud.txt", user.upper().encode())

        for node in deployment.nodes:  # whichever receives or sends, a turn runs elsewhere
            await self.chat_until_it_crosses(chat, deployment, node)

    async def test_on_ilink(self, deployment):
        ilink = deployment.ilink

        async def chat(user):
            await ilink.say_file(user, "a.txt", user.encode())
            await until(lambda: ilink.typing[user])
            self.seen.set()
            (file,) = await until(lambda: ilink.replies[user][1:])
            assert ilink.texts(user) == ["first half, second"]
            assert file.file == ("loud.txt", user.upper().encode())

        await self.chat_until_it_crosses(chat, deployment, await ilink_owner(deployment))

    async def test_in_the_web_chat(self, deployment):
        home = deployment.nodes[0]
        operator = Visitor(home)

        async def shown(selector, start=0):
            return (await operator.get("/chat")).select(selector)[start:]

        async def chat(word):
            links = "a[href*='/chat/files/']:-soup-contains('loud.txt')"
            earlier = len(await shown(links))
            await operator.post("/chat", files={"a.txt": word.encode()})
            await until(lambda: shown(".draft:-soup-contains('first half')"))
            self.seen.set()
            (link,) = await until(lambda: shown(links, earlier))
            assert await shown(".said:-soup-contains('first half, second')", earlier)
            assert (await operator.get(link["href"])).body == word.upper().encode()

        def tokens():
            logs = "".join(node.log.read_text() for node in deployment.nodes)
            return re.findall(r"/login#(\S+)", logs)

        async with operator.http:
            (token,) = await until(tokens)
            await operator.post("/login", token=token)
            await self.chat_until_it_crosses(chat, deployment, home)


@pytest.mark.parametrize("limit", [20, 0], ids=["default limit", "no limit"])
@on_both
async def test_one_users_flood_delays_nobody_else(tmp_path, model, postgres, cluster, limit):
    model.default = lambda request: says(request.question)
    place = {"postgres": postgres, "nodes": 3} if cluster else {}
    limits = {"messages_per_minute": limit}
    async with Deployment(tmp_path, model, limits=limits, **place) as deployment:
        feishu, users = deployment.feishu, (f"user{number}" for number in serial)

        async def wait_for_an_answer():
            user, began = next(users), time.monotonic()
            await feishu.say(user, "hello")
            return (await feishu.answer(user)).at - began

        quiet = [await wait_for_an_answer() for _ in range(30)][10:]
        flood = [await feishu.say("flooder", str(number)) for number in range(1000)]
        during = []
        while len(during) < len(quiet) or not all(sent.acked for sent in flood):
            during.append(await wait_for_an_answer())

    for name, waits in (("quiet", quiet), ("in a flood", during)):
        print(f"\n{name}: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
    assert max(during) < max(quiet) + 1
