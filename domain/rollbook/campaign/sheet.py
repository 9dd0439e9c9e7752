"""The one character sheet that every rule system shares."""

from typing import Any

from msgspec import Struct

MOST_POINTS = 1_000_000

# Conditions that stop a character from acting.
OUT_OF_ACTION = ("dead", "dying", "stabilised", "catatonic", "down")


class Pool(Struct, frozen=True, omit_defaults=True):
    value: int
    max: int | None = None
    recover: dict[str, Any] = {}
    derived: bool = False  # the maximum is the system's, and follows the sheet

    @property
    def ceiling(self) -> int:
        return MOST_POINTS if self.max is None else self.max

    @property
    def missing(self) -> int:
        return self.ceiling - self.value


class Sheet(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    owner: str | None = None
    hidden: bool = False
    archived: bool = False
    stats: dict[str, int] = {}
    derived: list[str] = []  # the stats that were not given, and follow the sheet
    skills: dict[str, Any] = {}
    weapons: dict[str, dict[str, Any]] = {}
    pools: dict[str, Pool] = {}
    conditions: dict[str, int] = {}  # a count, since some are owed several times
    effects: dict[str, dict[str, Any]] = {}  # a name that starts with _ is not shown

    @property
    def out_of_action(self) -> str | None:
        return next((name for name in OUT_OF_ACTION if name in self.conditions), None)
