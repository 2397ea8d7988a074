"""Three regressions on the examples, which judge what a masked message says of each of its films.

One says whether it is the author's own verdict on a film that they have seen, one which number is the score, and one
which stars fit the words. They are trained on first use.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from threading import Lock

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from engine.arrays import Floats
from engine.conversation.cues import cue_in
from engine.conversation.examples import FILM, TOKEN, Example, Stars, examples, plain
from engine.conversation.grammar import Role
from engine.conversation.leanings import DENIALS, leanings_in, mean_stars, respelt
from engine.conversation.regression import Classifier, Features, RangeRegression, hashed
from engine.conversation.shapes import shape_of
from engine.conversation.wording import FEELINGS, SCORE, Kind, agree, is_explicit, verdict_of
from engine.picks import MAX_STARS

STARS = np.arange(1, 11) / 2

_USUAL_STARS_BONUS = 0.04
_RULES, _VOCABULARY = "r", "v"
"""The writers of the rules' own test messages, which are much alike, and of a sentence for each known feeling."""
_RULES_WEIGHT = 0.25
_LEANING_WEIGHT = 0.6
_SHAPE_WEIGHT, _VECTOR_WEIGHT = 0.6, 0.7
_OTHER = "OTHER"
_GRADES = {"a": 4.5, "b": 3.5, "c": 2.5, "d": 1.5, "f": 0.5}
_GRADE = re.compile(
    r"(?<![\w'-])(?:[a-df][+-]|(?:(?<=\ban )|(?<=\ba )|(?<=grade: ))[a-df](?= ?$|[.,!]| from| for| at ))(?![\w+-])"
)
_COUNTED = re.compile(
    r"[ -](?:(?:hour|hr|minute|min|second|day|night|week|month|year|time|ticket|seat|sleep)s?"
    r"|(?:viewing|watche|rewatche|scene|sitting|attempt|trie|kid|friend|beer|oscar|film|movie)s"
    r"|[ap]m|o'?clock|in the morning|people|today|more|of [a-z]+)\b"
)
_RANKED = re.compile(
    r"\b(?:top|bottom|number|no\.|ranked|part|chapter|episode|season|round|take|attempt|viewing|day|row|screen|age|aged"
    r"|turned|since|until|till|by|all|first|last|those|these|other|every|for)[ -]$"
)
"""A bare number after one of these is a rank, a count or a time."""
_BETWEEN = re.compile(r"\bbetween (?:an? )?[\d.]+(?: and (?:an? )?[\d.]+)?$")
_SCORES_LEAD = re.compile(r"[\d./]+(?: stars)? [A-Z]+ \d")
_REPORTED = re.compile(r"(?<!\bi )\b(?:says|thinks|reckons|(?:they|people) say) (?!.*\b(?:i|me)\b).*$")
_LISTED = re.compile(rf"{FILM}(?:(?:, {FILM})*,? (?:and|&|\+) {FILM})+")
_BREAK = re.compile(r"[.!?;|]+ |, | (?=but |and |then |while |whereas |though )| - ")
_SENTENCES = {Role.VERB: f"i {{}} {FILM}", Role.ADJECTIVE: f"{FILM} was {{}}", Role.PREDICATE: f"{FILM} {{}}"}


@dataclass(frozen=True, slots=True)
class Score:
    start: int
    end: int
    stars: float | None
    kind: str


@lru_cache(maxsize=8)
def scores_in(text: str) -> list[Score]:
    scores = [
        Score(*found.span(), min(_GRADES[found[0][0]] + 0.5 * (found[0][-1] == "+"), MAX_STARS), "GRADE")
        for found in _GRADE.finditer(text)
    ]
    for found in SCORE.finditer(text):
        verdict = verdict_of(found)
        kind = "PERCENT" if found["percent"] else "SCORE" if verdict.kind is Kind.SCORE else "NUMBER"
        is_counted = found[0] == "one" or _COUNTED.match(text, found.end()) or _RANKED.search(text, 0, found.start())
        if is_explicit(found) or (verdict.stars and not is_counted):
            scores.append(Score(*found.span(), verdict.stars, kind))
    return sorted(scores, key=lambda score: score.start)


