# PyInstaller's recipe, run by scripts/bundle: one folder with the command and a window that has no console.
# On macOS the folder is also wrapped as SkillDesk.app.

import runpy
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

root = Path(SPECPATH).parent
# Alembic and the manual read these as files, so they ship as files, each with its __init__.py.
folders = {"migrations": "migrations", "resources": "resources", "docs": "manual"}
# PyInstaller tells scripts apart by their file names alone.
scripts = [Path(workpath) / "start_command.py", Path(workpath) / "start_window.py"]
for script, package in zip(scripts, ("cli", "gui")):
    script.write_text(f"from skilldesk.{package} import main\n\nmain()\n")


def icon(kind, pixels):
    drawing, file = QImageReader(str(root / "resources/icon.svg")), str(Path(workpath) / f"SkillDesk.{kind}")
    drawing.setScaledSize(QSize(pixels, pixels))
    if not drawing.read().save(file):
        raise SystemExit(f"Qt could not write {file}.")
    return file


analysis = Analysis(
    list(map(str, scripts)),
    pathex=[str(root)],
    datas=[(str(root / source), f"skilldesk/{name}") for source, name in folders.items()]
    + copy_metadata("skilldesk"),
    # Commands, pages and engines are imported by name.
    hiddenimports=collect_submodules("skilldesk") + collect_submodules("chardet") + collect_submodules("gacrux"),
    # Libraries use these only if they are there. GNU Readline would put the whole bundle under the GPL.
    excludes="tkinter pandas numba sklearn matplotlib pytest hypothesis mypy setuptools readline".split(),
)
notices = Path(workpath) / "LICENCES.txt"
gather = runpy.run_path(str(root / "scripts/licences.py"))["notices"]
modules = ["PyInstaller", *(one[0] for one in analysis.pure)]
notices.write_text(gather(modules, [one[1] for one in analysis.binaries]), "utf-8")
library = PYZ(analysis.pure)
*hooks, command, window = analysis.scripts
program = {"exclude_binaries": True, "icon": icon("ico", 256) if sys.platform == "win32" else None}
folder = COLLECT(
    EXE(library, [*hooks, window], name="skilldesk-window", console=False, **program),
    EXE(library, [*hooks, command], name="skilldesk", **program),
    analysis.binaries,
    analysis.datas,
    name="SkillDesk",
)
shutil.copy(notices, folder.name)
if sys.platform == "darwin":
    archive_type = "org.skilldesk.archive"
    BUNDLE(
        folder,
        [(notices.name, str(notices), "DATA")],
        icon=icon("icns", 1024),
        name="SkillDesk.app",
        bundle_identifier="org.skilldesk.SkillDesk",
        version=version("skilldesk"),
        info_plist={
            "CFBundleExecutable": "skilldesk-window",
            # For a folder with a console program PyInstaller would hide the window, and not ask for Retina.
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "LSMinimumSystemVersion": "14.0",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "SkillDesk archive",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [archive_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": archive_type,
                    "UTTypeDescription": "SkillDesk archive",
                    "UTTypeConformsTo": ["public.database", "public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["skilldesk"]},
                }
            ],
        },
    )
