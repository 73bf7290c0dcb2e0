"""The head of a player's page: their rank and rating, their record and their latest results."""

from collections.abc import Sequence
from textwrap import shorten
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from skilldesk.analysis.records.profile import FORM_LENGTH, Profile
from skilldesk.domain.dates import show_date
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.records import Alias
from skilldesk.domain.words import listed
from skilldesk.gui import theme
from skilldesk.gui.basics import column, label, panel, row, tooltip
from skilldesk.gui.widgets.marks import draw_form, draw_trend
from skilldesk.gui.workspace import Workspace

if TYPE_CHECKING:
    from skilldesk.analysis.ratings.summary import Summary

_CHIP, _GAP = 19, 3


class Form(QWidget):
    """A chip for each of the latest results."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[str] = ()
        self.setAccessibleName("Form")
        self.setMinimumSize(QSize(FORM_LENGTH * (_CHIP + _GAP), _CHIP))

    def show_form(self, marks: Sequence[str]) -> None:
        self.marks = marks
        self.setAccessibleDescription(" ".join(marks))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_form(painter, QRectF(self.rect()), self.marks, _CHIP, _GAP)


class Trend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.ratings: list[float] = []
        self.setAccessibleName("Rating history")
        self.setMinimumSize(120, 30)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_trend(
                painter, QRectF(self.rect()).adjusted(3, 3, -3, -3), self.ratings, theme.colour("link")
            )


class RatingCard(QFrame):
    """A player's rank, rating and history, as the Ratings page has them. Hidden if they have no rating."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        theme.set_role(self, "card")
        self._workspace, self._lane = workspace, workspace.lane()
        self._player_id: int | None = None
        self.rank, self.rating = label(role="title", wrap=False), label(role="title", wrap=False)
        self.among, self.range, self.when = (label(role="muted", wrap=False) for _ in range(3))
        self.trend = Trend()
        layout = row()
        for figure, words in ((self.rank, self.among), (self.rating, self.range), (self.trend, self.when)):
            tile = column(figure, words)
            tile.setSpacing(0)
            layout.addLayout(tile, figure is self.trend)
        layout.setSpacing(28)
        layout.setContentsMargins(14, 4, 14, 6)
        self.setLayout(layout)
        self.hide()

    def show_player(self, player_id: int) -> None:
        archive, selection = self._workspace.archive, self._workspace.selection
        engine = self._workspace.recall("engine")
        if player_id != self._player_id:
            self._player_id = player_id
            self._fill(("…", "", "…", "", ""), [])

        def work(tick: Tick) -> "Summary":
            from skilldesk.analysis.ratings.fitting import RatingRequest
            from skilldesk.analysis.ratings.history import in_own_sport
            from skilldesk.analysis.ratings.summary import summary

            own = in_own_sport(archive.snapshot(stage(tick, 0, 0.2)), selection, player_id)
            ratings = archive.ratings(RatingRequest(own, engine), stage(tick, 0.2, 0.6))
            return summary(ratings, player_id, stage(tick, 0.6, 1))

        self._lane.run("Rating", work, self._show, lambda _error: self.hide())

    def _show(self, found: "Summary") -> None:
        self._fill((found.rank, found.among, found.rating, found.range, found.when), found.history)
        self.show()

    def _fill(self, texts: Sequence[str], history: list[float]) -> None:
        for place, text in zip(
            (self.rank, self.among, self.rating, self.range, self.when), texts, strict=True
        ):
            place.setText(text)
        self.trend.ratings = history
        self.trend.update()


class RecordCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        theme.set_role(self, "card")
        titles = ("Played", "Won", "Drawn", "Lost", "Success", "Best run", "Titles")
        self.figures = {title: label(role="heading", wrap=False) for title in titles}
        self.figures["Success"].setToolTip("The share of matches won, with a draw as half a win")
        self.figures["Best run"].setToolTip("The most wins in a row")
        self.form = Form()
        self._tiles: dict[str, QWidget] = {}
        layout = row()
        for title, widget in (*self.figures.items(), ("Form, latest last", self.form)):
            tile = column(widget, label(title, "muted", wrap=False))
            tile.setSpacing(2)
            self._tiles[title] = panel(tile)
            layout.addWidget(self._tiles[title], widget is not self.form)
        layout.setContentsMargins(14, 8, 14, 8)
        self.setLayout(layout)

    def show_profile(self, found: Profile) -> None:
        success = f"{(found.won + found.drawn / 2) / found.played:.0%}" if found.played else "–"
        counts = (f"{count:,}" for count in (found.played, found.won, found.drawn, found.lost))
        texts = (*counts, success, f"{found.longest_winning_run:,}")
        for figure, text in zip(self.figures.values(), texts, strict=False):
            figure.setText(text)
        self._tiles["Drawn"].setVisible(found.drawn > 0)
        for title in ("Lost", "Success"):  # In a race nearly everyone loses.
            self._tiles[title].setVisible(not found.places.any())
        self.form.show_form(found.marks(slice(-FORM_LENGTH, None)))

    def show_titles(self, events: Sequence[str] | None) -> None:
        """None while they are being counted."""
        self.figures["Titles"].setText("…" if events is None else f"{len(events):,}")
        self._tiles["Titles"].setToolTip(tooltip(listed(events, 20) if events else "Events won"))


def about(found: Profile) -> str:
    """When they played, their other names and their notes, in one line."""
    first, last = show_date(found.first_played), show_date(found.last_played)
    parts = [
        first and (f"Played on {first}" if first == last else f"Played from {first} to {last}"),
        found.player.aliases and f"Also called {listed(list(map(_alias_words, found.player.aliases)), 4)}",
        shorten(found.player.notes, 160, placeholder="…"),
    ]
    return " · ".join(str(part) for part in parts if part)


def _alias_words(alias: Alias) -> str:
    when = [
        f"{word} {show_date(date)}" for word, date in (("from", alias.since), ("until", alias.until)) if date
    ]
    return f"{alias.name} ({' '.join(when)})" if when else alias.name
