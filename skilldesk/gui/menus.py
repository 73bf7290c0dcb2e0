"""The menu bar, built from the declared commands and pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar

from skilldesk.gui import settings, theme
from skilldesk.gui.commands import MENUS, Key
from skilldesk.gui.keys import ShortcutsFirst, open_context_menu
from skilldesk.gui.pages import PAGES
from skilldesk.gui.shell import Shell

_LOOKS = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


class Menus:
    def __init__(
        self, shell: Shell, bar: QMenuBar, focus_filter: Callable[[], None], cancel_jobs: Callable[[], None]
    ) -> None:
        self._shell = shell
        ShortcutsFirst(shell.frame)
        QShortcut(QKeySequence("Shift+F10"), shell.frame, open_context_menu)
        self._needing_archive: list[QAction] = []
        self.by_title = {title: bar.addMenu(title) for title in MENUS}
        edit, view = self.by_title["&Edit"], self.by_title["&View"]
        self.undo = self._add(edit, "&Undo", lambda: shell.workspace.undo(), Key.Undo)
        self.redo = self._add(edit, "&Redo", lambda: shell.workspace.redo(), Key.Redo)
        for number, page in enumerate(PAGES, 1):
            self._add(view, page.title, partial(self._show_page, page.title), f"Ctrl+{number}")
        view.addSeparator()
        self._add(view, "&Filter", focus_filter, "Ctrl+L")
        self._add(view, "&Cancel running work", cancel_jobs, "Ctrl+.")
        self._add_looks(view.addMenu("&Appearance"))
        by_target = {}
        for title, commands in MENUS.items():
            for command in commands:
                if command is None:
                    self.by_title[title].addSeparator()
                else:
                    run = partial(shell.perform, command.target)
                    by_target[command.target] = self._add(
                        self.by_title[title], command.text, run, command.keys, command.needs_archive
                    )
        self.tools = {
            "Undo": self.undo,
            "Publish": by_target["reports.commands:report"],
            "Website": by_target["reports.site:publish_site"],
            "Print": by_target["reports.commands:print_report"],
        }

    def update(self) -> None:
        archive = self._shell.workspace.archive if self._shell.has_archive else None
        for action in self._needing_archive:
            action.setEnabled(archive is not None)
        for action, verb, step in (
            (self.undo, "&Undo", archive.undo_label if archive else None),
            (self.redo, "&Redo", archive.redo_label if archive else None),
        ):
            action.setText(f"{verb}: {step[:70].replace('&', '&&')}" if step else verb)
            action.setEnabled(step is not None)

    def _show_page(self, title: str) -> None:
        self._shell.workspace.show_page(title)

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        needs_archive: bool = True,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
        action.triggered.connect(lambda: run())
        if needs_archive:
            self._needing_archive.append(action)
        return action

    def _add_looks(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for look, text in _LOOKS.items():
            action = group.addAction(self._add(menu, text, partial(theme.choose, look), needs_archive=False))
            action.setCheckable(True)
            action.setChecked(look == settings.recall("look", "system"))
