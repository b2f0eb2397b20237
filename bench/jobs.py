"""Invented jobs, as lopsided as real ones: a few cities, roles and employers hold most."""

import random
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import date, datetime, timedelta
from itertools import accumulate, count, islice, product
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from bench.job_copies import copy_jobs
from gateway.config import Config
from gateway.messages import digest
from gateway.setup.storage import open_database
from tests.program import CHECKOUT
from tools.jobs.batches import Batches
from tools.jobs.catalogue import as_operator
from tools.jobs.importing.report import Extraction
from tools.jobs.job import Posting, Salary
from tools.store.database import Database

T = TypeVar("T")

CACHE = CHECKOUT / ".bench_cache"
ZONE = ZoneInfo("Asia/Shanghai")
CITIES = """北京 上海 深圳 杭州 广州 成都 南京 武汉 西安 苏州 合肥 长沙 重庆 天津 厦门 青岛 济南
郑州 东莞 珠海 宁波 无锡 福州 大连 沈阳 昆明 南昌 贵阳 兰州 拉萨"""
ROLES = {
    "Java开发工程师": "Java Spring MySQL Redis Kafka 微服务 分布式 Linux",
    "销售经理": "客户开发 商务谈判 Excel 市场调研",
    "后端开发工程师": "Go Java Python MySQL Redis Docker Kubernetes 分布式",
    "前端开发工程师": "JavaScript TypeScript Vue React CSS Webpack",
    "算法工程师": "Python PyTorch 机器学习 深度学习 C++ 大模型",
    "产品经理": "需求分析 Axure SQL 数据分析 用户研究",
    "测试开发工程师": "Python Selenium 自动化测试 Linux JMeter",
    "运营专员": "活动策划 文案 数据分析 Excel 社群运营",
    "嵌入式软件工程师": "C C++ STM32 Linux RTOS 单片机",
    "数据分析师": "SQL Python Tableau Excel 统计学",
    "服务端研发": "C++ Go Linux 多线程 Redis",
    "硬件工程师": "PCB 模拟电路 FPGA Verilog",
    "机械工程师": "SolidWorks AutoCAD ANSYS",
    "财务专员": "Excel CPA 财务分析",
    "管培生": "英语六级 PPT 项目管理",
    "法务专员": "法律职业资格 合同审核",
}
FIELDS = "电商 支付 搜索 云平台 游戏 车联网 风控 广告 物流 教育 医疗 内容 供应链 海外业务"
PROSE = (
    "具备良好的沟通能力和团队合作精神",
    "有较强的学习能力和责任心，能承受一定的工作压力",
    "参与系统设计、开发与测试，持续优化产品体验",
    "与产品、运营团队紧密配合，推动项目按时上线",
    "善于用数据分析问题，逻辑清晰",
    "提供五险一金、带薪年假和完善的培训体系",
    "计算机、电子、自动化等相关专业",
    "有相关实习或项目经验者优先",
    "能适应短期出差",
    "本岗位为外包岗，需驻场办公",
)
MAJORS = """法学类 财会审计类 计算机类 经济学类 财政学类 金融学类 中国语言文学类 电子信息类
统计学类 工商管理类 新闻传播学类 公共管理类 数学类 机械类 土木类 会计学 软件工程 汉语言文学
英语 化学类 自动化类 环境科学与工程类 临床医学 食品科学与工程类 大气科学类 护理学 学前教育 哲学类"""
RANKS = ("一级行政执法员", "一级科员", "四级主任科员")
BUREAUS = "税务 市场监督 统计 应急 生态环境 交通运输 水务 司法 财政 民政"
REMARKS = {
    "限应届高校毕业生": 0.6,
    "限男性": 0.2,
    "大学英语四级425分及以上": 0.2,
    "限四川省户籍或生源": 0.03,
    "须通过体能测评": 0.08,
    "最低服务年限为5年": 0.8,
}
RUN = 10_000  # rows
MAX_IMPORTED = 100_000  # a million would take twenty minutes


def generated_postings(today: date, seed: int = 0) -> Iterator[Posting]:
    """Without end, in runs as imports leave them. Every third run is a position table."""
    advertised, tabled = _advertisements(today, seed), _public_posts(today, seed)
    while True:
        yield from islice(advertised, 2 * RUN)
        yield from islice(tabled, RUN)


def _public_posts(today: date, seed: int) -> Iterator[Posting]:
    chance = random.Random(seed)
    city, major = _skewed(chance, CITIES.split()), _skewed(chance, MAJORS.split())
    for number in count():
        place, degree = (
            city(),
            _one_of(chance, {"本科及以上": 70, "仅限本科": 15, "硕士研究生及以上": 15}),
        )
        majors = "、".join({major(): 0 for _ in range(chance.randint(1, 6))})
        cells = {
            "招录机关": f"{place}市{chance.choice(BUREAUS.split())}局",
            "用人司局": f"第{chance.randint(1, 30)}分局",
            "招考职位": f"{chance.choice(RANKS)}（{number % 9 + 1}）",
            "职位简介": f"从事{chance.choice(BUREAUS.split())}管理相关工作",
            "招考人数": _one_of(chance, {1: 50, 2: 30, 3: 12, 4: 6, 8: 1.9, 20: 0.1}),
            "专业": "不限" if chance.random() < 0.04 else majors,
            "学历": degree,
            "政治面貌": _one_of(chance, {"不限": 88, "中共党员": 12}),
            "基层工作最低年限": _one_of(chance, {"无限制": 83, "二年": 17}),
            "年龄": _one_of(chance, {"不限": 70, "35周岁及以下": 30}),
            "备注": "，".join(
                remark for remark, share in REMARKS.items() if chance.random() < share
            ),
        }
        lines = [f"{label}：{text}" for label, text in cells.items()]
        yield Posting(
            company=cells["招录机关"],
            title=cells["招考职位"],
            code=f"P{number}",
            cities=(place,),
            degree="硕士" if "硕士" in degree else "本科",
            company_type="机关",
            description="\n".join(lines[3:]),
            original="\n".join([f"{today.year + 1}年度考试录用公务员职位表", *lines]),
        )


