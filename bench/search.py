"""How long whole calls of the search and recommendation tools take over many jobs."""

import time
from collections.abc import Awaitable
from datetime import datetime
from functools import partial
from itertools import count, product

from bench.figures import Cases, Plan, percentile
from bench.jobs import ZONE, fill, filled_database, opened
from bench.stage.postgres import PostgresServer
from tools.context import ToolContext
from tools.conversation import ChannelInfo, Message, Session, User
from tools.jobs.profile.store import Profile, Profiles, put_profile
from tools.jobs.toolsets.profile import recommend_jobs
from tools.jobs.toolsets.search import search_jobs
from tools.store.database import Database

TARGET_MS = 50  # at the 95th percentile, for every kind of call
QUERIES = {
    "keywords": ["北京 Java", "上海 后端", "深圳 嵌入式", "杭州 产品经理 实习", "算法 硕士", "C++"],
    "sentences": ["27届本科，想找上海的后端，不要外包", "江浙沪有没有20k以上的前端或测试岗"],
    "common words": ["工程师", "开发", "沟通能力", "团队 项目 不要外包 不要销售", "数据"],
    "filters only": [
        "",
        "北京",
        "国企 这周截止",
        "实习 28届",
        "50k以上",
        "拉萨 外企 博士",
        "有内推码",
    ],
    "public posts": ["省考", "成都 省考", "三不限", "汉语言文学", "税务 拉萨", "不限专业 省考"],
    "sorted": [
        "省考 招得多的",
        "按薪资排序",
        "北京 开发 按薪资排序",
        "按截止排序",
        "拉萨 法务 按截止排序",
    ],
    "no match": ["拉萨 工程师 外企 实习 80k以上 今天截止", "北京 量子炼丹", "沟通能力 月薪300k"],
}
# Each query is asked by each of them, so every search judges who may apply.
STUDENTS = [
    Profile(
        degree="本科",
        major="会计学",
        year=datetime.now(ZONE).year + 1,
        party="共青团员",
        service_years=0,
        gender="女",
        birth_year=datetime.now(ZONE).year - 21,
        hometown="山西运城",
    ),
    Profile(degree="硕士", major="电子信息", year=datetime.now(ZONE).year + 1),
    Profile(degree="大专", major="护理", years_worked=2, gender="男"),
]
SEEKERS = [
    Profile(
        degree="本科",
        skills=("Java", "MySQL", "Redis", "Linux"),
        places=("上海",),
        roles=("后端",),
        years_worked=0,
        excluded=("外包",),
    ),
    Profile(degree="硕士", skills=("Python", "PyTorch", "SQL", "Excel", "C++", "Linux", "Git")),
    Profile(degree="大专", major="法学", places=("拉萨",), roles=("法务",), min_pay=30_000),
]


async def on_sqlite(plan: Plan) -> Cases:
    """The search tools alone, --turns rounds over --size jobs."""
    async with filled_database(plan.size) as url, opened(url) as database:
        async for case in _timed(database, plan.turns):
            yield case


async def on_postgres(plan: Plan) -> Cases:
    """`search` on PostgreSQL, straight after the import."""
    with PostgresServer() as server:
        async with opened(server.url(server.create())) as database:
            await fill(database, plan.size)
            async for case in _timed(database, plan.turns):
                yield case


async def _timed(database: Database, rounds: int) -> Cases:
    await _call_each(database, 1)  # compiles the statements and the word lists
    for kind, pairs in (await _call_each(database, rounds)).items():
        wall, cpu = zip(*pairs, strict=True)
        p50, p95 = percentile(wall, 50), percentile(wall, 95)
        times = {"p50_ms": p50, "p95_ms": p95, "cpu_p95_ms": percentile(cpu, 95)}
        yield kind, {"calls": len(pairs), **times, "too_slow": int(p95 >= TARGET_MS)}


class _Stopwatch:
    """Times whole tool calls, with their reading and writing of the conversation's notes."""

    def __init__(self, database: Database) -> None:
        self.times: dict[str, list[tuple[float, float]]] = {}
        self._database = database
        self._serial = count()

    def context(self, user: str, text: str = "") -> ToolContext:
        who = User(user, user, False, ZONE), Session(user), ChannelInfo("bench", "bench")
        message = Message(str(next(self._serial)), text)
        return ToolContext(*who, message, None, self._database, {})  # type: ignore[arg-type]

    async def time(self, kind: str, call: Awaitable[object]) -> None:
        wall, cpu = time.perf_counter(), time.process_time()
        await call
        taken = (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000
        self.times.setdefault(kind, []).append(taken)


async def _call_each(database: Database, rounds: int) -> dict[str, list[tuple[float, float]]]:
    """Milliseconds of wall time and of CPU for each call, by kind of call."""
    watch = _Stopwatch(database)
    for student in STUDENTS:
        profiles = watch.context(student.major).mine(Profiles)
        await profiles.write(partial(put_profile, profile=student))
    for _, (kind, queries), student in product(range(rounds), QUERIES.items(), STUDENTS):
        for query in queries:
            await watch.time(kind, search_jobs(watch.context(student.major, query), query, "new"))
            await watch.time("next page", search_jobs(watch.context(student.major), "", "more"))
    for _, seeker in product(range(rounds), SEEKERS):
        ctx = watch.context(f"seeker of {seeker.roles}")
        await ctx.mine(Profiles).write(partial(put_profile, profile=seeker))
        for query, more in [("", False), ("", True), ("兰州 国企", False)]:
            await watch.time(
                "recommendation", recommend_jobs(watch.context(ctx.user.id), query, more)
            )
    return watch.times
