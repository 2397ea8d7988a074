"""Follows a message from clause to clause, and pairs each film with the verdicts that its author gave it."""

from dataclasses import dataclass, field
from itertools import zip_longest

from engine.conversation import cues
from engine.conversation.clauses import Clause
from engine.conversation.meanings import Reason
from engine.conversation.mentions import Films, Mention, Trust, is_aspect, is_everyday, is_name, is_plain_talk
from engine.conversation.verdicts import SCORE, Kind, Verdict, verdict_of, wording_of
from engine.conversation.vocabulary import TALK, mentions
from engine.titles.likeness import Fit

_NOT_THEIR_OPINION = (Reason.SOMEONE_ELSE, Reason.HYPOTHETICAL, Reason.QUESTION, Reason.WANTS_TO_SEE)
_MAX_REMARKS = 2


@dataclass(slots=True)
class Topic:
    """A film that the message speaks of, and what is said of it."""

    title: Mention
    clause: Clause
    verdicts: list[Verdict] = field(default_factory=list)
    withdrawn: bool = False
    unsure: bool = False
    """A verdict may have been meant for something else, or not quite meant."""
    may_be_another: bool = False
    """A remark suggests a namesake of the film, or no film at all."""


def topics_in(clauses: list[Clause], films: Films) -> list[Topic]:
    reader = _Reader(films)
    for clause, following in zip_longest(clauses, clauses[1:]):
        reader.read(clause, following)
    return [topic for topic in reader.topics if not topic.withdrawn]


