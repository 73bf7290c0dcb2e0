"""The one rule for every file that SkillDesk writes."""

import shutil
from pathlib import Path

import pytest

import skilldesk
from skilldesk.domain.errors import ExistingFileError, InputError
from skilldesk.domain.files import data_folder, replacing, write_file
from tests.safety.files import club, count
from tests.support import makes_links, win

SOURCE = "Winner,Loser,Table\nAnn,Bob,by the window\n"


@pytest.fixture
def path(tmp_path):
    return club(tmp_path / "club.skilldesk")


def test_an_export_leaves_its_source_alone_unless_told(tmp_path, run):
    source, path = tmp_path / "club.csv", tmp_path / "club.skilldesk"
    source.write_text(SOURCE)
    run("import", path, source)
    refused = run("export", path, source)
    assert (refused.exit_code, source.read_text()) == (1, SOURCE)
    assert "--replace" in refused.stderr
    assert run("export", path, source, "--replace").exit_code == 0
    assert source.read_text() != SOURCE


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
def test_a_weekly_export_goes_on_until_someone_changes_the_file(path, suffix):
    out = path.with_suffix(f".{suffix}")
    out.touch()
    with skilldesk.open(path) as archive:
        for week in range(3):
            archive.save_matches([win("Ann", "Bob")])
            assert archive.export(out) == 4 + week
        out.write_bytes(edited := out.read_bytes()[:-1] + b"!")
        with pytest.raises(ExistingFileError):
            archive.export(out)
        assert out.read_bytes() == edited
        archive.export(out, replace=True)
        archive.export(out)


def test_an_archive_is_never_replaced_whatever_its_name(path, tmp_path, run):
    disguised = shutil.copy(path, tmp_path / "old.json")
    assert run("export", path, disguised, "--replace").exit_code == 1
    assert count(disguised) == 3


@makes_links
def test_an_archive_is_never_replaced_through_a_link(path, tmp_path, run):
    (link := tmp_path / "link.csv").symlink_to(path)
    assert run("export", path, link, "--replace").exit_code == 1
    assert count(link) == 3
    path.write_bytes(b"an archive whose start is damaged")
    with pytest.raises(InputError, match="is an archive"):
        write_file(link, b"text", replace=True)


@makes_links
def test_permissions_and_links_are_kept(tmp_path):
    (private := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(private)
    with replacing(link) as draft:
        assert (draft.parent, draft.stat().st_mode & 0o777) == (tmp_path, 0o600)
        draft.write_text("new")
    assert (link.is_symlink(), private.read_text(), private.stat().st_mode & 0o777) == (True, "new", 0o600)
    private.chmod(0o400)
    with pytest.raises(InputError, match="read-only"):
        write_file(link, b"newer", replace=True)


def test_a_read_only_file_is_kept(tmp_path):
    (out := tmp_path / "table.csv").touch(0o400)
    with pytest.raises(InputError, match="read-only"):
        write_file(out, b"new", replace=True)


def test_a_file_saved_while_the_draft_is_written_is_kept(tmp_path):
    out = tmp_path / "table.csv"
    with pytest.raises(ExistingFileError), replacing(out):
        out.write_text("mine")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(out, "mine")]


def test_only_what_changed_is_rewritten_even_after_a_move(tmp_path):
    (site := tmp_path / "site").mkdir()
    assert all(write_file(site / name, b"same") for name in "abc")
    site = site.rename(tmp_path / "moved")
    before = (site / "a").stat()
    assert not write_file(site / "a", b"same")
    assert (site / "a").stat().st_ino == before.st_ino
    assert all(write_file(site / name, b"new") for name in "abc")


def test_a_file_that_excel_holds_open_is_explained(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Access is denied")

    write_file(out := tmp_path / "table.xlsx", b"old")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="open in another program"):
        patch.setattr(Path, "replace", deny)
        write_file(out, b"new")
    assert list(tmp_path.iterdir()) == [out]
    assert write_file(out, b"new")


def test_a_damaged_list_of_written_files_costs_one_replace(tmp_path):
    write_file(out := tmp_path / "table.csv", b"one")
    (data_folder() / "written files.sqlite").write_bytes(b"\xa5" * 5000)
    with pytest.raises(ExistingFileError):
        write_file(out, b"two")
    assert write_file(out, b"two", replace=True)
    assert write_file(out, b"three")
