"""The parts that a formula is made of. `str(part)` is its tidy spelling."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import add, floordiv, mul, sub
from typing import Literal

MAX_CHARACTERS = 500
MAX_LEVELS = 20
MAX_DICE = 1_000
MAX_NUMBER = 1_000_000
MAX_TOTAL = 2**53 - 1  # The largest integer that every JSON reader keeps exact.

ARITHMETIC: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "/": floordiv}


@dataclass(frozen=True, slots=True)
class Target:
    """The values that a modifier is about, from `low` to `high`, as in `>=7`."""

    spelling: str
    low: int
    high: int

    @classmethod
    def of(cls, comparison: str, number: int) -> "Target":
        low, high = {
            "=": (number, number),
            "<": (-MAX_TOTAL, number - 1),
            "<=": (-MAX_TOTAL, number),
            ">": (number + 1, MAX_TOTAL),
            ">=": (number, MAX_TOTAL),
        }[comparison]
        return cls(f"{comparison}{number}", low, high)

    def __contains__(self, value: int) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True, slots=True)
class Select:
    """Keep or drop the highest or the lowest dice."""

    name: Literal["kh", "kl", "dh", "dl"]
    count: int

    @property
    def keeps_highest(self) -> bool:
        return self.name in ("kh", "dl")

    def kept(self, among: int) -> int:
        return min(self.count, among) if self.name[0] == "k" else max(among - self.count, 0)

    def __str__(self) -> str:
        return f"{self.name}{self.count}"


@dataclass(frozen=True, slots=True)
class Explode:
    def __str__(self) -> str:
        return "!"


@dataclass(frozen=True, slots=True)
class Reroll:
    once: bool
    target: Target

    def __str__(self) -> str:
        return ("ro" if self.once else "rr") + self.target.spelling.removeprefix("=")


@dataclass(frozen=True, slots=True)
class Clamp:
    name: Literal["min", "max"]
    bound: int

    def apply(self, value: int) -> int:
        return max(value, self.bound) if self.name == "min" else min(value, self.bound)

    def __str__(self) -> str:
        return f"{self.name}{self.bound}"


@dataclass(frozen=True, slots=True)
class CountSuccesses:
    target: Target

    def apply(self, value: int) -> int:
        return int(value in self.target)

    def __str__(self) -> str:
        return f"cs{self.target.spelling}"


Modifier = Select | Explode | Reroll | Clamp | CountSuccesses


@dataclass(frozen=True, slots=True, kw_only=True)
class _Placed:
    column: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Number(_Placed):
    value: int
    labels: str = ""

    def __str__(self) -> str:
        return f"{self.value}{self.labels}"


@dataclass(frozen=True, slots=True)
class Stat(_Placed):
    """An `@stat`. It has a value once the formula is bound to a sheet."""

    name: str
    key: str
    value: int | None = None
    labels: str = ""

    def __str__(self) -> str:
        return f"@{self.name}{self.labels}"


@dataclass(frozen=True, slots=True)
class Handful(_Placed):
    """Dice of one kind thrown together, as in `4d6kh3`. `shape` is what follows the `d`."""

    count: int
    shape: str
    sides: int
    lowest: int
    modifiers: tuple[Modifier, ...] = ()
    labels: str = ""

    @property
    def highest(self) -> int:
        return self.lowest + self.sides - 1

    def __str__(self) -> str:
        return f"{self.count}d{self.shape}{''.join(map(str, self.modifiers))}{self.labels}"


@dataclass(frozen=True, slots=True)
class Group(_Placed):
    inner: "Sum"
    labels: str = ""

    def __str__(self) -> str:
        return f"({self.inner}){self.labels}"


@dataclass(frozen=True, slots=True)
class Negative(_Placed):
    """A signed factor, as in `2*-3`. The sign of a whole term is held by its sum."""

    inner: "Part"

    def __str__(self) -> str:
        return f"-{self.inner}"


@dataclass(frozen=True, slots=True)
class Product(_Placed):
    """Factors from left to right, each after its `*` or `/`."""

    first: "Part"
    rest: tuple[tuple[str, "Part"], ...]

    def __str__(self) -> str:
        return f"{self.first}{''.join(f'{operator}{part}' for operator, part in self.rest)}"


@dataclass(frozen=True, slots=True)
class Sum:
    """Terms, each after its sign: 1 or -1."""

    terms: tuple[tuple[int, "Part"], ...]

    def __str__(self) -> str:
        signed = (f"{'+' if sign > 0 else '-'}{part}" for sign, part in self.terms)
        return "".join(signed).removeprefix("+")


Operand = Number | Stat | Handful | Group
Part = Operand | Negative | Product


def leaves(part: Part | Sum) -> Iterator[Number | Stat | Handful]:
    """Every number, stat and handful of dice in a part, from left to right."""
    match part:
        case Group() | Negative():
            yield from leaves(part.inner)
        case Product():
            yield from leaves(part.first)
            for _, factor in part.rest:
                yield from leaves(factor)
        case Sum():
            for _, term in part.terms:
                yield from leaves(term)
        case _:
            yield part


def holds_dice(part: Part) -> bool:
    return any(isinstance(leaf, Handful) for leaf in leaves(part))


def value_of(leaf: Number | Stat) -> int:
    if leaf.value is None:
        raise LookupError(f"{leaf} has no value: bind the formula first")
    return leaf.value