class _Reader:
    def __init__(self, films: Films) -> None:
        self.topics: list[Topic] = []
        self._films = films
        self._previous = Clause("", "\n")
        self._current: list[Topic] = []
        """What "it", or a verdict on its own, refers to: the last film or list of films."""
        self._remarks: list[Clause] = []
        """What was said of other things since then."""
        self._shared: Verdict | None = None
        """A verdict that further titles share: "loved Alien and Aliens", "5 stars: ..."."""
        self._shared_across_lines = False
        self._not_theirs: Reason | None = None
        """Set while the message relays somebody else's opinion, asks or supposes."""
        self._not_theirs_across_lines = False

    def read(self, clause: Clause, following: Clause | None) -> None:
        films = self._films
        if "I" in clause.roles and ":" not in self._previous.gap and self._not_theirs is Reason.SOMEONE_ELSE:
            self._not_theirs = None
        trust = films.trust(clause.title) if clause.title else Trust.NONE
        if self._current and trust is not Trust.SURE:
            self._weigh_afterthought(clause)
        if self._current and self._is_signed(clause):
            self._current[-1].unsure = True
        if self._corrects(clause, trust):
            self._previous = clause
            return
        if reason := self._reason_to_set_aside(clause, trust, following):
            self._set_aside(clause, reason)
        elif self._not_theirs:
            self._current = []
        elif trust is not Trust.SURE and not clause.verdict and (subject := films.subject_of(clause.text)):
            self._introduce(subject, clause)
        elif clause.title and trust is not Trust.NONE and not self._is_aside(clause, clause.title, trust):
            self._film(clause, clause.title, trust)
        elif clause.title or not clause.understood:
            self._remark(clause)
        elif clause.verdict:
            self._verdict(clause, clause.verdict, following)

        self._previous = clause
        turns = "but" in clause.gap.lower()
        if (clause.ends_sentence or turns) and not self._shared_across_lines:
            self._shared = None
        if (clause.ends_sentence and not self._not_theirs_across_lines) or (
            turns and self._not_theirs is Reason.HYPOTHETICAL
        ):
            self._not_theirs = None

    def _weigh_afterthought(self, clause: Clause) -> None:
        """What comes right after a verdict can take it back ("jk") or put it in doubt ("yes or no?")."""
        text, topic, previous = clause.text, self._current[-1], self._previous
        if cues.is_retraction(text):
            for withdrawn in () if self._remarks else self._current:
                withdrawn.withdrawn = True
            self._current = []
        elif not previous.ends_sentence and cues.casts_doubt(text + clause.gap):
            topic.unsure |= "Q" not in previous.roles
        elif cues.admits_not_seeing(text):
            topic.unsure = True
        elif cues.names_a_version(text):
            topic.may_be_another = True
        elif topic.verdicts and "\n" not in previous.gap and not wording_of(text) and not is_aspect(text):
            first, _, rest = text.partition(" ")
            runs_on = first.lower() in TALK["continuations"] or (first == "for" and cues.is_signature(rest))
            topic.unsure |= runs_on and previous.gap == " " and not clause.verdict
            topic.unsure |= topic.verdicts[-1].may_be_an_average  # A pasted listing: "6.9/10, 91 min".
            topic.may_be_another |= cues.names_other_work(text) or (not clause.verdict and self._strays(text, topic))

    def _is_signed(self, clause: Clause) -> bool:
        """Whether the line ends in a name after a dash, as a quotation does."""
        follows_dash = self._previous.verdict is not None and self._previous.gap.strip() == "-"
        return follows_dash and "\n" in clause.gap and cues.is_signature(clause.text)

    def _strays(self, remark: str, topic: Topic) -> bool:
        """Whether a remark is not of films, where only a feeling marked the title: "Munich was fun, great beer"."""
        title = topic.title
        if title.of_films or self._films.is_marked(title.text):
            return False
        is_feeling = all(verdict.kind is Kind.FEELING for verdict in topic.verdicts)
        is_weak = is_name(title.text) or is_plain_talk(title.text) or (title.felt_now and " " not in title.text)
        names_somebody = any(word.istitle() and len(word) > 1 and "'" not in word for word in remark.split())
        return is_feeling and is_weak and not (names_somebody or mentions(remark, TALK["film_talk"]))

    def _corrects(self, clause: Clause, trust: Trust) -> bool:
        """Puts the last verdict in doubt after "no wait 5/5", and drops it after "I meant Aliens"."""
        title = clause.title.text if clause.title and trust is Trust.SURE else ""
        title = "" if title in TALK["corrections"] else title  # Typo and Wrong are films too.
        text = clause.text.replace(title, "")
        if not (self._current and self._current[-1].verdicts and cues.is_correction(text)):
            return False
        topic = self._current[-1]
        topic.unsure = True
        topic.withdrawn |= self._films.named_in(clause.text) not in (None, topic.title.text)
        topic.verdicts += map(verdict_of, SCORE.finditer(text))
        return not title

    def _reason_to_set_aside(self, clause: Clause, trust: Trust, following: Clause | None) -> Reason | None:
        if "?" in clause.gap and clause.verdict and "Q" not in clause.roles:
            # The question mark of "loved Who Framed Roger Rabbit?" is the title's.
            parts = clause.title.text.split(", ") if clause.title and not clause.after.verdict else []
            if not any(map(cues.is_question, parts)):
                return Reason.QUESTION
        if clause.after.verdict and clause.text.endswith(" then"):
            return Reason.QUESTION  # "so Heat is good then"
        if trust is Trust.SURE or (clause.understood and clause.title is None and ":" not in clause.gap):
            return None
        if clause.title and self._films.match(clause.title.text).fit >= Fit.TYPO and ":" not in clause.gap:
            return None
        is_speaker = ":" in clause.gap and clause.text.istitle() and " " not in clause.text and not clause.verdict
        if is_speaker and following and following.title and not is_everyday(clause.text):
            return Reason.SOMEONE_ELSE
        return cues.cue_in(clause.text)

    def _set_aside(self, clause: Clause, reason: Reason) -> None:
        self._shared, self._current, self._remarks = None, [], []
        if reason in _NOT_THEIR_OPINION and not (self._not_theirs and self._not_theirs_across_lines):
            self._not_theirs = reason
            # An opening line can frame all that follows. A remark in a list of the author's own ratings does not.
            frames = reason in (Reason.SOMEONE_ELSE, Reason.HYPOTHETICAL) and not self.topics
            self._not_theirs_across_lines = frames or ":" in clause.gap
        # "My friend hated Drive but I loved it"
        title = self._films.named_in(clause.text) if reason is Reason.SOMEONE_ELSE else None
        if title and not self._films.named_in(clause.text.replace(title, "")):
            self._introduce(Mention(title), clause)

    def _introduce(self, title: Mention, clause: Clause) -> None:
        self._current, self._remarks, self._shared = [Topic(title, clause)], [], None
        self.topics += self._current

    def _is_aside(self, clause: Clause, title: Mention, trust: Trust) -> bool:
        """Whether this is "Pacino" or "Pacino is great" after a film, rather than another film."""
        if trust is Trust.SURE or title.scored or title.of_films or self._films.is_marked(title.text):
            return False
        fit = self._films.match(title.text).fit
        if clause.roles:
            return bool(self._current and clause.after.verdict) and fit < Fit.TYPO
        # An unknown film can be on a list, but a remark in lower case cannot.
        is_listed = self._shared and (fit or (title.text[0].isupper() and title.text.split()[-1].istitle()))
        return bool(self._current or self._shared) and not is_listed

    def _film(self, clause: Clause, title: Mention, trust: Trust) -> None:
        topic = Topic(title, clause)
        waiting = bool(self._current) and not self._current[-1].verdicts and not self._remarks
        if clause.verdict:
            for rated in (*self._current, topic) if waiting and clause.of_several else (topic,):
                rated.verdicts.append(clause.verdict)
            topic.unsure = bool(clause.before.verdict) and self._has_other_subject(clause)
            topic.unsure |= clause.before.roles == "BF" and clause.verdict.may_be_a_count  # "two for Heat"
            # One film is not plural: "the birds are amazing".
            topic.may_be_another = clause.after.of_several and not waiting and title.text.islower() and not title.scored
            is_last = clause.after.verdict or (trust is Trust.ASK and "/" in title.text)
            self._shared, self._shared_across_lines = None if is_last else clause.verdict, False
        elif self._shared and not clause.roles and "?" not in clause.gap:
            topic.verdicts.append(self._shared)
        if topic.verdicts or not waiting or "\n" in self._previous.gap:
            self._current = []
        self._current.append(topic)
        self.topics.append(topic)
        self._remarks = []

    def _verdict(self, clause: Clause, verdict: Verdict, following: Clause | None) -> None:
        starts_line = "\n" in self._previous.gap
        heads_titles = following is not None and following.title is not None and following.verdict is None
        if heads_titles and "P" not in clause.roles and (":" in clause.gap or (starts_line and "-" in clause.gap)):
            self._head(clause, verdict)
            return
        self._shared = None
        is_count = clause.roles == "B" and verdict.may_be_a_count
        # After a remark on something else, only a number or "I loved it" is still about the film.
        if self._remarks and (is_count or (verdict.kind is Kind.FEELING and not {"I", "P"} <= set(clause.roles))):
            return
        if clause.roles == "B" and self._previous.gap.strip() in ("and", "&") and self._previous.text[-1].isdigit():
            return  # "Toy Story 2 and 3"
        if is_count and starts_line and not (self._current and not self._current[-1].verdicts):
            return
        unsure = self._may_mean_something_else(clause, verdict)
        for topic in self._current:
            topic.unsure |= unsure
            topic.verdicts.append(verdict)
        # A list shares one verdict; whatever follows is about its last film.
        self._current = self._current[-1:]

    def _head(self, clause: Clause, verdict: Verdict) -> None:
        """Takes "5 stars:" for the titles that follow, but not the place in "1 - Heat" or the reply "ok - Heat"."""
        self._shared_across_lines = "\n" in clause.gap
        is_rating = verdict.kind is Kind.SCORE or (verdict.kind is Kind.FEELING and ":" in clause.gap)
        self._shared = verdict if is_rating and not cues.may_be_date(clause.text) else None
        self._current = []

    def _may_mean_something_else(self, clause: Clause, verdict: Verdict) -> bool:
        if not self._current:
            return False
        topic = self._current[-1]
        if len(self._current) > 1 and not clause.of_several:
            return True
        if self._remarks:
            last = self._remarks[-1]
            on_the_film = is_aspect(last.text)
            contradicts = any(abs((given.stars or 0) - (verdict.stars or 0)) > 1 for given in topic.verdicts)
            return contradicts or (not on_the_film and (last.verdict is not None or verdict.kind is Kind.FEELING))
        if topic.verdicts or topic.title.of_films or verdict.kind is not Kind.FEELING:
            return self._has_other_subject(clause)
        # Nothing says that the film was watched, so a feeling may be about news of it: "Heat is sold out, awful".
        joint = self._previous.gap.strip()
        if topic.clause.text == topic.title.text and "?" not in joint:
            return joint not in (":", "-") and cues.is_acknowledgement(clause.text)
        return not cues.looks_back(clause.text)

    def _has_other_subject(self, clause: Clause) -> bool:
        """Whether the verb may belong to the subject of the clause before: "Sam came over and loved Heat"."""
        previous = self._previous
        continues = previous.gap.strip() in ("and", "but") and clause.roles[:1] in ("V", "N", "R", "T")
        is_film = previous.title is not None and self._films.trust(previous.title) is Trust.SURE
        # A capital there is more likely the end of a title: "Stop Worrying and Love the Bomb".
        is_theirs = not is_film and (clause.text[0].isupper() or not cues.is_about_oneself(previous.text))
        return continues and is_theirs

    def _remark(self, clause: Clause) -> None:
        self._remarks.append(clause)
        self._shared = None
        # A score belongs to the film only while nothing else could be what it rates.
        subject = clause.title.text if clause.title else ""
        changes_subject = " " in subject and is_everyday(subject) and not (clause.verdict and is_aspect(subject))
        is_established = any(topic.title.of_films or topic.verdicts for topic in self._current[-1:])
        if changes_subject or len(self._remarks) > _MAX_REMARKS or not is_established:
            self._current = []
