"""A ledger as one member may read it. Every projection that a route shows starts from here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from rollbook.campaign.audience import Viewer
from rollbook.campaign.entry import Entry
from rollbook.campaign.memory import Fate, fate_of
from rollbook.campaign.reasons import UNKNOWN_ENTRY
from rollbook.campaign.rules import Rules
from rollbook.campaign.state import Campaign
from rollbook.language import Language
from rollbook.projections.book import PAGE, Book
from rollbook.projections.index import tags_of
from rollbook.projections.voice import Voice


class Reader:
    """It gives entries and states only as the viewer sees them, so it is also their `Past`."""

    def __init__(
        self,
        book: Book,
        viewer: Viewer,
        rules: Rules,
        language: Language,
        sign: Callable[[Entry], str],
    ) -> None:
        self._book = book
        self.viewer = viewer
        self.rules = rules
        self.sign = sign
        self.campaign = book.campaign.as_seen_by(viewer)
        self.voice = Voice(rules, language, self.campaign)
        self.partial = not viewer.is_gm

    @property
    def whole_book(self) -> Book:
        """For the audit, which checks the whole and then says only what the viewer may know."""
        return self._book

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        return self._seen(self._book.entries(after, upto))

    def entry(self, seq: int) -> Entry:
        """One entry, sealed or not."""
        if not 1 <= seq <= self.campaign.seq:
            raise UNKNOWN_ENTRY(seq=seq)
        return next(self.entries(seq - 1, seq))

    def readable_entry(self, seq: int) -> Entry:
        if (entry := self.entry(seq)).body is None:
            raise UNKNOWN_ENTRY(seq=seq)
        return entry

    def about(self, seq: int) -> Iterator[Entry]:
        return self.find([f"about:{seq}"], seq + 1)

    def state_at(self, seq: int) -> Campaign:
        if seq > self.campaign.seq:
            raise UNKNOWN_ENTRY(seq=seq)
        return self._book.state_at(seq).as_seen_by(self.viewer)

    def find(
        self,
        tags: Sequence[str],
        first: int = 1,
        last: int | None = None,
        descending: bool = False,
        at_a_time: int = PAGE,
    ) -> Iterator[Entry]:
        """The entries that have all the tags, judged on what the viewer reads of them."""
        found = self._book.pick(self._book.find(tags, first, last, descending), at_a_time)
        for entry in self._seen(found, at_a_time):
            if self.viewer.is_gm or not tags or set(tags) <= set(tags_of(entry)):
                yield entry

    def latest(self, tag: str, upto: int) -> Entry | None:
        return next(self.find([tag], last=upto, descending=True, at_a_time=1), None)

    def fates(self, entries: Sequence[Entry]) -> list[Fate]:
        marked = self._book.marked([f"fate:{entry.seq}" for entry in entries])
        seqs = sorted({seq for seqs in marked.values() for seq in seqs})
        later = {entry.seq: entry for entry in self._seen(self._book.pick(iter(seqs)))}
        return [
            fate_of(entry.seq, [later[seq] for seq in marked.get(f"fate:{entry.seq}", ())])
            for entry in entries
        ]

    def _seen(self, entries: Iterable[Entry], at_a_time: int = PAGE) -> Iterator[Entry]:
        if self.viewer.is_gm:
            yield from entries
            return
        entries = iter(entries)
        while page := list(islice(entries, at_a_time)):
            hidden = [f"revealed:{entry.seq}" for entry in page if not entry.audience.is_public]
            revealed = self._book.marked(hidden) if hidden else {}
            for entry in page:
                yield entry.as_seen_by(self.viewer, f"revealed:{entry.seq}" in revealed)
