"""Any other game."""

import pytest

from tests.support.game import Game


@pytest.fixture
def game():
    game = Game("custom")
    yield game
    game.assert_audits_pass()


def test_a_sheet_needs_nothing_not_even_health(game):
    game.create("mira")
    assert game.sheet("mira")["pools"] == game.sheet("mira")["stats"] == {}
    assert game.refused(422, "wound", character="mira", amount=1) == "unknown_pool"


def test_any_stats_skills_and_pools_are_allowed(game):
    game.create("mira", stats={"Ruse": -1}, skills={"Vol à la tire": 2}, pools={"Mana": 5})
    sheet = game.sheet("mira")
    assert (sheet["stats"], sheet["skills"]) == ({"ruse": -1}, {"vol_a_la_tire": 2})
    assert sheet["pools"] == {"mana": {"value": 5, "max": 5}}


def test_a_check_is_a_roll_with_a_stat_in_it(game):
    game.create("mira", stats={"str": 3})
    entry = game.do("roll", character="mira", expression="1d20 + @str", against=15, faces=[12])
    assert entry["roll"] == {"total": 15, "against": 15, "outcome": "success"}


@pytest.mark.parametrize(
    ("most", "recover", "faces", "after"),
    [
        (7, "all", None, 7),
        (7, "half", None, 3),
        (1, "half", None, 1),
        (0, "half", None, 0),
        (7, 2, None, 2),
        (7, "1d4 + @con", [4], 5),
        (3, "1d4", [4], 3),
        (7, "1d4 - 3", [1], 0),
    ],
)
def test_a_pool_says_what_a_rest_gives_back(game, most, recover, faces, after):
    ki = {"value": 0, "max": most, "recover": {"short": recover}}
    game.create("mira", stats={"con": 1}, pools={"ki": ki})
    game.do("rest", characters=["mira"], hours=1, kind="short", faces=faces)
    assert game.pool("mira", "ki") == after


@pytest.mark.parametrize(
    "pool",
    [
        {"max": 4, "recover": {"long": "everything"}},
        {"max": 4, "recover": {"long": -1}},
        {"value": 4, "recover": {"long": "all"}},
        {"value": 4, "recover": {"long": "half"}},
    ],
)
def test_a_recovery_that_could_not_work_is_refused(game, pool):
    game.refused(422, "create_character", id="mira", name="Mira", pools={"ki": pool})


def test_0_health_is_down_until_healed(game):
    game.create("mira", pools={"health": 5})
    game.do("wound", character="mira", amount=4)
    assert game.conditions("mira") == []
    game.do("wound", character="mira", amount=9)
    assert (game.pool("mira", "health"), game.conditions("mira")) == (0, ["down"])
    game.do("heal", character="mira", amount=1)
    assert game.conditions("mira") == []


def test_the_demo_plays_with_no_refusal(game):
    game.rules.system.demo(lambda who, type, **fields: game.do(type, who, **fields))
    assert (game.campaign.minute, game.pool("mira", "ki")) == (60, 3)
