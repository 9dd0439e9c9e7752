"""The export: one line for each entry, as far as the caller may read it, then a receipt."""

from collections.abc import Iterator

from rollbook.campaign.entry import Entry
from rollbook.projections.book import PAGE
from rollbook.projections.reader import Reader
from rollbook.proofs.canonical import canonical


def export(reader: Reader, with_text: bool = True) -> Iterator[bytes]:
    """A page at a time, up to the head that the reader was given."""
    for after in range(0, reader.campaign.seq, PAGE):
        page = list(reader.entries(after, after + PAGE))
        yield b"".join((e if with_text else _without_text(e)).to_bytes() + b"\n" for e in page)
    yield canonical({"receipt": reader.sign(page[-1])}) + b"\n"


def _without_text(entry: Entry) -> Entry:
    return Entry(entry.header, {name: part for name, part in entry.parts.items() if name != "text"})
