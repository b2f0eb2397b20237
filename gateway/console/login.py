"""Logging in and out."""

import re
from functools import partial

from aiohttp import web

from gateway.console import access
from gateway.console.request import COOKIE, PREFIX, Request, Route

_OWN_PAGE = re.compile(rf"{PREFIX}(/[\w/?&=%+.~-]*)", re.ASCII)


async def form(request: Request) -> web.Response:
    return await request.page("login", problem="")


async def log_in(request: Request) -> web.Response:
    token = request.text("token").rpartition("#")[2]  # the whole link will do
    attempt = partial(access.log_in, token=token, source=request.http.remote or "")
    try:
        secret = await request.database.write(attempt)
    except access.TooManyAttempts:
        problem = request.say("login.too_many", minutes=access.FAILURE_MINUTES)
        return await request.page("login", 429, problem=problem)
    if secret is None:
        return await request.page("login", 401, problem=request.say("login.wrong"))
    wanted = _OWN_PAGE.fullmatch(request.text("next"))
    response = request.redirect(wanted[1] if wanted else "/chat")
    request.set_cookie(response, COOKIE, secret, access.LOGIN_SECONDS)
    return response


async def log_out(request: Request) -> web.Response:
    await request.database.write(partial(access.log_out, secret=request.secret))
    return request.redirect("/login", "done.logged_out")


ROUTES = [
    Route("GET", "/login", form, public=True),
    Route("POST", "/login", log_in, public=True),
    Route("POST", "/logout", log_out),
]
