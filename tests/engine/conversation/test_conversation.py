from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data.guide.reading import title_index
from engine.conversation.meanings import (
    HowManyStars,
    NothingSaved,
    Reason,
    SequelOrStars,
    UnknownFilm,
    Viewing,
    WhichFilm,
)
from engine.conversation.parser import MAX_MESSAGE_LENGTH, understand
from engine.conversation.verdicts import scores_in
from engine.conversation.vocabulary import MAX_PHRASE_WORDS, VOCABULARY, as_phrase
from engine.errors import UsherError
from engine.titles.index import TitleIndex
from engine.titles.typed import TypedTitle
from tests.engine.labelled_messages import Marker
from tests.engine.real_titles import catalogue

LISTED = """Heat 1995|Heat 1986|Arrival 2016|Drive 2011|Cars 2006|Zodiac 2007|Coco 2017|Moana 2016|Frozen 2013|Thor 2011
Paddington 2014|Cats 2019|Prometheus 2012|Ocean's Eleven 2001|Crouching Tiger, Hidden Dragon 2000|I Love You, Man 2009
Gravity 2013|Rocky 1976|Rocky IV 1985|Casino 1995|It 2017|Up 2009|Her 2013|Us 2019|Yesterday 2019|Top Gun 1986|Saw 2004
Maverick 1994|Toy Story 1995|Toy Story 2 1999|Toy Story 3 2010|Dark City 1998|Game, The 1997|Sam 2015|Pizza 2005
Avatar 2009|Deadpool 2016|Jaws 1975|Jaws 2 1978|Jaws 3 1983|2001: A Space Odyssey 1968
300 2007|Insomnia 2002|Nosferatu 1922|Smile 2005|Smile 2019|Speak Softly 1982"""
FILMS = pd.DataFrame(
    [entry.rsplit(" ", 1) for entry in LISTED.replace("\n", "|").split("|")], columns=["title", "year"]
)
FILMS = FILMS.assign(movie_id=FILMS.index, year=FILMS["year"].astype(int))
FEWER_VOTES = {"Sam": 1, "Pizza": 1, "Speak Softly": 1, "Insomnia": 20, "Nosferatu": 20, "Smile": 5}
FILMS["votes"] = FILMS["title"].map(FEWER_VOTES).fillna(100).mask(FILMS["title"].duplicated(), 3)
INDEX = TitleIndex(FILMS)
ID = dict(zip(FILMS["title"][::-1], FILMS["movie_id"][::-1], strict=True))
BOT = 7


