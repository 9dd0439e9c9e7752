"""A campaign at its last committed entry, and how to load it or bring it up to date."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rollbook.campaign.entry import Entry
from rollbook.campaign.state import Campaign
from rollbook.projections.book import PAGE, Book
from rollbook.projections.index import Checkpoint, Postings, follow
from rollbook.proofs.hashes import NO_HASH
from rollbook.proofs.keys import Keys
from rollbook.store.archive import StoredArchive
from rollbook.store.database import Batch, Conflict, Database
from rollbook.store.mapper import DAMAGED


class Head(NamedTuple):
    """Never changed once made, so threads can read it while the next one is being decided."""

    campaign: Campaign
    hash: str
    postings: Postings
    keys: Keys

    def book(self, database: Database) -> Book:
        return Book(StoredArchive(database, self.campaign.id), self.campaign, self.postings)

    def sign(self, entry: Entry) -> str:
        return self.keys.receipt(self.campaign.id, entry.seq, entry.hash)


def stored_entries(database: Database, campaign: str, after: int) -> Iterator[Entry]:
    while True:
        page = database.entries(campaign, after, after + PAGE)
        for entry in page:
            if entry.seq != (after := after + 1):
                raise DAMAGED(seq=after)
            yield entry
        if len(page) < PAGE:
            return


def load(database: Database, id: str) -> Head | None:
    if (seed := database.seed(id)) is None:
        return None
    campaign = StoredArchive(database, id).snapshot(None) or Campaign(id)
    postings: Postings = {}
    start, last, missing = campaign.seq, None, []
    for last in stored_entries(database, id, max(0, start - 1)):
        if last.seq > start and (checkpoint := follow(campaign, postings, last)):
            missing.append(checkpoint)
    if missing:
        _mend(database, id, missing)
    return Head(campaign, last.hash if last else NO_HASH, postings, Keys(seed))


def _mend(database: Database, id: str, checkpoints: list[Checkpoint]) -> None:
    """Store checkpoints that are lacking: someone emptied or damaged the derived tables."""
    latest = StoredArchive(database, id).snapshot(None)
    if latest and latest.seq >= checkpoints[-1].campaign.seq:
        return  # another worker wrote them while we read
    with suppress(Conflict), database.transaction() as transaction:
        transaction.forget_checkpoints(
            id, checkpoints[0].campaign.seq, checkpoints[-1].campaign.seq
        )
        transaction.add(Batch(checkpoints=checkpoints))


def catch_up(database: Database, head: Head) -> Head | None:
    """Fold in what other workers wrote. If our last entry is gone, a backup was restored."""
    campaign = head.campaign
    found = database.entries(campaign.id, campaign.seq - 1, campaign.seq + PAGE)
    newer = found[1:]
    if not found or found[0].hash != head.hash or len(newer) == PAGE:
        return load(database, campaign.id)
    if not newer:
        return head
    campaign, postings = campaign.fork(), head.postings.copy()
    for entry in newer:
        follow(campaign, postings, entry)
    return Head(campaign, newer[-1].hash, postings, head.keys)
