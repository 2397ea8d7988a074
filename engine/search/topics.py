"""Reads words as topics: genres, moods, subjects, places and people, each wanted or not."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from engine.catalogue.films import Catalogue
from engine.catalogue.genres import genre_key
from engine.conversation.everyday import are_common, are_familiar
from engine.search.index import SearchIndex, keyed, plain, text_terms
from engine.search.lexicon import WORDS, Kind, entry
from engine.search.sentences import Semantics, nearest
from engine.search.words import Word, stem, stemmed

FITS = 0.4
"""The least strength of a term by which a film fits its topic."""
MOST_TOPICS = 10

_LONGEST_PHRASE = 5
_COMMON_TAG = 15
_IN_THE_TEXT = {"subject": 0.85, "words": 1.0, "mood": 0.4}
"""What a tag's words count for in a plot. "Dark" there is seldom the mood."""
_NEAREST_TAGS = 12
_RELATED = 0.45
_SAME_MEANING = 0.62
_NEAREST_PITCHES = 60
_PITCH_FITS = 0.42
_REACH_OF_A_REFUSAL = 7
_SAYS_NOTHING = WORDS["grammar"] | WORDS["filler"]
_EMPTY_STEMS = frozenset(map(stem, _SAYS_NOTHING))


@dataclass(frozen=True, slots=True)
class Topic:
    """One thing that is asked for, in the catalogue's terms."""

    label: str
    """It may hold keyed terms, which `Search.label` spells out."""
    kind: Kind
    terms: tuple[tuple[str, float], ...]
    films: tuple[tuple[int, float], ...] = ()
    """The ids of films whose pitches mean much the same, and how strongly."""
    loosely: bool = False
    """If wanted, films in its manner will do. If unwanted, a little of it will."""


@dataclass(frozen=True, slots=True)
class Found:
    """A topic, or words that are none, and where they stand."""

    start: int
    end: int
    topic: Topic | None
    is_refused: bool = False


