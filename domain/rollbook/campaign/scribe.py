"""From a member's request to a finished entry: decided, salted, chained and sealed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rollbook.campaign.command import Command, DiceCommand
from rollbook.campaign.decide import decide, opens_secret
from rollbook.campaign.entry import FORMAT, PARTS, Entry, Json, without_text
from rollbook.campaign.fold import fold_envelope
from rollbook.campaign.memory import Memory, Past
from rollbook.campaign.rules import Rules
from rollbook.campaign.state import Campaign, Member
from rollbook.campaign.table import Table
from rollbook.dice.sources import Dice, PhysicalDice
from rollbook.proofs.canonical import canonical
from rollbook.proofs.hashes import part_hash, seal_of
from rollbook.proofs.keys import Keys
from rollbook.proofs.sealed_dice import SealedDice

SALT_BYTES = 16
ENTROPY_BYTES = SALT_BYTES * len(PARTS)


@dataclass(slots=True)
class Request:
    author: Member
    sent: Json  # the command as it was sent
    command: Command  # the same, checked
    via: str | None = None
    hashes: dict[str, str] | None = None  # of its idempotency key and body
    tokens: dict[str, str] = field(default_factory=dict)  # hashes of the tokens that it issues


class Written(NamedTuple):
    entry: Entry
    campaign: Campaign  # just after it


def dice_source(command: Command) -> str:
    assert isinstance(command, DiceCommand)
    if command.physical_faces is not None:
        return "physical"
    return "two_party" if command.nonce else "server"


def write(
    campaign: Campaign,
    request: Request,
    rules: Rules,
    past: Past,
    keys: Keys,
    *,
    previous_hash: str,
    at: str,
    entropy: bytes,
) -> Written:
    author = request.author.id
    plain, text = without_text(request.sent)
    # Decided from what is stored, so that no rule can come to depend on free text.
    command = rules.parse_stored(plain) if text else request.command

    faces, nonce, secret = None, None, b""
    if isinstance(command, DiceCommand):
        faces, nonce = command.physical_faces, command.nonce
        secret = keys.secret(author, campaign.seals[author].salt)
    dice: Dice = SealedDice(secret, nonce or "") if faces is None else PhysicalDice(faces)
    table = Table(campaign, rules, request.author, dice, Memory(past, campaign.seq))
    decide(table, command)

    parts = table.parts(plain)
    parts["text"] = {"text": text} if text else {}
    body = parts["public" if table.audience.is_public else "secret"]
    if dice.drawn:
        body["source"] = dice_source(command)
    if opens_secret(table, command):
        body["opened"] = secret.hex()
        table.sealing.append(author)
    if request.hashes:
        body["request"] = request.hashes
    if request.tokens:
        parts["gm"]["tokens"] = request.tokens
    for position, name in enumerate(PARTS):
        parts[name]["salt"] = entropy[position * SALT_BYTES : (position + 1) * SALT_BYTES].hex()

    salt = parts["public"]["salt"]
    header = {
        "format": FORMAT,
        "campaign": campaign.id,
        "seq": table.seq,
        "at": at,
        "author": author,
        "via": request.via,
        "prev": previous_hash,
        "seals": {member: seal_of(keys.secret(member, salt)) for member in table.sealing},
        "parts": {name: part_hash(canonical(part)) for name, part in parts.items()},
    }
    entry = Entry(header, parts)
    fold_envelope(table.campaign, entry)
    return Written(entry, table.campaign)
