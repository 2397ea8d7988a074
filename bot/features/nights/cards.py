"""A night as the channel sees it: its own message, and each announcement. Votes appear only as counts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.attendance import answer_buttons, predictions_button
from bot.features.nights.ballot import LISTED_TITLE_LENGTH, cast_vote, film_menu, vote_from_menu
from bot.features.nights.channel import ballot_link
from bot.features.nights.club.role import notify_button
from bot.features.nights.managing import ask_new_times, ask_to_cancel, close_vote, finish_night
from bot.features.nights.nominating import ask_nomination
from bot.features.nights.times import timestamp
from bot.features.nights.turns import open_shortlist
from bot.features.nights.verdict import verdict_card
from bot.ui import reasons, text
from bot.ui.actions import ANYONE
from bot.ui.card import Button, Card, Style, button, link
from bot.ui.options import filters_in_words
from data.nights import voting
from data.nights.schedule import AWAITING_FILM
from data.nights.voting import Count
from data.store import clubs, nights
from data.store.nights import Announcement, Answer, Candidate, Decider, Method, Night
from engine.picks import Film

MOST_WITH_BUTTONS = 9
"""A longer ballot gets a menu, as a message has room for only 40 parts."""
_RUNNERS_UP_SHOWN = 10
_TIE_BREAKS: dict[Decider | None, str] = {
    "taste": "I broke it by predicted enjoyment, counting only members who share their ratings here.",
    "reception": "I had no shared ratings to go by, so I broke it by how viewers at large rate them.",
}
_HEADINGS: dict[Method, str] = {"vote": "vote", "ranked": "vote by rank", "turns": "taking turns", "usher": "my pick"}
_SECRET = "Only counts are shown, but I mention voters in the reminder."
_HOW: dict[Method, str] = {
    "vote": f"Back as many as you like. {_SECRET}",
    "ranked": f"Rank as many as you like: if your choice drops out, your vote moves to your next. {_SECRET}",
    "turns": "Say whether you are going, so that the shortlist is for you. If no film is chosen in time, I pick.",
    "usher": "Say whether you are going: I pick for those who are, from the queue if it has a film that fits.",
}
_OFF = "This night is off."


@dataclass(frozen=True)
class Showing:
    """What is different about a night's card when it answers one member."""

    through: Callable[[str], str] = str
    """Changes the id of each control that alters the card's counts."""
    note: str = ""
    extra: Button | None = None


IN_CHANNEL = Showing()


@dataclass(frozen=True)
class _Facts:
    night: Night
    ballot: list[Candidate]
    films: dict[int, Film]
    count: Count
    answers: Counter[Answer]
    picker_id: int | None
    sheet_names: dict[int, str]
    is_sealed: bool

    @property
    def title(self) -> str:
        return text.plain(text.label(self.films[self.night.film_id])) if self.night.film_id else ""

    def nominator(self, film_id: int) -> str:
        member_id = next((each.nominated_by for each in self.ballot if each.film_id == film_id), None)
        name = self.night.picker_name if film_id == self.night.film_id else self.sheet_names.get(film_id)
        return f"<@{member_id}>" if member_id else text.member(name or "", 16)

    def standing(self, candidate: Candidate) -> str:
        return text.dotted(self.tally(candidate), self.nominator(candidate.film_id) or "my pick")

    def tally(self, candidate: Candidate) -> str:
        return text.count(candidate.votes, "first choice" if self.night.method == "ranked" else "vote")


async def _facts(ctx: Context, night: Night) -> _Facts:
    async with ctx.store.reading() as db:
        ballot, count = await nights.ballot(db, night.id), await voting.count(db, night)
        answers, picker_id = Counter((await nights.answers(db, night.id)).values()), await nights.picker(db, night.id)
        waiting, is_sealed = await clubs.queue(db, night.guild_id, utcnow()), bool(await nights.sealed(db, night.id))
    films = await ctx.film_service.films([each.film_id for each in ballot] + ([night.film_id] if night.film_id else []))
    names = {entry.film_id: entry.member_name for entry in waiting if entry.member_name}
    return _Facts(night, ballot, films, count, answers, picker_id, names, is_sealed)


