"""The hiring systems that Chinese employers rent."""

import re
from collections.abc import Sequence

from tools.errors import ToolError
from tools.jobs.feeds import texts
from tools.jobs.feeds.feed import Ask, Call, Detail, Feed, Values, at, between, coded, place_of
from tools.jobs.feeds.texts import CAMPAIGN, CATEGORY, DEMANDS, DUTIES, HEADCOUNT, MAJORS, OFFICE

_SHOWN = ["Category", "Kind", "LocId", "Org", "Degree", "Salary", "PostDate", "EndTime"]
_BEISEN_KIND = coded("CategoryId", {1: "社招", 2: "校招", 3: "实习"})
_BEISEN_SECTION = coded("CategoryId", {1: "social", 3: "intern"})
BEISEN = Feed(
    name="beisen",
    link=r"(?!www\.)[\w-]+\.zhiye\.com\b",
    sign=r"var BSGlobal\b",
    vendor="zhiye.com",
    call=Call(
        "{origin}/api/Jobad/GetJobAdPageList",
        json={"PageIndex": "{page}", "PageSize": "{size}", "KeyWords": "", "SpecialType": 0}
        | {"PortalId": "", "DisplayFields": [*_SHOWN, "ClassificationOne", "HeadCount"]},
    ),
    first_page=0,
    ok="Code == `200`",
    rows="Data",
    total="Count",
    shape="Data[0].JobAdName",
    id="Id",
    fields={
        "title": "JobAdName",
        "job_types": lambda row: (
            at("Kind == '实习' && Kind", row) or at(_BEISEN_KIND, row) or at("Category", row)
        ),
        "cities": "LocNames",
        "degree": "Degree",
        "salary": "Salary",
        "deadline": "EndTime",
        "section": lambda row: at(_BEISEN_SECTION, row) or "campus",
        OFFICE: "Org",
        CATEGORY: "ClassificationOne",
        HEADCOUNT: "HeadCount",
        DUTIES: "Duty",
        DEMANDS: "Require",
    },
    url="{origin}/{section}/detail?jobAdId={id}",
)


async def _moka_mode(values: Values, ask: Ask) -> Sequence[Values]:
    is_campus = values["kind"].lower().startswith("campus")
    return [
        {"mode": "campus", "job_types": "校招"}
        if is_campus
        else {"mode": "social", "job_types": "社招"}
    ]


MOKA = Feed(
    name="moka",
    link=r"[^/]+/(?:m/)?(?P<kind>(?:campus|social)-recruitment|campus_apply|apply)"
    r"/(?P<tenant>[\w-]+)/(?P<site>\d+)\b",
    vendor="mokahr.com",
    call=Call(
        "https://api.mokahr.com/api-platform/v1/jobs/{tenant}"
        "?mode={mode}&siteId={site}&limit={size}&offset={offset}"
    ),
    lists=_moka_mode,
    ok="code == `0` || code == `null`",
    rows="jobs",
    total="total",
    shape="total && jobs[0].status && (jobs[0].mjCode || jobs[0].zhineng || jobs[0].commitment)",
    id="id",
    is_open="status == 'open'",
    fields={
        "title": "title",
        "job_types": "commitment == '实习' && commitment",
        "cities": "map(&(city || province), locations || `[]`)",
        "degree": "education",
        "salary": between("minSalary", "maxSalary"),
        OFFICE: "department.name",
        CATEGORY: "zhineng.name",
        HEADCOUNT: "number",
        "description": "description",
    },
    url="{link}#/job/{id}",
)


async def _feishu_sites(values: Values, ask: Ask) -> Sequence[Values]:
    """Each site is a list of its own, and `index` is mostly for the experienced."""
    site = "".join(values["link"].split("/")[3:4])
    if not site:
        home = str(await ask(Call("{origin}/")))
        named = re.search(r'"website_info".{0,5000}?"path"\s*:\s*"([\w-]+)"', home, re.S)
        site = named[1] if named else "index"
    if site == "experienced":
        return [{"site": site, "path": "society"}]
    return [
        {"site": each, "path": each} for each in ([site, "campus"] if site == "index" else [site])
    ]


