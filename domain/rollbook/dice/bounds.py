"""How low and how high a formula can go, worked out without a die."""

from collections.abc import Callable

from rollbook.dice import mistakes
from rollbook.dice.parts import (
    ARITHMETIC,
    MAX_DICE,
    MAX_TOTAL,
    Clamp,
    CountSuccesses,
    Explode,
    Group,
    Handful,
    Negative,
    Part,
    Product,
    Reroll,
    Select,
    Sum,
    Target,
    holds_dice,
)

Span = tuple[int, int]


def plain_span(handful: Handful) -> Span:
    """The lowest and highest totals that these dice reach when none explodes."""
    faces = [(handful.lowest, handful.highest)]
    count, values = handful.count, faces
    for modifier in handful.modifiers:
        match modifier:
            case Select():
                count = modifier.kept(count)
            case Clamp():
                values = [(modifier.apply(low), modifier.apply(high)) for low, high in values]
            case Reroll(once, target) if _meets(values, target):
                fresh = faces if once else _outside(faces, target)
                values = list({*_outside(values, target), *fresh})
            case CountSuccesses(target):
                values = [(int(not _outside(values, target)), int(_meets(values, target)))]
    return count * min(low for low, _ in values), count * max(high for _, high in values)


def widest_span(handful: Handful) -> Span:
    """Totals that these dice never pass, even if they explode up to the limit on dice."""
    count, low, high = handful.count, handful.lowest, handful.highest
    for modifier in handful.modifiers:
        match modifier:
            case Explode():
                count = MAX_DICE
            case Select():
                count = modifier.kept(count)
            case Clamp():
                low, high = min(low, modifier.apply(low)), max(high, modifier.apply(high))
            case CountSuccesses():
                low, high = 0, 1
    return min(count * low, 0), max(count * high, 0)


def _meets(values: list[Span], target: Target) -> bool:
    return any(low <= target.high and target.low <= high for low, high in values)


def _outside(values: list[Span], target: Target) -> list[Span]:
    below = [(low, min(high, target.low - 1)) for low, high in values if low < target.low]
    above = [(max(low, target.high + 1), high) for low, high in values if high > target.high]
    return below + above


def span(part: Part | Sum, of_dice: Callable[[Handful], Span]) -> Span | None:
    """The lowest and highest values of a part, or None while it waits for a stat.

    Refuses a bad division or an unsafe value on the way, so that rolling never has to.
    """
    match part:
        case Handful():
            return of_dice(part)
        case Group():
            return span(part.inner, of_dice)
        case Negative():
            inner = span(part.inner, of_dice)
            return inner and (-inner[1], -inner[0])
        case Sum():
            total: Span | None = (0, 0)
            for sign, term in part.terms:
                total = _combine(total, "+" if sign > 0 else "-", span(term, of_dice), term)
            return total
        case Product():
            total = span(part.first, of_dice)
            for operator, factor in part.rest:
                if operator == "/" and holds_dice(factor):
                    raise mistakes.DIVISION_BY_DICE(column=factor.column)
                total = _combine(total, operator, span(factor, of_dice), factor)
            return total
        case _:
            return None if part.value is None else _safe(part.value, part.value, part)


def _combine(left: Span | None, operator: str, right: Span | None, part: Part) -> Span | None:
    if operator == "/" and right == (0, 0):
        raise mistakes.DIVISION_BY_ZERO(column=part.column, divisor=str(part))
    if left is None or right is None:
        return None
    corners = [ARITHMETIC[operator](a, b) for a in left for b in right]
    return _safe(min(corners), max(corners), part)


def _safe(low: int, high: int, part: Part) -> Span:
    if low < -MAX_TOTAL or high > MAX_TOTAL:
        raise mistakes.TOTAL_TOO_LARGE(column=part.column, limit=MAX_TOTAL)
    return low, high
