"""Decides which of the films that resemble a title is meant, or that nobody could be sure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.titles.fame import (
    CLEARLY_BETTER_KNOWN,
    CLOSE_IN_FAME,
    FAMOUS,
    FAR_BETTER_KNOWN,
    KNOWN_BY_A_PART,
    OBSCURE,
    WELL_KNOWN,
)
from engine.titles.fit import MIN_INITIALS, Fit, Name, name_of
from engine.titles.segment import Entry

# How much more fame a film needs to be preferred although the text fits it less well.
_HANDICAP = {
    Fit.EXACT: 0.0,
    Fit.RESPELT: 0.1,
    Fit.ARTICLE_DROPPED: 0.3,
    Fit.MAIN_TITLE: FAR_BETTER_KNOWN,
    Fit.SUBTITLE: FAR_BETTER_KNOWN + 0.05,
    Fit.ARTICLE_ADDED: 0.6,
    Fit.INITIALS: 0.6,
    Fit.TYPO: 0.8,
    Fit.OPENING: 0.85,
    Fit.FRAGMENT: 0.85,
    Fit.NONE: 2.0,
}
_OTHER_NAME_HANDICAP = 0.3

# Among namesakes, a worse spelling counts as so many years between the film and the year asked for.
_YEARS_IF_RESPELT = 0.1
_YEARS_IF_OTHER_NAME = 0.2
_YEARS_IF_ARTICLE_DIFFERS = 1.2
_YEARS_IF_UNDATED = 1.5

_MIN_MISTYPED_IF_WELL_KNOWN = 5
_MIN_MISTYPED_LETTERS = 7
_MIN_LETTERS_OF_NO_OTHER_TITLE = 8
_LONG_WORD_LETTERS = 9
_LONG_TITLE_LETTERS = 16


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    fit: Fit

    @property
    def name(self) -> Name:
        return name_of(self.entry.name)

    @property
    def merit(self) -> float:
        return self.entry.fame - _HANDICAP[self.fit] - (0 if self.entry.is_title else _OTHER_NAME_HANDICAP)

    def years_from(self, year: int) -> float:
        """A film of unknown year ranks after one that is a year off."""
        return _YEARS_IF_UNDATED if self.entry.year is None else abs(self.entry.year - year)


def best_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Each film once, by its best name."""
    films: dict[int, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.merit):
        films.setdefault(candidate.entry.movie_id, candidate)
    return list(films.values())


def among_namesakes(namesakes: Sequence[Candidate], year: int | None, newest_year: int) -> list[Candidate]:
    """Those of the films with the very title that the year and the spelling point to, best known first."""
    if year is not None:
        is_unique = len(best_first(namesakes)) == 1
        namesakes = [
            film for film in namesakes if film.years_from(year) <= _max_years_off(film, is_unique, year, newest_year)
        ]

    def distance(film: Candidate) -> float:
        spelling = _YEARS_IF_ARTICLE_DIFFERS * (film.fit < Fit.RESPELT) + _YEARS_IF_RESPELT * (film.fit < Fit.EXACT)
        spelling += _YEARS_IF_OTHER_NAME * (not film.entry.is_title)
        return spelling + (film.years_from(year) if year is not None else 0)

    least = min(map(distance, namesakes), default=0)
    return best_first([film for film in namesakes if distance(film) == least])


def is_sure_a_year_off(film: Candidate, *, is_unique: bool, knows_fame: bool) -> bool:
    """A year that is only near leaves little room for doubt: a dropped article only if no other film has the title."""
    is_common_title = len(film.name.core) == 1 or not is_unique
    is_close = film.fit >= (Fit.RESPELT if is_common_title else Fit.ARTICLE_DROPPED)
    return is_close and not (knows_fame and is_common_title and film.entry.fame < WELL_KNOWN)


def remake_of(film: Candidate, candidates: Sequence[Candidate]) -> Entry | None:
    """The first of `candidates` that came out after `film` and has the typed title as its own."""
    namesakes = (other.entry for other in candidates if other.fit >= Fit.RESPELT and other.entry.is_title)
    return next((entry for entry in namesakes if (entry.year or 0) > (film.entry.year or 0)), None)


def stands_out(films: Sequence[Candidate], by: float) -> bool:
    """Whether the first film leads the second by so much fame."""
    return len(films) == 1 or films[0].entry.fame - films[1].entry.fame >= by


