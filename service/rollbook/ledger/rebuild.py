"""Drop the derived tables and make them again from the entries."""

from collections.abc import Callable, Iterator
from itertools import islice

from rollbook.campaign.entry import Entry
from rollbook.campaign.state import Campaign
from rollbook.ledger.head import stored_entries
from rollbook.projections.index import BLOCK, Postings, follow
from rollbook.store.database import Batch, Database, Transaction

_CHECKPOINTS_A_WRITE = 16


def rebuild(database: Database, progress: Callable[[int, int], None]) -> tuple[int, int]:
    """One transaction: a server sees the old tables or the new. Counts campaigns and entries."""
    with database.transaction() as transaction:
        transaction.run("DROP TABLE rollbook_snapshots")
        transaction.run("DROP TABLE rollbook_tags")
        for statement in database.derived_tables:
            transaction.run(statement)
        heads = database.heads()
        done, total = 0, sum(heads.values())
        for id in heads:
            for count in _derive(transaction, id, stored_entries(database, id, 0)):
                done += count
                progress(done, total)
    return len(heads), done


def _derive(transaction: Transaction, id: str, entries: Iterator[Entry]) -> Iterator[int]:
    """Write a campaign's checkpoints, and yield how many entries each write covered."""
    campaign, written = Campaign(id), 0
    postings: Postings = {}
    while True:
        stretch = islice(entries, BLOCK * _CHECKPOINTS_A_WRITE)
        checkpoints = [made for entry in stretch if (made := follow(campaign, postings, entry))]
        if campaign.seq == written:
            return
        transaction.add(Batch(checkpoints=checkpoints))
        yield campaign.seq - written
        written = campaign.seq
