"""What was released still opens whole, still verifies, and plays on."""

import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import psycopg
import pytest

from rollbook.exports.verifying import verified
from rollbook.installed import installed_systems
from rollbook.proofs.receipts import Receipt
from tests.support.server import Server, rollbook

EXPORTS = Path(__file__).with_name("format-1")
DUMPS = Path(__file__).with_name("schema-1")


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def expected(folder, name):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))[name]


@pytest.mark.parametrize("path", sorted(EXPORTS.glob("*.gz")), ids=lambda path: path.name)
def test_an_export_verifies_and_gives_the_same_pools(path):
    system, reader, *_ = path.name.split(".")
    known = expected(EXPORTS, system)
    file, receipts = io.BytesIO(unpacked(path)), [Receipt.parse(known["receipt"])]

    with verified(file, installed_systems(), receipts, known["key"]) as export:
        tally, sheets = export.tally, export.campaign.characters.values()

    assert tally.entries == known["entries"]
    assert (tally.rules_sealed == 0) == (reader == "gm")
    pools = {
        sheet.id: {name: pool.value for name, pool in sheet.pools.items()}
        for sheet in sheets
        if reader == "gm" or not sheet.hidden
    }
    assert pools == (known["pools"] if reader == "gm" else {id: known["pools"][id] for id in pools})
    assert pools


def test_an_export_imports(database):
    text = unpacked(EXPORTS / "wasteland.gm.jsonl.gz").decode()
    run = rollbook("import", "-", "--database", database, input=text)
    assert run.returncode == 0, run.stderr


def load(database, kind):
    script = unpacked(DUMPS / f"{kind}.sql.gz").decode()
    if kind == "sqlite":
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(database) as connection:
            connection.execute(script)


def test_a_database_opens_and_plays_on(database):
    kind = database.partition(":")[0]
    known = expected(DUMPS, kind)
    first, tokens = known["first"], known["tokens"]
    load(database, kind)

    with Server(database) as server:
        base, gm = f"{server.url}/v1/campaigns/{known['id']}", f"Bearer {tokens['gm']}"
        with httpx.Client(base_url=base, headers={"Authorization": gm}, trust_env=False) as http:
            assert http.get("/characters/ana").json()["pools"] == known["pools"]
            assert http.get(f"/entries/{known['retracted']}").json()["status"] == "retracted"
            bot = {
                "Authorization": f"Bearer {tokens['bot']}",
                "Rollbook-Member": known["ids"]["p1"],
            }
            again = http.post(
                "/commands", json=first["command"], headers=bot | {"Idempotency-Key": "first"}
            ).json()
            assert {name: again[name] for name in first} == first
            rolled = http.post("/commands", json=first["command"], headers=bot).json()
            assert rolled["seq"] == known["seq"] + 1
            export = io.BytesIO(http.get("/export").content)

    with verified(export, installed_systems(), [Receipt.parse(first["receipt"])]) as checked:
        assert checked.tally.rules_checked == rolled["seq"]
