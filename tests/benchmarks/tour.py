"""One member's way through every command and control, for `responses`."""

import asyncio
import random
from datetime import date, timedelta

from tests.benchmarks.crowd import FIRST_MEMBER
from tests.standin.payloads import BOT_ID, CHANNEL_ID, GUILD_ID

# Join opens the other controls of a group, and the last of these end what the others act on.
_ORDER = (
    *("join", "", "undo", "unrate", "wrong", "drop", "decline", "leave", "close", "finish", "cancel"),
    *("pause", "pass", "end_club", "remove", "delete"),
)
_FOLLOW_UPS = ("more", "newer", "funnier", "why?", "not the first one", "tell me about the second one", "save it")
_FORM = {
    "year": "2001",
    "zone": "London",
    "theme": "heists",
    "name": "Rainy Sundays",
    "words": "cosy",
    "stars": "4",
    "when": "in 3 hours",
}
_WHEN = {"log_from_form": "yesterday", "move_viewing": "3 March", "schedule_from_form": "every Friday 8pm"}
_PAST_NIGHTS = 60
_CHANNEL_MENU = 8


class Tour:
    """It presses whatever the replies offer, until no new kind of control turns up."""

    def __init__(self, discord, db, member, films, times):
        self.discord, self.db, self.member, self.times = discord, db, member, times
        self.chance, self.films, self.pressed = random.Random(member), films, set()

    def title(self):
        return self.chance.choice(self.films[:2000])[1]

    async def run(self):
        discord, me = self.discord, self.member
        self.set_the_scene()
        await self.hold_a_night()
        await self.join_a_group()
        await self.explore(await self.slash("compare"))
        for _ in range(10):
            typed = self.title()[: self.chance.randint(0, 12)]
            self.record("autocomplete", "title", await discord.autocomplete(me, "rate", "title", typed))
        self.record("autocomplete", "genre", await discord.autocomplete(me, "popular", "genre", "co"))
        for name, (content, in_channel) in self.messages().items():
            await self.explore(self.record("message", name, await discord.say(me, content, in_channel)))
        await self.explore(await self.slash("ask", words=f"a slow, sad film like {self.title()}, but not horror"))
        for words in _FOLLOW_UPS:
            await self.explore(self.record("command", f"/ask {words}", await discord.slash(me, "ask", words=words)))
        await self.answer_questions()
        await self.run_a_club()
        await self.keep_lists()
        for name, options in self.commands():
            await self.explore(await self.slash(name, **options))

    def set_the_scene(self):
        with self.db as db:
            db.execute("UPDATE members SET told_of_training = 0 WHERE id = ?", (self.member,))
            db.execute("INSERT INTO shares VALUES (?, 1)", (self.member,))
            db.execute("INSERT INTO letterboxd_links VALUES (?, 'sample', 0, NULL, 0, '{}', '{}')", (self.member,))
            db.execute("DELETE FROM server_settings")
            for table in ("clubs", "nights"):
                db.execute(f"DELETE FROM {table}")
            film_channel = (
                "INSERT INTO server_settings (guild_id, organisers, film_channel_id) VALUES (?, 'everyone', ?)"
            )
            db.execute(film_channel, (GUILD_ID, CHANNEL_ID))
            self.add_a_diary_and_lists(db)

    def add_a_diary_and_lists(self, db):
        """Half of their ratings have a viewing in the last three years. The lists grow with their history too."""
        me, today = self.member, date.today()  # noqa: DTZ011
        rated = dict(db.execute("SELECT film_id, stars FROM entries WHERE member_id = ?", (me,)))
        days = (str(today - timedelta(self.chance.randrange(1095))) for _ in rated)
        viewings = [(me, film_id, day, stars) for (film_id, stars), day in zip(rated.items(), days, strict=True)]
        db.executemany("INSERT INTO viewings VALUES (?, ?, 0, ?, ?, 0)", viewings[::2])
        unseen = [film_id for film_id, _ in self.films[:9000] if film_id not in rated]
        saved = self.chance.sample(unseen, 15 + len(rated) // 5)
        save = "INSERT INTO entries (member_id, film_id, saved_at, changed_at) VALUES (?, ?, ?3, ?3)"
        db.executemany(save, [(me, film_id, 10**15 + place) for place, film_id in enumerate(saved)])
        for name in ("Classics", "Someday"):
            list_id = db.execute("INSERT INTO lists (member_id, name) VALUES (?, ?)", (me, name)).lastrowid
            rows = [(me, film_id, list_id, place) for place, film_id in enumerate(saved[list_id % 2 :: 2])]
            db.executemany("INSERT INTO list_films VALUES (?, ?, ?, ?)", rows)

    def messages(self):
        in_dms = {
            "one rating": f"I give {self.title()} 4/5",
            "three ratings": f"loved {self.title()}, hated {self.title()} and {self.title()} was fine",
            "a doubt": "Rocky 4",
            "an unknown film": "Zorblax Rising (2025) 4/5",
            "not seen": f"haven't seen {self.title()}",
            "hearsay": "my friend rated Fargo 5/5",
            "like": f"something like {self.title()}",
            "like, in doubt": "something like harry potter",
            "picks": "a comedy from the 90s",
            "popular": "popular horror",
            "would I enjoy": f"would I enjoy {self.title()}?",
            "a mood": "something cosy for a rainy Sunday",
            "a person": "a Kurosawa film under two hours",
            "about a film": f"who directed {self.title()}?",
            "a choice": f"{self.title()} or {self.title()}?",
        }
        in_the_channel = {
            "their stats": f"<@{BOT_ID}> show my stats",
            "why, of a private list": f"<@{BOT_ID}> why?",
            "about a private pick": f"<@{BOT_ID}> tell me about the first one",
            "like, in doubt, in the channel": f"<@{BOT_ID}> something like Dune",
            "overheard": "I give Fargo 4/5",
            "a rating and a wish": f"<@{BOT_ID}> I give Jaws 4/5. what should we watch?",
            "undo": f"<@{BOT_ID}> undo",
        }
        return {name: (text, name in in_the_channel) for name, text in (in_dms | in_the_channel).items()}

    def commands(self):
        rows = "".join(f'"{self.title()}",{self.chance.randint(6, 10)}\n' for _ in range(20))
        unclear = "Title,Year,Rating,Date\nHeat,1990,4.5,01/02/2024\nJaws,1975,3.5,"
        no_scale = "Title,Rating\nHeat,14\nJaws,17\nFargo,9"
        genre = self.chance.choice(["Horror", "Comedy", "Drama", "Western", "War", "Musical", "Crime", "Romance"])
        return [
            ("rate", {"title": self.title(), "stars": 4.5}),
            ("rate", {"title": "harry potter and the", "stars": 3.0}),
            ("recommend", {}),
            ("recommend", {"genre": genre, "to_year": 1990}),
            ("recommend", {"depth": "hidden-gems"}),
            ("like", {"title": self.title()}),
            ("like", {"title": "harry potter and the"}),
            ("film", {"title": self.title()}),
            ("popular", {"genre": genre, "from_year": self.chance.randint(1950, 2010)}),
            ("popular", {"by": "trending"}),
            ("popular", {"by": "server"}),
            ("import", {"file": self.discord.attach("films.csv", f"Title,Rating\n{rows}".encode())}),
            ("import", {"file": self.discord.attach("films.csv", unclear.encode())}),
            ("import", {"file": self.discord.attach("films.csv", no_scale.encode())}),
            ("import", {"file": self.discord.attach("list.txt", "\n".join(self.title() for _ in range(20)).encode())}),
            ("recommend", {"about": "time travel heist"}),
            ("like", {"title": self.title(), "by": "plot"}),
            ("like", {"title": self.title(), "by": "fans"}),
            ("diary", {}),
            ("diary", {"add": self.title(), "stars": 4.0, "when": "last Friday"}),
            ("diary", {"add": "harry potter and the"}),
            ("stats", {}),
            ("stats", {"year": date.today().year - 1}),  # noqa: DTZ011
            ("group", {"watchlists": True}),
            ("group", {}),
            ("group", {"start_from": "everyone"}),
            *((name, {}) for name in ("night start", "night show", "night history", "ratings")),
            *((name, {}) for name in ("letterboxd", "settings", "export", "help", "privacy")),
        ]

    async def answer_questions(self):
        card = await self.slash("start")
        while "Haven't seen" in str(card.parts):
            card = await self.press(card, card.control("Haven't seen"))
        await self.explore(card)

    async def keep_lists(self):
        for options in ({}, {"add": (title := self.title())}, {"remove": title}, {"list": "Classics"}):
            await self.explore(await self.slash("watchlist", **options))

    async def run_a_club(self):
        """With a long past, and a round of each kind."""
        first = date.today() - timedelta(weeks=_PAST_NIGHTS + 1)  # noqa: DTZ011
        past = [f'"{self.title()}",{first + timedelta(weeks=week)},Ann,{5 + week % 6}' for week in range(_PAST_NIGHTS)]
        sheets = (
            ["Film,Date,Picker,Score", *past],
            ["Film", *(f'"{self.title()}"' for _ in range(15))],
            ["Film,Date,Picker", "Zorblax Rising,01/02/2020,Bo", "Fargo,03/04/2020,Bo"],
        )
        reports = [
            await self.slash("club import", file=self.discord.attach("club.csv", "\n".join(rows).encode()))
            for rows in sheets
        ]
        await self.explore(reports[-1])
        for name in ("club stats", "club queue", "night history"):
            await self.explore(await self.slash(name))
        asking = await self.slash("club schedule")
        await self.press(asking, asking.control("Set it up"))
        for method in ("turns", "ranked"):
            with self.db as db:
                db.execute("DELETE FROM nights WHERE club_date IS NOT NULL")
            panel, posts = await self.slash("club schedule", choose_by=method), len(self.discord.posts)
            await self.press(panel, panel.control("Open the next round now"))
            await self.until(
                lambda posts=posts: any("### Film club" not in post.text for post in self.discord.posts[posts:])
            )
            await self.explore(self.discord.posts[-1])
        await self.explore(next(post for post in self.discord.posts[::-1] if "### Film club" in post.text))

    async def until(self, is_done):
        async with asyncio.timeout(30):
            while not is_done():  # noqa: ASYNC110
                await asyncio.sleep(0.005)

    async def join_a_group(self):
        """Before they share, as Join then offers to remember the choice."""
        group = await self.slash("group")
        self.discord.asides.clear()
        await self.press(group, group.control("Join"))
        await self.until(lambda: self.discord.asides)
        await self.press(self.discord.asides[0], self.discord.asides[0].control("Remember"))
        with self.db as db:  # /compare offers to turn it on again
            db.execute("DELETE FROM shares WHERE member_id = ? AND guild_id = ?", (self.member, GUILD_ID))

    async def hold_a_night(self):
        """Step by step, as its later controls only appear when the earlier ones are used in order."""
        asking = await self.slash("night start", when="saturday 8pm", picks=1)
        await self.press(asking, asking.control("Set the time zone"))
        ballot = self.discord.posts[-1]
        await self.press(ballot, ballot.control("Vote"))
        await self.explore(await self.slash("night nominate", title="harry potter and the"))
        for label, then in (("Close vote", "We are watching"), ("We've watched it", "How was")):
            await self.press(ballot, ballot.control(label))
            await self.until(
                lambda label=label, then=then: then in self.discord.posts[-1].text and label not in str(ballot.parts)
            )
        verdict = self.discord.posts[-1]
        await self.explore(await self.press(verdict, verdict.control("4 ★")))
        await self.explore(verdict)

    async def slash(self, name, **options):
        chosen = (str(options[key]) for key in ("by", "depth", "start_from") if key in options)
        label = " ".join([f"/{name}", *chosen, *(key for key in ("about", "add", "list", "year") if key in options)])
        return self.record("command", label, await self.discord.slash(self.member, name, **options))

    async def press(self, answer, custom_id, values=None):
        result = self.record(
            "control", _action(custom_id), await self.discord.press(self.member, answer, custom_id, values)
        )
        if result.form:
            name = _action(result.form["custom_id"])
            typed = _FORM | {"title": self.title(), "when": _WHEN.get(name, _FORM["when"])}
            submitted = await self.discord.submit(self.member, result, **typed)
            result = self.record("control", name, submitted)
        return result

    async def explore(self, answer):
        controls = [part for part in answer.parts if "custom_id" in part and not part.get("disabled")]
        for control in sorted(controls, key=_turn):
            if (name := _action(control["custom_id"])) not in self.pressed:
                self.pressed.add(name)
                values = [control["options"][-1]["value"]] if "options" in control else None
                if control["type"] > 3:
                    values = [str(CHANNEL_ID if control["type"] == _CHANNEL_MENU else FIRST_MEMBER)]
                posts = len(self.discord.posts)
                self.discord.asides.clear()
                result = await self.press(answer, control["custom_id"], values)
                await asyncio.sleep(0.01 if name.endswith(("_group", "_pick")) else 0)  # for a follow-up to arrive
                for shown in (*self.discord.asides, result, *self.discord.posts[posts:]):
                    await self.explore(shown)

    def record(self, kind, name, answer):
        assert "went wrong on my side" not in answer.text and "a lot in one minute" not in answer.text, (
            name,
            answer.text,
        )
        self.times[kind, name].append(answer.finished)
        return answer


def _action(custom_id):
    return custom_id.split(":")[0]


def _turn(control):
    name = _action(control["custom_id"])
    return 0 if name.startswith(_ORDER[0]) else max(turn for turn, word in enumerate(_ORDER) if word in name)
