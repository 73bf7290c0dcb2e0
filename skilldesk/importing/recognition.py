"""Which column holds what: first by the user's word, then by its heading, then by its contents."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, combinations, pairwise

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.words import listed
from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import NO, YES, Kind, kind_of, share
from skilldesk.importing.choices import FIELDS, Choices, Doubt, Offer, Question
from skilldesk.importing.dating import is_a_date_twice, running_months
from skilldesk.importing.headers import Heading, heading, headings_of, tables_abreast, words_of
from skilldesk.importing.profile import Holds, Profile
from skilldesk.importing.table import FileTable
from skilldesk.sports import DRAW

SHARED_FIELDS = ("date", "time", "event", "season", "round", "stage", "group", "court", "notes")
COLOURS = {"white": 1, "w": 1, "black": 2, "b": 2}
"""The side that had White, by the colour of the first."""

_PLAIN_FIELDS = ("event", "season", "round", "status", "sport", "rated", "notes")
_STAGE = re.compile(r"(?:stage|phase|fase)(?: name)?")
_WON = {"first": 1, "second": 2, "draw": DRAW}
_DATE_PARTS = {"year": range(1800, 2200), "month": range(1, 13), "day": range(1, 32)}
_TIMESTAMP = re.compile(r"1[2-9]\d{8}(?:\d{3}|\.\d+)?")
_SECOND = {"1": "2", "a": "b"}
_SEAT = re.compile(r"[wl][ _]?\d", re.IGNORECASE)
_TIME = re.compile(r"(?<![a-z])time(?![a-z]{2})|Time(?![a-z]{2})|TIME(?![A-Z]{2})")
_VERSUS = ("v", "vs", "versus", "against", "gegen", "contre", "contra", "tegen")
_SURROUNDINGS = {"indoor", "outdoor", "clay", "grass", "hard"}
_GROUNDS = {"h", "a", "n", "home", "away", "neutral", "@"}


class Columns:
    """The columns of one table, and the fields that they have been given so far."""

    def __init__(
        self,
        profile: Profile,
        choices: Choices,
        header: Row | None = None,
        guesses: Mapping[int, Heading] = {},
    ) -> None:
        """`header` and `guesses` stand in for headings that are not understood as they are written."""
        table = profile.table
        self.profile, self.written, self.is_reworded = profile, table.header, bool(header or guesses)
        self.table = replace(table, header=header) if header else table
        if unknown := sorted(choices.columns.keys() - FIELDS.keys()):
            raise InputError(f"“{unknown[0]}” is no field. Choose from {', '.join(FIELDS)}.", field="columns")
        self.chosen = {name: [table.find(one) for one in given] for name, given in choices.columns.items()}
        self.fields = dict(self.chosen)
        self.left_out = {table.find(one, "leave_out") for one in choices.leave_out}
        self.layout_chosen, self.year = bool(choices.layout), choices.year
        self.outcomes = {fold(word): _WON[side] for word, side in choices.outcomes.items()}
        """The winning side, by the words that the user has explained."""
        self.status_words = set(map(fold, choices.statuses))
        self.is_settled = self.layout_chosen or not self.chosen.keys() <= {*SHARED_FIELDS, "qualifier"}
        """Whether the user has said how the results are laid out."""
        self.headings = [guesses.get(at, one) for at, one in enumerate(headings_of(self.table.header))]
        timed = [at for at, one in enumerate(self.headings[:200]) if one.topics == {"low"}]
        # In Brazil a `time` is a team.
        if any(_TIME.search(table.header[at]) and _are_words(profile, at) for at in timed):
            self.headings = headings_of([_TIME.sub("team", text) for text in self.table.header])
            self.headings = [guesses.get(at, one) for at, one in enumerate(self.headings)]
        # `Opponent 1` and `Opponent 2` meet each other, if nobody else is named.
        named = [at for at, one in enumerate(self.headings[:60]) if one.is_name and not one.says("winner")]
        if [self.headings[at] for at in named] == [heading("opponent 1"), heading("opponent 2")] and not any(
            set(named) < set(pool) for pool in profile.pools
        ):
            self.headings[named[0]], self.headings[named[1]] = heading("player"), heading("opponent")
        for at, one in enumerate(self.headings):
            # `W1` and `L1` are a set's games in tennis, but over names they are partners.
            if one.says("set") and _SEAT.fullmatch(table.header[at]) and profile.holds(at) is Holds.TEXT:
                self.headings[at] = heading(f"{table.header[at]} player")
            # `Win` and `Lose` count games, unless they stand over names.
            elif one.senses in ({"wins"}, {"losses"}) and any(at in pool for pool in profile.pools):
                self.headings[at] = replace(
                    one, senses=frozenset(["winner" if one.says("wins") else "loser"])
                )
            elif fold(table.header[at]).rstrip(".") in _VERSUS and len(profile.names(at)) > 3:
                self.headings[at] = heading("opponent") if profile.holds(at) is Holds.TEXT else one
            # `Local` names the home side, or says in a word where the match was.
            elif one.senses == {"home"} and _says_where(profile, at):
                self.headings[at] = heading("venue")

    def with_fields(self, fields: Mapping[str, Sequence[int]], excerpt: FileTable | None = None) -> "Columns":
        """A copy, which a layout may change freely."""
        made = copy(self)
        made.fields = {name: list(found) for name, found in fields.items()}
        if excerpt and excerpt is not self.profile.table:
            made.table = replace(excerpt, header=self.table.header) if self.is_reworded else excerpt
        return made

    def uses_rewording(self) -> bool:
        """False if headings were reworded, but only those of columns that are not used."""
        written = headings_of(self.written)
        changed = {at for at, one in enumerate(self.headings) if one != written[at]}
        flags = any(self.profile.holds(at) is Holds.FLAGS for at in changed)
        return not self.is_reworded or flags or not changed.isdisjoint(chain(*self.fields.values()))

    @property
    def sides(self) -> tuple[list[int], list[int]]:
        """The columns of each of two sides, if the layout has such."""
        if "side1" in self:
            return self["side1"], self["side2"]
        return (self["winner"], self["loser"]) if "loser" in self else ([], [])

    def __contains__(self, name: str) -> bool:
        return bool(self.fields.get(name))

    def __getitem__(self, name: str) -> list[int]:
        return self.fields.get(name, [])

    def free(self, test: Callable[[Heading], object] = lambda _: True) -> list[int]:
        """The columns without a field whose headings pass the test."""
        taken = self.left_out.union(*self.fields.values())
        return [at for at, meaning in enumerate(self.headings) if at not in taken and test(meaning)]

    def give(self, name: str, columns: Iterable[int]) -> None:
        """Unless the field has its columns already, or the user has said that it has none."""
        if name not in self.fields and (found := list(columns)):
            self.fields[name] = found

    def cells(self, at: int) -> list[str]:
        """A sample of the column's filled cells."""
        return self.profile.cells(at)

    def holding(self, columns: Iterable[int], *kinds: Kind, least: float = 0.5) -> list[int]:
        return [at for at in columns if share(self.table.samples[at], *kinds) >= least]

    def about(self, topic: str, *also: str) -> list[int]:
        """The filled columns headed by the topic, the plainest heading first. Ids come last."""
        found = self.free(
            lambda one: (
                one.says(topic)
                and one.topics <= {topic, "match", *also}
                and not (one.unknown or one.side or one.says("player", "team"))
            )
        )
        filled = [at for at in found if self.cells(at)]
        return sorted(
            filled, key=lambda at: (self.headings[at].says("id", "name part"), len(self.headings[at].topics))
        )

    def titles(self, columns: Iterable[int], last: str = "and") -> str:
        return listed([self.profile.table.title(at) for at in columns], last=last)

    def copies_side(self, at: int) -> bool:
        """Whether it is headed as a side is, like `Player A raw`, and so does not name the winner."""
        own = self.headings[at]
        return bool(own.numbers or own.side) and any(
            (own.senses, own.numbers) == (self.headings[side].senses, self.headings[side].numbers)
            for side in self["side1"] + self["side2"]
        )

    def twins(self, columns: Iterable[int]) -> list[tuple[int, int]]:
        """Pairs whose headings are the same but for 1 and 2, or A and B, in whatever language."""
        headed = {tuple(map(fold, words_of(self.written[at]))): at for at in columns}
        return [
            (at, headed[twin])
            for words, at in headed.items()
            for index, word in enumerate(words)
            if (twin := (*words[:index], _SECOND.get(word, ""), *words[index + 1 :])) in headed
        ]

    def rivals(self) -> list[tuple[int, int]]:
        """Pairs of columns that hold the same names, though never in the same row. The likeliest is first."""
        texts = self.holding(self.free(lambda one: not one.topics), Kind.TEXT, least=0.9)[:60]
        names = {at: set(self.cells(at)) for at in texts}
        pairs = [
            (one, other)
            for one, other in combinations(texts, 2)
            if len(names[one] & names[other]) * 4 >= min(len(names[one]), len(names[other])) > 1
            and self._mostly_differ(one, other)
        ]
        if not pairs and len(texts) == 2:
            return [(texts[0], texts[1])]
        return sorted(
            pairs, key=lambda pair: -sum(name.istitle() for name in names[pair[0]]) / len(names[pair[0]])
        )

    def _mostly_differ(self, one: int, other: int) -> bool:
        first, second = self.table.samples[one], self.table.samples[other]
        return sum(map(str.__eq__, first, second)) <= len(first) / 20


