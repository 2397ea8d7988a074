"""Which films have each term. A term is "kind:name", as in "tag:heist", "text:time travel" or "country:KR"."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.catalogue.films import Catalogue
from engine.catalogue.frames import GUIDE_LISTS
from engine.catalogue.genres import genre_key
from engine.catalogue.postings import Block, Postings, find_keys, term_keys
from engine.catalogue.texts import Texts, unpack
from engine.content.terms import is_about_the_film, stem
from engine.search.lexicon import WORDS, may_be_inflected, phrases, women_directors
from engine.search.sentences import Semantics
from engine.search.words import stemmed
from engine.titles.words import plain_words

_STEPS = 100
"""A term's strength, from 0 to 1, is kept in a byte."""
_MOST_TAGS = 8000
_MOST_PEOPLE = 4000
_IN_A_TAG = 0.8
_IN_THE_PLOT = 0.65
_IN_THE_TITLE = 0.35
_BESIDE_DESCRIPTORS = 0.7
"""A dataset's tag on a film that has descriptors, which are more carefully chosen."""
_CHILDREN_UNTIL, _ADULTS_FROM = 12, 15
_NOT_THE_FIRST = 0.3
"""A country that only co-produced, or a language that is only heard."""
_INDEXED = ("title", "plot", "pitch", "tags", "directors", "cast", *GUIDE_LISTS)


@dataclass(frozen=True, eq=False)
class SearchIndex:
    postings: Postings
    tags: Texts
    """The descriptors and tags that more than one film has."""
    collections: Texts
    people: Texts
    """The best known first. Only these are found by a surname, or when misspelt."""
    has_text: bool
    semantics: Callable[[], Semantics | None] | None = None
    """Gives the sentence model once it is at hand. It is never saved."""

    @classmethod
    def fit(cls, catalogue: Catalogue, fame: Floats | Ints, postings: Block) -> Self:
        """`postings` comes from `postings_of`, which is most of the work and need not wait for `fame`."""
        texts = catalogue.texts
        tags = Counter(tag for name in ("descriptors", "tags") for cell in texts[name] for tag in unpack(cell))
        people: Counter[str] = Counter()
        for directors, cast, known in zip(texts["directors"], texts["cast"], (fame + 1).tolist(), strict=True):
            for name in (*unpack(directors) * 2, *unpack(cast)[:4]):
                people[name] += known
        return cls(
            postings=Postings(postings),
            tags=Texts.of(tag for tag, uses in tags.most_common(_MOST_TAGS) if uses > 1 and is_about_the_film(tag)),
            collections=Texts.of(sorted({name for cell in texts["collections"] for name in unpack(cell)})),
            people=Texts.of(name for name, _ in people.most_common(_MOST_PEOPLE)),
            has_text=bool(tags) or any(texts["plot"]),
        )

    def extended(self, catalogue: Catalogue) -> Self:
        """Takes in the films at the end of `catalogue` that it lacks."""
        block = postings_of(catalogue, self.size)
        has_text = self.has_text or any(catalogue.texts["plot"].added)
        return replace(self, postings=self.postings.extended(block), has_text=has_text)

    @property
    def size(self) -> int:
        return sum(block.values.shape[1] for block in self.postings.blocks)

    def films_with(self, term: str) -> tuple[Ints, Floats]:
        """Their positions, and how strongly each has it."""
        positions, strengths, start = [np.empty(0, np.intp)], [np.empty(0, np.uint8)], 0
        for block in self.postings.blocks:
            for row in find_keys(block.keys, _key(term))[1]:
                cells = slice(*block.values.indptr[row : row + 2])
                positions.append(block.values.indices[cells] + start)
                strengths.append(block.values.data[cells])
            start += block.values.shape[1]
        return np.concatenate(positions), np.concatenate(strengths) / np.float32(_STEPS)

    def count(self, term: str) -> int:
        return int(self.postings.film_counts(_key(term))[0])

    def tag(self, text: str) -> str | None:
        """The tag that plain words are, in any inflection."""
        return self._tags.get(text) or (
            self._tag_stems.get(stemmed(text)) if may_be_inflected(text, self._tags) else None
        )

    def collection(self, text: str) -> str | None:
        return self._collections.get(text.replace(" ", ""))

    def person(self, text: str, slips: int = 0) -> str | None:
        """The best-known person with this name or surname."""
        if not slips:
            return self._people.get(text)
        found = process.extractOne(text, self._people.keys(), scorer=OSA.distance, score_cutoff=slips)
        return self._people[found[0]] if found else None

    def respelt(self, text: str) -> str | None:
        """The phrase of the lexicon, or the tag, that is one slip away."""
        found = process.extractOne(text, [*phrases(), *self._tags], scorer=OSA.distance, score_cutoff=1)
        return plain(self._tags.get(found[0], found[0])) if found else None

    @cached_property
    def _tags(self) -> dict[str, str]:
        return {plain(tag): tag for tag in list(self.tags)[::-1]}

    @cached_property
    def _tag_stems(self) -> dict[str, str]:
        return {stemmed(words): tag for words, tag in self._tags.items()}

    @cached_property
    def _collections(self) -> dict[str, str]:
        names = {plain(name): name for name in self.collections}
        short = {key.removeprefix("the ").removeprefix("studio "): name for key, name in names.items()}
        return {key.replace(" ", ""): name for key, name in (short | names).items()}

    @cached_property
    def _people(self) -> dict[str, str]:
        people: dict[str, str] = {}
        for name in self.people:
            words = plain_words(name)
            for start in range(len(words)):
                people.setdefault(" ".join(words[start:]), name)
                people.setdefault("".join(words[start:]), name)  # "deniro"
        return people


