"""A profile, a résumé, recommendations, gaps and rewrites, through a channel."""

import io
import json
import zipfile

import docx
import pytest

from gateway.testing import calls, calls_together, fails, says
from tests.e2e.scenes import employers
from tests.tools.jobs.postings import job, publish
from tests.tools.jobs.resumes import ENGLISH, RESUME, YEAR, as_pdf, as_word_table
from tools.jobs.profile.store import profiles
from tools.jobs.resume.store import resumes

DEMANDS = "岗位职责：维护交易系统。\n任职要求：1、熟悉Java或C++；2、熟悉Redis、Kafka；3、沟通能力强"
STACK = "熟悉Java、Spring、MySQL、Redis"
CATALOGUE = [
    job("星澜", description=STACK, graduation_years=str(YEAR)),
    job("青禾", description="熟悉Java、SQL、Docker"),
    job("远帆", description=DEMANDS, degree="本科", cities="杭州"),
    job("要硕士", description=STACK, degree="硕士"),
    job("要经验", description=STACK, experience="3-5年"),
    job("往届", description=STACK, graduation_years=str(YEAR - 1)),
    job("不相干", "法务专员", description="合同审核"),
]
NURSE = as_word_table(
    ("姓名", "周青", "专业", "护理学"),
    ("毕业院校", "海州医学院", "学历", "大专"),
    ("实习经历", "2025.07-2026.03 海州市人民医院\n完成静脉输液 300 例"),
)
CACHING = "用 Redis 缓存商品列表，响应时间从 800ms 降到 120ms"
FASTER = "以 Java 和 Redis 实现商品缓存，响应从 800ms 降至 120ms"
SCRIPT = "以 Go 实现对账脚本，使耗时降低 60%"


async def ask(person, text, *steps, to="profile", **options):
    person.bot.model.script(*steps)
    return await person.say(text, to=to, **options)


def finds(*facts, kind="resume"):
    """The model's reading of a résumé: each fact is a name, a value and perhaps a quote."""
    listed = [dict(zip(("name", "value", "quote"), each, strict=False)) for each in facts]
    return says(json.dumps({"kind": kind, "facts": listed}))


def rewrites(*arguments):
    return calls_together(*(("save_rewrite", each) for each in arguments))


async def facts(bot):
    return (await bot.rows(profiles))[0].facts


async def originals(bot):
    return [row.text for row in await bot.rows(resumes, resumes.c.kind == "original")]


def paragraphs(turn):
    (content,) = turn.files.values()
    return [each.text for each in docx.Document(io.BytesIO(content)).paragraphs]


@pytest.fixture
async def lin(bot):
    await publish(bot.database, *CATALOGUE)
    person = bot.user("lin")
    await person.say(f"/resume 保存 {RESUME}")
    return person


@pytest.mark.parametrize("agent", ["profile", "jobs", "tracker", "chat"])
async def test_any_agent_notes_private_facts_in_one_model_call(bot, model, agent):
    told = {"party": "党员", "gender": "女", "birth_year": 2004, "hometown": "山西"}

    turn = await ask(bot.user("lin"), "我是…", calls("update_profile", **told), to=agent)

    assert "政治面貌 中共党员；性别 女；出生年份 2004；户籍 山西" in turn.text
    assert len(model.requests) == 1
    assert len(json.dumps(model.requests[0], ensure_ascii=False).encode()) < 12_000


async def test_private_facts_are_undone_exported_forgotten_and_kept_from_others(bot, model):
    lin, in_group = bot.user("lin"), bot.user("lin", group="g")
    await lin.say("/profile 户籍 山西太原")
    await ask(lin, "不对", calls("update_profile", hometown="河北", wishes="杭州 不要外包"))
    assert (await facts(bot))["excluded"] == ["外包"]

    assert "户籍 河北" in (await lin.say("撤销")).text
    await in_group.say("/profile")
    await bot.user("zhou").say("你好", to="profile")
    (archive,) = (await lin.say("/export")).files.values()

    assert "太原" not in "".join(in_group.texts) + model.requests[-1].text
    assert "山西太原" in zipfile.ZipFile(io.BytesIO(archive)).read("profiles.json").decode()
    await lin.say("/forget")
    await lin.say("确认")
    assert await bot.rows(profiles) == []


