"""Waking the readers of a campaign when its ledger grows, whichever worker wrote to it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rollbook.ledger.head import Head
from rollbook.ledger.ledger import Ledger
from rollbook.refusal import Refusal
from rollbook.store.database import Away

log = logging.getLogger("rollbook")

POLL_SECONDS = 0.2
_CAMPAIGNS_A_QUERY = 1_000


@contextmanager
def _surviving() -> Iterator[None]:
    """One poller serves every stream, so nothing may end it. It tries again at the next poll."""
    try:
        yield
    except (Away, Refusal):
        pass
    except Exception:
        log.exception("the feed could not read a campaign")


class Watch:
    """One campaign's latest head. It queues nothing: each reader fetches at its own pace."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self.readers = 0
        self._moved = asyncio.Event()

    def move(self, head: Head) -> None:
        self.head = head
        self.wake()

    def wake(self) -> None:
        self._moved.set()
        self._moved = asyncio.Event()

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._moved.wait()


class Feed:
    """Polls rather than listens: that costs the writers nothing, and works on both databases."""

    def __init__(self, ledger: Ledger) -> None:
        self.closed = False
        self._ledger = ledger
        self._watches: dict[str, Watch] = {}
        self._poller: asyncio.Task[None] | None = None
        ledger.on_advance = self._advance

    @property
    def readers(self) -> int:
        return sum(watch.readers for watch in self._watches.values())

    @contextmanager
    def watching(self, head: Head) -> Iterator[Watch]:
        id = head.campaign.id
        watch = self._watches.setdefault(id, Watch(head))
        self._advance(head)
        watch.readers += 1
        self._poller = self._poller or asyncio.create_task(self._poll())
        try:
            yield watch
        finally:
            watch.readers -= 1
            if not watch.readers:
                del self._watches[id]

    def close(self) -> None:
        """End every stream. Their clients come back with Last-Event-ID."""
        self.closed = True
        for watch in self._watches.values():
            watch.wake()

    def _advance(self, head: Head) -> None:
        watch = self._watches.get(head.campaign.id)
        if watch and head.campaign.seq > watch.head.campaign.seq:
            watch.move(head)

    async def _poll(self) -> None:
        try:
            while self._watches and not self.closed:
                await asyncio.sleep(POLL_SECONDS)
                ids = list(self._watches)
                for start in range(0, len(ids), _CAMPAIGNS_A_QUERY):
                    with _surviving():
                        await self._catch_up(ids[start : start + _CAMPAIGNS_A_QUERY])
        finally:
            self._poller = None

    async def _catch_up(self, ids: list[str]) -> None:
        stored = await self._ledger.read(self._ledger.database.heads, ids)
        for id, seq in stored.items():
            if (watch := self._watches.get(id)) and seq > watch.head.campaign.seq:
                with _surviving():
                    self._advance(await self._ledger.head(id))
