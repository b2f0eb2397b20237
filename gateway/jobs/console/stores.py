"""The job stores, as the console holds them."""

from gateway.console.chat_channel import open_operator
from gateway.console.request import Refusal, Request
from tools.conversation import Session, User
from tools.jobs.catalogue import OwnedT, as_operator
from tools.store.timers import Action


def public(request: Request, store: type[OwnedT]) -> OwnedT:
    """It reaches what is everybody's, and nobody's private jobs."""
    return as_operator(store, request.database, request.gateway.config.timezone)


async def own(request: Request, store: type[OwnedT]) -> OwnedT:
    """Bound to the web chat's user, since a timer needs a session to report to."""
    session = await request.database.write(open_operator)
    user = User(session.user_id, session.name, True, request.gateway.config.timezone)
    return store(request.database, user, Session(session.id))


def configured(request: Request, action: Action) -> Action:
    if action.__name__ not in request.gateway.roster.actions:
        raise Refusal(409, "imports.no_agent")
    return action
