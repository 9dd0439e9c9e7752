"""Keeping Python's cycle collector out of the way."""

import gc


def collect_garbage_rarely() -> None:
    """Entries are thousands of small containers with no cycles, and each wakes the collector.

    By default it then walks every imported module too, which stalls a worker for tens of ms.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)
