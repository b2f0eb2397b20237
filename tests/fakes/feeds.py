"""Stand-ins for the hiring systems. Each pages, can fail with HTTP 200, and can change."""

import json
import time
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl

import httpx
from aiohttp import web

from gateway.testing.server import FakeServer
from tools.web.fetcher import Fetcher
from tools.web.guard import Guard
from tools.web.polite import PoliteFetcher
from tools.web.transport import GuardedTransport

SUITE = "SU" + "0123456789abcdef01234567"


@dataclass
class Post:
    id: int
    title: str = ""
    kind: str = "campus"  # or intern, or social
    city: str = "上海"
    text: str = "编写测试方案"

    def __post_init__(self):
        self.title = self.title or f"岗位{self.id}"

    def code(self, campus, intern, social):
        return {"campus": campus, "intern": intern, "social": social}[self.kind]


@dataclass
class Tenant:
    """One employer at one system. `page_size` is the most that the server gives."""

    posts: list
    page_size: int = 2
    fails_from: int | None = None  # the first row that cannot be had
    ignores_paging: bool = False
    has_details: bool = True
    talks: list = field(default_factory=list)

    def page(self, row, *, number=None, start=0, kind=None):
        """The rows, and how many there are in all."""
        posts = [post for post in self.posts if kind in (None, post.kind)]
        start = start if number is None else int(number) * self.page_size
        start = 0 if self.ignores_paging else int(start)
        if self.fails_from is not None and start >= self.fails_from:
            raise LookupError
        return [row(post) for post in posts[start : start + self.page_size]], len(posts)

    def whole(self, row):
        if self.fails_from is not None:
            raise LookupError
        return [row(post) for post in self.posts]

    def text_of(self, post_id):
        if not self.has_details:
            return None
        return next(post.text for post in self.posts if str(post.id) == str(post_id))


def beisen(tenant, path, asked):
    def row(p):
        place = [f"某省·{p.city}市"] if "LocId" in asked["DisplayFields"] else []
        return {"Id": f"id-{p.id}", "JobAdName": p.title, "CategoryId": p.code("2", "3", "1")} | {
            "LocNames": place,
            "Duty": p.text,
            "EndTime": "0001-01-01T00:00:00",
        }

    rows, total = tenant.page(row, number=asked["PageIndex"])
    return {"Code": 200, "Data": rows, "Count": total, "Total": 0}


def moka(tenant, path, asked):
    def row(p):
        return {"id": f"id-{p.id}", "title": p.title, "status": "open"} | {
            "commitment": p.code("全职", "实习", "全职"),
            "locations": [{"city": None, "province": p.city}],
            "description": f"<p>{p.text}</p>",
        }

    rows, total = tenant.page(row, start=asked["offset"])
    return {"code": 0, "total": total, "jobs": rows}


def feishu(tenant, path, asked):
    def row(p):
        return {"id": f"70000000000000000{p.id}", "title": p.title, "description": p.text} | {
            "recruit_type": {"id": p.code("201", "202", "101")},
            "city_list": [{"name": p.city}],
        }

    if path == "/":
        return '<script id="js-websiteInfo">{"website_info": {"id": 1, "path": "index"}}</script>'
    if asked["website-path"] != "index":
        return {"code": -9000003, "message": "site not exist"}
    rows, total = tenant.page(row, start=asked["offset"])
    return {"code": 0, "data": {"job_post_list": rows, "count": total}}


_DAYEE = {"1": "campus", "12": "intern", "2": "social"}


