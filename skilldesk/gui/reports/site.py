"""Publishing the club's web site, and refreshing it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QPixmap
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QMessageBox

from skilldesk.archive import facts
from skilldesk.archive.site import make_site
from skilldesk.domain.errors import ExistingFileError, InputError, SkillDeskError
from skilldesk.domain.messages import worded
from skilldesk.domain.records import Selection
from skilldesk.domain.words import listed
from skilldesk.gui import theme
from skilldesk.gui.basics import button, label, row
from skilldesk.gui.dialogs import ask_files, ask_folder, message_box
from skilldesk.gui.keys import native
from skilldesk.gui.shell import Shell
from skilldesk.gui.widgets.browsing import Title
from skilldesk.gui.widgets.forms import FormDialog, line
from skilldesk.gui.workspace import Workspace
from skilldesk.publishing.site.folder import Site
from skilldesk.publishing.site.request import SiteRequest, read_logo

_FOLDER = "site folder"
"""Kept on this computer, so that somebody else's archive cannot choose where files are written."""


def publish_site(shell: Shell) -> None:
    SiteDialog(shell.workspace).start()


def refresh_site(shell: Shell) -> None:
    workspace = shell.workspace
    if folder := workspace.recall(_FOLDER):
        _write(
            workspace, facts.last_site(workspace.archive), Path(folder), lambda _site: None, workspace.report
        )
    else:
        publish_site(shell)


def _write(
    workspace: Workspace,
    request: SiteRequest,
    folder: Path,
    done: Callable[[Site], object],
    failed: Callable[[SkillDeskError], None],
    *,
    replace_files: bool = False,
) -> None:
    def finish(made: Site) -> None:
        upload = f" Copy “{folder.name}” to your web host to put it online." * bool(
            made.written or made.removed
        )
        workspace.say(made.summary + upload, folder)
        done(made)

    def ask_or_fail(error: SkillDeskError) -> None:
        if not isinstance(error, ExistingFileError):
            failed(error)
            return
        box = message_box(workspace.window, worded(error), QMessageBox.Icon.Question)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.addButton("&Replace the site’s files", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.accepted.connect(lambda: _write(workspace, request, folder, done, failed, replace_files=True))
        box.open()

    archive = workspace.archive
    workspace.run_long(
        "Publishing the site",
        lambda tick: make_site(archive, request, folder, replace_files, tick),
        finish,
        ask_or_fail,
    )


class SiteDialog(FormDialog):
    manual = "guide/site"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window, "Publish site", "Publish")
        self.setMinimumWidth(620)
        self._workspace, archive = workspace, workspace.archive
        self._request = facts.last_site(archive)
        self.name = line(self._request.name or archive.path.stem)
        beside = archive.path.with_name(f"{archive.path.stem} site")
        self.folder, self.logo = line(workspace.recall(_FOLDER) or str(beside)), QLabel()
        pick, browse = button("C&hoose…", self._choose_logo), button("&Browse…", self._browse)
        self.no_logo = button("Remove", lambda: self.use_logo(b""))
        self.filtered = QCheckBox("Only the matches within the fil&ter")
        self.opens = QCheckBox("&Open it in the browser")
        self.opens.setChecked(not workspace.recall(_FOLDER))
        for one in (pick, browse, self.no_logo):
            one.setAutoDefault(False)
        self.form.addRow(label("Put the club online", "heading"))
        self.form.addRow(
            label("SkillDesk writes a folder of linked pages, which you copy to any web host.", "muted")
        )
        self.form.addRow(self._banner())
        self.add("Club’s &name", "name", self.name)
        self.add("&Logo", "logo", pick, row(pick, self.no_logo, None))
        self.add("&Folder", "folder", self.folder, row(self.folder, browse))
        self.form.addRow("", self.filtered)
        self.form.setRowVisible(self.filtered, workspace.selection != Selection())
        self.form.addRow("", self.opens)
        public = listed([one.name for one in archive.details() if one.public])
        private = f"Notes, and all details but {public}," if public else "Notes and details"
        later = native("After new results, File > Refresh site (Ctrl+Shift+U) brings it up to date.")
        self.form.addRow(label(f"Names and results become public. {private} stay private.\n{later}", "muted"))
        self.use_logo(self._request.logo)

    def _banner(self) -> QFrame:
        """The top of every page, as it will look."""
        banner, name = QFrame(), Title(self.name.text())
        self.name.textChanged.connect(name.setText)
        theme.set_role(banner, "banner")
        banner.setLayout(row(self.logo, name))
        banner.setContentsMargins(*[theme.MARGIN] * 4)
        return banner

    def use_logo(self, logo: bytes) -> None:
        self._request, picture = replace(self._request, logo=logo), QPixmap()
        if picture.loadFromData(logo):
            self.logo.setPixmap(
                picture.scaled(
                    160, 32, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
            )
        self.logo.setVisible(bool(logo))
        self.no_logo.setVisible(bool(logo))

    def _choose_logo(self) -> None:
        for path in ask_files(self, "Choose a logo", "Pictures (*.png *.jpg *.jpeg *.gif *.webp)"):
            try:
                self.use_logo(read_logo(path))
            except InputError as error:
                self.refuse(error)

    def _browse(self) -> None:
        for path in ask_folder(self, "Choose the site’s folder"):
            self.folder.setText(str(path))

    def save(self) -> None:
        workspace, folder = self._workspace, Path(self.folder.text().strip())
        if not folder.is_absolute():
            raise InputError("Choose a folder for the site.", field="folder")
        selection = workspace.selection if self.filtered.isChecked() else Selection()
        request = replace(self._request, name=self.name.text(), selection=selection)

        def done(made: Site) -> None:
            # Without its request, a refresh would publish more than was chosen.
            if workspace.attempt(lambda: facts.save_site(workspace.archive, request)):
                workspace.remember(_FOLDER, str(folder))
            if self.opens.isChecked():
                QDesktopServices.openUrl(QUrl.fromLocalFile(made.home))
            self.accept()

        _write(workspace, request, folder, done, self.refuse)
