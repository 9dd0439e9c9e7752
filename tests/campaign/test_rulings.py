"""A dispute is opened on an entry, and closed once: withdrawn, or ruled on."""

import pytest

from tests.support.amending import CHECK, affected, check, crew, retract, status

SKILLED = CHECK | {"skill": "athletisme"}


@pytest.fixture
def game():
    return crew()


@pytest.fixture
def roll(game):
    return check(game, 50)


@pytest.fixture
def dispute(game, roll):
    return game.do("contest", "p1", entry=roll, reason="My skill was left out")["seq"]


def rule(game, dispute, verdict, **fields):
    return game.do("ruling", dispute=dispute, verdict=verdict, reason="Decided", **fields)


def test_a_contested_entry_names_its_dispute_and_still_counts(game, roll, dispute):
    assert status(game, roll) == ("contested", dispute)
    assert game.pool("ana", "stress") == 3


def test_an_entry_has_one_dispute_at_a_time(game, roll, dispute):
    assert game.refused(409, "contest", "p2", entry=roll, reason="Me too") == "already_contested"
    rule(game, dispute, "upheld")

    again = game.do("contest", "p2", entry=roll, reason="Me too")["seq"]

    assert status(game, roll) == ("contested", again)


def test_a_spectator_does_not_contest(game, roll):
    assert game.refused(403, "contest", "fan", entry=roll, reason="Boo") == "reads_only"


def test_only_who_contested_withdraws(game, roll, dispute):
    for who in ("p2", "gm"):
        assert game.refused(403, "withdraw", who, dispute=dispute) == "not_your_dispute"

    game.do("withdraw", "p1", dispute=dispute)

    assert status(game, roll) == ("standing", None)


@pytest.mark.parametrize(
    ("verdict", "fields", "becomes", "stress"),
    [
        ("upheld", {}, "standing", 3),
        ("voided", {}, "retracted", 2),
        ("corrected", {"command": SKILLED}, "corrected", 2),
    ],
)
def test_a_ruling_closes_its_dispute(game, roll, dispute, verdict, fields, becomes, stress):
    ruling = rule(game, dispute, verdict, **fields)

    assert status(game, roll) == (becomes, None if verdict == "upheld" else ruling["seq"])
    assert (game.pool("ana", "stress"), affected(ruling)) == (stress, [])
    again = {"dispute": dispute, "verdict": "upheld", "reason": "Again"}
    assert game.refused(409, "ruling", **again) == "dispute_not_open"
    game.assert_audits_pass()


def test_only_a_gm_rules(game, dispute):
    code = game.refused(403, "ruling", "p1", dispute=dispute, verdict="voided", reason="Mine")

    assert code == "gm_only"


@pytest.mark.parametrize(
    "fields", [{"verdict": "corrected"}, {"verdict": "voided", "command": SKILLED}]
)
def test_a_command_goes_with_the_verdict_corrected_and_no_other(game, dispute, fields):
    assert game.refused(422, "ruling", dispute=dispute, reason="No", **fields) == "invalid_field"


def test_retracting_a_contested_entry_closes_its_dispute_for_good(game, roll, dispute):
    retract(game, roll)

    assert game.refused(409, "withdraw", "p1", dispute=dispute) == "dispute_not_open"
    assert game.refused(409, "contest", "p1", entry=roll, reason="No") == "already_retracted"


def test_retracting_a_ruling_restores_the_entry_and_leaves_the_dispute_closed(game, roll, dispute):
    retract(game, rule(game, dispute, "voided")["seq"])

    assert status(game, roll) == ("standing", None)
    assert game.pool("ana", "stress") == 3
    assert game.campaign.disputes == {}


def test_a_ruling_can_itself_be_contested_and_voided(game, roll, dispute):
    ruling = rule(game, dispute, "corrected", command=SKILLED)["seq"]
    appeal = game.do("contest", "p2", entry=ruling, reason="It does not apply")["seq"]

    rule(game, appeal, "voided")

    assert status(game, roll) == ("standing", None)
    assert game.pool("ana", "stress") == 3


def test_nobody_contests_what_they_cannot_read(game):
    blind = check(game, 50, who="p1", visibility="blind")

    assert game.refused(404, "contest", "p1", entry=blind, reason="No") == "unknown_entry"


def test_a_dispute_on_a_secret_roll_stays_between_its_readers(game):
    secret = check(game, 50, who="p1", visibility="secret")
    dispute = game.do("contest", "p1", entry=secret, reason="My skill was left out")["seq"]

    ruling = rule(game, dispute, "corrected", command=SKILLED)["seq"]

    assert game.entry(ruling, "p1")["roll"]["outcome"] == "success"
    for seq in (dispute, ruling):
        assert game.entry(seq, "p2")["sealed"]
        assert game.entry(seq, "p2")["events"] == []
