"""Retract or correct an entry: check that it may be, play the other timeline, record the rest."""

from rollbook.campaign.entry import Entry, Json
from rollbook.campaign.reasons import INVALID
from rollbook.campaign.rewind.record import record_differences
from rollbook.campaign.rewind.timeline import Timeline
from rollbook.campaign.rewind.window import FURTHEST_BACK, TOO_FAR_BACK, Amendment, Window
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
    """Put `command` in the place of entry `seq`, or with None take the entry out."""
    entry, audience = table.read(seq)
    table.fix_audience(audience)
    _check_amendable(table, entry, command)
    window = Window(table.memory.past, seq, table.campaign.seq)
    table.peeked |= window.has_hidden
    timeline = Timeline(table, window, Amendment(table.seq, seq, command, table.system.version, {}))
    _check_not_thrown(table, timeline.subject)
    _check_no_character_is_lost(timeline)
    timeline.play()

    if command and seq in timeline.versions:
        table.audience = window.audience_now(seq, timeline.versions[seq].audience)
    record_differences(timeline)


def _check_amendable(table: Table, entry: Entry, command: Json | None) -> None:
    kind, is_amendment = table.rules.kinds.get(entry.type or ""), any(entry.find("amended"))
    undoes_amendment = is_amendment and command is None
    if not (undoes_amendment or (kind and kind.is_play)):
        raise NEVER_REWOUND(seq=entry.seq, type=entry.type)
    if (distance := table.campaign.seq - entry.seq) > FURTHEST_BACK:
        raise TOO_FAR_BACK(distance=distance, most=FURTHEST_BACK)
    if table.memory.fate(entry.seq).struck == "retracted":
        raise ALREADY_RETRACTED(seq=entry.seq)
    if command is None:
        return
    throws_another = command["type"] == "throw" and command["call"] != entry.command.get("call")
    if throws_another or not table.rules.parse(command).is_play:
        raise INVALID(field="command", problem=_NOT_IN_PLACE)
    if command.get("visibility") not in (None, entry.audience.visibility):
        raise OTHER_VISIBILITY(seq=entry.seq, visibility=entry.audience.visibility)


def _check_not_thrown(table: Table, seq: int) -> None:
    """A call's terms are fixed for good by its throw, even those that a correction gave it."""
    for later in table.memory.about(seq):
        if any(event["entry"] == seq for event in later.find("call_thrown", "thrown")):
            raise NEVER_REWOUND(seq=seq, type=Phrase("a thrown call", "un jet déjà lancé"))


def _check_no_character_is_lost(timeline: Timeline) -> None:
    """A character that the other timeline never creates must not have been used in this one."""
    if not (lost := _never_created(timeline)):
        return
    for later in timeline.past.entries(timeline.subject, timeline.window.head):
        if (used := lost & later.cast.keys()) and _counts_as_use(timeline, later):
            raise CHARACTER_USED(name=later.cast[min(used)], seq=later.seq)


def _never_created(timeline: Timeline) -> set[str]:
    """Those that the subject created, as sent or as once corrected, and no longer does."""
    seq, standing = timeline.subject, timeline.standing
    entry = next(timeline.past.entries(seq - 1, seq))
    commands = [each.command for each in timeline.window.amendments.values() if each.target == seq]
    created = {_created_by(command) for command in (entry.command, *commands)}
    if seq not in standing.retracted:
        created.discard(_created_by(standing.command_of(entry)))
    return {id for id in timeline.table.campaign.characters if id in created}


def _counts_as_use(timeline: Timeline, entry: Entry) -> bool:
    window = timeline.window
    status, _ = window.statuses.get(entry.seq, ("standing", None))
    if status == "retracted" or entry.seq in timeline.standing.retracted:
        return False
    if amendment := window.amendments.get(entry.seq):
        return amendment.command is not None and window.subject(entry.seq) != timeline.subject
    return entry.type != "set_options"  # it touches every sheet, and needs none


def _created_by(command: Json | None) -> str | None:
    return command["id"] if command and command["type"] == "create_character" else None
