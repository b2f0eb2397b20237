"""The passages that best answer a question. The index finds candidates, and BM25 ranks them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import PurePosixPath

from sqlalchemy import Connection, bindparam, func, select

from tools.knowledge.shelf import label_of
from tools.knowledge.splitting import WITHIN
from tools.knowledge.tables import documents, passage_text, passages
from tools.knowledge.wording import Clue, Question, folded, read_question
from tools.store.text_index import Match, Zone, all_of, any_of, having, labelled

MAX_CLUES, MAX_COMMON = 16, 4
MAX_HITS = 100  # read for one clue; one that has more is common
MAX_REMEMBERED = 1000
CANDIDATES, FINALISTS, SHOWN = 40, 10, 3
# What a mention counts for in the passage's own heading, and in one above it. In the text it is 1.
IN_HEADING, ABOVE = 4, 2
SATURATION, USUAL_CHARS = 1.5, 200
CHARACTER = 0.2  # the weight of a single one
# How much of a question's subject the best passage must hold to be shown, and to be trusted.
RELATED, SURE = 0.25, 0.5
MANY_WORDS = 3  # a passage with this many of the question's thesaurus words is shown anyway

_YEAR = re.compile(r"(?<!\d)20\d\d(?=\s*(?:年|届|级|学年))")
_OF_AGENT = documents.c.agent == bindparam("agent")
# The number of passages comes first. The three values together change with any edit of the shelf.
_STATE = select(
    func.sum(documents.c.passages).filter(documents.c.live),
    func.max(documents.c.id).filter(documents.c.live),
    func.count(),
).where(_OF_AGENT)
_IDS = select(passages.c.id)
_READ = (
    select(documents.c.name, passages.c.section, passages.c.text)
    .join_from(passages, documents, documents.c.id == passages.c.document)
    .where(passages.c.id.in_(bindparam("ids", expanding=True)), _OF_AGENT, documents.c.live)
    .order_by(passages.c.id)
)


@dataclass(frozen=True)
class Hit:
    document: str
    section: str
    text: str


@dataclass(frozen=True)
class Found:
    hits: Sequence[Hit] = ()  # the best first
    is_sure: bool = False  # else they only touch on the question


class Postings:
    """A cache of the newest passages that hold some clues, since many questions share words."""

    def __init__(self) -> None:
        self._known: dict[object, list[int]] = {}

    def of(self, connection: Connection, agent: str, state: object, *matches: Match) -> list[int]:
        if (ids := self._known.get(key := (agent, state, matches))) is None:
            if len(self._known) >= MAX_REMEMBERED:
                self._known.clear()
            theirs = all_of([labelled(label_of(agent)), *matches])
            ids = [row[0] for row in passage_text.newest(connection, theirs, _IDS, MAX_HITS)]
            self._known[key] = ids
        return ids


def search(connection: Connection, agent: str, asked: str, postings: Postings) -> Found:
    question, state = read_question(asked), connection.execute(_STATE, {"agent": agent}).one()
    if not (question.clues and state[0]):
        return Found()
    holding = partial(postings.of, connection, agent, tuple(state))
    rarity, ids = _candidates(holding, question, total=state[0])
    rows = connection.execute(_READ, {"agent": agent, "ids": ids})
    read = [_Candidate(Hit(*row)) for row in rows]
    singles = (Clue((character,), frozenset(), CHARACTER) for character in question.characters)
    for clue in (*singles, *(clue for clue in question.clues if clue.is_minor)):
        rarity[clue] = _rarity(sum(clue.spellings[0] in each.whole for each in read), len(read))
    read.sort(key=lambda each: -each.score(rarity))
    # A rare "where" or "when" must not outweigh what the question is about.
    best = sorted(read[:FINALISTS], key=lambda e: -e.score(rarity) * (1 + e.share_of(question)))
    best = best[:SHOWN]
    shares = [each.share_of(question) for each in best]
    if not best or (max(shares) < RELATED and best[0].known_words(question) < MANY_WORDS):
        return Found()
    fits = best[0].speaks_to(question) and not best[0].is_of_another_year(asked)
    return Found([each.hit for each in best], fits and shares[0] >= SURE)


def _candidates(
    holding: Callable[..., list[int]], question: Question, total: int
) -> tuple[dict[Clue, float], list[int]]:
    """How rare each clue is, and the passages that have the most of the rare ones."""
    rarity: dict[Clue, float] = {}
    votes: Counter[int] = Counter()
    common = []
    major = (clue for clue in question.clues if not clue.is_minor)
    for clue in sorted(major, key=lambda clue: -clue.weight)[:MAX_CLUES]:
        ids = holding(_match(clue))
        if len(ids) == MAX_HITS:  # estimate the full count from how densely these ids lie
            common.append(clue)
            count = max(MAX_HITS, total * MAX_HITS // (ids[0] - ids[-1] + 1))
            if not clue.is_aspect:
                ids = holding(_match(clue, "heading")) or ids
        elif not (count := len(ids)):
            continue
        rarity[clue] = _rarity(min(count, total), total)
        votes.update(dict.fromkeys(ids, clue.weight * rarity[clue]))
    # Common clues are rare together. Each is added for as long as some passage has them all.
    common.sort(key=lambda clue: -clue.weight * rarity[clue])
    together = common[:1]
    for clue in common[1:MAX_COMMON]:
        if ids := holding(*map(_match, (*together, clue))):
            together.append(clue)
            votes.update(dict.fromkeys(ids, clue.weight * rarity[clue] * len(together)))
            if len(ids) < CANDIDATES // 4:
                break
    return rarity, [passage for passage, _ in votes.most_common(CANDIDATES)]


def _match(clue: Clue, zone: Zone = "anywhere") -> Match:
    return _any_spelling(clue.spellings, zone)


@lru_cache(maxsize=1024)
def _any_spelling(spellings: tuple[str, ...], zone: Zone) -> Match:
    return any_of(having(spelling, zone) for spelling in spellings)


def _rarity(count: int, total: int) -> float:
    return math.log(1 + (total - count + 0.5) / (count + 0.5))


@lru_cache(maxsize=1024)
def _pattern(spellings: tuple[str, ...]) -> re.Pattern[str]:
    whole = (f"(?<![a-z0-9]){s}(?![a-z0-9])" if s.isascii() else s for s in spellings)
    return re.compile("|".join(whole))


class _Candidate:
    """A passage, and how well it fits a question."""

    def __init__(self, hit: Hit) -> None:
        self.hit = hit
        above, _, self._heading = folded(hit.section).rpartition(WITHIN)
        self._above = f"{folded(PurePosixPath(hit.document).stem)} {above}"
        self._text = folded(hit.text)
        self.whole = f"{self._above} {self._heading} {self._text}"

    def score(self, rarity: dict[Clue, float]) -> float:
        length, score = 0.5 + 0.5 * len(self._text) / USUAL_CHARS, 0.0
        for clue, rare in rarity.items():
            if (pattern := _pattern(clue.spellings)).search(self.whole):
                times = len(pattern.findall(self._text)) / length
                times += IN_HEADING * bool(pattern.search(self._heading))
                times += ABOVE * bool(pattern.search(self._above))
                score += clue.weight * rare * times / (times + SATURATION)
        return score

    def share_of(self, question: Question) -> float:
        """The share of the question's subject that it holds, or of all clues if there is none."""
        held = [clue for clue in question.clues if _pattern(clue.spellings).search(self.whole)]
        if not question.subject:
            asked = {place for clue in question.clues for place in clue.places}
            return len({place for clue in held for place in clue.places}) / len(asked)
        places = {place for clue in held if not clue.is_aspect for place in clue.places}
        return len(places & question.subject) / len(question.subject)

    def known_words(self, question: Question) -> int:
        known = (clue for clue in question.clues if len(clue.spellings) > 1)
        return sum(bool(_pattern(clue.spellings).search(self.whole)) for clue in known)

    def is_of_another_year(self, asked: str) -> bool:
        wanted, named = ({*_YEAR.findall(folded(text))} for text in (asked, self.whole))
        return bool(wanted and named) and wanted.isdisjoint(named)

    def speaks_to(self, question: Question) -> bool:
        """Whether it has what is asked (where, when, how much), or the subject in a heading."""
        asked = [clue for clue in question.clues if clue.is_aspect and len(clue.spellings) > 1]
        named = (clue for clue in question.clues if not clue.is_aspect and clue.weight >= 1)
        return (
            not asked
            or any(_pattern(clue.spellings).search(self.whole) for clue in asked)
            or any(_pattern(clue.spellings).search(self._above + self._heading) for clue in named)
        )