def dayee(tenant, path, asked):
    def row(p):
        return {"postId": p.id, "postName": p.title, "recruitType": p.code(1, 12, 2)} | {
            "workPlaceStr": p.city,
            "endDate": "2090-03-28 23:59:59",
            "longTermRelease": 0,
        }

    if path.endswith("getSLD"):
        return {"data": {"linkData": {"link": f"https://wecruit.hotjob.cn/{SUITE}/pb/index.html"}}}
    if "Detail" in path:
        return {"state": "200", "data": {"workContent": tenant.text_of(asked["postId"])}}
    number, kind = int(asked["currentPage"]) - 1, _DAYEE[asked["recruitType"]]
    assert not number or int(asked["pageSize"]) == tenant.page_size
    rows, total = tenant.page(row, number=number, kind=kind)
    form = {"pageData": rows, "dataCount": total, "pageSize": tenant.page_size if total else 0}
    return {"state": "200", "data": {"pageForm": form}}


def dayee_old(tenant, path, asked):
    def row(p):
        return {"postId": p.id, "postName": p.title, "recruitType": p.code(1, 12, 2)} | {
            "workPlace": p.city,
            "workContent": f"{p.text}<br>",
            "endDate": time.strftime("%Y-%m-%d"),
            "isLongTermRelease": 0,
        }

    number, kind = int(asked["page"]) - 1, _DAYEE[asked["recruitType"]]
    rows, total = tenant.page(row, number=number, kind=kind)
    return json.dumps({"req_state": 9200, "postList": rows, "rowCount": total})


def guopin(tenant, path, asked):
    def row(p):
        return {"job_id": p.id, "job_name": p.title, "company_name": "星澜能源集团有限公司"} | {
            "nature_cn": p.code("校招", "实习", "社招"),
            "district_list": [{"area_cn": p.city}],
            "contents": p.text,
            "contact_user": "王小明",
        }

    if path.endswith("/info"):
        return {"code": 200, "data": {"company_id": "7"}}
    asked = asked.get("search", asked)
    kind = {"115xW5oQ": "campus", "11bTac9": "intern", "113Fc6wc": "social"}[asked["nature"][0]]
    rows, total = tenant.page(row, number=asked["page"] - 1, kind=kind)
    return {"code": 200, "data": {"list": rows, "total": total}}


def yunjiuye(tenant, path, asked):
    def row(p):
        return {"publish_id": str(p.id), "job_name": p.title, "company_name": "星澜能源"} | {
            "is_practice": p.code("0", "1", "0"),
            "city_name": p.city,
            "category": p.text,
            "overdue": False,
        }

    if not path.endswith("getjobs"):
        key = "fair_id" if "fairs" in path else "career_talk_id"
        return {"code": 1, "data": [t for t in tenant.talks if key in t and asked["start"] == "1"]}
    kind = "intern" if asked["is_practice"] == "1" else "campus"
    return {"code": 1, "data": tenant.page(row, number=int(asked["start"]) - 1, kind=kind)[0]}


def ncss(tenant, path, asked):
    def row(p):
        place = {"areaCodeName": p.city, "major": p.text}
        return {"jobId": f"J{p.id}", "jobName": p.title, "recName": "星澜能源", **place}

    kind = "intern" if asked.get("jobType") == "03" else "campus"
    rows, total = tenant.page(row, number=int(asked["offset"]) - 1, kind=kind)
    return {"flag": True, "data": {"list": rows, "pagenation": {"count": total, "total": 99}}}


def workday(tenant, path, asked):
    def row(p):
        link = f"/job/Shanghai/{len(p.title)}_R{p.id}"
        return {"title": p.title, "externalPath": link, "locationsText": "2 Locations"}

    if "/job/" in path:
        text = tenant.text_of(path.rpartition("_R")[2])
        return {"jobPostingInfo": {"jobDescription": text, "location": "Shanghai"}}
    if not asked["appliedFacets"]:
        china = {"facetParameter": "country", "values": [{"descriptor": "China", "id": "cn"}]}
        return {"total": 900, "jobPostings": [], "facets": [{"values": [china]}]}
    assert asked["appliedFacets"] == {"country": ["cn"]} and asked["limit"] <= 20
    rows, total = tenant.page(row, start=asked["offset"])
    return {"total": 0 if asked["offset"] else total, "jobPostings": rows}


