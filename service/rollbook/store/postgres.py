"""PostgreSQL: several workers and servers on one database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from eventsourcing.persistence import AggregateRecorder, InterfaceError, OperationalError
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row, tuple_row
from psycopg_pool import PoolTimeout

from rollbook.store.database import Away, Database, Row, Transaction, Unusable

CONNECTIONS = 8
WAIT_SECONDS = 2
STATEMENT_SECONDS = 3
_SCHEMA_LOCK = 0x726F6C6C  # "roll"

# Used unless the URL says otherwise. The library's defaults let a request hang for minutes.
_DEFAULTS = {
    "application_name": "rollbook",
    "connect_timeout": WAIT_SECONDS,
    "tcp_user_timeout": 4000,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
}

_STREAM = """(
    originator_id text COLLATE "C" NOT NULL, originator_version bigint NOT NULL,
    topic text NOT NULL, state bytea NOT NULL,
    PRIMARY KEY (originator_id, originator_version))"""

_VERSION_1 = (
    f"CREATE TABLE rollbook_entries {_STREAM}",
    """CREATE TYPE stored_event_text AS
    (originator_id text, originator_version bigint, topic text, state bytea)""",
    'CREATE TABLE rollbook_seeds (campaign text COLLATE "C" PRIMARY KEY, seed bytea NOT NULL)',
    """CREATE FUNCTION rollbook_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$""",
    *(
        f"""CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
        FOR EACH STATEMENT EXECUTE FUNCTION rollbook_append_only()"""
        for table in ("rollbook_entries", "rollbook_seeds")
    ),
    # The primary key accepts gaps, and a worker could leave one if a backup is restored under it.
    """CREATE FUNCTION rollbook_follow() RETURNS trigger LANGUAGE plpgsql
    SET enable_seqscan = off SET search_path FROM CURRENT AS $$
    BEGIN
        PERFORM FROM rollbook_entries WHERE originator_id = NEW.originator_id
            AND originator_version = NEW.originator_version - 1;
        IF NOT FOUND THEN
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


class _Datastore(PostgresDatastore):
    """The library's datastore, connected by a whole URL so that `sslmode` and the like hold."""

    def __init__(self, parameters: dict[str, Any], schema: str) -> None:
        super().__init__(
            *[""] * 5,
            schema=schema,
            originator_id_type="text",
            connect_timeout=WAIT_SECONDS,
            pool_size=2,
            max_overflow=CONNECTIONS - 2,
        )
        self.pool.kwargs = parameters | {"row_factory": dict_row}
        # Else its back-off grows with an outage, and the service returns long after the database.
        self.pool.reconnect_timeout = 1

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        return _configure

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        try:
            with super().get_connection() as connection:
                yield connection
        except OperationalError as error:
            # The library retries ten times. That is right for a connection that went stale,
            # and only multiplies the wait for a database that is down or stuck.
            if isinstance(error.__cause__, PoolTimeout | psycopg.errors.QueryCanceled):
                raise Away(str(error)) from error
            raise


def _configure(connection: psycopg.Connection[Any]) -> None:
    connection.autocommit = True
    connection.execute(
        f"SET statement_timeout = '{STATEMENT_SECONDS}s';"
        "SET idle_in_transaction_session_timeout = '10s';"
        "SELECT set_config('synchronous_commit', 'on', false)"
        " WHERE current_setting('synchronous_commit') = 'off'"
    )


class _Transaction(Transaction):
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._cursor = connection.cursor(row_factory=tuple_row)

    def run(self, sql: str, *values: Any) -> list[Row]:
        self._cursor.execute(sql.replace("?", "%s"), values or None)
        return list(self._cursor.fetchall()) if self._cursor.description else []

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            with self._cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


class PostgreSQL(Database):
    migrations = (_VERSION_1,)
    derived_tables = _DERIVED

    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            self._parameters: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
        except psycopg.ProgrammingError:
            # Its message may quote the password.
            raise Unusable("the PostgreSQL URL is malformed, or has an unknown parameter") from None
        self._datastore: _Datastore | None = None

    def _connect(self) -> tuple[AggregateRecorder, AggregateRecorder]:
        try:
            with psycopg.connect(**self._parameters) as connection:
                transaction = _Transaction(connection)
                transaction.run("SELECT pg_advisory_xact_lock(?)", _SCHEMA_LOCK)
                self.migrate(transaction)
                schema = transaction.run("SELECT current_schema()")[0][0]
        except psycopg.Error as error:
            message = str(error).partition("\n")[0]
            is_final = any(cause in message for cause in ("password", "does not exist", "SSL"))
            is_away = isinstance(error, psycopg.OperationalError) and not is_final
            raise (Away if is_away else Unusable)(message) from None
        self._datastore = datastore = self._datastore or _Datastore(self._parameters, schema)
        return (
            PostgresAggregateRecorder(datastore, events_table_name="rollbook_entries"),
            PostgresAggregateRecorder(datastore, events_table_name="rollbook_snapshots"),
        )

    @retry((InterfaceError, OperationalError), max_attempts=CONNECTIONS + 1)
    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        assert self._datastore
        with self._datastore.get_connection() as connection:
            return _Transaction(connection).run(sql, *values)

    @contextmanager
    def _transaction(self, long: bool) -> Iterator[Transaction]:
        assert self._datastore
        self._query("SELECT 1", ())  # sheds stale connections, since a transaction is not retried
        with self._datastore.get_connection() as connection, connection.transaction():
            if long:
                connection.execute("SET LOCAL statement_timeout = 0")
                connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield _Transaction(connection)

    def close(self) -> None:
        if self._datastore:
            self._datastore.close()
