"""From the rows of a section to postings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from statistics import median_high
from urllib.parse import urljoin

from tools.documents.document import Document
from tools.jobs.importing import texts
from tools.jobs.importing.columns import TICK, Columns
from tools.jobs.importing.headers import joint_roles, option
from tools.jobs.importing.layout import Line, Section
from tools.jobs.importing.looks import CLOSED_MARKS, parts_of_card, parts_of_joint
from tools.jobs.importing.report import Rejection
from tools.jobs.job import DEGREES, CompanyType, Posting
from tools.jobs.normalise import dates, links, pay, terms
from tools.jobs.normalise.posting import FIELDS, is_blank, posting_of
from tools.text import shortened

_DITTO = {"↳", "同上", "〃", "同前", "↑"}
# Where to apply, likeliest first. The link on a company's name is often its home page.
_LINK_ORDER = ("url", "title", "announcement", "links", None, "company", "description")
_PAY = ("salary", "pay_min", "pay_max")
_NOT_IN_NOTES = {*FIELDS, "serial", "site", "announcement"} - {"description"}
_AT_HAND = timedelta(60)
_SPRING = re.compile("上半年|春")
_APPENDIX = re.compile(r"^附[件表][\d-]*[:： ]*")
_MAIL = re.compile(r"\w@\w")
_YEAR = re.compile(r"(?<!\d)20\d\d(?=[-/.]\d|年(?!毕业|应届|度?校))")


class RowReader:
    def __init__(
        self, section: Section, columns: Columns, today: date, document: Document, company: str
    ) -> None:
        self._company = company
        self._table = section.table
        self._columns = columns
        self._today = today
        self._base_url = document.url
        self._among_several = len(document.tables) > 1
        self._day_first = dates.is_day_first(self._values("deadline"))
        self._filled_down = self._merged_company_column()
        titled = dict(zip(columns.roles, columns.labels, strict=True)).get("title", "")
        self._joint = () if "company" in columns.roles else joint_roles(titled)
        self._usual_width = median_high(len(line.cells) for line in columns.lines)
        self._shared_deadline = self._deadline_around(section, document)

    def __iter__(self) -> Iterator[Posting | Rejection]:
        above: dict[int, tuple[str, tuple[str, ...]]] = {}
        for line in self._columns.lines:
            cells = []
            for column, text in enumerate(line.cells):
                cell = text, self._table.links.get((line.index, column), ())
                if text in _DITTO or (not text and column == self._filled_down):
                    cell = above.get(column, ("", ()))
                if any(cell):
                    above[column] = cell
                cells.append(cell)
            shifted = self._is_shifted(line)
            yield self._rejection(line, texts.SHIFTED) if shifted else self._read(line, cells)

    def _read(self, line: Line, cells: list[tuple[str, tuple[str, ...]]]) -> Posting | Rejection:
        said: defaultdict[str | None, list[str]] = defaultdict(list)
        linked: defaultdict[str | None, list[str]] = defaultdict(list)
        original = list(_titles(line.headings))
        notes = []
        for label, role, (text, targets) in zip(
            self._columns.labels, self._columns.roles, cells, strict=False
        ):
            if role in ("url", "links", "announcement", "site"):
                targets = (*targets, self._absolute(text))
            if targets:
                linked[role] += (link for target in targets for link in links.links(target))
            if not is_blank(text):
                said[role].append(pay.with_unit(text, label) if role in _PAY else text)
                original.append(f"{label}：{text}")
                if role == "ticked" and TICK.fullmatch(text) and (ticked := option(label)):
                    said[ticked[0]].append(ticked[1])
                if role not in _NOT_IN_NOTES or (role == "url" and _MAIL.search(text)):
                    notes.append(original[-1])

        stated = self._stated(said, linked) | {"description": "\n".join(notes)}
        if dates.is_ambiguous(stated.get("deadline", "")):
            return self._rejection(line, texts.AMBIGUOUS_DATE.format(text=stated["deadline"]))
        original += stated["links"].split()
        today = self._date_of_writing(said, line.headings)
        given = {"company": self._company} if self._company else {}
        hints = {role: said[role] for role in ("office", "exam_place")}
        posting = posting_of(given | stated, today, "\n".join(original), line.headings, hints)
        if not (posting.title or (posting.company and ("company" in stated or posting.url))):
            return self._rejection(line, texts.NAMELESS)
        kind = _declared_kind(self._table.file, line.headings)
        if kind and kind != posting.company_type and "company_type" not in stated:
            posting = replace(posting, company_type=kind)
        return self._in_context(_with_state(posting, said, line.index in self._table.struck), line)

    def _in_context(self, posting: Posting, line: Line) -> Posting:
        if self._shared_deadline and not posting.deadline:
            original = f"{posting.original}\n{FIELDS['deadline']}：{self._shared_deadline}"
            posting = replace(posting, deadline=self._shared_deadline, original=original)
        if self._among_several and line.headings and not posting.company:
            # A sheet may be named for its employer, so its rows repeat none on another sheet.
            description = f"{shortened(line.headings[-1], 60)}\n{posting.description}"
            posting = replace(posting, description=description.strip())
        return posting

    def _stated(
        self, said: dict[str | None, list[str]], linked: dict[str | None, list[str]]
    ) -> dict[str, str]:
        stated = {role: "\n".join(parts) for role, parts in said.items() if role and role in FIELDS}
        if stated.get("title", "").count("\n") > 2 and (card := parts_of_card(stated["title"])):
            stated = card | stated | {"title": card["title"]}
        if self._joint and (parts := parts_of_joint(stated.get("title", ""), self._joint)):
            stated = parts | stated | {"title": parts["title"]}
        if "title" not in self._columns.roles and said["announcement"]:
            stated["title"] = said["announcement"][0]
        if degree := _higher_degree(stated.get("degree", ""), "".join(said["diploma"])):
            stated["degree"] = degree
        if "salary" not in stated and (ends := said["pay_min"] + said["pay_max"]):
            stated["salary"] = "-".join(ends)
        if "salary" in stated and said["pay_months"]:
            stated["salary"] = pay.with_months(stated["salary"], said["pay_months"][0])
        if "deadline" in stated and self._day_first is not None:
            stated["deadline"] = dates.in_iso_order(stated["deadline"], self._day_first)
        found = [link for role in _LINK_ORDER for link in linked[role]]
        if found:  # the words stay, for they may hold a referral code or an e-mail address
            stated["url"] = "\n".join([found[0], *said["url"]])
        others = (link for each in linked.values() for link in each)
        return stated | {"links": "\n".join(dict.fromkeys([*found, *others]))}

    def _deadline_around(self, section: Section, document: Document) -> date | None:
        """A deadline given around the table. Prose counts only if the table is one employer's."""
        if "deadline" in self._columns.roles:
            return None
        headings = self._columns.lines[0].headings
        notices = [*headings, *section.footnotes]
        if "company" not in self._columns.roles and len(document.tables) == 1:
            notices += (line for line in document.text.split("\n") if not line.startswith("|"))
        year = self._date_of_writing(defaultdict(list), headings)
        return dates.sole_deadline("\n".join(notices), year)

    def _absolute(self, text: str) -> str:
        is_path = re.fullmatch(r"\.{0,2}/[\w/][!-Z^-~]*", text)
        return urljoin(self._base_url or "https:", text) if is_path else text

    def _date_of_writing(self, said: dict[str | None, list[str]], headings: Sequence[str]) -> date:
        """The day that a deadline with no year lies near."""
        for text in (*said["written"], *reversed(headings)):
            if (year := _YEAR.search(text)) and int(year[0]) <= self._today.year:
                break
        else:
            return self._today
        if text in said["written"] and (written := dates.deadline(text, self._today)):
            return written
        # A list of 2026 that is read in December may still mean the January to come.
        ends = dates.deadline("".join(said["deadline"])[:300], self._today)
        is_at_hand = ends and abs(ends - self._today) < _AT_HAND and not _SPRING.search(text)
        in_season = self._today - date(int(year[0]), 12, 31) < _AT_HAND
        return self._today if is_at_hand and in_season else date(int(year[0]), 7, 1)

    def _is_shifted(self, line: Line) -> bool:
        """An unquoted comma moves every later cell along. In closing notes it does no harm."""
        if not any(line.cells[self._usual_width :]):
            return False
        last = self._columns.roles[self._usual_width - 1]
        unnamed = self._columns.labels[len(line.cells) - 1] == f"第{len(line.cells)}列"
        return unnamed and last not in ("note", "description")

    def _merged_company_column(self) -> int | None:
        """The company's column, if it was merged down each company's posts before being saved."""
        roles, names = list(self._columns.roles), self._values("company")
        if "title" not in roles or "company" not in roles[: roles.index("title")]:
            return None
        blanks = names.count("")
        repeated = any(name and name == following for name, following in pairwise(names))
        merged = names[0] and blanks >= max(2, len(names) / 3) and not repeated
        return roles.index("company") if merged else None

    def _values(self, role: str) -> list[str]:
        if role not in self._columns.roles:
            return []
        column = self._columns.roles.index(role)
        return [line.cell(column) for line in self._columns.lines]

    def _rejection(self, line: Line, reason: str) -> Rejection:
        if line.headings:
            reason = texts.IN_TABLE.format(reason=reason, table=shortened(line.headings[-1], 30))
        return Rejection(line.index + self._table.first, reason)