async def night_card(ctx: Context, night: Night, showing: Showing = IN_CHANNEL) -> Card:
    """The ballot, and later what came of it."""
    facts = await _facts(ctx, night)
    words: dict[Answer, str] = {"going": "going", "maybe": "maybe", "cant": "can't"}
    answers = (
        f"{facts.answers[each]} {word}" for each, word in words.items() if facts.answers[each] or each == "going"
    )
    credit = text.dotted(
        f"Started by <@{night.organiser_id}>" if night.organiser_id and not night.club_date else "", *answers
    )
    if night.stage == "voting":
        card = _choosing_card(ctx, facts, showing, f"-# {credit}")
    elif night.stage == "cancelled":
        card = Card("### Movie night is off")
    elif night.film_id is None:
        card = Card(f"### Movie night\n{_no_film(night)}")
    else:
        card = Card().text(f"### Movie night: {facts.title}", *_times(night), showing.note)
        ranked = sorted(
            facts.ballot if night.has_ballot else (), key=lambda each: (each.film_id != night.film_id, -each.votes)
        )
        card.text(
            *(
                f"-# {facts.tally(each)} · {text.title(facts.films[each.film_id])}"
                for each in ranked[:_RUNNERS_UP_SHOWN]
            )
        )
        is_sealed = facts.is_sealed and night.stage in AWAITING_FILM
        card.text(f"-# {credit}", "-# 🔒 My predictions are sealed until you rate it." if is_sealed else "")
    return _with_controls(card, facts, showing)


def _choosing_card(ctx: Context, facts: _Facts, showing: Showing, credit: str) -> Card:
    night, ballot = facts.night, facts.ballot
    limits = filters_in_words(replace(night.filters, about=""), ctx.film_service.model)
    source = text.dotted("Picks from the group in this channel" if night.group_id else "", limits)
    card = Card().text(
        f"### Movie night: {_HEADINGS[night.method]}",
        f"**Theme:** {text.plain(night.filters.about, 100)}" if night.filters.about else "",
        _whose_turn(facts) if night.method == "turns" else "",
        *_times(night),
        source and f"-# {source}",
        "Nominate a film to begin." if night.has_ballot and not ballot else "",
        showing.note,
    )
    if night.method == "vote" and len(ballot) <= MOST_WITH_BUTTONS:
        for each in ballot:
            film, vote = facts.films[each.film_id], showing.through(cast_vote.id(ANYONE, night.id, each.film_id))
            details = text.dotted(facts.standing(each), reasons.facts(film))
            card.text(text.name(film), f"-# {details}", beside=button("Vote", vote, Style.primary))
    elif night.has_ballot and ballot:
        films = {each.film_id: facts.films[each.film_id] for each in ballot}
        card.text(
            *(f"{text.name(films[each.film_id], LISTED_TITLE_LENGTH)}\n-# {facts.standing(each)}" for each in ballot)
        )
        prompt = "Vote for…" if night.method == "vote" else "Rank them, your favourite first…"
        menu_id = showing.through(vote_from_menu.id(ANYONE, night.id))
        card.menu(film_menu(prompt, menu_id, films, several=night.method == "vote"))
    return card.text(f"-# {_HOW[night.method]}", credit)


def _whose_turn(facts: _Facts) -> str:
    return (
        f"It is <@{facts.picker_id}>'s turn to choose." if facts.picker_id else "It is nobody's turn, so I will pick."
    )


