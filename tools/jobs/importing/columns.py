"""The role of each column: by its header if its values agree, and otherwise by its values."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from tools.jobs.eligibility.cells import kind_of
from tools.jobs.importing import headers
from tools.jobs.importing.headers import MAX_HEADER_CHARS, meaning, option, suggest_jobs
from tools.jobs.importing.layout import Line, Section
from tools.jobs.importing.looks import EMPLOYER, LOOKS, PICTURE, POST
from tools.jobs.importing.report import Basis, Chosen, ColumnUse
from tools.jobs.normalise import places, terms
from tools.jobs.normalise.posting import FIELDS, is_blank
from tools.text import shortened

TICK = re.compile(r"[1-9]\d{0,2}人?|[√✓✔☑✅●○◯★v]\ufe0f?|若干|是|要求|y(?:es)?|true", re.I)

_CROSS = re.compile(r"[×✗✘☐□❌x0]|否|no?|false", re.I)
_SAMPLE = 60
_HIRING = re.compile(r"招[聘募收录考]|[校秋春社]招|实习|内推")
_HIRING_PAGE = re.compile(r"campus|career|job|recruit|talent|zhaopin|zhiye|join|\bhr\b", re.I)
_INTERVIEWS = re.compile("面经|[面笔]试题|真题")
_KIND_OF_POST = re.compile("^(?!.*(?:招|实习|应届)).*(?:管理|技术|专技|执法|工勤)")
_PERSON = re.compile(r"\w{1,2}(?:先生|女士)")
# A column of digits under such a header holds a feed's codes, and the words are in another.
_NEVER_NUMBERS = {
    "kind",
    "title",
    "name",
    "cities",
    "degree",
    "industry",
    "company_type",
    "job_types",
    "experience",
}
_REPEATABLE = {"job_types", "graduation_years", "links", "site", "office", "description", "serial"}


@dataclass(frozen=True)
class Columns:
    labels: Sequence[str]
    roles: Sequence[str | None]  # None if nothing is known of the column
    lines: Sequence[Line]
    samples: Sequence[Sequence[str]]
    links: Sequence[str]  # all the hyperlinks of a row, for a sample of rows
    bases: Sequence[Basis]

    @property
    def layout(self) -> str:
        return _layout(self.labels)

    def uses(self) -> list[ColumnUse]:
        table = shortened(" ".join(self.lines[0].headings[:2]), 40)
        columns = zip(self.labels, self.roles, self.bases, self.samples, strict=True)
        return [
            ColumnUse(self.layout, table, label, _use(label, role), by, _example(values))
            for label, role, by, values in columns
        ]

    def is_job_list(self) -> bool:
        found = set(filter(None, self.roles))
        if "operator" in self.bases:
            return bool(found & {"company", "title"})
        if self._is_about_interviews(found):
            return False
        if "company" in found and self._links_to_hiring():
            return True
        if suggest_jobs(headers.roles(self.labels)):
            return bool(found & {"company", "title"}) or self._announces_jobs(found)
        # With no header to go by, a name and a link could be any list.
        return suggest_jobs(found - {"url", "links", "job_types", "description"})

    def unplaced(self) -> dict[str, list[str]]:
        columns = zip(self.labels, self.roles, self.samples, strict=True)
        return {label: list(values[:3]) for label, role, values in columns if values and not role}

    def _is_about_interviews(self, found: set[str]) -> bool:
        """Accounts of interviews, which often follow a list, name a company and a post too."""
        heading = "".join(self.lines[0].headings[-1:])
        offers = found & {"cities", "salary", "deadline"} or _HIRING.search(heading)
        return bool(_INTERVIEWS.search(heading) and not offers)

    def _links_to_hiring(self) -> bool:
        """Linked names could be a list of sponsors, unless they have a status or lead to hiring."""
        tracked = headers.roles(self.labels) >= {"company", "status"}
        return _share(bool if tracked else _HIRING_PAGE.search, self.links) >= 0.5

    def _announces_jobs(self, found: set[str]) -> bool:
        """Any site has a list of dated notices, so with no other sign they must speak of hiring."""
        if "announcement" not in found:
            return False
        notices = self.samples[self.roles.index("announcement")]
        return suggest_jobs(found - {"written"}) or _share(_HIRING.search, notices) > 0.5


def columns_of(section: Section, model_roles: Mapping[str, str], chosen: Chosen) -> Columns:
    """`model_roles` is what the model makes of labels that neither header nor values explain."""
    header, lines = section.header, section.lines
    if not header and _is_unusual_header(lines):
        header, lines = lines[0].cells, lines[1:]
    width = max([len(header), *(len(line.cells) for line in lines)])
    names = [*header, *[""] * (width - len(header))]
    labels = [" ".join(name.split()) or f"第{at + 1}列" for at, name in enumerate(names)]
    samples = [_sample(lines, column) for column in range(width)]

    roles = _by_headers(names, labels, samples)
    bases: list[Basis] = ["header"] * width
    for role, looks in LOOKS.items():
        if (column := _likeliest(role, looks, roles, samples)) is not None:
            roles[column], bases[column] = role, "values"
    for column, label in enumerate(labels):
        if roles[column] is None and model_roles.get(label) in FIELDS:
            roles[column], bases[column] = _unless_taken(model_roles[label], roles), "model"
    for label, role in chosen.get(_layout(labels), {}).items():
        # The column that had the role gives it up, unless it was chosen too.
        for column in range(width):
            if labels[column] == label:
                roles[column], bases[column] = role, "operator"
            elif roles[column] == role and bases[column] != "operator" and role not in _REPEATABLE:
                roles[column] = "note"
    linked = [_links_of(line, section) for line in lines[:_SAMPLE]]
    return Columns(labels, roles, lines, samples, linked, bases)


def _by_headers(names: list[str], labels: list[str], samples: list[list[str]]) -> list[str | None]:
    roles: list[str | None] = [
        "ticked" if option(name) and _share(_is_mark, values or ["√"]) > 0.8 else None
        for name, values in zip(names, samples, strict=True)
    ]
    if samples and not meaning(names[0]) and _counts_rows(samples[0]):
        roles[0] = "serial"
    named = [
        (found, at) for at, name in enumerate(names) if not roles[at] and (found := meaning(name))
    ]
    for found, column in sorted(named, key=lambda each: (not samples[each[1]], each)):
        role = _checked_role(found.role, names[column], samples[column])
        roles[column] = _unless_taken(role, roles)
    if _names_employers(labels, roles, samples):
        _promote(roles, "name", "company")
    _promote(roles, "name", "title")
    if "code" in roles:
        _promote(roles, "kind", "title")
    if "office" in roles and _is_government(labels):
        _promote(roles, "office", "company")
    return roles


def _layout(labels: Sequence[str]) -> str:
    return hashlib.blake2b(repr(list(labels)).encode(), digest_size=8).hexdigest()


def _use(label: str, role: str | None) -> str:
    ticked = option(label) if role == "ticked" else None
    if ticked or role not in (None, "note"):
        return ticked[0] if ticked else role or ""
    kind = kind_of(label)  # eligibility reads these from the row, by their labels
    return "conditions" if kind not in (None, "aside") else "note" if kind or role else ""


def _example(values: Sequence[str]) -> str:
    return shortened(" ".join("".join(values[:1])[:200].split()), 40)


def _is_mark(text: str) -> object:
    return TICK.fullmatch(text) or _CROSS.fullmatch(text)


def _links_of(line: Line, section: Section) -> str:
    cells = ((line.index, column) for column in range(len(line.cells)))
    return " ".join(link for cell in cells for link in section.table.links.get(cell, ()))


def _sample(lines: Sequence[Line], column: int) -> list[str]:
    values = (line.cell(column) for line in lines)
    return list(islice((value for value in values if not is_blank(value)), _SAMPLE))


def _is_unusual_header(lines: Sequence[Line]) -> bool:
    """The first row is a header if it looks unlike the values below it."""
    if len(lines) < 2 or any(len(text) > MAX_HEADER_CHARS for text in lines[0].cells):
        return False
    if "company" in headers.roles(lines[0].cells[:2]):  # 公司 looks like the names that end in it
        return True
    fitting = [
        bool(looks(text))
        for column, text in enumerate(lines[0].cells)
        for looks in LOOKS.values()
        if text and _share(looks, _sample(lines[1:], column)) > 0.5
    ]
    return sum(fitting) * 2 <= len(fitting)


def _checked_role(role: str, header: str, values: Sequence[str]) -> str | None:
    """The header's role, or a better one if the values contradict it."""
    if not values:
        return role
    pictures = role == "links" and _share(PICTURE.search, values) > 0.8  # avatars and logos
    if pictures or (role in _NEVER_NUMBERS and _share(str.isdigit, values) == 1):
        return "note"
    if role in ("note", "description", "cities") and _share(LOOKS["url"], values) > 0.8:
        return None
    if role == "announcement" and _share(_is_passage, values) > 0.5:
        return "description"
    if role == "title" and _share(_is_place, values) > 0.8:  # "position" can mean either
        return "cities"
    if role == "title" and _share(_PERSON.match, values) > 0.5:  # or the recruiter's own
        return "note"
    if role == "code" and len(header) < 3 and _counts_rows(values):  # a bare ID or 编号
        return "serial"
    return _checked_type(role, values)


