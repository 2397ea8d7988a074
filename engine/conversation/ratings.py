"""Turns what was said of each film into a rating to save or a question to ask."""

from collections.abc import Sequence
from dataclasses import replace

from engine.conversation.clauses import Clause
from engine.conversation.everyday import is_everyday, is_name, is_plain_talk
from engine.conversation.grammar import Role
from engine.conversation.meanings import HowManyStars, Question, Rating, SequelOrStars, Series, UnknownFilm, WhichFilm
from engine.conversation.mentions import Films
from engine.conversation.topics import Topic
from engine.conversation.trust import Trust, is_sure, title_in, titles_in, trust_in
from engine.conversation.wording import SCORE, Kind, Verdict, agree, verdict_of
from engine.picks import MIN_STARS
from engine.titles.fame import HEARD_OF
from engine.titles.fit import Fit
from engine.titles.typed import split_typed


def ratings_of(topics: list[Topic], films: Films) -> tuple[list[Rating], list[Question]]:
    counts_in_tens = any(verdict.out_of_ten for topic in topics for verdict in topic.verdicts)
    by_film: dict[int, list[Rating]] = {}
    questions: list[Question] = []
    for topic in topics:
        outcome = _sequel_question(topic, films, is_alone=len(topics) == 1) or _outcome(topic, films, counts_in_tens)
        if isinstance(outcome, Rating | WhichFilm | UnknownFilm | HowManyStars):
            outcome = replace(outcome, viewing=topic.viewing)
        if isinstance(outcome, Rating):
            by_film.setdefault(outcome.movie_id, []).append(outcome)
        elif outcome:
            questions.append(outcome)
    ratings = []
    for movie_id, given in by_film.items():
        stars = sorted({rating.stars for rating in given})
        if len(stars) == 1:
            ratings.append(given[0])
        else:
            questions.append(HowManyStars(movie_id, tuple(stars)))
    return ratings, list(dict.fromkeys(questions))


def evident(topics: list[Topic], films: Films) -> list[Topic]:
    """Those that are plainly talk of films, even unasked: "Anora 5/5", but not "rush hour was awful"."""

    def is_evident(topic: Topic) -> bool:
        title, match = topic.title, films.match(topic.title.text)
        is_scored = title.scored or any(verdict.kind is Kind.SCORE for verdict in topic.verdicts)
        has_other_meaning = is_plain_talk(title.text) or is_everyday(title.text) or is_name(title.text)
        is_set_off = films.is_marked(title.text) or not has_other_meaning
        if is_sure(replace(title, scored=is_scored), films):
            return is_scored or is_set_off or title.of_films
        return is_set_off and not match.series and (is_scored or (title.of_films and match.fit >= Fit.RESPELT))

    return list(filter(is_evident, topics))


def unrated_in(clauses: list[Clause], answered: Sequence[Rating | Question], films: Films) -> tuple[int, ...]:
    """The films that are named and would otherwise be missing from the reply."""
    shown = {getattr(each, name, None) for each in answered for name in ("movie_id", "sequel_id")}
    shown.update(movie_id for each in answered if isinstance(each, WhichFilm) for movie_id in each.candidates)
    titles: list[str] = []
    for clause in clauses if answered else ():
        if clause.title and is_sure(clause.title, films):
            titles.append(clause.title.text)
        elif not clause.understood or (clause.title and not clause.verdict):
            titles += titles_in(clause.text, films)
    named = (films.match(title).movie_id for title in titles if not (is_plain_talk(title) and " " not in title))
    return tuple(movie_id for movie_id in dict.fromkeys(named) if movie_id is not None and movie_id not in shown)


