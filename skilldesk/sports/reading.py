"""Reads a typed result: the words that all sports share, around the sport's own score."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from skilldesk.domain.errors import InputError
from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules, Status
from skilldesk.domain.words import listed
from skilldesk.sports.notation import DRAW, Reading, flipped, places_of, winner_of
from skilldesk.sports.sport import Sport

MAX_RESULT_LENGTH = 120
NO_RULES = Rules()

_PLAIN = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"⁄": "/", "×": "x", "{": "(", "}": ")"})
_RAISED = regex(r"[⁰¹²³⁴-⁹]+")
_NUMBERS = "nil one two three four five six seven eight nine ten"
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS.split())} | {"love": "0", "zero": "0"}
_NUMBER_WORD = regex(rf"\b(?:{'|'.join(_DIGITS)})\b")

_STATUS_WORDS = {
    Status.WALKOVER: r"w ?[/.-]? ?o|walk[ -]?over|awarded|awd|forfeit(?:ed)?|ff|default(?:ed)?|no[ -]show"
    r"|scratched",
    Status.RETIRED: r"ret(?:ired|irement|'?d)?(?: hurt| injured| ill)?|rtd|conc(?:eded|ession)?|withdr[ae]wn?"
    r"|(?<=\d-\d)r|w/?d|injury|def|disq(?:ualified|ualification)?|ds?q",
    Status.VOID: r"aband(?:oned)?|aban|abd|abn|a ?- ?a|cancell?ed|canc|no result|n[/.]?r|void(?:ed)?|annulled"
    r"|(?:washed|rained) (?:out|off)|not played|unp(?:layed)?|unfinished|no contest",
    Status.PENDING: r"p ?[-:] ?p|postponed|ppd?|pending|tb[acd]|to be played|adjourned|suspended",
    Status.BYE: r"bye",
}
_STATUS = regex(
    r"(?:\b(?:by|on|match|game) )?[(\[]? ?(?<![a-z])(?:{})(?![a-z])\.? ?[)\]]?".format(
        "|".join(f"(?P<{status}>{words})" for status, words in _STATUS_WORDS.items())
    )
)
_VERDICT = regex(
    r"(?:match )?(?:(?P<first>w|won|(?:home |white )?wins?)"
    r"|(?P<second>l|lost|loss|loses?|(?:away|black) wins?)"
    r"|(?P<draw>[dt=]|draw|drawn|drew|tied?|halved?|half))(?: match)?(?![a-z/])\.?[ ,:]*"
)
_VERDICT_LAST = regex(r"(.*[\d)]),? \(?(win|loss|draw|tie)\)?")
_WHY_STOPPED = regex(
    r"\([^()]*[a-z'’][^()]*\)|\b(?:(?:at|after) )?\d+ ?(?:['’]|min(?:ute)?s?\b)|\bat\b|without a ball bowled"
    r"|\b(?:(?:due to|because of) )?(?:rain|snow|fog|(?:bad )?(?:weather|light))\b"
)
_NOT_YET = regex(r"[-*?_: ]*|vs?\.?|x ?[-:] ?x")
_FORFEIT = regex(r"([-+])(?: ?[-/:] ?| )?([-+])")
_BOTH_LOSE = regex(r"- ?/ ?-|(?:double|both) (?:forfeit(?:ed)?|default(?:ed)?|walk ?over|w/?o|los[et])")
_BYE_WORTHS = {
    0.5: regex(r"(?:half|0?\.5|1/2)(?:[ -](?:a )?(?:point|pt))?[ -]bye|bye \(?(?:half|0?\.5|1/2)\)?|hpb"),
    0.0: regex(r"(?:0|no)(?:[ -](?:point|pt)s?)?[ -]bye|bye \(?0\)?|zpb"),
    1.0: regex(r"(?:full|1)(?:[ -](?:point|pt))?[ -]bye|bye \(?1\)?|fpb"),
}
_WORDS = {Status.WALKOVER: "walkover", Status.RETIRED: "retired", Status.VOID: "no result", Status.BYE: "bye"}


def plain(text: str) -> str:
    """The text as notations see it."""
    text = _RAISED.sub(r"(\g<0>)", text).replace("½", ".5")
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN).lower()
    text = " ".join(text.split())
    # Alone, `Love` or `One` is sooner the end of a name.
    return text if text.isalpha() else _NUMBER_WORD.sub(lambda word: _DIGITS[word[0]], text)


def read_result(
    sport: Sport, text: str, rules: Rules = NO_RULES, *, winner: int | None = None, view: int = 1
) -> Outcome:
    """What `text` means, from the first side's view. An impossible score comes back with a `warning`.

    `view` is the side, 1 or 2, that the score was written for. `winner` is the side named as the winner,
    or `DRAW`; a score that says otherwise is refused.
    """
    if view == 2:
        return flipped(read_result(sport, text, rules, winner=winner and 3 - winner))
    reading = _read(sport, text, rules)
    if reading is None:
        where = "the sport “other”" if sport.name == "other" else sport.in_a_sentence
        raise InputError(
            f"“{text.strip()[:40]}” is not a result in {where}. "
            f"Write it like {listed(sport.examples, last='or')}.",
            field="result",
        )
    outcome = reading.outcome if winner is None else _with_winner(sport, reading, winner)
    if outcome is None:
        named = "a draw" if winner == DRAW else "the side named as the winner"
        raise InputError(
            f"The result “{text.strip()}” does not agree with {named}. Correct one or the other.",
            field="result",
        )
    return outcome


def read_bye(sport: Sport, text: str, view: int = 1) -> Outcome:
    """A bye's score is its share of a win. An ordinary bye has none: the event's rules say what it is worth.

    `view` is the side, 1 or 2, on which its player stands in a score such as `0-1`.
    """
    worth = bye_worth(text)
    reading = _read(sport, text, NO_RULES) if worth is None and sport.scored_byes else None
    if reading and reading.outcome.places and reading.outcome.status is not Status.BYE:
        # One number alone is the player's own, on whichever side they stand.
        own, other = reading.outcome.places[:: -1 if view == 2 and plain(text) not in ("0", "1") else 1]
        worth = 0.0 if own == 2 else 0.5 if other == 1 else None
    return Outcome(Status.BYE, (1, 2), scores=None if worth is None else (worth, 0))


def bye_worth(text: str) -> float | None:
    """The share of a win in words such as `half-point bye`."""
    said = plain(text[:MAX_RESULT_LENGTH])
    return next((worth for worth, words in _BYE_WORTHS.items() if words.fullmatch(said)), None)


def is_result(sport: Sport, text: str, rules: Rules = NO_RULES) -> bool:
    return _read(sport, text, rules) is not None


def is_sound(sport: Sport, text: str, *, winner: int | None = None) -> bool:
    with suppress(InputError):
        return not read_result(sport, text, winner=winner).warning
    return False


def soundness(sport: Sport, results: Iterable[str]) -> float:
    """The share of the results that are sound in this sport, or 0 if none is typical of it."""
    texts = [plain(text) for text in results if len(text) <= MAX_RESULT_LENGTH]
    if not sport.telltale or not any(re.search(sport.telltale, text) for text in texts):
        return 0
    readings = [_read(sport, text, NO_RULES) for text in texts]
    return sum(reading is not None and not reading.outcome.warning for reading in readings) / len(texts)


def _read(sport: Sport, text: str, rules: Rules) -> Reading | None:
    if len(text) > MAX_RESULT_LENGTH:
        return None
    text = plain(text)
    if "bye" in text and (worth := bye_worth(text)) is not None:
        return Reading(Outcome(Status.BYE, (1, 2), scores=(worth, 0)), sided=False)
    if _BOTH_LOSE.fullmatch(text):
        return Reading(Outcome(Status.WALKOVER, (2, 2), words="both forfeit"))
    if _NOT_YET.fullmatch(text):
        return _noted(sport, text, rules) or Reading(Outcome(Status.PENDING), sided=False)
    if (signs := _FORFEIT.fullmatch(text)) and signs[1] != signs[2]:
        return Reading(Outcome(Status.WALKOVER, places_of(1 if signs[1] == "+" else -1), words="walkover"))
    if found := _STATUS.search(text):
        status, after = Status(found.lastgroup or ""), text[found.end() :]
        if status in (Status.PENDING, Status.VOID):
            after = _WHY_STOPPED.sub(" ", after)
        rest = " ".join(f"{text[: found.start()]} {after}".split()).strip(" ,;-")
        return _with_status(sport, status, rest, rules)
    return _score(sport, text, rules)


def _noted(sport: Sport, text: str, rules: Rules) -> Reading | None:
    """By the event's scoring system. With none, by the usual one, or another if that alone fits."""
    reading = sport.notation_under(rules)(text, rules)
    if reading and reading.outcome.warning and not rules.scoring and not sport.orders:
        others = (system.notation(text, rules) for system in sport.systems[1:])
        return next((one for one in others if one and not one.outcome.warning), reading)
    return reading