def _max_years_off(film: Candidate, is_unique: bool, year: int, newest_year: int) -> float:
    """How many years from `year` the catalogue may date this film, for it still to be the one meant."""
    words = len(film.name.core)
    if 0 < newest_year <= year and not is_unique and words == 1 and film.entry.fame < WELL_KNOWN:
        return 0  # Where the catalogue ends, a much-used title has likelier been used again.
    if 0 < newest_year < year:
        return 1  # A film of unknown year cannot have come out after the catalogue was made.
    # It can take two years from a first festival to the release, and sources date a film by either.
    return 2 if is_unique and words > 1 and film.fit >= Fit.RESPELT else _YEARS_IF_UNDATED


def meant_by(typed: Name, candidates: Sequence[Candidate], has_rare_word: bool) -> Candidate | None:
    """The film to act on at once, out of `candidates` in order of merit."""
    if not candidates or not _is_sure(typed, candidates, has_rare_word):
        return None
    best = candidates[0]
    if best.fit not in (Fit.MAIN_TITLE, Fit.INITIALS):
        return best
    # The name of a series stands for its first film.
    peers = [film for film in candidates if best.merit - film.merit < CLEARLY_BETTER_KNOWN]
    series = [film for film in peers if film.name.parts[0] == best.name.parts[0]]
    return min(series, key=lambda film: release_order(film.entry))


def is_doubtful_today(typed: Name, film: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Where fame is today's: whether a title with no year may as well mean a namesake, or a film that is too new."""
    fame = film.entry.fame
    if film.fit is Fit.TYPO:
        return fame < (WELL_KNOWN if len(typed.key) >= _MIN_LETTERS_OF_NO_OTHER_TITLE else FAMOUS)  # "Hamnet"
    namesakes = (other for other in candidates if other is not film and other.fit >= max(film.fit, Fit.ARTICLE_DROPPED))
    if any(film.merit - other.merit < CLOSE_IN_FAME for other in namesakes):
        return True
    return fame < OBSCURE and len(typed.core) == 1


def release_order(entry: Entry) -> float:
    """A film of unknown year comes last."""
    return entry.year or math.inf


def _is_sure(typed: Name, candidates: Sequence[Candidate], has_rare_word: bool) -> bool:
    best, *rest = candidates
    # A namesake is no rival: the better known is taken, with Wrong film beside it.
    lead = next((best.merit - film.merit for film in rest if film.name.key != best.name.key), 1.0)
    fame, letters, has_several_words = best.entry.fame, len(typed.key), len(typed.core) > 1
    match best.fit:
        case Fit.EXACT | Fit.RESPELT | Fit.ARTICLE_DROPPED:
            # An obscure title can be the usual misspelling of a famous one: "Inglorious Bastards".
            misspelt = (film for film in rest if film.fit is Fit.TYPO and letters >= _LONG_TITLE_LETTERS)
            return all(film.entry.fame - fame < WELL_KNOWN for film in misspelt)
        case Fit.MAIN_TITLE:
            return fame >= WELL_KNOWN or (lead >= FAR_BETTER_KNOWN and (has_rare_word or has_several_words))
        case Fit.SUBTITLE:
            return lead >= CLEARLY_BETTER_KNOWN and all(film.fit < Fit.RESPELT for film in rest)
        case Fit.INITIALS:
            return fame >= WELL_KNOWN or letters > MIN_INITIALS
        case Fit.TYPO:
            return lead >= CLEARLY_BETTER_KNOWN / 2 and _is_plausible_slip(typed, best)
        case Fit.OPENING | Fit.FRAGMENT:
            is_telling = has_several_words or (
                has_rare_word and (fame >= KNOWN_BY_A_PART or letters >= _LONG_WORD_LETTERS)
            )
            # A rare word that is spelt right is no slip for another: "Kraven" is not "The Raven".
            rivals = (film for film in rest if film.fit is not Fit.TYPO and film.name.key != best.name.key)
            lead = next((best.merit - film.merit for film in rivals), 1.0) if has_rare_word else lead
            return is_telling and fame >= WELL_KNOWN and lead >= FAR_BETTER_KNOWN
        case _:
            # "The Batman" may well be a film that the catalogue lacks, rather than "Batman".
            return False


def _is_plausible_slip(typed: Name, film: Candidate) -> bool:
    if typed.key == film.name.key + "s":
        return False  # A plural is how sequels are named: "Twisters".
    if typed.key[0] != film.name.key[0] and film.entry.fame < FAMOUS:
        return False  # Few slips are in the first letter: "Furiosa" is not "Curiosa".
    return len(typed.key) >= (_MIN_MISTYPED_IF_WELL_KNOWN if film.entry.fame >= WELL_KNOWN else _MIN_MISTYPED_LETTERS)
