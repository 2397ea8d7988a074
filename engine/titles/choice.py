"""Decides which of the films that resemble a title is meant, or that nobody could be sure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.titles.fame import CLEARLY_BETTER_KNOWN, FAMOUS, FAR_BETTER_KNOWN, WELL_KNOWN
from engine.titles.likeness import Fit, Name, allowed_typos, is_longer_form, name_of, typos_between
from engine.titles.shelf import Entry
from engine.titles.words import key_of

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
_LONG_KEY = 16


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    fit: Fit

    @property
    def merit(self) -> float:
        return self.entry.fame - _HANDICAP[self.fit] - (0 if self.entry.is_title else _OTHER_NAME_HANDICAP)

    def years_from(self, year: int) -> float:
        """A film of unknown year ranks after one that is a year off."""
        return 1.5 if self.entry.year is None else abs(self.entry.year - year)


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
        namesakes = [film for film in namesakes if film.years_from(year) <= _reach(film, is_unique, year, newest_year)]

    def distance(film: Candidate) -> float:
        spelling = (film.fit < Fit.RESPELT) * 1.2 + (film.fit < Fit.EXACT) * 0.1 + (not film.entry.is_title) * 0.2
        return spelling + (film.years_from(year) if year is not None else 0)

    least = min(map(distance, namesakes), default=0)
    return best_first([film for film in namesakes if distance(film) == least])


def remake_of(film: Candidate, candidates: Sequence[Candidate]) -> Entry | None:
    """The first of `candidates` that came out after `film` and has the typed title as its own."""
    namesakes = (other.entry for other in candidates if other.fit >= Fit.RESPELT and other.entry.is_title)
    return next((entry for entry in namesakes if (entry.year or 0) > (film.entry.year or 0)), None)


def stands_out(films: Sequence[Candidate], by: float) -> bool:
    return len(films) == 1 or films[0].entry.fame - films[1].entry.fame >= by


def _reach(film: Candidate, is_unique: bool, year: int, newest_year: int) -> float:
    """How many years from `year` the catalogue may date this film, for it still to be the one meant."""
    words = len(name_of(film.entry.name).core)
    if 0 < newest_year <= year and not is_unique and words == 1 and film.entry.fame < WELL_KNOWN:
        return 0  # Where the catalogue ends, a much-used title has likelier been used again.
    if 0 < newest_year < year:
        return 1  # A film of unknown year cannot have come out after the catalogue was made.
    # It can take two years from a first festival to the release, and sources date a film by either.
    return 2 if is_unique and words > 1 and film.fit >= Fit.RESPELT else 1.5


def under_other_wording(
    typed: Name, year: int, entries: Sequence[Entry], is_rare: Callable[[Name], bool]
) -> int | None:
    """The one film of about that year whose title is a longer, shorter or slightly misspelt form of `typed`."""
    films: dict[int, tuple[int, int]] = {}
    for entry in entries:
        if rank := _rewording(typed, year, entry, is_rare):
            films[entry.movie_id] = min(rank, films.get(entry.movie_id, rank))
    closest = [movie_id for movie_id, rank in films.items() if rank == min(films.values())]
    return closest[0] if len(closest) == 1 else None


def _rewording(typed: Name, year: int, entry: Entry, is_rare: Callable[[Name], bool]) -> tuple[int, int] | None:
    """How far `entry` is from `typed`, for comparing with others, or None where it may be another film's."""
    name, years_later = name_of(entry.name), year - (entry.year or 0)
    gap = abs(years_later)
    typos = typos_between(typed, name)
    if typed.bare_key == name.bare_key:
        return 0, gap
    if typed.numbers == name.numbers and typos <= allowed_typos(len("".join(name.core)) - 3 - 3 * gap):
        return min(typos, 1), gap
    if gap == 0 and (is_longer_form(typed, name) or is_longer_form(name, typed)):
        return 2, len(set(typed.core) ^ set(name.core)) > 2
    short, long = sorted((typed, name), key=lambda either: len(either.core))
    kept = len(short.core)
    is_an_end = kept > 1 and short.numbers == long.numbers and short.core in (long.core[:kept], long.core[-kept:])
    if gap == 0 and is_an_end and is_rare(short):
        return 3, gap  # "Wallace & Gromit in The Curse of the Were-Rabbit"
    # A film with a subtitle that came out before the plain title cannot be its sequel.
    is_main_title = years_later == 1 and typed.key in map(key_of, name.main_titles())
    return (3, gap) if is_main_title and (len(typed.core) > 1 or entry.fame >= WELL_KNOWN) else None


def meant_by(typed: Name, candidates: Sequence[Candidate], has_rare_word: bool) -> Candidate | None:
    """The film to act on at once, out of `candidates` in order of merit."""
    if not candidates:
        return None
    best, *rest = candidates
    rivals = [film for film in rest if name_of(film.entry.name).key != name_of(best.entry.name).key]
    lead = best.merit - rivals[0].merit if rivals else 1.0
    well_known = best.entry.fame >= WELL_KNOWN
    match best.fit:
        case Fit.EXACT | Fit.RESPELT | Fit.ARTICLE_DROPPED:
            # An obscure title can be the usual misspelling of a famous one: "Inglorious Bastards".
            misspelt = [film.entry.fame for film in rest if film.fit is Fit.TYPO and len(typed.key) >= _LONG_KEY]
            sure = max(misspelt, default=0) - best.entry.fame < WELL_KNOWN
        case Fit.MAIN_TITLE:
            sure = well_known or (lead >= FAR_BETTER_KNOWN and (has_rare_word or len(typed.core) > 1))
        case Fit.SUBTITLE:
            sure = lead >= CLEARLY_BETTER_KNOWN and all(film.fit < Fit.RESPELT for film in rest)
        case Fit.INITIALS:
            sure = well_known or len(typed.key) >= 4
        case Fit.TYPO:
            sure = lead >= CLEARLY_BETTER_KNOWN / 2 and len(typed.key) >= (5 if well_known else 7)
            # Few slips are in the first letter: "Furiosa" is not "Curiosa".
            sure &= typed.key[0] == name_of(best.entry.name).key[0] or best.entry.fame >= FAMOUS
            # A plural is how sequels are named: "Twisters".
            sure &= typed.key != name_of(best.entry.name).key + "s"
        case Fit.OPENING | Fit.FRAGMENT:
            sure = lead >= FAR_BETTER_KNOWN and well_known
            sure &= len(typed.core) > 1 or (has_rare_word and (best.entry.fame >= FAMOUS or len(typed.key) > 8))
        case _:
            # "The Batman" may well be a film that the catalogue lacks, rather than "Batman".
            sure = False
    if sure and best.fit in (Fit.MAIN_TITLE, Fit.INITIALS):
        # The name of a series stands for its first film.
        peers = [film for film in candidates if best.merit - film.merit < CLEARLY_BETTER_KNOWN]
        series = [film for film in peers if name_of(film.entry.name).parts[0] == name_of(best.entry.name).parts[0]]
        return min(series, key=lambda film: film.entry.year or 9999)
    return best if sure else None
