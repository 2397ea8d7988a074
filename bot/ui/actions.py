"""Buttons, menus and forms that keep working after a restart.

A control's id names an action, the member it is meant for and the action's arguments: `undo:1234:[56,78]`.
"""

import inspect
import json
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from datetime import date
from types import GenericAlias
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import discord
from pydantic import TypeAdapter

from bot.core.cog import Cog
from bot.core.context import Context
from bot.ui.card import Card
from bot.ui.errors import report
from bot.ui.replies import Interaction, Placement, context_of, deliver
from data.store.panels import ExpiredError
from engine.errors import UsherError

ANYONE = 0
"""In place of a member's id: the control is for whoever presses it."""

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class ComponentContext(Context):
    """The context of a used button, menu or form."""

    interaction: Interaction
    values: list[str]
    """What was chosen in a menu, or typed into a form's fields."""

    @property
    def fields(self) -> dict[str, str]:
        """What was typed into a form, by each field's `custom_id`."""
        return {
            part["custom_id"]: part["value"] for part in _parts(dict(self.interaction.data or {})) if "value" in part
        }

    def chosen(self, kind: type[T] | Any) -> T:
        """A menu's value, checked against the type that its options have."""
        if not self.values:
            raise ExpiredError
        return self.all_chosen(kind)[0]

    def all_chosen(self, kind: type[T] | Any) -> list[T]:
        try:
            return list(map(TypeAdapter[T](kind).validate_python, self.values))
        except ValueError:
            raise ExpiredError from None


class Action(Generic[P]):
    """A handler that a control can name. With no placement it returns a form to open, not a card."""

    def __init__(
        self, handler: Callable[Concatenate[ComponentContext, P], Awaitable[Any]], placement: Placement | None
    ) -> None:
        self.handler, self.placement, self.name = handler, placement, handler.__name__
        self._signature = inspect.signature(handler, eval_str=True)
        types = tuple(parameter.annotation for parameter in self._signature.parameters.values())[1:]
        as_tuple: Any = GenericAlias(tuple, types)
        self._arguments = TypeAdapter[tuple[Any, ...]](as_tuple)
        if _ACTIONS.setdefault(self.name, self) is not self:
            raise ValueError(f"Two actions are named {self.name}")

    def id(self, member_id: int, /, *args: P.args, **kwargs: P.kwargs) -> str:
        """The id for a control that calls the handler with these arguments when this member uses it."""
        bound = self._signature.bind(None, *args, **kwargs)
        bound.apply_defaults()
        return f"{self.name}:{member_id}:{json.dumps(bound.args[1:], separators=(',', ':'), default=date.isoformat)}"

    def parse(self, arguments: str) -> tuple[Any, ...]:
        given = json.loads(arguments, parse_int=_storable)
        if isinstance(given, list):
            # A control that was posted before the handler gained a parameter gets its default.
            later = list(self._signature.parameters.values())[1 + len(given) :]
            given += [parameter.default for parameter in later if parameter.default is not parameter.empty]
        return self._arguments.validate_python(given)


def _storable(digits: str) -> int:
    if abs(number := int(digits)) >= 2**63:
        raise ValueError("No id is that large")
    return number


_ACTIONS: dict[str, Action[...]] = {}


def action(placement: Placement) -> Callable[[Callable[Concatenate[ComponentContext, P], Awaitable[Card]]], Action[P]]:
    """Register a handler under its own name. Controls already in Discord hold that name, so keep it stable."""
    return lambda handler: Action(handler, placement)


def opens_form(handler: Callable[Concatenate[ComponentContext, P], Awaitable[discord.ui.Modal]]) -> Action[P]:
    return Action(handler, None)


def action_named(name: str) -> Action[...]:
    """For a button that leads into a feature which the card's own module may not import."""
    return _ACTIONS[name]


def form(title: str, action_id: str, *fields: tuple[str, discord.ui.TextInput[Any]]) -> discord.ui.Modal:
    """A pop-up of labelled fields. Its action finds what was typed in `ComponentContext.values`."""
    modal = discord.ui.Modal(title=title, custom_id=action_id)
    for label, field in fields:
        modal.add_item(discord.ui.Label(text=label, component=field))
    modal.stop()
    return modal


class Dispatcher(Cog):
    """Sends every used control to its action, and every failed command to the error handler."""

    async def cog_load(self) -> None:
        self.bot.tree.error(report)

    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await _dispatch(interaction)


async def _dispatch(interaction: Interaction) -> None:
    """Run the action behind a used control, and answer whatever happens."""
    data: dict[str, Any] = dict(interaction.data or {})
    try:
        chosen, arguments = _decode(data["custom_id"], interaction.user.id)
        base = context_of(interaction, chosen.placement or "private")
        ctx = ComponentContext(**vars(base), interaction=interaction, values=list(_values(data)))
        if chosen.placement is None:
            await interaction.response.send_modal(await chosen.handler(ctx, *arguments))
        else:
            await deliver(interaction, lambda: chosen.handler(ctx, *arguments), chosen.placement)
    except Exception as error:
        await report(interaction, error)


async def follow(ctx: ComponentContext, action_id: str) -> Card:
    """The card that a button with this id would give the member."""
    chosen, arguments = _decode(action_id, ctx.member_id)
    card: Card = await chosen.handler(ctx, *arguments)
    return card


def _decode(custom_id: str, member_id: int) -> tuple[Action[...], tuple[Any, ...]]:
    try:
        name, owner, arguments = custom_id.split(":", 2)
        chosen = _ACTIONS[name]
        if int(owner) not in (ANYONE, member_id):
            raise UsherError("Those buttons are someone else's. Run the command yourself to get your own.")
        return chosen, chosen.parse(arguments)
    except (KeyError, ValueError):
        raise ExpiredError from None


def _values(data: dict[str, Any]) -> Iterator[str]:
    for part in _parts(data):
        yield from part.get("values", ())
        if "value" in part:
            yield part["value"]


def _parts(data: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield data
    for child in (*data.get("components", ()), *([data["component"]] if "component" in data else ())):
        yield from _parts(child)
