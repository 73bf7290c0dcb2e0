"""The complete copy carries every table, and adds to an archive without overwriting it."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import skilldesk
from skilldesk import Player, Selection, SkillDeskError
from skilldesk.archive import Archive
from skilldesk.store.models import Base
from tests.safety.files import sql
from tests.safety.freeze import FROZEN
from tests.support import win

MORE = """
UPDATE players SET notes = 'Captain' WHERE id = 2;
UPDATE aliases SET since = '1900';
UPDATE sides SET mark = 'DNF' WHERE match_id = 36 AND number = 4;
UPDATE matches SET result_side = 2 WHERE id = 35;
UPDATE matches SET details = '{"Born": "1066", "Course": "Hazeltine"}' WHERE id = 2;
INSERT INTO entries (id, event_id, team) VALUES (2, 2, 'South');
INSERT INTO imports VALUES
    (4, 'later.csv', 'ab', '2027', '{"any": {"form": [1]}}', '[{"row": 3, "reason": "Secret"}]', 1, '["A"]');
INSERT INTO source_rows VALUES (4, 1, 2, '["Deleted"]', 'c3', 'd4', NULL);
"""
"""So that every column has a value that is not its default."""


@pytest.fixture
def full(tmp_path):
    """With gaps among its ids."""
    path = shutil.copy(FROZEN / "0002.skilldesk", tmp_path / "full.skilldesk")
    sql(path, MORE)
    with skilldesk.open(path) as archive:
        archive.delete_matches([5, 6])
        archive.save_player(Player(0, "Gone"))
        archive.save_matches([win("Rory Mcilroi", "Di", date="2999-01-01")] * 2)
        archive.merge_players("Di", "Gone")
        archive.accept_findings(*archive.check().findings)
        yield archive


def tables(path):
    """Every table but the file's own identity, as lists of dicts."""
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        return {
            name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]
            for name in Base.metadata.tables
            if name != "archive"
        }


def comparable(path):
    """JSON is compared by value. Settings are known by their keys, and positions count only as an order."""
    found = tables(path)
    for name, rows in found.items():
        columns = Base.metadata.tables[name].columns
        for row in rows:
            row |= {
                key: json.loads(text)
                for key, text in row.items()
                if text and str(columns[key].type) == "JSON"
            }
    found["settings"] = {row["key"]: json.loads(row["value"]) for row in found["settings"]}
    for row in found["matches"]:
        del row["position"]
    return found


def test_the_archive_that_is_copied_uses_every_table_and_column(full):
    """A new table or column fails here until it has a value, and then below until it is carried."""
    unused = [
        f"{name}.{column.name}"
        for name, rows in tables(full.path).items()
        for column in Base.metadata.tables[name].columns
        if all(row[column.name] in (None, "", 0, "{}", "[]") for row in rows)
    ]
    assert unused == []


