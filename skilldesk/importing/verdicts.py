"""From the text of a two-sided result to its verdict, and which sport a file holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from skilldesk.domain.dates import month_number
from skilldesk.domain.errors import ImplausibleError, InputError
from skilldesk.domain.messages import OneOf, Option
from skilldesk.domain.names import fold
from skilldesk.domain.results import Outcome, Result, Rules, Status
from skilldesk.domain.words import listed
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.dating import date_in
from skilldesk.importing.rows import MangledError, Rows
from skilldesk.sports import SPORTS, Sport, Sports, is_result, read_result, recognise, sport_named, winner_of
from skilldesk.sports.frames import Frames

_AS_DATE = [
    re.compile(form)
    for form in (
        r"\d{4}-(\d\d)-(\d\d)(?:[ t].*)?",
        r"(\d\d?)(?:/(?=\d+/)|\.(?=\d+\.)|-(?=\d+-))(\d\d?)[/.-](?:\d\d)?\d\d",
        r"(\d\d?)[-./ ]+([^\W\d]{3,9})\.?(?:[-/ ]\d+)?",
        r"([^\W\d]{3,9})[-./ ]+(\d\d?)",
    )
]
_COLOURS = (("white", "black"), ("weiss", "schwarz"), ("blanc", "noir"), ("blancas", "negras"))
_AS_TIME = re.compile(r"(\d\d?):(\d\d):00(?: [ap]m)?")


@dataclass(frozen=True)
class Judge:
    """Reads the results of one file."""

    sport: Sport
    rules: Rules
    accept: bool
    level_sets: bool = False
    """Whether a match may end with the sets level, as in leagues that play two."""

    def verdict(
        self, text: str, winner: int | None, home: int | None = None, view: int = 1, named: str = ""
    ) -> Result:
        """`named` is how the file names the winner, for when the score disagrees."""
        refuse_mangled(text)
        try:
            outcome = read_result(self.sport, text, self.rules, winner=winner, view=view)
        except InputError:
            if named and is_result(self.sport, text, self.rules):
                raise InputError(
                    f"The winner is {named}, but the result “{text}” says otherwise.",
                    field="result",
                ) from None
            raise
        if outcome.warning and not self.accept and not (self.level_sets and _is_level(outcome)):
            raise ImplausibleError(f"“{text}”: {outcome.warning}", field="result")
        return self.of(outcome, text, home, view)

    def of(self, outcome: Outcome, text: str = "", home: int | None = None, view: int = 1) -> Result:
        return Result.of(self.sport.name, outcome, text, home, view)

    def winner(self, text: str) -> int | None:
        """Who won, going by the result alone."""
        try:
            return winner_of(read_result(self.sport, text, self.rules))
        except InputError:
            return None

    def agrees(self, text: str, winner: int, view: int = 1) -> bool:
        try:
            read_result(self.sport, text, self.rules, winner=winner, view=view)
        except InputError:
            return False
        return True

    def status(self, text: str) -> Status | None:
        try:
            return read_result(self.sport, text, self.rules).status
        except InputError:
            return None


def _is_level(outcome: Outcome) -> bool:
    return " are level at 1" in outcome.warning


def _plays_two_sets(sport: Sport, rules: Rules, sample: Sequence[str]) -> bool:
    """One set each is a slip in a row or two, but in many it is the league's rule."""
    level = sum(
        _is_level(read_result(sport, text, rules)) for text in sample if is_result(sport, text, rules)
    )
    return level >= max(3, len(sample) / 20)


def refuse_mangled(text: str) -> None:
    """Spreadsheets turn `6-2` into a date and `2:1` into a time."""
    folded = (date_in(text, None) or "") if re.fullmatch(r"[34]\d{4}", text) else fold(text)
    if found := _AS_TIME.fullmatch(folded):
        what, likely = "time", [f"{int(found[1])}-{int(found[2])}"]
    elif found := next(filter(None, (form.fullmatch(folded) for form in _AS_DATE)), None):
        one, other = (int(part) if part.isdecimal() else month_number(part) for part in found.groups())
        if one is None or other is None:
            return
        what, likely = "date", list(dict.fromkeys([f"{one}-{other}", f"{other}-{one}"]))
    else:
        return
    raise MangledError(
        f"A spreadsheet seems to have turned the score into the {what} “{text}”. "
        f"It was probably {listed(likely, last='or')}.",
        "result",
        likely,
    )


