"""What is said of a table that cannot be read: which columns were understood, and what is missing."""

import re

from skilldesk.domain.messages import Option
from skilldesk.domain.words import listed
from skilldesk.importing.choices import FIELDS, Choices, Doubt, Offer, Question
from skilldesk.importing.headers import heading, own_labels
from skilldesk.importing.layouts import LAYOUTS
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns, is_league_table
from skilldesk.importing.table import OWN_TITLE

_CONTENTS = {
    Holds.TEXT: "names or words",
    Holds.SCORES: "scores",
    Holds.OUTCOMES: "wins and losses",
    Holds.NUMBERS: "numbers",
    Holds.TIMES: "times",
}
_FIELD = re.compile(r"\W*([\w ]{2,30}?) ?: ([^\W\d].{0,60})")
_MAP = (Option("columns", {"FIELD": "COLUMN"}),)


def lists_only_opponents(columns: Columns) -> bool:
    """One side's own log: no other column, or only a partner's, has the opponents' names."""
    profile = columns.profile
    opponents = profile.holding(columns.free(lambda one: one.is_name and one.says("opponent")), Holds.TEXT)
    own = columns.free(lambda one: one.says("player", "team", "name") and not one.side and not one.unknown)
    if OWN_TITLE in columns.written[-2:]:
        return False
    others = [
        at for pool in profile.pools if set(pool) & set(opponents) for at in pool if at not in opponents
    ]
    if any(columns.headings[at].says("winner") for at in others) and len(opponents) > 1:
        return False
    return len({*others, *profile.holding(own, Holds.TEXT)}) < len(opponents) and "side1" not in columns


def refusal(columns: Columns, choices: Choices) -> Question:
    if lists_only_opponents(columns):
        text = "The table lists only opponents. Whose results are these?"
        same = filter(columns.profile.is_constant, columns.profile.holding(columns.free(), Holds.TEXT))
        names = [columns.cells(at)[0] for at in same if not columns.headings[at].topics]
        names = list(dict.fromkeys([*_named_owners(columns), *names]))[:4]
        offers = [Offer(name, {"own": name}) for name in names]
        return Question(Doubt.SIDES, text, "own", offers, how=[Option("own", "NAME")])
    if choices.layout not in (None, "pairs"):
        title = LAYOUTS[choices.layout or ""].title
        text = f"The columns do not fit the layout “{title}”. Say which holds what."
    elif is_league_table(columns):
        text = "This seems to be a table of totals, but single results are needed. Does a column hold them?"
    else:
        text = f"No results can be recognised here. {_understood(columns)} {_missing(columns)}"
    return Question(Doubt.COLUMNS, text, "columns", how=_MAP)


def _named_owners(columns: Columns) -> list[str]:
    """Names that stand above the header, as in `Player: Ann`, or head the side's own scores."""
    table = columns.table
    above = (
        row
        for row, line in zip(table.sheet.rows[:20], table.sheet.lines, strict=False)
        if line < table.header_row
    )
    fields = filter(None, (_FIELD.fullmatch(" ".join(row).strip()) for row in above))
    titled = [
        one[2] for one in fields if heading(one[1]).is_name and not heading(one[1]).says("id", "opponent")
    ]
    labels = own_labels(columns.written).values()
    return [*titled, *(label.title() if label.islower() else label for label in labels)]


def _understood(columns: Columns) -> str:
    found = [f"{FIELDS[name].lower()} in {columns.titles(at)}" for name, at in columns.fields.items() if at]
    for holds, what in _CONTENTS.items():
        if holding := columns.profile.holding(columns.free()[:200], holds):
            found.append(f"{what} in {listed([columns.table.title(at) for at in holding], 4)}")
    return f"Understood: {'; '.join(found) or 'nothing'}."


def _missing(columns: Columns) -> str:
    names = len(columns.profile.holding(columns.free()[:200], Holds.TEXT))
    if not names:
        return "Missing: the players' names."
    if names == 1:
        return "Missing: a column of opponents, or else a place or a score for each name."
    return "Missing: two sides that draw on the same names, and what tells who won."
