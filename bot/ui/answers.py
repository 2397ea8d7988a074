"""The line above a film's card that answers what was asked of it, and a link for what Usher cannot know."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from urllib.parse import urlencode

from bot.ui import text
from bot.ui.card import Button, link
from bot.ui.requests import CHECK_FIRST, MY_PICK
from data.guide.reading import read_descriptors
from engine.picks import Film
from engine.recommender import Recommender
from engine.requests import facts, ranking
from engine.requests.reading import Asked
from engine.requests.request import FOR_CHILDREN, Request
from engine.search.lexicon import WORDS, language_name

_MOST_FILMS = 3
_LONGEST_SERIES = 12
_CANNOT = {
    "stream": "I cannot play films or see what is on streaming services, but JustWatch can tell you where it is.",
    "cinemas": "I cannot see cinema listings or release dates, or book tickets.",
    "release": "I cannot see release dates, and know no films that are still to come. This is the nearest I have.",
    "trailer": "I cannot play trailers, but this searches YouTube for it.",
    "trivia": "I do not know that. This is what I do know, without spoilers.",
    "score": "I have no figures from Rotten Tomatoes, IMDb or other sites. This is what I do know.",
}
_STANDS_ALONE = "I cannot say how much one relies on another, though most sequels can be followed alone. "
_FRIGHTENING = ("scary", "creepy", "disturbing", "unsettling", "harrowing", "raunchy", "drugs")
_OF_A_TASTE = ("mood", "tone", "pace", "form", "kind", "theme")
_descriptors = cache(read_descriptors)


def in_short(model: Recommender, asked: Asked, film: Film, named: Sequence[Film]) -> str:
    """`film` is the one on the card, and `named` are all that were asked about."""
    if cannot := _CANNOT.get(asked.fact or ("cinemas" if asked.beyond == "cinemas" else asked.intent)):
        return cannot
    if asked.extreme and facts.most(list(named), asked.extreme) and len(named) > 1:
        return f"This is the {asked.extreme} of them."
    if asked.wants_one:
        return MY_PICK
    if asked.fact in ("series", "needs") and film.movie_id in model:
        series = facts.series_of(model.index, film.movie_id)
        return (_STANDS_ALONE if asked.fact == "needs" and len(series) > 1 else "") + _series(series)
    said = [(each, _from_the_guide(model, asked, each)) for each in named[:_MOST_FILMS] if each.pitch]
    lines = [f"{text.name(each)}: {answer}" if len(said) > 1 else answer for each, answer in said if answer]
    is_grave = any(topic.label in WORDS["distressing"] for topic in asked.request.wanted)
    return "\n".join([*lines, *[f"I cannot be sure. {CHECK_FIRST}"] * is_grave])


def taste_in_words(liked: Sequence[Film]) -> str:
    """The genres and traits that recur in the films that a member likes."""
    traits = Counter(tag for film in liked for tag in film.tags if _descriptors().get(tag) in _OF_A_TASTE)
    genres = Counter(genre.lower() for film in liked for genre in film.genres)
    shared = [name for counts in (genres, traits) for name, count in counts.most_common(3) if count > 1]
    return f"What recurs in the films that you like: {text.plain(text.listed(shared))}." if shared else ""


def where_to_look(asked: Asked, film: Film) -> Button | None:
    title = film.title[:50]
    if asked.fact == "trailer":
        return link(
            "Search YouTube", f"https://www.youtube.com/results?{urlencode({'search_query': f'{title} trailer'})}"
        )
    search = f"https://www.justwatch.com/us/search?{urlencode({'q': title})}"
    return link("Search JustWatch", search) if asked.intent == "stream" or asked.beyond == "cinemas" else None


def _series(films: Sequence[Film]) -> str:
    if len(films) < 2:
        return "I know of no sequel or prequel to it."
    names = [text.plain(text.label(film, 60)) for film in films[:_LONGEST_SERIES]]
    rest = [f"{len(films) - len(names)} more"] * (len(films) > len(names))
    return f"The series, in order of release: {text.listed([*names, *rest])}."


def _from_the_guide(model: Recommender, asked: Asked, film: Film) -> str:
    """For "is it gory?" and "is it for kids?", which a film's card answers only among much else."""
    said, verdict, answers = asked.request, "", []
    if asked.fact == "language" and (languages := list(filter(None, map(language_name, film.languages)))):
        return f"It is in {text.listed(languages)}."
    if asked.fact == "awards":
        awards = [tag for tag in film.tags if _descriptors().get(tag) == "award"]
        answers.append(f"lists it as {text.listed(awards)}" if awards else "lists no major award for it")
    elif film.age and (said.age or asked.fact == "age"):
        warnings = [tag for tag in film.tags if _descriptors().get(tag) == "warning" or tag in _FRIGHTENING]
        answers += [f"puts it at age {film.age} and up", *[f"notes: {', '.join(warnings)}"] * bool(warnings)]
        if said.age and asked.fact != "age":
            verdict = (
                f"It should suit age {said.age}. " if film.age <= said.age else f"Probably not at age {said.age}. "
            )
    else:
        for topic in said.wanted[:2]:
            if topic.kind in ("mood", "subject", "genre") and topic.label not in FOR_CHILDREN:
                found = ranking.reasons(model.index, Request(wanted=(topic,)), film.movie_id)
                label = model.index.search.label(topic)
                answers.append(f"lists it as {text.listed(found)}" if found else f"does not list it as {label}")
    return (
        f"{verdict}My model-written guide {text.plain(text.listed(list(dict.fromkeys(answers))))}." if answers else ""
    )
