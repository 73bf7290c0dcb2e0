"""A line is saved as it was meant, or else asked about: in the review, in Python and at the command line."""

import datetime

import pytest

from skilldesk import Event, Player
from skilldesk.domain.errors import InputError
from skilldesk.entry.questions import Kind, UnsettledError
from tests.entry.test_line import reviewed
from tests.support import contents

KNOWN = ["Ann", "Bob", "Pim", "Orla", "Lucy", "Sam", "Tom Bye", "Cat Lee", "Schalke 04", "Hannover 96"]
UNRATED = " (counts in the standings, not for ratings)"

CLEAR = [
    ("foosball", "Bob defeated by Ann", "Ann beat Bob"),
    ("foosball", "Bob def. by Ann 10-7", "Ann beat Bob, 10-7"),
    ("foosball", "Bob lost out to Ann 7-10", "Ann beat Bob, 10-7"),
    ("foosball", "Ann v Bob, Ann retired", "Bob beat Ann, retired" + UNRATED),
    ("foosball", "Ann v Bob (Bob withdrew)", "Ann beat Bob, retired" + UNRATED),
    ("foosball", "Ann retired against Bob", "Bob beat Ann, retired" + UNRATED),
    ("foosball", "Ann v Bob, Ann lost 7-10", "Bob beat Ann, 10-7"),
    ("tennis", "Ann v Bob 6-2 3-1, Ann retired hurt", "Bob beat Ann, 2-6 1-3 retired" + UNRATED),
    ("foosball", "Ann beat Tom Bye", "Ann beat Tom Bye"),
    ("foosball", "Ann v Jo Bye", "Ann v Jo Bye, no result yet"),
    ("foosball", "Arsenal (W) v Chelsea (W)", "Arsenal (W) v Chelsea (W), no result yet"),
    ("foosball", "Schalke 04 2 Hannover 96 1", "Schalke 04 beat Hannover 96, 2-1"),
    ("foosball", "Hannover 96 0, Schalke 04 3", "Schalke 04 beat Hannover 96, 3-0"),
    ("foosball", "Bob v Ann at 19:45", "Bob v Ann, no result yet"),
    ("foosball", "Bob v Ann 19:00", "Bob v Ann, no result yet"),
    ("foosball", "7.30pm Bob v Ann", "Bob v Ann, no result yet"),
    ("foosball", "Bob v Ann 10:7", "Bob beat Ann, 10-7"),
    ("foosball", "4 jan lucy beat sam 3-1", "Lucy beat Sam, 3-1"),
    ("foosball", "- **Ann** 3-2 Bob, July 7", "Ann beat Bob, 3-2"),
    ("foosball", "Ann vs @Bob 10-6", "Ann beat Bob, 10-6"),
    ("chess", "Ann(b) 1-0 Bob", "Ann beat Bob (White)"),
    ("chess", "Ann (W) 0-1 Bob (B)", "Bob beat Ann (White)"),
    ("tennis", "Ann who beat Bob by 6-0, 6-2", "Ann beat Bob, 6-0 6-2"),
    ("foosball", "Ann earned a draw against Bob", "Ann drew with Bob"),
    ("foosball", "Jan 4 Lucy 2", "Jan beat Lucy, 4-2"),
    ("foosball", "Ann 2-1 Sheffield Wednesday", "Ann beat Sheffield Wednesday, 2-1"),
]

UNCLEAR = [
    ("Bob v Ann won 10-7", ["Bob beat Ann, 10-7", "Ann beat Bob, 10-7"]),
    ("Bob v Ann lost", ["Ann beat Bob", "Bob beat Ann"]),
    ("Bob v Ann 19:45", ["Bob v Ann, no result yet (19:45)", "Ann beat Bob, 45-19"]),
    ("2001 Pim beat Orla", ["2001 Pim beat Orla", "Pim beat Orla (2001)"]),
    ("Pim beat Orla in 2001", ["Pim beat Orla in 2001", "Pim beat Orla (2001)"]),
    ("4/1/2027 Pim beat Orla", ["Pim beat Orla (4 Jan 2027)", "Pim beat Orla (1 Apr 2027)"]),
    ("Bob v Ann (W)", ["Bob beat Ann", "Ann beat Bob", "Bob v Ann (W), no result yet"]),
    ("Bob v Ann L 7-10", ["Ann beat Bob, 10-7", "Ann L beat Bob, 10-7"]),
    ("Al and Di beat Ed and Jo", ["Al and Di beat Ed and Jo", "Al / Di beat Ed / Jo"]),
    ("Bob v Cat L", ["Cat Lee beat Bob", "Bob beat Cat Lee", "Bob v Cat Lee, no result yet"]),
]


@pytest.fixture
def club(archive):
    for name in KNOWN:
        archive.save_player(Player(0, name))
    return archive


@pytest.mark.parametrize(("sport", "line", "words"), CLEAR)
def test_a_clear_line_is_saved_as_meant(club, sport, line, words):
    shown = reviewed(sport, line, KNOWN)
    assert (shown.words, shown.open_question) == (words, None)
    assert club.add(line, event="Cup", sport=sport).matches[0].lower() == words.lower()


