"""What the Jobs pages share: the stores, and the way back to a filtered table."""

from urllib.parse import urlencode

from aiohttp import web

from gateway.console import Refusal, Request
from tools.jobs.catalogue import OwnedT, as_operator
from tools.jobs.collecting.tasks import Source
from tools.store.files import Files
from tools.store.timers import Action


def public(request: Request, store: type[OwnedT]) -> OwnedT:
    """It reaches what is everybody's, and nobody's private jobs."""
    return as_operator(store, request.database, request.timezone)


def filters(request: Request) -> dict[str, str]:
    return {name: request.text(name)[:200] for name in ("q", "kind", "batch") if request.text(name)}


def back_to(request: Request, path: str, done: str, count: int = 0) -> web.Response:
    """To the table, with the filter and the page that the form came from."""
    query = {"done": done, "count": count, **filters(request), "offset": request.offset}
    return request.redirect(f"{path}?{urlencode(query)}")


def configured(request: Request, action: Action) -> Action:
    if not request.runs(action):
        raise Refusal(409, "imports.no_agent")
    return action


async def uploaded(request: Request) -> list[Source]:
    """The form's files, stored as the operator's."""
    files = await request.mine(Files)
    saved = [await files.save(each.name, each.content) for each in await request.uploads()]
    return [Source(file.name, file_id=file.id) for file in saved]
