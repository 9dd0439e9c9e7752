"""Receipts: the campaign's signature on (campaign, seq, header hash)."""

import re
from typing import NamedTuple

from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

from rollbook.proofs.hashes import tag

_RECEIPT = tag("receipt")
_FORM = re.compile(r"rb1\.([0-9a-f-]{36})\.([1-9][0-9]{0,15})\.([0-9a-f]{64})\.([0-9a-f]{128})")


def signed_bytes(campaign: str, seq: int, header_hash: str) -> bytes:
    return _RECEIPT + f"{campaign}\n{seq}\n{header_hash}".encode()


class Receipt(NamedTuple):
    campaign: str
    seq: int
    header_hash: str
    signature: str

    @classmethod
    def parse(cls, text: str) -> "Receipt":
        found = _FORM.fullmatch(text)
        if not found:
            raise ValueError("not a receipt: expected rb1.CAMPAIGN.SEQ.HASH.SIGNATURE")
        return cls(found[1], int(found[2]), found[3], found[4])

    def __str__(self) -> str:
        return f"rb1.{self.campaign}.{self.seq}.{self.header_hash}.{self.signature}"

    def is_signed_by(self, public_key: str) -> bool:
        message = signed_bytes(self.campaign, self.seq, self.header_hash)
        try:
            VerifyKey(bytes.fromhex(public_key)).verify(message, bytes.fromhex(self.signature))
        except (CryptoError, ValueError):
            return False
        return True
