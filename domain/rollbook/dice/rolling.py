"""Rolling a formula. Dice are drawn from left to right, and nothing here refuses."""

from dataclasses import dataclass
from typing import Literal

from rollbook.dice.formula import Formula
from rollbook.dice.parts import (
    ARITHMETIC,
    MAX_DICE,
    Explode,
    Group,
    Handful,
    Negative,
    Part,
    Product,
    Reroll,
    Select,
    value_of,
)
from rollbook.dice.sources import Dice

Keep = Literal["higher", "lower"]

MAX_DICE_IN_ENTRY = 10_000


@dataclass(slots=True)
class Rolled:
    total: int
    terms: list[tuple[str, str, int]]  # Kind, name and signed value; they add up to the total.
    dropped: list[int]  # Where the dice that did not count are in `dice.drawn`.
    capped: bool  # An explosion or a reroll was due, but the limit on dice was reached.


def roll(formula: Formula, dice: Dice, role: str, keep: Keep | None = None) -> Rolled:
    """Rolls a bound formula. With `keep` it is rolled twice, and the first wins a tie."""
    start = len(dice.drawn)
    first = _Attempt(formula, dice, role).rolled()
    if keep is None:
        return first
    middle = len(dice.drawn)
    second = _Attempt(formula, dice, role).rolled()
    first.capped = second.capped = first.capped or second.capped
    if second.total > first.total if keep == "higher" else second.total < first.total:
        second.dropped[:0] = range(start, middle)
        return second
    first.dropped.extend(range(middle, len(dice.drawn)))
    return first


class _Attempt:
    """One roll of a formula. A hand maps each die that still counts, by index, to its value."""

    __slots__ = ("capped", "dice", "dropped", "formula", "role", "spare")

    def __init__(self, formula: Formula, dice: Dice, role: str) -> None:
        self.formula = formula
        self.dice = dice
        self.role = role
        self.spare = MAX_DICE - formula.dice
        self.dropped: list[int] = []
        self.capped = False

    def rolled(self) -> Rolled:
        total, terms, formula = 0, [], self.formula
        for (sign, term), (kind, name) in zip(formula.sum.terms, formula.captions, strict=True):
            value = sign * self.value(term)
            total += value
            terms.append((kind, name, value))
        self.dropped.sort()
        return Rolled(total, terms, self.dropped, self.capped)

    def value(self, part: Part) -> int:
        match part:
            case Handful():
                return self.throw(part)
            case Group():
                return sum(sign * self.value(term) for sign, term in part.inner.terms)
            case Negative():
                return -self.value(part.inner)
            case Product():
                value = self.value(part.first)
                for operator, factor in part.rest:
                    value = ARITHMETIC[operator](value, self.value(factor))
                return value
            case _:
                return value_of(part)

    def throw(self, handful: Handful) -> int:
        start, draw = len(self.dice.drawn), self.dice.draw
        faces = [
            draw(self.role, handful.sides, lowest=handful.lowest) for _ in range(handful.count)
        ]
        if not handful.modifiers:
            return sum(faces)
        hand = dict(enumerate(faces, start))
        for modifier in handful.modifiers:
            match modifier:
                case Select():
                    self.select(hand, modifier)
                case Explode():
                    self.explode(hand, handful)
                case Reroll():
                    self.reroll(hand, handful, modifier)
                case _:
                    hand = {index: modifier.apply(value) for index, value in hand.items()}
        return sum(hand.values())

    def select(self, hand: dict[int, int], selection: Select) -> None:
        ranked = sorted(hand, key=hand.__getitem__, reverse=selection.keeps_highest)
        for index in ranked[selection.kept(len(hand)) :]:
            self.drop(hand, index)

    def explode(self, hand: dict[int, int], handful: Handful) -> None:
        due = sum(value == handful.highest for value in hand.values())
        while due and self.has_spare():
            if self.add(hand, handful) != handful.highest:
                due -= 1

    def reroll(self, hand: dict[int, int], handful: Handful, reroll: Reroll) -> None:
        for index, value in list(hand.items()):
            while value in reroll.target and self.has_spare():
                self.drop(hand, index)
                index = len(self.dice.drawn)
                value = self.add(hand, handful)
                if reroll.once:
                    break

    def has_spare(self) -> bool:
        if self.spare > 0 and len(self.dice.drawn) < MAX_DICE_IN_ENTRY:
            return True
        self.capped = True
        return False

    def add(self, hand: dict[int, int], handful: Handful) -> int:
        self.spare -= 1
        index = len(self.dice.drawn)
        hand[index] = self.dice.draw(self.role, handful.sides, lowest=handful.lowest)
        return hand[index]

    def drop(self, hand: dict[int, int], index: int) -> None:
        del hand[index]
        self.dropped.append(index)
