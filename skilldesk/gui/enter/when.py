"""The round and the date of a match."""

import datetime

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from skilldesk.domain.dates import (
    AmbiguousDateError,
    DateOrder,
    order_of_pattern,
    parse_typed_date,
    show_date,
)
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import tidy
from skilldesk.domain.records import Event, Match, Round
from skilldesk.entry.drafts import Heading
from skilldesk.entry.review import Setting
from skilldesk.gui.basics import caption, choice_box, row
from skilldesk.gui.enter.fields import Field

_RUNNING = datetime.timedelta(days=60)
_SMALL_HOURS = datetime.timedelta(hours=5)


def locale_order() -> DateOrder | None:
    return order_of_pattern(QLocale().dateFormat(QLocale.FormatType.ShortFormat))


def resumed(event: Event, latest: Match | None, today: datetime.date) -> tuple[str, str | None]:
    """The round and date to go on with: today if the event is still running, else where it left off."""
    now = today.isoformat()
    if latest is None:
        return "", event.start or now
    if latest.draw_number and not latest.date:
        return "", now
    recent = latest.date and (today - _RUNNING).isoformat() <= latest.date < now
    if recent and (event.end or now) >= now:
        return "", now
    return "" if latest.draw_number else latest.round or "", latest.date


class WhenFields(QWidget):
    edited = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._today = datetime.date.today().isoformat()
        """The day that was today when the date was given."""
        self.round = choice_box("Round", 10)
        self.round.setLineEdit(round_field := Field("Round", "None"))
        self.round.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.round.setCompleter(None)  # type: ignore[arg-type]
        self.round.setToolTip("Or type # and the round’s name on the entry line")
        self.date = Field("Date", "Unknown")
        self.date.setToolTip(
            "As much as is known: 30 Sep 2016, Sep 2016, last monday. On the entry line: @ and the date"
        )
        self.date.setFixedWidth(self.fontMetrics().horizontalAdvance("30 September 16"))
        self.setLayout(row(caption("&Round", self.round), self.round, caption("&Date", self.date), self.date))
        self.round.activated.connect(self.edited)
        self.date.editingFinished.connect(self._spell_out)
        for field in (round_field, self.date):
            field.textEdited.connect(self.edited)
            field.entered.connect(self.entered)

    def setting(self, event: Event) -> Setting:
        try:
            return Setting(event, tidy(self.round.currentText()), self._date(), locale_order())
        except AmbiguousDateError as error:
            raise InputError(f"{error} Write the month as a word.", field="date") from None

    def follow(self, heading: Heading) -> None:
        if heading.round is not None:
            self.round.setEditText(heading.round)
        if heading.date is not None:
            self.date.setText(show_date(heading.date))

    @property
    def is_readable(self) -> bool:
        try:
            self._date()
        except InputError:
            return False
        return True

    def _date(self) -> str | None:
        return parse_typed_date(self.date.text(), locale_order())

    def _spell_out(self) -> None:
        """`last monday` would be another day next week."""
        if self.is_readable:
            self.date.show_text(show_date(self._date()))

    def show_when(self, round_name: str, date: str | None) -> None:
        self.round.setEditText(round_name)
        self.date.setText(show_date(date))

    def state(self) -> list[str]:
        return [self.round.currentText(), self.date.text(), self._today]

    def restore(self, round_name: str, date: str, today: str) -> None:
        self.round.setEditText(round_name)
        self.date.setText(date)
        self._today = today

    def keep_up(self, now: datetime.datetime) -> None:
        """Last week's “today” is not the date of tonight's games. An evening may run past midnight."""
        if (now - _SMALL_HOURS).date().isoformat() > self._today:
            was_today, self._today = self._shows(self._today), now.date().isoformat()
            if was_today:
                self.show_when("", self._today)

    def _shows(self, date: str) -> bool:
        return self.is_readable and self._date() == date

    def offer_rounds(self, rounds: list[Round]) -> None:
        typed = self.round.currentText()
        self.round.clear()
        self.round.addItems([one.name for one in rounds])
        self.round.setEditText(typed)
