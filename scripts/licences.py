"""The licence notices of Python and of every library that a bundle carries. Run it to print them."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_ROOT = Path(__file__).parents[1]
_QT = (
    "Qt and PySide6, copyright The Qt Company Ltd and other contributors, are used under the GNU Lesser\n"
    "General Public License, version 3, which follows with the General Public License that it amends.\n"
    "They are separate files, which you may replace with builds of your own. Their source is at\n"
    "https://code.qt.io, and the notices of others' code inside Qt are at\n"
    "https://doc.qt.io/qt-6/licenses-used-in-qt.html."
)
# Qt's packages carry no licence texts.
_TEXTS = {
    "Qt and PySide6: LGPL 3": "scripts/licence-texts/LGPL-3.0.txt",
    "Qt and PySide6: GPL 3": "scripts/licence-texts/GPL-3.0.txt",
    "ICU, which comes with Qt on Linux": "scripts/licence-texts/ICU.txt",
    "Lucide icons": "resources/icons/LICENSE.txt",
}


def libraries(others: Iterable[str] = ()) -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting = [*others, *(metadata.requires("skilldesk") or ())]
    while waiting:
        needed = Requirement(waiting.pop())
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            library = metadata.distribution(needed.name)
            if found.setdefault(library.name.lower(), library) is library:
                waiting += library.requires or ()
    return [found[name] for name in sorted(found)]


def notice(library: metadata.Distribution) -> str:
    facts = library.metadata
    files = [
        one
        for one in library.files or ()
        if ".dist-info/" in one.as_posix() and _NOTICE.search(one.as_posix())
    ]
    named = facts.get("License-Expression") or "; ".join(
        one for one in facts.get_all("Classifier") or () if "License" in one
    )
    texts = [one.read_binary().decode(errors="replace") for one in files] or [facts.get("License") or ""]
    return "\n\n".join(filter(None, [f"{library.name} {library.version}", named, *texts]))


def system_notices(binaries: Iterable[str]) -> list[str]:
    """Those of the Debian packages that hold these files, and then the shared texts that they refer to."""
    # dpkg may know a library by its place in /lib, which is a link to /usr/lib.
    places = [
        f"*{place.removeprefix('/usr')}" for place in binaries if place.startswith(("/usr/lib", "/lib"))
    ]
    if not places or not shutil.which("dpkg-query"):
        return []
    owners = subprocess.run(["dpkg-query", "--search", *places], capture_output=True, text=True).stdout
    files = {
        name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"(?m)^([^:\s]+):", owners)
    }
    texts = [f"{name}\n\n{file.read_text('utf-8')}" for name, file in sorted(files.items())]
    shared = map(Path, sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "".join(texts)))))
    return texts + [f"{file}\n\n{file.read_text('utf-8')}" for file in shared if file.is_file()]


def notices(modules: Iterable[str] = (), binaries: Iterable[str] = ()) -> str:
    """`modules` and `binaries` are what PyInstaller gathered, which is more than SkillDesk asks for."""
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    python = [one.read_text("utf-8") for home in homes for one in Path(home).glob("LICENSE*.txt")]
    owners = metadata.packages_distributions()
    gathered = {owner for module in modules for owner in owners.get(module.partition(".")[0], ())}
    parts = [
        _QT,
        *(f"{name}\n\n{(_ROOT / file).read_text('utf-8')}" for name, file in _TEXTS.items()),
        "\n\n".join([f"Python {sys.version.split()[0]}", *python[:1]]),
        *map(notice, libraries(gathered - {"skilldesk"})),
        *system_notices(binaries),
    ]
    return f"\n\n{'=' * 78}\n\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(notices().encode())
