"""The plain roll, and physical dice."""

import pytest

from tests.support.game import Game
from tests.support.survivors import graded, with_ana


@pytest.fixture
def game():
    game = Game("custom")
    game.create("mira", owner="p1", stats={"str": 3})
    yield game
    game.assert_audits_pass()


@pytest.mark.parametrize(
    ("under", "face", "outcome"),
    [(False, 9, "failure"), (False, 10, "success"), (True, 10, "success"), (True, 11, "failure")],
)
def test_a_roll_succeeds_on_its_mark_from_either_side(game, under, face, outcome):
    entry = game.do("roll", expression="d20", against=10, under=under, faces=[face])
    assert graded(entry) == (face, outcome)


def test_a_mark_of_0_is_a_mark_and_with_none_there_is_no_outcome(game):
    assert graded(game.do("roll", expression="d6-1", against=0, faces=[1])) == (0, "success")
    assert graded(game.do("roll", expression="d6-1", faces=[1])) == (0, None)


@pytest.mark.parametrize(
    ("fields", "total"),
    [
        ({"advantage": True}, 9),
        ({"disadvantage": True}, 8),
        ({"advantage": True, "under": True}, 8),
        ({"disadvantage": True, "under": True}, 9),
    ],
)
def test_advantage_rolls_the_whole_formula_twice(game, fields, total):
    entry = game.do("roll", expression="2d6+1", faces=[6, 1, 4, 4], **fields)
    assert entry["roll"]["total"] == total


def test_advantage_and_disadvantage_cancel(game):
    assert len(game.do("roll", expression="2d6", advantage=True, disadvantage=True)["dice"]) == 2


def test_a_stat_needs_a_character_that_has_it_and_is_yours(game):
    game.refused(422, "roll", expression="d6+@str")
    assert game.refused(422, "roll", character="mira", expression="d6+@dex") == "unknown_stat"
    game.refused(403, "roll", "p2", character="mira", expression="d6+@str")
    game.refused(403, "roll", "fan", expression="d6")


@pytest.mark.parametrize("faces", [[], [1], [1, 2, 3], [0, 1], [1, 7]])
def test_physical_dice_are_as_many_as_the_roll_and_possible(game, faces):
    before = game.campaign.seq
    game.refused(422, "roll", expression="2d6", faces=faces)
    assert game.campaign.seq == before


@pytest.mark.parametrize("face", [-1, 100])
def test_the_percentile_die_shows_0_to_99(face):
    with_ana().refused(422, "percentile.check", character="ana", stat="peur", faces=[face])


@pytest.mark.parametrize(
    ("option", "allowed"), [(None, ["gm"]), ("everyone", ["gm", "p1"]), ("nobody", [])]
)
@pytest.mark.parametrize("who", ["gm", "p1"])
def test_an_option_says_who_may_use_physical_dice(game, option, allowed, who):
    game.do("set_options", options={"physical_dice": option})
    if who in allowed:
        assert game.do("roll", who, expression="d6", faces=[4])["dice_source"] == "physical"
    else:
        game.refused(403, "roll", who, expression="d6", faces=[4])
