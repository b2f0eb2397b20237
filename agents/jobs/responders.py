"""A briefing, or an answer with no model, put together from several sources."""

from agents.agent import Responder
from tools import ToolContext, ToolError
from tools.jobs.offline.search import keyword_search


def briefing_from(*sources: Responder) -> Responder:
    async def brief(ctx: ToolContext) -> str:
        return "\n".join(filter(None, [await source(ctx) for source in sources]))

    return brief


def plain_answer(*responders: Responder) -> Responder:
    """The first answer or refusal. A search is answered whichever agent the router guessed."""

    async def answer(ctx: ToolContext) -> str | None:
        try:
            for responder in (*responders, keyword_search):
                if text := await responder(ctx):
                    return text
        except ToolError as error:
            return str(error)
        return None

    return answer
