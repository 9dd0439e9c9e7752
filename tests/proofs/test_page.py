"""docs/proofs.md is enough to write a verifier. This one imports nothing from Rollbook."""

import hmac
import json
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest
import rfc8785
from nacl.signing import VerifyKey

from tests.support.cheat import Cheat, exported
from tests.support.game import Game
from tests.support.random_play import cast, play

PAGE = Path(__file__).parents[2] / "docs" / "proofs.md"


def tag(kind):
    return f"rollbook/1/{kind}\n".encode()


def hashed(kind, value):
    return sha256(tag(kind) + rfc8785.dumps(value)).hexdigest()


def seal(secret):
    return sha256(tag("seal") + bytes.fromhex(secret)).hexdigest()


def face(secret, nonce, position, sides, lowest):
    for attempt in count():
        message = tag("die") + f"{position}\n{attempt}\n{nonce}".encode()
        n = int.from_bytes(hmac.digest(bytes.fromhex(secret), message, "sha256"), "big")
        if n < 2**256 - 2**256 % sides:
            break
    return lowest + n % sides


def signed(receipt, key):
    version, campaign, seq, hash, signature = receipt.split(".")
    assert version == "rb1"
    message = tag("receipt") + f"{campaign}\n{seq}\n{hash}".encode()
    VerifyKey(bytes.fromhex(key)).verify(message, bytes.fromhex(signature))
    return campaign, int(seq), hash


def check_dice(body):
    command, dice = body["command"], body["dice"]
    faces, nonce = command.get("faces"), command.get("nonce") or ""
    if faces is None and command["type"] in ("correct", "ruling"):
        faces = command["command"].get("faces")
    if faces is not None:
        assert body["source"] == "physical"
        for typed, die in zip(faces, dice, strict=True):
            assert typed == die["face"] or (typed, die["sides"], die["face"]) == (0, 10, 10)
        return
    assert body["source"] == ("two_party" if nonce else "server")
    for position, die in enumerate(dice):
        drawn = face(body["opened"], nonce, position, die["sides"], die.get("lowest", 1))
        assert die["face"] == drawn, "another face"


def verify(export):
    """How many entries had their dice checked."""
    *entries, last = map(json.loads, export.splitlines())
    campaign, previous = entries[0]["header"]["campaign"], "0" * 64
    pending, present, key, rolls = {}, set(), None, 0
    for seq, entry in enumerate(entries, 1):
        header, parts, author = entry["header"], entry["parts"], entry["header"]["author"]
        assert (header["campaign"], header["seq"], header["prev"]) == (campaign, seq, previous)
        assert all(hashed("part", part) == header["parts"][name] for name, part in parts.items())
        body = next((part for part in parts.values() if "command" in part), None)
        type, due = body and body["command"]["type"], set()
        for event in parts["public"].get("events", []):
            if event["type"] == "member_joined":
                due.add(event["member"])
                present.add(event["member"])
            elif event["type"] == "member_left":
                present.remove(event["member"])
            elif event["type"] == "key_changed":
                assert seq == 1 or type == "import"
                key = event["after"]
        if body is None:
            assert header["seals"].keys() <= {author}
        else:
            assert body["command"].get("seal") in (None, pending.get(author))
            if "opened" in body:
                assert seal(body["opened"]) == pending[author]
                due.add(author)
            assert header["seals"].keys() == (present if type in ("reseal", "import") else due)
            if "dice" in body:
                check_dice(body)
                rolls += 1
        pending |= header["seals"]
        previous = hashed("header", header)
    assert signed(last["receipt"], key) == (campaign, len(entries), previous)
    return rolls


def test_the_pages_vectors_follow_from_its_formulas():
    given = json.loads(PAGE.read_text("utf-8").split("```json")[1].split("```")[0])
    header, secret = given["header"], given["secret"]

    assert rfc8785.dumps(given["part"]).decode() == given["canonical_part"]
    assert hashed("part", given["part"]) == given["part_hash"]
    assert hashed("header", header) == given["header_hash"]
    receipt = signed(given["receipt"], given["public_key"])
    assert receipt == (header["campaign"], header["seq"], given["header_hash"])
    assert seal(secret) == given["seal"]
    faces = [die.pop("face") for die in given["dice"]]
    assert [face(secret, **die) for die in given["dice"]] == faces


@pytest.mark.parametrize("who", ["gm", "p1"])
def test_a_verifier_written_from_the_page_passes_a_true_export_and_fails_a_changed_face(who):
    game = Game()
    cast(game)
    play(game, 100)
    game.do("roll", expression="4dF", nonce="aléa 🎲")
    cheat = Cheat(game)
    cheat.lines[-1]["parts"]["public"]["dice"][3]["face"] += 1

    assert verify(exported(game, who)) == sum(
        bool(e.dice) for e in game.reader(who).entries(0, 200)
    )
    with pytest.raises(AssertionError, match="another face"):
        verify(cheat.export(who))