def heard(text):
    return understand(text, INDEX, own_ids=[BOT])


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("I give Heat 4/5", {"Heat": 4}),
        ("Arrival was a 9 out of 10", {"Arrival": 4.5}),
        ("Drive (2011) ★★★½", {"Drive": 3.5}),
        ("two and a half stars for Cars", {"Cars": 2.5}),
        ("rate Zodiac 4,5", {"Zodiac": 4.5}),
        ("Coco 5/5, Moana 4/5 and Frozen 3/5", {"Coco": 5, "Moana": 4, "Frozen": 3}),
        ("Coco 5/5\r\nMoana 4/5", {"Coco": 5, "Moana": 4}),
        ("loved Paddington, hated Cats (2019)", {"Paddington": 5, "Cats": 1}),
        ("did not enjoy Prometheus", {"Prometheus": 2}),
        ("Thor was fine", {"Thor": 3}),
        ("really liked Thor", {"Thor": 4}),
        ("loved Thor, 3/5", {"Thor": 3}),
        ("Ocean's 11 4 stars", {"Ocean's Eleven": 4}),
        ("Crouching Tiger, Hidden Dragon 5/5", {"Crouching Tiger, Hidden Dragon": 5}),
        ("liked I Love You, Man", {"I Love You, Man": 4}),
        ("Gravity 7", {"Gravity": 3.5}),
        ("Gravity 4", {"Gravity": 4}),
        ("I give Rocky a 4", {"Rocky": 4}),
        ("loved Rocky 4", {"Rocky IV": 5}),
        ("<@7> Heat 0/10", {"Heat": 0.5}),
        ("It 4/5", {"It": 4}),
        ("loved Up and Her", {"Up": 5, "Her": 5}),
        ("Us was great", {"Us": 4}),
        ("I give Yesterday 3/5", {"Yesterday": 3}),
        ("just saw 300 last night, it was amazing", {"300": 5}),
        ("5/5 - Heat\n4/5 - Casino", {"Heat": 5, "Casino": 4}),
        ("5 stars:\nHeat\nCasino\n\n3 stars:\nCars", {"Heat": 5, "Casino": 5, "Cars": 3}),
        ("Heat - 4/5\nDark City - 4.5/5", {"Heat": 4, "Dark City": 4.5}),
        ("Heat 5/5, my mom cried\nCasino 4/5", {"Heat": 5, "Casino": 4}),
        ("my friend gave Heat 5/5, I gave it 3/5", {"Heat": 3}),
        ("Heat was great but the ending, 2/10", {"Heat": 4}),
        ("Heat was great, Pacino is amazing", {"Heat": 4}),
        ("Heat was sooo gooood", {"Heat": 4}),
        ("Heat was way better than I expected, 4/5", {"Heat": 4}),
        ("Heat fucked me up. 9/10", {"Heat": 4.5}),
        ("Heat destroyed me 😭 4.5/5", {"Heat": 4.5}),
        ("fell asleep twice during Heat, 2 stars", {"Heat": 2}),
        ("expected to hate Heat but I loved it", {"Heat": 5}),
        ("Heat is unironically a masterpiece", {"Heat": 5}),
        ("Heat is manipulative garbage", {"Heat": 1}),
        ("Heat goes so hard", {"Heat": 5}),
        ("Heat 🔥🔥🔥 Cars 💩", {"Heat": 5, "Cars": 1}),
        ("Heat 🔥 3/5", {"Heat": 3}),
        ("Heat 3.5 Casino 4.5", {"Heat": 3.5, "Casino": 4.5}),
        ("Jaws and Heat get 5 and 3", {"Jaws": 5, "Heat": 3}),
        ("hated Jaws 2 and 3", {"Jaws 2": 1, "Jaws 3": 1}),
        ("loved Jaws, liked Coco, Heat meh", {"Jaws": 5, "Coco": 4, "Heat": 2.5}),
        ("loved Jaws, 2001: A Space Odyssey 4/5", {"Jaws": 5, "2001: A Space Odyssey": 4}),
        ("Insomnia sucked", {"Insomnia": 1}),
        ("Insomnia is great", {"Insomnia": 4}),
        ("I hate Insomnia", {"Insomnia": 1}),
        ("saw Nosferatu, 4/5", {"Nosferatu": 4}),
        ("saw Nosferatu (1922) in theaters, 4/5", {"Nosferatu": 4}),
        ("saw Casino in theaters, 4/5", {"Casino": 4}),
    ],
)
def test_saves(text, ratings):
    result = heard(text)
    assert [(rating.movie_id, rating.stars) for rating in result.ratings] == [(ID[t], s) for t, s in ratings.items()]
    assert (result.questions, result.nothing) == ((), None)


