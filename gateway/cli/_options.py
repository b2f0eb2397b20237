"""What the subcommands share. They import the rest when they run, so that `--help` is quick."""

import json
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from gateway.config import Config
    from tools.services import Services

LENT_PACKS = "jobgate.lent_packs"  # in click's `meta`: unconfigured packs that a subcommand needs

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The configuration. [default: ./channels.yaml if it exists]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def configured(run: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
    """Give an async command `--config`, and the `Loaded` file as its first argument."""

    @config_option
    @wraps(run)
    def command(config_path: Path | None, **options: object) -> None:
        import asyncio

        from gateway.config import ConfigError
        from gateway.setup.config_file import load_config
        from gateway.telemetry.logs import redacted, set_up_logging
        from tools.errors import ToolError
        from tools.store.database import StoreUnavailable

        try:
            loaded = load_config(config_path)
            set_up_logging(loaded.config.logs)
            asyncio.run(run(loaded, **options))
        except (ConfigError, ToolError) as error:
            raise click.ClickException(redacted(str(error))) from None
        except StoreUnavailable as error:
            raise click.ClickException(f"the database is unavailable: {error}") from None

    return command


def open_services(config: "Config") -> AbstractAsyncContextManager["Services"]:
    """What `ctx.shared` gives a tool: the `Database`, the models, settings and each `Service`."""
    from gateway.packs.loading import load_packs
    from gateway.setup import services

    lent = click.get_current_context().meta.get(LENT_PACKS, [])
    return services.open_services(config, [*load_packs(config), *lent])


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))
