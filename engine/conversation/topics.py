"""Follows a message from clause to clause, and pairs each film with the verdicts that its author gave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from engine.conversation import corrections
from engine.conversation.clauses import Clause
from engine.conversation.cues import may_be_date
from engine.conversation.everyday import is_aspect, is_everyday, is_plain_talk
from engine.conversation.grammar import Role
from engine.conversation.meanings import Reason, Viewing
from engine.conversation.mentions import Films, Mention
from engine.conversation.trust import Trust, title_in, trust_in
from engine.conversation.vocabulary import TALK, as_phrase, has_phrase, split_phrases, words_of
from engine.conversation.voice import Voice, may_have_other_subject, reason_to_set_aside
from engine.conversation.wording import NO_WORDS, SCORE, Kind, Verdict, has_role, is_past, verdict_of, wording_of
from engine.titles.fit import Fit

_MAX_REMARKS = 4


@dataclass(slots=True)
class Topic:
    """A film that the message speaks of, and what is said of it."""

    title: Mention
    clause: Clause
    verdicts: list[Verdict] = field(default_factory=list)
    pictured: Verdict | None = None
    """An emoji's verdict, which any other beats."""
    remarks: list[str] = field(default_factory=list)
    """Unknown words that followed it, which may hold a feeling."""
    viewing: Viewing | None = None
    withdrawn: bool = False
    stars_in_doubt: bool = False
    """A verdict may have been meant for something else, or not quite meant."""
    feeling_in_doubt: bool = False
    """The same of a feeling, which matters only where no score comes with it."""
    film_in_doubt: bool = False
    """A remark suggests a namesake of the film, or no film at all."""


def topics_in(clauses: list[Clause], films: Films, pictured: Mapping[str, str]) -> list[Topic]:
    reader = _Reader(films, pictured)
    for clause, following in zip_longest(clauses, clauses[1:]):
        reader.read(clause, following)
    return [topic for topic in reader.topics if not topic.withdrawn]


