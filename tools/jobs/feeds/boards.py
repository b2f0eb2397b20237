"""The public boards that list many employers' jobs. Each shows only a window on its stock."""

from collections.abc import Sequence
from dataclasses import replace

from tools.errors import ToolError
from tools.jobs.feeds import texts
from tools.jobs.feeds.feed import Ask, Call, Feed, Values, at, between, coded
from tools.jobs.feeds.texts import CATEGORY, HEADCOUNT, MAJORS

_GUOPIN = "https://gp-api.iguopin.com/api"
_NATURES: Sequence[Values] = (
    {"nature": "115xW5oQ"},
    {"nature": "11bTac9"},
    {"nature": "113Fc6wc", "experienced": True},
)


def _guopin_pay(row: Values) -> str:
    pay = at(between("min_wage", "max_wage", str(row.get("wage_unit_cn") or "元/月")), row)
    months = row.get("months")
    return f"{pay}·{months}薪" if pay and isinstance(months, int) and months > 12 else str(pay)


async def _guopin_group(values: Values, ask: Ask) -> Sequence[Values]:
    group = values["group"]
    if not group:
        answer = await ask(Call(f"{_GUOPIN}/activity/exclusive/v1/info?domain={{tenant}}"))
        if not (group := at("data.company_id", answer)):
            raise ToolError(texts.NO_PORTAL)
    return [{**each, "group": group} for each in _NATURES]


GUOPIN = Feed(
    name="iguopin",
    link=r"(?:www\.)?iguopin\.com(?::\d+)?(?:/job(?!/detail)|/?$)",
    call=Call(
        f"{_GUOPIN}/jobs/v1/recom-job",
        json={
            "search": {
                "page": "{page}",
                "page_size": "{size}",
                "keyword": "",
                "nature": ["{nature}"],
            },
            "recom": {"update_time": True, "company_nature": True, "hot_job": True},
        },
        headers={"Device": "pc"},
    ),
    lists=_NATURES,
    size=20,
    ok="code == `200`",
    rows="data && (data.list || `[]`)",
    total="data.total",
    window=True,
    shape="data.list[0].job_id && data.list[0].job_name && data.list[0].nature_cn",
    id="job_id",
    fields={
        "company": "company_name",
        "title": "job_name",
        "job_types": "nature_cn",
        "cities": "district_list[].area_cn",
        "degree": "education_cn",
        "experience": "experience_cn",
        "salary": _guopin_pay,
        "deadline": "end_time",
        "company_type": "company_info.nature_cn",
        "industry": "company_info.industry_cn",
        CATEGORY: "category_cn",
        MAJORS: "major_cn[?@ != '详见职位描述']",
        HEADCOUNT: "amount",
        "description": "contents",
    },
    url="https://www.iguopin.com/job/detail?id={id}",
)
GUOPIN_GROUP = replace(
    GUOPIN,
    link=r"(?:www\.)?iguopin\.com(?::\d+)?/company\S*[?&]id=(?P<group>\d+)"
    r"|(?!www\.)(?P<tenant>[\w-]+)\.iguopin\.com\b",
    call=Call(
        f"{_GUOPIN}/jobs/v1/list",
        json={"page": "{page}", "page_size": "{size}", "company_id_with_sub": "{group}"}
        | {"nature": ["{nature}"]},
        headers={"Device": "pc"},
    ),
    lists=_guopin_group,
    size=50,
)

_PAGING = "start_page=1&start={page}&count={size}"
_TALKS = Feed(
    name="yunjiuye-talks",
    call=Call(f"{{origin}}/module/getcareers?{_PAGING}&type=inner"),
    size=50,
    ok="code == `1`",
    rows="data",
    shape="data[0].career_talk_id",
    id="career_talk_id",
    fields={
        "kind": "'宣讲会'",
        "title": "meet_name || company_name",
        "day": "meet_day",
        "begins": "meet_time",
        "ends": "meet_end_time",
        "place": "[school_name, address]",
        "majors": "professionals",
    },
    is_open="!contains(career_status || '', '取消')",
    url="{origin}/detail/career?id={id}",
    window=True,
)
_FAIRS = replace(
    _TALKS,
    name="yunjiuye-fairs",
    call=Call(f"{{origin}}/module/getjobfairs?{_PAGING}"),
    shape="data[0].fair_id",
    id="fair_id",
    fields={**_TALKS.fields, "kind": "'双选会'", "title": "title"},
    url="{origin}/detail/jobfair?id={id}",
)
YUNJIUYE = Feed(
    name="yunjiuye",
    link=r"[\w.-]+\.(?:bysjy\.com\.cn|bibibi\.net)\b"
    r"|[^/]+/(?:module/(?:careers|jobs|jobfairs)\b|detail/(?:career|job)\?id=)",
    vendor="bysjy.com.cn",
    call=Call(f"{{origin}}/module/getjobs?{_PAGING}&type_id=-1&is_practice={{practice}}"),
    lists=({"practice": 0}, {"practice": 1}),
    ok="code == `1`",
    rows="data",
    window=True,
    shape="data[0].publish_id && data[0].job_name",
    id="publish_id",
    is_open="overdue != `true`",
    fields={
        "company": "company_name",
        "title": "job_name",
        "job_types": coded("is_practice", {0: "校招", 1: "实习"}),
        "cities": "city_name",
        "degree": "degree_require",
        "salary": "salary",
        "deadline": "end_time",
        "company_type": "company_property",
        "industry": "industry_category",
        CATEGORY: "category",
        MAJORS: "about_major",
        HEADCOUNT: "job_number",
    },
    url="{origin}/detail/job?id={id}",
    talks=(_TALKS, _FAIRS),
)

NCSS = Feed(
    name="ncss",
    link=r"(?:[\w-]+\.ncss\.cn(?::\d+)?(?:/?$|/student/jobs)|[^/]+/student/jobs/(?:index|jobslist))",
    vendor="ncss.cn",
    call=Call(
        "{origin}/student/jobs/jobslist/ajax/"
        "?offset={page}&limit={size}&jobName=&areaCode=&jobType={type}&sourcesName=0",
        headers={
            "X-Requested-With": "XMLHttpRequest",
            "Referer": "{origin}/student/jobs/index.html",
        },
    ),
    lists=({"type": ""}, {"type": "03", "job_types": "实习"}),
    size=20,
    ok="flag",
    rows="data.list",
    total="data.pagenation.count",
    window=True,
    shape="data.pagenation",
    id="jobId",
    fields={
        "company": "recName",
        "title": "jobName",
        "cities": "areaCodeName",
        "degree": "degreeName",
        "salary": between("lowMonthPay", "highMonthPay"),
        "company_type": "recProperty",
        MAJORS: "major",
        HEADCOUNT: "headCount",
    },
    url="{origin}/student/jobs/{id}/detail.html",
)

BOARDS = (GUOPIN, GUOPIN_GROUP, YUNJIUYE, NCSS)
