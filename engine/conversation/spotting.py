"""Finds a film in text whose grammar is unknown."""

from engine.conversation.everyday import is_capitalised
from engine.conversation.mentions import MAX_TITLE_WORDS, Films, Mention
from engine.conversation.trust import is_sure
from engine.conversation.vocabulary import TALK
from engine.titles.fame import WELL_KNOWN


def title_in(text: str, films: Films) -> str | None:
    """The longest run of words that is surely a film."""
    words = text.split()
    longest = ""
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_TITLE_WORDS, len(words)) + 1):
            title = " ".join(words[start:end]).strip(".,!?;:")
            if len(title) > len(longest) and _is_film(title, start == 0, films):
                longest = title
    return longest or None


def subject_of(text: str, films: Films) -> Mention | None:
    """The film that "Heat was way too long" is about, where no other film is named."""
    words = text.split()[:MAX_TITLE_WORDS]
    for verb_at in reversed(range(1, len(words))):
        title = Mention(" ".join(words[:verb_at]), opens_sentence=True, is_subject=True)
        is_verb = words[verb_at].replace("'", "") in TALK["verbs_of_a_film"]
        if is_verb and films.index.has_title(title.text) and is_sure(title, films):
            return None if title_in(text[len(title.text) :], films) else title
    return None


def _is_film(title: str, opens_sentence: bool, films: Films) -> bool:
    # "I" is a film too, but its capital says nothing.
    if title == "I" or not films.index.has_title(title):
        return False
    # A capital sets a title off from the words around it; without one it takes fame.
    is_set_off = is_capitalised(title.split()[-1]) or films.is_marked(title)
    is_well_known = films.match(title).fame >= WELL_KNOWN and films.index.knows_fame
    mention = Mention(title, opens_sentence=opens_sentence, of_films=not opens_sentence)
    return (is_set_off or is_well_known) and is_sure(mention, films)
