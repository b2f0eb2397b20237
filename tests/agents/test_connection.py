import asyncio
import json
import socket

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
    """Answers with its `status` and `label`, and each of its `pieces` in a write of its own."""

    async def answer(request):
        server.asked.append((request, request.transport.get_extra_info("peername")))
        server.bodies.append(await request.read())
        response = web.StreamResponse(status=server.status, headers={"Content-Type": server.label})
        await response.prepare(request)
        for piece in server.pieces:
            await response.write(piece)
            await asyncio.sleep(0)
        await server.may_end.wait()
        return response

    def models(base_url="http://127.0.0.1:{}/v1", retries=0):
        chat = ModelSettings(base_url=base_url.format(server.port), api_key="sk-1", retries=retries)
        made.append(Models(ModelsSettings(chat=chat, speech=chat)))
        return made[-1]

    app, made = web.Application(), []
    app.router.add_post("/v1/chat/completions", answer)
    app.router.add_post("/v1/audio/transcriptions", answer)
    async with TestServer(app) as server:
        server.asked, server.pieces, server.models = [], [event("好"), END], models
        server.bodies, server.status, server.label = [], 200, "text/event-stream"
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
        pytest.param([b"id: 1\r" + event("你好").replace(b"\n", b"\r")], id="with no line feeds"),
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
    await provider.models("http://:pw@127.0.0.1:{}/v1/").complete(STREAMED)

    logins = [request.headers["Authorization"] for request, _ in provider.asked]
    assert logins == ["Bearer sk-1", "Basic YW5uOnB3", "Basic OnB3"]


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


async def test_no_proxy_may_name_the_models_port(provider, monkeypatch):
    async with FakeProxy() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", f"127.0.0.1:{provider.port}")

        reply = await provider.models().complete(STREAMED)

    assert (reply.text, proxy.asked) == ("好", [])


@pytest.mark.parametrize("password", ["sesame", "open@sesame", "open/sesame"])
async def test_an_error_does_not_tell_the_proxys_password(provider, monkeypatch, password):
    async with FakeProxy() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", f"//ann:{password}@"))

        with pytest.raises(ModelError) as failure:
            await provider.models("https://model.example/v1").complete(STREAMED)

    assert proxy.url.replace("//", "//***@") in str(failure.value)
    assert "sesame" not in str(failure.value)


async def test_a_connection_that_never_opens_is_named_and_tried_again(
    provider, monkeypatch, caplog
):
    monkeypatch.setattr("agents.models.connection.CONNECT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        models = provider.models(f"https://127.0.0.1:{silent.getsockname()[1]}", retries=1)

        with pytest.raises(ModelError, match=r"no connection in 0\.05 s"):
            await models.complete(STREAMED)

    assert caplog.text.count("no connection") == 2


@pytest.mark.parametrize(("mark", "charset"), [("\ufeff", "utf-8"), ("", "iso-8859-1")])
async def test_an_answer_is_utf8_however_it_is_marked(provider, mark, charset):
    whole = json.dumps({"choices": [{"message": {"content": "你好"}}]}, ensure_ascii=False)
    provider.label = f"application/json; charset={charset}"
    provider.pieces = [f"{mark}{whole}".encode()]

    assert (await provider.models().complete(STREAMED)).text == "你好"


async def test_a_refusal_is_read_in_the_encoding_that_it_names(provider):
    provider.status, provider.label = 400, "text/plain; charset=gbk"
    provider.pieces = ["余额不足".encode("gbk")]

    with pytest.raises(ModelError, match="余额不足") as failure:
        await provider.models().complete(STREAMED)

    assert failure.value.kind == "balance"


async def test_a_voice_note_is_uploaded_with_its_type(provider):
    provider.label, provider.pieces = "application/json", [b'{"text": "hello"}']

    assert await provider.models().transcribe(b"ID3" + bytes(20)) == "hello"
    assert b"Content-Type: audio/mpeg" in provider.bodies[0]
    assert b'filename="voice.mp3"' in provider.bodies[0]