def _are_words(profile: Profile, at: int) -> bool:
    worded = sum(cell[0].isalpha() for cell in profile.cells(at))
    return profile.holds(at) is Holds.TEXT and worded > 0.8 * len(profile.cells(at))


def _says_where(profile: Profile, at: int) -> bool:
    few = profile.holds(at) in (Holds.TEXT, Holds.FLAGS) and 1 < len(profile.names(at)) < 4
    short = few and len(profile.cells(at)) > 8 and max(map(len, profile.names(at))) < 6
    return short and not profile.shares_names(at, set(range(len(profile.table.header))[:60]) - {at})


def recognised(columns: Columns) -> Columns:
    """With the fields that all layouts share."""
    table = columns.table
    _keep_one_table(columns)
    _recognise_date(columns)
    explained = columns.free(lambda one: not one.is_name) if columns.status_words else []
    columns.give(
        "status", [at for at in explained if columns.status_words & set(map(fold, columns.cells(at)))][:1]
    )
    completed = [at for at in columns.about("notes") if "completed" in map(fold, columns.cells(at))]
    columns.give("status", completed[:1])
    for name in _PLAIN_FIELDS:
        # `Season game` counts the games of a season.
        found = [
            at for at in columns.about(name) if name != "season" or not columns.headings[at].says("match")
        ]
        found.sort(key=lambda at: bool(_STAGE.fullmatch(fold(table.header[at]))))
        # `Week 1`, `Week 2`… hold what happened in each.
        numbered = [at for at in found if columns.headings[at].numbers]
        columns.give(name, [at for at in found if at not in numbered or len(numbered) == 1][:1])
    flags = [
        at
        for at in columns.about("done") + columns.about("date")
        if set(map(fold, columns.cells(at))) <= YES | NO
    ]
    columns.give("status", flags[:1])
    grounds = [at for at in columns.about("ground") if set(map(fold, columns.cells(at))) <= _GROUNDS]
    grounds += [at for at in columns.free(lambda one: not one.senses) if _marks_visits(columns.cells(at))]
    if any(one.says("opponent") for one in columns.headings):
        grounds += [at for at in columns.free(lambda one: not one.is_name)[:60] if _are_grounds(columns, at)]
    colours = columns.about("colour")
    if any(one.says("opponent") for one in columns.headings):
        colours += columns.profile.holding(columns.free(lambda one: one.unknown), Holds.TEXT)
    grounds += [at for at in colours if set(map(fold, columns.cells(at))) <= COLOURS.keys()]
    columns.give("neutral", (columns.about("neutral", "ground") + grounds)[:1])
    return columns


