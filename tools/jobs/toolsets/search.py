"""The tools for finding jobs, reading one, and exporting many."""

from dataclasses import dataclass
from typing import Annotated

from tools import Reply, ToolContext, tool
from tools.jobs.finding.criteria import Criteria, Order
from tools.jobs.finding.finder import Barred, Finder
from tools.jobs.last_list import JobId, Position, one_at_a_time, pick_job
from tools.jobs.offline.query_parser import Request, read_query
from tools.jobs.profile.facts import AnyDegree, Whole
from tools.jobs.search import sheet
from tools.jobs.search.applicant import applicant_of
from tools.jobs.search.dialogue import Change, Mode, search, show_job
from tools.jobs.search.trail import Trail, search_named
from tools.jobs.search.typed import KINDS, change_of
from tools.signature import Arguments

Words = tuple[str, ...]
Years = Annotated[list[Whole] | Whole | None, "届"]
Query = Annotated[str, "不用填"]  # what the first release took, and clients of /mcp may still send


@dataclass(frozen=True)
class Asked:
    """The typed arguments of a call, over whatever its `query` says."""

    query: Request
    typed: Change

    def applied_to(self, earlier: Criteria) -> Criteria:
        return self.typed(self.query.applied_to(earlier))


async def asked_in(ctx: ToolContext, given: Arguments) -> Asked:
    now = ctx.now()
    return Asked(await read_query(given["query"], now, ctx.mine(Finder)), change_of(given, now))


@tool(idempotent=True)
async def search_jobs(
    ctx: ToolContext,
    query: Query = "",
    mode: Annotated[Mode | None, "refine 沿用上次条件，只填变化，列表整体替换；more 换一批"] = None,
    keywords: Annotated[Words, "岗位、专业、单位、技能，须都出现"] = (),
    any_keywords: Annotated[Words, "出现其一即可"] = (),
    cities: Annotated[Words, "市或省"] = (),
    exclude: Words = (),
    job_types: Annotated[Words, f"同类的满足其一即可：{' '.join(KINDS)}"] = (),
    year: Years = None,
    degree: Annotated[AnyDegree | None, "求职者的学历"] = None,
    min_pay: Annotated[Whole | None, "元/月"] = None,
    max_pay: Whole | None = None,
    closing: Annotated[str, "何时前截止，如 这周"] = "",
    posted_days: int | None = None,
    order: Order | None = None,
    barred: Annotated[Barred | None, "不能报的岗位，默认 hide"] = None,
    clear: Annotated[Words, "refine 时去掉的参数名或词"] = (),
) -> Reply:
    """搜在招岗位，并按用户资料判断能不能报。"""
    given, queue = dict(locals()), one_at_a_time(ctx)
    is_alone = not queue.locked()
    async with queue:
        asked = await asked_in(ctx, given)
        mode = mode or ("refine" if clear else asked.query.mode)
        barred = barred or asked.query.barred
        found = await search(ctx, asked.applied_to, mode, barred, may_replace=is_alone)
        return asked.query.explaining(found)


@tool(idempotent=True, writes=True)
async def job_details(ctx: ToolContext, position: Position = None, job_id: JobId = None) -> Reply:
    """看一个岗位的全文和报名条件。“这个”不用填参数。"""
    return await show_job(ctx, await pick_job(ctx, position, job_id))


@tool(timeout=60, max_calls=2)
async def export_jobs(
    ctx: ToolContext,
    every: Annotated[bool, "全库，不按上次的条件"] = False,
    barred: Barred = "hide",
) -> Reply:
    """把上次搜索的结果导成 Excel，含能否报名和理由。"""
    criteria = (await applicant_of(ctx)).standing if every else (await search_named(ctx)).criteria
    return await sheet.export(ctx, Trail(criteria, barred=barred))
