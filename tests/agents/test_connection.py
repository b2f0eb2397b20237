import asyncio
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from agents.models.client import Models
from agents.models.settings import ModelSettings, ModelsSettings
from agents.models.wire import ModelError, ModelRequest
from gateway.testing.model import delta
from tests.fakes.proxy import FakeProxy

STREAMED = ModelRequest([{"role": "user", "content": "你好"}], watcher=lambda _: None)
END = f"data: {json.dumps(delta('stop'))}\n\ndata: [DONE]\n\n".encode()


def event(text):
    return f"data: {json.dumps(delta(content=text), ensure_ascii=False)}\n\n".encode()


@pytest.fixture
async def provider():
    """Streams its `pieces`, each in a write of its own."""

    async def answer(request):
        server.asked.append((request, request.transport.get_extra_info("peername")))
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for piece in server.pieces:
            await response.write(piece)
            await asyncio.sleep(0)
        await server.may_end.wait()
        return response

    def models(base_url="http://127.0.0.1:{}/v1"):
        chat = ModelSettings(base_url=base_url.format(server.port), api_key="sk-1", retries=0)
        made.append(Models(ModelsSettings(chat=chat)))
        return made[-1]

    app, made = web.Application(), []
    app.router.add_post("/v1/chat/completions", answer)
    async with TestServer(app) as server:
        server.asked, server.pieces, server.models = [], [event("好"), END], models
        server.may_end = asyncio.Event()
        server.may_end.set()
        yield server
        server.may_end.set()
        for each in made:
            await each.close()


@pytest.mark.parametrize(
    "pieces",
    [
        pytest.param([bytes([byte]) for byte in event("你好")], id="byte by byte"),
        pytest.param([event("你好").replace(b"\n", b"\r\n")], id="with carriage returns"),
        pytest.param([event("你好").replace(b"data: ", b"data:")], id="with no space"),
        pytest.param([event("你好").replace(b"[", b"\ndata: [")], id="over two lines"),
        pytest.param(
            [b": keep-alive\n\n\n", event("你"), b"data:\n\nid: 2\nevent: message\n", event("好")],
            id="among other lines",
        ),
    ],
)
async def test_events_are_read_however_they_are_written(provider, pieces):
    provider.pieces = [*pieces, END]

    assert (await provider.models().complete(STREAMED)).text == "你好"


async def test_a_long_reply_may_come_as_one_event(provider):
    provider.pieces = [event("长" * 300_000), END]

    assert len((await provider.models().complete(STREAMED)).text) == 300_000


async def test_streamed_calls_share_a_socket(provider):
    models = provider.models()
    for _ in range(3):
        await models.complete(STREAMED)

    assert len({socket for _, socket in provider.asked}) == 1


async def test_a_stream_left_open_after_its_last_event_is_not_waited_for(provider):
    provider.may_end.clear()

    async with asyncio.timeout(10):
        assert (await provider.models().complete(STREAMED)).text == "好"


async def test_a_login_in_the_address_is_sent_in_place_of_the_key(provider):
    await provider.models().complete(STREAMED)
    await provider.models("http://ann:pw@127.0.0.1:{}/v1/").complete(STREAMED)

    logins = [request.headers["Authorization"] for request, _ in provider.asked]
    assert logins == ["Bearer sk-1", "Basic YW5uOnB3"]


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
async def test_calls_go_through_the_proxy(provider, monkeypatch, variable):
    async with FakeProxy() as proxy:
        proxy.ports = {provider.port}
        monkeypatch.setenv(variable, proxy.url)

        reply = await provider.models("http://model.example:{}/v1").complete(STREAMED)

    assert (reply.text, proxy.asked) == ("好", [f"model.example:{provider.port}"])


async def test_the_proxy_of_an_encrypted_call_is_not_shown_the_key(provider, monkeypatch):
    async with FakeProxy() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)

        with pytest.raises(ModelError, match="502"):
            await provider.models("https://model.example/v1").complete(STREAMED)

    assert (proxy.asked, proxy.logins) == (["model.example:443"], set())
