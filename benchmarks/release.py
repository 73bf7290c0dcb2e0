"""Runs a job in the first release, or in this checkout, so that a benchmark can time both side by side."""

import inspect
import json
import os
import subprocess
import sys
import tarfile
from io import BytesIO
from tempfile import TemporaryDirectory
from textwrap import dedent

from benchmarks.harness import CACHE, ROOT

COMMIT = "281aed6"
_INSTALLED_AS = {"migrations": "migrations", "resources": "resources", "manual": "docs"}
"""Packages of `skilldesk` that the repository keeps in folders beside it."""


def unpacked():
    """The release's folder, taken from the repository's history the first time."""
    folder = CACHE / f"release-{COMMIT}"
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        packed = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        with TemporaryDirectory(dir=CACHE) as scratch, tarfile.open(fileobj=BytesIO(packed)) as files:
            draft = CACHE / scratch / "release"
            files.extractall(draft, filter="data")
            for package, source in _INSTALLED_AS.items():
                (draft / "skilldesk" / package).symlink_to(f"../{source}")
            subprocess.run([sys.executable, "-m", "compileall", "-q", draft], check=True)
            draft.rename(folder)
    return folder


def python(tree, *arguments):
    """What Python prints, in a new process where `skilldesk` and `benchmarks` are those of `tree`, which is
    `unpacked()` or `ROOT`. Both use this environment's libraries, and start with no settings."""
    with TemporaryDirectory() as home:
        environment = os.environ | {"PYTHONPATH": str(tree), "SKILLDESK_HOME": home}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=tree, env=environment, text=True)


def call(tree, job, *arguments):
    """The result of `job(*arguments)` in `tree`. Only the function's source is sent, so it must import what
    it needs itself. Arguments and result travel as JSON, and paths as text."""
    script = (
        f"import json, sys\n{dedent(inspect.getsource(job))}\n"
        f"print(json.dumps({job.__name__}(*json.loads(sys.argv[1]))))"
    )
    return json.loads(python(tree, "-c", script, json.dumps(arguments, default=str)).splitlines()[-1])


def side_by_side(job, *arguments):
    """The results of `call` in this checkout and in the release, in that order."""
    return call(ROOT, job, *arguments), call(unpacked(), job, *arguments)
