"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from skilldesk.cli import COMMANDS
from tests.support import ROOT, RYDER_CUP, SOURCE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=name_of)
def test_examples_run_and_print_what_the_page_shows(page, run, tmp_path, monkeypatch):
    shutil.copy(RYDER_CUP, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, example in EXAMPLE.findall(text_of(page)):
        if kind == "python":
            exec(example, names)
            continue
        for session in re.split(r"^\$ ", example.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            command, *shown = session.splitlines()
            program, *arguments = shlex.split(command, comments=True)
            result = run(*arguments)
            assert program == "skilldesk"
            assert result.exit_code == 0 or shown, f"{command}\n{result.output}"
            printed = " ".join(result.output.split())
            for part in (part for line in shown for part in re.split(r"…|\.\.\.", line)):
                assert " ".join(part.split()) in printed, f"{command}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            assert anchor in anchors_of(linked), f"{target}#{anchor}"


def test_the_index_lists_every_page_and_the_manual_every_command():
    index, commands = text_of(ROOT / "docs" / "index.md"), text_of(ROOT / "docs/reference/command-line.md")
    links = [page.relative_to(ROOT / "docs").as_posix() for page in PAGES[1:]]
    assert [link for link in links if f"({link})" not in index] == ["index.md"]
    assert [name for name in COMMANDS if f"`{name}" not in commands] == []


def test_every_topic_that_the_window_opens_exists():
    source = "".join(text_of(path) for path in (SOURCE / "gui").rglob("*.py"))
    topics = set(re.findall(r'"((?:guide|reference)/[\w-]+)#?([\w-]*)"', source))
    assert ("guide/entry", "") in topics
    for name, anchor in topics:
        assert anchor in ["", *anchors_of(ROOT / "docs" / f"{name}.md")], name


def test_the_guide_is_short_and_needs_no_programming():
    guide = {page.name: text_of(page) for page in (ROOT / "docs" / "guide").glob("*.md")}
    assert sum(len(re.findall(r"\S*\w\S*", text)) for text in guide.values()) <= 7000
    programming = re.compile(r"```(console|python|sh|json)|`skilldesk |`--\w|\bJSON\b|\bPython\b")
    assert [name for name, text in guide.items() if programming.search(text)] == []
