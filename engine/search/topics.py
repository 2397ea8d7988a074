"""Reads words as topics: genres, moods, subjects, places and people, each wanted or not."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.catalogue.films import Catalogue
from engine.catalogue.genres import genre_key
from engine.content.terms import stem
from engine.conversation.everyday import are_common, are_familiar
from engine.search.index import SearchIndex, keyed, plain, text_terms
from engine.search.lexicon import WORDS, Entry, Kind, entry, moods_and_subjects
from engine.search.sentences import Semantics, nearest
from engine.search.words import Word, stemmed

FITS = 0.4
"""The least strength of a term by which a film fits its topic."""
MOST_TOPICS = 10
COMPANY = ("date night", "for two", "for parents", "dad movie", "with friends", "girls' night")
STORY = "that story"
"""The label of a topic that stands for a whole phrase."""

_LONGEST_PHRASE = 5
_COMMON_TAG = 15
_FEW_FILMS = 4
_WIDER = 0.7
_IN_THE_TEXT = {"subject": 0.85, "words": 1.0, "mood": 0.4}
"""What a tag's words count for in a plot. "Dark" there is seldom the mood."""
_NEAREST_TAGS = 12
_RELATED = 0.45
_SAME_MEANING = 0.62
_SAME_SITUATION = 0.58
_MOST_WORDS_IF_PLAIN = 12
_MOST_SITUATIONS = 3
_NEAREST_PITCHES = 60
_PITCH_FITS = 0.42
_WORDS_OF_A_PLOT = 6
_MAY_BE_THE_STORY = 25
_BESIDE_PITCHES = 0.4
_A_RARE_TAG = 0.7
_REACH_OF_A_REFUSAL = 8
_SHORTEST_RESPELT = 6
_FILMS_FOR_A_SURNAME = 3
_ONLY_AS_A_SUBJECT = ("love", "class")
_PREPOSITIONS = ("for", "with", "about", "from", "set", "starring")
_LINKS = ("is", "are", "a", "an", "really", "just", "kinda", "totally", "movies", "films", "stuff")
_SAYS_NOTHING = WORDS["grammar"] | WORDS["filler"]
_EMPTY_STEMS = frozenset(map(stem, _SAYS_NOTHING | WORDS["refusing"]))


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
                texts = [word.text for word in words[start:end]]
                listed = entry(" ".join(texts), inflected=True) or _without_degrees(texts)
                found.append(Found(start, end, topic, bool(listed and listed.is_refusal)))
            start = max(end, start + 1)
        return found

    def read(self, words: Sequence[Word], taken: Collection[int] = ()) -> list[Found]:
        """Everything that `words` ask for, in order. Words that were meant but cannot be used have no topic."""
        known = self.known(words, taken)
        used = {*taken, *(at for each in known for at in range(each.start, each.end))}
        if not _story(words)[1] and all(each.topic and each.topic.kind != "subject" for each in known):
            known += self._situations(words, used)
        used |= {at for each in known for at in range(each.start, each.end)}
        found = sorted((*known, *self._unknown(words, used, known)), key=lambda each: each.start)[: 2 * MOST_TOPICS]
        inside = {at for each in found for at in range(each.start, each.end)}
        found = [_in_context(each, words, inside, taken) for each in found]
        found = [each for each in found if not self._is_chatter(each, words, bool(used), bool(known))]
        return self._with_pitches(self._joined(found, words), words)

    def _phrase(self, words: Sequence[Word], start: int, end: int) -> Topic | None:
        texts = [word.text for word in words[start:end]]
        text, before = " ".join(texts), words[start - 1].text if start else ""
        if text in _ONLY_AS_A_SUBJECT and before not in ("about", "of", "on", "and") and (start or text == "love"):
            return None
        owner = words[start - 2].text if start > 1 and before in WORDS["degrees"] else before
        if owner in ("my", "our") or _is_degree(words, start, end):
            return None  # "My dog is asleep" asks for no dogs.
        if end < len(words) and f"{text} {words[end].text}" in WORDS["refusing"]:
            return None  # "Scared of spiders" is no wish to be scared.
        if listed := entry(text) or _without_degrees(texts):
            return self._listed(listed, text)
        if _SAYS_NOTHING.issuperset(texts) or _is_kind_and_noun(words, start, end):
            return None
        if name := self._name(words, start, end):
            return name
        if listed := next(filter(None, (entry(form, inflected=True) for form in _plain_forms(text))), None):
            return self._listed(listed, text)
        if self.search.count(term := f"genre:{genre_key(text)}"):
            return Topic(text, "genre", ((term, 1),))
        if texts[-1] not in WORDS["grammar"] and texts[0] not in WORDS["grammar"] and (tag := self.search.tag(text)):
            topic = self._tagged(tag)
            return topic if topic.label == tag or len(texts) > 1 else None
        if len(texts) == 1 and len(text) >= _SHORTEST_RESPELT and not self.search.count(f"text:{stem(text)}"):
            meant = self._respelt(text)
            return meant if meant and meant.kind == "genre" else None
        return None

    def _listed(self, listed: Entry, said: str = "") -> Topic:
        """ "Chefs" is listed under food, but a film that has the very word fits better."""
        topic = self._usable(Topic(listed.label, listed.kind, listed.terms, loosely=listed.is_refusal))
        own = f"text:{stemmed(said)}"
        is_narrower = listed.kind == "subject" and not listed.is_refusal and own != f"text:{stemmed(listed.label)}"
        is_narrower &= bool(self.search.tag(said))
        if not is_narrower or min(weight for _, weight in topic.terms) < 0 or self.search.count(own) < _FEW_FILMS:
            return topic
        wider = ((term, round(min(weight, max(_WIDER * weight, FITS)), 2)) for term, weight in topic.terms)
        return replace(topic, terms=(*wider, (keyed(own), 1.0)))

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
        if following in ("ones", "franchise", "series", "trilogy") and (name := self.search.collection(text)):
            return _collection(name)  # "The oceans ones"
        if not may_be_name or (
            len(texts) == 1 and (entry(text, inflected=True) or self.search.count(f"tag:{text}") >= _FEW_FILMS)
        ):
            name = self.search.collection(text)
            return _collection(name) if name and not are_common(texts) else None
        for form in dict.fromkeys((text, text.removesuffix("s"), text.removesuffix("esque"), text.removesuffix("ian"))):
            if name := self.search.collection(form):
                return _collection(name)
            name = self.search.person(form) if is_marked or len(texts) > 1 or not are_common([form]) else None
            if person := self._person(name or (form.strip().title() if len(texts) > 1 else ""), before):
                # An obscure surname alone is more likely a word of another language.
                films = sum(self.search.count(term) for term, _ in person.terms)
                if len(texts) == 1 and not is_marked and not is_placed and films < _FILMS_FOR_A_SURNAME:
                    return None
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

    def _situations(self, words: Sequence[Word], used: Collection[int]) -> list[Found]:
        """Clauses that say nothing known, but mean much the same as a listed phrase: "take my mind off work"."""
        starts = [
            at for at, word in enumerate(words) if word.opens_clause or word.text in ("and", "but", "while", "so")
        ]
        spans = []
        for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
            own = [at for at in range(start, end) if stem(words[at].text) not in _EMPTY_STEMS]
            is_open = own and all(at not in used for at in range(start, end))
            if is_open and end - start > 2 and not is_a_subject(words, own[0], own[0] + 1, ()):
                spans.append((max(start, own[0] - 2), min(end, own[-1] + 3), own))
        if not self.semantics or not (spans := spans[:_MOST_SITUATIONS]):
            return []
        vectors = self.semantics.encoder.encode([" ".join(word.text for word in words[a:b]) for a, b, _ in spans])
        found = []
        for (_, _, own), vector in zip(spans, vectors, strict=True):
            [(row, cosine)] = nearest(self.semantics.phrases, vector, 1)
            if cosine >= _SAME_SITUATION and (listed := entry(moods_and_subjects()[row])) and listed.kind == "mood":
                if listed.label in COMPANY:
                    continue
                found.append(Found(own[0], own[-1] + 1, self._listed(listed)))
        return found

    def _unknown(self, words: Sequence[Word], used: Collection[int], known: Sequence[Found]) -> Iterator[Found]:
        """The other words that may say what the film is about."""
        open_words = [
            at
            for at, word in enumerate(words)
            if at not in used and stem(word.text) not in _EMPTY_STEMS and len(word.text) > 2 and not word.text.isdigit()
            if " ".join(each.text for each in words[at : at + 2]) not in WORDS["refusing"]
        ]
        skipped = -1
        for at in open_words[: 2 * MOST_TOPICS]:
            if at == skipped or (at and words[at - 1].text in ("my", "our")):
                continue
            end = at + 1
            if end in open_words and self.search.count(f"text:{stemmed(f'{words[at].text} {words[end].text}')}"):
                skipped, end = end, end + 1
            is_subject = is_a_subject(words, at, end, known) or not used
            if _is_about_the_asker(words, at):
                continue
            if _is_in_a_name(words, at) and end == at + 1:
                yield Found(at, end, None)
                continue
            topic = self._words(" ".join(word.text for word in words[at:end]), is_subject=is_subject, is_alone=not used)
            if topic or is_subject:
                yield Found(at, end, topic)

    def _words(self, text: str, *, is_subject: bool, is_alone: bool) -> Topic | None:
        """By their stems, and by the tags that mean much the same."""
        term, tag = list(text_terms(text))[-1], self.search.tag(text)
        is_indexed = bool((self.search.films_with(term)[1] >= FITS).any())
        terms = {term: 1.0} if is_indexed else {}
        if tag:
            terms[f"tag:{plain(tag)}"] = 1.0
        alike, listed = self._meanings(text)
        is_a_word = is_subject or are_familiar(text.split())  # The model finds a meaning in any letters.
        if listed and not tag and is_a_word and (is_alone or not are_common(text.split())) and " " not in text:
            return self._listed(listed, text)
        closest = alike[0][0] if alike and alike[0][1] >= _SAME_MEANING else None
        if not terms and (is_subject or len(text) >= _SHORTEST_RESPELT) and (respelt := self._respelt(text)):
            return respelt
        if not terms and not (closest and is_a_word):
            return None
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
        return self._listed(listed) if listed else self._tagged(meant)

    def _meanings(self, text: str) -> tuple[list[tuple[str, float]], Entry | None]:
        """The nearest tags with their cosines, and any mood of the lexicon that is nearer still."""
        if not self.semantics or not len(self.semantics.tags):
            return [], None
        vector = self.semantics.encoder.encode([text])[0]
        tags = [(self.search.tags[row], cos) for row, cos in nearest(self.semantics.tags, vector, _NEAREST_TAGS)]
        [(row, cosine)] = nearest(self.semantics.phrases, vector, 1)
        listed = entry(moods_and_subjects()[row]) if cosine >= max(_SAME_MEANING + 0.05, tags[0][1] - 0.02) else None
        return [tag for tag in tags if tag[1] >= _RELATED], listed if listed and listed.kind == "mood" else None

    def _is_chatter(self, found: Found, words: Sequence[Word], has_more: bool, has_topics: bool) -> bool:
        """Beside anything else, an unlisted word counts only if it is plainly a subject, or many films' tag."""
        if found.topic and found.topic.kind != "words":
            return False
        before = [word.text for word in words[max(found.start - 6, 0) : found.start]]
        is_before_noun = found.end < len(words) and words[found.end].text in ("movie", "movies", "film", "films")
        is_subject = is_before_noun or not WORDS["subject_surely_follows"].isdisjoint(before)
        if not found.topic:
            is_a_word = are_familiar(word.text for word in words[found.start : found.end])
            return has_topics and is_a_word and not is_subject and not words[found.start].is_capitalised
        if found.is_refused:
            return {"no", "without", "about", "with", "less", "of"}.isdisjoint(before[-2:])
        is_long = sum(word.opens_sentence for word in words) > 1 or (has_more and len(words) > _MOST_WORDS_IF_PLAIN)
        is_everyday = are_common(word.text for word in words[found.start : found.end])
        return not is_subject and (is_long or (has_topics and is_everyday))

    def _joined(self, found: list[Found], words: Sequence[Word]) -> list[Found]:
        """ "Horror or thriller" is one topic, as is "French and Italian", which no film is."""
        joined: list[Found] = []
        for each in found:
            last = joined[-1] if joined else None
            if last and last.topic and each.topic and not last.is_refused and not each.is_refused:
                between = [word.text for word in words[last.end : each.start]]
                are_names = last.topic.kind == each.topic.kind and each.topic.kind in ("place", "person", "collection")
                # "Westerns and war films" lists tastes, where "action and comedy" describes one film.
                is_plural = words[last.end - 1].text.endswith("s") and last.topic.kind in ("genre", "subject")
                is_list = between == ["and"] and is_plural and each.topic.kind in ("genre", "subject")
                is_list &= "genre" in (last.topic.kind, each.topic.kind)
                verbs = {word.text for word in words[max(last.start - 3, 0) : each.start]}
                # "He likes action, I like romance" wants one film for both.
                is_shared = not {"he", "she", "likes", "loves", "wants"}.isdisjoint(verbs)
                is_liked = bool(between) and bool(verbs & _LIKING) and not is_shared
                is_list |= last.topic.kind == each.topic.kind == "genre" and is_liked
                is_list |= are_names and not between and words[each.start].opens_clause
                if (
                    is_list
                    or ("or" in between and len(between) <= 3)
                    or (are_names and not self._meet(last.topic, each.topic))
                ):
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
        start, end = _story(words)
        told = [each for each in found if start <= each.start < end]
        if any(each.is_refused for each in told):
            start, end, told = 0, 0, []
        # In the account of a plot, no one word is a must.
        tells = not {"where", "who"}.isdisjoint(word.text for word in words[max(start - 1, 0) : end])
        is_a_plot = end - start >= _WORDS_OF_A_PLOT and (tells or any(not it.topic for it in told))
        kinds = (*_STORY, "mood") if is_a_plot else ("words",)
        loose = [
            each
            for each in found
            if not each.is_refused and each.topic and each.topic.kind in (kinds if each in told else ("words",))
        ]
        topics = [each.topic for each in loose if each.topic]
        said = " ".join(word.text for word in words[start:end])
        if not loose:
            is_more = is_a_plot or (
                end - start > max((each.end - each.start + 1 for each in told), default=2) and len(told) < 2
            )
            films = self._films_like(said, is_a_story=True) if is_more else ()
            return [*found, Found(start, end, Topic(STORY, "words", (), films))] if films else found
        # A film has to have about half of them, the rare ones counting for more.
        rarity = [math.log(self.search.size / (1 + self.search.count(topic.terms[0][0]))) + 1 for topic in topics]
        shares = [min(1.0, 1.25 * each / sum(rarity)) for each in rarity]
        terms = {
            term: round(weight * share, 3)
            for topic, share in zip(topics, shares, strict=True)
            for term, weight in topic.terms
        }
        story = [each for each in found if not each.is_refused and (not each.topic or each.topic.kind in _STORY)]
        if loose[0] not in told:
            said = " ".join(word.text for word in words[story[0].start : story[-1].end])
        label = ", ".join(dict.fromkeys(topic.label for topic in topics))
        films = self._films_like(said, is_a_story=is_a_plot)
        if films and loose[0] in told and (is_a_plot or len(told) > len(loose)):
            label, found = STORY, [each for each in found if each.topic or each not in told]
            terms = {term: round(_BESIDE_PITCHES * weight, 3) for term, weight in terms.items()}
            # A pitch keeps a film's secret, which a rare tag may tell.
            tags = (term for topic in topics for term, weight in topic.terms if weight == 1 and term.startswith("tag:"))
            terms |= {term: _A_RARE_TAG for term in tags if self.search.count(term) < _MAY_BE_THE_STORY}
        topic = Topic(label, "words", tuple(terms.items()), films)
        return [replace(each, topic=topic) if each is loose[0] else each for each in found if each not in loose[1:]]

    def _films_like(self, text: str, *, is_a_story: bool) -> tuple[tuple[int, float], ...]:
        if not self.semantics or not len(self.semantics.pitched) or (pitches := self.semantics.pitches()) is None:
            return ()
        rows = nearest(pitches, self.semantics.encoder.encode([text])[0], _NEAREST_PITCHES)
        fitting = rows[:_MAY_BE_THE_STORY][-1][1] if is_a_story else max(_PITCH_FITS, rows[0][1] - 0.12)
        ids = self.catalogue.movie_ids[self.semantics.pitched]
        return tuple((int(ids[row]), round(min(FITS * (cosine / fitting) ** 4, 1), 2)) for row, cosine in rows)


