"""The button that folds a page's options away."""

from PySide6.QtWidgets import QPushButton, QWidget

from skilldesk.gui.workspace import Workspace


class FoldButton(QPushButton):
    """The options stay open, under the preference `key`, for those who open them."""

    def __init__(self, workspace: Workspace, key: str, options: QWidget, tip: str) -> None:
        super().__init__()
        self._workspace, self._key, self._options = workspace, key, options
        self.setToolTip(tip)
        self.clicked.connect(self._toggle)

    def restore(self) -> None:
        """Call once the options are in a layout: until then they would open as a window."""
        self.unfold(self._workspace.recall(self._key, False))

    def unfold(self, is_open: bool = True) -> None:
        self._options.setVisible(is_open)
        self.setText(f"&Options {'▴' if is_open else '▾'}")

    def _toggle(self) -> None:
        self.unfold(self._options.isHidden())
        self._workspace.remember(self._key, not self._options.isHidden())
