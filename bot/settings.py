"""Every setting, read from the environment and from `.env` in the working folder."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.errors import UsherError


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
    data_dir: Path = Field(default_factory=lambda: user_data_path("usher", appauthor=False))
    database_url: SecretStr | None = None
    offline: bool = False
    message_content: bool = False
    contact: str = Field(default="", max_length=200)
    privacy_url: str = Field(default="", pattern=r"^(https?://\S+)?$", max_length=500)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @property
    def store_url(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else f"sqlite:///{self.data_dir / 'usher.db'}"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Without the values: one of them may be a secret.
        problems = (f"USHER_{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise UsherError(f"Check your settings. {'; '.join(problems)}.") from None
