"""A client that checks the server's proofs unasked. docs/client.md is its manual."""

from rollbook.client.asynchronous import AsyncClient
from rollbook.client.blocking import Client
from rollbook.client.errors import Cheating, KeyChanged, Refused, RollbookError, Unreachable
from rollbook.client.shapes import Entry, Sheet

__all__ = [
    "AsyncClient",
    "Cheating",
    "Client",
    "Entry",
    "KeyChanged",
    "Refused",
    "RollbookError",
    "Sheet",
    "Unreachable",
]
