"""`/mcp`: the agents' tools for other MCP clients, as the user whose token is shown."""

from aiohttp import web

from gateway.app import Gateway
from gateway.people.mcp_tokens import PATH, bearer_of


def mcp_route(gateway: Gateway) -> web.RouteDef:
    async def serve(request: web.Request) -> web.Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        bearer = await gateway.database.read(lambda c: bearer_of(c, gateway.config, token))
        if bearer is None or scheme.lower() != "bearer":
            advice = "Send /token to the bot, and give the result as a bearer token."
            raise web.HTTPUnauthorized(text=advice, headers={"WWW-Authenticate": "Bearer"})
        if bearer.standing.blocked or not bearer.standing.admitted:
            raise web.HTTPForbidden(text="This user has no access.")
        if request.method != "POST":  # there are no sessions, so no stream to open or to end
            raise web.HTTPMethodNotAllowed(request.method, ["POST"])
        from gateway.http.mcp_tools import answer  # `mcp` takes a second to import

        return await answer(gateway, bearer, request)

    return web.route("*", PATH, serve)