_LIKING = {"like", "likes", "love", "loves", "enjoy", "enjoys", "into", "also"}
_REFUSES_THEM = re.compile(
    r"\b(?:not|but|except|besides|skip) (?:him|her|them|those|these)(?: ones)?(?: please| pls)?$"
)
_AFTER_A_PLAIN_NO = ("i", "im", "id", "we", "something", "just", "give", "make", "lets", "wait", "sorry")
_PRAISE = ("fun", "funny", "charming", "stylish", "heartwarming", "exciting")
_AFTER = ("but", "like", "please", "pls", "thats", "under", "or")
_STORY = ("words", "subject")


def _story(words: Sequence[Word]) -> tuple[int, int]:
    """Where the words stand that say what happens in the film: those after "about" or "where"."""
    for at in range(1, len(words) - 1):
        before = words[at - 1].text
        is_marker = words[at].text in ("about", "where", "involving") and not words[at].opens_clause
        is_marker &= words[at + 1].text not in ("do", "should", "to", "can")  # "Where do I start?"
        if is_marker and before not in ("what", "how", "me", "talks", "talk", "think", "sure", "know", "heard", "care"):
            ends = (end for end in range(at + 2, len(words)) if words[end].opens_clause or words[end].text in _AFTER)
            return at + 1, next(ends, len(words))
    return 0, 0