def _checked_type(role: str, values: Sequence[str]) -> str:
    """类型 and 性质 are said of employers, of industries and of posts alike."""
    if role == "company_type" and _share(terms.company_type, values) < 0.2:
        return "industry"
    if role == "job_types" and _share(LOOKS["company_type"], values) > 0.5:
        return "company_type"
    if role == "job_types" and _share(_KIND_OF_POST.search, values) > 0.8:
        return "note"
    return role


def _is_passage(text: str) -> bool:
    return len(text) > 100 and not text.startswith("http")


def _is_place(text: str) -> bool:
    return places.is_city(re.sub(r"[-· ]\w+[区县]$", "", text))


def _names_employers(labels: list[str], roles: list[str | None], samples: list[list[str]]) -> bool:
    """Whether the `name` column holds employers. Few brands look like one, so a few suffice."""
    if "name" not in roles:
        return False
    names = samples[roles.index("name")]
    leads = labels[0] == "Name" and "salary" not in roles  # as English lists have it
    return _share(POST.search, names) < 0.1 and (leads or _share(EMPLOYER.search, names) >= 0.2)


def _counts_rows(values: Sequence[str]) -> bool:
    return list(values[:2]) in (["0", "1"], ["1", "2"]) and len(set(values)) == len(values)


def _unless_taken(role: str | None, roles: Sequence[str | None]) -> str | None:
    """The role, or a lesser one if another column has it already."""
    if role is None or role in _REPEATABLE or role not in roles:
        return role
    return "links" if role in ("url", "announcement") else "note"


def _promote(roles: list[str | None], role: str, to: str) -> None:
    if role in roles and to not in roles:
        roles[roles.index(role)] = to


def _is_government(labels: Sequence[str]) -> bool:
    """In a government list 部门名称 is the employer, while in a company's it is a department."""
    return any(re.search("司局|招[考录]|机构|主管", label) for label in labels)


def _likeliest(
    role: str, looks: Callable[[str], object], roles: list[str | None], samples: list[list[str]]
) -> int | None:
    """The free column whose values look most like a role that no column has."""
    if role in roles:
        return None
    shares = {at: _share(looks, values) for at, values in enumerate(samples) if not roles[at]}
    best = max(shares, key=shares.__getitem__, default=None)
    least = 0.3 if role in ("company", "title") else 0.5
    return best if best is not None and shares[best] > least else None


def _share(test: Callable[[str], object], values: Sequence[str]) -> float:
    return sum(1 for value in values if test(value)) / (len(values) or 1)
