"""Says in words what films have in common."""

from collections.abc import Iterable, Sequence

from engine.catalogue.films import Catalogue
from engine.catalogue.texts import unpack
from engine.content.terms import is_about_the_film

_MOST_SAID = 4
_MOST_OF_A_KIND = {"directors": 1, "collections": 1, "cast": 2, "themes": 3, "tags": 2, "genres": 3, "decade": 1}
_LEADING_ROLES = 6
_DISTRIBUTORS = ("Netflix", "Neon")
"""People ask by these, but their films are not alike."""

Traits = dict[str, Sequence[str]]


def traits(catalogue: Catalogue, position: int) -> Traits:
    """What can be said of a film, the most telling kinds first."""
    year = float(catalogue.years[position])
    return {
        "directors": unpack(catalogue.texts["directors"][position]),
        "collections": [name for name in unpack(catalogue.texts["collections"][position]) if name not in _DISTRIBUTORS],
        "cast": unpack(catalogue.texts["cast"][position])[:_LEADING_ROLES],
        "themes": unpack(catalogue.texts["themes"][position]),
        "tags": unpack(catalogue.texts["tags"][position]),
        "genres": catalogue.genres.of_film(position),
        "decade": (f"{year // 10:.0f}0s",) if year > 0 else (),
    }


def in_common(film: Traits, others: Iterable[Traits]) -> tuple[str, ...]:
    """The traits of `film` that the most of `others` have too."""
    others = list(others)
    said: dict[str, str] = {}  # By lower-case name, as a tag may repeat a genre or a person.
    for kind, most in _MOST_OF_A_KIND.items():
        if len(said) >= _MOST_SAID:
            break
        if own := film[kind]:
            shared, end = [name for other in others for name in other[kind] if name in own], len(said) + most
            for name in sorted(shared, key=shared.count, reverse=True):
                if len(said) < end and is_about_the_film(name):
                    said.setdefault(name.lower(), name)
    return tuple(said.values())[:_MOST_SAID]
