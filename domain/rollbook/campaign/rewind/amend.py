"""Retract or correct an entry: record how the other timeline differs from this one."""

import msgspec
from msgspec import to_builtins

from rollbook.campaign.audience import PUBLIC, Audience
from rollbook.campaign.difference import rewrite_sheet, show_if_unhidden
from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.reasons import INVALID
from rollbook.campaign.rewind.timeline import Timeline
from rollbook.campaign.rewind.window import FURTHEST_BACK, TOO_FAR_BACK, Amendment, Version, Window
from rollbook.campaign.roll import Roll
from rollbook.campaign.table import OTHER_VISIBILITY, Table
from rollbook.language import Phrase
from rollbook.refusal import Reason

ALREADY_RETRACTED = Reason(
    409, "already_retracted", "entry {seq} is already retracted", "l’entrée {seq} est déjà annulée"
)
NEVER_REWOUND = Reason(
    409,
    "never_rewound",
    "entry {seq} ({type}) cannot be undone this way: only game state is rewound",
    "l’entrée {seq} ({type}) ne peut pas être défaite ainsi : seul l’état du jeu "
    "revient en arrière",
)
CHARACTER_USED = Reason(
    409,
    "character_used",
    "{name} has been used since, in entry {seq}: archive the character instead",
    "{name} a servi depuis, à l’entrée {seq} : archivez plutôt ce personnage",
)
_NOT_IN_PLACE = Phrase(
    "cannot take the place of that entry", "ne peut pas prendre la place de cette entrée"
)


def amend(table: Table, seq: int, command: Json | None) -> None:
    entry, audience = table.read(seq)
    table.fix_audience(audience)
    _check_amendable(table, entry, command)
    window = Window(table.memory.past, seq, table.campaign.seq)
    table.peeked |= window.has_hidden
    timeline = Timeline(table, window, Amendment(table.seq, seq, command, table.system.version, {}))
    _check_no_character_is_lost(timeline)
    timeline.play()

    if command and seq in timeline.versions:
        table.audience = window.audience_now(seq, timeline.versions[seq].audience)
    table.tell("amended", entry=seq)
    for replayed, version in timeline.versions.items():
        _record_version(timeline, replayed, version)
    _record_statuses(timeline)
    _record_state(timeline)
    _record_rolls(timeline)
    _record_calls(timeline)
    for affected in timeline.affected:
        is_public = window.audience_now(affected.seq, affected.audience).is_public
        shown = is_public or affected.seq in timeline.versions
        event = {"type": "affected", "seq": affected.seq, **affected.why}
        table.record(event, table.audience if shown else None)


def _check_amendable(table: Table, entry: Entry, command: Json | None) -> None:
    kind, is_amendment = table.rules.kinds.get(entry.type or ""), any(entry.find("amended"))
    if not (kind and kind.is_play) and (command or not is_amendment):
        raise NEVER_REWOUND(seq=entry.seq, type=entry.type)
    if (distance := table.campaign.seq - entry.seq) > FURTHEST_BACK:
        raise TOO_FAR_BACK(distance=distance, most=FURTHEST_BACK)
    if table.memory.fate(entry.seq).struck == "retracted":
        raise ALREADY_RETRACTED(seq=entry.seq)
    if entry.type == "call" and entry.seq not in table.campaign.calls:
        raise NEVER_REWOUND(seq=entry.seq, type=Phrase("a thrown call", "un jet déjà lancé"))
    if command is None:
        return
    throws_another = command["type"] == "throw" and command["call"] != entry.command.get("call")
    if throws_another or not table.rules.parse(command).is_play:
        raise INVALID(field="command", problem=_NOT_IN_PLACE)
    if command.get("visibility") not in (None, entry.audience.visibility):
        raise OTHER_VISIBILITY(seq=entry.seq, visibility=entry.audience.visibility)


def _check_no_character_is_lost(timeline: Timeline) -> None:
    """A character that the other timeline never creates must not have been used in this one."""
    seq, standing, past = timeline.subject, timeline.standing, timeline.past
    entry = next(past.entries(seq - 1, seq))
    commands = [each.command for each in timeline.window.amendments.values() if each.target == seq]
    ever = {_created_by(command) for command in (entry.command, *commands)}
    correction = standing.corrections.get(seq)
    if seq not in standing.retracted:
        ever.discard(_created_by(correction.command if correction else entry.command))
    lost = {id for id in timeline.table.campaign.characters if id in ever}
    for later in past.entries(seq, timeline.window.head) if lost else ():
        is_its_own = timeline.window.subject(later.seq) == seq
        if later.seq in standing.retracted or is_its_own or later.type == "set_options":
            continue
        if later.seq not in timeline.window.amendments or later.command.get("command"):
            for id in sorted(lost & later.cast.keys()):
                raise CHARACTER_USED(name=later.cast[id], seq=later.seq)


def _created_by(command: Json | None) -> str | None:
    return command["id"] if command and command["type"] == "create_character" else None


def _readers(timeline: Timeline, seq: int, audience: Audience) -> Audience | None:
    """Who may be told about an entry. A secret part may be revealed: it gets only its own."""
    audience = timeline.window.audience_now(seq, audience)
    is_its_own = seq in (timeline.subject, timeline.amendment.target) or seq in timeline.versions
    return audience if audience.is_public or is_its_own else None


def _record_version(timeline: Timeline, seq: int, version: Version) -> None:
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


def _record_rolls(timeline: Timeline) -> None:
    table, then = timeline.table, timeline.campaign
    now = table.campaign
    for character, seq in sorted(now.open.items()):
        if then.open.get(character) != seq:
            event = {"type": "roll_closed", "character": character, "roll": seq}
            table.record(event, _readers(timeline, seq, now.rolls[seq].audience))
    reopened = set(then.open.values()) - set(now.open.values())
    live = then.rolls.keys() | now.rolls.keys() | {timeline.subject}
    for seq in sorted(timeline.real_rolls.keys() | timeline.rolls.keys() | reopened):
        if timeline.real_rolls.get(seq) == timeline.rolls.get(seq) and seq not in reopened:
            continue
        real = timeline.real_rolls.get(seq)
        before = msgspec.json.decode(real, type=Roll) if real else timeline.earlier.roll(seq)
        after = timeline.roll(seq)
        # A closed roll stands as played: only what a later command could act on is rewritten.
        if seq in live or _fate(before) != _fate(after):
            audience = (after or before or Roll(seq, "")).audience
            event = {"type": "roll_changed", "entry": seq, "after": to_builtins(after)}
            if before and after and before.audience.is_public and not audience.is_public:
                table.record(event | {"after": None}, PUBLIC)
            table.record(event | {"open": seq in reopened}, _readers(timeline, seq, audience))


def _fate(roll: Roll | None) -> object:
    return roll and (roll.outcome, roll.resolved, roll.held, roll.facts, roll.visibility)


def _record_calls(timeline: Timeline) -> None:
    table, then = timeline.table, timeline.campaign
    for seq in sorted(table.campaign.calls.keys() | then.calls.keys()):
        before, after = table.campaign.calls.get(seq), then.calls.get(seq)
        if before != after and (call := after or before):
            event = {"type": "called" if after else "call_cancelled", "entry": seq}
            event["after"] = to_builtins(after)
            table.record(event, _readers(timeline, seq, call.audience))
