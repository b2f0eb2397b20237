import asyncio
import json
import logging
from dataclasses import replace

import pytest

from agents import Agent, Limits, Middleware, texts
from agents.controller import Controller, Run
from agents.history import Journal
from agents.middleware import StepLog
from gateway.testing.model import calls, calls_together, fails, history_fault, says
from tools import ToolContext, ToolError, TransientError, tool


class Desk:
    """Tools that note each run, and then do whatever `then` holds for it."""

    def __init__(self):
        self.ran, self.then = [], []

    async def _run(self, name, value):
        self.ran.append((name, value))
        act = self.then.pop(0) if self.then else None
        if isinstance(act, BaseException):
            raise act
        return await act() if act else value

    @tool(idempotent=True)
    async def look(self, n: int = 0, also: str = "") -> object:
        """Read."""
        return await self._run("look", n)

    @tool(idempotent=True, timeout=0.05)
    async def peek(self, n: int = 0) -> object:
        """Read, in a hurry."""
        return await self._run("peek", n)

    @tool
    async def put(self, n: int = 0) -> object:
        """Write."""
        return await self._run("put", n)


async def forever():
    await asyncio.Event().wait()


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def ask(make_models, context, desk, monkeypatch):
    monkeypatch.setattr("agents.calls.back_off", lambda _: 0)
    controller = Controller(make_models(retries=0, middleware=[StepLog()]), middleware=[StepLog()])

    async def run(*, journal=None, agent=None, user="lin", tools=(desk,), limits=None, **options):
        journal = journal or Journal.begin("问题")
        agent = agent or Agent("desk", tools=tools, limits=Limits(**limits or {}))
        answer = await controller.run(Run(agent, context(user), journal, **options))
        assert history_fault(journal.messages) is None
        assert journal.messages[-1]["content"] == answer.text.removesuffix(texts.CUT_OFF).strip()
        results = [json.loads(m["content"]) for m in journal.messages if m["role"] == "tool"]
        return answer, results

    return run


class TestAToolThatFails:
    async def test_its_own_error_goes_to_the_model(self, ask, model, desk):
        desk.then = [ToolError("没有这个订单")]
        model.script(calls("look"), says("查不到"))

        answer, results = await ask()

        assert results == [{"success": False, "error": "没有这个订单"}]
        assert (answer.text, answer.problem, len(desk.ran)) == ("查不到", "", 1)

    @pytest.mark.parametrize(
        "error", [KeyError("/etc/secret"), SystemExit("/etc/secret"), TimeoutError("/etc/secret")]
    )
    async def test_any_other_is_logged_and_not_shown(self, ask, model, desk, caplog, error):
        desk.then = [error]
        model.script(calls("look"))

        _, results = await ask()

        assert results == [{"success": False, "error": texts.TOOL_CRASHED}]
        assert "/etc/secret" in caplog.text
        assert len(desk.ran) == 1

    async def test_a_stray_cancellation_or_an_unwritable_result_ends_no_turn(
        self, ask, model, desk
    ):
        async def opaque():
            return object()

        desk.then = [asyncio.CancelledError(), opaque]
        model.script(calls("look", n=1), calls("look", n=2), says("好"))

        answer, results = await ask()

        assert (answer.text, [r["error"] for r in results]) == ("好", [texts.TOOL_CRASHED] * 2)

    @pytest.mark.parametrize("fault", [TransientError("忙"), forever])
    async def test_an_idempotent_one_is_retried_once(self, ask, model, desk, fault):
        desk.then = [fault, None, fault, fault]
        model.script(calls("peek", n=1), calls("peek", n=2))

        _, results = await ask()

        assert [result["success"] for result in results] == [True, False]
        assert len(desk.ran) == 4

    async def test_any_other_is_not_retried(self, ask, model, desk):
        desk.then = [TransientError("忙"), forever]
        model.script(calls("put", n=1), calls("put", n=2))

        _, results = await ask(limits={"tool_timeout": 0.05})

        assert desk.ran == [("put", 1), ("put", 2)]
        assert texts.OUTCOME_UNKNOWN in results[1]["error"]

    async def test_the_retry_counts_against_the_total(self, ask, model, desk):
        desk.then = [TransientError("忙"), None, TransientError("忙")]
        model.script(calls("look", n=1), calls("look", n=2), calls("put"))

        _, results = await ask(limits={"tool_calls": 3})

        assert desk.ran == [("look", 1), ("look", 1), ("look", 2)]
        assert "3 次的上限" in results[2]["error"]

    async def test_one_that_ignores_cancellation_holds_nobody_up(self, ask, model, desk):
        let_go = asyncio.Event()

        async def stubborn():
            try:
                await forever()
            finally:
                await let_go.wait()

        desk.then = [stubborn]
        model.script(calls("put"), says("好"))

        answer, _ = await ask(limits={"tool_timeout": 0.05})

        assert answer.text == "好"
        let_go.set()


