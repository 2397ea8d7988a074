"""What the words in a table say of a row: whether it is a film at all, and whether it was seen."""

import re
from functools import lru_cache
from typing import Literal

from data.tables.text import keyword

Status = Literal["seen", "saved", "dismissed", "unfinished"]

# Whole words, and then parts of words, as keywords. IMDb speaks English, French, German, Hindi, Italian, Portuguese
# and Spanish. A kind that is not listed counts as a film: TV movies, shorts and videos can be.
_KIND_WORDS = {
    **dict.fromkeys(("tv", "show", "shows", "tvshow", "tvshows", "season", "tvseason", "kdrama"), "a series"),
    **dict.fromkeys(("book", "books", "novel", "manga", "comic", "audiobook"), "a book"),
    **dict.fromkeys(("trailer", "teasertrailer"), "a trailer"),
    "album": "an album",
}
_KIND_STEMS = {
    "podcast": "a podcast",
    **dict.fromkeys(("episod", "folge", keyword("एपिसोड")), "an episode"),
    **dict.fromkeys(("serie", "serial", keyword("सीरीज")), "a series"),
    **dict.fromkeys(("game", "videospiel", "jeuvideo", "juego", "gioco", "jogo", keyword("गेम")), "a game"),
    **dict.fromkeys(("musicvideo", "musikvideo", "videomusical", "clip"), "a music video"),
}
_FILM_KINDS = {"movie", "movies", "film", "films", "featurefilm", "tvmovie", "short", "filme", "pelicula"}
_SEASON = r"(?:season|series|staffel|saison|temporada|stagione|seizoen|sezon|säsong|sæson|sesong|kausi)"
_EPISODE_TITLE = re.compile(
    rf"(?:[:(,]| [-–]) ?(?:{_SEASON} \d{{1,2}}\b|(?:limited |mini-?)serie[s]?:)|\bS\d\d? ?E\d{{1,3}}\b", re.IGNORECASE
)

_SAVED = re.compile(
    r"watchlist|wishlist|watchlater|backlog|to(?:watch|see)|(?:un|not|yet|never|havent|tobe)(?:watched|seen)"
    r"|wanna(?:watch|see)|merkliste|ungesehen|nichtgesehen"
)
_SEEN = re.compile(r"watched|seen|viewed|diary|checkins|favou?rites|(?:viewing|watch)(?:history|activity)|gesehen")
_STATUS_WORDS: dict[Status, tuple[str, ...]] = {
    "seen": (
        *("completed", "complete", "finished", "done", "watch", "rewatch", "rewatching", "rated"),
        *("vu", "visto", "vista", "assistido", "gezien", "obejrzane", keyword("просмотрено"), keyword("看过")),
    ),
    "saved": (
        *("planned", "planning", "plan", "ptw", "want", "wanted", "wish", "todo", "later", "pending", "queue"),
        *("queued", "notstarted", "notyet", "avoir", "porver", "pendiente", "davedere", "querover", keyword("想看")),
    ),
    "dismissed": ("notinterested", "notinteresting"),
    "unfinished": (
        *("watching", "currentlywatching", "inprogress", "started", "paused", "hold", "onhold", "dropped"),
        *("abandoned", "dnf", "didnotfinish", "unfinished"),
    ),
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words}
_YES = {"yes", "y", "true", "1", "x", "✓", "✔", "✅", "☑", "ja", "oui", "si", "sí", "sim", "tak", "да", "wahr", "vrai"}
_NO = {"no", "n", "false", "0", "✗", "✘", "❌", "☐", "nein", "non", "não", "nie", "нет", "falsch", "faux"}


@lru_cache(maxsize=256)
def other_than_film(kind: str) -> str | None:
    """What an entry of this kind is, such as "a series", or None if it may be a film."""
    word = keyword(kind)
    return _KIND_WORDS.get(word) or next((what for part, what in _KIND_STEMS.items() if part in word), None)


def may_be_series(kind: str) -> bool:
    """Trackers file series and films alike under anime."""
    return kind.lower() == "anime"


@lru_cache(maxsize=256)
def says_film(kind: str) -> bool:
    return keyword(kind) in _FILM_KINDS


def is_kind(text: str) -> bool:
    return says_film(text) or may_be_series(text) or (len(text) < 20 and bool(other_than_film(text)))


def names_episode(title: str) -> bool:
    """As in "Dark: Season 1: Secrets" or "Friends S01E02"."""
    return _EPISODE_TITLE.search(title) is not None


def shelf_named_by(name: str) -> Literal["seen", "saved"] | None:
    """What a list of films is, going by the name of its file, sheet or column."""
    rest, says_saved = _SAVED.subn(" ", keyword(name))
    if bool(says_saved) == bool(_SEEN.search(rest)):
        return None
    return "saved" if says_saved else "seen"


@lru_cache(maxsize=256)
def status_in(text: str) -> Status | None:
    return _STATUSES.get(keyword(text)) or (shelf_named_by(text) if len(text) < 25 else None)


def yes_or_no(text: str) -> bool | None:
    word = text.lower().replace("\N{VARIATION SELECTOR-16}", "")
    return True if word in _YES else False if word in _NO else None
