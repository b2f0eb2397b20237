"""What operating systems and editors leave among a person's files."""

from pathlib import PurePath

_STARTS = ("__macosx", ".", "~$", "thumbs.db", "desktop.ini")


def is_litter(path: PurePath) -> bool:
    """`path` is relative to the folder or the archive that is being read."""
    return any(part.lower().startswith(_STARTS) for part in path.parts)
