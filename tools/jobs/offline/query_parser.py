"""Reading a search out of keywords or a plain sentence: `/jobs WORDS`, and a tool's `query`.

Each step takes what it understands out of the text. What is left, less the filler, is keywords.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from tools.errors import ToolError
from tools.jobs.finding.criteria import SYNONYMS, Criteria, Keyword, is_among, kind_of
from tools.jobs.finding.finder import Barred, Finder
from tools.jobs.offline import texts
from tools.jobs.offline.filters import Text, distinct, take_filters, take_flags
from tools.jobs.search.dialogue import Mode
from tools.jobs.vocabulary import folded
from tools.reply import Reply
from tools.store.text_index import terms as index_terms

MAX_QUERY_CHARS = 200
_OR = "|"
_BY_WORD = ("places", "keywords", "job_types", "company_types", "tracks", "excluded")

_MORE = r"换一?[批组]|再来一?[批页点些]|下一[页批]|更多|^继续|^还有(?:吗|呢|别的)|^more\b|^next\b"
_FOLLOW_UP = r"^那|^还是|^.{1,7}呢\W*$|换[成到]|改成|^只[看要]|再加|加上"
_FILTER_NAMES = {
    "城市|地点|地区": ("places",),
    "学历": ("degree",),
    "届别|届数": ("years",),
    "薪资|工资": ("min_pay", "max_pay"),
    "公司性质": ("company_types",),
    "类型": ("job_types",),
}
_LIFTED = r"(?:不限|去掉)(?:{0})(?:条件|限制|要求)?|(?:{0})(?:不限|无所谓|都行)"
_CLAUSE = r"[^\s,;。!?]+"
_REFUSAL = r"不要(?![求了])|不想[要去做进]?|不考虑(?!了)|不接受|不[看去做是]|排除|除了"
_SHORT_REFUSAL = r"(?<![双除])(?:非|不用?)(?=外包|加班|出差|笔试|[国外民]企|实习|北京)"
_REFUSED = (
    rf"(?:{_REFUSAL})(?::| ) ?([^,;。!?]+?)(?=[,;。!?]|$|不要)"  # 不要 外包 销售
    rf"|(?:{_REFUSAL}|\b(?:no|not) |(?<!\S)-|{_SHORT_REFUSAL})"
    rf"({_CLAUSE}?)(?:[以之]外|(?=[\s,;。!?]|$|的.|想|只|不要))"
    rf"|({_CLAUSE}?)(?:就算了|除外|不要了?|不考虑了?|去掉)(?=[,;。!]|$)"
    r"|([^\s,;。!?想找去在的除了]+)[以之]外(?![包企资贸语])"
)
_NEGATION = re.compile("[不没勿]|(?<![识性类级鉴特])别(?!墅)")
_PARTICLES = "的了吗呢吧啊呀嘛么没"
_EDGE_FILLERS = _PARTICLES + "我你想要找搜查看有在招去做当投给把个份些那这都也还就和与及是岗啥再只"


@dataclass(frozen=True)
class Request:
    criteria: Criteria
    lifted: tuple[str, ...] = ()  # filters, by name, that are to go
    dropped: Criteria = field(default_factory=Criteria)  # 去掉外包
    accepted: Criteria = field(default_factory=Criteria)  # 杭州也行
    mode: Mode = "new"
    adds: bool = False  # its places and keywords join the earlier ones
    doubtful: tuple[str, ...] = ()  # keywords that may be mere scraps of a sentence
    unread: tuple[str, ...] = ()  # words not understood, which may reverse the meaning
    ignored: tuple[str, ...] = ()  # scraps that no job mentions

    @property
    def barred(self) -> Barred | None:
        """学历不限 sets the profile's degree aside too."""
        return "keep" if {"degree", "years"} & {*self.lifted} else None

    def explaining(self, reply: Reply) -> Reply:
        ignored = texts.IGNORED.format("”“".join(self.ignored)) if self.ignored else ""
        return replace(reply, text=ignored + reply.text)

    def applied_to(self, earlier: Criteria) -> Criteria:
        """去掉 lifts what the search asks for, and excludes anything else."""
        dropped = self.dropped
        gone = [name for name, value in dropped.stated().items() if name not in _BY_WORD and value]
        unwanted = tuple(word for word in dropped.names() if not is_among(word, earlier.names()))
        kept = earlier.without(*self.lifted, *gone).without_words(
            *dropped.names(), *dropped.excluded
        )
        asked = replace(self.criteria, excluded=(*self.criteria.excluded, *unwanted))
        changed = kept.widened_by(self.accepted).changed_by(asked)
        if not self.adds:
            return changed
        wider = kept.widened_by(asked)
        further = (each for each in asked.keywords if each[0] not in wider.words())
        places = distinct([*kept.places, *changed.places])
        return replace(changed, places=places, keywords=distinct([*wider.keywords, *further]))


