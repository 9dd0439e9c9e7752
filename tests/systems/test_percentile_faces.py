"""Every face and every pair, against tables written out without the system's arithmetic."""

import random
from itertools import product

import pytest

from rollbook.rules import Roll, RollCommand, given
from rollbook.systems.percentile.commands import Check, Panic, RestSave
from tests.support.survivors import check, graded, with_ana

TARGETS = [-5, 0, 1, 11, 12, 45, 88, 89, 90, 91, 120]
WORST_FIRST = ["critical_failure", "failure", "success", "critical_success"]


def table_for(target):
    table = dict.fromkeys(range(100), "failure") | dict.fromkeys(range(target), "success")
    table |= dict.fromkeys(range(90, 100), "failure")
    for double in (11, 22, 33, 44, 55, 66, 77, 88):
        table[double] = "critical_" + table[double]
    return table | {0: "critical_success", 99: "critical_failure"}


def best_first(table):
    return [die for outcome in WORST_FIRST[::-1] for die in range(100) if table[die] == outcome]


def roll_of(target, edge, *faces):
    facts = {"edge": edge} if edge else {}
    return Roll(1, "", against_terms=[given("target", target)], facts=facts, faces=list(faces))


@pytest.mark.parametrize("target", TARGETS)
def test_all_100_faces(target):
    table = table_for(target)
    for die in range(100):
        roll = Check.grade(roll_of(target, 0, die))
        assert (roll.total, roll.outcome, roll.dropped) == (die, table[die], [])


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("edge", [1, -1])
def test_all_10_000_pairs(target, edge):
    table = table_for(target)
    place = {die: at for at, die in enumerate(best_first(table)[::edge])}
    for pair in product(range(100), repeat=2):
        kept, other = sorted(pair, key=place.get)
        roll = Check.grade(roll_of(target, edge, *pair))
        assert (roll.total, roll.outcome) == (kept, table[kept]), pair
        assert [pair[at] for at in roll.dropped] == [other], pair


def test_every_face_and_a_sample_of_pairs_grade_the_same_in_play():
    game, table, pick = with_ana(), table_for(45), random.Random(1)
    for die in range(100):
        assert graded(check(game, "physique", die)) == (die, table[die])
    for _ in range(50):
        pair = pick.choices(range(100), k=2)
        best, worst = sorted(pair, key=best_first(table).index)
        assert graded(check(game, "physique", *pair, advantage=True)) == (best, table[best])
        assert graded(check(game, "physique", *pair, disadvantage=True)) == (worst, table[worst])


@pytest.mark.parametrize("stress", [0, 2, 10, 19, 20])
def test_all_400_panic_pairs(stress):
    for pair in product(range(1, 21), repeat=2):
        passed = [die for die in pair if die > stress]
        failed = [die for die in pair if die <= stress]
        assert Panic.grade(roll_of(stress, 1, *pair)).total == max(passed, default=min(pair))
        assert Panic.grade(roll_of(stress, -1, *pair)).total == max(failed, default=min(pair))


@pytest.mark.parametrize("kind", [Check, RestSave])
@pytest.mark.parametrize("edge", [0, 1, -1])
@pytest.mark.parametrize("target", [0, 45, 95])
def test_the_quick_chances_equal_trying_every_face(kind, edge, target):
    roll = roll_of(target, edge)
    assert kind.chances(roll).results == RollCommand.chances.__func__(kind, roll).results
