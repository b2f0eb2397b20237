import asyncio
import os
import re
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from gateway.console import access
from gateway.engine.console_tables import failed_logins
from gateway.http.server import build_app
from gateway.people.codes import codes

PUBLIC = {
    "GET /",
    "GET /healthz",
    "GET /readyz",
    "GET /metrics",
    "GET /files/{code}",  # the code is the right
    "GET /calendar/{key}.ics",  # the key is the right
    "* /mcp",  # it has its own bearer token
    "GET /console",
    "GET /console/",
    "GET /console/static/console.css",
    "GET /console/static/console.js",
    "GET /console/static/icon.svg",
    "GET /console/login",
    "POST /console/login",
    "GET /console/join/{code}",  # the code is the right
    "POST /console/join/{code}",
}


def routes_of(bot):
    """Each as it is declared, with its method and a path that matches it."""
    for route in build_app(bot.gateway).router.routes():
        pattern = route.resource.canonical or "/"
        if route.method != "HEAD":
            yield f"{route.method} {pattern}", route.method, re.sub(r"{\w+}", "1", pattern)


async def test_every_route_not_named_public_refuses_a_stranger(bot, visitor):
    stranger = visitor(bot)
    csrf = await stranger.csrf()
    private = [(method, path) for name, method, path in routes_of(bot) if name not in PUBLIC]

    assert {("GET", "/console/chat"), ("POST", "/console/logout")} <= set(private)
    for method, path in private:
        assert path.startswith("/console/")
        page = await stranger.request(method, path, data={"csrf": csrf}, allow_redirects=False)
        if method == "GET":
            assert page.headers.get("Location", "").startswith("/console/login?"), path
        assert page.status == (303 if method == "GET" else 401), path


async def test_every_post_refuses_a_missing_or_foreign_csrf_token(bot, operator, visitor):
    foreign = await visitor(bot).csrf()
    posts = [path for name, _, path in routes_of(bot) if name.startswith("POST /console")]

    assert {"/console/login", "/console/chat"} <= set(posts)
    for path in posts:
        for form in ({}, {"csrf": ""}, {"csrf": foreign}, {"csrf": "令牌"}):
            assert (await operator.request("POST", path, data=form)).status == 403, path


async def test_no_route_breaks_on_odd_parameters(bot, operator):
    names = "offset before user text outcome since until days q status batch seen done count"
    for odd in ("9" * 30, "-1", "²", "%_\\\0", "0001-01-01T00:00", "done.logged_out"):
        fields = dict.fromkeys([*names.split(), "uses", "channel", "state", "job"], odd)
        form = fields | {"csrf": await operator.csrf()}
        for name, method, path in routes_of(bot):
            if path.startswith("/console/") and name != "POST /console/logout":
                page = await operator.request(method, path, params=fields, data=form)
                assert page.status < 500, (name, odd)


async def test_the_token_gives_a_cookie_that_scripts_cannot_read(bot, visitor):
    token, guest = await bot.database.write(access.new_token), visitor(bot)
    form = {"csrf": await guest.csrf(), "token": access.login_link(bot.url, token)}
    behind_proxy = {"X-Forwarded-Proto": "https"}

    page = await guest.request(
        "POST", "/login", data=form, headers=behind_proxy, allow_redirects=False
    )

    cookie, *attributes = page.headers["Set-Cookie"].split("; ")
    assert page.headers["Location"] == "/console/chat"
    assert {"HttpOnly", "SameSite=Lax", "Secure", "Path=/console"} <= set(attributes)
    stored = repr(await bot.rows(codes))
    assert token not in stored
    assert cookie.partition("=")[2] not in stored


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/console/turns?user=a", "/console/turns?user=a"),
        ("//other.test/console/", "/console/chat"),
    ],
)
async def test_a_login_leads_back_only_to_the_console(bot, visitor, wanted, reached):
    guest, token = visitor(bot), await bot.database.write(access.new_token)
    form = {"csrf": await guest.csrf(), "token": token, "next": wanted}

    page = await guest.request("POST", "/login", data=form, allow_redirects=False)

    assert page.headers["Location"] == reached


@pytest.mark.both_databases
async def test_attempts_are_limited_for_a_while_and_across_a_restart(bot, visitor):
    guest, token = visitor(bot), await bot.database.write(access.new_token)
    tries = [guest.post("/login", token="wrong") for _ in range(access.MAX_FAILURES + 2)]
    await guest.csrf()

    statuses = sorted(page.status for page in await asyncio.gather(*tries))
    await bot.restart()

    assert statuses == [401] * access.MAX_FAILURES + [429] * 2
    assert (await guest.post("/login", token=token)).status == 429
    earlier = {"at": time.time() - access.FAILURE_MINUTES * 60 - 1}
    await bot.database.write(lambda c: c.execute(failed_logins.update(), earlier))
    assert (await guest.post("/login", token=token)).url.path == "/console/chat"


async def test_a_login_outlasts_a_restart_but_not_logging_out(bot, operator):
    await bot.restart()
    page = await operator.get("/chat")
    assert page.url.path == "/console/chat"

    await operator.press(page, "Log out")

    assert (await operator.get("/chat")).url.path == "/console/login"


async def test_only_uploads_may_be_larger_than_a_webhook(operator):
    page = await operator.post("/logout", files={"big": bytes(2 << 20)})

    assert page.status == 413


async def test_pages_allow_nothing_inline_or_from_elsewhere(operator):
    policy = (await operator.get("/chat")).headers["Content-Security-Policy"]

    assert {word for rule in policy.split("; ") for word in rule.split()[1:]} == {
        "'self'",
        "'none'",
    }


async def jobgate(folder, command):
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "gateway", command),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )


@asynccontextmanager
async def serving(folder):
    process, run = await jobgate(folder, "serve"), SimpleNamespace()
    try:
        run.printed = (await process.stdout.readuntil(b".\n\n")).decode()
        run.url = re.search(r"http://[^/]+", run.printed)[0]
        yield run
    finally:
        process.terminate()
        run.log = (await process.communicate())[1].decode()


async def test_the_token_is_printed_once_and_a_command_replaces_it(tmp_path, visitor):
    (tmp_path / "channels.yaml").write_text("server: {port: 0}")

    async with serving(tmp_path) as first:
        token, early = re.search(r"/console/login#(\w+)", first.printed)[1], visitor(first)
        assert (await early.post("/login", token=token)).url.path == "/console/chat"
    async with serving(tmp_path) as second:
        early.bot = second
        link, _ = await (await jobgate(tmp_path, "console-token")).communicate()

        assert (await early.get("/chat")).url.path == "/console/login"
        assert (await early.post("/login", token=token)).status == 401
        assert (await early.post("/login", token=link.decode())).url.path == "/console/chat"
    assert token not in first.log + second.log + second.printed
    assert "jobgate console-token" in second.printed
