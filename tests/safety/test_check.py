import json
import random
import threading
import time
from itertools import combinations

import pytest

import skilldesk
from skilldesk import Event, Rules
from skilldesk.domain.errors import CancelledError, DamagedArchiveError, InputError
from skilldesk.store.audit import RULES
from skilldesk.store.file import searching
from tests.safety.files import query, sql
from tests.safety.freeze import FROZEN
from tests.support import RYDER_CUP, contents, win

BREAKAGES = {
    **{rule: "UPDATE {} SET {} = '[1'".format(*rule.split(".")) for rule in RULES if "." in rule},
    "settings": "UPDATE settings SET value = '[1'",
    "entries.adjustments": "UPDATE entries SET adjustments = replace(adjustments, 'date', 'gate')",
    "match-times": "UPDATE matches SET time = '19:4u' WHERE id = 1",
    "stage-kinds": "UPDATE stages SET kind = 'leaguu'",
    "detail-kinds": "UPDATE details SET kind = 'tuxt'",
    "withdrawals": "UPDATE entries SET withdrawn = 'struk'",
    "memberships": "UPDATE players SET membership = 'gust'",
    "lost-events": "UPDATE matches SET event_id = 99, round_id = NULL WHERE id = 2",
    "lost-players": "DELETE FROM players WHERE name = 'Di'",
    "stray-rounds": "UPDATE matches SET round_id = 1 WHERE result LIKE '%ret'",
    "lost-imports": "DELETE FROM imports; DELETE FROM source_rows",
    "lost-series": "DELETE FROM series",
    "spare-aliases": "UPDATE aliases SET player_id = 99",
    "spare-members": "INSERT INTO squads VALUES (1, 99, 'Europe', 99)",
    "spare-squads": "INSERT INTO squads VALUES (99, 1, 'Europe', 1)",
    "spare-rounds": "INSERT INTO rounds VALUES (99, 99, 'Final', 'final', 99)",
    "stray-stages": "UPDATE matches SET stage_id = 1 WHERE id = 2",
    "spare-stages": "INSERT INTO stages (event_id, name, folded, position) VALUES (99, 'A', 'a', 1)",
    "spare-entries": "UPDATE entries SET event_id = 99",
    "spare-entrants": "DELETE FROM entries",
    "lost-entrants": "UPDATE entrants SET player_id = 99",
    "spare-source-rows": "UPDATE source_rows SET import_id = 99",
    "lost-matches": "UPDATE source_rows SET match_id = 99",
    "stage-names": "UPDATE stages SET name = 'Pools'",
    "detail-names": "UPDATE details SET name = 'Venue'",
    "sport-names": "UPDATE sports SET name = 'Boules'",
    "spare-sides": "DELETE FROM matches WHERE id = 2",
    "incomplete": "DELETE FROM appearances WHERE match_id = 2; DELETE FROM sides WHERE match_id = 3",
    "unplaced": "UPDATE sides SET place = NULL WHERE match_id = 2",
    "match-dates": "UPDATE matches SET date = iif(id = 2, '30 Sep 2016', '2016-02-30') WHERE id < 4",
    "event-dates": "UPDATE events SET end_date = 'soon'",
    "alias-dates": "UPDATE aliases SET since = '1987-13'",
    "own-sports": "INSERT INTO sports VALUES (90, 'bowls', 'bowls', json_object('like', 'quoits'))",
    "sports": "UPDATE events SET sport = 'quidditch' WHERE id = 1",
    "event-rules": "UPDATE events SET rules = '{' WHERE id = 1",
    "import-notes": "UPDATE imports SET held_back = '[{'",
    "player-names": "UPDATE players SET name = iif(name = 'Di', 'ANN', 'Émile') WHERE name IN ('Cy', 'Di')",
    "alias-names": "UPDATE aliases SET name = 'Mill FC'",
    "event-names": "UPDATE events SET name = 'Cup'",
    "series-names": "UPDATE series SET name = 'League'",
    "round-names": "UPDATE rounds SET name = 'Final'",
}


def found(archive):
    return [(one.kind, one.matches or one.players) for one in archive.check().findings]


def test_clean_archives_have_no_findings(archive):
    assert "holds 0 matches. Nothing looks wrong" in archive.check().summary
    archive.import_file(RYDER_CUP)
    assert found(archive) == []


@pytest.mark.parametrize("rule", RULES)
def test_each_broken_rule_is_found_and_mended_after_a_backup(tmp_path, rule):
    path = skilldesk.restore(max(FROZEN.glob("*.skilldesk")), tmp_path / "club.skilldesk")
    with skilldesk.open(path) as archive:
        sql(path, BREAKAGES[rule])
        checkup = archive.check()
        assert (checkup.sound, [one.rule for one in checkup.findings]) == (False, [rule])
        archive.mend(*checkup.findings)
        assert archive.check().sound
        assert len(archive.matches()) >= 34
        assert archive.backups()[0].reason == "repair"
    assert query(path, "PRAGMA foreign_key_check") == []


