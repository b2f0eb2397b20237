"""The console's pages on agents' documents, and on the questions that they did not answer."""

from urllib.parse import quote

from aiohttp import web
from sqlalchemy import func, select

from agents.knowledge.library import Library
from gateway.console import Refusal, Request, Route, Section, not_found
from gateway.knowledge.upkeep import shelves
from tools.errors import ToolError
from tools.knowledge.shelf import Shelf
from tools.knowledge.tables import documents, misses, passages, seen_files
from tools.store.owned import Record


async def listing(request: Request, problems: tuple[str, ...] = ()) -> web.Response:
    agent, asked = _agent(request), request.text("q")
    theirs = select(documents).where(documents.c.agent == agent, documents.c.live)
    unread = select(seen_files).where(seen_files.c.agent == agent, seen_files.c.problem != "")
    return await _page(
        request,
        "documents",
        status=400 if problems else 200,
        documents=await request.rows(request.paged(theirs.order_by(documents.c.name))),
        problems=[*problems, *(f"{f.name}: {f.problem}" for f in await request.rows(unread))],
        found=asked and await request.shared(Library).search(agent, asked),
    )


async def upload(request: Request) -> web.Response:
    """A file that cannot be read is named, and keeps no other out."""
    agent, files, problems = _agent(request), await request.uploads(), []
    replaced = await _document(request) if request.text("document") else None
    if not files or (replaced and len(files) > 1):
        raise Refusal(400, "knowledge.choose")
    await request.shared(Library).ready(agent, shelves(request.gateway.services)[agent].paths)
    for file in files:
        name = replaced.name if replaced and _same_kind(replaced.name, file.name) else file.name
        try:
            await request.shared(Library).add(agent, name, file.content, uploaded=True)
        except ToolError as error:
            problems.append(f"{file.name}: {error}")
    if problems:
        return await listing(request, tuple(problems))
    if replaced:
        await Shelf(request.database, agent).remove(documents.c.id == replaced.id)
    return request.redirect(_home(agent), "done.documents_saved", len(files))


async def show(request: Request) -> web.Response:
    document = await _document(request)
    its = select(passages).filter_by(document=document.id).order_by(passages.c.id)
    return await _page(
        request, "document", document=document, passages=await request.rows(request.paged(its))
    )


async def remove(request: Request) -> web.Response:
    agent = _agent(request)
    await Shelf(request.database, agent).remove(documents.c.id == (await _document(request)).id)
    return request.redirect(_home(agent), "done.document_removed")


async def unanswered(request: Request) -> web.Response:
    times, last = func.count().label("times"), func.max(misses.c.asked_at).label("last")
    some = func.max(misses.c.id).label("id"), func.max(misses.c.query).label("query")
    asked = select(misses.c.question, times, last, *some).filter_by(agent=_agent(request))
    commonest = asked.group_by(misses.c.question).order_by(times.desc(), last.desc())
    return await _page(request, "misses", misses=await request.rows(request.paged(commonest)))


async def dismiss(request: Request) -> web.Response:
    agent = _agent(request)
    question = select(misses.c.question).filter_by(id=request.number("miss")).correlate(None)
    alike = misses.delete().where(misses.c.agent == agent, misses.c.question.in_(question))
    await request.database.write(lambda connection: connection.execute(alike).rowcount)
    return request.redirect(f"{_home(agent)}/unanswered")


def _agent(request: Request) -> str:
    known = shelves(request.gateway.services)
    if (agent := request.text("agent") or next(iter(known))) not in known:
        raise not_found()
    return agent


async def _document(request: Request) -> Record:
    wanted = {"id": request.number("document"), "agent": _agent(request), "live": True}
    if not (found := await request.rows(select(documents).filter_by(**wanted))):
        raise not_found()
    return found[0]


def _same_kind(name: str, other: str) -> bool:
    """If so, the new file can keep the old name. The suffix helps to decide how it is read."""
    return name.rpartition(".")[2].lower() == other.rpartition(".")[2].lower()


def _home(agent: str) -> str:
    return f"/knowledge/{quote(agent)}"


async def _page(request: Request, name: str, status: int = 200, **values: object) -> web.Response:
    agent, agents = _agent(request), list(shelves(request.gateway.services))
    common = {"agent": agent, "agents": agents, "home": _home(agent)}
    return await request.page(f"knowledge/{name}", status, **common, **values)


async def first(request: Request) -> web.Response:
    return request.redirect(_home(_agent(request)))


SECTION = Section(
    "knowledge",
    [
        Route("GET", "/knowledge", first),
        Route("GET", "/knowledge/{agent}", listing),
        Route("POST", "/knowledge/{agent}", upload, uploads=True),
        Route("GET", "/knowledge/{agent}/unanswered", unanswered),
        Route("POST", "/knowledge/{agent}/unanswered", dismiss),
        Route("GET", "/knowledge/{agent}/{document}", show),
        Route("POST", "/knowledge/{agent}/{document}", upload, uploads=True),
        Route("POST", "/knowledge/{agent}/{document}/remove", remove),
    ],
    package=__package__,
    icon="M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1c2-2 6-2 9-1V5c-3-1-7-1-9 1zM12 6v14",
)
