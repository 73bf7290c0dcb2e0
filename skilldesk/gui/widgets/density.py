"""The paper's density of skills, under a sentence that gives its score."""

from PySide6.QtWidgets import QWidget

from skilldesk.analysis.distributions.charts import density_chart
from skilldesk.analysis.distributions.comparison import SCORE_HELP
from skilldesk.analysis.distributions.distribution import Distribution
from skilldesk.gui.basics import column, label, tooltip
from skilldesk.gui.widgets.plot import Plot


class DensityView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.plot = label(), Plot("Skill density")
        self.words.setToolTip(tooltip(SCORE_HELP))
        layout = column(self.words, self.plot)
        layout.setSpacing(4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_group(self, group: Distribution) -> None:
        self.words.setText(
            "The curve is high where many are close in skill, and each mark under it is one of them. "
            f"Bunching score: {group.negative_entropy:z.4f}."
        )
        self.plot.show_chart(density_chart(group))
