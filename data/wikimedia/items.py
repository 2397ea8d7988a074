"""Reading a Wikidata item, any part of which may be absent or odd."""

import calendar
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field

from data.store.details import Details, Kind

FILM_CLASSES = {
    "Q11424": "film",
    "Q24869": "feature film",
    "Q202866": "animated film",
    "Q29168811": "animated feature film",
    "Q20650540": "anime film",
    "Q93204": "documentary film",
    "Q506240": "television film",
    "Q24862": "short film",
    "Q226730": "silent film",
}
SERIES_CLASSES = {"Q5398426": "television series", "Q1259759": "miniseries"}
KNOWN_LABELS = FILM_CLASSES | SERIES_CLASSES | {"Q18011172": "film project", "Q185529": "pornographic film"}

CLASS, _RELEASE, IMDB, TMDB = "P31", "P577", "P345", "P4947"
_GENRE, _DIRECTOR, _CAST, _VOICES, _DURATION, _TITLE = "P136", "P57", "P161", "P725", "P2047", "P1476"
_FIRST_AIRED = "P580"
_READ = (CLASS, _RELEASE, _FIRST_AIRED, IMDB, TMDB, _GENRE, _DIRECTOR, _CAST, _VOICES, _DURATION, _TITLE)
_MINUTES_IN = {"Q7727": 1, "Q11574": 1 / 60, "Q25235": 60}
_YEAR, _MONTH, _DAY = 9, 10, 11  # how precise a date is
_MAX_PEOPLE = 8
_MAX_TITLES = 8
_LONGEST_NAME = 200
_ITEM_ID = r"Q[0-9]{1,12}"
_ODD_VALUE = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
_NOT_WIKIPEDIAS = {"commonswiki", "specieswiki", "metawiki", "wikidatawiki"}

# PHP writes an empty map as an empty list.
_Map = BeforeValidator(lambda value: value or {})

_KEYWORDS = {
    "Action": r"(?<!live.)action|superhero|martial arts|kung fu|wuxia|disaster|kaiju",
    "Adventure": r"adventure|swashbuckler|superhero|pirate|sword and sorcery",
    "Animation": r"animat|anime|stop.motion",
    "Children": r"children|family(?! drama| saga)",
    "Comedy": r"\w*comed|comic(?! book)|dramedy|parody|satir|slapstick|mockumentary|farce",
    "Crime": r"crime|heist|gangster|police|mafia|yakuza|caper",
    "Documentary": r"documentary|rockumentary|concert film",
    "Drama": r"\w*drama|dramedy|tragi?[ec]|biograph|coming.of.age",
    "Fantasy": r"fantasy|fairy.?tale|sword and sorcery",
    "Film-Noir": r"film noir",
    "Horror": r"horror|slasher|splatter|zombie|ghost|vampire|giallo",
    "Musical": r"musical",
    "Mystery": r"mystery|detective|whodunit",
    "Romance": r"roman(ce|tic)",
    "Sci-Fi": r"science fiction|science fantasy|cyberpunk|space opera|dystopi|post.apocalyptic|time.travel|kaiju",
    "Thriller": r"thriller|suspense|spy|neo.noir",
    "War": r"(?<!post.)(?<!cold )war\b",
    "Western": r"western",
}
_PATTERNS = {genre: re.compile(rf"\b(?:{keywords})") for genre, keywords in _KEYWORDS.items()}
_REDUNDANT_TAG = re.compile(
    rf"({'|'.join(_KEYWORDS).lower()}|(science|speculative) fiction|animated|feature|film\b.*)?"
)


class _Text(BaseModel):
    value: str


class _Sitelink(BaseModel):
    title: str


class _Snak(BaseModel):
    datavalue: dict[str, Any] = {}


class _Statement(BaseModel):
    mainsnak: _Snak
    rank: str = "normal"


