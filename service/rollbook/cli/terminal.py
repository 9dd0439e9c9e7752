"""Talking to a terminal: plain errors, progress bars, and text that cannot send it commands."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from rich.console import Console
from rich.progress import Progress

FAILED = 1
UNUSABLE = 2

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: object) -> str:
    """One line, with each control character spelt out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def fail(message: object, status: int = UNUSABLE) -> NoReturn:
    print(f"rollbook: {safe(message)}", file=sys.stderr)
    raise SystemExit(status)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`. It draws on standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total or None)
