"""What a member keeps to hold a server to its word: the key, receipts, and their blind rolls."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rollbook.campaign.entry import Json
from rollbook.client.errors import RollbookError
from rollbook.proofs.receipts import Receipt

KEY, RECEIPTS, BLIND = "key.txt", "receipts.txt", "blind.jsonl"

Item = TypeVar("Item")


class Notebook:
    """In memory, and also in a folder if there is one. Several processes may share the folder."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.key = next(self._read(KEY, _key), None)
        self.receipts = {each.seq: each for each in self._read(RECEIPTS, Receipt.parse)}
        self.last_seq = max(self.receipts, default=0)
        self.blind: dict[int, Json] = dict(self._read(BLIND, _blind))

    def pin(self, key: str) -> None:
        self.key = key
        if self._folder:
            write_private(self._folder / KEY, key + "\n")

    def keep(self, receipt: Receipt) -> None:
        """One that contradicts another is written down too: together, they are the evidence."""
        if self.receipts.get(receipt.seq) != receipt:
            self.receipts.setdefault(receipt.seq, receipt)
            self.last_seq = max(self.last_seq, receipt.seq)
            self._append(RECEIPTS, str(receipt))

    def keep_blind(self, seq: int, command: Json) -> None:
        self.blind[seq] = command
        self._append(BLIND, json.dumps({"seq": seq, "command": command}))

    def _read(self, name: str, parse: Callable[[str], Item]) -> Iterator[Item]:
        if not self._folder:
            return
        with _naming(path := self._folder / name):
            text = path.read_text("utf-8-sig", "replace") if path.exists() else ""
        for number, line in enumerate(text.splitlines(), 1):
            try:
                if line.strip():
                    yield parse(line.strip())
            except (ValueError, KeyError, TypeError):
                raise RollbookError(f"{path}: line {number} is damaged; mend it") from None

    def _append(self, name: str, line: str) -> None:
        if not self._folder:
            return
        with _naming(path := self._folder / name):
            _make_private(self._folder)
            with open(path, "a+b", opener=lambda at, flags: os.open(at, flags, 0o600)) as file:
                file.seek(max(0, file.tell() - 1))
                start = b"" if file.read(1) in (b"", b"\n") else b"\n"  # as an editor left it
                file.write(start + line.encode() + b"\n")


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only this user can read."""
    with _naming(path):
        _make_private(path.parent)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)


def _make_private(folder: Path) -> None:
    if not folder.is_dir():
        _make_private(folder.parent)
        folder.mkdir(0o700, exist_ok=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RollbookError(f"{path}: {error.strerror}") from error


def _key(line: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", line):
        raise ValueError(line)
    return line


def _blind(line: str) -> tuple[int, Json]:
    kept = json.loads(line)
    return kept["seq"], kept["command"]