class Item(BaseModel):
    id: str = Field(pattern=f"^{_ITEM_ID}$")
    labels: Annotated[dict[str, _Text], _Map] = {}
    aliases: Annotated[dict[str, list[_Text]], _Map] = {}
    claims: Annotated[dict[str, list[_Statement]], _Map] = {}
    sitelinks: Annotated[dict[str, _Sitelink], _Map] = {}

    @classmethod
    def read(cls, entity: dict[str, Any]) -> Self:
        """Keeps only the statements that matter here. A famous film has hundreds."""
        if isinstance(claims := entity.get("claims"), dict):
            entity = entity | {"claims": {name: claims[name] for name in _READ if name in claims}}
        return cls.model_validate(entity)

    @property
    def label(self) -> str:
        return next(iter(self._labels()), "")

    def mentioned(self) -> list[str]:
        """The items whose labels `details` needs."""
        return [*self._items(CLASS), *self._items(_GENRE), *self._items(_DIRECTOR)[:_MAX_PEOPLE], *self._cast()]

    def details(self, labels: Mapping[str, str]) -> Details:
        """All but what Wikipedia adds. Without `labels` it is still enough to tell which film this is."""

        def named(ids: list[str]) -> tuple[str, ...]:
            return tuple(filter(None, (KNOWN_LABELS.get(item) or labels.get(item) for item in ids)))

        classes, topics = named(self._items(CLASS)), named(self._items(_GENRE))
        genres, tags = genres_and_tags([*topics, *classes])
        article = self.sitelinks["enwiki"].title if "enwiki" in self.sitelinks else ""
        title, *other_titles = self._names(article)[: _MAX_TITLES + 1] or [""]
        return Details(
            wikidata_id=int(self.id[1:]),
            title=title,
            kind=_kind(classes, topics),
            released=min(self._dates(), default=None),
            imdb_ids=tuple(self._numbers(IMDB, "tt")),
            tmdb_id=next(self._numbers(TMDB, ""), None),
            other_titles=tuple(other_titles),
            genres=genres,
            tags=tags,
            minutes=next(self._minutes(), None),
            directors=named(self._items(_DIRECTOR)[:_MAX_PEOPLE]),
            cast=named(self._cast()),
            editions=sum(site.endswith("wiki") and site not in _NOT_WIKIPEDIAS for site in self.sitelinks),
            article=article,
        )

    def _values(self, property_id: str) -> list[Any]:
        """Preferred values first, and no deprecated ones."""
        statements = sorted(self.claims.get(property_id, ()), key=lambda statement: statement.rank != "preferred")
        values = (each.mainsnak.datavalue.get("value") for each in statements if each.rank != "deprecated")
        return [value for value in values if value]

    def _fields(self, property_id: str, name: str) -> list[str]:
        return [str(value[name]) for value in self._values(property_id) if isinstance(value, dict) and name in value]

    def _items(self, property_id: str) -> list[str]:
        return [item for item in dict.fromkeys(self._fields(property_id, "id")) if re.fullmatch(_ITEM_ID, item)]

    def _cast(self) -> list[str]:
        return (self._items(_CAST) or self._items(_VOICES))[:_MAX_PEOPLE]

    def _labels(self) -> list[str]:
        return [_tidy(self.labels[language].value) for language in ("en", "mul") if language in self.labels]

    def _names(self, article: str) -> list[str]:
        aliases = (alias.value for language in ("en", "mul") for alias in self.aliases.get(language, ()))
        names = [*self._labels(), *self._fields(_TITLE, "text"), article, *aliases]
        # "Heat (1995 film)" is how Wikipedia tells namesakes apart.
        bare = (re.sub(r" \([^()]*\b(film|series|miniseries)\)$", "", _tidy(name)) for name in names)
        return list(dict.fromkeys(filter(None, bare)))

    def _numbers(self, property_id: str, prefix: str) -> Iterator[int]:
        for value in self._values(property_id):
            if found := re.fullmatch(prefix + "([0-9]{1,10})", str(value)):
                yield int(found[1])

    def _dates(self) -> Iterator[date]:
        """A date that is only a year or a month counts as its last day, so no film is taken as out too early."""
        for value in self._values(_RELEASE) or self._values(_FIRST_AIRED):
            with suppress(*_ODD_VALUE):
                year, month, day = map(int, value["time"].partition("T")[0].split("-"))
                if (precision := value["precision"]) >= _YEAR:
                    month = month if month and precision >= _MONTH else 12
                    day = day if day and precision >= _DAY else calendar.monthrange(year, month)[1]
                    yield date(year, month, day)

    def _minutes(self) -> Iterator[int]:
        for value in self._values(_DURATION):
            with suppress(*_ODD_VALUE):
                if (minutes := float(value["amount"]) * _MINUTES_IN[value["unit"].rpartition("/")[2]]) > 0:
                    yield max(1, round(minutes))


def item_numbers(ids: Iterable[str]) -> list[int]:
    """Each item once, and nothing that is not an item's id."""
    return [int(each[1:]) for each in dict.fromkeys(ids) if re.fullmatch(_ITEM_ID, each)]


def _tidy(name: str) -> str:
    return " ".join(name.replace("\0", "").split())[:_LONGEST_NAME]


def _kind(classes: tuple[str, ...], genres: tuple[str, ...]) -> Kind:
    """By labels, because Wikidata has hundreds of subclasses. What is both a film and a miniseries is a film."""
    if any("pornograph" in label for label in (*classes, *genres)):
        return "pornographic"
    if any(re.search(r"film project|(unfinished|cancelled|abandoned) film", label) for label in classes):
        return "project"
    if any(re.search(r"\b(film|movie|documentary)$", label) for label in classes):
        return "film"
    return "series" if any(re.search(r"series|season|episode|program", label) for label in classes) else "other"


def genres_and_tags(labels: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For "heist film" and "comedy film": the genres Comedy and Crime, and the tag "heist"."""
    lowered = [label.lower() for label in labels]
    genres = (genre for genre, pattern in _PATTERNS.items() if any(map(pattern.search, lowered)))
    tags = dict.fromkeys(re.sub(r"( feature)? film$", "", label) for label in lowered)
    return tuple(genres), tuple(tag for tag in tags if not _REDUNDANT_TAG.fullmatch(tag))