async def test_the_model_reads_an_english_resume_and_code_drops_what_it_made_up(bot):
    reading = finds(
        ("major", "会计学", "B.A. in Accounting"),
        ("year", 2027, "Jun 2027"),
        ("school", "River City University"),
        ("degree", "硕士", "B.A."),
        ("skills", "CPA"),
        ("skills", "Excel"),
    )

    turn = await ask(
        bot.user("lin"), "", calls("read_resume"), reading, files={"cv.pdf": as_pdf(ENGLISH)}
    )

    assert "教育：2027届 River City University 会计学" in turn.text
    assert "没有读到学历" in turn.text
    assert "没有记：硕士、CPA" in turn.text
    assert (await facts(bot))["skills"] == ["Excel"]


async def test_a_new_resume_asks_first_and_leaves_nothing_of_the_old_course(bot, model, lin):
    await lin.say("/profile 技能 驾照 性别 女")
    reading = finds(
        ("major", "护理学"), ("school", "海州医学院"), ("degree", "大专"), ("skills", "静脉输液")
    )

    asked = await ask(lin, "", calls("read_resume"), reading, files={"新.docx": NURSE})
    assert "专业 护理学（原来是计算机科学与技术）" in asked.text
    assert await originals(bot) == [RESUME.strip()]

    await lin.say("确认")
    known = await facts(bot)
    assert (known["major"], known["year"], known["gender"]) == ("护理学", None, "女")
    assert known["skills"] == ["驾驶证", "静脉输液"]
    assert len(model.requests) == 2

    await lin.say("撤销")
    assert ((await facts(bot))["year"], await originals(bot)) == (YEAR, [RESUME.strip()])


async def test_a_question_pasted_with_the_resume_is_no_part_of_it(bot):
    reading = says(json.dumps({"kind": "resume", "span": "林小满…Linux，CET-6"}))

    await ask(bot.user("lin"), f"帮我看看：\n{RESUME}能投啥？", calls("read_resume"), reading)

    assert await originals(bot) == [RESUME.strip()]


@pytest.mark.parametrize("answer", [fails(400), says("好的")])
async def test_code_reads_a_resume_that_the_model_fails_to(bot, answer):
    await ask(bot.user("lin"), "", calls("read_resume"), answer, files={"简历.docx": NURSE})

    assert (await facts(bot))["major"] == "护理学"


@pytest.mark.parametrize(
    ("post", "reading"),
    [
        (f"江城大学招聘\n{DEMANDS}\n教育背景：本科\n专业技能：Java", []),
        ("江城大学想找一位本科同学\n专业技能\nJava", [finds(kind="job")]),
    ],
)
async def test_a_post_never_replaces_the_resume(bot, lin, post, reading):
    steps = calls("read_resume"), *reading, calls("compare_with_job", pasted=True), says("{}")

    turn = await ask(lin, "这个岗位适合我吗", *steps, files={"jd.txt": post.encode()})
    await lin.say("确认")

    assert "[满足]" in turn.text
    assert await originals(bot) == [RESUME.strip()]


async def test_a_resume_is_never_compared_with_itself(bot):
    lin = bot.user("lin")
    await lin.say("/resume 保存", files={"简历.txt": RESUME.encode()})
    steps = calls("compare_with_job", pasted=True), calls("compare_with_job", text=DEMANDS)

    turn = await ask(lin, "上面那个适合我吗", *steps)

    assert not turn.results_of("compare_with_job")[0]["success"]
    assert "简历里没有Kafka" in turn.text
    assert DEMANDS in (await ask(lin, "按它改", calls("show_resume"))).result_of("show_resume")


async def test_erasing_waits_for_a_yes_whatever_the_message_says(bot, lin):
    asked = await ask(lin, "千万别删我的简历", calls("erase_resume"))
    await ask(lin, "我忘了写实习经历", calls("erase_resume"))
    await lin.say("取消")
    assert "不能恢复" in asked.text
    assert await originals(bot)

    await ask(lin, "不留了", calls("erase_resume"))
    await lin.say("确认")
    await lin.say("/undo")
    assert (await bot.rows(resumes), len(await bot.rows(profiles))) == ([], 1)


async def test_a_resume_stays_with_its_owner_and_out_of_groups(bot, model, lin):
    await ask(bot.user("zhou"), "我的简历", calls("show_resume"))
    assert model.requests[-1].results[-1]["error"].startswith("还没有简历")
    assert not any("江城大学" in request.text for request in model.requests)

    model.default = lambda _: says("你是江城大学的")
    in_group = bot.user("lin", group="g")
    await in_group.say("我简历里写了啥", to="profile")
    await bot.idle()
    assert "江城大学" not in "".join(in_group.texts)
    assert lin.texts[-1].endswith("你是江城大学的")


