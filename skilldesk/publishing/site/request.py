"""What a site is called and covers. An archive keeps the last one published."""

from dataclasses import dataclass, field
from pathlib import Path

from skilldesk.domain.errors import InputError
from skilldesk.domain.files import read_bytes
from skilldesk.domain.records import Selection

MAX_LOGO_BYTES = 2_000_000
_PICTURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif", b"RIFF": "webp"}


@dataclass(frozen=True)
class SiteRequest:
    name: str = ""
    """The club's. By default, the archive's."""
    logo: bytes = field(default=b"", repr=False)
    selection: Selection = field(default_factory=Selection)

    @property
    def logo_file(self) -> str | None:
        """Its name in the site, if it is a picture that browsers show."""
        return next(
            (f"logo.{kind}" for start, kind in _PICTURES.items() if self.logo.startswith(start)), None
        )


def read_logo(path: Path) -> bytes:
    try:
        logo = read_bytes(path, MAX_LOGO_BYTES + 1)
    except OSError as error:
        raise InputError(f"The logo “{path}” cannot be read: {error.strerror}.", field="logo") from None
    if len(logo) > MAX_LOGO_BYTES or not SiteRequest(logo=logo).logo_file:
        raise InputError(
            f"The logo “{path.name}” must be a PNG, JPEG, GIF or WebP picture of at most 2 MB.", field="logo"
        )
    return logo
