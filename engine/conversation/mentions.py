"""Judges whether some words of a message name a film, when nearly any word is the title of one."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from engine.conversation.verdicts import wording_of
from engine.conversation.vocabulary import TALK, VOCABULARY, common_words, mentions, phrase_at, phrases, words_of
from engine.titles.fame import FAMOUS, HEARD_OF, WELL_KNOWN
from engine.titles.index import TitleIndex, TitleMatch
from engine.titles.likeness import Fit, name_of
from engine.titles.typed import split_typed
from engine.titles.words import plain_words

_LISTS = {name: phrases(listed) for name, listed in VOCABULARY["everyday"].items()}
_THINGS = _LISTS["things"] | _LISTS["aspects"] | _LISTS["calendar"]
_EVERYDAY = _THINGS | _LISTS["determiners"]
_SHORTEST_MISSPELT, _LONG_KEY = 7, 9
_OBSCURE, _LITTLE_KNOWN, _KNOWN_BY_A_PART = 0.2, 0.3, 0.6
_RECENT_YEARS = 3
_HAS_ANY_PHRASE = 30_000
"""Among so many films, the name of nearly any series, game or band is the title of a small one."""
_LONGEST_TITLE_WORDS = 12


class Trust(IntEnum):
    NONE = 0
    """Most likely no film at all."""
    ASK = 1
    SURE = 2


@dataclass(frozen=True, slots=True)
class Mention:
    """Words in the place of a title, and what the sentence says about them."""

    text: str
    opens_sentence: bool = False
    """Its first capital then proves nothing."""
    is_subject: bool = False
    is_label: bool = False
    """It stands alone before a score: "It 4/5"."""
    scored: bool = False
    of_films: bool = False
    """The sentence speaks of watching, rating or films."""
    felt_now: bool = False
    """A feeling in the present tense. People say "was great" of a film, and "is great" of anything."""
    is_greeted: bool = False


class Films:
    """The index, as one message uses it."""

    def __init__(self, index: TitleIndex, emphasised: frozenset[str]) -> None:
        self.index = index
        self._emphasised = emphasised
        self._matches: dict[str, TitleMatch] = {}

    def match(self, text: str) -> TitleMatch:
        if text not in self._matches:
            self._matches[text] = self.index.match(text)
        return self._matches[text]

    def is_marked(self, text: str) -> bool:
        """Whether a year, a link, quotes or bold say that this is a title."""
        typed = split_typed(text)
        return text in self._emphasised or bool(typed.year or typed.imdb_id or typed.tmdb_id)

    def trust(self, mention: Mention) -> Trust:
        text = mention.text
        match = self.match(text)
        if not self.is_marked(text) and is_everyday(text) and not (is_name(text) and text.istitle()):
            return self._trust_in_everyday(mention, match)
        if match.movie_id is not None and self._fits_closely(mention, match):
            if self.is_marked(text) or (self._stands_out(mention, match) and not self._may_be_newer(text, match)):
                return Trust.SURE
            return Trust.ASK
        if text.rpartition(" ")[2] in TALK["circumstances"]:
            return Trust.NONE  # "see you on 4/5"
        capitals = _is_capitalised(text[1:] if mention.opens_sentence else text)
        likely = match.fit is not Fit.NONE and (match.fame >= WELL_KNOWN or mention.of_films)
        return Trust.ASK if mention.scored or self.is_marked(text) or capitals or likely else Trust.NONE

    def named_in(self, text: str) -> str | None:
        """The longest run of words that is surely a film, in text whose grammar is unknown."""
        words = text.split()
        best = None
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_TITLE_WORDS, len(words)) + 1):
                title = " ".join(words[start:end]).strip(".,!?;:")
                if len(title) <= len(best or "") or not self.index.has_title(title):
                    continue
                # A capital sets a title off from the words around it; without one it takes fame.
                known = self.match(title).fame >= WELL_KNOWN and self.index.knows_fame
                set_off = _is_capitalised(title.split()[-1]) or self.is_marked(title)
                if (set_off or known) and self.trust(Mention(title, start == 0, of_films=start > 0)) is Trust.SURE:
                    best = title
        return best

    def subject_of(self, text: str) -> Mention | None:
        """The film that "Heat was way too long" is about, where no other film is named."""
        words = text.split()[:_LONGEST_TITLE_WORDS]
        for at in reversed(range(1, len(words))):
            title = Mention(" ".join(words[:at]), opens_sentence=True, is_subject=True)
            if (
                words[at].replace("'", "") in TALK["verbs_of_a_film"]
                and self.index.has_title(title.text)
                and self.trust(title) is Trust.SURE
            ):
                return None if self.named_in(text[len(title.text) :]) else title
        return None

    def _trust_in_everyday(self, mention: Mention, match: TitleMatch) -> Trust:
        text = mention.text
        well_known = match.fame >= WELL_KNOWN
        if match.movie_id is None or match.fit < Fit.RESPELT:
            return Trust.ASK if match.fit >= Fit.ARTICLE_DROPPED and well_known and mention.scored else Trust.NONE
        if text.lower() in _LISTS["never_subjects"] and mention.is_subject:
            return Trust.SURE
        words = [word for word in words_of(text) if word not in _LISTS["determiners"]]
        if len(words) > 1 and well_known and (mention.scored or mention.of_films or len(words) > 2):
            return Trust.SURE
        if _is_capitalised(text[1:] if mention.opens_sentence else text) and text.lower() not in _LISTS["calendar"]:
            plain = wording_of(text) or text.lower() in _LISTS["never_subjects"] or text.split()[-1] in text[1:]
            return Trust.SURE if plain or well_known or mention.scored or mention.of_films else Trust.ASK
        if mention.is_label and text.istitle() and text.lower() in _LISTS["things"]:
            wording = wording_of(text)
            if (wording and wording.roles == "P") or (well_known and (self.index.knows_fame or wording)):
                return Trust.SURE
        return Trust.ASK if (mention.scored or well_known) and wording_of(text) is None else Trust.NONE

    def _fits_closely(self, mention: Mention, match: TitleMatch) -> bool:
        """A sentence is weaker evidence than the title field of a command, so the looser fits need more."""
        typed = split_typed(mention.text)
        name = name_of(typed.title)
        well_known = match.fame >= WELL_KNOWN
        several, long = len(name.core) > 1, len(name.key) >= _LONG_KEY
        match match.fit:
            case Fit.ARTICLE_DROPPED:
                return several or match.fame >= _KNOWN_BY_A_PART or typed.year is not None
            case Fit.SUBTITLE:
                return well_known and (several or (self.index.knows_fame and not _are_common(name.plain)))
            case Fit.TYPO:
                # Words that are spelt right are no typo, however close a title is.
                is_new = not all(map(self.index.uses_of, name.plain)) or (several and match.fame >= _KNOWN_BY_A_PART)
                is_misspelt = is_new and not _are_common(name.plain)
                return is_misspelt and (len(name.key) >= _SHORTEST_MISSPELT if well_known else several and long)
            case Fit.INITIALS:
                return well_known and len(name.key) >= 4
            case Fit.OPENING:
                return long and (several or not _are_common(name.plain))
            case Fit.FRAGMENT:
                deliberate = mention.scored or mention.of_films
                return name.words[-1] == "1" or (several and deliberate and match.fame >= _KNOWN_BY_A_PART)
            case _:
                return True

    def _is_recent(self, match: TitleMatch) -> bool:
        """Such a film has had no time to gather votes."""
        return (match.year or 0) > self.index.newest_year - _RECENT_YEARS

    def _may_be_newer(self, text: str, match: TitleMatch) -> bool:
        """Whether a film that came out after the catalogue is likelier meant than the old one that it has."""
        if match.year is None or self._is_recent(match):
            return False
        *series, last = name_of(text).words
        if series and last in ("2", "3", "4") and match.fame < _LITTLE_KNOWN:
            # No sequel is older than the film that it follows.
            first = self.match(" ".join(series))
            return first.fit >= Fit.RESPELT and (first.year or 0) > match.year
        core = name_of(text).core
        return match.fame < _OBSCURE and len(core) == 1 and _are_common(core)

    def _stands_out(self, mention: Mention, match: TitleMatch) -> bool:
        """Whether the words are more likely the film than their ordinary meaning, a person or a place."""
        text, core = mention.text, name_of(mention.text).core
        well_known = match.fame >= WELL_KNOWN
        capitals = _is_capitalised(text) or text.isdigit()
        deliberate = mention.scored or mention.of_films
        heard_of = match.fame >= HEARD_OF
        if is_name(text):
            is_rated = mention.scored or (not mention.felt_now and capitals and self.index.knows_fame)
            is_known = heard_of or (self.index.knows_fame and self._is_recent(match))
            return mention.of_films or (is_rated and is_known and not mention.is_greeted)
        if text.isdigit() and len(text) == 1:
            return mention.opens_sentence or mention.of_films  # Not in "Godfather 1 and 2 are great".
        if mention.felt_now and not (capitals or deliberate) and len(core) == 1 and _are_common(core):
            return match.fame >= FAMOUS and self.index.knows_fame  # "I love cars"
        if self.index.film_count > _HAS_ANY_PHRASE and match.fame < _LITTLE_KNOWN and not deliberate:
            return len(core) > 1 and not _are_common(plain_words(text))  # "loved Stranger Things"
        if len(core) >= 3 or (well_known and self.index.knows_fame):
            return True
        if not _are_common(plain_words(text)):
            return capitals or deliberate or heard_of or len("".join(core)) >= _LONG_KEY
        if _is_capitalised(text[1:] if mention.opens_sentence else text):
            return True
        return capitals + deliberate + heard_of >= 2 or (heard_of and len(core) > 1)


def is_everyday(text: str) -> bool:
    """Whether these are words of ordinary talk: "it", "my day", "the weather today"."""
    words = words_of(text)
    rest, things, at = [], 0, 0
    while at < len(words):
        phrase = phrase_at(words, at, _EVERYDAY)
        things += phrase in _THINGS
        rest += [] if phrase else [words[at]]
        at += phrase.count(" ") + 1
    wording = wording_of(" ".join(rest))
    return wording is not None and things <= 2 and "B" not in wording.roles


def is_name(text: str) -> bool:
    """Whether this is as likely a person, a place or a series as a film."""
    return text.lower() in _LISTS["names"]


def is_plain_talk(text: str) -> bool:
    """Whether nothing in the spelling sets these words off as a title: "the wedding singer"."""
    return text.isdigit() or (text.islower() and _are_common(plain_words(text)))


def is_aspect(text: str) -> bool:
    """Whether these words name a part of a film: "the soundtrack"."""
    return mentions(text, _LISTS["aspects"])


def _are_common(words: Iterable[str]) -> bool:
    return common_words().issuperset(words)


def _is_capitalised(text: str) -> bool:
    """Shouting does not count, unless the word is short enough to be initials."""
    return text != text.lower() and (text != text.upper() or len(text) <= 4 or "." in text)
