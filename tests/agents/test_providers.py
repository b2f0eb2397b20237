"""Providers' own demands and refusals, in the words that their users report."""

import asyncio

import pytest
from aiohttp import web

from agents import Agent
from agents.models.assembly import Assembly
from agents.models.wire import ModelError, ModelRequest
from gateway.testing.model import calls, delta, fails, says

HELLO = [{"role": "user", "content": "你好"}]
TOOLS = [{"type": "function", "function": {"name": "look", "parameters": {}}}]
SIGNED = {"google": {"thought_signature": "c2ln"}}
both_ways = pytest.mark.parametrize("watcher", [None, lambda _: None], ids=["whole", "streamed"])


def after(step):
    """The history once the call of this message has been answered."""
    result = {"role": "tool", "tool_call_id": step["tool_calls"][0]["id"], "content": "{}"}
    return [*HELLO, step, result]


@both_ways
async def test_what_a_provider_attaches_goes_back_to_it_and_to_no_other(
    make_models, model, watcher
):
    step = calls("look")
    step["message"] |= {"reasoning_content": "想", "reasoning_details": [{"data": "x"}]}
    step["message"]["tool_calls"][0]["extra_content"] = SIGNED
    model.script(step, fails(402), says("好"))
    models = make_models(fallback={"model": "spare"})

    reply = await models.complete(ModelRequest(HELLO, TOOLS, watcher=watcher))
    await models.complete(ModelRequest(after(reply.for_history()), TOOLS))

    own, other = (request["messages"][1] for request in model.requests[1:])
    assert own == step["message"] | {"content": ""}
    assert other.keys() == {"role", "content", "tool_calls"}
    assert other["tool_calls"][0].keys() == {"id", "type", "function"}


def test_attached_fields_that_stream_in_pieces_are_joined():
    assembly = Assembly()
    for piece in ({"text": "想"}, {"text": "想"}, {"text": "", "signature": "s"}):
        assembly.add(delta(reasoning="想", reasoning_details=[{"type": "t", "index": 0} | piece]))
    assembly.add(delta("stop", content="好"))

    assert assembly.reply([], may_be_empty=False).attached.to_message == {
        "reasoning": "想想想",
        "reasoning_details": [{"type": "t", "index": 0, "text": "想想", "signature": "s"}],
    }


DEMANDS = {
    "Unsupported parameter: 'max_tokens' is not supported with this model. "
    "Use 'max_completion_tokens' instead.": lambda r: (
        "max_tokens" not in r and r["max_completion_tokens"] > 1000
    ),
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.": lambda r: (
        r.get("reasoning_effort") == "none"
    ),
    "The `reasoning_content` in the thinking mode must be passed back to the API.": lambda r: (
        r["messages"][1].get("reasoning_content", "").strip()
    ),
    "Function call is missing a thought_signature in functionCall parts.": lambda r: (
        "extra_content" in r["messages"][1]["tool_calls"][0]
    ),
    "Unrecognized request argument supplied: thinking": lambda r: "thinking" not in r,
    "property 'reasoning_content' is unsupported": lambda r: "reasoning_content" not in r.text,
    "不支持stream_options参数": lambda r: r["stream"] and "stream_options" not in r,
    "Your organization must be verified to stream this model.": lambda r: "stream" not in r,
    "'json_object' is not supported by this model": lambda r: "response_format" not in r,
}


@pytest.mark.parametrize("refusal", DEMANDS, ids=lambda refusal: refusal[:40])
async def test_a_field_that_is_refused_by_name_is_adapted_and_remembered(
    make_models, model, refusal
):
    model.default = lambda r: says("好") if DEMANDS[refusal](r) else fails(400, refusal)
    models = make_models(provider="deepseek")
    history = after(calls("look")["message"])
    request = ModelRequest(history, TOOLS, json=True, max_tokens=200, watcher=lambda _: None)

    await models.complete(request)
    asked = len(model.requests)
    reply = await models.complete(request)

    assert (reply.text, len(model.requests)) == ("好", asked + 1) and asked > 1


async def test_an_adaptation_that_did_not_help_is_forgotten(make_models, model):
    model.script(fails(400, "bad input: max_tokens"), fails(400, "bad input"))
    models, request = make_models(), ModelRequest(HELLO, max_tokens=9)

    with pytest.raises(ModelError, match="bad input"):
        await models.complete(request)
    await models.complete(request)

    assert model.requests[-1]["max_tokens"] == 9


async def test_the_operators_own_field_is_not_changed(make_models, model):
    model.default = fails(400, "reasoning_effort is not supported")

    with pytest.raises(ModelError):
        await make_models(extra={"reasoning_effort": "low"}).complete(ModelRequest(HELLO))

    assert len(model.requests) == 1


