"""A film's facts and a pick's reason, in words."""

from collections.abc import Collection, Iterable, Mapping

from bot.ui import text
from engine.picks import ANONYMOUS_MINIMUM, Film, Pick
from engine.recommender import Recommender

_NAMED_FILMS = 2
_NAMED_TRAITS = 3
_LEAST_STARS_FOR_A_REASON = 3.0
_VERBS = ((4.5, "loved"), (3.5, "liked"), (_LEAST_STARS_FOR_A_REASON, "didn't mind"))
_REPUTATIONS = (
    (3.5, "Well liked by viewers today"),
    (2.75, "Viewers today find it middling"),
    (0, "Not much liked by viewers today"),
)


def facts(film: Film, asked_genres: Collection[str] = ()) -> str:
    genres = sorted(film.genres, key=lambda genre: genre not in asked_genres)[:3]
    return text.dotted(text.plain(", ".join(genres), 60), text.runtime(film.minutes))


def director(film: Film) -> str:
    return text.plain(text.listed(film.directors[:2]), 50)


def pitch(film: Film) -> str:
    return text.plain(film.pitch)


def guide_credit(films: Iterable[Film]) -> str:
    """For a card that shows pitches."""
    return "-# Pitches are model-written." if any(film.pitch for film in films) else ""


def reception(film: Film) -> str:
    """How others rated it, where enough did for the figure to give nobody away."""
    if film.mean_stars is None or film.votes < ANONYMOUS_MINIMUM:
        return ""
    return f"{film.mean_stars:.1f} from {text.count(film.votes, 'rating')}"


def reason(
    pick: Pick, films: Mapping[int, Film], ratings: Mapping[int, float], model: Recommender | None = None
) -> str:
    """Why this is for the member. `films` must hold the pick and the films behind it.

    Where nothing of the member's explains it, `model` says how the film is thought of.
    """
    # The member may have changed a rating since the pick was made.
    behind = [film_id for film_id in pick.because if ratings.get(film_id, 0) >= _LEAST_STARS_FOR_A_REASON]
    if behind := behind[:_NAMED_FILMS]:
        weakest = min(ratings[film_id] for film_id in behind)
        verb = next(verb for least, verb in _VERBS if weakest >= least)
        titles = text.listed([text.plain(films[film_id].title, 60) for film_id in behind])
        return text.dotted(f"Because you {verb} {titles}", _shared(pick))
    if pick.shares:
        return f"Fits your taste for {_shared(pick)}"
    film = films[pick.movie_id]
    if film.pitch and model and film.movie_id in model:
        return next(words for least, words in _REPUTATIONS if model.typical_stars(film.movie_id) >= least)
    return others_gave(film) or "Judged by its genres and year"


def others_gave(film: Film) -> str:
    figures = reception(film)
    return f"Others gave it {figures}" if figures else ""


def likeness(pick: Pick) -> str:
    return f"In common: {_shared(pick)}" if pick.shares else ""


def _shared(pick: Pick) -> str:
    return text.plain(", ".join(pick.shares[:_NAMED_TRAITS]), 100)