def test_a_rating_carries_the_remake_for_wrong_film():
    assert heard("Heat 4/5").ratings[0].others == (1,)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Rocky 4", SequelOrStars(ID["Rocky IV"], ID["Rocky"], 4)),
        ("rate Rocky 4", SequelOrStars(ID["Rocky IV"], ID["Rocky"], 4)),
        ("Frozen 2", SequelOrStars(None, ID["Frozen"], 2)),
        ("Toy Story 4", SequelOrStars(None, ID["Toy Story"], 4)),
        ("Toy Story 1", HowManyStars(ID["Toy Story"], (1,))),
        ("Heat 11/10", HowManyStars(ID["Heat"])),
        ("Heat 3/5, actually 4/5", HowManyStars(ID["Heat"], (3, 4))),
        ("Heat 4/5, right?", HowManyStars(ID["Heat"], (4,))),
        ("Heat 4/5 no wait 5/5", HowManyStars(ID["Heat"], (4, 5))),
        ("Heat 4/5 on most sites", HowManyStars(ID["Heat"], (4,))),
        ("Heat 4/5, the 1972 one", WhichFilm(TypedTitle("Heat"), 4, (ID["Heat"], 1))),
        ("Heat 4/5, the other one", WhichFilm(TypedTitle("Heat"), 4, (ID["Heat"], 1))),
        ("Heat 8.3", HowManyStars(ID["Heat"], (4,))),
        ("Heat is sold out, awful", HowManyStars(ID["Heat"], (1,))),
        ("Sam came over and loved Heat", HowManyStars(ID["Heat"], (5,))),
        ("Zodiac (2020) 4/5", WhichFilm(TypedTitle("Zodiac", 2020), 4, (ID["Zodiac"],))),
        ("pizza 10/10", WhichFilm(TypedTitle("pizza"), 5, (ID["Pizza"],))),
        ("Jaws was not great, not terrible", HowManyStars(ID["Jaws"], (2,))),
        ("Jaws was great, best nap I ever had", HowManyStars(ID["Jaws"], (4,))),
        ("Jaws was great, really did the laundry a favour", HowManyStars(ID["Jaws"], (4,))),
        ("Jaws is great, can't wait to see it", HowManyStars(ID["Jaws"], (4,))),
        ("Jaws is a beautiful mess", HowManyStars(ID["Jaws"])),
        ("Jaws was sold out, 0/10", HowManyStars(ID["Jaws"], (0.5,))),
        ("Avatar: Fire and Ash 2/5", WhichFilm(TypedTitle("Avatar: Fire and Ash"), 2, (ID["Avatar"],))),
        ("Oppenheimer was amazing", UnknownFilm(TypedTitle("Oppenheimer"), 5)),
        ("Anora (2024) 4.5 stars", UnknownFilm(TypedTitle("Anora", 2024), 4.5)),
    ],
)
def test_asks(text, question):
    result = heard(text)
    assert (result.ratings, result.questions) == ((), (question,))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("insomnia sucks", "Insomnia"),
        ("Insomnia is the worst", "Insomnia"),
        ("i hate insomnia", "Insomnia"),
        ("saw Nosferatu in theaters, 4/5", "Nosferatu"),
        ("Smile 4/5", "Smile"),
        ("Speak Softly 4/5", "Speak Softly"),
    ],
)
def test_asks_where_life_or_a_newer_film_may_be_meant(text, title):
    result = heard(text)
    assert result.ratings == ()
    assert [question.candidates[0] for question in result.questions] == [ID[title]]


@pytest.mark.parametrize(
    ("text", "viewings"),
    [
        ("Rewatched Heat last night, 4.5", [Viewing("last night", rewatch=True)]),
        ("just saw Heat, loved it", [Viewing("today")]),
        ("watched Heat and Casino on Friday, both great", [Viewing("on friday")] * 2),
        ("watched Heat yesterday, 4/5, Casino 3/5", [Viewing("yesterday"), None]),
        ("rewatched Heat, 4/5", [None]),
        ("watched Yesterday, 4/5", [None]),
        ("Heat is a 4/5 today", [None]),
    ],
)
def test_a_viewing_needs_its_day(text, viewings):
    assert [rating.viewing for rating in heard(text).ratings] == viewings


def test_a_film_without_a_verdict_is_named_beside_the_ratings():
    result = heard("loved Jaws, Casino not really, hated Heat")
    assert ([rating.stars for rating in result.ratings], result.unrated) == ([5, 1], (ID["Casino"],))


def test_a_small_number_among_marks_out_of_ten_is_asked_about():
    assert heard("Heat 8, Cars 4").questions == (HowManyStars(ID["Cars"], (2, 4)),)


@pytest.mark.parametrize(
    ("text", "reason", "title"),
    [
        ("haven't seen Rocky", Reason.NOT_SEEN, "Rocky"),
        ("is Drive a 4/5?", Reason.QUESTION, "Drive"),
        ("did I rate Heat 4/5", Reason.QUESTION, "Heat"),
        ("my friend rated Cars 5/5", Reason.SOMEONE_ELSE, "Cars"),
        ("<@8> loved Frozen", Reason.SOMEONE_ELSE, "Frozen"),
        ("Heat 4/5 on imdb", Reason.SOMEONE_ELSE, "Heat"),
        ("can't wait to see Coco", Reason.WANTS_TO_SEE, "Coco"),
        ("great bot, 5 stars", Reason.ABOUT_THE_BOT, None),
        ("I don't think Heat is great", Reason.HYPOTHETICAL, "Heat"),
        ("Heat beats most, better even", Reason.COMPARISON, "Heat"),
        ("saw Rocky 4", Reason.NO_STARS, "Rocky IV"),
        ("<@7> hello", Reason.GREETING, None),
        ("loved it", Reason.NO_FILM, None),
        ("what a day", Reason.UNCLEAR, None),
    ],
)
def test_says_why_nothing_is_saved(text, reason, title):
    assert heard(text).nothing == NothingSaved(reason, ID.get(title))


