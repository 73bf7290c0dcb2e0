"""Proposals that take headings for what they nearly say. An unknown word is no reason to drop a column."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

from skilldesk.importing.glossary import in_english
from skilldesk.importing.headers import SIDES, Heading, heading, words_of
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal
from skilldesk.importing.recognition import Columns

_LAYOUTS = ("counts", "pairs", "races", "entrants", "orders", "funds")
_MOST = 8
_OPPOSITES = {"home": "second", "first": "second", "second": "first", "winner": "loser", "loser": "winner"}


def reworded(columns: Columns) -> Iterator[Proposal]:
    if not columns.table.header_row and not columns.table.sheet.header:
        return
    for proposal in (*_without_unknown_words(columns), *_with_side_labels(columns), *_mirrored(columns)):
        for rank, layout in enumerate(_LAYOUTS):
            # Nothing in a list of entrants confirms that the right column was taken.
            doubt = "Some headings are only partly understood." if rank > 1 else ""
            yield replace(proposal, layout=layout).amended(Penalty("layout", 0, doubt))


def _header_with(columns: Columns, texts: Mapping[int, str]) -> tuple[str, ...]:
    return tuple(texts.get(at, text) for at, text in enumerate(columns.table.header))


def _without_unknown_words(columns: Columns) -> Iterator[Proposal]:
    known = {(one, columns.profile.holds(at)) for at, one in enumerate(columns.headings[:200])}
    bare = {
        at: text
        for at in columns.free(lambda one: one.unknown)[:200]
        if (text := _bare(columns.table.header[at])) and columns.cells(at)
    }
    likely = {
        at: text
        for at, text in bare.items()
        if _may_be(columns, at, heading(text))
        and (
            (heading(text), columns.profile.holds(at)) not in known
            or heading(text).is_name
            or heading(text).says("set")
        )
    }
    loose = Penalty("unknown words", 0.5)
    if likely:
        yield Proposal("", (loose,), header=_header_with(columns, likely))
    for at in list(likely)[:_MOST] if len(likely) > 1 else ():
        yield Proposal("", (loose,), header=_header_with(columns, {at: likely[at]}))
    if bare != likely:
        doubt = Penalty("unlikely words", MARGIN + 1, "Some headings are only partly understood.")
        yield Proposal("", (doubt,), header=_header_with(columns, bare))


def _bare(text: str) -> str:
    """The heading without the words that mean nothing here, or nothing if no others are left."""
    text = in_english(text[:80])
    words = text.split()
    known = [word for word in words_of(text) if not heading(word).unknown]
    for rest in map(" ".join, (words[:-1], words[1:], known)):
        if not (meaning := heading(rest)).unknown and (meaning.senses or meaning.numbers):
            return rest
    return ""


def _may_be(columns: Columns, at: int, meaning: Heading) -> bool:
    """`Home skip` may name a player, but `Home city` and `Home corners` only describe one."""
    profile = columns.profile
    if meaning.topics or profile.holds(at) in (Holds.OUTCOMES, Holds.FLAGS):
        return True
    if profile.holds(at) is not Holds.TEXT:
        return False
    named = [one for one in columns.free(lambda other: other.is_name) if profile.holds(one) is Holds.TEXT]
    same_side = [
        one
        for one in named
        if columns.headings[one].side == meaning.side
        and (meaning.side or columns.headings[one].numbers[:1] == meaning.numbers[:1])
    ]
    if not same_side or meaning.says("player", "name part"):
        return True
    if meaning.says("name") and all(columns.headings[one].says("name part") for one in same_side):
        return True
    if meaning.side == "winner" and not any(one.says("loser") for one in columns.headings):
        return False
    if profile.shares_names(at, named):
        return all(profile.differ(at, one) for one in same_side)
    of_people = not any(columns.headings[one].says("team") for one in same_side)
    people = any(columns.headings[one].says("player") for one in same_side)
    return of_people and people and profile.is_filled(at) and not profile.follows(at, same_side)


def _with_side_labels(columns: Columns) -> Iterator[Proposal]:
    """`Green 1, Green score, Yellow 1, Yellow score`: two words that head the same things name the sides."""
    header, profile = columns.table.header, columns.profile
    heads: defaultdict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    for at in columns.free()[:100]:
        words = [word.lower() for word in words_of(header[at])]
        for word in words:
            rest = tuple(other for other in words if other != word)
            meaning = heading(word)
            label = meaning.unknown or meaning.side in SIDES[:3] or word == "i"
            if label and not heading(" ".join(rest)).side:
                heads[word][rest] = at
    for one, other in combinations([word for word in heads if len(heads[word]) > 1], 2):
        twins = [(at, heads[other][rest]) for rest, at in heads[one].items() if rest in heads[other]]
        named = [pair for pair in twins if profile.holding(pair, Holds.TEXT) == list(pair)]
        named = named or [pair for pair in twins if columns.headings[pair[0]].says("player", "id")]
        opposed = {heading(one).side, heading(other).side} in ({"home", "second"}, {"first", "second"})
        if len(twins) > 1 and named and not opposed:
            texts = {
                at: " ".join((side, *rest))
                for word, side in ((one, "left"), (other, "right"))
                for rest, at in heads[word].items()
            }
            penalty = Penalty("side labels", 1)
            if not profile.shares_names(named[0][0], [pair[1] for pair in named]):
                penalty = Penalty("side labels", MARGIN, f"“{one}” and “{other}” may be the two sides.")
            yield Proposal("", (penalty,), header=_header_with(columns, texts))


def _mirrored(columns: Columns) -> Iterator[Proposal]:
    """Where one side's column has no counterpart, that may stand under a heading that is not understood."""
    profile, headings = columns.profile, columns.headings
    blind = [at for at in columns.free(lambda one: not one.senses and not one.numbers) if columns.cells(at)]
    counts = Counter(map(_likeness, headings))
    for at, one in list(enumerate(headings))[:100] if blind else ():
        telling = one.is_name or one.score_rank is not None or one.says("low", "extra", "shoot-out", "wins")
        for mirror in _mirrors(one) if telling and not one.unknown else ():
            if counts[_likeness(mirror)] < counts[_likeness(one)]:
                alike = sorted(profile.holding(blind, profile.holds(at)), key=lambda other: abs(other - at))
                for other in [one for one in alike if not profile.is_serial(one)][:3]:
                    doubt = f"{columns.titles([other])} may be the counterpart of {columns.titles([at])}."
                    penalty = Penalty("counterpart", 2, doubt[0].upper() + doubt[1:])
                    yield Proposal("", (penalty,), guesses={other: mirror})


def _likeness(one: Heading) -> object:
    side = "first" if one.side == "home" or (one.is_name and not one.side and not one.numbers) else one.side
    return (
        one.topics,
        one.numbers,
        side,
        one.says("player") and bool(one.numbers),
        one.says("id"),
        one.unknown,
    )


def _mirrors(one: Heading) -> Iterator[Heading]:
    if one.side:
        yield replace(one, senses=one.senses - {one.side, "opponent"} | {_OPPOSITES[one.side]})
    for at, number in enumerate(one.numbers):
        if number < 3:
            yield replace(one, numbers=(*one.numbers[:at], 3 - number, *one.numbers[at + 1 :]))
