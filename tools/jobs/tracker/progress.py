"""Reading progress with no model: 第二个我投了, 字节三面挂了, oc了，11月5号前答复.

A message is recorded only if every clause of it is understood.
"""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.last_list import positions_in
from tools.jobs.search.criteria import SYNONYMS, kind_of
from tools.jobs.tracker import applications, texts
from tools.jobs.tracker.application import (
    APPLIED,
    INTERVIEW,
    OFFER,
    REJECTED,
    VERBAL_OFFER,
    Stage,
)
from tools.jobs.tracker.recording import track_application, update_application
from tools.text import NUMERALS
from tools.undo_log import read_rows

_Entry = Callable[..., Awaitable[str | list[str]]]

_DAY = "今天|昨天|前天"
_APPLYING = (
    rf"我?(?P<day>{_DAY})?(?:刚刚?|已经|[也还又])?(?:投递?了|(?P<saved>(?:帮我)?收藏))(?P<what>.+)",
    rf"把?(?P<what>.+?)我?[也都]?是?(?P<day>{_DAY})?(?:刚刚?|已经)?"
    r"(?:投递?[了的]|(?P<saved>收藏)(?:一?下|了)?)",
)
_POSITIONS = rf"(?:(?:第[\d{NUMERALS}]+个?|\d+号)[和、 ]?)+"
_ROUND = rf"(?P<round>[{NUMERALS}])面"
_OUTCOMES: dict[Stage, str] = {
    REJECTED: f"(?:{_ROUND})?(?:挂|凉|寄|被拒)了",
    INTERVIEW: f"进{_ROUND}了",
    APPLIED: "被捞了",
    VERBAL_OFFER: "oc了",
    OFFER: "[给发]offer了",
}
_POST_FORM = re.compile("(?:实习生?|岗位?| )*")
_REPLY_BY = re.compile(",(.+前)(?:答复|回复)$")


async def record_plainly(ctx: ToolContext, text: str) -> list[str]:
    known = [each.post.company for each in await read_rows(ctx, applications.load)]
    entries = [_outcome(text, known)]
    if not entries[0]:
        clauses = re.split(",(?:还有)?", text)
        entries = [_applied(clause, known) or _outcome(clause, known) for clause in clauses]
    lines: list[str] = []
    for entry in (entry for each in entries for entry in each) if all(entries) else ():
        try:
            said = await entry(ctx)
        except ToolError as error:  # the clauses before it stand, and must be told
            return [*lines, str(error)]
        lines += [said] if isinstance(said, str) else said
    return lines


def _applied(clause: str, known: list[str]) -> list[_Entry]:
    for pattern in _APPLYING:
        if said := re.fullmatch(pattern, clause):
            track = partial(
                track_application, only_saved=bool(said["saved"]), applied_on=said["day"] or ""
            )
            if said["what"] == "这个":
                return [track]
            if re.fullmatch(_POSITIONS, said["what"]):
                return [partial(track, position=each) for each in positions_in(said["what"])]
            if post := _post(said["what"], known):
                return [partial(track, company=post[0], title=post[1])]
    return []


def _outcome(clause: str, known: list[str]) -> list[_Entry]:
    due = _REPLY_BY.search(clause)
    for stage, words in _OUTCOMES.items():
        said = re.fullmatch(f"(?P<what>.*?) ?{words}", _REPLY_BY.sub("", clause), re.I)
        # A bare 凉了 can be about anything.
        if not said or not (said["what"] or stage in (APPLIED, VERBAL_OFFER)):
            continue
        if post := _post(said["what"], known) if said["what"] else ("", ""):
            numeral = said.groupdict().get("round")
            update = partial(
                update_application,
                company=post[0],
                title=post[1],
                stage=stage,
                round=NUMERALS.index(numeral) + 1 if numeral else None,
                reply_by=due[1] if due else "",
                note=texts.CALLED_BACK if stage == APPLIED else "",
            )
            return [update]
    return []


def _post(words: str, known: list[str]) -> tuple[str, str] | None:
    """A company that is on record or well known, and then nothing but the name of a role."""
    for cut in range(len(words), 1, -1):
        company, title = words[:cut], words[cut:].strip("的 ")
        if company in known or kind_of(company) == "employer":
            roles = SYNONYMS.pattern.findall(title.lower())
            rest = SYNONYMS.pattern.sub("", title.lower())
            is_role = all(kind_of(role) == "role" for role in roles) and _POST_FORM.fullmatch(rest)
            return (company, title) if is_role else None
    return None
