"""Reads one message: what it is for, and what it asks for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.conversation.markup import unformatted
from engine.index import FilmIndex
from engine.requests import intents
from engine.requests.emphasis import weighed
from engine.requests.facts import Extreme, Fact, extreme_asked, fact_asked, is_a_question
from engine.requests.films import FilmFinder, NamedFilm, is_the_new
from engine.requests.intents import FILM, PERSON, Intent
from engine.requests.limits import CHART, Beyond, Limits, Shift, limits_in
from engine.requests.request import FOR_CHILDREN, Request
from engine.search.index import plain
from engine.search.lexicon import EMOJI, WORDS
from engine.search.topics import COMPANY, MOST_TOPICS, Found, Topic, TopicReader
from engine.search.words import Word, words_in
from engine.titles.fame import FAMOUS
from engine.titles.index import TitleIndex

MOST_CHARACTERS = 600
"""The rest of a longer message is not read as a request."""

_HEAD_START = 0.08
"""Of a request, which is the default reading."""
_ONLY_REFUSES = 0.3
_LEAST_SCORE = 0.25
_SURE_REQUEST = 0.45
_SURE_OF_OTHERS = 0.7
_LEAST_TO_CHANGE = 0.5
_CHANGES = ("undo", "unrate", "unsave", "save")
_ABOUT_A_FILM = ("film", "stream", "my_rating", "unrate", "unsave", "save", "why", "reject")
_POINTERS = frozenset(("it", "that", "this", "those", "these", "them", "one", "its", "similar"))
_NEEDS_ONE_OF: dict[Intent, frozenset[str]] = {
    "seen": frozenset(("seen", "saw", "watched", "know", "already")),
    "reject": WORDS["refusing"] | WORDS["disliking"] | WORDS["removing"] | {"but", "swap", "replace", "pass", "nah"},
    "save": WORDS["saving"],
    "unsave": WORDS["removing"] | {"dont"},
    "unrate": WORDS["removing"],
    "undo": WORDS["undoing"],
}
"""These change something, so they are not left to likeness alone."""
_SCORE = re.compile(r"\b\d+(?:[.,]\d)? ?(?:/ ?|out of )(?:5|10)\b|\b\d(?:[.,]5)? stars?\b")
_NOT_THEIR_OWN = re.compile(
    r"\bnot (?:actually )?(?:by |from |one of )?(?:him|her|them|his|hers|theirs)\b", re.IGNORECASE
)
_FOR_ITS_HATERS = re.compile(r"\bwho (?:\w+ ){0,2}(?:hates?|(?:don'?t|doesn'?t) (?:\w+ )?like)\b", re.IGNORECASE)
_THEIR_WORK = re.compile(
    r"\b(?:(?:else|more|others?|films|movies|anything) (?:of his|of hers|(?:by|from|with) (?:him|her))"
    r"|(?:his|her) other|else (?:has|did|is|was) s?he|(?:same|that|this) (?:director|actor|actress)"
    r"|(?:s?he|that guy|that woman) (?:done|made|directed|do|make) anything else"
    r"|(?:by|from) the (?:director of|makers? of|\w+ who (?:made|directed|did)))\b",
    re.IGNORECASE,
)
_OF_THE_LIST = re.compile(
    r"\bwhich (?:of (?:th[eo]se|them|the \w+)|ones?|is|are|has|would|should|do)\b"
    r"|\b(?:of|out of) th[eo]se\b.*\bwhich\b",
    re.IGNORECASE,
)
_JUST_ONE = re.compile(
    r"\b(?:(?:pick|choose)(?: just| me)? one|you (?:pick|choose|decide)|(?:just|only|exactly) (?:give me )?(?:one|1)"
    r"(?! (?:room|loc|set|place|person|char|that|with|where))|no lists?"
    r"|(?:pick|choose|decide) for me|a single (?:film|movie))\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"\b(?:is|isn'?t|are|does|do|was|will|would|any|can|too|how)\b", re.IGNORECASE)
_PLAINLY_ASKS = re.compile(
    r"\b(?:what(?:'?s)? (?:else|next|now|should)|(?:others?|more|similar|else|recs|ideas|next) ?\?"
    r"|(?:want|need|looking for) (?:an?|some\w*|more)\b[^.!?]*\b(?:movie|film|one|thing)s?\b"
    r"|for another|palate|any(?:thing)? (?:else|others?)|(?:anything|something|more) (?:like|similar)"
    r"|(?:recommend|suggest|give|find) (?:me|us|some\w*|an?|another)\b)",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(f"{_SCORE.pattern}|(?i:{CHART})")
_SLASH = re.compile(r"(?<=[a-z]{2}) / (?=[a-z]{2})")
_HAS_SEEN = re.compile(r"(?:(?:oh|ok|yeah|but|already|ive|weve|i|we|have) )*seen |(?P<other>(?:\w+ ){1,3})seen ")
_SOMETHING_ELSE = re.compile(r"\bsomething (?:else|different|new)\W*$", re.IGNORECASE)
_WHAT_IS_ON_IT = re.compile(r"(?:\w+ )?(?:what(?:s| is) (?:on|in) (?:it|there)|show (?:me )?it)(?: now| please)?")
_AS_WELL = frozenset(("and", "also", "too", "plus", "well"))
_ADDS = ("with", "set", "from", "in", "starring")
_ACTS = frozenset(("actor", "actress", "acted", "starred", "lead", "with", "in", "fellow"))
_ASKS_FOR_OTHERS = frozenset(("something", "anything", "recommend", "suggest", "similar", "like", "else"))
_THEN = ("and", "so", "now", "what", "whats", "any", "recommend", "suggest", "gimme")
_LIKING = WORDS["liking"] | {"loved", "loves", "likes", "finished", "watched", "seen", "saw", "hated"}
_OTHERS = (WORDS["asking"] - {"what", "any", "give", "need", "want"}).union(
    (
        "movies",
        "films",
        "movie",
        "film",
        "one",
        "ones",
        "after",
        "pairs",
        "but",
        "vibes",
        "better",
        "where",
        "meets",
        "watch",
    )
)
_WISHES = frozenset(
    ("never", "havent", "looking", "mood", "any", "favorite", "favourite", "genre", "my", "im", "day", "week", "prefer")
)
_HEDGES = frozenset(("most", "some", "few", "half", "couple", "nearly", "almost", "think", "probably", "except", "but"))
_SUPERLATIVES: dict[Literal["best", "worst"], tuple[str, ...]] = {
    "worst": ("worst", "lowest", "least", "hated", "bottom"),
    "best": ("best", "top", "highest", "favourite", "favorite", "favourites", "favorites", "5", "five", "loved"),
}
_CHILDREN_UNTIL = 10
_CHILDREN_FROM = 8
_TEENAGER = 12
_TAGS = ("right", "no", "it", "you", "agree")
_WORDS_OF_A_TAG = 4
"""As in "great, wasn't it?"."""
_BESIDE_EMOJI = 4
_SAYS_NOTHING = WORDS["grammar"] | WORDS["filler"]


@dataclass(frozen=True, slots=True)
class Asked:
    """One message. `films`, `unused` and `other_words` hold its words, and must not be stored."""

    intent: Intent
    request: Request = Request()  # noqa: RUF009 (it is frozen)
    films: tuple[NamedFilm, ...] = ()
    places: tuple[int, ...] = ()
    """In the list that was shown, from 0; -1 is the last."""
    points_back: bool = False
    """It asks for films like one that it does not name: "something like it"."""
    means_all: bool = False
    """It speaks of all the films that were shown."""
    shifts: frozenset[Shift] = frozenset()
    together: bool = False
    beyond: Beyond | None = None
    unused: tuple[str, ...] = ()
    hedges: bool = False
    """It says "most" or "some" of them."""
    superlative: Literal["best", "worst"] | None = None
    has_asking_word: bool = False
    instead: bool = False
    """Its genre takes the place of the last request's."""
    is_guess: bool = False
    """It was taken for a request for want of any better reading."""
    work_of: Literal["director", "actor"] | None = None
    """Whose other films it asks for, of the film that is meant: "what else of his?"."""
    continues: bool = False
    """It has a word that carries on from something: "maybe", "only"."""
    wants_one: bool = False
    """As in "just pick one"."""
    opens: bool = False
    """It is worded as a request of its own: "a western", "recommend a comedy"."""
    of_the_list: bool = False
    """As in "which of those is the funniest?"."""
    extreme: Extreme | None = None
    fact: Fact | None = None
    has_score: bool = False
    asks_too: bool = False
    """Whatever else it says, its last clauses ask for films."""

    seen_by: Literal["asker", "another"] | None = None
    """It says only that some films have been seen: "he's seen Jaws"."""
    adds_titles: bool = False
    """It is only more titles: "and Jaws too"."""
    asks_whats_on_it: bool = False
    other_words: frozenset[str] = frozenset()
    """Those outside its titles, which may be short for a film that was shown."""

    @property
    def describes(self) -> bool:
        """Whether it names a kind of film or a limit, where moods and loose words might be only a review."""
        request = self.request
        is_of_films = self.opens and not self.films and bool(request.wanted or request.unwanted)
        return self.has_limits or is_of_films or any(topic.kind not in ("mood", "words") for topic in request.wanted)

    @property
    def has_limits(self) -> bool:
        said = self.request
        return any((said.from_year, said.to_year, said.min_minutes, said.max_minutes, said.age, self.shifts))

    @property
    def movie_ids(self) -> tuple[int, ...]:
        return tuple(film.movie_id for film in self.films if film.movie_id is not None)


