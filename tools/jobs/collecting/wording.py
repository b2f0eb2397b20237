"""Tasks, reports and watched sources as a chat shows them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import groupby

from tools.jobs.collecting import texts
from tools.jobs.collecting.tasks import Task
from tools.jobs.collecting.watches import Watch
from tools.jobs.importing.report import Rejection, Report
from tools.jobs.job import Job
from tools.jobs.keeping.accounts import Batch
from tools.jobs.normalise.posting import FIELDS
from tools.jobs.texts import CLOSES
from tools.text import shortened, spelled_date, spelled_day

NAMED = 5

_USES = FIELDS | texts.OTHER_USES
_NAME_CHARS = 60
_WARNINGS_SHOWN = 6


def job_line(job: Job, position: int | None = None) -> str:
    """Under its position in a list, or else under the id that commands take."""
    deadline = job.deadline and CLOSES.format(spelled_day(job.deadline, with_year=True))
    facts = [
        job.company,
        job.title,
        "、".join(job.cities) or job.location,
        job.salary_text,
        deadline,
    ]
    label = f"{position}. " if position else f"#{job.id} "
    return label + " · ".join(shortened(fact, 40) for fact in facts if fact)


def task_line(task: Task) -> str:
    progress = f" {task.done}/{task.total}" if task.state in ("reading", "saving") else ""
    state = texts.STATES[task.state] + (progress if task.total else "")
    return texts.TASK.format(task=task.id, name=shortened(task.name, _NAME_CHARS), state=state)


def in_batch(task: Task) -> str:
    return texts.IN_BATCH.format(batch=task.batch) if task.batch else ""


def task_details(task: Task, *, brief: bool = False) -> str:
    rejected = task.rejected
    if brief and len(rejected) > 300:
        rejected = shortened(rejected, 300) + texts.SEE_TASK.format(task=task.id)
    return "\n".join(filter(None, [task_line(task), task.result, rejected]))


def batch_line(batch: Batch) -> str:
    name, state = shortened(batch.source, _NAME_CHARS), texts.BATCH_STATES[batch.state]
    return texts.BATCH.format(
        batch=batch.id, name=name, state=state, count=batch.waiting or batch.jobs
    )


def watch_line(watch: Watch, zone: tzinfo) -> str:
    if watch.checked_at is None:
        health = texts.NOT_CHECKED
    else:
        when = spelled_date(datetime.fromtimestamp(watch.checked_at, zone))
        health = f"{when} {watch.error or watch.caveat or texts.HEALTHY.format(watch=watch)}"
    fate = texts.WATCH_PUBLISHES if watch.publish else texts.WATCH_DRAFTS
    name = f"{watch.company} {watch.url}".strip()
    return texts.WATCH.format(watch=watch, name=name, fate=fate, health=health)


def troubles(sources: Sequence[tuple[int, str, str]], count: int) -> list[str]:
    """The first few of `count` sources, each as its id, its name and its trouble."""
    lines = [
        texts.TROUBLE.format(id=at, name=shortened(name, _NAME_CHARS), cause=shortened(cause, 80))
        for at, name, cause in sources[:NAMED]
    ]
    more = [texts.MORE_TROUBLE] if count > NAMED else []
    return [texts.TROUBLES.format(count=count), *lines, *more] if count else []


def counts(report: Report) -> str:
    talks = texts.TALKS.format(count=report.talks) if report.talks else ""
    return texts.COUNTS.format(report=report, rejected=len(report.rejected)) + talks


def findings(report: Report) -> list[str]:
    """Which column became which field, and what looks wrong."""
    used = (f"{use.label}→{_USES[use.field]}" for use in report.columns if use.field in _USES)
    columns = shortened("，".join(dict.fromkeys(used)), 300)
    warnings = [texts.WARNING.format(each) for each in report.warnings[-_WARNINGS_SHOWN:]]
    return [texts.COLUMNS.format(columns), *warnings] if columns else warnings


def rejections(rejected: Sequence[Rejection]) -> str:
    """A line for each reason, with its rows as ranges."""
    by_reason: defaultdict[str, set[int]] = defaultdict(set)
    for each in rejected:
        by_reason[each.reason].add(each.row)
    lines = (texts.REJECTED.format(rows=_ranges(rows), reason=r) for r, rows in by_reason.items())
    return shortened("\n".join(lines), 6000)


def _ranges(rows: set[int]) -> str:
    runs = groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0])
    spans = ([row for _, row in run] for _, run in runs)
    return "、".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
