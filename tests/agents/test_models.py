import asyncio
import json
import logging
import time

import pytest
from aiohttp import web

from agents.models.assembly import Assembly
from agents.models.settings import ModelSettings
from agents.models.wire import ModelError, ModelRequest
from gateway.testing import until
from gateway.testing.model import calls, calls_together, delta, fails, says

HELLO = [{"role": "user", "content": "你好"}]
TOOLS = [{"type": "function", "function": {"name": "look", "parameters": {}}}]
both_ways = pytest.mark.parametrize("watcher", [None, lambda _: None], ids=["whole", "streamed"])


def fragment(arguments="", name=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


def assembled(*chunks, history=()):
    assembly = Assembly()
    for chunk in (*chunks, delta("stop")):
        assembly.add(chunk)
    return assembly.reply(history, may_be_empty=False)


@both_ways
async def test_a_reply_is_the_same_whole_or_streamed(make_models, model, watcher):
    model.script(calls_together(("look", {"q": "上海"}), ("look", {}), reasoning_content="想想"))

    reply = await make_models().complete(ModelRequest(HELLO, TOOLS, watcher=watcher))

    assert [call.decoded() for call in reply.calls] == [{"q": "上海"}, {}]
    assert (reply.reasoning, reply.usage.completion, reply.model) == ("想想", 10, "fake")
    assert reply.usage.prompt > 0 and reply.seconds > 0


@pytest.mark.parametrize(
    "chunks",
    [
        pytest.param(
            [fragment('{"n":1}', "a", index=0, id="x"), fragment('{"n":2}', "b", index=0, id="y")],
            id="every call numbered 0",
        ),
        pytest.param(
            [fragment('{"n":1}', "a", index=0), fragment('{"n":2}', "b", index=1)], id="no ids"
        ),
        pytest.param(
            [fragment('{"n":', "a", id="x"), fragment("1}"), fragment('{"n":2}', "b", id="y")],
            id="no indexes",
        ),
        pytest.param([fragment('{"n":1}', "a"), fragment('{"n":2}', "b")], id="neither"),
        pytest.param(
            [fragment('{"n":1}', "a", index=0, id="x"), fragment('{"n":2}', "b", index=1, id="x")],
            id="one id for both",
        ),
        pytest.param(
            [
                *(fragment('{"n":', "a", index=0, id="x"), fragment('{"n":', "b", index=1, id="y")),
                *({"choices": []}, {"choices": [{"delta": None}]}, delta(content=None)),
                *(fragment("1}", index=0, id=""), fragment("2}", "b", index=1, id="y")),
            ],
            id="interleaved, with empty chunks and a repeated name",
        ),
        pytest.param(
            [fragment({"n": 1}, "a", index=0), fragment({"n": 2}, "b", index=1)],
            id="arguments as objects",
        ),
    ],
)
def test_fragments_become_two_calls_with_ids_of_their_own(chunks):
    first, second = assembled(*chunks).calls

    assert [(c.name, c.decoded()) for c in (first, second)] == [("a", {"n": 1}), ("b", {"n": 2})]
    assert first.id and second.id and first.id != second.id


def test_an_id_that_the_history_has_is_not_used_again():
    history = [{"role": "tool", "tool_call_id": "call_0"}]

    assert assembled(fragment("", "a", id="call_0"), history=history).calls[0].id != "call_0"


@pytest.mark.parametrize("arguments", ["", "{'a': 1", "[1]", "null", '{"a": NaN}', "[" * 9999])
def test_the_history_never_holds_arguments_that_are_not_a_json_object(arguments):
    (call,) = assembled(fragment(arguments, "a.b c")).for_history()["tool_calls"]

    assert call["function"] == {"name": "a_b_c", "arguments": "{}"}


HIDDEN = [
    "<think>秘密</think>答案",
    "秘密</think>\n答案",
    "答案<think>秘密",
    "答案<｜DSML｜tool_calls>秘密",
    "答案<｜｜DSML｜｜tool_calls>秘密",
    "答案<‖DSML‖tool_calls>秘密",
    '答案<tool_call>{"name": "秘密"}</tool_call>',
    '答案<minimax:tool_call><invoke name="秘密">',
    '答案<invoke name="秘密">',
    "答案<function=秘密>",
    "答案<|tool_calls_section_begin|>秘密",
    "答案<|FunctionCallBegin|>秘密",
    "答案[TOOL_CALLS]秘密",
    "<thinking>秘密</thinking>答案",
    "<thought>秘密</thought><answer>答案</answer>",
    "<seed:think>秘密</seed:think>答案",
    "<longcat_think>秘密</longcat_think>答案",
    "<|START_THINKING|>秘密<|END_THINKING|><|START_RESPONSE|>答案<|END_RESPONSE|>",
    "答案<|START_ACTION|>秘密",
    "答案```tool_code\n秘密()\n```",
    "◁think▷秘密◁/think▷答案",
    "[THINK]秘密[/THINK]答案",
    "<|begin_of_box|>答案<|end_of_box|>",
    "<|channel|>analysis<|message|>秘密<|end|><|start|>assistant<|channel|>final<|message|>答案",
]


@pytest.mark.parametrize("content", HIDDEN)
def test_thoughts_and_leaked_calls_are_never_shown_wherever_chunks_end(content):
    assembly = Assembly(begins_in_thought=content.startswith("秘密"))
    for character in content:
        assembly.add(delta(content=character))
        assert "答案".startswith(assembly.so_far())
    assert assembly.so_far() == "答案"


@pytest.mark.parametrize("text", ["若 a <b 则 x<y", "`<think>` 是标签", '{"name": "林"}', "[A]"])
def test_what_only_looks_like_markup_stays(text):
    assert assembled(delta(content=text)).text == text


@pytest.mark.parametrize("reason", ["MAX_TOKENS", "model_length", "model_context_window_exceeded"])
def test_a_reply_is_known_to_be_cut_off_by_any_providers_word(reason):
    assembly = Assembly()
    assembly.add(delta(reason, content="半句"))

    assert assembly.reply([], may_be_empty=False).cut_off


def test_content_may_come_as_a_list_of_parts():
    parts = [{"type": "thinking", "thinking": "秘密"}, {"type": "text", "text": "答案"}]

    assert assembled(delta(content=parts)).text == "答案"


def page(body, content_type="application/json"):
    return lambda _: web.Response(text=body, content_type=content_type)


async def broken_socket(request):
    request.http.transport.abort()
    return web.Response()


@both_ways
@pytest.mark.parametrize(
    "fault",
    [
        *(fails(429), fails(500), fails(503), broken_socket),
        *(says("半句", "insufficient_system_resource"), says("半句", "aborted"), says("")),
        *(says("半句", "error"), says("半句", "function_call_filter: MALFORMED_FUNCTION_CALL")),
        says("<｜DSML｜tool_calls>…"),
        says('```json\n{"name": "look", "arguments": {}}\n```'),
        calls("look") | {"finish_reason": "length"},
        *(page("<html>", "text/html"), page("\n\n"), page('{"error": {"message": "busy"}}')),
        says(None, "tool_calls", tool_calls=[{"function": {"name": ["look"]}}]),
        *(page('{"choices": "?"}'), [delta(content="半句")], [{"error": {"message": "busy"}}]),
    ],
)
async def test_what_is_transient_is_retried(make_models, model, fault, watcher):
    model.script(fault, says("好了"))

    reply = await make_models().complete(ModelRequest(HELLO, TOOLS, watcher=watcher))

    assert (reply.text, reply.calls, len(model.requests)) == ("好了", (), 2)


@pytest.mark.parametrize(
    ("fault", "kind", "asked"),
    [
        (fails(400), "rejected", ["fake", "spare"]),
        (fails(422), "rejected", ["fake", "spare"]),
        (fails(401), "credentials", ["fake", "spare"]),
        (fails(402), "balance", ["fake", "spare"]),
        (fails(429, headers={"Retry-After": "90"}), "unavailable", ["fake", "spare"]),
        (fails(500), "unavailable", ["fake"] * 3 + ["spare"] * 3),
        (fails(400, "Content Exists Risk"), "moderation", ["fake"]),
        (says("", "content_filter"), "moderation", ["fake"]),
    ],
)
async def test_each_failure_gets_its_retries_and_then_the_fallback(
    make_models, model, fault, kind, asked
):
    model.default = fault

    with pytest.raises(ModelError) as raised:
        await make_models(fallback={"model": "spare"}).complete(ModelRequest(HELLO))

    assert raised.value.kind == kind
    assert [request["model"] for request in model.requests] == asked


@both_ways
async def test_an_empty_reply_is_no_failure_if_the_request_allows_it(make_models, model, watcher):
    model.script(says(None))

    reply = await make_models().complete(ModelRequest(HELLO, watcher=watcher, may_be_empty=True))

    assert (reply.text, len(model.requests)) == ("", 1)


async def test_the_fallback_answers_and_unusable_replies_are_counted_too(make_models, model):
    model.script(says(""), fails(402), says("备用"))

    reply = await make_models(fallback={"model": "spare"}).complete(ModelRequest(HELLO))

    assert (reply.text, reply.model, reply.usage.completion) == ("备用", "spare", 20)


@both_ways
async def test_keep_alives_do_not_defeat_the_deadline(make_models, model, watcher):
    async def stalls(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request.http)
        while True:
            await response.write(b": keep-alive\n\n")
            await asyncio.sleep(0.02)

    model.default = stalls

    with pytest.raises(ModelError, match=r"no reply in 0\.2 s"):
        await make_models(timeout=0.2, retries=0).complete(ModelRequest(HELLO, watcher=watcher))


async def test_a_provider_that_hangs_is_not_waited_for_again_if_there_is_a_fallback(
    make_models, model, monkeypatch
):
    """Three waits would use up the turn's whole time."""
    models, pauses = make_models(timeout=0.05, fallback={"model": "spare"}), []
    monkeypatch.setattr(
        "agents.models.client.back_off", lambda attempt: pauses.append(attempt) or 0
    )
    model.default = lambda request: (
        says("备用") if request["model"] == "spare" else asyncio.Future()
    )

    assert ((await models.complete(ModelRequest(HELLO))).text, pauses) == ("备用", [])


@pytest.mark.parametrize(("level", "shown"), [(logging.DEBUG, True), (logging.INFO, False)])
@pytest.mark.parametrize("fault", [fails(422, "input: 你好"), page('{"error": "input: 你好"}')])
async def test_a_refusal_that_quotes_the_request_reaches_only_the_debug_log(
    make_models, model, caplog, fault, level, shown
):
    caplog.set_level(level, "agents")
    model.default = fault

    with pytest.raises(ModelError, match="你好"):
        await make_models(retries=0).complete(ModelRequest(HELLO))

    assert "model fake failed" in caplog.text
    assert ("你好" in caplog.text) == shown


async def test_concurrent_calls_to_a_provider_are_bounded(make_models, model):
    release, peak, inside = asyncio.Event(), [], set()

    async def waits(request):
        inside.add(id(request))
        peak.append(len(inside))
        await release.wait()
        inside.discard(id(request))
        return says("好")

    model.default, models = waits, make_models(concurrency=3)
    asked = asyncio.gather(*(models.complete(ModelRequest(HELLO)) for _ in range(10)))
    await until(lambda: len(inside) == 3)
    release.set()

    assert len(await asked) == 10
    assert max(peak) == 3


@pytest.mark.parametrize(
    ("settings", "fields"),
    [
        ({"provider": "deepseek"}, {"thinking": {"type": "disabled"}}),
        ({"provider": "qwen"}, {"enable_thinking": False}),
        ({"provider": "glm"}, {"tool_stream": True}),
        ({"provider": "kimi"}, {}),
        ({"provider": "ollama"}, {"reasoning_effort": "none"}),
        ({"provider": "llama.cpp"}, {"parallel_tool_calls": True}),
        ({"provider": "deepseek", "extra": {"thinking": None, "top_p": 0.5}}, {"top_p": 0.5}),
    ],
)
async def test_each_provider_gets_its_own_fields_and_no_other(make_models, model, settings, fields):
    await make_models(**settings).complete(ModelRequest(HELLO, TOOLS, watcher=lambda _: None))

    common = {"model", "messages", "tools", "stream", "stream_options"}
    assert {k: v for k, v in model.requests[0].items() if k not in common} == fields


def test_the_provider_is_told_from_its_address_and_deepseek_is_the_default():
    qwen = ModelSettings(base_url="https://dashscope.aliyuncs.com/compatible-mode/v1/")

    assert qwen.preset.fields == {"enable_thinking": False}
    assert (ModelSettings().url, ModelSettings().model) == (
        "https://api.deepseek.com",
        "deepseek-flash",
    )
    assert ModelSettings().missing() == ["api_key"]
    assert ModelSettings(provider="ollama").missing() == []
    assert (ModelSettings().seconds, ModelSettings(provider="llama.cpp").seconds) == (60, 170)


async def test_deepseek_gets_reasoning_on_a_message_that_was_stored_without(make_models, model):
    history = [*HELLO, {"role": "assistant", "content": "嗨"}, *HELLO]

    await make_models(provider="deepseek").complete(ModelRequest(history, TOOLS))

    assert model.requests[0]["messages"][1]["reasoning_content"] == ""


@pytest.mark.parametrize(
    "body",
    [
        {"usage": {"prompt_tokens": 1000, "prompt_cache_hit_tokens": 800, "completion_tokens": 50}},
        {
            "in choice": {
                "prompt_tokens": 1000,
                "prompt_tokens_details": {"cached_tokens": 800},
                "completion_tokens": 50,
            }
        },
    ],
)
async def test_tokens_and_cost_are_read_wherever_the_provider_puts_them(make_models, model, body):
    choice = says("好") | {"usage": body.get("in choice")}
    model.script(page(json.dumps({"choices": [choice], "usage": body.get("usage")})))
    models = make_models(price={"input": 2, "cached": 0.5, "output": 8})

    usage = (await models.complete(ModelRequest(HELLO))).usage

    assert (usage.prompt, usage.cached, usage.completion) == (1000, 800, 50)
    assert usage.cost == pytest.approx((200 * 2 + 800 * 0.5 + 50 * 8) / 1e6)


@pytest.mark.parametrize(
    "usage",
    [None, "?", {"prompt_tokens": "?", "completion_tokens": -1, "prompt_tokens_details": [1]}],
)
async def test_tokens_are_estimated_where_none_are_reported(make_models, model, usage):
    model.script(page(json.dumps({"choices": [says("好" * 100)], "usage": usage})))

    assert (await make_models().complete(ModelRequest(HELLO))).usage.total == 51


@pytest.mark.parametrize("piece", [" ", "<", "<|", "<a_", "[", "<think "])
@pytest.mark.usefixtures("no_collections")
def test_a_model_that_repeats_itself_does_not_hold_the_loop(piece):
    assembly = Assembly()
    assembly.add(delta(content=(piece * 20_000)[:20_000]))
    began = time.thread_time()

    assembly.so_far()

    assert time.thread_time() - began < 0.05
