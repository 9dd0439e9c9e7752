"""One campaign's waiting commands, decided one after another on top of its head."""

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, NoReturn

from rollbook.campaign.entry import Entry
from rollbook.campaign.memory import Past
from rollbook.campaign.rules import Rules
from rollbook.campaign.scribe import ENTROPY_BYTES, Request, write
from rollbook.campaign.state import Campaign
from rollbook.ledger.head import Head
from rollbook.projections.index import post
from rollbook.refusal import Reason
from rollbook.store.database import Batch

STALE = Reason(
    412,
    "stale_seq",
    "If-Match says {wanted}, but the ledger is at {seq}",
    "If-Match indique {wanted}, mais le registre en est à {seq}",
)
KEY_REUSED = Reason(
    422,
    "idempotency_key_reused",
    "this Idempotency-Key was used for another body, in entry {seq}",
    "cette Idempotency-Key a déjà servi pour un autre contenu, à l’entrée {seq}",
)


class Accepted(NamedTuple):
    entry: Entry
    head: Head  # at or after the entry


@dataclass(slots=True)
class Job:
    # Called again on each newer state, so that a revoked token is always noticed.
    request: Callable[[Campaign], Request]
    key_hash: str | None = None
    if_match: frozenset[int] | None = None
    done: "asyncio.Future[Accepted]" = field(
        default_factory=lambda: asyncio.get_running_loop().create_future()
    )


class NeedsPast(Exception):
    """The command cites old entries, so it is decided in a thread, where it may read them."""


class NoPast:
    partial = False

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        raise NeedsPast

    def about(self, seq: int) -> Iterable[Entry]:
        raise NeedsPast

    def state_at(self, seq: int) -> NoReturn:
        raise NeedsPast


class Draft:
    """Nothing in it is shown, signed or refused until it is committed."""

    def __init__(self, head: Head, rules: Rules, by_key: dict[str, Entry]) -> None:
        self.head = head._replace(postings=head.postings.copy())
        self.batch = Batch()
        self.answers: list[tuple[Job, Entry | Exception]] = []
        self._rules = rules
        self._by_key = by_key

    def fill(self, jobs: list[Job], past: Past) -> None:
        """Add the jobs that it does not hold yet, as far as they can go in one draft."""
        for job in jobs[len(self.answers) :]:
            try:
                self.add(job, NoPast() if self.batch.entries else past)
            except NeedsPast:
                if not self.batch.entries:
                    raise
                return  # it goes first in the next draft, when all that it may cite is stored

    def add(self, job: Job, past: Past) -> None:
        try:
            self.answers.append((job, self._entry_for(job, past)))
        except NeedsPast:
            raise
        except Exception as error:
            self.answers.append((job, error))

    def _entry_for(self, job: Job, past: Past) -> Entry:
        campaign, previous_hash, postings, keys = self.head
        request = job.request(campaign)
        if first := self._by_key.get(job.key_hash or ""):
            if (first.body or {})["request"] != request.hashes:
                raise KEY_REUSED(seq=first.seq)
            return first
        if job.if_match is not None and campaign.seq not in job.if_match:
            raise STALE(wanted=", ".join(map(str, sorted(job.if_match))), seq=campaign.seq)
        entry, after = write(
            campaign,
            request,
            self._rules,
            past,
            keys,
            previous_hash=previous_hash,
            at=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            entropy=os.urandom(ENTROPY_BYTES),
        )
        self.head = Head(after, entry.hash, postings, keys)
        self.batch.entries.append(entry)
        if checkpoint := post(postings, entry, after):
            self.batch.checkpoints.append(checkpoint)
        if job.key_hash:
            self._by_key[job.key_hash] = entry
        return entry

    def answer(self) -> None:
        for job, outcome in self.answers:
            if job.done.done():
                continue
            if isinstance(outcome, Entry):
                job.done.set_result(Accepted(outcome, self.head))
            else:
                job.done.set_exception(outcome)