async def read_query(said: str, now: datetime, finder: Finder) -> Request:
    """The request that the words make, or ToolError if some of them are in doubt."""
    request = await read_against(said, now, finder)
    if len(tidy(said)) > MAX_QUERY_CHARS:
        raise ToolError(texts.TOO_LONG.format(MAX_QUERY_CHARS))
    if request.unread:
        raise ToolError(texts.UNREAD.format("”“".join(request.unread)))
    return request


async def read_against(said: str, now: datetime, finder: Finder) -> Request:
    """Read the words, asking the catalogue whether a doubtful one is a name, such as 青岛啤酒."""
    request = read_request(said, now)
    if not request.doubtful:
        return request
    cut = [chunk for chunk in _plain(said).split() if any(w in chunk for w in request.doubtful)]
    names = [name for name in cut if await finder.has_heading(Criteria(keywords=((name,),)))]
    request = read_request(said, now, names)
    scraps = await finder.unmentioned(request.doubtful)
    if not (rest := request.criteria.without_words(*scraps)).keywords:
        return request
    return replace(request, criteria=rest, ignored=tuple(scraps))


def read_request(said: str, now: datetime, names: Collection[str] = ()) -> Request:
    """Read the words with no catalogue. `names` are taken as keywords, unparsed."""
    plain = _plain(said)
    text = Text(" ".join(chunk for chunk in plain.split() if chunk not in names))
    more = bool(text.take(_MORE))
    named = (fields for words, fields in _FILTER_NAMES.items() if text.take(_LIFTED.format(words)))
    lifted = [name for fields in named for name in fields]
    dropped, accepted = (
        _read(_inside(text.take(clause)), now)[0]
        for clause in (rf"去掉 ?({_CLAUSE})", rf"({_CLAUSE}?)也(?:行|可以)")
    )
    criteria, unread = _read(text, now)
    unknown = [word for word in criteria.words() if word not in SYNONYMS]
    doubtful = tuple(word for word in unknown if word not in _chunks(plain))
    unread += (w for w in unknown if _NEGATION.search(w) and (w in doubtful or len(w) == 1))
    criteria = replace(criteria, keywords=distinct([*((n,) for n in names), *criteria.keywords]))
    only_refuses = criteria.excluded and not criteria.without("excluded")
    follows_up = lifted or dropped or accepted or only_refuses or re.search(_FOLLOW_UP, plain)
    return Request(
        criteria,
        tuple(lifted),
        dropped,
        accepted,
        "more" if more else "refine" if follows_up else "new",
        adds=bool(re.search("再加|加上", plain) or ("只看" in plain and unknown)),
        doubtful=doubtful,
        unread=tuple(unread),
    )


