"""With no model: a résumé or a post that is sent, and two plain requests."""

import re

from tools import Choice, Files, Reply, ToolContext, ToolError
from tools.conversation import Attachment
from tools.errors import Unconfirmed
from tools.jobs.advice.gaps import MAX_POST_CHARS, Comparison, pasted_job, report
from tools.jobs.advice.recommending import recommend
from tools.jobs.last_list import handle, pick_job
from tools.jobs.listing import joined
from tools.jobs.offline.positions import positions_in
from tools.jobs.profile.asking import RECOMMEND
from tools.jobs.resume import texts
from tools.jobs.resume.layout import plain
from tools.jobs.resume.saving import text_of
from tools.jobs.resume.skimming import is_a_post, is_a_resume
from tools.jobs.resume.tools import save_skimmed
from tools.store.recent_files import RecentFiles

_POINTS_AT_IT = re.compile(r"(?:[这那]|刚\w{0,3})[份个]?是我?的?简历\W*")
_ASKS_FOR_FITS = re.compile(  # the whole message, so that no condition is overlooked
    r"(?:帮我)?(?:看看|看下)?(?:我(?:能|可以|适合)[投报](?:啥|什么|哪些)|(?:有什么|哪些)适合我"
    r"|(?:(?:按|根据)我的(?:简历|资料|情况))?(?:给我)?推荐(?:一下|几个|点)?)的?(?:岗位|工作)?\W*"
)
_ASKS_FOR_GAPS = re.compile(r"差[在距多]|还差|缺什么|符合|够格|匹配|适合我")


async def answer_from_profile(ctx: ToolContext) -> Reply | None:
    """Answer a résumé, a post, or a request for fits or gaps. None for any other message."""
    text = ctx.message.text
    if file := next((each for each in ctx.message.attachments if each.kind == "file"), None):
        taken = await _take(ctx, (await text_of(ctx, file.id))[1], file)
        if fits := await _recommend_if_asked(ctx):
            others = [choice for choice in taken.choices if choice != RECOMMEND]
            return joined(Reply(taken.text, others), fits)
        return taken
    sent = plain(text)
    if is_a_post(sent) or is_a_resume(sent):
        return await _take(ctx, text, None)
    if _POINTS_AT_IT.fullmatch(text):
        if not (recent := await ctx.mine(RecentFiles).about(ctx.message)):
            raise ToolError(texts.NO_FILE)
        file = recent[0]
        return await _take(ctx, (await text_of(ctx, file.id))[1], file)
    if (positions := positions_in(text)) and _ASKS_FOR_GAPS.search(text):
        return await report(await Comparison.of(ctx, await pick_job(ctx, positions[0])))
    return await _recommend_if_asked(ctx)


async def _take(ctx: ToolContext, text: str, file: Attachment | None) -> Reply:
    """A post is compared, and a résumé saved."""
    if is_a_post(sent := plain(text[:MAX_POST_CHARS])):
        return await report(await Comparison.of(ctx, pasted_job(sent)))
    try:
        return await save_skimmed(ctx, file.name if file else texts.PASTED, text)
    except Unconfirmed:  # only a command can ask, so a button leads to one
        file = file or await ctx.mine(Files).save(f"{texts.PASTED}.txt", text.encode())
        replacing = Choice(texts.REPLACE_IT, f"/resume {texts.SAVE} {handle(file.id)}")
        return Reply(texts.NOT_REPLACED, [replacing])


async def _recommend_if_asked(ctx: ToolContext) -> Reply | None:
    is_asked = _ASKS_FOR_FITS.fullmatch(ctx.message.text)
    return await recommend(ctx, lambda criteria: criteria) if is_asked else None
