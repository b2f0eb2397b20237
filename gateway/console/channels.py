"""The Channels pages: how each channel and account stands, and ways to connect more."""

import time

from aiohttp import web
from sqlalchemy import select

from gateway.channels import WEB
from gateway.channels.health import Health
from gateway.channels.wechat.ilink.accounts import CONFIGURED
from gateway.console import feishu, wechat
from gateway.console.health import TONES, health_of_channels
from gateway.console.request import PAGE_SIZE, Request, Route, Section
from gateway.console.users import revoke_invitation
from gateway.people.access import INVITATION_DAYS, MAX_INVITED
from gateway.people.codes import codes
from gateway.people.identity import handle_of, identities, users
from gateway.setup.config_file import Loaded

_LINK = codes.c.purpose == wechat.LINK


async def listing(request: Request) -> web.Response:
    health = await health_of_channels(request.gateway)
    ports = [channel.port for name, channel in request.gateway.channels.items() if name != WEB]
    return await request.page(
        "channels",
        channels=[(port, health[port.name]) for port in ports],
        tones=TONES,
        loaded=request.gateway.services.get(Loaded),
    )


async def accounts(request: Request, link: str = "") -> web.Response:
    stored, name = await wechat.named_accounts(request).all(), request.text("channel")
    known = (await health_of_channels(request.gateway))[name].accounts
    health = [(account, known.get(account) or Health(account)) for account in sorted(stored)]
    health.sort(key=lambda pair: pair[1].state == "up")
    page = health[request.offset : request.offset + PAGE_SIZE + 1]
    handles = [handle_of(name, account) for account, _ in page]
    owners = select(identities.c.handle, users.c.id, users.c.name).where(
        identities.c.handle.in_(handles), identities.c.user_id == users.c.id
    )
    links = await request.rows(select(codes).where(_LINK, codes.c.expires_at > time.time()))
    return await request.page(
        "accounts",
        channel=name,
        accounts=page,
        owners={row.handle.partition(":")[2]: row for row in await request.rows(owners)},
        configured=CONFIGURED,
        tones=TONES,
        link=link,
        links=[each for each in links if each.data["channel"] == name],
        most=MAX_INVITED,
        days=INVITATION_DAYS,
    )


async def remove_account(request: Request) -> web.Response:
    await wechat.named_accounts(request).remove(request.text("account"))
    return request.redirect(f"/channels/{request.text('channel')}/accounts", "done.removed")


async def invite(request: Request) -> web.Response:
    return await accounts(request, await wechat.make_link(request))


async def revoke(request: Request) -> web.Response:
    channel = wechat.named_accounts(request).port.name
    return await revoke_invitation(request, _LINK, back=f"/channels/{channel}/accounts")


SECTION = Section(
    "channels",
    [
        Route("GET", "/channels", listing),
        Route("POST", "/channels/feishu-app", feishu.make_app),
        Route("GET", "/channels/{channel}/accounts", accounts),
        Route("POST", "/channels/{channel}/accounts", wechat.add_account),
        Route("POST", "/channels/{channel}/accounts/remove", remove_account),
        Route("POST", "/channels/{channel}/links", invite),
        Route("POST", "/channels/{channel}/links/revoke", revoke),
        Route("GET", "/join/{code}", wechat.welcome, public=True),
        Route("POST", "/join/{code}", wechat.join, public=True),
    ],
)
