"""What a worker does, in a thread, when another writes to the same campaign."""

from collections.abc import Sequence

from rollbook.campaign.entry import Entry
from rollbook.campaign.rules import Rules
from rollbook.ledger.draft import Draft, Job
from rollbook.ledger.head import Head, catch_up
from rollbook.metrics import COMMIT_ENTRIES
from rollbook.store.database import Conflict, Database


def stored_after_all(database: Database, tried: Sequence[Draft], head: Head) -> Draft | None:
    """A commit whose answer was lost is sent again, and then conflicts with itself.

    Ask this after each catching up, of every draft tried: the first attempt may land late.
    """
    for draft in tried:
        last = draft.batch.entries[-1]
        if last.seq == head.campaign.seq:
            if last.hash == head.hash:
                return draft
        elif last.seq < head.campaign.seq:
            stored = database.entries(head.campaign.id, last.seq - 1, last.seq)
            if stored and stored[0].hash == last.hash:
                return draft
    return None


def write_alone(
    database: Database, known: Head, rules: Rules, jobs: list[Job], tried: Sequence[Draft]
) -> Draft:
    """Catch up, decide and commit with the campaign reserved. Slower, but it cannot lose.

    Without it the loser of a race would lose them all: it has to catch up, and the winner has not.
    """
    with database.reserving(known.campaign.id) as transaction:
        if (head := catch_up(database, known)) is None:
            raise Conflict
        if own := stored_after_all(database, tried, head):
            return own
        draft = Draft(head, rules, entries_by_key(database, head, key_tags(jobs)))
        draft.fill(jobs, head.book(database))
        transaction.add(draft.batch)
    if draft.batch.entries:
        COMMIT_ENTRIES.observe(len(draft.batch.entries))
    return draft


def key_tags(jobs: list[Job]) -> list[str]:
    return [f"key:{job.key_hash}" for job in jobs if job.key_hash]


def entries_by_key(database: Database, head: Head, tags: list[str]) -> dict[str, Entry]:
    if not tags:
        return {}
    book = head.book(database)
    seqs = sorted(seqs[0] for seqs in book.marked(tags).values())
    return {(entry.body or {})["request"]["key"]: entry for entry in book.pick(iter(seqs))}
