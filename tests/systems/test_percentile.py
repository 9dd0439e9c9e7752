"""Checks, saves, panic, rest saves and wounds."""

import pytest

from rollbook.refusal import Refusal
from tests.support.game import Game
from tests.support.survivors import ANA, check, graded, with_ana


@pytest.fixture
def game():
    game = with_ana()
    yield game
    game.assert_audits_pass()


def panic(game, *faces, **fields):
    return game.do("percentile.panic", character="ana", faces=list(faces), **fields)


def rest_save(game, *faces, **fields):
    return game.do("percentile.rest_save", character="ana", faces=list(faces), **fields)


def body(game):
    return game.pool("ana", "health"), game.pool("ana", "wounds"), game.conditions("ana")


@pytest.mark.parametrize("stat", ANA["stats"])
def test_each_characteristic_and_save_is_required(game, stat):
    sheet = ANA | {"stats": {name: 30 for name in ANA["stats"] if name != stat}}
    assert game.refused(422, "create_character", id="bo", name="Bo", **sheet) == "missing_value"


def test_a_new_character_has_chance_stress_and_wounds(game):
    assert game.sheet("ana")["pools"] == {
        "health": {"value": 12, "max": 12},
        "chance": {"value": 50, "max": 50},
        "stress": {"value": 2, "max": 20},
        "wounds": {"value": 2, "max": 2},
    }


def test_a_number_is_the_value_of_stress_and_the_size_of_other_pools():
    pools = with_ana(pools={"stress": 7, "chance": 60, "wounds": 3}).sheet("ana")["pools"]
    assert pools["stress"] == {"value": 7, "max": 20}
    assert pools["chance"] == {"value": 60, "max": 60}
    assert pools["wounds"] == {"value": 3, "max": 3}


@pytest.mark.parametrize(
    ("stat", "die", "outcome", "stress", "conditions"),
    [
        ("agilite", 34, "success", 2, []),
        ("agilite", 35, "failure", 3, []),
        ("raison", 29, "success", 2, []),
        ("raison", 30, "failure", 3, []),
        ("agilite", 33, "critical_success", 2, []),
        ("agilite", 44, "critical_failure", 3, ["panic_due"]),
        ("peur", 22, "critical_failure", 3, ["panic_due"]),
    ],
)
def test_strictly_under_succeeds_and_failure_has_a_price(
    game, stat, die, outcome, stress, conditions
):
    assert graded(check(game, stat, die)) == (die, outcome)
    assert (game.pool("ana", "stress"), game.conditions("ana")) == (stress, conditions)


def test_90_to_99_always_fails_and_00_always_succeeds(game):
    assert graded(check(game, "physique", 89, modifier=100)) == (89, "success")
    assert graded(check(game, "physique", 90, modifier=100)) == (90, "failure")
    assert graded(check(game, "physique", 99, modifier=100)) == (99, "critical_failure")
    assert graded(check(game, "physique", 0, modifier=-100)) == (0, "critical_success")


def test_skill_and_modifier_raise_the_target_not_the_die(game):
    roll = check(game, "corps", 31, skill="medecine", modifier=-3)["roll"]
    assert roll == {"total": 31, "against": 32, "outcome": "success"}


def test_stat_and_skill_above_90_give_advantage_and_90_does_not(game):
    assert graded(check(game, "intelligence", 95, skill="medecine")) == (95, "failure")
    assert graded(check(game, "intelligence", 95, 5, skill="xenologie")) == (5, "success")


def test_a_modifier_neither_gives_nor_takes_that_advantage(game):
    assert len(check(game, "intelligence", 5, modifier=20)["dice"]) == 1
    assert len(check(game, "intelligence", 5, 6, skill="xenologie", modifier=-20)["dice"]) == 2


def test_advantages_do_not_stack_and_one_disadvantage_cancels_them(game):
    both = {"skill": "xenologie", "advantage": True}
    assert len(check(game, "intelligence", 5, 6, **both)["dice"]) == 2
    assert len(check(game, "intelligence", 5, **both, disadvantage=True)["dice"]) == 1


def test_a_check_on_chance_uses_what_is_left(game):
    game.do("spend", "p1", character="ana", pool="chance", amount=8)
    assert check(game, "chance", 42)["roll"] == {"total": 42, "against": 42, "outcome": "failure"}


def test_armour_is_not_a_stat_to_check(game):
    game.do("update_character", character="ana", stats={"armour": 3})
    assert game.refused(422, "percentile.check", character="ana", stat="armour") == "unknown_stat"


def test_stress_stops_at_20():
    game = with_ana(pools={"stress": 19})
    check(game, "peur", 50)
    check(game, "peur", 50)
    assert game.pool("ana", "stress") == 20


@pytest.mark.parametrize(("floor", "start"), [(0, 2), (2, 2), (5, 5)])
def test_stress_never_falls_below_its_floor(floor, start):
    game = with_ana(stress_floor=floor)
    assert game.pool("ana", "stress") == start
    rest_save(game, 9)
    assert game.pool("ana", "stress") == floor
    game.refused(409, "spend", character="ana", pool="stress", amount=1)


@pytest.mark.parametrize("stress", [1, 21])
def test_stress_cannot_be_given_out_of_its_bounds(game, stress):
    game.refused(422, "update_character", character="ana", pools={"stress": stress})


