"""The life of a roll: made, regraded by a spend, held while hidden, released."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from rollbook.campaign.character import Character
from rollbook.campaign.roll import Change, Roll
from rollbook.dice import rolling as notation
from rollbook.dice.formula import Formula

if TYPE_CHECKING:
    from rollbook.campaign.table import Table

# What the open roll's consequences really did, for a spend to take back. It is kept on the
# sheet and not on the roll, since a hidden character may roll in public.
_GAVE = "_gave"


class Weighed(Exception):
    """Stops a command whose odds are wanted, once its terms are known."""

    def __init__(self, roll: Roll) -> None:
        self.roll = roll


def edge(advantage: bool | None, disadvantage: bool | None) -> int:
    """Advantage and disadvantage cancel, and neither stacks."""
    return bool(advantage) - bool(disadvantage)


def keep_for(edge: int) -> notation.Keep | None:
    return None if edge == 0 else "higher" if edge > 0 else "lower"


def make(table: Table, roll: Roll) -> Roll:
    if table.weighing:
        raise Weighed(roll)
    kind, campaign = table.rules.roll_kind(roll), table.campaign
    roll = kind.grade(kind.throw(roll, table.dice))
    if roll.character and roll.visibility != "public":
        previous = campaign.rolls.get(campaign.open.get(roll.character, 0))
        if previous and previous.audience.is_public:
            table.announce("roll_closed", character=roll.character, roll=previous.seq)
        if kind.stays_open and not campaign.characters[roll.character].hidden:
            roll = roll.but(held=True)
    opens = {"open": True} if kind.stays_open and roll.character else {}
    table.record({"type": "rolled", "after": to_builtins(roll), **opens}, roll.audience)
    _follow_through(table, roll)
    return roll


def regrade(table: Table, roll: Roll) -> Roll:
    old = table.campaign.rolls[roll.seq]
    roll = table.rules.roll_kind(roll).grade(roll)
    write(table, "regraded", roll, before={"total": old.total, "outcome": old.outcome})
    if roll.outcome != old.outcome:
        _take_back(table, roll)
        _follow_through(table, roll)
    return roll


def release(table: Table, type: str, roll: Roll, **fields: Any) -> Roll:
    """Record a roll that is revealed or resolved, and apply what it held, once."""
    was_held, roll = roll.held, roll.but(held=False)
    write(table, type, roll, **fields)
    if was_held:
        for change in roll.changes:
            _land(table.character(change["character"]), change)
        _follow_through(table, roll)
    return roll


def write(table: Table, type: str, roll: Roll, **fields: Any) -> None:
    event = {"type": type, "entry": roll.seq, **fields, "after": to_builtins(roll)}
    table.record(event, roll.audience)


def given_by(table: Table, roll: Roll) -> dict[str, Any]:
    gave = table.character(roll.character).effect(_GAVE)
    return gave if gave and gave["roll"] == roll.seq else {}


def _follow_through(table: Table, roll: Roll) -> None:
    if roll.held or roll.character is None:
        return
    who = table.character(roll.character)
    before = who.sheet
    table.rules.roll_kind(roll).consequences(table, roll)
    if who.sheet is before or table.campaign.open.get(who.id) != roll.seq:
        return
    after = who.sheet
    pools = {name: pool.value - before.pools[name].value for name, pool in after.pools.items()}
    conditions = {
        name: after.conditions.get(name, 0) - before.conditions.get(name, 0)
        for name in after.conditions | before.conditions
    }
    gave: dict[str, Any] = {"roll": roll.seq}
    for section, changes in (("pools", pools), ("conditions", conditions)):
        if changed := {name: by for name, by in changes.items() if by}:
            gave[section] = changed
    who.set_effect(_GAVE, gave)


def _take_back(table: Table, roll: Roll) -> None:
    if not (gave := given_by(table, roll)):
        return
    who = table.character(roll.character)
    for pool, by in sorted(gave.get("pools", {}).items()):
        if pool in who.sheet.pools:
            who.move(pool, -by, "pool_adjusted")
    for condition, by in sorted(gave.get("conditions", {}).items()):
        who.owe(condition, -by)
    who.set_effect(_GAVE, None)


def amount(table: Table, who: Character, formula: Formula, role: str, edge: int) -> int:
    rolled = notation.roll(formula, table.dice, role, keep_for(edge))
    details: dict[str, Any] = {"dropped": list(rolled.dropped)} if rolled.dropped else {}
    if rolled.capped:
        details["capped"] = True
    table.tell(
        "amount_rolled",
        character=who.id,
        role=role,
        formula=formula.text,
        total=rolled.total,
        **details,
    )
    return rolled.total


def land_rolled(table: Table, who: Character, pool: str, amount: int, how: str) -> None:
    """Apply an amount that dice decided. Hidden dice must not show on a sheet that others read."""
    change = Change(character=who.id, pool=pool, amount=max(0, amount), how=how)
    if table.audience.is_public or who.sheet.hidden:
        _land(who, change)
    else:
        table.held.append(change)


def hold_changes(table: Table) -> None:
    visibility, reader = table.audience
    held = Roll(table.seq, table.command.type, changes=table.held, held=True)
    write(table, "roll_changed", held.but(visibility=visibility, reader=reader))
    table.held = []


def _land(who: Character, change: Change) -> None:
    pool, amount = change["pool"], change["amount"]
    if pool not in who.sheet.pools:
        return
    if change["how"] == "wounded":
        who.table.system.wound(who, pool, amount)
    else:
        who.heal(pool, amount, "rested" if change["how"] == "rested" else "healed")
