"""The table of watched sources."""

from aiohttp import web

from agents.jobs.collect.actions import check_watched_source
from gateway.console import PAGE_SIZE, Request
from gateway.jobs.console.stores import back_to, configured, public
from tools.jobs.collecting.watches import FAILED, MAX_HOURS, Terms, Watches, starter_terms, watches
from tools.jobs.feeds import starter


async def listing(request: Request) -> web.Response:
    store, words = public(request, Watches), request.text("q")[:200]
    named = (watches.c.company + " " + watches.c.url).icontains(words, autoescape=True)
    edited = await store.find(watches.c.id == request.number("edit"))
    return await request.page(
        "jobs/sources",
        watches=await store.find(named, limit=PAGE_SIZE + 1, offset=request.offset),
        tally=await store.tally(),
        terms=edited[0] if edited else Terms(""),
        industries=starter.industries(),
        starters=len(starter.employers()),
        max_hours=MAX_HOURS,
    )


async def add(request: Request) -> web.Response:
    action, store = configured(request, check_watched_source), await request.mine(Watches)
    experienced = {"0": False, "1": True}.get(request.text("experienced"))
    url, hours, company = request.text("url"), request.number("hours"), request.text("company")
    watch = await store.add(Terms(url, hours, request.text("publish") == "1", company, experienced))
    await store.check_now(watch.id, action)
    return back_to(request, "/jobs/sources", "done.checking")


async def add_starter(request: Request) -> web.Response:
    sources = starter_terms(request.text("industry"), publish=request.text("publish") != "0")
    added = await public(request, Watches).add_new(sources)
    return request.redirect("/jobs/sources", "done.starter", len(added))


async def check(request: Request) -> web.Response:
    action = configured(request, check_watched_source)
    await (await request.mine(Watches)).check_now(request.number("watch"), action)
    return back_to(request, "/jobs/sources", "done.checking")


async def remove(request: Request) -> web.Response:
    await public(request, Watches).remove(request.number("watch"))
    return back_to(request, "/jobs/sources", "done.sources_removed", 1)


async def remove_failed(request: Request) -> web.Response:
    store = public(request, Watches)
    removed = [await store.remove(each.id) for each in await store.find(FAILED)]
    return request.redirect("/jobs/sources", "done.sources_removed", len(removed))
