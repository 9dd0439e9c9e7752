"""What the contract tests share."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import httpx
import psycopg

from tests.support.table import TLS

STATS = dict.fromkeys(
    ("physique", "agilite", "intelligence", "chance", "raison", "peur", "corps"), 40
)
SHEET = {"stats": STATS, "pools": {"health": 100}}
DATABASE_ERRORS = (sqlite3.Error, psycopg.Error)


def call(server, method, path, **kwargs):
    """A request that belongs to no table."""
    return httpx.request(
        method, server.url + path, trust_env=False, verify=TLS, timeout=60, **kwargs
    )


def problem(reply):
    """The status and the code of a reply that must be a problem document."""
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    document = reply.json()
    assert document["status"] == reply.status_code
    assert document["title"]
    assert document["detail"]
    return reply.status_code, document["code"]


def keyed(key):
    return {"Idempotency-Key": key}


def seqs(entries):
    return [entry["seq"] for entry in entries]


def invite(table, name, role):
    reply = table.request("POST", "/members", json={"name": name, "role": role})
    assert reply.status_code == 201, reply.text
    table.tokens[name], table.ids[name] = reply.json()["token"], reply.json()["id"]


def at_once(count, send):
    """Call `send(0)` to `send(count - 1)`, each from its own thread, all released together."""
    start = Barrier(count)

    def wait_then_send(number):
        start.wait()
        return send(number)

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(wait_then_send, range(count)))


def sql(database, statement, *values):
    """Go to the database behind the server's back, as its owner could."""
    if database.startswith("sqlite:///"):
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            rows = connection.execute(statement, values).fetchall()
            connection.commit()
            return rows
    with psycopg.connect(database) as connection:
        cursor = connection.execute(statement.replace("?", "%s"), values or None)
        return cursor.fetchall() if cursor.description else []


def play_at_length(table):
    """Three sessions that fill more than two blocks of the index. Gives each write's reply."""
    played = [table.add_ana(), table.do("create_character", id="bob", name="Bob", **SHEET)]
    for session in (1, 2, 3):
        played.append(table.do("start_session", title=f"Night {session}"))
        for turn in range(24):
            who = "bob" if turn % 3 else "ana"
            played += [
                table.do("wound", character=who, amount=1 + turn % 7),
                table.do("percentile.check", character=who, stat="physique"),
                table.do("heal", character=who, amount=1 + turn % 7),
                table.do("note", text=f"{session}.{turn}", headers=keyed(f"{session}.{turn}")),
            ]
        played += [table.do("end_session"), table.do("note", text="Between sessions")]
    return played
