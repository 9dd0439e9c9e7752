"""The write path: live campaigns in a bounded cache, each with one line of waiting commands."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from rollbook.campaign.entry import Entry
from rollbook.campaign.rules import Shelf
from rollbook.ledger.committer import Committer
from rollbook.ledger.draft import Accepted, Draft, Job, NeedsPast, NoPast
from rollbook.ledger.head import Head, catch_up, load
from rollbook.projections.index import BLOCK
from rollbook.refusal import Reason
from rollbook.store.database import Away, Conflict, Database

MOST_JOBS_A_DRAFT = 64
MOST_JOBS_WAITING = 2_000
READ_SECONDS = 5
RACE_SECONDS = 15

UNKNOWN_CAMPAIGN = Reason(
    401,
    "invalid_token",
    "this token is not valid for this campaign",
    "ce jeton n’est pas valable pour cette campagne",
)
BUSY = Reason(
    503,
    "campaign_busy",
    "this campaign has too many writers at once: nothing was recorded, send it again",
    "trop d’écritures à la fois dans cette campagne : rien n’a été inscrit, renvoyez la commande",
)

Result = TypeVar("Result")
Values = TypeVarTuple("Values")


class Ledger:
    """One for each worker. Its methods are called from the event loop."""

    def __init__(self, database: Database, shelf: Shelf, cached_campaigns: int = 100) -> None:
        self.database = database
        self.shelf = shelf
        self.committer = Committer(database)
        self.on_advance: Callable[[Head], None] = lambda head: None
        self._heads: OrderedDict[str, Head] = OrderedDict()
        self._most_heads = cached_campaigns
        self._lines: dict[str, deque[Job]] = {}
        self._clerks: set[asyncio.Task[None]] = set()
        self._threads = ThreadPoolExecutor(32, "ledger")

    async def read(self, work: Callable[[*Values], Result], *values: *Values) -> Result:
        """A short read of the database, off the event loop and with a deadline."""
        try:
            async with asyncio.timeout(READ_SECONDS):
                return await asyncio.get_running_loop().run_in_executor(
                    self._threads, work, *values
                )
        except TimeoutError:
            raise Away("a read timed out") from None

    def cached(self, id: str) -> Head | None:
        """The head as this worker last saw it. Another worker may have moved on."""
        return self._heads.get(id)

    async def head(self, id: str) -> Head:
        """The stored head, so that a read after a write sees it, on any worker."""
        known = self._heads.get(id)
        head = await (
            self.read(catch_up, self.database, known)
            if known
            else self.read(load, self.database, id)
        )
        if head is None:
            self._heads.pop(id, None)
            raise UNKNOWN_CAMPAIGN()
        self.publish(head, instead_of=known)
        return head

    def publish(self, head: Head, instead_of: Head | None = None) -> None:
        id = head.campaign.id
        known = self._heads.get(id)
        if known is None or known is instead_of or known.campaign.seq < head.campaign.seq:
            self._heads[id] = head
            self.on_advance(head)
        self._heads.move_to_end(id)
        if len(self._heads) > self._most_heads:
            self._heads.popitem(last=False)

    def submit(self, id: str, job: Job) -> "asyncio.Future[Accepted]":
        """Done once the entry is on disk."""
        line = self._lines.get(id)
        if line is None:
            self._lines[id] = line = deque()
            clerk = asyncio.create_task(self._serve(id, line))
            self._clerks.add(clerk)
            clerk.add_done_callback(self._clerks.discard)
        if len(line) >= MOST_JOBS_WAITING:
            raise BUSY()
        line.append(job)
        return job.done

    async def close(self) -> None:
        await asyncio.gather(*self._clerks)
        self.committer.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.database.close()

    async def _serve(self, id: str, line: deque[Job]) -> None:
        while line:
            try:
                await self._settle(id, line)
            except Exception as error:
                while line:
                    if not (job := line.popleft()).done.done():
                        job.done.set_exception(error)
        del self._lines[id]

    async def _settle(self, id: str, line: deque[Job]) -> None:
        """Answer the first jobs of the line, and take them off it."""
        jobs = [line[position] for position in range(min(len(line), MOST_JOBS_A_DRAFT))]
        head, deadline = self._heads.get(id), time.monotonic() + RACE_SECONDS
        while time.monotonic() < deadline:
            is_fresh = head is None
            head = head or await self.head(id)
            draft = await self._draft(head, jobs)
            if draft.batch.entries:
                holds = await self._commit(draft)
            else:
                # An accepted command proves its state by winning its insert. A refusal cannot.
                holds = is_fresh or (await self.head(id)).hash == head.hash
            if holds:
                draft.answer()
                for _ in draft.answers:
                    line.popleft()
                return
            head = None
        raise BUSY()

    async def _draft(self, head: Head, jobs: list[Job]) -> Draft:
        draft = Draft(head, self.shelf.get(head.campaign.system), await self._by_key(head, jobs))
        for job in jobs:
            try:
                draft.add(job, NoPast())
            except NeedsPast:
                if draft.batch.entries:
                    break  # it goes first in the next draft, when all that it may cite is stored
                await asyncio.get_running_loop().run_in_executor(
                    self._threads, draft.add, job, head.book(self.database)
                )
        return draft

    async def _by_key(self, head: Head, jobs: list[Job]) -> dict[str, Entry]:
        """The entries that already answer to these jobs' idempotency keys."""
        tags = [f"key:{job.key_hash}" for job in jobs if job.key_hash]
        is_all_in_memory = head.campaign.seq < BLOCK
        if not tags or (is_all_in_memory and head.postings.keys().isdisjoint(tags)):
            return {}
        return await self.read(_entries_by_key, self.database, head, tags)

    async def _commit(self, draft: Draft) -> bool:
        try:
            await self.committer.commit(draft.batch)
        except Conflict:
            # A commit whose answer was lost is sent again, and then conflicts with itself.
            last = draft.batch.entries[-1]
            stored = await self.read(
                self.database.entries, draft.head.campaign.id, last.seq - 1, last.seq
            )
            if not stored or stored[0].hash != last.hash:
                return False
        self.publish(draft.head)
        return True


def _entries_by_key(database: Database, head: Head, tags: list[str]) -> dict[str, Entry]:
    book = head.book(database)
    seqs = sorted(seqs[0] for seqs in book.marked(tags).values())
    return {(entry.body or {})["request"]["key"]: entry for entry in book.pick(iter(seqs))}
