"""Replies that save nothing: why not, and what to do instead."""

from bot.cogs.film import film_card
from bot.cogs.picks import open_picks
from bot.cogs.rate import rate_this
from bot.cogs.start import rate_a_few_button
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import Press, action
from bot.ui.card import Card, Style, button
from bot.ui.film_controls import Status
from bot.ui.rating import outcome, save, star_card
from data.store import changes
from engine.conversation.meanings import NothingSaved, Reason

_EXAMPLES = ("I give Heat 4/5", "loved Fargo, hated Twilight", "something like Alien", "a 90s comedy", "undo")
_WHY = {
    Reason.NOT_SEEN: "You have not seen {film}, so I saved nothing.",
    Reason.WANTS_TO_SEE: "You have yet to see {film}, so I saved nothing.",
    Reason.SOMEONE_ELSE: "That sounds like someone else's view of {film}, so I saved nothing.",
    Reason.QUESTION: "That sounds like a question about {film}, so I saved nothing.",
    Reason.HYPOTHETICAL: "That does not sound like your verdict on {film}, so I saved nothing.",
    Reason.COMPARISON: "A comparison does not tell me the stars, so I saved nothing.",
    Reason.ABOUT_THE_BOT: "Noted! I only keep ratings of films, so I saved nothing.",
    Reason.GREETING: "Hello! Tell me what you made of a film, or ask for one.",
    Reason.NO_STARS: "I could not tell what you made of {film}, so I saved nothing.",
    Reason.NO_FILM: "Which film was that? I saved nothing, so tell me both at once.",
    Reason.UNCLEAR: "I found no rating or request in that, so I saved nothing.",
}
_UNSEEN = (Reason.NOT_SEEN, Reason.WANTS_TO_SEE)


def how_to_talk(visit: Visit, opening: str = "Tell me what you made of a film, or ask for one.") -> Card:
    return (
        Card()
        .text(opening, "-# Try:", *(f"-# `{example}`" for example in _EXAMPLES), "-# `/help` lists the commands.")
        .buttons(rate_a_few_button(), button("My picks", open_picks.id(visit.member_id), Style.primary))
    )


async def why_nothing(visit: Visit, nothing: NothingSaved) -> Card:
    if nothing.movie_id is None:
        why = _WHY[Reason.UNCLEAR if nothing.reason is Reason.QUESTION else nothing.reason]
        return how_to_talk(visit, why.format(film="that film"))
    me, film = visit.member_id, await visit.library.film(nothing.movie_id, visit.member_id)
    why = _WHY[nothing.reason]
    named = why.format(film=text.name(film)) if "{film}" in why else f"{why}\n{text.name(film)}"
    return Card(named).buttons(
        button("Save to watchlist", save_named.id(me, film.movie_id), Style.primary)
        if nothing.reason in _UNSEEN
        else button("Rate it", rate_named.id(me, film.movie_id), Style.primary),
        button("Would I enjoy it?", show_named.id(me, film.movie_id)),
    )


@action("private")
async def rate_named(press: Press, film_id: int) -> Card:
    return await star_card(press, film_id, lambda stars: rate_this.id(press.member_id, film_id, stars, "button"))


@action("private")
async def save_named(press: Press, film_id: int) -> Card:
    change = await save(press, film_id, changes.marking("saved"))
    return await film_card(press, film_id, Status(await outcome(press, change.steps[0])))


@action("private")
async def show_named(press: Press, film_id: int) -> Card:
    return await film_card(press, film_id, Status())
