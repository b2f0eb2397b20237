"""A job, as a source states it and as the catalogue holds it."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal, get_args

Period = Literal["hour", "day", "month", "year"]
Degree = Literal["不限", "初中", "中专", "高中", "大专", "本科", "硕士", "博士"]
JobType = Literal["校招", "实习", "社招"]
CompanyType = Literal["国企", "民企", "外企", "合资", "事业单位", "机关"]
Status = Literal["open", "upcoming", "closed", "draft", "discarded"]
Track = Literal["国考", "省考", "事业编", "选调", "教师"]
Answer = Literal["yes", "no", "check"]
Fact = Literal[
    "degree",
    "major",
    "year",
    "party",
    "service_years",
    "years_worked",
    "gender",
    "birth_year",
    "hometown",
    "certificates",
    "other",  # a condition that code could not read
]

UNLISTED: tuple[Status, ...] = ("draft", "discarded")  # only admins know of these
DEGREES: tuple[Degree, ...] = get_args(Degree)  # lowest first
SCOPED_FACTS: tuple[Fact, ...] = ("major", "birth_year")  # may bar some degrees and not others
_IN_A_MONTH: dict[Period, float] = {"hour": 174, "day": 21.75, "month": 1, "year": 1 / 12}


@dataclass(frozen=True)
class Salary:
    """In yuan. An open end is None."""

    min: int | None
    max: int | None
    per: Period = "month"
    months: int | None = None

    def monthly(self) -> tuple[int | None, int | None]:
        """Both ends for a month of full-time work, so that any two salaries compare."""
        low, high = (end and round(end * _IN_A_MONTH[self.per]) for end in (self.min, self.max))
        return low, high


@dataclass(frozen=True)
class Requirement:
    """One condition of a post, as the values of one fact that fail it, meet it or may meet it."""

    fact: Fact
    quote: str  # the post's own words
    refuses: tuple[str, ...] = ()
    accepts: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    otherwise: Answer = "check"  # for any other value
    degrees: tuple[Degree, ...] = ()  # whom it concerns, if not everybody
    firm: bool = True  # if not, there may be exceptions, and it bars nobody


@dataclass(frozen=True)
class Conditions:
    """Who may apply, and what else a position table says of a post."""

    requirements: tuple[Requirement, ...] = ()
    headcount: int | None = None
    tracks: tuple[Track, ...] = ()
    majors: str = ""  # as written
    office: str = ""  # the part of the employer that hires
    duty: str = ""


@dataclass(frozen=True, kw_only=True)
class Posting:
    """One post, or a company's whole campaign. It has a company, a title or both."""

    company: str = ""
    title: str = ""
    code: str | None = None  # the employer's number for the post
    identity: str = ""  # a feed's name, and its id for the post
    cities: tuple[str, ...] = ()
    inferred_place: bool = False  # the cities come from the title, the employer or the examination
    nationwide: bool = False  # it matches a search for any city
    location: str = ""  # as written, with districts and places such as 远程
    url: str | None = None
    links: tuple[str, ...] = ()  # any others, such as the announcement
    salary: Salary | None = None
    salary_text: str = ""
    deadline: date | None = None
    deadline_text: str = ""
    withdrawn: bool = False  # the source says that it is over
    upcoming: bool = False  # or that it has not begun
    graduation_years: tuple[int, ...] = ()
    degree: Degree | None = None  # the minimum
    job_types: tuple[JobType, ...] = ()
    referral_code: str | None = None
    company_type: CompanyType | None = None
    industry: str = ""
    experience: str = ""
    description: str = ""
    original: str = ""  # the source's own words, a line for each column

    def status_on(self, day: date) -> Status:
        if self.withdrawn or (self.deadline and self.deadline < day):
            return "closed"
        return "upcoming" if self.upcoming else "open"


@dataclass(frozen=True, kw_only=True)
class Job(Posting):
    id: int
    status: Status
    private: bool
    source: str  # a file's name or a page's address
    batch: int  # the import that created it
    listed_at: float  # when it could first be found
    corrected: tuple[str, ...] = ()  # the attributes that a person set, and no reading changes
    conditions: Conditions = Conditions()

    def listed_on(self) -> date:
        return datetime.fromtimestamp(self.listed_at, UTC).date()
