"""Old entries, for the commands that cite them. Live state holds none."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Protocol

from msgspec import convert

from rollbook.campaign.entry import Entry, Event
from rollbook.campaign.fold import ROLL_EVENTS, roll_seq
from rollbook.campaign.roll import Roll
from rollbook.campaign.state import Campaign

Status = Literal["standing", "contested", "retracted", "corrected"]


class Past(Protocol):
    """A ledger to read: in a database, in an export, or in a list."""

    @property
    def partial(self) -> bool:
        """Whether parts of it are sealed from whoever reads it."""

    def entries(self, after: int, upto: int) -> Iterator[Entry]: ...

    def about(self, seq: int) -> Iterable[Entry]:
        """The later entries that cite this one, oldest first."""

    def state_at(self, seq: int) -> Campaign:
        """The state just after that entry, as a copy that the caller may fold into."""


class Fate(NamedTuple):
    """What later entries made of an entry."""

    struck: Status = "standing"
    struck_by: int | None = None
    dispute: int | None = None  # while one is open
    revealed_by: int | None = None

    @property
    def status(self) -> Status:
        return "contested" if self.dispute and self.struck != "retracted" else self.struck

    @property
    def status_by(self) -> int | None:
        return self.dispute if self.status == "contested" else self.struck_by


FATE_EVENTS = ("struck", "contested", "dispute_closed", "revealed")


def fate_of(seq: int, later: Iterable[Entry]) -> Fate:
    fate = Fate()
    for entry in later:
        for event in entry.find(*FATE_EVENTS):
            if event["entry"] != seq:
                continue
            if event["type"] == "struck":
                fate = fate._replace(struck=event["after"], struck_by=event.get("by"))
            elif event["type"] == "revealed":
                fate = fate._replace(revealed_by=entry.seq)
            else:
                fate = fate._replace(dispute=entry.seq if event["type"] == "contested" else None)
    return fate


class Memory:
    """The past as it was known just after entry `upto`."""

    def __init__(self, past: Past, upto: int) -> None:
        self.past = past
        self.upto = upto

    def entry(self, seq: int) -> Entry | None:
        return next(self.past.entries(seq - 1, seq), None) if 1 <= seq <= self.upto else None

    def about(self, seq: int) -> list[Entry]:
        return [entry for entry in self.past.about(seq) if entry.seq <= self.upto]

    def fate(self, seq: int) -> Fate:
        return fate_of(seq, self.about(seq))

    def roll(self, seq: int) -> Roll | None:
        """The roll that an entry made, as it now stands. None if it made none, or is retracted."""
        first, latest = self.entry(seq), None
        for entry in [first, *self.about(seq)] if first else []:
            for event in entry.find(*ROLL_EVENTS):
                if roll_seq(event) == seq:
                    latest = event["after"]
        return convert(latest, Roll) if latest else None

    def did(self, seq: int) -> list[Event]:
        """An entry's events as they now stand: a correction's, or none once it is retracted."""
        entry, later = self.entry(seq), self.about(seq)
        if entry is None or fate_of(seq, later).struck == "retracted":
            return []
        events = entry.events
        wounds: dict[str, list[Event]] = {}
        for amendment in later:
            replayed = [event for event in amendment.find("replayed") if event["entry"] == seq]
            wounds |= {each["character"]: each["wounds"] for each in replayed if "wounds" in each}
            parts = [each["events"] for each in replayed if "events" in each]
            if parts and self.fate(amendment.seq).struck != "retracted":
                events = [event for part in parts for event in part]
        # An amendment of an earlier entry may have changed how much its wounds took.
        kept = [e for e in events if e["type"] != "wounded" or e["character"] not in wounds]
        return kept + [event for each in wounds.values() for event in each]
