"""The words on a group's card.

The whole channel reads it. So it draws only on members who share here or pressed Join, puts stars to a name only for
the latter, and never says whose ratings, marks or veto are behind a film being there or missing.
"""

from bot.nights.gathering import Gathering
from bot.ui import reasons, text
from bot.ui.filters import filters_in_words
from data.nights.group import GroupOptions, GroupPick
from engine.picks import NO_FILTERS, Film
from engine.recommender import Recommender

WHAT_JOINING_SHOWS = (
    "this channel sees your name, your predicted stars for these picks, and your stars for the film after the night."
)
_ENJOYED_STARS = 3.5
_NAME_LENGTH = 16  # eight names under each of five picks must fit in one message


def who(gathering: Gathering) -> str:
    if gathering.is_large:
        return f"For {len(gathering.names)} members. Each has one veto, and a film stays until a third have seen it."
    if names := [text.member(name, _NAME_LENGTH) for name in gathering.names.values()]:
        return f"For {text.listed(names)}"
    return "Nobody is in yet: press **Join** to make these picks yours."


def terms(chosen: GroupOptions, model: Recommender) -> str:
    words = text.dotted(
        filters_in_words(chosen.filters, model, chosen.depth),
        "from your watchlists" if chosen.watchlists else "",
        "rewatches allowed" if chosen.rewatches else "",
    )
    return f"-# {words}" if words else ""


def welcome(chosen: GroupOptions) -> str:
    """For a member who has just pressed Join."""
    unseen = "Your other ratings and your marks shape the picks, but are not shown."
    watchlist = " Any film on your watchlist may be among the picks." if chosen.watchlists else ""
    return f"**You are in.** While you are, {WHAT_JOINING_SHOWS} {unseen}{watchlist}"


def why_empty(chosen: GroupOptions) -> str:
    problem = "No film on your watchlists fits." if chosen.watchlists else "No film fits."
    ways_out = {
        "save more films": chosen.watchlists,
        "use fewer filters": chosen.filters != NO_FILTERS,
        "allow rewatches": not chosen.rewatches,
    }
    advice = text.listed([way for way, applies in ways_out.items() if applies], "or")
    return f"{problem} You could {advice}." if advice else problem


def pick_lines(film: Film, pick: GroupPick, gathering: Gathering) -> list[str]:
    named = [] if gathering.is_large else [member for member in gathering.joined if member in pick.stars]
    each = (f"{text.member(gathering.names[member], _NAME_LENGTH)} {pick.stars[member]:.1f}" for member in named)
    facts = reasons.facts(film)
    return [
        text.name(film),
        _why(pick) if pick.stars else reasons.others_gave(film),
        text.dotted(f"{text.predicted(pick.mean_stars)} on average" if pick.mean_stars else "", *each),
        facts and f"-# {facts}",
    ]


def _why(pick: GroupPick) -> str:
    raters = len(pick.stars)
    fans = sum(round(stars, 1) >= _ENJOYED_STARS for stars in pick.stars.values())
    if raters == 1:
        fit = "A good match" if fans else "The nearest match"
    elif fans == raters:
        fit = f"Suits everyone: none under {min(pick.stars.values()):.1f}"
    else:
        fit = f"Suits {fans} of {raters}" if fans else "The nearest to common ground"
    # "Your taste" would speak for those whom the film does not suit.
    if pick.liked_genres and fans == raters:
        return f"{fit}. Fits your taste for {text.plain(', '.join(pick.liked_genres[:3]), 60)}"
    return fit
