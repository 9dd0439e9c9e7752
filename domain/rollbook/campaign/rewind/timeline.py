"""The other timeline: each entry of a window decided again, with its recorded dice.

The subject is the entry that is amended, at the bottom of any chain of retractions.

    a retracted entry, and what follows up its roll   is left out
    the subject of this correction                    is played anew; dice keep their faces
    what follows up a roll whose command changes      the same, and dropped if refused
    any other play                                    is decided again with exactly its dice, or
                                                      else keeps its differences, as "affected"
    sessions, members, disputes                       are copied
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from rollbook.campaign.audience import Audience
from rollbook.campaign.entry import Entry, Event, Json
from rollbook.campaign.fold import ROLL_EVENTS, apply, roll_seq
from rollbook.campaign.memory import Memory, Past, Status
from rollbook.campaign.rewind.keep import keep_differences
from rollbook.campaign.rewind.window import Amendment, Standing, Version, Window
from rollbook.campaign.rewind.wounds import that_differ, wounds_in
from rollbook.campaign.roll import Roll
from rollbook.campaign.table import Table
from rollbook.dice.sources import (
    Dice,
    KeptDice,
    OtherDiceNeeded,
    RecordedDice,
    is_about_faces,
)
from rollbook.refusal import Refusal

if TYPE_CHECKING:
    from rollbook.campaign.rules import Rules


class Affected(NamedTuple):
    seq: int
    audience: Audience
    why: dict[str, Any]


class Rewounded(NamedTuple):
    """An entry's wounds on one character, where they take another amount than was last told."""

    seq: int
    character: str
    events: list[Event]
    was_hidden: bool


class _Rolls(dict[int, bytes]):
    """The last word on each roll. Encoded, because a window can hold tens of thousands."""

    def note(self, events: list[Event]) -> None:
        for event in events:
            if event["type"] not in ROLL_EVENTS:
                continue
            if event["after"] is None:
                self.pop(event["entry"], None)
            else:
                self[roll_seq(event)] = msgspec.json.encode(event["after"], order="sorted")

    def roll(self, seq: int) -> Roll | None:
        return msgspec.json.decode(self[seq], type=Roll) if seq in self else None


