"""Wikidata's hundreds of genres as MovieLens's eighteen, which is what tastes are learnt on."""

import re
from collections.abc import Sequence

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


def genres_and_tags(labels: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For "heist film" and "comedy film": the genres Comedy and Crime, and the tag "heist"."""
    lowered = [label.lower() for label in labels]
    genres = (genre for genre, pattern in _PATTERNS.items() if any(map(pattern.search, lowered)))
    tags = dict.fromkeys(re.sub(r"( feature)? film$", "", label) for label in lowered)
    return tuple(genres), tuple(tag for tag in tags if not _REDUNDANT_TAG.fullmatch(tag))
