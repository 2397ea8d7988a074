"""A night as the channel sees it: its own message, and each announcement. Votes appear only as counts."""

from collections.abc import Mapping, Sequence

from bot.core.context import Context
from bot.features.nights.ballot import ask_nomination, cast_vote, sign_up
from bot.features.nights.managing import ask_new_times, ask_to_cancel, close_vote, finish_night
from bot.features.nights.times import timestamp
from bot.features.nights.verdict import verdict_card
from bot.ui import reasons, text
from bot.ui.actions import ANYONE
from bot.ui.card import Button, Card, Style, button
from data.nights.schedule import AWAITING_FILM
from data.nights.voting import leaders
from data.store import nights
from data.store.nights import Candidate, Decider, Night
from engine.picks import Film

_TIE_BREAKS: dict[Decider | None, str] = {
    "taste": "I broke it by predicted enjoyment, counting only members who share their ratings here.",
    "reception": "I had no shared ratings to go by, so I broke it by how viewers at large rate them.",
}
_HOW_TO_VOTE = "Back as many as you like. Only counts are shown, but I mention voters in the reminder."
_NO_VOTES = "Nobody voted, so no film was chosen."


async def night_card(ctx: Context, night: Night) -> Card:
    """The ballot, and later what came of it."""
    ballot, films = await _ballot(ctx, night)
    async with ctx.store.reading() as db:
        coming = len(await nights.guests(db, night.id))
    credit = text.dotted(f"Started by <@{night.organiser_id}>" if night.organiser_id else "", f"{coming} coming")
    if night.stage == "voting":
        card = _vote_card(night, ballot, films).text(f"-# {_HOW_TO_VOTE}", f"-# {credit}")
    elif night.stage == "cancelled":
        card = Card("### Movie night is off")
    elif night.film_id is None:
        card = Card(f"### Movie night\n{_NO_VOTES}")
    else:
        card = Card().text(f"### Movie night: {text.plain(text.label(films[night.film_id]))}", *_times(night))
        winner_first = sorted(ballot, key=lambda candidate: (candidate.film_id != night.film_id, -candidate.votes))
        card.text(
            *(f"-# {text.count(each.votes, 'vote')} · {text.title(films[each.film_id])}" for each in winner_first)
        )
        card.text(f"-# {credit}")
    return card.buttons(*_controls(night))


def _vote_card(night: Night, ballot: Sequence[Candidate], films: Mapping[int, Film]) -> Card:
    card = Card().text("### Movie night: vote", *_times(night), "" if ballot else "Nominate a film to begin.")
    for candidate in ballot:
        film, vote = films[candidate.film_id], cast_vote.id(ANYONE, night.id, candidate.film_id)
        details = text.dotted(text.count(candidate.votes, "vote"), reasons.facts(film))
        card.text(text.name(film), f"-# {details}", beside=button("Vote", vote, Style.primary))
    return card


async def news_card(ctx: Context, night: Night, guests: Sequence[int]) -> Card:
    """What `night.news` has to say. It mentions `guests`."""
    mentions = " ".join(f"<@{member_id}>" for member_id in guests)
    ballot, films = await _ballot(ctx, night)
    title = text.plain(text.label(films[night.film_id])) if night.film_id else ""
    if night.news == "ratings":
        return await verdict_card(ctx, night, mentions)
    if night.news == "cancelled":
        lines = ["### Movie night is called off", title and f"We will not be watching {title}."]
    elif night.news == "moved":
        lines = ["### Movie night has new times", title, *_times(night)]
    elif night.news == "reminder":
        lines = [f"### Reminder: {title}", *_times(night)]
    elif title:
        lines = [f"### We are watching {title}", _result(night, ballot, films), *_times(night)]
    else:
        lines = ["### The vote has closed", _NO_VOTES]
    return Card().text(*lines).text(mentions).buttons(*(_controls(night) if night.stage != "voting" else ()))


async def _ballot(ctx: Context, night: Night) -> tuple[list[Candidate], dict[int, Film]]:
    async with ctx.store.reading() as db:
        ballot = await nights.ballot(db, night.id)
    return ballot, await ctx.film_service.films([candidate.film_id for candidate in ballot])


def _result(night: Night, ballot: Sequence[Candidate], films: Mapping[int, Film]) -> str:
    votes = text.count(max(candidate.votes for candidate in ballot), "vote")
    if night.decided_by == "votes":
        return f"It won with {votes}."
    tied = text.listed([text.plain(films[film_id].title, 50) for film_id in leaders(ballot)])
    return f"**A tie:** {tied} had {votes} each. {_TIE_BREAKS[night.decided_by]}"


def _times(night: Night) -> list[str]:
    verb = "Watched" if night.stage == "watched" else "Starts"
    return [
        f"{verb} {timestamp(night.starts_at)}" if night.starts_at else "Starts as soon as the vote closes",
        f"Vote closes {timestamp(night.closes_at)}" if night.stage == "voting" else "",
    ]


def _controls(night: Night) -> list[Button]:
    join = button("Count me in", sign_up.id(ANYONE, night.id), Style.success)
    changes = [button("Move", ask_new_times.id(ANYONE, night.id)), button("Cancel", ask_to_cancel.id(ANYONE, night.id))]
    if night.stage == "voting":
        nominate, close = ask_nomination.id(ANYONE, night.id), close_vote.id(ANYONE, night.id)
        return [button("Nominate", nominate), join, button("Close vote", close), *changes]
    if night.stage in AWAITING_FILM:
        return [join, button("We've watched it", finish_night.id(ANYONE, night.id)), *changes]
    return [button("Vote again", ask_new_times.id(ANYONE, night.id))] if night.stage == "unvoted" else []
