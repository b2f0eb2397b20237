"""The skills and certificates that code can recognise in a résumé or a job."""

import re
from functools import lru_cache

from tools.jobs.vocabulary import Vocabulary, folded

SKILLS = Vocabulary(__package__, "skills.txt")

_NO_SKILL = re.compile(
    r"https?://\S+|(?<![\w.+-])[\w.+-]+@[a-z\d.-]+|(?<![a-z])c ?[端轮类座栋区]|(?:b2|to ?)c\b",
    re.I | re.A,
)
_NOT_HELD = re.compile(
    r"[^\n，,、；;。]{0,12}(?:[备在拟待]考|准备|未通过|科目|事务所|candidate)[^\n，,、；;。]{0,12}",
    re.I,
)


def skills_in(text: str) -> list[str]:
    return SKILLS.found_in(_NO_SKILL.sub(" ", text))


def skills_held(text: str) -> list[str]:
    """Those named, less a certificate that is only being studied for, as in 正在备考CPA."""
    held = skills_in(_NOT_HELD.sub(" ", text))
    return [s for s in skills_in(text) if s in held or SKILLS.section(s) != "certificate"]


@lru_cache(maxsize=4096)
def proof_of(skill: str, skills: tuple[str, ...]) -> str | None:
    """The one of `skills` that is `skill` or implies it, as MySQL does SQL."""
    owned = {folded(name): each for each in skills for name in (*skills_in(each), each)}
    return next((owned[name] for name in map(folded, SKILLS.widened(skill)) if name in owned), None)