def recognise_particulars(columns: Columns) -> None:
    """Among the columns that the layout has no use for."""
    profile, header = columns.profile, columns.table.header
    of_entrants = "player" in columns
    clocks = columns.free(
        lambda one: one.says("clock") or (not of_entrants and one.senses <= {"low", "match", "date", "extra"})
    )
    times = [at for at in profile.holding(clocks, Holds.TIMES) if not columns.headings[at].unknown]
    columns.give("time", times[:1] if "date" in columns else [])
    if not of_entrants:
        courts = [at for at in columns.about("court") if not _SURROUNDINGS & profile.names(at)]
        columns.give("court", courts[:1])
        columns.give("group", columns.about("group")[:1])
    stages = [at for at in columns.about("round") if _STAGE.fullmatch(fold(header[at]))]
    columns.give("stage", profile.holding(stages, Holds.TEXT)[:1])


def _are_grounds(columns: Columns, at: int) -> bool:
    """Whether it holds words for home and away, in any language."""
    words = columns.profile.names(at) if columns.profile.holds(at) is Holds.TEXT else ()
    sides = set(map(ground_in, words)) if len(words) == 2 else set()
    return sides == {1, 2} and not set(words) & COLOURS.keys()


def ground_in(word: str) -> int | None:
    """The side that was at home, if the word tells where the first side played."""
    said = heading(word)
    return (
        None if said.unknown else 1 if said.senses == {"home"} else 2 if said.senses == {"second"} else None
    )


