"""Finds the films that a message names. Nearly any word is some film's title, so each has to earn its place."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from engine.conversation.everyday import are_common
from engine.search.lexicon import WORDS, entry
from engine.search.topics import Found, refusal
from engine.search.words import Word
from engine.titles.fame import FAMOUS, KNOWN_BY_A_PART, WELL_KNOWN
from engine.titles.fit import Fit
from engine.titles.index import TitleIndex, TitleMatch

Stance = Literal["like", "unlike", "skip"]

_LONGEST_TITLE = 12
_LONGEST_SEARCHED = 6
_MOST_FILMS = 12
_MOST_SEARCHES = 3
_YEAR_AFTER = re.compile(r"[.!? ]{0,5}(?:\((?P<bracketed>(?:18|19|20)\d\d)\)|(?P<bare>(?:19|20)\d\d)\b(?!'?s))")
_SAYS_NOTHING = WORDS["grammar"] | WORDS["filler"]
_JOINS = ("and", "or", "vs", "versus", "meets", "x")
_MAKERS = (("who", "made"), ("who", "directed"), ("director", "of"))
_ENOUGH = 2.9
_EVIDENCE = {
    "marked": 9.0,
    "capitals": 2.0,
    "opens with a capital": 0.6,
    "cue before": 2.0,
    "score after": 2.0,
    "weak cue before": 0.8,
    "cue after": 0.8,
    "beside another": 1.8,
    "the other choice": 2.5,
    "several words": 1.5,
    "long phrase": 1.5,
    "asked about": 3.0,
    "expected": 2.6,
    "singled out": 4.0,
    "rare word": 1.5,
    "short phrase": 0.7,
    "fame": 4.0,
    "no word of its own": -2.2,
    "is a topic": -2.6,
    "is like a topic": -1.0,
    "cuts a phrase": -5.0,
    "describes a film": -3.0,
}


@dataclass(frozen=True, slots=True)
class NamedFilm:
    text: str
    """As typed."""
    movie_id: int | None
    """The likeliest film, or None where the catalogue has nothing like it."""
    others: tuple[int, ...] = ()
    is_sure: bool = True
    is_series: bool = False
    stance: Stance = "like"
    start: int = 0
    end: int = 0
    """Among the message's words."""
    is_part: bool = False
    """Only part of the title was typed."""
    namesakes: tuple[int, ...] = ()
    """Other films that have the very title."""