@lru_cache(maxsize=8)
def tokens_of(text: str) -> list[str]:
    """With its kind in the place of each number."""
    for score in reversed(scores_in(text)):
        text = f"{text[: score.start]} {score.kind} {text[score.end :]}"
    return [respelt(plain(token)) for token in TOKEN.findall(text)]


def about(text: str, film: int) -> tuple[str, str]:
    """The whole message and the clauses that speak of its `film`-th film. The other films are OTHER in both."""
    places = [found.start() for found in re.finditer(FILM, text)]
    if len(places) == 1:
        return text, text
    at = places[film]
    start, end = next((it.span() for it in _LISTED.finditer(text) if it.start() <= at < it.end()), (at, at + len(FILM)))
    before, after = text[:start], text[end:]
    lead, rest = before, after
    if FILM in before:
        since = before.rpartition(FILM)[2]
        lead = since[cut:] if (cut := _cut(since)) is not None else _BREAK.split(before)[-1]
    if FILM in after:
        until = after.partition(FILM)[0]
        rest = until[:cut] if (cut := _cut(until)) is not None else _BREAK.split(after)[0]
    whole, part = (FILM.join(side.replace(FILM, _OTHER) for side in sides) for sides in ((before, after), (lead, rest)))
    return whole, part


def _cut(between: str) -> int | None:
    """Where the talk of one film ends and that of the next begins: at the last of the strongest breaks."""
    breaks = list(_BREAK.finditer(between))
    return max(breaks, key=lambda it: (it[0][0] in ".!?;|", it.start())).end() if breaks else None


def _grams(tokens: Sequence[str], prefix: str = "") -> list[str]:
    return [prefix + gram for gram in (*tokens, *map(" ".join, pairwise(["^", *tokens, "$"])))]


@lru_cache(maxsize=8192)
def _letters(word: str) -> tuple[str, ...]:
    edged = f"<{word}>"
    return tuple(f"#{edged[at : at + 4]}" for at in range(len(edged) - 3)) if len(word) > 3 and word.islower() else ()


def own_features(whole: str, part: str) -> Features:
    """The words, by where they stand."""
    tokens = tokens_of(whole)
    own = tokens if part == whole else tokens_of(part)
    at = tokens.index(FILM) if FILM in tokens else 0
    features = dict.fromkeys((gram for token in own for gram in _letters(token)), 0.3)
    features |= dict.fromkeys(_grams(tokens), 0.7) | dict.fromkeys(_grams(own, "own:"), 0.7)
    features |= dict.fromkeys((f"before:{token}" for token in tokens[:at]), 0.6)
    features |= dict.fromkeys((f"after:{token}" for token in tokens[at + 1 : at + 4]), 0.6)
    return features


def shape_features(whole: str, part: str) -> Features:
    lead = whole[: whole.index(FILM)] + "it"
    signs = [
        f"cue {cue_in(whole)}",
        f"leading cue {cue_in(lead)}",
        f"own cue {cue_in(part)}",
        *shape_of(tokens_of(part)),
    ]
    if part != whole:
        signs += (f"whole {sign}" for sign in shape_of(tokens_of(whole)) if sign.startswith(("lead", "earlier")))
    return dict.fromkeys(signs, 1.0)


def star_features(part: str) -> Features:
    tokens = tokens_of(part)
    features = dict.fromkeys((gram for token in tokens for gram in _letters(token)), 0.4)
    features |= dict.fromkeys(_grams(tokens), 0.6)
    denied = 0
    for token in tokens:
        features[f"not {token}" if denied > 0 else f"is {token}"] = 0.8
        denied = 3 if token in DENIALS else 0 if token in ".,!?|" else denied - 1
    return features


def leaning_features(part: str) -> Features:
    """What the known words come to, each summary spread over the two nearest numbers of stars."""
    felt = leanings_in(tokens_of(part))
    if not felt:
        return {"none": 1}
    stars = [each.stars for each in felt]
    mean = mean_stars(felt)
    summaries = {"mean": mean, "least": min(stars), "most": max(stars), "last": stars[-1]}
    summaries["weightiest"] = max(reversed(felt), key=lambda each: each.weight).stars
    features = {f"spread {round(max(stars) - min(stars))} {round(mean)}": 0.7}
    for name, value in summaries.items():
        weight = 1.6 if name == "mean" else 0.7
        features |= {f"{name} {at}": weight * (1 - abs(at - value)) for at in STARS.tolist() if abs(at - value) < 1}
    return features


