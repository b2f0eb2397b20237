"""A consistent copy of the database, which holds the files too, made while the gateway runs."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy import make_url

from gateway.config import Config, ConfigError
from gateway.setup.storage import sqlite_path


def back_up(config: Config, destination: Path) -> Path:
    """Into a file, or into a folder under a dated name. The schema is not touched."""
    source = sqlite_path(config)
    if source and not source.exists():
        raise ConfigError(f"there is no database at {source} yet")
    if destination.is_dir() or not destination.suffix:
        now = datetime.now(config.timezone)
        destination /= f"jobgate-{now:%Y%m%d-%H%M%S}.{'db' if source else 'dump'}"
    if destination.exists():
        raise ConfigError(f"{destination} exists already; name another file")
    partial = destination.with_name(f"{destination.name}.partial")
    try:
        destination.parent.resolve().mkdir(parents=True, exist_ok=True)
        partial.touch(mode=0o600)
        try:
            if source:
                _copy_sqlite(source, partial)
            else:
                _dump_postgres(config.database, partial)
            return partial.replace(destination)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise ConfigError(f"cannot write {destination}: {error}") from None


def _copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")  # so that it stays one file


def _dump_postgres(database: str, target: Path) -> None:
    if not shutil.which("pg_dump"):
        raise ConfigError("backing up PostgreSQL needs pg_dump; install postgresql-client")
    url = make_url(database)
    # The password goes by the environment, since anyone can read a command line.
    public = url._replace(drivername="postgresql", password=None).render_as_string()
    environment = os.environ | ({"PGPASSWORD": url.password} if url.password else {})
    command = [
        "pg_dump",
        "--format=custom",
        "--no-owner",
        "--no-password",
        f"--file={target}",
        public,
    ]
    dumped = subprocess.run(command, env=environment, capture_output=True, text=True)
    if dumped.returncode:
        raise ConfigError(dumped.stderr.strip())
