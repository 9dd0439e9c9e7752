"""The one fold. It never decides: each event sets something to its `after`.

An event whose type is not here only tells what happened, and changes no state.
"""

from collections.abc import Callable
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from rollbook.campaign.entry import Entry, Event
from rollbook.campaign.roll import Roll
from rollbook.campaign.sheet import Pool, Sheet
from rollbook.campaign.state import Call, Campaign, Combat, Dispute, Member, Seal

POOL_EVENTS = ("points_spent", "points_gained", "wounded", "healed", "rested", "pool_adjusted")
ROLL_EVENTS = ("rolled", "regraded", "resolved", "roll_changed")
COMBAT_EVENTS = ("combat_started", "combat_changed", "turn_passed", "combat_ended")

# Past this, the oldest waiting rolls leave the state. Commands still recall them from the ledger.
MOST_WAITING_ROLLS = 200

Step = Callable[[Campaign, Event], None]
_STEPS: dict[str, Step] = {}


def fold(campaign: Campaign, entry: Entry) -> None:
    for event in entry.events:
        if step := _STEPS.get(event["type"]):
            step(campaign, event)
    fold_envelope(campaign, entry)


def apply(campaign: Campaign, event: Event) -> None:
    if step := _STEPS.get(event["type"]):
        step(campaign, event)


def fold_envelope(campaign: Campaign, entry: Entry) -> None:
    """What an entry carries beside its events: seals, token hashes and a new member's name."""
    campaign.seq = entry.seq
    for member, seal in entry.header["seals"].items():
        campaign.seals[member] = Seal(seal, entry.parts["public"]["salt"])
    if (gm := entry.parts.get("gm")) and "tokens" in gm:
        campaign.tokens = campaign.tokens | {hash: id for id, hash in gm["tokens"].items()}
    if name := entry.parts.get("text", {}).get("text", {}).get("member_name"):
        for event in entry.find("member_joined"):
            _change_member(campaign, event["member"], name=name)


def roll_seq(event: Event) -> int:
    return int(event.get("entry") or event["after"]["seq"])


def _on(*types: str) -> Callable[[Step], Step]:
    def register(step: Step) -> Step:
        _STEPS.update(dict.fromkeys(types, step))
        return step

    return register


def _set(mapping: dict[Any, Any], key: Any, value: Any) -> dict[Any, Any]:
    changed = mapping.copy()
    if value is None:
        changed.pop(key, None)
    else:
        changed[key] = value
    return changed


@_on("campaign_created")
def _campaign_created(campaign: Campaign, event: Event) -> None:
    campaign.name, campaign.system = event["name"], event["system"]


@_on("key_changed")
def _key_changed(campaign: Campaign, event: Event) -> None:
    campaign.public_key = event["after"]


@_on("options_changed")
def _options_changed(campaign: Campaign, event: Event) -> None:
    campaign.options = event["after"]


@_on("member_joined")
def _member_joined(campaign: Campaign, event: Event) -> None:
    member = Member(event["member"], event["role"], invited=event.get("invited", False))
    campaign.members = _set(campaign.members, member.id, member)


@_on("token_replaced", "member_left")
def _token_revoked(campaign: Campaign, event: Event) -> None:
    member, removed = event["member"], event["type"] == "member_left"
    campaign.tokens = {hash: id for hash, id in campaign.tokens.items() if id != member}
    _change_member(campaign, member, removed=removed, invited=event.get("invited", False))


def _change_member(campaign: Campaign, id: str, **fields: Any) -> None:
    campaign.members = _set(campaign.members, id, replace(campaign.members[id], **fields))


@_on("session_started", "session_ended")
def _session_changed(campaign: Campaign, event: Event) -> None:
    campaign.sessions = event["session"]
    campaign.session = event["session"] if event["type"] == "session_started" else None
    for character in list(campaign.open):
        _close_roll(campaign, character)


@_on("time_passed")
def _time_passed(campaign: Campaign, event: Event) -> None:
    campaign.minute = event["after"]


@_on(*COMBAT_EVENTS)
def _combat_changed(campaign: Campaign, event: Event) -> None:
    campaign.combat = event["after"] and convert(event["after"], Combat)


@_on("character_created", "character_shown")
def _sheet_written(campaign: Campaign, event: Event) -> None:
    campaign.characters[event["character"]] = convert(event["after"], Sheet)