def read(
    text: str, index: FilmIndex, titles: TitleIndex, own_ids: Collection[int] = (), until: int | None = None
) -> Asked:
    """`own_ids` are the ids of the bot's user and role, whose mentions are not part of the message.

    `until` is the last year that the list may hold, which is what "new" is then measured from.
    """
    message = unformatted(typed := text[: 4 * MOST_CHARACTERS], own_ids)
    text = _SLASH.sub(" or ", "\n".join(message.lines))[:MOST_CHARACTERS]
    reader = index.search.reader()
    known = reader.known(words := words_in(text))
    if not known and len(words) <= _BESIDE_EMOJI and all(word.text in _SAYS_NOTHING for word in words):
        text = " ".join([text, *dict.fromkeys(EMOJI[sign] for sign in typed if sign in EMOJI)])
        known = reader.known(words := words_in(text))
    if not words:
        return Asked("help")
    # "Alien 4/5" is not the fourth Alien.
    known += [
        Found(at, at + 1, None)
        for score in _NO_TITLE.finditer(text)
        for at, word in enumerate(words)
        if score.start() <= word.start < score.end()
    ]
    films = FilmFinder(text, words, known, titles, message.emphasised).films()
    films = [_newest(film, index) if is_the_new(words, film.start) else film for film in films]
    if _wants_a_change(text, words):
        films = [replace(film, stance="skip") if film.stance == "like" else film for film in films]
    newest_year = min(index.newest_year, until or index.newest_year)
    asked = _read(text, words, films, reader, newest_year)
    is_of_a_film = asked.intent in ("film", "stream", "my_rating") or fact_asked(text) in ("trivia", "score", "age")
    if is_of_a_film and not films and not asked.places and not {"it", "one"} & {word.text for word in words}:
        finder = FilmFinder(text, words, known, titles, message.emphasised, expects_one=True)
        if films := [film for film in finder.films() if film.is_sure and titles.match(film.text).fame >= FAMOUS]:
            asked = _read(text, words, films, reader, newest_year)
    single = [film for film in films if not _is_whole_series(film, known)]
    # "Who directed Harry Potter?" has to ask which one. "Something like Harry Potter" need not.
    if single != films and asked.intent not in _ABOUT_A_FILM:
        asked = _read(text, words, single, reader, newest_year)
    return _with_follow_up_signs(_beyond_the_series(asked, known, index), text, words)


