"""The kinds of file that a report can be saved as."""

from pathlib import Path

from skilldesk.domain.errors import InputError
from skilldesk.domain.words import listed

FORMATS = {
    "html": "Web page",
    "pdf": "PDF",
    "png": "Picture",
    "svg": "SVG picture, for any size",
    "txt": "Text",
}


def checked_suffix(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        endings = listed([f".{known}" for known in FORMATS], last="or")
        raise InputError(f"A report's name must end in {endings}, and “{path.name}” does not.", field="out")
    return suffix
