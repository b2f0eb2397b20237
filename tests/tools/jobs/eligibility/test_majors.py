import pytest

from tests.tools.jobs.eligibility.posts import answer, post
from tools.jobs.eligibility import majors

# What the post says, then the majors that get yes | check | no. A major is 本科 unless it says so.
LISTS = {
    "法学类": "知识产权 法学 硕士:刑法学 硕士:法律 硕士:法硕|大专:法律事务 星际法|社会工作 英语",
    "计算机类、电子信息类": "计科 软工 计算机 通信 硕士:计算机技术 大专:软件技术||信息与计算科学",
    "中国语言文学类": "汉语言 中文 汉语言文学（师范） 硕士:汉语言文学|硕士:学科教学（语文）|新闻学",
    "汉语言文学、秘书学": "汉语言|硕士:中国古代文学|汉语国际教育",
    "会计学、财务管理": "会计 财管 会计学专业|硕士:会计 大专:大数据与会计|审计学",
    "金融、会计": "金融学 会计学 硕士:会计|金融工程|审计学",
    "法学": "法学 硕士:民商法学|知识产权 社会学|会计学",
    "法学、知识产权": "知识产权||监狱学 社会学",
    "法学、文学、管理学": "社会学 英语 会计学||经济学",
    "法学（0301）": "知识产权||社会学",
    "法学（030101K）、会计学120203K": "法学 会计学||知识产权",
    "0301法学、0351法律": "硕士:法律 硕士:诉讼法学||硕士:社会工作",
    "统计学类(B0711)": "应用统计学||心理学",
    "0809、1202": "软件工程 会计学||英语",
    "工学（08）": "土木工程 硕士:电子信息|集成电路科学与工程|数学与应用数学",
    "02经济学门类、08工学类": "税收学 车辆工程||会计学",
    "经济学类": "经济统计学|硕士:金融|金融学",
    "财会审计类": "会计学 审计学 硕士:会计 大专:大数据与会计|资产评估|市场营销",
    "社会保障类": "劳动与社会保障|劳动关系|土地资源管理",
    "理工类": "物理学 机械工程||历史学",
    "星际贸易类": "|会计学 英语|",
    "不限专业": "哲学 星际法||",
    "英语相关专业": "英语 商务英语 硕士:英语笔译|翻译|护理学",
    "新闻学、广告学等相关专业": "广告学|传播学 护理学|",
    "计算机类（不含物联网工程）": "软件工程|计算机|物联网工程",
    "经济金融类（不含统计、经济与贸易类）": "金融学|经济统计学|国际经济与贸易",
    "工学，不含力学类、兵器类": "土木工程||工程力学 弹药工程与爆炸技术",
    "除医学类以外的其他专业": "|会计学 临床医学|",
    "土木工程（限结构工程、岩土工程）": "硕士:岩土工程|硕士:土木工程|硕士:市政工程",
    "计算机类（软件工程、网络工程）": "软件工程||物联网工程",
    "企业管理（含：财务管理、市场营销）": "硕士:企业管理 硕士:市场营销||硕士:会计学",
    "课程与教学论(数学方向)": "|硕士:课程与教学论|硕士:基础数学",
    "学科教学（数学）★": "硕士:学科教学(数学)|硕士:学科教学|硕士:学科教学（语文）",
    "人口、资源与环境经济学": "硕士:人口、资源与环境经济学||硕士:人口学",
    "政治学、经济学与哲学": "政治学、经济学与哲学||国际政治",
    "研究生二级学科：临床医学、内科学★": "硕士:临床医学 硕士:内科学|硕士:外科学|硕士:药理学",
    "工商管理(A1202)": "硕士:会计学 硕士:工商管理|硕士:会计|硕士:行政管理",
    "0812计算机科学与技术": "硕士:计算机应用技术 计科|软件工程|通信工程",
    "会计（专业学位）、法律★": "硕士:会计 硕士:法律|硕士:会计学|硕士:审计",
    "本科：工商管理类；研究生：公共管理学": "会计学 硕士:行政管理|大专:护理|行政管理 硕士:会计学",
    "本  科：数学类   研究生一级学科：数学": "数学 硕士:计算数学||统计学 硕士:统计学",
    "高职本科：计算机类本科：电气类": "电气|软件工程|会计学",
    "本科：不限\n研究生：法学": "护理学 硕士:法学||硕士:护理学",
    "大专：护理；本科、研究生：护理学": "大专:护理 护理 硕士:护理学||大专:药学 药学",
    "本科阶段为法学类，研究生阶段为法律": "法学 硕士:法律||会计学",
    "法学类 经济学类 哲学类": "法学 经济学 哲学||英语",
    "法学类/经济学类": "经济学||英语",
    "计算机科学与技术专业、软件工程专业": "计科 软件工程||网络工程",
    "以下专业均须为俄语方向；本科：外国语言文学类": "|英语 俄语|",
}


def cases():
    for text, answers in LISTS.items():
        for expected, students in zip(("yes", "check", "no"), answers.split("|"), strict=True):
            yield from ((text, student, expected) for student in students.split())


@pytest.mark.parametrize(("text", "student", "expected"), list(cases()))
def test_a_major_is_matched_by_its_class_field_level_and_name(text, student, expected):
    degree, _, major = student.rpartition(":")

    assert answer(post(专业=text), degree=degree or "本科", major=major) == expected


@pytest.mark.parametrize(
    ("degree", "major", "expected"),
    [
        ("本科", "物流管理", "yes"),
        ("本科", "车辆工程", "no"),
        ("硕士", "车辆工程", "yes"),
        ("大专", "护理", "check"),
        (None, "护理学", "check"),
    ],
)
def test_each_level_may_have_a_column_of_its_own(degree, major, expected):
    cells = {"研究生专业名称及代码": "车辆工程(A080204)", "本科专业名称及代码": "物流管理(B120601)"}

    assert answer(post(**cells), degree=degree, major=major) == expected


def test_a_postgraduate_is_not_barred_where_her_earlier_major_would_do():
    conditions = post(专业="法学类", 备注="本科或研究生任一学历阶段符合专业要求可以报考")

    assert answer(conditions, degree="硕士", major="金融") == "check"


def test_every_everyday_name_means_something_on_the_lists():
    meant = {name for each in majors._everyday().values() for name in each.sure | each.near}

    assert {name for name in meant if not majors.called(name)} == set()
