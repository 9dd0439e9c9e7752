"""What the client gives back."""

from typing import Any, Literal, TypedDict

import msgspec

from rollbook.campaign.entry import Json

Checked = Literal["two_party", "server", "physical", "none", "sealed", "unchecked"]


class Die(msgspec.Struct, frozen=True):
    role: str
    sides: int
    face: int


class Roll(msgspec.Struct, frozen=True):
    total: int
    against: int | None = None
    outcome: str | None = None


class Entry(msgspec.Struct, frozen=True):
    """One entry. `json` is all that the server sent, and `checked` what its dice proved to be."""

    seq: int
    at: str
    author: str
    via: str | None = None
    sealed: bool = False
    text: str = ""
    command: Json = {}
    dice: list[Die] = []
    roll: Roll | None = None
    events: list[Json] = []
    status: str | None = None
    receipt: str | None = None
    checked: Checked = "unchecked"
    json: Json = {}

    def __repr__(self) -> str:
        return f"<Entry {self.seq}, {self.checked}: {self.text!r}>"


def entry_from(view: Json, checked: Checked = "unchecked") -> Entry:
    return msgspec.convert(view | {"checked": checked, "json": view}, Entry)


class Pool(TypedDict):
    value: int
    max: int | None


class Sheet(TypedDict):
    id: str
    name: str
    owner: str | None
    hidden: bool
    archived: bool
    stats: dict[str, int]
    skills: dict[str, Any]
    weapons: dict[str, Json]
    pools: dict[str, Pool]
    conditions: list[str]
    effects: list[Json]
    pending: list[Json]
