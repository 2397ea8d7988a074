"""Follows a message from clause to clause, and pairs each film with the verdict that its author gave it."""

from dataclasses import dataclass, field, replace

from engine.conversation.clauses import Clause
from engine.conversation.cues import cue_in, is_question, is_retraction
from engine.conversation.meanings import HowManyStars, Question, Rating, Reason, SequelOrStars, UnknownFilm, WhichFilm
from engine.conversation.mentions import Films, Mention, Trust, is_aspect, is_everyday
from engine.conversation.verdicts import SCORE, Kind, Verdict, verdict_of
from engine.titles.likeness import Fit
from engine.titles.typed import split_typed

_NOT_THEIR_OPINION = (Reason.SOMEONE_ELSE, Reason.HYPOTHETICAL, Reason.QUESTION, Reason.WANTS_TO_SEE)


@dataclass(slots=True)
class _Topic:
    """A film that the message speaks of, and what has been said of it so far."""

    title: Mention
    clause: Clause
    verdicts: list[Verdict] = field(default_factory=list)
    withdrawn: bool = False
    unsure: bool = False
    """A verdict may have been meant for something else."""


def ratings_in(clauses: list[Clause], films: Films) -> tuple[list[Rating], list[Question]]:
    reader = _Reader(films)
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        reader.read(clause, following)
    topics = [topic for topic in reader.topics if not topic.withdrawn]
    counts_in_tens = any(verdict.out_of_ten for topic in topics for verdict in topic.verdicts)
    outcomes = [_outcome(topic, films, counts_in_tens, alone=len(topics) == 1) for topic in topics]

    ratings: dict[int, list[Rating]] = {}
    for outcome in outcomes:
        if isinstance(outcome, Rating):
            ratings.setdefault(outcome.movie_id, []).append(outcome)
    questions = [outcome for outcome in outcomes if outcome is not None and not isinstance(outcome, Rating)]
    agreed = []
    for movie_id, given in ratings.items():
        if len(stars := sorted({rating.stars for rating in given})) == 1:
            agreed.append(given[0])
        else:
            questions.append(HowManyStars(movie_id, tuple(stars)))
    return agreed, list(dict.fromkeys(questions))


class _Reader:
    def __init__(self, films: Films) -> None:
        self.films = films
        self.topics: list[_Topic] = []
        self._current: list[_Topic] = []
        """What "it", or a verdict on its own, refers to: the last film or list of films."""
        self._shared: Verdict | None = None
        """A verdict that further titles share: "loved Alien and Aliens", "5 stars: ..."."""
        self._heading = False
        self._not_theirs: Reason | None = None
        """Set while the message relays somebody else's opinion, asks or supposes."""
        self._remarks = 0
        self._praised_another = False
        self._gap = "\n"

    def read(self, clause: Clause, following: Clause | None) -> None:
        if "I" in clause.roles and self._not_theirs is Reason.SOMEONE_ELSE and ":" not in self._gap:
            self._not_theirs = None
        asked = "?" in clause.gap and "Q" not in clause.roles and clause.verdict is not None
        # The question mark of "loved Who Framed Roger Rabbit?" is the title's.
        if asked and clause.title and not clause.after.verdict:
            asked = not any(is_question(part) for part in clause.title.text.split(", "))
        trust = self.films.trust(clause.title) if clause.title else Trust.NONE
        cue = None
        if not clause.understood or (clause.title and self.films.match(clause.title.text).fit < Fit.TYPO):
            cue = cue_in(clause.text) if trust is not Trust.SURE else None
        if self._current and (trust is not Trust.SURE or not clause.verdict) and is_retraction(clause.text):
            self._current[-1].withdrawn = self._current[-1].withdrawn or self._remarks == 0
            self._current = []
        elif cue or asked:
            self._set_aside(clause, cue or Reason.QUESTION)
        elif self._not_theirs:
            self._current = []
        elif clause.title and trust is not Trust.NONE and not self._is_aside(clause, clause.title):
            self._film(clause, clause.title, trust)
        elif clause.title or not clause.understood:
            self._remark(clause)
        elif clause.verdict:
            self._verdict(clause, clause.verdict, following)
        self._gap = clause.gap
        ends_sentence = bool(set(clause.gap) & set(".!?\n")) and ":" not in clause.gap
        if ends_sentence and self._not_theirs in (Reason.QUESTION, Reason.WANTS_TO_SEE):
            self._not_theirs = None
        if (ends_sentence or "but" in clause.gap.lower()) and not self._heading:
            self._shared = None

    def _is_aside(self, clause: Clause, title: Mention) -> bool:
        """Whether this is "Pacino is great" after a film, rather than another film."""
        casual = not (title.scored or title.of_films or self.films.is_marked(title.text)) and clause.after.verdict
        return bool(self._current and casual) and self.films.match(title.text).fit < Fit.TYPO

    def _film(self, clause: Clause, title: Mention, trust: Trust) -> None:
        topic = _Topic(title, clause)
        waiting = [] if self._remarks else [earlier for earlier in self._current if not earlier.verdicts]
        if clause.verdict:
            topic.verdicts.append(clause.verdict)
            for earlier in waiting if clause.of_several else ():
                earlier.verdicts.append(clause.verdict)
            is_last = clause.after.verdict or (trust is Trust.ASK and "/" in title.text)
            self._shared, self._heading = None if is_last else clause.verdict, False
        elif self._shared and not clause.roles and "?" not in clause.gap and self._may_share(title):
            topic.verdicts.append(self._shared)
        elif trust is Trust.ASK and not clause.roles and (self._current or self._shared):
            self._remark(clause)  # "saw Heat, Pacino, 9/10"
            return
        listed = not topic.verdicts and waiting and "\n" not in self._gap
        if not listed:
            self._current = []
        self._current.append(topic)
        self.topics.append(topic)
        self._remarks = 0

    def _may_share(self, title: Mention) -> bool:
        """An unknown film can be on a list; a remark in lower case, or with a score of its own, cannot."""
        words = title.text.split()
        return bool(self.films.match(title.text).fit) or (words[0][0].isupper() and words[-1].istitle())

    def _verdict(self, clause: Clause, verdict: Verdict, following: Clause | None) -> None:
        waiting = bool(self._current) and not self._current[-1].verdicts
        before_titles = following is not None and following.title is not None and following.verdict is None
        if before_titles and "P" not in clause.roles and not waiting and ("\n" in self._gap or ":" in clause.gap):
            self._shared, self._heading, self._current = verdict, ":\n" in clause.gap.replace(" ", ""), []
            return
        self._shared = None
        # After a remark on something else, only a score or "I loved it" is still about the film.
        if self._remarks and verdict.kind is not Kind.SCORE and not {"I", "P"} <= set(clause.roles):
            return
        if verdict.kind is Kind.BARE_NUMBER and not clause.roles.rstrip("B") and "\n" in self._gap and not waiting:
            return
        unsure = len(self._current) > 1 and not clause.of_several
        unsure |= bool(self._remarks) and (self._praised_another or self._contradicts(verdict))
        for topic in self._current:
            topic.unsure |= unsure
            topic.verdicts.append(verdict)

    def _remark(self, clause: Clause) -> None:
        self._remarks += 1
        self._shared = None
        # A score belongs to the film only while nothing else could be what it rates.
        subject = clause.title.text if clause.title else ""
        self._praised_another = clause.verdict is not None and not is_aspect(subject)
        if " " in subject and is_everyday(subject) and not (clause.verdict and is_aspect(subject)):
            self._current = []
        if self._remarks > 2 or (self._current and not self._current[-1].title.of_films and not self._rated()):
            self._current = []

    def _contradicts(self, verdict: Verdict) -> bool:
        earlier = [given.stars for topic in self._current for given in topic.verdicts if given.stars]
        return any(abs(stars - (verdict.stars or 0)) > 1 for stars in earlier)

    def _rated(self) -> bool:
        return bool(self._current[-1].verdicts)

    def _set_aside(self, clause: Clause, reason: Reason) -> None:
        self._shared, self._current, self._remarks = None, [], 0
        if reason in _NOT_THEIR_OPINION:
            self._not_theirs = reason
        # "My friend hated Drive but I loved it"
        if reason is Reason.SOMEONE_ELSE and "but" in clause.gap and (title := self.films.named_in(clause.text)):
            self._current = [_Topic(Mention(title, of_films=True), clause)]
            self.topics += self._current


