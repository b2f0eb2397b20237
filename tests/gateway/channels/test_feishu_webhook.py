"""Feishu's webhook mode. The contract suite covers what it shares with the long connection."""

import json

import pytest

from gateway.channels.feishu.settings import FeishuSettings
from gateway.channels.webhooks import MAX_BODY_BYTES
from gateway.engine.inbox import inbox
from gateway.testing.platform import Sent
from tests.fakes.feishu import FakeFeishuWebhook, message


@pytest.fixture
async def feishu(opened):
    return await opened(FakeFeishuWebhook())


@pytest.fixture(autouse=True)
async def bot(connect, feishu):
    return await connect(feishu)


async def test_the_challenge_is_answered_only_with_the_right_token(feishu):
    def challenge(token):
        return feishu.encrypted({"type": "url_verification", "challenge": "c1", "token": token})

    status, body = await feishu.call_back(challenge(feishu.verification_token))

    assert (status, json.loads(body)) == (200, {"challenge": "c1"})
    assert (await feishu.call_back(challenge("wrong")))[0] == 403


async def test_only_a_fresh_signed_and_encrypted_event_is_taken(bot, feishu):
    event = feishu.event(Sent("om_1", "lin"), message("text", {"text": "hello"}))
    sealed, plain = feishu.encrypted(event), json.dumps(event).encode()
    refused = [
        (sealed, {}),
        (sealed, feishu.signature(b"another body")),
        (sealed, feishu.signature(sealed, age=600)),
        (sealed, feishu.signature(sealed, age=-600)),
        (plain, {}),
        (plain, feishu.signature(plain)),
        (b"\xff", {}),
        (b'{"encrypt": 1}', {}),
    ]

    assert [(await feishu.call_back(*each))[0] for each in refused] == [403] * len(refused)
    assert await bot.rows(inbox) == []
    assert (await feishu.call_back(sealed, feishu.signature(sealed)))[0] == 200
    assert len(await bot.rows(inbox)) == 1


async def test_a_signed_event_that_makes_no_sense_is_not_asked_for_again(feishu):
    sealed = feishu.encrypted({"header": "odd"})

    assert (await feishu.call_back(sealed, feishu.signature(sealed)))[0] == 200


async def test_an_oversized_body_is_refused_whether_or_not_its_length_is_declared(feishu):
    async def chunks():
        yield bytes(MAX_BODY_BYTES + 1)

    assert (await feishu.call_back(bytes(MAX_BODY_BYTES + 1)))[0] == 413
    assert (await feishu.call_back(chunks()))[0] == 413


async def test_it_stays_off_without_the_keys_that_prove_a_callback(feishu):
    settings = FeishuSettings(**feishu.settings | {"encrypt_key": ""})

    assert settings.missing() == ["encrypt_key"]
