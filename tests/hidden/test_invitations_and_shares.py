"""Two keys that open one door each: an invitation, and an entry's share key."""

import pytest

from tests.api.helpers import at_once, keyed, problem

EVE = {"name": "Eve", "role": "player"}


@pytest.fixture
def table(one_server, new_table):
    return new_table(one_server)


def invite(table, path="/invitations", body=EVE):
    table.tokens["invited"] = table.request("POST", path, json=body).json()["invitation"]


def test_an_invitation_serves_only_to_join_and_only_once(server, new_table):
    table = new_table(server)
    invite(table)
    assert table.request("GET", "/entries", "invited").status_code == 401
    table.refused(401, "roll", "invited", expression="1d6")

    replies = at_once(4, lambda _: table.request("POST", "/join", "invited"))

    assert sorted(reply.status_code for reply in replies) == [201, 401, 401, 401]
    table.tokens["eve"] = next(reply.json()["token"] for reply in replies if reply.is_success)
    assert table.get("/me", "eve")["name"] == "Eve"
    assert table.request("POST", "/join", "eve").status_code == 401
    assert table.tokens["invited"] not in table.export() + server.log()


def test_a_new_invitation_revokes_the_members_token(table):
    path = f"/members/{table.ids['p1']}/invitation"
    assert table.request("POST", path, "p2").status_code == 403

    invite(table, path, None)

    assert table.request("GET", "/me", "p1").status_code == 401
    assert table.request("POST", "/join", "invited").json()["id"] == table.ids["p1"]


def test_a_retried_invitation_is_the_same_one_and_never_passes_for_a_token(table):
    first, again = (
        table.request("POST", "/invitations", json=EVE, headers=keyed("k")) for _ in range(2)
    )
    as_a_member = table.request("POST", "/members", json=EVE, headers=keyed("k"))

    assert first.json() == again.json()
    assert problem(as_a_member) == (422, "idempotency_key_reused")


def test_a_key_sent_again_with_the_new_token_gives_no_token_that_opens_nothing(table):
    path = f"/members/{table.ids['p1']}/token"
    table.tokens["p1"] = table.request("POST", path, "p1", headers=keyed("k")).json()["token"]

    again = table.request("POST", path, "p1", headers=keyed("k"))

    assert problem(again) == (422, "idempotency_key_reused")
    assert table.get("/me", "p1")["id"] == table.ids["p1"]


def test_a_share_key_opens_one_audit_and_nothing_else(table, one_server, new_table):
    table.add_ana()
    seq = table.do("percentile.check", "p1", character="ana", stat="physique", faces=[50])["seq"]
    spend = table.do("percentile.spend_chance", "p1", roll=seq, to="success")
    table.do("contest", "p2", entry=seq, reason="Said among friends.")
    elsewhere = new_table(one_server)

    key = table.get(f"/entries/{seq}/share", "fan")["key"]

    table.tokens["link"] = elsewhere.tokens["link"] = key
    shared = table.get(f"/entries/{seq}/shared", "link")
    assert (shared["verdict"], shared["roll"]["total"]) == ("verified", 50)
    assert [each["seq"] for each in shared["later"]] == [spend["seq"]]
    assert "among friends" not in str(shared)
    for path in (f"/entries/{seq - 1}/shared", f"/entries/{seq}", "/export", ""):
        assert table.request("GET", path, "link").status_code == 401
    assert elsewhere.request("GET", f"/entries/{seq}/shared", "link").status_code == 401


def test_a_hidden_entry_has_no_share_key_until_it_is_revealed(table):
    seq = table.do("roll", "p1", expression="1d6", visibility="secret")["seq"]
    path = f"/entries/{seq}/share"
    assert problem(table.request("GET", path, "p1")) == (409, "not_public")
    assert problem(table.request("GET", path, "p2")) == (404, "unknown_entry")

    table.do("reveal", entry=seq)

    table.tokens["link"] = table.get(path, "p2")["key"]
    assert len(table.get(f"{path}d", "link")["dice"]) == 1
