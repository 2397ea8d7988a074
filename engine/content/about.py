"""The `about` filter: free words, matched on plots and tags."""

import numpy as np

from engine.arrays import Mask, best
from engine.catalogue.postings import term_keys
from engine.content.facet import STEPS
from engine.content.features import Content
from engine.content.terms import stems
from engine.errors import UnsupportedError, UsherError

_MOST_CHARACTERS = 300
_ENOUGH_FILMS = 25
_LEAST_COVERAGE = 0.35
_FILLERS = frozenset(("film", "films", "movie", "movies", "story", "stuff"))


def films_about(content: Content, text: str, allowed: Mask) -> Mask:
    """The allowed films that have every word; where those are few, also the closest partial matches.

    A partial match must cover over a third of the request, counting rare words for more.
    """
    facet = content.facets["words"]
    if not facet.described:
        raise UnsupportedError("This catalogue has no plots or tags, so it cannot tell what films are about.")
    if len(text) > _MOST_CHARACTERS:
        raise UsherError(f"Say what the film should be about in {_MOST_CHARACTERS} characters or fewer.")
    keys = term_keys(sorted(set(stems(text, _FILLERS.union(content.stop_words)))))
    if not len(keys):
        raise UsherError(f"“{text[:50]}” has no words to search for. Try something like “time travel”.")
    # A word that no film has is most likely a slip, and must not outweigh the others.
    film_counts = facet.postings.film_counts(keys)
    rarity = np.log1p(facet.described / np.where(film_counts > 0, film_counts, facet.described))
    # Coverage is how much of the request a film has; strength, how much of the film that is.
    coverage, strength = np.zeros((2, content.size))
    for key, share in zip(keys, rarity / rarity.sum(), strict=True):
        values = facet.postings.dot(np.array([key]), np.array([share / STEPS]))
        coverage += share * (values > 0)
        strength += values
    matches = allowed & np.isclose(coverage, 1)
    matches[best(coverage + strength, allowed & (coverage >= _LEAST_COVERAGE), _ENOUGH_FILMS)] = True
    return matches
