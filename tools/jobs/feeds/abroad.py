"""The hiring systems of foreign firms. None says which jobs are for graduates."""

import html
import re
from collections.abc import Iterator, Sequence

from tools.jobs.feeds.feed import Ask, Call, Detail, Feed, Values, at
from tools.jobs.feeds.texts import DEMANDS, OFFICE

_WORKDAY = "{origin}/wday/cxs/{tenant}/{site}"
_JOBS = Call(
    f"{_WORKDAY}/jobs",
    json={"appliedFacets": "{facets}", "limit": "{size}", "offset": "{offset}", "searchText": ""},
)
_CHINA = re.compile(r"\bchina\b|\bchn\b|中国", re.I)


def _facets_of_china(facet: object, parameter: str = "") -> Iterator[tuple[str, str]]:
    """Workday's filters for China, as parameter and id. Each tenant nests them differently."""
    if isinstance(facet, dict):
        if parameter and facet.get("id") and _CHINA.search(str(facet.get("descriptor"))):
            yield parameter, facet["id"]
        for each in facet.get("values") or facet.get("facets") or ():
            yield from _facets_of_china(each, facet.get("facetParameter", parameter))


async def _narrowed_to_china(values: Values, ask: Ask) -> Sequence[Values]:
    everywhere = {"appliedFacets": {}, "limit": 1, "offset": 0, "searchText": ""}
    found = list(_facets_of_china(await ask(Call(_JOBS.url, json=everywhere))))
    if not found:
        return [{"facets": {}}]
    parameter = min((name for name, _ in found), key=lambda name: "country" not in name.lower())
    return [
        {
            "facets": {parameter: [each for name, each in found if name == parameter]},
            "in_china": True,
        }
    ]


def _workday_place(row: Values) -> str:
    """Empty for "2 Locations", where only the detail names them."""
    return re.sub(r"^\d+ .*", "", str(row.get("locationsText") or ""))


WORKDAY = Feed(
    name="workday",
    link=r"(?P<tenant>[\w-]+)\.wd\d+\.myworkdayjobs\.com(?::\d+)?"
    r"/(?:[a-z]{2}-[a-z]{2}/)?(?P<site>[\w-]+)",
    call=_JOBS,
    lists=_narrowed_to_china,
    size=20,
    rows="jobPostings",
    total="total",
    most=2000,
    shape="jobPostings[0].externalPath",
    id=lambda row: str(row.get("externalPath") or "").split("_", 1)[-1],  # its title comes before
    tenant="{tenant}",
    fields={"title": "title", "cities": _workday_place, "code": "bulletFields[0]"},
    url="{origin}/en-US/{site}{externalPath}",
    detail=Detail(
        Call(f"{_WORKDAY}{{externalPath}}"),
        {
            "cities": "jobPostingInfo.[location, additionalLocations]",
            "deadline": "jobPostingInfo.endDate",
            "description": "jobPostingInfo.jobDescription",
        },
    ),
    worldwide=True,
)

GREENHOUSE = Feed(
    name="greenhouse",
    link=r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io(?::\d+)?"
    r"/(?:embed/job_board\?for=)?(?P<tenant>[\w-]+)",
    call=Call("https://boards-api.greenhouse.io/v1/boards/{tenant}/jobs?content=true"),
    rows="jobs",
    total="meta.total",
    shape="jobs[0].absolute_url",
    id="id",
    fields={
        "title": "title",
        "unit": "company_name",
        "cities": "location.name",
        "deadline": "application_deadline",
        "url": "absolute_url",
        OFFICE: "departments[].name",
        "description": lambda row: html.unescape(str(row.get("content") or "")),
    },
    worldwide=True,
)

LEVER = Feed(
    name="lever",
    link=r"jobs\.(?P<region>eu\.)?lever\.co(?::\d+)?/(?P<tenant>[\w.-]+)",
    call=Call("https://api.{region}lever.co/v0/postings/{tenant}?mode=json"),
    rows="@",
    shape="[0].hostedUrl",
    id="id",
    fields={
        "title": "text",
        "job_types": lambda row: (
            "实习" * ("intern" in str(at("categories.commitment", row)).lower())
        ),
        "cities": "categories.allLocations || categories.location",
        "url": "hostedUrl",
        OFFICE: "categories.team",
        "description": "descriptionPlain",
        DEMANDS: "lists[].[text, content]",
    },
    worldwide=True,
)

ASHBY = Feed(
    name="ashby",
    link=r"jobs\.ashbyhq\.com(?::\d+)?/(?P<tenant>[\w.-]+)",
    call=Call("https://api.ashbyhq.com/posting-api/job-board/{tenant}"),
    rows="jobs",
    shape="apiVersion && jobs[0].jobUrl",
    id="id",
    is_open="isListed != `false`",
    fields={
        "title": "title",
        "job_types": "employmentType == 'Intern' && '实习'",
        "cities": "[location, secondaryLocations[].location]",
        "url": "jobUrl",
        OFFICE: "department",
        "description": "descriptionPlain",
    },
    worldwide=True,
)

ABROAD = (WORKDAY, GREENHOUSE, LEVER, ASHBY)