def greenhouse(tenant, path, asked):
    def row(p):
        link = {"absolute_url": f"https://jobs.test/{p.id}", "content": f"&lt;p&gt;{p.text}"}
        return {"id": p.id, "title": p.title, "location": {"name": p.city}, **link}

    return {"jobs": tenant.whole(row), "meta": {"total": len(tenant.posts)}}


def lever(tenant, path, asked):
    def row(p):
        link = {"hostedUrl": f"https://jobs.test/{p.id}", "descriptionPlain": p.text}
        return {"id": p.id, "text": p.title, "categories": {"allLocations": [p.city]}, **link}

    return tenant.whole(row)


def ashby(tenant, path, asked):
    def row(p):
        link = {"jobUrl": f"https://jobs.test/{p.id}", "descriptionPlain": p.text}
        return {"id": p.id, "title": p.title, "location": p.city, "isListed": True, **link}

    return {"jobs": tenant.whole(row), "apiVersion": "1"}


def tencent(tenant, path, asked):
    def row(p):
        link = {"PostURL": f"http://jobs.test/{p.id}", "Responsibility": p.text}
        return {"PostId": str(p.id), "RecruitPostName": p.title, "LocationName": p.city, **link}

    rows, total = tenant.page(row, number=int(asked["pageIndex"]) - 1)
    return {"Code": 200, "Data": {"Posts": rows, "Count": total}}


def tencent_campus(tenant, path, asked):
    def row(p):
        project = {"projectName": p.code("应届毕业生", "实习生", "")}
        return {"postId": p.id, "positionTitle": p.title, "workCities": f"{p.city}总部 ", **project}

    if "Details" in path:
        return {"status": 0, "data": {"desc": tenant.text_of(asked["postId"])}}
    rows, total = tenant.page(row, number=asked["pageIndex"] - 1)
    return {"status": 0, "data": {"positionList": rows, "count": total}}


def meituan(tenant, path, asked):
    def row(p):
        more = {"cityList": [{"name": p.city}], "jobDuty": p.text}
        return {"jobUnionId": p.id, "name": p.title, "jobType": p.code("1", "2", "3"), **more}

    rows, total = tenant.page(row, number=asked["page"]["pageNo"] - 1)
    return {"status": 1, "data": {"list": rows, "page": {"totalCount": total}}}


def baidu(tenant, path, asked):
    def row(p):
        return {"postId": p.id, "name": p.title, "workPlace": p.city, "workContent": p.text}

    kind = {"GRADUATE": "campus", "INTERN": "intern", "SOCIAL": "social"}[asked["recruitType"]]
    rows, total = tenant.page(row, number=int(asked["curPage"]) - 1, kind=kind)
    return {"status": "ok", "data": {"list": rows, "total": str(total)}}


def netease(tenant, path, asked):
    def row(p):
        campus = {"positionName": p.title, "workPlaceName": p.city, "positionDescription": p.text}
        other = {"name": p.title, "workPlaceNameList": [p.city], "description": p.text}
        return {"id": p.id, "workType": p.code("1", "1", "0")} | (
            campus if "campus" in path else other
        )

    rows, total = tenant.page(row, number=int(asked["currentPage"]) - 1)
    return {"code": 200, "data": {"list": rows, "total": total}}