def _wants_a_change(text: str, words: Sequence[Word]) -> bool:
    """In "we do Die Hard every year, something else", what is named is no example."""
    is_praised = any(word.text in WORDS["liking"] or word.text in ("loved", "loves") for word in words)
    return bool(_SOMETHING_ELSE.search(text)) and not is_praised and not _SCORE.search(text)


def _newest(film: NamedFilm, index: FilmIndex) -> NamedFilm:
    catalogue = index.catalogue
    if film.movie_id is None or not film.namesakes or not len(at := catalogue.known((film.movie_id, *film.namesakes))):
        return film
    newest = int(catalogue.movie_ids[at[np.nan_to_num(catalogue.years[at]).argmax()]])
    return replace(film, movie_id=newest, is_sure=True, is_part=False, namesakes=())


def _beyond_the_series(asked: Asked, known: Sequence[Found], index: FilmIndex) -> Asked:
    """Whoever wants something like "LOTR" has seen its sequels."""
    spans = {
        (film.start, film.end)
        for film in asked.films
        if film.movie_id in asked.request.like
        for position in index.catalogue.known([film.movie_id or 0]).tolist()
        if plain(index.catalogue.film(position).title).removeprefix("the ") != plain(film.text).removeprefix("the ")
    }
    named = (each.topic for each in known if each.topic and (each.start, each.end) in spans)
    series = tuple(replace(topic, loosely=False) for topic in named if topic.kind == "collection")
    if asked.intent != "request" or not series:
        return asked
    return replace(asked, request=replace(asked.request, unwanted=(*asked.request.unwanted, *series)))