def refusal(words: Sequence[Word], start: int, inside: Collection[int] = ()) -> str | None:
    """ "none" or "less" if what stands at `start` is refused. The words at `inside` are parts of topics or titles."""
    is_lessened = bool(start) and words[start - 1].text == "too" and not words[start].opens_clause
    if is_lessened:
        return "less"
    for at in range(start - 1, max(start - _REACH_OF_A_REFUSAL, 0) - 1, -1):
        text, before = words[at].text, words[at - 1].text if at else ""
        if words[at + 1].opens_clause:
            break
        if at in inside:
            continue
        if (text == "non" and at < start - 1) or (text == "no" and words[at + 1].text in _AFTER_A_PLAIN_NO):
            break
        if f"{before} {text}" in (
            "nothing but",
            "dont mind",
            "wouldnt mind",
            "why not",
            "cant beat",
            "cant wait",
            "cant stop",
            "never seen",
            "never watched",
            "cant go",
            "say no",
        ):
            break
        if (
            text in ("less", "fewer")
            or (text == "least" and before != "at")
            or f"{before} {text}" in (*WORDS["lessening"], "not just")
        ):
            return "less"
        if text in WORDS["refusing"] or f"{before} {text}" in WORDS["refusing"]:
            return "less" if is_lessened else "none"
        is_lessened |= text in WORDS["lessening"]
        follows_refusal = any(word.text in WORDS["refusing"] for word in words[max(at - 3, 0) : at])
        if text in ("seen", "watched", "know", "sure", "decide") or text in ("but", "just", "instead"):
            break
        if text in _PREPOSITIONS and not follows_refusal and _is_empty_back_to_a_refusal(words, at, inside):
            continue
        if text in WORDS["turning"] and (not follows_refusal or at - 1 in inside):
            break
    return None