def _star_rows(parts: Sequence[str]) -> csr_array:
    blocks = [hashed(map(star_features, parts)), _LEANING_WEIGHT * hashed(map(leaning_features, parts))]
    return csr_array(hstack(blocks), dtype=np.float32)


def score_features(whole: str, part: str) -> Iterator[tuple[Score, Features]]:
    scores, film = scores_in(whole), whole.index(FILM)
    opens = film - part.index(FILM)
    for place, score in enumerate(scores):
        before, after = ["^", "^", *tokens_of(whole[: score.start])], [*tokens_of(whole[score.end :]), "$", "$"]
        side = "after" if score.start > film else "before"
        between = tokens_of(whole[film + len(FILM) : score.start] if side == "after" else whole[score.end : film])
        is_nearest = all(not token.isupper() for token in between)
        signs = [
            f"-1 {before[-1]}", f"-2 {before[-2]} {before[-1]}", f"+1 {after[0]}", f"+2 {after[0]} {after[1]}",
            *(f"near before {token}" for token in before[-4:]), *(f"near after {token}" for token in after[:3]),
            f"{side} {is_nearest}", f"other between {_OTHER in between}", f"own {0 <= score.start - opens < len(part)}",
            f"alone {len(scores) == 1}", f"last {place == len(scores) - 1} {_OTHER in whole}",
            f"spelt {whole[score.start].isalpha()}", f"half {not (score.stars or 0.0).is_integer()}",
            f"explicit elsewhere {any(it.kind != 'NUMBER' for it in scores if it is not score)}", "",
        ]  # fmt: skip
        yield score, dict.fromkeys([*signs, *(f"{score.kind} {sign}" for sign in signs)], 1.0)


@dataclass(frozen=True, eq=False)
class Embedding:
    """The sentence model."""

    encode: Callable[[Sequence[str]], Floats]
    vectors: Floats
    """For `sentences()`."""
    judge: "Judge | None" = None
    """One that is trained already."""


@dataclass(frozen=True, slots=True)
class Judgement:
    own: float
    """The chance that the author gives their own verdict on the film, and has seen it."""
    stars: float | None
    """None where the score is out of range."""
    fit: float
    """The chance that the stars are right, if so."""
    score: Score | None
    """Where the stars come from. None if from the words."""
    fits: tuple[float, ...]
    """By the words alone, the same chance for each of `STARS`."""
    whole: str
    part: str
    """With `whole`, as `about` gives them."""

    def fit_of(self, stars: float) -> float:
        return self.fits[round(2 * stars) - 1]


@dataclass(frozen=True, slots=True)
class _Case:
    """One film of an example."""

    writer: str
    whole: str
    part: str
    label: Stars | None


def _cases(listed: Iterable[Example]) -> list[_Case]:
    cases = [_Case(it.writer, *about(it.text, film), label) for it in listed for film, label in enumerate(it.labels)]
    for phrase, (role, stars) in FEELINGS.items():
        text = _SENTENCES[role].format(phrase)
        cases.append(_Case(_VOCABULARY, text, text, (stars - 0.5, stars + 0.5)))
    return cases


@cache
def sentences() -> list[str]:
    """What the sentence model has to encode for training."""
    return list(dict.fromkeys(_as_sentence(text) for case in _cases(examples()) for text in (case.whole, case.part)))


def _as_sentence(text: str) -> str:
    return text.replace(FILM, "the movie").replace(_OTHER, "another movie")


