"""What can be done with a résumé while there is no model: reading, recommending and comparing."""

import re

from tools import ToolContext, ToolError
from tools.conversation import Message
from tools.jobs.advice.recommending import recommend
from tools.jobs.advice.tools import compare_with_job, read_resume
from tools.jobs.last_list import positions_in
from tools.jobs.resume.skimming import sections

_POINTS_AT_IT = re.compile(r"(?:[这那]|刚\w{0,3})[份个]?是我?的?简历")
_ASKS_FOR_FITS = re.compile(r"我能投|我(?:可以|适合)投|适合我|[按据]我的|简历.*推荐|匹配")
_ASKS_FOR_GAPS = re.compile(r"差[在距多]|还差|缺什么|符合|够格|匹配")


async def answer_from_profile(ctx: ToolContext) -> str:
    text, answers = ctx.message.text, []
    try:
        if _offers_a_resume(ctx.message):
            answers.append(await read_resume(ctx))
        if (positions := positions_in(text)) and _ASKS_FOR_GAPS.search(text):
            answers.append(await compare_with_job(ctx, positions[0]))
        elif _ASKS_FOR_FITS.search(text):
            answers.append(str(await recommend(ctx)))
    except ToolError as error:
        answers.append(str(error))
    return "\n\n".join(answers)


def _offers_a_resume(message: Message) -> bool:
    """As a file, pasted, or by saying what the last file was."""
    attached = any(file.kind == "file" for file in message.attachments)
    return attached or len(sections(message.text)) > 1 or bool(_POINTS_AT_IT.search(message.text))