def _advertisements(today: date, seed: int) -> Iterator[Posting]:
    """Some have closed, and most name no deadline."""
    chance = random.Random(seed)
    names = product("星云青远澄岚拓芯海辰峰川", "澜帆禾图衡屿桥舟石光木泽", "智联达信创元微恒")
    employers = [f"{''.join(name)}{kind}" for name in names for kind in ("科技", "集团", "网络")]
    employer, city, role = (
        _skewed(chance, each) for each in (employers, CITIES.split(), list(ROLES))
    )
    for number in count():
        title, field = role(), chance.choice(FIELDS.split())
        cities = tuple({city(): 0 for _ in range(_one_of(chance, {1: 80, 3: 14, 0: 6}))})
        kind = _one_of(chance, {"校招": 50, "实习": 20, "社招": 20, None: 10})
        low = round(chance.lognormvariate(2.4, 0.5)) * 1000
        pay = Salary(low // 60, low // 40, "day") if kind == "实习" else Salary(low, low * 3 // 2)
        years = _one_of(chance, {(today.year + 1,): 55, (today.year, today.year + 1): 15, (): 30})
        yield Posting(
            company=employer(),
            title=f"{title}（{field}）",
            code=f"J{number}",
            cities=cities,
            nationwide=not cities and chance.random() < 0.5,
            url=f"https://jobs.example.com/{number}",
            salary=pay if chance.random() < 0.6 else None,
            deadline=today + timedelta(chance.randint(-60, 90)) if chance.random() < 0.35 else None,
            graduation_years=years if kind in ("校招", "实习") else (),
            degree=_one_of(chance, {"本科": 55, "硕士": 15, "大专": 10, "博士": 2, None: 18}),
            job_types=(kind,) if kind else (),
            referral_code=f"R{number:06}" if chance.random() < 0.08 else None,
            company_type=_one_of(chance, {"民企": 50, "国企": 15, "外企": 5, None: 30}),
            experience="3-5年" if kind == "社招" else "",
            description=_description(chance, field, ROLES[title].split()),
        )


async def fill(database: Database, jobs: int) -> None:
    """Publish this many generated jobs. Past MAX_IMPORTED, most are copies of the first runs."""
    imported = jobs if jobs <= MAX_IMPORTED else 3 * RUN
    postings = islice(generated_postings(datetime.now(ZONE).date()), imported)
    batches = as_operator(Batches, database, ZONE)
    while run := list(islice(postings, RUN)):
        await batches.save(Extraction(run), "generated", publish=True)
    if imported < jobs:
        await copy_jobs(database, imported, jobs)


@asynccontextmanager
async def filled_database(jobs: int) -> AsyncIterator[str]:
    """The URL of a scratch SQLite database with this many jobs, copied from the cache."""
    cached = _cache_file(jobs)
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        path = Path(folder, "jobs.db")
        url = f"sqlite:///{path}"
        if cached.exists():
            shutil.copy(cached, path)
        else:
            async with opened(url) as database:
                await fill(database, jobs)
            shutil.copy(path, unfinished := cached.with_suffix(".part"))
            unfinished.replace(cached)
        yield url


def opened(url: str) -> AbstractAsyncContextManager[Database]:
    return open_database(Config.model_validate({"database": url}))


def _cache_file(jobs: int) -> Path:
    """It holds until the day ends, or until the code that makes and stores the jobs changes."""
    stores = (CHECKOUT / name for name in ("tools/jobs", "tools/store", "gateway/migrations"))
    sources = [Path(__file__), *sorted(path for each in stores for path in each.rglob("*.py"))]
    version = digest(str(datetime.now(ZONE).date()), *(path.read_text("utf-8") for path in sources))
    CACHE.mkdir(exist_ok=True)
    current = CACHE / f"{jobs}-{version}.db"
    for stale in set(CACHE.glob(f"{jobs}-*")) - {current}:
        stale.unlink()
    return current


def _description(chance: random.Random, field: str, skills: list[str]) -> str:
    wanted = chance.sample(skills, chance.randint(2, len(skills)))
    demands = [f"熟悉{'、'.join(wanted[:-1])}", f"了解{wanted[-1]}者优先"]
    demands += chance.sample(PROSE[:-1], 6) + [PROSE[-1]] * (chance.random() < 0.08)
    numbered = (f"{number}. {demand}；" for number, demand in enumerate(demands, 1))
    return "\n".join([f"岗位职责：负责{field}业务的日常工作。", "任职要求：", *numbered])


def _skewed(chance: random.Random, values: Sequence[T]) -> Callable[[], T]:
    weights = list(accumulate(1 / rank for rank in range(1, len(values) + 1)))
    return lambda: chance.choices(values, cum_weights=weights)[0]


def _one_of(chance: random.Random, weights: dict[Any, float]) -> Any:
    return chance.choices(list(weights), list(weights.values()))[0]