def _is_empty_back_to_a_refusal(words: Sequence[Word], end: int, inside: Collection[int]) -> bool:
    """ "Not in the mood for" refuses what follows, where "no gore for" has refused something already."""
    for at in range(end - 1, -1, -1):
        if at in inside or words[at + 1].opens_clause:
            break
        if not WORDS["refusing"].isdisjoint((words[at].text, f"{words[at - 1].text} {words[at].text}")):
            return True
        if words[at].text not in _SAYS_NOTHING:
            break
    return False


def _is_refused_after(words: Sequence[Word], end: int) -> bool:
    """As in "gore is a dealbreaker"."""
    following = [word.text for word in takewhile(lambda word: not word.opens_sentence, words[end : end + 7])]
    links = len(list(takewhile(_LINKS.__contains__, following)))
    said = (" ".join(following[start : start + size]) for start in range(links + 1) for size in (1, 2, 3))
    return not WORDS["refusing_after"].isdisjoint(said)


def _is_pointed_at(words: Sequence[Word], end: int) -> bool:
    """By a refusal that is the next clause: "we own all the Toy Storys, not those"."""
    starts = [at for at in range(end, len(words)) if words[at].opens_clause]
    return len(starts) == 1 and bool(_REFUSES_THEM.search(" ".join(word.text for word in words[starts[0] :])))


