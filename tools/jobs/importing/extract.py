"""The jobs of a document's tables and JSON."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from itertools import islice

from tools.documents.document import Document
from tools.documents.worker_process import in_worker_process
from tools.jobs.importing import texts
from tools.jobs.importing.columns import columns_of
from tools.jobs.importing.json_tables import tables_in, text_of
from tools.jobs.importing.layout import sections
from tools.jobs.importing.report import Extraction, Rejection
from tools.jobs.importing.rows import RowReader
from tools.jobs.job import Posting
from tools.jobs.normalise.posting import FIELDS, employers_among, is_blank, posting_of
from tools.text import shortened

Samples = dict[str, list[str]]  # a few values of each column, by its label
Ask = Callable[[Samples], Awaitable[Mapping[str, str]]]  # gives a key of FIELDS for some labels

LIGHT_ROWS = 300
MAX_ASKED_COLUMNS = 40


async def extract(document: Document, today: date, ask: Ask | None = None) -> Extraction:
    """`ask` is called at most once, with the columns that code cannot place."""
    rows = sum(len(table.rows) for table in document.tables)
    light = rows <= LIGHT_ROWS and len(document.text) <= LIGHT_ROWS * 200
    extraction, unplaced = await in_worker_process(read_jobs, document, today, {}, light=light)
    if ask and unplaced and (told := dict(await ask(unplaced))):
        extraction, _ = await in_worker_process(read_jobs, document, today, told, light=light)
    return extraction


def read_jobs(
    document: Document, today: date, told: Mapping[str, str]
) -> tuple[Extraction, Samples]:
    headed: list[tuple[str, Posting | Rejection]] = []
    in_job_tables: Samples = {}
    elsewhere: Samples = {}
    for table in (*document.tables, *tables_in(document.data, document.url)):
        for section in sections(table):
            if table.doubtful and not section.header:
                continue
            columns = columns_of(section, told)
            if columns.lines and columns.list_jobs():
                rows = RowReader(section, columns, today, document)
                above = (
                    "" if "company" in columns.roles else "".join(line.headings[-1:])
                    for line in columns.lines
                )
                headed += zip(above, rows, strict=True)
                in_job_tables |= columns.unplaced()
            elif len(columns.labels) > 1:
                elsewhere |= columns.unplaced()
    asked = islice((in_job_tables if headed else elsewhere).items(), MAX_ASKED_COLUMNS)
    samples = {label: [shortened(value, 60) for value in values] for label, values in asked}
    return _sorted_out(_with_employers(headed)), samples


def from_records(records: Iterable[Mapping[str, object]], today: date) -> Extraction:
    """Jobs that were read some other way, such as by a model. Their keys are those of FIELDS."""
    results: list[Posting | Rejection] = []
    for number, record in enumerate(records, 1):
        given = {field: text_of(record.get(field)) for field in FIELDS}
        stated = {field: text for field, text in given.items() if not is_blank(text)}
        original = "\n".join(f"{FIELDS[field]}：{text}" for field, text in stated.items())
        posting = posting_of(stated, today, original)
        named = posting.company or posting.title
        results.append(posting if named else Rejection(number, texts.NAMELESS))
    return _sorted_out(results)


def _with_employers(headed: list[tuple[str, Posting | Rejection]]) -> list[Posting | Rejection]:
    """A list with no company column may give each employer a heading or a sheet."""
    employers = employers_among({heading for heading, _ in headed})
    return [
        replace(row, company=row.company or heading)
        if heading in employers and isinstance(row, Posting)
        else row
        for heading, row in headed
    ]


def _sorted_out(results: list[Posting | Rejection]) -> Extraction:
    postings = [each for each in results if isinstance(each, Posting)]
    return Extraction(postings, [each for each in results if isinstance(each, Rejection)])
