"""Misreadings that real position tables gave, and the warnings that admit what is unsure."""

import time
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.documents.test_read import saved, workbook, zipped
from tools.documents.read import parse
from tools.jobs.importing.extract import read_jobs
from tools.jobs.importing.report import Guidance
from tools.jobs.normalise import dates, names, places
from tools.jobs.normalise.posting import FIELDS, posting_of

DECEMBER = date(2026, 12, 20)


def read(content, name="a.csv", today=DECEMBER, **guidance):
    document = parse(content if isinstance(content, bytes) else content.encode(), name)
    return read_jobs(document, today, {}, Guidance(**guidance))[0]


def one(**cells):
    cells = {"单位": "星澜科技", "岗位": "会计"} | cells
    (posting,) = read(",".join(cells) + '\n"' + '","'.join(cells.values()) + '"').postings
    return posting


@pytest.mark.parametrize(
    ("text", "today", "expected"),
    [
        ("1月8日截止", "2026-12-20", "2027-01-08"),
        ("3.15", "2026-11-02", "2027-03-15"),
        ("2月底截止", "2026-12-20", "2027-02-28"),
        ("12.20-1.10", "2026-12-20", "2027-01-10"),
        ("12.20-1.10", "2027-01-05", "2027-01-10"),
        ("1.5-1.12", "2026-12-20", "2027-01-12"),
        ("11月30日", "2026-12-20", "2026-11-30"),
        ("12月25日", "2027-01-05", "2026-12-25"),
        ("10月31日", "2027-03-01", "2027-10-31"),
    ],
)
def test_a_deadline_with_no_year_lies_near_today(text, today, expected):
    assert str(dates.deadline(text, date.fromisoformat(today))) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("2026年秋招汇总", "2027-01-08"),
        ("2026年上半年招聘", "2026-01-08"),
        ("2024年招聘", "2024-01-08"),
    ],
)
def test_a_titles_year_yields_only_to_a_january_at_hand(title, expected):
    (posting,) = read(f"{title},,\n单位,岗位,截止日期\n星澜科技,会计,1月8日").postings
    assert str(posting.deadline) == expected


@pytest.mark.parametrize(
    ("cells", "degree"),
    [
        ({"学历": "研究生", "学位": "博士"}, "博士"),
        ({"学位要求": "博士学位", "学历要求": "研究生及以上"}, "博士"),
        ({"学历": "研究生", "学位": "硕士以上"}, "硕士"),
        ({"学历": "本科及以上", "学位": "与最高学历相对应的学位"}, "本科"),
        ({"学历": "大专以上", "学位": "不限"}, "大专"),
        ({"学位": "学士"}, "本科"),
        ({"学历": "研究生（博士）"}, "博士"),
        ({"学历": "研究生学历、博士学位"}, "博士"),
        ({"学历": "博士研\n究生"}, "博士"),
        ({"备注": "35周岁以下，博士学历可放宽到45周岁"}, None),
    ],
)
def test_the_degree_is_the_higher_of_what_both_columns_demand(cells, degree):
    assert one(**cells).degree == degree


@pytest.mark.parametrize(
    ("group", "options", "field", "expected"),
    [
        ("学历", "专科及以上,本科及以上", "degree", ["本科", "大专"]),
        ("学历要求", "本科,硕士研究生", "degree", ["硕士", "本科"]),
        ("招聘类型", "校招,实习", "job_types", [("实习",), ("校招",)]),
        ("工作地点", "北京,上海", "cities", [("上海",), ("北京",)]),
        ("面向对象", "2026届,2027届", "graduation_years", [(2027,), (2026,)]),
    ],
)
@pytest.mark.parametrize(("yes", "no"), [("√", ""), ("✔", "×"), ("是", "否"), ("2", "0")])
def test_a_tick_stands_for_its_sub_column(group, options, field, expected, yes, no):
    found = read(f"单位,岗位,{group},\n,,{options}\n甲局,会计,{no},{yes}\n乙局,文员,{yes},{no}")
    assert [getattr(posting, field) for posting in found.postings] == expected


