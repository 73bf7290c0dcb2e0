"""Writing the complete copy: JSON that holds everything in an archive."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import UNSET

from skilldesk.domain.imported import Catalogue, ImportRecord
from skilldesk.domain.matches import NO_PARTICULARS, NewMatch, Particulars
from skilldesk.domain.records import Event
from skilldesk.formats import complete_records as records

T = TypeVar("T")


def write(path: Path, version: int, catalogue: Catalogue, matches: Iterable[NewMatch]) -> None:
    """One record to a line, so that copies compare well."""
    places = {one.id: place for place, one in enumerate(catalogue.imports, 1)}
    sections: dict[str, Iterable[Any]] = {
        "settings": (records.SettingJson(*one) for one in catalogue.settings.items()),
        "sports": (records.SportJson(*one) for one in catalogue.sports.items()),
        "details": catalogue.details,
        "players": (_as_read(records.PlayerJson, one) for one in catalogue.players),
        "events": (_event(one, catalogue) for one in catalogue.events),
        "rounds": (records.RoundJson(*one) for one in catalogue.rounds),
        "imports": (_import(one, places) for one in catalogue.imports),
        "matches": (_match(*one, places) for one in zip(catalogue.match_ids, matches, strict=True)),
        "source_rows": (
            records.SourceRowJson(places[one.import_id], *one[1:]) for one in catalogue.source_rows
        ),
    }
    encode, spaced = msgspec.json.Encoder().encode, msgspec.json.format
    with path.open("wb") as out:
        out.write(b'{"format": "skilldesk", "version": %d' % version)
        for name, section in sections.items():
            out.write(f',\n"{name}": ['.encode())
            out.writelines(
                (b",\n" if at else b"\n") + spaced(encode(one), indent=0) for at, one in enumerate(section)
            )
            out.write(b"\n]")
        out.write(b"}\n")


def _as_read(kind: type[T], record: object, **more: object) -> T:
    """With the types that reading gives, so that a stored `3` is written `3.0` by every export alike."""
    fields = msgspec.to_builtins(record) | msgspec.to_builtins(more)
    fields.pop("sport_declaration", None)
    return msgspec.convert(fields, kind)


def _event(event: Event, catalogue: Catalogue) -> records.EventJson:
    entries = catalogue.entries.get(event.name, ())
    return _as_read(
        records.EventJson,
        event,
        squads=catalogue.squads.get(event.name, {}),
        stages=catalogue.stages.get(event.name, []),
        entries=[_as_read(records.EntryJson, entry, players=labels) for entry, labels in entries],
    )


def _import(one: ImportRecord, places: Mapping[int, int]) -> records.ImportJson:
    return _as_read(records.ImportJson, one, file=one.file_name, continues=places.get(one.continues or 0))


def _match(match_id: int, match: NewMatch, places: Mapping[int, int]) -> records.MatchJson:
    result, particulars = match.result, match.particulars
    sides = zip(match.sides, match.entered or match.sides, result.finishes, strict=True)
    return records.MatchJson(
        id=match_id,
        date=match.date,
        event=match.event,
        round=match.round or None,
        status=result.status,
        rated=result.rated,
        counted=result.counted,
        result=result.text,
        result_side=2 if result.side == 2 else 1,
        margin=result.margin,
        sides=[
            records.SideJson(
                names,
                entered,
                *end[:5],
                UNSET if end.handicap is None else end.handicap,
                end.waits_for or UNSET,
            )
            for names, entered, end in sides
        ],
        notes=match.notes,
        source=records.SourceJson(places[match.origin[0]], match.origin[1]) if match.origin else None,
        particulars=UNSET if particulars == NO_PARTICULARS else _as_read(Particulars, particulars),
    )
