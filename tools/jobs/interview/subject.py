"""The post that an interview is for: finding it, what is known of it, and keeping the debrief."""

from dataclasses import dataclass

from tools import Reply, ToolContext, ToolError
from tools.jobs.catalogue import Catalogue
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder
from tools.jobs.interview import texts
from tools.jobs.interview.state import UNDER_WAY, Interview
from tools.jobs.job import Job
from tools.jobs.last_list import pick_job
from tools.jobs.profile.describing import SCHOOLING, facts_of
from tools.jobs.profile.store import Profiles
from tools.jobs.resume.store import Resumes
from tools.jobs.tracker import applications, notes
from tools.jobs.tracker.application import SAVED, Post, Step, post_of
from tools.jobs.tracker.choosing import post_for, which_application
from tools.jobs.tracker.deadlines import schedule_closing
from tools.jobs.tracker.names import similar_company
from tools.store.notes import drop_note
from tools.store.text_index import terms
from tools.undo_log import UndoableRows, change_rows, read_rows, receipt

_NOTES_READ = 3


@dataclass(frozen=True)
class Material:
    """What the questions are drawn from."""

    job: Job | None
    resume: str
    notes: list[str]  # of earlier rounds, real or mock


async def post_named(ctx: ToolContext, company: str, title: str, job_id: int | None) -> Post | None:
    """Their application's post, or else the one open job that fits, or else just the name."""
    if job_id:
        return post_for(await pick_job(ctx, None, job_id))
    if not company:
        return None
    post = post_of(await which_application(ctx, company, title))
    if post.job_id:
        return post
    words = tuple((word,) for word in (post.company, post.title) if word)
    found = (await ctx.mine(Finder).search(Criteria(keywords=words))).jobs
    theirs = [job for job in found if similar_company(job.company, post.company)]
    theirs = [job for job in theirs if {*terms(post.title)} <= {*terms(job.title)}] or theirs
    return post_for(theirs[0]) if len(theirs) == 1 else post


async def material_for(ctx: ToolContext, post: Post | None) -> Material:
    def earlier(rows: UndoableRows) -> list[str]:
        application = applications.find(rows, post) if post else None
        return [str(each) for each in notes.of(rows, application.id)] if application else []

    job = await ctx.mine(Catalogue).find(post.job_id) if post and post.job_id else None
    known = facts_of(await ctx.mine(Profiles).get())
    told = " ".join(known[name] for name in (*SCHOOLING, "skills") if name in known)
    resume = (await ctx.mine(Resumes).current()).text or told
    return Material(job, resume, (await read_rows(ctx, earlier))[-_NOTES_READ:])


async def close(ctx: ToolContext, interview: Interview, debrief: str) -> Reply:
    """End it, and keep the debrief with the application. A post that has none is saved first."""

    def write(rows: UndoableRows) -> str:
        if not (debrief and interview.post):
            return texts.NOT_KEPT if debrief else ""
        known = applications.find(rows, interview.post)
        application = known or applications.create(rows, interview.post, Step(SAVED, rows.now))
        if not known:
            schedule_closing(rows, application)
        notes.add(rows, application.id, debrief, heading=texts.MOCK)
        return (texts.KEPT if known else texts.SAVED_AND_KEPT).format(application.post)

    try:
        kept = await change_rows(ctx, write)
    except ToolError as error:  # such as too many notes; the debrief is shown all the same
        kept = texts.COULD_NOT_KEEP.format(error)
    await change_rows(ctx, lambda rows: drop_note(rows.unrecorded(), UNDER_WAY, ctx.session.id))
    ended = texts.ENDED.format(interview, len(interview.answered))
    return await receipt(
        ctx, Reply("\n\n".join(filter(None, [ended, debrief, kept]))), texts.KEEPING
    )
