"""What a pack brings, and how it gets on with the bot that it is added to."""

import io
import json
import shutil
import sqlite3
import sys
import types
import zipfile
from contextlib import closing

import aiohttp
import pytest
from aiohttp import web
from pydantic import SecretStr
from sqlalchemy import Column, Text

from agents import Agent, Command, Pack
from gateway.config import ConfigError
from gateway.doctor.examination import examine
from gateway.telemetry.logs import redacted
from gateway.testing import Bot, calls, until
from gateway.testing.channel import fake_channel
from tests.console import Visitor
from tests.program import CHECKOUT, run_jobgate
from tools import Choice, Reply, Settings, Site, owned_table
from tools.pack import Offers
from tools.store.schema import metadata

LIBRARY = CHECKOUT / "examples" / "library"
PLAIN_BOT = """
import sys
from sqlalchemy import Column, Text
from agents import Agent, Command
from tools import Owned, owned_table

memos = owned_table("plain_memos", Column("text", Text))

async def memo(ctx, text):
    if text:
        await ctx.mine(Owned).write(lambda rows: rows.insert(memos, text=text))
    return str([row.text for row in await ctx.mine(Owned).read(lambda rows: rows.select(memos))])

async def loaded(ctx, _):
    return str([name for name in sys.modules if ".jobs" in name])

plain = Agent("plain", commands=[Command("memo", "", memo), Command("loaded", "", loaded)])
"""


def query(folder, statement):
    with closing(sqlite3.connect(folder / "data" / "jobgate.db")) as connection, connection:
        return [row[0] for row in connection.execute(statement)]


async def test_a_bot_has_nothing_of_the_job_pack_until_it_adds_it(tmp_path):
    (tmp_path / "plain.py").write_text(PLAIN_BOT)
    (tmp_path / "channels.yaml").write_text("agents: [plain]")

    without = await run_jobgate("chat", cwd=tmp_path, stdin="/memo milk\n/loaded\n")
    tables = query(tmp_path, "SELECT name FROM sqlite_schema")
    (tmp_path / "channels.yaml").write_text("agents: [plain, agents.jobs]")
    imported = await run_jobgate("import", CHECKOUT / "tools/jobs/sample.csv", cwd=tmp_path)
    added = await run_jobgate("chat", cwd=tmp_path, stdin="/memo\n/jobs 后端\n")

    assert without.out.endswith("['milk']\n[]\n")
    assert not {"jobs", "applications", "profiles", "subscriptions"} & set(tables)
    assert imported.code == 0 and "['milk']" in added.out and "后端" in added.out


async def test_the_example_pack_runs_from_outside_the_checkout(tmp_path):
    site, project = tmp_path / "site-packages", tmp_path / "project"
    shutil.copytree(LIBRARY / "library_pack", site / "library_pack")
    shutil.copytree(LIBRARY, project, ignore=shutil.ignore_patterns("library_pack"))
    where = {"cwd": project, "env": {"PYTHONPATH": f"{CHECKOUT}:{site}"}}
    (project / "data").mkdir()
    columns = "id INTEGER PRIMARY KEY AUTOINCREMENT, user_id TEXT NOT NULL, "
    columns += "book TEXT NOT NULL, due_at DOUBLE NOT NULL"
    query(project, f"CREATE TABLE library_loans ({columns})")
    query(project, "INSERT INTO library_loans VALUES (1, 'u', 'Emma', 0)")

    listed = await run_jobgate("loans", **where)
    doctor = await run_jobgate("doctor", "--json", **where)

    assert (listed.out, listed.err) == ("Emma\n", "")
    failure = "overdue by a year: Emma; write to the borrowers"
    assert {"check": "library loans", "status": "failed", "detail": failure} in json.loads(
        doctor.out
    )


@pytest.fixture
def library(monkeypatch):
    monkeypatch.syspath_prepend(LIBRARY)
    return ["library_pack"]


async def test_the_example_packs_own_test_passes_and_its_page_shows_a_loan(
    library, make_bot, model
):
    own = {}
    exec((LIBRARY / "tests" / "test_desk.py").read_text(), own)
    await next(test for name, test in own.items() if name.startswith("test_"))()
    bot = await make_bot(agents=library)
    model.script(calls("borrow", title="<b>Dune"))
    await bot.user("ann").say("Dune, please")

    operator = await Visitor(bot).log_in()
    async with operator.http:
        assert (await operator.get("/library")).texts("td.main") == ["<b>Dune"]


@pytest.mark.parametrize(
    ("section", "said"),
    [
        ("library:\n    loan_days: long", ":4: packs.library.loan_days: it should be a valid int"),
        ("library:\n    loan_day: 3", ":4: packs.library.loan_day: unknown key; did you mean"),
        ("libary: {}", ":3: packs.libary: no such pack has settings; did you mean library?"),
    ],
)
async def test_a_mistake_in_a_packs_settings_names_its_line(library, tmp_path, section, said):
    (path := tmp_path / "channels.yaml").write_text(f"agents: {library}\npacks:\n  {section}")

    failed = [finding async for finding in examine(path) if finding.status == "failed"]

    assert said in failed[0].detail