@pytest.mark.parametrize(
    ("remark", "years"),
    [
        ("35周岁以下，2025年应届硕士研究生可放宽到40周岁", ()),
        ("30周岁以下（2026届博士不受年龄限制）", ()),
        ("2026年应届毕业生须于7月31日前取得学位证书", ()),
        ("须有教师资格证，2026届毕业生可暂不提供", ()),
        ("限2026届毕业生，博士可放宽到40周岁", (2026,)),
    ],
)
def test_an_exception_for_one_class_shuts_no_other_out(remark, years):
    assert one(其他要求=remark).graduation_years == one(年龄=remark).graduation_years == years


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("四川省乐山市峨眉山市", "乐山"),
        ("五大连池", "黑河"),
        ("峨眉山市", "乐山"),
        ("云南昌宁", "保山"),
        ("博罗县", "惠州"),
        ("牡丹江市西安区", "牡丹江"),
        ("青铜峡市、瓦房店市", "吴忠 大连"),
        ("乌鲁\n木齐", "乌鲁木齐"),
        ("山东营业部", ""),
        ("华东区", ""),
        ("鼓楼区", ""),
    ],
)
def test_a_county_is_found_in_its_city_and_no_other(text, expected):
    assert one(工作地点=text).cities == tuple(expected.split())


def test_a_well_known_county_lies_in_its_city_too():
    assert places.with_surroundings(places.cities("昆山市、上海")) == ("昆山", "上海", "苏州")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"笔试考区": "太原"}, "太原"),
        ({"考点": "洛阳考区"}, "洛阳"),
        ({"岗位": "客户经理（成都）"}, "成都"),
        ({"岗位": "深圳-柜员"}, "深圳"),
        ({"岗位": "销售(base上海/杭州)"}, "上海 杭州"),
        ({"单位": "雄安新区管委会"}, "雄安"),
        ({"单位": "始兴县自然资源局", "考区": "广州"}, "韶关"),
        ({"单位": "北京银行南京分行"}, "南京"),
        ({"单位": "海口海关", "工作地点": "海南省"}, "海口"),
        ({"单位": "青岛啤酒股份有限公司", "岗位": "青岛啤酒销售"}, ""),
        ({"单位": "南京海关", "工作地点": "海外"}, ""),
    ],
)
def test_a_place_that_is_only_implied_is_marked(cells, expected):
    posting = one(**cells)
    assert posting.cities == tuple(expected.split())
    assert posting.inferred_place == ("推断" in posting.location) == bool(expected)


def test_a_stated_place_beats_an_implied_one():
    posting = one(岗位="客户经理（成都）", 工作地点="绵阳", 笔试考区="重庆")
    assert (posting.cities, posting.inferred_place) == (("绵阳",), False)


@pytest.mark.parametrize(
    ("file", "title", "sheet", "kind"),
    [
        ("2026年事业单位招聘.xlsx", "岗位表", "省直政府", "事业单位"),
        ("附件1.xlsx", "2026年省直机关事业单位招聘岗位表", "省直党群", "事业单位"),
        ("省属国企招聘.xlsx", "岗位表", "总部机关", "国企"),
        ("公务员职位表.xlsx", "职位表", "省直政府", "机关"),
        ("国企招聘.xlsx", "岗位表", "事业单位", "事业单位"),
    ],
)
def test_a_sheets_name_does_not_overrule_its_workbook(file, title, sheet, kind):
    book = workbook([title], ["单位", "岗位"], ["档案馆", "会计"])
    book.active.title = sheet
    (posting,) = read(saved(book), file).postings
    assert posting.company_type == kind
    assert posting.original == f"{sheet}\n{title}\n单位：档案馆\n岗位：会计"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [("暑期 / 日常", "实习"), ("寒假", "实习"), ("秋招/暑期", "校招 实习"), ("暑期校招", "校招")],
)
def test_a_season_is_an_internship(text, kinds):
    assert one(招聘类型=text).job_types == tuple(kinds.split())


@pytest.mark.parametrize(
    ("word", "status"),
    [
        *((word, "upcoming") for word in ("expected", "coming_soon", "未开始", "预计3月开放")),
        *((word, "closed") for word in ("filled", "已暂停招聘", "暂停")),
        *((word, "open") for word in ("open", "进行中")),
    ],
)
def test_a_status_says_whether_a_job_is_open_yet(word, status):
    found = read(f'[{{"company": "星澜", "title": "后端", "status": "{word}"}}]', "a.json")
    assert found.postings[0].status_on(DECEMBER) == status