def _in_context(found: Found, words: Sequence[Word], inside: Collection[int], taken: Collection[int]) -> Found:
    if not (topic := found.topic) or found.is_refused:
        return found
    is_refused = _is_refused_after(words, found.end) or _is_pointed_at(words, found.end)
    if refused := "none" if is_refused else refusal(words, found.start, {*inside, *taken}):
        return replace(found, topic=replace(topic, loosely=refused == "less"), is_refused=True)
    is_lesser = bool(found.start) and words[found.start - 1].text == "than"  # "More fun than scary"
    if is_lesser or (topic.kind == "mood" and _is_a_complaint(words, found.start)):
        return replace(found, topic=replace(topic, loosely=True), is_refused=True)
    around = [word.text for word in (*words[max(found.start - 2, 0) : found.start], *words[found.end : found.end + 1])]
    is_verb = around[:1] in (["i"], ["id"], ["we"], ["really"])
    if topic.kind in ("person", "collection") and not is_verb and not WORDS["in_the_manner"].isdisjoint(around):
        return replace(found, topic=replace(topic, loosely=True))
    return found


def _is_a_complaint(words: Sequence[Word], start: int) -> bool:
    """As in "those all look a bit depressing", but not "which of those are funny?"."""
    before = [word.text for word in words[max(start - 7, 0) : start] if word.text not in WORDS["degrees"]]
    is_of_the_list = before[-1:] == ["theyre"] or (
        len(before) > 1 and before[-2] in ("those", "these", "they") and before[-1] in WORDS["seeming"]
    )
    listed = entry(words[start].text, inflected=True)
    return is_of_the_list and "of" not in before and not (listed and listed.label in _PRAISE)


