"""Every setting, read from the environment and from `.env` in the working folder."""

from base64 import b64decode
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from data.store.urls import file_url
from engine.errors import UsherError

# A field's description is what a wrong value is told that it must be.
_LINK = "a link that starts with https://"
Address = Annotated[str, Field(pattern=r"^https?://\S+$", description=_LINK)]
Switch = Annotated[bool, Field(description="1 or 0")]


class Settings(BaseSettings):
    """`.env.example` says what each one does."""

    model_config = SettingsConfigDict(
        env_prefix="USHER_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        validate_by_name=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Field(default_factory=lambda: user_data_path("usher", appauthor=False), description="a folder")
    database_url: SecretStr | None = None
    offline: Switch = False
    message_content: Switch = False
    contact: str = Field(default="", max_length=200, description="at most 200 characters long")
    privacy_url: str = Field(default="", pattern=r"^(https?://\S+)?$", max_length=500, description=_LINK)
    posters: Switch = True
    movielens_url: Address = "https://files.grouplens.org/datasets/movielens/ml-32m.zip"
    movielens_sha256: str = Field(
        default="e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
        pattern=r"^[0-9a-fA-F]{64}$",
        description="64 hexadecimal digits",
    )
    wikidata_url: Address = "https://www.wikidata.org/w/api.php"
    wikipedia_url: Address = "https://en.wikipedia.org/w/api.php"
    shard_count: int = Field(default=1, ge=1, description="a whole number, 1 or more")
    shards: str = Field(
        default="", pattern=r"^([0-9]+(-[0-9]+)?)?$", description="a range such as 0-3, below USHER_SHARD_COUNT"
    )

    @field_validator("shards")
    @classmethod
    def _within_count(cls, shards: str, others: ValidationInfo) -> str:
        if shards:
            ids = _span(shards)
            if not ids or ids[-1] >= others.data.get("shard_count", 1):
                raise ValueError("no such shards")
        return shards

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        try:
            path = path.expanduser().absolute()
        except RuntimeError:
            raise ValueError("~ names nobody's home") from None
        if path.is_file():
            raise ValueError("it is a file")
        return path

    @property
    def store_url(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else file_url(self.data_dir / "usher.db")

    @property
    def shard_ids(self) -> range:
        return _span(self.shards) if self.shards else range(self.shard_count)

    @property
    def leads(self) -> bool:
        """Of several processes, the one with shard 0 does the work that must happen once."""
        return 0 in self.shard_ids

    def contact_to_send(self, application_id: int | None = None) -> str:
        """For the User-Agent. Services may refuse one with no address, so the bot's own link stands in for it."""
        from data.web import is_reachable  # here, as most verbs need not load aiohttp

        if self.token and not application_id:
            with suppress(ValueError):  # a token starts with the bot's id, in base64
                application_id = int(b64decode(self.token.get_secret_value().partition(".")[0] + "=="))
        if is_reachable(self.contact) or not application_id:
            return self.contact
        return f"https://discord.com/oauth2/authorize?client_id={application_id}"


def _span(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError:
        raise UsherError("Check your settings. The file .env must be saved as UTF-8.") from None
    except ValidationError as error:
        # Without the values: one of them may be a secret.
        names = (str(problem["loc"][0]) for problem in error.errors())
        problems = (f"USHER_{name.upper()} must be {Settings.model_fields[name].description}" for name in names)
        raise UsherError(f"Check your settings. {'; '.join(problems)}.") from None
