"""Judges whether some words of a message name a film, when nearly any word is the title of one."""

from collections.abc import Iterator
from enum import Enum, auto

from engine.conversation.everyday import (
    EVERYDAY,
    are_common,
    are_familiar,
    is_capitalised,
    is_everyday,
    is_name,
    is_plain_talk,
)
from engine.conversation.grammar import Role
from engine.conversation.mentions import MAX_TITLE_WORDS, Films, Mention
from engine.conversation.vocabulary import TALK, words_of
from engine.conversation.wording import reads_as, wording_of
from engine.titles.fame import (
    CLEARLY_BETTER_KNOWN,
    FAMOUS,
    HEARD_OF,
    KNOWN_BY_A_PART,
    LITTLE_KNOWN,
    OBSCURE,
    WELL_KNOWN,
)
from engine.titles.fit import Fit, Name, name_of
from engine.titles.index import TitleMatch
from engine.titles.typed import split_typed
from engine.titles.words import plain_words


def title_in(text: str, films: Films) -> str | None:
    """The longest run of words that is surely a film."""
    return max(titles_in(text, films), key=len, default=None)


def titles_in(text: str, films: Films) -> Iterator[str]:
    """The runs of words that are surely films, from left to right, each as long as it can be."""
    words, start = text.split(), 0
    while start < len(words):
        for end in range(min(start + MAX_TITLE_WORDS, len(words)), start, -1):
            if _is_film(title := " ".join(words[start:end]).strip(".,!?;:"), start == 0, films):
                yield title
                break
        start = end


def _is_film(title: str, opens_sentence: bool, films: Films) -> bool:
    # "I" is a film too, but its capital says nothing.
    if title == "I" or not films.index.has_title(title):
        return False
    # A capital sets a title off from the words around it; without one it takes fame.
    is_set_off = is_capitalised(title.split()[-1]) or films.is_marked(title)
    is_well_known = films.match(title).fame >= WELL_KNOWN and films.index.knows_fame
    mention = Mention(title, opens_sentence=opens_sentence, of_films=not opens_sentence)
    return (is_set_off or is_well_known) and is_sure(mention, films)


_MIN_MISSPELT_LETTERS = 7
_MIN_INITIALS = 4
_DISTINCTIVE_LETTERS = 9
_DISTINCTIVE_WORDS = 3
_RECENT_YEARS = 3
_GENERATION_YEARS = 25
_HUGE_CATALOGUE = 30_000
"""Among so many films, the name of nearly any series, game or band is the title of a small one."""


class Trust(Enum):
    NONE = auto()
    """Most likely no film at all."""
    ASK = auto()
    SURE = auto()


def trust_in(mention: Mention | None, films: Films) -> Trust:
    if mention is None:
        return Trust.NONE
    text, match = mention.text, films.match(mention.text)
    is_marked = films.is_marked(text)
    if not is_marked and is_everyday(text) and not (is_name(text) and text.istitle()):
        return _trust_in_everyday(mention, match, films)
    if match.movie_id is not None and _fits_closely(mention, match, films):
        is_that_film = is_marked or (_stands_out(mention, match, films) and not may_be_newer(mention, match, films))
        return Trust.SURE if is_that_film else Trust.ASK
    if text.split()[-1] in TALK["circumstances"]:
        return Trust.NONE  # "see you on 4/5"
    resembles_a_film = match.fit is not Fit.NONE and (match.fame >= WELL_KNOWN or mention.of_films)
    # "Anora was amazing" may be of a film that the catalogue lacks.
    may_be_new = mention.is_subject and not mention.felt_now and not is_name(text) and not is_plain_talk(text)
    may_be_new |= mention.is_numbered and text.istitle() and not is_name(text) and not are_common(plain_words(text))
    is_set_off = mention.scored or is_marked or mention.has_own_capital
    return Trust.ASK if is_set_off or resembles_a_film or may_be_new else Trust.NONE


def is_sure(mention: Mention | None, films: Films) -> bool:
    return trust_in(mention, films) is Trust.SURE


def _trust_in_everyday(mention: Mention, match: TitleMatch, films: Films) -> Trust:
    """For titles such as It, Up and The Game, which need the sentence or the spelling on their side."""
    text, lowered = mention.text, mention.text.lower()
    is_well_known = match.fame >= WELL_KNOWN
    is_vocabulary = wording_of(text) is not None
    if match.movie_id is None or match.fit < Fit.RESPELT:
        return Trust.ASK if match.fit is Fit.ARTICLE_DROPPED and is_well_known and mention.scored else Trust.NONE
    if lowered in EVERYDAY["never_subjects"] and mention.is_subject:
        return Trust.SURE
    words = sum(word not in EVERYDAY["determiners"] for word in words_of(text))
    if is_well_known and words >= (2 if mention.is_deliberate else _DISTINCTIVE_WORDS):
        return Trust.SURE  # "game night 4/5"
    if mention.has_own_capital and lowered not in EVERYDAY["calendar"]:
        # A lone noun may have a capital as the name of something else, but "loved It" has no other reading.
        is_only_a_title = is_vocabulary or lowered in EVERYDAY["never_subjects"] or " " in text
        return Trust.SURE if is_only_a_title or is_well_known or mention.is_deliberate else Trust.ASK
    is_labelled_thing = mention.is_label and text.istitle() and lowered in EVERYDAY["things"]
    is_known = is_well_known and (films.index.knows_fame or is_vocabulary)
    if is_labelled_thing and (is_known or reads_as(text, Role.PRONOUN)):
        return Trust.SURE  # "It 4/5"
    return Trust.ASK if (mention.scored or is_well_known) and not is_vocabulary else Trust.NONE


