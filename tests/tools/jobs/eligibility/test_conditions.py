from dataclasses import replace
from datetime import date

import pytest

from tests.tools.jobs.eligibility.posts import GRADUATE, advertisement, answer, post
from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.verdict import judge

PARTY, MAN = {"party": "中共党员"}, {"gender": "男"}
MASTER, DOCTOR = {"degree": "硕士"}, {"degree": "博士"}


def born(year):
    return {"birth_year": year}


def holding(*certificates):
    return {"certificates": certificates}


@pytest.mark.parametrize(
    ("label", "text", "facts", "expected"),
    [
        ("学历", "本科及以上", DOCTOR, "yes"),
        ("学历", "本科及以上", {"degree": "大专"}, "no"),
        ("学历", "本科", MASTER, "yes"),
        ("学历", "仅限本科", MASTER, "no"),
        ("学历", "本科（仅限）", MASTER, "no"),
        ("学历", "仅限硕士研究生", DOCTOR, "no"),
        ("学历", "本科或硕士研究生", MASTER, "yes"),
        ("学历", "本科或硕士研究生", DOCTOR, "no"),
        ("学历", "本科、硕士", DOCTOR, "check"),
        ("学历", "大专或本科", MASTER, "check"),
        ("学历", "仅限研究生", DOCTOR, "yes"),
        ("学历", "全日制本科及以上", {}, "check"),
        ("学位", "博士", MASTER, "no"),
        ("政治面貌", "中共党员", {}, "no"),
        ("政治面貌", "中共党员", {"party": "中共预备党员"}, "yes"),
        ("政治面貌", "中共正式党员", {"party": "中共预备党员"}, "no"),
        ("政治面貌", "中共党员（含预备党员）", {}, "no"),
        ("政治面貌", "中共党员（不含预备党员）", {"party": "中共预备党员"}, "check"),
        ("政治面貌", "中共党员或共青团员", {}, "yes"),
        ("政治面貌", "中共党员（含预备党员）或共青团员", {"party": "群众"}, "no"),
        ("政治面貌", "非中共党员", {}, "check"),
        ("对政治面貌有何要求", "中共党员", PARTY, "yes"),
        ("是否要求中共党员", "是", {}, "no"),
        ("是否要求中共党员", "否", {}, "yes"),
        ("基层工作最低年限", "二年", {"service_years": 1.5}, "no"),
        ("基层工作最低年限", "二年", {"service_years": 2}, "yes"),
        ("基层工作最低年限", "五年以上", {"service_years": 4}, "no"),
        ("基层工作经历要求", "2年以上基层工作经历", {}, "no"),
        ("基层工作经历要求", "满2年", {}, "no"),
        ("是否要求2年以上基层工作经历", "是", {"service_years": 3}, "yes"),
        ("是否具有基层工作经历", "是", {"service_years": 3}, "check"),
        ("服务基层项目工作经历", "大学生村官、“三支一扶”计划", {}, "no"),
        ("服务基层项目工作经历", "大学生村官、“三支一扶”计划", {"service_years": 2}, "check"),
        ("工作经历", "2年及以上", {"service_years": 2}, "yes"),
        ("其他条件", "具有两年以上银行工作经历", {}, "no"),
        ("其他条件", "具有两年以上银行工作经历", {"years_worked": 3}, "check"),
        ("其他条件", "具有2年以上工作经历或取得中级职称", {}, "check"),
        ("其他条件", "有2年以上工作经历者优先", {}, "yes"),
        ("备注", "非应届毕业生报考，须有2年以上工作经历", {}, "yes"),
        ("备注", "非应届毕业生报考，须有2年以上工作经历", {"year": 2020}, "check"),
        ("备注", "往届毕业生须有2年以上工作经历", {}, "yes"),
        ("备注", "社会在职人员报考，须有2年以上工作经历", {}, "check"),
        ("性别", "男", {}, "no"),
        ("性别要求", "不限", {}, "yes"),
        ("备注", "限男性", MAN, "yes"),
        ("备注", "1.仅限男性报考；2.需值夜班", {}, "no"),
        ("备注", "限男性 最低服务5年", {}, "no"),
        ("备注", "限男性应届毕业生", {}, "no"),
        ("备注", "需夜间执法，适合男性", {}, "check"),
        ("备注", "男性优先", {}, "yes"),
        ("备注", "男女各1名", {}, "yes"),
        ("备注", "男性1名，女性1名", {}, "check"),
        ("备注", "男性身高170厘米以上，女性160厘米以上", {}, "check"),
        ("备注", "从事女性戒毒人员管理工作", MAN, "yes"),
        ("备注", "从事一线执法工作（限男性）", {}, "no"),
        ("招考职位", "监区民警（男）", {}, "no"),
        ("年龄要求", "35周岁及以下", born(1990), "yes"),
        ("年龄要求", "35周岁及以下", born(1989), "check"),
        ("年龄要求", "35周岁及以下", born(1988), "no"),
        ("年龄要求", "35周岁及以下", born(1965), "no"),
        ("年龄", "30", born(1990), "no"),
        ("年龄上限", "30周岁", born(1990), "no"),
        ("年龄", "18-35周岁", born(1980), "no"),
        ("年龄", "18周岁以上，35周岁以下", {}, "yes"),
        ("年龄", "1990年1月1日以后出生", born(1990), "yes"),
        ("年龄", "1990年1月1日及以后", born(1989), "no"),
        ("年龄", "35周岁以下（1989年3月以后出生）", born(1989), "check"),
        ("年龄", "本科：30周岁及以下；硕士：35周岁及以下", born(1992), "no"),
        ("年龄", "本科：30周岁及以下；硕士：35周岁及以下", born(1992) | MASTER, "yes"),
        ("年龄", "本科：30周岁及以下；硕士：35周岁及以下", born(1970) | DOCTOR, "check"),
        ("年龄", "本科30周岁以下，研究生35周岁以下", born(1992) | MASTER, "yes"),
        ("年龄", "本科30周岁以下，研究生35周岁以下", born(1992), "no"),
        ("年龄", "35周岁以下，2025年应届硕士研究生可放宽到40周岁", {"year": 2020}, "yes"),
        ("年龄", "35周岁以下，2025年应届硕士研究生可放宽到40周岁", born(1987), "check"),
        ("年龄", "35周岁以下，2025年应届硕士研究生可放宽到40周岁", born(1980), "no"),
        ("年龄", "35周岁以下（博士可放宽至40周岁）", {}, "yes"),
        ("备注", "18-35周岁，硕博可放宽至40", born(1980), "no"),
        ("备注", "限男性，30周岁以下，特别优秀的可适当放宽", {}, "no"),
        ("备注", "30周岁以下，特别优秀的可适当放宽", born(1980), "check"),
        ("是否限应届毕业生报考", "是", {}, "yes"),
        ("是否限应届毕业生报考", "应届毕业生", {"year": 2025}, "check"),
        ("是否限应届毕业生报考", "应届毕业生", {"year": 2022}, "no"),
        ("招聘对象", "2026届高校毕业生", {"year": 2025}, "no"),
        ("招聘对象", "2024-2026届毕业生", {"year": 2025}, "yes"),
        ("招聘对象", "2026年毕业生", {"year": 2022}, "no"),
        ("招聘对象", "应届毕业生或社会人员", {"year": 2020}, "check"),
        ("招聘对象", "应届毕业生，往届毕业生", {"year": 2020}, "check"),
        ("招聘对象", "社会人员", {"year": 2020}, "yes"),
        ("招聘对象", "应、往届毕业生", {"year": 2020}, "yes"),
        ("备注", "限2026届高校毕业生（含择业期内未就业的）", {"year": 2025}, "check"),
        ("备注", "限应届毕业生（含择业期内未就业的）", {"year": 2019}, "check"),
        ("户籍要求", "山西省", {}, "yes"),
        ("户籍要求", "全国", {}, "yes"),
        ("户籍要求", "本市", {}, "check"),
        ("备注", "限吉林省户籍或生源", {}, "no"),
        ("备注", "限吉林省户籍或生源", {"hometown": "长春"}, "yes"),
        ("备注", "限吉林市户籍", {"hometown": "吉林省长春市"}, "no"),
        ("备注", "限临汾市、运城市户口或生源", {}, "yes"),
        ("备注", "限太原市户籍", {"hometown": "山西"}, "check"),
        ("备注", "限江苏省户籍", {"hometown": "昆山"}, "yes"),
        ("备注", "限昆山市户籍", {"hometown": "江苏苏州"}, "check"),
        ("备注", "限延边朝鲜族自治州户籍", {}, "no"),
        ("备注", "限运城市闻喜县户籍", {}, "check"),
        ("备注", "限北京市常住户口", {"hometown": "户籍北京，生源河北"}, "yes"),
        ("备注", "限北京市常住户口", {"hometown": "老家"}, "check"),
        ("备注", "限太原市户籍，研究生不受户籍限制", MASTER, "check"),
        ("备注", "限太原市户籍或在太原工作满两年", {}, "check"),
        ("备注", "太原市户籍或配偶为太原市户籍", {}, "check"),
        ("备注", "大学英语四级425分及以上", {}, "check"),
        ("备注", "大学英语四级425分及以上", holding("CET-6"), "yes"),
        ("备注", "大学英语六级500分及以上", holding("英语六级"), "check"),
        ("备注", "大学英语六级（500分以上）", holding("英语六级"), "check"),
        ("备注", "本科生英语四级，研究生英语六级", holding("四级") | MASTER, "check"),
        ("备注", "通过法律职业资格考试", holding("法考"), "yes"),
        ("备注", "通过法律职业资格考试", holding("法考备考中"), "check"),
        ("备注", "取得法律职业资格证书（A类）", holding("法考"), "check"),
        ("备注", "具有初中及以上语文教师资格证", holding("高中语文教资"), "yes"),
        ("备注", "具有初中及以上语文教师资格证", holding("高中数学教师资格证"), "check"),
        ("备注", "限懂潮汕方言", {}, "check"),
        ("备注", "维吾尔族", {}, "check"),
        ("备注", "须服从分配且会游泳", {}, "check"),
        ("备注", "面向残疾人，最低服务年限5年", {}, "check"),
        ("备注", "限本单位编外人员报名时提供证明", {}, "check"),
        ("民族", "少数民族", {}, "check"),
        ("身高", "170cm以上", {}, "check"),
        ("备注", "本单位不提供宿舍，最低服务年限为5年（含试用期）", {}, "yes"),
        ("备注", "咨询电话：010-12345678。须以最高学历所学专业报考", {}, "yes"),
        ("备注", "工作地点：芜湖\n注：限男性", {}, "no"),
    ],
)
def test_a_position_table_is_judged_by_its_cells(label, text, facts, expected):
    assert answer(post(**{label: text}), **facts) == expected