def _marks_visits(cells: list[str]) -> bool:
    """American sites put `@` after a side that was away."""
    return "@" in cells and set(cells) <= {"@", "N"}


def _keep_one_table(columns: Columns) -> None:
    """Standings beside the results are left out. Results beside results are read one table at a time."""
    table, headings = columns.table, columns.headings
    blocks = [block for block in tables_abreast(table.header) if not columns.left_out.issuperset(block)]
    if len(blocks) > 1 and not columns.chosen:
        others = [[at + 1 for block in blocks if block is not kept for at in block] for kept in blocks]
        raise Question(
            Doubt.TABLE,
            f"{len(blocks)} tables stand side by side, and are read one at a time. Which comes first?",
            "leave_out",
            [Offer(f"Table {count}", {"leave_out": rest}) for count, rest in enumerate(others, 1)],
        )
    sides = [at for at, one in enumerate(headings) if one.is_name and (one.side or one.numbers)]
    for at in range(sides[-1] + 2 if len(sides) > 1 else len(headings), len(headings)):
        senses = headings[at].senses
        plain = senses <= {"player", "name", "team", "place"} and (
            senses or columns.profile.shares_names(at, sides)
        )
        gap = not table.header[at - 1] and not columns.cells(at - 1)
        if plain and gap and len(set(columns.cells(at))) == len(columns.cells(at)):
            columns.left_out |= set(range(at, len(headings))).difference(*columns.chosen.values())
            return


def is_league_table(columns: Columns) -> bool:
    """Totals of wins and losses, or undated ratings, beside one column of names."""
    occasions = {"date", "event", "round"} & columns.fields.keys() or columns.about("match")
    if not occasions and {"rating", "elo"} & set(map(fold, columns.table.header)) and columns.about("place"):
        return True
    totals = [
        columns.headings[at] for at in columns.holding(columns.free(lambda one: not one.unknown), Kind.NUMBER)
    ]
    return any(one.says("winner", "wins") for one in totals) and any(
        one.says("loser", "losses") for one in totals
    )


