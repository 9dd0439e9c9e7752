"""Reading a d100, and choosing between two dice."""

from collections.abc import Callable

from rollbook.rules import OUTCOMES, Dice, Outcome, Roll

CHARACTERISTICS = ("physique", "agilite", "intelligence", "chance")
SAVES = ("raison", "peur", "corps")

ALWAYS_FAILS_FROM = 90
ADVANTAGE_ABOVE = 90


def outcome_of(die: int, target: int) -> Outcome:
    """Strictly under succeeds, 00 always does, 90 to 99 never does, and a double is critical."""
    succeeds = die == 0 or die < min(target, ALWAYS_FAILS_FROM)
    if die % 11 == 0:
        return "critical_success" if succeeds else "critical_failure"
    return "success" if succeeds else "failure"


def rank_of(die: int, target: int) -> int:
    return OUTCOMES.index(outcome_of(die, target))


def throw(roll: Roll, dice: Dice, role: str, sides: int, lowest: int) -> Roll:
    count = 2 if roll.facts.get("edge") else 1
    return roll.but(faces=[dice.draw(role, sides, lowest=lowest) for _ in range(count)])


def keep(roll: Roll, merit: Callable[[int], tuple[int, ...]]) -> tuple[int, list[int]]:
    """The face that counts, the best or with disadvantage the worst, and the dropped position."""
    if len(roll.faces) == 1:
        return roll.faces[0], []
    kept = (max if roll.facts["edge"] > 0 else min)(roll.faces, key=merit)
    return kept, [1 - roll.faces.index(kept)]
