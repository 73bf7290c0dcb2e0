"""The part of the Ratings page that folds away: the engine, its options, and who and what is shown."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QSpinBox

from skilldesk.analysis.ratings.fitting import LATEST, RatingRequest, Ratings
from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, row, tooltip
from skilldesk.gui.ratings.engine_form import EngineForm, captioned, short_line
from skilldesk.gui.ratings.weights import WeightsDialog
from skilldesk.gui.workspace import Workspace


class RatingOptions(QFrame):
    changed = Signal()
    """The ratings must be worked out again."""
    columns_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        theme.set_role(self, "card")
        self._workspace = workspace
        self.form = EngineForm()
        self.form.choose(workspace.recall("engine"))
        self.as_of = short_line("now", 86)
        self.moved_since = short_line("last day", 86)
        self.active_since = short_line("automatic", 86)
        self.min_games = QSpinBox(maximum=99_999)
        self.min_games.setSpecialValueText("automatic")
        self.min_games.setKeyboardTracking(False)
        self.own_figure, self.likely_rank = QCheckBox("Engine’s fi&gure"), QCheckBox("Likely ran&k")
        self.own_figure.setToolTip(tooltip("Show the engine’s own number, from which the rating is made."))
        self.likely_rank.setToolTip(tooltip("Show the ranks that the results leave plausible."))
        self.own_figure.setChecked(workspace.recall("own_figure", self.form.engine == "ridge"))
        self.likely_rank.setChecked(workspace.recall("likely_rank", False))
        self.weights = button(
            "&Weights…", self._edit_weights, "Make some matches, such as friendlies, count less"
        )
        self._by_date = (
            captioned("&As of", self.as_of, "The table as it stood on a date."),
            captioned("&Moves since", self.moved_since, "Count places gained since a date."),
            captioned("Ac&tive since", self.active_since, "Rank all who played since a date. Hide the rest."),
        )
        least = captioned("Matches, at &least", self.min_games, "Rank all with this many. Hide the rest.")
        layout = column(
            row(self.form, self.weights), row(*self._by_date, least, None, self.own_figure, self.likely_rank)
        )
        layout.setContentsMargins(10, 8, 10, 8)
        self.setLayout(layout)
        self.setFocusProxy(self.form)
        self._connect()

    def _connect(self) -> None:
        self.form.changed.connect(self.changed)
        self.form.box.currentIndexChanged.connect(self._on_engine)
        for field in (self.as_of, self.moved_since, self.active_since):
            field.editingFinished.connect(self._on_date)
        self.min_games.valueChanged.connect(lambda _least: self.changed.emit())
        for box in (self.own_figure, self.likely_rank):
            box.toggled.connect(self._on_columns)

    @property
    def request(self) -> RatingRequest:
        """Raises `InputError` if a number cannot be read."""
        return RatingRequest(
            self._workspace.selection,
            self.form.engine,
            self.form.options,
            self.as_of.text().strip() or None,
            self.moved_since.text().strip() or LATEST,
            self.min_games.value(),
            self.active_since.text().strip() or None,
        )

    @property
    def hidden_columns(self) -> list[str]:
        """The engine's figure takes the room of the form."""
        hidden = ["form" if self.own_figure.isChecked() else "rating"]
        return hidden if self.likely_rank.isChecked() else [*hidden, "likely_rank"]

    def suit(self, ratings: Ratings) -> None:
        """Show what was chosen from the data, and leave out what means nothing for these matches."""
        games = ratings.prepared.games
        self.form.show_choice(ratings.prepared.engine.name, ratings.fit.settings)
        self.form.show_only_what_suits(games)
        fields = (self.as_of, self.moved_since, self.active_since)
        for both, field in zip(self._by_date, fields, strict=True):
            both.setVisible(bool(games.date.any() or field.text()))

    def _on_engine(self) -> None:
        self._workspace.remember("engine", self.form.engine)
        self.own_figure.setChecked(self.form.engine == "ridge")

    def _on_columns(self) -> None:
        self._workspace.remember("own_figure", self.own_figure.isChecked())
        self._workspace.remember("likely_rank", self.likely_rank.isChecked())
        self.columns_changed.emit()

    def _on_date(self) -> None:
        """Merely leaving a field changes nothing."""
        field = self.sender()
        if isinstance(field, QLineEdit) and field.isModified():
            field.setModified(False)
            self.changed.emit()

    def _edit_weights(self) -> None:
        WeightsDialog(self, self._workspace).start()
