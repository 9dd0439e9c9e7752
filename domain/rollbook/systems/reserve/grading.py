"""The handful of dice: characteristics, then speciality, then accuracy, against a threshold."""

from collections import Counter
from fractions import Fraction
from math import lcm
from typing import Literal

from rollbook.rules import (
    Chances,
    Dice,
    Outcome,
    Roll,
    parse_formula,
    roll_formula,
    spread,
    total_of,
)

CHARACTERISTIC_DIE = 10
SPECIALITY_DICE = {"bleu": 4, "stalker": 6, "veteran": 8, "maitre": 10}
MOST_ACCURACY = 2**52  # so that a total and its margin stay safe JSON integers


def outcome_of(margin: int) -> Outcome:
    """Reaching the threshold succeeds, and nothing is critical."""
    return "success" if margin >= 0 else "failure"


def throw(roll: Roll, dice: Dice) -> Roll:
    faces = [dice.draw(role, sides) for role, sides in _own_dice(roll)]
    roll = roll.but(faces=faces, total=sum(faces) + total_of(roll.terms))
    if "accuracy" not in roll.facts:
        return roll
    formula = parse_formula(roll.facts["accuracy"]).bind(roll.facts.get("accuracy_stats", {}))
    aim = roll_formula(formula, dice, "accuracy", _keep(roll))
    total = roll.total + max(-MOST_ACCURACY, min(aim.total, MOST_ACCURACY))
    return roll.but(total=total, dropped=list(aim.dropped), capped=aim.capped)


def chances(roll: Roll) -> Chances:
    """Dice are added one at a time, since a weapon's accuracy may hold too many to try each."""
    ways, exact = {0: 1}, True
    if "accuracy" in roll.facts:
        formula = parse_formula(roll.facts["accuracy"]).bind(roll.facts.get("accuracy_stats", {}))
        aim = spread(formula, _keep(roll))
        whole = lcm(*(chance.denominator for chance in aim.chances.values()))
        ways = {total: int(chance * whole) for total, chance in aim.chances.items()}
        exact = aim.exact
    for _, sides in _own_dice(roll):
        ways = _with_a_die(ways, sides)
    bonus, threshold = total_of(roll.terms), total_of(roll.against_terms)
    whole = sum(ways.values())
    return Chances(
        {
            (total + bonus, outcome_of(total + bonus - threshold)): Fraction(count, whole)
            for total, count in ways.items()
        },
        exact,
    )


def _with_a_die(ways: dict[int, int], sides: int) -> dict[int, int]:
    added: Counter[int] = Counter()
    for total, count in ways.items():
        for face in range(1, sides + 1):
            added[total + face] += count
    return added


def _own_dice(roll: Roll) -> list[tuple[str, int]]:
    dice = [("check", CHARACTERISTIC_DIE) for _ in roll.facts["reserves"]]
    if rank := roll.facts.get("rank"):
        dice.append(("speciality", SPECIALITY_DICE[rank]))
    return dice


def _keep(roll: Roll) -> Literal["higher", "lower"] | None:
    edge = roll.facts.get("accuracy_edge", 0)
    return None if edge == 0 else "higher" if edge > 0 else "lower"
