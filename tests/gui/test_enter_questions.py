"""Questions on the Enter page: no typing answers one, and no line is lost to one."""

import random
from collections import Counter

import pytest
from PySide6.QtCore import QLocale, QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton

import skilldesk
from skilldesk import Event
from tests.gui.driver import press, settle, type_text
from tests.gui.entering import CLUB, enter, front, line_ups, open_event, paste, said

PLAYERS = ["Anna Berg", "Anna Kowalski", "Lucy Hart", "Sam Ito", "John Orr", "Dave Hughes"]


@pytest.fixture
def page(window, archive):
    return open_event(window, archive, players=PLAYERS)


def parked(page):
    return [line.text for line in page.parked.lines]


def click(widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def test_having_played_in_the_event_does_not_settle_a_name(page, window, archive):
    archive.add("Anna Berg beat Sam Ito", event="Last week", sport="foosball")
    enter("anna k beat john 3-1")
    settle(window)
    enter("anna/lucy beat sam/john 3-0")
    assert archive.match_count() == 2
    assert {"Anna Berg  (anna b)", "Anna Kowalski  (anna k)"} <= set(page.editor.chooser.titles)


@pytest.mark.parametrize(
    "stopped", ["anna beat sam 3-0", "sam v john won 3-0", "Zed d sam 3-0", "sam d john 3-x"]
)
@pytest.mark.parametrize("following", ["lucy beat john 3-1", "1 jan lucy beat john 3-1"])
def test_typing_on_parks_the_line_and_loses_no_key(page, archive, stopped, following):
    enter(stopped)
    type_text(following)
    assert (page.editor.line.text(), parked(page)) == (following, [stopped])
    assert page.parked.isVisible()
    press("Return")
    assert line_ups(archive) == ["Lucy Hart v John Orr"]


def test_a_parked_line_outlasts_a_crash_and_is_settled_where_it_was_typed(page, window, archive):
    for line in ("# Week 1 @ 3 Mar 2020", "anna beat sam 3-0", "# Week 2 @ 10 Mar 2020", "sam d john 3-1"):
        enter(line)
    enter("anna beat john 3-2")
    page._remember = lambda: None  # As in a crash, nothing more is written.
    window.close_archive()
    window.open_path(archive.path)
    settle(window)
    page, archive = window.show_page("Enter"), window.workspace.archive
    enter("lucy d john 3-0")
    assert parked(page) == ["anna beat sam 3-0", "anna beat john 3-2"]
    press("F4", "Down", "Return")
    assert parked(page) == ["anna beat john 3-2"]
    enter("john d lucy 3-0")
    assert [(one.sides[0].players[0], one.round, one.date) for one in archive.matches()] == [
        ("Anna Berg", "Week 1", "2020-03-03"),
        *[(name, "Week 2", "2020-03-10") for name in ("Sam Ito", "Lucy Hart", "John Orr")],
    ]


def test_lines_under_an_unreadable_date_wait_for_it(page, archive):
    for line in ("# Final @ 31 feb 2020", "sam d john 3-1", "@ 28 feb 2020"):
        enter(line)
    assert (archive.match_count(), len(parked(page))) == (0, 2)
    page.parked.discard.click()
    press("F4", "Return")
    assert [(one.round, one.date) for one in archive.matches()] == [("Final", "2020-02-28")]


def test_a_discarded_line_can_be_brought_back(page):
    enter("anna beat sam 3-0")
    type_text("l")
    click(page.parked.discard)
    assert parked(page) == []
    click(page.parked.bring_back)
    assert parked(page) == ["anna beat sam 3-0"]


@pytest.mark.parametrize("line", ["anna beat sam 3-0", "anna k beat Zed 3-0"])
def test_undo_at_a_question_undoes_the_typing(page, archive, line):
    enter("lucy beat john 3-1")
    enter(line)
    press("Ctrl+Z")
    assert archive.match_count() == 1
    assert page.editor.line.text() != line and not page.editor.chooser.isVisible()


def test_undo_after_typing_on_brings_the_line_back(page, archive):
    enter("lucy beat john 3-1")
    enter("anna beat sam 3-0")
    type_text("x")
    press("Ctrl+Z")
    assert page.editor.line.text() == "anna beat sam 3-0"
    press("Return", "Alt+1")
    assert (archive.match_count(), parked(page)) == (2, [])


def test_a_question_and_parked_lines_fit_a_small_screen(page, window):
    window.resize(1280, 640)
    for _ in range(5):
        enter("anna beat sam 3-0")
    settle(window)
    assert page.editor.chooser.isVisible() and window.height() == 640


def test_both_readings_are_offered_in_words(page, archive):
    enter("sam v john won 10-7")
    assert page.editor.chooser.titles == ["Sam Ito beat John Orr, 10-7", "John Orr beat Sam Ito, 10-7"]
    press("Return")
    assert archive.match_count() == 0
    click(page.editor.chooser.buttons[1])
    assert archive.matches()[0].margin == -3


@pytest.mark.parametrize(("locale", "shown"), [("en_GB", "4 Jan 2027"), ("en_US", "1 Apr 2027")])
def test_a_date_in_figures_is_read_by_the_locale(page, locale, shown):
    usual = QLocale()
    QLocale.setDefault(QLocale(locale))
    try:
        type_text("4/1/2027 sam d john 3-1")
        assert page.editor.preview.text().endswith(f"({shown})")
        press("Esc")
        enter("@ 4/1/2027")
        assert page.when.date.text() == shown
    finally:
        QLocale.setDefault(usual)


def test_a_far_date_takes_a_second_enter(page, archive):
    enter("2020-03-01 sam d john 3-1")
    enter("2002-03-01 john d sam 3-1")
    assert archive.match_count() == 1 and "18 years" in said(page.editor)


def test_a_slip_and_a_name_without_capitals_get_suggestions(page, archive):
    enter("dvae d sam 3-1")
    assert page.editor.chooser.titles[0] == "Dave Hughes"
    press("Alt+1")
    enter("maria van dijk d sam 3-1")
    press("Return")
    assert line_ups(archive) == ["Dave Hughes v Sam Ito", "Maria van Dijk v Sam Ito"]


def test_save_in_the_form_asks_with_a_button(page, archive):
    enter("lucy beat john 3-1")
    press("Tab")
    type_text("Zed")
    press("Tab", "Tab")
    type_text("sam")
    page.editor.form.save.setFocus()
    click(page.editor.form.save)
    assert page.editor.chooser.isVisible() and page.editor.chooser.titles == ["Add Zed, and save"]
    press("Ctrl+Z")
    assert archive.match_count() == 1
    press("Ctrl+Z")
    click(page.editor.form.save)
    click(page.editor.chooser.buttons[0])
    assert line_ups(archive)[1] == "Zed v Sam Ito"


def test_suggestions_cover_no_field_and_take_no_click(page):
    first, second = (side.fields[0] for side in page.editor.form.rows)
    click(first)
    type_text("Luc")
    form = page.editor.form
    assert_suggests_just_under(first, form)
    assert QApplication.activePopupWidget() is None
    click(second)
    type_text("Gus")
    assert (first.text(), second.text(), first.suggestions) == ("Luc", "Gus", None)
    click(partner := form.rows[1].fields[1])
    type_text("a")
    assert_suggests_just_under(partner, form)
    strip = partner.suggestions
    assert strip.viewport().rect().contains(strip.visualItemRect(strip.item(strip.count() - 1)).center())
    name = strip.item(1).text()
    QTest.mouseClick(
        strip.viewport(), Qt.MouseButton.LeftButton, pos=strip.visualItemRect(strip.item(1)).center()
    )
    assert (partner.text(), partner.suggestions) == (name, None)


def on_screen(widget):
    return QRect(widget.mapToGlobal(QPoint()), widget.size())


def assert_suggests_just_under(field, form):
    strip = field.suggestions.geometry()
    assert strip.adjusted(0, -1, 0, 0).intersects(on_screen(field))
    controls = [one for kind in (QLineEdit, QComboBox, QPushButton) for one in form.findChildren(kind)]
    assert not [one for one in controls if one.isVisible() and strip.intersects(on_screen(one))]


def test_no_field_moves_for_a_partner_or_a_question_and_the_mouse_can_go_back(page, window, archive):
    form = page.editor.form
    fields = [field for side in form.rows for field in side.fields[:2]]

    def places():
        settle(window)
        return [on_screen(one) for one in (*fields, form.result, form.save)]

    before = places()
    for field, name in zip(fields, ["Zed", "Yan", "Xia", "Wim"], strict=True):
        click(field)
        type_text(name)
        assert places() == before
    assert [(one.left(), one.width()) for one in before[:2]] == [
        (one.left(), one.width()) for one in before[2:4]
    ]
    click(form.save)
    assert page.editor.chooser.titles == ["Add Zed, Yan, Xia and Wim, and save"]
    assert places() == before
    click(page.editor.chooser.back)
    assert not page.editor.chooser.isVisible() and not page.editor.held
    assert (fields[3].text(), archive.match_count(), parked(page)) == ("Wim", 0, [])


def test_the_scoring_of_a_new_event_is_not_under_a_button(page, window):
    press("Ctrl+E")
    dialog = front(window)
    for sport in ("Cricket", "Badminton"):
        dialog.sport.setCurrentText(sport)
        settle(window)
    assert on_screen(dialog.sports.systems).right() < on_screen(dialog.sports.own).left()
    assert on_screen(dialog.sport).right() < on_screen(dialog.sports.systems).left()
    dialog.reject()


def test_a_reserve_is_asked_which_team(window, archive):
    page = open_event(window, archive, "golf", squads={"Reds": ["Ann Lee"], "Blues": ["Eve Poe"]})
    enter("Gus Nye d ev 2&1")
    assert page.editor.chooser.titles[:2] == ["Reds", "Blues"]
    press("Alt+1")
    assert {team.name: team.points for team in archive.standings("Club night").teams} == {
        "Reds": 1,
        "Blues": 0,
    }


def test_escape_in_the_paste_dialog_keeps_the_lines(page, window, archive):
    paste("Pete (guest) d sam 3-1\npete d john 3-2")
    dialog = front(window)
    dialog.text.appendPlainText("zoe king d lucy 3-0")
    press("Esc")
    front(window)
    assert archive.match_count() == 0 and page.parked.isVisible()
    press("F4")
    dialog = front(window)
    press("Ctrl+Return")
    assert dialog.chooser.titles[0] == "Pete (guest)"
    press("Down", "Return")
    settle(window)
    click(dialog.capitalise)
    settle(window)
    press("Ctrl+Return")
    front(window)
    assert line_ups(archive) == ["Pete (guest) v Sam Ito", "Pete (guest) v John Orr", "Zoe King v Lucy Hart"]
    assert parked(page) == []


def test_a_line_parked_in_another_event_is_saved_there(page, window, archive):
    enter("anna beat sam 3-0")
    type_text("x")
    press("Backspace")
    page.choose_event(archive.save_event(Event(0, "Cup", "foosball")))
    settle(window)
    press("F4", "Alt+1")
    settle(window)
    enter("Sam Ito d John Orr 3-1")
    assert [match.event for match in archive.matches()] == ["Club night", "Cup"]


def test_lines_typed_blind_before_there_is_an_event_all_wait_for_one(window, archive):
    window.show_archive(archive)
    page = window.show_page("Enter")
    lines = ["Ann beat Bob 3&2", "Cy beat Di 1 up", "Bob beat Di 2&1"]
    for line in ("", "# Final @ 3 Mar 2020", *lines):
        enter(line)
        press("Return")
        assert front(window) is window
    assert (archive.events(), [*parked(page), page.editor.line.text()]) == ([], lines)
    click(page.editor.chooser.buttons[0])
    front(window)
    enter("Spring cup")
    front(window)
    press("Return", "F4", "Return", "F4", "Return")
    assert sorted(line_ups(archive)) == ["Ann v Bob", "Bob v Di", "Cy v Di"]
    assert {(one.event, one.round, one.date) for one in archive.matches()} == {
        ("Spring cup", "Final", "2020-03-03")
    }


def test_the_question_outlasts_the_first_reading_of_events(window, archive):
    window.show_archive(archive)
    page = window.show_page("Enter")
    enter("Ann beat Bob 3&2")
    settle(window)
    type_text("Cy")
    assert (parked(page), page.editor.line.text()) == (["Ann beat Bob 3&2"], "Cy")


def test_a_reading_with_a_new_name_is_not_called_a_player(page):
    enter("2001 lucy beat sam")
    assert page.editor.chooser.titles == [
        "2001 lucy beat Sam Ito, with a new player",
        "Lucy Hart beat Sam Ito (2001)",
    ]


def test_lines_pasted_before_there_is_an_event_outlast_escape(window, archive):
    window.show_archive(archive)
    page = window.show_page("Enter")
    paste("Ann beat Bob 3&2\nCy beat Di 1 up")
    for keys in ("Esc", "F4"):
        front(window)
        press(keys)
        assert len(parked(page)) == 1
    front(window)
    enter("Spring cup")
    front(window)
    press("Ctrl+Return")
    front(window)
    assert (line_ups(archive), parked(page)) == (["Ann v Bob", "Cy v Di"], [])


def blind_lines(chance, count):
    """Each line as typed, with its winner, loser and margin as meant."""
    short = {name: name.split()[0].lower() for name in [*CLUB[1:], "Anna Berg", "Anna Kowalski"]}
    forms = [
        *["{w} d {l} 10-{n}", "{w} {l} 10-{n}", "{l} v {w} {n}-10", "{l} defeated by {w} 10-{n}"] * 3,
        *["{l} v {w} won 10-{n}", "{w} v {l} won 10-{n}", "{w} d {l} {n}-10", "{w} d {l} 10-", "{w} 10-{n}"],
        *["1 jan {w} d {l} 10-{n}", "2001 {w} d {l} 10-{n}", "{w} d {l} 100-{n}", "{w} d {l} 10-{n}x"],
    ]

    def typed(name):
        text, luck = short[name], chance.random()
        if luck < 0.06:
            return text[1] + text[0] + text[2:]
        return f"{text} {name.split()[1][0].lower()}" if luck < 0.3 else text

    for _ in range(count):
        (winner, loser), goals = chance.sample(list(short), 2), chance.randrange(10)
        yield (
            chance.choice(forms).format(w=typed(winner), l=typed(loser), n=goals),
            (winner, loser, 10 - goals),
        )


def test_300_lines_typed_blind_are_saved_as_meant_or_parked(window, archive):
    page = open_event(window, archive, players=[*CLUB[1:], "Anna Berg", "Anna Kowalski"])
    lines = list(blind_lines(random.Random(12), 300))
    for line, _meant in lines:
        enter(line)
    type_text("#")
    settle(window)

    waiting, meant = parked(page), []
    kinds = Counter(line.why.split()[0] for line in page.parked.lines)
    for line, result in lines:
        if waiting and waiting[0] == line:
            waiting.pop(0)
        else:
            meant.append(result)
    saved = []
    for match in sorted(archive.matches(), key=lambda one: one.id):
        winner, loser = sorted(match.sides, key=lambda side: side.place)
        saved.append((*winner.players, *loser.players, abs(match.margin)))
    print(len(saved), "saved,", len(page.parked.lines), "parked")
    assert waiting == []
    assert saved == meant
    assert len(saved) > 100 and kinds["Which"] > 10 and kinds["This"] > 10
    assert len(archive.players()) == 9


def test_a_line_left_at_a_question_is_previewed_when_the_archive_opens_again(page, window, archive):
    enter("Zed beat sam 3-0")
    window.close_archive()
    window.open_path(archive.path)
    settle(window)
    editor = window.show_page("Enter").editor
    assert editor.held and said(editor) == "Zed beat Sam Ito, 3-0 | New player: Zed."


def test_enter_sees_a_match_that_another_program_added_while_the_line_was_typed(page, window, archive):
    settle(window)
    type_text("sam beat john 10-4")
    with skilldesk.open(archive.path) as other:
        other.add("Sam Ito beat John Orr 10-4", event="Club night", date=page.setting().date)
    press("Return")
    assert "repeats the last match" in said(page.editor) and archive.match_count() == 1
