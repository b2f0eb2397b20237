import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.jobs.postings import ZONE
from tests.tools.jobs.resumes import ENGLISH, RESUME
from tools.jobs.profile.skills import skills_in
from tools.jobs.profile.store import Profile
from tools.jobs.resume.claims import Claim, supported_facts
from tools.jobs.resume.inventions import inventions
from tools.jobs.resume.layout import plain, sections, unwrapped
from tools.jobs.resume.quotes import Quotable
from tools.jobs.resume.saving import MAX_RESUME_CHARS
from tools.jobs.resume.skimming import is_a_post, is_a_resume, skills_shown, skim

NOW = datetime(2026, 10, 14, tzinfo=ZONE)
TEXTS = st.lists(st.sampled_from(RESUME.splitlines()) | st.text(max_size=30)).map("\n".join)


def skimmed(text):
    return supported_facts(skim(plain(text)), plain(text), NOW)[0]


@pytest.mark.parametrize(
    ("text", "schooling"),
    [
        (
            "【教育经历】\n2020.09–2024.06 江城学院 自动化 本科\n"
            "2024.09–2027.06 海州大学 控制工程 硕士",
            (2027, "硕士", "海州大学", "控制工程"),
        ),
        (
            "## 教育背景\n| 江城大学 | 专业：金融学 | 学士 | 2023年9月至2027年6月 |",
            (2027, "本科", "江城大学", "金融学"),
        ),
        (
            "教育背景：2023-2027 江城大学 电子信息工程 本科 GPA 3.6 项目经历：2024-2028 博士课题",
            (2027, "本科", "江城大学", "电子信息工程"),
        ),
        (
            "教育背景\n江城大学 2024.09 - 至今\n软件工程（硕士）\n江城学院 2020-2024 本科",
            (None, "硕士", "江城大学", "软件工程"),
        ),
        (
            "EDUCATION\nRiver City University, Master of Science, Sep 2025 - Jun 2027",
            (2027, "硕士", "River City University", ""),
        ),
        (
            "教育背景\n2024.09-2027.06 江城大学 软件工程（硕士）\n导师：王教授（博士生导师）",
            (2027, "硕士", "江城大学", "软件工程"),
        ),
        (
            "教育背景\n23.09-27.06 江城大学（威海） 会计学 本科 博士点学科\n已获研究生推免资格",
            (2027, "本科", "江城大学", "会计学"),
        ),
        (
            "教育经历 EDUCATION\n江城学院 2021.09-2025.06\n金融学 本科\n"
            "海州大学 2025.09-2027.06\n数据科学 理学硕士",
            (2027, "硕士", "海州大学", "数据科学"),
        ),
        (
            "教育背景\n海州大学 电子信息 硕士 2024.09-至今\n"
            "江城学院 本科 2020-2024 2024届优秀毕业生",
            (None, "硕士", "海州大学", "电子信息"),
        ),
        (
            "教育背景\n2023.09-至今（预计2027年毕业） 江城大学 软件工程\n2020-2023 江城一中 高中",
            (2027, None, "江城大学", "软件工程"),
        ),
        (ENGLISH, (2027, "本科", "River City University", "Accounting")),
        (
            "| 姓名 | 周青 | 专业 | 护理学 |\n| --- | --- | --- | --- |\n"
            "| 毕业院校 | 海州医学院 | 学历 | 大专 |\n| 毕业时间 | 2027年6月 | 2027年6月 | |",
            (2027, "大专", "海州医学院", "护理学"),
        ),
        (
            "| 教育背景 | 起止时间 | 学校 | 专业 | 学历 |\n| --- | --- | --- | --- | --- |\n"
            "| 教育背景 | 2023.09-2027.06 | 江城⼤学 | 汉语言文学 | 本科 |",
            (2027, "本科", "江城大学", "汉语言文学"),
        ),
        ("教育背景\n2023-2027 江城大学 北京 优秀学生 本科", (2027, "本科", "江城大学", "")),
    ],
)
def test_code_alone_reads_schooling_however_it_is_laid_out(text, schooling):
    facts = skimmed(text)

    assert (facts.year, facts.degree, facts.school, facts.major) == schooling
    assert is_a_resume(plain(text))


