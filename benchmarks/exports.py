"""Exporting 200,000 doubles, beside one bare SELECT into csv.writer and beside bare XlsxWriter."""

import csv
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

import skilldesk
from benchmarks import archives
from benchmarks.harness import Row, duration, in_turns, timed, within
from skilldesk.domain.memory import uncollected
from skilldesk.formats.sheet import trimmed

SIDE = """(SELECT group_concat(name, ' / ') FROM appearances JOIN players ON players.id = player_id
    WHERE match_id = m.id AND side = {})"""
SELECT = f"""
    SELECT date, events.name, rounds.name, {SIDE.format(1)}, {SIDE.format(2)}, one.score, two.score
    FROM matches AS m JOIN events ON events.id = m.event_id LEFT JOIN rounds ON rounds.id = round_id
    JOIN sides AS one ON one.match_id = m.id AND one.number = 1
    JOIN sides AS two ON two.match_id = m.id AND two.number = 2 ORDER BY m.id"""


def export(path, out):
    """From opening the archive, so loading its matches counts."""
    with skilldesk.open(path, read_only=True) as archive:
        archive.export(out, replace=True)


def bare_csv(path, out):
    """Seven columns, where the export has 28."""
    with closing(sqlite3.connect(path)) as connection, out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(connection.execute(SELECT))


def bare_xlsx(rows, out):
    """The export's own cells, ready made, through the library's quickest calls."""
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            for at, cell in row:
                (sheet.write_string if isinstance(cell, str) else sheet.write_number)(line, at, cell)


def _filled_cells(file):
    def cell(text):
        return float(text) if text.lstrip("-").replace(".", "").isdecimal() else trimmed(text)

    with file.open(encoding="utf-8-sig", newline="") as lines:
        return [[(at, cell(text)) for at, text in enumerate(row) if text] for row in csv.reader(lines)]


def run():
    path = archives.simulated(200_000, side_size=2)
    with TemporaryDirectory() as scratch:
        ours, bare = Path(scratch) / "ours", Path(scratch) / "bare"
        times = in_turns(
            partial(export, path, ours.with_suffix(".csv")), partial(bare_csv, path, bare), repeats=5
        )
        yield within("Export 200,000 doubles as CSV", *times, "a bare SELECT into csv.writer", 3)
        seconds, _ = timed(partial(export, path, ours.with_suffix(".json")), 1)
        yield Row("The same as a complete copy", duration(seconds))
        seconds, _ = timed(partial(export, path, ours.with_suffix(".xlsx")), 1)
        rows = _filled_cells(ours.with_suffix(".csv"))
        with uncollected():
            yield within(
                "The same as xlsx",
                seconds,
                timed(partial(bare_xlsx, rows, bare), 1)[0],
                "bare XlsxWriter",
                1.5,
            )
