"""The full-screen view for the room. It shows what reports show, and so nothing private."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from skilldesk.archive import Archive, draw_reports
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, row
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.colours import MUTED
from skilldesk.publishing.content import Section
from skilldesk.publishing.draws import Room
from skilldesk.publishing.paper import paginated, stack
from skilldesk.publishing.paper.strips import RIGHT, Strip, Style, section_strips

_WIDTH, _MARGIN, _TOP, _FOOT = 900, 18, 44, 26
"""The view is laid out at this width, and enlarged to fill the screen."""
_PLAY, _PLAY_ZOOM = 390, 1.15
_TABLES = _WIDTH - _PLAY - 3 * _MARGIN
_HALF = (_TABLES - _MARGIN) / 2
_TURN_MS = 10_000

Page = Sequence[Sequence[Strip]]
"""Its columns."""


def show_room(workspace: Workspace, event_id: int) -> "RoomView":
    """On another screen if there is one, which leaves the keyboard where results are typed."""
    for old in workspace.window.findChildren(RoomView):
        old.close()
    view, own = RoomView(workspace, event_id), workspace.window.screen()
    screen = next((one for one in QGuiApplication.screens() if one is not own), own)
    view.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, screen is not own)
    view.setScreen(screen)
    view.setGeometry(screen.geometry())
    view.showFullScreen()
    (view if screen is own else workspace.window).activateWindow()
    return view


@dataclass(frozen=True)
class _Laid:
    room: Room
    play: Sequence[Sequence[Strip]]
    tables: Sequence[Page]

    @classmethod
    def of(cls, archive: Archive, event_id: int, height: float, tick: Tick) -> "_Laid":
        def pages(sections: Sequence[Section], width: float, room: float) -> list[list[Strip]]:
            strips = [one for section in sections for one in section_strips(section, width, tick, room - 50)]
            return paginated(strips, room) if strips else []

        room = draw_reports.room(archive, event_id, tick)
        tables: list[Page] = [[one] for one in pages(room.tables, _TABLES, height)]
        if len(tables) > 1:
            halves = pages(room.tables, _HALF, height)
            tables = [halves[at : at + 2] for at in range(0, len(halves), 2)]
        brackets: list[Page] = [[one] for one in pages(room.brackets, _TABLES, height)]
        play = pages(room.play, _PLAY / _PLAY_ZOOM, height / _PLAY_ZOOM)
        return cls(room, play, [*brackets, *tables] if room.bracket_first else [*tables, *brackets])


class RoomView(QWidget):
    def __init__(self, workspace: Workspace, event_id: int) -> None:
        super().__init__(workspace.window, Qt.WindowType.Window)
        self.setWindowTitle("SkillDesk: room view")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._workspace, self._event_id, self._lane = workspace, event_id, workspace.lane()
        self.laid: _Laid | None = None
        self._problem, self._turn = "", 0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._read)
        self._turning = QTimer(self, interval=_TURN_MS)
        self._turning.timeout.connect(partial(self._turn_page, 1))
        self._turning.start()
        self.buttons: list[QPushButton] = [
            button("Close", self.close, "Esc"),
            button("Previous page", partial(self._turn_by_hand, -1), "←"),
            button("Next page", partial(self._turn_by_hand, 1), "→"),
        ]
        for one in self.buttons:
            one.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(layout := column(None, row(*self.buttons, None)))
        layout.setContentsMargins(_MARGIN, 0, 0, 4)
        workspace.changed.connect(self._changed)
        workspace.destroyed.connect(self.close)

    def _changed(self, _change: object) -> None:
        self._soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._soon.stop()
        if not self._workspace.closed:
            self._lane.drop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space):
            self._turn_by_hand(-1 if event.key() == Qt.Key.Key_Left else 1)

    def _turn_by_hand(self, step: int) -> None:
        self._turning.start()
        self._turn_page(step)

    def mouseDoubleClickEvent(self, _event: object) -> None:
        self.showNormal() if self.isFullScreen() else self.showFullScreen()

    @property
    def _height(self) -> float:
        return _WIDTH * self.height() / max(self.width(), 1)

    def _read(self) -> None:
        if not self._workspace.closed:
            work = partial(
                _Laid.of, self._workspace.archive, self._event_id, max(self._height - _TOP - _FOOT, 200)
            )
            self._lane.run("Updating the room view", work, self._show, self._failed)

    def _show(self, laid: _Laid) -> None:
        self.laid, self._problem = laid, ""
        for one in self.buttons[1:]:
            one.setVisible(max(len(laid.play), len(laid.tables)) > 1)
        self.setAccessibleDescription(
            " ".join(line for one in laid.room.play for line in (one.heading, *one.lines))
        )
        self.update()

    def _failed(self, error: SkillDeskError) -> None:
        self.laid, self._problem = None, str(error)
        self.update()

    def _turn_page(self, step: int) -> None:
        if self._workspace.closed:
            self.close()
        self._turn += step
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        inks = theme.paper_colours()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("base"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width() / _WIDTH, self.width() / _WIDTH)
            top = QRectF(_MARGIN, 8, _WIDTH - 2 * _MARGIN, _TOP - 8)
            if not (laid := self.laid):
                Style(16, colour=MUTED).draw(painter, inks, top, self._problem)
                return
            title = laid.room.title
            Style(24, True).draw(painter, inks, top, title if len(title) <= 42 else f"{title[:41]}…")
            Style(13, colour=MUTED, align=RIGHT).draw(painter, inks, top, laid.room.state)
            foot = QRectF(_MARGIN, self._height - _FOOT, top.width(), _FOOT)
            if laid.play:
                _column(painter, laid.play[self._turn % len(laid.play)], _MARGIN, _PLAY_ZOOM)
            if laid.tables:
                at = self._turn % len(laid.tables)
                for number, strips in enumerate(laid.tables[at]):
                    _column(painter, strips, _PLAY + 2 * _MARGIN + number * (_HALF + _MARGIN), 1)
                Style(8, colour=MUTED, align=RIGHT).draw(
                    painter, inks, foot, f"{at + 1} of {len(laid.tables)}"
                )


def _column(painter: QPainter, strips: Sequence[Strip], left: float, zoom: float) -> None:
    painter.save()
    painter.translate(left, _TOP - 10)
    painter.scale(zoom, zoom)
    stack(painter, strips, theme.paper_colours())
    painter.restore()
