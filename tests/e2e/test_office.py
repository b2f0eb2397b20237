"""A bot made from YAML and a folder alone."""

import json
import shutil

import pytest
import yaml

from agents.models.client import Models
from agents.router import Router
from gateway.config import ConfigError
from gateway.doctor.examination import examine
from gateway.knowledge.upkeep import follow_folders
from gateway.packs.loading import load_packs
from gateway.setup.config_file import load_config
from gateway.testing import calls, says
from tests.console import MARKUP, Visitor, browsing
from tests.program import CHECKOUT, run_jobgate
from tests.support import Contexts
from tests.tools.knowledge.test_search import QUESTIONS

EXAMPLE = CHECKOUT / "examples" / "office"
LOST = "三方协议弄丢了去哪里补"
SOURCE = "《就业手续指南.md》就业协议书 > 遗失补办"
CANTEEN = "# 食堂\n## 开饭时间\n十一点。".encode()


@pytest.fixture
def office(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("data"))
    (written,) = yaml.safe_load((EXAMPLE / "channels.yaml").read_text())["agents"]
    return written | {"knowledge": [tmp_path / "handbook"]}


@pytest.fixture
async def log_in():
    visitors = []
    yield lambda bot: (visitors.append(Visitor(bot)) or visitors[-1]).log_in()
    for each in visitors:
        await each.http.close()


async def test_with_no_model_the_best_passage_is_the_answer(office, tmp_path):
    done = await run_jobgate("chat", cwd=tmp_path, stdin=f"{LOST}\n食堂几点开饭\n")

    assert done.out.startswith("协议书遗失的，") and f"来源：{SOURCE}" in done.out
    assert "资料里没有找到这个问题的答案" in done.out


async def test_an_answer_names_its_source_or_says_that_it_has_none(office, make_bot, model):
    lin = (await make_bot(agents=[office])).user("lin")

    async def answer(query, *steps):
        model.script(calls("search_knowledge", query=query), *steps)
        return await lin.say(query)

    unnamed = await answer(LOST, says("去 105 室。"))
    named = await answer(LOST, says(f"去 105 室。{SOURCE}"))
    invented = await answer("食堂几点开饭", says("十一点。"))
    admitted = await answer("档案要收费吗", calls("not_in_documents", question="档案收费"))

    assert "行政楼 105 室" in unnamed.result_of("search_knowledge")["passages"][0]["text"]
    assert unnamed.text.startswith(f"去 105 室。\n\n查阅的资料：{SOURCE}")
    assert named.text == f"去 105 室。{SOURCE}"
    assert "资料里没有找到" in invented.text and admitted.text.startswith("资料里没有找到")
    assert "set_reminder" in model.requests[0].tool_names


@pytest.mark.parametrize(
    ("asked", "steps", "is_marked"),
    [
        (LOST, [], True),
        (LOST, [calls("search_knowledge", wrong="argument")], True),
        ("你好", [], False),
        ("我有哪些提醒", [calls("list_reminders")], False),
    ],
)
async def test_an_answer_from_the_models_memory_is_marked(
    office, make_bot, model, asked, steps, is_marked
):
    lin = (await make_bot(agents=[office])).user("lin")
    model.script(calls("search_knowledge", query=LOST), says(SOURCE), *steps, says("好。"))
    await lin.say(LOST)

    turn = await lin.say(asked)

    assert turn.text == "好。" + "\n\n（这条回答没有查资料，不一定准确。）" * is_marked


async def test_another_agents_tools_do_not_count_as_a_search(office, make_bot, model):
    lin = (await make_bot(agents=["agents.jobs", office])).user("lin")
    model.router = lambda _: says("jobs")
    model.script(calls("hand_over", agent="office", request=LOST), says("去 105 室。"))

    turn = await lin.say("找上海的后端岗位")

    assert turn.row.agent == "office" and "没有查资料" in turn.text


@pytest.mark.both_databases
async def test_documents_change_in_the_console_for_every_node(
    office, make_bot, log_in, database_url
):
    bot = await make_bot(agents=[office], models={})
    is_cluster = "postgres" in database_url
    other = await make_bot(agents=[office], models={}, channels=[]) if is_cluster else bot
    operator = await log_in(other)

    async def answer():
        return (await bot.user("lin").say("食堂几点开饭")).text

    page = await operator.post("/knowledge/office", {"食堂.md": CANTEEN, "坏.pdf": b"%PDF-"})
    assert page.status == 400 and "坏.pdf" in page.texts(".note.bad")[0]
    assert "十一点" in await answer()

    (link,) = (a["href"] for a in page.select("td.main a") if a.text == "食堂.md")
    page = await operator.post(link, {"新.md": CANTEEN.replace("一".encode(), "二".encode())})
    assert (await answer()).startswith("十二点") and len(page.select("td.main a")) == 3

    await operator.press(page, "Remove", place=page.texts("td.main a").index("食堂.md"))
    assert "没有找到" in await answer()


