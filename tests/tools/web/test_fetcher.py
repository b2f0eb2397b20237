import asyncio
import gzip

import pytest
from aiohttp import web

from gateway.testing import until
from tests.fakes.site import SiteGuard, redirect, status
from tools.errors import ToolError
from tools.store.files import MAX_FILE_BYTES
from tools.web import fetcher as module
from tools.web.cache import Cache
from tools.web.fetcher import Fetcher
from tools.web.guard import Guard, PrivateAddress


@pytest.fixture
async def fetcher(monkeypatch):
    monkeypatch.setattr(module, "back_off", lambda failures: 0)
    opened = Fetcher(SiteGuard())
    yield opened
    await opened.close()


@pytest.fixture
def public(site):
    return lambda path, page: site.serve(path, page, "jobs.test")


async def test_the_checked_address_is_asked_under_the_name_of_the_site(fetcher, site, public):
    public("/招聘.html", "<p>你好</p>")

    download = await fetcher.fetch(public("/", redirect("/招聘.html")))

    assert (download.name, download.media_type) == ("招聘.html", "text/html")
    assert download.content.decode() == "<p>你好</p>"
    assert download.url.startswith(f"http://jobs.test:{site.port}/%E6")
    assert {request.host for request in site.requests} == {f"jobs.test:{site.port}"}


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
async def test_loopback_is_refused_in_any_spelling(site, host):
    with pytest.raises(PrivateAddress):
        await Fetcher(Guard()).fetch(site.serve("/", "secret", host))

    assert site.requests == []


async def test_a_redirect_to_a_private_address_is_refused(fetcher, site, public):
    url = public("/", redirect(site.serve("/secret", "secret", "inner.test")))

    with pytest.raises(PrivateAddress):
        await fetcher.fetch(url)

    assert site.hits("/secret") == 0


@pytest.mark.parametrize(
    "url",
    ["", "file:///none", "ftp://jobs.test/", "http://", "http://jobs.test:99999", "http://[x]"],
)
async def test_what_is_no_web_link_is_refused(fetcher, public, url):
    with pytest.raises(ToolError, match="不是有效的链接"):
        await fetcher.fetch(url)


async def test_a_redirect_to_a_file_is_refused(fetcher, public):
    with pytest.raises(ToolError, match="不是有效的链接"):
        await fetcher.fetch(public("/", redirect("file:///none")))


async def test_a_redirect_loop_ends(fetcher, site, public):
    with pytest.raises(ToolError, match="跳转"):
        await fetcher.fetch(public("/", redirect("/")))

    assert site.hits("/") == 6


async def test_cookies_last_through_redirects_and_no_longer(fetcher, public):
    echo = public("/echo", lambda request: request.headers.get("Cookie", "none"))
    login = public("/", redirect("/echo", **{"Set-Cookie": "who=lin"}))

    assert (await fetcher.fetch(login)).content == b"who=lin"
    assert (await fetcher.fetch(echo)).content == b"none"


def packed(content):
    return lambda _: web.Response(body=content, headers={"Content-Encoding": "gzip"})


async def endless(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(bytes(1 << 20))


async def test_a_packed_page_is_unpacked(fetcher, public):
    assert (await fetcher.fetch(public("/", packed(gzip.compress(b"jobs"))))).content == b"jobs"


async def test_size_is_capped_as_sent_and_as_unpacked(fetcher, public):
    for page in (endless, packed(gzip.compress(bytes(MAX_FILE_BYTES + 1), 1))):
        with pytest.raises(ToolError, match="20 MB"):
            await fetcher.fetch(public("/", page))


async def test_a_site_that_never_answers_times_out(fetcher, public, monkeypatch):
    monkeypatch.setattr(module, "MAX_SECONDS", 0.05)

    with pytest.raises(ToolError, match="超时"):
        await fetcher.fetch(public("/", lambda _: asyncio.Event().wait()))


async def test_passing_failures_are_tried_again(fetcher, public):
    answers = iter([web.Response(status=503), web.Response(status=429), "ok"])

    assert (await fetcher.fetch(public("/", lambda _: next(answers)))).content == b"ok"


@pytest.mark.parametrize(
    ("page", "cause", "hits"),
    [
        (status(404), "不存在", 1),
        (status(403), "登录", 1),
        (status(500), "HTTP 500", 3),
        (status(429, **{"Retry-After": "3600"}), "HTTP 429", 1),
        (packed(b"not gzip"), "无法解开", 1),
    ],
)
async def test_a_failure_names_its_cause(fetcher, site, public, page, cause, hits):
    with pytest.raises(ToolError, match=cause):
        await fetcher.fetch(public("/", page))

    assert site.hits("/") == hits


async def test_a_download_has_the_name_that_the_site_gives_it(fetcher, public):
    headers = {"Content-Disposition": "attachment; filename*=UTF-8''..%2F%E5%B2%97%E4%BD%8D.csv"}

    download = await fetcher.fetch(public("/get", lambda _: web.Response(headers=headers)))

    assert download.name == "岗位.csv"


async def test_each_reader_has_a_cache_of_their_own(fetcher, site, public):
    url = public("/", "page")

    for reader in ("lin", "lin", "zhou"):
        await fetcher.cached(url, reader)

    assert site.hits("/") == 2


async def test_the_cache_drops_the_oldest_when_full_and_the_rest_in_time():
    cache = Cache(seconds=0.01, max_entries=2, max_size=10)
    for key, size in [("a", 1), ("b", 1), ("c", 1)]:
        cache.put(key, key, size)
    assert [cache.get(key) for key in "abc"] == [None, "b", "c"]

    cache.put("d", "d", 10)
    assert [cache.get(key) for key in "cd"] == [None, "d"]

    await until(lambda: cache.get("d") is None)
