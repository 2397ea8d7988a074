"""The fixed phrases of a request: years, runtimes, ages, where the films come from, and what Usher cannot do."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

Shift = Literal["newer", "older", "shorter", "longer"]
Beyond = Literal["streaming", "series", "cinemas", "crew", "roles"]

_SHORT_MINUTES = 100
_LONG_MINUTES = 150
_ABOUT_MINUTES = 10
_RECENT_YEARS = 5
_MODERN_FROM = 2000
_OLD_UNTIL = 1979
_OLD_SCHOOL_UNTIL = 1999
_FIRST_SHORT_DECADE = 1930
"""So "the 30s" are the 1930s, and "the 20s" the 2020s."""

_NUMBERS = dict(
    zip(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split(),  # noqa: SIM905
        range(1, 17),
        strict=True,
    )
) | {"an": 1, "a couple of": 2, "a couple": 2, "couple of": 2, "couple": 2, "few": 4, "twenty": 20, "ninety": 90}
_DECADES = dict(
    zip(
        ["thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties", "noughties"],
        range(1930, 2010, 10),
        strict=True,
    )
)
_AGES = {"toddler": 3, "preschooler": 4, "tween": 11, "preteen": 11, "g rated": 6, "rated g": 6, "pg13": 13, "pg": 9}
_ORDINALS = "first|1st", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th", "sixth|6th", "seventh|7th", "eighth|8th"

_NUMBER = rf"(?:\d{{1,3}}(?:\.\d+)?|{'|'.join(_NUMBERS)})"
_NOT = r"(?:no|not|nothing|none|never|isn'?t|don'?t want|can'?t be)\b[a-z ]{0,20}?"
_YEAR = r"(?:19|20)\d\d"
_PERIOD = rf"(?:(?:the )?(?:(?:early|mid|late)[ -])?(?:(?:19|20|')?\d0'?s|{'|'.join(_DECADES)})|{_YEAR})"
_DURATION = (
    rf"(?:{_NUMBER}(?: and a half)?[ -]?(?:hours?|hrs?|h)(?: and a half|(?: and)? ?\d\d(?: ?m(?:in\w*)?)?)?"
    rf"|half an hour|{_NUMBER}(?:ish)?[ -]?(?:minutes?|mins?|m))"
)
_SPENT = re.compile(
    r"\b(?:(?:been|stuck|breathe|\w{3,}(?<!th)ing)\b[^,.!?]* for|spent|wasted|slept|after|worked|first|last"
    r"|final|opening) (?:like |an? )?$",
    re.I,
)
_SPENT_ON = re.compile(r" (?:ago|late|of|shift|flight|drive|day|layover|delay|meeting)\b", re.I)
"""Time that the asker spends, and no limit: "we've been scrolling for 40 minutes", "a 12 hour shift"."""
CHART = r"(?:done|seen|watched|finished|through) (?:all |most )?(?:of )?(?:the )?(?:imdb|letterboxd)(?:'?s)? top \d+"
_SERVICES = (
    r"netflix|hulu|(?:amazon )?prime(?: video)?|amazon|disney ?(?:\+|plus)|hbo(?: max)?|max|apple ?tv\+?|mubi"
    r"|tubi|peacock|paramount\+?|shudder|youtube|iplayer"
)


@dataclass
class Limits:
    rest: str
    """The message, with blanks where these stood."""
    newest_year: int
    latest_named: int
    fields: dict[str, Any] = field(default_factory=dict)
    """Of a `Request`."""
    shifts: set[Shift] = field(default_factory=set)
    places: list[int] = field(default_factory=list)
    """In the list that was shown, from 0; -1 is the last."""
    beyond: Beyond | None = None
    together: bool = False
    surprise: bool = False
    set_in: list[str] = field(default_factory=list)
    """Decades that the story is set in."""


_Rule = Callable[[Limits, re.Match[str]], str | None]
"""It may return the opening words of its match, if they are still to be read."""
_RULES: list[tuple[re.Pattern[str], _Rule]] = []


def limits_in(text: str, newest_year: int, latest_named: int = 0) -> Limits:
    """`newest_year` is the catalogue's, which is what "new" is measured from. `latest_named` is a film's year."""
    limits = Limits(text, newest_year, latest_named)
    for pattern, rule in _RULES:
        for found in list(pattern.finditer(limits.rest)):
            kept = rule(limits, found) or ""
            limits.rest = limits.rest[: found.start()] + kept.ljust(len(found[0])) + limits.rest[found.end() :]
    return limits


def _rule(pattern: str) -> Callable[[_Rule], _Rule]:
    """Rules are tried in the order in which they stand here, each on what the others left."""

    def added(rule: _Rule) -> _Rule:
        _RULES.append((re.compile(rf"(?<![\w/.])(?:{pattern})(?![\w/])", re.IGNORECASE | re.ASCII), rule))
        return rule

    return added


def _setting(pattern: str, **fields: Any) -> None:
    _rule(pattern)(lambda limits, _: limits.fields.update(fields))


def _number(text: str) -> float:
    return _NUMBERS.get(text.lower()) or float(text)


def _minutes(duration: str) -> int:
    duration = duration.lower()
    if duration == "half an hour" or not (found := re.match(rf"({_NUMBER})(?: and a half|ish)?[ -]?([hm])", duration)):
        return 30
    if found[2] == "m":
        return round(_number(found[1]))
    extra = re.search(r"\d\d", duration[found.end() :])
    return round(60 * _number(found[1])) + 30 * ("half" in duration) + (int(extra[0]) if extra else 0)


def _years(period: str) -> tuple[int, int]:
    period = period.lower()
    digits = re.search(r"(\d+)('?s)?", period)
    if digits and not digits[2]:
        return int(digits[1]), int(digits[1])
    first = int(digits[1]) if digits else _DECADES[re.split("[ -]", period)[-1]]
    if first < 100:
        first += 1900 if 1900 + first >= _FIRST_SHORT_DECADE else 2000
    start, end = next(
        (part for name, part in (("early", (0, 4)), ("mid", (3, 7)), ("late", (5, 9))) if name in period), (0, 9)
    )
    return first + start, first + end


@_rule(
    rf"(?:for |aged? |is |are |she'?s |he'?s |they'?re )?"
    rf"(?P<ages>{_NUMBER}(?:(?:,| and| &| to|-| or) ?(?:an? )?{_NUMBER})*)"
    r"[ -]?(?:(?:years?|yrs?)[ -]olds?|y/?o)"
    r"|(?:aged?|ages(?: (?:run|range|go))?(?: from)?|(?:(?:grand)?(?:kids?|sons?|daughters?|children)|nieces?|nephews?"
    r"|brother|sister|cousin|youngest|eldest|oldest|twins|boys?|girls?|students)(?: is| are|'s|,)?|(?:s?he|who|they|we)"
    r"(?:'?s|'?re| is| are)|i'?m|i am)(?: only| just| all| both| nearly| almost| about)? \(?"
    rf"(?P<listed>(?:\d\d?|(?!one|an)(?:{'|'.join(list(_NUMBERS)[:16])}))(?:(?:,| and| &| to|-) ?{_NUMBER})*)"
    r"(?! ?(?:h\b|hour|hr|min|star|people|of us|movies|films|beers|days|weeks|months|episodes))"
)
def _age(limits: Limits, found: re.Match[str]) -> None:
    ages = [_number(age) for age in re.findall(rf"\b(?!an\b){_NUMBER}\b", found["ages"] or found["listed"], re.I)]
    if ages and (youngest := int(min(ages))) < 18:
        limits.fields["age"] = max(min(youngest, limits.fields.get("age", youngest)), 3)


@_rule(r"year (?P<year>[1-9]|1[0-3])s?|(?P<grade>\d\d?)(?:st|nd|rd|th)[ -]grade(?:rs?)?|grade (?P<g>\d\d?)")
def _school_year(limits: Limits, found: re.Match[str]) -> None:
    age = int(found["year"]) + 4 if found["year"] else int(found["grade"] or found["g"]) + 5
    limits.fields["age"] = min(age, _AGES["pg13"])  # A school shows nothing that is rated higher.


@_rule(rf"(?P<no>{_NOT})(?:r[ -]rated|rated[ -]r|an r\b|18s?\b(?! ?th)|18[ -]rated)")
def _not_for_adults_only(limits: Limits, _: re.Match[str]) -> None:
    limits.fields["age"] = min(limits.fields.get("age", 18), _AGES["pg13"])


_setting(r"for babies|baby stuff|babyish|worth the subtitles|(?<!to )fall asleep(?! to)")  # These ask for nothing.
_setting(rf"in (?:my|our|your|his|her|their) {_PERIOD}")  # An age, and no decade.
# What is only allowed is not required.
_setting(r"(?:can|could|may) be(?: \w+){1,3} (?:too|as well)(?= *(?:[,.!]|$))")
_setting(CHART, depth="hidden-gems")
_setting(r"(?:no|not|nothing) (?:modern|recent)", to_year=_OLD_SCHOOL_UNTIL)


@_rule(r"toddlers?|preschoolers?|tweens?|preteens?|g[ -]rated|rated g|pg[ -]?13|pg")
def _age_by_name(limits: Limits, found: re.Match[str]) -> None:
    name = re.sub(r"[ -](?=13)|s$", "", found[0].lower()).replace("-", " ")
    limits.fields.setdefault("age", _AGES[name])


@_rule(rf"(?:between )?(?P<low>{_DURATION}|\d\d\d?)(?: and | to | ?- ?)(?P<high>{_DURATION})")
def _runtime_between(limits: Limits, found: re.Match[str]) -> None:
    low = int(found["low"]) if found["low"].isdigit() else _minutes(found["low"])
    limits.fields["min_minutes"], limits.fields["max_minutes"] = sorted((low, _minutes(found["high"])))


@_rule(
    rf"(?P<no>{_NOT})?(?:(?P<over>over|above|at least|(?:more|longer) than|>)|(?P<about>about|around|roughly|~)"
    rf"|(?P<under>under|below|within|up to|at most|max|sub|(?:less|shorter) than|<))?[ -]?(?P<length>{_DURATION})"
    r"(?P<plus>\+| plus| or (?:more|longer|over))?(?: long)?(?: (?:or less|or under|or shorter|max|tops))?"
)
def _runtime(limits: Limits, found: re.Match[str]) -> str | None:
    minutes, is_least = _minutes(found["length"]), bool(found["over"] or found["plus"])
    is_bare = found[0].strip(" -") == found["length"]
    if is_bare and (_SPENT.search(limits.rest[: found.start()]) or _SPENT_ON.match(limits.rest, found.end())):
        return None
    if found["no"] and not (is_least or found["under"]) and minutes >= _LONG_MINUTES:
        limits.fields["max_minutes"] = minutes - 4 * _ABOUT_MINUTES  # "Not three hours" is well short of that.
    elif is_least and not found["no"]:
        limits.fields["min_minutes"] = minutes
    elif minutes >= 3 * 60 and not (is_least or found["under"] or found["no"]):
        limits.fields.update(min_minutes=_LONG_MINUTES, max_minutes=minutes + 3 * _ABOUT_MINUTES)
    else:
        limits.fields["max_minutes"] = minutes + _ABOUT_MINUTES * bool(found["about"])
    return found["no"] if found["no"] and " " in found["no"].strip() else None  # "no horror under two hours"


_setting(rf"\({_YEAR}\)")  # It belongs to a title that the catalogue lacks.


@_rule(rf"(?:set|takes place|taking place) (?:in|during) (?P<period>{_PERIOD})")
def _setting_decade(limits: Limits, found: re.Match[str]) -> None:
    limits.set_in.append(f"{_years(found['period'])[0] // 10}0s")


@_rule(rf"(?:between )?(?P<first>{_PERIOD})(?: ?[-/] ?| to | and | or |,? )(?P<last>{_PERIOD})")
def _years_between(limits: Limits, found: re.Match[str]) -> None:
    years = (*_years(found["first"]), *_years(found["last"]))
    limits.fields.update(from_year=min(years), to_year=max(years))


@_rule(
    r"(?<!your )(?<!their )(?P<no>(?:no|not|nothing|none)(?: made| released| from| that'?s)? )?"
    rf"(?:(?P<side>after|since|before|pre|post|until|up to|newer than|older than)[ -])?(?P<period>{_PERIOD})"
    r"(?! (?:financial|crash|crisis|election|olympics|world cup|tsunami))"
    r"(?P<on>\+| on(?:wards?)?(?! \w)| (?:or|and) (?:later|newer|after|up))?(?P<back> or (?:earlier|older|before))?"
)
def _year(limits: Limits, found: re.Match[str]) -> None:
    (first, last), side = _years(found["period"]), (found["side"] or "").lower()
    years: dict[str, int] = {"from_year": first, "to_year": last}
    if side in ("after", "post", "newer than"):
        years = {"to_year": last} if found["no"] else {"from_year": last + 1}
    elif side in ("before", "pre", "older than"):
        years = {"from_year": first} if found["no"] else {"to_year": first - 1}
    elif side == "since" or found["on"]:
        years = {"from_year": first}
    elif side or found["back"]:
        years = {"to_year": last}
    elif found["no"]:
        years = {"from_year": last + 1} if last < limits.newest_year else {"to_year": first - 1}
    limits.fields.update(years)


@_rule(rf"(?:last|past) (?:(?P<count>{_NUMBER}) years|(?P<decade>decade)|year)|this (?:year|(?P<this>decade))")
def _last_years(limits: Limits, found: re.Match[str]) -> None:
    back = int(_number(found["count"])) if found["count"] else 10 if found["decade"] else int("this" not in found[0])
    limits.fields["from_year"] = limits.newest_year // 10 * 10 if found["this"] else limits.newest_year - back


@_rule(
    r"(?:what'?s )?(?:in|at) (?:the )?(?:cinemas?|theat(?:er|re)s?)(?: right)? (?:now|tonight|this \w+)"
    r"|showtimes?|now (?:playing|showing)|in (?:cinemas|theat(?:er|re)s)|coming (?:out|soon)|upcoming"
    r"|(?:showing|playing|on|cinemas?|theat(?:er|re)s?) near(?:by| me| us)|(?:cinema|movie|show|screening) times"
    r"|(?:on|playing|showing) at (?:the |my )?(?:local )?(?:cinema|movies|theat(?:er|re)|odeon|amc|cineworld|vue)"
    r"|(?:book|buy|get|reserve|how much)(?: \w+){0,3} tickets?|ticket prices?"
)
def _cinemas(limits: Limits, _: re.Match[str]) -> None:
    limits.beyond, limits.fields["from_year"] = "cinemas", limits.newest_year - 1


@_rule(
    rf"(?:on|from|got|have) (?:{_SERVICES})(?! (?:\d|of|an? ))|netflix(?! (?:original|film|movie|rom))|hulu|hbo"
    r"|disney ?(?:\+|plus)"
    r"|streaming(?: services?)?|to stream|for free"
)
def _streaming(limits: Limits, _: re.Match[str]) -> None:
    limits.beyond = "streaming"


@_rule(
    r"(?<!is a )(?:tv|television) (?:shows?|series)|(?:mini|limited)[ -]?series|sitcoms?|k-?dramas?|shows(?! (?:me|how"
    r"|what|the|a)\b)|(?:a|good|new|what|which|any|anime|crime|comedy) (?:show|series)(?! of| me)|to binge"
    r"|binge"
)
def _series(limits: Limits, found: re.Match[str]) -> str:
    if re.search(r"\b(?:movie|film)s? (?:where|about|in which)\b[^,.!?]*$", limits.rest[: found.start()], re.I):
        return found[0]  # It is part of the plot.
    limits.beyond = "series"
    if found[0].lower().startswith("k"):
        return found[0]
    return found[0].split()[0] if found[0].lower().startswith(("anime", "crime", "comedy")) else ""


@_rule(r"(?:shot|scored|edited|composed|lensed|(?:music|scores?|cinematography|soundtracks?)) by \w+(?: \w+)?")
def _crew(limits: Limits, _: re.Match[str]) -> None:
    limits.beyond = "crew"


@_rule(r"(?:(?<=he )|(?<=they ))(?:plays?|played)(?= (?:an?|the) )|played by \w+ (?:actors|actresses|people)")
def _roles(limits: Limits, _: re.Match[str]) -> None:
    limits.beyond = "roles"


@_rule(
    r"newer|more (?:recent|modern|current)|less old|too old|not (?:so|as|that) old"
    r"|(?:are|all|bit) (?:so |really )?(?:old|ancient|dated)"
)
def _newer(limits: Limits, found: re.Match[str]) -> None:
    limits.shifts.add("newer")


@_rule(
    r"(?<!someone )(?<!the )(?<!my )older"
    r"(?! (?:characters?|leads?|folks|women|men|man|woman|people|brother|sister|kids?|couple))"
    r"|too (?:new|recent|modern)"
)
def _older(limits: Limits, _: re.Match[str]) -> None:
    limits.shifts.add("older")


_setting(rf"{_NOT}(?:too |very |super |that |overly )long|not long|nothing long", max_minutes=_SHORT_MINUTES + 15)


@_rule(r"shorter|quicker|less long|too long")
def _shorter(limits: Limits, _: re.Match[str]) -> None:
    limits.shifts.add("shorter")


@_rule(r"(?<!no )longer|too short")
def _longer(limits: Limits, _: re.Match[str]) -> None:
    limits.shifts.add("longer")


@_rule(
    r"(?<!is )(?:recent|latest|newest)|brand new|new releases?|just came out|(?:what'?s|anything|any) new"
    r"|(?<!something )(?<!the )(?<!a )new(?= (?:movies?|films?|stuff|horror|comed\w+|action|thrillers?|sci\S*))"
)
def _recent(limits: Limits, found: re.Match[str]) -> None:
    limits.fields.setdefault("from_year", limits.newest_year - (_RECENT_YEARS if "recent" in found[0].lower() else 2))


_setting(
    r"modern|contemporary|this century|21st century|(?:no|not|nothing) (?:really )?old|not ancient",
    from_year=_MODERN_FROM,
)
_setting(r"old[ -]school|oldies?", to_year=_OLD_SCHOOL_UNTIL)


# Not "that's a classic", which is praise.
@_rule(r"(?<!cult )(?<!is )(?<!'s )(?<!is a )(?<!s a )(?<!another )(?<!, a )classics?(?! hollywood)")
def _classic(limits: Limits, found: re.Match[str]) -> None:
    limits.fields.setdefault("depth", "crowd-pleasers")
    _old(limits, found)


@_rule(
    r"(?<!getting )(?<!how )(?<!the )(?<!good )(?<!is )(?<!so )"
    r"old(?! (?:age|people|west|man|woman|men|lady|friends?|hollywood|house|one))|vintage"
)
def _old(limits: Limits, _: re.Match[str]) -> None:
    """A year that was given says what is meant by old, as does a later film that was named."""
    if not limits.fields.keys() & {"from_year", "to_year"}:
        limits.fields["to_year"] = max(_OLD_UNTIL, limits.latest_named // 10 * 10 + 9)


_setting(
    r"short(?! (?:films?|attention|story))|(?<!a )quick(?! (?:q|paced))|(?:a )quick(?= (?:one|watch|film"
    r"|movie))",
    max_minutes=_SHORT_MINUTES,
)
_setting(
    r"longest|(?:something|a|really|very|nice|and) long(?! (?:day|week|time|while|flight|night|shift|take|distance"
    r"|weekend))",
    min_minutes=_LONG_MINUTES,
)
_setting(
    r"hidden[ -]gems?|gems?|under[ -]?(?:rated|seen|appreciated|the radar)|obscure|overlooked"
    r"|(?:less(?:er)?|little)[ -]known"
    r"|(?:my|of my) comfort zone|different (?:from|to|than) (?:what i|my) (?:usual|normal)\w*"
    r"|(?:probably|might have|may have) missed|(?:go|dig) deeper|nobody (?:talks about|knows)|(?:everyone"
    r"|everybody) (?:knows|has seen)"
    r"|deep(?:er)? cuts?|niche|off the beaten \w+|(?:less|not|nothing)(?: too| so| as| the)? (?:mainstream"
    r"|obvious|popular|famous|well[ -]known|usual)(?: ones)?"
    r"|too (?:mainstream|obvious)|(?:never|n[o']?t|nobody'?s|nobody has|no one'?s|no one has)(?: \w+)? heard of",
    depth="hidden-gems",
)
_setting(r"(?:more )?well[ -]known|more (?:mainstream|popular|famous)", depth="crowd-pleasers")
_setting(
    r"(?:from|on|off|in|out of|off of) (?:my|the) (?:watch ?list|list(?![.!,]? i )|saved(?: films| movies)?"
    r"|backlog)|watch ?list|i(?:'ve| have)? saved",
    source="watchlist",
)
_setting(r"(?<!on )(?<!on a )re-?watch|watch again|(?:from|of) my (?:ratings|favou?rites)", source="ratings")
_setting(r"(?:top|best|highest|highly)[ -]rated|greatest|best(?! (?:picture|friends?|act\w+))|goat", order="top-rated")
_setting(r"most[ -](?:rated|watched|seen)", order="most-rated")
_setting(r"trending|what'?s hot|everyone(?:'?s| is) (?:watching|talking about)", order="trending")
_setting(r"box[ -]office|(?:highest|top)[ -]grossing", order="box-office")
_setting(r"popular|famous|(?<!the-)(?<!over the )top(?: \d\d?| ten| five|(?= (?!one|pick|of)\w))", order="popular")


@_rule(r"surprise me|random(?:ly)?|dealer'?s choice|wild ?card|roll the dice|feeling lucky")
def _surprise(limits: Limits, _: re.Match[str]) -> None:
    limits.surprise = True


@_rule(
    r"(?:should|shall|can|could|do) we (?:all )?(?:watch|see|put on)|for (?:all of us|us all|the (?:group|club"
    r"|server|channel))|we (?:can |could |would |will |'d |'ll )?all|group picks?|watch together"
)
def _together(limits: Limits, _: re.Match[str]) -> None:
    limits.together = True


@_rule(r"the (?:first|top) (?P<count>two|three|four|[2-4])")
def _first_places(limits: Limits, found: re.Match[str]) -> None:
    limits.places += range(int(_number(found["count"])))


@_rule(
    rf"(?:the |that )(?P<nth>{'|'.join(_ORDINALS)}|last|top)(?: one| pick| film| movie)?(?! (?:time|world|date|\d))"
    rf"|(?P<bare>{'|'.join(_ORDINALS)}|last) (?:one|pick)|(?<=and )(?P<and>{'|'.join(_ORDINALS)})"
    rf"|(?:number |no\.? ?|#)(?P<number>[1-9]|10|one|two|three|four|five)"
    r"|(?:(?<=save )|(?<=add )|(?<=seen )|(?<=not )|(?<=why )|(?<=\d and ))(?P<digit>[1-9])"
)
def _place(limits: Limits, found: re.Match[str]) -> None:
    if number := found["number"] or found["digit"]:
        limits.places.append(int(_number(number)) - 1)
    else:
        word = (found["nth"] or found["bare"] or found["and"]).lower()
        limits.places.append(next((at for at, each in enumerate(_ORDINALS) if word in each), -(word == "last")))
