"""Tells what a message asks for from what it only mentions. "I'm stuck at the airport" asks for no airports."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.requests.request import FOR_CHILDREN, Hint
from engine.search.lexicon import WORDS
from engine.search.topics import COMPANY, STORY, Found, Topic, is_a_subject
from engine.search.words import Word

_IN_PASSING = 0.05
_BESIDE_THE_POINT = 0.3
_WELCOME = 0.5
_ONLY_MENTIONED = 0.2
_ASKS = (WORDS["wanting"] - {"for"}).union(
    WORDS["film_nouns"], WORDS["subject_surely_follows"], WORDS["liking"], WORDS["wishing"]
)
_BODIES_OF_WORK = ("collection:", "director:", "actor:")
_EXHAUSTED = ("seen all", "seen every", "watched all", "watched every", "done all", "through all", "through every")


def weighed(
    words: Sequence[Word], found: Sequence[Found], *, names_a_film: bool
) -> tuple[list[Topic], list[Topic], list[Hint]]:
    """The topics that a film must have, those that it must not, and those that only order the list."""
    said = [(each, each.topic) for each in found if each.topic]
    refused = {topic.label: topic for each, topic in said if each.is_refused}
    # "A musical for people who hate musicals" is still a musical, but "no gore, she faints at blood" is not gory.
    asked = [
        (each, topic)
        for each, topic in said
        if not each.is_refused
        and (topic.label not in refused or topic.loosely or refused[topic.label].loosely or _is_named(each, words))
    ]
    for at, (each, topic) in enumerate(asked):
        if any(term.startswith(_BODIES_OF_WORK) for term, _ in topic.terms) and _is_exhausted(each, words):
            asked[at], refused[topic.label] = (each, replace(topic, loosely=True)), replace(topic, loosely=False)
    places = sum(topic.kind == "place" for _, topic in asked)
    weights = [_weight(each, topic, words, found, places, names_a_film) for each, topic in asked]
    # With nothing plainer to go by, what was mentioned is the request.
    subjects = [weight for weight, (_, topic) in zip(weights, asked, strict=True) if topic.label not in COMPANY]
    least = 1 if names_a_film else max(subjects or weights, default=1)
    wanted = {
        topic.label: topic
        for (_, topic), weight in zip(asked, weights, strict=True)
        if weight >= least and not (topic.label in COMPANY and subjects)
    }
    hints = {t.label: (t, weight) for (_, t), weight in zip(asked, weights, strict=True) if t.label not in wanted}
    unwanted = [topic for label, topic in refused.items() if label not in wanted or wanted[label].loosely]
    return list(wanted.values()), unwanted, list(hints.values())


def _weight(
    each: Found, topic: Topic, words: Sequence[Word], found: Sequence[Found], places: int, names_a_film: bool
) -> float:
    if topic.label in COMPANY:
        before = {word.text for word in words[max(each.start - 3, 0) : each.start]}
        return _WELCOME if words[each.start].text != "my" or before & {"with", "for"} else _ONLY_MENTIONED
    if topic.label == STORY and any(
        other.topic and not other.is_refused and other.topic.kind not in ("words", "genre", "place")
        for other in found
        if other.topic and other.topic.label not in COMPANY
    ):
        return _ONLY_MENTIONED
    has_subject = names_a_film or any(
        other is not each
        and other.topic
        and not other.is_refused
        and other.topic.kind in ("subject", "person")
        and other.topic.label not in FOR_CHILDREN
        and not _is_an_aside(other, words)
        for other in found
    )
    if has_subject and topic.kind == "mood" and _is_an_aside(each, words):
        return _ONLY_MENTIONED
    if has_subject and topic.label == "for children" and _is_in_the_plot(each, words):
        return 0
    may_be_aside = topic.kind in ("subject", "words") or (topic.kind == "place" and places > 1)
    if may_be_aside and topic.label not in FOR_CHILDREN and _is_an_aside(each, words):
        return _IN_PASSING
    return _BESIDE_THE_POINT if topic.kind == "words" and not is_a_subject(words, each.start, each.end, found) else 1


def _is_an_aside(each: Found, words: Sequence[Word]) -> bool:
    """Whether its clause tells of the asker, and nothing points back to it."""
    texts = [word.text for word in words]
    later = texts[each.end :]
    if not WORDS["referring"].isdisjoint((*later, *map(" ".join, pairwise(later)))):
        return False
    start = max(at for at in range(each.start + 1) if words[at].opens_clause)
    end = next((at for at in range(each.end, len(words)) if words[at].opens_clause), len(words))
    before, after = texts[start : each.start], texts[each.end : end]
    # In "my film diet is", the film is not one that is asked for.
    asks = [text for last, text in pairwise(["", *before]) if last != "my"] + after[:1]
    asks += after[-1:] if after[-1:] in (["movies"], ["films"]) and {"i", "im", "my", "we"}.isdisjoint(before) else []
    is_a_place = start == 0 and before[:1] in (["on"], ["in"]) and end < len(words)
    is_asked = not _ASKS.isdisjoint(asks) or before[-1:] == ["for"]
    return not is_asked and (is_a_place or not WORDS["telling"].isdisjoint((*before, *after[:1])))


def _is_in_the_plot(each: Found, words: Sequence[Word]) -> bool:
    """The children of "teachers who inspire kids" are not watching."""
    before = [word.text for word in words[max(each.start - 4, 0) : each.start]]
    is_bare = words[each.start].text in ("kid", "kids", "children") and each.end == each.start + 1
    return (
        is_bare
        and not {"who", "about", "where", "that"}.isdisjoint(before)
        and {"for", "my", "with", "the"}.isdisjoint(before[-2:])
    )


def _is_named(each: Found, words: Sequence[Word]) -> bool:
    """As the kind of film: "a western", "Christmas films"."""
    before = {word.text for word in words[max(each.start - 2, 0) : each.start]}
    after = {word.text for word in words[each.end : each.end + 1]}
    return not each.start or bool(before & {"a", "an", "some", "any"} or after & WORDS["film_nouns"])


def _is_exhausted(each: Found, words: Sequence[Word]) -> bool:
    """As in "he has seen every Bond"."""
    before = [word.text for word in words[max(each.start - 5, 0) : each.start]]
    is_denied = not {"not", "havent", "hasnt", "never", "to"}.isdisjoint(before)
    return not is_denied and any(" ".join(pair) in _EXHAUSTED for pair in pairwise(before))
