"""What every reader gives: rows of text cells. And the limits that all of them keep."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from skilldesk.domain.errors import InputError
from skilldesk.domain.imported import Catalogue
from skilldesk.domain.messages import Message, Option, aside
from skilldesk.domain.progress import Tick

MAX_ROWS = 6_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
MAX_BYTES = 1_000_000_000
"""Of a file, and of a workbook once unpacked."""
ROWS_PER_TICK = 5_000

Row = tuple[str, ...]

_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_EASTERN = re.compile(rb"[\x80-\xbf]")


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows that hold something, trimmed. They may differ in length, and titles are still among them."""

    rows: list[Row]
    lines: list[int]
    """Each row's number in the file, from 1."""
    name: str = ""
    encoding: str = ""
    separator: str = ""
    header: Row | None = None
    """Given by formats that name their own fields."""
    sport: str | None = None
    faults: Mapping[int, str] = field(default_factory=dict)
    """Why a row, by its index, cannot be trusted."""
    catalogue: Catalogue | None = None
    hidden: bool = False
    doubt: str = ""
    """Why the user must see what was made of it before it is imported."""
    complete: bool = False
    """Whether it is a complete copy, whose rows only show the catalogue's matches."""


@dataclass(frozen=True)
class Content:
    data: bytes
    encoding: str | None = None
    separator: str | None = None


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    signature: bytes
    """A pattern for how such a file starts, which outweighs its suffix."""
    read: Callable[[Content, Tick], list[Sheet]]


def check_size(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of {MAX_BYTES // 10**6:,} MB. Split it.")


def check_shape(rows: int, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The file has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The file has more than the limit of {MAX_COLUMNS:,} columns.")


def check_cells(cells: int, written: int) -> None:
    """A small file can span a vast table, which would be filled out with blanks."""
    if cells > MAX_CELLS:
        raise InputError(f"The table has more than the limit of {MAX_CELLS:,} cells. Split it.")
    if cells > 2 * written + MAX_CELLS // 20:
        raise InputError("The table is vast but mostly empty. Delete the stray cells far beside or below it.")


def decoded(content: Content, usual: str = "") -> tuple[str, str]:
    """The text, with plain line ends, and its encoding. A format's `usual` one wins over cp1250."""
    import chardet

    data = content.data
    candidates = [
        "ascii",
        "utf-8",
        "utf-8-sig",
        "utf-16",
        "utf-16-le",
        "utf-16-be",
        "cp1250",
        "cp1251",
        "cp1252",
    ]
    # Accents stand singly among plain letters. Whole words of other bytes are of another script.
    high = _HIGH_BYTES.findall(data[:100_000])
    if sum(len(run) for run in high if len(run) > 2) * 2 > sum(map(len, high)) > 10:
        candidates += ["cp932", "gb18030", "big5hkscs", "cp949", "cp874", "cp1253", "cp1255", "cp1256"]
    encoding = (
        content.encoding
        or chardet.detect(data, max_bytes=len(data), include_encodings=candidates)["encoding"]
    )
    # The two share most of their bytes. Only letters that Western names never have show cp1250.
    if (
        usual
        and not content.encoding
        and (encoding or "").lower().endswith("1250")
        and not _EASTERN.search(data)
    ):
        encoding = usual
    if encoding is None:
        raise InputError(
            Message(
                "This is a binary file, not a table of results. If it is text, name its encoding",
                aside(Option("encoding")),
                ".",
            ),
            field="encoding",
        )
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding called “{encoding}”.", field="encoding") from None
    except UnicodeError as error:
        row = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            Message(
                f"Row {row:,} is cut short or is not {encoding} text. Name the encoding",
                aside(Option("encoding")),
                ".",
            ),
            field="encoding",
        ) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding.lower()


# What a spreadsheet would run as a formula, or turn into a date, a number or a truth value.
_FRAGILE = re.compile(
    r"'*(?:[-=+@]|[\d.,(½$€£][\d\W_]*(?:[eE][-+]?\d+| ?[ap]m?)?$|(?:true|false)$"
    r"|(?:\d+\W*)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?:\W*\d[\d\W]*|(?<=\d.{3})|(?<=\d.{4}))$)",
    re.IGNORECASE,
)


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would not leave it alone."""
    return f"'{text}" if _FRAGILE.match(text) else text


def trimmed(cell: str) -> str:
    """The cell without padding, and without the apostrophe of `guarded`."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FRAGILE.match(cell) else cell
