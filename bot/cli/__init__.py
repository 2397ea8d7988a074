"""The `usher` command. Each verb imports what it needs when it runs, which keeps `--help` instant."""

import gc
import io
import sys
from typing import Annotated

import typer

from bot.cli import evaluation, importing, lists, models, operating, serving
from engine.errors import UsherError

app = typer.Typer(
    name="usher",
    help="Usher, the Discord bot that recommends films.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["--help", "-h"]},
    pretty_exceptions_enable=False,  # they print local variables, and one may be the token
)

for verb in (
    serving.demo,
    serving.run,
    models.train,
    lists.ask,
    lists.popular,
    lists.like,
    lists.recommend,
    evaluation.evaluate,
    operating.status,
    operating.backup,
    operating.restore,
    operating.init,
):
    app.command()(verb)
app.command("import")(importing.import_file)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"Usher {version('usher')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ★, nor most alphabets
    try:
        app()
    except UsherError as error:
        sys.exit(f"usher: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"usher: {place}{error.strerror or error}.")
    finally:
        gc.freeze()  # or Python spends half a second searching for garbage on its way out
