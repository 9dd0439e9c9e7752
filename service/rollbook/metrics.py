"""What Prometheus may read. No label ever holds an id, so the number of series is bounded."""

import os
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

_REGISTRY = CollectorRegistry()
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

REQUESTS = Counter(
    "rollbook_requests", "Requests answered.", ["method", "route", "status"], registry=_REGISTRY
)
REQUEST_SECONDS = Histogram(
    "rollbook_request_seconds",
    "Time to the start of the reply.",
    ["method", "route"],
    buckets=_SECONDS,
    registry=_REGISTRY,
)
COMMIT_ENTRIES = Histogram(
    "rollbook_commit_entries",
    "Entries stored by one commit.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256, 512),
    registry=_REGISTRY,
)
CONFLICTS = Counter(
    "rollbook_conflicts", "Writes that found their place in a ledger taken.", registry=_REGISTRY
)
CACHED_CAMPAIGNS = Gauge(
    "rollbook_cached_campaigns",
    "Campaigns held in memory.",
    multiprocess_mode="livesum",
    registry=_REGISTRY,
)
OPEN_STREAMS = Gauge(
    "rollbook_open_streams", "Open streams.", multiprocess_mode="livesum", registry=_REGISTRY
)


def exposition() -> bytes:
    """The figures of the whole server. Several workers share theirs through a folder."""
    folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    if not folder:
        return generate_latest(_REGISTRY)
    for file in Path(folder).glob("gauge_livesum_*.db"):
        if _has_ended(int(file.stem.rpartition("_")[2])):
            file.unlink(missing_ok=True)  # its counts still stand, but it holds nothing now
    return generate_latest(multiprocess.MultiProcessCollector(None, folder))  # type: ignore[no-untyped-call]


def _has_ended(pid: int) -> bool:
    if os.name != "posix":  # there, signal 0 is Ctrl-C
        return False
    try:
        os.kill(pid, 0)
    except OSError:
        return True
    return False