@pytest.mark.parametrize(
    ("text", "facts", "expected"),
    [
        ("三年以上后端经验", {}, "no"),
        ("三年以上后端经验", {"years_worked": 3}, "yes"),
        ("1. 本科及以上学历，3年以上 Java 开发经验；2. 熟悉 MySQL", {}, "no"),
        ("熟悉Go并有3-5年相关工作经验", {}, "no"),
        ("5年以上开发经验，2年以上管理经验", {"years_worked": 3}, "check"),
        ("有三年以上经验者优先", {}, "yes"),
        ("2年以上经验，优秀应届生亦可", {}, "check"),
        ("公司拥有20年行业经验", {}, "yes"),
        ("由10年以上经验的导师带教", {}, "yes"),
        ("1年以内工作经验", {}, "yes"),
        ("3+ years of experience with Python", {}, "no"),
        ("负责女性用户的运营，熟悉Excel，沟通能力强", MAN, "yes"),
        ("应届毕业生", {"year": 2020}, "check"),
        ("仅限应届毕业生", {"year": 2020}, "no"),
        ("年龄35岁以下", born(1980), "no"),
        ("须持有注册会计师证书", {}, "check"),
        ("任职要求：持有初级会计证书", holding("初级会计"), "yes"),
        ("持有导游资格证", holding("导游证"), "yes"),
        ("会计、审计等相关专业", {}, "yes"),
        ("本科及以上学历，计算机相关专业", {}, "check"),
        ("仅限本科", MASTER, "no"),
    ],
)
def test_an_advertisement_is_judged_by_what_it_plainly_demands(text, facts, expected):
    assert answer(advertisement(职位描述=text), **facts) == expected