def _read(text: Text, now: datetime) -> tuple[Criteria, list[str]]:
    """The criteria, and the refusals that no filter can honour, such as 不要硕士."""
    flags: dict[str, Any] = dict.fromkeys(take_flags(text), True)
    refusals = text.take(_REFUSED)
    refused = _read(_inside(refusals), now)[0] if refusals else Criteria()
    # With `{}` for each known word, 宁德时代 is no city and 实习僧 no internship.
    plain = re.sub("[{}]", " ", text.rest)
    text.rest = SYNONYMS.pattern.sub("{}", plain)
    criteria = take_filters(text, now)
    keywords = _keywords(text.rest.format(*SYNONYMS.pattern.findall(plain)))
    is_honoured = bool(refused) and not refused.without(*_BY_WORD[:-1], "max_pay")  # 8千以下的不要
    is_apart = any(match[1] for match in refusals)
    if is_apart and refused.places and refused.keywords:  # 不要 外包 上海 may want 上海
        is_honoured = False
    floor, excluded = refused.max_pay or criteria.min_pay, distinct(refused.names())
    criteria = replace(criteria, **flags, keywords=keywords, excluded=excluded, min_pay=floor)
    return criteria, [] if is_honoured else [match[0] for match in refusals]


def tidy(said: str) -> str:
    """The text with single spaces, cut one character past the limit so that excess still shows."""
    return " ".join(said.split())[: MAX_QUERY_CHARS + 1]


def _plain(said: str) -> str:
    return folded(tidy(said))[:MAX_QUERY_CHARS]


def _chunks(plain: str) -> list[str]:
    return re.split(r"[\s,|/、]+", plain)


def _inside(clauses: list[re.Match[str]]) -> Text:
    return Text(" ".join("".join(match.groups("")) for match in clauses))


def _keywords(rest: str) -> tuple[Keyword, ...]:
    any_will_do = bool(re.search("都(?:行|可以|看看)", rest))
    keywords: list[list[str]] = []
    joined = False
    for word in _words(rest):
        if word == _OR:
            joined = True
            continue
        if keywords and (joined or any_will_do):
            keywords[-1].append(word)
        else:
            keywords.append([word])
        joined = False
    return distinct(map(distinct, keywords))


def _words(rest: str) -> Iterator[str]:
    """Known words, and whatever lies between them and is no filler."""
    position, previous = 0, ""
    for match in SYNONYMS.pattern.finditer(rest):
        between = rest[position : match.start()]
        yield from _unknown_words(between, is_whole=False)
        # 后端开发 asks for no more than 后端, and a title may well leave 开发 out.
        follows_role = previous and not between.strip() and kind_of(previous) == "role"
        if not (follows_role and SYNONYMS.name(match[0]) == "开发"):
            yield match[0]
        position, previous = match.end(), match[0]
    yield from _unknown_words(rest[position:], is_whole=not previous)


def _unknown_words(text: str, *, is_whole: bool) -> Iterator[str]:
    marked = re.sub(
        r"或者?|[/、|]|\bor\b|^[和与]|[和与]$|(?<=\w\w)[和与](?=\w\w)", f" {_OR} ", text
    )
    for piece in re.findall(
        r"[\w+#.]+|\|", re.sub(r"(?<=\w\w)的", " ", _fillers().sub(" ", marked))
    ):
        word = _trimmed(piece)
        # One Chinese character is a scrap of the sentence, unless it is all that was said.
        is_scrap = len(word) == 1 and not word.isascii() and not (is_whole and word == text)
        if word == _OR or _NEGATION.search(word) or (index_terms(word) and not is_scrap):
            yield word


def _trimmed(piece: str) -> str:
    """Without filler at its ends, though 联想 and 有赞 stay whole."""
    core = piece.strip(_EDGE_FILLERS + ".")
    bare = piece.strip(_PARTICLES)
    if len(core) == 1 and not core.isascii() and len(bare) == 2:
        return bare
    return core.removesuffix("区") if len(core) > 2 else core


@cache
def _fillers() -> re.Pattern[str]:
    words = files(__package__).joinpath("fillers.txt").read_text("utf-8").split()
    words.sort(key=len, reverse=True)
    latin = "|".join(word for word in words if word.isascii())
    chinese = "|".join(word for word in words if not word.isascii())
    return re.compile(rf"{chinese}|(?<![a-z])(?:{latin})(?![a-z])")