def test_labelled_facts_and_wishes_are_read_but_not_when_one_can_start():
    facts = skimmed(
        "性别：女 政治面貌：预备党员 出生年月：2004.05 生源地：山西太原\n"
        "求职意向：后端开发 | 护士 | 上海 | 随时到岗 | 可实习6个月"
    )

    assert facts == Profile(
        roles=("后端", "护士"),
        places=("上海",),
        party="中共预备党员",
        gender="女",
        birth_year=2004,
        hometown="山西太原",
    )


@pytest.mark.parametrize(
    ("text", "is_post"),
    [
        ("江城大学招聘辅导员\n任职要求：\n教育背景：硕士\n专业技能：会写材料", True),
        ("【岗位要求】\n本科，2026.07-2026.09 可实习", True),
        ("Staff Accountant\nResponsibilities\nClose books\nEducation\nBachelor's", True),
        (RESUME + "工作职责：梳理岗位要求，取得助理会计师任职资格", False),
        (ENGLISH + "Responsibilities:\nClosed the books", False),
    ],
)
def test_a_post_is_told_from_a_resume(text, is_post):
    assert (is_a_post(text), is_a_resume(text)) == (is_post, not is_post)


@pytest.mark.parametrize(
    ("text", "name", "value", "quote", "stored"),
    [
        (ENGLISH, "major", "会计学", "B.A. in Accounting", "会计学"),
        (ENGLISH, "major", "金融学", "B.A. in Finance", ""),
        (ENGLISH, "major", "会计学", None, ""),
        (ENGLISH, "degree", "本科", "B.A.", "本科"),
        (ENGLISH, "degree", "硕士", "B.A. in Accounting", None),
        (ENGLISH, "year", 2027, "Sep 2023 - Jun 2027", 2027),
        (ENGLISH, "year", 2028, "Sep 2023 - Jun 2027", None),
        (ENGLISH, "year", 2023, "Sep 2023 - Jun 2027", None),
        ("2024.09-至今 江城大学", "year", 2024, None, None),
        ("参与 3 家企业的年审", "years_worked", 3, "3 家企业", None),
        ("英语六级，正在备考CPA", "skills", "CPA", None, ()),
        (ENGLISH, "skills", "Java", None, ()),  # it has JavaScript
        (ENGLISH, "skills", "SAP", "Excel", ()),
        (ENGLISH, "skills", "英语六级", "CET-6", ("英语六级",)),
        (RESUME, "major", "软件工程", "计算机科学与技术", ""),
        (RESUME, "party", "中共党员", "林小满", None),
        ("政治面貌：党员", "party", "中共党员", "政治面貌：党员", "中共党员"),
        ("政治面貌：共青团员", "party", "中共党员", "共青团员", None),
        ("两年基层工作经历", "service_years", 2, "两年基层工作经历", 2),
        ("2023.07-2025.07 村官", "service_years", 2, "2023.07-2025.07", None),
        ("看護学を専攻", "major", "护理学", "看護学", "护理学"),
        ("Universität Bremen, Maschinenbau", "major", "机械工程", "Maschinenbau", "机械工程"),
        ("生于1890年", "birth_year", 1890, None, None),
    ],
)
def test_a_claim_counts_only_if_the_text_bears_it_out(text, name, value, quote, stored):
    facts, unfounded = supported_facts([Claim(name=name, value=value, quote=quote)], text, NOW)

    assert getattr(facts, name) == stored
    assert unfounded == ([] if stored else [str(value)])


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("用go编写对账脚本,耗时降低60%", "用 Go 编写对账脚本，耗时降低 60%"),
        ("校园二手…订单模块", "校园二手交易平台\n参与订单模块"),
        ("服务 300", None),
        ("订单模块…校园二手", None),
        ("……", None),
    ],
)
def test_a_quote_is_found_whatever_its_spacing(quote, found):
    assert Quotable(RESUME).find(quote) == found