async def test_deepseek_with_thinking_on_gets_no_empty_reasoning(make_models, model):
    models = make_models(provider="deepseek", extra={"thinking": {"type": "enabled"}})

    await models.complete(ModelRequest(after(calls("look")["message"]), TOOLS))

    assert model.requests[0]["messages"][1]["reasoning_content"] == "."


def within_a_reply(code, said):
    return lambda _: web.json_response({"base_resp": {"status_code": code, "status_msg": said}})


@both_ways
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (fails(429, "请充值。", code="1113"), "balance"),
        (fails(400, "Access denied", code="Arrearage"), "balance"),
        (fails(429, "You exceeded your current quota", type="insufficient_quota"), "balance"),
        (fails(429, "suspended", type="exceeded_current_quota_error"), "balance"),
        (fails(403, "overdue", code="AccountOverdueError"), "balance"),
        (fails(403, "Sorry, your account balance is insufficient"), "balance"),
        (within_a_reply(1008, "no"), "balance"),
        (fails(429, "Allocated quota exceeded", code="insufficient_quota"), "unavailable"),
        (fails(429, "slow down, request 1113", code="1302"), "unavailable"),
        (fails(422, "input new_sensitive (1026)"), "moderation"),
        (fails(500, "output (1027)"), "moderation"),
        (within_a_reply(1026, "no"), "moderation"),
        (fails(400, code="SensitiveContentDetected"), "moderation"),
        (fails(400, code="InputTextSensitiveContentDetected"), "moderation"),
        (fails(400, code=1301), "moderation"),
        (fails(451), "moderation"),
        (says("半句", "content_filter: PROHIBITED_CONTENT"), "moderation"),
        (fails(400, detail=[{"msg": "no", "input": {"content": "话费余额不足"}}]), "rejected"),
    ],
)
async def test_a_refusal_is_told_by_the_providers_code(make_models, model, fault, kind, watcher):
    model.default = fault

    with pytest.raises(ModelError) as raised:
        await make_models().complete(ModelRequest(HELLO, watcher=watcher))

    assert (raised.value.kind, len(model.requests)) == (kind, 3 if kind == "unavailable" else 1)


async def test_admins_hear_once_of_an_empty_balance_though_the_fallback_answers(make_bot, model):
    model.default = lambda r: says("好") if r["model"] == "spare" else fails(429, code="1113")
    models = {"chat": model.settings, "fallback": model.settings | {"model": "spare"}}
    bot = await make_bot(agents=[Agent("plain")], models=models, admins=["test:boss"])
    boss, lin = bot.user("boss"), bot.user("lin")
    await boss.say("/whoami")

    await lin.say("一"), await lin.say("二"), await bot.idle()

    assert lin.texts == ["好", "好"]
    assert ["fake 的账户余额不足" in text for text in boss.texts] == [False, True]


async def test_a_hung_model_shows_in_the_trace_and_is_not_waited_for_twice(make_bot, model):
    model.default = lambda r: says("好") if r["model"] == "spare" else asyncio.Future()
    chat = model.settings | {"first_token_timeout": 0.5}
    models = {"chat": chat, "fallback": model.settings | {"model": "spare"}}
    lin = (await make_bot(agents=[Agent("plain")], models=models)).user("lin")

    first, second = await lin.say("一"), await lin.say("二")

    hung, answered = (step for step in first.row.trace if step["kind"] == "model")
    assert "no first token in 0.5 s" in hung["detail"] and answered["model"] == "spare"
    assert (first.text, second.text, second.model_calls) == ("好", "好", 1)


async def test_a_slow_answer_that_has_begun_is_waited_for(make_models, model):
    async def past_the_limit():
        await asyncio.sleep(0.6)

    pieces = [delta(content="慢"), past_the_limit, delta("stop", content="慢来")]
    model.default = lambda request: pieces if request.get("stream") else asyncio.Future()

    reply = await make_models(first_token_timeout=0.5).complete(ModelRequest(HELLO))

    assert reply.text == "慢慢来"


async def test_with_no_fallback_a_hung_stream_is_not_asked_again(make_models, model):
    model.default = lambda _: asyncio.Future()

    with pytest.raises(ModelError, match="no first token"):
        await make_models(first_token_timeout=0.3).complete(ModelRequest(HELLO))

    assert [bool(request.get("stream")) for request in model.requests] == [False, True]


async def test_a_key_and_an_address_work_as_pasted_from_a_providers_manual(make_models, model):
    address = f"{model.url}/v1/chat/completions"

    await make_models(base_url=address, api_key="Bearer sk-1 ").complete(ModelRequest(HELLO))

    assert model.requests[0].http.headers["Authorization"] == "Bearer sk-1"
