"""How well each film fits some topics.

With w a term's weight in a topic and v its strength in a film, the film's grade is 1 − Π(1 − w·v), and it fits where
one w·v reaches FITS. Where there is a guide, `typical` is how far the film's vector lies towards those of the
films that fit: it puts Ocean's Eleven before a cartoon with a heist in it. `central` is the cosine of a subject to the
film's pitch: it puts a film about a dog before a film with a dog in it.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Mask, best
from engine.catalogue.films import Catalogue
from engine.errors import UnsupportedError, UsherError
from engine.guide.model import Guide
from engine.search.index import SearchIndex, plain, spellings
from engine.search.lexicon import WORDS, cautions, entry
from engine.search.topics import FITS, MOST_TOPICS, STORY, Topic, TopicReader
from engine.search.words import words_in

WEIGHTS = {
    "grade": 2.5,
    "typical": 3.2,
    "typical of a name": 1.2,
    "manner": 8.0,
    "unwanted": 3.0,
    "a year of age": 0.4,
    "central": 6.0,
    "story": 2.5,
}
_LEAST_GRADE = 0.12
_MOST_OF_ONE_TERM = 0.8
"""So that a film with several of a topic's terms stands above a film with one."""
_WORTH_OF_A_GENRE = 0.3
"""Datasets call Pulp Fiction a comedy."""
_PLAINLY_HAS = 0.65
_HAS_A_LITTLE = 0.45
_SHARE_OF_KINDRED = 0.1
_ADULTS_ONLY = 18
_MILD_UNTIL = 11
_RAISES_THE_AGE = ("strong language", "sex scenes")
_IN_THE_MANNER = 150
_MOST_EXAMPLES = 300
_SHORTLIST = 400
_MOST_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class Relevance:
    fits: Mask
    log_weights: Floats
    """To be added to the log of a film's score."""
    whole_series: bool = False
    """A series was asked for by name, so a page may hold any number of its films."""

    def __and__(self, other: "Relevance") -> "Relevance":
        whole_series = self.whole_series or other.whole_series
        return Relevance(self.fits & other.fits, self.log_weights + other.log_weights, whole_series)

    def shortlist(self, allowed: Mask, appeal: Floats, n: int) -> tuple[Mask, Floats]:
        """The allowed films that are worth scoring for a list of `n`, and what each film's score is multiplied by.

        `appeal` is about the log of an average member's score.
        """
        kept = best(self.log_weights + appeal, allowed, max(_SHORTLIST, 4 * n))
        highest = self.log_weights[kept].max(initial=-np.inf) if len(kept) else 0
        weights = np.exp(np.minimum(self.log_weights.astype(np.float64) - highest, 0))
        return np.bincount(kept, minlength=len(allowed)) > 0, weights


@dataclass(frozen=True, eq=False)
class Match:
    """One topic, over every film."""

    topic: Topic
    grade: Floats
    strongest: Floats
    ruled_out: Mask
    guide: Guide | None
    central: Callable[[], Floats | float]

    @cached_property
    def typical(self) -> Floats:
        """About 1 for the average film that fits, and 0 for the average film."""
        typical = np.zeros(len(self.grade), np.float32)
        if not self.guide or not (fitting := self.strongest >= FITS).any():
            return typical
        shares = self.grade**2 * self.guide.prior.seen**0.25
        examples = best(shares, fitting, _MOST_EXAMPLES)
        centre = shares[examples] @ self.guide.embeddings[examples] / shares[examples].sum()
        direction = (centre / (self.guide.embeddings.variances + 1e-3) ** 0.5).astype(np.float32)
        positions, vectors = self.guide.core
        typical[positions] = vectors @ direction / (centre @ direction + 1e-6)
        return typical.clip(-0.5, 1.5)

    @property
    def fits(self) -> Mask:
        fits = self.grade >= FITS if self.topic.kind == "words" else self.strongest >= FITS
        if self.topic.loosely and self.guide:
            fits[best(self.typical, self.typical > 0, _IN_THE_MANNER + int(fits.sum()))] = True
        return fits & ~self.ruled_out

    @property
    def log_weights(self) -> Floats:
        if self.topic.loosely:
            return WEIGHTS["manner"] * self.typical + self.grade
        graded: Floats = WEIGHTS["grade"] * np.log(_LEAST_GRADE + self.grade)
        if self.topic.label == STORY:  # The films that fit one story are no kind of film.
            return WEIGHTS["story"] * graded
        typical = WEIGHTS["typical of a name" if self.topic.kind in ("person", "place", "collection") else "typical"]
        return graded + typical * self.typical + WEIGHTS["central"] * self.central()


