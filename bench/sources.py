"""Reading many watched feeds, and what that does to a user who is chatting meanwhile.

The feed is Beisen's, declared again by a pack so that its tenants can lie on loopback addresses.
Each address counts as a vendor, and gets one request a second.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle

from aiohttp import web

from bench.figures import Cases, Plan, percentile
from bench.importing import CHOICES, SKILLS
from bench.jobs import ZONE
from bench.stage.bots import Failed, Jobgate
from bench.stage.feishu import Feishu
from bench.stage.model import Model
from bench.stage.stage import staged
from bench.stage.tally import Question
from gateway.config import Config
from gateway.setup.storage import open_database
from tools.jobs.catalogue import as_operator
from tools.jobs.collecting.watches import Terms, Watches
from tools.text import Json

VENDORS = [f"127.0.0.{number}" for number in range(1, 7)]
SEARCH = Question(
    "上海的前端岗位", "jobs", "search_jobs", {"cities": ["上海"], "keywords": ["前端"]}
)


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
    async with tenants(each) as origins, staged(bot) as stage:
        await stage.warm_up(SEARCH)
        links = (f"{origins[n % len(origins)]}/t{n}" for n in range(plan.users))
        terms = [Terms(link, publish=True, company=f"示例{n}号") for n, link in enumerate(links)]
        config = Config(database=f"sqlite:///{bot.folder / bot.sqlite_file}")
        async with open_database(config) as database, stage.measured() as busy:
            watches, began = as_operator(Watches, database, ZONE), time.monotonic()
            await watches.add_new(terms)
            while (tally := await watches.tally()).unread:
                await stage.converse(next(users), SEARCH)
                await asyncio.sleep(0.2)
            seconds = time.monotonic() - began
        async with stage.measured() as quiet:
            for _ in range(20):
                await stage.converse(next(users), SEARCH)
                await asyncio.sleep(0.2)
    if tally.troubled:
        raise Failed(f"{tally.troubled} sources could not be read")
    for case, stretch in (("while reading", busy), ("afterwards", quiet)):
        waits = {f"p{n}_ms": percentile(stretch.waits, n) * 1000 for n in (50, 95, 99)}
        figures = waits | {"peak_rss_mb": stretch.costs["peak_rss_mb"], **stage.score()}
        read = {"read_s": seconds, "rows_missing": each * plan.users - tally.listed}
        yield case, figures | (read if stretch is busy else {})
