"""The wizard's controls for how a file is read. Each shows what was recognised until it is changed."""

import codecs
from collections.abc import Mapping
from functools import partial
from operator import attrgetter

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QSpinBox, QWidget

from skilldesk.domain.names import tidy
from skilldesk.formats.text import SEPARATORS
from skilldesk.gui.basics import caption, choice_box, named
from skilldesk.gui.enter.fields import Field
from skilldesk.importing.choices import Choices
from skilldesk.importing.layouts import LAYOUTS
from skilldesk.importing.plan import Part
from skilldesk.sports import Sports

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac-roman": "Old Macintosh",
    "cp850": "DOS",
    "shift-jis": "Japanese",
    "gb18030": "Chinese",
}
_SYNONYMS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16-le": "utf-16", "utf-16-be": "utf-16"}
_CHOICES: dict[str, tuple[str, Mapping[str, str]]] = {
    "sport": ("&Sport", {}),
    "layout": ("La&yout", {name: layout.title for name, layout in LAYOUTS.items()}),
    "dates": ("&Dates", {"dmy": "Day first", "mdy": "Month first"}),
    "encoding": ("En&coding", _ENCODINGS),
    "separator": ("Se&parator", {name: name.capitalize() for name in SEPARATORS}),
}


class ReadingForm(QWidget):
    chosen = Signal(str, object)
    """One of `Choices`, and its value."""

    def __init__(self, sports: Sports) -> None:
        super().__init__()
        self._labels = {name: labels for name, (_, labels) in _CHOICES.items()}
        self._labels["sport"] = {
            one.name: one.label for one in sorted(sports.values(), key=attrgetter("label"))
        }
        self.boxes: dict[str, QComboBox] = {}
        self.event_name = Field("Event")
        self.header_row = named(QSpinBox(maximum=9_999), "Header row")
        self.header_row.setKeyboardTracking(False)
        self.header_row.setSpecialValueText("None")
        fields: list[tuple[str, QWidget]] = []
        for name, (title, _) in _CHOICES.items():
            box = self.boxes[name] = choice_box(
                title.replace("&", ""), {"layout": 21, "encoding": 15}.get(name, 9)
            )
            box.addItem("Automatic", None)
            for value, text in self._labels[name].items():
                box.addItem(text, value)
            box.activated.connect(partial(self._on_choice, name))
            fields.append((title, box))
        fields[1:1] = [("&Event", self.event_name)]
        fields.append(("&Header row", self.header_row))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for at, (title, field) in enumerate(fields):
            grid.addWidget(caption(title, field), 0, at)
            grid.addWidget(field, 1, at)
            grid.setColumnStretch(at, 0 if field is self.header_row else 1)
        self.event_name.setMinimumWidth(120)
        self.event_name.editingFinished.connect(self._on_event)
        self.event_name.entered.connect(self._on_event)
        self.header_row.valueChanged.connect(lambda row: self.chosen.emit("header_row", row))

    def show_part(self, part: Part, choices: Choices) -> None:
        table = part.table
        encoding = codecs.lookup(table.encoding).name if table and table.encoding else ""
        used = {
            "sport": part.sport,
            "layout": part.layout,
            "dates": part.dates,
            "encoding": _SYNONYMS.get(encoding, encoding),
            "separator": table and table.separator,
        }
        for name, box in self.boxes.items():
            # Automatic shows what it came to, and stays on offer once something else is chosen.
            chosen, labels = getattr(choices, name), self._labels[name]
            found = None if chosen else used[name]
            box.setItemText(0, f"{labels.get(found, found)} (auto)" if found else "Automatic")
            box.setCurrentIndex(max(box.findData(chosen), 0))
        self.boxes["encoding"].setEnabled(part.source.text is None and (table is None or bool(encoding)))
        self.boxes["separator"].setEnabled(table is None or bool(table.separator))
        self.event_name.setPlaceholderText("From its column" if part.fields.get("event") else part.event)
        if not self.event_name.isModified():
            self.event_name.show_text(choices.event or "")
        self.header_row.blockSignals(True)
        self.header_row.setValue(
            choices.header_row if choices.header_row is not None else table.header_row if table else 0
        )
        self.header_row.blockSignals(False)
        self.header_row.setEnabled(table is None or not table.sheet.header)

    def keep_typed(self) -> None:
        self.header_row.interpretText()
        self._on_event()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after a row's number shows its effect. It must not also press Import."""
        event.setAccepted(self.header_row.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def _on_choice(self, name: str, _index: int) -> None:
        self.chosen.emit(name, self.boxes[name].currentData())

    def _on_event(self) -> None:
        if self.event_name.isModified():
            self.event_name.setModified(False)
            self.chosen.emit("event", tidy(self.event_name.text()) or None)
