"""A roll: its terms, its faces and its grade."""

from operator import itemgetter
from typing import Any, Literal, NotRequired, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from rollbook.campaign.audience import Audience, Visibility

Outcome = Literal["critical_failure", "failure", "success", "critical_success"]

# Worst to best.
OUTCOMES: tuple[Outcome, ...] = ("critical_failure", "failure", "success", "critical_success")


class Term(TypedDict):
    """One number in a sum. When it comes from a sheet, `kind` is the section and `name` the key."""

    kind: str  # stats, skills, pools, effects, spend, modifier, given, dice or number
    name: str
    value: int
    character: NotRequired[str]


class Change(TypedDict):
    """A rolled amount that waits, hidden, to land on a sheet."""

    character: str
    pool: str
    amount: int
    how: str  # wounded, healed or rested


def given(name: str, value: int, kind: str = "given") -> Term:
    """A term that comes from the command or from the rules, not from a sheet."""
    return {"kind": kind, "name": name, "value": value}


def modifier(value: int) -> list[Term]:
    return [given("modifier", value, "modifier")] if value else []


_value = itemgetter("value")


def total_of(terms: list[Term]) -> int:
    return sum(map(_value, terms))


class Roll(Struct, frozen=True, omit_defaults=True):
    seq: int
    kind: str  # the type of the command that made it
    character: str | None = None
    target: str | None = None  # set on an attack
    terms: list[Term] = []  # added to the dice
    against_terms: list[Term] = []
    facts: dict[str, Any] = {}  # whatever else the system needs to grade and resolve it
    faces: list[int] = []
    dropped: list[int] = []  # positions among the entry's dice
    capped: bool = False
    total: int = 0
    outcome: Outcome | None = None
    margin: int | None = None
    resolved: bool = False
    awaits: str | None = None  # what must happen before it can be resolved
    held: bool = False  # its consequences wait for the GM's reveal or resolve
    changes: list[Change] = []
    visibility: Visibility = "public"
    reader: str | None = None

    @property
    def audience(self) -> Audience:
        return Audience(self.visibility, self.reader)

    @property
    def against(self) -> int | None:
        return total_of(self.against_terms) if self.against_terms else None

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("success", "critical_success")

    @property
    def is_unresolved_hit(self) -> bool:
        return self.target is not None and self.succeeded and not self.resolved

    @property
    def is_waiting(self) -> bool:
        return self.held or self.awaits is not None or self.is_unresolved_hit

    def but(self, **fields: Any) -> "Roll":
        return replace(self, **fields)

    def knowing(self, **facts: Any) -> "Roll":
        return replace(self, facts=self.facts | facts)


def by_margin(margin: int) -> Outcome:
    """Reaching the mark succeeds, and ten points either way is critical."""
    if margin >= 0:
        return "critical_success" if margin >= 10 else "success"
    return "critical_failure" if margin <= -10 else "failure"
