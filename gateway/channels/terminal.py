"""The channel of `jobgate chat`."""

import asyncio
from itertools import count
from pathlib import Path

import click

from gateway import texts
from gateway.channels import TERMINAL
from gateway.channels.base import Capabilities, Channel, ChannelSettings, Unreadable
from gateway.channels.port import Port
from gateway.messages import Blob, Media, Outgoing
from tools.store.files import MAX_FILE_BYTES


class TerminalSettings(ChannelSettings):
    type: str = TERMINAL
    name: str = TERMINAL

    def build(self, port: Port) -> Channel:
        return Terminal(port)


class Terminal(Channel):
    capabilities = Capabilities(max_file_bytes=MAX_FILE_BYTES)

    def render(self, markdown: str) -> list[str]:
        """Without control characters, by which a text could drive the terminal."""
        return [
            "".join(c for c in markdown if c in "\n\t" or not (c < " " or "\x7f" <= c <= "\x9f"))
        ]

    async def send(self, message: Outgoing) -> str:
        if message.file:
            click.echo(
                texts.MARKERS["file"].format(name=await asyncio.to_thread(_save, message.file))
            )
        else:
            click.echo(message.text)
        return ""

    async def download(self, media: Media, max_bytes: int) -> Blob:
        try:
            content = await asyncio.to_thread(Path(media.source["path"]).read_bytes)
        except OSError as error:
            raise Unreadable(str(error.strerror)) from None
        return Blob(media.name, content, media.kind)


def _save(file: Blob) -> Path:
    """Save it in the working folder, under a name that is not taken."""
    wanted = Path.cwd() / file.name
    names = (wanted.with_stem(f"{wanted.stem}-{n}") if n else wanted for n in count())
    path = next(name for name in names if not name.exists())
    path.write_bytes(file.content)
    return path
