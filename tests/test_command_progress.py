"""A command that is kept waiting shows how far it has got, and Ctrl+C ends it."""

import io
import re
import signal
import sys
import time
from contextlib import nullcontext, suppress
from itertools import count
from types import SimpleNamespace

import pytest

from skilldesk.archive import Archive
from skilldesk.cli import commands, status
from skilldesk.domain.errors import CancelledError
from skilldesk.domain.progress import watching
from skilldesk.store.backup import shelf
from skilldesk.store.file import connection
from tests.support import contents


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def wait_for(self, pattern):
        deadline = time.monotonic() + 20
        while not re.search(pattern, self.getvalue()):
            assert time.monotonic() < deadline, self.getvalue()
            time.sleep(0.002)

    @property
    def screen(self):
        lines = []
        for line in self.getvalue().split("\n"):
            shown = ""
            for part in line.split("\r"):
                shown = part + shown[len(part) :]
            lines.append(shown.rstrip())
        return lines

    def run(self, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "stdout", self)
            patch.setattr(sys, "stderr", self)
            commands(list(map(str, arguments)), standalone_mode=False)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(status, "SILENT_SECONDS", 0)
    monkeypatch.setattr(status, "_BEAT_SECONDS", 0.002)
    return Terminal()


@pytest.fixture
def night(archive):
    archive.add("Ann beat Bob", "Cy beat Di", "Ann beat Di", event="Night", round="One")
    return archive


@pytest.mark.parametrize("command", ["players", "events", "standings"])
def test_loading_an_archive_shows_progress_and_can_be_interrupted(archive, run, monkeypatch, command):
    def interrupt(_share):
        raise KeyboardInterrupt

    archive.add("Ann beat Bob", event="Night")
    assert "Night" in run("events", archive.path).stdout
    monkeypatch.setattr("skilldesk.cli.source.progress", lambda _label: nullcontext(interrupt))
    stopped = run(command, archive.path)
    assert (stopped.exit_code, stopped.stdout, stopped.stderr.strip()) == (1, "", "Aborted!")


def test_work_without_a_tick_is_seen_to_go_on_and_leaves_the_screen_clean(night, terminal, monkeypatch):
    monkeypatch.setattr(Archive, "delete_round", lambda *_: terminal.wait_for(r"Working \(\d+ s\)"))
    terminal.run("round", night.path, "Night", "One", "--delete")
    assert terminal.screen == ["Nothing needed changing.", ""]


def test_a_share_is_shown_under_the_name_of_its_work(night, terminal, monkeypatch):
    def merge(*_, tick, **_options):
        tick(0.42)
        terminal.wait_for("Merging 42%")

    monkeypatch.setattr(Archive, "merge_players", merge)
    terminal.run("merge", night.path, "Cy", "Bob")
    assert terminal.screen == ["Nothing needed changing.", ""]


def test_matches_are_printed_a_page_at_a_time(night, run, monkeypatch):
    whole = {form: run("matches", night.path, "--format", form).stdout for form in ("csv", "json", "table")}
    monkeypatch.setattr("skilldesk.cli.browsing.MATCHES_PER_PAGE", 2)
    paged = {form: run("matches", night.path, "--format", form).stdout for form in whole}
    head, *rows = map(str.split, whole.pop("table").splitlines())
    assert list(map(str.split, paged.pop("table").splitlines())) == [head, *rows[:2], [], head, rows[2]]
    assert paged == whole


def test_nothing_is_drawn_over_a_user_who_is_typing(night, terminal, monkeypatch):
    def typed(_most):
        before = terminal.getvalue()
        time.sleep(0.05)
        assert (terminal.getvalue(), terminal.screen) == (before, [""])
        return "Bob beat Cy"

    monkeypatch.setattr("click.open_file", lambda *_, **__: SimpleNamespace(read=typed))
    terminal.run("add", night.path, "-", "--event", "Night")
    assert terminal.screen[0].startswith("Added 1 match")


def test_stopping_the_closing_backup_does_not_hide_that_a_result_was_saved(night, run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shelf, "latest", lambda _folder: signal.raise_signal(signal.SIGINT))
        done = run("add", night.path, "Bob beat Cy", "--event", "Night")
    assert (done.exit_code, done.stdout[:13], night.match_count()) == (0, "Added 1 match", 4)


@pytest.mark.parametrize(
    "write",
    [
        lambda archive: archive.delete_round("Night", "One"),
        lambda archive: archive.merge_players("Cy", "Bob"),
        lambda archive: archive.reread_results() + archive.add("Bob beat Cy", event="Night").added,
    ],
)
def test_a_write_that_is_stopped_in_any_statement_leaves_no_trace(night, write, monkeypatch):
    def watcher():
        if next(asked) >= patience:
            raise CancelledError

    monkeypatch.setattr(connection, "_STEPS_PER_TICK", 10)
    before = contents(night), night.undo_label
    for power in count():
        asked, patience = count(), round(1.6**power)
        with suppress(CancelledError), watching(watcher):
            write(night)
            break
        assert (contents(night), night.undo_label) == before
    assert patience > 10
    night.undo()
    assert (contents(night), night.undo_label) == before
