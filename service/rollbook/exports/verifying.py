"""Verify an export file from its first line to its receipt."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO, NamedTuple

from rollbook.campaign.entry import FORMAT, Entry
from rollbook.campaign.rules import Shelf
from rollbook.campaign.state import Campaign
from rollbook.exports.files import Unreadable, json_lines
from rollbook.exports.spool import Spool
from rollbook.projections.verify import Tally, Unsound, Verifier
from rollbook.proofs.receipts import Receipt
from rollbook.refusal import Refusal

_HEADER = {"format", "campaign", "seq", "at", "author", "via", "prev", "seals", "parts"}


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
            closing_receipt = _receipt(value["receipt"])
            if more := next(lines, None):
                number = more.number
                raise Unsound("nothing may follow the export's receipt")
        except Unsound as error:
            raise Unsound(f"line {number}: {error}") from None
        except Refusal as missing_system:
            raise Unreadable(f"line {number}: {missing_system}") from None
        verifier.finish(closing_receipt, key)
        yield Verified(verifier.campaign, verifier.tally, spool, first_incomplete)


def _entry(value: Any, seq: int) -> Entry:
    header = value.get("header") if isinstance(value, dict) else None
    if not isinstance(header, dict) or value.keys() != {"header", "parts"}:
        if seq == 1:
            raise Unreadable("this is not a Rollbook export: it does not start with an entry")
        raise Unsound(f"entry {seq} is malformed: expected a header and parts")
    if type(header.get("format")) is int and header["format"] > FORMAT:
        raise Unreadable(f"entry {seq} has format {header['format']}: upgrade Rollbook to read it")
    if header.keys() != _HEADER or header["format"] != FORMAT:
        raise Unsound(f"entry {seq} is malformed: its header is not of format {FORMAT}")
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