async def test_the_folder_is_followed_and_the_consoles_changes_outlast_a_restart(
    office, make_bot, log_in, tmp_path
):
    bot, folder = await make_bot(agents=[office], models={}), tmp_path / "handbook"
    operator, lin = await log_in(bot), bot.user("lin")
    await operator.post("/knowledge/office", {"就业手续指南.md": "# 档案\n八月寄出。".encode()})
    await bot.restart()
    (folder / "食堂.md").write_bytes(CANTEEN)
    (folder / "~$草稿.docx").write_bytes(b"junk")
    (folder / "__MACOSX").mkdir()
    (folder / "__MACOSX" / "食堂.md").write_bytes(CANTEEN)
    (folder / "政策与服务.txt").unlink()

    await follow_folders(bot.gateway.services)

    assert (await lin.say("档案什么时候寄")).text.startswith("八月寄出")
    page = await operator.get("/knowledge")
    assert page.texts("td.main a") == ["就业手续指南.md", "食堂.md"] and not page.select(".bad")


async def test_questions_that_found_nothing_are_listed_until_dealt_with(office, make_bot, log_in):
    bot = await make_bot(agents=[office], models={})
    for name, question in (
        ("a", MARKUP),
        ("b", "食堂在哪"),
        ("c", "食堂在哪"),
        ("c", LOST),
        ("c", "你好"),
    ):
        await bot.user(name).say(question)
    operator = await log_in(bot)

    page = await operator.get("/knowledge/office/unanswered")

    assert page.texts("td.main") == ["食堂在哪", MARKUP] and page.texts("td")[1] == "2"
    assert (await operator.press(page, "Dealt with")).texts("td.main") == [MARKUP]


async def test_the_pages_fit_a_phone(office, make_bot, chromium):
    bot = await make_bot(agents=[office], models={}, web_chat=True)
    await bot.user("lin").say(MARKUP)
    file = {"name": "食堂.md", "mimeType": "text/plain", "buffer": CANTEEN + MARKUP.encode()}

    async with browsing(bot, viewport={"width": 375, "height": 700}) as page:
        await page.click("nav >> text=Documents")
        await page.set_input_files("[name=files]", file)
        await page.click("button:text('Upload')")
        for link in ("食堂.md", "Unanswered questions", "onerror"):
            await page.click(f"main a:has-text('{link}')")
            await page.wait_for_load_state()
            assert await page.evaluate("[document.body.scrollWidth, window.hit]") == [375, None]


async def test_it_is_routed_fairly_beside_the_job_agents(office, make_bot):
    bot = await make_bot(agents=["agents.jobs", office], models={})
    await follow_folders(bot.gateway.services)
    router, ctx = Router(bot.agents, Models()), Contexts(bot.database)()
    lines = (CHECKOUT / "tests/agents/jobs/intents_held_out.jsonl").read_text().splitlines()
    theirs = [(case["text"], case["previous"]) for case in map(json.loads, lines)]
    hers = [(question, None) for question, subject in QUESTIONS if subject != "-"]

    async def share_of_office(cases):
        routes = [await router.route(text, bot.agents, last, [], ctx) for text, last in cases]
        return sum(route.agent.name == "office" for route in routes) / len(routes)

    assert await share_of_office(hers) >= 0.8 and await share_of_office(theirs) <= 0.03
    assert (await bot.user("lin").say("毕业想去当兵怎么报名")).row.agent == "office"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("name: 就业办", r":3: agents\[1\].name: use English letters"),
        ("name: jobs", r":3: agents\[1\].name: two agents are named jobs"),
        ("purpose: x", r":3: agents\[1\].name: it is required"),
        ("name: a\n    exmaples: [x]", r":4: agents\[1\].exmaples: .*did you mean examples"),
        ("name: a\n    tools:\n    - fetchpage", r":5: agents\[1\].tools\[0\]: .*mean fetch_page"),
        ("name: a\n    knowledge: [hand/]", r":4: agents\[1\].knowledge\[0\]: there is no file"),
        ("name: a\n    examples:\n    - 问: 档案", r":5: agents\[1\].examples\[0\]: .*quote"),
        ("name：a", r":3: agents\[1\]: name a module.*full-width ："),
        ("name:a", r":3: agents\[1\]: name a module"),
        ("name: a\n    knowledge: [.]", r":4: .*users could then read the configuration"),
        ("name: a\n    knowledge: ['${UNSET}']", r":4: .*UNSET is not set"),
        ("[a]", r":3: agents\[1\]: name a module"),
    ],
)
def test_a_mistake_in_a_written_agent_names_its_line(tmp_path, lines, said):
    (tmp_path / "channels.yaml").write_text(f"agents:\n  - agents.jobs\n  - {lines}\n")

    with pytest.raises(ConfigError, match=said):
        load_packs(load_config(tmp_path / "channels.yaml").config)


async def test_doctor_names_a_document_that_cannot_be_read(office, tmp_path, monkeypatch):
    monkeypatch.setattr("gateway.doctor.examination.find_spec", lambda _: None)
    (tmp_path / "handbook" / "坏.docx").write_bytes(b"PK\x03\x04")

    findings = {each.check: each async for each in examine(tmp_path / "channels.yaml")}

    assert findings["knowledge documents"].status == "failed"
    assert "坏.docx" in findings["knowledge documents"].detail
