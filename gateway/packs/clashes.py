"""A project's own `agents.py` or `tools.py`, whose name is that of one of jobgate's packages."""

import sys
from pathlib import Path

_PACKAGES = ("agents", "tools", "gateway")
_OURS = Path(__file__).resolve().parents[2]


def clash(*, only_shadowing: bool = False) -> str:
    """A message that names the clash and its fix, or "".

    only_shadowing: report only a module that Python finds before jobgate's.
    """
    for folder in (Path(entry).resolve() for entry in sys.path):
        if folder == _OURS and only_shadowing:
            break
        if folder == _OURS or (folder / "gateway" / "packs").is_dir():  # jobgate, or a copy
            continue
        for name in _PACKAGES:
            inside = "__init__.py" if only_shadowing else "*.py"
            if found := [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/{inside}")]:
                path = found[0] if found[0].parent == folder else found[0].parent
                return (
                    f"{path} clashes with jobgate's own package `{name}`; "
                    f"rename it, say to my_{path.name}, and the imports of it too"
                )
    return ""
