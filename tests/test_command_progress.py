"""A command that is kept waiting shows how far it has got, and Ctrl+C ends it."""

from contextlib import nullcontext

import pytest


@pytest.mark.parametrize("command", ["players", "events", "standings"])
def test_loading_an_archive_shows_progress_and_can_be_interrupted(archive, run, monkeypatch, command):
    def interrupt(_share):
        raise KeyboardInterrupt

    archive.add("Ann beat Bob", event="Night")
    assert "Night" in run("events", archive.path).stdout
    monkeypatch.setattr("skilldesk.cli.source.progress", lambda _label: nullcontext(interrupt))
    stopped = run(command, archive.path)
    assert (stopped.exit_code, stopped.stdout, stopped.stderr.strip()) == (1, "", "Aborted!")