@dataclass(frozen=True)
class FilmFinder:
    text: str
    words: Sequence[Word]
    topics: Sequence[Found]
    """What the words could be if they are not titles. Those with no topic are part of a score."""
    titles: TitleIndex
    emphasised: Collection[str]
    expects_one: bool = False
    """The message is known to be about a film."""

    def films(self) -> list[NamedFilm]:
        ends = [self._title_ends(start) for start in range(len(self.words))]
        found: list[NamedFilm] = []
        start, searches = 0, 0
        while start < len(self.words) and len(found) < _MOST_FILMS:
            follows = bool(found) and self._joins(found[-1].end, start)
            film = next(filter(None, (self._exact(start, end, follows, ends) for end in ends[start])), None)
            if searches < _MOST_SEARCHES and (end := self._searchable_end(start, follows)) > (
                film.end if film else start
            ):
                searches += 1
                film = self._searched(start, end, film, follows)
            if film:
                found.append(film)
            start = film.end if film else start + 1
        inside = {at for film in found for at in range(film.start, film.end)}
        return [self._with_stance(film, inside) for film in found]

    def _typed(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def _word(self, at: int) -> str:
        return self.words[at].text if 0 <= at < len(self.words) else ""

    def _title_ends(self, start: int) -> list[int]:
        """Where a title that starts here could end, the longest first."""
        last = min(start + _LONGEST_TITLE, len(self.words))
        last = min([last, *(each.start for each in self.topics if not each.topic and each.start >= start)])
        has_title = self.titles.has_title
        return [
            end
            for end in range(last, start, -1)
            if "(" not in (typed := self._typed(start, end)) and "\n" not in typed and has_title(typed)
            if end - start == 1
            or not re.fullmatch(r"(19|20)\d\d", self._word(end - 1))
            or self._year_is_title(start, end)
        ]

    def _year_is_title(self, start: int, end: int) -> bool:
        """As in Blade Runner 2049."""
        year = self.titles.match(self._typed(start, end)).year
        return not self.titles.has_title(self._typed(start, end - 1)) or (
            year is not None and year != self.titles.match(self._typed(start, end - 1)).year
        )

    def _joins(self, end: int, start: int) -> bool:
        is_listed = start == end and start < len(self.words) and not self.words[start].opens_sentence
        return (is_listed and self.words[start].opens_clause) or (start == end + 1 and self._word(end) in _JOINS)

    def _follows(self, start: int, cues: str) -> bool:
        pair = f"{self._word(start - 2)} {self._word(start - 1)}"
        return not self.words[start].opens_sentence and not WORDS[cues].isdisjoint((self._word(start - 1), pair))

    def _exact(self, start: int, end: int, follows: bool, ends: Sequence[list[int]]) -> NamedFilm | None:
        words, typed = self.words[start:end], self._typed(start, end)
        texts = [word.text for word in words]
        own = [text for text in texts if text not in _SAYS_NOTHING]
        year = _YEAR_AFTER.match(self.text, words[-1].end)
        has_capitals = any(word.is_capitalised and not word.opens_sentence and word.text != "i" for word in words)
        is_marked = bool(year and year["bracketed"]) or typed in self.emphasised
        is_choice = follows and self._word(start - 1) in ("vs", "versus")
        is_choice |= words[0].is_capitalised and (self._is_a_choice(start - 2) or self._is_a_choice(end - 1))
        if not is_marked and not own and len(texts) == 1 and not has_capitals and not is_choice:
            return None
        topics = [each for each in self.topics if each.topic and each.start < end and each.end > start]
        has_cue = self._follows(start, "title_follows")
        is_article = texts[0] in ("a", "an") or (texts[0] == "the" and not has_cue and not has_capitals)
        inner = start + (is_article and len(texts) > 1)
        whole = next((each.topic for each in topics if each.end == end and each.start in (start, inner)), None)
        listed = whole is not None and (
            inner > start or entry(" ".join(texts)) is not None or whole.label == " ".join(texts)
        )
        ends_clause = end == len(self.words) or self.words[end].opens_clause
        is_in_capitals = len(words) > 1 and all(word.is_capitalised and not word.opens_sentence for word in words)
        is_series = whole is not None and whole.kind == "collection"
        is_rated = self._word(start - 1) == "my" and self._word(end) in ("rating", "score", "review")
        signs = {
            "marked": is_marked,
            "capitals": has_capitals and words[0].is_capitalised and (words[-1].is_capitalised or len(own) > 1),
            "opens with a capital": words[0].is_capitalised and not has_capitals,
            "cue before": has_cue,
            "score after": any(each.start == end and not each.topic for each in self.topics),
            "weak cue before": not has_cue and (self._follows(start, "title_may_follow") or not start),
            "cue after": ends_clause or self._word(end) in WORDS["title_may_precede"],
            "beside another": follows or (self._word(end) in _JOINS and self._is_famous(end + 1, ends)),
            "the other choice": is_choice or (follows and self._word(start - 1) == "or"),
            "several words": len(own) > 1 or (len(texts) > 2 and bool(own)),
            "long phrase": (has_cue or has_capitals) and not own and (len(texts) > 2 or is_in_capitals),
            "asked about": texts[0] not in ("a", "an") and bool(own) and self._is_asked_about(start),
            "expected": self.expects_one and bool(own),
            "singled out": bool(own) and not entry(" ".join(texts)) and (is_rated or is_the_new(self.words, start)),
            "rare word": not whole and not are_common(text for text in own if not text.isdigit()),
            "short phrase": len(texts) > 1 and (texts[0] == "the" or not own),
            "no word of its own": not is_choice and all(map(str.isdigit, own)),
            "is a topic": (listed and not is_series) or (whole is not None and whole.kind == "person"),
            "is like a topic": whole is not None and not listed and not is_series,
            "cuts a phrase": any(each.start < start or each.end > end for each in topics),
            "describes a film": (not is_rated and self._describes_a_film(start, end, ends_clause))
            or (texts[-1] in WORDS["film_nouns"] and bool(topics) and not (has_capitals and has_cue)),
        }
        evidence = sum(_EVIDENCE[name] for name, holds in signs.items() if holds)
        is_surname = whole is not None and whole.kind == "person" and len(texts) == 1
        if evidence + _EVIDENCE["fame"] / 2 < _ENOUGH and not year and not is_surname:
            return None
        match = self.titles.match(f"{typed} ({year['bracketed'] or year['bare']})" if year else typed)
        has_year = year is not None and (bool(year["bracketed"]) or match.year == int(year["bare"]))
        match = self.titles.match(typed) if year and (not has_year or not match.fit) else match
        # The likeliest film may be a famous one that only has these words in its title.
        fame = WELL_KNOWN if not self.titles.knows_fame else match.fame if match.fit >= Fit.SUBTITLE else 0
        if is_surname and fame >= FAMOUS:  # Oppenheimer
            evidence += _EVIDENCE["rare word"] - _EVIDENCE["is a topic"]
        if evidence + 1.5 * has_year + _EVIDENCE["fame"] * (fame - WELL_KNOWN) < _ENOUGH:
            return None
        film = _named(typed, match, start, end + has_year)
        namesakes = () if has_year else tuple(it for it in self.titles.named(typed) if it != film.movie_id)
        return None if match.series and whole else replace(film, namesakes=namesakes)

    def _is_a_choice(self, at: int) -> bool:
        """As in "Nope or Us"."""
        pair = self.words[at : at + 3 : 2] if at >= 0 and self._word(at + 1) == "or" else ()
        return len(pair) == 2 and all(word.is_capitalised and not entry(word.text) for word in pair)

    def _is_asked_about(self, start: int) -> bool:
        """As in "is Smile scary?", "how long is Up?" and "who made Parasite?"."""
        is_question = self._word(start - 1) in ("is", "was", "does", "did") and (
            self.words[start - 1].opens_sentence or self._word(start - 3) == "how"
        )
        return is_question or (self._word(start - 2), self._word(start - 1)) in _MAKERS

    def _describes_a_film(self, start: int, end: int, ends_clause: bool) -> bool:
        """As in "a Halloween movie", "the best Batman" and "a film about a lighthouse"."""
        is_before_noun = not ends_clause and self._word(end) in WORDS["film_nouns"] - {"vibes", "one"}
        is_subject = self._word(start - 1) == "about" and self._word(start - 2) in (*WORDS["film_nouns"], "something")
        return (
            is_before_noun
            or (is_subject and not self.words[end - 1].is_capitalised)
            or self._word(start - 1) in ("a", "an", "any", "some", "my", "best", "good", "no", "have")
        )

    def _is_famous(self, start: int, ends: Sequence[list[int]]) -> bool:
        if start >= len(ends) or not ends[start] or entry((typed := self._typed(start, ends[start][0])).lower()):
            return False
        return self.titles.match(typed).fame >= KNOWN_BY_A_PART and typed.lower() not in _SAYS_NOTHING

    def _searchable_end(self, start: int, follows: bool) -> int:
        """Where words end that may be part of a title, a misspelt one, or one that the catalogue lacks."""
        first, end = self.words[start], start + 1
        is_capitalised = first.is_capitalised and not first.opens_sentence and first.text not in _SAYS_NOTHING
        has_cue = follows or self._follows(start, "title_follows")
        if not (has_cue or is_capitalised or not are_common([first.text])) or first.text.isdigit():
            return start
        while end < min(start + _LONGEST_SEARCHED, len(self.words)) and not self.words[end].opens_clause:
            if any(each.start == end and not each.topic for each in self.topics):
                break
            word = self.words[end]
            is_minor = word.text in ("of", "the", "in", "a") or word.text.isdigit()
            is_over = not word.is_capitalised and not is_minor if first.is_capitalised else False
            if is_over or (word.text in WORDS["after_a_title"] and not (word.is_capitalised and word.text != "i")):
                break
            end += 1
        while end > start and self._word(end - 1) in _SAYS_NOTHING and not self.words[end - 1].is_capitalised:
            end -= 1
        spoken_for = {at for each in self.topics for at in range(each.start, each.end)}
        is_open = any(at not in spoken_for and self._word(at) not in _SAYS_NOTHING for at in range(start, end))
        series = ((each.start, each.end) for each in self.topics if each.topic and each.topic.kind == "collection")
        is_open |= has_cue and (start, end) in series
        opens_well = first.text == "the" or first.text not in _SAYS_NOTHING or first.is_capitalised
        return end if is_open and opens_well else start

    def _searched(self, start: int, end: int, exact: NamedFilm | None, follows: bool) -> NamedFilm | None:
        typed, texts = self._typed(start, end), [word.text for word in self.words[start:end]]
        match, year = self.titles.match(typed), _YEAR_AFTER.match(self.text, self.words[end - 1].end)
        has_cue = follows or self._follows(start, "title_follows")
        is_set_off = self.words[end - 1].is_capitalised or not are_common(texts)
        is_partial = match.fit >= Fit.OPENING or (match.fit and len(texts) > 1)
        if year and year["bracketed"] and match.year != int(year["bracketed"]):
            return NamedFilm(typed, None, start=start, end=end + 1)
        if is_partial and match.fame >= (WELL_KNOWN if has_cue else KNOWN_BY_A_PART):
            is_telling = is_set_off if len(texts) == 1 else has_cue or is_set_off
            if is_telling and (has_cue or len(texts) > 1 or match.fit in (Fit.INITIALS, Fit.MAIN_TITLE)):
                return _named(typed, match, start, end + bool(year and year["bracketed"]))
        is_described = any(start <= each.start < end for each in self.topics) and not self.words[start].is_capitalised
        is_described |= not self.words[start].is_capitalised and self._word(start - 2) in ("i", "id", "we")  # "I like"
        if has_cue and is_set_off and not is_described and not self._describes_a_film(start, end, False):
            return exact or NamedFilm(typed, None, match.others if match.fit else (), False, start=start, end=end)
        return exact

    def _with_stance(self, film: NamedFilm, inside: Collection[int]) -> NamedFilm:
        first = next(at for at in range(film.start, -1, -1) if self.words[at].opens_clause or self._word(at) == "but")
        before = [self._word(at) for at in range(first, film.start) if at not in inside]
        after: list[str] = []
        for at in range(film.end, min(film.end + 5, len(self.words))):
            if at in inside or self._word(at) in ("but", "and", "i") or (self.words[at].opens_clause and after):
                break
            after.append(self._word(at))
        feelings = [word for word in before if word in WORDS["disliking"] | WORDS["liking"]]
        is_refused = refusal(self.words, film.start, inside) is not None
        stance: Stance = "like"
        if not WORDS["disliking"].isdisjoint((*feelings[-1:], *after)) or (is_refused and feelings):
            stance = "unlike"
        if (is_refused and not WORDS["liking"].intersection(before[-3:]) and stance == "like") or (
            is_refused and before[-1:] in (["not"], ["isnt"], ["except"], ["besides"], ["beyond"], ["than"])
        ):
            stance = "skip"
        return replace(film, stance=stance)


def is_the_new(words: Sequence[Word], start: int) -> bool:
    """As in "the new Superman"."""
    return [word.text for word in words[max(start - 2, 0) : start]] in (["the", "new"], ["the", "latest"])


def _named(typed: str, match: TitleMatch, start: int, end: int) -> NamedFilm:
    if match.series:
        return NamedFilm(match.series, None, is_series=True, start=start, end=end)
    likeliest = next(iter(match.others), None) if match.movie_id is None else match.movie_id
    others = tuple(other for other in match.others if other != likeliest)
    return NamedFilm(
        typed, likeliest, others, match.movie_id is not None, start=start, end=end, is_part=match.fit < Fit.TYPO
    )
