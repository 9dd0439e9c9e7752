"""Record, as an amendment's events, how the other timeline differs from the real one."""

from msgspec import to_builtins

from rollbook.campaign.audience import PUBLIC, Audience
from rollbook.campaign.difference import rewrite_sheet, show_if_unhidden
from rollbook.campaign.rewind.timeline import Timeline
from rollbook.campaign.rewind.window import Version
from rollbook.campaign.roll import Roll


def record_differences(timeline: Timeline) -> None:
    timeline.table.tell("amended", entry=timeline.amendment.target)
    for seq, version in timeline.versions.items():
        _record_version(timeline, seq, version)
    _record_statuses(timeline)
    _record_state(timeline)
    _record_wounds(timeline)
    _record_rolls(timeline)
    _record_calls(timeline)
    _record_affected(timeline)


def _readers(timeline: Timeline, seq: int, audience: Audience) -> Audience | None:
    """Who may be told about an entry. A secret part may be revealed: it gets only its own."""
    audience = timeline.window.audience_now(seq, audience)
    is_its_own = seq in (timeline.subject, timeline.amendment.target) or seq in timeline.versions
    return audience if audience.is_public or is_its_own else None


def _record_version(timeline: Timeline, seq: int, version: Version) -> None:
    """One event for each part, told to those who would have read that part."""
    body = "public" if version.audience.is_public else "secret"
    readers = {"public": PUBLIC, "secret": _readers(timeline, seq, version.audience), "gm": None}
    for part, audience in readers.items():
        event = {"type": "replayed", "entry": seq, "part": part}
        event["events"] = version.parts.get(part, [])
        if part == body:
            event |= {"dice": version.dice, "dropped": version.dropped}
            event |= version.audience._asdict()
        if part == body or event["events"]:
            timeline.table.record(event, audience)


def _record_statuses(timeline: Timeline) -> None:
    table = timeline.table
    for seq, (status, by, audience) in timeline.statuses.items():
        before = timeline.window.statuses.get(seq, ("standing", None))
        if (status, by) != before:
            event = {"type": "struck", "entry": seq, "before": before[0], "after": status, "by": by}
            goes_with_it = by == table.seq and audience == table.audience
            table.record(event, audience if goes_with_it else _readers(timeline, seq, audience))


def _record_state(timeline: Timeline) -> None:
    table, then = timeline.table, timeline.campaign
    now = table.campaign
    for type, before, after in (
        ("options_changed", now.options, then.options),
        ("time_passed", now.minute, then.minute),
        ("combat_changed", to_builtins(now.combat), to_builtins(then.combat)),
    ):
        if before != after:
            table.announce(type, before=before, after=after)
    for id in sorted(now.characters.keys() | then.characters.keys()):
        sheet = then.characters.get(id)
        if sheet != now.characters.get(id):
            rewrite_sheet(table, id, sheet)
            show_if_unhidden(table, id, sheet is None or sheet.hidden)
    table.named = {id: name for id, name in table.named.items() if id in now.characters}


def _record_wounds(timeline: Timeline) -> None:
    table = timeline.table
    for seq, id, events, was_hidden in timeline.wounds:
        event = {"type": "replayed", "entry": seq, "character": id, "wounds": events}
        table.record(event, None if was_hidden else PUBLIC)


def _record_rolls(timeline: Timeline) -> None:
    table, then = timeline.table, timeline.campaign
    now = table.campaign
    for character, seq in sorted(now.open.items()):
        if then.open.get(character) != seq:
            event = {"type": "roll_closed", "character": character, "roll": seq}
            table.record(event, _readers(timeline, seq, now.rolls[seq].audience))
    reopened = set(then.open.values()) - set(now.open.values())
    live = then.rolls.keys() | now.rolls.keys() | {timeline.subject}
    for seq in sorted(timeline.rolls_that_differ() | reopened):
        before, after = timeline.real_roll(seq), timeline.roll(seq)
        # A closed roll stands as played: only what a later command could act on is rewritten.
        if seq in live or _standing(before) != _standing(after):
            audience = (after or before or Roll(seq, "")).audience
            event = {"type": "roll_changed", "entry": seq, "after": to_builtins(after)}
            if before and after and before.audience.is_public and not audience.is_public:
                table.record(event | {"after": None}, PUBLIC)  # to the players, it is gone
            table.record(
                event | {"open": seq in then.open.values()}, _readers(timeline, seq, audience)
            )


def _standing(roll: Roll | None) -> object:
    """What a later command may ask of a closed roll."""
    return roll and (roll.outcome, roll.resolved, roll.held, roll.facts, roll.visibility)


def _record_calls(timeline: Timeline) -> None:
    table, then = timeline.table, timeline.campaign
    for seq in sorted(table.campaign.calls.keys() | then.calls.keys()):
        before, after = table.campaign.calls.get(seq), then.calls.get(seq)
        if before != after and (call := after or before):
            event = {"type": "called" if after else "call_cancelled", "entry": seq}
            event["after"] = to_builtins(after)
            if before and after and before.audience.is_public and not after.audience.is_public:
                table.announce("call_cancelled", entry=seq, after=None)  # as players see it
            table.record(event, _readers(timeline, seq, call.audience))


def _record_affected(timeline: Timeline) -> None:
    table = timeline.table
    for seq, audience, why in timeline.affected:
        is_shown = timeline.window.audience_now(seq, audience).is_public or seq in timeline.versions
        table.record({"type": "affected", "seq": seq, **why}, table.audience if is_shown else None)
