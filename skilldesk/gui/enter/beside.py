"""Beside the entry line: the event's standings, and the day's records and rating changes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Selection
from skilldesk.entry.review import Setting
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, column, label
from skilldesk.gui.widgets.stacked import TitledRows, without_draws
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table

if TYPE_CHECKING:
    from skilldesk.analysis.ratings.movers import Movers
    from skilldesk.archive.outcomes import EventStandings
    from skilldesk.tournaments.standings import Standings

_MOST_TEAMS = 4
_MOST_SHOWN = 200
_SHORT_TITLES = {"name": "Name", "scale": "Rating", "scale_change": "+/−"}
_PAUSE_MS = 150
_FIRST_PAUSE_MS = 600
"""The rating libraries load once the line is ready for typing."""


class TeamScore(QFrame):
    """The running score of a team event, in large figures."""

    def __init__(self) -> None:
        super().__init__()
        self.hide()
        theme.set_role(self, "card")
        self.text = ""
        self._rows = [(label(role="heading"), label(role="title", wrap=False)) for _ in range(_MOST_TEAMS)]
        grid = QGridLayout(self)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(14, 8, 14, 8)
        grid.setColumnStretch(0, 1)
        for number, (name, points) in enumerate(self._rows):
            grid.addWidget(name, number, 0)
            grid.addWidget(points, number, 1, Qt.AlignmentFlag.AlignRight)

    def show_teams(self, teams: list[tuple[str, float]]) -> None:
        self.text = ", ".join(f"{name} {points:g}" for name, points in teams)
        self.setAccessibleName(f"Team score: {self.text}")
        for number, labels in enumerate(self._rows):
            texts = (teams[number][0], f"{teams[number][1]:,.10g}") if number < len(teams) else ("", "")
            for shown, text in zip(labels, texts, strict=True):
                shown.setText(text)
                shown.setVisible(bool(text))
        self.setVisible(bool(teams))


class Beside(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setFixedWidth(320)
        self._workspace = workspace
        self._setting: Setting | None = None
        self._last: Movers | None = None
        self._pause = _FIRST_PAUSE_MS
        self.team_score = TeamScore()
        self._standings_lane, self._movers_lane = workspace.lane(), workspace.lane()
        self._rows = TitledRows()
        self.standings = TableView("Standings", self._rows, sortable=False)
        self.movers = TableView("The day’s records")
        self._upper, self._lower = ContentOrMessage(self.standings), ContentOrMessage(self.movers)
        for table in (self.standings, self.movers):
            table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            table.padding = 16
            table.follow_links(workspace.show_record, at_once=True)
        self._upper_title, self._lower_title = label("Standings", "heading"), label("Today", "heading")
        layout = column(self._upper_title, self.team_score, self._upper, self._lower_title, self._lower)
        self.measure = label("Ratings also weigh scores and opponents", "muted")
        layout.addWidget(self.measure)
        self.measure.hide()
        self.measure.setToolTip("+/− is the day’s change. A win by less than expected can cost points.")
        layout.setStretch(2, 1)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self._layout = layout
        self._standings_soon, self._movers_soon = (QTimer(self, singleShot=True) for _ in range(2))
        self._standings_soon.timeout.connect(self._count)
        self._movers_soon.timeout.connect(self._rate)

    def follow(self, setting: Setting | None, *, any_match: bool, any_that_day: bool) -> None:
        """Catch up in a moment, so that a run of saves costs one analysis and never waits for it."""
        if not setting or not self._setting or setting.event.id != self._setting.event.id:
            self._say_above("")
            self._say_below("")
        self._setting = setting
        self.rest()
        day = show_date(setting.date) if setting else ""
        self._lower_title.setText(f"On {day}" if day.count(" ") == 2 else f"In {day}" if day else "Records")
        if any_match:
            self._standings_soon.start(self._pause)
        else:
            self._say_above("The score appears here as results come in.")
        if any_that_day:
            self._movers_soon.start(self._pause)
        else:
            self._say_below("The day’s wins, losses and rating changes appear here.")

    def rest(self) -> None:
        self._standings_soon.stop()
        self._movers_soon.stop()
        self._standings_lane.drop()
        self._movers_lane.drop()

    def _count(self) -> None:
        assert self._setting is not None
        archive, event, self._pause = self._workspace.archive, self._setting.event, _PAUSE_MS

        def work(tick: Tick) -> "EventStandings":
            return archive.standings(event.id, tick=tick)

        self._standings_lane.run("Adding up the score", work, self._show_standings, self._no_standings)

    def _rate(self) -> None:
        assert self._setting is not None
        archive, setting, last = self._workspace.archive, self._setting, self._last

        def work(tick: Tick) -> tuple["Movers", Table]:
            from skilldesk.analysis.ratings.movers import movers, movers_table

            found = movers(
                archive.snapshot(tick), Selection(events=(setting.event.name,)), setting.date, tick, last
            )
            shown = replace(found, players=found.players[:_MOST_SHOWN])
            return found, _narrowed(movers_table(shown))

        self._movers_lane.run("Rating the day’s matches", work, self._show_movers, self._no_movers)

    def _show_standings(self, standings: "EventStandings") -> None:
        teams = [(team.name, team.points) for team in standings.teams]
        large = 0 < len(teams) <= _MOST_TEAMS
        self._upper_title.setText("Team score" if teams else "Standings")
        self.team_score.show_teams(teams if large else [])
        self._upper.setVisible(not large)
        self._upper.show_content()
        self._rows.titles = frozenset()
        groups = [] if teams else _groups_under_way(standings)
        self._layout.setStretchFactor(self._upper, 2 if groups else 1)
        self.standings.show_table(self._rows.stacked(groups) if groups else _score_table(standings))

    def _say_above(self, text: str) -> None:
        self._upper_title.setText("Standings")
        self.team_score.show_teams([])
        self._upper.show()
        self._upper.show_message(text)

    def _say_below(self, text: str) -> None:
        self.measure.hide()
        self._lower.show_message(text)

    def _show_movers(self, answer: tuple["Movers", Table]) -> None:
        self._last, table = answer
        self._lower.show_content()
        self.movers.show_table(table)
        self.measure.setVisible("scale_change" in table.keys)

    def _no_standings(self, error: SkillDeskError) -> None:
        self._say_above(str(error))

    def _no_movers(self, error: SkillDeskError) -> None:
        self._say_below(str(error))


def _narrowed(movers: Table) -> Table:
    """Short headings leave the names their room."""
    table = without_draws(movers.without("scale_before"))
    for one in table.columns:
        table = table.with_column(replace(one, title=_SHORT_TITLES.get(one.key, one.title)))
    return table


def _groups_under_way(standings: "EventStandings") -> list[Table]:
    """The table of each group, while the event is in a stage that has several."""
    from skilldesk.tournaments.sheets import heading

    if not (found := standings.tournament) or not found.stages:
        return []
    stage = next((one for one in found.stages if not one.finished), found.stages[-1])
    groups = stage.groups if len(stage.groups) > 1 and not found.champion else ()
    return [replace(_score_table(one.standings), title=heading(found, stage, one)) for one in groups]


def _score_table(standings: "Standings") -> Table:
    from skilldesk.tournaments.sheets import marking_withdrawn

    return marking_withdrawn(_figures(standings), standings.withdrawn)


def _figures(standings: "Standings") -> Table:
    points = Column("points", "Points", ",.10g")
    if standings.teams:
        return Table((Column("team", "Team"), points), [(one.name, one.points) for one in standings.teams])
    if "reached" in standings.table.keys:  # Points do not decide these places.
        places = standings.table.take(slice(_MOST_SHOWN))
        return places.without(*({*places.keys} - {"rank", "name", "reached"}))
    rows = [
        (one.rank, name, one.played, one.points)
        for one, name in zip(standings.players[:_MOST_SHOWN], standings.table.cells("name"), strict=False)
    ]
    return Table(
        (Column("rank", "#", "d"), Column("name", "Name"), Column("played", "Played", ",d"), points), rows
    )
