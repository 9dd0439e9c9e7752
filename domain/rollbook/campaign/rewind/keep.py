"""An entry that can no longer be decided as it was keeps its recorded differences."""

from collections import Counter

from msgspec import convert, to_builtins

from rollbook.campaign.character import Character, PoolEvent
from rollbook.campaign.entry import Event
from rollbook.campaign.fold import COMBAT_EVENTS, POOL_EVENTS, ROLL_EVENTS
from rollbook.campaign.sheet import OUT_OF_ACTION
from rollbook.campaign.state import Combat
from rollbook.campaign.table import Table


def keep_differences(table: Table, events: list[Event]) -> None:
    """Pools move by what they moved, within their bounds, and the rules follow from there.

    So what merely followed from a pool, such as falling at 0 health, is not copied.
    """
    campaign = table.campaign
    moved: Counter[tuple[str, str]] = Counter()
    causes: dict[tuple[str, str], PoolEvent] = {}
    unrelieved = _with_nothing_to_relieve(table, events)
    for event in events:
        type, id = event["type"], event.get("character")
        is_whole_sheet = type in ("character_created", "character_shown")
        if event.get("follows") or (id and id not in campaign.characters and not is_whole_sheet):
            continue
        if id in unrelieved and type in ("condition_changed", "effect_changed"):
            continue
        if type in POOL_EVENTS:
            moved[event["character"], event["pool"]] += event["after"] - event["before"]
            causes.setdefault((event["character"], event["pool"]), type)
        elif type == "condition_changed":
            by = event["after"] - event["before"]
            Character(table, event["character"]).owe(event["condition"], by)
        elif type == "effect_changed" and "count" in (event["after"] or event["before"] or ()):
            _keep_count(Character(table, event["character"]), event)
        elif type == "time_passed":
            table.announce(type, after=campaign.minute + event["after"] - event["before"])
        elif type == "options_changed":
            changed = {k: v for k, v in event["after"].items() if v != event["before"].get(k)}
            table.announce(type, after=campaign.options | changed)
        elif type in ("turn_passed", "combat_changed") and event["before"] and event["after"]:
            _keep_combat_change(table, event)
        elif _has_its_characters(table, event):
            table.record(event, None)
    for (id, pool), by in moved.items():
        if pool in campaign.characters[id].pools:
            Character(table, id).move(pool, by, causes[id, pool])
    for id in {event["character"] for event in events if event["type"] == "character_updated"}:
        for name in campaign.characters[id].pools if id in campaign.characters else ():
            Character(table, id).move(name, 0, "pool_adjusted")


def _with_nothing_to_relieve(table: Table, events: list[Event]) -> set[str]:
    """Those whose fallen state the entry replaced with another, and who are not in it here.

    First aid must not leave `stabilised` someone who was never dying.
    """
    return {
        sheet.id
        for event in events
        if event["type"] == "condition_changed" and not (event["after"] or event.get("follows"))
        if (sheet := table.campaign.characters.get(event["character"]))
        if event["condition"] in OUT_OF_ACTION and event["condition"] not in sheet.conditions
    }


def _keep_count(who: Character, event: Event) -> None:
    """An effect with a `count` is a tally, so it moves as a pool does."""
    before, after, now = event["before"] or {}, event["after"] or {}, who.effect(event["effect"])
    count = (now or {}).get("count", 0) + after.get("count", 0) - before.get("count", 0)
    who.set_effect(event["effect"], (after or before) | {"count": count} if count > 0 else None)


def _keep_combat_change(table: Table, event: Event) -> None:
    """Who joined, who left and whose turn it became. The rest of the order is this timeline's."""
    if (combat := table.campaign.combat) is None or not _has_its_characters(table, event):
        return
    before, after = convert(event["before"], Combat), convert(event["after"], Combat)
    order = [id for id in combat.order if id in after.order or id not in before.order]
    order += [id for id in after.order if id not in before.order and id not in order]
    ranks = {id: rank for id, rank in (after.ranks | combat.ranks).items() if id in order}
    order.sort(key=lambda id: ranks.get(id, []), reverse=True)
    turns = [after.turn] if event["type"] == "turn_passed" or after.turn != before.turn else []
    turn = next((id for id in (*turns, combat.turn, *order) if id in order), None)
    round = max(1, combat.round + after.round - before.round)
    kept = Combat(order, turn, round, ranks) if turn else None
    table.announce(event["type"], before=to_builtins(combat), after=to_builtins(kept))


def _has_its_characters(table: Table, event: Event) -> bool:
    after = event.get("after")
    if table.memory.past.partial or not after:
        return True
    if event["type"] in COMBAT_EVENTS:
        needed = after["order"]
    elif event["type"] in ROLL_EVENTS:
        needed = [after[role] for role in ("character", "target") if role in after]
    else:
        return True
    return all(id in table.campaign.characters for id in needed)
