"""The gateway's own sentences in another language than Chinese.

Like a locale, the language is the whole process's. So write `texts.NAME` where a sentence is used,
and never import one by its name.
"""

import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.resources import files
from typing import Literal

from tools.text import Json

Language = Literal["zh", "en"]


def sentences_in(language: Language) -> dict[str, Json]:
    """By the module whose Chinese ones they replace."""
    if language == "zh":
        return {}
    return tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    with ExitStack() as restoring:
        for module, sentences in sentences_in(language).items():
            held = vars(import_module(module))
            restoring.callback(held.update, {name: held[name] for name in sentences})
            held.update(sentences)
        yield
