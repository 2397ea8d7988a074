"""`usher run` and `usher demo`."""

from contextlib import ExitStack
from tempfile import TemporaryDirectory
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
    from bot.core.settings import Settings, load_settings
    from bot.core.trainer import start_training
    from data.store.urls import file_url

    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory(prefix="usher-demo-", ignore_cleanup_errors=True))
        # The demo's model is kept, apart from the real one, so that only the first demo waits for it.
        data_dir, url = load_settings().data_dir / "demo", file_url(f"{scratch}/demo.db")
        settings, training = Settings(data_dir=data_dir, database_url=url, message_content=True, guide=True), None
        if not data_dir.exists():  # It is built while the bot's libraries load.
            training = stack.enter_context(start_training(settings, "no-download", in_background=False))
            stack.callback(training.terminate)
        from bot.demo.session import run_demo

        run_until_stopped(run_demo(settings, training, port, browser))
