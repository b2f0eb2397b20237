"""Reading many watched feeds, and what that does to a user who is chatting meanwhile.

The feed is Beisen's, declared again by a pack so that its tenants can lie on loopback addresses.
Each address counts as a vendor, and gets one request a second.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import cycle

from aiohttp import web
from sqlalchemy import func, select

from bench.figures import Cases, Figures, Plan, percentile
from bench.importing import CHOICES, SKILLS
from bench.jobs import ZONE, opened
from bench.report import FAULTS
from bench.stage.bots import Bot, Jobgate
from bench.stage.feishu import Feishu
from bench.stage.model import Model
from bench.stage.stage import Stretch, staged
from bench.stage.tally import Question
from tools.jobs.catalogue import as_operator
from tools.jobs.collecting.watches import IN_TROUBLE, Terms, Watches
from tools.jobs.tables import jobs
from tools.text import Json

LIVE_MS, MEMORY_MB = 100, 400
PATIENCE_SECONDS = 300
VENDORS = [f"127.0.0.{number}" for number in range(1, 7)]
SEARCH = Question(
    "上海的前端岗位", "jobs", "search_jobs", {"cities": ["上海"], "keywords": ["前端"]}
)

_OPEN_JOBS = select(func.count()).where(jobs.c.status == "open")


class Collecting(Jobgate):
    def config(self, model: Model, feishu: Feishu) -> Json:
        more = {"agents": ["agents.jobs", "bench.stage.feed"], "fetch": {"allow_private": True}}
        return super().config(model, feishu) | more


def row(tenant: str, number: int) -> Json:
    chance = random.Random(f"{tenant}{number}")
    duties = (
        f"{n}、负责{'、'.join(chance.sample(SKILLS, 4))}相关的设计与开发；" for n in range(1, 6)
    )
    return {
        "Id": f"{tenant}-{number}",
        "JobAdName": f"{chance.choice(CHOICES['岗位'])}(J{10000 + number})",
        "CategoryId": chance.choice("23"),
        "LocNames": [chance.choice(CHOICES["工作地点"])],
        "Salary": chance.choice(CHOICES["薪资"]),
        "Duty": "\n".join(duties),
        "Require": f"1、2027届{chance.choice(CHOICES['学历'])}，计算机专业；\n2、英语四级。",
    }


@asynccontextmanager
async def tenants(each: int) -> AsyncIterator[list[str]]:
    """The origin of each vendor."""

    async def answer(request: web.Request) -> web.Response:
        asked = await request.json()
        first = asked["PageIndex"] * asked["PageSize"]
        numbers = range(first, min(first + asked["PageSize"], each))
        rows = [row(request.match_info["tenant"], number) for number in numbers]
        return web.json_response({"Code": 200, "Count": each, "Data": rows})

    application = web.Application()
    application.router.add_post("/{tenant}/jobs", answer)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        for host in VENDORS:
            await web.TCPSite(runner, host, 0).start()
        yield [f"http://{host}:{port}" for host, port in runner.addresses]
    finally:
        await runner.cleanup()


async def sources(plan: Plan) -> Cases:
    """--users feeds with --size jobs in all are read, while users search in turn."""
    bot, each = Collecting(), -(-plan.size // plan.users)
    users = cycle(f"u{number}" for number in range(20))  # since each chat is paced

    async def search() -> None:
        await stage.converse(next(users), SEARCH)
        await asyncio.sleep(0.2)

    async with tenants(each) as origins, staged(bot) as stage:
        await stage.warm_up(SEARCH)
        links = (f"{origins[n % len(origins)]}/t{n}" for n in range(plan.users))
        terms = [Terms(link, publish=True, company=f"示例{n}号") for n, link in enumerate(links)]
        async with opened(f"sqlite:///{bot.folder / bot.sqlite_file}") as database:
            watches = as_operator(Watches, database, ZONE)
            await watches.add_new(terms)
            async with stage.measured() as busy:
                seconds = await _until_read(bot, watches, search)
            stored = await database.read(lambda c: c.execute(_OPEN_JOBS).scalar_one())
            for watch in await watches.find(IN_TROUBLE, limit=1):
                raise bot.failure(f"could not read {watch.url}: {watch.error or watch.caveat}")
        async with stage.measured() as quiet:
            for _ in range(20):
                await search()
    read = {"read_s": seconds, "cpu_s": busy.costs["cpu_ms_per_turn"] * len(busy.answered) / 1000}
    yield "while reading", _figures(busy) | read | {"rows_missing": each * plan.users - stored}
    yield "afterwards", _figures(quiet)


async def _until_read(
    bot: Bot, watches: Watches, meanwhile: Callable[[], Awaitable[None]]
) -> float:
    """The seconds until every source has had its first reading."""
    began = time.monotonic()
    reached_at: dict[int, float] = {}
    while unread := (await watches.tally()).unread:
        if time.monotonic() > reached_at.setdefault(unread, time.monotonic()) + PATIENCE_SECONDS:
            raise bot.failure(f"has had {unread} sources left for {PATIENCE_SECONDS} s")
        await meanwhile()
    return time.monotonic() - began


def _figures(stretch: Stretch) -> Figures:
    waits = {f"p{n}_ms": percentile(stretch.waits, n) * 1000 for n in (50, 95, 99)}
    faults = {name: count for name, count in stretch.costs.items() if name in FAULTS}
    peak = stretch.costs["peak_rss_mb"]
    limits = {"too_slow": waits["p95_ms"] >= LIVE_MS, "too_large": peak >= MEMORY_MB}
    return {"turns": len(stretch.answered), **waits, "peak_rss_mb": peak, **faults, **limits}
