"""`jobgate eval`"""

import logging
import sys
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured, echo_json, json_option

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.command("eval")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@json_option
@click.option("--only", default="", metavar="TEXT", help="Only scenes with this in their name.")
@click.option(
    "--parallel", default=6, show_default=True, type=click.IntRange(1, 64), help="Scenes at once."
)
@click.option("--yes", is_flag=True, help="Do not ask before spending.")
@configured
async def command(
    loaded: "Loaded", paths: tuple[Path, ...], as_json: bool, only: str, parallel: int, yes: bool
) -> None:
    """Try the configured model on the agents' scenes, or on those in PATHS.

    They play against a throw-away database, and are judged by what was stored and shown.
    """
    from gateway.evaluation import preparing, report
    from gateway.evaluation.running import Result, Runner, daytime_zone
    from gateway.packs.loading import load_agents

    config, done = loaded.config, count(1)
    model, agents = preparing.model_of(config), load_agents(config.agents)
    zone = daytime_zone(config.timezone)
    plays = preparing.plays_for(config, agents, paths, only, datetime.now(zone).date())
    total = sum(len(play.scenes) for play in plays)

    def show(result: Result) -> None:
        status = (
            click.style("failed", fg="red") if result.faults else click.style("passed", fg="green")
        )
        click.echo(f"{next(done):{len(str(total))}}/{total} {status} {result.scene}", err=True)

    click.echo(report.forecast(plays, agents, model), err=True)
    if sys.stdin.isatty() and not (yes or as_json):
        click.confirm("Go on?", default=True, abort=True, err=True)
    logging.disable(logging.WARNING)  # each failure is reported once, below
    await preparing.check_answers(model)
    runner = Runner(config, agents, zone, parallel, show)
    summary = report.summary([result for play in plays for result in await runner.run(play)])
    if as_json:
        echo_json(summary)
    else:
        click.echo("\n".join(report.spelled(summary)))
