"""Exact arithmetic on chances, where each step is paid for before it is taken."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import lcm
from typing import TypeVar

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)

# The chance of an outcome is its weight over the sum of all weights.
Weights = dict[A, int]

# A step is one pair of outcomes combined. Counting steps and not seconds gives every machine
# the same answer.
MAX_STEPS = 3_000_000


class TooCostly(Exception):
    """The next operation would take more steps than are left."""


class Budget:
    def __init__(self) -> None:
        self.steps = MAX_STEPS

    def require(self, steps: int) -> None:
        if steps > self.steps:
            raise TooCostly

    def spend(self, steps: int, bits: int = 0) -> None:
        """Pays for some steps, which are dearer on weights that are many `bits` long."""
        steps += steps * (bits * (bits + 1_000)) // 1_000_000
        self.require(steps)
        self.steps -= steps

    def apply(self, weights: Weights[A], change: Callable[[A], B], steps: int = 3) -> Weights[B]:
        """What becomes of each outcome."""
        self.spend(steps * len(weights))
        result: Weights[B] = defaultdict(int)
        for outcome, weight in weights.items():
            result[change(outcome)] += weight
        return result

    def combine(
        self, left: Weights[A], right: Weights[A], join: Callable[[A, A], A], steps: int = 1
    ) -> Weights[A]:
        """Two independent outcomes joined into one, at so many `steps` a pair."""
        self.spend(10 + steps * (len(left) + 1) * (len(right) + 1), bits(left) + bits(right))
        result: Weights[A] = defaultdict(int)
        for a, weight_of_a in left.items():
            for b, weight_of_b in right.items():
                result[join(a, b)] += weight_of_a * weight_of_b
        return result

    def mix(self, cases: Sequence[tuple[int, Weights[A]]]) -> Weights[A]:
        """One of several cases, each with a weight of its own."""
        possible = [(share, case, sum(case.values())) for share, case in cases if share and case]
        common = lcm(*{total for _, _, total in possible})
        self.spend(sum(5 + 2 * len(case) for _, case, _ in possible), common.bit_length())
        result: Weights[A] = defaultdict(int)
        for share, case, total in possible:
            scale = share * (common // total)
            for outcome, weight in case.items():
                result[outcome] += scale * weight
        return result


def bits(weights: Weights[A]) -> int:
    return sum(weights.values()).bit_length()
