"""The stretch of ledger to play again, and what earlier amendments made of its entries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rollbook.campaign.audience import PUBLIC, Audience
from rollbook.campaign.entry import GAME_PARTS, Entry, Event, Json
from rollbook.campaign.memory import Past, Status
from rollbook.campaign.rewind.wounds import Wounds
from rollbook.dice.sources import Die
from rollbook.refusal import Reason

FURTHEST_BACK = 20_000

TOO_FAR_BACK = Reason(
    409,
    "too_far_back",
    "this reaches {distance} entries back, and the limit is {most}",
    "cela remonte à {distance} entrées, pour {most} au plus",
)


@dataclass
class Version:
    """How an entry was played: at first, or again under an amendment."""

    audience: Audience = PUBLIC
    dice: list[Die] = field(default_factory=list)
    parts: dict[str, list[Event]] = field(default_factory=dict)
    dropped: bool = False

    @classmethod
    def recorded_in(cls, entry: Entry) -> "Version":
        parts = {name: entry.parts.get(name, {}).get("events", []) for name in GAME_PARTS}
        return cls(entry.audience, entry.dice, parts)

    @property
    def events(self) -> list[Event]:
        return [event for name in GAME_PARTS for event in self.parts.get(name, ())]


class Amendment(NamedTuple):
    seq: int
    target: int
    command: Json | None  # None for a retraction
    rules: int
    versions: dict[int, Version]


class Standing:
    """What a list of amendments comes to, once those that were retracted are left out."""

    def __init__(self, amendments: Iterable[Amendment]) -> None:
        self.retracted: dict[int, int] = {}
        self.corrections: dict[int, Amendment] = {}
        self.versions: dict[int, tuple[int, Version]] = {}
        for amendment in sorted(amendments, key=lambda each: -each.seq):
            if amendment.seq in self.retracted:
                continue
            if amendment.command is None:
                self.retracted.setdefault(amendment.target, amendment.seq)
            else:
                self.corrections.setdefault(amendment.target, amendment)
            for seq, version in amendment.versions.items():
                self.versions.setdefault(seq, (amendment.seq, version))

    def command_of(self, entry: Entry) -> Json:
        correction = self.corrections.get(entry.seq)
        return correction.command if correction and correction.command else entry.command

    def corrected_by(self, seq: int) -> int | None:
        return self.corrections[seq].seq if seq in self.corrections else None


class Window:
    """From the oldest entry that any amendment in it touches, to the head."""

    def __init__(self, past: Past, target: int, head: int) -> None:
        self.amendments: dict[int, Amendment] = {}
        self.statuses: dict[int, tuple[Status, int | None]] = {}
        self.wounds: dict[int, Wounds] = {}  # the last that any amendment said of them
        self.revealed: set[int] = set()
        self.has_hidden: set[int] = set()
        self.head, self.start = head, head + 1
        start = target
        while start < self.start:
            # Overlapping amendments may lead further back than the entry itself.
            most = FURTHEST_BACK * (1 if start == target else 2)
            if head - start > most:
                raise TOO_FAR_BACK(distance=head - start, most=most)
            self._read(past.entries(start - 1, self.start - 1))
            self.start = start
            start = min([start, *(amendment.target for amendment in self.amendments.values())])

    def _read(self, entries: Iterable[Entry]) -> None:
        """Each stretch is older than those already read, which therefore have the last word."""
        statuses, wounds = {}, defaultdict[int, Wounds](dict)
        for entry in entries:
            if not entry.audience.is_public:
                self.has_hidden.add(entry.seq)
            for event in entry.find("amended", "struck", "revealed", "replayed"):
                if event["type"] == "amended":
                    command, rules = entry.command.get("command"), (entry.body or {})["rules"]
                    self.amendments[entry.seq] = Amendment(
                        entry.seq, event["entry"], command, rules, versions_in(entry)
                    )
                elif event["type"] == "struck":
                    statuses[event["entry"]] = event["after"], event.get("by")
                elif event["type"] == "revealed":
                    self.revealed.add(event["entry"])
                elif "wounds" in event:
                    wounds[event["entry"]][event["character"]] = event["wounds"]
        self.statuses = statuses | self.statuses
        self.wounds |= {seq: each | self.wounds.get(seq, {}) for seq, each in wounds.items()}

    def subject(self, seq: int) -> int:
        """The entry at the bottom of a chain of retractions."""
        while seq in self.amendments:
            seq = self.amendments[seq].target
        return seq

    def audience_now(self, seq: int, audience: Audience) -> Audience:
        return PUBLIC if seq in self.revealed else audience


def versions_in(amendment: Entry) -> dict[int, Version]:
    versions: dict[int, Version] = defaultdict(Version)
    for event in amendment.find("replayed"):
        if "wounds" in event:
            continue
        version = versions[event["entry"]]
        version.parts[event["part"]] = event["events"]
        if "dice" in event:
            version.dice, version.dropped = event["dice"], event["dropped"]
            version.audience = Audience(event["visibility"], event["reader"])
    return dict(versions)