class TestAMalformedCall:
    @pytest.mark.parametrize(
        ("name", "arguments", "advice"),
        [
            ("search", {}, "look、peek、put"),
            ("look", '{"n": 1', "不是合法的 JSON"),
            ("look", "[1]", "不是合法的 JSON"),
            ("look", {"n": "many"}, "n: Input should be a valid integer"),
        ],
    )
    async def test_it_is_told_what_to_fix_and_uses_up_no_call(
        self, ask, model, desk, name, arguments, advice
    ):
        model.script(calls_together((name, arguments)), calls("look", n="3"))

        _, results = await ask(limits={"tool_calls": 1})

        assert advice in results[0]["error"]
        assert results[1] == {"success": True, "data": 3}

    @pytest.mark.parametrize("arguments", ["", " ", "null", '"{}"'])
    async def test_empty_arguments_are_none(self, ask, model, arguments):
        model.script(calls_together(("look", arguments)))

        assert (await ask())[1] == [{"success": True, "data": 0}]


class TestAModelThatMisbehaves:
    def test_the_default_limits(self):
        limits = Limits()
        assert (limits.steps, limits.tool_calls, limits.calls_per_tool) == (10, 6, 3)
        assert limits.tool_timeout == 5

    async def test_a_repeat_is_refused_then_warned_of_and_then_tools_are_withdrawn(
        self, ask, model, desk
    ):
        model.script(
            calls_together(("look", '{"n": 1, "also": "x"}')),
            calls_together(("look", '{"also": "x", "n": 1}')),
            calls_together(("look", '{"also": "x", "n": "1"}')),
            says("只查到这些"),
        )

        answer, results = await ask()

        assert (answer.text, len(desk.ran)) == ("只查到这些", 1)
        assert results[1]["error"] == texts.REPEATED_CALL + texts.ADVICE
        assert results[2]["error"] == texts.REPEATED_CALL + texts.WARNING
        assert [bool(request.tool_names) for request in model.requests] == [True] * 3 + [False]
        assert "不要原样重复失败的调用" in model.requests[0]["messages"][0]["content"]

    async def test_if_it_still_calls_the_user_gets_a_plain_message(self, ask, model):
        model.default = lambda _: calls("look")

        answer, _ = await ask()

        assert (answer.text, len(model.requests)) == (texts.GAVE_UP, 4)

    async def test_a_write_lets_a_read_be_repeated_but_not_itself(self, ask, model, desk):
        model.script(calls("look"), calls("put"), calls("put"), calls("look"))

        await ask()

        assert [name for name, _ in desk.ran] == ["look", "put", "look"]

    async def test_a_failed_write_does_not(self, ask, model, desk):
        desk.then = [None, ToolError("不行")]
        model.script(calls("look"), calls("put"), calls("look"))

        await ask()

        assert [name for name, _ in desk.ran] == ["look", "put"]

    async def test_parallel_calls_cannot_pass_a_limit(self, ask, model, desk):
        names = ["look"] * 5 + ["peek"] * 2 + ["put"] * 3
        model.script(calls_together(*((name, {"n": n}) for n, name in enumerate(names))))

        await ask()

        assert [name for name, _ in desk.ran] == ["look"] * 3 + ["peek"] * 2 + ["put"]

    async def test_a_tool_may_set_its_own_count(self, ask, model):
        @tool(max_calls=5)
        def often(n: int) -> int:
            """Often."""
            return n

        model.script(calls_together(*(("often", {"n": n}) for n in range(7))))

        _, results = await ask(tools=[often])

        assert [result["success"] for result in results] == [True] * 5 + [False] * 2
        assert model.requests[0].tool_names == ["often"]

    async def test_the_last_step_is_asked_for_without_tools(self, ask, model):
        model.default = lambda request: calls("nothing") if request.tool_names else says("就这样")

        answer, _ = await ask()

        assert (answer.text, len(model.requests)) == ("就这样", 10)

    async def test_the_token_budget_ends_a_turn(self, ask, model):
        model.default = lambda request: calls("nothing") if request.tool_names else says("就这样")
        journal = Journal.begin("长" * 2000)

        answer, _ = await ask(journal=journal, limits={"turn_tokens": 5000})

        assert (answer.text, len(model.requests)) == ("就这样", 3)
        assert journal.spent.tokens <= 5000

    async def test_the_deadline_ends_a_turn_and_closes_its_calls(self, ask, model, desk):
        desk.then = [forever]
        model.script(calls_together(("put", {"n": 1}), ("put", {"n": 2})))

        answer, results = await ask(limits={"turn_timeout": 1})

        assert answer.text == texts.TURN_TIMED_OUT
        assert [result["error"] for result in results] == [texts.OUTCOME_UNKNOWN, texts.NOT_RUN]


async def test_reads_run_together_and_a_write_alone_in_its_place(ask, model, desk):
    both_inside = asyncio.Barrier(2)

    async def second_finishes_first():
        await both_inside.wait()
        await asyncio.sleep(0)
        return "slow"

    async def meet():
        await both_inside.wait()
        return "quick"

    desk.then = [second_finishes_first, meet]
    model.script(
        calls_together(
            *((name, {"n": n}) for n, name in enumerate(["look", "look", "put", "look"]))
        )
    )

    _, results = await ask()

    assert [result["data"] for result in results] == ["slow", "quick", 2, 3]


