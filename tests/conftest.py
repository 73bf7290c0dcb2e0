import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # There, Qt finds no fonts by itself when it is off the screen.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since every save waits for the disk."""
    return min((os.cpu_count() or 1) + 1, 8)


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep settings, logs and backups out of the real home folder."""
    monkeypatch.setenv("SKILLDESK_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    """Made once, since running the migrations takes longer than most tests."""
    from skilldesk.store import schema

    (path := tmp_path_factory.mktemp("empty") / "empty.skilldesk").touch()
    schema.lay_out(path, "head")
    return path


@pytest.fixture
def archive(tmp_path, empty_file):
    import skilldesk

    with skilldesk.open(shutil.copy(empty_file, tmp_path / "test.skilldesk")) as opened:
        yield opened


@pytest.fixture
def run():
    """Run a command as `run("rate", path)`; the result has `exit_code`, `stdout` and `stderr`."""
    from click.testing import CliRunner

    from skilldesk.cli import commands

    return lambda *arguments: CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
