"""The `jobgate` command. Each module here holds one subcommand, named `command`.

A pack makes its own subcommands with the names in `__all__`. The others here may change.
"""

import gc
import importlib
import io
import pkgutil
import sys

import click

from gateway.cli import _packs
from gateway.cli._options import configured, open_services
from gateway.cli._options import echo_json as echo_json
from gateway.cli._options import json_option as json_option
from gateway.packs.clashes import clash

__all__ = ["configured", "open_services"]


class _Modules(click.Group):
    """Imports only the subcommand that is run."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # At Python's default of 700, the collector takes a tenth of the start and of each turn.
        gc.set_threshold(50_000)
        if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows may not encode Chinese
            sys.stdout.reconfigure(errors="backslashreplace")
        if problem := clash(only_shadowing=True):
            raise click.ClickException(problem)
        _packs.note_config(ctx, args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self._modules(), *_packs.names(ctx)})

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if module := self._modules().get(name):
            command: click.Command = importlib.import_module(f"{__name__}.{module}").command
            return command
        return _packs.command(ctx, name)

    def _modules(self) -> dict[str, str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return {name.replace("_", "-"): name for name in names if name[0] != "_"}


@click.group(cls=_Modules, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jobgate", message="jobgate %(version)s")
def main() -> None:
    """A chatbot gateway for WeChat, DingTalk and Feishu, with agents for job seekers."""
