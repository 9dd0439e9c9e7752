"""The table of figures, and the machine that gave them."""

import os
import platform
import re
import subprocess
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench, ask

_PACKAGES = ("rollbook", "fastapi", "uvicorn", "psycopg", "eventsourcing")


class Line(NamedTuple):
    measure: str
    figure: str
    ratio: str = ""
    reach: str = ""
    aim: str = ""


def at_least(measure: str, figure: str, ratio: float, reach: float, aim: float = 0) -> Line:
    goals = (_judged(f"≥ {goal:g} ×", ratio >= goal) if goal else "" for goal in (reach, aim))
    return Line(measure, figure, times(ratio), *goals)


def at_most(measure: str, figure: str, ratio: float, reach: float, aim: float = 0) -> Line:
    goals = (_judged(f"≤ {goal:g} ×", ratio <= goal) if goal else "" for goal in (reach, aim))
    return Line(measure, figure, times(ratio), *goals)


def holds(measure: str, figure: str, goal: str, is_met: bool) -> Line:
    return Line(measure, figure, reach=_judged(goal, is_met))


def times(ratio: float) -> str:
    return f"{ratio:.2f} ×"


def _judged(goal: str, is_met: bool) -> str:
    return f"{goal}: {'met' if is_met else '**missed**'}"


def table(lines: Iterable[Line]) -> str:
    rows = [[name.title() for name in Line._fields], ["---"] * len(Line._fields), *lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def conditions(bench: Bench) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    postgres, fsync, commit = (
        ask(bench.postgres.url, f"SHOW {setting}").split()[0]
        for setting in ("server_version", "fsync", "synchronous_commit")
    )
    wrk = subprocess.run(["wrk", "--version"], capture_output=True, text=True).stdout.split()[1]
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    return (
        f"- {len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{memory:.0f} GiB, {platform.system()} {platform.release()}\n"
        f"- PostgreSQL {postgres} (fsync {fsync}, synchronous_commit {commit}), wrk {wrk}\n"
        f"- Python {platform.python_version()}, {packages}\n"
        f"- Medians of {bench.rounds} round(s) of {bench.seconds} s, at scale {bench.scale:g}"
    )
