"""Code must not depend on labels: with every one reworded, only the labels may change."""

import json
import re
import subprocess
import sys

import pytest

from skilldesk.presentation import wording
from tests.support import SOURCE

# In its own process, since many columns are made when their module is imported.
_PRODUCE = """
import json, sys
from click.testing import CliRunner
from skilldesk.presentation.columns import Column

if sys.argv[1] == "reworded":
    checked = Column.__post_init__

    def reword(column):
        checked(column)
        if not column.title.startswith("⟦"):
            object.__setattr__(column, "title", f"⟦{column.title}⟧")

    Column.__post_init__ = reword

import skilldesk
from skilldesk.cli import commands

made = {}
for command in ("players", "events", "standings", "player --player Ann"):
    name, *options = command.split()
    result = CliRunner().invoke(commands, [name, sys.argv[2], *options, "--format", "json"])
    made[command] = json.loads(result.stdout)
with skilldesk.open(sys.argv[2]) as archive:
    for kind in ("leaderboard", "standings", "crosstable", "results", "player"):
        options = {"player": {"player": "Ann"}, "leaderboard": {"moved_since": "2024-05-02"}}.get(kind, {})
        report = archive.report(kind, **options)
        made[kind + " report"] = report.html() + report.text()
print(json.dumps(made))
"""


def test_json_and_reports_survive_rewording_every_column(archive):
    details = {"event": "Club", "sport": "foosball"}
    archive.add("Ann v Bob 10-7", "Ann/Bob v Cy/Di 10-2", "Cy v Di 10-9", date="2024-05-01", **details)
    archive.add("Di v Ann 10-1", "Di v Bob 10-4", "Di v Ann 10-3", date="2024-05-08", **details)
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", _PRODUCE, how, archive.path], stdout=subprocess.PIPE, text=True
        )
        for how in ("usual", "reworded")
    ]
    usual, reworded = (json.loads(run.communicate(timeout=120)[0]) for run in runs)
    for name, made in reworded.items():
        if name.endswith("report"):
            assert "⟦" in made
            # Longer titles widen the columns of a report's text.
            assert re.sub("[⟦⟧]", "", made).split() == usual[name].split(), name
        else:
            assert made == usual[name], name


def _modules_with(pattern):
    found = (path for path in SOURCE.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {path.relative_to(SOURCE).as_posix() for path in found}


def test_no_code_compares_a_title():
    assert _modules_with(r"\.title (==|!=|in|not in) ") == set()


def test_only_the_wording_module_and_the_parsers_spell_the_verbs():
    verbs = (wording.LOST_TO, wording.DREW_WITH, wording.HALVED_WITH, "had a bye", wording.BOTH_LOST)
    spelling = _modules_with(f'"({"|".join(verbs)})"')
    parsers = ("entry/", "importing/layouts/", "importing/glossary.py")
    assert {name for name in spelling if not name.startswith(parsers)} == {"presentation/wording.py"}


@pytest.mark.parametrize(
    ("places", "sport", "words"),
    [
        ((1, 2), "", "beat"),
        ((2, 1), "", "lost to"),
        ((1, 1), "chess", "drew with"),
        ((1, 1), "golf", "halved with"),
        ((2, 2), "chess", "both lost"),
        ((None, None), "golf", "v"),
    ],
)
def test_the_verb_follows_the_places(places, sport, words):
    assert wording.verb(*places, sport) == words
