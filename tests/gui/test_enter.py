import datetime
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

import skilldesk
from skilldesk import Event
from skilldesk.domain.results import Rules
from skilldesk.entry.blocks import MAX_BLOCK_LINES
from skilldesk.gui.enter import roster
from skilldesk.gui.enter.dialog import edit_match
from skilldesk.store.file.connection import driver
from tests.gui.driver import press, settle, type_text
from tests.gui.entering import enter, front, line_ups, open_event, paste, said
from tests.support import contents, moves_an_open_file


@pytest.fixture
def page(window, archive):
    return open_event(window, archive)


def shown(page):
    return [" ".join(row[:4]) for row in page.recent.table.rows]


def test_a_newcomer_types_a_result_before_there_is_any_event(window, archive):
    window.show_archive(archive)
    page = window.show_page("Enter")
    type_text("Ann beat Bob 3&2")
    settle(window)
    assert page.guide.isVisible()
    assert page.editor.preview.text() == "Ann beat Bob, 3 up after 16"
    press("Return", "Down", "Return")
    assert front(window).sport.currentText() == "Golf"
    enter("Spring cup")
    front(window)
    assert "New players: Ann and Bob. | Click the answer, or press Enter again" in said(page.editor)
    press("Return")
    (match,) = archive.matches()
    assert (match.event, match.margin, match.date) == (
        "Spring cup",
        3 / 16,
        datetime.date.today().isoformat(),
    )
    assert shown(page) == ["Ann beat Bob 3&2"]


def test_the_form_and_the_line_are_one_draft(page, window, archive):
    form = page.editor.form
    press("Tab")
    type_text("an")
    press("Down", "Return")
    press("Tab")
    type_text("ray")
    press("Down", "Return")
    press("Tab", "Tab")
    type_text("Zed")
    press("Tab", "Tab")
    type_text("7-10")
    assert page.editor.line.text() == "“Ann Lee” / “Bob Ray” v Zed 7-10"
    press("Return", "Return")
    assert line_ups(archive) == ["Ann Lee/Bob Ray v Zed"]
    assert archive.matches()[0].margin == -3
    assert form.rows[0].fields[0].hasFocus() and not form.result.text()
    page.editor.setFocus()
    type_text("ca d da/ev 10-2")
    assert [[name.text for name in side.names] for side in form.draft.sides] == [
        ["Cat Fox"],
        ["Dan Orr", "Eve Poe"],
    ]


@pytest.mark.parametrize(
    ("line", "at_fault", "says"),
    [
        ("Ann Lee beat ann lee 10-5", "ann lee", "twice"),
        ("an d bo 10-x", "10-x", "like 10-7"),
        ("an d bo 5-10", "5-10", "does not agree"),
        ("@ 31 Feb 2020", " 31 Feb 2020", "has 29 days"),
        ("2023-02-30 an d bo", "2023-02-30", "impossible date"),
    ],
)
def test_bad_input_is_kept_marked_and_explained(page, archive, line, at_fault, says):
    before = contents(archive)
    enter(line)
    press("Return")
    assert page.editor.line.text() == line
    assert line[slice(*page.editor.line.marked)] == at_fault
    assert says in page.editor.preview.text()
    assert contents(archive) == before


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("ca d ha 5 and 2", "the lead is at most 4"),
        ("an d ha 1 up", "Ann Lee already has a match in Friday"),
        ("bo/ha d ca/jo 1 up", "opposite squads"),
        ("bo d ca 1 up", "Both sides play for Reds"),
        ("an d ev 2&1", "repeats the last match"),
    ],
)
def test_a_check_warns_while_typing_and_can_be_overridden(window, archive, line, warning):
    squads = {"Reds": ["Ann Lee", "Bob Ray", "Cat Fox"], "Blues": ["Eve Poe", "Hal Ito", "Jo Kim"]}
    page = open_event(window, archive, "golf", squads=squads)
    enter("# Friday")
    enter("an d ev 2&1")
    type_text(line)
    assert warning in page.editor.note.text()
    press("Return")
    assert archive.match_count() == 1
    press("Return")
    assert archive.match_count() == 2


@pytest.mark.parametrize(("key", "winner"), [("Alt+1", "Ann Lee"), ("Alt+2", "Anne Lee")])
def test_a_near_twin_is_pointed_out(page, archive, key, winner):
    enter("Anne Lee d bo 10-1")
    assert "very like Ann Lee" in said(page.editor)
    press(key)
    assert line_ups(archive) == [f"{winner} v Bob Ray"]


def test_namesakes_are_offered_with_their_qualifiers(page, window, archive):
    for town in ("Leeds", "York"):
        archive.save_player(skilldesk.Player(0, "Sam Hill", town))
    settle(window)
    enter("Sam Hill d bo 10-1")
    assert "Sam Hill (Leeds) or Sam Hill (York)" in said(page.editor)
    press("Down", "Down", "Return")
    assert line_ups(archive) == ["Sam Hill (York) v Bob Ray"]