def _fits_closely(mention: Mention, match: TitleMatch, films: Films) -> bool:
    """A sentence is weaker evidence than the title field of a command, so the looser fits need more."""
    typed = split_typed(mention.text)
    name = name_of(typed.title)
    is_well_known, has_several_words = match.fame >= WELL_KNOWN, len(name.core) > 1
    match match.fit:
        case Fit.ARTICLE_DROPPED:
            return has_several_words or match.fame >= KNOWN_BY_A_PART or typed.year is not None
        case Fit.SUBTITLE:
            return is_well_known and (has_several_words or (films.index.knows_fame and not are_common(name.plain)))
        case Fit.TYPO:
            return _is_misspelt(name, match, films)
        case Fit.INITIALS:
            return is_well_known and len(name.key) >= _MIN_INITIALS
        case Fit.OPENING:
            if not are_familiar(name.plain) and match.fame >= KNOWN_BY_A_PART and films.index.knows_fame:
                return True
            return len(name.key) >= _DISTINCTIVE_LETTERS and (has_several_words or not are_common(name.plain))
        case Fit.FRAGMENT:
            is_first_of_series = name.words[-1] == "1"
            return is_first_of_series or (has_several_words and mention.is_deliberate and match.fame >= KNOWN_BY_A_PART)
        case _:
            return True


def _is_misspelt(name: Name, match: TitleMatch, films: Films) -> bool:
    """Words that are spelt right are no typo, however close a title is."""
    has_several_words = len(name.core) > 1
    all_occur_in_titles = all(map(films.index.uses_of, name.plain))
    if are_common(name.plain) or (all_occur_in_titles and not (has_several_words and match.fame >= KNOWN_BY_A_PART)):
        return False
    if match.fame >= WELL_KNOWN:
        return len(name.key) >= _MIN_MISSPELT_LETTERS
    return has_several_words and len(name.key) >= _DISTINCTIVE_LETTERS


def _stands_out(mention: Mention, match: TitleMatch, films: Films) -> bool:
    """Whether the words are more likely the film than their ordinary meaning, a person or a place."""
    text, core, index = mention.text, name_of(mention.text).core, films.index
    looks_like_title = is_capitalised(text) or text.isdigit()
    is_common = are_common(plain_words(text))
    is_heard_of = match.fame >= HEARD_OF
    if is_name(text):
        return _name_stands_out(mention, match, films)
    if text.isdigit() and len(text) == 1:
        return mention.opens_sentence or mention.of_films  # Not in "Godfather 1 and 2 are great".
    if _may_be_about_life(mention):
        return match.fame >= FAMOUS and index.knows_fame
    if index.film_count > _HUGE_CATALOGUE and match.fame < LITTLE_KNOWN and not mention.is_deliberate:
        return len(core) > 1 and not is_common  # "loved Stranger Things"
    if len(core) >= _DISTINCTIVE_WORDS or (match.fame >= WELL_KNOWN and index.knows_fame):
        return True
    signs = sum((looks_like_title, mention.is_deliberate, is_heard_of))
    if is_common:
        return signs >= 2 or mention.has_own_capital or (is_heard_of and len(core) > 1)
    return signs >= 1 or len("".join(core)) >= _DISTINCTIVE_LETTERS


def _may_be_about_life(mention: Mention) -> bool:
    """Whether this is a standing feeling about one ordinary word: "I love cars", "insomnia sucks"."""
    text, core = mention.text, name_of(mention.text).core
    # A phone puts a capital on the first word of any complaint.
    is_set_off = mention.has_own_capital if mention.is_disliked else is_capitalised(text)
    is_ordinary_word = len(core) == 1 and are_familiar(core) and not text.isdigit()
    return mention.felt_now and is_ordinary_word and not (is_set_off or mention.is_deliberate)


def _name_stands_out(mention: Mention, match: TitleMatch, films: Films) -> bool:
    """As in "Dave 4/5" and "watched Dave", but not in "Dave is great" or "thanks Dave"."""
    knows_fame = films.index.knows_fame
    is_rated = mention.scored or (knows_fame and is_capitalised(mention.text) and not mention.felt_now)
    is_known = match.fame >= HEARD_OF or (knows_fame and _is_recent(match.year, films))
    return mention.of_films or (is_rated and is_known and not mention.is_greeted)


def may_be_newer(mention: Mention, match: TitleMatch, films: Films) -> bool:
    """Whether a newer film of the same title, in the catalogue or not, may well be meant instead."""
    if match.year is None or _is_recent(match.year, films):
        return False
    remake = match.remake
    if remake and _is_recent(remake.year, films) and match.fame - remake.fame < CLEARLY_BETTER_KNOWN:
        return True  # It trails only because it has had no time to gather votes.
    if mention.in_cinema and match.fame < FAMOUS:
        return True  # Only famous films come back to cinemas.
    name = name_of(mention.text)
    *series, number = name.words
    if series and number in ("2", "3", "4") and match.fame < LITTLE_KNOWN:
        # No sequel is older than the film that it follows.
        first = films.match(" ".join(series))
        return first.fit >= Fit.RESPELT and (first.year or 0) > match.year
    # Short titles of ordinary words are used again and again.
    is_forgotten = match.year < films.index.newest_year - _GENERATION_YEARS
    is_short = len(name.core) == 1 or (is_forgotten and len(name.core) < _DISTINCTIVE_WORDS)
    return match.fame < OBSCURE and is_short and are_familiar(name.core)


def _is_recent(year: int | None, films: Films) -> bool:
    """Whether a film is from the catalogue's last years, so that its votes understate it."""
    return (year or 0) > films.index.newest_year - _RECENT_YEARS
