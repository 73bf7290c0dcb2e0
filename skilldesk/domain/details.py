"""Details: named texts, numbers and dates on matches, players and events, such as a surface or a country."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from skilldesk.domain.dates import parse_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import checked_name, fold, tidy

Details = Mapping[str, str | float]
"""Values by the detail's name. A date is ISO text."""
DetailKind = Literal["text", "number", "date", "link"]
Owner = Literal["matches", "players", "events"]


@dataclass(frozen=True, slots=True)
class Detail:
    name: str
    kind: DetailKind = "text"
    public: bool = False
    """Whether it may appear in what is published. Spreadsheets bring in telephone numbers and birth dates."""

    LINKS: ClassVar = ("source", "link")
    """New details of these names hold links."""

    @classmethod
    def like(cls, name: str, value: str | float) -> Self:
        """A new detail, of the kind that its name or its first value suggests."""
        name = checked_name(name, "detail", field="name")
        return cls(
            name, "link" if fold(name) in cls.LINKS else "text" if isinstance(value, str) else "number"
        )

    def typed(self, value: str | float) -> str | float:
        """The value as this detail stores it. Raises `InputError` if it is not of its kind."""
        text = tidy(shown(value))
        if self.kind == "date":
            return parse_date(text) or ""
        if self.kind != "number" or not text:
            return text
        try:
            if math.isfinite(number := float(text if isinstance(value, str) else value)):
                return int(number) if number.is_integer() and abs(number) < 1e15 else number
        except ValueError:
            pass
        raise InputError(f"{self.name} holds numbers, and “{text}” is not one.", field="details")


MEMBERSHIP = Detail("Membership")
"""Whether a player is a guest or has left. It has a column of its own, and filters as a detail does."""


def shown(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


@dataclass(frozen=True, slots=True)
class Condition:
    """A filter by a detail. An empty `value` stands for having none."""

    detail: str
    value: str
    negated: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `surface=clay` or `surface!=clay`."""
        name, equals, value = text.partition("=")
        if not (equals and tidy(name.removesuffix("!"))):
            raise InputError(f"Write “{text}” like surface=clay or surface!=clay.", field="where")
        return cls(tidy(name.removesuffix("!")), tidy(value), name.endswith("!"))

    @property
    def typed(self) -> str:
        """As `parse` reads it."""
        return f"{self.detail}{'!' * self.negated}={self.value}"

    def __str__(self) -> str:
        if not self.value:
            return f"{'with' if self.negated else 'no'} {self.detail}"
        return f"{self.detail}: {'all except ' * self.negated}{self.value}"


Where = str | Iterable[str | Condition] | Mapping[str, str | float | Iterable[str | float]]


def conditions(where: Where) -> tuple[Condition, ...]:
    """From texts such as `surface=clay`, or a mapping such as `{"surface": ["clay", "grass"]}`."""
    if isinstance(where, Mapping):
        return tuple(
            Condition(name, shown(value))
            for name, given in where.items()
            for value in ([given] if isinstance(given, str | int | float) else given)
        )
    texts = [where] if isinstance(where, str) else where
    return tuple(Condition.parse(one) if isinstance(one, str) else one for one in texts)
