"""Requests on the default model, with and without the sentence model: moods, dialogues, intents and speed."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from data.guide.reading import title_index
from data.sentence_model import SentenceModel
from engine import Filters
from engine.requests import intents
from engine.requests.assistant import Assistant
from tests.benchmarks.today import default_model
from tests.datasets import dataset_path

TOP = 10
UNTIL_2017 = Filters(to_year=2017)
GAINS = 1 / np.log2(np.arange(TOP) + 2)
FRESH = Path(__file__).with_name("requests.txt")


def ndcg(ranked, relevant):
    return (
        sum(gain for gain, film in zip(GAINS, ranked, strict=False) if film in relevant) / GAINS[: len(relevant)].sum()
    )


def tagged_films():
    """The films, and the MovieLens ids of those that have each tag."""
    folder = dataset_path("film-tags")
    return pd.read_csv(folder / "films.csv"), pd.read_csv(folder / "tags.csv").groupby("tag")["movieId"].agg(set)


def moods(assistant):
    """NDCG@10 for each tag."""
    (films, tags), known = tagged_films(), assistant.model.films.dropna(subset="movielens_id")
    known = known[known["movielens_id"].isin(films["movieId"])]
    ids = dict(zip(known["movie_id"], known["movielens_id"], strict=True))
    for movielens_id, title in films[~films["movieId"].isin(ids.values())][["movieId", "title"]].to_numpy():
        if movie_id := assistant.titles.resolve(title):
            ids.setdefault(movie_id, movielens_id)
    lists = {tag: [ids[pick.movie_id] for pick in assistant.picks([tag], among=ids)] for tag in tags.index}
    return pd.Series({tag: ndcg(ranked, tags[tag]) for tag, ranked in lists.items()})


def moods_by_tfidf():
    """The peer: TF-IDF on TMDB's plots, keywords and genres, times whichever power of its votes does best."""
    films, tags = tagged_films()
    tmdb = pd.read_csv(dataset_path("tmdb-5000") / "tmdb_5000_movies.csv.gz")
    films = films.merge(tmdb, left_on="tmdbId", right_on="id")
    names = [
        [each["name"] for cell in row for each in json.loads(cell)] for row in films[["keywords", "genres"]].values
    ]
    vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    texts = vectoriser.fit_transform(films["overview"].fillna("") + " " + pd.Series(map(" ".join, names)))
    cosines = (vectoriser.transform(tags.index) @ texts.T).toarray() + 1e-9

    def with_fame(power):
        ranked = films["movieId"].to_numpy()[np.argsort(-cosines * (films["vote_count"].to_numpy() + 1) ** power)]
        return pd.Series([ndcg(row, relevant) for row, relevant in zip(ranked, tags, strict=True)], tags.index)

    return max(map(with_fame, (0, 0.1, 0.2, 0.3, 0.5, 1)), key=pd.Series.mean)


def turns():
    return [json.loads(line) for line in (dataset_path("redial") / "turns.jsonl").read_text("utf-8").splitlines()]


def dialogues(assistant, some_turns):
    """The share of suggested films in the top ten: Usher's, and GPT-4's."""
    hits = []
    for turn in some_turns:
        picks = {pick.movie_id for pick in assistant.picks(turn["said"], filters=UNTIL_2017)}
        hits += [
            (assistant.titles.resolve(film["title"], film["year"]) in picks, film["gpt4_top10"])
            for film in turn["suggested"]
        ]
    return np.mean(hits, axis=0)


def intents_left_out(assistant):
    guessed = intents.left_out_scores(assistant.model.index.search.reader().semantics).argmax(axis=1)
    return np.mean([intents.INTENTS[at] == name for at, (_, name) in zip(guessed, intents.examples(), strict=True)])


def milliseconds(assistant):
    """From one message to five picks for a member with 200 ratings: the median and the 99th percentile."""
    famous = assistant.model.films.nlargest(400, "fame")["movie_id"].tolist()[::2]
    ratings, times = {film: 1 + at % 9 / 2 for at, film in enumerate(famous)}, []
    messages = FRESH.read_text("utf-8").splitlines()
    for message in messages * 4:
        start = time.perf_counter()
        assistant.picks([message], ratings, n=5)
        times.append(1000 * (time.perf_counter() - start))
    return np.percentile(times[len(messages) :], (50, 99))


def main():
    model, peer = default_model(), moods_by_tfidf()
    titles = title_index(model.films)
    with tempfile.TemporaryDirectory() as cache:
        sentences = SentenceModel(Path(cache), wait=True)
        sentences.fetch()
        for name, each in (("With the sentence model", sentences.attached(model)), ("Without", model)):
            assistant = Assistant(each, titles)
            by_tag, (ours, gpt4) = moods(assistant), dialogues(assistant, turns())
            print(name)
            own, theirs = by_tag.mean(), peer.mean()
            print(f"  Moods: NDCG@10 {own:.3f} against {theirs:.3f}, {own / theirs:.2f} times")
            print(f"  Dialogues: recall@10 {ours:.3f} against {gpt4:.3f}, {ours / gpt4:.2f} times")
            print(f"  Intents, each example left out in turn: {intents_left_out(assistant):.1%}")
            print("  Message to picks: median {:.0f} ms, p99 {:.0f} ms".format(*milliseconds(assistant)))


if __name__ == "__main__":
    main()