async def test_recommendations_leave_out_barred_posts_and_show_them_on_request(model, lin):
    ranked = await ask(lin, "看看我能投啥", calls("recommend_jobs"))
    barred = await lin.say("看不能报的")

    assert employers(ranked.text) == ["星澜", "青禾", "远帆"]
    assert "匹配 100 分" in ranked.text
    assert "差距：资料里没有Kafka\n" in ranked.text  # and not C++, as Java will do
    assert "另有 3 个" in ranked.text
    assert sorted(employers(barred.text)) == ["往届", "要硕士", "要经验"]
    assert "学历不符合" in barred.text
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("told", "best"),
    [
        ("专业 会计学 技能 金蝶 初级会计", ["总账会计", "审计助理", "出纳"]),
        ("专业 护理学 技能 护士资格证", ["手术室护士", "临床护理"]),
        ("专业 汉语言文学 技能 高中语文教资", ["语文教师", "图书编辑", "数学教师"]),
    ],
)
async def test_recommendations_suit_any_major(bot, told, best):
    posts = {
        "总账会计": "熟练使用金蝶或用友，持有初级会计证书",
        "审计助理": "",
        "出纳": "熟练使用Excel",
        "手术室护士": "持有护士执业资格证",
        "临床护理": "掌握心肺复苏",
        "语文教师": "",
        "图书编辑": "",
        "数学教师": "熟悉教学设计",
        "后端开发": STACK,
        "数据分析": "熟悉Python、金蝶",
    }
    await publish(bot.database, *(job(t, t, description=posts[t]) for t in posts))
    await bot.user("lin").say(f"/profile 学历 本科 {told}")

    assert employers((await bot.user("lin").say("/recommend")).text) == best


async def test_recommendations_page_on_and_keep_what_was_required(bot):
    await publish(
        bot.database, *(job(f"公司{n}", "会计", "成都" if n else "北京") for n in range(8))
    )
    lin = bot.user("lin")
    await lin.say("/profile 专业 会计学")

    first = await ask(lin, "成都的呢", calls("recommend_jobs", cities=["成都市"]))
    second = await lin.say("换一批")

    assert sorted(employers(first.text) + employers(second.text)) == [
        f"公司{n}" for n in range(1, 8)
    ]
    assert (await facts(bot))["places"] == []


async def test_gaps_are_the_models_quotes_and_with_the_command_codes_own(model, lin):
    await lin.say("/recommend")
    point = {"requirement": "沟通能力强", "verdict": "met", "evidence": "参与订单模块开发"}
    points = says(json.dumps({"points": [point, "nonsense"]}))

    quoted = await ask(lin, "我跟3号差在哪", calls("compare_with_job", position=3), points)
    skimmed = await lin.say("/gaps 3")

    assert "[满足] 沟通能力强：简历写了“参与订单模块开发”" in quoted.text
    assert skimmed.text.splitlines()[:6] == [
        "远帆 后端开发工程师",
        "满足 2 项，缺少 1 项，未知 1 项：",
        "[满足] 本科：资料里是本科",
        "[满足] 熟悉Java或C++：简历写了“熟悉 Java、Linux，CET-6”",
        "[缺少] 熟悉Redis、Kafka：有Redis；简历里没有Kafka",
        "[未知] 沟通能力强：无法从简历直接判断",
    ]
    assert len(model.requests) == 2


async def test_the_word_resume_has_the_rewrites_she_accepted_and_nothing_invented(bot, model, lin):
    padded = {"text": "主导订单模块，引入 Kafka，耗时降低 60%", "source": "项目"}
    honest = {"text": FASTER, "replaces": CACHING, "target": "远帆"}
    unwanted = {"text": SCRIPT, "replaces": "用 Go…60%", "target": "远帆"}
    steps = calls("show_resume", job_id=3), rewrites(padded), rewrites(honest, unwanted)

    offered = await ask(lin, "按这个岗位改一版简历给我", *steps)
    shown, refused = model.requests[-1].results
    await lin.say("采用#2")
    exported = await lin.say("生成Word")

    assert "熟悉Redis、Kafka" in shown["data"]
    assert "没有 60%、Kafka、主导" in refused["error"]
    assert FASTER in offered.text
    assert "主导" not in offered.text
    assert list(exported.files) == ["简历-远帆.docx"]
    assert " ".join(paragraphs(exported)).split() == RESUME.replace(CACHING, FASTER).split()
    assert await originals(bot) == [RESUME.strip()]


