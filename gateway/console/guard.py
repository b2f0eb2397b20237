"""What every request passes before its page: the login, the size limit and the CSRF token."""

import hmac
import secrets
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.http import HttpProcessingError

from gateway.app import Gateway
from gateway.console import access, language
from gateway.console.request import COOKIE, PREFIX, Refusal, Request, Route, Section, too_large
from tools.errors import ToolError
from tools.store.database import StoreUnavailable
from tools.store.files import MAX_FILE_BYTES

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + (1 << 20)  # with room for the rest of the form
LANGUAGE_SECONDS = 365 * 86400
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def guarded(route: Route, gateway: Gateway, sections: Sequence[Section]) -> web.RouteDef:
    async def handle(http: web.Request) -> web.StreamResponse:
        if route.uploads:
            http = http.clone(client_max_size=MAX_UPLOAD_BYTES)
        known = http.cookies.get(COOKIE)
        request = Request(http, gateway, (), known or secrets.token_urlsafe())
        try:
            if route.public:
                response = await _answer(route, request)
            elif await gateway.database.read(lambda c: access.is_logged_in(c, request.secret)):
                response = await _answer(route, replace(request, sections=sections))
            else:
                response = await _turn_away(request)
        except StoreUnavailable:
            response = await _refuse(request, 503, request.say("error.database"))
        if route.public and not known:
            request.set_cookie(response, COOKIE, request.secret, access.LOGIN_SECONDS)
        if "lang" in http.query:
            picked = language.language_of(http)
            request.set_cookie(response, language.COOKIE, picked, LANGUAGE_SECONDS)
        response.headers.update(HEADERS)
        return response

    return web.route(route.method, PREFIX + route.path, handle)


async def _answer(route: Route, request: Request) -> web.StreamResponse:
    try:
        return await route.handler(await _with_form(request) if route.method == "POST" else request)
    except Refusal as refusal:
        return await _refuse(request, refusal.status, request.say(refusal.key, **refusal.values))
    except ToolError as error:
        return await _refuse(request, 400, str(error))


async def _with_form(request: Request) -> Request:
    http = request.http
    if (http.content_length or 0) > http.client_max_size:
        raise too_large()
    try:
        form = await http.post()
    except web.HTTPRequestEntityTooLarge:
        raise too_large() from None
    except (ValueError, LookupError, HttpProcessingError):
        raise Refusal(400, "error.bad_form") from None
    request = replace(request, form=form)
    if not hmac.compare_digest(request.text("csrf").encode(), request.csrf.encode()):
        raise Refusal(403, "error.stale_form")
    return request


async def _turn_away(request: Request) -> web.Response:
    if request.http.method != "GET" or request.is_script:
        return await _refuse(request, 401, request.say("error.logged_out"))
    return request.redirect(f"/login?{urlencode({'next': request.link()})}")


async def _refuse(request: Request, status: int, message: str) -> web.Response:
    if request.is_script:
        return web.Response(status=status, text=message)
    return await request.page("error", status, message=message)
