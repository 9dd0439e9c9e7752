"""PostgreSQL: several workers and servers on one database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import psycopg
from eventsourcing.persistence import (
    AggregateRecorder,
    InterfaceError,
    OperationalError,
    StoredEvent,
)
from eventsourcing.postgres import PostgresAggregateRecorder
from eventsourcing.utils import retry
from psycopg.rows import args_row, tuple_row

from rollbook.store.database import Away, Database, Row, Transaction, Unusable, as_row
from rollbook.store.postgres_pool import Connection, Datastore, parameters_of

_LOCKS = 0x726F6C6C  # "roll": alone it locks the schema, and with a hash of its id, a campaign
_REFUSALS = ("password", "does not exist", "pg_hba.conf", "support SSL", "certificate", "invalid")

_STREAM = """(
    originator_id text COLLATE "C" NOT NULL, originator_version bigint NOT NULL,
    topic text NOT NULL, state bytea NOT NULL,
    PRIMARY KEY (originator_id, originator_version))"""

_VERSION_1 = (
    f"CREATE TABLE rollbook_entries {_STREAM}",
    'CREATE TABLE rollbook_seeds (campaign text COLLATE "C" PRIMARY KEY, seed bytea NOT NULL)',
    """CREATE FUNCTION rollbook_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$""",
    *(
        f"""CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
        FOR EACH STATEMENT EXECUTE FUNCTION rollbook_append_only()"""
        for table in ("rollbook_entries", "rollbook_seeds")
    ),
    # The primary key accepts gaps and forks. A worker would leave either, if a backup were
    # restored under it. A campaign that another writer has reserved is refused at once, or its
    # wait would hold up all the campaigns of a batch.
    f"""CREATE FUNCTION rollbook_follow() RETURNS trigger LANGUAGE plpgsql
    SET enable_seqscan = off SET search_path FROM CURRENT AS $$
    DECLARE previous bytea;
    BEGIN
        IF NOT pg_try_advisory_xact_lock_shared({_LOCKS}, hashtext(NEW.originator_id)) THEN
            RAISE integrity_constraint_violation USING MESSAGE = 'the campaign is reserved';
        END IF;
        SELECT state INTO previous FROM rollbook_entries WHERE originator_id = NEW.originator_id
            AND originator_version = NEW.originator_version - 1;
        IF NOT FOUND OR NEW.topic = 'rollbook.entry.v1' AND 0 = position(
            convert_to('"prev":"' || encode(sha256(convert_to(E'rollbook/1/header\\n', 'UTF8')
                || substr(previous, 11, greatest(0, position('}},"parts":' IN previous) - 10))
            ), 'hex'), 'UTF8') IN NEW.state)
        THEN
            RAISE integrity_constraint_violation
                USING MESSAGE = 'an entry must follow the last one';
        END IF;
        RETURN NEW;
    END $$""",
    """CREATE TRIGGER follow BEFORE INSERT ON rollbook_entries
    FOR EACH ROW WHEN (NEW.originator_version <> 1) EXECUTE FUNCTION rollbook_follow()""",
)
_DERIVED = (
    f"CREATE TABLE IF NOT EXISTS rollbook_snapshots {_STREAM}",
    """CREATE TABLE IF NOT EXISTS rollbook_tags (
    campaign text COLLATE "C" NOT NULL, tag bytea NOT NULL, block bigint NOT NULL,
    bits bytea NOT NULL, PRIMARY KEY (campaign, tag, block))""",
)
_INSERT = """INSERT INTO rollbook_entries
    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])"""
_SELECT = """SELECT * FROM rollbook_entries WHERE originator_id = %s
    AND originator_version > %s AND originator_version <= %s ORDER BY originator_version"""


class _EntryRecorder(PostgresAggregateRecorder):
    """The library's recorder, in binary. As text, an entry doubles in size and is escaped twice."""

    def _insert_stored_events(
        self, curs: psycopg.Cursor[Any], stored_events: Sequence[StoredEvent], **_: Any
    ) -> None:
        columns = [list(column) for column in zip(*map(as_row, stored_events), strict=True)]
        curs.execute(_INSERT, columns, prepare=True)

    @retry((InterfaceError, OperationalError), max_attempts=3)
    def select_events(self, originator_id: UUID | str, **span: Any) -> list[StoredEvent]:
        with self.datastore.get_connection() as connection:
            cursor = connection.cursor(binary=True, row_factory=args_row(StoredEvent))
            values = originator_id, span["gt"], span["lte"]
            return cursor.execute(_SELECT, values, prepare=True).fetchall()


class _Transaction(Transaction):
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        assert isinstance(connection, Connection)
        self._connection = connection
        self._cursor = connection.cursor(row_factory=tuple_row)

    def run(self, sql: str, *values: Any) -> list[Row]:
        self._cursor.execute(sql.replace("?", "%s"), values or None)
        return list(self._cursor.fetchall()) if self._cursor.description else []

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            with self._cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)

    def take_time(self) -> None:
        self.run("SET LOCAL statement_timeout = 0")
        self.run("SET LOCAL idle_in_transaction_session_timeout = 0")
        self._connection.is_patient = True

    def reserve(self, campaign: str) -> None:
        # The shared lock too, or our own trigger would fail to take it once another writer waits.
        self.run(
            f"SELECT pg_advisory_xact_lock({_LOCKS}, id),"
            f" pg_advisory_xact_lock_shared({_LOCKS}, id) FROM hashtext(?) id",
            campaign,
        )


class PostgreSQL(Database):
    migrations = (_VERSION_1,)
    derived_tables = _DERIVED

    def __init__(self, url: str) -> None:
        super().__init__()
        self._parameters = parameters_of(url)
        self._datastore: Datastore | None = None

    def _connect(self) -> tuple[AggregateRecorder, AggregateRecorder]:
        try:
            with Connection.connect(**self._parameters) as connection:
                transaction = _Transaction(connection)
                transaction.run("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                # So that neither a wait for the lock nor the lock itself outlives us for long.
                transaction.run("SET LOCAL statement_timeout = '3s'")
                transaction.run("SET LOCAL idle_in_transaction_session_timeout = '10s'")
                transaction.run("SELECT pg_advisory_xact_lock(?)", _LOCKS)
                self.migrate(transaction)
                schema = transaction.run("SELECT current_schema()")[0][0]
        except psycopg.Error as error:
            message = str(error).partition("\n")[0]
            is_final = any(cause in message for cause in _REFUSALS)
            is_away = isinstance(error, psycopg.OperationalError) and not is_final
            raise (Away if is_away else Unusable)(message) from None
        self._datastore = datastore = self._datastore or Datastore(self._parameters, schema)
        return (
            _EntryRecorder(datastore, events_table_name="rollbook_entries"),
            PostgresAggregateRecorder(datastore, events_table_name="rollbook_snapshots"),
        )

    @retry((InterfaceError, OperationalError), max_attempts=3)
    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        assert self._datastore
        with self._datastore.get_connection() as connection:
            return _Transaction(connection).run(sql, *values)

    @contextmanager
    def _transaction(self) -> Iterator[Transaction]:
        assert self._datastore
        self._query("SELECT 1", ())  # sheds stale connections, since a transaction is not retried
        with self._datastore.get_connection() as connection:
            assert isinstance(connection, Connection)
            try:
                with connection.transaction():
                    yield _Transaction(connection)
            finally:
                connection.is_patient = False

    def _lost_schema(self, error: Exception) -> bool:
        return not isinstance(error, OperationalError | InterfaceError)

    def close(self) -> None:
        if self._datastore:
            self._datastore.close()
