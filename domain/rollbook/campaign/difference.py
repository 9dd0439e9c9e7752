"""The events that turn one sheet into another."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from rollbook.campaign.audience import PUBLIC
from rollbook.campaign.character import Character
from rollbook.campaign.sheet import Sheet
from rollbook.campaign.table import Table


def rewrite_sheet(table: Table, id: str, after: Sheet | None) -> None:
    """Record the difference and nothing else: no rule follows from it."""
    before = table.campaign.characters.get(id)
    if after is None:
        if before is not None:
            table.record_on(before, {"type": "character_removed", "character": id})
        return
    if before is None:
        event = {"type": "character_created", "character": id, "after": to_builtins(after)}
        table.record_on(after, event)
        return
    who = Character(table, id)
    if after.hidden and not before.hidden:
        who.record("character_hidden")
    for section in ("name", "owner", "archived", "derived"):
        _update(who, getattr(before, section), getattr(after, section), section=section)
    for section in ("stats", "skills", "weapons"):
        for name, old, new in _lines(getattr(before, section), getattr(after, section)):
            _update(who, old, new, section=section, name=name)
    for name, old, new in _lines(before.pools, after.pools):
        _update(who, _shape(old), _shape(new), section="pools", name=name)
        if new and (value := who.pool(name).value) != new.value:
            who.record("pool_adjusted", pool=name, before=value, after=new.value)
    for name, old, new in _lines(before.conditions, after.conditions):
        who.record("condition_changed", condition=name, before=old or 0, after=new or 0)
    for name, _, new in _lines(before.effects, after.effects):
        who.set_effect(name, new)


def show_if_unhidden(table: Table, id: str, hidden: bool) -> None:
    """Comes last, so that the table is shown the finished sheet and nothing of the old one."""
    sheet = table.campaign.characters.get(id)
    if sheet and sheet.hidden and not hidden:
        shown = to_builtins(replace(sheet, hidden=False))
        table.record({"type": "character_shown", "character": id, "after": shown}, PUBLIC)


def _lines(before: dict[str, Any], after: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    names = sorted(before.keys() | after.keys())
    return [(n, before.get(n), after.get(n)) for n in names if before.get(n) != after.get(n)]


def _shape(pool: Any) -> dict[str, Any] | None:
    if pool is None:
        return None
    return {"max": None} | {k: v for k, v in to_builtins(pool).items() if k != "value"}


def _update(who: Character, before: Any, after: Any, **where: str) -> None:
    if before != after:
        who.record("character_updated", **where, before=before, after=after)
