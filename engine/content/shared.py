"""Says in words what films have in common."""

from collections.abc import Iterable, Sequence

from engine.catalogue import Catalogue
from engine.content.terms import is_about_the_film
from engine.texts import unpack

MOST_SHARES = 4
_MOST_OF_A_KIND = {"directors": 1, "cast": 2, "tags": 2, "genres": 3, "decade": 1}
_LEADS = 6


def traits(catalogue: Catalogue, position: int) -> dict[str, Sequence[str]]:
    """What can be said of a film, the most telling kinds first."""
    year = float(catalogue.years[position])
    return {
        "directors": unpack(catalogue.texts["directors"][position]),
        "cast": unpack(catalogue.texts["cast"][position])[:_LEADS],
        "tags": unpack(catalogue.texts["tags"][position]),
        "genres": catalogue.genres.of_film(position),
        "decade": (f"{year // 10:.0f}0s",) if year > 0 else (),
    }


def in_common(film: dict[str, Sequence[str]], others: Iterable[dict[str, Sequence[str]]]) -> tuple[str, ...]:
    """The traits of `film` that the most of `others` have too."""
    others = list(others)
    said: dict[str, str] = {}
    for kind, most in _MOST_OF_A_KIND.items():
        own = set(film[kind])
        names = [name for other in others for name in other[kind] if name in own]
        commonest = sorted(dict.fromkeys(names), key=names.count, reverse=True)
        fresh = (name for name in commonest if name.lower() not in said and is_about_the_film(name))
        said |= {name.lower(): name for name, _ in zip(fresh, range(most), strict=False)}
    return tuple(said.values())[:MOST_SHARES]