def _with_follow_up_signs(asked: Asked, text: str, words: Sequence[Word]) -> Asked:
    """Wordings that mean something only after an earlier message."""
    titled = {at for film in asked.films for at in range(film.start, film.end)}
    rest = frozenset(word.text for at, word in enumerate(words) if at not in titled)
    said = " ".join(word.text for word in words)
    is_plain = not is_a_question(text) and not asked.has_score and len(rest - _SAYS_NOTHING) <= 2
    is_plain &= rest.isdisjoint(WORDS["refusing"].union(WORDS["reviewing"] - {"seen"}, ("havent", "hasnt", "only")))
    seen = _HAS_SEEN.match(said) if is_plain else None
    return replace(
        asked,
        seen_by=("another" if seen["other"] else "asker") if seen else None,
        adds_titles=bool(titled and rest & _AS_WELL) and rest <= _AS_WELL | {"as", "oh", "please", "pls"},
        asks_whats_on_it=bool(_WHAT_IS_ON_IT.fullmatch(said)),
        other_words=rest - _SAYS_NOTHING,
    )


def _read(text: str, words: Sequence[Word], films: Sequence[NamedFilm], reader: TopicReader, newest_year: int) -> Asked:
    years = reader.catalogue.years[reader.catalogue.known(film.movie_id for film in films if film.movie_id is not None)]
    limits = limits_in(_blanked(text, words, films), newest_year, int(np.nanmax(years, initial=0)))
    taken = {at for at, word in enumerate(words) if not limits.rest[word.start : word.end].strip()}
    found = reader.read(words, taken)
    if _wants_a_change(text, words):
        found = [replace(it, is_refused=True) if it.topic and it.topic.kind == "collection" else it for it in found]
    request = _request(words, films, _outside_reviews(found, words, text), limits, reader)
    texts = [word.text for at, word in enumerate(words) if at not in taken]
    pairs = set(zip(texts, [*texts[1:], ""], strict=False))
    points_back = not request.like and (
        "similar" in texts or any(first == "like" and then in ("it", "that", "this") for first, then in pairs)
    )
    asked = Asked(
        "request",
        request,
        tuple(films),
        tuple(limits.places),
        points_back or (bool(limits.places) and "like" in texts),
        not {"all", "those", "these", "them", "em", "both"}.isdisjoint(texts) and not limits.places,
        frozenset(limits.shifts),
        limits.together,
        "series" if any(each.topic and each.topic.kind == "series" for each in found) else limits.beyond,
        tuple(text[words[each.start].start : words[each.end - 1].end] for each in found if not each.topic),
        not _HEDGES.isdisjoint(texts),
        next((name for name, signs in _SUPERLATIVES.items() if any(word.text in signs for word in words)), None),
        "?" in text or not WORDS["asking"].isdisjoint(texts) or points_back,
        any(first == "instead" and then != "of" for first, then in pairs) or "actually" in texts[:2],
        continues=not WORDS["continuing"].isdisjoint((*texts[:2], *texts[-1:])) or words[0].text in _ADDS,
        wants_one=bool(_JUST_ONE.search(text)),
        opens=words[0].text in ("a", "an", "some", "best", "top", "popular")
        or any(word.text in WORDS["opening"] for word in words),
        of_the_list=bool(_OF_THE_LIST.search(text)),
        extreme=extreme_asked(text),
        has_score=bool(_SCORE.search(text)),
    )
    fact = fact_asked(_blanked(text, words, films))
    names_a_series = fact in ("series", "needs") and any(topic.kind == "collection" for topic in request.wanted)
    is_of_a_film = films or limits.places or names_a_series or not {"it", "that"}.isdisjoint(texts[:4] + texts[-1:])
    if fact and is_of_a_film and not asked.has_score and _ASKS_FOR_OTHERS.isdisjoint(texts):
        return replace(asked, intent="film", fact=fact)
    if _THEIR_WORK.search(text) and not any(topic.kind == "person" for topic in request.wanted):
        asked = replace(asked, asks_too=bool(films))
        return replace(asked, work_of="director" if _ACTS.isdisjoint(texts) or "director" in texts else "actor")
    scores = intents.scores(_with_placeholders(text, words, films, found), reader.semantics)
    intent = _intent(scores, asked, [word.text for word in words])
    if len(films) == 1 and films[0].movie_id is not None and (films[0].start, films[0].end) == (0, len(words)):
        intent = "film"  # A title and nothing else.
    # A question that names one film and asks for no others is about that film.
    is_unsure = intent == "opinion" or (intent == "request" and scores[intent] < _SURE_OF_OTHERS)
    if is_unsure and len(films) == 1 and films[0].stance == "like" and _is_about_the_film(text, words, films[0]):
        intent = "film"
    elif intent == "film" and films and any(word.text in ("anything", "something") for word in words[: films[0].start]):
        intent = "film" if "about" in texts or "in" in texts else "request"  # "Is there anything as good as Heat?"
    if intent in ("request", "refine", "opinion") and _wants_a_change(text, words) and not request.wanted:
        intent = "more" if request.unwanted or request.skipped else intent
    if len(asked.movie_ids) > 1 and asked.extreme:
        intent = "film"
    if intent == "film":  # All that such a question mentions is asked about, if it can be answered with yes or no.
        topics = (*request.wanted, *(topic for topic, _ in request.hints), *request.unwanted)
        topics = tuple(topic for topic in topics if topic.label not in COMPANY and _YES_OR_NO.search(text))
        asked = replace(asked, request=replace(request, wanted=topics, unwanted=(), hints=()))
    if intent == "choose":
        asked = replace(asked, request=replace(request, between=asked.movie_ids))
    is_guess = intent == "request" and scores[intent] < _SURE_REQUEST
    asks_too = (
        bool(films) and (is_guess or intent not in ("request", "choose")) and _ends_asking(text, words, films, reader)
    )
    return replace(asked, intent=intent, is_guess=is_guess, asks_too=asks_too)


