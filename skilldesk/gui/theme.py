"""Light and dark looks. Widgets take their colours from the palette, and their role from `set_role`."""

from importlib import resources

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from skilldesk.gui import settings
from skilldesk.presentation.colours import ACCENT, INK, MUTED, RULE, SERIES, STRIPE, WASH

SPACING = 10
MARGIN = 16

_COLOURS = {
    # name: (light, dark)
    "window": ("#f4f5f7", "#26292f"),
    "base": ("#ffffff", "#32363e"),
    "stripe": ("#f7f8fa", "#373b44"),
    "wash": ("#eef3f9", "#2b3a4b"),
    "outline": ("#f4f5f7", "#8d96a5"),
    "button": ("#fbfbfc", "#2e3239"),
    "sidebar": ("#e8ebf0", "#1e2025"),
    "line": ("#d3d7de", "#4b515c"),
    "grip": ("#b4bac4", "#6b7380"),
    "text": ("#1c2128", "#e4e7eb"),
    "muted": ("#5d6672", "#a9b1bc"),
    "accent": ("#1f6cb0", "#3478b8"),
    "pressed": ("#185a94", "#2a6399"),
    "link": ("#1f6cb0", "#6db3f2"),
    "on_accent": ("#ffffff", "#ffffff"),
    "error": ("#b3261e", "#ff968d"),
    "warning": ("#8a5a00", "#f0bd5b"),
    "good": ("#1b7545", "#6fd39b"),
}
_ROLES = {
    "Window": "window",
    "Base": "base",
    "AlternateBase": "stripe",
    "Button": "button",
    "ToolTipBase": "base",
    "Mid": "line",
    **dict.fromkeys(("WindowText", "Text", "ButtonText", "ToolTipText"), "text"),
    "PlaceholderText": "muted",
    "Highlight": "accent",
    "Accent": "accent",
    "HighlightedText": "on_accent",
    "Link": "link",
}
_OUTLINED = ("QCheckBox", "QRadioButton", "QLineEdit", "QAbstractSpinBox", "QListWidget", "QPlainTextEdit")
"""Fusion outlines these in a darker shade of the window's colour, which in the dark cannot be seen."""
# One style sheet for the whole application would double the time that a page takes to build.
_STYLES = {
    "": "",
    "title": "QLabel {{ font-size: 26px; font-weight: 600; }}",
    "heading": "QLabel {{ font-size: 15px; font-weight: 600; }}",
    **{name: "QLabel {{ color: {" + name + "}; }}" for name in ("muted", "error", "warning", "good")},
    "card": 'QFrame[role="card"] {{ background: {base}; border: 1px solid {line}; border-radius: 6px; }}',
    "choice": """
        QCommandLinkButton {{ background: {base}; border: 1px solid {line}; border-radius: 6px; }}
        QCommandLinkButton:hover, QCommandLinkButton:focus {{ border: 2px solid {accent}; outline: none; }}
    """,
    "main": """
        QPushButton {{ background: {accent}; color: {on_accent}; border: 1px solid {accent};
            border-radius: 3px; padding: 4px 12px; min-width: 56px; }}
        QPushButton:hover, QPushButton:pressed {{ background: {pressed}; }}
        QPushButton:focus {{ border-color: {text}; outline: none; background: {pressed}; }}
        QPushButton:disabled {{ background: {window}; color: {grip}; border-color: {line}; }}""",
    "tabs": """
        QTabBar {{ outline: none; font-weight: 600; }}
        QTabBar::tab {{ color: {muted}; padding: 6px 9px; border-bottom: 3px solid transparent; }}
        QTabBar::tab:hover, QTabBar::tab:selected {{ color: {text}; }}
        QTabBar::tab:selected {{ border-color: {accent}; }}
        QTabBar::tab:selected:focus {{ background: {line}; }}""",
    "banner": 'QFrame[role="banner"] {{ background: {wash}; border: 1px solid {line}; border-radius: 6px; }}',
    "answer": "QPushButton {{ text-align: left; padding: 4px 8px; }}",
    "highlighted answer": """
        QPushButton {{ text-align: left; padding: 4px 8px; border: none; border-radius: 3px;
            background: {accent}; color: {on_accent}; }}""",
    "strip": """
        QListWidget {{ background: {wash}; border: 1px solid {accent}; outline: none; }}
        QListWidget::item {{ padding: 0 6px; border-right: 1px solid {line}; }}
        QListWidget::item:hover, QListWidget::item:selected {{ background: {accent}; color: {on_accent}; }}
    """,
    "sidebar": """
        QListWidget {{ background: {sidebar}; border: none; outline: none; padding: 8px 6px; }}
        QListWidget::item {{ padding: 8px 6px; border-radius: 5px; }}
        QListWidget::item:selected {{ background: {accent}; color: {on_accent}; }}""",
    "rail": 'QFrame[role="rail"] {{ background: {sidebar}; }}',
    "tool": """
        QToolButton {{ border: none; border-radius: 5px; margin: 0 6px; padding: 6px 8px; }}
        QToolButton:hover, QToolButton:focus {{ background: {line}; }}""",
    "table": """
        QTableView::item {{ padding: 0 4px; }}
        QHeaderView::section {{ background: {base}; color: {muted}; padding: 4px 7px;
            border: none; border-bottom: 1px solid {line}; }}
        QHeaderView, QTableCornerButton::section {{ background: {base}; border: none; }}
        QScrollBar {{ background: {base}; }}
        QScrollBar:vertical {{ width: 12px; }}
        QScrollBar:horizontal {{ height: 12px; }}
        QScrollBar::handle {{ background: {grip}; border-radius: 4px; margin: 2px; }}
        QScrollBar::handle:vertical {{ min-height: 28px; }}
        QScrollBar::handle:horizontal {{ min-width: 28px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}""",
    # Cancel, then the action, as in the dialogs that lay out their own buttons.
    "buttons": "QDialogButtonBox {{ button-layout: 3; }}",
    "list": "QComboBox {{ combobox-popup: 0; }}",
}