def _without_degrees(texts: Sequence[str]) -> Entry | None:
    inner = [text for text in texts[1:-1] if text not in WORDS["degrees"]]
    return entry(" ".join((texts[0], *inner, texts[-1]))) if len(inner) < len(texts) - 2 else None


def is_a_subject(words: Sequence[Word], start: int, end: int, known: Sequence[Found]) -> bool:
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


def _is_about_the_asker(words: Sequence[Word], start: int) -> bool:
    """As in "while I fold laundry" and "my sister is visiting", but not "I want dragons"."""
    for at in range(start - 1, -1, -1):
        if words[at + 1].opens_clause or words[at].text in WORDS["wanting"] | WORDS["subject_surely_follows"]:
            return False
        if words[at].text in ("i", "im", "ive", "my", "we", "were", "our", "me"):
            return True
    return False


def _is_in_a_name(words: Sequence[Word], at: int) -> bool:
    """Of somebody whom the catalogue does not know."""
    capitals = [word.is_capitalised and not word.opens_sentence and word.text != "i" for word in words]
    return capitals[at] and any(capitals[max(at - 1, 0) : at] + capitals[at + 1 : at + 2]) and not all(capitals[1:])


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
    """As in "pretty good", and "Lovely. Any others?"."""
    if (start, end) == (0, 1) and len(words) > 1 and words[1].opens_clause:
        return words[0].text in ("lovely", "cool", "sweet", "beautiful", "fun", "epic", "charming")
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
    label = " or ".join(dict.fromkeys((one.label, other.label)))
    return Topic(label, kind, tuple(terms.items()), loosely=one.loosely and other.loosely)