def test_the_command_fails_on_a_broken_rule_until_it_is_mended(archive, run):
    archive.save_matches([win("Ann", "Bob"), win("Cy", "Di")])
    sql(archive.path, "UPDATE matches SET date = iif(id = 1, '5 Jun 1987', 'Easter')")
    before, result = contents(archive), run("check", archive.path)
    assert (result.exit_code, contents(archive)) == (1, before)
    assert "unreadable dates (No. 1 and 2)" in result.stdout
    assert run("check", archive.path, "--mend").exit_code == 0
    assert [(one.date, one.notes) for one in archive.matches()] == [(None, "Easter"), ("1987-06-05", "")]


def test_impossible_scores_are_listed_by_each_events_own_rules(archive, run):
    archive.save_event(Event(0, "Nine holes", "golf", rules=Rules(holes=9)))
    archive.add("Ann beat Bob 6-2(4) 6-1", "Bob beat Ann 6-2 6-1", event="Open", sport="tennis", accept=True)
    archive.add("Ann beat Bob 5 and 2", "Bob beat Ann 7&6", event="Cup", sport="golf", accept=True)
    archive.add("Bob beat Ann 7&6", event="Nine holes", accept=True)
    result = run("check", archive.path, "--format", "json")
    assert result.exit_code == 0
    findings = json.loads(result.stdout)["findings"]
    assert [(one["kind"], one["matches"]) for one in findings] == [
        ("impossible-score", [at]) for at in (1, 3, 5)
    ]
    with pytest.raises(InputError, match="Only a broken rule"):
        archive.mend(*archive.check().findings)


def test_twins_and_results_in_the_future_are_listed_but_fixtures_are_not(archive):
    archive.add("Ann Lee beat Bob", "Cy beat Ann Lee", "Anne Lee beat Bob", event="Cup", sport="other")
    archive.add("Bob beat Cy", "Bob v Ann Lee", event="Cup", date="2916-01-01")
    ann, anne = archive.player("Ann Lee").id, archive.player("Anne Lee").id
    assert found(archive) == [("future-date", (4,)), ("duplicate-player", (ann, anne))]


def test_a_match_is_a_duplicate_whichever_way_round_it_was_typed(archive):
    for event, date, line in (
        ("Cup", "2020-05-01", "Ann/Bob beat Cy/Di 10-7"),
        ("Cup", "2020-05-01", "Ann/Bob beat Cy/Di 10-8"),
        ("Cup", "2020-05-01", "Cy/Di beat Ann/Bob 10-7"),
        ("Cup", "2020-05-01", "Ann/Cy beat Bob/Di 10-7"),
        ("Cup", "2020-05-02", "Ann/Bob beat Cy/Di 10-7"),
        ("Cup", "2020-05-01", "Di/Cy v Bob/Ann 7-10"),
        ("Cup again", "2020-05-02", "Ann/Bob beat Cy/Di 10-7"),
    ):
        archive.add(line, event=event, sport="foosball", date=date)
    assert found(archive) == [("duplicate-match", (1, 6)), ("duplicate-match", (5, 7))]


def test_duplicate_matches_agree_with_comparing_every_pair(archive):
    chance = random.Random(1)
    games = [
        (
            *chance.sample(["Ann", "Bob", "Cy"], 2),
            chance.choice([None, "2020", "2020-05-01"]),
            chance.choice(["", "F"]),
        )
        for _ in range(80)
    ]
    archive.save_matches([win(one, other, date=date, round=stage) for one, other, date, stage in games])
    expected = {
        later
        for (earlier, one), (later, other) in combinations(enumerate(games, 1), 2)
        if one == other and (one[2] == "2020-05-01" or one[3] or later == earlier + 1)
    }
    assert {ids[1] for _kind, ids in found(archive)} == expected


def test_damage_that_is_found_late_outranks_what_the_rules_found(archive, monkeypatch):
    def damaged(*_):
        rules_done.wait(10)
        raise DamagedArchiveError("It is damaged.")

    rules_done = threading.Event()
    monkeypatch.setattr(searching, "require_sound", damaged)
    with pytest.raises(DamagedArchiveError):
        archive.check(lambda share: share >= 0.6 and rules_done.set())


def test_cancelling_a_check_stops_its_search_for_damage(archive, monkeypatch):
    def endless(_connection, _name, tick):
        while True:
            tick(0)
            time.sleep(0.001)

    def cancel(share):
        if share > 0.2:
            raise CancelledError

    monkeypatch.setattr(searching, "require_sound", endless)
    before = threading.active_count()
    with pytest.raises(CancelledError):
        archive.check(cancel)
    assert threading.active_count() <= before