@dataclass(frozen=True, eq=False)
class TopicReader:
    search: SearchIndex
    catalogue: Catalogue
    semantics: Semantics | None

    def known(self, words: Sequence[Word], taken: Collection[int] = ()) -> list[Found]:
        """The longest phrases that the lexicon or the catalogue has, outside the words at `taken`."""
        found, start = [], 0
        while start < len(words):
            end = start
            while end < min(start + _LONGEST_PHRASE, len(words)) and end not in taken:
                end += 1
                if end < len(words) and words[end].opens_clause and len(words[end - 1].text) > 2:
                    break
            while end > start and not (topic := self._phrase(words, start, end)):
                end -= 1
            if end > start:
                found.append(Found(start, end, topic))
            start = max(end, start + 1)
        return found

    def read(self, words: Sequence[Word], taken: Collection[int] = ()) -> list[Found]:
        """Everything that `words` ask for, in order. Words that were meant but cannot be used have no topic."""
        known = self.known(words, taken)
        used = {*taken, *(at for each in known for at in range(each.start, each.end))}
        found = sorted((*known, *self._unknown(words, used, known)), key=lambda each: each.start)[: 2 * MOST_TOPICS]
        inside = {at for each in found for at in range(each.start, each.end)}
        found = [_in_context(each, words, inside, taken) for each in found]
        return self._with_pitches(self._joined(found, words), words)

    def _phrase(self, words: Sequence[Word], start: int, end: int) -> Topic | None:
        texts = [word.text for word in words[start:end]]
        text, before = " ".join(texts), words[start - 1].text if start else ""
        if text == "love" and before not in ("about", "of", "on", "and"):
            return None
        if before in ("my", "our") or _is_degree(words, start, end):
            return None  # "My dog is asleep" asks for no dogs.
        if listed := entry(text):
            return self._usable(Topic(listed.label, listed.kind, listed.terms))
        if _SAYS_NOTHING.issuperset(texts) or _is_kind_and_noun(words, start, end):
            return None
        if name := self._name(words, start, end):
            return name
        if listed := next(filter(None, (entry(form, inflected=True) for form in _plain_forms(text))), None):
            return self._usable(Topic(listed.label, listed.kind, listed.terms))
        if self.search.count(term := f"genre:{genre_key(text)}"):
            return Topic(text, "genre", ((term, 1),))
        if texts[-1] not in WORDS["grammar"] and texts[0] not in WORDS["grammar"] and (tag := self.search.tag(text)):
            topic = self._tagged(tag)
            return topic if topic.label == tag or len(texts) > 1 else None
        return None

    def _tagged(self, tag: str) -> Topic:
        term = f"tag:{plain(tag)}"
        topic = self._usable(Topic(tag, "subject", ((term, 1),)))
        return topic if self.search.count(term) >= _COMMON_TAG else _keyed(topic, term)

    def _name(self, words: Sequence[Word], start: int, end: int) -> Topic | None:
        """A person, a studio or a series."""
        texts = [word.text for word in words[start:end]]
        text, following = " ".join(texts), words[end].text if end < len(words) else ""
        before = words[start - 1].text if start else ""
        is_marked = words[start].is_capitalised and not words[start].opens_sentence
        is_placed = following in WORDS["film_nouns"] or before in ("by", "starring")
        # "Frozen", "Stone" and "Bay" are ordinary words too.
        may_be_name = len(texts) > 1 or not are_common(texts) or is_marked or is_placed
        if not may_be_name or (len(texts) == 1 and (entry(text, inflected=True) or self.search.tag(text) == text)):
            name = self.search.collection(text)
            return _collection(name) if name and not are_common(texts) else None
        for form in dict.fromkeys((text, text.removesuffix("s"), text.removesuffix("esque"), text.removesuffix("ian"))):
            if name := self.search.collection(form):
                return _collection(name)
            name = self.search.person(form) if is_marked or len(texts) > 1 or not are_common([form]) else None
            if person := self._person(name or (form.title() if len(texts) > 1 else ""), before):
                return replace(person, loosely=form != text and not text.endswith("s"))
        if len(text) > 5 and len(texts) <= 3 and _SAYS_NOTHING.isdisjoint(texts) and not are_familiar(texts):
            is_a_word = len(texts) == 1 and self.search.count(f"text:{stemmed(text)}")
            return None if is_a_word else self._person(self.search.person(text, 1 + (len(text) > 10)) or "", before)
        return None

    def _person(self, name: str, before: str) -> Topic | None:
        counts = {role: self.search.count(f"{role}:{plain(name)}") for role in ("director", "actor")}
        roles = [role for role, count in counts.items() if count]
        if len(roles) > 1 and (before == "by" or counts["director"] > 2 * counts["actor"]):
            roles = ["director"]
        if before in ("with", "starring", "featuring") and counts["actor"]:
            roles = ["actor"]
        return Topic(name, "person", tuple((f"{role}:{plain(name)}", 1) for role in roles)) if roles else None

    def _usable(self, topic: Topic) -> Topic:
        """With its tags' words, to be found in plots and other tags."""
        share = _IN_THE_TEXT.get(topic.kind, _IN_THE_TEXT["subject"])
        in_text = [
            (f"text:{stemmed(term[4:])}", round(weight * share, 2))
            for term, weight in topic.terms
            if term.startswith("tag:") and weight >= 0.8 and term.count(" ") < 2
        ]
        return replace(topic, terms=tuple(dict((*in_text, *topic.terms)).items()))

    def _unknown(self, words: Sequence[Word], used: Collection[int], known: Sequence[Found]) -> Iterator[Found]:
        """The other words that may say what the film is about."""
        open_words = [
            at
            for at, word in enumerate(words)
            if at not in used and stem(word.text) not in _EMPTY_STEMS and len(word.text) > 2 and not word.text.isdigit()
        ]
        skipped = -1
        for at in open_words[: 2 * MOST_TOPICS]:
            if at == skipped or (at and words[at - 1].text in ("my", "our")):
                continue
            end = at + 1
            if end in open_words and self.search.count(f"text:{stemmed(f'{words[at].text} {words[end].text}')}"):
                skipped, end = end, end + 1
            is_subject = not used or _is_subject(words, at, end, known)
            topic = self._words(" ".join(word.text for word in words[at:end]), is_subject=is_subject)
            if topic or is_subject or not are_common([words[at].text]):
                yield Found(at, end, topic)

    def _words(self, text: str, *, is_subject: bool) -> Topic | None:
        """By their stems, and by the tags that mean much the same."""
        term, tag = list(text_terms(text))[-1], self.search.tag(text)
        is_indexed = bool((self.search.films_with(term)[1] >= FITS).any())
        terms = {term: 1.0} if is_indexed else {}
        if tag:
            terms[f"tag:{plain(tag)}"] = 1.0
        alike = self._tags_like(text)
        closest = alike[0][0] if alike and alike[0][1] >= _SAME_MEANING else None
        if not terms and not closest:
            return self._respelt(text)
        if not is_subject and not tag and are_common(text.split()):
            return None
        if not terms and closest and (listed := entry(plain(closest))):
            return self._usable(Topic(listed.label, listed.kind if listed.kind == "mood" else "words", listed.terms))
        for name, cosine in alike:
            # Only the nearest tags can make a film fit, and only where the words themselves find little.
            is_synonym = cosine >= max(_SAME_MEANING + 0.12 * bool(terms), alike[0][1] - 0.1)
            terms.setdefault(f"tag:{plain(name)}", round(cosine if is_synonym else min(cosine**4, 0.35), 2))
        return _keyed(Topic("", "words", tuple(terms.items())), next(iter(terms)))

    def _respelt(self, text: str) -> Topic | None:
        if len(text) < 5 or are_familiar(text.split()) or not (meant := self.search.respelt(text)):
            return None
        listed = entry(meant)
        return self._usable(Topic(listed.label, listed.kind, listed.terms)) if listed else self._tagged(meant)

    def _tags_like(self, text: str) -> list[tuple[str, float]]:
        if not self.semantics or not len(self.semantics.tags):
            return []
        rows = nearest(self.semantics.tags, self.semantics.encoder.encode([text])[0], _NEAREST_TAGS)
        return [(self.search.tags[row], cosine) for row, cosine in rows if cosine >= _RELATED]

    def _joined(self, found: list[Found], words: Sequence[Word]) -> list[Found]:
        """ "Horror or thriller" is one topic, as is "French and Italian", which no film is."""
        joined: list[Found] = []
        for each in found:
            last = joined[-1] if joined else None
            if last and last.topic and each.topic and not last.is_refused and not each.is_refused:
                between = [word.text for word in words[last.end : each.start]]
                are_names = last.topic.kind == each.topic.kind and each.topic.kind in ("place", "person", "collection")
                if ("or" in between and len(between) <= 3) or (are_names and not self._meet(last.topic, each.topic)):
                    joined[-1] = Found(last.start, each.end, _either(last.topic, each.topic))
                    continue
            joined.append(each)
        return joined

    def _meet(self, one: Topic, other: Topic) -> bool:
        def films(topic: Topic) -> set[int]:
            postings = (self.search.films_with(term) for term, _ in topic.terms)
            return {film for films, strengths in postings for film in films[strengths >= FITS].tolist()}

        return not films(one).isdisjoint(films(other))

    def _with_pitches(self, found: list[Found], words: Sequence[Word]) -> list[Found]:
        """Loose words together describe a story. They become one topic, which is also compared with the pitches."""
        loose = [each for each in found if not each.is_refused and each.topic and each.topic.kind == "words"]
        topics = [each.topic for each in loose if each.topic]
        if not loose:
            return found
        # A film has to have about half of them, the rare ones counting for more.
        rarity = [math.log(self.search.size / (1 + self.search.count(topic.terms[0][0]))) + 1 for topic in topics]
        shares = [min(1.0, 1.25 * each / sum(rarity)) for each in rarity]
        terms = {
            term: round(weight * share, 3)
            for topic, share in zip(topics, shares, strict=True)
            for term, weight in topic.terms
        }
        story = [each for each in found if not each.is_refused and (not each.topic or each.topic.kind in _STORY)]
        said = " ".join(word.text for word in words[story[0].start : story[-1].end])
        label = ", ".join(dict.fromkeys(topic.label for topic in topics))
        topic = Topic(label, "words", tuple(terms.items()), self._films_like(said))
        return [replace(each, topic=topic) if each is loose[0] else each for each in found if each not in loose[1:]]

    def _films_like(self, text: str) -> tuple[tuple[int, float], ...]:
        if not self.semantics or not len(self.semantics.pitched) or (pitches := self.semantics.pitches()) is None:
            return ()
        rows = nearest(pitches, self.semantics.encoder.encode([text])[0], _NEAREST_PITCHES)
        fitting = max(_PITCH_FITS, rows[0][1] - 0.12)
        ids = self.catalogue.movie_ids[self.semantics.pitched]
        return tuple((int(ids[row]), round(min(FITS * (cosine / fitting) ** 4, 1), 2)) for row, cosine in rows)


