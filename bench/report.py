"""The results of a run, as Markdown tables or as JSON, and what fails it."""

import json
import math
import os
import platform
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from tabulate import tabulate

from bench.figures import Figures, Plan
from bench.stage.bots import PEERS

FAULTS = (
    "lost",
    "duplicated",
    "misdelivered",
    "prompts_mixing_users",
    "off_script",
    "rows_missing",
    "too_slow",
    "too_large",
)
COMPARED = (
    ("load", "cpu_ms_per_turn"),
    ("latency", "p50_ms"),
    ("crowd", "all_answered_s"),
    ("crowd", "peak_rss_mb"),
    ("startup", "first_start_s"),
    ("startup", "idle_rss_mb"),
)


@dataclass
class Result:
    plan: Plan
    cases: dict[str, Figures] = field(default_factory=dict)
    error: str = ""  # why it has fewer cases than it should
    load_average: float = field(default_factory=lambda: os.getloadavg()[0])  # as it began

    @property
    def parameters(self) -> Figures:
        return {name: given for name, given in vars(self.plan).items() if given and name != "peers"}


Results = Mapping[str, Result]


def failures(results: Results) -> Iterator[str]:
    for name, result in results.items():
        if result.error:
            yield f"{name}: {result.error}"
        for case, figures in result.cases.items():
            yield from (f"{name}, {case}: {f} {figures[f]}" for f in FAULTS if figures.get(f))


def ratios(results: Results) -> dict[str, Figures]:
    """How many times jobgate's figure goes into the better peer's."""
    rows = {}
    for name, figure in COMPARED:
        cases = results[name].cases if name in results else {}
        if peers := {peer.name: cases[peer.name][figure] for peer in PEERS if peer.name in cases}:
            own = cases["jobgate"][figure]
            ratio = min(peers.values()) / own if own else math.nan
            rows[f"{name}: {figure}"] = {"jobgate": own, **peers, "better peer / jobgate": ratio}
    return rows


def hardware() -> dict[str, object]:
    cpus = Path("/proc/cpuinfo").read_text()
    return {
        "processor": next(iter(re.findall(r"model name\s*: (.+)", cpus)), platform.machine()),
        "cores": len(os.sched_getaffinity(0)),
        "memory_gb": round(psutil.virtual_memory().total / 2**30, 1),
        "system": platform.platform(),
        "python": platform.python_version(),
    }


def as_json(results: Results) -> str:
    scenarios = {
        name: {
            "parameters": result.parameters,
            "load_average": round(result.load_average, 2),
            "cases": _rounded(result.cases),
        }
        for name, result in results.items()
    }
    report = {"hardware": hardware(), "scenarios": scenarios, "ratios": _rounded(ratios(results))}
    return json.dumps(report | {"failures": list(failures(results))}, indent=2)


def as_tables(results: Results) -> str:
    parts = [_listed(hardware())]
    for name, result in results.items():
        conditions = result.parameters | {"load average": round(result.load_average, 1)}
        parts += [f"## {name} ({_listed(conditions)})", _table(_transposed(result.cases))]
    if compared := ratios(results):
        parts += ["## Beside the peers", _table(compared)]
    return "\n\n".join([*parts, *(f"FAILED {failure}" for failure in failures(results))])


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in values.items())


def _transposed(cases: Mapping[str, Figures]) -> dict[str, Figures]:
    names = dict.fromkeys(name for figures in cases.values() for name in figures)
    return {name: {case: cases[case].get(name, math.nan) for case in cases} for name in names}


def _table(rows: Mapping[str, Figures]) -> str:
    labelled = [{"": label, **row} for label, row in _rounded(rows).items()]
    return str(tabulate(labelled, headers="keys", tablefmt="github", numalign="right"))


def _rounded(rows: Mapping[str, Figures]) -> dict[str, dict[str, float | None]]:
    return {
        label: {name: None if math.isnan(value) else round(value, 2) for name, value in row.items()}
        for label, row in rows.items()
    }
