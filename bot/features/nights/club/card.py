"""The club's card, which stays in its channel and is kept up to date."""

import calendar
from collections.abc import Sequence
from datetime import date

from discord.utils import format_dt, utcnow

from bot.core.context import Context
from bot.features.nights.attendance import predictions_button
from bot.features.nights.club.role import notify_button
from bot.features.nights.nominating import ANY_NIGHT, ask_nomination
from bot.features.nights.times import timestamp
from bot.ui import text
from bot.ui.actions import ANYONE, action_named
from bot.ui.card import Button, Card, Style, button
from data.nights.club import UNANSWERED_ROUNDS, Meeting, calendar_of, meetings
from data.nights.when import zone_label
from data.store.clubs import Club, Pause
from data.store.nights import Method

METHODS: dict[Method, str] = {
    "vote": "A vote",
    "ranked": "A ranked vote",
    "turns": "Taking turns",
    "usher": "Usher picks",
}
PAUSES: dict[Pause, str] = {
    "asked": "No new round opens until it is resumed.",
    "unanswered": f"Nobody answered the last {UNANSWERED_ROUNDS} rounds, so I will open no more until it is resumed.",
    "shut-out": "I could not post in its channel. Let me view it and send messages there, then resume it.",
}
_DATES_SHOWN = 3


async def club_card(ctx: Context, club: Club) -> Card:
    async with ctx.store.reading() as db:
        coming = await meetings(db, club, utcnow())
    card = Card().text("### Film club", *summary(club)).text(*await outlook(ctx, club, coming))
    card.buttons(
        button("Nominate", ask_nomination.id(ANYONE, ANY_NIGHT), Style.primary),
        button("Queue", action_named("open_queue").id(ANYONE)),
        button("Stats", action_named("open_club_stats").id(ANYONE)),
    )
    return card.buttons(notify_button(), predictions_button(), button("Manage", action_named("manage_club").id(ANYONE)))


def summary(club: Club) -> list[str]:
    rule = calendar_of(club).rule
    return [
        f"**{rule}** ({zone_label(rule.zone)})",
        text.dotted(f"**Choosing:** {METHODS[club.method]}", "a digest on Mondays" if club.digest_at else ""),
        f"**Paused.** {PAUSES[club.paused]}" if club.paused else "",
    ]


async def outlook(ctx: Context, club: Club, coming: Sequence[Meeting]) -> list[str]:
    """The next few nights, and later months' themes. Of a paused club, only a round that is under way."""
    shown = [meeting for meeting in coming if meeting.night or not club.paused][:_DATES_SHOWN]
    plan, first = calendar_of(club), next((meeting for meeting in shown if not meeting.skipped), None)
    lines = []
    for meeting in shown:
        when = (
            f"**Next:** {timestamp(meeting.starts_at)}"
            if meeting is first
            else f"-# {'Then ' if first and meeting.day > first.day else ''}{format_dt(meeting.starts_at, 'D')}"
        )
        state = "skipped" if meeting.skipped else "moved" if meeting.day in plan.moved else ""
        lines.append(text.dotted(when, state, meeting.theme and f"“{text.plain(meeting.theme, 100)}”"))
        if meeting is first:
            lines.append(await _stage(ctx, club, meeting))
    months = (date.fromisoformat(f"{key}-01") for key in sorted(plan.themes) if key.count("-") == 1)
    themes = (
        f"-# {calendar.month_name[month.month]}: “{text.plain(plan.themes[f'{month:%Y-%m}'], 60)}”" for month in months
    )
    return [*lines, *themes]


async def _stage(ctx: Context, club: Club, meeting: Meeting) -> str:
    if (night := meeting.night) is None:
        opens_at = calendar_of(club).round_times(meeting.day)[0]
        return f"The round opens {format_dt(opens_at, 'R') if opens_at > utcnow() else 'now'}."
    if night.film_id is None:
        return f"The film is chosen {format_dt(night.closes_at, 'R')}."
    return text.name((await ctx.film_service.films([night.film_id]))[night.film_id])


def resume_button() -> Button:
    return button("Resume", action_named("resume_club").id(ANYONE), Style.primary)