def _is_about_the_film(text: str, words: Sequence[Word], film: NamedFilm) -> bool:
    before = [word.text for word in words[: film.start]]
    is_its_subject = len(before) < 3 and before[-1:] in (["is"], ["was"], ["does"], ["whats"], ["hows"])
    asks_for_others = any(word.text in _OTHERS for word in words) or not _LIKING.isdisjoint(before)
    return is_a_question(text) and not _SCORE.search(text) and (is_its_subject or not asks_for_others)


def _ends_asking(text: str, words: Sequence[Word], films: Sequence[NamedFilm], reader: TopicReader) -> bool:
    """A verdict outweighs the few words after it, so those are classified alone: "Heat 5/5, what else?"."""
    openings = [at for at in range(films[0].end, len(words)) if words[at].opens_clause or words[at].text in _THEN]
    asking = [
        at for at, word in enumerate(words) if word.text in WORDS["asking"] | WORDS["opening"] | {"pls", "please"}
    ]
    asking += [len(words) - 1] * ("?" in text[words[-1].end :])
    if not (starts := [start for start in openings if any(at >= start for at in asking)]):
        return False
    first = next(at for at in asking if at >= starts[0])
    start = max(at for at in starts if at <= first)
    if _PLAINLY_ASKS.search(text, words[start].start):
        return True
    later = [replace(film, start=film.start - start, end=film.end - start) for film in films if film.start >= start]
    rest = text[words[start].start :]
    if "?" in rest and len(words) - start > _WORDS_OF_A_TAG and not later and words[-1].text not in _TAGS:
        return True
    scores = intents.scores(_with_placeholders(rest, words_in(rest), later, ()), reader.semantics)
    return scores["request"] + scores["more"] + scores["refine"] >= max(_SURE_REQUEST, *scores.values())