def test_up_recalls_a_line_and_escape_puts_one_aside(page):
    enter("an bo 10-1")
    type_text("ca da")
    press("Esc")
    assert page.editor.line.text() == ""
    press("Up")
    assert page.editor.line.text() == "ca da"
    press("Up")
    assert page.editor.preview.text() == "Ann Lee beat Bob Ray, 10-1"


def test_undo_redo_and_delete_show_at_once(page, window, archive):
    for line in ("an bo 10-1", "ca da 10-2", "ev gu 10-3"):
        enter(line)
    three = shown(page)
    press("Ctrl+Z")
    assert shown(page) == three[1:]
    assert page.editor.preview.text().startswith("Undo: Add Eve Poe")
    press("Ctrl+Shift+Z")
    assert shown(page) == three
    press("Down", "Down", "Del")
    assert shown(page) == [three[0], three[2]]
    press("Ctrl+Z", "Esc")
    assert shown(page) == three
    assert page.editor.line.hasFocus()
    archive.save_player(replace(archive.player("Ann Lee"), name="Ann Zed"))
    settle(window)
    assert shown(page)[2] == "Ann Zed beat Bob Ray 10-1"
    type_text("ze bo 10-4")
    assert page.editor.preview.text() == "Ann Zed beat Bob Ray, 10-4"


def test_a_result_fills_its_fixture(page, window, archive):
    for line in ("# Week 1 @ 3 Mar 2020", "an v bo", "ca v da", "# Week 2 @ 10 Mar 2020", "bo d an 10-4"):
        enter(line)
    assert "Fills the fixture (Week 1, 3 Mar 2020)" in said(page.editor)
    press("Down", "Down", "Return")
    front(window)
    enter("10-6")
    front(window)
    assert [(one.round, one.status, one.margin) for one in archive.matches()] == [
        ("Week 1", "played", -6),
        ("Week 1", "played", 4),
    ]


def test_a_pasted_block_is_settled_and_saved_as_one_step(page, window, archive):
    before = contents(archive)
    paste("# Finals\r\nan d bo 10-1\r\n\r\nAnne Lee d ca 10-2\r\nda d ev 10-x\r\n")
    dialog = front(window)
    assert "2 lines to settle" in dialog.summary.text()
    press("Ctrl+Return", "Alt+1")
    settle(window)
    assert dialog.text.textCursor().selectedText() == "10-x"
    type_text("10-3")
    settle(window)
    assert archive.match_count() == 0
    press("Ctrl+Return")
    front(window)
    assert line_ups(archive) == ["Ann Lee v Bob Ray", "Ann Lee v Cat Fox", "Dan Orr v Eve Poe"]
    assert page.when.round.currentText() == "Finals" and len(shown(page)) == 3
    press("Ctrl+Z")
    assert [row for row in contents(archive) if "INSERT" in row] == [row for row in before if "INSERT" in row]


def test_a_block_past_the_limit_is_refused(page):
    paste("an bo 10-1\n" * (MAX_BLOCK_LINES + 1))
    assert "At most 20,000 lines" in said(page.editor)


def test_event_round_date_and_draft_are_remembered(page, window, archive):
    archive.save_event(Event(0, "A later event", "golf"))
    enter("# Semis @ Jun 1987")
    type_text("an bo 10-")
    window.close_archive()
    window.open_path(archive.path)
    enter("7")
    (match,) = window.workspace.archive.matches()
    assert (match.event, match.round, match.date, match.result) == ("Club night", "Semis", "1987-06", "10-7")


def test_today_moves_on_but_not_at_midnight(page):
    midnight = datetime.datetime.combine(datetime.date.today(), datetime.time()) + datetime.timedelta(days=1)
    page.when.keep_up(midnight + datetime.timedelta(hours=1))
    assert page.setting().date == datetime.date.today().isoformat()
    page.when.keep_up(next_week := midnight + datetime.timedelta(days=6, hours=19))
    assert page.setting().date == next_week.date().isoformat()


def test_a_full_disk_keeps_the_draft(page, archive):
    writer, line = (
        driver(archive.database._writer),
        f"an d {'Z' * 199} / {'/'.join(c * 199 for c in 'QVWXY')} 10-1",
    )
    writer.execute("PRAGMA max_page_count = 1")
    paste(line)
    for _ in range(200):
        press("Return", "Return")
        if page.editor.line.text():
            break
        paste(line)
    saved = archive.match_count()
    assert page.editor.line.text() == line
    assert "full" in said(page.editor) or "room" in said(page.editor)
    writer.execute("PRAGMA max_page_count = 1000000")
    press("Return")
    assert archive.match_count() == saved + 1


