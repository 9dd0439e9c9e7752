"""Wasteland: what Bonne Aventure and Éclat buy, and how often."""

import pytest

from rollbook.systems.wasteland.points import CANCELLED_WOUNDS_KEPT
from tests.support.wasteland import MACE, SURVIE, Wastes, grade


@pytest.fixture
def game():
    game = Wastes()
    yield game
    game.assert_audits_pass()


def points(game):
    return game.pool("kael", "bonne_aventure"), game.pool("kael", "eclat")


def test_points_announced_before_the_die_add_3_and_10_each(game):
    assert game.check(1, spend={"bonne_aventure": 2, "eclat": 1})["roll"]["total"] == 7 + 6 + 10
    assert points(game) == (7, 2)


def test_base_6_with_an_odd_d20_and_a_point_of_bonne_aventure_is_9(game):
    seq = game.check(13, 9, die="d20")["seq"]
    assert grade(game.do("wasteland.boost", "p1", roll=seq, bonne_aventure=1)) == (9, "success")


def test_10_against_20_then_a_point_of_eclat_is_a_success(game):
    entry = game.check(4, 20)
    assert grade(entry) == (10, "critical_failure")
    assert grade(game.do("wasteland.boost", roll=entry["seq"], eclat=1)) == (20, "success")


def test_a_bonus_never_counts_twice(game):
    seq = game.check(1, 30, spend={"bonne_aventure": 1})["seq"]
    totals = [game.do("wasteland.boost", roll=seq, bonne_aventure=1)["roll"]["total"] for _ in "ab"]
    assert totals == [13, 16]
    assert points(game) == (6, 3)


@pytest.mark.parametrize("face", [1, 11])
def test_no_boost_rescues_a_1_or_an_11(game, face):
    entry = game.check(face, die="d20", spend={"eclat": 1})
    assert grade(entry) == (16, "critical_failure")
    assert game.refused(409, "wasteland.boost", roll=entry["seq"], eclat=1) == "fumbled"
    assert points(game) == (9, 2)


def test_the_last_point_can_be_spent_and_no_more(game):
    seq = game.check(1)["seq"]
    game.refused(409, "wasteland.boost", roll=seq, bonne_aventure=1, eclat=4)
    game.do("wasteland.boost", roll=seq, bonne_aventure=9, eclat=3)
    assert points(game) == (0, 0)


def test_a_boost_needs_a_point_an_open_roll_and_its_owner(game):
    seq = game.check(1)["seq"]
    game.refused(422, "wasteland.boost", roll=seq)
    game.refused(403, "wasteland.boost", "p2", roll=seq, eclat=1)
    game.check(1)
    assert game.refused(409, "wasteland.boost", roll=seq, eclat=1) == "roll_closed"


@pytest.mark.parametrize(
    ("face", "graded"), [(8, (22, "success")), (9, (6, "failure")), (11, (6, "critical_failure"))]
)
def test_doubling_doubles_the_d20s_score(game, face, graded):
    assert grade(game.check(face, 15, die="d20", spend={"double": True})) == graded
    assert points(game) == (9, 2)


def test_doubling_is_for_the_d20_before_the_roll_and_costs_its_own_point(game):
    check = {**SURVIE, "difficulty": 9}
    game.refused(422, "wasteland.check", **check, spend={"double": True})
    game.refused(409, "wasteland.check", **check, die="d20", spend={"double": True, "eclat": 3})
    game.refused(422, "wasteland.boost", roll=game.check(2, die="d20")["seq"], double=True)


def test_a_reroll_stands_even_when_worse(game):
    seq = game.check(9)["seq"]
    assert grade(game.do("wasteland.reroll", roll=seq, faces=[1])) == (7, "failure")
    assert points(game) == (6, 3)


def test_a_reroll_replaces_a_fumble_and_keeps_earlier_spends(game):
    seq = game.check(11, 20, die="d20", spend={"double": True, "bonne_aventure": 1})["seq"]
    rerolled = game.do("wasteland.reroll", roll=seq, faces=[6])
    assert grade(rerolled) == (6 + 12 + 3, "success")
    assert "1 or 11" in game.entry(seq)["text"]
    assert "1 or 11" not in rerolled["text"]


def test_a_reroll_is_once_a_scenario(game):
    game.do("wasteland.reroll", roll=game.check(1)["seq"], faces=[2])
    game.wait(1440)
    seq = game.check(1)["seq"]
    assert game.refused(409, "wasteland.reroll", roll=seq, faces=[2]) == "limit_reached"
    assert game.sheet("kael")["effects"][0]["text"] == "reroll: already used (once per scenario)"
    game.do("wasteland.end_scenario", ends_adventure=False)
    assert game.effects() == []
    game.do("wasteland.reroll", roll=seq, faces=[2])


