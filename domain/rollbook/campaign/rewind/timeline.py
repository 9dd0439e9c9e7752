"""The other timeline: each entry of a window decided again, with its recorded dice."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from rollbook.campaign.audience import Audience
from rollbook.campaign.entry import Entry, Event, Json
from rollbook.campaign.fold import ROLL_EVENTS, apply, roll_seq
from rollbook.campaign.memory import Memory, Past, Status
from rollbook.campaign.rewind.keep import keep_differences
from rollbook.campaign.rewind.window import Amendment, Standing, Version, Window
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

# These stand even when their entry does not.
_NEVER_REWOUND = ("call_thrown", "character_seen")


class Affected(NamedTuple):
    seq: int
    audience: Audience
    why: dict[str, Any]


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
        self.versions: dict[int, Version] = {}
        self.statuses: dict[int, tuple[Status, int | None, Audience]] = {}
        # Encoded, because a window can hold tens of thousands of them.
        self.real_rolls: dict[int, bytes] = {}
        self.rolls: dict[int, bytes] = {}
        self._did: dict[int, bytes] = {}

    def roll(self, seq: int) -> Roll | None:
        if seq in self.rolls:
            return msgspec.convert(msgspec.json.decode(self.rolls[seq]), Roll)
        return self.earlier.roll(seq)

    def did(self, seq: int) -> list[Event]:
        if seq < self.window.start:
            return self.earlier.did(seq)
        events: list[Event] = msgspec.json.decode(self._did.get(seq, b"[]"))
        return events

    def play(self) -> None:
        for entry in self.past.entries(self.window.start - 1, self.window.head):
            _note_rolls(self.real_rolls, entry.events)
            events = self._play(entry)
            _note_rolls(self.rolls, events)
            if on_pools := [event for event in events if "pool" in event]:
                self._did[entry.seq] = msgspec.json.encode(on_pools)
            for event in entry.find(*_NEVER_REWOUND):
                apply(self.campaign, event)
            self.campaign.seq = self.upto = entry.seq

    def _play(self, entry: Entry) -> list[Event]:
        seq, standing = entry.seq, self.standing
        correction = standing.corrections.get(seq)
        command = correction.command if correction and correction.command else entry.command
        version_by, version = standing.versions.get(seq) or (None, Version.recorded_in(entry))
        follows = command.get("roll")
        is_own = self.subject_changes and follows == self.subject

        gone_by = standing.retracted.get(seq) or standing.retracted.get(follows or 0)
        if version.dropped and not is_own:
            gone_by = gone_by or version_by
        if gone_by or correction or seq in self.window.statuses:
            status: Status = "retracted" if gone_by else "corrected" if correction else "standing"
            self.statuses[seq] = status, gone_by or standing.corrected_by(seq), entry.audience
        if gone_by or seq in self.window.amendments:
            return []
        if entry.body is None:
            return self._keep(entry, version)
        if correction is self.amendment:
            return self._correct(entry, command, version)
        kind = self.table.rules.kinds.get(command["type"])
        if command["type"] == "note" or (kind and not kind.is_play and command["type"] != "reveal"):
            for event in entry.events:
                apply(self.campaign, event)
            return []
        if is_own:
            return self._follow_subject(entry, command, version)
        return self._decide_again(entry, command, version)

    def _correct(self, entry: Entry, command: Json, old: Version) -> list[Event]:
        """The right command, in the wrong one's place. If it is refused, so is the correction."""
        table = self._table(entry, KeptDice(old.dice, self.table.dice), self.table.rules)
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
        if entry.seq >= self.subject:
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


def _outcome(events: list[Event]) -> str | None:
    graded = [event for event in events if event["type"] in ("rolled", "regraded")]
    return graded[-1]["after"].get("outcome") if graded else None


def _note_rolls(rolls: dict[int, bytes], events: list[Event]) -> None:
    for event in events:
        if event["type"] in ROLL_EVENTS:
            if event["after"] is None:
                rolls.pop(event["entry"], None)
            else:
                rolls[roll_seq(event)] = msgspec.json.encode(event["after"], order="sorted")
