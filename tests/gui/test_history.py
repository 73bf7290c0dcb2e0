import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import press, settle


def test_a_record_leads_to_its_matches(window, archive):
    archive.add(
        [f"2020-01-0{day}: Ann beat Bob {day}-0" for day in range(1, 8)],
        "2020-02-01: Bob beat Ann 1-0",
        event="Club",
        sport="football",
    )
    archive.add("Cy beat Di 1-0", event="Board", sport="chess", date="2019")
    window.show_archive(archive)
    press("Ctrl+8")
    settle(window)
    page = window.page
    assert (page.title.text(), page.timeline.isVisible()) == ("Football: Number ones", True)
    page.chapters.setFocus()
    press("Down", "Down")
    assert page.table.table.shown(page.table.table.rows[0])[:4] == ["Ann", "7", "1 Jan 2020", "7 Jan 2020"]
    press("Tab", "Down", "Up")
    settle(window)
    assert page.matches.table.ids.tolist() == [7, 6, 5, 4, 3, 2, 1]
    assert page.chapters.item(page.chapters.count() - 1).text() == "Best of each year"
    press("Ctrl+R")
    settle(window)
    dialog = QApplication.activeModalWidget()
    assert dialog.draft.report.kind == "Winning runs"
    assert "Longest winning run: Ann (7 wins)" in dialog.draft.text
    dialog.record.setCurrentIndex(1)
    settle(window)
    headings = [one.heading for one in dialog.draft.report.sections]
    assert {"Number ones through time", "Winning runs", "Biggest wins"} <= set(headings)
    dialog.reject()


@pytest.mark.parametrize("title", ["Compare", "Predict", "History"])
def test_an_empty_page_has_a_button_to_start_with(window, archive, title):
    window.show_archive(archive, title)
    settle(window)
    getattr(window.page, "competitions", window.page).body.buttons["Enter results"].click()
    assert window.desk.entry.title == "Enter"


def test_an_empty_archive_says_so(window, archive):
    window.show_archive(archive, "History")
    settle(window)
    assert "No records yet" in window.page.body.message.text()
