"""The tracker's plain sentences, for when there is no model. Each stands for a command.

A message changes something only if every clause of it is understood.
"""

import re
import unicodedata
from collections.abc import Awaitable, Callable
from functools import partial

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.coach.commands import brief_command, calendar_command, funnel_command
from tools.jobs.finding.criteria import SYNONYMS, kind_of
from tools.jobs.offline.positions import positions_in
from tools.jobs.offline.search import MAX_MESSAGE_CHARS
from tools.jobs.tracker import applications, texts
from tools.jobs.tracker.application import ANY_ROUND
from tools.jobs.tracker.commands import (
    applications_command,
    applied_command,
    event_command,
    notes_command,
    plan_command,
    plans_command,
    progress_command,
    remind_command,
    save_command,
    signed_command,
    today_command,
    together,
)
from tools.jobs.tracker.names import same_company
from tools.reply import Choice, Reply
from tools.text import NUMERALS
from tools.undo_log import read_rows, undo_command
from tools.when import split_time

Command = Callable[[ToolContext, str], Awaitable[Reply]]
Call = tuple[Command, str]

_CALL_ME = "(?:请|麻烦|记得)?(?:提醒一?下?我|叫我|喊我)(?:一下|一声)?"
_LEAD = rf"(?:提前|提?早)([\d.半两个{NUMERALS}]{{1,5}}(?:小时|分钟|天|刻钟))"
_RECORDS = "我?的?(?:投递|日程)(?:记录)?"
_WHAT_TODAY = "我?今[天日]我?[该要有的]?(?:[干做](?:啥|什么)|(?:什么|啥)?(?:安排|待办|日程))"
_NEW_TIME = f"((?:[改挪][到成]|推迟|提前).*[点半分天日号间时钟{NUMERALS}0-9])吧?"
_CHANGES: dict[str, Call] = {
    "撤销(?:一下)?|undo": (undo_command, ""),
    f"把?({ANY_ROUND})?(?:时间)?{_NEW_TIME}": (plan_command, "{0} 改到 {1}"),
    f"(?:改成)?{_LEAD}{_CALL_ME}吧?": (plan_command, "提醒 {0}"),
    "(?:取消|关掉)(.+?)(?:的|那个)?提醒": (plan_command, "{0} 提醒 不提醒"),
    "我?刚面完,(问了.+)": (notes_command, "- {0}"),
    f"(每天.{{0,6}})告诉我{_WHAT_TODAY}": (brief_command, "{0}"),
    "同步到(?:手机)?日历": (calendar_command, ""),
}
_QUESTIONS: dict[str, Call] = {
    _WHAT_TODAY: (today_command, ""),
    "我?([今明后这本下周].{0,3}?)?我?(?:有?(?:哪些|什么|啥)|的)(?:提醒|日程|安排)": (
        plans_command,
        "{0}",
    ),
    "我?都?投[了过](?:哪些|多少|几)[个家]?(?:公司|岗位)?": (applications_command, ""),
    "我?的?投递(?:记录|情况)|我的(?:进度|投递)": (applications_command, ""),
    "我?收藏[了过]哪些(?:岗位)?|我的收藏": (applications_command, "收藏"),
    f"把?{_RECORDS}导[出成].{{0,7}}|导出{_RECORDS}": (applications_command, "导出"),
    "我投[得的](?:怎么|咋)样": (funnel_command, ""),
}
_DAY = "今天|昨天|前天"
_APPLYING = (
    rf"我?(?P<day>{_DAY})?(?:刚刚?|已经|[也还又])?(?:投递?了|(?P<saved>(?:帮我)?收藏))(?P<what>.+)",
    rf"把?(?P<what>.+?)我?[也都先]?是?(?P<day>{_DAY})?(?:刚刚?|已经)?"
    r"(?:投递?[了的]|(?P<saved>收藏)(?:一?下|了)?)",
)
_POSITIONS = rf"(?:(?:第(?:\d\d?|[{NUMERALS}])个?|\d\d?号)[和、 ]?){{1,10}}"
_OUTCOMES = {
    f"(.+?)([{NUMERALS}]面)?(?:挂|凉|寄|被拒)了": "{0} {1}被拒",
    f"(.+?)进([{NUMERALS}]面)了": "{0} {1}",
    "(.*?)被捞了": "{0} 已投递 被捞",
    "(.*?)oc了(?:,(.+前)[答回]复)?": "{0} 口头offer {1}",
    "(.+?)[给发]offer了(?:,(.+前)[答回]复)?": "{0} offer {1}",
}
_DOUBT = re.compile(r"不要|不用|别|没|取消|关掉|吗|么|\?|就[提叫喊]")