class Judge:
    def __init__(self, listed: Iterable[Example], embedding: Embedding | None = None) -> None:
        self._embedding, cases = embedding, _cases(listed)
        rows = {text: row for row, text in enumerate(sentences())} if embedding else {}

        def vectors(texts: list[str]) -> Floats:
            if embedding is None:
                return np.empty((len(texts), 0), np.float32)
            return embedding.vectors[[rows[_as_sentence(text)] for text in texts]]

        said = [case for case in cases if case.writer != _VOCABULARY]
        self._own = Classifier(
            _own_rows(said, vectors([case.whole for case in said])),
            np.array([case.label is not None for case in said]),
            np.array([_RULES_WEIGHT if case.writer == _RULES else 1 for case in said]),
        )
        scores: list[tuple[Features, bool]] = []
        felt: list[tuple[str, Stars]] = []
        for case in cases:
            if label := case.label:
                own = [
                    (row, label[0] <= (it.stars or 0) <= label[1]) for it, row in score_features(case.whole, case.part)
                ]
                scores += own
                if case.writer != _RULES and not any(fits for _, fits in own):
                    felt.append((case.part, label))
        self._score = Classifier(hashed(row for row, _ in scores), np.array([fits for _, fits in scores]))
        parts = [part for part, _ in felt]
        self._stars = RangeRegression(_star_rows(parts), vectors(parts), np.array([label for _, label in felt]), STARS)

    def of(self, text: str, film: int) -> Judgement:
        """What the masked `text` says of its `film`-th film."""
        whole, part = about(text, film)
        vectors = np.empty((2, 0), np.float32)
        if self._embedding:
            vectors = self._embedding.encode([_as_sentence(each) for each in dict.fromkeys((whole, part))])
        own = float(self._own.chances(_own_rows([_Case("", whole, part, None)], vectors[:1]))[0])
        chances = self._stars.chances(_star_rows([part]), vectors[-1:])[0]
        # Of stars that fit about as well, those that the rules give to the same word.
        felt = leanings_in(tokens_of(part))
        usual = [each.stars for each in felt if each.weight == 1][-1:] if agree([each.stars for each in felt]) else []
        best = np.argmax(chances + _USUAL_STARS_BONUS * np.isin(STARS, usual))
        said = Judgement(own, float(STARS[best]), float(chances[best]), None, tuple(chances.tolist()), whole, part)
        if found := list(score_features(whole, part)):
            fits = self._score.chances(hashed(row for _, row in found)).tolist()
            scores = [(fit, score) for fit, (score, _) in zip(fits, found, strict=True)]
            fit, score = max(scores, key=lambda each: each[0])
            if fit > 0.5 or is_scored(part):
                rival = max((chance for chance, other in scores if other.stars != score.stars), default=0.0)
                fit = 0 if _is_in_doubt(whole, score) else fit * (1 - rival) / (1 - fit * rival)
                return replace(said, stars=score.stars, fit=fit, score=score)
        return said


def _is_in_doubt(whole: str, score: Score) -> bool:
    """Whether the score is denied, reported or a date, or may go with either of two films."""
    lead = _BREAK.split(whole[: score.start])[-1]
    is_denied = not DENIALS.isdisjoint(tokens_of(lead)[-3:])
    is_date = lead.endswith((" on ", " until ", " till ")) and "/" in whole[score.start : score.end]
    is_compared = _OTHER in whole and " than " in whole and len(scores_in(whole)) == 1
    leads_each = _SCORES_LEAD.match(whole)  # "5/5 Heat 4/5 Casino"
    is_a_range = _BETWEEN.search(whole, 0, score.end)
    return bool(is_denied or is_date or is_compared or leads_each or is_a_range or _REPORTED.search(lead))


def is_scored(text: str) -> bool:
    return any(score.kind != "NUMBER" for score in scores_in(text))


def _own_rows(cases: Sequence[_Case], vectors: Floats) -> csr_array:
    """A scored message has its features twice, as the same words can mean something else beside a score."""
    words = hashed(own_features(case.whole, case.part) for case in cases)
    shapes = _SHAPE_WEIGHT * hashed(shape_features(case.whole, case.part) for case in cases)
    rows = hstack([words, shapes, csr_array(_VECTOR_WEIGHT * vectors)])
    return csr_array(
        hstack([rows, diags_array([0.7 * is_scored(case.part) for case in cases]) @ rows]), dtype=np.float32
    )


_training = Lock()
_trained: dict[Embedding | None, Judge] = {}


def judge(embedding: Embedding | None, make: Callable[[], Judge] | None = None) -> Judge:
    """The first call trains it, or gets it from `make`."""
    if embedding and embedding.judge:
        return embedding.judge
    with _training:
        if embedding not in _trained:
            _trained[embedding] = make() if make else Judge(examples(), embedding)
        return _trained[embedding]
