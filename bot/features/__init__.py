"""One module or folder for each feature, with its commands, buttons and jobs. A new cog needs a line here."""

from bot.core.cog import Cog
from bot.features.chat.cog import Chat
from bot.features.compare import Compare
from bot.features.diary import Diary
from bot.features.discover import Discover
from bot.features.groups import Group
from bot.features.help import Help
from bot.features.imports.files import Importing
from bot.features.imports.letterboxd import Letterboxd
from bot.features.maintenance import Health, Maintenance
from bot.features.nights.club.cog import FilmClub
from bot.features.nights.cog import MovieNight, NightTimer
from bot.features.privacy import Privacy, Retention
from bot.features.ratings import Ratings
from bot.features.server_settings import ServerSetup
from bot.features.stats import Stats
from bot.features.watchlist import Watchlist
from bot.ui.actions import Dispatcher

COGS: tuple[type[Cog], ...] = (
    Dispatcher,
    Chat,
    Discover,
    Ratings,
    Diary,
    Stats,
    Watchlist,
    Group,
    MovieNight,
    FilmClub,
    NightTimer,
    Compare,
    Importing,
    Letterboxd,
    Privacy,
    Retention,
    ServerSetup,
    Help,
    Maintenance,
    Health,
)
