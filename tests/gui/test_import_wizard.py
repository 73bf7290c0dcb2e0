"""Importing and exporting in the real window, by keyboard."""

import time

import pytest
import xlsxwriter
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import skilldesk
from skilldesk.gui.dialogs import ProgressDialog
from skilldesk.gui.transfer import commands, export, planning
from skilldesk.gui.transfer.wizard import Wizard
from skilldesk.presentation.wording import match_words
from tests.gui.driver import dismiss_message, press, settle, type_text
from tests.support import RYDER_CUP, contents, shared

MESSY = """Table football, all the years

Date;Player 1;Player 2;Score
14.01.2010;Ann Lee;Zoë Müller;10-7
;Ann Lee;Bob Stone;10-4
;Bob Stone;Zoë Müller;6-Oct
21.01.2015;Anne Lee;Bob Stone;10-8
;<i>Ann;=1+1;10-2
;Bob Stone;Bob Stone;10-3
28.01.2024;Ann Lee;Zoë Müller;sheet lost
;Zoë Müller;Ann Lee;10-9
;Zoë Müller;Bob Stone;what?
"""


class User:
    def __init__(self, window, monkeypatch, folder):
        self.window, self.monkeypatch, self.folder = window, monkeypatch, folder

    @property
    def wizard(self):
        return next((one for one in self.window.findChildren(Wizard) if one.isVisible()), None)

    def file(self, text, name="club.csv", encoding="utf-8"):
        (self.folder / name).write_text(text, encoding=encoding)
        return self.folder / name

    def imports(self, *paths):
        self.monkeypatch.setattr(commands, "ask_files", lambda *_args, **_options: paths)
        self.press("Ctrl+I")
        return self.wizard

    def press(self, *keys):
        for key in keys:
            press(key)
            self.wait()

    def wait(self):
        settle(self.window)
        while self.wizard and self.wizard.planning.workspace.jobs.waiting:
            QApplication.processEvents()
            time.sleep(0.001)
        settle(self.window)
        if not QApplication.activePopupWidget():
            # With no window manager, nothing else gives the keyboard back to the window below.
            (QApplication.activeModalWidget() or self.window).activateWindow()
            settle(self.window)

    def pick(self, box, text):
        """In a drop-down list, by typing its start."""
        box.setFocus()
        box.showPopup()
        box.view().keyboardSearch("")  # A person would have paused since their last search.
        QTest.keyClicks(box.view(), text)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def says(self, column, field):
        self.wizard.columns.mapping.grid.setFocus()
        press("Home", *["Right"] * column)
        self.pick(self.wizard.columns.mapping.holds, field)

    def answers_box(self, text):
        def answer():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                QTest.keyClick(next(one for one in box.buttons() if text in one.text()), Qt.Key.Key_Space)
            else:
                QTimer.singleShot(5, answer)

        QTimer.singleShot(5, answer)


@pytest.fixture
def user(window, archive, monkeypatch, tmp_path):
    window.show_archive(archive)
    user = User(window, monkeypatch, tmp_path)
    user.wait()
    yield user
    if user.wizard:
        user.wizard.done(0)


def words(archive):
    return [match_words(match) for match in archive.matches()]


def test_a_league_season_needs_one_key_and_adds_nothing_the_second_time(user, archive):
    season = shared("soccer/premier-league/season-1819.csv")
    wizard = user.imports(season)
    assert wizard.tally.text() == "380 read = 380 to add + 0 duplicates + 0 held back"
    assert wizard.columns.matches.table.rows[0][-1] == "Man United beat Leicester 2-1"
    user.press("Return")
    assert user.wizard is None
    assert archive.standings().players[0].points == 98
    assert user.imports(season).go.text() == "Nothing new: close"
    user.press("Return")
    assert (archive.match_count(), len(archive.imports())) == (380, 1)