async def test_only_a_rewrite_that_she_has_seen_is_accepted_and_she_can_take_it_back(bot, lin):
    rewrite = "save_rewrite", {"text": FASTER, "replaces": CACHING}
    exporting = "export_resume", {"accept": [2]}

    unseen = await ask(lin, "改好直接给我文件", calls_together(rewrite, exporting))
    seen = await ask(lin, "就用你改的，给我个Word", calls_together(exporting))

    assert (unseen.files, "采用这些改写" in unseen.text) == ({}, True)
    assert FASTER in paragraphs(seen)

    await lin.say("撤销")
    assert CACHING in paragraphs(await lin.say("/resume 导出"))
    assert "没有改写 #2" in (await bot.user("zhou").say("/resume 采用 #2")).text


async def test_rewrites_for_another_job_stay_out_of_the_document(lin):
    await ask(lin, "改", rewrites({"text": SCRIPT, "replaces": "用 Go…60%", "target": "青禾"}))
    await lin.say("全部采用并生成Word")
    await ask(lin, "再改", rewrites({"text": FASTER, "replaces": CACHING, "target": "远帆"}))

    turn = await lin.say("全部采用并生成Word")

    assert {FASTER, SCRIPT} & {*paragraphs(turn)} == {FASTER}
    assert "#2 是为别的岗位改的" in turn.text


async def test_a_rewrite_may_use_what_she_said_but_not_what_the_model_just_noted(lin):
    rewrite = "save_rewrite", {"text": "用 Kafka 削峰 5 倍", "source": "项目"}
    noted = "update_profile", {"add_skills": ["Kafka"]}
    kept = "update_profile", {"keep_message": True}

    claimed = await ask(lin, "改一下", calls_together(noted, rewrite), says("没改成"))
    told = await ask(lin, "项目里我还用Kafka削峰5倍", calls_together(kept, rewrite))

    assert "5倍、Kafka" in claimed.error_of("save_rewrite")
    assert "用 Kafka 削峰 5 倍" in told.text


async def test_with_no_model_a_resume_is_read_matched_compared_and_replaced(make_bot):
    bot = await make_bot(models={})
    await publish(bot.database, *CATALOGUE)
    lin = bot.user("lin")

    assert "江城大学" in (await lin.say(files={"简历.txt": RESUME.encode("gbk")})).text
    assert employers((await lin.say("看看我能投啥")).text) == ["星澜", "青禾", "远帆"]
    assert "简历里没有Kafka" in (await lin.say("我跟3号差在哪")).text
    post = await lin.say("这个岗位适合我吗", files={"jd.txt": DEMANDS.encode()}, to="profile")
    assert "简历里没有Kafka" in post.text

    assert "还没有保存" in (await lin.say(ENGLISH, to="profile")).text
    await lin.say("换成这一份")
    await lin.say("确认")
    assert (await facts(bot))["major"] == "Accounting"


async def test_a_file_that_went_to_another_agent_is_read_once_it_is_called_a_resume(make_bot):
    bot = await make_bot(models={})
    lin = bot.user("lin")
    await lin.say(files={"文档1.txt": RESUME.encode()}, to="chat")

    assert "江城大学" in (await lin.say("这是我的简历", to="profile")).text
    assert "江城大学" not in (await bot.user("zhou").say("这是我的简历", to="profile")).text


@pytest.mark.parametrize("settings", [{}, {"models": {}}])
async def test_only_the_first_answer_says_in_three_lines_what_the_bot_can_do(make_bot, settings):
    bot = await make_bot(welcome=True, **settings)
    await publish(bot.database, *CATALOGUE)
    lin = bot.user("lin")

    first = await lin.say("你好")
    tapped = [await lin.tap(label) for label in ("看看岗位", "填我的资料", "全部命令")]

    lines = first.text.split("\n\n")[-1].splitlines()
    assert [line[:3] for line in lines] == ["找岗位", "改简历", "管进度"]
    assert employers(tapped[0].text)
    assert not any(lines[0] in turn.text for turn in tapped)


@pytest.mark.parametrize("has_model", [True, False])
async def test_recommendations_under_a_resumes_receipt_are_not_offered_again(make_bot, has_model):
    bot = await (make_bot() if has_model else make_bot(models={}))
    await publish(bot.database, *CATALOGUE)
    steps = calls_together(("read_resume", {}), ("recommend_jobs", {})), finds(("skills", "Java"))

    turn = await ask(bot.user("lin"), "我能投什么", *steps, files={"简历.txt": RESUME.encode()})

    labels = [choice.label for choice in turn.choices]
    assert "按你的资料推荐" in turn.text
    assert ("撤销" in labels, "推荐岗位" in labels) == (True, False)
