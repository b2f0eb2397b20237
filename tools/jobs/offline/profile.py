"""With no model: a résumé or a post that is sent, and two plain requests."""

import re

from tools import Choice, Files, Reply, ToolContext
from tools.errors import Unconfirmed
from tools.jobs.advice.gaps import Comparison, pasted_job, report
from tools.jobs.advice.recommending import recommend
from tools.jobs.last_list import handle, pick_job
from tools.jobs.offline.positions import positions_in
from tools.jobs.resume import texts
from tools.jobs.resume.layout import plain
from tools.jobs.resume.saving import MAX_RESUME_CHARS, text_of
from tools.jobs.resume.skimming import is_a_post, is_a_resume
from tools.jobs.resume.tools import resume_command, save_skimmed

_POINTS_AT_IT = re.compile(r"(?:[这那]|刚\w{0,3})[份个]?是我?的?简历\W*")
_ASKS_FOR_FITS = re.compile(r"我能[投报]|我(?:可以|适合)[投报]|适合我|[按据]我的|简历.{0,9}推荐")
_ASKS_FOR_GAPS = re.compile(r"差[在距多]|还差|缺什么|符合|够格|匹配|适合我")


async def answer_from_profile(ctx: ToolContext) -> Reply | None:
    """None for a message that is none of these."""
    title, text = texts.PASTED, ctx.message.text
    if file := next((each for each in ctx.message.attachments if each.kind == "file"), None):
        title, text, _ = await text_of(ctx, file.id)
    sent = plain(text[: 2 * MAX_RESUME_CHARS])
    if is_a_post(sent):
        return await report(await Comparison.of(ctx, pasted_job(sent)))
    if file or is_a_resume(sent):
        try:
            return await save_skimmed(ctx, title, text)
        except Unconfirmed:  # only a command can ask, so a button leads to one
            file = file or await ctx.mine(Files).save(f"{texts.PASTED}.txt", text.encode())
            replacing = Choice(texts.REPLACE_IT, f"/resume {texts.SAVE} {handle(file.id)}")
            return Reply(texts.NOT_REPLACED, [replacing])
    if _POINTS_AT_IT.fullmatch(text):
        return await resume_command(ctx, "save")
    if (positions := positions_in(text)) and _ASKS_FOR_GAPS.search(text):
        return await report(await Comparison.of(ctx, await pick_job(ctx, positions[0])))
    if _ASKS_FOR_FITS.search(text):
        return await recommend(ctx, lambda criteria: criteria)
    return None