# By name: a link as an operator would paste it, and the system that answers.
SYSTEMS = {
    "beisen": ("https://xinglan.zhiye.com/campus/jobs", beisen),
    "moka": ("https://app.mokahr.com/campus-recruitment/xinglan/7?locale=zh#/jobs", moka),
    "feishu": ("https://xinglan.jobs.feishu.cn/", feishu),
    "dayee": (f"https://wecruit.hotjob.cn/{SUITE}/pb/school.html", dayee),
    "dayee-host": ("https://xinglan.hotjob.cn", dayee),
    "dayee-wt": ("https://xinglan.hotjob.cn/wt/XingLan/web/index", dayee_old),
    "iguopin": ("https://www.iguopin.com/job", guopin),
    "iguopin-group": ("https://xinglan.iguopin.com/job", guopin),
    "yunjiuye": ("https://qinghe.bysjy.com.cn/", yunjiuye),
    "ncss": ("https://www.ncss.cn/student/jobs/index.html", ncss),
    "workday": ("https://xinglan.wd3.myworkdayjobs.com/zh-CN/Careers", workday),
    "greenhouse": ("https://job-boards.greenhouse.io/xinglan", greenhouse),
    "lever": ("https://jobs.eu.lever.co/xinglan", lever),
    "ashby": ("https://jobs.ashbyhq.com/xinglan", ashby),
    "tencent": ("https://careers.tencent.com/search.html", tencent),
    "tencent-campus": ("https://join.qq.com/post.html", tencent_campus),
    "meituan": ("https://zhaopin.meituan.com/web/campus", meituan),
    "baidu": ("https://talent.baidu.com/jobs/list", baidu),
    "netease": ("https://hr.163.com/job-list.html", netease),
    "netease-campus": ("https://campus.163.com/app/job/position?id=103", netease),
}


class FakeFeeds(FakeServer):
    """Every host's stand-in. `tenants` has a system and a tenant by host, or under "" for any."""

    def __init__(self):
        self.tenants, self.pages, self.requests = {}, {}, []

    def serve(self, name, posts, host="", **options):
        link, system = SYSTEMS[name]
        self.tenants[host] = system, Tenant(posts, **options)
        return link, self.tenants[host][1]

    def hits(self, part):
        return sum(part in each.url for each in self.requests)

    def routes(self):
        return [web.route("*", "/{path:.*}", self._answer)]

    async def _answer(self, request):
        url = f"{request.host}{request.path_qs}"
        self.requests.append(Asked(url, request.headers, time.monotonic()))
        if (page := self.pages.get(f"{request.host}{request.path}")) is not None:
            is_status = isinstance(page, int)
            return web.Response(status=page) if is_status else _page(page)
        served = self.tenants.get(request.host) or self.tenants.get("")
        if not served or request.path == "/robots.txt":
            return web.Response(status=404)
        text, is_json = await request.text(), request.content_type == "application/json"
        asked = {**request.query, **request.headers} | (
            json.loads(text) if is_json else dict(parse_qsl(text))
        )
        try:
            answer = served[0](served[1], request.path, asked)
        except LookupError:
            answer = _failure(*served, request.path, asked)
        return _page(answer) if isinstance(answer, str) else web.json_response(answer)


def _failure(system, tenant, path, asked):
    """Where a system has a code for success, only that tells a failure from an empty list."""
    empty = system(replace(tenant, posts=[], fails_from=None), path, asked)
    empty = json.loads(empty) if isinstance(empty, str) else empty
    failed = {"code": 500, "Code": 500, "status": 500, "state": "500", "req_state": 500}
    codes = {key: code for key, code in (failed | {"flag": False}).items() if key in empty}
    return {"message": "系统繁忙"} | (empty | codes if codes else {})


@dataclass
class Asked:
    url: str
    headers: object
    at: float


def _page(text):
    return web.Response(text=text, content_type="text/html")


class _Nowhere(Guard):
    """No name is looked up."""

    async def route(self, scheme, host, **_):
        return None


class _ToLoopback(GuardedTransport):
    """Sends every request to the stand-in, under the name that it was meant for."""

    def __init__(self, port):
        super().__init__(_Nowhere())
        self._port = port

    async def handle_async_request(self, request):
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self._port)
        local = httpx.Request(request.method, url, headers=request.headers, stream=request.stream)
        return await self._send(local, "127.0.0.1", None)


def lead_to(services, port, apart=0.0):
    """From now on these services reach the stand-in, and nothing else."""
    fetcher = Fetcher(_Nowhere())
    fetcher._transport = _ToLoopback(port)
    services.update({Fetcher: fetcher, PoliteFetcher: PoliteFetcher(fetcher, _Nowhere(), apart)})