def test_a_messy_spreadsheet_is_mended_in_place_and_is_one_undo(user, archive):
    before, file = contents(archive), user.file(MESSY, encoding="cp1252")
    wizard = user.imports(file)
    assert "Does it also hold for the rows below" in wizard.columns.question.text()
    user.press("1")
    user.pick(wizard.columns.form.boxes["sport"], "Foos")
    assert wizard.tally.text() == "9 read = 5 to add + 0 duplicates + 4 held back"

    user.press("Ctrl+Return")
    assert wizard.names.list.table.rows[0][:3] == ("Anne Lee", 1, "Ann Lee")
    assert wizard.names.doubtful == 1
    user.press("1", "Return")

    held = wizard.held_back
    assert [row[0] for row in held.list.table.rows] == [6, 9, 10, 12]
    user.press(str(1 + [one.accessibleName() for one in held.answers.buttons].index("6-10")))
    user.press("Return", "Tab")
    type_text("Ann Lee")
    user.press("Return", "Return")
    type_text("10-5")
    user.press("Return")
    assert wizard.tally.text() == "9 read = 8 to add + 0 duplicates + 1 held back"
    assert contents(archive) == before

    user.press("Ctrl+Return")
    assert words(archive) == [
        "Ann Lee beat Zoë Müller 10-7",
        "Ann Lee beat Bob Stone 10-4",
        "Bob Stone lost to Zoë Müller 6-10",
        "Ann Lee beat Bob Stone 10-8",
        "<i>Ann beat =1+1 10-2",
        "Ann Lee beat Bob Stone 10-3",
        "Ann Lee beat Zoë Müller 10-5",
        "Zoë Müller beat Ann Lee 10-9",
    ]
    assert archive.player("Anne Lee").name == "Ann Lee"
    assert [held["row"] for held in archive.imports()[0].held_back] == [12]
    assert file.read_text("cp1252") == MESSY
    user.window.workspace.undo()
    user.wait()
    assert (archive.match_count(), archive.players(), archive.events(), archive.imports()) == (0, [], [], [])


def test_typing_ahead_survives_the_plan_that_arrives_meanwhile(user):
    wizard = user.imports(
        user.file("Winner,Loser,Score\nAnn,Bob,x\nCy,Di,y\nAnn,Cy,10-3\nBob,Di,10-8\nDi,Ann,10-1\n")
    )
    user.pick(wizard.columns.form.boxes["sport"], "Foos")
    user.press("Ctrl+Return", "Return")
    type_text("10-1")
    press("Return", "Return")
    type_text("10-")
    user.wait()
    type_text("2")
    user.press("Return")
    assert [match.result.text for match in wizard.planning.parts[0].matches[:2]] == ["10-1", "10-2"]
    assert wizard.go.hasFocus()


def test_what_is_typed_counts_without_enter(user, archive):
    wizard = user.imports(
        user.file("Home,Away,Score\nAnn,Bob,x\nCy,Di,y\nAnn,Cy,10-3\nBob,Di,10-8\nDi,Ann,10-1\n")
    )
    user.pick(wizard.columns.form.boxes["sport"], "Foos")
    user.press("Alt+H", "Return", "Alt+E")
    type_text("Spring")
    user.press("Ctrl+Return", "Return")
    type_text("10-1")
    wizard.held_back.list.setFocus()
    user.press("Down", "Return")
    type_text("10-2")
    user.press("Ctrl+Return")
    assert words(archive)[:2] == ["Ann beat Bob 10-1", "Cy beat Di 10-2"]
    assert [event.name for event in archive.events()] == ["Spring"]


def test_cancel_leaves_nothing_and_asks_before_losing_answers(user, archive):
    before = contents(archive)
    user.imports(RYDER_CUP)
    user.press("Escape")
    assert user.wizard is None
    wizard = user.imports(user.file(MESSY))
    user.press("1")
    user.answers_box("Stay")
    user.press("Escape")
    assert user.wizard is wizard
    user.answers_box("Leave")
    user.press("Escape")
    assert user.wizard is None
    assert contents(archive) == before


def test_cancelling_the_write_leaves_nothing_and_keeps_the_wizard(user, archive, monkeypatch):
    before, apply_import = contents(archive), archive.apply_import

    def held_half_way(plan, tick):
        def slow(share):
            while share >= 0.1:
                tick(share)
                time.sleep(0.001)

        return apply_import(plan, slow)

    monkeypatch.setattr(archive, "apply_import", held_half_way)
    wizard = user.imports(RYDER_CUP)
    press("Return")
    QTest.keyClick(wizard.findChild(ProgressDialog), Qt.Key.Key_Escape)
    user.wait()
    assert user.wizard is wizard
    assert contents(archive) == before


def test_columns_are_mapped_by_hand_and_remembered(user, archive):
    wizard = user.imports(user.file("Red,Blue,Table\nAnn,Bob,x\nCy,Ann,y\nBob,Cy,x\n"))
    assert wizard.planning.plan.problem
    user.says(2, "Winner")
    user.says(1, "Loser")
    user.press("Ctrl+Z")
    user.says(1, "Loser")
    user.press("Ctrl+Return")
    assert words(archive) == ["Bob beat Ann", "Ann beat Cy", "Cy beat Bob"]
    user.imports(user.file("Red,Blue,Table\nDi,Bob,x\nCy,Di,y\n", "next week.csv"))
    user.press("Return")
    assert words(archive)[3:] == ["Bob beat Di", "Di beat Cy"]


