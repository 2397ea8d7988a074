"""The button that tells a newcomer how to bring their ratings."""

from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Button, Card, button, link


def import_button() -> Button:
    return button("Import my ratings", how_to_import.id(ANYONE))


@action("private")
async def how_to_import(press: Press) -> Card:
    return Card(
        "### Bring your ratings\nDownload your export, then run `/import` with the file, or send it to me in a DM.",
        "**Letterboxd:** Settings → Data → Export your data. Send the zip as it is.\n"
        "**IMDb:** Your Ratings → Export.\n"
        "**Others:** exports from Trakt, TMDB, MovieLens and Criticker, or any table of Title, Year and Rating.",
    ).buttons(
        link("Letterboxd", "https://letterboxd.com/settings/data/"), link("IMDb", "https://www.imdb.com/list/ratings/")
    )
