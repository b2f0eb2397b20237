"""An application and the stages that it goes through."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, cast, get_args

from tools.jobs.tracker import texts
from tools.text import NUMERALS
from tools.when.grammar import ROUND_NAME
from tools.when.lengths import number

Stage = Literal[
    "收藏", "已投递", "测评", "笔试", "面试", "口头offer", "offer", "已接受", "被拒", "已放弃"
]
STAGES: tuple[Stage, ...] = get_args(Stage)  # in the order in which they are reached
SAVED, APPLIED, _, _, INTERVIEW, VERBAL_OFFER, OFFER, ACCEPTED, REJECTED, WITHDRAWN = STAGES
CLOSED = (REJECTED, WITHDRAWN)
ROUNDS = ("测评", "笔试", INTERVIEW)  # the stages that have an appointment
OFFERED = (VERBAL_OFFER, OFFER, ACCEPTED)
UNDER_WAY = STAGES[STAGES.index(APPLIED) : STAGES.index(ACCEPTED)]
ANY_ROUND = "|".join([*ROUNDS, ROUND_NAME])  # a pattern for 笔试, 面试, 二面 and the like

_NAMED = re.compile(f"({ROUND_NAME})?({'|'.join(STAGES)})?", re.I | re.A)


@dataclass(frozen=True)
class Step:
    stage: Stage
    at: datetime
    round: int | None = None  # of interviews
    note: str = ""
    id: int = 0

    @classmethod
    def named(cls, word: str, at: datetime) -> "Step | None":
        """The step that a word such as 笔试, 二面, HR面 or 三面被拒 names, if any."""
        if not (word and (found := _NAMED.fullmatch(word))):
            return None
        stage, name = cast(Stage, (found[2] or INTERVIEW).lower()), found[1] or ""
        round = _round_number(name)
        return cls(stage, at, round, note=name if stage == INTERVIEW and not round else "")

    @classmethod
    def mentioned_in(cls, text: str, at: datetime) -> "Step | None":
        """The test or interview that a longer name, such as 美团二面, mentions first."""
        return cls.named(found[0], at) if (found := re.search(ANY_ROUND, text, re.I)) else None

    @property
    def name(self) -> str:
        """The stage, or the round if it is known, as in 二面 and 终面."""
        if self.stage == INTERVIEW and self.round:
            return texts.ROUND.format(NUMERALS[self.round - 1 : self.round] or self.round)
        return self.named_round or self.stage

    @property
    def named_round(self) -> str:
        """The name of a round that has no number, such as 终面. It is the note's first word."""
        word = self.note.partition(" ")[0]
        is_named = self.stage == INTERVIEW and not self.round and is_round_name(word)
        return word if is_named and not _round_number(word) else ""

    @property
    def remark(self) -> str:
        """The note, less the round's name."""
        return self.note.removeprefix(self.named_round).strip()

    @property
    def rank(self) -> tuple[int, int]:
        return STAGES.index(self.stage), self.round or 0


@dataclass(frozen=True)
class Post:
    """What was applied to. It is a copy, since the catalogue may delete the job."""

    company: str
    title: str
    url: str = ""
    closes_on: date | None = None
    job_id: int | None = None

    def __str__(self) -> str:
        return f"{self.company} {self.title}".strip()

    def completed_by(self, other: "Post") -> "Post":
        """This post, with the details that `other` adds or updates."""
        return Post(
            self.company,
            self.title or other.title,
            other.url or self.url,
            other.closes_on or self.closes_on,
            self.job_id or other.job_id,
        )


@dataclass(frozen=True)
class Application:
    id: int
    post: Post
    history: tuple[Step, ...]

    @property
    def handle(self) -> str:
        return f"#a{self.id}"

    @property
    def last(self) -> Step:
        return self.history[-1]

    @property
    def stage(self) -> Stage:
        return self.last.stage

    @property
    def applied(self) -> Step | None:
        """The step of applying. None if the application was first recorded at a later stage."""
        first = next((step for step in self.history if step.stage != SAVED), None)
        return first if first and first.stage == APPLIED else None

    def __str__(self) -> str:
        return texts.APPLICATION.format(post=self.post, stage=self.last.name)


def post_of(target: Application | Post) -> Post:
    return target.post if isinstance(target, Application) else target


def is_round_name(word: str) -> bool:
    return bool(re.fullmatch(ROUND_NAME, word, re.I))


def _round_number(name: str) -> int | None:
    """2 for 二面 and 2面, and None for 终面."""
    numbered = re.fullmatch(f"([{NUMERALS}0-9]+)面", name)
    return number(numbered[1]) if numbered else None
