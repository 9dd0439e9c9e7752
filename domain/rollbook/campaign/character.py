"""A character at the table: what rules read on a sheet, and the changes they may make to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from rollbook.campaign.entry import Event
from rollbook.campaign.reasons import NOT_ENOUGH, OUT_OF_ACTION, unknown
from rollbook.campaign.roll import Term
from rollbook.campaign.sheet import Pool, Sheet
from rollbook.dice.formula import Formula
from rollbook.dice.notation import parse

if TYPE_CHECKING:
    from rollbook.campaign.table import Table

PoolEvent = Literal["points_spent", "points_gained", "wounded", "healed", "rested", "pool_adjusted"]


class Character:
    """Always reads the sheet as it now stands. Each change is an event, and none can overflow."""

    __slots__ = ("id", "table")

    def __init__(self, table: Table, id: str) -> None:
        self.table = table
        self.id = id

    @property
    def sheet(self) -> Sheet:
        return self.table.campaign.characters[self.id]

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def in_combat(self) -> bool:
        combat = self.table.campaign.combat
        return combat is not None and self.id in combat.order

    @property
    def belongs_to_a_player(self) -> bool:
        owner = self.table.campaign.members.get(self.sheet.owner or "")
        return owner is not None and owner.role == "player"

    @property
    def moved_by(self) -> str | None:
        """The command being decided. None while a rewind copies an old entry's differences."""
        return self.table.command.type if hasattr(self.table, "command") else None

    def stat(self, name: str) -> Term:
        return self._term("stats", name, _named("stat", name, self.sheet.stats))

    def skill(self, name: str) -> Term:
        return self._term("skills", name, _named("skill", name, self.sheet.skills))

    def score(self, name: str) -> Term:
        """What `@name` reads: a stat, or else a skill that is a number."""
        is_skill = name not in self.sheet.stats and isinstance(self.sheet.skills.get(name), int)
        return self.skill(name) if is_skill else self.stat(name)

    def points_left(self, pool: str) -> Term:
        return self._term("pools", pool, self.pool(pool).value)

    def effect_term(self, effect: str, value: int) -> Term:
        return self._term("effects", effect, value)

    def _term(self, kind: str, name: str, value: int) -> Term:
        return {"kind": kind, "name": name, "value": value, "character": self.id}

    def rank(self, skill: str) -> str:
        return str(_named("skill", skill, self.sheet.skills))

    def weapon(self, name: str) -> dict[str, Any]:
        return dict(_named("weapon", name, self.sheet.weapons))

    def pool(self, name: str) -> Pool:
        pool: Pool = _named("pool", name, self.sheet.pools)
        return pool

    def formula(self, text: str) -> Formula:
        """The formula with this character's `@stats` filled in. Rolling it cannot fail."""
        formula = parse(text)
        if not formula.stats:
            return formula
        return formula.bind({name: self.score(name)["value"] for name in formula.stats})

    def roll_damage(self, weapon: str) -> int | None:
        """Roll a weapon's damage as the sheet now gives it. None if it has none."""
        if (damage := self.weapon(weapon).get("damage")) is None:
            return None
        formula = self.formula(damage)
        edge = formula.advantage - formula.disadvantage
        return self.table.roll_amount(self, formula, "damage", edge)

    def has(self, condition: str) -> bool:
        return condition in self.sheet.conditions

    def effect(self, name: str) -> dict[str, Any] | None:
        return self.sheet.effects.get(name)

    def must_be_able(self) -> None:
        if (condition := self.sheet.out_of_action) and not self.table.weighing:
            raise OUT_OF_ACTION(name=self.name, condition=self.table.rules.word(condition))

    def spend(self, pool: str, amount: int) -> None:
        """Pay in full, or refuse."""
        left = max(0, self.pool(pool).value - self.table.system.floor(pool, self.table.options))
        if amount > left:
            raise NOT_ENOUGH(needs=amount, pool=pool, has=left)
        self.lose(pool, amount, "points_spent")

    def gain(self, pool: str, amount: int, event: PoolEvent = "points_gained") -> int:
        """Add up to the maximum, and return what was really added."""
        return self.move(pool, amount, event)

    def lose(self, pool: str, amount: int, event: PoolEvent = "points_spent") -> int:
        """Take down to the floor, and return what was really taken."""
        return -self.move(pool, -amount, event)

    def heal(self, pool: str, amount: int, event: PoolEvent = "healed") -> None:
        if not self.has("dead"):
            self.gain(pool, amount, event)

    def move(self, name: str, by: int, event: PoolEvent) -> int:
        pool = self.pool(name)
        floor = min(pool.value, self.table.system.floor(name, self.table.options))
        after = max(floor, min(pool.ceiling, pool.value + by))
        if after != pool.value:
            self.record(event, pool=name, before=pool.value, after=after)
            self.follow_pool(name, pool)
        return after - pool.value

    def follow_pool(self, name: str, before: Pool | None) -> None:
        table, was_following = self.table, self.table.following
        table.following = True
        table.system.pool_changed(self, name, before)
        table.following = was_following

    def set_condition(self, condition: str, present: bool) -> None:
        if present != self.has(condition):
            self.owe(condition, 1 if present else -self.sheet.conditions[condition])

    def owe(self, condition: str, times: int) -> None:
        """Count a condition up or down. It shows while its count is above 0."""
        before = self.sheet.conditions.get(condition, 0)
        after = max(0, before + times)
        if condition not in self.table.system.owed_conditions:
            after = min(after, 1)
        if after != before:
            self.record("condition_changed", condition=condition, before=before, after=after)

    def set_effect(self, name: str, data: dict[str, Any] | None) -> None:
        """Keep something for a later command, or with None drop it."""
        if data != (before := self.effect(name)):
            self.record("effect_changed", effect=name, before=before, after=data)

    def record(self, type: str, **fields: Any) -> None:
        event: Event = {"type": type, "character": self.id, **fields}
        if self.table.following:
            event["follows"] = True
        self.table.record_on(self.sheet, event)


def _named(kind: str, name: str, section: dict[str, Any]) -> Any:
    if name not in section:
        raise unknown(kind, name, section)
    return section[name]
