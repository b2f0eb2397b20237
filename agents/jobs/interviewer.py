"""The mock interview. While it runs, every plain message is an answer, and calls no tool."""

from dataclasses import replace
from typing import Annotated

from agents.agent import Command
from agents.jobs.aside import ask_aside
from agents.models.client import Models
from tools import Choice, Reply, ToolContext, ToolError, tool
from tools.jobs.finding.criteria import SYNONYMS, kind_of
from tools.jobs.interview import texts
from tools.jobs.interview.bank import next_question
from tools.jobs.interview.state import MAX_ANSWERS, UNDER_WAY, Interview
from tools.jobs.interview.subject import Material, close, material_for, post_named
from tools.jobs.last_list import JobId
from tools.jobs.listing import details
from tools.jobs.profile.facts import Name
from tools.jobs.tracker.application import Post, is_round_name, post_of
from tools.jobs.tracker.arguments import application_named, asking_which
from tools.store.notes import Notes
from tools.text import shortened

MAX_QUESTION_CHARS = 800
MAX_DEBRIEF_CHARS = 1800
MAX_PAUSE_SECONDS = 2 * 3600  # after it, the user may have forgotten the interview

_ANSWER = "answer"  # the command that holds the session
_CHOICES = [Choice(label, f"/interview {label}") for label in (texts.SKIP, texts.END)]


@tool(idempotent=True, writes=True)
async def start_interview(
    ctx: ToolContext,
    company: Name = "",
    title: Annotated[Name, "岗位"] = "",
    job_id: JobId = None,
    round: Annotated[Name, "如二面"] = "",
    structured: Annotated[bool | None, "公务员、事业编的结构化面试"] = None,
) -> Reply:
    """开始模拟面试，之后由系统逐题提问。只填用户说了的。"""
    post = await post_named(ctx, company, title, job_id)
    return await _begin(ctx, post, round if post else f"{title} {round}".strip(), structured)


async def interview_command(ctx: ToolContext, argument: str) -> Reply:
    if argument.lower() in texts.ENDINGS:
        return await _end(ctx)
    if argument == texts.SKIP:
        return await _take_answer(ctx, "")
    words = argument.split()[:6]
    round = next(filter(is_round_name, words), "")
    structured = texts.STRUCTURED_WORD in words or None
    rest = [shortened(word, 40) for word in words if word not in (round, texts.STRUCTURED_WORD)]
    name, title = "".join(rest[:1]), " ".join(rest[1:])

    async def work() -> Reply:
        if name in SYNONYMS and kind_of(name) == "role":  # no employer to save the debrief under
            return await _begin(ctx, None, " ".join([*rest, round]).strip(), structured)
        if name.startswith(("#", "＃")) or name.isdigit():
            post: Post | None = post_of(await application_named(ctx, [name]))
        else:
            post = await post_named(ctx, name, title, None)
        return await _begin(ctx, post, round, structured)

    return await asking_which(work(), "/interview", *(word for word in words if word not in rest))


async def answer_command(ctx: ToolContext, words: str) -> Reply:
    """A plain message. A button's words work even after another answer has replaced the buttons."""
    if (bare := words.rstrip("。.！!").lower()) in (*texts.ENDINGS, texts.SKIP):
        return await interview_command(ctx, bare)
    interview = await _current(ctx)
    if not words:
        return await _ask(ctx, interview, texts.NO_WORDS)
    if ctx.now().timestamp() - interview.asked_at > MAX_PAUSE_SECONDS:
        return await _ask(ctx, interview, texts.AFTER_A_PAUSE.format(interview))
    return await _take_answer(ctx, words)


COMMANDS = [
    Command("interview", texts.HELP, interview_command, texts.ARGUMENT),
    Command(_ANSWER, texts.HELP, answer_command, listed=False),
]


async def _begin(ctx: ToolContext, post: Post | None, round: str, structured: bool | None) -> Reply:
    material = await material_for(ctx, post)
    interview = await ctx.mine(Notes).get(UNDER_WAY)
    if interview and interview.message_id != ctx.message.id:
        return await _ask(ctx, interview, texts.STILL_UNDER_WAY.format(interview))
    if structured is None:
        job = material.job
        structured = bool(job and (job.conditions.tracks or job.company_type == "机关"))
    interview = Interview(post, round, structured)
    opening = [
        texts.BEGUN.format(interview),
        texts.WITHOUT_POST * bool(post and not material.job),
        texts.WITHOUT_RESUME * (not material.resume and not structured),
    ]
    question = next_question(interview, material, ctx.now().day)
    return await _ask(ctx, replace(interview, question=question), "".join(opening))


async def _take_answer(ctx: ToolContext, answer: str) -> Reply:
    interview = await _current(ctx)
    if interview.message_id == ctx.message.id:  # after a crash, ask the same again
        return await _ask(ctx, interview)
    if len(interview.exchanges) >= MAX_ANSWERS:
        return Reply(texts.LONG_ENOUGH, _CHOICES[1:])
    interview, material = interview.answering(answer), await material_for(ctx, interview.post)
    turns = [_background(ctx, interview, material)]
    for each in interview.exchanges:
        turns += [each.question, each.answer or texts.SKIPPED]
    asked = shortened(await ask_aside(ctx, "interview", *turns), MAX_QUESTION_CHARS)
    question = asked or next_question(interview, material, ctx.now().day)
    excuse = texts.FROM_THE_BANK * (not asked and ctx.shared(Models).has("chat"))
    return await _ask(ctx, replace(interview, question=question), excuse)


async def _end(ctx: ToolContext) -> Reply:
    interview, debrief = await _current(ctx), ""
    if answered := interview.answered:
        background = _background(ctx, interview, await material_for(ctx, interview.post))
        record = "\n".join(texts.EXCHANGE.format(each.question, each.answer) for each in answered)
        debrief = await ask_aside(ctx, "debrief", f"{background}\n<record>\n{record}\n</record>")
        debrief = debrief or _transcript(interview)
    await ctx.chat.hold(None)
    return await close(ctx, interview, shortened(debrief, MAX_DEBRIEF_CHARS))


async def _ask(ctx: ToolContext, interview: Interview, preface: str = "") -> Reply:
    await ctx.chat.hold(_ANSWER)
    asked = replace(interview, message_id=ctx.message.id, asked_at=ctx.now().timestamp())
    await ctx.mine(Notes).put(UNDER_WAY, asked)
    return Reply(f"{preface}\n\n{interview.question}".strip(), _CHOICES)


async def _current(ctx: ToolContext) -> Interview:
    if interview := await ctx.mine(Notes).get(UNDER_WAY):
        return interview
    await ctx.chat.hold(None)
    raise ToolError(texts.NONE_UNDER_WAY)


def _background(ctx: ToolContext, interview: Interview, material: Material) -> str:
    parts = {
        "interview": str(interview),
        "job": material.job and details(material.job, ctx.now().date()),
        "resume": material.resume,
        "notes": "\n".join(material.notes),
    }
    return "\n".join(f"<{name}>\n{text}\n</{name}>" for name, text in parts.items() if text)


def _transcript(interview: Interview) -> str:
    """The questions and answers, each shortened so that all fit in a debrief."""
    room = MAX_DEBRIEF_CHARS // len(interview.answered) - 10
    said = (
        texts.EXCHANGE.format(
            shortened(each.question, room // 3), shortened(each.answer, room * 2 // 3)
        )
        for each in interview.answered
    )
    return "\n".join([texts.UNJUDGED, *said])
