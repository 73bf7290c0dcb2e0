"""What the window shows when no archive is open."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QApplication, QCommandLinkButton, QLabel, QVBoxLayout, QWidget

from skilldesk.gui import settings, theme
from skilldesk.gui.basics import column, label, panel, row, tooltip
from skilldesk.gui.shell import Shell

_START = (
    ("New archive", "One file that keeps all of your results.", "file-plus", "opening:new_archive"),
    ("Open an archive", "A .skilldesk file that you already have.", "folder-open", "opening:choose_archive"),
    (
        "Import a file",
        "A spreadsheet, CSV, PGN or TRF file. Or drop it here.",
        "import",
        "transfer.commands:import_files",
    ),
    (
        "Restore a backup",
        "If an archive is lost or damaged.",
        "archive-restore",
        "safety.restore:restore_backup",
    ),
)
_SAMPLES = (
    (
        "The 2016 Ryder Cup",
        "28 golf matches, United States against Europe.",
        "ratings",
        "samples:open_ryder_cup",
    ),
    (
        "A simulated club",
        "Years of singles and doubles among simulated players.",
        "players",
        "samples:open_club",
    ),
    (
        "A tournament in progress",
        "A simulated championship, half-way through its groups.",
        "events",
        "samples:open_tournament",
    ),
)
_CARD = QSize(330, 66)


class Welcome(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.buttons: dict[str, QCommandLinkButton] = {}
        self._icons: dict[QCommandLinkButton, str] = {}
        columns = []
        for heading, choices in (("Start", _START), ("Try a sample", _SAMPLES)):
            columns.append(cards := column(label(heading, "heading")))
            for title, detail, picture, target in choices:
                self._add(cards, title, detail, picture).clicked.connect(partial(shell.perform, target))
        if paths := settings.recent_archives()[:4]:
            columns.insert(1, cards := column(label("Recent", "heading")))
            for path in paths:
                folder = self.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideMiddle, 230)
                card = self._add(cards, path.stem, folder, "archive")
                card.setToolTip(tooltip(str(path)))
                card.clicked.connect(partial(shell.open_path, path))
        for cards in columns:
            cards.addStretch()
        icon = QLabel(pixmap=QApplication.windowIcon().pixmap(64))
        tagline = label("Type in results, keep them for decades, and see who is best.", "muted", wrap=False)
        choices_row = row(*columns)
        choices_row.setSpacing(theme.MARGIN)
        top = row(icon, column(label("SkillDesk", "title"), tagline), None)
        self.setLayout(column(None, row(None, panel(column(top, label(), choices_row)), None), None))
        self.setFocusProxy(self.buttons[_START[0][0]])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            for card, picture in self._icons.items():
                card.setIcon(theme.icon(picture, "link"))

    def _add(self, layout: QVBoxLayout, title: str, detail: str, picture: str) -> QCommandLinkButton:
        shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 210)
        card = QCommandLinkButton(shown.replace("&", "&&"), detail)
        theme.set_role(card, "choice")
        card.setAutoDefault(True)
        card.setIcon(theme.icon(picture, "link"))
        card.setIconSize(QSize(24, 24))
        card.setFixedSize(_CARD)
        layout.addWidget(card)
        self.buttons[title], self._icons[card] = card, picture
        return card