def test_an_unknown_fact_never_bars_and_is_named():
    conditions = post(
        专业="法学类", 学历="仅限本科", 政治面貌="中共党员", 备注="限男性，30周岁以下"
    )

    verdict = judge(Student(), conditions)

    assert {(reason.answer, reason.unknown) for reason in verdict.reasons} == {("check", True)}
    assert "还不知道你的政治面貌" in str(verdict.reasons[2])


def test_reasons_quote_the_post_and_the_worst_come_first():
    conditions = post(专业="财会审计类（不含审计学）", 备注="限懂粤语；仅限男性报考。提供宿舍")

    assert [str(reason) for reason in judge(GRADUATE, conditions).reasons] == [
        "性别不符合：「仅限男性报考」",
        "其他条件待确认：「限懂粤语」",
        "专业符合：「财会审计类（不含审计学）」",
    ]


@pytest.mark.parametrize(
    ("source", "day", "sure"),
    [
        ("2025年省考.csv", date(2026, 12, 1), [2025]),
        ("职位表.csv", date(2026, 3, 1), [2026]),
        ("职位表-2026-10-15.csv", date(2026, 10, 15), [2026, 2027]),
    ],
)
def test_graduating_counts_from_the_year_of_the_table_or_else_the_day(source, day, sure):
    conditions = post(source, day, 备注="限应届毕业生")

    assert [year for year in range(2020, 2030) if answer(conditions, year=year) == "yes"] == sure


