"""What a run will roughly cost, and what came of it."""

from collections.abc import Iterator, Sequence

from agents.agent import Agent
from agents.models.settings import ModelSettings
from agents.models.wire import Usage
from agents.prompt import definition
from gateway.evaluation.running import Result
from gateway.evaluation.scenes import Play
from tools.text import Json, compact_json, shortened

_CALLS_A_MESSAGE = 1.5
_BYTES_A_TOKEN = 3.5  # of Chinese and JSON, mixed
_OTHER_TOKENS = 1000  # of a request: the common rules, the briefing and the history
_WRITTEN_TOKENS = 100


def forecast(plays: Sequence[Play], agents: Sequence[Agent], model: ModelSettings) -> str:
    scenes = [scene for play in plays for scene in play.scenes]
    calls = round(_CALLS_A_MESSAGE * sum(len(scene.steps) for scene in scenes))
    openings = (a.instructions + compact_json([*map(definition, a.toolbox)]) for a in agents)
    opening = sum(len(each.encode()) for each in openings) / len(agents) / _BYTES_A_TOKEN
    read, written = round(calls * (opening + _OTHER_TOKENS)), calls * _WRITTEN_TOKENS
    cost = model.price.of(read, 0, written)
    price = f"costing {cost:.2g} before caching" if cost else "set models.chat.price for the cost"
    return (
        f"{len(scenes)} scenes on {model.model}: roughly {calls} model calls"
        f" and {round(read + written, -3):,} tokens; {price}."
    )


def summary(results: Sequence[Result]) -> Json:
    usage = sum((each.usage for each in results), Usage())
    told = ("scene", "faults", "said", "did", "answer")
    failed = [{key: getattr(each, key) for key in told} for each in results if each.faults]
    return {
        "scenes": len(results),
        "passed": len(results) - len(failed),
        "failed": failed,
        "model_calls": sum(each.model_calls for each in results),
        "tokens": usage.total,
        "cost": round(usage.cost, 6),
    }


def spelled(report: Json) -> Iterator[str]:
    for failure in report["failed"]:
        yield f"\n{failure['scene']}"
        yield f"  user:   {_line(failure['said'])}"
        yield from (f"  did:    {each}" for each in failure["did"])
        yield f"  answer: {_line(failure['answer'])}"
        yield from (f"  fault:  {each}" for each in failure["faults"])
    cost = f", costing {report['cost']:.3g}" if report["cost"] else ""
    yield (
        f"\n{report['passed']} of {report['scenes']} scenes passed,"
        f" in {report['model_calls']} model calls and {report['tokens']:,} tokens{cost}."
    )


def _line(text: str) -> str:
    return shortened(" ".join(text.split()), 200)
