"""Opening a campaign, and the entries that the server writes for its own routes and tools."""

import os
import secrets
from typing import Any, NamedTuple
from uuid import uuid4

from rollbook.campaign.entry import Json
from rollbook.campaign.rules import Rules
from rollbook.campaign.scribe import Request
from rollbook.campaign.state import OPERATOR, Campaign, Member
from rollbook.ledger.draft import Accepted, Draft, Job, NoPast
from rollbook.ledger.head import Head
from rollbook.ledger.ledger import Ledger
from rollbook.proofs.hashes import NO_HASH, token_hash
from rollbook.proofs.keys import SEED_BYTES, Keys

TOKEN_PREFIX = "rbk_"


class Opened(NamedTuple):
    accepted: Accepted
    token: str


def new_token(entropy: bytes | None = None) -> str:
    return TOKEN_PREFIX + (entropy or secrets.token_bytes(32)).hex()


def new_member_id() -> str:
    return str(uuid4())


def keepers_request(
    rules: Rules, author: Member, command: Json, token: str | None = None
) -> Request:
    """With a token, it goes to the member that the command names, or else to its author."""
    tokens = {command.get("member", author.id): token_hash(token)} if token else {}
    return Request(author, command, rules.parse_stored(command), tokens=tokens)


def draft_alone(head: Head, rules: Rules, request: Request) -> Draft:
    """One entry on a head that nobody else can know yet."""
    draft = Draft(head, rules, {})
    draft.add(Job(lambda _: request), NoPast())
    if isinstance(outcome := draft.answers[0][1], Exception):
        raise outcome
    return draft


async def open_campaign(
    ledger: Ledger,
    name: str,
    system: str,
    options: dict[str, Any],
    gm_name: str,
    id: str | None = None,
) -> Opened:
    rules, seed, token = ledger.shelf.choose(system), os.urandom(SEED_BYTES), new_token()
    head = Head(Campaign(id or str(uuid4())), NO_HASH, {}, Keys(seed))
    command = {
        "type": "create_campaign",
        "name": name,
        "system": system,
        "options": options,
        "member_name": gm_name,
        "public_key": head.keys.public_key,
    }
    draft = draft_alone(
        head, rules, keepers_request(rules, Member(new_member_id(), "gm"), command, token)
    )
    draft.batch.seeds.append((head.campaign.id, seed))
    await ledger.committer.commit(draft.batch)
    ledger.publish(draft.head)
    return Opened(Accepted(draft.batch.entries[0], draft.head), token)


def first_gm(campaign: Campaign) -> str:
    return next(m.id for m in campaign.members.values() if m.role == "gm" and not m.removed)


async def as_operator(ledger: Ledger, id: str, command: Json, token: str | None = None) -> Accepted:
    def request(campaign: Campaign) -> Request:
        return keepers_request(ledger.shelf.get(campaign.system), OPERATOR, command, token)

    return await ledger.submit(id, Job(request))


async def replace_gm_token(ledger: Ledger, id: str, member: str | None = None) -> str:
    member, token = member or first_gm((await ledger.head(id)).campaign), new_token()
    await as_operator(ledger, id, {"type": "replace_token", "member": member}, token)
    return token