class _Reader:
    def __init__(self, films: Films, pictured: Mapping[str, str]) -> None:
        self.topics: list[Topic] = []
        self._films = films
        self._pictured = pictured
        self._voice = Voice()
        self._previous = Clause("", "\n")
        self._current: list[Topic] = []
        """What "it", or a verdict on its own, refers to: the last film or list of films."""
        self._remarks: list[Clause] = []
        """What was said of other things since then."""
        self._shared: Verdict | None = None
        """A verdict that further titles share: "loved Alien and Aliens", "5 stars: ..."."""
        self._shared_across_lines = False
        self._several: list[Topic] = []
        """The films that the last verdict went to, of which the first `_handed_out` have a number of their own."""
        self._handed_out = 0

    def read(self, clause: Clause, following: Clause | None) -> None:
        trust = trust_in(clause.title, self._films)
        self._voice.start_clause(clause, self._previous)
        if self._current:
            self._weigh_correction(clause, trust)
        if not self._take_correction(clause, trust):
            self._take_clause(clause, trust, following)
            self._voice.end_clause(clause)
            if (clause.ends_sentence or "but" in clause.joint) and not self._shared_across_lines:
                self._shared = None
        self._previous = clause

    def _weigh_correction(self, clause: Clause, trust: Trust) -> None:
        """What comes right after a verdict can take it back ("jk") or put it in doubt ("yes or no?")."""
        text, topic, previous = clause.text, self._current[-1], self._previous
        if trust is Trust.SURE:
            pass  # Another film, unless it is a signature that happens to be a title.
        elif corrections.is_retraction(text):
            # After a remark on something else, it is the remark that is taken back.
            for current in self._current:
                current.withdrawn |= not self._remarks
            self._current = []
            return
        elif not previous.ends_sentence and corrections.asks_for_agreement(clause):
            if not text.startswith("or ") and title_in(text, self._films) not in (None, topic.title.text):
                return
            topic.stars_in_doubt |= Role.POLITE not in previous.roles
        elif corrections.admits_not_seeing(text):
            topic.stars_in_doubt = True
        elif corrections.names_a_version(text):
            topic.film_in_doubt = True
        elif topic.verdicts and not previous.ends_line and wording_of(text) is None and not is_aspect(text):
            self._weigh_unknown_words(clause, topic)
        topic.stars_in_doubt |= corrections.is_signature(clause, previous)

    def _weigh_unknown_words(self, clause: Clause, topic: Topic) -> None:
        is_pasted_listing = topic.verdicts[-1].may_be_an_average  # "6.9/10, 91 min"
        if is_pasted_listing or corrections.continues_the_score(clause, self._previous):
            topic.stars_in_doubt = True
        only_felt = not clause.verdict and all(verdict.kind is Kind.FEELING for verdict in topic.verdicts)
        strays = only_felt and corrections.strays_from_films(clause.text, topic.title, self._films)
        if strays or corrections.names_other_work(clause.text):
            topic.film_in_doubt = True
        topic.feeling_in_doubt |= corrections.may_undermine(clause, self._previous, topic.verdicts[-1])

    def _take_correction(self, clause: Clause, trust: Trust) -> bool:
        """Doubts the last verdict after "no wait 5/5", and drops it after "I meant Aliens". True if that is all."""
        title = clause.title.text if clause.title and trust is Trust.SURE else ""
        if title in TALK["corrections"]:
            title = ""  # Typo and Wrong are films too.
        text = clause.text.replace(title, "")
        if not (self._current and self._current[-1].verdicts and corrections.is_correction(text)):
            return False
        topic = self._current[-1]
        topic.stars_in_doubt = True
        topic.withdrawn |= title_in(clause.text, self._films) not in (None, topic.title.text)
        topic.verdicts += map(verdict_of, SCORE.finditer(text))
        return not title

    def _take_clause(self, clause: Clause, trust: Trust, following: Clause | None) -> None:
        if reason := reason_to_set_aside(clause, following, self._films):
            self._set_aside(clause, reason)
        elif not self._voice.is_authors:
            self._current = []
        elif clause.title and clause.remark:
            self._introduce(clause.title, clause)
        elif self._opens_with_awaited_score(clause, trust) and clause.verdict:
            self._take_lone_verdict(clause, clause.verdict)
        elif clause.title and trust is not Trust.NONE and not self._is_aside(clause, clause.title, trust):
            self._take_film(clause, clause.title, trust)
        elif clause.title or not clause.understood:
            self._take_remark(clause)
        elif clause.verdict and self._is_heading(clause, following):
            self._take_heading(clause, clause.verdict)
        elif clause.verdict:
            self._take_lone_verdict(clause, clause.verdict)

    def _set_aside(self, clause: Clause, reason: Reason) -> None:
        # "Watched Heat, my dad fell asleep but I loved it" is still about the film.
        is_open = self._awaits_verdict and not self._previous.ends_line and not title_in(clause.text, self._films)
        if is_open and (reason in (Reason.SOMEONE_ELSE, Reason.COMPARISON) or self._current[-1].title.of_films):
            self._remarks.append(clause)
        else:
            self._current, self._remarks = [], []
        self._shared = None
        self._voice.hear_cue(reason, clause, before_any_film=not self.topics)
        # The film is still the topic in "my friend hated Drive but I loved it".
        turns = reason is Reason.HYPOTHETICAL and "but" in clause.joint  # "expected to hate Drive but I loved it"
        title = title_in(clause.text, self._films) if reason is Reason.SOMEONE_ELSE or turns else None
        if title and not title_in(clause.text.replace(title, ""), self._films):
            self._introduce(Mention(title), clause)

    def _introduce(self, title: Mention, clause: Clause) -> None:
        topic = Topic(title, clause, stars_in_doubt=has_phrase(clause.remark, TALK["errands"]))
        topic.stars_in_doubt |= corrections.names_other_work(clause.remark)
        if clause.remark and self._voice.is_authors:
            topic.verdicts, topic.remarks = [clause.verdict] if clause.verdict else [], [clause.remark]
        self._current, self._remarks, self._shared = [topic], [], None
        self.topics += self._current

    def _opens_with_awaited_score(self, clause: Clause, trust: Trust) -> bool:
        """As in "Heat?? 9/10 that shootout", where what follows the score is no film."""
        if not (clause.title and self._awaits_verdict and clause.before.roles == (Role.SCORE,)):
            return False
        is_remark = " " in clause.title.text and not clause.title.has_own_capital
        return is_remark and trust is not Trust.SURE and not self._previous.ends_line

    def _is_aside(self, clause: Clause, title: Mention, trust: Trust) -> bool:
        """Whether this is "Pacino" or "Pacino is great" after a film, rather than another film."""
        if trust is not Trust.SURE and title.text.islower() and clause.roles == (Role.SELF,):
            return True  # "I caved"
        if trust is Trust.SURE or title.is_deliberate or self._films.is_marked(title.text):
            return False
        fit = self._films.match(title.text).fit
        if clause.roles:
            return bool(self._current and clause.after.verdict) and fit < Fit.TYPO
        if self._shared:
            # An unknown film can be on a list, but a remark in lower case cannot.
            return fit is Fit.NONE and not (title.text[0].isupper() and title.text.split()[-1].istitle())
        return bool(self._current)

    @property
    def _awaits_verdict(self) -> bool:
        return bool(self._current) and not self._current[-1].verdicts

    def _take_film(self, clause: Clause, title: Mention, trust: Trust) -> None:
        topic = Topic(title, clause)
        extends_list = self._awaits_verdict and not self._remarks
        if verdict := clause.verdict:
            # "Alien and Aliens are both great"
            self._several = [*self._current, topic] if extends_list and clause.of_several else [topic]
            self._handed_out = 1
            for rated in self._several:
                rated.verdicts.append(verdict)
            is_count = clause.before.roles == (Role.NUMBER, Role.FOR) and verdict.may_be_a_count  # "two for Heat"
            is_count &= not clause.text.lower().startswith(("a ", "an "))
            is_count &= not any(earlier.verdicts and not earlier.stars_in_doubt for earlier in self.topics[-1:])
            topic.stars_in_doubt = is_count or (bool(clause.before.verdict) and self._has_other_subject(clause))
            # One film is not plural: "the birds are amazing".
            is_plural = clause.after.of_several and not extends_list
            topic.film_in_doubt = is_plural and title.text.islower() and not title.scored
            # Only a verdict in front reaches later titles. A slash in a doubtful title may be a score of its own.
            stops_here = clause.after.verdict or (trust is Trust.ASK and "/" in title.text)
            self._shared, self._shared_across_lines = None if stops_here else verdict, False
        elif self._is_likewise(clause):
            topic.verdicts += self._current[-1].verdicts
            topic.stars_in_doubt = self._current[-1].stars_in_doubt
        elif self._shared and not clause.roles and not clause.ends_in_question_mark:
            topic.verdicts.append(self._shared)
            if self._current:
                self._weigh_pair(self._current[-1], title)
        elif (feeling := self._pictured.get(clause.text)) and (clause.text == title.text or title.of_films):
            topic.pictured = (wording_of(feeling) or NO_WORDS).verdict
        elif self.topics and clause.text == title.text and is_plain_talk(title.text) and " " not in title.text:
            topic.film_in_doubt = not self._previous.ends_line and not extends_list  # "Heat, just go. 5/5"
        if topic.verdicts or not extends_list or self._previous.ends_line:
            self._current = []
        self._current.append(topic)
        self.topics.append(topic)
        # "Watched Alien and Aliens last night"
        if Role.WATCHED in self._current[0].clause.roles and (viewing := _viewing_of(self._current[0], topic)):
            for listed in self._current:
                listed.viewing = listed.viewing or viewing
        self._remarks = []

    def _is_likewise(self, clause: Clause) -> bool:
        """As in "Alien was great, so was Heat" and "Heat too"."""
        says_so = clause.roles == (Role.LIKEWISE,) or (not clause.roles and clause.text.endswith(" too"))
        return says_so and bool(self._current and self._previous.verdict) and not clause.ends_in_question_mark

    def _weigh_pair(self, first: Topic, second: Mention) -> None:
        """Two names of which the second is no title may be one film that is missing: "Deadpool and Wolverine"."""
        is_pair = first.clause is self._previous and first.clause.verdict and first.clause.joint in ("and", "&")
        if is_pair and " " not in first.title.text + second.text and self._films.match(second.text).fit < Fit.RESPELT:
            first.title = replace(first.title, text=f"{first.title.text}{first.clause.gap}{second.text}")

    def _take_remark(self, clause: Clause) -> None:
        """A later verdict belongs to the film only while nothing else could be what it rates."""
        self._remarks.append(clause)
        self._shared = None
        subject = clause.title.text if clause.title else ""
        changes_subject = " " in subject and is_everyday(subject) and not (clause.verdict and is_aspect(subject))
        if changes_subject or len(self._remarks) > _MAX_REMARKS:
            self._current = []
        elif self._awaits_verdict:
            self._current[-1].remarks.append(clause.text)

    def _is_heading(self, clause: Clause, following: Clause | None) -> bool:
        """As in "5 stars: Heat" and "5/5 - Heat"."""
        if following is None or following.title is None or following.verdict or Role.PRONOUN in clause.roles:
            return False
        return clause.ends_in_colon or (self._previous.ends_line and "-" in clause.gap)

    def _take_heading(self, clause: Clause, verdict: Verdict) -> None:
        # Not the place in "1 - Heat", nor the reply "ok - Heat".
        is_rating = verdict.kind is Kind.SCORE or (verdict.kind is Kind.FEELING and clause.ends_in_colon)
        self._shared = verdict if is_rating and not may_be_date(clause.text) else None
        self._shared_across_lines = clause.ends_line
        self._current = []

    def _take_lone_verdict(self, clause: Clause, verdict: Verdict) -> None:
        self._shared = None
        if self._take_next_of_several(clause, verdict):
            return
        if not self._current or self._is_of_something_else(clause, verdict):
            return
        in_doubt = self._may_be_of_something_else(clause, verdict)
        for topic in self._current:
            topic.stars_in_doubt |= in_doubt and verdict.kind is not Kind.FEELING
            topic.feeling_in_doubt |= in_doubt and verdict.kind is Kind.FEELING
            topic.verdicts.append(verdict)
        self._several, self._handed_out = self._current, 1
        # A list shares one verdict; whatever follows is about its last film.
        self._current = self._current[-1:]

    def _take_next_of_several(self, clause: Clause, verdict: Verdict) -> bool:
        """Hands out "Jaws and Alien get 5 and 3" in order. Until each film has its own, all are in doubt."""
        previous = self._previous
        if clause.roles not in ((Role.NUMBER,), (Role.SCORE,)) or not previous.verdict or previous.ends_sentence:
            self._several = []
        if len(self._several) < 2:
            return False
        self._handed_out += 1
        for topic in self._several:
            topic.stars_in_doubt = self._handed_out != len(self._several)
        if self._handed_out <= len(self._several):
            self._several[self._handed_out - 1].verdicts = [verdict]
        return True

    def _is_of_something_else(self, clause: Clause, verdict: Verdict) -> bool:
        previous, is_lone_number = self._previous, clause.roles == (Role.NUMBER,)
        if is_lone_number and previous.joint in ("and", "&") and previous.text[-1].isdigit():
            return True  # "Toy Story 2 and 3"
        if is_lone_number and verdict.may_be_a_count:
            return bool(self._remarks) or (previous.ends_line and not self._awaits_verdict)
        # After a remark on something else, only a number or "I loved it" is still about the film.
        return bool(self._remarks) and verdict.kind is Kind.FEELING and not _points_back(clause)

    def _may_be_of_something_else(self, clause: Clause, verdict: Verdict) -> bool:
        topic, is_feeling = self._current[-1], verdict.kind is Kind.FEELING
        if len(self._current) > 1 and not clause.of_several:
            return True
        if self._remarks:
            remark = self._remarks[-1]
            contradicts = any(abs((given.stars or 0) - (verdict.stars or 0)) > 1 for given in topic.verdicts)
            names_a_thing = not {"a", "an", "some"}.isdisjoint(words_of(remark.text))  # "had a curry, loved it"
            is_of_the_remark = remark.verdict is not None or (
                is_feeling and (names_a_thing or not _points_back(clause))
            )
            is_of_the_remark |= verdict.kind is Kind.BARE_NUMBER and is_everyday(remark.text)  # "Friday, 8"
            return contradicts or (is_of_the_remark and not is_aspect(remark.text))
        turns = topic.remarks and self._previous.joint.endswith("but")  # "was brutal but great"
        if topic.verdicts or self._current[0].title.of_films or turns or not is_feeling:
            return self._has_other_subject(clause)
        # Nothing says that the film was watched, so a feeling may be about news of it: "Heat is sold out, awful".
        if topic.clause.text == topic.title.text and not self._previous.ends_in_question_mark:
            return self._previous.joint not in (":", "-") and as_phrase(clause.text) in TALK["acknowledgements"]
        return not _looks_back(clause.text)

    def _has_other_subject(self, clause: Clause) -> bool:
        return may_have_other_subject(clause, self._previous, self._films)


def _viewing_of(first: Topic, last: Topic) -> Viewing | None:
    """Only where the words say on which day a film, or a list of films, was watched."""
    said = " ".join(topic.clause.text.replace(topic.title.text, ",") for topic in (last, first))
    return _viewing(said)


def viewing_in(text: str) -> Viewing | None:
    """The same for a whole message about one film."""
    is_watched = any(has_role(word, Role.WATCHED) for word in words_of(text))
    return _viewing(text) if is_watched else None


def _viewing(said: str) -> Viewing | None:
    days = (phrase for phrase in split_phrases(said, TALK["days"]) if phrase in TALK["days"])
    day = next(days, "today" if has_phrase(said, TALK["just_now"]) else None)
    return Viewing(day, has_phrase(said, TALK["rewatching"])) if day else None


def _points_back(clause: Clause) -> bool:
    """As "I loved it" and "loved it" do."""
    return Role.PRONOUN in clause.roles and not {Role.SELF, Role.VERB}.isdisjoint(clause.roles)


def _looks_back(feeling: str) -> bool:
    """Whether a feeling is worded as one about a film that was watched: "loved it", "it was great", "I love it"."""
    words = set(words_of(feeling))
    return "that" not in words and (is_past(feeling) or {"i", "it"} <= words)
