"""The jobs of a document's tables and JSON."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from itertools import islice

from tools.documents.document import Document
from tools.documents.worker_process import in_worker_process
from tools.jobs.importing import doubts, texts
from tools.jobs.importing.columns import Columns, columns_of
from tools.jobs.importing.json_tables import tables_in, text_of
from tools.jobs.importing.layout import Section, sections
from tools.jobs.importing.report import Extraction, Guidance, Rejection
from tools.jobs.importing.rows import RowReader
from tools.jobs.job import Posting
from tools.jobs.normalise.posting import FIELDS, employers_among, is_blank, posting_of
from tools.text import shortened

Samples = dict[str, list[str]]  # a few values of each column, by its label
Ask = Callable[[Samples], Awaitable[Mapping[str, str]]]  # gives a key of FIELDS for some labels

LIGHT_ROWS = 300
MAX_ASKED_COLUMNS = 40
MAX_LAYOUTS = 20
MAX_WARNINGS = 30
UNGUIDED = Guidance()


async def extract(
    document: Document,
    today: date,
    ask: Ask | None = None,
    guidance: Guidance = UNGUIDED,
    user: str = "",
) -> Extraction:
    """`ask` is called at most once, with the columns that code cannot place."""
    rows = sum(len(table.rows) for table in document.tables)
    light = rows <= LIGHT_ROWS and len(document.text) <= LIGHT_ROWS * 200

    async def read(model_roles: Mapping[str, str]) -> tuple[Extraction, Samples]:
        arguments = document, today, model_roles, guidance
        return await in_worker_process(read_jobs, *arguments, light=light, user=user)

    extraction, unplaced = await read({})
    if ask and unplaced and (model_roles := dict(await ask(unplaced))):
        extraction, _ = await read(model_roles)
    return extraction


def read_jobs(
    document: Document, today: date, model_roles: Mapping[str, str], guidance: Guidance = UNGUIDED
) -> tuple[Extraction, Samples]:
    headed: list[tuple[str, Posting | Rejection]] = []
    listing: list[Columns] = []
    others: list[Columns] = []
    warnings = list(document.skipped)
    for section, columns in _tables(document, model_roles, guidance):
        if not columns.is_job_list():
            others += [columns] if len(columns.labels) > 1 else []
            continue
        rows = list(RowReader(section, columns, today, document, guidance.company))
        unnamed = "company" not in columns.roles
        above = ("".join(line.headings[-1:]) * unnamed for line in columns.lines)
        headed += zip(above, rows, strict=True)
        listing.append(columns)
        warnings += doubts.of_table(columns, _extraction_of(rows).postings, today)
    # Warn of a skipped table only in a workbook: on a page it is usually a menu or a script.
    missed = [] if document.text or document.data else list(filter(_is_sizeable, others))
    warnings += map(_skipped, missed if listing else ())
    extraction = _extraction_of(_with_employers(headed))
    warnings += doubts.of_postings(extraction.postings, today)
    layouts = {each.layout: each for each in [*listing, *missed] or others}
    uses = [use for each in islice(layouts.values(), MAX_LAYOUTS) for use in each.uses()]
    distinct = list(dict.fromkeys(warnings))[-MAX_WARNINGS:]
    return replace(extraction, columns=uses, warnings=distinct), _unplaced(listing or others)


def _tables(
    document: Document, model_roles: Mapping[str, str], guidance: Guidance
) -> Iterator[tuple[Section, Columns]]:
    for table in (*document.tables, *tables_in(document.data, document.url)):
        for section in sections(table):
            if section.header or not table.doubtful:
                columns = columns_of(section, model_roles, guidance.chosen)
                if columns.lines:
                    yield section, columns


def _is_sizeable(columns: Columns) -> bool:
    return len(columns.lines) >= 3 and len(columns.labels) >= 3


def _skipped(columns: Columns) -> str:
    table = columns.uses()[0].table or "、".join(columns.labels[:3])
    return texts.TABLE_SKIPPED.format(table=shortened(table, 40), count=len(columns.lines))


def _unplaced(tables: list[Columns]) -> Samples:
    found = {label: values for each in tables for label, values in each.unplaced().items()}
    asked = islice(found.items(), MAX_ASKED_COLUMNS)
    return {label: [shortened(value, 60) for value in values] for label, values in asked}


def from_records(
    records: Iterable[Mapping[str, object]], today: date, company: str = ""
) -> Extraction:
    """Jobs that were read some other way, such as by a model. Their keys are those of FIELDS."""
    results: list[Posting | Rejection] = []
    for number, record in enumerate(records, 1):
        given = {field: text_of(record.get(field)) for field in FIELDS}
        stated = {field: text for field, text in given.items() if not is_blank(text)}
        original = "\n".join(f"{FIELDS[field]}：{text}" for field, text in stated.items())
        posting = posting_of({"company": company} | stated, today, original)
        named = posting.title or (posting.company and "company" in stated)
        results.append(posting if named else Rejection(number, texts.NAMELESS))
    return _extraction_of(results)


def _with_employers(headed: list[tuple[str, Posting | Rejection]]) -> list[Posting | Rejection]:
    """A list with no company column may give each employer a heading or a sheet."""
    employers = employers_among({heading for heading, _ in headed})
    return [
        replace(row, company=row.company or heading)
        if heading in employers and isinstance(row, Posting)
        else row
        for heading, row in headed
    ]


def _extraction_of(results: list[Posting | Rejection]) -> Extraction:
    postings = [each for each in results if isinstance(each, Posting)]
    return Extraction(postings, [each for each in results if isinstance(each, Rejection)])
