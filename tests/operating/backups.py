"""Back up and restore with the very commands that docs/operations.md gives."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import needing_postgres
from tests.support.postgres import find_binaries

MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"


def back_up(database, file):
    _run("sqlite3 .*VACUUM" if _is_sqlite(database) else "pg_dump ", database, file)


def restore(database, file):
    _run("sqlite3 .*restore" if _is_sqlite(database) else "pg_restore ", database, file)


def _is_sqlite(database):
    return database.startswith("sqlite:///")


def _run(start, database, file):
    [command] = re.findall(f"^ *{start}.*$", MANUAL.read_text("utf-8"), flags=re.M)
    env = os.environ | {"BACKUP": str(file), "ROLLBOOK_DATABASE": database}
    if _is_sqlite(database):
        if not shutil.which("sqlite3"):
            pytest.skip("the sqlite3 command is not installed")
        env["FILE"] = database.removeprefix("sqlite:///")
    else:
        with needing_postgres():
            env["PATH"] = f"{find_binaries()}{os.pathsep}{env['PATH']}"
    done = subprocess.run(command, shell=True, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
