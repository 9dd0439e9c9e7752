"""The checks on one entry, shared by the audit and by `rollbook verify`.

Each returns what it found, or raises a `Flaw` with what was expected and what is there.
"""

import re
from typing import Any, Literal, NamedTuple

from rollbook.campaign.decide import decide, opens_secret
from rollbook.campaign.entry import FREE_TEXT, GAME_PARTS, PARTS, Entry
from rollbook.campaign.memory import Memory, Past
from rollbook.campaign.rules import Shelf
from rollbook.campaign.state import OPERATOR, Campaign
from rollbook.campaign.table import Table
from rollbook.dice.sources import OtherDiceNeeded, RecordedDice
from rollbook.language import Phrase
from rollbook.proofs.canonical import canonical
from rollbook.proofs.hashes import part_hash, seal_of
from rollbook.proofs.sealed_dice import sealed_face
from rollbook.refusal import Refusal

DiceFinding = Literal["two_party", "server", "physical", "none", "sealed"]

# What the fold and the rules raise on an entry of a shape that no honest server writes.
MALFORMED = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    AssertionError,
    RuntimeError,
    StopIteration,
)

# In a part, but not decided by the rules.
_ENVELOPE = {"public": ("salt",), "secret": ("salt",), "gm": ("salt", "tokens")}
_BESIDE_THE_COMMAND = ("salt", "source", "opened", "request")
_PART_NAMES = frozenset(PARTS)
_is_salt = re.compile("[0-9a-f]{32}").fullmatch
_is_secret = re.compile("[0-9a-f]{64}").fullmatch
_OPERATORS_COMMANDS = ("reseal", "import", "replace_token")

_EXPECTED = Phrase(
    "{what}: expected {expected}, found {actual}", "{what} : attendu {expected}, trouvé {actual}"
)
_WHAT = {
    "seq": Phrase("its place in the ledger", "sa place dans le registre"),
    "campaign": Phrase("its campaign", "sa campagne"),
    "prev": Phrase("the hash of entry {before}", "l’empreinte de l’entrée {before}"),
    "parts": Phrase("its parts", "ses parties"),
    "part": Phrase("the hash of its {name} part", "l’empreinte de sa partie {name}"),
    "form": Phrase("the form of its {name} part", "la forme de sa partie {name}"),
    "tokens": Phrase("the members who get a token", "les membres qui reçoivent un jeton"),
    "sent": Phrase("the seal that its command names", "le sceau que cite sa commande"),
    "author": Phrase("its author", "son auteur"),
    "seal": Phrase("the seal of the secret that it opens", "le sceau du secret qu’elle ouvre"),
    "seals": Phrase("the members that it seals anew", "les membres dont elle renouvelle le sceau"),
    "opened": Phrase("whether it opens a secret", "l’ouverture d’un secret"),
    "source": Phrase("the source of its dice", "l’origine de ses dés"),
    "die": Phrase("die {position}", "le dé n° {position}"),
    "faces": Phrase("its physical dice", "ses dés physiques"),
    "decision": Phrase("the decision", "la décision"),
    "value": Phrase("{path}", "{path}"),
}


class Flaw(Exception):
    def __init__(
        self, check: str, what: str | Phrase, expected: Any, actual: Any, **values: Any
    ) -> None:
        self.check = check
        phrase = _WHAT[what].fill(**values) if isinstance(what, str) else what
        self.detail = _EXPECTED.fill(what=phrase, expected=_brief(expected), actual=_brief(actual))
        super().__init__(self.detail.en)


def _brief(value: Any) -> Phrase | str:
    if isinstance(value, Phrase):
        return value
    text = canonical(value).decode()
    return text if len(text) <= 200 else text[:200] + "…"


