"""Every hash in a ledger. Each kind of input has its own tag, so none can pass for another."""

import hmac
from hashlib import sha256

NO_HASH = "0" * 64


def tag(kind: str) -> bytes:
    return b"rollbook/1/%s\n" % kind.encode()


_HEADER, _PART, _SEAL, _TOKEN = tag("header"), tag("part"), tag("seal"), tag("token")


def header_hash(canonical_header: bytes) -> str:
    return sha256(_HEADER + canonical_header).hexdigest()


def part_hash(canonical_part: bytes) -> str:
    return sha256(_PART + canonical_part).hexdigest()


def seal_of(secret: bytes) -> str:
    return sha256(_SEAL + secret).hexdigest()


def token_hash(token: str) -> str:
    return sha256(_TOKEN + token.encode()).hexdigest()


def request_hashes(member: str, key: str, canonical_body: bytes) -> dict[str, str]:
    """What an entry keeps of an idempotency key. The body's hash is keyed, as it may hold text."""
    return {
        "key": sha256(tag("request-key") + f"{member}\n{key}".encode()).hexdigest(),
        "body": hmac.digest(key.encode(), tag("request-body") + canonical_body, "sha256").hex(),
    }
