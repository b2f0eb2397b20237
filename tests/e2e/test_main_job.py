"""From an imported table to an answer with its rows, on each platform."""

import csv
import json

import pytest

from gateway.testing import calls
from tests.fakes.platform import platform_type
from tests.program import run_jobgate

OURS = """\
公司名称,职位名称,工作地点,薪资
星澜科技,Java开发工程师,北京-海淀区,15K-25K
云杉数据,高级java工程师,北京,20K-30K
远帆物流,Java开发工程师,上海,15K-25K
星澜科技,产品经理,北京,15K-25K
"""


@pytest.fixture(params=["ours", "a real export"])
def table(request, tmp_path):
    if request.param == "ours":
        (tmp_path / "jobs.csv").write_text(OURS, "gbk")
        return tmp_path / "jobs.csv"
    return request.getfixturevalue("shared") / "job-files" / "zhilian-gbk.csv"


async def test_a_user_on_each_platform_is_answered_with_rows_of_the_file(
    table, make_bot, model, database_url, tmp_path
):
    (tmp_path / "channels.yaml").write_text(f"database: {database_url}")
    _, *rows = filter(any, csv.reader(table.read_text("gbk").splitlines(keepends=True)))

    imported = await run_jobgate("import", table, "--json", cwd=tmp_path)

    assert json.loads(imported.out)["created"] == json.loads(imported.out)["rows"] == len(rows)

    model.default = lambda _: calls("search_jobs", cities=["北京"], keywords=["Java"])
    feishu, dingtalk, wechat = (platform_type(name)() for name in ("feishu", "dingtalk", "wechat"))
    async with feishu, dingtalk, wechat:
        bot = await make_bot(channels=[each.settings for each in (feishu, dingtalk, wechat)])
        for platform in (feishu, dingtalk, wechat):
            await platform.say("lin", "帮我找北京的 Java 岗位")
            reply = (await platform.answer("lin")).text.replace("\\", "")

            named = [row for row in rows if sum(len(c) > 3 and c in reply for c in set(row)) >= 3]
            assert len(named) >= 2
            assert "远帆物流" not in reply and "产品经理" not in reply
        await bot.stop()
