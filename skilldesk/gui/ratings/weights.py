"""The form that makes some matches count for less, or more, in ratings."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.weights import Weight
from skilldesk.gui.basics import label
from skilldesk.gui.widgets.forms import FormDialog, GrowingRows, line, typed_number
from skilldesk.gui.workspace import Workspace


class WeightRows(GrowingRows):
    most_shown = 8

    def __init__(self, weights: Sequence[Weight], choices: Sequence[str]) -> None:
        self._choices = choices
        super().__init__([(one.event or one.where, f"{one.weight:g}") for one in weights], ("", ""))

    def make_row(self, *texts: str) -> list[QWidget]:
        times = line(texts[1], "Such as 0.5")
        times.setFixedWidth(100)
        return [line(texts[0], "An event, a series, or a detail like Surface=Clay", self._choices), times]


class WeightsDialog(FormDialog):
    manual = "guide/engines"

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Weights")
        self.setMinimumWidth(600)
        self._workspace = workspace
        archive = self._archive = workspace.archive
        self._events = list(dict.fromkeys([*archive.series(), *archive.event_names()]))
        self.rows = WeightRows(
            archive.weights(), [*self._events, *(f"{one.name}=" for one in archive.details())]
        )
        self.form.addRow(
            label(
                "Every match counts 1 in the ratings, unless it is listed here. 0.5 is half as much, and 0 "
                "leaves it out. League tables do not change. To take a weight back, clear its row."
            )
        )
        self.add("&Matches", "weight", self.rows)
        self._as_opened = self.rows.texts

    def save(self) -> None:
        if (rows := self.rows.texts) == self._as_opened:
            self.accept()
        else:
            write = partial(self._replace_weights, rows)
            self._workspace.run_sweeping("Changing the weights", write, self.accept, self.refuse)

    def _replace_weights(self, rows: Sequence[Sequence[str]]) -> None:
        events = set(map(fold, self._events))
        with self._archive.step("Change the weights"):
            for old in self._archive.weights():
                self._archive.set_weight(1, event=old.event, where=old.where)
            for subject, times in rows:
                if not subject:
                    continue
                if (weight := typed_number(times, "A weight", "weight")) is None:
                    raise InputError(f"Say how much {subject} counts, such as 0.5.", field="weight")
                is_detail = "=" in subject and fold(subject) not in events
                self._archive.set_weight(weight, event=subject * (not is_detail), where=subject * is_detail)
