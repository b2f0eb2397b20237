"""What the job agents share: the briefing, and the answer with no model."""

from agents.agent import Responder
from tools import Reply, ToolContext, ToolError
from tools.jobs import texts
from tools.jobs.last_list import describe_shown
from tools.jobs.offline.profile import answer_from_profile
from tools.jobs.offline.search import export_plainly, keyword_search, not_done
from tools.jobs.offline.subscriptions import subscribe_plainly
from tools.jobs.offline.talks import talks_plainly
from tools.jobs.offline.tracker import answer_plainly
from tools.jobs.profile.describing import describe_profile
from tools.jobs.tracker.reviewing import describe_applications
from tools.reply import as_reply
from tools.together import together


def briefing_from(*own: Responder) -> Responder:
    """An agent's own facts, and those that all need. A group is told nothing private."""

    async def brief(ctx: ToolContext) -> str:
        private = () if ctx.session.is_group else (describe_profile, describe_applications)
        sources = dict.fromkeys([*private, *own, describe_shown])
        facts = [as_reply(fact).text for fact in await together(ctx, sources)]
        return "\n".join(filter(None, [texts.COMMANDS, *facts]))

    return brief


def plain_answer(*own: Responder) -> Responder:
    """The first answer or refusal. With no model the router only guesses, so all have a say."""

    async def answer(ctx: ToolContext) -> Reply | str | None:
        # A file is for the agent that it was sent to, and a group's search stays in the group.
        is_open = not (ctx.session.is_group or ctx.message.attachments)
        private = (answer_plainly, answer_from_profile) if is_open else ()
        exact = export_plainly, subscribe_plainly, talks_plainly
        try:
            for responder in dict.fromkeys([*exact, *own, *private, keyword_search]):
                if said := await responder(ctx):
                    return said
        except ToolError as error:
            return str(error)
        return await not_done(ctx)

    return answer
