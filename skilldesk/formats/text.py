"""Tables in plain text: CSV, TSV, Markdown, aligned columns and pasted cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick
from skilldesk.formats.sheet import (
    MAX_CELLS,
    ROWS_PER_TICK,
    Content,
    Format,
    Row,
    Sheet,
    check_cells,
    check_shape,
    decoded,
    trimmed,
)

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "aligned": "  ", "space": " "}
"""By name. Where two fit equally well, the earlier is meant."""

_SAMPLE = 200
_REMEMBERED = 1_000_000
_END = "\uffff"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CELL = re.compile(r"\S+(?: \S+)*")
_RULER = re.compile(r" *[-=]{2,}(?: +[-=]+){2,}\s*")
_COMMENT = re.compile(r"^# .*\n| # .*")
_NICKNAMED = re.compile(r'^([^"]{1,80} )([^\W\d]+"[^"]*)"$')
"""What is left of a quoted cell whose own quotation marks were not doubled."""
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


class _Trimmed(dict[str, str]):
    """Each cell trimmed once, so that equal cells also share their memory."""

    def __missing__(self, cell: str) -> str:
        self[cell] = text = trimmed(_NICKNAMED.sub(r'\1"\2', cell) if cell[-1:] == '"' else cell)
        return text


def _read(content: Content, tick: Tick) -> list[Sheet]:
    height = max(content.data.count(b"\n"), content.data.count(b"\r"))
    check_shape(height)
    if len(content.data) > MAX_CELLS:
        # Counting separators is far cheaper than holding the cells.
        written = height + max(map(content.data.count, b"\t;|,"))
        check_cells(written, written)
    text, encoding = decoded(content)
    sample = [line for line in islice(_lines(text), _SAMPLE) if re.search(r"\w", line)]
    check_shape(0, max((line.count(mark) + 1 for line in sample for mark in "\t;|,"), default=0))
    separator = _named(content.separator) if content.separator else _separator(text, sample)
    cells_seen = _Trimmed()
    trim = cells_seen.__getitem__
    rows: list[Row] = []
    lines: list[int] = []
    total = text.count("\n") + 1
    for count, (line, cells) in enumerate(_records(text, separator, sample)):
        if not count % ROWS_PER_TICK:
            tick(line / total)
            if len(cells_seen) > _REMEMBERED:
                cells_seen.clear()
        if any(row := tuple(map(trim, cells))):
            rows.append(row)
            lines.append(line)
    if separator == " ":
        _label_rows(rows)
    if not text.endswith("\n") and _cut_short(rows):
        raise InputError(
            f"The file seems cut short: its last row, {lines[-1]:,}, has {len(rows[-1])} of "
            f"{len(rows[-2])} cells. Get the whole file, or complete that row."
        )
    name = next((name for name, mark in SEPARATORS.items() if mark == separator), separator)
    return [Sheet(rows, lines, encoding=encoding, separator=name)]


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, _LINE.finditer(text))


def _named(separator: str) -> str:
    mark = SEPARATORS.get(separator, separator)
    if separator not in SEPARATORS and (len(mark) != 1 or mark in '"\r\n'):
        raise InputError(
            f"A separator is one character, or one of {', '.join(SEPARATORS)}.", field="separator"
        )
    return mark


def _separator(text: str, sample: list[str]) -> str:
    """The one that gives most lines the same number of cells. Single spaces are the last resort."""
    if declared := _DECLARED.match(text):
        return _named(declared[1])
    if _ruled_starts(text):
        return "  "
    fits = {mark: _fit(sample, mark) for mark in SEPARATORS.values()}
    spaces = max(fits.pop(" "), _fit([_COMMENT.sub("", line) for line in sample], " "))
    best = max(fits, key=fits.__getitem__)
    return " " if spaces > fits[best] and (fits[best] < 0.5 or best == "  ") and spaces > 0.8 else best


def _fit(sample: list[str], separator: str) -> float:
    unquoted = re.sub(r'"[^"]*"', "x", "".join(sample)).splitlines()
    by_spaces: dict[str, Callable[[str], list[str]]] = {"  ": _CELL.findall, " ": str.split}
    split = by_spaces.get(separator, lambda line: line.split(separator))
    widths = Counter(width for line in unquoted if (width := len(split(line))) > 1)
    return (widths.total() + max(widths.values(), default=0)) / (2 * len(unquoted) or 1)


def _records(text: str, separator: str, sample: list[str]) -> Iterator[tuple[int, Sequence[str]]]:
    lines: Iterable[str] = _lines(text)
    if separator == "  " and (starts := _ruled_starts(text)):
        yield from enumerate((_cut(line, starts) for line in lines), 1)
        return
    if separator == "  ":
        spans = _column_spans(sample)
        yield from enumerate((_aligned(line, spans) for line in lines), 1)
        return
    if separator == " ":
        lines = (line.strip() for line in lines)
    if separator == "|" and sum(line.lstrip().startswith("|") for line in sample) > len(sample) / 2:
        lines = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
    # An unclosed quotation mark swallows the end mark.
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Row {line:,} never ends: a quotation mark is left open, or the file is cut short."
        ) from None


def _ruled_starts(text: str) -> list[int]:
    """Where the columns start, if a ruler near the top has a stroke for each."""
    ruler = next(filter(_RULER.fullmatch, islice(_lines(text), 40)), "")
    return [stroke.start() for stroke in re.finditer(r"\S+", ruler)][1:]


def _cut(line: str, starts: list[int]) -> list[str]:
    """A word that runs over a column's edge stays whole, in the cell where most of it is."""
    cuts = list(starts)
    for word in re.finditer(r"\S+", line):
        cuts = [
            min(word.span(), key=lambda end: abs(end - at)) if word.start() < at < word.end() else at
            for at in cuts
        ]
    return [line[start:end] for start, end in pairwise((0, *cuts, len(line)))]


