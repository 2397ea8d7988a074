"""The one reply to a message with ratings: what was saved, what is in doubt, and every way to put it right."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import discord

from bot.core.context import Context
from bot.features.chat.lookups import Titles, films_to_offer, look_up_button, titles_on
from bot.features.chat.requests import show_button
from bot.screens.film_controls import Stars, add_star_buttons, with_training_notice
from bot.screens.rating import took_back
from bot.screens.title_search import (
    MAX_CANDIDATES,
    add_form,
    alternatives,
    film_buttons,
    film_in_form,
    find_film,
    is_a_series,
    title_form,
    trouble_with,
)
from bot.ui import text
from bot.ui.actions import ComponentContext, action, opens_form
from bot.ui.card import Button, Card, button
from bot.ui.posters import credit, details_of, poster
from data.members.messages import Line, ParsedMessage, State
from data.store import panels
from data.store.database import Connection
from data.store.panels import ExpiredError
from engine.picks import Film
from engine.titles.typed import split_typed

Fix = Literal["film", "stars"]

_PAGE_SIZE = 15
_MOST_LOOK_UPS = 5
_MOST_QUOTED = 15
_QUESTIONS: tuple[State, ...] = ("which film", "sequel or stars", "how many stars")


@dataclass(frozen=True)
class Receipt:
    """Draws a parsed message. It repeats only what the member wrote, so it is safe in a channel."""

    ctx: Context
    panel_id: int
    parsed: ParsedMessage
    titles: Titles
    status: str = ""
    page: int = 0
    films: Mapping[int, Film] = field(default_factory=dict)

    async def card(self, *, choosing: Fix | None = None, asking: int | None = None) -> Card:
        """Asks which line needs a fix, or else about a line: by default the first that is in doubt."""
        questions, rated = self.parsed.having(*_QUESTIONS), self.parsed.having("rated")
        rated |= self.parsed.having("named")
        if asking not in questions and asking not in rated:
            asking = next(iter(questions), None)
        drawn = await self._with_films(asking)
        card = await drawn._summary()
        if choosing:
            drawn._ask_which_line(card, choosing)
        elif asking is not None and asking in rated:
            drawn._ask_stars(card, asking)
            card.buttons(button("Back", self._page_id(self.page)))
        else:
            drawn._add_unrated(card)
            card.buttons(*drawn._controls())
            if asking is not None:
                drawn._ask(card, asking, waiting=len(questions) - 1)
        drawn._add_look_ups(card)
        return card

    async def _with_films(self, asking: int | None) -> Self:
        lines = [*self._on_page().values(), *self._unrated().values()]
        if asking is not None:
            lines.append(self.parsed.lines[asking])
        film_ids = {film_id for line in lines for film_id in (line.film_id, *line.others) if film_id}
        return replace(self, films=await self.ctx.film_service.films(film_ids))

    async def _summary(self) -> Card:
        # One film gets its poster, which shows a wrong one at a glance.
        shown = list(self._on_page().values())
        details = await details_of(self.ctx, shown[0].film_id) if len(shown) == 1 else None
        return Card().text(self.status, *self._rated(), credit(self.ctx, details), beside=poster(self.ctx, details))

    def _on_page(self) -> dict[int, Line]:
        return dict(list(self.parsed.having("rated").items())[self.page * _PAGE_SIZE :][:_PAGE_SIZE])

    def _unrated(self) -> dict[int, Line]:
        return dict(list(self.parsed.having("named").items())[:_MOST_QUOTED])

    def _add_unrated(self, card: Card) -> None:
        """Every film or series that the message names is in the reply."""
        lines = self._unrated()
        card.text(*dict.fromkeys(is_a_series(line.series) for line in lines.values() if line.series))
        if films := {index: self.films[line.film_id] for index, line in lines.items() if line.film_id}:
            rest = len(self.parsed.having("named")) - len(lines)
            names = [*map(text.title, films.values()), *([text.count(rest, "other")] if rest else [])]
            card.text(f"I saved no rating for {text.listed(names, 'or')}.")
            for index, film in list(films.items())[:1]:
                card.buttons(button(f"Rate {text.label(film, 60)}", self._fix_id(index, "stars")))

    def _rated(self) -> list[str]:
        total = len(self.parsed.having("rated"))
        lines = [
            f"{text.name(self.films[line.film_id])} {text.stars(line.stars)}"
            + (f" · was {text.stars(line.replaced)}" if self.ctx.private and line.replaced else "")
            + (f" · in your diary for {text.day(line.watched_on)}" if line.watched_on else "")
            for line in self._on_page().values()
        ]
        if total <= 1:
            return [f"Rated {line}" for line in lines]
        first = self.page * _PAGE_SIZE
        shown = f"{first + 1}–{first + len(lines)}" if total > _PAGE_SIZE else ""
        return [text.dotted(f"Rated {total} films", shown), *lines]

    def _ask_which_line(self, card: Card, fix: Fix) -> None:
        shown = self._on_page()
        labels = text.labels([self.films[line.film_id] for line in shown.values()], 40)
        choices = (button(label, self._fix_id(index, fix)) for index, label in zip(shown, labels, strict=True))
        card.text("Which one is the wrong film?" if fix == "film" else "Change the stars of which one?")
        card.buttons(*choices, button("Back", self._page_id(self.page)))

    def _ask(self, card: Card, index: int, waiting: int) -> None:
        """`waiting` is how many questions come after this one."""
        footnote = text.dotted("-# Not saved yet", f"{waiting} more to ask about" if waiting else "")
        skip = button("Skip", drop_line.id(self.ctx.member_id, self.panel_id, index))
        state = self.parsed.lines[index].state
        if state == "how many stars":
            self._ask_stars(card, index, footnote)
            card.buttons(skip)
        else:
            question, choices = self._which_film(index) if state == "which film" else self._sequel_or_stars(index)
            card.text(question, footnote).buttons(*choices, skip)

    def _ask_stars(self, card: Card, index: int, footnote: str = "") -> None:
        line = self.parsed.lines[index]
        card.text(f"How many stars for {text.name(self.films[line.film_id])}?", footnote)
        add_star_buttons(card, lambda stars: self._settle_id(index, line.film_id, stars), line.stars, *line.likely)

    def _which_film(self, index: int) -> tuple[str, list[Button]]:
        line = self.parsed.lines[index]
        stars, films = text.stars(line.stars), [self.films[film_id] for film_id in line.others]
        question = f"Which film gets {stars}?"
        if line.series:
            question = f"{is_a_series(line.series)} Does a film of that name get {stars}?"
        elif index in self.titles and not line.rejected:
            question = f"Which film do you mean by “{text.plain(self.titles[index], 60)}”, with {stars}?"
        choices = film_buttons(films, lambda film_id: self._settle_id(index, film_id, line.stars))
        retype = button("Type it again", retype_line.id(self.ctx.member_id, self.panel_id, index))
        return "\n".join((question, *map(text.name, films))), [*choices, retype]

    def _sequel_or_stars(self, index: int) -> tuple[str, list[Button]]:
        line = self.parsed.lines[index]
        stars, film = text.stars(line.stars), self.films[line.film_id]
        as_stars = button(f"{stars} for {text.label(film, 60)}", self._settle_id(index, line.film_id, line.stars))
        if not line.others:
            return f"A sequel, or {stars} for {text.name(film)}?", [as_stars]
        sequel = self.films[line.others[0]]
        as_sequel = button(text.label(sequel), mean_sequel.id(self.ctx.member_id, self.panel_id, index))
        return f"{text.name(sequel)}, or {stars} for {text.name(film)}?", [as_sequel, as_stars]

    def _add_look_ups(self, card: Card) -> None:
        if unknown := self.parsed.having("unknown film"):
            quoted = [f"“{text.plain(self.titles[index], 40)}”" for index in unknown if index in self.titles]
            quoted = quoted[:_MOST_QUOTED]
            rest = [text.count(len(unknown) - len(quoted), "other title")] if len(unknown) > len(quoted) else []
            card.text(f"I did not find {text.listed([*quoted, *rest], 'or')} in my catalogue, so that is not saved.")
        doubtful = self.parsed.having("unknown film", *_QUESTIONS)
        offers = [offer for index in doubtful if index in self.titles for offer in self._look_ups(index)]
        card.buttons(*offers[:_MOST_LOOK_UPS])

    def _look_ups(self, index: int) -> Iterator[Button]:
        """Their labels carry the title from one drawing to the next, so that nothing has to store it."""
        me, line, typed = self.ctx.member_id, self.parsed.lines[index], self.titles[index]
        if line.film_id:  # a sequel that the catalogue lacks, and has no stars for yet
            yield look_up_button(self.ctx, index, typed, "film")
            return
        may_look_up = not (self.ctx.settings.offline or line.looked_up)
        if may_look_up:
            yield button(f"Look it up: {typed}", look_up_line.id(me, index, self.panel_id))
        if line.rejected or not may_look_up:
            yield button(f"Add it: {typed}", add_line.id(me, index, self.panel_id))

    def _controls(self) -> list[Button | None]:
        me, rated = self.ctx.member_id, self.parsed.having("rated")
        if not rated:
            return [show_button(self.ctx, self.panel_id, self.parsed.wish)] if self.parsed.wish else []

        def fixing(fix: Fix) -> str:
            only = len(rated) == 1
            return self._fix_id(next(iter(rated)), fix) if only else choose_line.id(me, self.panel_id, fix, self.page)

        return [
            button("Undo", undo_reading.id(me, self.panel_id)),
            button("Wrong film", fixing("film")),
            button("Change stars", fixing("stars")),
            show_button(self.ctx, self.panel_id, self.parsed.wish),
            button("Back", self._page_id(self.page - 1)) if self.page else None,
            button("Next", self._page_id(self.page + 1)) if len(rated) > (self.page + 1) * _PAGE_SIZE else None,
        ]

    def _fix_id(self, index: int, fix: Fix) -> str:
        return (doubt_line if fix == "film" else restar_line).id(self.ctx.member_id, self.panel_id, index)

    def _settle_id(self, index: int, film_id: int, stars: float) -> str:
        return settle_line.id(self.ctx.member_id, self.panel_id, index, film_id, stars)

    def _page_id(self, page: int) -> str:
        return turn_receipt.id(self.ctx.member_id, self.panel_id, page)


async def open_receipt(ctx: Context, parsed: ParsedMessage, titles: Titles) -> Card:
    """Save the message's ratings, and say so."""
    for line in parsed.lines:
        line.others = await films_to_offer(ctx, line.others)
    rated = list(parsed.having("rated").values())
    async with ctx.store.writing() as db:
        if rated:
            await parsed.save(db, ctx.member_id, rated)
        panel_id = await panels.create(db, ctx.member_id, parsed)
    card = await Receipt(ctx, panel_id, parsed, titles).card()
    return await with_training_notice(ctx, card) if rated else card


