import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from skilldesk.domain.details import Detail
from skilldesk.domain.errors import InputError
from skilldesk.gui.widgets.details import link_target
from tests.gui.driver import press, settle, type_text
from tests.gui.entering import enter, front, open_event


@pytest.fixture
def page(window, archive):
    lines = (
        "Ann beat Bob [Surface=Clay]",
        "Bob beat Cy [Surface=Grass] [Source=www.example.org]",
        "Cy beat Ann",
    )
    archive.add(*lines, event="Ladder", sport="other")
    window.show_archive(archive, "Matches")
    settle(window)
    return window.page


def choose(window, menu, *path):
    for text in path:
        menu.aboutToShow.emit()
        action = next(one for one in menu.actions() if one.text() == text)
        menu = QMenu.menuInAction(action)  # With `action.menu()`, PySide 6.9 deletes the action.
    action.trigger()
    settle(window)


def test_a_detail_is_typed_previewed_and_then_offered_in_the_filter(window, archive):
    page = open_event(window, archive, players=["Ann", "Bob"])
    assert window.desk.filter_bar.details.isHidden()
    type_text("ann bob 10-7 [Table=Old]")
    assert "Table: Old" in page.editor.preview.text()
    enter("")
    settle(window)
    assert archive.match(1).details == {"Table": "Old"}
    window.show_page("Matches")
    settle(window)
    assert window.desk.filter_bar.details.isVisible()


def test_the_filter_keeps_a_value_or_all_except_and_lets_go_of_one_that_is_gone(window, archive, page):
    details = window.desk.filter_bar.details
    choose(window, details.choices, "Clay")
    assert (page.table.ids.tolist(), details.text()) == ([1], "Clay")
    choose(window, details.choices, "All except", "Grass")
    assert (page.table.ids.tolist(), details.text()) == ([3, 1], "not Grass")
    archive.delete_matches([2])
    settle(window)
    assert window.workspace.selection.where == ()


def test_a_detail_that_is_not_read_ahead_is_chosen_from_a_list(window, archive, page):
    archive.set_details({"Crowd": 40}, matches=[3])
    settle(window)
    choose(window, window.desk.filter_bar.details.choices, "Other details", "Crowd…")
    front(window).accept()
    settle(window)
    assert page.table.ids.tolist() == [3]


def test_many_matches_take_a_detail_and_sort_by_its_column(window, archive, page):
    page.table.setFocus()
    press("Shift+Down", "Ctrl+Shift+D")
    front(window)
    type_text("Surface")
    press("Tab")
    type_text("Carpet")
    press("Return")
    settle(window)
    choose(window, page.columns, "Surface")
    page.table.horizontalHeader().setSortIndicator(len(page.table.fields) - 1, Qt.SortOrder.AscendingOrder)
    settle(window)
    assert [row[-1] for row in page.table.table.rows] == ["Carpet", "Carpet", "Clay"]
    archive.delete_detail("Surface")
    settle(window)
    assert (len(page.table.ids), page.table.fields[-1]) == (3, "notes")


def test_the_match_editor_changes_and_removes_details(window, archive, page):
    page.table.setFocus()
    press("Down", "Return")
    dialog = front(window)
    dialog.details.rows[0][1].clear()
    dialog.details.setFocus()
    type_text("Crowd")
    press("Tab")
    type_text("Small")
    press("Return")
    settle(window)
    assert archive.match(2).details == {"Source": "www.example.org", "Crowd": "Small"}


def test_editing_a_player_keeps_their_details_and_marks_a_guest(window, archive, page):
    archive.set_details({"Town": "Ely"}, players="Ann")
    players = window.show_page("Players")
    settle(window)
    players.players.view.setFocus()
    press("F2")
    front(window).membership.setFocus()
    press("Down", "Ctrl+Return")
    settle(window)
    assert (archive.player("Ann").details, archive.player("Ann").membership) == ({"Town": "Ely"}, "guest")
    choose(window, players.players.columns, "Town")
    assert list(players.players.view.table.cells("detail:Town")) == ["Ely", "", ""]


def test_a_detail_is_published_from_the_list(window, archive, page):
    next(
        one for one in window.findChildren(type(page.table.actions()[0])) if one.text() == "&Details…"
    ).trigger()
    front(window)
    press("F2")
    front(window).public.setFocus()
    press("Space", "Return")
    settle(window)
    assert archive.details()[0] == Detail("Surface", public=True)
    front(window).reject()


def test_a_link_never_starts_a_program(tmp_path):
    archive = tmp_path / "club.skilldesk"
    for name in ("scan.pdf", "run.exe"):
        (tmp_path / name).touch()
    assert link_target("scan.pdf", archive).toLocalFile() == (tmp_path / "scan.pdf").as_posix()
    assert link_target("run.exe", archive).toLocalFile() == tmp_path.as_posix()
    assert link_target("www.example.org", archive).toString() == "http://www.example.org"
    with pytest.raises(InputError):
        link_target("javascript:alert(1)", archive)
