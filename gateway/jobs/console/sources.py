"""Pages that are collected on a schedule."""

from aiohttp import web

from agents.jobs.collect.actions import check_watched_source
from gateway.console import Request
from gateway.jobs.console.stores import configured, public
from tools.jobs.collecting.watches import MAX_HOURS, Watches


async def listing(request: Request) -> web.Response:
    watches = await public(request, Watches).all()
    return await request.page(
        "jobs/sources", watches=watches[request.offset :], max_hours=MAX_HOURS
    )


async def add(request: Request) -> web.Response:
    action, watches = configured(request, check_watched_source), await request.mine(Watches)
    publish = request.text("publish") == "1"
    await watches.add(request.text("url"), request.number("hours"), action, publish=publish)
    return request.redirect("/jobs/sources", "done.checking")


async def check(request: Request) -> web.Response:
    await public(request, Watches).check_now(request.number("watch"))
    return request.redirect("/jobs/sources", "done.checking")


async def remove(request: Request) -> web.Response:
    await public(request, Watches).remove(request.number("watch"))
    return request.redirect("/jobs/sources", "done.removed")