def check_chain(entry: Entry, campaign_id: str, seq: int, previous_hash: str) -> None:
    header, hashes = entry.header, entry.header["parts"]
    for name, expected in (("seq", seq), ("campaign", campaign_id), ("prev", previous_hash)):
        if header[name] != expected:
            raise Flaw("chain", name, expected, header[name], before=seq - 1)
    if hashes.keys() != _PART_NAMES:
        raise Flaw("chain", "parts", sorted(PARTS), sorted(hashes))
    for name, part in entry.parts.items():
        if (actual := part_hash(canonical(part))) != hashes.get(name):
            raise Flaw("chain", "part", hashes.get(name), actual, name=name)
        if not _is_salt(part.get("salt", "")):
            raise Flaw("chain", "form", Phrase("a salt", "un sel"), part, name=name)
    text = entry.parts.get("text", {})
    if len(text) > 1 and (len(text) > 2 or not _is_free_text(text.get("text"))):
        raise Flaw("chain", "form", Phrase("free text", "du texte libre"), text, name="text")


def _is_free_text(text: Any) -> bool:
    return isinstance(text, dict) and all(
        _is_free_text(value) if name == "command" else name in FREE_TEXT and isinstance(value, str)
        for name, value in text.items()
    )


def check_author(entry: Entry, before: Campaign) -> None:
    author, via = before.members.get(entry.author), entry.header["via"]
    if entry.seq == 1:
        is_sound = entry.type == "create_campaign" and via is None
    elif entry.author == OPERATOR.id:
        is_sound = entry.type in _OPERATORS_COMMANDS and via is None
    elif author is None or author.removed:
        is_sound = False
    elif author.role not in ("gm", "player"):
        is_sound = entry.type == "replace_token" and via is None
    else:
        bot = before.members.get(via)
        is_sound = via is None or (
            bot is not None and bot.role == "bot" and not bot.removed and author.role == "player"
        )
    if not is_sound:
        may_write = Phrase("a member who may write it", "un membre qui peut l’écrire")
        raise Flaw("rules", "author", may_write, entry.author)


def check_tokens(entry: Entry) -> None:
    """A token is issued in plain sight, or an import would keep one that nobody knows of."""
    if tokens := entry.parts.get("gm", {}).get("tokens"):
        due = {event["member"] for event in entry.find("member_joined", "token_replaced")}
        if tokens.keys() - due:
            raise Flaw("rules", "tokens", sorted(due), sorted(tokens))


def check_seals(entry: Entry, before: Campaign) -> bool:
    """A seal changes only when its secret is opened, or in plain sight. False if that is sealed."""
    sealed, body = set(entry.header["seals"]), entry.body
    if body is None:
        if sealed - {entry.author}:
            raise Flaw("seals", "seals", [entry.author], sorted(sealed))
        return False
    expected = set()
    if (sent := entry.command.get("seal")) is not None and sent != before.seals[entry.author].hash:
        raise Flaw("seals", "sent", before.seals[entry.author].hash, sent)
    if "opened" in body:
        expected.add(entry.author)
        actual = seal_of(bytes.fromhex(body["opened"])) if _is_secret(body["opened"]) else None
        if actual != before.seals[entry.author].hash:
            raise Flaw("seals", "seal", before.seals[entry.author].hash, actual)
    if entry.type in ("create_campaign", "add_member"):
        expected |= {event["member"] for event in entry.find("member_joined")} - before.seals.keys()
    elif entry.type in ("reseal", "import"):
        expected |= {member.id for member in before.members.values() if not member.removed}
    if sealed != expected:
        raise Flaw("seals", "seals", sorted(expected), sorted(sealed))
    return True


