"""The shapes of bodies and replies, for the OpenAPI document."""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from rollbook.campaign.audience import Visibility
from rollbook.campaign.fields import Fields, Name
from rollbook.campaign.memory import Status
from rollbook.campaign.roll import Outcome
from rollbook.campaign.state import Role

Item = TypeVar("Item")


class NewCampaign(Fields):
    name: Name = Field(examples=["Cassiopée"])
    system: Name = Field(description="One of `GET /v1/systems`.")
    options: dict[str, Any] | None = None
    gm_name: Name | None = Field(None, description="The GM's name in the log.")


class NewMember(Fields):
    name: Name = Field(examples=["Léa"])
    role: Role


class Problem(BaseModel):
    """RFC 9457."""

    title: str
    status: int
    code: str = Field(description="Stable. Listed in docs/refusals.md.")
    detail: str


class Listing(BaseModel, Generic[Item]):
    items: list[Item]
    next: int | str | None = Field(description="Pass it as `after` until it is null.")


class OpenedCampaign(BaseModel):
    id: str
    member: str
    token: str = Field(description="The GM's. It is shown once.")
    public_key: str
    receipt: str


class Member(BaseModel):
    id: str
    name: str
    role: Role


class Me(Member):
    characters: list[str]
    seal: str


class MemberToken(BaseModel):
    id: str
    token: str = Field(description="Shown once: only its hash is stored.")
    seq: int
    receipt: str


class Combat(BaseModel):
    order: list[str]
    turn: str
    round: int


class Campaign(BaseModel):
    id: str
    name: str
    system: str
    options: dict[str, Any]
    seq: int
    session: int | None
    minute: int
    combat: Combat | None
    members: list[Member]
    cast: dict[str, str] = Field(description="Names, by id, of the characters that you know of.")
    public_key: str


class Pool(BaseModel):
    value: int
    max: int | None


class Sheet(BaseModel):
    id: str
    name: str
    owner: str | None
    hidden: bool
    archived: bool
    stats: dict[str, int]
    skills: dict[str, int | str]
    weapons: dict[str, dict[str, Any]]
    pools: dict[str, Pool]
    conditions: list[str]
    effects: list[dict[str, Any]]
    pending: list[dict[str, Any]]


class Die(BaseModel):
    role: str
    sides: int
    face: int


class Roll(BaseModel):
    total: int
    against: int | None
    outcome: Outcome | None


class Affected(BaseModel):
    seq: int
    reason: str


class Entry(BaseModel):
    """One that you may not read has only `seq`, `at`, `author`, `sealed` and some `events`."""

    seq: int
    at: str
    author: str
    events: list[dict[str, Any]]
    sealed: bool = False
    via: str | None = None
    session: int | None = None
    minute: int | None = None
    command: dict[str, Any] | None = None
    visibility: Visibility | None = None
    status: Status | None = None
    status_by: int | None = None
    dice: list[Die] = []
    dropped: list[int] = Field([], description="Positions of the dice that did not count.")
    dice_source: Literal["two_party", "server", "physical"] | None = None
    roll: Roll | None = None
    affected: list[Affected] = []
    text: str | None = None
    receipt: str | None = None


class ReplayedEntry(Entry):
    sheets: dict[str, Sheet]


class Check(BaseModel):
    name: str
    status: Literal["passed", "failed", "sealed"]
    detail: str


class Audit(BaseModel):
    seq: int
    verdict: Literal["verified", "partial", "failed"]
    checks: list[Check]
    proved: list[str]
    not_proved: list[str]