def _outside_reviews(found: Sequence[Found], words: Sequence[Word], text: str) -> Sequence[Found]:
    """In "Heat was so tense. Any comedies?" the first sentence describes a film that is past, and asks for nothing."""
    starts = [at for at, word in enumerate(words) if word.opens_sentence]
    reviews: set[int] = set()
    for start, end in zip(starts, [*starts[1:], len(words)], strict=True):
        texts = {word.text for word in words[start:end]}
        if (
            words[start].text not in ("was", "were")
            and texts & WORDS["reviewing"]
            and texts.isdisjoint(WORDS["asking"] | _WISHES)
        ):
            reviews.update(range(start, end))
    clauses = [at for at, word in enumerate(words) if word.opens_clause or word.text in _THEN]
    for start, end in zip(clauses, [*clauses[1:], len(words)], strict=True):
        if _SCORE.search(text, words[start].start, words[end - 1].end) and end < len(words):
            reviews.update(range(start, end))
    return (
        found
        if len(reviews) == len(words)
        else [each for each in found if each.start not in reviews or (each.topic and each.topic.kind == "series")]
    )


def _is_whole_series(film: NamedFilm, known: Sequence[Found]) -> bool:
    """ "Harry Potter" names no one film, and "Pixar" none at all."""
    spans = ((each.start, each.end) for each in known if each.topic and each.topic.kind in ("collection", "series"))
    return (film.start, film.end) in spans and (
        film.stance == "skip" or not film.is_sure or film.movie_id is None or film.is_part
    )


def _blanked(text: str, words: Sequence[Word], films: Sequence[NamedFilm]) -> str:
    for film in films:
        start, end = words[film.start].start, words[film.end - 1].end
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _with_placeholders(text: str, words: Sequence[Word], films: Sequence[NamedFilm], found: Sequence[Found]) -> str:
    spans = [(film.start, film.end, FILM) for film in films]
    spans += [(each.start, each.end, PERSON) for each in found if each.topic and each.topic.kind == "person"]
    text = text.lower() if len(text.lower()) == len(text) else text
    for start, end, placeholder in sorted(spans, reverse=True):
        text = text[: words[start].start] + placeholder + text[words[end - 1].end :].removeprefix(")")
    return _SCORE.sub("4 stars", text)