FEISHU = Feed(
    name="feishu",
    link=r"(?:[\w-]+\.jobs\.(?:feishu|f\.mioffice)\.cn|jobs\.bytedance\.com)\b",
    sign=r"js-websiteInfo",
    vendor="feishu.cn",
    call=Call(
        "{origin}/api/v1/search/job/posts",
        json={"keyword": "", "limit": "{size}", "offset": "{offset}"},
        headers={"website-path": "{path}"},
    ),
    lists=_feishu_sites,
    ok="code == `0`",
    absent="code == `-9000003`",
    rows="data.job_post_list",
    total="data.count",
    most=10_000,
    shape="data.job_post_list",
    id="id",
    fields={
        "title": "title",
        "job_types": coded("recruit_type.id", {101: "社招", 201: "校招", 202: "实习"}),
        "cities": "city_list[].name || city_info.name",
        "degree": coded(
            "job_post_info.required_degree",
            {5: "大专", 6: "本科", 7: "硕士", 8: "博士", 20: "不限"},
        ),
        "deadline": "job_post_info.expiry_time",
        CAMPAIGN: "job_subject.name.zh_cn",
        CATEGORY: "job_category.name || job_function.name",
        DUTIES: "description",
        DEMANDS: "requirement",
    },
    url="{origin}/{site}/position/{id}/detail",
)

_DAYEE_KIND = coded("recruitType", {1: "校招", 2: "社招", 12: "实习"})
_DAYEE_LISTS: Sequence[Values] = (
    {"type": 1, "section": "campus"},
    {"type": 12, "section": "intern"},
    {"type": 2, "section": "society", "experienced": True},
)


async def _dayee_suite(values: Values, ask: Ask) -> Sequence[Values]:
    """If the link is only a host, ask that host where its portal is."""
    if values["suite"]:
        return _DAYEE_LISTS
    answer = await ask(Call("{origin}/wecruit/common/getSLD", form={"sld": "{host}"}))
    link = str(at("data.linkData.link", answer))
    if not (suite := re.search(r"SU[0-9a-f]{24}", link)):
        raise ToolError(texts.NO_PORTAL)
    found = {"suite": suite[0]} | (place_of(link) if "://" in link else {})
    return [{**each, **found} for each in _DAYEE_LISTS]


DAYEE = Feed(
    name="dayee",
    link=r"[^/]+/(?P<suite>SU[0-9a-f]{24})\b"
    r"|(?!www\.|wecruit\.)[\w-]+\.hotjob\.cn(?::\d+)?/?(?:$|[?#])",
    vendor="hotjob.cn",
    call=Call(
        "{origin}/wecruit/positionInfo/listPosition/{suite}?iSaJAx=isAjax&request_locale=zh_CN",
        form={
            "isFrompb": "true",
            "recruitType": "{type}",
            "currentPage": "{page}",
            "pageSize": "{size}",
        },
    ),
    lists=_dayee_suite,
    size=15,
    given_size="data.pageForm.pageSize",
    ok="state == '200'",
    rows="data.pageForm && (data.pageForm.pageData || `[]`)",
    total="data.pageForm.dataCount",
    shape="data.pageForm.pageData",
    id="postId",
    fields={
        "title": "postName",
        "unit": "company",
        "job_types": _DAYEE_KIND,
        "cities": "workPlaceStr",
        "degree": "educationStr",
        "deadline": "longTermRelease != `0` && endDate",
        CAMPAIGN: "projectName",
        OFFICE: "[company, department]",
        CATEGORY: "postTypeName",
        MAJORS: "subject",
        HEADCOUNT: "recruitNumStr",
    },
    url="{origin}/{suite}/pb/posDetail.html?postId={id}&postType={section}",
    detail=Detail(
        Call(
            "{origin}/wecruit/positionInfo/listPositionDetail/{suite}",
            form={"postId": "{id}", "recruitType": "{type}"},
        ),
        {DUTIES: "data.workContent", DEMANDS: "data.serviceCondition"},
        closed="state == '1017'",
    ),
)

DAYEE_OLD = Feed(
    name="dayee-wt",
    link=r"[^/]+/wt/(?P<tenant>[\w-]+)(?:[/?#]|$)",
    vendor="hotjob.cn",
    call=Call(
        "{origin}/wt/{tenant}/web/json/position/list?brandCode=1&recruitType={type}&page={page}"
    ),
    lists=_DAYEE_LISTS,
    size=10,
    ok="req_state == `9200`",
    rows="postList || `[]`",
    total="rowCount",
    shape="req_state && postList",
    id="postId",
    tenant="{tenant}",
    fields={
        "title": "postName",
        "job_types": _DAYEE_KIND,
        "cities": "workPlace",
        "degree": "education",
        "experience": "workYears",
        "salary": "workingTreatment",
        "deadline": "isLongTermRelease != `0` && endDate",
        OFFICE: "orgName",
        CATEGORY: "postType",
        MAJORS: "subject",
        HEADCOUNT: "recruitNum",
        DUTIES: "workContent",
        DEMANDS: "serviceCondition",
    },
    url="{origin}/wt/{tenant}/mobweb/position/detail"
    "?brandCode=1&safe=Y&recruitType={type}&postIdsAry={id}",
)

SYSTEMS = (BEISEN, MOKA, FEISHU, DAYEE, DAYEE_OLD)
