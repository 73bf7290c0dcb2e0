import pytest

from skilldesk.presentation.columns import Column
from skilldesk.presentation.wording import match_words, winner_first


def test_a_list_puts_the_winner_first_wherever_the_score_can_be_turned(archive):
    cases = [
        ("foosball", "Ann v Bob 4-10", "Bob beat Ann 10-4"),
        ("foosball", "Ann lost to Bob 10-4", "Bob beat Ann 10-4"),
        ("foosball", "Ann v Bob 10-4", "Ann beat Bob 10-4"),
        ("tennis", "Ann v Bob 6-4 6-7(5) 2-6", "Bob beat Ann 4-6 7-6(5) 6-2"),
        ("tennis", "Ann lost to Bob 4-6 6-3 6-2", "Bob beat Ann 4-6 6-3 6-2"),
        ("tennis", "Ann lost to Bob 2-6 1-2 ret.", "Ann lost to Bob 2-6 1-2 ret."),
        ("football", "Ann (home) v Bob 0-2", "Ann lost to Bob 0-2"),
    ]
    for sport, line, _ in cases:
        archive.add(line, event=sport, sport=sport, accept=True)
    matches = sorted(archive.matches(), key=lambda one: one.id)
    assert [match_words(winner_first(one)) for one in matches] == [shown for _, _, shown in cases]


@pytest.mark.parametrize(
    ("number_format", "cell", "shown"),
    [
        ("+d", 0, "0"),
        ("+d", 10, "+10"),
        ("+.1f", -0.04, "0.0"),
        ("+.1f", -0.4, "-0.4"),
        ("+.0%", 0.001, "0%"),
    ],
)
def test_nothing_has_no_sign(number_format, cell, shown):
    assert Column("change", "Change", number_format).show(cell) == shown
