"""Follows a conversation: each message makes a new request, or changes the last one."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from engine.errors import UsherError
from engine.index import FilmIndex
from engine.picks import NO_FILTERS, Filters, Pick
from engine.recommender import Recommender
from engine.requests import ranking
from engine.requests.intents import Intent
from engine.requests.reading import Asked, read
from engine.requests.request import FOR_CHILDREN, Request
from engine.search.index import plain
from engine.search.topics import Topic
from engine.titles.index import TitleIndex

FOLLOW_UPS: tuple[Intent, ...] = ("refine", "more", "reject", "seen")
ASK_FOR_FILMS: tuple[Intent, ...] = ("request", "choose", *FOLLOW_UPS)

_REMARKS_THAT_MOVE_ON = 2
_MOST_MESSAGES = 60
_USUAL_MINUTES = 110
_YEARS_IF_NEWER = 10
_OLDER_UNTIL = 1989
_FEW_FILMS = 3
_ENOUGH_FILMS = 8
_CLEARLY_SHORTER = 0.82
_MAY_BE_HINTS = ("words", "mood", "subject")
_GIVEN_UP_FIRST = ("words", "series", "mood", "subject", "genre", "place", "collection", "person")


@dataclass(frozen=True, slots=True)
class Turn:
    """Where a conversation stands."""

    request: Request = Request()  # noqa: RUF009 (it is frozen)
    shown: tuple[int, ...] = ()
    """The list that answered it, in order."""
    focus: int | None = None
    """The film that was last spoken of, which is what "it" means."""
    saved: bool = False
    """The last message put films on the watchlist."""

    def films_meant(self, asked: Asked) -> tuple[int, ...]:
        """The films that a message names or points at."""
        placed = tuple(self.shown[place] for place in asked.places if place < len(self.shown) and self.shown)
        if asked.films or asked.places:
            return (*asked.movie_ids, *placed)
        if asked.means_all:
            return self.shown
        return self.shown[:1] if self.focus is None else (self.focus,)


@dataclass(frozen=True, slots=True)
class Understood:
    request: Request
    left_out: tuple[str, ...] = ()
    """Topics that no film has along with the rest."""
    unknown: tuple[str, ...] = ()
    """Limits that the catalogue has no facts for."""


@dataclass(frozen=True, eq=False)
class Assistant:
    """Answers requests in a person's own words. It never changes, so any number of threads may ask it at once."""

    model: Recommender
    titles: TitleIndex

    def picks(
        self,
        messages: Sequence[str],
        ratings: Mapping[int, float] | None = None,
        n: int = 10,
        filters: Filters = NO_FILTERS,
        among: Iterable[int] | None = None,
    ) -> list[Pick]:
        """Films for the messages of a conversation, oldest first. None of them is a film that was named."""
        pool = None if among is None else tuple(among)
        request = self.request(messages, ratings, n, filters, pool).request
        found = ranking.ranked(self.model, request, ratings or {}, n, filters=filters, among=pool)
        return ranking.with_reasons(self.model, request, found)

    def request(
        self,
        messages: Sequence[str],
        ratings: Mapping[int, float] | None = None,
        n: int = 10,
        filters: Filters = NO_FILTERS,
        among: Sequence[int] | None = None,
    ) -> Understood:
        """What `picks` takes the messages to ask for."""
        messages = [messages] if isinstance(messages, str) else list(messages)
        if not all(isinstance(message, str) for message in messages):
            raise UsherError("Each message must be text.")
        turn, understood, was_answered, remarks = Turn(), Understood(Request()), False, 0
        named: list[int] = []
        since: list[Asked] = []
        for message in messages[-_MOST_MESSAGES:]:
            asked = self.read(message, filters.to_year)
            asked = self.in_context(turn, asked) if not remarks else asked
            named += asked.movie_ids
            if was_answered and (asked.intent in FOLLOW_UPS or asked.places) and not turn.shown:
                shown = ranking.ranked(self.model, turn.request, ratings or {}, n, filters=filters, among=among)
                turn = replace(turn, shown=tuple(pick.movie_id for pick in shown))
            # Among other talk, a message that may be no request at all is only noted.
            was_answered = asked.intent in ASK_FOR_FILMS and not (asked.is_guess and len(messages) > 1)
            if was_answered:
                understood = self.follow(turn, asked, filters)
                turn = Turn(replace(understood.request, between=()), focus=next(reversed(asked.request.like), None))
            else:
                turn = self.note(turn, asked)
            since = [] if was_answered else [*since, asked] if asked.intent not in ("why", "save") else since
            remarks += not was_answered
        request = self._moved_on(turn.request, since).skipping(named)
        return replace(understood, request=replace(request, amid_talk=remarks >= _REMARKS_THAT_MOVE_ON))

    def _moved_on(self, request: Request, remarks: Sequence[Asked]) -> Request:
        """Once the talk has gone on, a request's moods and genres only order the list.

        The people, places and years that it named still hold, unless a film that came up since is outside them.
        """
        films = [film for remark in remarks for film in remark.request.like]
        if not films and len(remarks) < _REMARKS_THAT_MOVE_ON:
            return request
        index = self.model.index
        positions = index.catalogue.known(films)
        years = index.catalogue.years[positions]
        if (years < (request.from_year or 0)).any() or (years > (request.to_year or np.inf)).any():
            request = replace(request, from_year=None, to_year=None)
        names = (topic for topic in request.wanted if topic.kind in ("place", "person", "collection"))
        kept = tuple(topic for topic in names if index.search.match(topic).fits[positions].all())
        faded = Request(like=request.like, wanted=tuple(topic for topic in request.wanted if topic not in kept))
        return replace(request, like=(), wanted=kept).noting(faded).noting(Request(like=tuple(films[-1:])))

    def read(self, message: str, until: int | None = None) -> Asked:
        return read(message, self.model.index, self.titles, until=until)

    def in_context(self, turn: Turn, asked: Asked, *, is_recent: bool = True) -> Asked:
        """A message that rates nothing, read again beside the request before it."""
        said = asked.request
        if is_recent and turn.saved and (asked.adds_titles or asked.asks_whats_on_it):
            return replace(asked, intent="save" if asked.adds_titles else "watchlist", is_guess=False)
        if is_recent and (seen := self.seen_of_the_list(turn, asked)):
            return seen
        if asked.intent == "opinion" and asked.describes:
            asked = replace(asked, intent="request")
        if asked.wants_one and asked.intent in ASK_FOR_FILMS and said.is_open and turn.shown:
            return replace(asked, intent="film", places=(0,), is_guess=False)
        if is_recent and len(turn.shown) > 1 and not asked.films and (choice := self._of_the_list(turn, asked)):
            return choice
        if asked.intent == "opinion" and turn.shown and asked.films and not said.like and not said.unlike:
            asked = replace(asked, intent="request")  # "Besides Jaws, obviously"
        if is_recent and turn.shown and asked.intent == "opinion" and not asked.films and said.unwanted:
            asked = replace(asked, intent="request")
        if asked.intent != "request" or said.like or asked.together or asked.work_of:
            return asked
        is_follow_up = not turn.request.is_open and self._carries_on(turn.request, asked, is_recent)
        return replace(asked, intent="refine", is_guess=False) if is_follow_up else asked

    def seen_of_the_list(self, turn: Turn, asked: Asked) -> Asked | None:
        """For "seen Shaun and Zombieland". Beside a list, a title's first word is enough."""
        if not asked.seen_by or asked.places:
            return None
        titles = (plain(self.model.film(film).title) if film in self.model else "" for film in turn.shown)
        openings = (title.removeprefix("the ").partition(" ")[0] for title in titles)
        places = tuple(at for at, word in enumerate(openings) if word in asked.other_words)
        if not places and set(asked.movie_ids).isdisjoint(turn.shown):
            return None
        # What somebody else has seen is not marked as the member's.
        intent: Intent = "seen" if asked.seen_by == "asker" else "reject"
        return Asked(intent, films=tuple(film for film in asked.films if film.movie_id is not None), places=places)

    def _of_the_list(self, turn: Turn, asked: Asked) -> Asked | None:
        """For "which of those is the funniest?". If none of them fits, other films are looked for."""
        if asked.extreme:
            return replace(asked, intent="film", places=tuple(range(len(turn.shown))), is_guess=False)
        if not asked.of_the_list or asked.opens or asked.intent not in (*ASK_FOR_FILMS, "film", "opinion"):
            return None
        said, index = replace(asked.request, order=None), self.model.index
        if said.is_open:
            return replace(asked, intent="film", places=(0,), wants_one=True, is_guess=False)
        fits = ranking.fitting(index, said).fits
        between = tuple(film for film in turn.shown if fits[index.catalogue.known([film])].any())
        if turn.request.between or turn.request.is_open:
            between = between or turn.shown
        return replace(asked, intent="refine", request=replace(said, between=between), is_guess=False)

    def _carries_on(self, before: Request, asked: Asked, is_recent: bool) -> bool:
        """Soon after a list, a fragment narrows it, unless it names a rival or next to no film has both."""
        said = asked.request
        kinds, earlier = ({topic.kind for topic in each.wanted if not topic.loosely} for each in (said, before))
        if not kinds:
            return bool(said.unwanted or said.skipped or asked.has_limits or said.depth != "balanced")
        if asked.is_guess and set(said.wanted) <= set(before.wanted):
            return True
        has_rival = bool(kinds & earlier & {"genre", "person", "collection"})
        if asked.instead or has_rival or not (asked.continues or (is_recent and not asked.opens)):
            return False
        if asked.continues and not asked.opens:
            return True
        is_other_mood = kinds == earlier == {"mood"} and not before.like and not asked.continues
        return not is_other_mood and ranking.fitting(self.model.index, before.refined(said)).fits.sum() >= _FEW_FILMS

    def note(self, turn: Turn, asked: Asked) -> Turn:
        """After a message that asks for no list."""
        meant = turn.films_meant(asked) if asked.films or asked.places else ()
        shown = turn.shown or (meant if asked.intent == "save" else ())
        return Turn(
            turn.request.noting(asked.request), shown, meant[-1] if meant else turn.focus, asked.intent == "save"
        )

    def follow(self, turn: Turn, asked: Asked, filters: Filters = NO_FILTERS) -> Understood:
        """The request after a message that asks for films."""
        before, said, meant = turn.request, asked.request, turn.films_meant(asked)
        if asked.work_of and (person := self._person(meant, asked.work_of)):
            said = replace(said, like=(), wanted=(*(t for t in said.wanted if t.kind == "genre"), person)).skipping(
                meant
            )
        elif asked.points_back and (asked.intent != "more" or turn.focus is not None) and meant:
            said = replace(said, like=meant).skipping(meant)
        if asked.instead and any(topic.kind == "genre" for topic in said.wanted):
            before = replace(before, wanted=tuple(topic for topic in before.wanted if topic.kind != "genre"))
        if said.surprise:
            said = replace(said, surprise=1 + secrets.randbelow(1 << 30))
        if asked.intent in ("reject", "seen"):
            request = before.refined(replace(said, like=())).skipping(meant)
            request = request.noting(Request(like=said.like)) if asked.intent == "seen" else request
        elif asked.intent == "more":
            request = before.refined(said).skipping(turn.shown)
        elif asked.intent == "refine":
            request = before.refined(said)
            if said.wanted and set(request.wanted) == set(before.wanted) and not (asked.has_limits or said.unwanted):
                request = request.skipping(turn.shown)  # "Scarier" must not bring the same list.
        else:
            request = before.replaced(said)
        compared = said.like or (turn.shown if asked.intent in FOLLOW_UPS else ())
        latest = said.wanted if asked.intent == "refine" else ()
        return _possible(self.model.index, self._shifted(request, asked, compared), filters, latest)

    def _person(self, film_ids: Sequence[int], role: str) -> Topic | None:
        films = (self.model.film(film) for film in film_ids if film in self.model)
        name = next((name for film in films for name in (film.directors if role == "director" else film.cast)), None)
        return Topic(name, "person", ((f"{role}:{plain(name)}", 1),)) if name else None

    def _shifted(self, request: Request, asked: Asked, compared: Sequence[int]) -> Request:
        """ "Newer" is newer than most of the films that it is said of."""
        if not asked.shifts:
            return request
        films, newest = [self.model.film(film) for film in compared if film in self.model], self.model.index.newest_year
        years, lengths = [film.year for film in films if film.year], [film.minutes for film in films if film.minutes]
        year, minutes = int(median(years or [0])), int(median(lengths or [_USUAL_MINUTES]))
        said = asked.request
        year = max(years, default=0) if said.like and "newer" in asked.shifts else year
        if "newer" in asked.shifts and not said.from_year:
            first = max(year + 1, min(year + 5, newest - 5)) if year else newest - _YEARS_IF_NEWER
            request = replace(request, from_year=min(first, newest), to_year=said.to_year)
        if "older" in asked.shifts and not said.to_year:
            request = replace(request, from_year=said.from_year, to_year=year - 5 if year else _OLDER_UNTIL)
        if "shorter" in asked.shifts and not said.max_minutes:
            request = replace(
                request,
                min_minutes=None,
                max_minutes=max(int(_CLEARLY_SHORTER * minutes), min(minutes - 6, 100)) // 5 * 5,
            )
        if "longer" in asked.shifts and not said.min_minutes:
            request = replace(request, min_minutes=(minutes + 10) // 5 * 5, max_minutes=None)
        return request


def _possible(index: FilmIndex, request: Request, filters: Filters, latest: Sequence[Topic]) -> Understood:
    """Without what the catalogue cannot tell and, if no film fits everything, without the least certain topics.

    If only a few do, the least certain become hints, so that those few come first and near misses follow. A short
    list is better than one that passes over the subject that a follow-up has just named, which is in `latest`.
    """
    catalogue, unknown = index.catalogue, list[str]()
    if (request.from_year or request.to_year) and np.isnan(catalogue.years).all():
        request, unknown = replace(request, from_year=None, to_year=None), [*unknown, "years"]
    if (request.min_minutes or request.max_minutes) and np.isnan(catalogue.minutes).all():
        request, unknown = replace(request, min_minutes=None, max_minutes=None), [*unknown, "runtimes"]
    if request.age and np.isnan(catalogue.ages).all():
        request, unknown = replace(request, age=None), [*unknown, "ages"]

    allowed, left_out = index.allowed(replace(filters, about="")), list[Topic]()

    def count(wanted: Iterable[Topic]) -> int:
        return int((ranking.fitting(index, replace(request, wanted=tuple(wanted), skipped=())).fits & allowed).sum())

    while len(request.wanted) > (not request.like) and not count(request.wanted):
        weakest_first = sorted(request.wanted, key=lambda topic: _GIVEN_UP_FIRST.index(topic.kind))
        enough = (topic for topic in weakest_first if count(each for each in request.wanted if each != topic))
        left_out.append(next(enough, weakest_first[0]))
        request = replace(request, wanted=tuple(topic for topic in request.wanted if topic not in left_out))
    weak = [t for t in reversed(request.wanted) if t.kind in _MAY_BE_HINTS and t.label not in FOR_CHILDREN]
    if any(topic.kind in ("subject", "words") for topic in latest) and count(request.wanted) >= _FEW_FILMS:
        weak = []
    for topic in sorted(weak, key=lambda topic: _GIVEN_UP_FIRST.index(topic.kind)):
        rest = tuple(each for each in request.wanted if each != topic)
        # Any thriller at all is no near miss for a courtroom thriller.
        is_core = topic.kind == "subject" and all(each.kind in ("genre", "mood") for each in rest)
        if rest and not is_core and (fitting := count(request.wanted)) < _ENOUGH_FILMS and count(rest) > fitting:
            request = replace(request, wanted=rest, hints=(*request.hints, (topic, 1.0)))
    return Understood(request, tuple(map(index.search.label, left_out)), tuple(unknown))
