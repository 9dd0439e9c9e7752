"""Wasteland: wounds, dying, and the boxes that come back with time."""

import pytest

from tests.support.wasteland import KAEL, Wastes


@pytest.fixture
def game():
    game = Wastes()
    yield game
    game.assert_audits_pass()


@pytest.mark.parametrize(("amount", "health"), [(23, 23), (24, 22)])
def test_non_lethal_damage_beyond_the_boxes_left_is_lethal(game, amount, health):
    game.wound(amount, "non_lethal")
    assert (game.pool("kael", "non_lethal"), game.pool("kael", "health")) == (0, health)
    assert game.conditions("kael") == []


def test_only_the_three_kinds_of_boxes_are_wounded(game):
    assert game.refused(422, "wound", character="kael", amount=1, pool="eclat") == "invalid_field"


def test_the_last_box_of_health_brings_dying(game):
    game.wound(22)
    assert game.conditions("kael") == []
    game.wound(1)
    assert game.conditions("kael") == ["dying"]


def test_death_comes_after_twice_trempe_minutes_and_more_wounds_do_not_delay_it(game):
    game.wound(23)
    game.wait(7)
    game.wound(1)
    assert game.conditions("kael") == ["dying"]
    assert game.sheet("kael")["effects"][0]["minutes_left"] == 1
    game.wait(1)
    assert (game.conditions("kael"), game.effects()) == (["dead"], [])


def test_healing_saves_the_dying(game):
    game.wound(23)
    game.do("heal", character="kael", amount=1)
    game.wait(60)
    assert game.conditions("kael") == []


def test_first_aid_is_the_gms_and_for_the_dying(game):
    assert game.refused(409, "wasteland.first_aid", character="kael") == "not_dying"
    game.wound(23)
    game.refused(403, "wasteland.first_aid", "p1", character="kael")


def test_first_aid_stabilises_until_a_box_returns_a_full_day_later(game):
    game.wound(1)
    game.wait(1435)
    game.wound(22)
    game.wait(7)
    game.do("wasteland.first_aid", character="kael")
    game.wait(1439)
    assert (game.conditions("kael"), game.pool("kael", "health")) == (["stabilised"], 0)
    game.wait(1)
    assert (game.conditions("kael"), game.pool("kael", "health")) == ([], 1)


@pytest.mark.parametrize("pool", ["health", "non_lethal"])
def test_a_new_lethal_wound_makes_the_stabilised_dying_again(game, pool):
    game.wound(46, "non_lethal")
    game.wait(5)
    game.do("wasteland.first_aid", character="kael")
    game.wound(0, pool)
    assert game.conditions("kael") == ["stabilised"]
    game.wound(1, pool)
    assert game.conditions("kael") == ["dying"]
    assert game.sheet("kael")["effects"][0]["minutes_left"] == 8


def test_the_dead_regain_nothing(game):
    seq = game.wound(46, "non_lethal")
    game.wait(3000)
    assert (game.pool("kael", "health"), game.pool("kael", "non_lethal")) == (0, 0)
    for type, fields in (
        ("heal", {"amount": 1}),
        ("wasteland.recover", {"points": 1}),
        ("wasteland.cancel_wound", {"entry": seq}),
        ("wasteland.first_aid", {}),
    ):
        assert game.refused(409, type, character="kael", **fields) == "dead"


def test_a_death_that_the_gm_lifts_leaves_time_for_first_aid(game):
    game.wound(23)
    game.wait(8)
    game.do("set_condition", character="kael", condition="dead", present=False)
    assert game.sheet("kael")["effects"][0]["minutes_left"] == 8


def test_an_empty_psyche_is_catatonic_until_a_box_returns(game):
    game.wound(18, "psyche")
    assert game.conditions("kael") == []
    game.wound(9, "psyche")
    game.wait(59)
    assert (game.conditions("kael"), game.pool("kael", "health")) == (["catatonic"], 23)
    game.wait(1)
    assert game.conditions("kael") == []


@pytest.mark.parametrize(("pool", "period"), [("non_lethal", 60), ("psyche", 60), ("health", 1440)])
def test_a_box_returns_each_period_from_the_first_wound_and_minutes_carry(game, pool, period):
    game.wait(25)
    game.wound(2, pool)
    game.wait(period - 1)
    game.wound(3, pool)
    wounded = game.pool("kael", pool)
    regained = []
    for minutes in (0, 1, period + 30, period - 31, 1):
        game.wait(minutes)
        regained.append(game.pool("kael", pool) - wounded)
    assert regained == [0, 1, 2, 2, 3]


def test_time_spent_at_the_maximum_is_not_banked(game):
    game.wound(1, "psyche")
    game.wait(119)
    game.wound(1, "psyche")
    game.wait(59)
    assert game.pool("kael", "psyche") == 18


def test_a_character_who_arrives_wounded_recovers_too(game):
    game.create("mira", stats=KAEL["stats"], pools={"psyche": {"value": 3}})
    game.wait(120)
    assert game.pool("mira", "psyche") == 5


def test_a_rest_heals_through_the_clock_alone(game):
    game.wound(9, "non_lethal")
    game.do("rest", characters=["kael"], hours=5, clock=False)
    game.do("rest", characters=["brute"], hours=2)
    assert game.pool("kael", "non_lethal") == 16


def test_retracting_the_fatal_wound_undoes_the_death(game):
    game.wound(3)
    seq = game.wound(20)
    game.wait(1440)
    game.do("retract", entry=seq, reason="wrong target")
    assert (game.conditions("kael"), game.pool("kael", "health")) == ([], 21)


@pytest.mark.parametrize(("health", "penalty"), [(11, 0), (10, -2), (6, -2), (5, -5)])
def test_the_worst_wound_penalty_that_fits_applies_to_checks_and_attacks(game, health, penalty):
    rows = [{"health_at_most": 10, "modifier": -2}, {"health_at_most": 5, "modifier": -5}]
    game.do("set_options", options={"wound_penalties": rows})
    game.wound(23 - health)
    assert game.check(1)["roll"]["total"] == 7 + penalty
    assert game.attack(1)["roll"]["total"] == 9 + penalty
    assert game.effects() == (["wound_penalty"] if penalty else [])
