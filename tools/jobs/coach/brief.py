"""The morning brief. It needs no model, and is not sent when there is nothing to say."""

from typing import Annotated

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.advice.recommending import best_fits
from tools.jobs.coach import texts
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder
from tools.jobs.listing import job_list, joined
from tools.jobs.search.applicant import applicant_of
from tools.jobs.tracker import applications
from tools.jobs.tracker.agenda import agenda
from tools.jobs.tracker.briefs import briefs, schedule_of, stop_brief
from tools.reminders.store import reach_warning
from tools.reply import Choice, Reply
from tools.store.timers import schedule
from tools.text import spelled_date
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, read_rows, receipt
from tools.when import When, upcoming

USUAL_HOUR = 8
NEW_JOBS = 3
CHOICES_BEFORE_JOBS = 6


@tool(idempotent=True, writes=True)
async def morning_brief(
    ctx: ToolContext,
    when: Annotated[str, "照抄原话，如“每天早上七点半”“工作日”；没说就不填"] = "",
    stop: bool = False,
) -> Reply:
    """开启、改时间或停掉每天的早报：当天的面试、快到的截止、没动静的投递和新岗位。"""
    if stop:
        was_on = await change_rows(ctx, stop_brief)
        return await receipt(ctx, Reply(texts.BRIEF_STOPPED if was_on else texts.NO_BRIEF))
    time = _recurring(ctx, when, await read_rows(ctx, schedule_of))
    listed = await ctx.mine(Finder).last_listed_at()

    def work(rows: UndoableRows) -> None:
        if schedule_of(rows) == time:
            return
        covered = old.covered_until if (old := rows.first(briefs)) else listed
        stop_brief(rows)
        at, repeat = time.start, time.repeat
        timer = schedule(rows, rows.session_id, send_brief, {}, at=at, repeat=repeat, can_wait=True)
        rows.insert(briefs, timer_id=timer, covered_until=covered, covered_before=covered)

    await change_rows(ctx, work)
    lines = [texts.BRIEF_SET.format(time), texts.BRIEF_HOLDS, time.caveat]
    text = "\n".join(filter(None, [*lines, *await reach_warning(ctx, [time])]))
    return await receipt(ctx, Reply(text, [Choice(texts.SEE_TODAY, "/today")], key="brief"))


async def send_brief(ctx: ToolContext) -> Reply | None:
    """The timer's action."""
    due, jobs = await agenda(ctx), await _new_jobs(ctx)
    if not (due.text or jobs):
        return None
    due = Reply(due.text, due.choices[:CHOICES_BEFORE_JOBS])
    brief = joined(texts.GOOD_MORNING.format(spelled_date(ctx.now().date())), due, jobs)
    return Reply(brief.text, [*brief.choices, Choice(texts.STOP_BRIEF, f"/brief {texts.STOP}")])


def _recurring(ctx: ToolContext, said: str, earlier: When | None) -> When:
    """The brief's schedule. A bare 七点半 keeps the days that it had, or else means daily."""
    now = ctx.now()
    usual = earlier or upcoming(texts.DAILY, now, usual_hour=USUAL_HOUR)
    time = upcoming(said, now, moving=usual, usual_hour=USUAL_HOUR) if said else usual
    if not time.repeat or "HOURLY" in time.repeat:
        raise ToolError(texts.BRIEF_IS_DAILY)
    return time


async def _new_jobs(ctx: ToolContext) -> Reply | None:
    until = await ctx.mine(Finder).last_listed_at()

    def work(rows: UndoableRows) -> tuple[float, set[int | None]]:
        """Mark the jobs up to now as covered. A rerun after a crash covers the same ones."""
        if (row := rows.first(briefs)) is None:
            return until, set()
        since = row.covered_before if row.message_id == rows.message.id else row.covered_until
        covered = {"covered_before": since, "covered_until": until}
        rows.unrecorded().update(briefs, message_id=rows.message.id, **covered)
        return since, {each.post.job_id for each in applications.load(rows)}

    since, tracked = await change_rows(ctx, work)
    fits = await best_fits(ctx, Criteria(listed_after=since), 5 * NEW_JOBS) if since < until else []
    if not (jobs := [j for j in fits if j.id not in tracked and j.listed_at <= until][:NEW_JOBS]):
        return None
    remarks = (await applicant_of(ctx)).remarks(jobs, Criteria())
    return joined(texts.NEW_JOBS, await job_list(ctx, jobs, remarks=remarks))