async def news_card(ctx: Context, night: Night, news: Announcement) -> Card:
    """Drawn from the night as it stands, so that an earlier announcement can be brought up to date."""
    if news == "ratings":
        return await verdict_card(ctx, night)
    if news == "opened" or (news == "reopened" and night.stage == "voting"):
        return await night_card(ctx, night)
    facts = await _facts(ctx, night)
    if news == "cancelled":
        return Card().text("### Movie night is called off", facts.title and f"We will not be watching {facts.title}.")
    if news == "result" and not facts.title:
        card = unvoted_card(night)
        return _with_controls(card, facts) if night.stage == "unvoted" else card
    is_choosing = night.stage == "voting"
    lines = {
        "reopened": ["### The vote was held again"],
        "turn": ["### A turn to choose", _whose_turn(facts) if is_choosing and night.method == "turns" else ""],
        "nudge": ["### Last call", _nudge(facts) if is_choosing else ""],
        "moved": ["### Movie night has new times", facts.title],
        "reminder": [f"### Reminder: {facts.title}"],
        "result": [f"### We are watching {facts.title}", _result(facts) if facts.title else ""],
    }[news]
    card = Card().text(*lines, *([_OFF] if night.stage in ("cancelled", "unvoted") else _times(night)))
    if is_choosing:
        jump = link("Open the ballot", ballot_link(night)) if night.has_ballot and night.ballot_message_id else None
        return card.buttons(jump, _choose_button(facts), *answer_buttons(night))
    return _with_controls(card, facts) if news in ("result", "moved", "reminder") and night.film_id else card


def unvoted_card(night: Night) -> Card:
    return Card().text("### The vote has closed", _no_film(night))


def _nudge(facts: _Facts) -> str:
    if facts.night.has_ballot:
        return "There is still time to vote, and to say whether you are going."
    return _whose_turn(facts) if facts.night.method == "turns" else "Say whether you are going, so that I pick for you."


def _no_film(night: Night) -> str:
    return "Nobody voted, so no film was chosen." if night.has_ballot else "I found no film that fits."


def _result(facts: _Facts) -> str:
    night, count = facts.night, facts.count
    nominator, votes = facts.nominator(night.film_id or 0), text.count(count.votes, "vote")
    credit = f" Nominated by {nominator}." if nominator else ""
    if night.decided_by == "picker":
        return f"Chosen by {nominator}." if nominator else ""
    if night.decided_by == "usher":
        return f"{'No choice came in time, so ' if facts.picker_id else ''}I picked it for the club.{credit}"
    if night.decided_by == "votes":
        return f"It won with {votes}{f' after {count.rounds} rounds of counting' if count.rounds > 1 else ''}.{credit}"
    tied = text.listed([text.plain(facts.films[film_id].title, LISTED_TITLE_LENGTH) for film_id in count.leaders])
    return f"**A tie:** {tied} had {votes} each. {_TIE_BREAKS[night.decided_by]}{credit}"


def _times(night: Night) -> list[str]:
    verb = "Watched" if night.stage == "watched" else "Starts"
    closing = "Vote closes" if night.has_ballot else "Chosen by"
    return [
        f"{verb} {timestamp(night.starts_at)}" if night.starts_at else "Starts as soon as the vote closes",
        f"{closing} {timestamp(night.closes_at)}" if night.stage == "voting" else "",
    ]


def _choose_button(facts: _Facts) -> Button | None:
    return (
        button("Choose the film", open_shortlist.id(ANYONE, facts.night.id), Style.primary) if facts.picker_id else None
    )


def _with_controls(card: Card, facts: _Facts, showing: Showing = IN_CHANNEL) -> Card:
    """What is for everyone, and below it what is for the organiser."""
    night = facts.night
    if night.stage == "unvoted":
        return card.buttons(button("Vote again", ask_new_times.id(ANYONE, night.id)))
    if night.stage not in ("voting", *AWAITING_FILM):
        return card
    answers = answer_buttons(night)
    for answer in answers:
        answer.custom_id = showing.through(answer.custom_id or "")
    changes = [button("Move", ask_new_times.id(ANYONE, night.id)), button("Cancel", ask_to_cancel.id(ANYONE, night.id))]
    if night.stage != "voting":
        card.buttons(*answers, predictions_button())
        return card.buttons(button("We've watched it", finish_night.id(ANYONE, night.id)), *changes, showing.extra)
    nominate = button("Nominate", ask_nomination.id(ANYONE, night.id))
    last = showing.extra or (notify_button() if night.club_date else None)
    close = button("Close vote" if night.has_ballot else "Pick now", close_vote.id(ANYONE, night.id))
    return card.buttons(_choose_button(facts)).buttons(*answers, nominate, last).buttons(close, *changes)
