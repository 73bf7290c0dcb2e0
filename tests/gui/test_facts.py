"""Accepted findings, named periods and the last report live in the archive."""

import json
import shutil
from dataclasses import asdict

import pytest

import skilldesk
from skilldesk import Period
from skilldesk.archive import safety
from skilldesk.gui import settings
from skilldesk.publishing.request import ReportRequest
from tests.gui.test_reports import asked, keys  # noqa: F401
from tests.support import RYDER_CUP

PERIODS = [Period("Pairs", None, "2016-10-01"), Period("Singles", "2016-10-02", None)]


def add_slips(archive):
    archive.add("2090-05-01 Chris Wood beat Rory McIlroy 7&6", event="Ryder Cup 2016", accept=True)
    archive.add("2016-10-09 Chris Wood beat Justin Rose 9&2", event="Ryder Cup 2016", accept=True)


@pytest.mark.parametrize("how", ["moved", "restored"])
def test_facts_go_with_the_file(archive, tmp_path, run, how):
    archive.import_file(RYDER_CUP)
    add_slips(archive)
    score, future = archive.check().findings
    archive.accept_findings(score)
    archive.save_periods(PERIODS)
    path = tmp_path / "elsewhere.skilldesk"
    if how == "restored":
        safety.restore(archive.backup(), path)
    else:
        archive.close()
        archive.path.rename(path)
    with skilldesk.open(path) as again:
        assert again.check().findings == (future,)
        assert [one.accepted for one in again.check(accepted=True).findings] == [True, False]
        assert [one.name for one in again.distribution("period", paper_only=True).groups] == [
            "Pairs",
            "Singles",
        ]
    assert json.loads(run("check", path, "--format", "json").stdout)["accepted"] == 1
    assert "Singles" in run("distribution", path, "--by", "period", "--paper-only").stdout


@pytest.mark.usefixtures("keys", "asked")
class TestRepeating:
    @pytest.fixture(autouse=True)
    def _fixtures(self, request):
        self.keys, self.asked = map(request.getfixturevalue, ("keys", "asked"))

    @pytest.mark.parametrize(("carry", "questions"), [(shutil.move, 1), (shutil.copy, 2)])
    def test_a_moved_archive_keeps_its_file_and_a_copy_asks(
        self, window, archive, tmp_path, carry, questions
    ):
        self.keys("Ctrl+R", "Return")
        window.close_archive()
        carry(archive.path, path := tmp_path / "elsewhere.skilldesk")
        window.open_path(path)
        assert self.keys("Ctrl+Shift+R") is None
        assert len(self.asked) == questions

    def test_another_archive_cannot_name_the_file(self, window, archive):
        self.keys("Ctrl+R", "Return")
        mine = self.asked[0].read_bytes()
        theirs = asdict(ReportRequest(title="Theirs"))
        archive.remember("report", {"request": theirs, "outlet": "html", "path": str(self.asked[0])})
        self.keys("Ctrl+Shift+R")
        assert self.asked[0].read_bytes() == mine
        assert "Theirs" in self.asked[1].read_text("utf-8")

    @pytest.mark.parametrize(
        "value", [5, {"request": {"kind": "x"}, "outlet": "html"}, {"request": {}, "outlet": "x"}]
    )
    def test_a_last_report_that_makes_no_sense_opens_the_dialog(self, archive, value):
        archive.remember("report", value)
        assert self.keys("Ctrl+Shift+R").windowTitle() == "Publish a report"

    def test_the_values_of_the_first_release_are_taken_over_once(self, window, archive, tmp_path):
        add_slips(archive)
        sentences = [one.problem for one in archive.check().findings]
        assert len(sentences) == 2
        window.close_archive()
        page = tmp_path / "table.html"
        report = {
            "request": asdict(ReportRequest(title="Week 1")),
            "outlet": "html",
            "path": str(page),
            "digest": "",
        }
        old = {"accepted findings": sentences, "periods": [["Pairs", None, "2016-10-01"]], "report": report}
        settings.remember("archives", {str(archive.path): old})
        window.open_path(archive.path)
        assert window.workspace.archive.check().findings == ()
        assert window.workspace.archive.periods() == PERIODS[:1]
        self.keys("Ctrl+Shift+R")
        assert "Week 1" in page.read_text("utf-8")
        window.workspace.archive.save_periods([])
        window.open_path(archive.path)
        assert window.workspace.archive.periods() == []
