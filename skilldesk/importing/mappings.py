"""All that restoring a complete copy knows of an import's mapping, which the copy carries as it is."""

from collections.abc import Mapping
from typing import Any, TypedDict

from skilldesk.domain.errors import InputError


class _Choices(TypedDict, total=False):
    layout: str
    values: str
    decimal: str
    dates: str
    sport: str
    columns: dict[str, list[str | int]]
    leave_out: list[str | int]
    fill_down: bool
    mirrored: bool
    partners: bool
    statuses: dict[str, str]
    outcomes: dict[str, str]
    unscored: str


class _Made(TypedDict, total=False):
    events: list[int]
    players: tuple[int, int]


class _Again(TypedDict):
    options: str
    tables: int
    read: int


class _Mapping(TypedDict, total=False):
    signature: str
    folder: str
    sheet: str
    layout: str
    plain: str
    name: str
    fields: dict[str, list[int]]
    choices: _Choices
    header: list[str]
    uses: dict[str, str]
    again: _Again
    blocks: list[int]
    events: dict[str, int]
    made: _Made


def require_usable(mapping: dict[str, Any], number: int) -> None:
    """Later imports rely on these keys. Any other key may hold anything."""
    import msgspec

    try:
        msgspec.convert(mapping, _Mapping)
    except msgspec.ValidationError:
        raise InputError(f"Number {number:,} of its imports is damaged: “mapping” cannot be used.") from None


def relinked(made: object, mapping: dict[str, Any], import_ids: Mapping[int, int]) -> dict[str, Any]:
    """The mapping with this archive's ids in place of the copy's."""
    blocks = [import_ids[one] for one in mapping.get("blocks", ()) if one in import_ids]
    # Not all of its rows may have come across, so its file must be read if it is imported again.
    kept = {key: value for key, value in mapping.items() if key != "again"}
    return kept | {"made": made, "blocks": blocks, "events": {}}
