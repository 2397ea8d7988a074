"""The `usher` command. Each verb imports what it needs when it runs, which keeps `--help` instant."""

import sys

import typer

from bot.cli import importing, lists, models, operating, quality, serving
from engine.errors import UsherError

app = typer.Typer(
    name="usher",
    help="Usher, the Discord bot that recommends films.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, and one may be the token
)

for verb in (
    serving.demo,
    serving.run,
    models.train,
    lists.popular,
    lists.like,
    lists.recommend,
    quality.evaluate,
    operating.status,
    operating.backup,
    operating.restore,
):
    app.command()(verb)
app.command("import")(importing.import_file)


def main() -> None:
    try:
        app()
    except (UsherError, OSError) as error:
        sys.exit(f"usher: {error}")
