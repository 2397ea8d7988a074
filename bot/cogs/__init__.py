"""One cog for each feature. A new one needs a line here."""

from bot.cog import Cog
from bot.cogs.compare import Compare
from bot.cogs.export import Export
from bot.cogs.film import FilmDetails
from bot.cogs.forgetting import Forgetting
from bot.cogs.group import Group
from bot.cogs.health import Health
from bot.cogs.help import Help
from bot.cogs.importing import Importing
from bot.cogs.letterboxd import Letterboxd
from bot.cogs.night import MovieNight
from bot.cogs.night_timer import NightTimer
from bot.cogs.picks import Picks
from bot.cogs.popular import Popular
from bot.cogs.privacy import Privacy
from bot.cogs.rate import Rate
from bot.cogs.ratings import Ratings
from bot.cogs.settings import ServerSetup
from bot.cogs.start import Start
from bot.cogs.talk import Talk
from bot.cogs.upkeep import Upkeep
from bot.cogs.watchlist import Watchlist

COGS: tuple[type[Cog], ...] = (
    Start,
    Rate,
    Talk,
    Picks,
    Popular,
    FilmDetails,
    Ratings,
    Watchlist,
    Group,
    MovieNight,
    NightTimer,
    Compare,
    Importing,
    Letterboxd,
    Export,
    Privacy,
    Forgetting,
    ServerSetup,
    Help,
    Upkeep,
    Health,
)
