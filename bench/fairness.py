"""What one user, or one wave of work, costs everybody else. The model is not involved."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable
from datetime import datetime
from itertools import cycle, islice, product

import aiohttp
from sqlalchemy import select

from bench.figures import Cases, Figures, Plan, percentile
from bench.jobs import CITIES, ZONE, filled_database, generated_postings, opened
from bench.stage.bots import Failed, Jobgate
from bench.stage.feishu import Bubble, Feishu
from bench.stage.model import Model
from bench.stage.stage import Stage, staged
from bench.stage.usage import is_busy
from gateway.channels.port import channel_state
from gateway.channels.wechat.ilink.accounts import Account
from gateway.people.identity import identities
from tests.fakes.ilink import FakeILink
from tools.conversation import Session, User
from tools.jobs.batches import Batches
from tools.jobs.importing.report import Extraction
from tools.jobs.subscriptions.store import subscriptions
from tools.store.timers import timers
from tools.text import Json

LIVE_SECONDS = 1.0
STALL_SECONDS = 0.05
PATIENCE_SECONDS = 120
FREE_MB, FILE_MB = 9, 15
USUAL_OPEN_FILES = 1024

HOSTILE = {
    "19,000 blanks": "/subscribe 上海" + " " * 19_000 + "后端",
    "a post with no punctuation": ("星澜科技招聘后端开发工程师本科学历上海" * 1000)[:19_000],
    "19,000 digits": "/remind " + "1" * 19_000,
}


class Offline(Jobgate):
    """With no model, code reads every sentence."""

    def config(self, model: Model, feishu: Feishu) -> Json:
        return super().config(model, feishu) | {"models": {}}


class Chats:
    """The stage's Feishu, for messages that carry no marker."""

    def __init__(self, stage: Stage) -> None:
        self._feishu = stage.feishu
        self._heard: dict[str, asyncio.Queue[str]] = defaultdict(asyncio.Queue)
        stage.feishu.watcher = self._hear

    async def next_for(self, user: str) -> str:
        try:
            return await asyncio.wait_for(self._heard[user].get(), PATIENCE_SECONDS)
        except TimeoutError:
            raise Failed(f"{user} heard nothing for {PATIENCE_SECONDS} s") from None

    async def ask(self, user: str, text: str) -> str:
        await self._feishu.ask(user, text)
        return await self.next_for(user)

    def _hear(self, bubble: Bubble, text: str) -> None:
        self._heard[bubble.chat].put_nowait(text)


async def digests(plan: Plan) -> Cases:
    """A live /jobs while the digests of --users subscribers go out."""
    wishes = product(CITIES.split()[:10], ("后端", "前端", "算法", "产品经理", "运营"))
    async with filled_database(plan.size) as url, staged(Offline(url)) as stage:
        chats = Chats(stage)
        wanted = [*zip(plan.names, map(" ".join, cycle(wishes)), strict=False)]
        for start in range(0, plan.users, 50):
            batch = wanted[start : start + 50]
            await asyncio.gather(*(chats.ask(user, f"/subscribe {wish}") for user, wish in batch))
        rest_by = time.monotonic() + PATIENCE_SECONDS
        while await is_busy(stage.pids):  # with looking up the newcomers' names
            if time.monotonic() > rest_by:
                raise Failed("the gateway did not come to rest after the subscriptions")
        async with opened(url) as database:
            everything_is_news = subscriptions.update().values(covered_until=0)
            await database.write(lambda c: c.execute(everything_is_news))
            await database.write(lambda c: c.execute(timers.update().values(due_at=time.time())))
        began, waits = time.monotonic(), []
        sent = asyncio.gather(*map(chats.next_for, plan.names))
        while not sent.done():
            waits.append(await _timed(chats.ask("live", "/jobs 上海 后端")))
            await asyncio.wait([sent], timeout=0.2)
        await sent
        figures = {
            "all_sent_s": time.monotonic() - began,
            "live_p50_ms": percentile(waits, 50) * 1000,
            "live_longest_ms": max(waits) * 1000,
            "too_slow": sum(wait >= LIVE_SECONDS for wait in waits),
        }
        yield "jobgate", figures


