"""How far a user's applications got, by stage and by kind of job."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from anyio import to_thread

from tools.context import ToolContext
from tools.jobs.coach import texts
from tools.jobs.coach.picture import bars
from tools.jobs.finding.criteria import SYNONYMS, kind_of
from tools.jobs.tracker import applications, events
from tools.jobs.tracker import texts as tracker_texts
from tools.jobs.tracker.application import (
    INTERVIEW,
    OFFERED,
    REJECTED,
    SAVED,
    UNDER_WAY,
    Application,
)
from tools.jobs.tracker.names import bare_title
from tools.jobs.tracker.reviewing import silent
from tools.reply import Choice, Reply
from tools.store.files import Files
from tools.text import shortened
from tools.tool import tool
from tools.undo_log import read_rows

KINDS_SHOWN = 6
FEW = 10  # applications, below which rates say little

_ANY_ENGINEER = "开发"
_TEST, _INTERVIEW, _OFFER = 1, 2, 3  # places in texts.LEVELS
_DEPTHS = {"测评": _TEST, "笔试": _TEST, INTERVIEW: _INTERVIEW} | dict.fromkeys(OFFERED, _OFFER)


@tool(timeout=30, max_calls=1)
async def funnel(ctx: ToolContext) -> Reply:
    """投递漏斗：各环节走到了多少，按岗位类别分开，附图。"""
    known, planned = await read_rows(ctx, lambda rows: (applications.load(rows), events.load(rows)))
    made = [each for each in known if each.stage != SAVED]
    if not made:
        return Reply(tracker_texts.NO_APPLICATIONS)
    standing: dict[str, int] = {
        "进行中": sum(each.stage in UNDER_WAY for each in made),
        "没动静": len(silent(made, planned, ctx.now().date())),
        **Counter(str(each.stage) for each in known if each.stage not in UNDER_WAY),
    }
    lists = {name: count for name, count in standing.items() if count}
    reached = _reached(made)
    if ctx.channel.shows_images:
        picture = await to_thread.run_sync(bars, reached)
        ctx.chat.attach(await ctx.mine(Files).save(texts.PICTURE_NAME, picture, "image"))
    levels = [texts.LEVEL.format(name, n, n / len(made)) for name, n in reached.items()]
    now = texts.STANDING.format("、".join(f"{name} {count}" for name, count in lists.items()))
    parts = [
        "\n".join([texts.FUNNEL, *levels]),
        "\n".join([texts.BY_KIND, *_by_kind(made)]),
        "\n".join(filter(None, [now, _rejections(made), texts.TOO_FEW * (len(made) < FEW)])),
    ]
    return Reply("\n\n".join(parts), [Choice(name, f"/applications {name}") for name in lists])


def _kind_of_job(title: str) -> str:
    """The last role that the title names, in its usual word, or else the title itself."""
    roles = [word for word in SYNONYMS.found_in(title) if kind_of(word) == "role"]
    roles = [role for role in roles if role != _ANY_ENGINEER] or roles
    return roles[-1] if roles else shortened(bare_title(title), 12) or texts.NO_KIND


def _depth(application: Application) -> int:
    return max(_DEPTHS.get(step.stage, 0) for step in application.history)


def _reached(made: Sequence[Application]) -> dict[str, int]:
    return {
        name: sum(_has_reached(each, level) for each in made)
        for level, name in enumerate(texts.LEVELS)
    }


def _has_reached(application: Application, level: int) -> bool:
    """An offer implies an interview, but many employers set no test."""
    if level == _TEST:
        return any(_DEPTHS.get(step.stage) == _TEST for step in application.history)
    return _depth(application) >= level


def _by_kind(made: Sequence[Application]) -> list[str]:
    kinds = defaultdict(list)
    for each in made:
        kinds[_kind_of_job(each.post.title)].append(each)
    largest = sorted(kinds.items(), key=lambda pair: -len(pair[1]))
    rest = [each for _, group in largest[KINDS_SHOWN:] for each in group]
    groups = [*largest[:KINDS_SHOWN], *[(texts.OTHER_KINDS, rest)] * bool(rest)]
    return [f"{kind}：{' → '.join(map(str, _reached(group).values()))}" for kind, group in groups]


def _rejections(made: Sequence[Application]) -> str:
    where = Counter(_depth(each) for each in made if each.stage == REJECTED)
    spelled = "、".join(f"{texts.REJECTED_AT[depth]} {where[depth]}" for depth in sorted(where))
    return spelled and texts.REJECTIONS.format(spelled)
