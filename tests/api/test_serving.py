"""What the operator sets: the admin token, the address, the database and the rate limit."""

import pytest

from rollbook.api import rate_limit
from rollbook.refusal import Refusal
from tests.api.helpers import call, problem
from tests.support.server import Server, free_port, rollbook

NEW = {"name": "Ys", "system": "percentile"}


def test_health_and_systems_need_no_token(server):
    assert call(server, "GET", "/healthz").status_code == 200
    assert "percentile.check" in call(server, "GET", "/v1/systems").text


def test_with_an_admin_token_only_its_holder_creates_campaigns(tmp_path):
    settings = {"ROLLBOOK_ADMIN_TOKEN": "sésame"}
    with Server(f"sqlite:///{tmp_path / 'db'}", env=settings) as server:

        def create(authorization):
            headers = {"Authorization": authorization.encode()} if authorization else {}
            return call(server, "POST", "/v1/campaigns", json=NEW, headers=headers)

        opened = create("Bearer sésame")

        assert opened.status_code == 201
        for wrong in (None, "Bearer sesame", "Basic sésame", f"Bearer {opened.json()['token']}"):
            assert problem(create(wrong)) == (401, "admin_token_needed")
        admin = {"Authorization": "Bearer sésame".encode()}
        reading = call(server, "GET", opened.headers["location"], headers=admin)
        assert problem(reading) == (401, "invalid_token")
        assert "sésame" not in server.log()


def test_by_default_the_server_listens_on_loopback(one_server):
    assert f"running on http://127.0.0.1:{one_server.port}" in one_server.log()


def test_without_an_admin_token_the_server_will_not_listen_beyond_loopback():
    # The database is unusable too, so nothing is served even if the rule should break.
    run = rollbook("serve", "--host", "0.0.0.0", "--port", free_port(), "--database", "none")

    assert run.returncode == 2
    assert "ROLLBOOK_ADMIN_TOKEN" in run.stderr
    assert "--open" in run.stderr


def test_a_token_that_sends_too_fast_waits_and_the_others_do_not(tmp_path):
    # One command in 1,000 seconds, so that the machine's speed plays no part.
    with Server(f"sqlite:///{tmp_path / 'db'}", env={"ROLLBOOK_RATE_LIMIT": "0.001"}) as server:
        opened = call(server, "POST", "/v1/campaigns", json=NEW)
        base = opened.headers["location"]

        def send(token, path, body):
            headers = {"Authorization": f"Bearer {token}"}
            return call(server, "POST", base + path, json=body, headers=headers)

        gm, note = opened.json()["token"], {"type": "note", "text": "Hello"}
        player = send(gm, "/members", {"name": "Léa", "role": "player"}).json()["token"]

        refused = send(gm, "/commands", note)

        assert problem(refused) == (429, "too_fast")
        assert 0 < int(refused.headers["retry-after"]) <= 1000
        assert send(player, "/commands", note).json()["seq"] == 3
        assert call(server, "GET", base, headers={"Authorization": f"Bearer {gm}"}).is_success


def test_twenty_commands_a_second_come_in_bursts_of_two_hundred(monkeypatch):
    limit = rate_limit.RateLimit(20)

    def allowed_at(second):
        monkeypatch.setattr(rate_limit, "monotonic", lambda: second)
        for count in range(1000):
            try:
                limit.take("token")
            except Refusal:
                return count
        pytest.fail("there is no limit")

    assert [allowed_at(second) for second in (0, 0, 1, 3600)] == [200, 0, 20, 200]
