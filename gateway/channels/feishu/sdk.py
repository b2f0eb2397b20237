"""Taking a few modules from Feishu's SDK without loading the rest of it.

`import lark_oapi` is slow and large, all in the `__init__.py` above the modules we need.
docs/feishu.md has the measurement.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType


@contextmanager
def imported_alone(*names: str) -> Iterator[list[ModuleType]]:
    """Modules of one SDK. Nothing stays in `sys.modules`, so a plug-in can import it as usual."""
    sdk = names[0].partition(".")[0]
    if sdk in sys.modules:
        yield [import_module(name) for name in names]
        return
    try:
        for name in names:
            _stand_in_for(name.rpartition(".")[0])
        yield [import_module(name) for name in names]
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == sdk]:
            del sys.modules[name]


def _stand_in_for(package: str) -> None:
    if package and package not in sys.modules:
        _stand_in_for(package.rpartition(".")[0])
        if (spec := find_spec(package)) is None:
            raise ModuleNotFoundError(f"{package} is not installed", name=package)
        sys.modules[package] = module_from_spec(spec)
