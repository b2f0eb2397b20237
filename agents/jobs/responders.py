"""What the job agents share: the briefing, and the answer with no model."""

from agents.agent import Responder
from tools import Reply, ToolContext, ToolError
from tools.jobs import texts
from tools.jobs.last_list import describe_shown
from tools.jobs.offline.search import keyword_search
from tools.jobs.profile.describing import describe_profile
from tools.jobs.tracker.reviewing import describe_applications
from tools.reply import as_reply


def briefing_from(*own: Responder) -> Responder:
    """An agent's own facts, and those that all need. A group is told nothing private."""

    async def brief(ctx: ToolContext) -> str:
        private = () if ctx.session.is_group else (describe_profile, describe_applications)
        sources = dict.fromkeys([*private, *own, describe_shown])
        facts = [as_reply(await source(ctx)).text for source in sources]
        return "\n".join(filter(None, [texts.COMMANDS, *facts]))

    return brief


def plain_answer(*own: Responder) -> Responder:
    """The first answer or refusal. With no model the router only guesses, so all have a say."""

    async def answer(ctx: ToolContext) -> Reply | str | None:
        try:
            for responder in (*own, keyword_search):
                if said := await responder(ctx):
                    return said
        except ToolError as error:
            return str(error)
        return None

    return answer
