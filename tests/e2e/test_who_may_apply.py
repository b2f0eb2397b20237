"""Lists, digests and spreadsheets for a student whom some posts bar."""

import io

import pytest
from openpyxl import load_workbook

from gateway.testing import fails
from tests.e2e.scenes import choices, employers, play, tap
from tests.e2e.test_subscriptions import evening
from tests.program import run_jobgate

POSTS = """\
部门名称,用人司局,招考职位,职位简介,职位代码,招考人数,专业,学历,政治面貌,基层工作最低年限,工作地点
甲税务局,城东分局,一级行政执法员,从事税收征管,3001,2,会计学,本科及以上,不限,无限制,广州
乙税务局,城西分局,一级行政执法员,从事党务工作,3002,1,会计学,本科及以上,中共党员,无限制,广州
丙税务局,城南分局,一级行政执法员,从事法制工作,3003,1,法学,本科及以上,不限,无限制,广州
丁海关,=1+1,一级行政执法员,从事综合管理,3004,9,不限,本科及以上,不限,无限制,广州
戊统计局,调查队,一级科员,从事统计分析,3005,1,会计学,硕士研究生及以上,不限,无限制,广州
"""


@pytest.fixture
def imported(bot, tmp_path):
    async def run():
        (tmp_path / "channels.yaml").write_text(f"database: {bot.config.database}")
        (tmp_path / "2027国考职位表.csv").write_text(POSTS)
        await run_jobgate("import", "2027国考职位表.csv", cwd=tmp_path)

    return run


async def test_barred_posts_are_counted_shown_on_request_and_settled_by_one_answer(bot, imported):
    lin = bot.user("lin")
    await lin.say("/profile 学历 本科 专业 会计学")
    await lin.say("/subscribe 广州")
    await imported()

    (digest,) = await evening(lin)
    assert sorted(employers(digest)) == ["丁海关", "乙税务局", "甲税务局"] and "另有 2 个" in digest

    turn = await lin.say("/jobs 广州 国考")
    assert "共 3 个在招。另有 2 个不符合报名条件" in turn.text
    assert all(word in turn.text for word in ("城东分局", "从事税收征管", "本科及以上｜招2人"))
    barred = await tap(turn, "看不能报的")
    assert sorted(employers(barred.text)) == ["丙税务局", "戊统计局"] and "「法学」" in barred.text
    sheet = await play(lin, "整理成Excel", ("export_jobs", {}), to="jobs")
    assert "3 个岗位导成表格" in sheet.text
    assert "专业不符合" in (await lin.say("/job #3")).text

    assert "政治面貌" in turn.text.splitlines()[-1]
    assert "共 2 个在招。另有 3 个" in (await tap(turn, "共青团员")).text

    other = await play(lin, "硕士呢", ("search_jobs", {"degree": "硕士"}), to="jobs")
    assert "戊统计局" in employers(other.text)


async def test_posts_are_filtered_ordered_and_exported_with_verdicts(bot, imported):
    await imported()
    lin = bot.user("lin")
    await lin.say("/profile 学历 本科 专业 会计学")
    assert "群众" in choices(await lin.say("/jobs 广州"))
    assert "群众" not in choices(await lin.say("/jobs 广州"))  # she was asked today

    assert employers((await lin.say("/jobs 三不限")).text) == ["丁海关"]
    search = ("search_jobs", {"job_types": ["国考"], "order": "headcount"})
    turn = await play(lin, "国考招得多的，导成表格", search, ("export_jobs", {}), to="jobs")

    assert employers(turn.text) == ["丁海关", "甲税务局", "乙税务局"]
    assert "3 个岗位导成表格：符合 2 个，待确认 1 个。另有 2 个" in turn.text
    (content,) = turn.files.values()
    _, first, _, last = load_workbook(io.BytesIO(content)).active.rows
    assert (first[0].value, first[3].value, first[3].data_type) == ("符合", "=1+1", "s")
    assert last[0].value == "待确认" and "「中共党员」" in last[1].value
    bot.model.default = fails(401)
    assert (await lin.say("把我能报的导成表格")).files
