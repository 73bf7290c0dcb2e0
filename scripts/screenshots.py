"""Make the manual's pictures again, from the real window and the samples."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from skilldesk.gui import app, samples, theme
from tests.gui.driver import settle, type_text

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SIMULATED_LOG = """Day\tLead\tSkip\tLead\tSkip\tFor\tAgainst
2024-05-01\tAda\tBo\tCal\tDee\t10\t7
2024-05-01\tCal\tAda\tBo\tEve\t4\t10
2024-05-08\tDee\tEve\tAda\tCal\t10\t9
2024-05-08\tBo\tCal\tEve\tDee\t6\t10
2024-05-15\tEve\tAda\tDee\tBo\t10\t3
"""


def shoot(window, name, shown=None):
    # Some panels catch up after a pause.
    for _ in range(3):
        time.sleep(0.4)
        settle(window)
    (shown or window).grab().save(str(IMAGES / f"{name}.png"), quality=0)


def shoot_dialog(window, name, command):
    window.perform(command)
    settle(window)
    shoot(window, name, dialog := QApplication.activeModalWidget())
    dialog.reject()


def main():
    application = QApplication([])
    app.prepare(application)
    theme.choose("light")
    window = app.start([])
    window.resize(1366, 740)
    samples.open_ryder_cup(window)
    shoot(window, "ratings")
    shoot_dialog(window, "publish", "reports.commands:report")
    window.workspace.archive.delete_matches([28])
    window.show_page("Enter")
    settle(window)
    type_text("zj d fitz 4&3")
    shoot(window, "enter")
    window.desk.pages["Enter"].editor.line.clear()
    samples.open_tournament(window)
    window.resize(1280, 640)
    shoot(window, "running")
    samples.open_club(window)
    settle(window)
    for title in ("Players", "Events", "History"):
        window.show_page(title)
        shoot(window, title.lower())
    predict = window.show_page("Predict")
    settle(window)
    predict.chances.answer.buttons["Try the top two"].click()
    shoot(window, "predict")
    QApplication.clipboard().setText(SIMULATED_LOG)
    shoot_dialog(window, "import", "transfer.commands:import_pasted")
    theme.choose("dark")
    window.resize(1366, 740)
    window.show_page("Compare")
    shoot(window, "compare")
    window.close()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["SKILLDESK_HOME"] = home
        IMAGES.mkdir(exist_ok=True)
        main()
