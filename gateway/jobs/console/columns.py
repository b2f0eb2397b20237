"""Which column became which field. The operator can say otherwise, and import again."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from aiohttp import web
from sqlalchemy import select

from agents.jobs.collect.actions import run_collect_task
from gateway.console import Refusal, Request, not_found
from gateway.jobs.console.stores import configured, public, uploaded
from tools.conversation import Session, User
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting.tasks import Source, Tasks, source_of, tasks
from tools.jobs.importing.report import ColumnUse
from tools.jobs.keeping.accounts import FINDINGS
from tools.jobs.keeping.columns import choose_columns
from tools.jobs.normalise.links import links
from tools.jobs.normalise.posting import FIELDS
from tools.store.files import Files, files

ROLES = {field: "field." + field for field in FIELDS} | {
    "diploma": "columns.diploma",
    "office": "columns.office",
    "exam_place": "columns.exam_place",
    "status": "columns.status",
    "note": "columns.note",
}


async def show(request: Request) -> web.Response:
    columns, source, _ = await _subject(request)
    tables = [list(uses) for _, uses in groupby(enumerate(columns), lambda each: each[1].layout)]
    return await request.page("jobs/columns", tables=tables, source=source, roles=ROLES)


async def import_again(request: Request) -> web.Response:
    action = configured(request, run_collect_task)
    columns, source, owner = await _subject(request)
    if sent := await uploaded(request):
        source = replace(source, file_id=sent[0].file_id)
    elif source.file_id and owner != await request.operator_id():  # an admin sent it in a chat
        theirs = Files(request.database, User(owner, "", True, request.timezone), Session(""))
        file, content = await theirs.open(source.file_id)
        copy = await (await request.mine(Files)).save(file.name, content)
        source = replace(source, file_id=copy.id)
    elif not (source.file_id or source.url):
        raise Refusal(400, "columns.file_needed")
    chosen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for place, use in enumerate(columns):
        if (role := request.text(f"column_{place}")) in ROLES and role != use.field:
            chosen[use.layout][use.label] = role
    await request.database.write(lambda connection: choose_columns(connection, chosen))
    source = replace(source, company=request.text("company")[:100])
    await (await request.mine(Tasks)).start([source], action, secrets.token_hex())
    return request.redirect("/jobs/imports")


async def _subject(request: Request) -> tuple[Sequence[ColumnUse], Source, str]:
    """The columns, source and owner of a batch, or of the operator's task that found no job."""
    batches, batch = public(request, Batches), request.number("batch")
    own = (tasks.c.id == request.number("task")) & (tasks.c.user_id == await request.operator_id())
    found = await request.rows(select(tasks).where(tasks.c.batch == batch if batch else own))
    if not batch:
        if not (found and found[0].findings):
            raise not_found()
        columns, source = FINDINGS.validate_python(found[0].findings).columns, source_of(found[0])
    else:
        try:
            columns = (await batches.findings(batch)).columns
            name = (await batches.get(batch)).source
        except ToolError:
            raise not_found() from None
        source = source_of(found[0]) if found else Source(name, name if name in links(name) else "")
        source = replace(source, redoes=batch)
    if not await request.rows(select(files.c.id).where(files.c.id == source.file_id)):
        source = replace(source, file_id=None)
    return columns, source, found[0].user_id if found else ""
