"""A member who tries every control that a reply offers, and every control that those lead to."""

from simcord.components import walk_components

from tests.bot.limits import BUTTON, STRING_SELECT

# What would take the other controls away is tried last.
_ENDS_THINGS = ("undo", "delete", "cancel", "close", "leave", "withdraw")


def _action(part):
    return part["custom_id"].partition(":")[0]


async def wander(card, typed, tried):
    """Forms get `typed` in their empty text fields. `tried` names the actions to skip, and gains those used."""
    controls = [p for p in card.parts if p["type"] in (BUTTON, STRING_SELECT) and "custom_id" in p]
    stored = card.person.club.env.backend.get_message(card.channel_id, card.id)
    drawn = stored.components
    for control in sorted(controls, key=lambda part: any(word in _action(part) for word in _ENDS_THINGS)):
        if _action(control) in tried or control.get("disabled"):
            continue
        tried.add(_action(control))
        stored.components = drawn  # as on a second device, which still shows the earlier card
        await wander(await _use(card, control, typed), typed, tried)


async def _use(card, control, typed):
    if control["type"] == STRING_SELECT:
        result = await card.actor.select(
            card.message, [control["options"][-1]["value"]], custom_id=control["custom_id"]
        )
    else:
        result = await card.actor.click(card.message, custom_id=control["custom_id"])
    if result.modal:
        fields = (part for part in walk_components(result.modal["components"]) if "style" in part)
        values = {f["custom_id"]: f.get("value") or typed[: f.get("max_length")] for f in fields if f["required"]}
        result = await card.actor.submit_modal(result, values)
    return card.person.seeing(result)