@asynccontextmanager
async def _editing(ctx: ComponentContext, panel_id: int) -> AsyncIterator[tuple[Connection, ParsedMessage]]:
    """The parsed message and the ratings behind it change in one commit."""
    async with ctx.store.writing() as db:
        parsed = await panels.read(db, ctx.member_id, panel_id, ParsedMessage)
        yield db, parsed
        await panels.update(db, ctx.member_id, panel_id, parsed)


async def _receipt(ctx: ComponentContext, panel_id: int, *, status: str = "", page: int = 0, line: int = 0) -> Receipt:
    """At `page`, or at the page that shows `line`."""
    parsed = await ctx.panel(panel_id, ParsedMessage)
    rated = parsed.having("rated")
    page = max(page, sum(index < line for index in rated) // _PAGE_SIZE)
    if not status and len(parsed.having("dropped")) == len(parsed.lines):
        status = "Nothing is saved."
    last_page = max(len(rated) - 1, 0) // _PAGE_SIZE
    return Receipt(ctx, panel_id, parsed, titles_on(ctx), status, min(page, last_page))


@action("update")
async def turn_receipt(ctx: ComponentContext, panel_id: int, page: int) -> Card:
    return await (await _receipt(ctx, panel_id, page=page)).card()


@action("update")
async def choose_line(ctx: ComponentContext, panel_id: int, fix: Fix, page: int) -> Card:
    return await (await _receipt(ctx, panel_id, page=page)).card(choosing=fix)


@action("update")
async def restar_line(ctx: ComponentContext, panel_id: int, index: int) -> Card:
    return await (await _receipt(ctx, panel_id, line=index)).card(asking=index)


@action("update")
async def settle_line(ctx: ComponentContext, panel_id: int, index: int, film_id: int, stars: Stars) -> Card:
    film = await ctx.film_service.film(film_id, ctx.member_id)
    async with _editing(ctx, panel_id) as (db, parsed):
        await parsed.settle(db, ctx.member_id, index, film.movie_id, stars)
    return await with_training_notice(ctx, await (await _receipt(ctx, panel_id, line=index)).card())


@action("update")
async def doubt_line(ctx: ComponentContext, panel_id: int, index: int) -> Card:
    # Taken back at once: a member who walks away now must not be left with a rating that they said was wrong.
    line = (await ctx.panel(panel_id, ParsedMessage)).line(index)
    if line.state != "rated":
        return await (await _receipt(ctx, panel_id, line=index)).card(asking=index)
    wrong, rejected = await ctx.film_service.film(line.film_id, ctx.member_id), (*line.rejected, line.film_id)
    others = [other for other in await alternatives(ctx, wrong, line.others) if other not in rejected]
    offered = await films_to_offer(ctx, tuple(others))
    async with _editing(ctx, panel_id) as (db, parsed):
        line = parsed.line(index)
        was_taken = await parsed.take_back(db, ctx.member_id, line)
        line.state, line.film_id, line.others, line.rejected, line.looked_up = "which film", 0, offered, rejected, False
    receipt = await _receipt(ctx, panel_id, status=took_back(wrong, was_taken), line=index)
    return await replace(receipt, titles={**receipt.titles, index: wrong.title}).card(asking=index)


@action("update")
async def mean_sequel(ctx: ComponentContext, panel_id: int, index: int) -> Card:
    async with _editing(ctx, panel_id) as (_, parsed):
        if (line := parsed.line(index)).state == "sequel or stars" and line.others:
            parsed.lines[index] = Line(state="how many stars", film_id=line.others[0], others=(line.film_id,))
    return await (await _receipt(ctx, panel_id)).card()


@action("update")
async def drop_line(ctx: ComponentContext, panel_id: int, index: int) -> Card:
    async with _editing(ctx, panel_id) as (db, parsed):
        await parsed.take_back(db, ctx.member_id, parsed.line(index))
    return await (await _receipt(ctx, panel_id)).card()


@action("update")
async def undo_reading(ctx: ComponentContext, panel_id: int) -> Card:
    async with _editing(ctx, panel_id) as (db, parsed):
        restored = await parsed.undo(db, ctx.member_id)
    return await (await _receipt(ctx, panel_id, status=f"Undone: {await _in_words(ctx, restored)}.")).card()


async def _in_words(ctx: Context, film_ids: list[int]) -> str:
    if len(film_ids) > MAX_CANDIDATES:
        return text.count(len(film_ids), "rating")
    return text.listed([text.name(film) for film in (await ctx.film_service.films(film_ids)).values()])


@opens_form
async def retype_line(ctx: ComponentContext, panel_id: int, index: int) -> discord.ui.Modal:
    return title_form(line_retyped.id(ctx.member_id, panel_id, index))


@action("update")
async def line_retyped(ctx: ComponentContext, panel_id: int, index: int) -> Card:
    return await _find_for_line(ctx, panel_id, index, ctx.chosen(str))


@action("update")
async def look_up_line(ctx: ComponentContext, index: int, panel_id: int) -> Card:
    return await _find_for_line(ctx, panel_id, index, _title_on(ctx, index))


async def _find_for_line(ctx: ComponentContext, panel_id: int, index: int, typed: str) -> Card:
    match = await find_film(ctx, typed, (await ctx.panel(panel_id, ParsedMessage)).line(index).rejected)
    others = await films_to_offer(ctx, match.others)
    async with _editing(ctx, panel_id) as (db, parsed):
        line = _open_line(parsed, index)
        line.others, line.looked_up, line.series = others, True, match.series
        if match.movie_id is not None:
            await parsed.settle(db, ctx.member_id, index, match.movie_id, line.stars)
        elif others:
            line.state = "which film"
    receipt = await _receipt(ctx, panel_id, line=index)
    if match.movie_id is not None:
        return await with_training_notice(ctx, await receipt.card())
    status = trouble_with(match) + ("" if others else f"I could not find “{text.plain(typed)}”.")
    return await replace(receipt, status=status, titles={**receipt.titles, index: typed}).card(asking=index)


@opens_form
async def add_line(ctx: ComponentContext, index: int, panel_id: int) -> discord.ui.Modal:
    typed = split_typed(_title_on(ctx, index))
    return add_form(line_added.id(ctx.member_id, panel_id, index), typed.title, typed.year)


@action("update")
async def line_added(ctx: ComponentContext, panel_id: int, index: int) -> Card:
    typed, line = split_typed(_title_on(ctx, index)), _open_line(await ctx.panel(panel_id, ParsedMessage), index)
    film_id, note = await film_in_form(ctx, typed.imdb_id, typed.tmdb_id, line.rejected)
    card: Card = await settle_line.handler(ctx, panel_id, index, film_id, line.stars)
    return card.note(note)


def _title_on(ctx: ComponentContext, index: int) -> str:
    if not (typed := titles_on(ctx).get(index)):
        raise ExpiredError
    return typed


def _open_line(parsed: ParsedMessage, index: int) -> Line:
    """A line that has stars and waits for its film. A form can outlast that."""
    if index not in parsed.having("which film", "unknown film"):
        raise ExpiredError
    return parsed.lines[index]
