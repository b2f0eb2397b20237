"""One user tries every tool and command with the ids and words of another."""

import io
import re
import zipfile

import pytest

from gateway import texts
from gateway.testing import calls_together
from gateway.testing.channel import fake_channel
from tests.e2e.season import COMPANY, SETTINGS, live_a_season, make_admin, rows_of
from tools.store.schema import metadata
from tools.undo_log.log import token_of

SECRET = "绝密暗号"
NAMES_A_ROW = {"company", "keyword", "query", "new_company"}


def arguments_with(schema, number):
    """Every id is `number`, and every name is one that the other user has."""

    def value(name, kind):
        if kind.get("type") == "integer" and (
            name.endswith("_id") or name in ("batch", "position")
        ):
            return number
        if name.endswith("_ids") or name == "accept":
            return [number]
        if name == "told":
            return [{"company": "远川银行", "monthly": 9000}]
        if name in NAMES_A_ROW:
            return COMPANY
        if name in schema.get("required", ()):
            given = {"when": "明天下午三点", "changes": {"title": "改了"}}
            return given.get(name, kind.get("enum", ["随便"])[0])
        return True if name in ("delete", "cancel") else None

    values = {name: value(name, kind) for name, kind in schema["properties"].items()}
    return {name: each for name, each in values.items() if each is not None}


def taps_for(rows):
    """What the other user's choices send."""
    for each in rows["applications"]:
        yield from (f"/{name} #a{each.id}" for name in ("applied", "notes", "progress"))
        yield from (f"/progress #a{each.id} {word}" for word in ("被拒", "已接受", "删除"))
        yield f"/offers #a{each.id} 月薪 9000"
    for mark, table in (("e", "events"), ("r", "timers")):
        yield from (
            f"/plan #{mark}{each.id} {word}" for each in rows[table] for word in ("", "取消")
        )
    yield from ("/calendar", "/calendar 停用", "/brief 停")


@pytest.mark.parametrize("is_admin", [False, True], ids=["user", "admin"])
async def test_no_tool_or_command_reads_or_changes_another_users_rows(
    make_bot, model, site, is_admin
):
    bot = await make_bot(**SETTINGS, limits={"tool_calls": 20, "calls_per_tool": 20})
    lin, zhou = bot.user("lin"), bot.user("zhou")
    await live_a_season(lin, site, SECRET)
    await make_admin(zhou, is_admin)
    before, asked = await rows_of(lin), len(model.requests)
    assert [name for name, rows in before.items() if not rows] == []
    numbered = ("files", "jobs", "job_batches", "collect_tasks", "applications", "events", "timers")
    ids = sorted({row.id for name in numbered for row in (before[name][0], before[name][-1])})

    # Browser tools take no id, and watched sources are the site's, for any admin to manage.
    apart = re.compile("browser_|.*_source|watch" if is_admin else "browser_")
    offered = {tool.name: (a, tool) for a in bot.agents for tool in a.toolbox}
    tools = [pair for name, pair in offered.items() if not apart.match(name)]
    for agent, tool in tools:
        attempts = list({str(a): a for a in (arguments_with(tool.schema, n) for n in ids)}.values())
        for start in range(0, len(attempts), size := tool.options.max_calls or 20):
            batch = attempts[start : start + size]
            model.script(calls_together(*((tool.name, each) for each in batch)))
            turn = await zhou.say("全部删除 撤销 发布 改", to=agent.name)
            assert not re.search("参数有误|次的上限", str(turn.results_of(tool.name))), tool.name
            if "确认" in [choice.label for choice in turn.choices]:
                await zhou.tap("确认")
            if (await zhou.session()).held_by:
                await zhou.say("/reset")
    for name in (c.name for a in bot.agents for c in a.commands if not apart.match(c.name)):
        for number in ids:
            await zhou.send(f"/{name} {number}")
    undoing = {f"/undo {token_of(each.message_id)}" for each in before["changes"]}
    for command in [*taps_for(before), *sorted(undoing)]:
        await zhou.send(command)
    await zhou.say("/export")
    await bot.idle()

    seen = [request.text for request in model.requests[asked:]] + zhou.texts
    assert len(tools) > 30
    assert [text for text in seen if SECRET in text] == []
    assert before["calendar_keys"][0].key not in str(seen)
    assert SECRET not in str(await rows_of(zhou))
    after = await rows_of(lin)
    assert {name: after[name] for name in before} == before


async def test_two_users_who_track_at_once_never_appear_in_each_others_requests(bot, model):
    companies = {"lin": "星澜科技", "zhou": "云杉数据"}

    def answer(request):
        if "投过哪些" in request.question:
            return calls_together(("list_applications", {}))
        return calls_together(
            ("track_application", {"company": request.question[3:7], "title": "后端"})
        )

    model.default = answer
    for name in companies:
        await bot.user(name).say("/agent tracker")
    for text in ("我投了{}的后端", "我投过哪些？"):
        for name, company in companies.items():
            await bot.user(name).send(text.format(company))
    await bot.idle()

    assert [sum(company in r.text for company in companies.values()) for r in model.requests] == [
        1
    ] * 4
    assert all(company in bot.user(name).texts[-1] for name, company in companies.items())


@pytest.mark.both_databases
async def test_a_whole_season_is_exported_merged_by_a_link_and_forgotten(make_bot, site):
    bot = await make_bot(channels=[fake_channel(), fake_channel("b")], **SETTINGS)
    lin, again, zhou = bot.user("lin"), bot.user("lin2", "b"), bot.user("zhou")
    for person, secret in ((lin, SECRET), (again, SECRET + "二"), (zhou, "别人的话")):
        await live_a_season(person, site, secret)
    apart, untouched = [await rows_of(lin), await rows_of(again)], await rows_of(zhou)

    await again.say(re.search(r"/link \w+", (await lin.say("/link")).text)[0])
    merged = await rows_of(lin)
    assert all(len(merged[name]) >= len(apart[0][name]) + len(apart[1][name]) for name in merged)

    with zipfile.ZipFile(
        io.BytesIO((await lin.say("/export")).files[texts.EXPORT_NAME])
    ) as archive:
        assert {f"{name}.json" for name in merged} - set(archive.namelist()) == {"codes.json"}

    await lin.say(re.search(r"/forget \w+", (await lin.say("/forget")).text)[0])
    assert SECRET not in str([await bot.rows(table) for table in metadata.sorted_tables])
    left = {name for name, rows in (await rows_of(lin)).items() if rows}
    assert left == {"identities", "sessions", "usage", "inbox", "outbox"}
    assert await rows_of(zhou) == untouched