def _check_stamp(columns: Columns, headed: list[int]) -> None:
    """One date for all rows, beside a column of several, may be when the file was made."""
    if "date" in columns.fields or not headed or len(columns.table.rows) < 10:
        return
    if columns.profile.is_constant(headed[0]):
        others = columns.holding(columns.free(lambda one: not one.says("half")), Kind.DATE, least=0.9)
        # Birthdays are nearly all different.
        for at in (at for at in others if 1 < len(set(columns.cells(at))) < 0.6 * len(columns.cells(at))):
            offers = [
                Offer(
                    f"{columns.titles([one])}, such as {columns.cells(one)[0]}",
                    {"columns": {"date": [one + 1]}},
                )
                for one in (at, headed[0])
            ]
            raise Question(Doubt.DATES, "Which column tells when the matches were played?", "columns", offers)


def _recognise_date(columns: Columns) -> None:
    headed = [
        at
        for at in columns.about("date", "event", "day")
        if not set(map(fold, columns.cells(at))) <= YES | NO
        # `Played` may count games.
        and not all(len(cell) < 4 and cell.isdecimal() for cell in columns.cells(at))
    ]
    # A form's timestamp is when the result was sent in.
    headed.sort(key=lambda at: fold(columns.table.header[at]) == "timestamp")
    _check_stamp(columns, headed)
    columns.give("date", (columns.holding(headed, Kind.DATE) + headed)[:1])
    unheaded = columns.free(
        lambda one: not one.says("half", "season", "result", "score", "id") and not one.side
    )
    dated = columns.holding(unheaded, Kind.DATE, least=0.7)
    # A season such as `2003/04` passes for a month.
    dated.sort(key=lambda at: len(columns.cells(at)[0]) < 8)
    columns.give("date", sorted(dated, key=lambda at: not columns.headings[at].says("date"))[:1])
    columns.give(
        "date", columns.holding(columns.free(lambda one: one.says("clock")), Kind.DATE, least=0.7)[:1]
    )
    columns.give("date", [at for at in unheaded[:2] if running_months(columns.table.column(at))][:1])
    columns.give("date", columns.profile.holding(unheaded if columns.year else (), Holds.DAYS)[:1])
    columns.give("date", [at for at in unheaded[:60] if _are_timestamps(columns.table.samples[at])][:1])
    blind = columns.profile.holding(columns.free(lambda one: not one.senses)[:20], Holds.TEXT, Holds.SCORES)
    columns.give("date", [at for at in blind if all(map(is_a_date_twice, columns.cells(at)[:20]))][:1])
    parts: list[int] = []
    for part in _DATE_PARTS:
        if not (found := columns.about(part)):
            break
        parts.append(found[0])
    if len(parts) < 3 and all(loose := [_date_part(columns, part) for part in _DATE_PARTS]):
        parts = [found[0] for found in loose]
    if parts and all(re.fullmatch(r"\d{4}[-/–]\d+", cell) for cell in columns.cells(parts[0])):
        columns.give("season", parts[:1])
    elif parts and kind_of(columns.cells(parts[0])[0]) is Kind.NUMBER:
        columns.give("date", parts)


def _are_timestamps(cells: Row) -> bool:
    """Seconds or milliseconds since 1970. Telephone numbers and ids do not run on over hours and days."""
    if len(cells) < 6 or not all(map(_TIMESTAMP.fullmatch, cells)):
        return False
    seconds = [int(cell[:10]) for cell in cells]
    forwards = sum(one <= other for one, other in pairwise(seconds)) / (len(seconds) - 1)
    return not 0.1 < forwards < 0.9 and max(seconds) - min(seconds) > 60 * len(cells)


def _date_part(columns: Columns, part: str) -> list[int]:
    """Columns such as `Bout month`, whose numbers bear their headings out."""
    allowed = {form for number in _DATE_PARTS[part] for form in (f"{number}", f"{number:02}", f"{number}.0")}
    headed = columns.free(lambda one: one.says(part) and not one.says("half") and not one.side)
    return [at for at in headed if columns.cells(at) and allowed.issuperset(columns.cells(at))]