def _column_spans(sample: list[str]) -> list[tuple[int, int]]:
    """Where the cells stand in the first of the fullest lines, which is usually the header."""
    lines = [[cell.span() for cell in _CELL.finditer(line)] for line in sample]
    return max(lines, key=len, default=[])


def _aligned(line: str, spans: list[tuple[int, int]]) -> list[str]:
    """Where a line lacks cells, each goes to the column that it stands under."""
    found = list(_CELL.finditer(line))
    under = [
        max(range(len(spans)), key=lambda at: min(cell.end(), spans[at][1]) - max(cell.start(), spans[at][0]))
        for cell in (found if 1 < len(found) < len(spans) else ())
    ]
    if len(set(under)) < len(found):
        return [cell[0] for cell in found]
    cells = dict(zip(under, found, strict=True))
    return [cells[at][0] if at in cells else "" for at in range(len(spans))]


def _label_rows(rows: list[Row]) -> None:
    """R writes a label before each row, and no heading for the labels."""
    headed = len(rows) > 1 and not re.search(r"\d[-:]\d", " ".join(rows[0]))
    if headed and all(len(row) == len(rows[0]) + 1 for row in islice(rows, 1, _SAMPLE)):
        rows[0] = ("", *rows[0])


def _cut_short(rows: list[Row]) -> bool:
    """Whether the last row begins like the others, and alone lacks cells."""
    *earlier, last = rows[-_SAMPLE:] or [()]
    widths = {len(row) for row in earlier[len(earlier) // 3 :]}
    if len(earlier) < 2 or len(widths) > 1 or len(last) >= min(widths):
        return False
    return len(last) > 1 or last[0][:1].isdigit() or any(row[0].startswith(last[0]) for row in earlier)


TEXT = Format("Tables in text", (".csv", ".tsv", ".txt", ".tab", ".md", ".dat"), b"(?!)", _read)