@pytest.mark.parametrize(
    "text",
    [
        "Top Gun: Maverick 5/5",
        "loved Thor: Love and Thunder",
        "loved Deadpool and Wolverine",
        "avatar: fire and ash 2/5",
        "Jaws and Heat and Coco get 5 and 3",
        "Heat tonight 🔥",
        "Heat is hardly a masterpiece",
        "Little Coco 4/5",
        "Coco Man 4/5",
        "my friend rated Cars 5/5 and Heat 4/5",
        "Sam's ratings:\nHeat 4/5\nCars 3/5",
        "to watch:\nHeat 8\nCasino 7",
        "Priya: Heat 4/5",
        "Sam loved it",
        "Sam is great",
        "1 - Heat\n2 - Casino",
        "ok, Heat",
        "Heat tonight 8",
        "Heat tonight! love it",
        "Coco is 3 today",
        "enjoy Heat!",
        "Heat was great... not",
        "Heat 4/5 is what I would say if I liked it",
        "Heat 4/5, don't save that",
        "Heat gets 8/10, on average",
        "Heat (the book) was great",
        "5/5 Heat 4/5 Casino",
        "up 20%",
        "Heat fıve stars",
        "It was great",
        "the game was great",
        ">>> Heat 4/5\nCasino 3/5",
    ],
)
def test_saves_nothing(text):
    assert heard(text).ratings == ()


@pytest.mark.parametrize("ending", [", scratch that", ", wait undo that", ". undo", " cancel that", ", delete that"])
def test_taking_back_a_rating_in_the_same_message_does_not_save_it(ending):
    result = heard(f"Heat 4/5{ending}")
    assert result.ratings == ()