async def stalls(plan: Plan) -> Cases:
    """How long the longest messages, and /forget with --size jobs, hold the event loop."""
    async with filled_database(1000) as url, staged(Offline(url)) as stage:
        chats = Chats(stage)
        for case, text in HOSTILE.items():
            await chats.ask("hog", text[:30])  # lazy imports are no part of it
            yield case, await _longest_stall(stage, chats.ask("hog", text))
        await _give_private_jobs(url, plan.size)
        await chats.ask("hog", "/forget")
        yield (
            f"/forget with {plan.size:,} jobs",
            await _longest_stall(stage, chats.ask("hog", "确认")),
        )


async def full_disk(plan: Plan) -> Cases:
    """A 15 MB file with 9 MB of disk free, and then --users others. Needs `unshare`."""

    class Cramped(Offline):
        def command(self) -> list[str]:
            mount = f'mkdir disk && mount -t tmpfs -o size={FREE_MB + 1}m tmpfs disk && exec "$@"'
            return ["unshare", "-rm", "sh", "-c", mount, "sh", *super().command()]

    async with staged(Cramped("sqlite:///disk/jobgate.db")) as stage:
        chats = Chats(stage)
        await stage.feishu.say_file("hog", "a.pdf", bytes(FILE_MB << 20))
        refused = "没能收到" in await chats.next_for("hog")
        waits = [await _timed(chats.ask(user, "/current")) for user in plan.names]
        yield "jobgate", {"live_longest_ms": max(waits) * 1000, "lost": not refused}


async def open_files(plan: Plan) -> Cases:
    """--users WeChat accounts under a soft limit of 1,024 open files. Needs `prlimit`."""

    class Limited(Offline):
        def command(self) -> list[str]:
            return ["prlimit", f"--nofile={USUAL_OPEN_FILES}:", *super().command()]

        def config(self, model: Model, feishu: Feishu) -> Json:
            return super().config(model, feishu) | {"channels": [feishu.settings, ilink.settings]}

    async with FakeILink(configured=False) as ilink, filled_database(1000) as url:
        ilink.token_of = {user: ilink.new_token() for user in plan.names}
        await _store_accounts(url, ilink)
        async with staged(Limited(url)):
            began = time.monotonic()
            for user in plan.names:
                await ilink.say(user, "/current")
            for user in plan.names:
                await ilink.answer(user)
            yield "jobgate", {"all_answered_s": time.monotonic() - began}


async def _timed(work: Awaitable[object]) -> float:
    began = time.monotonic()
    await work
    return time.monotonic() - began


async def _longest_stall(stage: Stage, work: Awaitable[object]) -> Figures:
    """The slowest answer from `/healthz`, which needs nothing but the loop."""
    task, waits = asyncio.ensure_future(work), []
    async with aiohttp.ClientSession(f"http://127.0.0.1:{stage.bots[0].port}") as http:

        async def probe() -> None:
            async with http.get("/healthz") as response:
                await response.read()

        while not task.done():
            waits.append(await _timed(probe()))
            await asyncio.sleep(0.001)
    await task
    return {"longest_stall_ms": max(waits) * 1000, "too_slow": max(waits) >= STALL_SECONDS}


async def _give_private_jobs(url: str, jobs: int) -> None:
    postings = list(islice(generated_postings(datetime.now(ZONE).date(), seed=1), jobs))
    async with opened(url) as database:
        user_id = await database.read(lambda c: c.scalar(select(identities.c.user_id)))
        batches = Batches(database, User(user_id, "hog", False, ZONE), Session("bench"))
        await batches.save(Extraction(postings), "generated")


async def _store_accounts(url: str, ilink: FakeILink) -> None:
    accounts = [Account(ilink.user_id(u), ilink.url, token) for u, token in ilink.token_of.items()]
    rows = [{"channel": ilink.name, "name": f"account/{a.id}", "value": vars(a)} for a in accounts]
    async with opened(url) as database:
        await database.write(lambda connection: connection.execute(channel_state.insert(), rows))