class Timeline(Memory):
    """It is also the memory of the commands that it plays: they see this past, not the real one."""

    def __init__(self, table: Table, window: Window, amendment: Amendment) -> None:
        past: Past = table.memory.past
        super().__init__(past, window.start - 1)
        self.table = table
        self.window = window
        self.amendment = amendment
        self.earlier = Memory(past, window.start - 1)
        self.campaign = past.state_at(window.start - 1)
        self.standing = Standing([*window.amendments.values(), amendment])
        self.subject = window.subject(amendment.target)
        was_corrected_by = Standing(window.amendments.values()).corrected_by(self.subject)
        self.subject_changes = was_corrected_by != self.standing.corrected_by(self.subject)

        self.affected: list[Affected] = []
        self.versions: dict[int, Version] = {}  # of the entries that this amendment plays anew
        self.statuses: dict[int, tuple[Status, int | None, Audience]] = {}
        self.wounds: list[Rewounded] = []
        self._real_rolls = _Rolls()
        self._rolls = _Rolls()
        self._did: dict[int, bytes] = {}

    def roll(self, seq: int) -> Roll | None:
        return self._rolls.roll(seq) or self.earlier.roll(seq)

    def real_roll(self, seq: int) -> Roll | None:
        return self._real_rolls.roll(seq) or self.earlier.roll(seq)

    def rolls_that_differ(self) -> set[int]:
        return {seq for seq, _ in self._real_rolls.items() ^ self._rolls.items()}

    def did(self, seq: int) -> list[Event]:
        if seq < self.window.start:
            return self.earlier.did(seq)
        events: list[Event] = msgspec.json.decode(self._did.get(seq, b"[]"))
        return events

    def play(self) -> None:
        for entry in self.past.entries(self.window.start - 1, self.window.head):
            self._real_rolls.note(entry.events)
            events = self._play(entry)
            self._rolls.note(events)
            self._note_wounds(entry, events)
            if on_pools := [event for event in events if "pool" in event]:
                self._did[entry.seq] = msgspec.json.encode(on_pools)
            self._keep_what_is_never_rewound(entry)
            self.campaign.seq = self.upto = entry.seq

    def _note_wounds(self, entry: Entry, events: list[Event]) -> None:
        seq = entry.seq
        if seq in self.statuses and self.statuses[seq][0] == "retracted":
            return
        version = self.versions.get(seq) or self.standing.versions.get(seq, (None, None))[1]
        known = wounds_in((version or entry).events) | self.window.wounds.get(seq, {})
        for id, wounds in that_differ(known, wounds_in(events)).items():
            if sheet := self.campaign.characters.get(id):
                was_hidden = sheet.hidden or id in entry.parts.get("gm", {}).get("cast", ())
                self.wounds.append(Rewounded(seq, id, wounds, was_hidden))

    def _keep_what_is_never_rewound(self, entry: Entry) -> None:
        """A call stays thrown, and the table does not forget whom it has met."""
        for event in entry.find("call_thrown", "character_seen", "character_hidden"):
            if event["type"] == "character_hidden":
                event = event | {"type": "character_seen", "name": entry.cast[event["character"]]}
            apply(self.campaign, event)

    def _play(self, entry: Entry) -> list[Event]:
        """Move this timeline's state past the entry, and return what the entry did in it."""
        seq, standing = entry.seq, self.standing
        command = standing.command_of(entry)
        version_by, version = standing.versions.get(seq) or (None, Version.recorded_in(entry))
        follows = _roll_followed(entry, command)
        # A spend last played under its roll's correction had the command that is now undone.
        is_stale = seq == self.subject and version_by not in (None, standing.corrected_by(seq))
        is_played_anew = self.subject_changes and (follows == self.subject or is_stale)

        gone_by = standing.retracted.get(seq) or standing.retracted.get(follows or 0)
        if version.dropped and not is_played_anew:
            gone_by = gone_by or version_by
        self._note_status(entry, gone_by)
        if gone_by or seq in self.window.amendments:
            return []
        if entry.body is None:
            return self._keep(entry, version)
        if standing.corrections.get(seq) is self.amendment:
            return self._correct(entry, command, version)
        if self._is_copied(command["type"]):
            for event in entry.events:
                apply(self.campaign, event)
            return []
        if is_played_anew:
            return self._follow_subject(entry, command, version)
        return self._decide_again(entry, command, version)

    def _note_status(self, entry: Entry, gone_by: int | None) -> None:
        if gone_by:
            self.statuses[entry.seq] = "retracted", gone_by, entry.audience
        elif corrected_by := self.standing.corrected_by(entry.seq):
            self.statuses[entry.seq] = "corrected", corrected_by, entry.audience
        elif entry.seq in self.window.statuses:
            self.statuses[entry.seq] = "standing", None, entry.audience

    def _is_copied(self, type: str) -> bool:
        """No sheet bears on these. A reveal is not play, yet it applies what a roll held."""
        kind = self.table.rules.kinds.get(type)
        return type == "note" or (kind is not None and not kind.is_play and type != "reveal")

    def _correct(self, entry: Entry, command: Json, old: Version) -> list[Event]:
        """The right command, in the wrong one's place. If it is refused, so is the correction."""
        table = self._table(entry, KeptDice(old.dice, self.table.dice), self.table.rules)
        table.confidant = None  # if it turns out secret, the secret is the GM's
        was_chosen = not old.audience.is_public or entry.command.get("visibility")
        if was_chosen or command.get("visibility"):
            table.fix_audience(old.audience)
        table.play(table.rules.parse_stored(command))
        return self._adopt(table, entry.seq)

    def _follow_subject(self, entry: Entry, command: Json, old: Version) -> list[Event]:
        """A spend on the corrected roll, or its resolve: decided afresh, and dropped if refused."""
        may_draw = self.amendment.command is not None
        dice = KeptDice(old.dice, self.table.dice if may_draw else RecordedDice())
        try:
            table = self._again(entry, command, old, dice)
        except OtherDiceNeeded:
            if may_draw:
                raise
            why: dict[str, Any] = {"cause": "dice"}
        except Refusal as refusal:
            if is_about_faces(refusal):
                raise
            why = {"cause": "refused", "code": refusal.code}
        else:
            return self._adopt(table, entry.seq)
        self.versions[entry.seq] = Version(old.audience, old.dice, dropped=True)
        self.statuses[entry.seq] = "retracted", self.amendment.seq, entry.audience
        self.affected.append(Affected(entry.seq, old.audience, why | {"dropped": True}))
        return []

    def _decide_again(self, entry: Entry, command: Json, old: Version) -> list[Event]:
        """It stands as decided here only if it is accepted, with the same dice and outcome."""
        try:
            table = self._again(entry, command, old, RecordedDice(old.dice))
            table.dice.finish()
        except OtherDiceNeeded:
            why: dict[str, Any] = {"cause": "dice"}
        except Refusal as refusal:
            if refusal.status == 404 and self.past.partial:
                return self._keep(entry, old)  # it needs something that this reader cannot see
            why = {"cause": "refused", "code": refusal.code}
        else:
            events = Version(parts=table.events).events
            before, after = _outcome(old.events), _outcome(events)
            if before == after:
                self.campaign = table.campaign
                return events
            why = {"cause": "outcome", "before": before, "after": after}
        if entry.seq >= self.subject:  # an earlier one was listed by the amendment at fault
            self.affected.append(Affected(entry.seq, old.audience, why))
        return self._keep(entry, old)

    def _again(self, entry: Entry, command: Json, old: Version, dice: Dice) -> Table:
        correction = self.standing.corrections.get(entry.seq)
        version = correction.rules if correction else (entry.body or {})["rules"]
        table = self._table(entry, dice, self.table.rules.shelf.get(self.campaign.system, version))
        table.fix_audience(old.audience)
        table.play(table.rules.parse_stored(command))
        return table

    def _table(self, entry: Entry, dice: Dice, rules: Rules) -> Table:
        table = Table(self.campaign, rules, self.campaign.author(entry.author), dice, self)
        table.is_gm = table.is_gm or entry.seq in self.standing.corrections
        table.peeked = self.table.peeked
        return table

    def _adopt(self, table: Table, seq: int) -> list[Event]:
        self.campaign = table.campaign
        self.versions[seq] = version = Version(table.audience, table.dice.drawn, table.events)
        if seq == self.subject:
            self.table.named |= table.named
        return version.events

    def _keep(self, entry: Entry, version: Version) -> list[Event]:
        table = self._table(entry, RecordedDice(), self.table.rules)
        keep_differences(table, version.events)
        self.campaign = table.campaign
        return Version(parts=table.events).events


def _roll_followed(entry: Entry, command: Json) -> int | None:
    """The roll that a spend or a resolve is part of, even when it was called for."""
    if command.get("type") == "throw":
        command = next((event["command"] for event in entry.find("thrown")), command)
    return command.get("roll")


def _outcome(events: list[Event]) -> str | None:
    graded = [event for event in events if event["type"] in ("rolled", "regraded")]
    return graded[-1]["after"].get("outcome") if graded else None
