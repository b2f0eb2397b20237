"""The console's words. Each file in `texts/` gives them as `key = [English, Chinese]`."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from aiohttp import web

LANGUAGES = ("en", "zh")
COOKIE = "jobgate_language"


@cache
def catalogue(*packages: str) -> dict[str, list[str]]:
    """The console's own and those of these packages, by `file.key`."""
    folders = (files(package) / "texts" for package in (*packages, __package__))
    return {
        f"{file.name.removesuffix('.toml')}.{key}": spellings
        for folder in folders
        if folder.is_dir()
        for file in folder.iterdir()
        if file.name.endswith(".toml")
        for key, spellings in tomllib.loads(file.read_text("utf-8")).items()
    }


def translate(packages: Sequence[str], language: str, key: str, /, **values: object) -> str:
    return catalogue(*packages)[key][LANGUAGES.index(language)].format(**values)


def language_of(request: web.Request) -> str:
    """The one picked with the switch, or else the browser's, which lists its favourite first."""
    accepted = request.headers.get("Accept-Language", "").lower().split(",")
    wishes = [request.query.get("lang"), request.cookies.get(COOKIE)]
    wishes += [tag.strip()[:2] for tag in accepted]
    return next((wish for wish in wishes if wish in LANGUAGES), LANGUAGES[0])
