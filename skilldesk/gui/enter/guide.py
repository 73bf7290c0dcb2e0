"""What to type, shown until an event has matches."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea

from skilldesk.domain.results import Rules
from skilldesk.gui.basics import column, label, panel
from skilldesk.gui.keys import native
from skilldesk.sports import Sport

_MOST_EXAMPLES = 7


class Guide(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        grid = QGridLayout()
        grid.setHorizontalSpacing(28)
        grid.setVerticalSpacing(9)
        grid.setColumnStretch(1, 1)
        self._rows = [(label(wrap=False), label(role="muted")) for _ in range(_MOST_EXAMPLES)]
        for number, (typed, meaning) in enumerate(self._rows):
            grid.addWidget(typed, number, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(meaning, number, 1)
        more = native("Paste many lines at once, or import a file with Ctrl+I. Ctrl+Z undoes. F1 tells more.")
        layout = column(
            label("Type results as you would say them", "heading"), grid, label(more, "muted"), None
        )
        layout.setSpacing(14)
        layout.setContentsMargins(10, 16, 10, 0)
        self._sheet = panel(layout)
        self.setWidget(self._sheet)

    def show_examples(self, shown: bool) -> None:
        policy = Qt.ScrollBarPolicy.ScrollBarAsNeeded if shown else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(policy)
        self._sheet.setVisible(shown)

    def show_sport(self, sport: Sport, rules: Rules) -> None:
        for (typed, meaning), (line, words) in zip(self._rows, _examples(sport, rules), strict=True):
            typed.setText(line)
            meaning.setText(words)


def example_line(sport: Sport, rules: Rules) -> str:
    if scores := sport.scores(rules):
        if scores.times:
            return "Ann 18:42, Bob 19:05.3, Cy 1:02:33"
        return "Ann 72, Bob 75, Cy 81" if scores.low_wins else "Ann 41, Bob 36, Cy 29"
    return "Ann > Bob = Cy > Di" if sport.orders else f"Ann beat Bob {sport.examples[0]}"


def _examples(sport: Sport, rules: Rules) -> list[tuple[str, str]]:
    score = sport.examples[0]
    if scores := sport.scores(rules):
        best = "fastest" if scores.times else "lowest" if scores.low_wins else "highest"
        given, level = ("(1:30)", "18:42") if scores.times else ("(12)", "72" if scores.low_wins else "36")
        results = [
            (example_line(sport, rules), f"A score for each, in any order. The {best} wins"),
            (f"Ann {level} {given}, Bob DNF", "A handicap in brackets, and one who did not finish"),
            (f"Ann {level} > Bob {level}", "An order of your own, as after a countback"),
            ("Ann > Bob = Cy > Di", "A finishing order with no scores"),
        ]
    elif sport.orders:
        results = [
            (example_line(sport, rules), "A finishing order, with a tie for second"),
            ("Ann > Bob > Cy DNF", "Cy did not finish. Also DNS, DSQ, NC"),
            ("Ann/Bob > Cy/Di", "Crews or partners, as many as you like"),
            ("an > bo > cy", "Once players are known, the start of a name will do"),
        ]
    else:
        results = [
            (example_line(sport, rules), f"Other results: {'  ·  '.join(sport.examples[1:])}"),
            (f"Ann lost to Bob {score}", "The score is the winner’s. For a draw: Ann drew with Bob"),
            (f"Ann/Bob beat Cy/Di {score}", "Partners, as many as you like"),
            (f"an/bo cy/di {score}", "Once players are known, the start of a name will do"),
        ]
    return [
        *results,
        ("Ann v Bob", "A fixture. Type its result later, and it is filled in"),
        ("# Semi-finals", "The round of the lines that follow"),
        ("@ 30 Sep 2016", "Their date, or as much of it as is known"),
    ]
