"""A formula that has been read and checked, ready to roll."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rollbook.dice.bounds import plain_span, span, widest_span
from rollbook.dice.parts import Group, Negative, Part, Product, Stat, Sum, holds_dice


@dataclass(frozen=True, slots=True)
class Formula:
    """Made by `notation.parse`. Once its stats are bound, rolling it cannot fail."""

    text: str
    sum: Sum
    stats: tuple[str, ...]
    dice: int
    advantage: bool
    disadvantage: bool
    comment: str
    # The kind and the name of each term, spelled once here and not at every roll.
    captions: tuple[tuple[str, str], ...] = field(compare=False, repr=False)

    def __post_init__(self) -> None:
        span(self.sum, widest_span)
        span(self._without_dice(), widest_span)

    def bind(self, stats: Mapping[str, int]) -> "Formula":
        """This formula with a value for each @stat. Refuses a division by 0 or an overflow."""
        return replace(self, sum=_bind_sum(self.sum, stats)) if self.stats else self

    def highest(self) -> int:
        """The highest total without explosions: 10 for `1d8+2`."""
        return self._highest_of(self.sum)

    def bonus(self) -> int:
        """The sum of the terms that hold no dice: 2 for `2d6-1+3`."""
        return self._highest_of(self._without_dice())

    def _without_dice(self) -> Sum:
        terms = zip(self.sum.terms, self.captions, strict=True)
        return Sum(tuple(term for term, (kind, _) in terms if kind != "dice"))

    def _highest_of(self, terms: Sum) -> int:
        reach = span(terms, plain_span)
        if reach is None:
            raise LookupError(f"{self.text} has stats with no value: bind it first")
        return reach[1]


def caption(term: Part) -> tuple[str, str]:
    """The kind and the name under which a term shows in a roll."""
    if isinstance(term, Stat):
        return "stat", term.key
    return "dice" if holds_dice(term) else "number", str(term)


def _bind_sum(terms: Sum, stats: Mapping[str, int]) -> Sum:
    return Sum(tuple((sign, _bind(term, stats)) for sign, term in terms.terms))


def _bind(part: Part, stats: Mapping[str, int]) -> Part:
    match part:
        case Stat():
            return replace(part, value=stats[part.key])
        case Group():
            return replace(part, inner=_bind_sum(part.inner, stats))
        case Negative():
            return replace(part, inner=_bind(part.inner, stats))
        case Product():
            rest = tuple((operator, _bind(factor, stats)) for operator, factor in part.rest)
            return replace(part, first=_bind(part.first, stats), rest=rest)
        case _:
            return part