async def test_a_pack_brings_secrets_routes_chores_and_offers(make_bot, monkeypatch):
    class Keys(Settings):
        key: SecretStr

    def routes(services):
        async def hello(_):
            return web.json_response([str(services[Site].timezone), *services[Offers]])

        return [web.get("/hello", hello)]

    async def chore(_):
        return news.pop() if news else None

    news, module = [], types.ModuleType("doors")
    module.routes, module.chore, module.agent = routes, chore, Agent("doors")
    module.pack = Pack(
        "doors", settings=Keys, routes=["doors:routes"], chores={"doors:chore": 0.01}, offers=["x"]
    )
    monkeypatch.setitem(sys.modules, "doors", module)
    bot = await make_bot(
        agents=["doors"], packs={"doors": {"key": "open-sesame"}}, admins=["test:a"]
    )
    admin, other = bot.user("a"), bot.user("b")
    await admin.say("/whoami"), await other.say("/whoami")
    news.append("the shelf fell")

    await until(lambda: "the shelf fell" in admin.texts)
    async with aiohttp.request("GET", f"{bot.url}/hello") as response:
        assert await response.json() == ["Asia/Shanghai", "x"]
    assert "the shelf fell" not in other.texts and "sesame" not in redacted("open-sesame")


@pytest.mark.both_databases
async def test_a_removed_packs_data_is_linked_exported_and_forgotten(make_bot):
    table = owned_table("gone_memos", Column("text", Text))
    try:
        bot = await make_bot(
            agents=[Agent("plain")], channels=[fake_channel(), fake_channel("two")]
        )
    finally:
        metadata.remove(table)
    lin, lin_too, zhou = bot.user("lin"), bot.user("lin", "two"), bot.user("zhou")
    for person, text in ((lin, "hers"), (zhou, "his")):
        insert = table.insert().values(user_id=(await person.session()).user_id, text=text)
        await bot.database.write(lambda c, insert=insert: c.execute(insert).rowcount)

    code = (await lin.say("/link")).text.split("/link ")[1].split()[0].strip("`")
    await lin_too.say(f"/link {code}")
    (archive,) = (await lin_too.say("/export")).files.values()
    await lin_too.say("/forget")
    await lin_too.tap("确认")

    exported = json.loads(zipfile.ZipFile(io.BytesIO(archive)).read("gone_memos.json"))
    assert [row["text"] for row in exported] == ["hers"]
    assert [row.text for row in await bot.rows(table)] == ["his"]


async def test_a_bots_own_command_keeps_a_name_that_jobgate_has_since_taken(make_bot):
    async def own(ctx, _):
        return Reply("mine", [Choice("again", "/today")])

    bot = await make_bot(
        agents=["agents.jobs", Agent("shop", commands=[Command("today", "", own)])]
    )
    lin, roster = bot.user("lin"), bot.gateway.roster

    assert (await lin.say("/today")).text.endswith("mine")
    assert (await lin.tap("again")).text == "mine"
    assert (await lin.say("/jobgate-today")).row.agent == "tracker"
    assert roster.respelled(Choice("今天", "/today"), "tracker").sends == "/jobgate-today"
    with pytest.raises(ConfigError, match="two commands are named forget"):
        async with Bot([Agent("shop", commands=[Command("forget", "", own)])]):
            pass


async def test_a_displaced_command_stays_open_when_an_admins_agent_takes_its_name(make_bot):
    async def own(ctx, _):
        return "mine"

    staff = Agent("staff", commands=[Command("today", "", own)], admins_only=True)
    lin = (await make_bot(agents=["agents.jobs", staff])).user("lin")

    assert "mine" not in (await lin.say("/today")).text
    assert (await lin.say("/jobgate-today")).row.agent == "tracker"


@pytest.mark.parametrize("name", ["agents.py", "tools.py", "tools/__init__.py"])
@pytest.mark.parametrize("found_first", [True, False])
async def test_a_projects_own_agents_or_tools_module_is_named(tmp_path, name, found_first):
    (project := tmp_path / "project").mkdir()
    (project / name).parent.mkdir(exist_ok=True)
    (project / name).write_text("mine = 1")
    (project / "shop.py").write_text(f"from {name[:6].strip('./')} import mine")
    (project / "channels.yaml").write_text("agents: [shop]")

    cwd = project if found_first else tmp_path
    done = await run_jobgate("chat", "--config", project / "channels.yaml", cwd=cwd)

    assert done.code == 1 and "Traceback" not in done.err
    assert f"{project / name.removesuffix('/__init__.py')} clashes with jobgate's own" in done.err
