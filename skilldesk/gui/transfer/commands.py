"""Ways into the wizard, and the write that ends it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from skilldesk.archive import Archive
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Selection
from skilldesk.domain.words import listed
from skilldesk.formats import FORMATS
from skilldesk.gui.dialogs import ask_files, ask_new_archive, show_error
from skilldesk.gui.shell import Shell
from skilldesk.gui.transfer.recent import recent_files, remember_files
from skilldesk.gui.transfer.wizard import Wizard
from skilldesk.gui.workspace import Workspace
from skilldesk.importing.plan import ImportReport, Plan
from skilldesk.importing.reconcile.unchanged import unchanged_plan
from skilldesk.importing.source import Source


def import_files(shell: Shell) -> None:
    kinds = {one.title: " ".join(f"*{suffix}" for suffix in one.suffixes) for one in FORMATS}
    kinds = {"Results": " ".join(kinds.values()), **kinds, "All files": "*"}
    filters = ";;".join(f"{title} ({patterns})" for title, patterns in kinds.items())
    if paths := ask_files(shell.frame, "Import results", filters, many=True):
        import_paths(shell, paths)


def import_paths(shell: Shell, paths: Sequence[Path]) -> None:
    _start(shell, [Source.file(path) for path in dict.fromkeys(paths)])


def import_again(shell: Shell, name: str = "") -> None:
    """The files of the latest import, or the file of this name. Asks where they are if they have moved."""
    if not (sources := recent_files(shell.workspace, name)):
        import_files(shell)
    elif not name and unchanged_plan(shell.workspace.archive.database, sources, {}):
        files = listed(list(dict.fromkeys(f"“{one.path.name}”" for one in sources)))
        shell.workspace.say(f"Nothing has changed in {files} since the last import.")
    else:
        _start(shell, sources, again=True)


def import_pasted(shell: Shell) -> None:
    if (text := QApplication.clipboard().text()).strip():
        _start(shell, [Source.pasted(text)])
    else:
        show_error(shell.frame, "There is nothing to paste. Copy the cells first, with their headings.")


def _start(shell: Shell, sources: Sequence[Source], again: bool = False) -> None:
    if shell.has_archive:
        wizard = Wizard(shell.workspace, sources, f"Import into {shell.workspace.archive.path.stem}")
        wizard.confirmed.connect(partial(_add, shell, wizard))
    else:
        # The plan is made against an empty stand-in, so no file exists until the user has said yes.
        stand_in = Workspace(Archive.temporary(), shell.frame)
        wizard = Wizard(stand_in, sources, "Import into a new archive")
        wizard.confirmed.connect(partial(_create, shell, wizard))
        wizard.finished.connect(stand_in.close)
        wizard.destroyed.connect(stand_in.deleteLater)
    wizard.opens_on_changes = again
    wizard.open()
    wizard.activateWindow()


def _add(shell: Shell, wizard: Wizard, plan: Plan) -> None:
    def done(report: ImportReport) -> None:
        wizard.accept()
        _show_result(shell, plan, report)

    shell.workspace.run_long("Importing", partial(shell.workspace.archive.apply_import, plan), done)


def _create(shell: Shell, wizard: Wizard, plan: Plan) -> None:
    def work(path: Path, tick: Tick) -> tuple[Archive, ImportReport]:
        archive = Archive(path, create=True)
        try:
            return archive, archive.apply_import(plan, tick)
        except BaseException:
            archive.close()
            path.unlink()
            raise

    def done(answer: tuple[Archive, ImportReport]) -> None:
        wizard.accept()
        shell.show_archive(answer[0], "Matches")
        _show_result(shell, plan, answer[1])

    if path := ask_new_archive(wizard, plan.parts[0].source.path.stem):
        wizard.planning.workspace.run_long("Importing", partial(work, path), done)


def _show_result(shell: Shell, plan: Plan, report: ImportReport) -> None:
    remember_files(shell.workspace, plan)
    shell.workspace.select(Selection())  # A filter could hide what has just come in.
    shell.workspace.show_page("Matches")
    shell.workspace.say(f"Imported: {report.tally()}")
