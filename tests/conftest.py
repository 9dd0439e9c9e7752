"""Fixtures on real parts: both databases, a server process, and a table of players."""

import os
from contextlib import ExitStack, contextmanager

import pytest
from hypothesis import HealthCheck, settings

from tests.support.postgres import LocalPostgres, NoPostgres, any_postgres
from tests.support.server import Server
from tests.support.table import Table

DATABASES = ["sqlite", "postgresql"]
NO_POSTGRES = "NOT TESTED ON POSTGRESQL"
REMEDY = (
    "Install PostgreSQL. For all but the tests that crash it, Docker will also do, or "
    "ROLLBOOK_TEST_DATABASE=postgresql://... with a role that may create databases."
)

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "rollbook",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("rollbook")


def pytest_terminal_summary(terminalreporter):
    skipped = [
        r for r in terminalreporter.stats.get("skipped", []) if NO_POSTGRES in str(r.longrepr)
    ]
    if skipped:
        terminalreporter.section(f"{NO_POSTGRES}: {len(skipped)} skipped", "!", red=True, bold=True)
        terminalreporter.line(REMEDY, red=True)


@contextmanager
def needing_postgres():
    """Turn a lack of PostgreSQL into a loud skip, or into a failure in CI."""
    try:
        yield
    except NoPostgres as error:
        if os.environ.get("CI"):
            pytest.fail(f"{NO_POSTGRES}: {error}. {REMEDY}", pytrace=False)
        pytest.skip(f"{NO_POSTGRES}: {error}")


@pytest.fixture(scope="session")
def postgres():
    """The PostgreSQL server that tests share. Ask it for a `new_database()`."""
    with needing_postgres(), any_postgres() as running:
        yield running


@pytest.fixture
def local_postgres():
    """A PostgreSQL server of the test's own, to stop or crash."""
    with needing_postgres(), LocalPostgres() as running:
        yield running


@pytest.fixture(params=DATABASES)
def database(request, tmp_path):
    """The URL of an empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'rollbook.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def one_server(tmp_path_factory):
    """A shared server on SQLite, for tests in which the database plays no part."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('server') / 'rollbook.db'}") as running:
        yield running


@pytest.fixture(scope="session")
def postgres_server(postgres):
    """A shared server on PostgreSQL."""
    with Server(postgres.new_database()) as running:
        yield running


@pytest.fixture(scope="session", params=DATABASES)
def server(request):
    """A shared server on each database. A test that stops a server starts its own."""
    # Each has its own fixture, or pytest would restart one at every change of parameter.
    return request.getfixturevalue("one_server" if request.param == "sqlite" else "postgres_server")


@pytest.fixture
def new_table():
    """`new_table(server, system, options)` opens a campaign, and closes its client afterwards."""
    with ExitStack() as tables:

        def open_table(server, system="percentile", options=None):
            return tables.enter_context(Table(server.url, system, options))

        yield open_table


@pytest.fixture
def table(server, new_table):
    """A new percentile campaign, on each database."""
    return new_table(server)