@_on("character_removed")
def _character_removed(campaign: Campaign, event: Event) -> None:
    campaign.characters.pop(event["character"], None)


@_on("character_hidden")
def _character_hidden(campaign: Campaign, event: Event) -> None:
    id = event["character"]
    campaign.characters[id] = sheet = replace(campaign.characters[id], hidden=True)
    campaign.seen = _set(campaign.seen, id, sheet.name)


@_on("character_seen")
def _character_seen(campaign: Campaign, event: Event) -> None:
    campaign.seen = _set(campaign.seen, event["character"], event["name"])


@_on("character_updated")
def _character_updated(campaign: Campaign, event: Event) -> None:
    sheet, section, after = (
        campaign.characters[event["character"]],
        event["section"],
        event["after"],
    )
    if section == "pools" and after is not None:
        old = sheet.pools.get(event["name"])
        after = convert(after | {"value": old.value if old else 0}, Pool)
    if "name" in event:
        after = _set(getattr(sheet, section), event["name"], after)
    campaign.characters[sheet.id] = replace(sheet, **{section: after})


@_on(*POOL_EVENTS)
def _pool_changed(campaign: Campaign, event: Event) -> None:
    sheet, name = campaign.characters[event["character"]], event["pool"]
    pool = replace(sheet.pools[name], value=event["after"])
    campaign.characters[sheet.id] = replace(sheet, pools={**sheet.pools, name: pool})


@_on("condition_changed")
def _condition_changed(campaign: Campaign, event: Event) -> None:
    sheet = campaign.characters[event["character"]]
    conditions = _set(sheet.conditions, event["condition"], event["after"] or None)
    campaign.characters[sheet.id] = replace(sheet, conditions=conditions)


@_on("effect_changed")
def _effect_changed(campaign: Campaign, event: Event) -> None:
    sheet = campaign.characters[event["character"]]
    effects = _set(sheet.effects, event["effect"], event["after"])
    campaign.characters[sheet.id] = replace(sheet, effects=effects)


@_on(*ROLL_EVENTS)
def _roll_written(campaign: Campaign, event: Event) -> None:
    if event["after"] is None:
        campaign.rolls.pop(event["entry"], None)
        campaign.open = {id: seq for id, seq in campaign.open.items() if seq != event["entry"]}
        return
    roll = convert(event["after"], Roll)
    if roll.character:
        was_open = campaign.open.get(roll.character) == roll.seq
        if event["type"] == "rolled" or event.get("open") or (was_open and roll.resolved):
            _close_roll(campaign, roll.character)
        if event.get("open"):
            campaign.open[roll.character] = roll.seq
    if roll.is_waiting or _is_open(campaign, roll):
        campaign.rolls[roll.seq] = roll
    else:
        campaign.rolls.pop(roll.seq, None)
    if len(campaign.rolls) > MOST_WAITING_ROLLS:
        _shelve_oldest(campaign, roll.audience.is_public)


@_on("roll_closed")
def _roll_closed(campaign: Campaign, event: Event) -> None:
    if campaign.open.get(event["character"]) == event["roll"]:
        _close_roll(campaign, event["character"])


def _is_open(campaign: Campaign, roll: Roll) -> bool:
    return campaign.open.get(roll.character or "") == roll.seq


def _close_roll(campaign: Campaign, character: str) -> None:
    roll = campaign.rolls.get(campaign.open.pop(character, 0))
    if roll and not roll.is_waiting:
        del campaign.rolls[roll.seq]


def _shelve_oldest(campaign: Campaign, public: bool) -> None:
    # Public and hidden rolls are counted apart, or a player could count the hidden ones.
    waiting = sorted(
        seq
        for seq, roll in campaign.rolls.items()
        if roll.audience.is_public == public and not _is_open(campaign, roll)
    )
    for seq in waiting[:-MOST_WAITING_ROLLS]:
        del campaign.rolls[seq]


@_on("called", "call_thrown", "call_cancelled")
def _call_changed(campaign: Campaign, event: Event) -> None:
    call = convert(event["after"], Call) if event["type"] == "called" else None
    campaign.calls = _set(campaign.calls, event["entry"], call)


@_on("contested", "dispute_closed")
def _dispute_changed(campaign: Campaign, event: Event) -> None:
    dispute = Dispute(event["entry"], event["by"]) if event["type"] == "contested" else None
    campaign.disputes = _set(campaign.disputes, event["dispute"], dispute)
