"""Verify an export file from its first line to its receipt."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Annotated, Any, BinaryIO, NamedTuple

import msgspec

from rollbook.campaign.entry import FORMAT, Entry
from rollbook.campaign.rules import Shelf
from rollbook.campaign.state import Campaign
from rollbook.exports.files import Unreadable, json_lines
from rollbook.exports.spool import Spool
from rollbook.projections.verify import Tally, Unsound, Verifier
from rollbook.proofs.receipts import Receipt
from rollbook.refusal import Refusal

_is_time = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII).fullmatch


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    format: Annotated[int, msgspec.Meta(ge=1)]
    campaign: str
    seq: int
    at: str
    author: str
    via: str | None
    prev: str
    seals: dict[str, str]
    parts: dict[str, str]


class _NotForThisRelease(Exception):
    """Unreadable, once its line is known."""


class Verified(NamedTuple):
    campaign: Campaign
    tally: Tally
    entries: Spool
    first_incomplete: int | None  # the first line that lacks a part


@contextmanager
def verified(
    file: BinaryIO,
    shelf: Shelf,
    receipts: Iterable[Receipt] = (),
    key: str | None = None,
    progress: Callable[[], None] = lambda: None,
) -> Iterator[Verified]:
    """Raises Unsound if a check fails, or Unreadable if the file is no export."""
    with closing(Spool()) as spool:
        verifier, first_incomplete, number = Verifier(shelf, spool, receipts), None, 0
        lines = json_lines(file)
        try:
            for number, text, value in lines:
                if verifier.campaign.seq and isinstance(value, dict) and list(value) == ["receipt"]:
                    break
                checkpoint = verifier.add(_entry(value, verifier.campaign.seq + 1))
                spool.add(text, checkpoint)
                if verifier.tally.parts_sealed and first_incomplete is None:
                    first_incomplete = number
                if checkpoint:
                    progress()
            else:
                if not number:
                    raise Unreadable("the file is empty")
                raise Unsound(f"it is cut short: no receipt follows entry {verifier.campaign.seq}")
            verifier.close(_receipt(value["receipt"]))
            if more := next(lines, None):
                number = more.number
                raise Unsound("nothing may follow the export's receipt")
        except Unsound as error:
            raise Unsound(f"line {number}: {error}") from None
        except (Refusal, _NotForThisRelease) as error:
            raise Unreadable(f"line {number}: {error}") from None
        verifier.compare(key)
        yield Verified(verifier.campaign, verifier.tally, spool, first_incomplete)


def _entry(value: Any, seq: int) -> Entry:
    header = value.get("header") if isinstance(value, dict) else None
    if not isinstance(header, dict) or value.keys() != {"header", "parts"}:
        if seq == 1:
            raise _NotForThisRelease("this is not a Rollbook export, which starts with an entry")
        raise Unsound(f"entry {seq} is malformed: expected a header and parts")
    if type(header.get("format")) is int and header["format"] > FORMAT:
        raise _NotForThisRelease(f"entry {seq} has format {header['format']}: upgrade Rollbook")
    try:
        msgspec.convert(header, _Header)
    except msgspec.ValidationError as error:
        raise Unsound(f"entry {seq} has a malformed header: {error}") from None
    if not _is_time(header["at"]):
        found = header["at"][:40]
        raise Unsound(f"entry {seq} has the time “{found}”, not one like 2026-03-01T20:15:03.120Z")
    try:
        parts = value["parts"]
        return Entry(header, {"public": parts["public"], **parts})
    except (LookupError, TypeError, AttributeError):
        raise Unsound(f"entry {seq} is malformed: its parts cannot be read") from None


def _receipt(text: Any) -> Receipt:
    try:
        return Receipt.parse(text)
    except (ValueError, TypeError):
        raise Unsound("the export's receipt is malformed") from None