def _score(sport: Sport, text: str, rules: Rules) -> Reading | None:
    """A score, perhaps after a word such as `won` or `L`."""
    text = text.rstrip(".! ")
    if re.fullmatch(r"\([^()]*(?:\(\d+\)[^()]*)*\)", text):
        text = text[1:-1].strip()
    if reading := _noted(sport, text, rules):
        return reading
    if last := _VERDICT_LAST.fullmatch(text):
        text = f"{last[2]} {last[1]}"
    if not (verdict := _VERDICT.match(text)):
        return None
    rest = text[verdict.end() :]
    winner = {"first": 1, "second": 2, "draw": DRAW}[verdict.lastgroup or ""]
    reading = _noted(sport, rest, rules) if rest else Reading(Outcome(Status.PENDING), sided=False)
    if reading is None:
        return None
    outcome = _with_winner(sport, reading, winner)
    if outcome is None and winner == 2:
        # People write both `lost 1-2` and `lost 2-1`.
        outcome = _with_winner(sport, Reading(flipped(reading.outcome)), winner)
    return Reading(outcome) if outcome else None


def _with_status(sport: Sport, status: Status, rest: str, rules: Rules) -> Reading | None:
    score = _score(sport, rest, rules) if rest else Reading(Outcome(), sided=False)
    if score is None:
        return None
    if status in (Status.PENDING, Status.VOID):
        return Reading(Outcome(status, words=_WORDS.get(status, "")), sided=status is Status.VOID)
    # Whoever retires loses, even when ahead, so that score says nothing of who won.
    tells = bool(_VERDICT.match(rest)) or (score.sided and status is not Status.RETIRED)
    outcome = Outcome(
        status,
        score.outcome.places if tells else (1, 2),
        scores=None if status is Status.RETIRED else score.outcome.scores,
        words=f"{rest if status is Status.RETIRED else score.outcome.words} {_WORDS[status]}".strip(),
    )
    return Reading(outcome, sided=tells)


def _with_winner(sport: Sport, reading: Reading, winner: int) -> Outcome | None:
    """The outcome once its winner is named, or None if the two disagree."""
    outcome = reading.outcome
    if outcome.status is Status.PENDING:
        level = 0.0 if winner == DRAW and sport.margin_unit else None
        return Outcome(places=places_of({1: 1, 2: -1, DRAW: 0}[winner]), margin=level)
    if winner == winner_of(outcome) or winner == outcome.advanced:
        return outcome
    decided = outcome.advanced or winner_of(outcome)
    return flipped(outcome) if winner and decided and not reading.sided else None
