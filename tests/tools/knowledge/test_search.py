"""Finding the passage. The questions, the handbook and the labels are all model-written."""

from pathlib import Path

import pytest

from agents.knowledge.library import Library
from agents.models.client import Models
from gateway.config import Config
from gateway.setup.storage import open_database
from tests.program import CHECKOUT
from tools.knowledge import pack
from tools.knowledge.shelf import Shelf
from tools.knowledge.splitting import Passage

HANDBOOK = CHECKOUT / "examples" / "office" / "handbook"
LINES = Path(__file__).with_name("questions.tsv").read_text().splitlines()
QUESTIONS = [line.split("\t") for line in LINES if not line.startswith("#")]
SECTIONS = dict(
    pair.split("=")
    for pair in """协议遗失=遗失补办 协议领取=发放 协议签订=签订程序 解约=解除与重签
    填写错误=信息更正
    网签=网络签约 协议与合同=劳动合同的关系 档案转递=>转递 档案查询=去向查询 档案暂存=暂缓转递
    档案拆封=保管纪律 户口迁移=迁出 迁移证=迁移证的换发 党组织关系=党员 团组织关系=团员
    求职补贴=求职补贴 补贴发放=资金拨付 学费补偿=贷款代偿 创业扶持=自主创业 入伍=应征入伍
    推荐表=推荐表 成绩单=成绩证明 报到证=报到证 去向登记=登记 灵活就业=灵活就业 应届身份=认定
    留学=深造 实习保险=保障 求职陷阱=欺诈 试用期=试用期 咨询预约=辅导 办公时间=联系方式
    招聘会=招聘活动 毕业证=学位证书""".split()  # noqa: SIM905
)


@pytest.fixture
async def database(database_url):
    async with open_database(Config(database=database_url), [pack]) as opened:
        yield opened


@pytest.fixture
async def ask(database):
    library = Library(database, Models())
    await library.follow("office", [HANDBOOK])
    return lambda question, agent="office": library.search(agent, question)


def place_of(subject, found):
    sections = [hit.section.replace(" ", "") for hit in found.hits]
    return next((at for at, s in enumerate(sections, 1) if s.endswith(SECTIONS[subject])), 0)


@pytest.mark.both_databases
async def test_students_words_find_the_right_passage(ask):
    answerable = [(question, subject) for question, subject in QUESTIONS if subject != "-"]

    places = [place_of(subject, await ask(question)) for question, subject in answerable]

    assert len(places) >= 60 and places[0] == 1
    for half in (places[::2], places[1::2]):
        assert sum(map(bool, half)) >= 0.85 * len(half)


async def test_a_question_on_another_subject_is_never_taken_for_answered(ask):
    others = [question for question, subject in QUESTIONS if subject == "-"]

    assert [question for question in others if (await ask(question)).is_sure] == []


@pytest.mark.both_databases
async def test_an_agent_finds_only_its_own_documents(ask, database):
    for agent in ("Office", "off-ice"):
        await Shelf(database, agent).put(
            "a.md", [Passage("食堂", f"{agent} 十一点")], uploaded=True
        )

    assert [hit.text for hit in (await ask("食堂", "Office")).hits] == ["Office 十一点"]
    assert not (await ask("食堂")).hits and not (await ask("三方协议", "Office")).hits


async def test_english_finds_another_form_of_a_word(ask, database):
    cut = [Passage("Replacing a card", "Go to room 5."), Passage("Cardiff", "A town.")]
    await Shelf(database, "desk").put("a.md", cut, uploaded=True)

    found = await ask("How do I replace my cards?", "desk")

    assert found.is_sure and [hit.text for hit in found.hits] == ["Go to room 5."]


@pytest.mark.parametrize("question", ["", "？！", '" OR * NEAR(', "档案" * 10_000, "\0'&|!:*"])
async def test_any_text_is_only_a_question(ask, question):
    assert bool((await ask(question)).hits) == question.startswith("档案")


async def test_an_old_passage_is_found_among_many_that_share_each_of_its_words(ask, database):
    others = ["就业协议由学院保存。", "学生证遗失的，到教务处。", "可以补办借书证。"] * 150
    cut = [Passage(f"第{number}条", text) for number, text in enumerate(others)]
    await Shelf(database, "office").put("新规.md", cut, uploaded=True)

    assert place_of("协议遗失", await ask("三方协议弄丢了去哪里补")) == 1


@pytest.mark.parametrize(("year", "is_sure"), [("2025届", True), ("2026届", False), ("", True)])
async def test_a_passage_on_another_year_is_not_taken_for_the_answer(ask, database, year, is_sure):
    cut = [Passage("2025届补贴", "求职补贴为 2000 元。")]
    await Shelf(database, "desk").put("a.md", cut, uploaded=True)

    found = await ask(f"{year}求职补贴有多少", "desk")

    assert (len(found.hits), found.is_sure) == (1, is_sure)
