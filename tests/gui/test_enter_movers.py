"""The day's movers beside the entry line."""

from tests.gui.entering import enter, open_event


def test_the_change_is_in_rating_points_with_scores_too_and_says_of_what(window, archive, qtbot):
    beside = open_event(window, archive).beside
    for line in ["Ann beat Bob 10-2", "Bob beat Cat 10-3", "Ann beat Cat 10-0", "Ann beat Bob 10-4"]:
        enter(line)
    qtbot.waitUntil(lambda: sum(row[1] for row in beside.movers.table.rows) == 4, timeout=30_000)
    table, found = beside.movers.table, archive.movers()
    assert found.engine == "ridge"
    assert list(table.cells("scale_change")) == [player.scale_change for player in found.players]
    ann = found.players[0]
    assert table.shown(table.rows[0]) == ["Ann Lee", "3", "0", str(ann.scale), f"+{ann.scale - 1500}"]
    assert beside.measure.isVisible()
