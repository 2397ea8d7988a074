"""Prints the weights for engine/conversation/confidence.py. Run it after adding many examples.

uv run python -m scripts.fit_confidence
"""

from collections.abc import Iterator

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from engine.conversation.confidence import signs_of
from engine.conversation.examples import Stars, examples
from engine.conversation.verdicts import Judge, Judgement

WRITERS = "abde"
NEAR_MISS_WEIGHT = 0.5
"""Half a star out does less harm than a rating that nobody gave."""


def held_out() -> Iterator[tuple[Judgement, Stars | None]]:
    """Each writer's messages, judged without sight of them."""
    for writer in WRITERS:
        judge = Judge([example for example in examples() if example.writer != writer])
        for example in examples():
            for film, label in enumerate(example.labels if example.writer == writer else ()):
                yield judge.of(example.text, film), label


def weights_for(judged: list[tuple[Judgement, Stars | None]]) -> dict[str, float]:
    misses = [
        max(label[0] - (said.stars or 0), (said.stars or 0) - label[1], 0) if label else 5 for said, label in judged
    ]
    names = DictVectorizer(sparse=False)
    rows = names.fit_transform([{name: float(it) for name, it in signs_of(said).items()} for said, _ in judged])
    harm = [NEAR_MISS_WEIGHT if miss == 0.5 else 1 for miss in misses]
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, [not miss for miss in misses], harm)
    return {name: round(float(weight), 2) for name, weight in zip(names.feature_names_, fitted.coef_[0], strict=True)}


def main() -> None:
    judged = list(held_out())
    print("_FOR_A_SCORE =", weights_for([(said, label) for said, label in judged if said.score]))
    print("_FOR_WORDS =", weights_for([(said, label) for said, label in judged if not said.score]))


if __name__ == "__main__":
    main()