def _request(
    words: Sequence[Word], films: Sequence[NamedFilm], found: Sequence[Found], limits: Limits, reader: TopicReader
) -> Request:
    def named(*stances: str) -> tuple[int, ...]:
        return tuple(film.movie_id for film in films if film.movie_id is not None and film.stance in stances)

    wanted, unwanted, hints = weighed(words, found, names_a_film=bool(named("like")))
    fields = dict(limits.fields)
    if limits.beyond == "cinemas":  # The other words are of days and places.
        wanted, hints = [topic for topic in wanted if topic.kind in ("genre", "collection", "person")], []
    # Whoever wants something like Harry Potter has seen Harry Potter.
    liked = [each.topic for each in found if each.topic and each.start and words[each.start - 1].text in ("like", "to")]
    unwanted += [replace(t, loosely=False) for t in liked if t.kind == "collection" and t.loosely and t in wanted]
    if _FOR_ITS_HATERS.search(limits.rest) and wanted and not unwanted:
        unwanted += [each.topic for each in reader.known(words_in("nothing typical")) if each.topic]
    if _NOT_THEIR_OWN.search(limits.rest):
        unwanted += [replace(t, loosely=False) for t in wanted if t.loosely and t.kind in ("person", "collection")]
    wanted += [Topic(f"set in the {decade}", "subject", ((f"tag:{decade}", 1),)) for decade in limits.set_in]
    if fields.get("age", 0) >= _TEENAGER:  # "My son" is no child.
        wanted = [topic for topic in wanted if topic.label != "for children"]
    is_for_children = any(topic.label in FOR_CHILDREN for topic in wanted)
    has_ages = not np.isnan(reader.catalogue.ages).all()
    if fields.get("age", 18) <= _CHILDREN_UNTIL and not is_for_children:
        wanted += [each.topic for each in reader.known(words_in("for children")) if each.topic]
    elif is_for_children and has_ages:
        fields.setdefault("age", _CHILDREN_FROM if any(t.label == "for children" for t in wanted) else _CHILDREN_UNTIL)
    return Request(
        like=named("like"),
        unlike=named("unlike"),
        wanted=tuple(wanted[:MOST_TOPICS]),
        unwanted=tuple(unwanted[:MOST_TOPICS]),
        hints=tuple(hints[:MOST_TOPICS]),
        skipped=named("like", "unlike", "skip"),
        surprise=1 if limits.surprise else None,
        **fields,
    )


def _intent(scores: dict[Intent, float], asked: Asked, words: Sequence[str]) -> Intent:
    """The classifier's likeliest intent, of those that the message has the parts for."""
    request = asked.request
    has_film = bool(asked.films or asked.places) or not _POINTERS.isdisjoint(words)
    describes = bool(request.wanted or request.unwanted) and any(
        t.kind != "words" for t in request.wanted + request.unwanted
    )
    scores["request"] += _HEAD_START * (1 + describes)
    if request.unwanted and not request.wanted and not request.like:
        scores["refine"] += _ONLY_REFUSES

    def is_possible(intent: Intent) -> bool:
        if intent == "choose":
            return len(asked.movie_ids) > 1
        if intent in ("unsave", "unrate") and not has_film:
            return False  # "Clear my watchlist" is not said of the last film.
        if intent in _NEEDS_ONE_OF and _NEEDS_ONE_OF[intent].isdisjoint(words):
            return False
        is_negated = not WORDS["refusing"].union(("havent", "hasnt", "unseen")).isdisjoint(words)
        if (intent in ("seen", "save") and is_negated) or (intent == "undo" and asked.films):
            return False
        if intent in ("other", "greeting", "thanks") and describes and len(words) <= 2:
            return False  # "Food"
        if intent == "refine":
            return not request.is_open or bool(asked.shifts) or asked.points_back
        if intent in _ABOUT_A_FILM and describes and not has_film:
            return False
        return scores[intent] >= (_LEAST_TO_CHANGE if intent in _CHANGES else _LEAST_SCORE)

    return max((each for each in scores if each == "request" or is_possible(each)), key=scores.__getitem__)
