"""Textbook: an `eventsourcing` aggregate that is loaded, saved and retried in a sync route."""

import os
import secrets
from urllib.parse import urlsplit
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.persistence import IntegrityError
from fastapi import FastAPI

from benchmarks.baselines import CONNECTIONS, DATABASE_VARIABLE
from benchmarks.baselines.check import Check

COUNT = "SELECT count(*) FROM campaigns_events WHERE originator_version > 1"

_TARGET = 45
_EVENTS_A_SAVE = 1_000


class Campaign(Aggregate):
    def __init__(self) -> None:
        self.stress: dict[str, int] = {}

    def check(self, character: str, stat: str, nonce: str) -> int:
        face = secrets.randbelow(100)
        self._rolled(character, stat, nonce, face, face < _TARGET)
        return face

    @event("Rolled")
    def _rolled(self, character: str, stat: str, nonce: str, face: int, success: bool) -> None:
        if not success:
            self.stress[character] = min(20, self.stress.get(character, 2) + 1)


class Campaigns(Application[UUID]):
    """With no cache and no snapshots, so each load replays every event."""

    name = "Campaigns"

    def open(self, rolls: int = 0) -> UUID:
        campaign = Campaign()
        for number in range(1, rolls + 1):
            campaign.check("ana", "physique", secrets.token_hex(16))
            if number % _EVENTS_A_SAVE == 0:
                self.save(campaign)
        self.save(campaign)
        return campaign.id

    def load(self, id: UUID) -> Campaign:
        return self.repository.get(id)

    def check(self, id: UUID, check: Check) -> dict[str, int]:
        while True:
            campaign = self.load(id)
            face = campaign.check(check.character, check.stat, check.nonce)
            try:
                self.save(campaign)
            except IntegrityError:
                continue  # another request took that version
            return {"seq": campaign.version, "face": face}


class CachedCampaigns(Campaigns):
    name = "Campaigns"
    env = {"AGGREGATE_CACHE_MAXSIZE": "2000"}
    snapshotting_intervals = {Campaign: 128}


def settings(database: str) -> dict[str, str]:
    url = urlsplit(database)
    return {
        "PERSISTENCE_MODULE": "eventsourcing.postgres",
        "POSTGRES_DBNAME": url.path.lstrip("/"),
        "POSTGRES_HOST": str(url.hostname),
        "POSTGRES_PORT": str(url.port or 5432),
        "POSTGRES_USER": str(url.username),
        "POSTGRES_PASSWORD": str(url.password),
        "POSTGRES_POOL_SIZE": str(CONNECTIONS),
    }


def create_app() -> FastAPI:
    app, campaigns = FastAPI(), CachedCampaigns(settings(os.environ[DATABASE_VARIABLE]))

    @app.post("/v1/campaigns", status_code=201)
    def open_campaign() -> dict[str, UUID]:
        return {"id": campaigns.open()}

    @app.post("/v1/campaigns/{id}/commands", status_code=201)
    def roll(id: UUID, check: Check) -> dict[str, int]:
        return campaigns.check(id, check)

    return app
