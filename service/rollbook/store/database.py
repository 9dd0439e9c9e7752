"""What the two databases share. They differ in how they connect, lock and spell the schema."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from threading import Lock
from typing import Any

from eventsourcing.persistence import (
    AggregateRecorder,
    EventStore,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)

from rollbook.campaign.entry import Entry
from rollbook.projections.index import BLOCK, Checkpoint, block_of
from rollbook.store.mapper import EntryMapper, stored_snapshot

Row = Sequence[Any]

LOCK_SECONDS = 3


class Unusable(Exception):
    """The database is wrongly named, refuses us, or is too new. Trying again will not help."""


class Away(Exception):
    """The database did not answer. For a write, the outcome is unknown."""


class Conflict(Exception):
    """Another writer took that place in the ledger, or an earlier attempt of our own did."""


@dataclass
class Batch:
    """What is stored together, or not at all."""

    entries: list[Entry] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    seeds: list[tuple[str, bytes]] = field(default_factory=list)


@contextmanager
def holding(lock: Lock, busy_with: str) -> Iterator[None]:
    """A wait with no end would use up the threads, one request at a time."""
    if not lock.acquire(timeout=LOCK_SECONDS):
        raise Away(f"still {busy_with}")
    try:
        yield
    finally:
        lock.release()


def tag_key(tag: str) -> bytes:
    key = tag.encode(errors="replace")
    return key if len(key) <= 200 else sha256(key).digest()


class Transaction(ABC):
    @abstractmethod
    def run(self, sql: str, *values: Any) -> list[Row]: ...

    @abstractmethod
    def insert(self, table: str, rows: Sequence[Row]) -> None: ...

    def take_time(self) -> None:  # noqa: B027 - SQLite has no deadlines
        """Lift the deadlines, for work that may take minutes."""

    def reserve(self, campaign: str) -> None:  # noqa: B027 - SQLite has one writer at a time
        """Until the transaction ends, nobody else writes to that campaign."""

    def add(self, batch: Batch) -> None:
        mapper = EntryMapper()
        self.insert("rollbook_seeds", batch.seeds)
        self.insert("rollbook_entries", [as_row(mapper.to_stored_event(e)) for e in batch.entries])
        snapshots = [as_row(stored_snapshot(each.campaign)) for each in batch.checkpoints]
        self.insert("rollbook_snapshots", snapshots)
        tags = [
            (campaign.id, tag_key(tag), block_of(campaign.seq), bits.to_bytes(BLOCK // 8))
            for campaign, postings in batch.checkpoints
            for tag, bits in postings.items()
        ]
        self.insert("rollbook_tags", tags)

    def forget_checkpoints(self, campaign: str) -> None:
        self.run("DELETE FROM rollbook_snapshots WHERE originator_id = ?", campaign)
        self.run("DELETE FROM rollbook_tags WHERE campaign = ?", campaign)


def as_row(stored: StoredEvent) -> Row:
    return stored.originator_id, stored.originator_version, stored.topic, stored.state


class Database(ABC):
    """Every method blocks, and is safe to call from any thread."""

    # The schema at version N is the first N steps. A released step never changes.
    migrations: Sequence[Sequence[str]]
    derived_tables: Sequence[str]
    failures: tuple[type[Exception], ...] = (PersistenceError,)

    def __init__(self) -> None:
        self.mending = Lock()
        self._ready = False
        self._had_schema = False
        self._preparing = Lock()
        self._store: EventStore[str]
        self._snapshots: AggregateRecorder

    @abstractmethod
    def _connect(self) -> tuple[AggregateRecorder, AggregateRecorder]:
        """Call `migrate` under a lock, and return the recorders of entries and of snapshots."""

    @abstractmethod
    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]: ...

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[Transaction]: ...

    @abstractmethod
    def _lost_schema(self, error: Exception) -> bool:
        """Whether that error may come of tables that were dropped or restored under us."""

    @abstractmethod
    def close(self) -> None: ...

    def check_exists(self) -> None:  # noqa: B027 - only SQLite would create itself
        """Refuse a mistyped name, rather than work on a new and empty database."""

    def prepare(self) -> None:
        with self._reaching():
            pass

    def migrate(self, transaction: Transaction) -> None:
        transaction.run("CREATE TABLE IF NOT EXISTS rollbook_schema (version integer NOT NULL)")
        version = transaction.run("SELECT max(version) FROM rollbook_schema")[0][0] or 0
        if version > len(self.migrations):
            raise Unusable(
                f"the database has schema version {version}, which is newer than this release's "
                f"{len(self.migrations)}: upgrade Rollbook"
            )
        if self._had_schema and not version:
            raise Away("the database has been emptied")  # our tables would fail a restore
        for number, statements in enumerate(self.migrations[version:], version + 1):
            transaction.take_time()
            for statement in statements:
                transaction.run(statement)
            transaction.run("INSERT INTO rollbook_schema VALUES (?)", number)
        for statement in self.derived_tables:
            transaction.run(statement)

    def append(self, batch: Batch) -> None:
        with self._reaching():
            if batch.checkpoints or batch.seeds:
                with self._transaction() as transaction:
                    transaction.add(batch)
            else:
                self._store.put(batch.entries)  # type: ignore[arg-type]

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """For work that may take minutes, such as an import or a rebuild."""
        with self._reaching(), self._transaction() as transaction:
            transaction.take_time()
            yield transaction

    @contextmanager
    def reserving(self, campaign: str) -> Iterator[Transaction]:
        """A short transaction, during which that campaign's ledger stands still."""
        with self._reaching(), self._transaction() as transaction:
            transaction.reserve(campaign)
            yield transaction

    def entries(self, campaign: str, after: int, upto: int) -> list[Entry]:
        return list(self.each_entry(campaign, after, upto))

    def each_entry(self, campaign: str, after: int, upto: int) -> Iterator[Entry]:
        """Fetched at once but decoded one by one, which is twice as fast if none is kept."""
        with self._reaching():
            return self._store.get(campaign, gt=after, lte=upto)  # type: ignore[return-value]

    def snapshot(self, campaign: str, upto: int | None) -> StoredEvent | None:
        with self._reaching():
            found = self._snapshots.select_events(campaign, lte=upto, desc=True, limit=1)
        return found[0] if found else None

    def query(self, sql: str, *values: Any) -> list[Row]:
        with self._reaching():
            return self._query(sql, values)

    def seed(self, campaign: str) -> bytes | None:
        rows = self.query("SELECT seed FROM rollbook_seeds WHERE campaign = ?", campaign)
        return bytes(rows[0][0]) if rows else None

    def heads(self, campaigns: Sequence[str] | None = None) -> dict[str, int]:
        """The last `seq` of each of those campaigns, or of all."""
        last = "SELECT max(originator_version) FROM rollbook_entries WHERE originator_id = campaign"
        where = "" if campaigns is None else f"WHERE campaign IN ({marks(campaigns)})"
        rows = self.query(
            f"SELECT campaign, ({last}) FROM rollbook_seeds {where}", *campaigns or ()
        )
        return {campaign: seq or 0 for campaign, seq in rows}

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            if not self._ready:
                self._prepare()
            yield
        except IntegrityError as error:
            raise Conflict from error
        except self.failures as error:
            if self._lost_schema(error):
                self._ready = False
            raise Away(str(error).partition("\n")[0]) from error

    def _prepare(self) -> None:
        with holding(self._preparing, "connecting"):
            if not self._ready:
                entries, self._snapshots = self._connect()
                self._store = EventStore(EntryMapper(), entries)
                self._ready = self._had_schema = True


def marks(values: Sequence[Any]) -> str:
    return ", ".join("?" * len(values))
