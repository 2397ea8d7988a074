"""Turns MovieLens's spelling of a title into the names that people use."""

import re

_ARTICLES = "The|An?|L[aeo]s?|L'|El|Il|I|Gli|Un[aeo]?|Der|Die|Das|Eine?|De[nt]?|Het|Een|En|Ett|Os?|As"
_TRAILING_ARTICLE = re.compile(rf"(?P<name>.+?), (?P<article>{_ARTICLES})(?P<subtitle>: .*)?")
# One level of nesting occurs: "Life Is a Bed of Roses (C'est (la vie))". A bracket after "or" is part of the title.
_TRAILING_BRACKET = re.compile(r"(?<! [oO]r) \(((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"^a\.?k\.?a\b\.? *", re.IGNORECASE)


def display_title(raw: str) -> str:
    """The title as it is shown: "Postman, The (Postino, Il)" is "The Postman"."""
    return names_in(raw)[0]


def names_in(raw: str) -> list[str]:
    """The display title, then the original and alternative titles that follow it in brackets."""
    title = " ".join(raw.split())
    others: list[str] = []
    while title.endswith(")") and (bracket := _TRAILING_BRACKET.search(title)):
        others.insert(0, _ALSO_KNOWN_AS.sub("", bracket[1].strip()))
        title = title[: bracket.start()]
    return [_article_first(name) for name in (title, *others)]


def _article_first(name: str) -> str:
    moved = _TRAILING_ARTICLE.fullmatch(name) if ", " in name else None
    # A title that already opens with the word only happens to end in it: "Die, Mommie, Die".
    if moved is None or name.startswith(f"{moved['article']},"):
        return name
    gap = "" if moved["article"].endswith("'") else " "
    return f"{moved['article']}{gap}{moved['name']}{moved['subtitle'] or ''}"