_STORY = ("words", "subject")


def refusal(words: Sequence[Word], start: int, inside: Collection[int] = ()) -> str | None:
    """ "none" or "less" if what stands at `start` is refused. The words at `inside` are parts of topics or titles."""
    is_lessened = False
    for at in range(start - 1, max(start - _REACH_OF_A_REFUSAL, 0) - 1, -1):
        text, before = words[at].text, words[at - 1].text if at else ""
        if words[at + 1].opens_clause:
            break
        if at in inside:
            continue
        if f"{before} {text}" in ("nothing but", "dont mind", "wouldnt mind", "why not", "cant beat", "never seen"):
            break
        if text in ("less", "fewer") or f"{before} {text}" in WORDS["lessening"]:
            return "less"
        if text in WORDS["refusing"] or f"{before} {text}" in WORDS["refusing"]:
            return "less" if is_lessened else "none"
        is_lessened |= text in WORDS["lessening"]
        follows_refusal = any(word.text in WORDS["refusing"] for word in words[max(at - 3, 0) : at])
        if text in ("seen", "watched", "know", "sure", "decide") or text in ("but", "just", "instead"):
            break
        if text in WORDS["turning"] and (not follows_refusal or at - 1 in inside):
            break
    return None


def _in_context(found: Found, words: Sequence[Word], inside: Collection[int], taken: Collection[int]) -> Found:
    if not (topic := found.topic):
        return found
    if refused := refusal(words, found.start, {*inside, *taken}):
        return replace(found, topic=replace(topic, loosely=refused == "less"), is_refused=True)
    around = [word.text for word in (*words[max(found.start - 2, 0) : found.start], *words[found.end : found.end + 1])]
    is_verb = around[:1] in (["i"], ["id"], ["we"], ["really"])
    if topic.kind in ("person", "collection") and not is_verb and not WORDS["in_the_manner"].isdisjoint(around):
        return replace(found, topic=replace(topic, loosely=True))
    return found