@pytest.mark.parametrize("type", ["wound", "heal"])
def test_stress_is_not_wounded_or_healed(game, type):
    game.refused(422, type, character="ana", pool="stress", amount=1)


def test_each_critical_failure_owes_its_own_panic_check(game):
    check(game, "peur", 66)
    check(game, "peur", 77)
    panic(game, 20)
    assert game.conditions("ana") == ["panic_due"]
    panic(game, 20)
    assert game.conditions("ana") == []


def test_a_panic_check_with_none_owed_does_not_pay_in_advance(game):
    panic(game, 20)
    check(game, "peur", 66)
    assert game.conditions("ana") == ["panic_due"]


@pytest.mark.parametrize(
    ("die", "outcome", "conditions"),
    [(20, "success", []), (3, "success", []), (2, "failure", ["panicked"])],
)
def test_panic_must_beat_stress_and_adds_none(game, die, outcome, conditions):
    assert graded(panic(game, die)) == (die, outcome)
    assert (game.pool("ana", "stress"), game.conditions("ana")) == (2, conditions)


def test_panic_takes_advantage_and_disadvantage(game):
    assert graded(panic(game, 1, 9, advantage=True)) == (9, "success")
    assert graded(panic(game, 1, 9, disadvantage=True)) == (1, "failure")


def test_panicked_stays_until_the_gm_removes_it(game):
    panic(game, 1)
    panic(game, 20)
    game.do("rest", characters=["ana"], hours=8)
    assert game.conditions("ana") == ["panicked"]
    game.do("set_condition", character="ana", condition="panicked", present=False)
    assert game.conditions("ana") == []


@pytest.mark.parametrize(
    ("die", "stress", "conditions"),
    [(13, 7, []), (10, 10, []), (11, 9, []), (0, 10, []), (14, 11, []), (22, 11, ["panic_due"])],
)
def test_a_rest_save_is_against_the_lowest_save_and_removes_the_units(die, stress, conditions):
    game = with_ana(pools={"stress": 10})
    assert rest_save(game, die)["roll"]["against"] == 14
    assert (game.pool("ana", "stress"), game.conditions("ana")) == (stress, conditions)


@pytest.mark.parametrize(
    ("pair", "best", "worst"),
    [((1, 9), 9, 1), ((13, 3), 3, 13), ((9, 11), 11, 9), ((11, 0), 0, 11), ((29, 20), 20, 29)],
)
def test_between_two_plain_rest_successes_the_higher_digit_is_better(game, pair, best, worst):
    assert rest_save(game, *pair, advantage=True)["roll"]["total"] == best
    assert rest_save(game, *pair, disadvantage=True)["roll"]["total"] == worst


@pytest.mark.parametrize(
    ("amount", "after"),
    [
        (0, (12, 2, [])),
        (11, (1, 2, [])),
        (12, (12, 1, [])),
        (15, (9, 1, [])),
        (23, (1, 1, [])),
        (24, (0, 0, ["dying"])),
        (1_000_000, (0, 0, ["dying"])),
    ],
)
def test_at_0_health_a_wound_goes_and_health_refills_less_the_excess(game, amount, after):
    game.do("wound", character="ana", amount=amount)
    assert body(game) == after


def test_one_blow_may_take_several_wounds():
    game = with_ana(pools={"wounds": 4})
    game.do("wound", character="ana", amount=37)
    assert body(game) == (11, 1, [])


@pytest.mark.parametrize("type", ["wound", "spend"])
def test_losing_the_last_wound_directly_is_dying_too(game, type):
    game.do(type, character="ana", pool="wounds", amount=1)
    assert body(game) == (12, 1, [])
    game.do(type, character="ana", pool="wounds", amount=1)
    assert body(game) == (0, 0, ["dying"])


def test_dying_lasts_until_healed_and_comes_back_at_0(game):
    game.do("wound", character="ana", amount=24)
    game.do("heal", character="ana", amount=0)
    assert body(game) == (0, 0, ["dying"])
    game.do("heal", character="ana", amount=1)
    assert body(game) == (1, 0, [])
    game.do("wound", character="ana", amount=1)
    assert body(game) == (0, 0, ["dying"])


@pytest.mark.parametrize("condition", ["down", "dying", "stabilised", "catatonic", "dead"])
def test_who_is_out_of_action_makes_saves_and_plain_rolls_only(game, condition):
    game.do("set_condition", character="ana", condition=condition, present=True)
    assert game.refused(409, "percentile.check", character="ana", stat="chance") == "out_of_action"
    assert game.refused(409, "percentile.panic", character="ana") == "out_of_action"
    assert graded(check(game, "corps", 5)) == (5, "success")
    assert game.do("roll", character="ana", expression="d6", faces=[4])["roll"]["total"] == 4


@pytest.mark.parametrize("seed", range(5))
def test_the_demo_plays_whatever_the_dice(seed):
    game = Game("percentile", seed)

    def play(who, type, /, **fields):
        try:
            return game.do(type, who, **fields)
        except Refusal as refusal:
            assert refusal.status == 409
            return None

    game.rules.system.demo(play)
    assert game.campaign.seq >= 15
    game.assert_audits_pass()
