"""Clients that keep playing through a fault, and the record of what each was told."""

import io
import json
import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from threading import Event
from uuid import uuid4

from rollbook.exports.verifying import verified
from rollbook.installed import installed_systems
from rollbook.proofs.receipts import Receipt
from tests.support.server import PATIENCE
from tests.support.table import Table

SEED = int(os.environ.get("ROLLBOOK_TEST_SEED", 1))
ROUNDS = int(os.environ.get("ROLLBOOK_TEST_ROUNDS", 1))
ANSWER_SECONDS = 15  # a request that takes longer has hung, whatever the fault

HUNG, CUT = "hung", "cut"
FACTS = ("seq", "at", "author", "command", "dice", "events")


@dataclass
class Sent:
    table: Table
    command: dict  # its note names it
    key: str | None
    reply: dict | None = None


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(0.01)


class Load:
    """`with Load(servers) as load:` plays until the block ends, then holds the ledger to account.

    A command with a key is sent again until it is accepted. One without is sent once, so that a
    second entry for it can only be the server's doing. `may_see` is what the fault may cause.
    """

    def __init__(self, *servers, campaigns=3, clients=8, keyed=0.7, may_see=()):
        self.random = random.Random(SEED)
        self.tables = [Table(servers[0].url) for _ in range(campaigns)]
        self.answers = []  # each status, as it came
        self.accepted = [0] * clients
        self.recorded_unanswered = 0
        self._servers = servers
        self._ports = [server.port for server in servers]
        self._keyed = keyed
        self._may_see = {201, *may_see}
        self._sent = []
        self._ending, self._abandoned = Event(), Event()
        self._threads = ThreadPoolExecutor(clients)

    def __enter__(self):
        for table in self.tables:
            table.add_ana()
        self._clients = [self._threads.submit(self._play, n) for n in range(len(self.accepted))]
        return self

    def __exit__(self, error, *_):
        try:
            if error is None:
                self.play_on()
                self._ending.set()
                for client in self._clients:
                    client.result(PATIENCE)
                self._check()
        finally:
            self._ending.set()
            self._abandoned.set()
            self._threads.shutdown()
            for table in self.tables:
                table.close()

    def rounds(self):
        """Yields at each seeded moment for a fault, with every client being served."""
        for number in range(ROUNDS):
            self.play_on(self.random.randint(3, 12))
            yield number

    def play_on(self, more=3):
        """Wait until every client has had that many more commands accepted."""
        goals = [count + more for count in self.accepted]

        def all_served():
            for client in self._clients:
                if client.done():
                    client.result()
            return all(count >= goal for count, goal in zip(self.accepted, goals, strict=True))

        until(all_served, "every client to be served")

    def wait_for(self, status, times=1):
        start = len(self.answers)
        until(lambda: self.answers[start:].count(status) >= times, f"{times} × {status}")

    def _play(self, client):
        dice = random.Random(f"{SEED}/{client}")
        port = self._ports[client % len(self._ports)]
        connection = HTTPConnection("127.0.0.1", port, timeout=ANSWER_SECONDS)
        while not self._ending.is_set():
            name = uuid4().hex
            key = name if dice.random() < self._keyed else None
            sent = Sent(dice.choice(self.tables), _command(dice) | {"note": name}, key)
            self._sent.append(sent)
            while not self._abandoned.is_set():
                status, reply = _send(connection, sent)
                self.answers.append(status)
                if status == 201:
                    sent.reply = reply
                    self.accepted[client] += 1
                    break
                time.sleep(0.05)
                if key is None:
                    break
        connection.close()

    def _check(self):
        assert set(self.answers) <= self._may_see, "\n".join(
            [str(Counter(self.answers)), *{server.log()[-600:] for server in self._servers}]
        )
        for table in self.tables:
            sent = [each for each in self._sent if each.table is table]
            self._send_again([each for each in sent if each.key])
            entries = table.items("/entries", limit=1000)
            assert [entry["seq"] for entry in entries] == list(range(1, len(entries) + 1))
            names = Counter(entry["command"].get("note") for entry in entries)
            assert [each.command for each in sent if names[each.command["note"]] > 1] == []
            self.recorded_unanswered += sum(names[s.command["note"]] for s in sent if not s.reply)
            told = [each.reply for each in sent if each.reply]
            assert max(reply["seq"] for reply in told) <= len(entries), "an entry was lost"
            for reply in told:
                stored = entries[reply["seq"] - 1]
                assert [stored[fact] for fact in FACTS] == [reply[fact] for fact in FACTS]
            assert verify(table, [reply["receipt"] for reply in told]) == len(entries)
        print(f"{sum(self.accepted)} commands accepted; answers: {dict(Counter(self.answers))}")

    def _send_again(self, keyed):
        connection = HTTPConnection("127.0.0.1", self._ports[-1], timeout=PATIENCE)
        for sent in keyed[:: len(keyed) // 10 + 1]:
            status, reply = _send(connection, sent)
            assert (status, reply["receipt"]) == (201, sent.reply["receipt"])
        connection.close()


def verify(table, receipts=()):
    """Check the export as `rollbook verify` does, and count its entries."""
    export = io.BytesIO(table.export().encode())
    with verified(export, installed_systems(), map(Receipt.parse, receipts)) as sound:
        return sound.tally.entries


def _command(dice):
    nonce = dice.randbytes(16).hex()
    if dice.random() < 0.8:
        return {"type": "percentile.check", "character": "ana", "stat": "physique", "nonce": nonce}
    return {"type": "roll", "expression": "3d6", "nonce": nonce}


def _send(connection, sent):
    headers = {
        "Authorization": f"Bearer {sent.table.tokens['gm']}",
        "Content-Type": "application/json",
    } | ({"Idempotency-Key": sent.key} if sent.key else {})
    try:
        path = f"/v1/campaigns/{sent.table.id}/commands"
        connection.request("POST", path, json.dumps(sent.command), headers)
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read())
    except (OSError, HTTPException) as error:
        connection.close()
        return HUNG if isinstance(error, TimeoutError) else CUT, None
