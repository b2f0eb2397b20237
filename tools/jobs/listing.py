"""Jobs as a user reads them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date

from tools.context import ToolContext
from tools.jobs import texts
from tools.jobs.eligibility.reader import years_required
from tools.jobs.job import Job
from tools.jobs.last_list import Entry, handle, note_shown
from tools.jobs.normalise.fees import fee_asked
from tools.reply import Choice, Reply, as_reply
from tools.store.notes import Notepad, Notes
from tools.text import shortened, spelled_day

MAX_DETAIL_CHARS = 2500
_CITIES_NAMED = 3
_DUTY_CHARS = 40
_DEGREE_CHARS = 24
_DETAILS_OFFERED = 5


async def job_list(
    ctx: ToolContext,
    jobs: Sequence[Job],
    near: Collection[str] = (),
    remarks: Mapping[int, str] | None = None,
    *,
    noting: Callable[[Notepad], object] | None = None,
) -> Reply:
    """The jobs, numbered, as the list last shown. Its `data` is the text of each.

    remarks: a further line for a job, by its id.
    noting: what else to note in the same write, such as the search that found them.
    """

    def note(pad: Notepad) -> list[int]:
        if noting:
            noting(pad)
        return note_shown(pad, ctx.message.id, [Entry.of(job) for job in jobs])

    positions = await ctx.mine(Notes).edit(note) if jobs or noting else []
    numbered = list(zip(positions, jobs, strict=True))
    items = [
        f"{n}. {summary(job, ctx.now().date(), near)}\n{(remarks or {}).get(job.id, '')}".strip()
        for n, job in numbered
    ]
    choices = [
        Choice(texts.DETAILS.format(n), f"/job {handle(job.id)}")
        for n, job in numbered
        if n < numbered[0][0] + _DETAILS_OFFERED
    ]
    return Reply("\n\n".join(items), choices, data=items)


def job_choices(job: Job) -> list[Choice]:
    commands = {texts.SAVE: "save", texts.APPLIED: "applied", texts.GAPS: "gaps"}
    commands |= {} if job.private else {texts.REPORT: "report"}
    return [Choice(label, f"/{name} {handle(job.id)}") for label, name in commands.items()]


def joined(*parts: Reply | str | None) -> Reply:
    """One reply, with a paragraph for each part and the choices of all."""
    replies = [as_reply(part) for part in parts]
    text = "\n\n".join(reply.text for reply in replies if reply.text)
    return Reply(text, [choice for reply in replies for choice in reply.choices])


def summary(job: Job, today: date, near: Collection[str] = ()) -> str:
    """Of many cities, those in `near` are the ones named."""
    name = [shortened(job.company, 30), shortened(_office(job), 30), shortened(job.title, 50)]
    lines = [
        " ".join(filter(None, name)),
        _facts(job, today, _place(job, near)),
        shortened(" ".join(job.conditions.duty.split()), _DUTY_CHARS),
        job.url or (job.code and texts.CODE.format(job.code)),
        _warning(job),
    ]
    return "\n".join(filter(None, lines))


def details(job: Job, today: date) -> str:
    lines = [
        " ".join(filter(None, [job.company, _office(job), job.title])),
        _facts(job, today, place_of(job)),
        "｜".join(
            filter(None, [job.company_type, job.industry, job.code and texts.CODE.format(job.code)])
        ),
        _warning(job),
        job.url,
        *job.links[:3],
        shortened(job.description or job.original, MAX_DETAIL_CHARS),
    ]
    return "\n".join(filter(None, lines))


def place_of(job: Job) -> str:
    return job.location or "、".join(job.cities) or _place(job, ())


def _office(job: Job) -> str:
    """Many posts of one employer share a title, and differ in this."""
    office = job.conditions.office
    return "" if office in f"{job.company} {job.title}" else office.removeprefix(job.company)


def _degree(job: Job) -> str | None:
    """In the post's own words where they are few, since 仅限本科 is not 本科及以上."""
    quotes = (each.quote for each in job.conditions.requirements if each.fact == "degree")
    own = next((quote for quote in quotes if len(quote) <= _DEGREE_CHARS), None)
    return own or (texts.ANY_DEGREE if job.degree == "不限" else job.degree)


def _warning(job: Job) -> str:
    fee = fee_asked(job)
    return fee and texts.ASKS_FOR_MONEY.format(shortened(fee, _DUTY_CHARS))


def _facts(job: Job, today: date, place: str) -> str:
    years = "/".join(str(year)[2:] for year in job.graduation_years)
    facts = [
        place,
        pay_of(job),
        "/".join(job.job_types),
        years and texts.CLASS.format(years),
        _degree(job),
        years_required(job.experience) > 0
        and texts.EXPERIENCE.format(shortened(job.experience, 12).replace("经验", "")),
        job.conditions.headcount and texts.HEADCOUNT.format(job.conditions.headcount),
        _deadline(job, today),
        job.referral_code and texts.REFERRAL.format(job.referral_code),
    ]
    return "｜".join(fact for fact in facts if isinstance(fact, str) and fact)


def _place(job: Job, near: Collection[str]) -> str:
    cities = sorted(job.cities, key=lambda city: city not in near)
    named = "、".join([*cities[:_CITIES_NAMED], *[texts.NATIONWIDE] * job.nationwide])
    if len(cities) > _CITIES_NAMED and not job.nationwide:
        named = texts.MORE_CITIES.format(cities=named, count=len(cities))
    named += texts.INFERRED * job.inferred_place
    return named or shortened(job.location, 20) or texts.NO_PLACE


def pay_of(job: Job) -> str:
    if job.salary_text or not job.salary:
        return shortened(job.salary_text, 24)
    ends = dict.fromkeys(str(end) for end in (job.salary.min, job.salary.max) if end)
    return "-".join(ends) + texts.PERIODS[job.salary.per]


def _deadline(job: Job, today: date) -> str:
    if "closed" in (job.status, job.status_on(today)):
        return texts.CLOSED
    if job.upcoming:
        return texts.NOT_OPEN_YET
    if (day := job.deadline) is None:
        return shortened(job.deadline_text.strip("-/ "), 12) or texts.NO_DEADLINE
    return texts.CLOSES.format(spelled_day(day, with_year=day.year != today.year))