def test_service_alone_proves_years_of_work_but_not_their_lack():
    conditions, student = post(工作经历="3年以上"), replace(GRADUATE, years_worked=None)

    assert judge(replace(student, service_years=3), conditions).answer == "yes"
    assert judge(replace(student, service_years=1), conditions).answer == "check"


@pytest.mark.parametrize(
    ("source", "cells", "tracks"),
    [
        ("a.csv", {"机构性质": "中央国家行政机关省级以下直属机构"}, ("国考",)),
        ("a.csv", {}, ("省考",)),
        ("a.csv", {"招录机关": "星澜物流有限公司"}, ()),
        ("2026年定向选调职位表.csv", {}, ("选调",)),
        ("事业单位招聘.csv", {"招考职位": "语文教师"}, ("事业编", "教师")),
        (
            "a.csv",
            {"招考职位": "专技1", "岗位类型": "专业技术岗位", "备注": "非教师岗"},
            ("事业编",),
        ),
        ("事业单位编外招聘.csv", {"招考职位": "文员"}, ()),
    ],
)
def test_the_examination_is_told_from_the_table(source, cells, tracks):
    assert post(source, **cells).tracks == tracks


def test_what_tells_posts_apart_is_kept():
    conditions = post(用人司局="第三分局", 职位简介="从事税收征管工作", 招考人数="3名")

    assert (conditions.office, conditions.headcount) == ("第三分局", 3)
    assert conditions.duty == "从事税收征管工作"
