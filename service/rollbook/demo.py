"""A short session in each system, played through the ordinary commands."""

import asyncio
import secrets
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from rollbook.campaign.command import DiceCommand
from rollbook.campaign.entry import Json
from rollbook.campaign.memory import Fate
from rollbook.campaign.rules import Rules
from rollbook.campaign.scribe import Request
from rollbook.campaign.state import Member
from rollbook.ledger.draft import Accepted, Job
from rollbook.ledger.keeping import keepers_request, new_member_id, open_campaign, replace_gm_token
from rollbook.ledger.ledger import Ledger
from rollbook.projections.entries import show_entry
from rollbook.projections.voice import Voice
from rollbook.refusal import Refusal

_PLAYERS = {"p1": "Camille", "p2": "Sacha"}


class Demo(NamedTuple):
    system: str
    id: str
    token: str


def open_demos(ledger: Ledger, loop: asyncio.Runner) -> list[Demo]:
    """A database gets each demo once. After that its GM gets a new token, since none is stored."""
    demos = []
    # The fullest game comes first, since the first link is the one that people open.
    for rules in sorted(ledger.shelf, key=lambda rules: -len(rules.commands)):
        name = rules.system.name
        id = str(uuid5(NAMESPACE_URL, f"rollbook:demo:{name}"))
        if ledger.database.seed(id):
            token = loop.run(replace_gm_token(ledger, id))
        else:
            token = _Stage(ledger, loop, rules, id).perform()
        demos.append(Demo(name, id, token))
    return demos


class _Stage:
    def __init__(self, ledger: Ledger, loop: asyncio.Runner, rules: Rules, id: str) -> None:
        self._ledger, self._loop, self._rules, self._id = ledger, loop, rules, id
        self._members: dict[str, Member] = {}

    def perform(self) -> str:
        system = self._rules.system
        opening = open_campaign(
            self._ledger, f"Demo: {system.title.en}", system.name, {}, "GM", self._id
        )
        (entry, _), token = self._loop.run(opening)
        self._members["gm"] = gm = Member(entry.author, "gm")
        for who, name in _PLAYERS.items():
            self._members[who] = player = Member(new_member_id(), "player")
            command = {
                "type": "add_member",
                "member": player.id,
                "role": "player",
                "member_name": name,
            }
            self._loop.run(self._send(keepers_request(self._rules, gm, command)))
        system.demo(self.play)
        return token

    def play(self, who: str, type: str, /, **fields: Any) -> Json | None:
        command = {"type": type, **fields}
        if issubclass(self._rules.kind_of(command), DiceCommand) and "faces" not in fields:
            command["nonce"] = secrets.token_hex(16)
        request = Request(self._members[who], command, self._rules.parse(command))
        try:
            entry, head = self._loop.run(self._send(request))
        except Refusal as refusal:
            if refusal.status != 409:
                raise
            return None
        return show_entry(entry, Voice(self._rules, "en", head.campaign), Fate())

    async def _send(self, request: Request) -> Accepted:
        return await self._ledger.submit(self._id, Job(lambda _: request))
