"""`jobgate init`"""

import sys
from pathlib import Path

import click

from gateway.channels import SETTINGS_OF_TYPE
from gateway.cli._options import config_option

PROVIDERS = click.Choice(
    ["deepseek", "qwen", "glm", "kimi", "ollama", "llama.cpp", "other", "none"]
)
CHANNELS = click.Choice(list(SETTINGS_OF_TYPE))
ACCESS = click.Choice(["open", "allowlist", "invite"])


@click.command("init")
@config_option
@click.option("--provider", type=PROVIDERS, help="Of the model. [default: deepseek]")
@click.option("--base-url", help="The provider's address, if it is not its usual one.")
@click.option("--model", help="The model's name.")
@click.option("--api-key", help="It is written to .env.")
@click.option("--channel", "channels", type=CHANNELS, multiple=True, help="May be repeated.")
@click.option("--set", "lines", metavar="NAME=VALUE", multiple=True, help="A line for .env.")
@click.option("--access", type=ACCESS, help="Who may chat. [default: open]")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, as when there is no terminal.")
@click.option("--force", is_flag=True, help="Replace an existing configuration.")
def command(
    config_path: Path | None,
    channels: tuple[str, ...],
    lines: tuple[str, ...],
    yes: bool,
    force: bool,
    **flags: str | None,
) -> None:
    """Write channels.yaml and .env from a few questions, or from flags."""
    from gateway.config import ConfigError
    from gateway.setup.config_file import DEFAULT_PATH
    from gateway.setup.first_config import Choices, write

    path = config_path or DEFAULT_PATH
    if path.exists() and not force:
        raise click.ClickException(f"{path} exists already; edit it, or replace it with --force")
    if not all(line.partition("=")[0].isidentifier() and "=" in line for line in lines):
        raise click.BadParameter("write it as NAME=VALUE", param_hint="--set")
    asking = sys.stdin.isatty() and not yes

    def ask(question: str, default: str = "", kind: "click.Choice[str] | None" = None) -> str:
        if not asking:
            return default
        hidden = any(word in question for word in ("KEY", "SECRET", "TOKEN"))
        answer = click.prompt(question, default, hidden, type=kind, show_default=bool(default))
        return str(answer).strip()

    try:
        choices = Choices(flags["provider"] or ask("Model provider", "deepseek", PROVIDERS))
        choices.variables.update(line.partition("=")[::2] for line in lines)
        choices.choose_model(flags["base_url"], flags["model"], flags["api_key"], ask)
        for kind in dict.fromkeys(channels or (_ask_channels() if asking else ())):
            choices.add_channel(kind, ask)
        choices.access = flags["access"] or ask("Who may chat", "open", ACCESS)
        click.echo("\n".join(write(choices, path)))
    except ConfigError as error:
        raise click.ClickException(str(error)) from None


def _ask_channels() -> list[str]:
    def parse(answer: str) -> list[str]:
        names = answer.lower().replace(",", " ").replace("，", " ").split()
        return [CHANNELS.convert(name, None, None) for name in names]

    question = f"Channels, if any ({', '.join(CHANNELS.choices)})"
    chosen: list[str] = click.prompt(question, "", show_default=False, value_proc=parse)
    return chosen
