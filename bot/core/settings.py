"""Every setting, read from the environment and from `.env` in the working folder."""

import io
import os
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import unquote

from dotenv.parser import Binding, parse_stream
from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from data.store.urls import file_url
from engine.errors import UsherError

if TYPE_CHECKING:
    from data.sentence_model import SentenceModel

_SQLITE = "sqlite:///"
_FOR_TESTS = {"USHER_DATASETS", "USHER_TEST_POSTGRES", "USHER_WRITE_STORE"}
_VARIABLE = re.compile(r"\$\{?[A-Za-z_].*|%\w+%")

# A field's description is what a wrong value is told that it must be.
MODEL_FILES = "onnx/model_quantized.onnx and tokenizer.json"
_LINK = "a link that starts with https://"
_KNOWN = ", with no ~ or $VARIABLE that is unknown here"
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
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("usher", appauthor=False), description=f"a folder{_KNOWN}"
    )
    database_url: SecretStr | None = Field(default=None, description=f"a database's URL{_KNOWN}")
    offline: Switch = False
    message_content: Switch = False
    contact: str = Field(default="", max_length=200, description="at most 200 characters long")
    privacy_url: str = Field(default="", pattern=r"^(https?://\S+)?$", max_length=500, description=_LINK)
    posters: Switch = True
    guide: Switch = True
    sentence_model: str = Field(default="", description=f"0, or a folder with {MODEL_FILES}")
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

    @field_validator("sentence_model")
    @classmethod
    def _has_the_files(cls, folder: str) -> str:
        if folder not in ("", "0", "1"):
            folder = str(Path(os.path.expandvars(folder)).expanduser().absolute())
            if not all(Path(folder, name).is_file() for name in MODEL_FILES.split(" and ")):
                raise ValueError("a file is missing")
        return folder

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        if (path := _expanded(path, database=path / "usher.db")).is_file():
            raise ValueError("it is a file")
        return path

    @field_validator("database_url")
    @classmethod
    def _expanded_file(cls, url: SecretStr | None) -> SecretStr | None:
        if url and (text := url.get_secret_value()).startswith(_SQLITE):
            path = Path(unquote(text.removeprefix(_SQLITE).partition("?")[0]))
            if (expanded := _expanded(path, database=path)) != path.absolute():
                return SecretStr(file_url(expanded))
        return url

    @property
    def store_url(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else file_url(self.data_dir / "usher.db")

    @property
    def shard_ids(self) -> range:
        return _span(self.shards) if self.shards else range(self.shard_count)

    @property
    def is_primary(self) -> bool:
        """Of several processes, the one with shard 0 does the work that must happen once."""
        return 0 in self.shard_ids

    def sentences(self, *, wait: bool = False) -> "SentenceModel":
        from data.sentence_model import SentenceModel

        folder = None if self.sentence_model in ("", "0", "1") else Path(self.sentence_model)
        return SentenceModel(
            self.data_dir / "vectors", folder, is_on=self.sentence_model != "0", offline=self.offline, wait=wait
        )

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


def _expanded(path: Path, database: Path) -> Path:
    """With ~ and variables filled in, as a shell would. Neither `.env` nor a service manager does that."""
    try:
        expanded = Path(os.path.expandvars(path)).expanduser()
    except RuntimeError:
        raise ValueError("~ names nobody's home") from None
    if expanded != path and database.exists():
        # Usher 0.2.0 took the name as it stood. Going elsewhere now would look like the loss of every rating.
        raise UsherError(f"Check your settings. Your data is in {path.absolute()}: move it to {expanded.absolute()}.")
    if any(_VARIABLE.fullmatch(part) for part in expanded.parts) and not expanded.exists():
        raise ValueError("a variable is not set")
    return expanded.absolute()


def _mistakes() -> Iterator[str]:
    """What would otherwise be passed over in silence. No value is quoted, nor a broken line: either may be a secret."""
    known = {str(field.validation_alias or f"USHER_{name.upper()}") for name, field in Settings.model_fields.items()}
    file = Path(".env")
    given: dict[str, str] = {}
    for line in parse_stream(io.StringIO(file.read_text(encoding="utf-8-sig") if file.is_file() else "")):
        text = line.original.string.lstrip()
        if fault := _fault(line, known, given):
            number = line.original.line + line.original.string.removesuffix(text).count("\n")
            name = max((name for name in known if name in text.upper()[:40]), key=len, default="")
            yield f"Line {number} of .env{name and f' ({name})'} {fault}"
        elif line.key:
            given[line.key.upper()] = line.value or ""
    for name in sorted({name.upper() for name, value in [*given.items(), *os.environ.items()] if value}):
        if re.match(r"USHER[_.-]", name) and name not in known | _FOR_TESTS:
            by_ending = {each.partition("_")[2]: each for each in known}
            meant = get_close_matches(name[len("USHER_") :], by_ending, n=1)
            yield f"{name} is not a setting" + (f" (did you mean {by_ending[meant[0]]}?)" if meant else "")


def _fault(line: Binding, known: set[str], earlier: dict[str, str]) -> str:
    if line.error or (line.key and (line.value is None or not re.fullmatch(r"[\w.-]+", line.key))):
        return "must look like NAME=value, with any quote closed"
    name, value = (line.key or "").upper(), line.value or ""
    if re.search(r"[\r\n]\W*(export )?(USHER|DISCORD)_", value):
        return "has a quote that is not closed"
    if name not in known:
        return ""
    if re.search(r"[\x00-\x1f]", value.strip()):
        return "has a line break or an escape such as \\n between its quotes; use single quotes, on one line"
    if value.startswith(("“", "”", "‘", "’", "„")):
        return "has curly quotes; use straight ones or none"
    if any(
        variable not in os.environ and not earlier.get(variable.upper())
        for variable in re.findall(r"\$\{(\w+)\}", value)
    ):
        return "uses a ${VARIABLE} that is not set"
    return "is empty, which undoes an earlier line" if earlier.get(name) and not value else ""


def load_settings() -> Settings:
    try:
        if mistakes := list(_mistakes()):
            raise UsherError(f"Check your settings. {'; '.join(mistakes)}.")
        return Settings()
    except UnicodeDecodeError:
        raise UsherError("Check your settings. The file .env must be saved as UTF-8.") from None
    except ValidationError as error:
        # Without the values: one of them may be a secret.
        names = (str(problem["loc"][0]) for problem in error.errors())
        problems = (f"USHER_{name.upper()} must be {Settings.model_fields[name].description}" for name in names)
        raise UsherError(f"Check your settings. {'; '.join(problems)}.") from None
