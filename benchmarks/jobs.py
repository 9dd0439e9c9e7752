"""`rebuild` and `verify` in entries a second, against the textbook aggregate's replay."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks import ledgers
from benchmarks.baselines.textbook import Campaigns, settings
from benchmarks.bench import Bench, Invalid
from benchmarks.report import Line, at_least
from rollbook.exports.verifying import verified
from rollbook.installed import installed_systems
from rollbook.ledger.rebuild import rebuild
from rollbook.store import open_database
from tests.support.server import Server

GOALS = {"rebuild": (1, 2), "verify": (0.25, 0.5)}
ROWS = tuple(GOALS)

_MOST_ROUNDS = 3  # each lasts many seconds


def measure(bench: Bench) -> Iterator[Line]:
    built = ledgers.medium(bench)
    with (
        closing(Campaigns(settings(bench.postgres.new_database()))) as textbook,
        closing(open_database(built.database)) as database,
    ):
        id = textbook.open(rolls=built.entries - 1)
        # Each gives the number of entries that it went through.
        jobs: dict[str, Callable[[], int]] = {"textbook": lambda: textbook.load(id).version}
        if "rebuild" in bench.rows:
            jobs["rebuild"] = lambda: rebuild(database, lambda *_: None)[1]
        if "verify" in bench.rows:
            with Server(built.database) as server:
                file = built.export(server, bench.scratch / "to-verify.jsonl")
            jobs["verify"] = lambda: _verify(file)

        rates: dict[str, list[float]] = {name: [] for name in jobs}
        for _ in range(min(bench.rounds, _MOST_ROUNDS)):
            for name, job in jobs.items():
                rates[name].append(_rate(job, built.entries))
            bench.say(", ".join(f"{name} {each[-1]:,.0f}" for name, each in rates.items()))

    replay = median(rates.pop("textbook"))
    yield Line(f"Entries a second in the textbook replay of {built.entries:,}", f"{replay:,.0f}")
    for name, each in rates.items():
        rate = median(each)
        yield at_least(f"… in `{name}`", f"{rate:,.0f}", rate / replay, *GOALS[name])


def _verify(file: Path) -> int:
    with file.open("rb") as lines, verified(lines, installed_systems()) as export:
        return export.tally.rules_checked


def _rate(job: Callable[[], int], entries: int) -> float:
    started = time.perf_counter()
    if (done := job()) != entries:
        raise Invalid(f"a job went through {done} entries, not {entries}")
    return entries / (time.perf_counter() - started)
