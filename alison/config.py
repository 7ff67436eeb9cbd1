"""The operator's settings, and the home folder that holds everything written at run time."""

import difflib
import os
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from alison.errors import AlisonError

_OWN_FILES = ("alison.db", "config.toml", "cogs", "models", "jobs")


class Config(BaseSettings):
    """Every key of config.toml. config.example.toml explains each."""

    model_config = SettingsConfigDict(env_prefix="ALISON_", env_ignore_empty=True, extra="forbid", frozen=True)

    home: Path
    token: SecretStr | None = None
    database_url: SecretStr | None = None
    prefix: str = Field("!", pattern=r"^\S{1,8}$")
    cooldown_commands: int = Field(12, ge=1)
    cooldown_seconds: float = Field(10, ge=0)
    cache_megabytes: int = Field(192, ge=1)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    discord_training_permission: bool = False
    sentiment_positive_words: Path | None = None
    sentiment_negative_words: Path | None = None
    shard_count: int | None = Field(None, ge=1)
    shards: str | None = Field(None, pattern=r"^\d{1,5}(-\d{1,5})?$", coerce_numbers_to_str=True)

    def shard_ids(self) -> list[int] | None:
        """The shards that this process takes, or None for all."""
        if self.shards is None:
            return None
        first, _, last = self.shards.partition("-")
        ids = list(range(int(first), int(last or first) + 1))
        if not ids or ids[-1] >= (self.shard_count or 0):
            raise AlisonError('shards must be a range within shard_count, as in shard_count = 4 with shards = "2-3".')
        return ids

    @field_validator("token", "database_url", mode="before")
    @classmethod
    def _as_pasted(cls, value: object) -> object:
        return value.strip() or None if isinstance(value, str) else value


def home_folder(home: Path | None = None) -> Path:
    """Find the home folder and create it, readable by its owner alone."""
    folder = Path(home or os.environ.get("ALISON_HOME") or platformdirs.user_data_dir("alison", appauthor=False))
    folder = folder.expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that holds other things too, such as /tmp, is not ours to close.
        if folder.stat().st_mode & 0o077 and all(entry.name.startswith(_OWN_FILES) for entry in folder.iterdir()):
            folder.chmod(0o700)
    except OSError as error:
        raise AlisonError(
            f"Cannot use {folder} as the home folder ({error.strerror}); choose another with --home."
        ) from error
    return folder


def load_config(home: Path | None = None, file: Path | None = None) -> Config:
    """Read config.toml from the home folder, or `file`, and let the environment override it."""
    folder = home_folder(home)
    path = file or folder / "config.toml"
    values = _read(path) if file or path.exists() else {}
    if path.parent == folder and path.exists():
        with suppress(OSError):
            path.chmod(0o600)
    known = Config.model_fields.keys() - {"home"}
    for key in values.keys() - known:
        raise AlisonError(f"{path} has an unknown key {key!r}; did you mean {nearest(key, known)!r}?")
    if token := os.environ.get("DISCORD_TOKEN", "").strip():
        values["token"] = token
    overrides = EnvSettingsSource(Config)()
    values |= overrides | {"home": folder}
    try:
        return Config(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        where = f"ALISON_{key.upper()}" if key in overrides else f"{key} in {path}"
        # The chain would show the value, which may be a token.
        raise AlisonError(f"Correct {where}: {problem['msg']}.") from None


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that looks most like `name`."""
    return difflib.get_close_matches(name.lower(), list(known), n=1, cutoff=0)[0]


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise AlisonError(f"Cannot read {path} ({error.strerror}); check the path.") from error
    except UnicodeDecodeError as error:
        raise AlisonError(f"{path} is not UTF-8, which TOML requires; save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise AlisonError(f"{path} is not valid TOML; correct this: {error}.") from error
