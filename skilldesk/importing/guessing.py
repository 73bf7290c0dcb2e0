"""Columns that a reading leaves unexplained, and the doubt that comes with a guess at one."""

from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import Penalty
from skilldesk.importing.recognition import Columns

_MOST = 4


def unheaded_columns(columns: Columns, *kinds: Holds) -> list[int]:
    """The unused columns of these kinds whose headings say nothing."""
    return columns.profile.holding(columns.free(lambda one: not one.senses), *kinds)[:_MOST]


def may_hold(columns: Columns, at: int, what: str, weight: float = 2) -> Penalty:
    title = columns.titles([at])
    return Penalty("guess", weight, f"{title[0].upper()}{title[1:]} may hold {what}.")
