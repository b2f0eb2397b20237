"""What a header says that its column holds. The spellings are in `headers.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from tools.jobs.normalise import places

MAX_HEADER_CHARS = 60
WRAPPERS = ("name", "text", "label", "value")  # keys that only wrap their parent's value

_ASIDE = re.compile(r"[(\[【].*?[)\]】]")
_PREFIX = re.compile(r"^(?:job|position|recruit|职位|岗位|招聘)")
_JOINT = re.compile("[/／&+·、及与-]")
_NAMING = {"company", "title", "office"}
# Roles that a list of jobs has, and a menu or a list of news does not.
DETAILS = {"cities", "salary", "pay_min", "degree", "deadline", "graduation_years", "experience"}
DETAILS |= {"diploma", "exam_place"}
_SUPPORTING = {"url", "links", "announcement", "job_types", "referral_code", "code", "description"}
_OPTIONS = {
    "degree": re.compile(
        r"\w{0,4}?(?:中专|高中|大专|[专本]科|[硕博]士|研究生)+(?:学历)?(?:[(（]?[及含]?[)）]?以上[)）]?)?(?:学历)?"
    ),
    "job_types": re.compile(r"[校社秋春]招|校园招聘|社会招聘|(?:暑期|日常)?实习生?"),
    "graduation_years": re.compile(r"(?:20)?\d\d届"),
}


class Meaning(NamedTuple):
    rank: int  # lower is more certain
    role: str


@lru_cache(maxsize=4096)
def meaning(header: str) -> Meaning | None:
    """A header of two levels, or a path into JSON, has its parts joined by dots."""
    if not header or len(header) > MAX_HEADER_CHARS:
        return None
    pattern, names = _vocabulary()
    if joint_roles(header):
        return Meaning(len(names), "title")
    plain = unicodedata.normalize("NFKC", header).lower()
    *_, parent, last = ["", *(_ASIDE.sub("", plain) or plain).split(".")]
    spellings = [parent + last, last, _PREFIX.sub("", last)]
    if not parent.isascii():
        spellings.append(parent)
    # 岗位/Position and 公司 Company say the same thing twice.
    if not last.isascii():
        spellings += [*re.split(r"[/&|、\n]", last), re.sub(r"[a-z]", "", last)]
    elif "/" in last:
        spellings += last.split("/")
    for doubt, spelling in enumerate(spellings):
        if (match := pattern.fullmatch(re.sub(r"[\W_]", "", spelling))) and match.lastgroup:
            entry = int(match.lastgroup[1:])
            return Meaning(doubt * len(names) + entry, names[entry])
    return None


@lru_cache(maxsize=4096)
def joint_roles(header: str) -> tuple[str, ...]:
    """The roles, in order, of a column such as 公司/岗位 that names both. Otherwise none."""
    parts = _JOINT.split(header)
    found = [meaning(part) for part in parts] if len(parts) > 1 and "." not in header else []
    named = tuple(each.role if each else "note" for each in found)
    return named if named.count("company") == named.count("title") == 1 else ()


@lru_cache(maxsize=4096)
def option(header: str) -> tuple[str, str] | None:
    """The field and the value that a tick stands for, under a header such as 学历.本科及以上."""
    value = "".join(header[:MAX_HEADER_CHARS].rpartition(".")[2].split())
    field = next((field for field, words in _OPTIONS.items() if words.fullmatch(value)), None)
    field = field or ("cities" if places.is_city(value) else None)
    return (field, value) if field else None


def roles(headers: Iterable[str]) -> set[str]:
    return {found.role for found in map(meaning, headers) if found}


def suggest_jobs(found: set[str]) -> bool:
    """Whether columns of these roles make a list of jobs. Menus have names and links too."""
    if found & {"company", "title"}:
        return len(found & (_NAMING | DETAILS | _SUPPORTING | {"name"})) > 1
    if found >= {"announcement", "written"}:
        return True
    return bool(found & {"name", "office", "announcement"} and found & DETAILS)


@cache
def _vocabulary() -> tuple[re.Pattern[str], list[str]]:
    entries = tomllib.loads(files(__package__).joinpath("headers.toml").read_text("utf-8"))["roles"]
    pattern = "|".join(f"(?P<r{rank}>{spellings})" for rank, (_, spellings) in enumerate(entries))
    return re.compile(pattern), [role for role, _ in entries]