def _with_state(posting: Posting, said: dict[str | None, list[str]], struck: bool) -> Posting:
    flagged = any(text.lower() in ("true", "yes", "是", "1") for text in said["closed"])
    crossed = any(text[0] in CLOSED_MARKS for text in said["status"])
    if struck or flagged or crossed or any(map(dates.is_withdrawn, said["status"] + said["url"])):
        return replace(posting, withdrawn=True)
    if any(map(dates.is_upcoming, said["status"] + said["url"])):
        return replace(posting, upcoming=True)
    return posting


def _higher_degree(studies: str, diploma: str) -> str | None:
    """学位, where it demands more than 学历 does: 研究生 with 博士 is 博士."""
    least, wanted = (terms.degree(text[:300]) or "不限" for text in (studies, diploma))
    return wanted if DEGREES.index(wanted) > DEGREES.index(least) else None


@lru_cache(maxsize=256)
def _declared_kind(file: str, headings: tuple[str, ...]) -> CompanyType | None:
    """The employers' type by the titles: a 省直政府 sheet in a 事业单位 file lists 事业单位."""
    titles = reversed([file, *_titles(headings)])
    return next(filter(None, map(terms.declared_company_type, titles)), None)


@lru_cache(maxsize=256)
def _titles(headings: tuple[str, ...]) -> tuple[str, ...]:
    """The nearest heading, after the titles above it. Notices are left out."""
    above = (_APPENDIX.sub("", heading) for heading in headings[:-1][:4])
    titles = [title for title in above if 0 < len(title) <= 60 and not re.search("[：。]", title)]
    return (*titles, *(shortened(heading, 60) for heading in headings[-1:]))
