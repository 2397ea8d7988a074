"""Telling films from series, episodes and games, in the words of any service and interface language."""

from functools import lru_cache

from data.tables.text import keyword

# Whole words, and then parts of words, as keywords. IMDb speaks English, French, German, Hindi, Italian, Portuguese
# and Spanish. A kind that is not listed counts as a film: TV movies, shorts and videos can be.
_WHOLE = {"tv": "a series", "show": "a series", "tvshow": "a series", "season": "a series", "book": "a book"}
_PARTS = {
    "podcast": "a podcast",
    **dict.fromkeys(("episod", "folge", keyword("एपिसोड")), "an episode"),
    **dict.fromkeys(("serie", "serial", keyword("सीरीज")), "a series"),
    **dict.fromkeys(("game", "videospiel", "jeuvideo", "juego", "gioco", "jogo", keyword("गेम")), "a game"),
    **dict.fromkeys(("musicvideo", "musikvideo", "videomusical", "clip"), "a music video"),
}


@lru_cache(maxsize=256)
def other_than_film(kind: str) -> str | None:
    """What an entry of this kind is, such as "a series", or None if it may be a film."""
    word = keyword(kind)
    return _WHOLE.get(word) or next((what for part, what in _PARTS.items() if part in word), None)
