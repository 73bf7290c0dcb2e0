import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldesk.sports import SPORTS
from skilldesk.sports.sets import split_tally
from tests.fuzz.entry_targets import WORDS, check_line, check_result
from tests.fuzz.fuzzer import Target, fuzz, targets

TARGETS = targets()
SPORT = st.sampled_from(list(SPORTS.values()))
PIECES = st.sampled_from([*WORDS.split("|"), *"0123456789-:,.()[]", "Ann", "Bob", " ", " ", " "])
TEXT = st.text() | st.lists(PIECES | st.text(max_size=2), max_size=14).map("".join)


@pytest.mark.parametrize("name", TARGETS)
def test_a_short_run_finds_nothing(name):
    target = TARGETS[name]
    report = fuzz(target, runs=len(target.seeds) + 150, guided=False)
    assert report.findings == {}


def test_a_guided_run_reaches_new_branches():
    target = TARGETS["line"]
    first, later = (fuzz(target, runs=runs).branches for runs in (1, len(target.seeds) + 20))
    assert later - first


def test_the_fuzzer_finds_a_planted_fault():
    report = fuzz(Target(lambda data: 1 / (b"boom" not in data), [b"calm"], [b"boom"]), runs=200)
    assert [b"boom" in data for data in report.findings.values()] == [True]


@settings(max_examples=200)
@given(SPORT, TEXT)
def test_any_text_is_read_or_refused(sport, text):
    check_result(sport, text)
    check_line(sport, text)
    check_line(sport, f"Ann v Bob {text}")


@pytest.mark.parametrize(
    ("sport", "line"),
    [
        ("football", "6 6-71, 5"),
        ("golf", " 2016-09-30 "),
        ("foosball", "Ann v ” "),
        ("foosball", "Arsenal Chelsea W 2-1"),
    ],
)
def test_lines_that_the_fuzzer_found(sport, line):
    check_line(SPORTS[sport], line)


@pytest.mark.timeout(10)
def test_an_unclosed_bracket_of_digits_does_not_backtrack():
    assert split_tally(text := "3-1 (" + "1" * 2000, 3) == (None, text)