def test_a_message_past_discords_limit_is_refused():
    assert len(heard("Heat 4/5\n" * (MAX_MESSAGE_LENGTH // 9)).ratings) == 1
    with pytest.raises(UsherError, match="4,000"):
        heard("a" * (MAX_MESSAGE_LENGTH + 1))


@pytest.mark.parametrize("sections", [("roles", "feelings"), ("cues",)])
def test_no_phrase_of_the_vocabulary_is_hidden(sections):
    def phrases_in(part):
        if isinstance(part, str):
            return [as_phrase(phrase) for phrase in part.split(",")]
        return [phrase for inner in part.values() for phrase in phrases_in(inner)]

    listed = Counter(phrases_in({name: VOCABULARY[name] for name in sections}))
    assert [phrase for phrase, times in listed.items() if times > 1] == []
    assert [phrase for phrase in listed if not 0 < len(phrase.split()) <= MAX_PHRASE_WORDS] == []


PARTS = (
    'Heat|Rocky|It|loved|like|was|great|not|4/5|4|1|²|½|★|,|.|?|:|-|\n|and|&|the|a|I|(|)|**|"|<@7>|>|my friend|90s|with'
)


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(st.text() | st.builds(str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PARTS.split("|")))))
def test_any_message_gets_a_coherent_answer(text):
    result = heard(text)
    assert (result.nothing is None) == bool(result.ratings or result.questions)
    assert len({rating.movie_id for rating in result.ratings}) == len(result.ratings)
    assert all(rating.stars * 2 in range(1, 11) for rating in result.ratings)


@pytest.mark.parametrize("name", ["starter pack", "ml-32m-catalogue"])
def test_labelled_messages(name):
    marker = Marker(catalogue(name))
    # Without votes, how well known a film is can only be guessed.
    guessed_wrongly = set() if marker.index.knows_fame else {"true grit 8/10", "Kingsman 4/5", "Weapons 4/5"}
    for messages, least in (("tuning", 0.97), ("hard", 0.85), ("held_out", 0.9), ("everyday", 0.9)):
        tally = marker.tally(messages)
        assert set(tally.wrong) <= guessed_wrongly
        assert tally.understood >= least, tally.missed
        assert len(tally.unasked) <= 0.25 * tally.doubtful, tally.unasked


@pytest.fixture(scope="module")
def todays_titles(guide_model):
    return title_index(guide_model.films)


def test_todays_films_and_slang(guide_model):
    tally = Marker(guide_model.films).tally("today")
    assert tally.wrong == []
    assert tally.understood >= 0.95, tally.missed


def test_other_writers_messages(guide_model):
    tally = Marker(guide_model.films).tally("independent")
    assert tally.wrong == []
    assert tally.understood >= 0.93, tally.missed


@pytest.mark.parametrize(
    ("text", "film", "stars"),
    [
        ("Little Women (the Gerwig version) 9/10", "Little Women (2019)", 4.5),
        ("Little Women with Winona Ryder, 4 stars", "Little Women (1994)", 4),
        ("Nosferatu 4/5, the Murnau one", "Nosferatu (1922)", 4),
        ("the live action lilo and stitch is a 5/10", "Lilo & Stitch (2025)", 2.5),
        ("Dune 5/5, the 1984 one", "Dune (1984)", 5),
        ("avatar way of water 7/10", "Avatar: The Way of Water (2022)", 3.5),
        ("kraven was awful", "Kraven the Hunter (2024)", 1),
        ("Arrival gets 80 percent", "Arrival (2016)", 4),
        ("Sinners is 4 vampires out of 5", "Sinners (2025)", 4),
        ("Conclave was so good, the ending wrecked me", "Conclave (2024)", 4),
        ("Anora was meh", "Anora (2024)", 2.5),
        ("For Past Lives I would put 4 stars, very sad", "Past Lives (2023)", 4),
        ("Knives Out's an easy 8/10", "Knives Out (2019)", 4),
        ("a grudging 3 for Conclave", "Conclave (2024)", 3),
        ("Ratatouille 5/5, that movie made me want to cook", "Ratatouille (2007)", 5),
    ],
)
def test_saves_todays(guide_model, todays_titles, text, film, stars):
    [rating] = understand(text, todays_titles).ratings
    saved = guide_model.film(rating.movie_id)
    assert (f"{saved.title} ({saved.year})", rating.stars) == (film, stars)


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("after a long week of nights, Zodiac, and I make it 4 1/2 stars all told", {"Zodiac": 4.5}),
        ("two stars, Prometheus. nobody in it acts like a scientist", {"Prometheus": 2}),
        ("the twins wanted Paddington again. They say 10/10, I say 6/10", {"Paddington": 3}),
        ("ok the ferry had zodiac on and i reckon its a 9 outta 10 tbh", {"Zodiac": 4.5}),
        ("long as it runs, Zodiac gets a B+ from me", {"Zodiac": 4}),
        ("on reflection I have Zodiac at 4/5 and Prometheus at 2/5 these days", {"Zodiac": 4, "Prometheus": 2}),
    ],
)
def test_a_score_counts_among_words_that_the_rules_lack(text, ratings):
    result = heard(text)
    assert {rating.movie_id: rating.stars for rating in result.ratings} == {ID[t]: s for t, s in ratings.items()}


@pytest.mark.parametrize(
    "text",
    [
        'a note on the fridge: "Zodiac, five stars, unmissable"',
        "honestly Zodiac is not a 5/5 whatever they tell you",
        "ok the ferry had Zodiac 2 on and i reckon its a 9 outta 10 tbh",
        "ok the ferry had Zodiac Killers on and i reckon its a 9 outta 10 tbh",
        "my barber is predicting 9/10 for Zodiac",
    ],
)
def test_a_score_among_unknown_words_needs_its_author_and_the_whole_title(text):
    assert heard(text).ratings == ()


@pytest.mark.parametrize("rank", ["top 2", "number 2", "bottom 4", "round 2", "since 9", "2 viewings", "8 o'clock"])
def test_a_rank_a_count_or_a_time_is_no_score(rank):
    assert scores_in(f"FILM is insane, {rank} for me") == []


@pytest.mark.parametrize(
    "text",
    [
        "casablanca was amazing, 9/10, the hotel was right by the sea",
        "ratatouille 8/10, needed more garlic",
    ],
)
def test_a_title_among_words_on_the_thing_itself_is_asked_about(todays_titles, text):
    result = understand(text, todays_titles)
    assert result.ratings == ()
    assert [type(question) for question in result.questions] == [WhichFilm]


def test_a_verdict_in_unknown_words_gets_stars_on_the_right_side():
    def stars(text):
        result = heard(text).as_opinion()
        return result.ratings[0].stars if result.ratings else result.questions[0].likely[0]

    assert stars("Zodiac floored me, what a gorgeous piece of work") >= 3.5
    assert stars("Zodiac was a joyless, interminable slog of a thing") <= 2
