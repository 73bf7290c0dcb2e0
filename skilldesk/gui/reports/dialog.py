"""Choosing a report beside its preview."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.records import Selection
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, column, label, make_main, named, panel, row
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.enter.fields import NameField
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.keys import native
from skilldesk.gui.reports.publishing import CHAT, COPIED_PICTURE, OUTLETS, PRINTER, Publisher
from skilldesk.gui.workspace import Workspace
from skilldesk.publishing.model import Report
from skilldesk.publishing.paper import PICTURE_ROWS, Poster
from skilldesk.publishing.request import GROUPINGS, KINDS, MOST_ROWS, Publication, ReportRequest
from skilldesk.rating.registry import ENGINES

_PREVIEW_WIDTH = 800
_TYPING_PAUSE_MS = 250
_OF_A_ROUND = ("pairings", "slips")
_OF_ANY_EVENT = ("leaderboard", "standings", "crosstable", "results", "draw", "grids")
_MOST_EVENTS = 200
_VERBS = {CHAT: "Copy", COPIED_PICTURE: "Copy", PRINTER: "Print…"}


@dataclass(frozen=True)
class _Draft:
    request: ReportRequest
    report: Report
    image: QImage
    text: str


class ReportDialog(QDialog):
    def __init__(self, workspace: Workspace, start: ReportRequest, outlet: str) -> None:
        super().__init__(workspace.window)
        self.setWindowTitle("Publish a report")
        offer_help(self, "guide/reports")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1180, 620)
        self._workspace, self._start, self._lane = workspace, start, workspace.lane()
        self.draft: _Draft | None = None
        self._publish_when_ready = False
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._make_fields(start, outlet)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.sheet = named(QScrollArea(widgetResizable=True), "Preview")
        self.sheet.setWidget(self.picture)
        self.words = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview of the text")
        self.preview = ContentOrMessage(panel(column(self.sheet, self.words)))
        self.hint = label(role="muted")
        self.go = button("", self.publish)
        buttons = row(None, button("Cancel", self.reject), self.go)
        side = panel(column(self._form, self.hint, None, buttons))
        side.setFixedWidth(320)
        self.setLayout(row(side, self.preview))
        self.setContentsMargins(*[theme.MARGIN] * 4)
        make_main(self.go)
        self._connect()
        self.preview.show_message("Making the report…")
        self._show_outlet()
        self._remake()
        self.kind.setFocus()

    def _make_fields(self, start: ReportRequest, outlet: str) -> None:
        roster, archive = Roster.of(self._workspace), self._workspace.archive
        self.kind, self.outlet = _choices(KINDS, start.kind), _choices(OUTLETS, outlet)
        self.player = NameField("", roster.names, "Start typing a name")
        self.player.setText(archive.player(start.player).label if start.player else "")
        groupings = {name: name.capitalize() for name in GROUPINGS}
        self.by = _choices({start.by: "Date ranges"} if start.periods else groupings, start.by)
        engines = {"": "Automatic"} | {name: engine.label for name, engine in ENGINES.items()}
        self.engine = _choices(engines, start.engine or "")
        self.moved_since = QLineEdit(start.moved_since or "", placeholderText="the last day played")
        self.min_games = QSpinBox(maximum=99_999, value=start.min_games)
        self.round = _choices({"": "Under way"} | {one: one for one in _rounds(self._workspace, start)}, "")
        on_page = {start.records[0]: "The one on the page"} if start.records else {}
        self.record = _choices(on_page | {"": "All of them"}, next(iter(on_page), ""))
        events = {one.name: one.name for one in archive.events()[: -_MOST_EVENTS - 1 : -1]}
        self.of_event = _choices({"": "As on the page"} | events, "")
        self.of_event.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.title = QLineEdit(maxLength=200)
        self.top = QSpinBox(minimum=1, maximum=MOST_ROWS, value=start.top)
        self._form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._asked_by: dict[QWidget, tuple[str, ...]] = {}
        for caption, field, kinds in (
            ("&Report", self.kind, ()),
            ("&Player", self.player, ("player",)),
            ("Compare &by", self.by, ("comparison",)),
            ("Re&cord", self.record, ("records",) if start.records else ("",)),
            ("Rou&nd", self.round, _OF_A_ROUND),
            ("Publish &as", self.outlet, ()),
            ("&Title", self.title, ()),
            ("Ro&ws, at most", self.top, ("leaderboard", "standings", "results", "records")),
            ("E&vent", self.of_event, _OF_ANY_EVENT if len(events) > 1 else ("",)),
            ("&Engine", self.engine, ("leaderboard", "player")),
            ("&Moves since", self.moved_since, ("leaderboard",)),
            ("Matches, at &least", self.min_games, ("leaderboard",)),
        ):
            self._form.addRow(caption, named(field, caption.replace("&", "")))
            self._asked_by[field] = kinds or tuple(KINDS)

    def _connect(self) -> None:
        self._pause.timeout.connect(self._remake)
        for box in (self.kind, self.by, self.engine, self.round, self.record, self.of_event):
            box.currentIndexChanged.connect(lambda _index: self._remake())
        typed = (self.title.textEdited, self.moved_since.textEdited, self.player.changed)
        for signal in (*typed, self.top.valueChanged, self.min_games.valueChanged):
            signal.connect(lambda *_value: self._pause.start())
        self.player.entered.connect(self.publish)
        self.outlet.currentIndexChanged.connect(lambda _index: self._show_outlet())

    @property
    def request(self) -> ReportRequest:
        start, engine, by = self._start, self.engine.currentData() or None, self.by.currentData()
        if self.kind.currentData() in _OF_A_ROUND and (chosen := self.round.currentData()):
            start = replace(start, selection=replace(start.selection, rounds=(chosen,)))
        if self.kind.currentData() in _OF_ANY_EVENT and (event := self.of_event.currentData()):
            start = replace(start, selection=Selection(events=(event,)))
        return replace(
            start,
            kind=self.kind.currentData(),
            title=self.title.text(),
            top=self.top.value(),
            engine=engine,
            options=start.options if engine == start.engine else {},
            min_games=self.min_games.value(),
            moved_since=self.moved_since.text().strip() or None,
            player=self._player() if self.kind.currentData() == "player" else None,
            by=by,
            records=start.records if self.record.currentData() else (),
            only=start.only if by == start.by else (),
        )

    def _player(self) -> int | str | None:
        """An id where the name is clear, so that the report can be repeated after a renaming."""
        if not (name := self.player.name):
            return None
        found = Roster.of(self._workspace).names().find(name.text, exact=name.exact)
        return found.players[0].id if len(found.players) == 1 and not found.doubtful else name.text

    def publish(self) -> None:
        """A press made before the preview is ready is kept."""
        if self.draft and self.draft.request == self.request:
            what = Publication(self.draft.request, self.outlet.currentData())
            Publisher(self._workspace, self, what, self.accept).send(self.draft.report)
        else:
            if self._pause.isActive() or not self._lane.busy:
                self._remake()
            self._publish_when_ready = True

    def done(self, result: int) -> None:
        self._pause.stop()
        self._lane.drop()
        super().done(result)

    def _remake(self) -> None:
        self._pause.stop()
        self._publish_when_ready = False
        request, archive, density = self.request, self._workspace.archive, self.devicePixelRatioF()
        for field, kinds in self._asked_by.items():
            self._form.setRowVisible(field, request.kind in kinds)

        def work(tick: Tick) -> _Draft:
            report = archive.make_report(request, stage(tick, 0, 0.9))
            poster = Poster.of(report, stage(tick, 0.9, 1))
            image = poster.image(density * min(1, _PREVIEW_WIDTH / poster.size.width()))
            image.setDevicePixelRatio(density)
            return _Draft(request, report, image, report.shortened(PICTURE_ROWS).text())

        self.preview.content.setEnabled(False)
        self._lane.run("Making the report", work, self._show, self._refuse)

    def _show(self, draft: _Draft) -> None:
        self.draft = draft
        self.picture.setPixmap(QPixmap.fromImage(draft.image))
        self.words.setPlainText(draft.text)
        self.title.setPlaceholderText("" if draft.request.title else draft.report.title)
        self.preview.content.setEnabled(True)
        self.preview.show_content()
        self._show_outlet()
        if self._publish_when_ready:
            self._publish_when_ready = False
            self.publish()

    def _refuse(self, error: SkillDeskError) -> None:
        self.draft, self._publish_when_ready = None, False
        self.title.setPlaceholderText("")
        self.preview.show_message(str(error))

    def _show_outlet(self) -> None:
        outlet = self.outlet.currentData()
        self.go.setText(_VERBS.get(outlet, "Save…"))
        self.words.setVisible(outlet in (CHAT, "txt"))
        self.sheet.setVisible(outlet not in (CHAT, "txt"))
        covers = "The report covers what the page behind it shows. Set the filter there to change that."
        chosen = self.draft.request.selection if self.draft else self._start.selection
        hints = [covers] * (chosen == self._workspace.selection)
        tables = [one.table for one in self.draft.report.sections if one.table] if self.draft else []
        longest = max((len(table.rows) for table in tables), default=0)
        if longest > PICTURE_ROWS and outlet in ("html", "pdf", "txt", PRINTER):
            hints.append(f"The preview stops at {PICTURE_ROWS} rows. The report will have {longest:,}.")
        again = native("After new results, File > Repeat last report (Ctrl+Shift+R) does this again.")
        self.hint.setText("\n\n".join(["", *hints, again])[1:])


def _rounds(workspace: Workspace, start: ReportRequest) -> list[str]:
    events = start.selection.events
    event = workspace.archive.find_event(events[0]) if len(events) == 1 else None
    return [one.name for one in workspace.archive.rounds(event.id)] if event else []


def _choices(titles: dict[str, str], chosen: str) -> QComboBox:
    box = QComboBox()
    for name, title in titles.items():
        box.addItem(title, name)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    return box