def test_a_pdfs_line_is_joined_to_the_next_only_where_it_ran_into_the_margin():
    full = "核对" * 22
    lines = [full, "凭证", "另起一行", full, "• 另一条", full, "专业技能"]

    assert unwrapped("\n".join(lines)).splitlines() == [f"{full}凭证", *lines[2:]]


def test_a_certificate_that_is_only_mentioned_is_not_held():
    text = "实习经历\nLanting CPA 审计实习生，用 Excel\n"
    text += "技能证书\n英语六级、正在备考初级会计、CFA candidate"

    assert skills_shown(text) == ["Excel", "英语六级"]


def test_a_skill_is_a_whole_word_and_no_part_of_an_address():
    text = "C/C++、golang、Vue3、k8s；Google 的 C端 产品 https://git.example/java go@example.com"

    assert skills_in(text) == ["C", "C++", "Go", "Vue", "Kubernetes"]


@pytest.mark.parametrize(
    ("rewrite", "invented"),
    [
        ("1. 2025年7月起，以 SpringBoot 服务 3,000 名学生\n2. 用 SQL 与 Golang 降低耗时60%", []),
        ("Built an order module with Spring Boot for 3000 students", []),
        ("服务 3000万 用户，提速 6 倍", ["3000万", "6倍"]),
        ("支撑百万级请求，性能翻倍", ["百万级", "翻倍"]),
        ("引入 Sentinel 和消息队列", ["消息队列", "sentinel"]),
        ("在字节跳动和星澜科技实习", ["字节", "星澜科技"]),
        ("独立完成，获一等奖", ["独立", "一等奖"]),
        ("Cut latency by 85% with Kafka", ["85%", "Kafka"]),
    ],
)
def test_a_rewrite_is_checked_against_its_source(rewrite, invented):
    assert inventions(rewrite, RESUME) == invented


@pytest.mark.parametrize(
    ("rewrite", "invented"),
    [
        ("为三家企业整理 200 份底稿，备考 CPA", []),
        ("为 200 家企业整理底稿 3 份", ["200家", "3份"]),
        ("参与五家企业的年审", ["5家"]),
        ("已通过 CPA", ["CPA"]),
    ],
)
def test_a_rewrite_may_not_swap_counts_or_pass_an_exam(rewrite, invented):
    assert inventions(rewrite, "参与 3 家企业的年审，整理底稿 200 份，正在备考CPA") == invented


def test_skills_and_names_may_come_from_another_part_but_figures_may_not():
    (project,) = sections(RESUME)["项目"]
    rewrite = "继云帆科技之后，用 Java 参与订单模块（已过 CET-6），耗时降低 60%"

    assert inventions(rewrite, project, RESUME) == ["60%"]


def test_a_letter_may_name_its_addressee_and_no_more():
    letter = "尊敬的星澜科技：我会 Kafka"

    assert inventions(letter, RESUME, addressee="星澜科技 Kafka 工程师") == ["Kafka"]


@given(TEXTS)
def test_any_text_can_be_read_and_quoted_and_invents_nothing_of_itself(text):
    text = plain(text)

    assert skimmed(text).school in text
    assert all(line in Quotable(text) for line in text.splitlines() if line in RESUME and line[3:])
    assert inventions(text, text) == []


@pytest.mark.parametrize(
    "unit", ["a", "A", "\n", " ", "十", "1", "|", "Java，", "Aa ", "大学", "毕业"]
)
def test_the_longest_resume_is_read_quickly_whatever_it_holds(unit):
    text, began = (unit * MAX_RESUME_CHARS)[:MAX_RESUME_CHARS] + "。", time.thread_time()

    is_a_resume(text)
    skimmed(f"教育背景\n{text}")
    inventions(text, text)

    assert time.thread_time() - began < 0.5
