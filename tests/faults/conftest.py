from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from tests.conftest import DATABASES, needing_postgres
from tests.support.postgres import LocalPostgres
from tests.support.server import Server

pytest.register_assert_rewrite("tests.faults.load")


@pytest.fixture(scope="package")
def cluster():
    """A PostgreSQL server to crash. A test leaves it running."""
    with needing_postgres(), LocalPostgres() as running:
        yield running


@pytest.fixture(scope="module", params=DATABASES)
def empty_database(request, tmp_path_factory):
    """`empty_database()` gives the URL of a new one."""
    if request.param == "sqlite":
        return lambda: f"sqlite:///{tmp_path_factory.mktemp('faults') / 'rollbook.db'}"
    return request.getfixturevalue("cluster").new_database


@pytest.fixture(scope="session")
def started_together():
    @contextmanager
    def start(count, database):
        with ExitStack() as running:
            with ThreadPoolExecutor(count) as threads:
                starting = [
                    threads.submit(lambda: running.enter_context(Server(database)))
                    for _ in range(count)
                ]
            yield [each.result() for each in starting]

    return start