@pytest.mark.parametrize(("line", "readings"), UNCLEAR)
def test_each_reading_is_offered_with_a_line_that_has_no_other(line, readings):
    question = reviewed("foosball", line, KNOWN).open_question
    assert (question.kind, [choice.label for choice in question.choices]) == (Kind.READING, readings)
    for choice in question.choices:
        again = reviewed("foosball", choice.typed, KNOWN)
        assert (again.dated_words, again.open_question) == (choice.label, None)


@pytest.mark.parametrize("line", [line for line, _ in UNCLEAR])
def test_python_is_given_the_question_and_nothing_is_saved(club, line, monkeypatch):
    monkeypatch.setattr("skilldesk.archive.entering.system_order", lambda: None)  # A locale settles 4/1.
    before = contents(club)
    with pytest.raises(UnsettledError) as refusal:
        club.add("Sam beat Lucy", line, event="Cup", sport="foosball", accept=True)
    assert contents(club) == before
    assert len(refusal.value.question.choices) > 1
    for choice in refusal.value.question.choices:
        assert club.add(choice.typed, event="Cup", sport="foosball").added == 1


def test_the_command_prints_the_readings_and_what_to_write(run, tmp_path):
    path = tmp_path / "club.skilldesk"
    refused = run("add", path, "Bob v Ann won 10-7", "--event", "Cup", "--sport", "foosball")
    assert (refused.exit_code, path.exists()) == (1, False)
    assert "Ann beat Bob, 10-7 (write: Bob lost to Ann 10-7)" in " ".join(refused.stderr.split())
    added = run("add", path, "Bob defeated by Ann 10-7", "--event", "Cup", "--sport", "foosball")
    assert "Ann beat Bob, 10-7" in added.stdout


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("3. Zed beat Bob 2-1", "Zed"),
        ("Bob beat Zed 10", "Zed"),
        ("Zed (1850) beat Bob 2-1", "Zed"),
        ("Zed comfortably beat Bob 2-1", "Zed"),
        ("Bob beat holders Ann 2-1", "Ann"),
        ("bob beat ann again", "Ann"),
        ("Bob beat Zed!", "Zed"),
    ],
)
def test_a_new_name_that_holds_more_than_a_name_is_asked_about(club, line, plain):
    question = reviewed("foosball", line, KNOWN).open_question
    assert (question.kind, question.choices[0].label) == (Kind.ODD_NAME, plain)
    with pytest.raises(UnsettledError, match="quotes"):
        club.add(line, event="Cup", sport="foosball")
    quoted = line.replace(question.subject, f'"{question.subject}"')
    assert question.subject in club.add(quoted, event="Cup", sport="foosball").new_players


def test_spoken_dates_are_read(club):
    club.add("@ 11 jan", "Ann beat Bob", "4 jan lucy beat sam 3-1", event="Cup", date="1999-01-02")
    club.add("@ last monday", "Ann beat Pim", event="Cup")
    *old, monday = [match.date for match in club.matches()]
    monday = datetime.date.fromisoformat(monday)
    assert old == ["1999-01-04", "1999-01-11"]
    assert monday.weekday() == 0 and 1 <= (datetime.date.today() - monday).days <= 7


def test_a_date_years_from_the_rest_is_pointed_out(club):
    assert club.add("2016-03-01 Ann beat Bob", "2016-03-08 Bob beat Ann", event="Cup").warnings == ()
    (warning,) = club.add("2006-03-15 Ann beat Pim", event="Cup").warnings
    assert "10 years from the event’s other matches" in warning
    (warning,) = club.add("2207-03-15 Ann beat Pim", event="Another").warnings
    assert "years from today" in warning


def test_new_names_in_one_block_are_held_against_each_other(club):
    (warning,) = club.add("Pete (guest) beat Bob", "pete beat Ann", event="Cup").warnings
    assert "“pete” is new, but is very like Pete (guest)" in warning


def test_a_new_name_is_no_slip_for_its_opponents():
    assert reviewed("other", "Marta beat Bob", ["Maria", "Bob"]).open_question.known == ["Maria"]
    assert reviewed("other", "Marta beat Maria", ["Maria", "Bob"]).open_question is None


def test_a_player_in_no_squad_is_given_a_team(club):
    event = club.save_event(Event(0, "Match", "golf"), {"Reds": ["Ann"], "GB & I": ["Bob"]})
    with pytest.raises(UnsettledError, match=r"Zed \[for Reds\], Zed \[for GB & I\] or Zed \[for no team\]"):
        club.add("Zed beat Ann 2&1", event="Match")
    with pytest.raises(InputError, match="no team “Blues”"):
        club.add("Zed [for Blues] beat Ann 2&1", event="Match")
    club.add("Zed [for GB & I] beat Ann 2&1", "Zed beat Ann 1 up", event="Match")
    assert {team.name: team.points for team in club.standings("Match").teams} == {"GB & I": 2, "Reds": 0}
    club.undo()
    assert len(club.squads(event.id)["GB & I"]) == 1