def check_dice(entry: Entry) -> DiceFinding:
    """The faces are those of the opened secret and the nonce, or those that were typed in."""
    body, command, dice = entry.body, entry.command, entry.dice
    if body is None:
        return "sealed"
    faces = command.get("faces")
    if faces is None and entry.type in ("ruling", "correct"):
        faces = (command.get("command") or {}).get("faces")
    nonce = command.get("nonce") or ""
    source: DiceFinding = "physical" if faces is not None else "two_party" if nonce else "server"
    if body.get("source") != (source if dice else None):
        raise Flaw("dice", "source", source if dice else None, body.get("source"))
    if faces is not None:
        recorded = [die["face"] for die in dice]
        if len(faces) != len(dice) or not all(map(_shows, faces, dice)):
            raise Flaw("dice", "faces", faces, recorded)
    elif dice:
        if "opened" not in body:
            raise Flaw("dice", "opened", True, False)
        secret = bytes.fromhex(body["opened"])
        for position, die in enumerate(dice):
            face = sealed_face(secret, nonce, position, die["sides"], die.get("lowest", 1))
            if face != die["face"]:
                raise Flaw("dice", "die", face, die["face"], position=position + 1)
    return source if dice else "none"


def _shows(typed: int, die: Any) -> bool:
    lowest = die.get("lowest", 1)
    is_possible = lowest <= die["face"] < lowest + die["sides"]
    return bool(
        is_possible and (typed == die["face"] or (typed, die["sides"], die["face"]) == (0, 10, 10))
    )


class Redecision(NamedTuple):
    """The rules run again. A flaw only counts for someone who can read all that was `peeked`."""

    peeked: set[int]
    flaw: Flaw | None
    after: Campaign


def decide_again(entry: Entry, before: Campaign, shelf: Shelf, past: Past) -> Redecision:
    """Decide the command from the state before it and its recorded dice, and compare each part."""
    assert entry.body is not None
    rules = shelf.get(before.system or entry.command["system"], entry.body["rules"])
    dice, memory = RecordedDice(entry.dice), Memory(past, before.seq)
    table = Table(before, rules, before.author(entry.author), dice, memory)
    try:
        decide(table, command := rules.parse_stored(entry.command))
        if opens_secret(table, command) != ("opened" in entry.body):
            raise Flaw("rules", "opened", "opened" not in entry.body, "opened" in entry.body)
        _compare(table, entry)
    except Refusal as refusal:
        accepted = Phrase("an accepted command", "une commande acceptée")
        refused = Phrase("a refusal ({why})", "un refus ({why})").fill(why=refusal.detail)
        return Redecision(table.peeked, Flaw("rules", "decision", refused, accepted), before)
    except OtherDiceNeeded:
        other = Phrase("other dice", "d’autres dés")
        return Redecision(table.peeked, Flaw("rules", "decision", other, entry.dice), before)
    except Flaw as flaw:
        return Redecision(table.peeked, flaw, before)
    except MALFORMED as error:
        if not table.peeked:
            raise
        # With hidden parts missing, the rules may meet a state that no whole ledger has.
        ruled = Phrase("an entry that the rules can decide", "une entrée que les règles tranchent")
        return Redecision(table.peeked, Flaw("rules", "decision", ruled, repr(error)), before)
    return Redecision(table.peeked, None, table.campaign)


def _compare(table: Table, entry: Entry) -> None:
    decided = table.parts(entry.command)
    for name in GAME_PARTS:
        part = entry.parts.get(name)
        if part is not None and (decided[name] or len(part) > 1):  # it holds more than its salt
            envelope = _BESIDE_THE_COMMAND if part is entry.body else _ENVELOPE[name]
            stored = part.copy()
            for key in envelope:
                stored.pop(key, None)
            # As bytes, because Python takes true for 1.
            if canonical(stored) != canonical(decided[name]):
                path, expected, actual = _first_difference(name, decided[name], stored)
                raise Flaw("rules", "value", expected, actual, path=path)


def _first_difference(path: str, expected: Any, actual: Any) -> tuple[str, Any, Any]:
    if isinstance(expected, list) and isinstance(actual, list):
        expected, actual = dict(enumerate(expected)), dict(enumerate(actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in {**expected, **actual}:
            if canonical(expected.get(key)) != canonical(actual.get(key)):
                return _first_difference(f"{path}.{key}", expected.get(key), actual.get(key))
    return path, expected, actual
