"""Peak memory of the jobs that go through a whole ledger. Nothing is timed, so they overlap."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks import ledgers
from benchmarks.bench import Bench, Invalid, peak_megabytes
from benchmarks.report import Line, at_most
from tests.support.server import COMMAND, Server

_LOOK_SECONDS = 0.02


def measure(bench: Bench) -> Iterator[Line]:
    pair = ledgers.medium(bench), ledgers.long(bench)
    with ThreadPoolExecutor(2) as threads:
        medium, long = threads.map(partial(_peaks, bench), pair)
    for name in long:
        title = f"Peak memory of {name}, {pair[1].entries:,} entries against {pair[0].entries:,}"
        figure = f"{long[name]:.0f} MB against {medium[name]:.0f}"
        yield at_most(title, figure, long[name] / medium[name], 1.2)


def _peaks(bench: Bench, built: ledgers.Built) -> dict[str, float]:
    bench.say(f"exporting {built.entries:,} entries")
    with Server(built.database) as server:
        file = built.export(server, bench.scratch / f"{built.entries}.jsonl")
        export = peak_megabytes(server.process.pid)
    bench.say(f"importing, verifying and rebuilding {built.entries:,} entries")
    commands = {
        "`import`": ["import", str(file), "--database", bench.postgres.new_database()],
        "`verify`": ["verify", str(file)],
        "`rebuild`": ["rebuild", "--database", built.database],
    }
    with ThreadPoolExecutor(2) as threads:  # the import lasts as long as the other two
        peaks = dict(zip(commands, threads.map(_peak_of, commands.values()), strict=True))
    return {"an export (the server)": export, **peaks}


def _peak_of(arguments: list[str]) -> float:
    # Read from /proc, since a child's `ru_maxrss` starts at its parent's.
    peak = 0.0
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*COMMAND, *arguments], stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(_LOOK_SECONDS)
        if process.returncode:
            log.seek(0)
            raise Invalid(f"rollbook {arguments[0]} exited with {process.returncode}: {log.read()}")
    return peak
