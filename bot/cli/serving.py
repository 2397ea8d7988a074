"""`usher run` and `usher demo`."""

from typing import Annotated

import typer

from engine.errors import UsherError


def run() -> None:
    """Connect to Discord, with DISCORD_TOKEN from the environment or .env."""
    from bot.core.settings import load_settings

    settings = load_settings()
    if settings.token is None:
        raise UsherError(
            "No DISCORD_TOKEN. Copy it from the Bot page at https://discord.com/developers/applications into .env."
        )
    from bot.cli.connecting import serve

    serve(settings, settings.token.get_secret_value())


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The local port. By default, any free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Try the real bot in a browser page, with sample members. It needs no token and leaves your data alone."""
    from bot.core.runtime import run_until_stopped
    from bot.core.settings import load_settings
    from bot.demo.session import run_demo

    run_until_stopped(run_demo(load_settings().data_dir, port, browser))
