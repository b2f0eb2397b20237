"""What a module brings besides its agents. It lies here so that a package of tools can hold one."""

import re
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tools.errors import DefinitionError
from tools.services import Services
from tools.settings import Settings

Check = Callable[[Services], Awaitable[str]]


@dataclass(frozen=True, eq=False)
class Pack:
    """It covers the module that holds it, and that module's submodules.

    name: its key under `packs` in the configuration. The database knows it by this, so keep it.
    tables: modules to import for the tables that they declare.
    migrations: a folder of files such as `0001_add_fines.py`, each with an `upgrade()`.
    settings: the class of its section of the configuration.
    subcommands: by name, the "module:name" of each click command.
    pages: the "module:name" of each `Section` of the console.
    checks: for `jobgate doctor`, by name. Each says what it found, or raises ToolError.
    """

    name: str
    tables: Sequence[str] = ()
    migrations: Path | None = None
    settings: type[Settings] | None = None
    subcommands: Mapping[str, str] = field(default_factory=dict)
    pages: Sequence[str] = ()
    checks: Mapping[str, Check] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise DefinitionError(
                f"pack {self.name!r} needs a name of lower-case ASCII letters, digits or _"
            )
        for key in ("tables", "pages"):
            if isinstance(given := getattr(self, key), str) or {*map(type, given)} - {str}:
                raise DefinitionError(f"the {key} of pack {self.name} must be a list of names")
        if self.migrations and not (isinstance(self.migrations, Path) and self.migrations.is_dir()):
            raise DefinitionError(f"the migrations of pack {self.name} must be a folder's Path")


def packs_over(module: str) -> Iterator[Pack]:
    """Those that an imported module holds, and then those of the packages around it."""
    while module:
        held = getattr(sys.modules.get(module), "__dict__", {}).values()
        yield from [each for each in held if isinstance(each, Pack)]
        module = module.rpartition(".")[0]
