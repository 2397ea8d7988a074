"""The default model on present-day Letterboxd members, beside a list of what the other members love."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from data.datasets import STARTER_PACK, load_dataset
from data.guide.joining import with_guide
from data.guide.reading import read_guide
from data.training.cohorts import in_fives, no_cutoffs
from engine import Recommender, TitleIndex
from engine.config import DEFAULT_CONFIG
from engine.evaluation.metrics import TOP, ndcg
from engine.evaluation.protocol import STANDARD, label
from engine.evaluation.splits import Split
from engine.ranking.questions import ROUND
from tests.benchmarks.start import interview
from tests.datasets import dataset_path

DRAWS = range(5)
FOLDS = 11


def default_model(members=None, config=DEFAULT_CONFIG):
    """As `usher train` builds it, with these members' ratings (person, movie_id, rating) let in five at a time."""
    pack = load_dataset(STARTER_PACK)
    films, ratings, current = with_guide(pack.films, read_guide()), pack.ratings, ()
    if members is not None:
        members = members.assign(
            film_id=members["movie_id"], member_id=-members["person"], changed_at=members["person"]
        )
        admitted = in_fives(members, no_cutoffs())[0].rename(columns={"member_id": "user_id"}).assign(timestamp=0)
        ratings, current = pd.concat([ratings, admitted[ratings.columns]]), admitted["user_id"].unique()
    return Recommender.fit(films, ratings, current_users=current, config=config)


def histories(model):
    """Columns person, movie_id and rating. A film that the model does not know gets a negative id."""
    rows, titles = pd.read_csv(dataset_path("letterboxd-histories") / "ratings.csv"), TitleIndex(model.films)
    films = rows[["title", "year"]].drop_duplicates(ignore_index=True)
    ids = [titles.resolve(str(title), year) or -1 - at for at, title, year in films.itertuples()]
    return rows.merge(films.assign(movie_id=ids)).drop_duplicates(["person", "movie_id"])[
        ["person", "movie_id", "rating"]
    ]


@dataclass
class Person:
    own: pd.DataFrame
    others: pd.DataFrame

    def cases(self, shown, draws=DRAWS):
        orders = (self.own.sample(frac=1, random_state=1000 * draw + self.own["person"].iloc[0]) for draw in draws)
        return Split(self.others, tuple(dict(zip(o["movie_id"], o["rating"], strict=True)) for o in orders)).cases(
            shown
        )

    def most_loved(self, random):
        likes = self.others[self.others["rating"] >= 4]["movie_id"].value_counts()
        return (likes + random.random(len(likes)) / 2).nlargest(600).index.tolist()

    def film_biases(self):
        """How far above their own means the others rate each film, damped by two ratings, which suits it best."""
        above = self.others["rating"] - self.others.groupby("person")["rating"].transform("mean")
        by_film = above.groupby(self.others["movie_id"])
        return (by_film.sum() / (by_film.size() + 2)).to_dict()


def people(ratings):
    return [Person(own, ratings.drop(own.index)) for _, own in ratings.groupby("person")]


def lists(model, persons, draws=DRAWS):
    random = np.random.default_rng(0)
    for person in persons:
        for shown in STANDARD:
            for case in person.cases(shown, draws):
                picks = [pick.movie_id for pick in model.recommend(case.shown, TOP)]
                loved = [film for film in person.most_loved(random) if film not in case.shown]
                disliked = sum(case.hidden.get(film, 5) < 3 for film in picks)
                yield label(shown), ndcg(picks, case.hidden), ndcg(loved, case.hidden), disliked, picks


def table(rows):
    results = pd.DataFrame(rows, columns=["shown", "Usher", "most loved", "disliked picks", "picks"])
    means = results.drop(columns="picks").groupby("shown", sort=False).mean()
    different = results.groupby("shown")["picks"].agg(lambda lists: len(set().union(*lists)))
    return means.assign(ratio=means["Usher"] / means["most loved"], different=different).round(3)


def star_errors(model, persons):
    errors = []
    for person in persons:
        biases = person.film_biases()
        for case in person.cases(20):
            known, mean = [film for film in case.hidden if film in model], np.mean(list(case.shown.values()))
            for film, stars in zip(known, model.predict(case.shown, known), strict=True):
                errors.append(np.array([stars, np.clip(mean + biases.get(film, 0), 0.5, 5)]) - case.hidden[film])
    return np.sqrt(np.mean(np.square(errors), axis=0))


def interviews(model, persons, draws=range(60)):
    """They answer from one half of their ratings, and the picks are scored on the other."""
    best_known, rows = model.films.nlargest(ROUND, "fame")["movie_id"].tolist(), []
    for person in persons:
        for case in person.cases(0.5, draws):
            answers = (
                interview(model, case.shown),
                {film: case.shown[film] for film in best_known if film in case.shown},
            )
            rows.append(
                [ndcg([pick.movie_id for pick in model.recommend(each)], case.hidden) for each in (*answers, {})]
            )
    return pd.DataFrame(rows, columns=["/start", "ten best known", "no questions"]).mean().round(3)


def with_members(ratings, config=DEFAULT_CONFIG, folds=FOLDS):
    """Each person is scored by a model that has learnt from the other folds' histories."""
    for fold in range(folds):
        model = default_model(ratings[(ratings["person"] % folds != fold) & (ratings["movie_id"] > 0)], config)
        yield from lists(model, [each for each in people(ratings) if each.own["person"].iloc[0] % folds == fold])


def main():
    model = default_model()
    persons = people(ratings := histories(model))
    print(f"Known: {(ratings['movie_id'] > 0).groupby(ratings['person']).mean().mean():.1%} of a member's films")
    print(table(lists(model, persons)).to_string())
    ours, baseline = star_errors(model, persons)
    print(f"RMSE at 20 ratings: {ours:.3f} against {baseline:.3f}, {ours / baseline:.3f} times")
    print(interviews(model, persons).to_string())
    print(f"With other members' histories trained on\n{table(with_members(ratings)).to_string()}")


if __name__ == "__main__":
    main()
