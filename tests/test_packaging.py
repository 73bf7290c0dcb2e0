import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT, RYDER_CUP

SHIPPED = {
    "skilldesk": "skilldesk",
    "migrations": "skilldesk/migrations",
    "resources": "skilldesk/resources",
    "docs": "skilldesk/manual",
}


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True, **options)


@pytest.mark.skipif(not (ROOT / "skilldesk").exists(), reason="Wine tests an installed copy, with no source")
def test_the_wheel_holds_every_file(tmp_path):
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    expected = {
        f"{package}/{path.relative_to(tmp_path / folder).as_posix()}"
        for folder, package in SHIPPED.items()
        for path in (tmp_path / folder).rglob("*")
        if path.is_file()
    }
    python("-c", "from setuptools import build_meta; build_meta.build_wheel('dist')", cwd=tmp_path)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()


def imported_by(*arguments):
    report = python("-X", "importtime", "-m", "skilldesk", *map(str, arguments)).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_commands_import_no_qt_and_an_open_archive_no_alembic(archive):
    archive.import_file(RYDER_CUP)
    assert not imported_by("rate", archive.path) & {"PySide6", "pyqtgraph", "alembic"}
    assert not imported_by("--help") & {"PySide6", "pyqtgraph"}


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="desktop entries are for Linux")
def test_the_desktop_entry_is_added_and_removed(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    entry = tmp_path / "applications" / "skilldesk.desktop"
    assert run("desktop").exit_code == 0
    assert f'Exec="{sys.executable}" -P -m skilldesk open %f' in entry.read_text()
    assert "*.skilldesk" in (tmp_path / "mime" / "packages" / "skilldesk.xml").read_text()
    run("desktop", "--remove")
    assert not entry.exists()


def test_the_bundles_notices_name_every_library_with_its_licence():
    from scripts.licences import libraries, notice

    found = {library.name.lower(): notice(library) for library in libraries()}
    assert {"numpy", "gacrux", "networkx", "shiboken6"} <= found.keys()
    assert "pytest" not in found
    assert all(text.count("\n") > 1 for text in found.values())


def test_the_notices_hold_qts_licences_in_full_and_those_of_what_else_was_gathered():
    from scripts.licences import notices

    text = notices(["_pytest.main"])
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "17. Interpretation of Sections 15 and 16." in text
    assert f"\npytest {pytest.__version__}\n" in text


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="only Debian's packages can be asked for notices")
def test_a_system_library_brings_its_notice_and_the_licence_that_it_refers_to():
    from scripts.licences import system_notices

    own, *shared = system_notices([str(next(Path("/usr/lib").glob("*/libglib-2.0.so.0")))])
    assert own.startswith("libglib2.0-0")
    assert any("GNU LESSER GENERAL PUBLIC LICENSE" in text for text in shared)