def readable(sport: Sport, results: Sequence[str]) -> float:
    """The share of the results that are sound in this sport. Mangled ones count for none and against none."""
    judge, sound = Judge(sport, Rules(), accept=False), 0
    for text in results:
        try:
            judge.verdict(text, None)
        except MangledError:
            pass
        except InputError:
            continue
        sound += 1
    return sound / len(results) if results else 1


def sample_of(results: Sequence[str]) -> list[str]:
    filled = [text for text in results if text]
    return filled[:: len(filled) // 200 | 1]


def judge_for(
    rows: Rows, results: Sequence[str], fallback: str | None = None, likely: str | None = None
) -> Judge:
    """With the sport that was chosen, or that the archive, the results or the layout make `likely`."""
    sample = sample_of(results)
    named = next(filter(None, rows.cells("event")), "") or rows.choices.event or rows.name
    event = next(iter(rows.known.family(named)), None)
    if given := rows.table.sheet.sport or rows.choices.sport:
        sport = sport_named(given, rows.known.sports)
    else:
        in_archive = {one.sport for one in rows.known.events.values()}
        names = [
            event and event.sport,
            (recognised := recognise(sample)) and recognised.name,
            rows.remembered.get("sport"),
            likely or _hinted(rows, sample),
            in_archive.pop() if len(in_archive) == 1 else None,
            "other",
        ]
        known = rows.known.sports
        sports = (known[name] for name in names if name and name in known and not known[name].orders)
        fitting = (one for one in sports if readable(one, sample) >= 0.5)
        sport = next(fitting, None) or _unrecognised(sample, fallback, known)
    rules = event.rules if event and event.sport == sport.name else Rules()
    level_sets = "winner" not in rows.columns and _plays_two_sets(sport, rules, sample)
    if level_sets:
        rows.notes.append("Several matches end with one set each. They are taken as draws.")
    return Judge(sport, rules, rows.choices.accept_scores, level_sets)


def _hinted(rows: Rows, sample: Sequence[str]) -> str | None:
    """Chess by its colours, and football by low scores and many draws."""
    header = {fold(text) for text in rows.table.header}
    if any(all(re.search(rf"(?<![a-z]){colour}", " ".join(header)) for colour in pair) for pair in _COLOURS):
        return "chess"
    points = all(re.fullmatch(r"1 ?[-–:] ?0|0 ?[-–:] ?1|.*(?:½|1/2).*", text) for text in sample)
    if sample and points and not header.isdisjoint(colour for pair in _COLOURS for colour in pair):
        return "chess"
    if any(text.endswith(" SO") for text in sample):
        return "hockey"
    scores = [found for text in sample if (found := re.fullmatch(r"(\d+) ?[-:–] ?(\d+)", text))]
    goals = sum(int(score[1]) + int(score[2]) for score in scores)
    draws = sum(score[1] == score[2] for score in scores)
    low = len(scores) >= 20 and 1.5 < goals / len(scores) < 4.5 and draws > len(scores) / 10
    return "football" if low or "fthg" in header else None


def _unrecognised(sample: Sequence[str], fallback: str | None, sports: Sports) -> Sport:
    fitting = [sport for sport in sports.values() if not sport.orders and readable(sport, sample) >= 0.5]
    # Frames and legs can have any score, so they yield to a sport whose rules the scores follow.
    fitting = [sport for sport in fitting if not isinstance(sport.notation, Frames)] or fitting
    if not fitting and fallback:
        return SPORTS[fallback]
    offers = [Offer(sport.label, {"sport": sport.name}) for sport in fitting]
    ask = f"Which sport has results such as “{sample[0]}”?"
    if fitting and (1 - max(readable(sport, sample) for sport in fitting)) * len(sample) > 2.5:
        # So many are no slips: the club has rules of its own.
        offers += [
            Offer(f"{one.label}, with its odd scores as they are", {**one.changes, "accept_scores": True})
            for one in offers[:3]
        ]
        raise Question(Doubt.SPORT, f"{ask} Some fit no usual rules.", "sport", offers)
    raise Question(
        Doubt.SPORT,
        ask,
        "sport",
        offers,
        how=[Option("sport", OneOf(tuple(sport.name for sport in fitting)))]
        if fitting
        else [Option("sport", "NAME"), ", or ", Option("columns", {"result": "COLUMN"})],
    )