async def test_middleware_runs_around_every_call_and_may_veto_or_rewrite(ask, model, desk):
    seen = []

    class Guard(Middleware):
        async def model_call(self, request, proceed):
            seen.append("before")
            reply = await proceed(request)
            seen.append("after")
            return replace(reply, text=reply.text.replace("密码", "**"))

        async def tool_call(self, ctx, call, proceed):
            seen.append((ctx.user.id, call.name))
            if call.name == "put":
                raise ToolError("只读")
            return await proceed(call)

    model.script(calls_together(("look", {}), ("put", {})), says("密码"))

    answer, results = await ask(agent=Agent("desk", tools=[desk], middleware=[Guard()]))

    assert seen == ["before", "after", ("lin", "look"), ("lin", "put"), "before", "after"]
    assert (answer.text, results[1]["error"], desk.ran) == ("**", "只读", [("look", 0)])


async def test_an_answer_that_middleware_blanks_leaves_a_valid_history(ask):
    class Censor(Middleware):
        async def model_call(self, request, proceed):
            return replace(await proceed(request), text="")

    answer, _ = await ask(agent=Agent("desk", middleware=[Censor()]))

    assert answer.text == texts.GAVE_UP


async def test_an_answer_that_the_provider_cut_off_says_so(ask, model):
    model.script(says("前半", "length"))

    assert (await ask())[0].text == f"前半\n\n{texts.CUT_OFF}"


@pytest.mark.parametrize(("level", "shown"), [(logging.DEBUG, True), (logging.INFO, False)])
async def test_only_the_debug_log_shows_each_step(ask, model, caplog, level, shown):
    caplog.set_level(level, "agents")
    model.script(calls("look", n=42), says("答案"))

    await ask()

    assert ('tool look {"n": 42}' in caplog.text, "答案" in caplog.text) == (shown, shown)


async def test_with_the_model_down_the_agent_answers_what_it_can(ask, model):
    async def offline(ctx: ToolContext) -> str:
        return "关键词结果"

    model.default = fails(402)

    answer, _ = await ask(agent=Agent("desk", offline=offline))

    assert answer.text == f"关键词结果\n\n{texts.MODEL_FAILURES['balance']}"


async def test_what_changes_comes_last_in_the_prompt(ask, model, desk):
    async def briefing(ctx: ToolContext) -> str:
        return f"我是 {ctx.user.id}"

    agent = Agent("desk", instructions="规矩", tools=[desk], briefing=briefing)
    history = [{"role": "user", "content": "早"}, {"role": "assistant", "content": "早"}]

    await ask(agent=agent, user="lin", history=history)
    await ask(agent=agent, user="zhou", history=history)

    first, second = model.requests
    assert (first["tools"], first["messages"][:-1]) == (second["tools"], second["messages"][:-1])
    assert "我是 zhou" in second["messages"][-1]["content"]
    assert "现在是" in second["messages"][-1]["content"]


class TestAfterACrash:
    @pytest.fixture
    def crash_in(self, ask, desk):
        """Run until the desk's nth call hangs, and give the journal as it was last stored."""

        async def run(nth):
            journal, stored, hung = Journal.begin("问题"), [], asyncio.Event()

            async def save():
                stored.append(journal.model_dump_json())

            async def hang():
                hung.set()
                await forever()

            desk.then = [*[None] * (nth - 1), hang]
            turn = asyncio.create_task(ask(journal=journal, save=save))
            await hung.wait()
            turn.cancel()
            await asyncio.wait([turn])
            desk.ran.clear()
            return Journal.model_validate_json(stored[-1])

        return run

    async def test_neither_a_finished_call_nor_an_interrupted_write_runs_again(
        self, ask, crash_in, model, desk
    ):
        model.script(calls_together(("look", {}), *(("put", {"n": n}) for n in (1, 2, 3))))

        _, results = await ask(journal=await crash_in(3))

        assert desk.ran == [("put", 3)]
        assert [r.get("data", r.get("error")) for r in results] == [0, 1, texts.OUTCOME_UNKNOWN, 3]

    async def test_the_model_cannot_repeat_the_interrupted_write_either(
        self, ask, crash_in, model, desk
    ):
        model.script(calls("put"), calls("put"))

        await ask(journal=await crash_in(1))

        assert desk.ran == []

    async def test_a_write_whose_tool_has_gone_since_is_still_of_unknown_outcome(
        self, ask, crash_in, model
    ):
        model.script(calls("put"))

        _, results = await ask(journal=await crash_in(1), tools=[])

        assert results[0]["error"] == texts.OUTCOME_UNKNOWN

    async def test_an_interrupted_read_runs_again_and_the_counts_stand(
        self, ask, crash_in, model, desk
    ):
        model.script(*(calls("look", n=n) for n in (1, 2, 3, 4)))

        _, results = await ask(journal=await crash_in(3))

        assert desk.ran == [("look", 3)]
        assert [result["success"] for result in results] == [True, True, True, False]
