"""`/metrics`, on a server with two workers and an admin token."""

import json
import os
import signal
from contextlib import ExitStack

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.api.helpers import at_once, call, problem
from tests.faults.load import until
from tests.support.server import Server
from tests.support.table import TLS

ADMIN = {"Authorization": "Bearer sesame"}
COMMANDS = {"method": "POST", "route": "/v1/campaigns/{id}/commands"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('metrics') / 'rollbook.db'}"
    with Server(url, "--workers", 2, env={"ROLLBOOK_ADMIN_TOKEN": "sesame"}) as running:
        until(lambda: len(workers(running)) == 2, "both workers")
        yield running


def workers(server):
    started = [line for line in server.log().splitlines() if "startup complete" in line]
    return [json.loads(line)["pid"] for line in started]


def value(server, name, headers=ADMIN, **labels):
    families = text_string_to_metric_families(call(server, "GET", "/metrics", headers=headers).text)
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def open_campaign(server):
    new = {"name": "Ys", "system": "percentile"}
    opened = call(server, "POST", "/v1/campaigns", json=new, headers=ADMIN)
    return opened.headers["location"], {"Authorization": f"Bearer {opened.json()['token']}"}


def test_any_worker_gives_the_counts_of_all_and_no_label_holds_an_id(server):
    path, gm = open_campaign(server)
    roll, rolls = {"type": "roll", "expression": "d6"}, 0

    def both_have_written():
        nonlocal rolls
        at_once(8, lambda _: call(server, "POST", f"{path}/commands", json=roll, headers=gm))
        rolls += 8
        return value(server, "rollbook_conflicts_total") > 0

    until(both_have_written, "a race between the workers")
    call(server, "GET", f"{path}/nowhere")

    assert value(server, "rollbook_requests_total", **COMMANDS, status="201") == rolls
    assert value(server, "rollbook_request_seconds_count", **COMMANDS) == rolls
    assert value(server, "rollbook_requests_total", route="other", status="404") == 1
    assert value(server, "rollbook_commit_entries_sum") == rolls + 1
    until(lambda: value(server, "rollbook_cached_campaigns") == 2, "a copy in each worker")
    assert path.rpartition("/")[2] not in call(server, "GET", "/metrics", headers=ADMIN).text


def test_the_streams_of_a_worker_that_died_are_no_longer_counted(server):
    path, gm = open_campaign(server)
    with httpx.Client(trust_env=False, verify=TLS, headers=gm) as client, ExitStack() as streams:
        for _ in range(3):
            streams.enter_context(client.stream("GET", f"{server.url}{path}/stream"))
        until(lambda: value(server, "rollbook_open_streams") == 3, "three streams")

        for pid in workers(server):
            os.kill(pid, signal.SIGKILL)
        until(lambda: len(workers(server)) == 4, "new workers")

        assert value(server, "rollbook_open_streams") == 0
        assert value(server, "rollbook_requests_total", route="/v1/campaigns/{id}/stream") == 3


def test_the_metrics_need_the_admin_token_if_there_is_one(server, one_server):
    for wrong in ({}, {"Authorization": "Bearer open"}, {"Authorization": "Basic sesame"}):
        assert problem(call(server, "GET", "/metrics", headers=wrong)) == (
            401,
            "admin_token_needed",
        )

    assert value(one_server, "rollbook_requests_total", headers={}, route="/healthz") >= 1


def test_the_metrics_are_no_part_of_the_api(one_server):
    assert "/metrics" not in call(one_server, "GET", "/openapi.json").json()["paths"]