def plain(text: str) -> str:
    return " ".join(plain_words(text))


def text_terms(text: str) -> list[str]:
    """Its stems, and each pair of them that stand side by side."""
    stems = ["" if word in WORDS["grammar"] else stem(word) for word in plain_words(text)]
    pairs = [f"text:{first} {second}" for first, second in pairwise(stems) if first and second]
    return [f"text:{each}" for each in stems if each] + pairs


def keyed(term: str) -> str:
    """The term by its key in the index. A rare word may be personal, so a request that is stored holds only this."""
    return f"#{int(_key(term)[0]):016x}"


def spellings(catalogue: Catalogue, film: int) -> dict[str, str]:
    """A film's tags and words as it has them, by their keyed terms."""
    texts = catalogue.texts
    tags = [tag for name in ("tags", "themes", "descriptors") for tag in unpack(texts[name][film])]
    words = plain_words(" and ".join([texts["title"][film], texts["plot"][film], texts["pitch"][film], *tags]))
    phrases = [*words, *map(" ".join, pairwise(words))]
    spelt = {f"text:{stemmed(phrase)}": phrase for phrase in phrases} | {f"tag:{plain(tag)}": tag for tag in tags}
    return {f"#{key:016x}": name for key, name in zip(term_keys(spelt).tolist(), spelt.values(), strict=True)}


@lru_cache(maxsize=4096)
def _key(term: str) -> Ints:
    return np.array([int(term[1:], 16)], np.uint64) if term.startswith("#") else term_keys([term])


def postings_of(catalogue: Catalogue, start: int = 0) -> Block:
    """Of the films from `start` on."""
    terms_of_tag = cache(lambda tag: (f"tag:{plain(tag)}", tuple(text_terms(tag))))
    films = (
        dict(zip(_INDEXED, cells, strict=True))
        for cells in zip(*(catalogue.texts[name].since(start) for name in _INDEXED), strict=True)
    )
    genres = catalogue.genres.of_all()[start:]
    block = Block.of(map(partial(_terms, terms_of_tag), films, genres, catalogue.ages[start:].tolist()))
    values = block.values
    steps = np.rint(values.data * _STEPS).astype(np.uint8)
    return Block(block.keys, csr_array((steps, values.indices, values.indptr), shape=values.shape))


def _terms(
    terms_of_tag: Callable[[str], tuple[str, tuple[str, ...]]],
    film: dict[str, str],
    genres: tuple[str, ...],
    age: float,
) -> dict[str, float]:
    """Weakest first, so that the strongest use of a term stands."""

    def listed(name: str) -> tuple[str, ...]:
        return unpack(film[name])

    def tagged(*names: str) -> list[tuple[str, tuple[str, ...]]]:
        return [terms_of_tag(tag) for name in names for tag in listed(name) if is_about_the_film(tag)]

    tags, descriptors = tagged("themes", "tags"), film["descriptors"]
    tag_words = [word for _, words in tags for word in words]
    terms = dict.fromkeys(text_terms(film["title"]), _IN_THE_TITLE)
    if descriptors:
        terms |= dict.fromkeys(tag_words, _IN_A_TAG * _BESIDE_DESCRIPTORS)
        terms |= {term: _BESIDE_DESCRIPTORS for term, _ in tags}
        tags, themes = tagged("descriptors"), {terms_of_tag(theme)[0] for theme in listed("themes")}
        # An "internet favourite" is not about the internet.
        tag_words = [word for term, words in tags if term in themes for word in words]
    terms |= dict.fromkeys(text_terms(f"{film['pitch']} and {film['plot']}"), _IN_THE_PLOT)
    terms |= dict.fromkeys(tag_words, _IN_A_TAG)
    terms |= {term: 1 for term, _ in tags}
    terms |= {f"genre:{genre_key(genre)}": 1 for genre in genres}
    if not descriptors and "genre:romance" in terms and "genre:comedy" in terms:
        terms["genre:romcom"] = 1
    terms |= {f"collection:{plain(name)}": 1 for name in listed("collections")}
    terms |= {f"actor:{plain(name)}": max(1 - 0.1 * billing, 0.5) for billing, name in enumerate(listed("cast"))}
    directors = list(map(plain, listed("directors")))
    terms |= {f"director:{name}": 1 for name in directors}
    if women := women_directors().intersection(directors):
        terms["director:women"] = len(women) / len(directors)
    for kind, codes in (("country", listed("countries")), ("language", listed("languages"))):
        terms |= {f"{kind}:{code}": _NOT_THE_FIRST if place else 1 for place, code in enumerate(codes)}
    if age >= _ADULTS_FROM or age <= _CHILDREN_UNTIL:
        terms["age:adults" if age >= _ADULTS_FROM else "age:children"] = 1
    if listed("languages")[:1] not in ((), ("en",)):
        terms["language:foreign"] = 1
    return terms
