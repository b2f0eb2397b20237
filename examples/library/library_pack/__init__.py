"""A library's desk, as an example of all that a pack can bring."""

from pathlib import Path

from agents import Pack
from library_pack.desk import librarian
from library_pack.loans import LibrarySettings, check_overdue

pack = Pack(
    "library",
    migrations=Path(__file__).with_name("migrations"),
    settings=LibrarySettings,
    subcommands={"loans": "library_pack.cli:command"},
    pages=["library_pack.pages:SECTION"],
    checks={"loans": check_overdue},
)

__all__ = ["librarian", "pack"]
