"""The route behind the links to users' files."""

from aiohttp import web

from gateway import texts
from gateway.console.downloads import as_download
from gateway.people.file_links import linked_file
from tools.store.database import Transactions


def file_route(database: Transactions) -> web.RouteDef:
    async def download(request: web.Request) -> web.Response:
        if file := await database.read(lambda c: linked_file(c, request.match_info["code"])):
            return as_download(file.name, file.content)
        raise web.HTTPNotFound(text=texts.LINK_EXPIRED)

    return web.get("/files/{code}", download)
