"""`jobgate serve`"""

import asyncio
import gc
import logging
import os
import signal
import threading
from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded

STOP_SECONDS = 4.5

log = logging.getLogger(__name__)


@click.command("serve")
@configured
async def command(loaded: "Loaded") -> None:
    """Run the gateway and its console until they are interrupted."""
    from gateway.app import open_gateway
    from gateway.console.access import first_token
    from gateway.console.chat_channel import WebSettings
    from gateway.http.server import listening
    from gateway.packs.loading import load_agents
    from gateway.setup.open_files import raise_limit
    from gateway.setup.storage import only_one

    config, stopping = loaded.config, asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):  # Windows' loop has no signal handlers
        signal.signal(
            number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(_stop, stopping)
        )
    for warning in filter(None, (raise_limit(), config.uncapped_cost())):
        log.warning(warning)
    for line in loaded.skipped:
        log.info(line)
    agents = load_agents(config.agents)
    with only_one(config, "serve"):
        async with (
            open_gateway(config, agents, [*config.channels, WebSettings()]) as gateway,
            listening(gateway) as port,
        ):
            gateway.services[type(loaded)] = loaded  # for the Channels page
            url = config.server.model_copy(update={"port": port}).url
            token = await gateway.database.write(first_token)  # ahead of any backlog's writes
            gc.freeze()  # or a search for cycles among the libraries' objects stalls every chat
            async with gateway.at_work():
                log.info("ready at %s", url)
                click.echo(_welcome(url, token))  # not logged, since logs are kept and passed on
                await stopping.wait()
                log.info("stopping")


def _stop(stopping: asyncio.Event) -> None:
    """Begin to stop, and exit by force if that takes too long.

    A call to a database that hangs cannot be cancelled. Exiting loses no message.
    """

    def leave() -> None:
        log.warning("not waiting any longer; unfinished messages stay stored")
        os._exit(0)

    stopping.set()
    gc.freeze()  # or collecting the libraries' objects adds a second to the exit
    deadline = threading.Timer(STOP_SECONDS, leave)
    deadline.daemon = True
    deadline.start()


def _welcome(url: str, token: str | None) -> str:
    from gateway.console.access import login_link

    if token:
        advice = "The link holds the console's token. Keep it: it is shown only once."
        return f"\nOpen the console and chat:\n\n    {login_link(url, token)}\n\n{advice}\n"
    advice = "If you have lost its token, `jobgate console-token` prints a new link."
    return f"\nThe console is at {url}/console\n{advice}\n"