@dataclass(frozen=True, eq=False)
class Search:
    index: SearchIndex
    catalogue: Catalogue
    guide: Guide | None

    def reader(self) -> TopicReader:
        return TopicReader(self.index, self.catalogue, self.index.semantics() if self.index.semantics else None)

    def label(self, topic: Topic) -> str:
        def spelt(term: re.Match[str]) -> str:
            films, strengths = self.index.films_with(term[0])
            return spellings(self.catalogue, int(films[strengths.argmax()])).get(term[0], "…") if len(films) else "…"

        return re.sub(r"#[0-9a-f]{16}", spelt, topic.label)

    def kind_named(self, text: str) -> Topic | None:
        """A kind of film that people take for a genre, and the catalogue has only as a tag: anime, slashers."""
        with suppress(UsherError):
            self.catalogue.genres.rows(text)
            return None
        listed = entry(plain(text[:_MOST_CHARACTERS]), inflected=True)
        if not listed or listed.kind != "subject" or listed.is_refusal or not self.index.count(listed.terms[0][0]):
            return None
        return Topic(listed.label, listed.kind, listed.terms)

    def of_genre(self, text: str) -> Mask:
        return self.match(kind).fits if (kind := self.kind_named(text)) else self.catalogue.genres.having(text)

    def about(self, text: str) -> Relevance:
        """For the `about` filter."""
        if len(text) > _MOST_CHARACTERS:
            raise UsherError(f"Say what the film should be about in {_MOST_CHARACTERS} characters or fewer.")
        if not self.index.has_text:
            raise UnsupportedError("This catalogue has no plots or tags, so it cannot tell what films are about.")
        if not (found := self.reader().read(words_in(text))):
            raise UsherError(f"“{text[:50]}” has no words to search for. Try something like “time travel”.")
        wanted = [each.topic for each in found if each.topic and not each.is_refused][:MOST_TOPICS]
        unwanted = [each.topic for each in found if each.topic and each.is_refused][:MOST_TOPICS]
        relevance = self.relevance(wanted, unwanted)
        return relevance if wanted or unwanted else replace(relevance, fits=~relevance.fits)

    def relevance(self, wanted: Sequence[Topic], unwanted: Sequence[Topic] = ()) -> Relevance:
        """A film must fit half of the moods that are wanted, and every other topic."""
        size = len(self.catalogue)
        fits, moods, log_weights = np.ones(size, bool), np.zeros(size, np.int8), np.zeros(size, np.float32)
        asked = {term for topic in wanted for term, weight in topic.terms if weight == 1}
        for topic in wanted:
            # "A gory horror with my mum" has asked for the gore.
            match = self.match(replace(topic, terms=tuple(t for t in topic.terms if t[1] > 0 or t[0] not in asked)))
            log_weights += match.log_weights
            if topic.kind == "mood":
                moods += match.fits
                fits &= ~match.ruled_out
            else:
                fits &= match.fits
        fits &= 2 * moods >= sum(topic.kind == "mood" for topic in wanted)
        firm = {term for topic in wanted if not topic.loosely for term, weight in topic.terms if weight == 1}
        for topic in unwanted:
            # "Horror, but not scary" still wants horror.
            match = self.match(replace(topic, terms=tuple(t for t in topic.terms if t[1] > 0 and t[0] not in firm)))
            fits &= match.strongest < (_PLAINLY_HAS if topic.loosely else _HAS_A_LITTLE)
            fits &= ~self._likely_has(topic, match, firm)
            log_weights -= WEIGHTS["unwanted"] * match.grade
        if any(topic.label in WORDS["distressing"] or topic.label in _RAISES_THE_AGE for topic in unwanted):
            # The milder a film, the less likely that the guide has missed something.
            log_weights -= WEIGHTS["a year of age"] * np.nan_to_num(self.catalogue.ages - _MILD_UNTIL).clip(0)
        return Relevance(fits, log_weights, any(topic.kind == "collection" and not topic.loosely for topic in wanted))

    def _likely_has(self, topic: Topic, match: Match, asked: set[str]) -> Mask:
        """By related terms and, for what distresses, by any trace of it, by the film's kindred and by its age."""
        likely = np.zeros(len(self.catalogue), bool)
        for term, _ in cautions().get(topic.label, ()):
            if term not in asked:
                likely[self.index.films_with(term)[0]] = True
        if topic.label not in WORDS["distressing"]:
            return likely
        likely |= match.strongest > 0
        if self.guide:
            kindred = self.guide.kindred
            has = match.strongest[: kindred.shape[1]] >= _HAS_A_LITTLE
            likely[: kindred.shape[0]] |= kindred @ has > _SHARE_OF_KINDRED * (kindred @ np.ones(len(has)))
            likely |= ~(self.catalogue.ages < _ADULTS_ONLY)  # So too a film of which the guide knows nothing.
        return likely

    def match(self, topic: Topic) -> Match:
        size = len(self.catalogue)
        lacking, strongest, ruled_out = np.ones(size, np.float32), np.zeros(size, np.float32), np.zeros(size, bool)
        evidence = [
            (
                *self.index.films_with(term),
                weight,
                _WORTH_OF_A_GENRE if term.startswith("genre:") else _MOST_OF_ONE_TERM,
            )
            for term, weight in topic.terms
        ]
        if topic.films:
            positions = self.catalogue.positions(movie_id for movie_id, _ in topic.films)
            strengths = np.array([strength for _, strength in topic.films], np.float32)
            evidence.append((positions[positions >= 0], strengths[positions >= 0], 1, _MOST_OF_ONE_TERM))
        for positions, strengths, weight, worth in evidence:
            if weight < 0:
                ruled_out[positions] = True
            else:
                lacking[positions] *= 1 - worth * weight * strengths
                strongest[positions] = np.maximum(strongest[positions], weight * strengths)
        return Match(topic, 1 - lacking, strongest, ruled_out, self.guide, lambda: self._central(topic))

    def _central(self, topic: Topic) -> Floats | float:
        semantics = self.index.semantics() if self.index.semantics else None
        is_told = topic.kind in ("subject", "words") and topic.label != STORY
        if not is_told or not semantics or not len(semantics.pitched) or (pitches := semantics.pitches()) is None:
            return 0
        cosines = pitches @ semantics.encoder.encode([self.label(topic)])[0]
        central = np.zeros(len(self.catalogue), np.float32)
        central[semantics.pitched] = cosines - cosines.mean()
        return central