def _outcome(topic: Topic, films: Films, counts_in_tens: bool) -> Rating | Question | None:
    # A number beats a feeling.
    verdicts = [verdict for verdict in topic.verdicts if verdict.kind is not Kind.FEELING] or topic.verdicts
    if not (verdicts := verdicts or ([topic.pictured] if topic.pictured else [])):
        return None
    verdict, stars = verdicts[0], verdicts[0].stars
    # A score in a later clause vouches for the title too.
    title = replace(topic.title, scored=topic.title.scored or any(given.kind is Kind.SCORE for given in verdicts))
    match, trust = films.match(title.text), trust_in(title, films)
    if trust is not Trust.SURE or match.movie_id is None or topic.film_in_doubt:
        return _film_question(title.text, stars, films) if stars and trust is not Trust.NONE else None

    likely = sorted({given.stars for given in verdicts if given.stars})
    in_doubt = topic.stars_in_doubt or (topic.feeling_in_doubt and verdict.kind is not Kind.SCORE)
    if stars is None or in_doubt or _are_unclear(verdicts, topic.verdicts):
        return HowManyStars(match.movie_id, tuple(likely))
    if verdict.kind is Kind.BARE_NUMBER and counts_in_tens and not verdict.out_of_ten:
        # "Heat 8, Cars 4"
        if_out_of_ten = max(round(stars) / 2, MIN_STARS)
        return HowManyStars(match.movie_id, (if_out_of_ten, stars))
    return Rating(match.movie_id, stars, match.others)


def _are_unclear(counted: list[Verdict], said: list[Verdict]) -> bool:
    first = counted[0]
    if first.kind is Kind.FEELING:
        return not agree([verdict.stars for verdict in counted])  # "Great, amazing" agree well enough.
    # A number that may be a count needs the feelings on its side: not "hated Jaws, 4".
    is_contradicted = first.may_be_a_count and any(abs((each.stars or 0) - (first.stars or 0)) > 1 for each in said)
    is_average = first.kind is Kind.BARE_NUMBER and first.may_be_an_average
    return is_contradicted or is_average or len({verdict.stars for verdict in counted if verdict.stars}) > 1


def _film_question(title: str, stars: float, films: Films) -> WhichFilm | UnknownFilm | Series:
    match = films.match(title)
    if match.series:
        return Series(match.series, stars, match.others)
    candidates = [match.movie_id, *(match.others if match.fit else ())]
    if candidates == [None] and (inner_title := title_in(title, films)):
        candidates = [films.match(inner_title).movie_id]
    movie_ids = tuple(movie_id for movie_id in candidates if movie_id is not None)
    return WhichFilm(split_typed(title), stars, movie_ids) if movie_ids else UnknownFilm(split_typed(title), stars)


def _sequel_question(topic: Topic, films: Films, is_alone: bool) -> SequelOrStars | HowManyStars | None:
    """The question about "Rocky 4", where the only number may be part of the title."""
    text, title = topic.clause.text, topic.title.text
    series, _, number = text[text.rfind(title) :].rpartition(" ")
    score = SCORE.fullmatch(number) if number.isdigit() else None
    stars = verdict_of(score).stars if score else None
    was_read_as_stars = title == series and len(topic.verdicts) == 1
    was_read_as_title = title == f"{series} {number}" and not topic.verdicts
    if stars is None or not (was_read_as_stars or was_read_as_title):
        return None
    first_id = films.match(series).movie_id
    if first_id is None or trust_in(replace(topic.title, text=series), films) is Trust.NONE:
        return None
    sequel = films.match(f"{series} {number}")
    if sequel.movie_id not in (None, first_id) and sequel.fit >= Fit.MAIN_TITLE:
        # "Saw Rocky 4" only names a film.
        return None if Role.WATCHED in topic.clause.roles else SequelOrStars(sequel.movie_id, first_id, stars)
    if number == "1":
        return HowManyStars(first_id, (stars,)) if films.index.has_title(f"{series} 2") else None
    return SequelOrStars(None, first_id, stars) if _sequel_may_exist(series, int(number), films, is_alone) else None


def _sequel_may_exist(series: str, number: int, films: Films, is_alone: bool) -> bool:
    """The catalogue may end before that film of a series, or have it under another name: "Shrek 4"."""

    def has_instalment(instalment: int, least_fame: float = 0) -> bool:
        match = films.match(f"{series} {instalment}")
        return match.fit >= Fit.MAIN_TITLE and match.fame >= least_fame

    if number == 2:
        return is_alone  # Any film may get a sequel, but in a list of ratings a 2 is one of them.
    return has_instalment(number - 1) or (is_alone and number == 4 and has_instalment(2, HEARD_OF))
