"""Idempotency-Key and If-Match."""

import pytest

from tests.api.helpers import keyed

ROLL = {"expression": "10d100"}


def test_the_same_key_and_body_get_the_first_reply_whatever_came_since(table):
    first = table.do("roll", headers=keyed("k"), expression="10d100", against=500)
    last = table.do("note", text="Meanwhile")

    again = table.do("roll", headers=keyed("k"), against=500, expression="10d100")

    assert again == first
    assert table.get()["seq"] == last["seq"]


def test_the_key_is_looked_up_before_any_rule(table):
    table.add_ana()
    everything = {"character": "ana", "pool": "chance", "amount": 50}
    headers = keyed("k") | {"If-Match": '"5"'}

    first = table.do("spend", headers=headers, **everything)

    assert table.do("spend", headers=headers, **everything) == first


def test_the_same_key_with_another_body_is_refused(table):
    seq = table.do("roll", headers=keyed("k"), **ROLL)["seq"]

    refusal = table.refused(422, "roll", headers=keyed("k"), expression="d6")

    assert refusal["code"] == "idempotency_key_reused"
    assert f"entry {seq}" in refusal["detail"]


def test_a_key_belongs_to_one_member(table):
    entries = [table.do("roll", who, keyed("k"), **ROLL) for who in ("p1", "p2")]

    assert [entry["author"] for entry in entries] == [table.ids["p1"], table.ids["p2"]]


@pytest.mark.parametrize("key", ["", "k" * 256], ids=["empty", "long"])
def test_a_key_has_1_to_255_characters(table, key):
    assert "255" in table.refused(422, "roll", headers=keyed(key), **ROLL)["detail"]


def test_if_match_holds_a_command_to_the_state_that_its_sender_saw(table):
    seen = {"If-Match": table.request("GET", "").headers["etag"]}

    table.do("roll", headers=seen, **ROLL)
    refusal = table.refused(412, "roll", headers=seen, **ROLL)

    assert refusal["detail"] == "If-Match says 4, but the ledger is at 5"


@pytest.mark.parametrize("header", ["*", "4", '"3", "4"'])
def test_if_match_takes_its_usual_forms(table, header):
    assert table.do("roll", headers={"If-Match": header}, **ROLL)["seq"] == 5


@pytest.mark.parametrize("header", ["", '"four"', '"-4"'])
def test_an_unreadable_if_match_is_never_ignored(table, header):
    assert table.refused(422, "roll", headers={"If-Match": header}, **ROLL)["field"] == "If-Match"
