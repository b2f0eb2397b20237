"""The feeds of single employers."""

from tools.jobs.feeds.feed import Call, Detail, Feed, coded
from tools.jobs.feeds.texts import CAMPAIGN, CATEGORY, DEMANDS, DUTIES, HEADCOUNT, OFFICE

_FROM_ITS_SITE = {"Referer": "{origin}/"}
_TENCENT = "{origin}/tencentcareer/api/post"

TENCENT = Feed(
    name="tencent",
    link=r"careers\.tencent\.com\b",
    company="腾讯",
    call=Call(
        f"{_TENCENT}/Query?pageIndex={{page}}&pageSize={{size}}&language=zh-cn&area=cn",
        headers=_FROM_ITS_SITE,
    ),
    ok="Code == `200`",
    rows="Data && (Data.Posts || `[]`)",
    total="Data.Count",
    shape="Data.Posts[0].RecruitPostName",
    id="PostId",
    is_open="IsValid != `false`",
    fields={
        "title": "RecruitPostName",
        "job_types": "'社招'",
        "cities": "LocationName",
        "experience": "RequireWorkYearsName",
        "url": "PostURL",
        CATEGORY: "CategoryName",
        DUTIES: "Responsibility",
    },
)

_UNFILTERED = ("projectId", "projectMappingId", "bg", "workCity", "recruitCity", "positionFid")
TENCENT_CAMPUS = Feed(
    name="tencent-campus",
    link=r"join\.qq\.com\b",
    company="腾讯",
    call=Call(
        "{origin}/api/v1/position/searchPosition",
        json={"pageIndex": "{page}", "pageSize": "{size}", "keyword": "", "workCountryType": 0}
        | {f"{name}List": [] for name in _UNFILTERED},
        headers=_FROM_ITS_SITE,
    ),
    ok="status == `0`",
    rows="data && (data.positionList || `[]`)",
    total="data.count",
    shape="data.positionList[0].positionTitle",
    id="postId",
    fields={
        "title": "positionTitle",
        "job_types": "contains(projectName || '', '实习') && '实习' || '校招'",
        "cities": "workCities",
        CAMPAIGN: "projectName",
    },
    url="https://join.qq.com/post_detail.html?postid={id}",
    detail=Detail(
        Call(
            "{origin}/api/v1/jobDetails/getJobDetailsByPostId?postId={id}", headers=_FROM_ITS_SITE
        ),
        {DUTIES: "data.desc", DEMANDS: "data.request"},
    ),
)

_ANY = ("jobType", "cityList", "department", "jfJgList", "typeCode", "specialCode")
MEITUAN = Feed(
    name="meituan",
    link=r"zhaopin\.meituan\.com\b",
    company="美团",
    call=Call(
        "{origin}/api/official/job/getJobList",
        json={
            "page": {"pageNo": "{page}", "pageSize": "{size}"},
            "jobShareType": "1",
            "keywords": "",
        }
        | {name: [] for name in _ANY},
        headers=_FROM_ITS_SITE,
    ),
    ok="status == `1`",
    rows="data && (data.list || `[]`)",
    total="data.page.totalCount",
    shape="data.list[0].jobUnionId",
    id="jobUnionId",
    fields={
        "title": "name",
        "job_types": coded("jobType", {1: "校招", 2: "实习", 3: "社招"}),
        "cities": "cityList[].name",
        CATEGORY: "jobFamily",
        DUTIES: "jobDuty",
        DEMANDS: "jobRequirement",
    },
    url="https://zhaopin.meituan.com/web/position/detail?jobUnionId={id}",
)

BAIDU = Feed(
    name="baidu",
    link=r"talent\.baidu\.com\b",
    company="百度",
    call=Call(
        "{origin}/httservice/getPostListNew",
        form={"recruitType": "{type}", "curPage": "{page}", "pageSize": "{size}"},
        headers=_FROM_ITS_SITE,
    ),
    lists=(
        {"type": "GRADUATE", "job_types": "校招"},
        {"type": "INTERN", "job_types": "实习"},
        {"type": "SOCIAL", "job_types": "社招", "experienced": True},
    ),
    size=10,
    ok="status == 'ok'",
    rows="data && (data.list || `[]`)",
    total="data.total",
    shape="data.list[0].postId && data.list[0].serviceCondition",
    id="postId",
    fields={
        "title": "name",
        "cities": "workPlace",
        CAMPAIGN: "projectType",
        CATEGORY: "postType",
        DUTIES: "workContent",
        DEMANDS: "serviceCondition",
    },
    url="{origin}/jobs/detail/{type}/{id}",
)

NETEASE_CAMPUS = Feed(
    name="netease-campus",
    link=r"campus\.(?:game\.)?163\.com\b\S*[?&]id=(?P<project>\d+)$",
    company="网易",
    call=Call(
        "{origin}/api/campuspc/position/getJobList"
        "?projectId={project}&currentPage={page}&pageSize={size}",
        headers=_FROM_ITS_SITE,
    ),
    ok="code == `200`",
    rows="data && (data.list || `[]`)",
    total="data.total",
    shape="data.list[0].positionName && data.list[0].projectId",
    id="id",
    fields={
        "title": "positionName",
        "job_types": "contains(positionName || '', '实习') && '实习' || '校招'",
        "cities": "workPlaceName",
        CATEGORY: "positionTypeName",
        DUTIES: "positionDescription",
        DEMANDS: "positionRequirement",
    },
    url="{origin}/app/detail/index?id={id}&projectId={project}",
)

NETEASE = Feed(
    name="netease",
    link=r"hr\.163\.com\b",
    company="网易",
    call=Call(
        "{origin}/api/hr163/position/queryPage",
        json={"currentPage": "{page}", "pageSize": "{size}"},
        headers=_FROM_ITS_SITE,
    ),
    size=50,
    ok="code == `200`",
    rows="data && (data.list || `[]`)",
    total="data.total",
    shape="data.list[0].workPlaceNameList",
    id="id",
    fields={
        "title": "name",
        "job_types": "workType == '1' && '实习' || '社招'",
        "cities": "workPlaceNameList",
        "degree": "reqEducationName",
        "experience": "reqWorkYearsName",
        OFFICE: "firstDepName",
        CATEGORY: "firstPostTypeName",
        HEADCOUNT: "recruitNum",
        DUTIES: "description",
        DEMANDS: "requirement",
    },
    url="https://hr.163.com/job-detail.html?id={id}",
)

EMPLOYERS = (TENCENT, TENCENT_CAMPUS, MEITUAN, BAIDU, NETEASE_CAMPUS, NETEASE)