def _outcome(topic: _Topic, films: Films, counts_in_tens: bool, alone: bool) -> Rating | Question | None:
    if not topic.verdicts:
        return _sequel_or_stars(topic, films) if topic.clause.text.endswith(topic.title.text) else None
    kind = max(verdict.kind for verdict in topic.verdicts)
    verdicts = [verdict for verdict in topic.verdicts if (verdict.kind is Kind.FEELING) == (kind is Kind.FEELING)]
    stars = verdicts[0].stars
    likely = sorted({verdict.stars for verdict in verdicts if verdict.stars})
    title = replace(topic.title, scored=topic.title.scored or kind is Kind.SCORE)
    match, trust = films.match(title.text), films.trust(title)
    numbered = (
        kind is Kind.BARE_NUMBER and stars is not None and topic.clause.text.endswith(f"{title.text} {stars:.0f}")
    )
    if numbered and stars and match.movie_id is not None and trust is not Trust.NONE:
        sequel = films.match(f"{title.text} {stars:.0f}")
        if sequel.movie_id is not None and sequel.fit >= Fit.MAIN_TITLE:
            return SequelOrStars(sequel.movie_id, match.movie_id, stars)
        if alone and (stars == 2 or (stars == 3 and films.index.has_title(f"{title.text} 2"))):
            return SequelOrStars(None, match.movie_id, stars)
    if trust is not Trust.SURE or match.movie_id is None:
        return _which_film(title, stars, films) if stars and trust is Trust.ASK else None

    if stars is None or topic.unsure or likely[-1] - likely[0] > (1 if kind is Kind.FEELING else 0):
        return HowManyStars(match.movie_id, tuple(likely))
    if kind is Kind.BARE_NUMBER and counts_in_tens and not verdicts[0].out_of_ten:
        return HowManyStars(match.movie_id, (max(round(stars) / 2, 0.5), stars))
    return Rating(match.movie_id, stars, match.others)


def _sequel_or_stars(topic: _Topic, films: Films) -> SequelOrStars | None:
    """For a title on its own that ends in a number which could be stars."""
    first, _, number = topic.title.text.rpartition(" ")
    score = SCORE.fullmatch(number)
    stars = verdict_of(score).stars if score and first and "W" not in topic.clause.roles else None
    if stars is None or films.trust(replace(topic.title, text=first)) is not Trust.SURE:
        return None
    sequel, original = films.match(topic.title.text).movie_id, films.match(first).movie_id
    return SequelOrStars(sequel, original, stars) if sequel is not None and original not in (None, sequel) else None


def _which_film(title: Mention, stars: float, films: Films) -> WhichFilm | UnknownFilm:
    match, typed = films.match(title.text), split_typed(title.text)
    candidates = match.others if match.fit else ()
    if match.movie_id is not None:
        candidates = (match.movie_id, *candidates)
    elif not candidates and (inner := films.named_in(title.text)):
        candidates = tuple(filter(None, [films.match(inner).movie_id]))
    return WhichFilm(typed, stars, candidates) if candidates else UnknownFilm(typed, stars)