def test_every_table_comes_back_and_exports_as_the_same_bytes(full, archive, tmp_path):
    full.export(path := tmp_path / "all.json")
    assert archive.import_file(path).held_back == ()
    copied = comparable(archive.path)
    own = copied["imports"].pop()
    assert own["file_name"] == "all.json"
    for match in copied["matches"]:
        if match["import_id"] == own["id"]:
            match.update(import_id=None, source_row=None)
    assert copied == comparable(full.path)
    assert [match.id for match in archive.matches()] == [match.id for match in full.matches()]
    assert (archive.check().findings, archive.check().accepted) == ((), full.check().accepted)
    archive.export(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()


def test_restoring_is_undone_and_redone_whole(full, archive, tmp_path):
    full.export(path := tmp_path / "all.json")
    archive.import_file(path)
    restored = tables(archive.path)
    archive.undo()
    assert [name for name, rows in tables(archive.path).items() if rows] == ["settings"]
    archive.redo()
    assert tables(archive.path) == restored


def test_accepted_findings_follow_their_records_into_an_archive_with_other_ids(full, archive, tmp_path):
    full.export(path := tmp_path / "all.json")
    archive.save_matches([win("Yan", "Zed", "Elsewhere", date="2998-01-01")])
    archive.accept_findings(*archive.check().findings)
    archive.import_file(path)
    kinds = {key.split()[0] for key in full.setting("accepted findings")}
    assert kinds >= {"future-date", "duplicate-player", "duplicate-match"}
    assert (archive.check().findings, archive.check().accepted) == ((), full.check().accepted + 1)
    rows = tables(archive.path)["source_rows"]
    assert [archive.match(row["match_id"]).result for row in rows] == ["3 and 2"]


def test_an_archive_keeps_its_own_settings_stages_entries_and_declarations(full, tmp_path):
    full.export(path := tmp_path / "all.json")
    sql(
        full.path,
        """UPDATE stages SET kind = 'swiss'; UPDATE entries SET seed = 9; UPDATE details SET public = 0;
        UPDATE sports SET declaration = '{}'; UPDATE settings SET value = '[]' WHERE key = 'periods';""",
    )
    before = tables(full.path)
    assert full.import_file(path).added == 0
    after = tables(full.path)
    for found in (before, after):
        found["settings"] = {row["key"]: row["value"] for row in found["settings"]}
    assert after == before


@pytest.mark.parametrize("selection", [Selection(sport="golf"), Selection(sport="football")])
def test_a_selection_holds_nothing_private_and_nothing_of_other_rows(full, archive, tmp_path, selection):
    count = full.export(path := tmp_path / "some.json", selection)
    text = path.read_text("utf-8")
    assert not [word for word in ("Born", "1993", "1066", "Secret", "Quoits", "Pairs") if word in text]
    assert (json.loads(text)["source_rows"], json.loads(text)["settings"]) == ([], [])
    assert ("Hazeltine" in text, "Debts" in text) == (selection.sport == "golf", selection.sport != "golf")
    assert archive.import_file(path).added == count


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"membership": "guest"', '"membership": "life"', "Number 1 of its players.*“membership”"),
        ('{"id": 2, "name": "P', '{"id": 1, "name": "P', "Number 2 of its players.*same “id”"),
        ('"kind": "league"', '"kind": 3', "Number 2 of its events.*“kind” of number 1 of “stages”"),
        ('"reason": "Debts", ', "", "Number 2 of its events.*“reason” of .*“adjustments”.* is missing"),
        ('"team": "South"', '"team": ""', "Number 2 of its events.*“entries”"),
        ('"time": "07:35"', '"time": "25:00"', "of its matches.*not a time of day"),
        ('"draw_number": 7', f'"draw_number": {2**63}', "of its matches.*“draw_number”"),
        ('"handicap": 1.5', '"handicap": 1e999', "of its matches.*“handicap”"),
        ('"blocks": []', '"blocks": 5', "Number 1 of its imports.*“mapping”"),
        ('"continues": 1', '"continues": 2', "Number 2 of its imports.*“continues”"),
        ('"reason": "Secret"', '"reason": 1', "Number 2 of its imports.*“held_back”.*“reason”"),
        ('"match": 1}', '"match": 5}', "Number 1 of its source rows.*“match”"),
        ('"public": true', '"public": "yes"', "Number 1 of its details.*“public” cannot be text"),
        ('"rounds": [', '"rounds": 1, "other": [', "“rounds” cannot be a number"),
    ],
)
def test_damage_is_named_and_nothing_is_written(full, archive, tmp_path, old, new, cause):
    full.export(path := tmp_path / "all.json")
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    with pytest.raises(SkillDeskError, match=cause):
        archive.import_file(path)
    assert not any(tables(archive.path).values())


def test_a_copy_too_large_to_read_whole_is_read_by_the_line(full, archive, tmp_path, monkeypatch):
    count = full.export(path := tmp_path / "all.json")
    whole = path.read_bytes()
    for module in ("sheet", "complete"):
        monkeypatch.setattr(f"skilldesk.formats.{module}.MAX_BYTES", 10)
    monkeypatch.setattr("skilldesk.formats.complete._BYTES_PER_TICK", 500)
    lines = whole.splitlines(keepends=True)
    cuts = [b"".join(lines[:end]) for end in (1, len(lines) // 2, -2, -1)]
    for damaged in (*cuts, whole + b"{}", whole.replace(b"},\n", b"}\n", 1)):
        path.write_bytes(damaged)
        with pytest.raises(SkillDeskError, match="cut short, or no longer has a record to each line"):
            archive.import_file(path)
    path.write_bytes(whole)
    assert archive.import_file(path).added == count
    assert archive.imports()[-1].sha256 == hashlib.sha256(whole).hexdigest()


def test_a_copy_that_was_laid_out_anew_is_read_the_same(full, archive, tmp_path):
    full.export(path := tmp_path / "all.json")
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b', "digest"', b',\n"digest"'))
    archive.import_file(path)
    archive.export(again := tmp_path / "again.json")
    assert again.read_bytes() == whole != path.read_bytes()


def test_a_player_named_like_the_alias_of_another_comes_back(archive, tmp_path):
    archive.save_matches([win("Works", "Bob")])
    archive.rename_player("Works", "Town", until="1987")
    archive.save_player(Player(0, "Works"))
    archive.export(path := tmp_path / "all.json")
    with Archive.temporary() as copy:
        copy.import_file(path)
        assert copy.players() == archive.players()
