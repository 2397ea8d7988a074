"""Registering the slash commands, but only when they differ from Discord's: it limits how often that may happen."""

from typing import Any

from discord.ext import commands

# What we set, and what Discord means when it leaves the field out. It adds others, such as ids and versions.
_FIELDS: dict[str, Any] = {
    "type": 1,
    "name": "",
    "description": "",
    "options": [],
    "choices": [],
    "value": None,
    "required": False,
    "autocomplete": False,
    "min_value": None,
    "max_value": None,
    "min_length": None,
    "max_length": None,
    "channel_types": [],
    "nsfw": False,
    "default_member_permissions": None,
    "contexts": [],
    "integration_types": [],
}


async def sync_if_changed(bot: commands.Bot) -> None:
    assert bot.application_id is not None, "known once logged in"
    _match_install_settings(bot)
    ours = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    theirs = await bot.http.get_global_commands(bot.application_id)
    if not same_commands(ours, [dict(command) for command in theirs]):
        await bot.tree.sync()


def _match_install_settings(bot: commands.Bot) -> None:
    """Commands may only offer installs that the application has on, and an operator can turn user installs off."""
    application = bot.application
    if application and application.guild_integration_config and not application.user_integration_config:
        bot.tree.allowed_installs.user = False
        bot.tree.allowed_contexts.private_channel = False


def same_commands(ours: list[dict[str, Any]], theirs: list[dict[str, Any]]) -> bool:
    def by_name(payloads: list[dict[str, Any]]) -> dict[tuple[int, str], dict[str, Any]]:
        return {(command["type"], command["name"]): command for command in map(_essentials, payloads)}

    return by_name(ours) == by_name(theirs)


def _essentials(payload: dict[str, Any]) -> dict[str, Any]:
    kept = {name: default if payload.get(name) is None else payload[name] for name, default in _FIELDS.items()}
    return kept | {
        "options": [_essentials(option) for option in kept["options"]],
        "choices": [_essentials(choice) for choice in kept["choices"]],
        # Sent as a number, and returned as a string.
        "default_member_permissions": str(kept["default_member_permissions"]),
        **{name: sorted(kept[name]) for name in ("channel_types", "contexts", "integration_types")},
    }
