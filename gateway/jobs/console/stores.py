"""The job stores, as the console holds them."""

from gateway.console import Refusal, Request
from tools.jobs.catalogue import OwnedT, as_operator
from tools.jobs.collecting.tasks import Source
from tools.store.files import Files
from tools.store.timers import Action


def public(request: Request, store: type[OwnedT]) -> OwnedT:
    """It reaches what is everybody's, and nobody's private jobs."""
    return as_operator(store, request.database, request.timezone)


def configured(request: Request, action: Action) -> Action:
    if not request.runs(action):
        raise Refusal(409, "imports.no_agent")
    return action


async def uploaded(request: Request) -> list[Source]:
    """The form's files, stored as the operator's."""
    files = await request.mine(Files)
    saved = [await files.save(each.name, each.content) for each in await request.uploads()]
    return [Source(file.name, file_id=file.id) for file in saved]
