"""The main window: one archive, or the welcome page."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QWidget

from skilldesk.archive import Archive
from skilldesk.domain.errors import CancelledError, SkillDeskError
from skilldesk.gui import settings
from skilldesk.gui.desk import Desk
from skilldesk.gui.menus import Menus
from skilldesk.gui.opening import open_files
from skilldesk.gui.page import Page
from skilldesk.gui.safety.banner import Banner
from skilldesk.gui.safety.waiting import wait_for
from skilldesk.gui.status_bar import StatusBar
from skilldesk.gui.takeover import take_over
from skilldesk.gui.transfer.drops import Drops
from skilldesk.gui.welcome import Welcome
from skilldesk.gui.workspace import Workspace


class MainWindow(QMainWindow):
    """Commands know it only as a `Shell`, where its methods are described."""

    def __init__(self, *, welcome: bool = True) -> None:
        """Without `welcome` it is blank until an archive is shown or closed."""
        super().__init__()
        self.desk: Desk | None = None
        self.status = StatusBar()
        self.setStatusBar(self.status)
        self.menus = Menus(self, self.menuBar(), self.focus_filter, self.status.cancel_jobs)
        self.banner = Banner(self)
        self.banner.all_well.connect(self.status.saved.setVisible)
        self.addToolBar(self.banner)
        # Less the title bar, which is not counted in a window's size.
        self.resize(QSize(1340, 700).boundedTo(self.screen().availableSize() - QSize(0, 40)))
        self.restoreGeometry(QByteArray.fromHex(settings.recall("geometry", "").encode()))
        if welcome:
            self.close_archive()
        Drops(self).dropped.connect(partial(open_files, self))

    @property
    def frame(self) -> QWidget:
        return self

    @property
    def has_archive(self) -> bool:
        return self.desk is not None

    @property
    def page(self) -> Page:
        assert self.desk is not None
        return self.desk.pages[self.desk.entry.title]

    @property
    def help_topic(self) -> str:
        return self.desk.entry.manual if self.desk else "guide/first-tournament"

    @property
    def workspace(self) -> Workspace:
        assert self.desk is not None
        return self.desk.workspace

    def perform(self, target: str) -> None:
        resolve_name(f"skilldesk.gui.{target}")(self)

    def later(self, action: Callable[[], object]) -> None:
        def reporting() -> None:
            try:
                action()
            except Exception as error:  # Before 6.11.3, PySide drops an exception in a single-shot timer.
                sys.excepthook(type(error), error, error.__traceback__)

        QTimer.singleShot(0, self, reporting)

    def open_path(self, path: Path, *, create: bool = False, in_place_of: Path | None = None) -> bool:
        try:
            if not create and Archive.is_outdated(path):
                archive = wait_for(self, "Upgrading the archive", lambda tick: Archive(path, tick=tick))
            else:
                archive = Archive(path, create=create)
        except CancelledError:
            return False
        except SkillDeskError as error:
            from skilldesk.gui.safety.ways import show_fault

            show_fault(self, path.absolute(), error)
            return False
        if in_place_of:
            self._release_archive()
            settings.follow_archive(in_place_of, archive.path)
        self.show_archive(archive)
        return True

    def show_archive(self, archive: Archive, page: str = "Enter") -> None:
        self._release_archive()
        settings.add_recent_archive(archive.path)
        workspace = Workspace(archive, self)
        take_over(workspace)
        self.desk = Desk(workspace, self.menus.tools)
        self.workspace.changed.connect(self._update_menus)
        self.workspace.trouble_requested.connect(self._show_trouble)
        self.status.follow(self.workspace)
        self.setCentralWidget(self.desk)
        self.setWindowTitle(f"{archive.path.stem} – SkillDesk")
        self._update_menus()
        self.show_page(page)

    def close_archive(self) -> None:
        self._release_archive()
        self.setCentralWidget(welcome := Welcome(self))
        welcome.setFocus()
        self.setWindowTitle("SkillDesk")
        self._update_menus()

    def show_page(self, title: str) -> Page:
        assert self.desk is not None
        return self.desk.show_page(title)

    def focus_filter(self) -> None:
        assert self.desk is not None
        if self.page.uses_filter:
            self.desk.filter_bar.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        settings.remember("geometry", bytes(self.saveGeometry().data()).hex())
        self._release_archive()
        super().closeEvent(event)

    def _show_trouble(self) -> None:
        self.banner.look()
        self.banner.show()

    def _update_menus(self) -> None:
        self.menus.update()
        self.banner.look()

    def _back_up_large_archive(self) -> None:
        database = self.workspace.archive.database
        if database.needs_backup and database.is_large:
            with suppress(CancelledError):
                wait_for(self, "Backing up", partial(database.back_up_to_close, hurry=False))

    def _release_archive(self) -> None:
        if self.desk:
            self.desk.hide()  # Pages keep their drafts when they are hidden.
            self.workspace.jobs.shut_down()
            for dialog in reversed(self.findChildren(QDialog)):
                if dialog.isModal() and dialog.isVisible():
                    dialog.done(QDialog.DialogCode.Rejected)
            archive, known = self.workspace.archive, str(self.workspace.archive.trouble)
            self._back_up_large_archive()
            self.workspace.close()
            if archive.trouble and str(archive.trouble) != known:
                self.banner.note_on_closing(f"“{archive.path.name}” was not backed up. {archive.trouble}")
            self.workspace.setParent(self.desk)
            self.desk = None
            self.status.follow(None)
