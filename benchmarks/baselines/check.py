"""The request that both baselines take: the same bytes as Rollbook's."""

from pydantic import BaseModel


class Check(BaseModel):
    type: str
    character: str
    stat: str
    nonce: str
