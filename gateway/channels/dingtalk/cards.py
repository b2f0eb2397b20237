"""Streaming an answer into an AI card, sparingly: every call is metered and rate-limited."""

import asyncio
import logging
import time
import uuid
from contextlib import suppress
from functools import partial

from gateway.channels import texts
from gateway.channels.base import RetryLater, Undeliverable
from gateway.channels.dingtalk import formats
from gateway.channels.dingtalk.api import Api, Refused
from gateway.channels.dingtalk.inbound import Route, is_addressable
from gateway.channels.dingtalk.settings import DingTalkSettings
from gateway.channels.draft import Draft
from gateway.channels.rendering import render_draft
from gateway.channels.rest import persistently
from gateway.messages import Address
from gateway.telemetry.logs import describe
from tools.text import Json, compact_json

UPDATE_SECONDS = 1.0
MAX_UPDATES = 8  # for one answer
CALLS_PER_SECOND = 20  # for all chats together; DingTalk allows about 40
TYPING, FINISHED = "2", "3"

log = logging.getLogger(__name__)


class Cards:
    def __init__(self, api: Api, settings: DingTalkSettings) -> None:
        self._api = api
        self._settings = settings
        self._free_at = 0.0
        # The shared template shows only the parts that `order` names.
        order = compact_json({"order": [settings.card_content_key]})
        self._layout = {"staticMsgContent": "", "sys_full_json_obj": order}

    async def stream(self, to: Address, draft: Draft) -> None:
        if not is_addressable(to):
            return
        updates = 0
        async for text in draft.updates(every=UPDATE_SECONDS):
            crowded = self._free_at > time.monotonic() + UPDATE_SECONDS / 2
            if crowded or not (part := await render_draft(text, formats.MARKDOWN)):
                continue  # the next update carries the whole text anyway
            live = draft.live or await self._open(to, draft)
            with suppress(RetryLater):
                await self._write(live, part, last=False)
            if (updates := updates + 1) == MAX_UPDATES:
                return

    async def finish(self, live: Json, text: str) -> bool:
        """False if the text must go as an ordinary message."""
        finished = True
        try:
            await persistently(partial(self._write, live, text, last=True))
        except (Undeliverable, RetryLater) as error:
            log.warning("a card could not be finished: %s", describe(error))
            finished, text = False, texts.ANSWER_BELOW
        with suppress(Undeliverable, RetryLater):  # it only ends the look of typing
            await persistently(partial(self._mark, live, FINISHED, text))
        return finished

    async def _open(self, to: Address, draft: Draft) -> Json:
        live, route = {"outTrackId": uuid.uuid4().hex}, Route(**to.route)
        if to.group:
            space = f"IM_GROUP.{to.group}"
            delivery = {"imGroupOpenDeliverModel": {"robotCode": route.robot}}
        else:
            space = f"IM_ROBOT.{route.staff_id}"
            delivery = {"imRobotOpenDeliverModel": {"spaceType": "IM_ROBOT"}}
        card = {
            "cardTemplateId": self._settings.card_template_id,
            "cardData": {"cardParamMap": {}},
            "callbackType": "STREAM",
            "imGroupOpenSpaceModel": {"supportForward": True},
            "imRobotOpenSpaceModel": {"supportForward": True},
            "openSpaceId": f"dtv1.card//{space}",
            "userIdType": 1,
        }
        answer = await self._call("POST", "instances/createAndDeliver", live | card | delivery)
        result = answer.get("result")
        deliveries = result.get("deliverResults") or [] if isinstance(result, dict) else []
        if not all(each.get("success") for each in deliveries):
            raise Refused("the card was not delivered")
        await draft.shown_in(live)
        await self._mark(live, TYPING, "")
        return live

    async def _write(self, live: Json, text: str, *, last: bool) -> None:
        update = {
            "guid": str(uuid.uuid4()),
            "key": self._settings.card_content_key,
            "content": formats.card_content(text),
            "isFull": True,
            "isFinalize": last,
            "isError": False,
        }
        await self._call("PUT", "streaming", live | update)

    async def _mark(self, live: Json, status: str, text: str) -> None:
        values = {"flowStatus": status, self._settings.card_content_key: formats.card_content(text)}
        values |= self._layout
        await self._call("PUT", "instances", live | {"cardData": {"cardParamMap": values}})

    async def _call(self, method: str, path: str, body: Json) -> Json:
        wait = max(self._free_at - time.monotonic(), 0)
        self._free_at = time.monotonic() + wait + 1 / CALLS_PER_SECOND
        await asyncio.sleep(wait)
        return await self._api.call(method, f"card/{path}", body)
