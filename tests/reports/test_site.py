"""The site, crawled as a browser would."""

import json
import os
import posixpath
from html.parser import HTMLParser

import pytest

from skilldesk import Event, Player, SkillDeskError
from skilldesk.domain.errors import CancelledError
from tests.support import shared

ODD_NAMES = ["<img src=x onerror=alert(1)>", "../../outside", "</script>&amp;", "CON"]
PNG = b"\x89PNG\r\n\x1a\n"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.addresses, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        assert not any(name.startswith("on") for name, _ in attributes)
        self.addresses += [
            value for name, value in attributes if name in ("href", "src") and value != "data:,"
        ]

    def handle_data(self, data):
        self.texts.append(data)


def crawl(folder):
    """The text of every page that can be reached from the home page. Every address must be a file inside."""
    pages, waiting, seen = {}, ["index.html"], {"index.html"}
    while waiting:
        address = waiting.pop()
        assert not address.startswith(("..", "/"))
        assert ":" not in address
        content = (folder / address).read_bytes()
        if address.endswith(".html"):
            page = Page(content.decode())
            pages[address] = "\n".join(page.texts)
            linked = {
                posixpath.normpath(posixpath.join(posixpath.dirname(address), one)) for one in page.addresses
            }
            waiting += linked - seen
            seen |= linked
    assert {path.relative_to(folder).as_posix() for path in folder.rglob("*.html")} == pages.keys()
    for name in ("site.css", "site.js"):
        assert not any(
            word in (folder / name).read_text("utf-8") for word in ("url(", "@import", "http", "fetch(")
        )
    return pages


def indexed(folder):
    return dict(json.loads((folder / "names.js").read_text().partition("=")[2].rstrip(";\n")))


@pytest.fixture
def club(archive):
    one, two, three, four = (f"“{name}”" for name in ODD_NAMES)
    lines = (
        "# Semi-final",
        f"{one} beat {two} 2-0",
        f"{three} beat {four} 1-0",
        "# Final",
        f"{one} beat {three} 3-1",
    )
    archive.add(*lines, event="<b>Cup</b>", sport="football", date="2024-05-01")
    archive.add("Ann beat Bob 1-0", "Ann v Cy", event="Board night", sport="chess", date="2024-06-01")
    archive.save_player(
        Player(5, "Ann", notes="secret note", details={"Phone": "secret number", "Town": "Ely"})
    )
    archive.save_event(Event(2, "Board night", "chess", notes="secret note", details={"Key": "secret place"}))
    archive.change_matches([1], notes="secret note")
    archive.set_details({"Referee": "secret name", "Pitch": "Far field"}, matches=[1])
    for name in ("Town", "Pitch"):
        archive.change_detail(name, public=True)
    return archive


def test_every_link_works_names_stay_text_and_private_things_stay_private(club, tmp_path):
    (tmp_path / "badge.png").write_bytes(PNG)
    folder = tmp_path / "web" / "site"
    club.site(folder, name="<i>Our club", logo=tmp_path / "badge.png")
    pages = crawl(folder)
    assert all("<i>Our club" in text for text in pages.values())
    assert all(name in pages[indexed(folder)[name]] for name in [*ODD_NAMES, "<b>Cup</b>", "Cy"])
    assert not any(b"secret" in path.read_bytes() for path in folder.rglob("*.*"))
    assert "Town: Ely" in pages["players/5.html"]
    assert all(words in pages["events/1.html"] for words in ("Champion", "Semi-final", "Far field"))
    bracket = (folder / "events" / "1.html").read_text("utf-8").partition("<svg")[2].partition("</svg>")[0]
    assert all(f'<a href="../{indexed(folder)[name]}">' in bracket for name in ODD_NAMES)
    assert ODD_NAMES[0] in pages["honours.html"]
    assert "Chess leaderboard" in pages["ratings-2.html"]
    assert [path.name for path in folder.parent.iterdir()] == ["site"]


def test_a_refresh_rewrites_what_changed_and_touches_nothing_else(club, tmp_path):
    folder = tmp_path / "site"
    first = club.site(folder)
    (folder / "players" / "99.html").write_text("Mine")
    assert (first.written, club.site(folder).written) == (first.files, 0)
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*.*")}
    club.delete_matches([5])
    again = club.site(folder)
    changed = {
        path.relative_to(folder).as_posix()
        for path, time in before.items()
        if not path.exists() or path.stat().st_mtime_ns != time
    }
    assert {"players/7.html", "events/2.html"} <= changed
    assert not changed & {"players/1.html", "events/1.html", "players/99.html", "site.css"}
    assert (again.removed, (folder / "players/7.html").exists()) == (1, False)


def test_an_edited_page_stops_the_whole_refresh(club, tmp_path, run):
    folder = tmp_path / "site"
    club.site(folder)
    (folder / "index.html").write_text("Mine")
    club.rename_player("Bob", "Robert")
    refused = run("site", club.path, "--out", folder)
    assert (refused.exit_code, "--replace" in refused.stderr) == (1, True)
    assert "Robert" not in (folder / "players/6.html").read_text("utf-8")
    assert (
        json.loads(run("site", club.path, "--out", folder, "--replace", "--format", "json").stdout)["written"]
        > 1
    )


def test_a_logo_must_be_a_picture_and_a_site_needs_matches(archive, tmp_path):
    (tmp_path / "logo.png").write_text("<script>")
    with pytest.raises(SkillDeskError, match="must be a PNG"):
        archive.site(tmp_path / "site", logo=tmp_path / "logo.png")
    with pytest.raises(SkillDeskError, match="no matches"):
        archive.site(tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_cancelled_run_leaves_the_folder_as_it_was(club, tmp_path):
    def cancel(share):
        if share > 0.9:
            raise CancelledError

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    folder = tmp_path / "web" / "site"
    with pytest.raises(CancelledError):
        club.site(folder, tick=cancel)
    assert not folder.parent.exists()
    club.site(folder)
    before = contents()
    club.rename_player("Bob", "Robert")
    with pytest.raises(CancelledError):
        club.site(folder, tick=cancel)
    assert contents() == before
    killed, running = (folder / "players" / f".{digit * 16}.partial" for digit in "01")
    killed.touch()
    running.touch()
    os.utime(killed, (0, 0))
    club.site(folder)
    assert (killed.exists(), running.exists()) == (False, True)


def test_the_site_of_a_real_grand_slam(archive, tmp_path):
    header, *rows = shared("forecast/wta-2008-2019.csv").read_text("utf-8").splitlines()
    rows = [row for row in rows if "Wimbledon" in row and ("2015-" in row or "2016-" in row)]
    (file := tmp_path / "wta.csv").write_text("\n".join([header, *rows]), "utf-8")
    archive.import_file(file)
    archive.site(tmp_path / "site")
    pages = crawl(tmp_path / "site")
    assert len(pages) == len(archive.players()) + len(archive.events()) + 5
    assert not any("Surface" in text or "\nClay\n" in text for text in pages.values())
    assert "Serena Williams" in pages[indexed(tmp_path / "site")["Wimbledon 2016"]]
