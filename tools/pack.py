"""What a module brings besides its agents. It lies here so that a package of tools can hold one."""

import re
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tools.errors import DefinitionError
from tools.services import Services
from tools.settings import Settings

Check = Callable[[Services], Awaitable[str]]


class Offers(tuple[object, ...]):
    """What the bot's packs offer one another."""


@dataclass(frozen=True, eq=False)
class Pack:
    """It covers the module that makes it, those under `tables`, and their submodules.

    name: its key under `packs` in the configuration. The database knows it by this, so keep it.
    tables: modules to import for the tables that they declare.
    migrations: a folder of files such as `0001_add_fines.py`, which run once each, in order.
    settings: the class of its section of the configuration.
    subcommands: by name, the "module:name" of each click command.
    pages: the "module:name" of each `Section` of the console.
    routes: the "module:name" of each `(services) -> list[RouteDef]`, which need no login.
    chores: seconds between calls, by the "module:name" of each `async (services) -> str | None`.
        Every node runs them, and what they return is pushed to the admins.
    offers: objects for other packs to find in `services[Offers]`.
    checks: for `jobgate doctor`, by name. Each says what it found, or raises ToolError.
    scenes: a folder of YAML scenes for `jobgate eval`.
    """

    name: str
    tables: Sequence[str] = ()
    migrations: Path | None = None
    settings: type[Settings] | None = None
    subcommands: Mapping[str, str] = field(default_factory=dict)
    pages: Sequence[str] = ()
    routes: Sequence[str] = ()
    chores: Mapping[str, float] = field(default_factory=dict)
    offers: Sequence[object] = ()
    checks: Mapping[str, Check] = field(default_factory=dict)
    scenes: Path | None = None
    _home: str = field(default_factory=lambda: module_being_imported(), init=False, repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise DefinitionError(
                f"pack {self.name!r} needs a name of lower-case ASCII letters, digits or _"
            )
        for key in ("tables", "pages", "routes"):
            if isinstance(given := getattr(self, key), str) or {*map(type, given)} - {str}:
                raise DefinitionError(f"the {key} of pack {self.name} must be a list of names")
        for key in ("subcommands", "chores", "checks"):
            if not isinstance(getattr(self, key), Mapping):
                raise DefinitionError(f"the {key} of pack {self.name} must be a dict")
        if self.settings and Settings not in getattr(self.settings, "__mro__", ()):
            raise DefinitionError(f"the settings of pack {self.name} must be a class of Settings")
        for key in ("migrations", "scenes"):
            if (given := getattr(self, key)) and not (isinstance(given, Path) and given.is_dir()):
                raise DefinitionError(f"the {key} of pack {self.name} must be a folder's Path")

    def covers(self, module: str) -> bool:
        return any(f"{module}.".startswith(f"{own}.") for own in (self._home, *self.tables))


def module_being_imported() -> str:
    """The name of the innermost module whose top level is running."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    modules = (frame.f_globals for frame in frames if frame.f_code.co_name == "<module>")
    return str(next(modules, {}).get("__name__", ""))


def packs_over(module: str) -> Iterator[Pack]:
    """The packs in an imported module, and then those in the packages around it."""
    while module:
        held = getattr(sys.modules.get(module), "__dict__", {}).values()
        yield from [each for each in held if isinstance(each, Pack)]
        module = module.rpartition(".")[0]
