"""What one reply must agree with. The rules are not run here: `rollbook verify` does that."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rollbook.campaign.entry import Entry, Json, without_text
from rollbook.client.errors import Cheating
from rollbook.client.shapes import Checked
from rollbook.proofs.canonical import canonical
from rollbook.proofs.hashes import part_hash, seal_of
from rollbook.proofs.receipts import Receipt
from rollbook.proofs.sealed_dice import sealed_face

_CORRECTIONS = ("ruling", "correct")


@contextmanager
def well_formed() -> Iterator[None]:
    """A reply too odd to be checked has failed its check."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise Cheating("proof", f"its reply is malformed ({error!r})") from error


def expect(check: str, what: str, expected: Any, found: Any) -> None:
    # As bytes, because Python takes true for 1.
    if canonical(expected) != canonical(found):
        raise Cheating(check, f"{what}: expected {_brief(expected)}, found {_brief(found)}")


def _brief(value: Any) -> str:
    text = canonical(value).decode()
    return text if len(text) <= 200 else text[:200] + "…"


def proven(view: Json, receipt: Receipt) -> Entry:
    """The entry that the receipt signs, once the view is found to show just that."""
    entry = Entry(view["proof"]["header"], view["proof"]["parts"])
    header, of = entry.header, f"of entry {receipt.seq}"
    expect("proof", f"the header {of}", receipt[:3], [header["campaign"], entry.seq, entry.hash])
    for name in {"public", *entry.parts}:
        found = part_hash(canonical(entry.parts[name]))
        expect("proof", f"the hash of the {name} part {of}", header["parts"][name], found)
    for name in ("seq", "at", "author", "via"):
        expect("proof", f"the {name} shown {of}", header[name], view.get(name))
    expect("proof", f"the command shown {of}", entry.command_as_sent, view.get("command", {}))
    # A correction shows the dice that it kept and the roll that it puts in, not only its own.
    if entry.type not in _CORRECTIONS:
        dice = [{name: die[name] for name in ("role", "sides", "face")} for die in entry.dice]
        expect("dice", f"the dice shown {of}", dice, view.get("dice", []))
        if entry.body and (rolls := list(entry.find("rolled", "regraded"))):
            signed, shown = rolls[-1]["after"], view["roll"]
            grade = [signed.get("total", 0), signed.get("outcome")]
            expect("dice", f"the result shown {of}", grade, [shown["total"], shown["outcome"]])
    return entry


def check_command(entry: Entry, sent: Json) -> None:
    """The entry holds the command as it was sent, and its dice come from the seal that it names."""
    of = f"of entry {entry.seq}"
    expect("nonce", f"the nonce {of}", sent.get("nonce"), entry.command.get("nonce"))
    expect("seal", f"the seal {of}", sent.get("seal"), entry.command.get("seal"))
    expect("command", f"the command {of}", without_text(sent)[0], entry.command)
    expect("command", f"the text {of}", sent, entry.command_as_sent)


def check_may_be_sealed(entry: Entry, sent: Json) -> None:
    """Of the core's commands, only these two are hidden from their own author."""
    if "." not in sent["type"] and sent["type"] != "throw" and sent.get("visibility") != "blind":
        raise Cheating("command", f"entry {entry.seq} is sealed, though it was not sent blind")


def check_dice(entry: Entry, seal: str | None = None) -> Checked:
    """`seal` is the author's pending one, if an earlier header gave it."""
    if entry.body is None:
        return "sealed"
    command, of = entry.command, f"of entry {entry.seq}"
    faces, recorded = command.get("faces"), [die["face"] for die in entry.dice]
    if faces is None and entry.type in _CORRECTIONS:
        faces = (command.get("command") or {}).get("faces")
    if faces is not None:
        # A d10 may be marked 0 to 9.
        typed = [10 if f == 0 and r == 10 else f for f, r in zip(faces, recorded, strict=False)]
        expect("dice", f"the physical dice {of}", typed + faces[len(typed) :], recorded)
        return "physical" if recorded else "none"
    if not recorded:
        return "none"
    secret, nonce = bytes.fromhex(entry.body["opened"]), command.get("nonce") or ""
    for promised in (seal, command.get("seal")):
        if promised is not None:
            expect("seal", f"the seal of the secret {of}", promised, seal_of(secret))
    due = [
        sealed_face(secret, nonce, position, die["sides"], die.get("lowest", 1))
        for position, die in enumerate(entry.dice)
    ]
    expect("dice", f"the faces {of}", due, recorded)
    if entry.header["seals"].get(entry.author) in (None, seal_of(secret)):
        raise Cheating("seal", f"entry {entry.seq} opens a secret and seals no new one")
    return "two_party" if nonce else "server"
