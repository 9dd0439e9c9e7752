"""The game clock, and rest."""

import pytest

from tests.support.game import Game

POOLS = {
    "ki": {"value": 0, "max": 9, "recover": {"short": "1d4", "long": "all"}},
    "grit": {"value": 0, "max": 9, "recover": {"short": "1d6", "Sieste": 2}},
    "health": {"value": 1, "max": 20},
}


@pytest.fixture
def game():
    game = Game("custom")
    game.create("mira", owner="p1", pools=POOLS)
    game.create("bo", pools=POOLS)
    yield game
    game.assert_audits_pass()


def pools(game, id):
    return [game.pool(id, name) for name in ("grit", "ki", "health")]


def test_time_passes_by_minutes_and_rests_by_hours(game):
    game.do("pass_time", minutes=90)
    assert game.do("rest", characters=["mira"], hours=2)["minute"] == 210
    assert game.do("rest", characters=["bo"], hours=2, clock=False)["minute"] == 210


def test_the_clock_is_the_gms_and_never_runs_back(game):
    game.refused(403, "pass_time", "p1", minutes=1)
    game.refused(403, "rest", "p1", characters=["mira"], hours=1)
    game.refused(422, "pass_time", minutes=-1)


@pytest.mark.parametrize(
    ("kind", "after"), [("long", [0, 9, 1]), ("SIESTE", [2, 0, 1]), (None, [0, 0, 1])]
)
def test_a_kind_of_rest_gives_only_its_own_and_only_to_those_listed(game, kind, after):
    game.do("rest", characters=["mira"], hours=1, kind=kind)
    assert (pools(game, "mira"), pools(game, "bo")) == (after, [0, 0, 1])


def test_dice_go_by_character_as_listed_then_pools_by_name_then_heal(game):
    faces = [6, 4, 8, 5, 3, 7]
    game.do("rest", characters=["mira", "bo"], hours=1, kind="short", heal="1d8", faces=faces)
    assert (pools(game, "mira"), pools(game, "bo")) == ([6, 4, 9], [5, 3, 8])


def test_the_dead_regain_nothing(game):
    game.do("set_condition", character="bo", condition="dead", present=True)
    game.do("rest", characters=["mira", "bo"], hours=8, kind="long", heal=5)
    assert (pools(game, "mira"), pools(game, "bo")) == ([0, 9, 6], [0, 0, 1])


@pytest.mark.parametrize(
    ("status", "fields"),
    [
        (422, {"characters": ["mira"], "kind": "lnog"}),
        (422, {"characters": ["mira", "mira"]}),
        (422, {"characters": []}),
        (422, {"characters": ["mira", "bo"], "heal": "501d4"}),
        (404, {"characters": ["mira", "nobody"]}),
    ],
)
def test_a_refused_rest_does_not_move_the_clock(game, status, fields):
    game.refused(status, "rest", hours=8, **fields)
    assert game.campaign.minute == 0
