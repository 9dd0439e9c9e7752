"""An entry: a header that every member gets, and four parts that only their audience reads.

public   everyone          the command of a public entry, and changes to visible sheets
secret   see its audience  the command of a hidden entry; `reveal` opens it to everyone
gm       GMs               changes to hidden sheets, and hashes of tokens
text     as the command    free text and members' names, which rules never read
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from rollbook.campaign.audience import PUBLIC, Audience, Viewer
from rollbook.dice.sources import Die
from rollbook.proofs.canonical import canonical
from rollbook.proofs.hashes import header_hash

FORMAT = 1

Json = dict[str, Any]
Event = dict[str, Any]

# In fold order: where two parts set the same thing, the more private has the last word.
GAME_PARTS = ("public", "secret", "gm")
PARTS = (*GAME_PARTS, "text")

FREE_TEXT = ("note", "text", "reason", "title", "member_name")
TEXT_LEFT_OUT = "…"

_decode = msgspec.json.Decoder().decode


class Entry:
    __slots__ = ("_cast", "_hash", "body", "command", "events", "header", "parts", "seq", "type")

    def __init__(self, header: Json, parts: dict[str, Json]) -> None:
        self.header = header
        self.parts = parts
        self.seq: int = header["seq"]
        self._hash: str | None = None
        self._cast: dict[str, str] | None = None
        self.body: Json | None = None  # the part that holds the command, unless it is sealed
        self.events: list[Event] = []
        for name in GAME_PARTS:
            if part := parts.get(name):
                self.events += part.get("events", ())
                if "command" in part:
                    self.body = part
        # What the rules read: the command without its free text. Empty when sealed.
        self.command: Json = self.body["command"] if self.body else {}
        self.type: str | None = self.command.get("type")

    @classmethod
    def from_bytes(cls, data: bytes) -> "Entry":
        line = _decode(data)
        return cls(line["header"], line["parts"])

    def to_bytes(self) -> bytes:
        return canonical({"header": self.header, "parts": self.parts})

    @property
    def hash(self) -> str:
        if self._hash is None:
            self._hash = header_hash(canonical(self.header))
        return self._hash

    @property
    def author(self) -> str:
        return str(self.header["author"])

    @property
    def audience(self) -> Audience:
        """As it was written: a later `reveal` does not change it."""
        if "command" in self.parts["public"]:
            return PUBLIC
        secret = self.parts.get("secret", {})
        return Audience(secret.get("visibility", "blind"), secret.get("reader"))

    @property
    def command_as_sent(self) -> Json:
        text = self.parts.get("text", {}).get("text")
        return _with_text(self.command, text) if text else self.command

    @property
    def dice(self) -> list[Die]:
        return self.body.get("dice", []) if self.body else []

    @property
    def cast(self) -> dict[str, str]:
        """The characters that it mentions, with the names that they had."""
        if self._cast is None:
            self._cast = {}
            for part in self.parts.values():
                self._cast.update(part.get("cast", ()))
        return self._cast

    def find(self, *types: str) -> Iterator[Event]:
        return iter([event for event in self.events if event["type"] in types])

    def as_seen_by(self, viewer: Viewer, revealed: bool = False) -> "Entry":
        """The entry without the parts that the viewer may not read, empty or not."""
        if viewer.is_gm:
            return self
        names = ["public"]
        if self.audience.is_public:
            names += ["text"]
        elif revealed or viewer.reads(self.audience):
            names += ["secret", "text"]
        return Entry(self.header, {name: self.parts[name] for name in names if name in self.parts})


def cited_by(entry: Entry) -> set[int]:
    """The earlier entries that this one says something about."""
    return {e["entry"] for e in entry.events if "entry" in e and e["entry"] != entry.seq}


def without_text(command: Json) -> tuple[Json, Json]:
    """Split a command into what the rules read and its free text."""
    text = {name: command[name] for name in FREE_TEXT if command.get(name) is not None}
    if not text and "command" not in command:
        return command, text
    plain = command | dict.fromkeys(text, TEXT_LEFT_OUT)
    if isinstance(command.get("command"), dict):
        plain["command"], inner_text = without_text(command["command"])
        if inner_text:
            text["command"] = inner_text
    return plain, text


def _with_text(command: Json, text: Json) -> Json:
    whole = command | {name: text[name] for name in FREE_TEXT if name in text and name in command}
    if "command" in text and isinstance(command.get("command"), dict):
        whole["command"] = _with_text(command["command"], text["command"])
    return whole