async def answer_plainly(ctx: ToolContext) -> Reply | None:
    text = unicodedata.normalize("NFKC", ctx.message.text).strip(" 。!~")
    if len(text) > MAX_MESSAGE_CHARS or ctx.message.attachments:
        return None
    known = [each.post.company for each in await read_rows(ctx, applications.load)]
    replies = []
    for command, argument in meant(text, known):
        try:
            replies.append(await command(ctx, argument))
        except ToolError as error:  # the clauses before it stand, and must be told
            return together([*replies, Reply(str(error))])
    return together(replies) if replies else _offer_to_record(text)


def meant(text: str, known: list[str]) -> list[Call]:
    """The commands that say the same, given the companies on record. Empty if in doubt."""
    for table, words in ((_CHANGES, text), (_QUESTIONS, text.rstrip("?呢"))):
        for pattern, (command, argument) in table.items():
            if said := re.fullmatch(pattern, words, re.I):
                return [(command, argument.format(*said.groups("")))]
    if whole := _outcome(text, known) or _appointment(text, known):
        return [whole]
    calls = [
        _applied(each, known) or _outcome(each, known) for each in re.split(",(?:还有)?", text)
    ]
    return [call for call in calls if call] if all(calls) else []


def _appointment(text: str, known: list[str]) -> Call | None:
    lead, is_asked = re.search(_LEAD, text), re.search(_CALL_ME, text)
    found = split_time(re.sub(f"{_LEAD}|{_CALL_ME}", " ", text))
    if found is None or _DOUBT.search(text) or split_time(found[1]):
        return None
    when, what = found[0], found[1].strip(" ,。")
    round_ = re.fullmatch(f"(?:我?有个?)?(.*?)的? ?({ANY_ROUND})", what, re.I)
    post = _post(round_[1], known) if round_ else None
    if round_ and post is not None:
        what = f"{post} {round_[2]}"
    elif not (lead and is_asked):
        return (remind_command, f"{when} {what}") if is_asked else None
    return partial(event_command, leads=lead and [lead[1]]), f"{when} {what}"


def _applied(clause: str, known: list[str]) -> Call | None:
    for said in filter(None, (re.fullmatch(pattern, clause) for pattern in _APPLYING)):
        if re.fullmatch(f"{_POSITIONS}|这个", said["what"]):
            which: str | None = " ".join(map(str, positions_in(said["what"])))
        else:
            which = _post(said["what"], known)
        if which is not None and said["saved"]:
            return save_command, which
        if which is not None and (which or not said["day"]):
            return applied_command, f"{which} {said['day'] or ''}"
    return None


def _outcome(clause: str, known: list[str]) -> Call | None:
    said = re.fullmatch("我?签了(.*)", clause)
    if said and (post := _post(said[1], known)) is not None:
        return signed_command, post
    for pattern, argument in _OUTCOMES.items():
        said = re.fullmatch(pattern, clause, re.I)
        if said and (post := _post(said[1].strip(), known)) is not None:
            return progress_command, argument.format(post, *said.groups("")[1:])
    return None


def _post(words: str, known: list[str]) -> str | None:
    """The words as `公司 岗位`. None unless they are a known company and at most a known role."""
    for cut in range(len(words), 1, -1):
        company, title = words[:cut], words[cut:].strip("的 ")
        candidates = (name for name in known if company in name)
        if kind_of(company) == "employer" or any(same_company(company, c) for c in candidates):
            roles = SYNONYMS.pattern.findall(title.lower())
            rest = re.sub("实习生?|岗位?| ", "", SYNONYMS.pattern.sub("", title.lower()))
            is_role = not rest and all(kind_of(role) == "role" for role in roles)
            return f"{company} {title}" if is_role else None
    return None if words else ""


def _offer_to_record(text: str) -> Reply | None:
    """For 我投了 with an unknown company: show the command, for the user to check its split."""
    if said := re.fullmatch(r"我?刚?投了([^,?吗]{2,30})", text):
        command = f"/applied {said[1].replace('的', ' ', 1)}"
        return Reply(texts.NOT_RECORDED.format(command), [Choice(texts.RECORD_IT, command)])
    return None
