"""The skills and certificates that code can recognise in a résumé or a job."""

import re
from functools import lru_cache

from tools.jobs.vocabulary import Vocabulary, folded

SKILLS = Vocabulary(__package__, "skills.txt")

_NO_SKILL = re.compile(
    r"https?://\S+|(?<![\w.+-])[\w.+-]+@[a-z\d.-]+|(?<![a-z])c ?[端轮类座栋区]|(?:b2|to ?)c\b",
    re.I | re.A,
)


def skills_in(text: str) -> list[str]:
    return SKILLS.found_in(_NO_SKILL.sub(" ", text))


@lru_cache(maxsize=4096)
def proof_of(skill: str, skills: tuple[str, ...]) -> str | None:
    """The one of `skills` that is `skill` or implies it, as MySQL does SQL."""
    owned = {folded(name): each for each in skills for name in (*skills_in(each), each)}
    return next((owned[name] for name in map(folded, SKILLS.widened(skill)) if name in owned), None)
