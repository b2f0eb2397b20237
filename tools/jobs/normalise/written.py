"""From a job back to the text of its fields."""

from tools.jobs.job import Posting
from tools.jobs.normalise import texts
from tools.jobs.normalise.posting import FIELDS


def written(job: Posting) -> dict[str, str]:
    """Each field as someone would write it in a table."""
    values = {name: getattr(job, name) for name in FIELDS} | {
        "cities": job.location or job.cities,
        "salary": job.salary_text,
        "deadline": job.deadline or job.deadline_text,
        "graduation_years": tuple(map(texts.CLASS.format, job.graduation_years)),
        "links": " ".join(job.links),
    }
    return {
        name: "、".join(value) if isinstance(value, tuple) else str(value or "").strip()
        for name, value in values.items()
    }
