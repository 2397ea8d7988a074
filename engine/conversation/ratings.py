"""Turns what was said of each film into a rating to save or a question to ask."""

from dataclasses import replace

from engine.conversation.meanings import HowManyStars, Question, Rating, SequelOrStars, UnknownFilm, WhichFilm
from engine.conversation.mentions import Films, Mention, Trust
from engine.conversation.topics import Topic
from engine.conversation.verdicts import SCORE, Kind, verdict_of
from engine.picks import MIN_STARS
from engine.titles.fame import HEARD_OF
from engine.titles.likeness import Fit
from engine.titles.typed import split_typed


def ratings_of(topics: list[Topic], films: Films) -> tuple[list[Rating], list[Question]]:
    counts_in_tens = any(verdict.out_of_ten for topic in topics for verdict in topic.verdicts)
    ratings: dict[int, list[Rating]] = {}
    questions: list[Question] = []
    for topic in topics:
        outcome = _numbered_title(topic, films, alone=len(topics) == 1) or _outcome(topic, films, counts_in_tens)
        if isinstance(outcome, Rating):
            ratings.setdefault(outcome.movie_id, []).append(outcome)
        elif outcome:
            questions.append(outcome)
    agreed = []
    for movie_id, given in ratings.items():
        if len(stars := sorted({rating.stars for rating in given})) == 1:
            agreed.append(given[0])
        else:
            questions.append(HowManyStars(movie_id, tuple(stars)))
    return agreed, list(dict.fromkeys(questions))


def _outcome(topic: Topic, films: Films, counts_in_tens: bool) -> Rating | Question | None:
    numbers = [verdict for verdict in topic.verdicts if verdict.kind is not Kind.FEELING]
    verdicts = numbers or topic.verdicts
    if not verdicts:
        return None
    verdict, stars = verdicts[0], verdicts[0].stars
    title = replace(topic.title, scored=topic.title.scored or any(number.kind is Kind.SCORE for number in numbers))
    match, trust = films.match(title.text), films.trust(title)
    if trust is not Trust.SURE or match.movie_id is None or topic.may_be_another:
        return _which_film(title, stars, films) if stars and trust is not Trust.NONE else None

    likely = sorted({given.stars for given in verdicts if given.stars})
    is_unsure = topic.unsure or (verdict.may_be_an_average and verdict.kind is Kind.BARE_NUMBER)
    # "Great, amazing" agree well enough, but two numbers must be the same.
    if stars is None or is_unsure or likely[-1] - likely[0] > (0 if numbers else 1):
        return HowManyStars(match.movie_id, tuple(likely))
    if verdict.kind is Kind.BARE_NUMBER and counts_in_tens and not verdict.out_of_ten:
        return HowManyStars(match.movie_id, (max(round(stars) / 2, MIN_STARS), stars))
    return Rating(match.movie_id, stars, match.others)


def _numbered_title(topic: Topic, films: Films, alone: bool) -> SequelOrStars | HowManyStars | None:
    """The question about "Rocky 4", where the only number may be part of the title."""
    clause, title = topic.clause, topic.title.text
    first, _, number = clause.text[clause.text.rfind(title) :].rpartition(" ")
    score = SCORE.fullmatch(number) if number.isdigit() else None
    stars = verdict_of(score).stars if score else None
    if stars is None or title not in (first, f"{first} {number}") or len(topic.verdicts) != (title == first):
        return None
    original = films.match(first).movie_id
    if original is None or films.trust(replace(topic.title, text=first)) is Trust.NONE:
        return None
    sequel = films.match(f"{first} {number}")
    if sequel.movie_id not in (None, original) and sequel.fit >= Fit.MAIN_TITLE:
        return None if "W" in clause.roles else SequelOrStars(sequel.movie_id, original, stars)
    if number == "1":
        return HowManyStars(original, (stars,)) if films.index.has_title(f"{first} 2") else None
    # The catalogue may end before that film of a series, or have it under another name: "Shrek 4".
    is_next = alone if number == "2" else _has_sequel(first, int(number) - 1, films, 0)
    is_later = number == "4" and _has_sequel(first, 2, films, HEARD_OF)
    return SequelOrStars(None, original, stars) if is_next or is_later else None


def _has_sequel(title: str, number: int, films: Films, least_fame: float) -> bool:
    sequel = films.match(f"{title} {number}")
    return sequel.fit >= Fit.MAIN_TITLE and sequel.fame >= least_fame


def _which_film(title: Mention, stars: float, films: Films) -> WhichFilm | UnknownFilm:
    match, typed = films.match(title.text), split_typed(title.text)
    candidates = match.others if match.fit else ()
    if match.movie_id is not None:
        candidates = (match.movie_id, *candidates)
    elif not candidates and (inner := films.named_in(title.text)):
        candidates = tuple(movie_id for movie_id in [films.match(inner).movie_id] if movie_id is not None)
    return WhichFilm(typed, stars, candidates) if candidates else UnknownFilm(typed, stars)