@moves_an_open_file
def test_a_replaced_file_keeps_the_draft_until_it_is_reopened(page, window, archive, tmp_path):
    shutil.copy(archive.path, tmp_path / "synced").replace(archive.path)
    enter("an bo 10-1")
    assert page.editor.line.text() == "an bo 10-1"
    assert "replaced" in said(page.editor)
    window.close_archive()
    window.open_path(archive.path)
    settle(window)
    press("Return")
    assert line_ups(window.workspace.archive) == ["Ann Lee v Bob Ray"]


def test_the_events_players_can_be_entered_while_other_names_load(window, archive, monkeypatch):
    archive.add("Ann Lee beat Bob Ray 10-1", event="Club night", sport="foosball")
    release, build = threading.Event(), roster._Build.__call__
    monkeypatch.setattr(roster._Build, "__call__", lambda *given: release.wait(20) and build(*given))
    window.show_archive(archive)
    enter("bo an 10-2")
    ready = roster.Roster.of(window.workspace).ready
    release.set()
    assert not ready and line_ups(archive)[1] == "Bob Ray v Ann Lee"


def test_an_order_with_one_name_asks_for_more(page):
    page.editor.form.more.click()
    type_text("Zed")
    press("Tab", "Tab", "Backspace", "Return")
    assert "needs a player" in said(page.editor)


def test_markup_in_a_name_stays_text(page):
    type_text("<i>Ann beat =1+1 10-1")
    assert page.editor.preview.text() == "<i>Ann beat =1+1, 10-1"
    assert page.editor.preview.textFormat() == page.editor.note.textFormat() == Qt.TextFormat.PlainText


def test_a_finishing_order_is_entered_and_its_places_edited(window, archive):
    open_event(window, archive, "ranking")
    enter("an > bo = ca > da dnf")
    press("Down", "Return")
    dialog = front(window)
    dialog.editor.form.rows[2].place.setFocus()
    press("Ctrl+A")
    enter("3")
    assert [(side.place, side.mark) for side in archive.matches()[0].sides] == [
        (1, ""),
        (2, ""),
        (3, ""),
        (4, "DNF"),
    ]


@pytest.mark.parametrize(
    ("sport", "line"),
    [
        ("golf", "Ann lost to Bob 3&2"),
        ("football", "Ann v Bob 1-1 (3-4 pens)"),
        ("football", "Ann v Bob 0-3 awarded (neutral)"),
        ("tennis", "Ann lost to Bob 2-6 1-2 ret."),
        ("chess", "Ann v Bob -/-"),
        ("chess", "Ann v Bye"),
        ("other", "Ann v Bob"),
        ("other", '"AC/DC" drew with Bob'),
        ("ranking", "Ann > Bob = Cy > Di DNF"),
    ],
)
def test_the_edit_dialog_changes_nothing_unasked(window, archive, sport, line):
    (match_id,) = archive.add(line, event="Cup", sport=sport, date="1987", round="Final").match_ids
    before = archive.match(match_id)
    window.show_archive(archive)
    edit_match(window.workspace, match_id)
    front(window)
    press("Return")
    assert front(window) is window
    assert archive.match(match_id) == before


def test_the_edit_dialog_corrects_a_match_in_the_events_own_rules(window, archive):
    open_event(window, archive, "golf", rules=Rules(holes=36))
    enter("an d bo 10&9")
    edit_match(window.workspace, archive.matches()[0].id)
    assert front(window).editor.line.text() == "Ann Lee v Bob Ray 10&9"
    press("Ctrl+A")
    type_text("ca d bo 10&8")
    press("Alt+D", "Ctrl+A")
    enter("Jun 1987")
    assert "years from the event’s other matches" in said(front(window).editor)
    press("Return")
    (match,) = archive.matches()
    assert (match.sides[0].players, match.margin, match.date) == (("Cat Fox",), 10 / 28, "1987-06")
    assert archive.undo() == "Edit Cat Fox v Bob Ray"


def test_the_line_is_ready_before_any_numerical_library_loads(archive):
    archive.add("Ann beat Bob 10-1", event="Club night", sport="foosball")
    script = """
import sys
from PySide6.QtWidgets import QApplication
from skilldesk.gui.app import start
application = QApplication([])
window = start([__import__("pathlib").Path(sys.argv[1])])
editor = window.show_page("Enter").editor
editor.show_line("bo an 10-2")
print(editor.preview.text(), *{"numpy", "scipy", "pyqtgraph", "alembic", "rapidfuzz"} & set(sys.modules))
window.close()
"""
    printed = subprocess.run([sys.executable, "-c", script, archive.path], capture_output=True, text=True)
    assert printed.stdout.strip() == "Bob beat Ann, 10-2", printed.stderr


def test_the_result_stays_readable_in_the_narrowest_window(window, archive):
    result = open_event(window, archive).editor.form.result
    window.resize(600, 600)
    settle(window)
    assert result.width() > result.fontMetrics().horizontalAdvance("21-19 21-9")
    assert window.width() <= 1280