def _is_subject(words: Sequence[Word], start: int, end: int, known: Sequence[Found]) -> bool:
    """Whether words stand where a subject would: "about bees", "a chess film", "a submarine thriller"."""
    goes_on = end < len(words) and not words[end].opens_clause
    if goes_on and (words[end].text in WORDS["film_nouns"] or any(each.start == end for each in known)):
        return True
    for at in range(start, 0, -1):
        if words[at].opens_clause or words[at - 1].text in ("i", "im", "my", "we", "me", "ive"):
            break
        if words[at - 1].text in WORDS["subject_follows"] | WORDS["refusing"] | {"something", "less", "more"}:
            return True
    return False


def _is_kind_and_noun(words: Sequence[Word], start: int, end: int) -> bool:
    """ "Scary movies" is a mood, though Scary Movie is a series."""
    last = words[end - 1]
    return (
        end - start == 2
        and last.text in WORDS["film_nouns"]
        and not last.is_capitalised
        and bool(entry(words[start].text))
    )


def _is_degree(words: Sequence[Word], start: int, end: int) -> bool:
    """As in "pretty good"."""
    return (
        end - start == 1
        and words[start].text in ("pretty", "cool")
        and not (start and words[start - 1].text in ("something", "really", "visually", "and", "looks"))
    )


def _plain_forms(text: str) -> Iterator[str]:
    """The words, and what they would be a comparative of: "funnier", "saddest"."""
    yield text
    for ending in ("er", "est"):
        if text.endswith(ending) and len(root := text.removesuffix(ending)) > 2:
            forms = (root, f"{root}e", root[:-1] + "y", root[:-1] if root[-1] == root[-2] else root)
            yield from (form for form in forms if (listed := entry(form)) and listed.kind in ("mood", "subject"))


def _keyed(topic: Topic, label: str) -> Topic:
    return replace(topic, label=keyed(label), terms=tuple((keyed(term), weight) for term, weight in topic.terms))


def _collection(name: str) -> Topic:
    """Films that only borrow from a series or an author have its name as a tag."""
    return Topic(name, "collection", ((f"collection:{plain(name)}", 1), (f"tag:{plain(name)}", 0.6)))


def _either(one: Topic, other: Topic) -> Topic:
    terms = {term: weight for term, weight in sorted((*one.terms, *other.terms), key=lambda t: t[1]) if weight > 0}
    kind = one.kind if one.kind == other.kind else "subject"
    return Topic(f"{one.label} or {other.label}", kind, tuple(terms.items()), loosely=one.loosely and other.loosely)
