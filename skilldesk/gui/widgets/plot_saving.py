"""The form that saves a plot at a chosen size, under a title."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSpinBox, QWidget

from skilldesk.domain.files import write_file
from skilldesk.gui import settings
from skilldesk.gui.basics import label, named, row
from skilldesk.gui.dialogs import ask_new_file
from skilldesk.gui.widgets.forms import FormDialog, line

_USUAL_SIZE = (1600, 1000)


class SavePlotDialog(FormDialog):
    manual = "guide/engines"

    def __init__(self, plot: QWidget, title: str, picture: Callable[[str, QSize, str], bytes]) -> None:
        """`picture` draws the plot, given the kind of file, the size and the title."""
        super().__init__(plot, "Save the plot", "Save…")
        self._name, self._picture = plot.accessibleName(), picture
        self.title = line(title, "No title")
        self.title.setMaxLength(200)
        self.across, self.down = (
            QSpinBox(minimum=600, maximum=6000, singleStep=100, value=value)
            for value in settings.recall("plot_size", _USUAL_SIZE)
        )
        by, unit = label("by", wrap=False), label("pixels", wrap=False)
        self.add("&Title", "title", self.title)
        self.add("&Size", "size", self.across, row(self.across, by, named(self.down, "Height"), unit, None))

    def save(self) -> None:
        if path := ask_new_file(
            self, "Save the plot", self._name, {"png": "Picture", "svg": "SVG picture, for any size"}
        ):
            size = QSize(self.across.value(), self.down.value())
            kind = "svg" if path.suffix.lower() == ".svg" else "png"
            # The file dialog has asked about replacing.
            write_file(path, self._picture(kind, size, self.title.text().strip()), replace=True)
            settings.remember("plot_size", [size.width(), size.height()])
            self.accept()