@pytest.mark.parametrize(
    ("label", "text", "name"),
    [
        ("单位", "星澜市第一\n人民医院", "星澜市第一人民医院"),
        ("单位", "星澜银行\r\n成都分行", "星澜银行成都分行"),
        ("单位", "<b>星澜\n医院</b>&nbsp;", "星澜医院"),
        ("单位", "**星澜医院**", "星澜医院"),
        ("单位", "Xinglan\nEnergy", "Xinglan Energy"),
        ("岗位", "一级主任科员\n及以下", "一级主任科员及以下"),
        ("岗位", "后端开发\n工程师", "后端开发工程师"),
        ("岗位", "后端开发\n产品经理", "后端开发 产品经理"),
    ],
)
def test_a_line_break_inside_a_name_is_no_space(label, text, name):
    posting = one(**{label: text})
    assert name in (posting.company, posting.title)


CLEAN = """公司,岗位,城市,薪资,截止日期,专业
甲,会计,北京,面议,招满为止,会计
乙,文员,上海,8K,2099-1-1,不限"""


def test_a_clean_table_reports_its_columns_and_no_warning():
    found = read(CLEAN)
    fields = ["company", "title", "cities", "salary", "deadline", "conditions"]
    assert ([use.field for use in found.columns], found.warnings) == (fields, [])


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("专业", "赛道", "没有认出，内容放进了描述：“赛道”"),
        ("城市", "坐标", "按内容猜的：坐标→工作地点"),
        ("2099-1-1", "2099-2-30", "读不懂，如“2099-2-30”"),
        ("2099-1-1", "1月8日", "按明年算，如“1月8日”是 2027-01-08"),
        ("面议,招满为止,会计\n乙,文员,上海,8K", ",,\n乙,文员,上海,", "“薪资”列几乎全是空的"),
        ("招满为止,会计\n乙,文员,上海,8K,2099", "已截止,\n乙,文员,上海,8K,2020", "2 条已经截止"),
        ("公司", "备注", "--company"),
        ("专业", "状态", "“会计”、“不限”读不懂"),
    ],
)
def test_what_looks_wrong_is_warned_of(old, new, warning):
    assert warning in "".join(read(CLEAN.replace(old, new)).warnings)


def test_a_sheet_or_a_file_that_is_left_out_is_named():
    book = workbook(["公司", "岗位", "城市"], ["甲", "会计", "北京"])
    other = book.create_sheet("补录")
    for row in [["东家", "坑位", "待遇如何"], *[["丙", "丁", "戊"]] * 3]:
        other.append(row)

    found = read(zipped(**{"a.xlsx": saved(book), "b.bin": bytes(9)}), "职位表.zip")

    assert found.rows == 1
    assert [("b.bin" in each, "补录" in each) for each in found.warnings] == [(1, 0), (0, 1)]


def test_a_given_company_goes_only_to_rows_that_name_none():
    found = read("公司,岗位,城市\n,会计,北京\n云杉网络,文员,上海\n,,深圳", company="星澜科技")
    assert [posting.company for posting in found.postings] == ["星澜科技", "云杉网络"]
    assert len(found.rejected) == 1


def test_the_operators_choice_of_columns_beats_the_headers():
    content = "东家,坑位,城市,去处\n甲,乙,北京,拉萨\n丙,丁,北京,西宁"
    layout = read(content).columns[0].layout

    chosen = {layout: {"东家": "company", "坑位": "title", "去处": "cities"}}
    first, _ = read(content, chosen=chosen).postings

    assert (first.company, first.title, first.cities) == ("甲", "乙", ("拉萨",))
    assert "城市：北京" in first.description


@given(st.text("星澜医院公司（）A1 \n\r", max_size=30))
def test_joining_lines_loses_nothing_but_blanks(text):
    assert "".join(names.unbroken(text).split()) == "".join(text.split())


@given(
    st.lists(st.sampled_from(["五大连池市", "峨眉山市", "长沙", "博罗县", "马鞍山"]), max_size=4)
)
def test_a_list_of_places_gives_the_city_of_each(listed):
    expected = dict.fromkeys(city for place in listed for city in places.cities(place))
    assert places.cities("、".join(listed)) == tuple(expected)


@pytest.mark.parametrize(
    "unit", ["招聘后端工程师", "北京市朝阳区", "27届", "截止", "1", " ", "a", "（", "须于"]
)
def test_a_long_text_with_no_punctuation_takes_linear_time(unit):
    def seconds(length):
        text = unit * (length // len(unit))
        began = time.process_time()
        posting_of(dict.fromkeys(FIELDS, text), DECEMBER, text, [text])
        return time.process_time() - began

    assert seconds(19_000) < max(0.05, seconds(1_900) * 25)
