"""`usher run` and `usher demo`."""

from typing import Annotated

import typer

from engine.errors import UsherError


def run() -> None:
    """Connect to Discord, with DISCORD_TOKEN from the environment or .env."""
    from bot.settings import load_settings

    settings = load_settings()
    if settings.token is None:
        raise UsherError(
            "No DISCORD_TOKEN. Copy it from the Bot page at https://discord.com/developers/applications into .env."
        )
    from bot.connecting import serve

    serve(settings, settings.token.get_secret_value())


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The local port. By default, any free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Try the real bot in a browser page, with sample members. It needs no token and leaves your data alone."""
    from bot.demo.session import run_demo
    from bot.settings import load_settings
    from bot.stopping import run_until_stopped

    run_until_stopped(run_demo(load_settings().data_dir, port, browser))