def test_an_answer_about_a_long_file_shows_its_first_rows_before_the_rest_are_read(
    user, archive, monkeypatch
):
    monkeypatch.setattr(planning, "FIRST_ROWS", 3)
    monkeypatch.setattr(planning, "LONG_ROWS", 5)
    rows = "".join(f"0{day}/02/2020,Ann,Bob,10-{day}\n" for day in range(1, 8))
    wizard = user.imports(user.file(f"Date,Player 1,Player 2,Score\n{rows}"))
    step, seen = wizard.columns, []
    wizard.planning.glimpsed.connect(
        lambda _part: seen.append(([row[1] for row in step.matches.table.rows], step.question.isVisible()))
    )
    user.pick(step.form.boxes["dates"], "Month")
    assert seen == [(["2 Jan 2020", "2 Feb 2020"], False)]
    assert step.understood.text() == "Understood as 7 new matches"
    user.press("Ctrl+Return")
    assert archive.match_count() == 7


def test_a_column_is_left_out_and_taken_back(user):
    wizard = user.imports(RYDER_CUP)
    wizard.columns.mapping.grid.setFocus()
    user.press("Right", "Right", "Delete")
    assert wizard.columns.matches.table.rows[0][3] == ""
    user.press("Delete")
    assert wizard.columns.matches.table.rows[0][3] == "Friday foursomes"


def test_the_date_order_encoding_and_event_can_be_changed(user, archive):
    text = "Date,Winner,Loser\n03/04/2020,Łukasz,Bob\n05/04/2020,Bob,Cy\n"
    wizard = user.imports(user.file(text, encoding="cp1250"))
    assert "--" not in wizard.columns.question.text()
    user.pick(wizard.columns.form.boxes["dates"], "Month")
    user.pick(wizard.columns.form.boxes["encoding"], "Central")
    user.press("Alt+E")
    type_text("Spring")
    user.press("Return", "Ctrl+Return")
    first = archive.matches()[0]
    assert (first.date, first.event, first.sides[0].players) == ("2020-03-04", "Spring", ("Łukasz",))


def test_sheets_are_chosen_by_ticking(user, archive, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "years.xlsx") as book:
        for name, winner in (("2021", "Ann"), ("2022", "Cy"), ("2023", "Di")):
            sheet = book.add_worksheet(name)
            for at, cells in enumerate([("Winner", "Loser"), (winner, "Bob")]):
                sheet.write_row(at, 0, cells)
    wizard = user.imports(tmp_path / "years.xlsx")
    user.press("1")
    assert wizard.planning.plan.report.added == 3
    wizard.columns.files.setFocus()
    user.press("Down", "Space", "Ctrl+Return")
    assert words(archive) == ["Ann beat Bob", "Di beat Bob"]


def test_dropped_files_share_an_answer_and_an_unreadable_one_can_be_unticked(user, archive):
    paths = [user.file(f"Date,Winner,Loser\n0{day}/02/2020,Ann,Bob\n", f"week {day}.csv") for day in (1, 8)]
    paths.append(user.file("%PDF-1.4", "minutes.csv"))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    drop = QDropEvent(QPointF(400, 90), Qt.DropAction.CopyAction, data, *buttons)
    QApplication.sendEvent(user.window.windowHandle(), drop)
    user.wait()
    wizard = user.wizard
    user.press("1")
    assert "PDF" in wizard.columns.question.text()
    wizard.columns.files.setFocus()
    user.press("Space", "Ctrl+Return")
    assert [match.date for match in archive.matches()] == ["2020-02-01", "2020-02-08"]
    assert archive.undo_label == "Import 2 files"


def test_copied_cells_are_imported(user, archive):
    QApplication.clipboard().clear()
    press("Ctrl+Shift+V")
    assert "nothing to paste" in dismiss_message()
    user.wait()
    QApplication.clipboard().setText("Winner\tLoser\nAnn\tBob")
    user.press("Ctrl+Shift+V", "Return")
    assert words(archive) == ["Ann beat Bob"]


def test_a_corrected_score_is_offered_and_applied(user, archive):
    text = "Date,Home,Away,Score\n2020-01-04,Ann,Bob,2-1\n2020-01-11,Bob,Ann,0-0\n"
    archive.import_file(user.file(text), sport="football")
    wizard = user.imports(user.file(text.replace("2-1", "3-1")))
    user.press("Return")
    assert "Ann beat Bob 3-1" in wizard.changes.shown.text()
    user.press("1")
    assert wizard.go.text() == "Correct 1 match"
    user.press("Return")
    assert words(archive) == ["Ann beat Bob 3-1", "Bob drew with Ann 0-0"]


