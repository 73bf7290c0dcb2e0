"""The Players page, worked by keyboard."""

from PySide6.QtWidgets import QApplication

from tests.gui.driver import cells, dismiss_message, settle


def test_a_profile_leads_to_the_matches_against_an_opponent(club, show, use):
    page = show(club, "Players")
    use("'bob")
    assert (page.name.text(), page.card.figures["Played"].text(), "".join(page.card.form.marks)) == (
        "Bob",
        "3",
        "LLL",
    )
    assert (cells(page.opponents, "Opponent")[0], cells(page.partners, "Partner")) == ("Zoë", ["Ann Lee"])
    use("Alt+O", "Return")
    assert page.matches.table.ids.tolist() == [3, 2]
    use("Ctrl+F", "'cy")
    assert page.matches.table.ids.tolist() == [4, 3]
    use("Alt+R")
    assert [career.name for career in page.history.found.players] == ["Cy"]


def test_a_player_is_renamed_with_a_dated_former_name(club, show, use):
    page = show(club, "Players")
    use(
        "'cy",
        "Down",
        "F2",
        "Ctrl+A",
        "'<i>Cyril",
        "Tab",
        "'2024-05-01",
        "Alt+A",
        "'C",
        "Tab",
        "Tab",
        "Tab",
        "'CJ",
    )
    use("Return")
    assert page.name.text() == "<i>Cyril"
    assert "Cy (until 1 May 2024), C and CJ" in page.about.text()
    assert cells(page.matches.table, "Side 2") == ["<i>Cyril", "Cy / Zoë"]


def test_a_new_namesake_gives_both_a_qualifier(club, show, use):
    page = show(club, "Players")
    use("Ctrl+Shift+N", "'Bob", "Return")
    assert "already a player called Bob" in QApplication.activeModalWidget().problem.text()
    use("'York", "Tab", "'Leeds", "Return")
    assert page.name.text() == "Bob (York)"
    assert cells(page.players.view, "Name")[2:4] == ["Bob (Leeds)", "Bob (York)"]


def test_every_page_follows_a_merge(club, show, use, window):
    ratings = show(club, "Ratings")
    use("Ctrl+2", "Ctrl+4", "Ctrl+3", "Down", "Ctrl+M", "Return")
    dialog = QApplication.activeModalWidget()
    assert "Choose the other player" in dialog.problem.text()
    use("'bob", "Return")
    assert "both in 2 matches" in dialog.problem.text()
    use("Ctrl+A", "'anne", "Return")
    pages = window.desk.pages
    assert "Also called Anne Lee" in pages["Players"].about.text()
    use("Ctrl+2")
    assert cells(pages["Matches"].table, "Side 1")[0] == "Ann Lee"
    use("Ctrl+4")
    assert len(pages["Events"].panels["standings"].table.table.rows) == 4
    use("Ctrl+5")
    assert len(ratings.table.table.rows) == 4
    use("Ctrl+Z")
    assert len(ratings.table.table.rows) == 5


def test_a_merge_keeps_the_established_name(club, show, use):
    club.add("cyy beat Bob", event="Late", sport="other")
    show(club, "Players")
    use("'cyy", "Down", "Ctrl+M", "'cy", "Return")
    assert club.player("cyy").name == "Cy"


def test_the_duplicate_finder_merges_with_one_key(club, show, use):
    page = show(club, "Players")
    use("Ctrl+D")
    dialog = QApplication.activeModalWidget()
    assert dialog.keep_usual.text() == "Merge as Ann Lee"
    use("Return")
    assert "No names" in dialog.body.message.text()
    use("Escape")
    assert cells(page.players.view, "Name") == ["Ann Lee", "Bob", "Cy", "Zoë"]


def test_a_player_is_split_by_date(club, show, use):
    page = show(club, "Players")
    use("'cy", "Down", "Ctrl+Shift+M", "Tab", "'2024-05-02")
    assert QApplication.activeModalWidget().preview.text() == "1 of 2 matches will move."
    use("Alt+Q", "'junior", "Tab", "'senior", "Return")
    assert cells(page.players.view, "Name") == ["Cy (junior)", "Cy (senior)"]
    use("Del")
    assert "is in 1 match" in dismiss_message()


def test_a_teams_page_marks_wins_and_losses_and_counts_titles(window, archive):
    for year, champion, other in ((2020, "Leeds", "York"), (2021, "York", "Leeds")):
        archive.add(
            f"{champion} beat {other} 2-0",
            event=f"Cup {year}",
            sport="football",
            date=str(year),
            round="Final",
        )
    window.show_archive(archive, "Players")
    settle(window)
    page = window.page
    assert (page.name.text(), page.players.search.placeholderText()) == ("Leeds", "Search teams")
    assert [page.outcomes.marks(row) for row in range(2)] == [["L"], ["W"]]
    assert (page.card.figures["Titles"].text(), page.card.figures["Drawn"].isVisible()) == ("1", False)
    assert [list(row[:2]) for row in page.events.table.rows] == [["Cup 2021", ""], ["Cup 2020", "Champion"]]


def test_races_show_places_and_no_losses(window, archive):
    archive.add("Bob > Ann > Cy", "Bob > Cy > Ann", event="Sprints", sport="ranking")
    window.show_archive(archive, "Players")
    settle(window)
    assert (window.page.card.form.marks, window.page.card.figures["Lost"].isVisible()) == (["2", "3"], False)
    table = window.show_page("Ratings").table
    settle(window)
    assert {"won", "form", "lost"} & set(table.table.keys) == {"won"}