def install(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resources.files("skilldesk.resources") / "icon.svg")))
    application.styleHints().colorSchemeChanged.connect(lambda _scheme: _apply())
    _apply()


def choose(look: str) -> None:
    """`system`, `light` or `dark`."""
    settings.remember("look", look)
    _apply()


def colour(name: str) -> QColor:
    """A named colour, such as `muted` or `error`, in the current look."""
    return QColor(_colours(_is_dark())[name])


def series_colour(index: int, alpha: int = 255) -> QColor:
    """One of the colours of charts, a little brighter in the dark look."""
    found = QColor(SERIES[index % len(SERIES)]).lighter(122 if _is_dark() else 100)
    found.setAlpha(alpha)
    return found


def icon(name: str, colour_name: str = "muted") -> QIcon:
    """One of `resources/icons`, in the colours of the current look."""
    drawing = (resources.files("skilldesk.resources") / "icons" / f"{name}.svg").read_text("utf-8")
    made = QIcon()
    for mode, ink in ((QIcon.Mode.Normal, colour_name), (QIcon.Mode.Selected, "on_accent")):
        picture = QPixmap()
        # Three times its size, to stay sharp on a fine screen.
        picture.loadFromData(
            drawing.replace('="24"', '="54"').replace("currentColor", colour(ink).name()).encode()
        )
        made.addPixmap(picture, mode)
    return made


def paper_colours() -> dict[str, str]:
    """For each colour of a report on paper, the one that takes its place in the current look."""
    shown = {INK: "text", MUTED: "muted", RULE: "line", ACCENT: "link", WASH: "wash", STRIPE: "stripe"}
    return {printed: colour(name).name() for printed, name in shown.items()}


def set_role(widget: QWidget, role: str) -> None:
    """Style a label as `title`, `heading`, `muted`, `error`, `warning` or `good`, or a frame as a `card`."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        _style(widget, role)


def _style(widget: QWidget, role: str) -> None:
    widget.setStyleSheet(_STYLES[role].format(**_colours(_is_dark())))


def _is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def _colours(dark: bool) -> dict[str, str]:
    return {name: pair[dark] for name, pair in _COLOURS.items()}


def _apply() -> None:
    look = settings.recall("look", "system")
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = _colours(look == "dark" or (look == "system" and system_is_dark))
    palette = QPalette(QColor(colours["button"]), QColor(colours["window"]))
    for role, name in _ROLES.items():
        palette.setColor(getattr(QPalette.ColorRole, role), QColor(colours[name]))
        if name == "text":
            disabled = QColor(colours["muted"])
            disabled.setAlpha(150)
            palette.setColor(QPalette.ColorGroup.Disabled, getattr(QPalette.ColorRole, role), disabled)
    # A styled widget, and all inside it, would keep the old palette.
    styled = [widget for widget in QApplication.allWidgets() if widget.property("role")]
    for widget in styled:
        widget.setStyleSheet("")
    QApplication.setPalette(palette)
    palette.setColor(QPalette.ColorRole.Window, QColor(colours["outline"]))
    # The field with the focus must then be brighter still.
    fields = QPalette(palette)
    fields.setColor(QPalette.ColorRole.Highlight, QColor(colours["link"]))
    fields.setColor(QPalette.ColorRole.HighlightedText, QColor(colours["base"]))
    for kind in _OUTLINED:
        QApplication.setPalette(palette if kind == "QListWidget" else fields, kind)  # type: ignore[arg-type]
    for widget in styled:
        _style(widget, widget.property("role"))
