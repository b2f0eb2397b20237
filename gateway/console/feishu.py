"""Making a Feishu app by QR code. Its credentials go to `.env`, and never to the browser."""

import asyncio
from pathlib import Path

from aiohttp import web

from gateway.channels import WEB
from gateway.channels.base import RetryLater
from gateway.channels.feishu.settings import FEISHU_URL, FeishuSettings
from gateway.console.request import Refusal, Request, not_found
from gateway.console.scans import Scan
from gateway.people.identity import handle_of
from gateway.setup import feishu_login
from gateway.setup.config_file import Loaded


async def make_app(request: Request) -> web.Response:
    loaded: Loaded | None = request.gateway.services.get(Loaded)
    if loaded is None:
        raise not_found()
    scan, http = Scan(request, "feishu"), request.gateway.channels[WEB].port.http
    named = [*loaded.off, *loaded.config.channels]  # one with no credentials yet is off
    configured = (each for each in named if isinstance(each, FeishuSettings))
    channel = next(configured, FeishuSettings(type="feishu", name="feishu"))
    try:
        if not scan.key:
            step = await feishu_login.start(http, channel.base_url)
        elif stored := await scan.step():
            await asyncio.sleep(stored["interval"])
            step = await feishu_login.poll(http, feishu_login.Login(**stored))
        else:
            return await scan.end("expired")
    except RetryLater as error:
        raise scan.unreachable(error) from None
    if step.status == "waiting":
        return await scan.page(step.status, url=step.url, key=await scan.keep(step))
    if step.status != "done":
        return await scan.end(step.status)
    await _save(step, loaded.path.parent / ".env")
    entry = {
        "type": "feishu",
        "app_id": f"${{{feishu_login.ID_VARIABLE}}}",
        "app_secret": f"${{{feishu_login.SECRET_VARIABLE}}}",
        **({} if step.base_url == FEISHU_URL else {"base_url": step.base_url}),
    }
    return await scan.end(
        "done", entry=entry, owner=step.owner and handle_of(channel.name, step.owner)
    )


async def _save(step: feishu_login.Login, env_file: Path) -> None:
    try:
        await asyncio.to_thread(feishu_login.save, step, env_file)
    except OSError as error:
        raise Refusal(409, "scan.not_saved", cause=error.strerror, app=step.app_id) from None
