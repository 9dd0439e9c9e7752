"""The table at which one command is decided: what it may read, and the events that it records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rollbook.campaign import rolling
from rollbook.campaign.audience import PUBLIC, Audience, Visibility
from rollbook.campaign.character import Character
from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.entry import Entry, Event, Json
from rollbook.campaign.fold import apply
from rollbook.campaign.memory import Memory
from rollbook.campaign.reasons import (
    ARCHIVED,
    NOT_A_ROLL,
    NOT_YOUR_CHARACTER,
    ROLL_CLOSED,
    UNKNOWN_CHARACTER,
    UNKNOWN_ENTRY,
)
from rollbook.campaign.roll import Change, Roll, Term
from rollbook.campaign.sheet import Sheet
from rollbook.campaign.state import Campaign, Member
from rollbook.dice.formula import Formula
from rollbook.dice.sources import Dice
from rollbook.refusal import Reason

if TYPE_CHECKING:
    from rollbook.campaign.rules import Rules

A_HIDDEN_SHEET = 0
MOST_DAMAGE = 2**53 - 1  # a doubled total must stay a safe JSON integer

OTHER_VISIBILITY = Reason(
    409,
    "other_visibility",
    "entry {seq} is {visibility}, and so must this be",
    "l’entrée {seq} a la visibilité {visibility} : celle-ci doit avoir la même",
)


class Table:
    """Pure: the state, the author, the dice and the old entries are all handed in."""

    command: Command

    def __init__(
        self, campaign: Campaign, rules: Rules, author: Member, dice: Dice, memory: Memory
    ) -> None:
        self.campaign = campaign.fork()
        self.seq = campaign.seq + 1
        self.rules = rules
        self.system = rules.system
        self.author = author
        self.dice = dice
        self.memory = memory
        self.is_gm = author.role == "gm"  # also true while a player throws the GM's call
        self.confidant = None if self.is_gm else author.id  # the player who reads it if secret
        self.weighing = False  # only the odds are wanted, so who may act now does not matter
        self.following = False  # events follow from a change of pool, not from the command
        self.audience = PUBLIC
        self.audience_fixed = False
        self.events: dict[str, list[Event]] = {"public": [], "secret": [], "gm": []}
        self.named: dict[str, str] = {}
        self.held: list[Change] = []
        self.sealing: list[str] = []  # members who get a new dice secret
        self.peeked: set[int] = set()  # hidden entries that were read, or A_HIDDEN_SHEET
        self._cast: dict[str, dict[str, str]] = {}

    @property
    def options(self) -> dict[str, Any]:
        return self.campaign.options

    def play(self, command: Command) -> None:
        self.command = command
        if isinstance(command, DiceCommand) and command.visibility and not self.audience_fixed:
            self.fix_audience(self.audience_of(command.visibility))
        command.decide(self)
        if self.held:
            rolling.hold_changes(self)

    # Characters

    def actor(self, id: str, *, owner_only: bool = True, archived: bool = False) -> Character:
        """The character that a command acts for. A hidden one makes the entry secret."""
        who = self.character(id)
        if who.sheet.hidden:
            if not self.is_gm:
                raise UNKNOWN_CHARACTER(id=id)
            self.hide()
        if owner_only and not self.is_gm and who.sheet.owner != self.author.id:
            raise NOT_YOUR_CHARACTER(name=who.name)
        if who.sheet.archived and not archived:
            raise ARCHIVED(name=who.name)
        self.mention(who)
        return who

    def target(self, id: str) -> Character:
        """A character that is acted upon. Players may name a hidden one once they have met it."""
        who = self.character(id)
        if who.sheet.hidden and not self.is_gm and id not in self.campaign.seen:
            raise UNKNOWN_CHARACTER(id=id)
        if who.sheet.archived and not who.sheet.hidden:
            raise ARCHIVED(name=who.name)
        self.mention(who)
        return who

    def character(self, id: str | None) -> Character:
        """A character that the state itself names, such as a roll's."""
        sheet = self.campaign.characters.get(id or "")
        if sheet is None or sheet.hidden:
            self.peeked.add(A_HIDDEN_SHEET)
        if sheet is None:
            raise UNKNOWN_CHARACTER(id=id)
        return Character(self, sheet.id)

    def everyone(self) -> Iterator[Character]:
        """For rules that touch each sheet on its own, such as the clock's."""
        return (Character(self, id) for id in sorted(self.campaign.characters))

    def mention(self, who: Character) -> None:
        self.named[who.id] = who.name

    # Earlier entries

    def read(self, seq: int) -> tuple[Entry, Audience]:
        """An entry that the command cites, and who reads it today."""
        entry = self.memory.entry(seq)
        if entry is None:
            raise UNKNOWN_ENTRY(seq=seq)
        audience = entry.audience
        if not audience.is_public:
            self.peeked.add(seq)
            if self.memory.fate(seq).revealed_by:
                audience = PUBLIC
        if entry.body is None or not (self.is_gm or self.author.viewer.reads(audience)):
            raise UNKNOWN_ENTRY(seq=seq)
        return entry, audience

    def cited_roll(self, seq: int, *, owner_only: bool = True) -> Roll:
        """The roll that a command follows up, however old. The entry takes its audience."""
        roll = self.campaign.rolls.get(seq)
        if roll is None:
            self.read(seq)
            if (roll := self.memory.roll(seq)) is None:
                raise NOT_A_ROLL(seq=seq)
        if not roll.audience.is_public:
            self.peeked.add(seq)
            if not (self.is_gm or self.author.viewer.reads(roll.audience)):
                raise UNKNOWN_ENTRY(seq=seq)
        if not self.audience_fixed:
            self.fix_audience(roll.audience)
        if roll.character:
            who = self.character(roll.character)
            is_theirs = not who.sheet.hidden and who.sheet.owner == self.author.id
            if owner_only and not (self.is_gm or is_theirs):
                raise NOT_YOUR_CHARACTER(name=self._known_name(who))
            self.mention(who)
        return roll

    def open_roll(self, seq: int) -> Roll:
        """The same, for a spend: the roll must still be open."""
        roll = self.cited_roll(seq)
        if self.campaign.open.get(roll.character or "") != seq:
            raise ROLL_CLOSED(seq=seq)
        if self.audience.visibility != roll.visibility:
            raise OTHER_VISIBILITY(seq=seq, visibility=roll.visibility)
        self.audience = roll.audience
        return roll

    def _known_name(self, who: Character) -> str:
        return self.campaign.seen.get(who.id, who.id) if who.sheet.hidden else who.name

    # Dice

    def roll(
        self,
        who: Character | None,
        *,
        terms: list[Term] | None = None,
        against: list[Term] | None = None,
        target: Character | None = None,
        **facts: Any,
    ) -> Roll:
        """Throw, grade and record the command's roll, then apply its consequences."""
        terms_fixed = Roll(
            seq=self.seq,
            kind=self.command.type,
            character=who.id if who else None,
            target=target.id if target else None,
            terms=terms or [],
            against_terms=against or [],
            facts=facts,
            visibility=self.audience.visibility,
            reader=self.audience.reader,
        )
        return rolling.make(self, terms_fixed)

    def regrade(self, roll: Roll) -> Roll:
        """Grade an open roll again with its new terms or faces, and swap its consequences."""
        return rolling.regrade(self, roll)

    def update_roll(self, roll: Roll) -> None:
        """Record a change to a roll that leaves its grade alone."""
        rolling.write(self, "roll_changed", roll)

    def gave(self, roll: Roll, pool: str) -> int:
        """What an open roll's consequences really added to a pool."""
        return int(rolling.given_by(self, roll).get("pools", {}).get(pool, 0))

    def roll_amount(self, who: Character, formula: Formula, role: str, edge: int = 0) -> int:
        """Roll damage, healing or the like. `edge` is 1 for advantage, -1 for disadvantage."""
        return rolling.amount(self, who, formula, role, edge)

    def deal_damage(
        self, target: Character, damage: int, pool: str = "health", *, armour: bool = True
    ) -> None:
        """Wound an attack's target. The damage is told; what armour stops may be hidden."""
        damage = max(0, min(damage, MOST_DAMAGE))
        self.tell("damage_dealt", character=target.id, damage=damage)
        stopped = target.sheet.stats.get("armour", 0) if armour else 0
        if stopped:
            target.record("armour_applied", armour=stopped)
        if pool in target.sheet.pools:
            self.system.wound(target, pool, max(0, damage - stopped))

    # Who reads the entry

    def audience_of(self, visibility: Visibility) -> Audience:
        return Audience(visibility, self.confidant if visibility == "secret" else None)

    def fix_audience(self, audience: Audience) -> None:
        self.audience, self.audience_fixed = audience, True

    def hide(self) -> None:
        if not self.audience_fixed:
            self.fix_audience(self.audience_of("secret"))

    # Events

    def tell(self, type: str, **fields: Any) -> None:
        """Record an event for whoever reads the command."""
        self.record({"type": type, **fields}, self.audience)

    def announce(self, type: str, **fields: Any) -> None:
        """Record an event for everyone, even if the command is hidden."""
        self.record({"type": type, **fields}, PUBLIC)

    def record_on(self, sheet: Sheet, event: Event) -> None:
        self._cast.setdefault("gm" if sheet.hidden else "public", {})[sheet.id] = sheet.name
        self.record(event, None if sheet.hidden else PUBLIC)

    def record(self, event: Event, audience: Audience | None) -> None:
        """An event goes to the GMs' part unless its audience is everyone's or the entry's."""
        if audience is not None and audience.is_public:
            part = "public"
        else:
            part = "secret" if audience == self.audience else "gm"
        self.events[part].append(event)
        apply(self.campaign, event)

    def close(self) -> None:
        """A public entry that names a hidden character introduces it to the table."""
        self.dice.finish()
        if self.audience.is_public:
            for id, name in sorted(self.named.items()):
                if self.campaign.characters[id].hidden and self.campaign.seen.get(id) != name:
                    self.announce("character_seen", character=id, name=name)

    def parts(self, command: Json) -> dict[str, Json]:
        """The three game parts of the entry, without their salts and the dice's proof."""
        campaign, body_name = self.campaign, "public" if self.audience.is_public else "secret"
        ended = campaign.sessions if self.command.type == "end_session" else None
        parts: dict[str, Json] = {
            "public": {"session": campaign.session or ended, "minute": campaign.minute},
            "secret": {},
            "gm": {},
        }
        for name, part in parts.items():
            cast = self._cast.get(name)
            if name == body_name and self.named:
                cast = self.named | (cast or {})
            if cast:
                part["cast"] = cast
            if self.events[name]:
                part["events"] = self.events[name]
        body = parts[body_name]
        body["command"], body["rules"] = command, self.system.version
        if self.dice.drawn:
            body["dice"] = self.dice.drawn
        if not self.audience.is_public:
            body["visibility"], body["reader"] = self.audience
        return parts
