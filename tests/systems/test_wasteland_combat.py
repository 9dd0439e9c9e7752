"""Wasteland: initiative, turns, attacks and manoeuvres."""

import json

import pytest

from tests.support.wasteland import BRUTE, KAEL, MACE, SURVIE, SWORD, Wastes, grade

HIT, HEROIC = 4, {"face": 14, "die": "d20"}  # for Kael's sword against the brute


@pytest.fixture
def game():
    game = Wastes()
    yield game
    game.assert_audits_pass()


def lost(game, pool="health"):
    return 25 - game.pool("brute", pool)


@pytest.mark.parametrize(
    ("faces", "order"),
    [
        ([0, 7, 1], ["brute", "kael", "mira"]),
        ([7, 5, 1], ["kael", "brute", "mira"]),
        ([1, 5, 5], ["kael", "mira", "brute"]),
    ],
    ids=["highest first, 0 is 10", "a tie goes to the higher initiative", "then as listed"],
)
def test_initiative_is_a_d10_plus_initiative(game, faces, order):
    game.create("mira", **KAEL)
    game.do("start_combat", characters=["brute", "kael", "mira"], faces=faces)
    assert game.campaign.combat.order == order


def test_a_latecomer_takes_the_place_that_they_roll_and_the_turn_stays(game):
    game.create("mira", **KAEL)
    game.fight()
    game.do("join_combat", character="mira", faces=[10])
    combat = game.campaign.combat
    assert (combat.order, combat.turn) == (["mira", "kael", "brute"], "kael")


def test_one_complex_action_in_ones_own_turn(game):
    game.fight()
    assert game.refused(409, "wasteland.attack", **MACE) == "not_your_turn"
    game.check(5, complex=True)
    assert game.effects() == ["action_used"]
    assert game.refused(409, "wasteland.attack", **SWORD) == "action_used"
    game.do("next_turn")
    game.attack(1, **MACE)
    game.do("next_turn")
    assert game.effects() == []
    game.attack(1)


def test_a_simple_check_is_free_at_any_time(game):
    game.fight()
    game.check(5)
    game.check(5, character="brute", skill=None)
    assert game.effects() == game.effects("brute") == []


def test_only_the_gm_allows_an_action_out_of_turn_and_the_entry_shows_it(game):
    game.fight()
    game.refused(403, "wasteland.attack", "p1", **SWORD, out_of_turn=True)
    assert "out of turn" in game.attack(5, **MACE, out_of_turn=True)["text"]
    game.do("next_turn")
    game.attack(5, **MACE)


def test_an_extra_action_comes_right_after_the_first(game):
    extra = {"character": "kael"}
    assert game.refused(409, "wasteland.extra_action", **extra) == "no_action_to_follow"
    game.fight()
    assert game.refused(409, "wasteland.extra_action", **extra) == "no_action_to_follow"
    game.attack(1)
    game.do("wasteland.extra_action", "p1", **extra)
    assert game.effects() == ["extra_action", "limit_used"]
    game.attack(1)
    assert game.refused(409, "wasteland.attack", **SWORD) == "action_used"
    assert game.pool("kael", "bonne_aventure") == 6


def test_an_extra_action_lapses_with_the_turn_and_is_once_an_adventure(game):
    game.fight()
    game.attack(1)
    game.do("wasteland.extra_action", character="kael")
    game.do("next_turn")
    game.do("next_turn")
    game.attack(1)
    game.refused(409, "wasteland.attack", **SWORD)
    game.do("wasteland.end_scenario", ends_adventure=False)
    assert game.refused(409, "wasteland.extra_action", character="kael") == "limit_reached"
    game.do("wasteland.end_scenario")
    game.do("wasteland.extra_action", character="kael")


@pytest.mark.parametrize(
    ("total", "outcome"),
    [(11, "failure"), (12, "success"), (20, "success"), (21, "critical_success")],
)
def test_melee_must_exceed_the_defence_and_the_margin_counts_from_it(game, total, outcome):
    assert grade(game.attack(1, modifier=total - 9)) == (total, outcome)


def test_ties_hit_lets_a_tie_hit(game):
    game.do("set_options", options={"ties_hit": True})
    assert [grade(game.attack(face)) for face in (2, 3)] == [(10, "failure"), (11, "success")]


@pytest.mark.parametrize(
    ("range", "threshold"), [("point_blank", 10), ("short", 15), ("medium", 20), ("long", 25)]
)
def test_a_shot_must_reach_its_ranges_threshold(game, range, threshold):
    shot = {"weapon": "arc", "range": range, "modifier": threshold - 10}
    assert grade(game.attack(3, **shot)) == (threshold - 1, "failure")
    assert grade(game.attack(4, **shot)) == (threshold, "success")


@pytest.mark.parametrize(
    "fields",
    [
        {"weapon": "arc"},
        {"range": "short"},
        {"weapon": "arc", "range": "short", "manoeuvre": "feinte"},
    ],
)
def test_a_range_is_for_shots_and_a_manoeuvre_for_melee(game, fields):
    assert game.refused(422, "wasteland.attack", **SWORD | fields) == "invalid_field"


@pytest.mark.parametrize("manoeuvre", ["assaut", "attaque_precise"])
def test_a_plain_hit_deals_the_weapons_damage_less_armour(game, manoeuvre):
    game.hit(HIT, [5], manoeuvre=manoeuvre)
    assert lost(game) == 5 + 2 - 2


def test_armour_never_heals(game):
    game.do("update_character", character="brute", stats={"armour": 9})
    game.wound(1, character="brute")
    game.hit(HIT, [1])
    assert lost(game) == 1


