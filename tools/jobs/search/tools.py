"""The tools for finding jobs and reading one."""

from typing import Annotated

from tools import ToolContext, tool
from tools.jobs.last_list import Position, one_at_a_time, pick_job
from tools.jobs.listing import details
from tools.jobs.search.dialogue import Mode, Page, search


@tool(idempotent=True)
async def search_jobs(
    ctx: ToolContext,
    query: Annotated[
        str,
        "条件，用空格分开，如“上海 后端 27届 本科 不要外包”。认得城市或省、校招/实习/社招、"
        "届别、学历、“20k以上”、国企/外企、“这周截止”“这周新发布”“有内推码”“不要X”“A或B”"
        "“按薪资排序”“按截止排序”；其余的词是必须都出现的关键词，同义词会自动匹配",
    ],
    mode: Annotated[
        Mode | None,
        "new 重新搜；refine 沿用上次的条件，query 只写变化，如“杭州”“去掉Java”“学历不限”；"
        "more 换一批，query 可为空",
    ] = None,
) -> Page:
    """在岗位库里搜在招的岗位，一次 5 个。没有结果时会说明放宽哪个条件。"""
    async with one_at_a_time(ctx):
        return await search(ctx, query, mode)


@tool(idempotent=True, writes=True)
async def job_details(ctx: ToolContext, position: Position = None) -> str:
    """看一个岗位的全文：职责、要求、地点和链接。用户说“这个岗位”时可不填 position。"""
    return details(await pick_job(ctx, position), ctx.now().date())
