"""Time zones, as people name them."""

import functools
import re
from zoneinfo import available_timezones

from anyascii import anyascii

from engine.errors import UsherError

# Someone who says "EST" in July means New York's clock, so these lead to zones that follow summer time.
# Abbreviations that mean several things, such as IST, are left out.
_NICKNAMES = {
    "America/New_York": "et, est, edt, eastern, washington, boston",
    "America/Chicago": "ct, cst, cdt, central",
    "America/Denver": "mt, mst, mdt, mountain",
    "America/Los_Angeles": "pt, pst, pdt, pacific, san francisco, seattle",
    "Europe/London": "uk, bst",
    "Europe/Berlin": "cet, cest",
    "Europe/Athens": "eet, eest",
    "Asia/Kolkata": "india, delhi, mumbai",
    "Asia/Shanghai": "china, beijing",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest, aedt",
    "Pacific/Auckland": "nzst, nzdt, wellington",
    "UTC": "utc, gmt",
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::00)?")


def find_zone(typed: str) -> str:
    """The IANA name for a zone's own name, its city, a common abbreviation, or whole hours from UTC."""
    key = _key(typed)
    if offset := _OFFSET.fullmatch(key):
        key = f"etc/gmt{'-' if offset[1] == '+' else '+'}{int(offset[2])}"  # these names count westwards
    if zone := _zones().get(key):
        return zone
    raise UsherError(
        f"I do not know the time zone “{typed}”. Try the largest city on your clock, such as London or New York."
    )


def suggest_zones(typed: str) -> list[str]:
    key = _key(typed)
    if not key:
        return list(_NICKNAMES)
    names = sorted((name for name in _zones() if key in name), key=lambda name: (not name.startswith(key), len(name)))
    return list(dict.fromkeys(_zones()[name] for name in names))


def zone_label(zone: str) -> str:
    if offset := re.fullmatch(r"Etc/GMT([+-])(\d+)", zone):
        return f"UTC{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return zone.replace("_", " ")


def _key(name: str) -> str:
    return " ".join(anyascii(name).lower().replace("_", " ").split()).removesuffix(" time")


@functools.cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return {
        **{_key(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc/")},
        **{_key(name): name for name in names},
        **{nickname: zone for zone, nicknames in _NICKNAMES.items() for nickname in nicknames.split(", ")},
    }