def test_a_heroic_assaut_rolls_twice_and_adds_the_bonus_twice(game):
    game.hit(**HEROIC, damage=[3, 6])
    assert lost(game) == 3 + 6 + 2 + 2 - 2


def test_a_heroic_attaque_precise_deals_the_maximum_through_armour(game):
    game.hit(**HEROIC, manoeuvre="attaque_precise")
    assert lost(game) == 10


@pytest.mark.parametrize(("face", "damage", "boxes"), [(4, [5], 4), (14, [5, 3], 7)])
def test_a_heroic_shot_rolls_twice_and_adds_the_bonus_once(game, face, damage, boxes):
    game.hit(face, damage, die="d20", weapon="arc", range="point_blank")
    assert lost(game) == boxes


def test_a_non_lethal_weapon_fills_its_own_boxes_first(game):
    game.hit(HIT, [4], weapon="poing")
    assert (lost(game, "non_lethal"), lost(game)) == (25, 2)


def test_a_boost_turns_a_miss_into_a_hit_before_the_damage(game):
    seq = game.attack(3)["seq"]
    game.refused(409, "resolve", roll=seq, faces=[5])
    game.do("wasteland.boost", roll=seq, eclat=1)
    game.do("resolve", roll=seq, faces=[1, 1])
    assert lost(game) == 4


def test_a_feinte_deals_nothing_and_adds_5_to_the_next_attack_hit_or_miss(game):
    game.hit(HIT, manoeuvre="feinte")
    assert (lost(game), game.effects()) == (0, ["feinte"])
    assert grade(game.attack(1, modifier=-5)) == (9, "failure")
    assert grade(game.attack(1)) == (9, "failure")


def test_a_heroic_feinte_adds_10_to_hit_and_10_damage_once(game):
    game.hit(**HEROIC, manoeuvre="feinte")
    game.hit(3, [1, 1])
    assert lost(game) == 3 + 3 + 10 - 2


def test_a_new_feinte_replaces_the_old(game):
    first, second = (game.attack(HIT, manoeuvre="feinte")["seq"] for _ in "ab")
    game.do("resolve", roll=first)
    game.do("resolve", roll=second)
    assert game.attack(1)["roll"]["total"] == 14


@pytest.mark.parametrize(("helps", "totals"), [(False, [9, 14]), (True, [14, 9])])
def test_a_feinte_is_the_feinters_unless_it_helps_allies(game, helps, totals):
    game.do("set_options", options={"feinte_helps_allies": helps})
    game.create("mira", **KAEL)
    game.hit(HIT, manoeuvre="feinte")
    assert game.attack(1, target="mira")["roll"]["total"] == 9
    assert [game.attack(1, character=id)["roll"]["total"] for id in ("mira", "kael")] == totals


@pytest.mark.parametrize(("blow", "penalty"), [({"face": HIT}, -5), (HEROIC, -15)])
def test_a_coup_bas_hampers_the_next_complex_action_only(game, blow, penalty):
    game.hit(**blow, manoeuvre="coup_bas")
    assert (lost(game), game.effects("brute")) == (0, ["coup_bas"])
    check = {"character": "brute", "skill": None}
    assert game.check(1, **check)["roll"]["total"] == 5
    assert game.check(1, **check, complex=True)["roll"]["total"] == 5 + penalty
    assert game.attack(1, **MACE)["roll"]["total"] == 9


def test_a_new_coup_bas_replaces_the_old(game):
    game.hit(**HEROIC, manoeuvre="coup_bas")
    game.hit(HIT, manoeuvre="coup_bas")
    assert game.attack(1, **MACE)["roll"]["total"] == 9 - 5


def test_coup_bas_wounds_adds_plain_damage(game):
    game.do("set_options", options={"coup_bas_wounds": True})
    game.hit(**HEROIC, damage=[5], manoeuvre="coup_bas")
    assert (lost(game), game.effects("brute")) == (5, ["coup_bas"])


def test_feints_and_low_blows_lapse_when_the_combat_ends(game):
    game.hit(HIT, manoeuvre="coup_bas")
    game.fight()
    game.hit(HIT, manoeuvre="feinte")
    assert [effect["text"] for effect in game.sheet("kael")["effects"]] == [
        "next attack on Brute: +5 to hit, +0 damage",
        "no complex action left this turn",
    ]
    game.do("end_combat")
    assert game.effects() == game.effects("brute") == []


def test_a_hidden_feinte_shows_on_no_sheet_until_it_is_resolved(game):
    seq = game.attack(HIT, manoeuvre="feinte", visibility="blind")["seq"]
    assert game.sheet("kael", "p1")["effects"] == []
    game.do("resolve", roll=seq)
    assert game.effects() == ["feinte"]


def test_a_feinte_does_not_name_a_foe_whom_the_table_has_not_met(game):
    game.create("ghost", **BRUTE, hidden=True)
    game.hit(HIT, target="ghost", manoeuvre="feinte", visibility="blind")
    seen = [game.sheet("kael", "p1"), game.entry(game.campaign.seq, "p1")]
    assert "ghost" not in json.dumps(seen).lower()
    assert game.attack(1, target="ghost")["roll"]["total"] == 14


def test_the_fallen_neither_check_nor_attack_but_can_be_attacked(game):
    game.wound(23)
    assert game.refused(409, "wasteland.attack", **SWORD) == "out_of_action"
    assert game.refused(409, "wasteland.check", **SURVIE, difficulty=1) == "out_of_action"
    assert game.attack(5, **MACE)["roll"]["outcome"] == "success"
