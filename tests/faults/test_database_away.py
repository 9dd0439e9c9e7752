"""PostgreSQL crashes, freezes or drops off the network while clients play."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import pytest

from rollbook.store.postgres_pool import CONNECTIONS
from tests.api.helpers import at_once, call, problem, sql
from tests.faults.load import ANSWER_SECONDS, CUT, ROUNDS, Load, until
from tests.faults.wire import Wire
from tests.support.server import Server


@pytest.fixture(scope="module")
def wire(cluster):
    with closing(Wire(cluster.port)) as running:
        yield running


@pytest.fixture(scope="module")
def server(cluster, wire):
    with Server(wire.carry(cluster.new_database())) as running:
        yield running


def assert_all_are_told_that_it_is_away(load):
    """Enough readers at once to use up every connection of the pool."""

    def read(_):
        return problem(load.tables[0].request("GET", "/characters", timeout=ANSWER_SECONDS))

    assert set(at_once(2 * CONNECTIONS, read)) == {(503, "database_away")}
    until(lambda: 503 in load.answers[-8:], "the writers to be told")


@contextmanager
def frozen(cluster):
    [(postmaster,)] = sql(cluster.url, "SELECT pg_read_file('postmaster.pid')")
    pids = [int(postmaster.split()[0])]
    pids += [pid for (pid,) in sql(cluster.url, "SELECT pid FROM pg_stat_activity")]

    def tell_all(number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    tell_all(signal.SIGSTOP)
    try:
        yield
    finally:
        tell_all(signal.SIGCONT)


def test_nothing_acknowledged_is_lost_to_a_crash(cluster, server):
    with Load(server, may_see=[503]) as load:
        for number in load.rounds():
            cluster.crash()
            try:
                assert_all_are_told_that_it_is_away(load)
                if number == 1:  # in a long run, one outage outlasts every retry and time limit
                    time.sleep(min(10 * ROUNDS, 600))
            finally:
                cluster.start()

    assert "automatic recovery" in cluster.log()
    assert '"database away"' in server.log()
    assert cluster.url.split(":")[2].partition("@")[0] not in server.log()  # the password


def test_a_frozen_database_gets_503_and_service_returns(cluster, server):
    with Load(server, may_see=[503]) as load:
        for _ in load.rounds():
            with frozen(cluster):
                assert_all_are_told_that_it_is_away(load)


def test_connections_that_fall_silent_for_ever_are_replaced(server, wire):
    with Load(server, may_see=[503]) as load:
        for _ in load.rounds():
            # Given a pool at its largest, so that no room is left for a new connection
            for _ in range(4):
                at_once(4 * CONNECTIONS, lambda _: load.tables[0].get("/characters"))
            wire.go_dark()
            try:
                assert_all_are_told_that_it_is_away(load)
            finally:
                wire.come_back()


@pytest.mark.parametrize("when", ["before", "after", "late"])
def test_a_connection_cut_around_a_commit_never_rolls_twice(server, wire, when):
    wire.cuts.clear()
    with Load(server, keyed=0.3, may_see=[503]) as load:
        for _ in load.rounds():
            for _ in range(3):
                wire.cut(when)
                load.play_on()

    assert wire.cuts == [when] * 3 * ROUNDS


def test_a_server_far_from_the_database_is_not_starved_by_a_near_one(server, wire, monkeypatch):
    # By the time that it has caught up, the near one has always written again.
    monkeypatch.setattr(wire, "lag_seconds", 0.02)
    with (
        Server(wire.direct(server.database)) as near,
        Load(near, near, near, server, campaigns=1, clients=4, keyed=0) as load,
    ):
        for _ in range(ROUNDS):
            load.play_on(2)
        wire.lag_seconds = 0

    assert set(load.answers) == {201}


def test_a_server_that_starts_before_its_database_waits_for_it(cluster, server):
    with Load(server, may_see=[503, CUT]) as load, ThreadPoolExecutor(1) as thread:
        load.play_on()
        server.kill()
        cluster.stop()
        try:
            starting = thread.submit(server.restart)
            load.wait_for(503)
            assert problem(call(server, "GET", "/healthz")) == (503, "database_away")
        finally:
            cluster.start()
        starting.result()

    assert "waiting for the database" in server.log()
