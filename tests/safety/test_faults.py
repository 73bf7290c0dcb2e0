import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import skilldesk
from skilldesk.domain import errors
from skilldesk.store import schema
from skilldesk.store.file import connection, soundness
from skilldesk.store.file.connection import driver
from skilldesk.store.file.copies import reading
from tests.safety import flips
from tests.safety.files import club, count, damage, leaves, no_room_beyond, sql
from tests.support import ROOT, RYDER_CUP, WINDOWS, contents, moves_an_open_file, win


def another_database(path):
    path.unlink()
    sql(path, "PRAGMA journal_mode=WAL; CREATE TABLE matches (id)")


def garble(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


UNDECODABLE = "UPDATE {} SET {} = CAST(x'c16e6e' AS TEXT)"
HARMS = {
    "newer": (lambda path: sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer SkillDesk"),
    "text": (lambda path: path.write_text("Winner,Loser\n" * 99), "not a SkillDesk archive"),
    "empty": (lambda path: path.write_bytes(b""), "it is empty"),
    "another database": (another_database, "not a SkillDesk archive"),
    "cut at a page": (lambda path: os.truncate(path, 8 * 4096), "is damaged"),
    "cut in a page": (lambda path: os.truncate(path, path.stat().st_size - 100), "is damaged"),
    "garbled column": (garble(b"result_side", b"resu1t_side"), "is damaged"),
    "garbled schema": (garble(b"TABLE sides", b"TA\xadLE sides"), "is damaged"),
    "undecodable name": (
        lambda path: sql(path, UNDECODABLE.format("appearances", "entered_name")),
        "is damaged",
    ),
    "undecodable result": (lambda path: sql(path, UNDECODABLE.format("matches", "result")), "is damaged"),
    "text for a number": (lambda path: sql(path, "UPDATE sides SET place = 'first'"), "is damaged"),
    "overwritten page": (damage, "is damaged"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_unchanged(tmp_path, run, harm):
    path = club(tmp_path / "club.skilldesk")
    HARMS[harm][0](path)
    before = path.read_bytes()
    for command, *rest in (
        ["add", "Ann beat Bob", "--event", "Club night"],
        ["matches"],
        ["check"],
        ["backup"],
    ):
        result = run(command, path, *rest)
        assert result.exit_code == 1
        assert HARMS[harm][1] in result.stderr
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    assert "Restored 3 matches" in run("restore", path, tmp_path / "new").stdout


def test_once_damage_is_seen_nothing_more_is_written(tmp_path, monkeypatch):
    path = club(tmp_path / "club.skilldesk")
    monkeypatch.setattr(schema, "CHECKED_ON_OPENING", 0)
    damage(path, "ix_matches_pending")
    before = path.read_bytes()
    with skilldesk.open(path) as archive:
        with pytest.raises(errors.DamagedArchiveError):
            archive.check()
        with pytest.raises(errors.DamagedArchiveError):
            archive.save_matches([win("Ann", "Bob")])
    assert path.read_bytes() == before


@pytest.mark.parametrize("table", ["matches", "sides", "appearances", "players", "events", "index", "end"])
def test_a_rescue_brings_over_whole_matches_only(tmp_path, table):
    path = club(tmp_path / "club.skilldesk", 1500)
    with skilldesk.open(path) as archive:
        before = {
            match.id: [(side.player_ids, side.place) for side in match.sides] for match in archive.matches()
        }
    if table == "end":
        os.truncate(path, leaves(path, "appearances")[-2] * 4096 - 4096)
    elif table == "index":
        damage(path)
    else:
        damage(path, table, min(2, len(leaves(path, table)) - 1))
    damaged = path.read_bytes()
    rescued = skilldesk.rescue(path, tmp_path / "new.skilldesk")
    with skilldesk.open(rescued.path) as archive:
        after = {
            match.id: [(side.player_ids, side.place) for side in match.sides] for match in archive.matches()
        }
        assert archive.check().sound
    assert after.items() <= before.items()
    assert len(after) == rescued.matches >= (1500 if table in ("players", "events", "index") else 1300)
    assert rescued.complete == (table == "index")
    assert path.read_bytes() == damaged


def test_garbled_text_is_damage_and_a_rescue_makes_it_readable(tmp_path, run):
    path = club(tmp_path / "club.skilldesk")
    sql(path, "UPDATE players SET name = CAST(x'41ad' AS TEXT) WHERE id = 1")
    sql(path, "UPDATE appearances SET player_id = -5 WHERE match_id = 3 AND side = 1 AND slot = 1")
    assert "is damaged" in run("check", path).stderr
    assert "Rescued 2 matches" in run("rescue", path, tmp_path / "new").stdout
    assert run("check", tmp_path / "new.skilldesk").exit_code == 0


def test_a_rescue_with_nothing_to_go_on_says_so(tmp_path, run):
    (path := tmp_path / "club.skilldesk").write_bytes(b"\xa5" * 9000)
    assert "Nothing can be rescued" in run("rescue", path, tmp_path / "new").stderr
    assert "no archive" in run("rescue", tmp_path / "absent", tmp_path / "new").stderr
    assert list(tmp_path.iterdir()) == [path]


def test_a_read_only_file_is_read_and_copied_but_not_written(tmp_path):
    path = club(tmp_path / "club.skilldesk")
    path.chmod(0o444)
    with skilldesk.open(path) as archive:
        with pytest.raises(errors.ReadOnlyArchiveError):
            archive.save_matches([win("Ann", "Bob")])
        assert len(archive.matches()) == 3
        copy = archive.backup(tmp_path / "copy.skilldesk")
    with skilldesk.open(copy) as archive:
        archive.save_matches([win("Ann", "Bob")])
    assert (count(path), count(copy)) == (3, 4)


@pytest.mark.parametrize("room", [0, 5000, None], ids=["no journal", "half a journal", "no growth"])
def test_a_full_disk_refuses_the_write_and_takes_it_once_there_is_room(tmp_path, room):
    path, many = club(tmp_path / "club.skilldesk"), [win(f"New {at}", "Bob") for at in range(300)]
    before = path.read_bytes()
    with skilldesk.open(path) as archive:
        with no_room_beyond(len(before) if room is None else room), pytest.raises(errors.DiskFullError):
            archive.save_matches(many)
        assert (archive.match_count(), archive.undo_label) == (3, None)
        assert path.read_bytes() == before
        archive.save_matches(many)
        assert (archive.match_count(), archive.trouble) == (303, None)
        archive.undo()
        assert archive.match_count() == 3


def test_a_disk_that_fills_in_the_middle_of_a_step_keeps_none_of_it(archive):
    before = contents(archive)
    driver(archive.database._writer).execute("PRAGMA max_page_count=1")
    with pytest.raises(errors.ArchiveError), archive.step("Two parts"):
        archive.save_matches([win("Ann", "Bob")])
        with pytest.raises(errors.DiskFullError):
            archive.save_matches([win(f"New {at}", "Bob") for at in range(300)])
        archive.save_matches([win("Cy", "Bob")])
    assert contents(archive) == before


def test_a_full_disk_leaves_no_half_of_a_backup_or_of_a_new_archive(tmp_path, run):
    path = club(tmp_path / "club.skilldesk")
    with no_room_beyond(20_000):
        results = (
            run("backup", path),
            run("add", tmp_path / "new.skilldesk", "A beat B 3&2", "--event", "Cup"),
        )
    assert all("disk is full" in result.stderr for result in results)
    assert list(tmp_path.iterdir()) == [path]
    assert len(list(skilldesk.backups(path)[0].path.parent.iterdir())) == 2


@moves_an_open_file
@pytest.mark.parametrize("fate", ["moved", "deleted", "replaced"])
def test_a_file_that_goes_while_open_takes_no_write_and_can_still_be_copied(tmp_path, fate):
    path, other = club(tmp_path / "club.skilldesk"), club(tmp_path / "other.skilldesk", 7)
    with skilldesk.open(path) as archive:
        archive.save_matches([win("Ann", "Bob")])
        {"moved": lambda: path.rename(other), "deleted": path.unlink, "replaced": lambda: other.rename(path)}[
            fate
        ]()
        with pytest.raises(errors.MovedArchiveError):
            archive.save_matches([win("Cy", "Bob")])
        assert count(archive.backup(tmp_path / "copy.skilldesk")) == 4
    assert skilldesk.backups(path)[0].matches == 4
    assert count(path) == 7 if fate == "replaced" else not path.exists()


@moves_an_open_file
def test_a_file_that_is_put_back_carries_on(archive, tmp_path):
    away = archive.path.rename(tmp_path / "away")
    with pytest.raises(errors.MovedArchiveError):
        archive.poll()
    away.rename(archive.path)
    archive.poll()
    assert archive.trouble is None
    assert archive.save_matches([win("Ann", "Bob")]) == [1]


def test_an_older_copy_written_over_the_open_file_is_noticed(archive, tmp_path):
    archive.save_matches([win("Ann", "Bob")])
    older = archive.backup(tmp_path / "older.skilldesk")
    archive.save_matches([win("Cy", "Bob")])
    shutil.copyfile(older, archive.path)
    with pytest.raises(errors.OverwrittenArchiveError):
        archive.save_matches([win("Di", "Bob")])
    assert archive.path.read_bytes() == older.read_bytes()


@pytest.mark.parametrize("saved_before", [False, True])
def test_an_archive_emptied_while_open_says_so(tmp_path, saved_before):
    path = club(tmp_path / "club.skilldesk")
    for use in (lambda: archive.save_matches([win("Cy", "Bob")]), lambda: archive.players()):
        with skilldesk.open(copy := Path(shutil.copy(path, tmp_path / "copy.skilldesk"))) as archive:
            if saved_before:
                archive.save_matches([win("Ann", "Bob")])
            os.truncate(copy, 0)
            with pytest.raises(errors.OverwrittenArchiveError, match="restore a backup"):
                use()
            assert isinstance(archive.trouble, errors.OverwrittenArchiveError)
        assert copy.read_bytes() == b""


@pytest.mark.parametrize("undone", [False, True])
def test_undo_and_redo_leave_another_programs_edit_alone(archive, undone):
    archive.save_matches([win("Ann", "Bob")])
    archive.change_matches([1], date="2020-01-01")
    if undone:
        archive.undo()
    with skilldesk.open(archive.path) as other:
        other.change_matches([1], notes="Theirs")
    before = contents(archive)
    with pytest.raises(errors.InputError, match="another window or command"):
        (archive.redo if undone else archive.undo)()
    assert contents(archive) == before


def test_each_save_is_flushed_to_the_disk(archive):
    """No test can cut the power, so ask the connection that saves. 3 is EXTRA."""
    with archive.database.write("Look") as session:
        ask = session.connection().exec_driver_sql
        found = [ask(f"PRAGMA {name}").scalar() for name in ("synchronous", "fullfsync", "journal_mode")]
    assert found == [3, 1, "delete"]


def test_text_is_read_to_the_end_of_a_long_table(tmp_path, monkeypatch):
    monkeypatch.setattr(soundness, "ROWS_PER_READ", 3)
    path = club(tmp_path / "club.skilldesk", 9)
    for match_id in range(1, 10):
        copy = shutil.copy(path, tmp_path / "copy.skilldesk")
        sql(copy, UNDECODABLE.format("matches", "notes") + f" WHERE id = {match_id}")
        with pytest.raises(errors.DamagedArchiveError):
            skilldesk.open(copy)


def test_the_rows_of_one_import_are_checked_in_parts(archive):
    """All of their text together can be more than SQLite allows in one value."""
    archive.import_file(RYDER_CUP)
    with pytest.MonkeyPatch.context() as patch, reading(archive.path) as connection:
        patch.setattr(soundness, "ROWS_PER_READ", 3)
        (size,) = connection.execute("SELECT sum(length(cells)) FROM source_rows").fetchone()
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, size - 1)
        soundness.require_sound(connection, archive.path)


def test_an_archive_that_passes_the_check_after_a_flipped_bit_also_exports(tmp_path):
    outcomes = flips.run(tmp_path, 25, seed=1)
    assert outcomes.keys() <= set(flips.ACCEPTABLE)
    assert outcomes["intact"] and outcomes["refused"]


def test_an_upgrade_by_a_newer_program_stops_this_ones_writes(archive):
    HARMS["newer"][0](archive.path)
    with pytest.raises(errors.NewerArchiveError):
        archive.save_matches([win("Ann", "Bob")])


def test_another_programs_lock_is_explained_and_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.01)
    path = club(tmp_path / "club.skilldesk")
    with skilldesk.open(path) as archive, closing(sqlite3.connect(path, isolation_level=None)) as other:
        for lock in ("BEGIN IMMEDIATE", "BEGIN; SELECT * FROM matches"):
            other.executescript(lock)
            with pytest.raises(errors.BusyArchiveError):
                archive.save_matches([win("Ann", "Bob")])
            other.rollback()
        assert archive.save_matches([win("Ann", "Bob")]) == [4]


@pytest.mark.parametrize("name", ["two words", "100%20 a%", "what?mode=ro#x", "Клуб 東京", "[a]*'b'"])
def test_odd_paths_work(tmp_path, run, monkeypatch, name):
    if WINDOWS:  # It allows neither sign in a name.
        name = name.replace("?", "&").replace("*", "$")
    monkeypatch.setenv("SKILLDESK_HOME", str(tmp_path / f"home {name}"))
    (tmp_path / name).mkdir()
    path = tmp_path / name / f"{name}.skilldesk"
    assert run("add", path, "Ann beat Bob 3&2", "--event", "Cup").exit_code == 0
    assert run("check", path).exit_code == run("backup", path).exit_code == 0
    assert list(path.parent.iterdir()) == [path]
    assert count(skilldesk.restore(skilldesk.backups(path)[0], path.with_stem(f"{name} 2"))) == 1


def test_two_processes_write_at_once_and_each_sees_all(archive):
    script = (
        "import sys, skilldesk\n"
        "with skilldesk.open(sys.argv[1]) as archive:\n"
        "    print(flush=True)\n"
        "    for at in range(40): archive.add(f'\"Far {at}\" beat Bob', event='Club night', sport='other')\n"
        "    input(); print(len(archive.matches()))"
    )
    command = [sys.executable, "-c", script, archive.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for at in range(40):
            archive.save_matches([win(f"Near {at}", "Bob")])
            archive.snapshot()
        assert int(other.communicate(b"\n")[0]) == 80
    assert (len(archive.matches()), len(archive.players())) == (80, 81)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the harness forks")
def test_small_limits_hold_under_the_caps():
    command = [sys.executable, "-m", "tests.safety.limits", "players present", "kernel order"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout.count("refused")) == (0, 2), result.stdout + result.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the harness forks")
def test_a_killed_writer_loses_nothing_that_it_acknowledged():
    command = [sys.executable, "-m", "tests.safety.kills", "40"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.stdout.count("nothing lost") == 5, result.stderr
