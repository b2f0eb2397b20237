"""How long the import of a generated workbook takes.

Each is imported by `jobgate import` into an empty database, and then once more. A third run, in
this process, measures how long the event loop is ever kept waiting meanwhile.
"""

import asyncio
import gc
import json
import random
import tempfile
import time
from datetime import date
from pathlib import Path

from openpyxl import Workbook

from bench.figures import Cases, Plan
from bench.jobs import ZONE
from bench.stage.bots import Failed
from gateway.config import Config
from gateway.setup.storage import open_database
from gateway.testing import Bot
from tests.program import run_jobgate
from tests.tools.documents.test_read import pdf
from tools.documents.read import read_document
from tools.jobs.batches import Batches
from tools.jobs.catalogue import as_operator
from tools.jobs.importing.extract import extract

CHOICES: dict[str, list[str | date]] = {
    "岗位": ["Java开发工程师", "前端开发", "算法工程师", "测试开发实习生", "产品经理", "数据分析"],
    "工作地点": ["北京·海淀区", "上海", "深圳-南山区", "杭州、南京", "四川省成都高新区", "全国"],
    "薪资": ["15-25K·14薪", "8千-1.5万", "200-300元/天", "20-30万/年", "面议"],
    "学历": ["本科及以上", "硕士研究生", "大专", "学历不限"],
    "招聘类型": ["27届秋招", "暑期实习", "社招"],
    "截止日期": ["招满为止", "2099/9/30", date(2099, 10, 15)],
    "公司性质": ["民营", "央企", "外资"],
}
SKILLS = ["Java", "Spring", "MySQL", "Python", "C++", "分布式", "机器学习", "五险一金", "弹性工作"]


def write_workbook(path: Path, rows: int) -> None:
    """Every row is a different job, which is the most work."""
    chance = random.Random(rows)
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.append(["公司", *CHOICES, "投递链接", "备注"])
    for row in range(rows):
        drawn = map(chance.choice, CHOICES.values())
        notes = "、".join(chance.sample(SKILLS, 6))
        sheet.append([f"示例{row // 5}号公司", *drawn, f"https://example.com/jobs/{row}", notes])
    workbook.save(path)


async def run_import(path: Path) -> tuple[float, dict[str, int]]:
    started = time.perf_counter()
    finished = await run_jobgate("import", path.name, "--json", cwd=path.parent)
    if finished.code:
        raise Failed(f"jobgate import failed: {finished.err}")
    return time.perf_counter() - started, json.loads(finished.out)


async def longest_stall(path: Path) -> float:
    content = await asyncio.to_thread(path.read_bytes)
    gc.set_threshold(50_000)  # as the `jobgate` program does

    async def work() -> None:
        async with open_database(
            Config(database=f"sqlite:///{path.with_suffix('.db')}")
        ) as database:
            batches = as_operator(Batches, database, ZONE)
            opened.set()
            extraction = await extract(await read_document(content, path.name), batches.today())
            await batches.save(extraction, path.name, publish=True)

    longest, opened, task = 0.0, asyncio.Event(), asyncio.create_task(work())
    await opened.wait()
    while not task.done():
        started = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - started)
    await task
    return longest


async def importing(plan: Plan) -> Cases:
    """Workbooks of --size rows and of a tenth as many."""
    for rows in (max(plan.size // 10, 1), plan.size):
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            path = Path(folder, "jobs.xlsx")
            write_workbook(path, rows)
            (first, report), (again, repeated) = await run_import(path), await run_import(path)
            figures = {
                "first_s": first,
                "again_s": again,
                "longest_stall_ms": await longest_stall(path) * 1000,
                "rows_missing": rows - min(report["created"], repeated["duplicates"]),
            }
        yield f"{rows:,} rows", figures


async def long_pdfs(plan: Plan) -> Cases:
    """A résumé, sent while another user's two PDFs of --size pages are read."""
    long = pdf(*[[["Company", "Role", "City", "Pay"]] * 30] * plan.size)
    lines = ["Lin Xiao", "Education", "Xinglan University 2023-2027", "Skills: Java, MySQL"]
    async with Bot(["agents.jobs"], models={}) as bot:
        await bot.user("ann").say(files={"a.pdf": long, "b.pdf": long}, to="collect")
        await asyncio.sleep(1)
        began = time.perf_counter()
        resume = {"resume.pdf": pdf([[line] for line in lines])}
        turn = await bot.user("lin").say(files=resume, to="profile")
        seconds = time.perf_counter() - began
        if "Java" not in turn.text:
            raise Failed(f"the résumé was not read: {turn.text}")
        if "正在读取" not in (await bot.user("ann").say("/task")).text:
            raise Failed("the long PDFs were no longer being read")
    yield "a résumé", {"read_s": seconds}