def test_import_again_shows_what_is_new_changed_and_gone(user, archive):
    rows = ["Date,Home,Away,Score", *(f"2020-01-1{day},Ann,Bob,{day}-0" for day in range(1, 7))]
    rows.append("2020-01-20,Bob,Ann,")
    user.imports(user.file("\n".join(rows) + "\n"))
    user.press("Return")
    user.press("Ctrl+Shift+I")
    assert QApplication.activeModalWidget() is None
    assert user.window.status.currentMessage() == "Nothing has changed in “club.csv” since the last import."
    rows[1], rows[-1] = rows[1].replace("1-0", "1-1"), rows[-1] + "2-2"
    user.file("\n".join([*rows[:3], *rows[4:], "2020-01-27,Cy,Ann,0-9\n"]))
    user.press("Ctrl+Shift+I")
    wizard = user.wizard
    assert wizard.steps.currentWidget() is wizard.changes
    assert wizard.changes.summary.text() == "1 new, 1 filled in, 1 changed, 1 gone"
    user.press("1", "1")
    user.press("Return")
    assert [match.result for match in archive.matches()] == ["1-1", "2-0", "4-0", "5-0", "6-0", "2-2", "0-9"]


def test_with_no_archive_open_the_file_is_made_only_at_the_end(user, monkeypatch, tmp_path):
    path = tmp_path / "new.skilldesk"
    monkeypatch.setattr(commands, "ask_new_archive", lambda _parent, _name: path)
    user.press("Ctrl+W")
    user.imports(RYDER_CUP)
    user.press("Escape")
    assert not path.exists()
    user.imports(RYDER_CUP)
    user.press("Return")
    assert (user.window.workspace.archive.path, user.window.workspace.archive.match_count()) == (path, 28)


def test_a_past_import_is_removed_and_comes_back_on_undo(user, archive):
    archive.import_file(RYDER_CUP)
    archive.import_file(user.file("Winner,Loser\nAnn,Bob\nCy,Cy\n"))
    user.window.perform("transfer.past:show_imports")
    user.wait()
    past = QApplication.activeModalWidget()
    assert [(row[0], row[2]) for row in past.list.table.rows] == [("club.csv", 1), ("ryder-cup-2016.csv", 28)]
    assert past.held_back.table.rows[0][0] == 3
    user.press("Down")
    user.answers_box("Remove")
    user.press("Delete", "Escape")
    assert words(archive) == ["Ann beat Bob"]
    archive.undo()
    assert archive.match_count() == 29


@pytest.mark.parametrize(("downs", "suffix"), [(0, "xlsx"), (1, "csv"), (2, "json")])
def test_the_filtered_matches_are_exported_and_read_back(user, archive, monkeypatch, tmp_path, downs, suffix):
    archive.import_file(RYDER_CUP)
    user.window.workspace.select(skilldesk.Selection(since="2016-10-02"))
    monkeypatch.setattr(
        export, "ask_new_file", lambda _p, _t, _n, kinds: tmp_path / f"out.{next(iter(kinds))}"
    )
    user.press("Ctrl+Shift+E", *["Down"] * downs, "Return")
    with skilldesk.open(tmp_path / "copy.skilldesk", create=True) as copy:
        copy.import_file(tmp_path / f"out.{suffix}")
        assert words(copy) == words(archive)[-12:]


def test_rival_readings_show_their_rows_and_a_digit_picks_one_without_reading_again(user, archive):
    path = user.file("Hero,Zero,Crowd\nAnn,Bob,40\nCy,Ann,55\nBob,Cy,31\n")
    rivals = user.imports(path).columns.rivals
    assert rivals.samples[0].text().startswith("Row 2: Ann beat Bob")
    assert rivals.samples[1].text().startswith("Row 2: Bob beat Ann")
    path.unlink()
    user.press("2", "Ctrl+Return")
    assert words(archive) == ["Bob beat Ann", "Ann beat Cy", "Cy beat Bob"]
    assert archive.matches()[0].details == {"Crowd": 40}


def test_ones_own_name_and_a_missing_year_are_typed(user, archive):
    user.imports(user.file("Date,Opponent,Result\n28 Dec,Bob,W\n4 Jan,Cy,L\n"))
    for answer in ("Ann", "2023"):
        type_text(answer)
        user.press("Return")
    user.press("Ctrl+Return")
    assert words(archive) == ["Ann beat Bob", "Ann lost to Cy"]
    assert [match.date for match in archive.matches()] == ["2023-12-28", "2024-01-04"]


def test_a_column_becomes_a_detail_or_is_left_out(user, archive):
    wizard = user.imports(user.file("Round,Winner,Loser,Phone\nBig,Ann,Bob,0113 496 0001\n"))
    assert [cell.strip() for cell in wizard.columns.mapping.grid.table.rows[0][1:]][-1] == "Detail"
    user.says(1, "A private")
    user.says(4, "Nothing")
    user.press("Ctrl+Return")
    assert (archive.matches()[0].round, archive.matches()[0].details) == (None, {"Round": "Big"})
