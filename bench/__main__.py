"""The command line: which scenarios run, at what size, and how they are printed."""

import asyncio
import inspect
import resource
import signal
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bench import (
    compared,
    fairness,
    importing,
    job_turns,
    knowledge,
    report,
    scaling,
    search,
    search_wait,
    sources,
)
from bench.figures import Plan, Scenario
from bench.stage import namespace
from bench.stage.bots import PEERS, Failed

DEFAULT: dict[str, tuple[Scenario, Plan]] = {
    "load": (compared.load, Plan(users=200, turns=5)),
    "latency": (compared.latency, Plan(users=1, turns=100)),
    "crowd": (compared.crowd, Plan(users=1000, delay=2)),
    "startup": (compared.startup, Plan()),
    "search-turn": (job_turns.search_turn, Plan(users=20, turns=5, size=100_000)),
    "bill": (job_turns.bill, Plan(size=1000)),
    "postgres": (scaling.on_postgres, Plan(users=200, turns=5)),
    "more-users": (scaling.more_users, Plan(users=100, turns=5)),
    "more-history": (scaling.more_history, Plan(users=100, turns=5)),
    "more-stored": (scaling.more_stored, Plan(users=200, turns=5, size=1_000_000)),
    "digests": (fairness.digests, Plan(users=2000, size=100_000)),
    "stalls": (fairness.stalls, Plan(size=45_000)),
    "full-disk": (fairness.full_disk, Plan(users=20)),
    "open-files": (fairness.open_files, Plan(users=1100)),
}
SCENARIOS = DEFAULT | {
    "memory": (scaling.memory, Plan(users=200, turns=500)),
    "search": (search.on_sqlite, Plan(turns=7, size=100_000)),
    "search-postgres": (search.on_postgres, Plan(turns=7, size=100_000)),
    "search-wait": (search_wait.search_wait, Plan(users=5, delay=0.6)),
    "import": (importing.importing, Plan(size=50_000)),
    "knowledge": (knowledge.knowledge, Plan(turns=3, size=5000)),
    "long-pdfs": (importing.long_pdfs, Plan(size=190)),
    "sources": (sources.sources, Plan(users=300, size=100_000)),
}
OPEN_FILES = 65_536  # a crowd's connections; the bots inherit the limit


def _listing() -> str:
    lines = [
        f"{name + '*' * (name not in DEFAULT):17}{inspect.getdoc(scenario)}"
        for name, (scenario, _) in SCENARIOS.items()
    ]
    return "\n".join(["\b", *lines, "", "* Runs only when it is named."])


def _installed(_context: click.Context, _option: click.Parameter, peers: Path | None) -> Any:
    for peer in PEERS:
        if peers and not (program := peers / peer.name / "bin" / peer.name).exists():
            raise click.BadParameter(f"{program} is missing; see bench/README.md")
    return peers


@click.command(epilog=_listing())
@click.argument("names", nargs=-1, type=click.Choice(list(SCENARIOS)), metavar="[SCENARIO]...")
@click.option(
    "--peers",
    type=click.Path(path_type=Path),
    callback=_installed,
    help="Also measure the nanobot and AstrBot that are installed in this folder.",
)
@click.option("--users", type=click.IntRange(1))
@click.option("--turns", type=click.IntRange(1), help="Of each user.")
@click.option("--delay", type=click.FloatRange(0), help="Seconds that the model takes.")
@click.option("--size", type=click.IntRange(1), help="Jobs, rows or stored messages.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
def main(names: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Measure jobgate. Fails if an answer is lost, duplicated or misdelivered."""
    if options["peers"] and not namespace.only_loopback():
        namespace.restart_isolated()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, OPEN_FILES), most))
    given = {option: value for option, value in options.items() if value is not None}
    results = {name: asyncio.run(_run(name, given)) for name in names or DEFAULT}
    click.echo(report.as_json(results) if as_json else report.as_tables(results))
    raise SystemExit(any(report.failures(results)))


async def _run(name: str, options: dict[str, Any]) -> report.Result:
    if task := asyncio.current_task():  # unwinding stops the bots too
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    scenario, plan = SCENARIOS[name]
    used = {key: options[key] for key in options if getattr(plan, key) or key in ("peers", "delay")}
    result = report.Result(replace(plan, **used))
    try:
        async for case, figures in scenario(result.plan):
            click.echo(f"measured {name}: {case}", err=True)
            result.cases[case] = figures
    except Failed as failure:
        result.error = str(failure)
    return result


if __name__ == "__main__":
    main(prog_name="python -m bench")
