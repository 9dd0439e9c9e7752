"""A server that holds a campaign's real keys, and rewrites its ledger as it likes."""

import copy
import io
import json
from hashlib import sha256

from rollbook.campaign.entry import Entry
from rollbook.exports.verifying import verified
from rollbook.installed import installed_systems
from rollbook.projections.export import export
from rollbook.proofs.canonical import canonical
from rollbook.proofs.hashes import NO_HASH, header_hash, part_hash
from rollbook.proofs.receipts import Receipt


def exported(game, who="gm", with_text=True):
    return b"".join(export(game.reader(who), with_text))


def verify(data, receipts=(), key=None, shelf=None):
    """What `rollbook verify` counts, or its Unsound or Unreadable."""
    kept = [Receipt.parse(receipt) for receipt in receipts]
    with verified(io.BytesIO(data), shelf or installed_systems(), kept, key) as found:
        return found.tally


def decoded(data):
    return [json.loads(line) for line in data.splitlines()]


def encoded(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def forked(game):
    """A copy that plays on by itself, with the same keys: a backup, or a second history."""
    other = copy.copy(game)
    other.archive, other.postings = copy.deepcopy((game.archive, game.postings))
    other.random = type(game.random)(sha256(game.hash.encode()).digest())
    return other


class Cheat:
    """Change `lines`, or one entry as `cheat[seq]`, then `export`, which hashes and signs anew."""

    def __init__(self, game):
        self.game = game
        self.lines = [json.loads(line) for line in game.archive.lines]

    def __getitem__(self, seq):
        return self.lines[seq - 1]

    def export(self, who="gm"):
        viewer, previous, shown = self.game.campaign.members[who].viewer, NO_HASH, []
        for seq, line in enumerate(self.lines, 1):
            hashes = {name: part_hash(canonical(part)) for name, part in line["parts"].items()}
            header = line["header"] | {"seq": seq, "prev": previous, "parts": hashes}
            previous = header_hash(canonical(header))
            parts = line["parts"]
            if not viewer.is_gm:
                parts = Entry(header, parts).as_seen_by(viewer).parts
            shown.append({"header": header, "parts": parts})
        receipt = self.game.keys.receipt(self.game.campaign.id, len(shown), previous)
        return encoded([*shown, {"receipt": receipt}])
