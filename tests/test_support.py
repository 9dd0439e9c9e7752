"""The PostgreSQL harness, on which the durability tests rely."""

from contextlib import closing

import psycopg
import pytest

from tests.support.postgres import Postgres


def ask(url, query):
    with psycopg.connect(url) as connection:
        return [value for (value,) in connection.execute(query)]


def test_a_committed_row_survives_a_crash(local_postgres):
    url = local_postgres.new_database()
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE rolls AS SELECT 42 AS face")

    local_postgres.crash()
    with pytest.raises(psycopg.OperationalError):
        psycopg.connect(url)
    local_postgres.restart()

    assert ask(url, "SELECT face FROM rolls") == [42]
    assert "automatic recovery" in local_postgres.log()
    assert ask(url, "SHOW fsync") == ask(url, "SHOW synchronous_commit") == ["on"]


def test_each_new_database_is_empty(postgres):
    with psycopg.connect(postgres.new_database()) as connection:
        connection.execute("CREATE TABLE rolls (face integer)")

    tables = ask(postgres.new_database(), "SELECT relname FROM pg_stat_user_tables")

    assert tables == []


def test_a_borrowed_server_is_left_as_it_was_found(postgres):
    theirs = postgres.new_database()

    with closing(Postgres(theirs)) as borrowed:
        [ours] = ask(borrowed.new_database(), "SELECT current_database()")

    assert ours not in ask(theirs, "SELECT datname FROM pg_database")
