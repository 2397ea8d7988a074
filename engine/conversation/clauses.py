"""Cuts a line into clauses, and finds the title and the verdict in each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.conversation.cues import is_past, may_be_date
from engine.conversation.mentions import Films, Mention, Trust, is_everyday
from engine.conversation.verdicts import SCORE, Kind, Verdict, Wording, is_explicit, verdict_of, wording_of
from engine.conversation.vocabulary import TALK, mentions
from engine.titles.likeness import Fit

_BREAK = re.compile(
    r"(?:(?<!\b(?:vs|Mr|Dr|St|pt))(?<!\b(?:Mrs|Sgt|Vol|vol))[.!?]+(?: |$)"
    r"|\.{2,}|[,;:](?: |$)| [-|/]+ (?!\d+\b(?<=\d / 5)|10\b(?<=\d / 10))| (?=\((?!\d))|(?<=\D\)) "
    r"| (?=(?:and|AND|but|BUT|&|because|cause|although|even though|while) ))(?:(?:and|AND|but|BUT|&|while) )?"
)
# The orders in which roles (see verdicts.py) may stand, with _ for the title.
_AROUND_TITLE = re.compile(
    r"""
      I?W?_|(?:Q|I?)R_                  # watched Heat
    | I?C?N?VG?_S?|AC_                  # didn't like Heat
    | I?[WT]?_(?:P?C|IRP?L?)?[SB]A?     # Heat was a 9, Heat I give it 4/5
    | (?:Q|I?C?)R_(?:C?L?)[SB]          # rate Heat 4
    | (?:Q|I?)R?(?:S[LF]?|B[LF])_       # 4 stars for Heat
    | I?[WT]?_P?(?:CN?A+|NA+|N?O)S?     # Heat was great, Heat sucked
    | I?[TW]_N?A+                       # found Heat boring
    | I?W?_IN?VP?S?                     # Heat I loved
    | I?W_N?VPS?                        # saw Heat loved it
    """,
    re.VERBOSE,
)
_ON_ITS_OWN = re.compile(r"I?T?P?C?N?(?:A+|O)S?|I?C?N?VP?|I?N?VPS|(?:Q|I?C?)[RT]?P?C?L?[SB](?:A+|VP|IT)?")
_MAX_PIECES_IN_TITLE = 6
_MAX_LEAD_IN = 100
_MAX_WORDS = 40
_MAX_WORDS_AROUND = 12
_MAX_UNKNOWN_TITLE_WORDS = 12


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    gap: str
    """The punctuation or conjunction that follows it, with a line break after the last of a line."""
    title: Mention | None = None
    before: Wording = Wording()  # noqa: RUF009
    """What precedes the title; in a clause without one, all of it."""
    after: Wording = Wording()  # noqa: RUF009
    understood: bool = True

    @property
    def verdict(self) -> Verdict | None:
        return self.after.verdict or self.before.verdict

    @property
    def roles(self) -> str:
        return self.before.roles + self.after.roles

    @property
    def ends_sentence(self) -> bool:
        return bool(set(self.gap) & set(".!?\n")) and ":" not in self.gap

    @property
    def of_several(self) -> bool:
        return self.before.of_several or self.after.of_several


def clauses_of(line: str, films: Films) -> list[Clause]:
    spans = list(_pieces(line))
    clauses: list[Clause] = []
    starts: list[int] = []
    at = 0
    while at < len(spans):
        start = spans[at][0]
        opens = not clauses or clauses[-1].ends_sentence
        # Punctuation and "and" belong to a title wherever the catalogue has one that spans them.
        for last in reversed(range(at, min(at + _MAX_PIECES_IN_TITLE, len(spans)))):
            end = spans[last][1]
            gap = line[end : spans[last + 1][0]] if last + 1 < len(spans) else line[end:] + "\n"
            if last == at:
                clause = _clause(line[start:end], gap, opens, films)
            elif spanning := _spanning(line[start:end], spans[at][1] - start, end - spans[last][0], gap, opens, films):
                clause = spanning
                break
        if clauses and _halves_of_one_title(clauses[-1], clause, films):
            start = starts.pop()
            clauses.pop()
            clause = _clause(line[start:end], gap, opens, films)
        clauses.append(clause)
        starts.append(start)
        at = last + 1
    return clauses


def _pieces(line: str) -> Iterator[tuple[int, int]]:
    """Where the stretches between breaks start and end. A score that closes a rating is a break too."""
    scores = list(SCORE.finditer(line))
    inside = {at for score in scores for at in range(score.start(), score.end())}
    breaks = [found.span() for found in _BREAK.finditer(line) if found.start() not in inside]
    taken = {start for start, _ in breaks}
    closing = [score.end() for score in scores if is_explicit(score) and verdict_of(score).stars]
    closing += _run_ons(line)
    soft = {(end, end + 1) for end in closing if end not in taken and line[end : end + 1] == " "}
    start = 0
    for end, following in (*sorted((*breaks, *soft)), (len(line), len(line))):
        leads_in = (end, following) in soft and end - start < _MAX_LEAD_IN and wording_of(line[start:end])
        if leads_in and "C" not in leads_in.roles:
            continue  # "4 stars for Heat"
        if end > start:
            yield start, end
        start = max(start, following)


def _run_ons(line: str) -> Iterator[int]:
    """Where a verdict ends in "Heat was great I cried"."""
    words = list(re.finditer(r"\S+", line))
    for at in range(2, len(words)):
        if words[at][0].lower().replace("'", "") in TALK["run_ons"]:
            tails = (wording_of(line[word.start() : words[at].start()]) for word in words[max(at - 5, 0) : at - 1])
            if words[at - 1][0].isalpha() and any(tail and tail.roles == "CA" for tail in tails):
                yield words[at - 1].end()


def _spanning(text: str, first: int, last: int, gap: str, opens: bool, films: Films) -> Clause | None:
    """The clause whose title reaches from the `first` characters of `text` into the `last` ones."""
    for start, end, clause in _readings(text, gap, opens):
        title = text[start:end]
        if start < first and end > len(text) - last and films.index.has_title(title):
            # "Wow, great" is a title somewhere too.
            ordinary = is_everyday(title) and (clause.title is None or films.trust(clause.title) is not Trust.SURE)
            return None if ordinary else clause
    return None


def _clause(text: str, gap: str, opens: bool, films: Films) -> Clause:
    whole = wording_of(text) if text.count(" ") < _MAX_WORDS else None
    readings = [(text[start:end], clause) for start, end, clause in _readings(text, gap, opens)]
    exact = next(
        (clause for title, clause in readings if films.index.has_title(title) and _may_be(clause, films)), None
    )
    if exact:
        return exact
    if whole and (whole.verdict is None or (_ON_ITS_OWN.fullmatch(whole.roles) and not whole.may_be_age)):
        return Clause(text, gap, before=whole)
    # No reading has a whole title, so the vocabulary takes all the words that it can, unless a title needs them.
    tightest = [pair for pair in reversed(readings) if pair[0].count(" ") < _MAX_UNKNOWN_TITLE_WORDS]
    tightest = [(title, clause) for title, clause in tightest if not wording_of(title) or title.isdigit()]
    tightest.sort(key=lambda pair: pair[1].verdict is None)
    if not tightest:
        return Clause(text, gap, understood=False)
    alike = [pair for pair in tightest[:3] if pair[1].verdict == tightest[0][1].verdict]
    return max(alike, key=lambda pair: (films.match(pair[0]).movie_id is not None, films.match(pair[0]).fit))[1]


def _may_be(clause: Clause, films: Films) -> bool:
    """Words of the vocabulary are a title only where nothing else can be meant: not in "loved it"."""
    title = clause.title
    if title is None or wording_of(title.text) is None:
        return True
    if title.text.isdigit():
        return int(title.text) > 10 or clause.verdict is not None
    alone = clause.verdict is None and not clause.roles and " " not in title.text and not films.is_marked(title.text)
    if alone or (clause.verdict is None and title.text.islower() and " " not in title.text):
        return False
    return films.trust(title) is Trust.SURE or (clause.verdict is not None and not is_everyday(title.text))


def _readings(text: str, gap: str, opens: bool) -> Iterator[tuple[int, int, Clause]]:
    """Every way to read `text` as a title with known words around it, the longest title first."""
    words = [found.span() for found in re.finditer(r"\S+", text)]
    if len(words) > _MAX_WORDS:
        return
    befores = [(start, before) for start, _ in words[:_MAX_WORDS_AROUND] if (before := _lead_in(text[:start]))]
    found = []
    for _, end in words[-_MAX_WORDS_AROUND:]:
        rest = text[end:].split()
        after = wording_of(text[end:])
        if _cuts_a_title(text[:end], rest) or not (after or rest[0].lower() in TALK["circumstances"]):
            continue
        for start, before in befores:
            # In "loved Up" the capitals show where the title starts, although Loved Up is a film too.
            if start >= end or before.ends_in_degree or _opens_with_verb(text[start:end]):
                continue
            if after and after.may_be_age and "R" not in before.roles:
                continue
            if after and _AROUND_TITLE.fullmatch(f"{before.roles}_{after.roles}"):
                found.append((start, end, before, after))
            elif "W" in before.roles and not before.verdict and _are_circumstances(rest):
                found.append((start, end, before, _closing_score(text[end:])))
    for start, end, before, after in sorted(found, key=lambda reading: reading[0] - reading[1]):
        verdict = after.verdict or before.verdict
        title = Mention(
            text[start:end].strip("()") if text.startswith("(") and text.endswith(")") else text[start:end],
            opens_sentence=opens and start == 0,
            is_subject=not before.roles and after.verdict is not None and "B" not in after.roles,
            is_label=not before.roles and after.roles == "S",
            scored=verdict is not None and (verdict.kind is Kind.SCORE or "R" in before.roles),
            of_films=before.of_films or after.of_films or "W" in before.roles,
            felt_now=verdict is not None and verdict.kind is Kind.FEELING and not is_past(text[:start] + text[end:]),
            is_greeted=verdict is None and mentions(text[:start], TALK["greetings"]),
        )
        yield start, end, Clause(text, gap, title, before, after)


def _lead_in(text: str) -> Wording | None:
    first, _, rest = text.partition(" ")
    if first.lower() in TALK["lead_ins"]:
        return wording_of(rest)
    # A capital on the verb makes it part of a title: "I Hate Kids".
    is_in_title = rest.istitle() and not rest.rstrip().endswith("ed") and (wording_of(rest) or Wording()).roles == "V"
    return None if is_in_title or may_be_date(text) else wording_of(text)


def _cuts_a_title(head: str, rest: list[str]) -> bool:
    """Whether a title cannot end with `head`: it would end in "a", or the capitals go on, as in "Rock Solid"."""
    if head.endswith((" a", " an")):
        return True
    following = wording_of(rest[0]) if rest and rest[0].istitle() and len(rest[0]) > 1 else None
    return following is not None and following.roles in ("", "A") and not following.of_films


def _opens_with_verb(title: str) -> bool:
    first, _, rest = title.partition(" ")
    wording = wording_of(first) if first.islower() and first.endswith("ed") and rest[:1].isupper() else None
    return wording is not None and wording.roles == "V"


def _are_circumstances(words: list[str]) -> bool:
    """Whether these say where, when or with whom a film was watched. "On Broadway" makes it no film."""
    opens_as_such = bool(words) and words[0].lower() in TALK["circumstances"]
    return opens_as_such and not mentions(" ".join(words), TALK["other_works"])


def _closing_score(circumstances: str) -> Wording:
    """The score that ends "with my dad 4/5". After "on" it is a date."""
    score = next((found for found in SCORE.finditer(circumstances) if found.end() == len(circumstances)), None)
    if score is None or not is_explicit(score) or circumstances[: score.start()].lower().endswith(" on "):
        return Wording()
    return replace(Wording("S"), verdict=verdict_of(score))


def _halves_of_one_title(left: Clause, right: Clause, films: Films) -> bool:
    """Keeps a title that the catalogue lacks from being read as two that it has: "Top Gun: Maverick"."""
    if left.title is None or not left.text.rstrip(" 23456789").endswith(left.title.text.rstrip(" 23456789")):
        return False
    joint = left.gap.strip().lower()
    if joint == ":" or (joint == "-" and right.text[0].isupper()):
        is_title = films.match(left.title.text).fit is not Fit.NONE or left.title.text.split()[-1][0].isupper()
        return is_title and _is_subtitle(right) and not is_everyday(left.title.text)
    if joint not in ("and", "&") or right.title is None or right.before.roles or right.of_several:
        return False
    if left.after.verdict or (left.verdict and right.verdict):
        return False
    if films.match(f"{left.title.text} and {right.title.text}").fit >= Fit.OPENING:
        return True
    if right.verdict:
        return not left.roles or "R" in left.roles
    both_are_films = films.trust(left.title) is films.trust(right.title) is Trust.SURE
    return (joint == "&" or bool(re.match(r"the [A-Z]", right.text))) and not both_are_films


def _is_subtitle(clause: Clause) -> bool:
    """Whether what follows a colon carries on the title, rather than giving the verdict."""
    if clause.title is None and clause.understood:
        return clause.text.istitle() and clause.roles in ("", "V") and not clause.text.endswith("ed")
    return not clause.before.roles
