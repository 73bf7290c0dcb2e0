"""Dialogs that save something, and keep what was typed when it is refused."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.gui import theme
from skilldesk.gui.basics import label, make_main, named, panel
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.later import asking

DATE_HINT = "A day, a month or a year"


class FormDialog(QDialog):
    """Enter, or Ctrl+Enter in a box of several lines, calls `save`."""

    manual = "guide/editing"
    """The page that F1 opens."""

    def __init__(self, parent: QWidget, title: str, action: str = "Save") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(520)
        offer_help(self, self.manual)
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.fields: dict[str, QWidget] = {}
        """By the name that an `InputError` gives as its field."""
        self.problem = label(role="error")
        self.buttons = QDialogButtonBox()
        theme.set_role(self.buttons, "buttons")
        self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.submit)
        self.buttons.rejected.connect(self.reject)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.submit)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.form.setSpacing(8)
        layout.addLayout(self.form, 1)
        layout.addWidget(self.problem)
        layout.addWidget(self.buttons)
        make_main(self.buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole))

    def add(self, title: str, field: str, widget: QWidget, layout: QLayout | None = None) -> None:
        """A labelled row for the widget, or for a `layout` that starts with it."""
        self.fields[field] = named(widget, title.replace("&", ""))
        caption = label(title, wrap=False)
        caption.setBuddy(widget)
        caption.setContentsMargins(0, 0, 3, 0)  # Qt measures “To” kerned, and draws it wider when underlined.
        self.form.addRow(caption, layout or widget)

    def save(self) -> None:
        """Write, and `accept` the dialog. A refusal may be raised, or passed later to `refuse`."""
        raise NotImplementedError

    def submit(self) -> None:
        try:
            asking(self.save)
        except SkillDeskError as error:
            self.refuse(error)

    def refuse(self, error: SkillDeskError) -> None:
        self.problem.setText(str(error))
        if isinstance(error, InputError) and error.field in self.fields:
            self.fields[error.field].setFocus()

    def start(self, saved: Callable[[], object] = lambda: None) -> None:
        """Show the dialog without waiting for it."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.accepted.connect(saved)
        self.open()
        self.activateWindow()
        next(iter(self.fields.values()), self.buttons).setFocus()


class GrowingRows(QScrollArea):
    """Rows of fields, with an empty row always at the end."""

    most_shown = 3

    def __init__(self, rows: Iterable[Sequence[str]], blank: Sequence[str]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.rows: list[list[QLineEdit]] = []
        self._blank, self._grid = blank, QGridLayout()
        self._last: QWidget | None = None
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        self._grid.setColumnStretch(0, 1)
        self.setWidget(panel(self._grid))
        for texts in (*rows, blank):
            self._add_row(texts)
        self.setFocusProxy(self.rows[-1][0])

    @property
    def texts(self) -> list[list[str]]:
        return [[field.text().strip() for field in fields] for fields in self.rows]

    def make_row(self, *texts: str) -> list[QWidget]:
        """A field for each text, and any other widgets after them."""
        raise NotImplementedError

    def _add_row(self, texts: Sequence[str]) -> None:
        widgets = self.make_row(*texts)
        for at, widget in enumerate(widgets):
            self._grid.addWidget(widget, len(self.rows), at)
            if self._last:
                self.setTabOrder(self._last, widget)
            self._last = widget
        fields = [named(one, one.placeholderText()) for one in widgets if isinstance(one, QLineEdit)]
        self.rows.append(fields)
        self.setFixedHeight(min(len(self.rows), self.most_shown) * (fields[0].sizeHint().height() + 6) - 6)
        fields[0].textChanged.connect(self._keep_an_empty_row)

    def _keep_an_empty_row(self) -> None:
        if self.rows[-1][0].text():
            self._add_row(self._blank)


def line(text: str = "", hint: str = "", choices: Iterable[str] = ()) -> QLineEdit:
    """A one-line field that completes to the `choices`."""
    made = QLineEdit(text, placeholderText=hint)
    if offered := list(choices):
        made.setCompleter(QCompleter(offered, made, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
    return made


def count(most: int, when_zero: str, value: int | None = None) -> QSpinBox:
    made = QSpinBox(maximum=most, value=value or 0)
    made.setSpecialValueText(when_zero)
    return made


def typed_number(text: str, what: str, field: str = "") -> float | None:
    """None for an empty field. A comma does for the decimal point."""
    try:
        return float(text.replace(",", ".")) if text.strip() else None
    except ValueError:
        raise InputError(f"{what} must be a number, or empty, not “{text.strip()}”.", field=field) from None


def lines(text: str = "", hint: str = "") -> QPlainTextEdit:
    return QPlainTextEdit(text, placeholderText=hint, tabChangesFocus=True)
