"""Settings, from `ROLLBOOK_…` environment variables."""

from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


def _default_database() -> str:
    return f"sqlite:///{user_data_path('rollbook', appauthor=False) / 'rollbook.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROLLBOOK_", env_ignore_empty=True)

    database: str = Field(default_factory=_default_database, repr=False)
    admin_token: SecretStr | None = None
    rate_limit: float = Field(20, ge=0, allow_inf_nan=False)  # commands a second for a token
    cached_campaigns: int = Field(2_000, ge=1)
    keep_alive_seconds: float = Field(15, gt=0, allow_inf_nan=False)  # on a quiet stream
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["json", "text"] | None = None  # text on a terminal, else JSON
