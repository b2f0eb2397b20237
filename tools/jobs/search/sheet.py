"""Every match of a search as a spreadsheet, with the user's verdict on each."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from anyio import to_thread

from tools.context import ToolContext
from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.texts import ANSWERS
from tools.jobs.eligibility.verdict import Verdict, judge
from tools.jobs.finding.finder import Finder
from tools.jobs.job import Answer, Job
from tools.jobs.listing import pay_of, place_of
from tools.jobs.search import texts
from tools.jobs.search.applicant import applicant_of
from tools.jobs.search.choices import barred_choice
from tools.jobs.search.dialogue import left_out, outcome
from tools.jobs.search.trail import Trail, recent_searches, remember, search_named
from tools.jobs.sheets import Cell, Sheet, workbook
from tools.reply import Reply
from tools.store.files import Files

MAX_ROWS = 5000
_BEST_FIRST: tuple[Answer, ...] = ("yes", "check", "no")


async def export(ctx: ToolContext, trail: Trail) -> Reply:
    applicant, finder, criteria = await applicant_of(ctx), ctx.mine(Finder), trail.criteria
    student = applicant.student(criteria)
    if trail.handle not in (each.handle for each in await recent_searches(ctx)):
        await remember(ctx, trail)  # so that its choice can name it
    found = await finder.search(criteria, student, barred=trail.barred, limit=0)
    choices = [barred_choice(trail)] * bool(found.barred)
    if not found.total:
        return Reply(outcome(criteria, found, trail.barred) + texts.NO_SHEET, choices)
    jobs = await finder.listing(criteria, student, barred=trail.barred, limit=MAX_ROWS + 1)
    content, answers = await to_thread.run_sync(_written, jobs[:MAX_ROWS], student)
    ctx.chat.attach(await ctx.mine(Files).save(texts.SHEET_NAME.format(ctx.now()), content))
    tally = [
        texts.TALLY.format(ANSWERS[each], answers[each]) for each in _BEST_FIRST if answers[each]
    ]
    said = [
        texts.EXPORTED.format(criteria=criteria, total=answers.total(), tally="，".join(tally)),
        left_out(found.barred),
        texts.SHEET_CUT.format(MAX_ROWS) * (len(jobs) > MAX_ROWS),
        texts.NOBODY_KNOWN * (not applicant),
    ]
    return Reply("".join(said), choices)


async def export_all(ctx: ToolContext) -> Reply:
    return await export(ctx, Trail((await applicant_of(ctx)).standing))


async def export_search(ctx: ToolContext, handle: str = "") -> Reply:
    return await export(ctx, await search_named(ctx, handle))


def _written(jobs: Sequence[Job], student: Student) -> tuple[bytes, Counter[Answer]]:
    judged = [(judge(student, job.conditions), job) for job in jobs]
    judged.sort(key=lambda pair: _BEST_FIRST.index(pair[0].answer))
    sheet = Sheet(texts.SHEET_COLUMNS, [_row(*pair) for pair in judged])
    return workbook({texts.SHEET_TITLE: sheet}), Counter(verdict.answer for verdict, _ in judged)


def _row(verdict: Verdict, job: Job) -> list[Cell]:
    post = job.conditions
    reasons = "；".join(map(str, verdict.reasons)) or str(verdict)
    closing: date | str = job.deadline or job.deadline_text
    return [
        *(ANSWERS[verdict.answer], reasons, job.company, post.office, job.title, job.code),
        *(place_of(job), post.headcount, job.degree, post.majors, post.duty, pay_of(job)),
        *(closing, job.url),
    ]
