"""SQLite: one file, no set-up."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from eventsourcing.persistence import AggregateRecorder, PersistenceError
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteDatastore,
)

from rollbook.campaign.entry import Entry
from rollbook.store.database import (
    LOCK_SECONDS,
    Batch,
    Conflict,
    Database,
    Row,
    Transaction,
    Unusable,
    holding,
    marks,
)
from rollbook.store.mapper import stored_hash

# With a rowid, unlike the library's own table: rows of this size would each take a page.
_STREAM = """(
    originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL,
    topic TEXT NOT NULL, state BLOB NOT NULL,
    PRIMARY KEY (originator_id, originator_version))"""

_VERSION_1 = (
    f"CREATE TABLE rollbook_entries {_STREAM}",
    "CREATE TABLE rollbook_seeds (campaign TEXT PRIMARY KEY, seed BLOB NOT NULL) WITHOUT ROWID",
    *(
        f"""CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table}
        BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"""
        for table in ("rollbook_entries", "rollbook_seeds")
        for change in ("UPDATE", "DELETE")
    ),
    # This also stops INSERT OR REPLACE, which fires no DELETE trigger.
    """CREATE TRIGGER rollbook_entries_follow BEFORE INSERT ON rollbook_entries
    WHEN NEW.originator_version != 1 + coalesce((SELECT max(originator_version)
        FROM rollbook_entries WHERE originator_id = NEW.originator_id), 0)
    BEGIN SELECT RAISE(ABORT, 'an entry must follow the last one'); END""",
    """CREATE TRIGGER rollbook_seeds_no_replace BEFORE INSERT ON rollbook_seeds
    WHEN EXISTS (SELECT 1 FROM rollbook_seeds WHERE campaign = NEW.campaign)
    BEGIN SELECT RAISE(ABORT, 'rollbook_seeds is append-only'); END""",
)
_DERIVED = (
    f"CREATE TABLE IF NOT EXISTS rollbook_snapshots {_STREAM}",
    """CREATE TABLE IF NOT EXISTS rollbook_tags (
    campaign TEXT NOT NULL, tag BLOB NOT NULL, block INTEGER NOT NULL, bits BLOB NOT NULL,
    PRIMARY KEY (campaign, tag, block)) WITHOUT ROWID""",
)


class _DurablePool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        connection = super()._create_connection()
        connection.cursor().execute("PRAGMA synchronous = FULL")
        return connection


class _Transaction(Transaction):
    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor

    def run(self, sql: str, *values: Any) -> list[Row]:
        self._cursor.execute(sql, values)
        return list(self._cursor.fetchall())

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            self._cursor.executemany(f"INSERT INTO {table} VALUES ({marks(rows[0])})", rows)


class SQLite(Database):
    migrations = (_VERSION_1,)
    derived_tables = _DERIVED
    failures = (PersistenceError, sqlite3.DatabaseError)

    def __init__(self, file: str) -> None:
        super().__init__()
        if file in ("", ":memory:"):
            raise Unusable("sqlite:/// needs a file name: a ledger is not kept in memory")
        self.path = Path(file).expanduser().absolute()
        # Not the pool's own lock: whoever waits for that one holds up the readers too.
        self._writing = Lock()
        self._datastore = SQLiteDatastore(self.path.as_uri(), originator_id_type="text")
        self._datastore.pool = _DurablePool(
            db_name=self.path.as_uri(), lock_timeout=LOCK_SECONDS, pool_size=8, max_overflow=64
        )

    def check_exists(self) -> None:
        if not self.path.exists():
            raise Unusable(f"there is no database at {self.path}")

    def append(self, batch: Batch) -> None:
        with self._reaching(), self._transaction() as transaction:
            _check_chain(transaction, batch.entries)
            transaction.add(batch)

    def _connect(self) -> tuple[AggregateRecorder, AggregateRecorder]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it holds the seeds
            self._use_write_ahead_log()
        except (OSError, sqlite3.Error) as error:
            raise Unusable(f"cannot use {self.path}: {error}") from None
        with self._transaction() as transaction:
            self.migrate(transaction)
        return (
            SQLiteAggregateRecorder(self._datastore, "rollbook_entries"),
            SQLiteAggregateRecorder(self._datastore, "rollbook_snapshots"),
        )

    def _use_write_ahead_log(self) -> None:
        """Changing the journal mode does not wait for a lock, and workers start together."""
        deadline = time.monotonic() + LOCK_SECONDS
        with closing(sqlite3.connect(self.path, timeout=LOCK_SECONDS)) as connection:
            while True:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        with self._datastore.transaction(commit=False) as cursor:
            return _Transaction(cursor).run(sql, *values)

    @contextmanager
    def _transaction(self) -> Iterator[Transaction]:
        with (
            holding(self._writing, "writing"),
            self._datastore.get_connection(commit=False) as connection,
        ):
            transaction = _Transaction(connection.cursor())
            transaction.run("BEGIN IMMEDIATE")
            try:
                yield transaction
                connection.commit()
            except sqlite3.IntegrityError as error:
                raise Conflict from error
            finally:
                connection.rollback()

    def _lost_schema(self, error: Exception) -> bool:
        return "no such table" in str(error)

    def close(self) -> None:
        self._datastore.close()


def _check_chain(transaction: Transaction, entries: Sequence[Entry]) -> None:
    """After a restored backup, the right `seq` may hold another entry than the one we follow.

    PostgreSQL checks this in a trigger. SQLite has no SHA-256.
    """
    firsts = {entry.header["campaign"]: entry for entry in reversed(entries)}
    if not firsts:
        return
    rows = transaction.run(
        f"SELECT column1, state FROM (VALUES {', '.join(['(?, ?)'] * len(firsts))})"
        " CROSS JOIN rollbook_entries ON originator_id = column1 AND originator_version = column2",
        *(value for campaign, first in firsts.items() for value in (campaign, first.seq - 1)),
    )
    if any(stored_hash(state) != firsts[campaign].header["prev"] for campaign, state in rows):
        raise Conflict