def test_retracting_a_reroll_gives_back_its_points_and_its_use(game):
    reroll = game.do("wasteland.reroll", roll=game.check(1)["seq"], faces=[2])
    game.do("retract", entry=reroll["seq"], reason="slip")
    assert (points(game), game.effects()) == ((9, 3), [])


def test_recovering_is_1_or_2_points_and_not_above_what_is_missing(game):
    game.wound(1)
    game.refused(422, "wasteland.recover", character="kael", points=3)
    game.refused(409, "wasteland.recover", character="kael", points=2)
    game.do("wasteland.recover", "p1", character="kael", points=1)
    assert (game.pool("kael", "health"), points(game)) == (23, (8, 3))


def test_recovering_is_once_a_day_and_the_day_changes_at_minute_1440(game):
    game.wait(1000)
    game.wound(9)
    game.do("wasteland.recover", character="kael", points=2)
    game.wait(439)
    assert game.refused(409, "wasteland.recover", character="kael", points=2) == "limit_reached"
    game.wait(1)
    assert game.effects() == []
    game.do("wasteland.recover", character="kael", points=2)
    assert game.pool("kael", "health") == 18


def test_luck_is_priced_by_the_gm(game):
    game.refused(403, "wasteland.luck", "p1", character="kael", points=1)
    game.refused(409, "wasteland.luck", character="kael", points=10)
    game.do("wasteland.luck", character="kael", points=4)
    assert points(game) == (5, 3)


def test_cancelling_a_wound_gives_back_the_boxes_that_it_really_took(game):
    game.wound(5)
    game.wound(20, "non_lethal")
    seq = game.wound(40, "non_lethal")
    assert game.conditions("kael") == ["dying"]
    game.do("wasteland.cancel_wound", "p1", character="kael", entry=seq)
    assert (game.pool("kael", "health"), game.pool("kael", "non_lethal")) == (18, 3)
    assert (game.conditions("kael"), points(game)) == ([], (9, 2))


def test_cancelling_is_once_a_day_and_once_a_wound(game):
    first, second = game.wound(4), game.wound(6)
    cancel = {"character": "kael"}
    game.do("wasteland.cancel_wound", entry=first, **cancel)
    assert game.refused(409, "wasteland.cancel_wound", entry=second, **cancel) == "limit_reached"
    game.wait(1440)
    assert game.refused(409, "wasteland.cancel_wound", entry=first, **cancel) == "already_cancelled"
    game.do("wasteland.cancel_wound", entry=second, **cancel)
    assert game.pool("kael", "health") == 23


def test_only_ones_own_standing_and_readable_wound_is_cancelled(game):
    retracted, anothers = game.wound(4), game.wound(4, character="brute")
    game.do("retract", entry=retracted, reason="slip")
    secret = game.do("wound", character="kael", amount=2, visibility="secret")["seq"]
    for seq in (retracted, anothers):
        assert game.refused(409, "wasteland.cancel_wound", character="kael", entry=seq)
    game.refused(404, "wasteland.cancel_wound", "p1", character="kael", entry=secret)


def test_an_attacks_wound_is_cancelled_by_the_entry_that_resolved_it(game):
    seq = game.hit(5, [6], **MACE)["seq"]
    game.do("wasteland.cancel_wound", character="kael", entry=seq)
    assert game.pool("kael", "health") == 23


def test_a_wound_that_the_sheet_has_forgotten_cannot_be_cancelled_again():
    game, wounds = Wastes(), []
    game.do("gain", character="kael", pool="eclat", amount=100)
    for _ in range(CANCELLED_WOUNDS_KEPT + 1):
        wounds.append(game.wound(1))
        game.do("wasteland.cancel_wound", character="kael", entry=wounds[-1])
        game.wait(1440)
    code = game.refused(409, "wasteland.cancel_wound", character="kael", entry=wounds[0])
    assert code == "wound_too_old"


def test_a_point_of_eclat_refills_bonne_aventure_unless_it_is_full(game):
    assert game.refused(409, "wasteland.refill", character="kael") == "already_full"
    game.do("wasteland.luck", character="kael", points=1)
    game.do("wasteland.refill", "p1", character="kael")
    assert points(game) == (9, 2)


def test_a_scenarios_end_refills_bonne_aventure_and_awards_eclat(game):
    game.check(1, spend={"bonne_aventure": 5, "eclat": 1})
    game.do("wasteland.luck", character="brute", points=3)
    game.refused(403, "wasteland.end_scenario", "p1")
    game.refused(404, "wasteland.end_scenario", eclat={"nobody": 1})
    game.do("wasteland.end_scenario", eclat={"kael": 4})
    assert points(game) == (9, 6)
    assert (game.pool("brute", "bonne_aventure"), game.pool("brute", "eclat")) == (3, 1)


def test_a_scenarios_end_does_not_start_a_new_day(game):
    game.wound(5)
    game.do("wasteland.recover", character="kael", points=1)
    game.do("wasteland.end_scenario")
    assert game.refused(409, "wasteland.recover", character="kael", points=1) == "limit_reached"
