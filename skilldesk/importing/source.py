"""A file or pasted text, with the choices made for it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from skilldesk.domain.errors import InputError
from skilldesk.domain.files import read_bytes
from skilldesk.domain.progress import Tick
from skilldesk.formats import read_sheets
from skilldesk.formats.complete import read_streaming
from skilldesk.formats.sheet import Content, Sheet, check_size, decoded
from skilldesk.importing.choices import Choices


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    choices: Choices = field(default_factory=Choices)
    text: str | None = None
    is_beginning: bool = False
    """Whether it is only the first rows of a file, which are read to be shown and never to be imported."""
    _read: dict[tuple[str | None, str | None], tuple[list[Sheet], str]] = field(
        default_factory=dict, repr=False
    )

    @classmethod
    def file(cls, path: str | PathLike[str], **choices: Any) -> Self:
        return cls(Path(path).absolute(), Choices(**choices))

    @classmethod
    def pasted(cls, text: str, **choices: Any) -> Self:
        return cls(Path("Pasted cells"), Choices(**choices), text)

    def choosing(self, **changes: Any) -> Self:
        """The same source, which need not be read again, with other choices."""
        return replace(self, choices=self.choices.changed(**changes))

    def beginning(self, rows: int) -> Self | None:
        """The first rows of each sheet, unless the file has yet to be read with these choices."""
        if not (found := self._read.get(self._key)) or any(sheet.complete for sheet in found[0]):
            return None
        sheets = [
            replace(
                sheet,
                rows=sheet.rows[:rows],
                lines=sheet.lines[:rows],
                faults={at: why for at, why in sheet.faults.items() if at < rows},
                catalogue=deepcopy(sheet.catalogue),
            )
            for sheet in found[0]
        ]
        return replace(self, is_beginning=True, _read={self._key: (sheets, found[1])})

    @property
    def _key(self) -> tuple[str | None, str | None]:
        return self.choices.encoding if self.text is None else "utf-8", self.choices.separator

    def read(self, tick: Tick) -> tuple[list[Sheet], str]:
        """Its sheets and its SHA-256."""
        key = self._key
        if not (found := self._read.get(key)):
            with _explained():
                found = None if key[0] else read_streaming(self.path, tick)
            found = found or self._read_whole(tick)
            self._read.clear()
            self._read[key] = found
        return found

    def _read_whole(self, tick: Tick) -> tuple[list[Sheet], str]:
        data = self._data()
        return read_sheets(self.path.name, Content(data, *self._key), tick), hashlib.sha256(data).hexdigest()

    def lines(self, encoding: str) -> list[str]:
        return decoded(Content(self._data(), encoding))[0].split("\n")

    def digest(self) -> str:
        return hashlib.sha256(self._data()).hexdigest()

    def _data(self) -> bytes:
        if self.text is not None:
            return f"{self.text}\n".encode(errors="replace")
        with _explained():
            check_size(self.path.stat().st_size)
            return read_bytes(self.path)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None
