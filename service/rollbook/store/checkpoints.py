"""Making a campaign's checkpoints again from its entries."""

from collections.abc import Iterator
from itertools import islice

from rollbook.campaign.entry import Entry
from rollbook.campaign.state import Campaign
from rollbook.projections.index import BLOCK, Postings, follow
from rollbook.store.database import Batch, Database, Transaction, holding, tag_key
from rollbook.store.mapper import DAMAGED, read_snapshot

# Every first block has this tag. Where it lacks, the table was emptied, and an answer from it
# would be wrong in silence: an idempotency key that is not found rolls again.
FIRST_TAG = "type:create_campaign"

_ENTRIES_A_READ = 512
_CHECKPOINTS_A_WRITE = 16


def stored_entries(database: Database, campaign: str, after: int) -> Iterator[Entry]:
    while True:
        upto = after + _ENTRIES_A_READ
        for entry in database.each_entry(campaign, after, upto):
            if entry.seq != (after := after + 1):
                raise DAMAGED(seq=after)
            yield entry
        if after < upto:
            return


def derive(database: Database, transaction: Transaction, id: str) -> Iterator[int]:
    """Write a campaign's checkpoints, and yield how many entries each write covered."""
    campaign, written, entries = Campaign(id), 0, stored_entries(database, id, 0)
    postings: Postings = {}
    while True:
        stretch = islice(entries, BLOCK * _CHECKPOINTS_A_WRITE)
        checkpoints = [made for entry in stretch if (made := follow(campaign, postings, entry))]
        if campaign.seq == written:
            return
        transaction.add(Batch(checkpoints=checkpoints))
        yield campaign.seq - written
        written = campaign.seq


def has_tags(database: Database, id: str) -> bool:
    sql = "SELECT 1 FROM rollbook_tags WHERE campaign = ? AND tag = ? AND block = 0"
    return bool(database.query(sql, id, tag_key(FIRST_TAG)))


def mend(database: Database, id: str) -> None:
    """Make the checkpoints again if someone emptied or damaged the derived tables."""
    with holding(database.mending, "mending the derived tables"):
        if _look_whole(database, id):
            return  # another request has just done it, or another worker wrote while we read
        with database.reserving(id) as transaction:
            transaction.forget_checkpoints(id)
            for _ in derive(database, transaction, id):
                pass


def _look_whole(database: Database, id: str) -> bool:
    due = database.heads([id]).get(id, 0) // BLOCK * BLOCK
    stored = database.snapshot(id, None)
    if not due:
        return stored is None
    latest = read_snapshot(stored) if stored else None
    return latest is not None and latest.seq == due and has_tags(database, id)
