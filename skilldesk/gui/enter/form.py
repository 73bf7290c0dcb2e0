"""The labelled view of a draft. Where there are partners, a side has one empty field for another."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QSizePolicy, QWidget

from skilldesk.domain.results import Rules
from skilldesk.domain.words import listed
from skilldesk.entry.drafts import MARKS, NEUTRAL, Draft, DraftSide
from skilldesk.gui import theme
from skilldesk.gui.basics import button, caption, choice_box, column, label, panel, row, tooltip
from skilldesk.gui.enter.fields import Field, NameField
from skilldesk.identity.index import LooseNames
from skilldesk.sports import DRAW, Sport

_MOST_FIELDS = 60
_PER_ROW = 4
_STRETCHES = (3, 3, 2)
"""Room is kept for a third player, so that no field moves while a pair is typed."""
_PLACEHOLDERS = ("Name", "Partner, if any", "Another, if any")
_MOST_LINES = 4
_LONGEST_PLACEHOLDER = 14
_CAPTION_WIDTH = 56
_WINNERS = {None: "By the result", 1: "Side 1", 2: "Side 2", DRAW: "Draw"}
_GROUNDS = (None, 1, 2, NEUTRAL)


class _SideRow(QWidget):
    changed = Signal()
    entered = Signal()

    def __init__(self, number: int, names: Callable[[], LooseNames], form: QWidget) -> None:
        super().__init__()
        self._title, self._names, self._form = f"Side {number}", names, form
        self.fields: list[NameField] = []
        self._spare, self._columns = 1, 0
        self.place = Field(f"Place of side {number}", "Place")
        self.place.setToolTip(f"A number, the same for a tie, or {listed(MARKS, most=4, last='or')}")
        self.place.setFixedWidth(60)
        self.place.textEdited.connect(self.changed)
        self.place.entered.connect(self.entered)
        self.score = Field(f"Score of side {number}", "Score")
        self.handicap = Field(f"Handicap of side {number}", "Handicap")
        for field in (self.score, self.handicap):
            field.setFixedWidth(88)
            field.textEdited.connect(self.changed)
            field.entered.connect(self.entered)
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        title = label(self._title, "muted", wrap=False)
        title.setFixedWidth(_CAPTION_WIDTH)
        self.setLayout(row(title, self._grid, self.score, self.handicap, self.place))
        self._offer(0)
        self._grid.setVerticalSpacing(self.fields[0].strip_height)
        title.setBuddy(self.fields[0])

    @property
    def side(self) -> DraftSide:
        names = tuple(field.name for field in self.fields if field.name)
        place = "" if self.place.isHidden() else self.place.text().strip(" =").upper()
        number = int(place) if place.isdecimal() and len(place) < 6 else None
        score, handicap = (
            "" if one.isHidden() else one.text().strip() for one in (self.score, self.handicap)
        )
        if score.upper() in MARKS:
            return DraftSide(names, None, score.upper())
        return DraftSide(names, number, place if place in MARKS else "", score, handicap)

    def show_side(self, side: DraftSide, place: str | None, *, scored: bool) -> None:
        self._offer(len(side.names))
        for slot, field in enumerate(self.fields):
            field.show_name(side.names[slot] if slot < len(side.names) else None)
        self.place.setVisible(place is not None)
        self.place.show_text(place or "")
        for number, text in ((self.score, side.score), (self.handicap, side.handicap)):
            number.setVisible(scored)
            number.show_text(text)

    def offer_partners(self, offered: bool) -> None:
        self._spare = int(offered)
        self._offer(self._filled)

    @property
    def offered(self) -> int:
        return sum(not field.isHidden() for field in self.fields)

    def align(self, columns: int) -> None:
        """Every side has as many columns, whether or not it shows a field in each."""
        if columns == self._columns:
            return
        self._columns = columns
        self._make_fields(columns)
        for slot, field in enumerate(self.fields[:_PER_ROW]):
            policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            policy.setRetainSizeWhenHidden(slot < columns)
            field.setSizePolicy(policy)
            stretch = 0 if slot >= columns else _STRETCHES[slot] if columns == len(_STRETCHES) else 1
            self._grid.setColumnStretch(slot, stretch)

    @property
    def _filled(self) -> int:
        return max((slot for slot, field in enumerate(self.fields, 1) if field.text()), default=0)

    def _offer(self, names: int) -> None:
        count = max(names, 1) + self._spare
        self._make_fields(count)
        for slot, field in enumerate(self.fields):
            field.setVisible(slot < count or field.hasFocus())

    def _make_fields(self, count: int) -> None:
        while (slot := len(self.fields)) < count:
            field = NameField(f"{self._title}, player {slot + 1}", self._names, _PLACEHOLDERS[min(slot, 2)])
            field.hide()
            field.strip_within = self._form
            field.changed.connect(self._on_name)
            field.entered.connect(self.entered)
            self._grid.addWidget(field, *divmod(slot, _PER_ROW))
            if self.fields:
                QWidget.setTabOrder(self.fields[-1], field)
            self.fields.append(field)

    def _on_name(self) -> None:
        self._offer(self._filled)
        self.changed.emit()


class MatchForm(QFrame):
    edited = Signal()
    entered = Signal()

    def __init__(self, names: Callable[[], LooseNames]) -> None:
        super().__init__()
        theme.set_role(self, "card")
        self._names = names
        self._shown = Draft()
        self._orders = self._scored = False
        self._partners = True
        self.rows: list[_SideRow] = []
        self._sides = column()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(inner := panel(self._sides))
        for part in (self._scroll.viewport(), inner):
            part.setAutoFillBackground(False)
        self.result = Field("Result")
        self.result.setMinimumWidth(80)
        self.winner, self.ground = choice_box("Winner", 11), choice_box("Ground", 12)
        for box in (self.winner, self.ground):
            box.setMinimumWidth(90)  # They give way, so that a wider font still fits a small screen.
        self.winner.addItems(list(_WINNERS.values()))
        self.ground.addItems([""] * len(_GROUNDS))
        self.more = button("&Add side", self._add_side, "For a race or other finishing order")
        self.save = button("&Save", self.entered.emit)
        theme.set_role(self.save, "main")
        title = caption("Result", self.result)
        title.setFixedWidth(_CAPTION_WIDTH)
        choices = (caption("Winner", self.winner), self.winner, caption("Ground", self.ground), self.ground)
        self._outcome = panel(row(title, self.result, *choices))
        last = row(self._outcome, None, self.more, self.save)
        last.setStretch(0, 100)
        self._layout = layout = column(self._scroll, last)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)
        for signal in (self.result.textEdited, self.winner.activated, self.ground.activated):
            signal.connect(self.edited)
        self.result.entered.connect(self.entered)
        self.edited.connect(self._fit)
        self.show_draft(Draft())

    @property
    def draft(self) -> Draft:
        sides = [side_row.side for side_row in self.rows if not side_row.isHidden()]
        if self._outcome.isHidden():
            named = [side for side in sides if side.names]
            return Draft(
                (*named, *Draft().sides[len(named) :]),
                date=self._shown.date,
                time=self._shown.time,
                details=self._shown.details,
            )
        winner, home = list(_WINNERS)[self.winner.currentIndex()], _GROUNDS[self.ground.currentIndex()]
        return Draft(
            tuple(sides),
            self.result.text().strip(),
            winner,
            home,
            self._shown.date,
            time=self._shown.time,
            details=self._shown.details,
        )

    def show_sport(self, sport: Sport, rules: Rules) -> None:
        self._orders, self._scored = sport.orders, sport.scores(rules) is not None
        self._partners = sport.noun not in ("team", "fund")
        for side_row in self.rows:
            side_row.offer_partners(self._partners)
        self._fit()
        two = listed(sport.examples[:2], last="or")
        self.result.setPlaceholderText(two if len(two) <= _LONGEST_PLACEHOLDER else sport.examples[0])
        self.result.setToolTip(tooltip(f"Such as {listed(sport.examples, last='or')}. Empty for a fixture."))
        titles = ("As usual", f"Side 1 {sport.home_label}", f"Side 2 {sport.home_label}", "Neutral")
        for index, title in enumerate(titles):
            self.ground.setItemText(index, title)

    def show_draft(self, draft: Draft) -> None:
        self._shown = draft
        # A whole marathon is edited on the line alone.
        fits = len(draft.names) <= _MOST_FIELDS
        self._scroll.setEnabled(fits)
        self.more.setEnabled(fits)
        sides = draft.sides if fits else Draft().sides
        order = draft.is_order or (self._orders and not draft.names)
        scored = draft.is_scored or (order and self._scored)
        while len(self.rows) < len(sides):
            self._add_row()
        for number, side_row in enumerate(self.rows, 1):
            side = sides[number - 1] if number <= len(sides) else DraftSide()
            # Scores give the places, unless some are typed.
            place = side.mark or str(side.place or ("" if scored and not draft.has_places else number))
            side_row.show_side(side, place if order else None, scored=scored)
            side_row.setVisible(number <= len(sides))
        self._outcome.setVisible(not order)
        self.result.show_text(draft.result)
        self.winner.setCurrentIndex(list(_WINNERS).index(draft.winner))
        self.ground.setCurrentIndex(_GROUNDS.index(draft.home))
        self._fit()

    def _add_row(self) -> None:
        side_row = _SideRow(len(self.rows) + 1, self._names, self)
        side_row.offer_partners(self._partners)
        side_row.changed.connect(self.edited)
        side_row.entered.connect(self.entered)
        self._sides.addWidget(side_row)
        self.rows.append(side_row)
        self.tab_from(self.rows[0].fields[0])

    def tab_from(self, start: QWidget) -> None:
        chain = [
            start,
            *(
                field
                for one in self.rows
                for field in (*one.fields, one.score, one.handicap, one.place)
                if field is not start
            ),
        ]
        for first, second in pairwise([*chain, self.result, self.winner, self.ground, self.more, self.save]):
            QWidget.setTabOrder(first, second)

    def _add_side(self) -> None:
        sides = [side_row.side for side_row in self.rows if not side_row.isHidden()]
        self.show_draft(replace(self._shown, sides=(*sides, DraftSide())))
        field = self.rows[len(sides)].fields[0]
        field.setFocus()
        self._scroll.ensureWidgetVisible(field)
        self.edited.emit()

    def _fit(self) -> None:
        """As tall as its sides, up to a limit, with a strip for suggestions under each line."""
        shown = [one for one in self.rows if not one.isHidden()]
        columns = max(len(_STRETCHES) if self._partners else 1, *(one.offered for one in shown))
        for one in shown:
            one.align(min(columns, _PER_ROW))
        lines, gap = sum(-(-one.offered // _PER_ROW) for one in shown), shown[0].fields[0].strip_height
        for layout in (self._sides, self._layout):
            if layout.spacing() != gap:  # Even the same spacing would lay the form out again.
                layout.setSpacing(gap)
        self._scroll.setFixedHeight(min(lines, _MOST_LINES) * (self.result.sizeHint().height() + gap) - gap)
