"""Plain: one async INSERT a request. No token, rules, order or proof."""

import os
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from psycopg_pool import AsyncConnectionPool

from benchmarks.baselines import CONNECTIONS, DATABASE_VARIABLE
from benchmarks.baselines.check import Check

COUNT = "SELECT count(*) FROM rolls"

_TABLE = """CREATE TABLE rolls (id bigserial PRIMARY KEY, campaign text NOT NULL,
    character text NOT NULL, stat text NOT NULL, nonce text NOT NULL, face integer NOT NULL)"""
_INSERT = "INSERT INTO rolls (campaign, character, stat, nonce, face) VALUES (%s, %s, %s, %s, %s)"


def create_app() -> FastAPI:
    # With autocommit, a durable INSERT is one round trip and not three.
    pool = AsyncConnectionPool(
        os.environ[DATABASE_VARIABLE], min_size=CONNECTIONS, kwargs={"autocommit": True}, open=False
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with pool:
            async with pool.connection() as connection:
                await connection.execute(_TABLE)
            yield

    app = FastAPI(lifespan=lifespan)

    @app.post("/v1/campaigns/{id}/commands", status_code=201)
    async def roll(id: str, check: Check) -> dict[str, int]:
        face = secrets.randbelow(100)
        async with pool.connection() as connection:
            await connection.execute(_INSERT, (id, check.character, check.stat, check.nonce, face))
        return {"face": face}

    return app
