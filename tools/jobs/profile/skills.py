"""The skills and certificates that code can recognise in a résumé or a job."""

import re
from functools import lru_cache

from tools.jobs.vocabulary import Vocabulary, folded

SKILLS = Vocabulary(__package__, "skills.txt")
ANY_ONE = re.compile(r"或|至少|任[一意]|之一|一[种门]|\bor\b")

_NO_SKILL = re.compile(
    r"https?://\S+|(?<![\w.+-])[\w.+-]+@[a-z\d.-]+|(?<![a-z])c ?[端轮类座栋区]|(?:b2|to ?)c\b",
    re.I | re.A,
)


def skills_in(text: str) -> list[str]:
    return SKILLS.found_in(_NO_SKILL.sub(" ", text))


def skills_needed(text: str, owned: tuple[str, ...]) -> list[str]:
    """Those that a job names, less the alternatives to one that is owned: Java或C++."""

    def settled(clause: str) -> str:
        named = skills_in(clause) if ANY_ONE.search(clause) else []
        return " ".join(skill for skill in named if proof_of(skill, owned)) or clause

    return skills_in("\n".join(map(settled, re.split(r"[\n；;。，]", text))))


@lru_cache(maxsize=4096)
def proof_of(skill: str, skills: tuple[str, ...]) -> str | None:
    """The one of `skills` that is `skill` or implies it, as MySQL does SQL."""
    owned = {folded(each): each for each in skills}
    return next((owned[name] for name in map(folded, SKILLS.widened(skill)) if name in owned), None)
