"""Reading the complete copy. An error names the section, the record's number and the field."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import msgspec
from msgspec import UNSET

from skilldesk.domain.dates import checked_period, parse_date, parse_time
from skilldesk.domain.details import Detail, Details
from skilldesk.domain.errors import InputError
from skilldesk.domain.imported import Catalogue, ImportedRow, ImportRecord
from skilldesk.domain.matches import NewMatch, Particulars
from skilldesk.domain.names import checked_name, fold, spelling, tidy
from skilldesk.domain.progress import Tick, stage, ticking
from skilldesk.domain.records import Alias, Event, Player
from skilldesk.domain.results import Finish, Result
from skilldesk.domain.stages import Entry
from skilldesk.formats import complete_records as records
from skilldesk.formats.sheet import check_shape

_WRONG_TYPE = re.compile(r"Expected `[^`]*`, got `(\w+)`")
_TYPE_WORDS = {"str": "text", "int": "a number", "float": "that number", "bool": "true or false"}
_TYPE_WORDS |= {"array": "a list", "object": "an object"}
_NOT_AS_WRITTEN = "The export is cut short, or no longer has a record to each line."


def read(text: str, newest_version: int, tick: Tick) -> Catalogue:
    sections = msgspec.structs.asdict(_sections(text, newest_version))
    reader = _Reader()
    done, total = 0, sum(map(len, sections.values())) or 1
    for section, raws in sections.items():
        reader.read(section, ticking(raws, stage(tick, done / total, (done := done + len(raws)) / total)))
    return reader.catalogue


def read_as_written(lines: Iterator[bytes]) -> Catalogue:
    """From the lines after the first, which must stand as the writer left them: a record to each."""
    reader, names = _Reader(), records.Sections.__struct_fields__

    def listed(end: bytes) -> Iterator[bytes]:
        line = next(lines, b"")
        while line != end:
            following = next(lines, b"")
            if not line or line.endswith(b",\n") == (following == end):
                raise InputError(_NOT_AS_WRITTEN)
            yield line.removesuffix(b",\n")
            line = following

    for section in names:
        if next(lines, b"") != f'"{section}": [\n'.encode():
            raise InputError(_NOT_AS_WRITTEN)
        reader.read(section, listed(b"]}\n" if section == names[-1] else b"],\n"))
    if any(map(bytes.strip, lines)):
        raise InputError(_NOT_AS_WRITTEN)
    return reader.catalogue


def _sections(text: str, newest_version: int) -> records.Sections:
    try:
        heading = msgspec.json.decode(text, type=records.Heading)
    except msgspec.ValidationError:
        heading = records.Heading()
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        row = text.rstrip().encode()[: int(byte[1]) if byte else None].count(b"\n") + 1
        raise InputError(f"The JSON is cut short or damaged at row {row:,}.") from None
    if heading.format != "skilldesk":
        raise InputError("This JSON is not an export of SkillDesk. Save its results as a table (CSV).")
    if heading.version not in range(1, newest_version + 1):
        raise InputError(
            f"The export's version is not from 1 to {newest_version}. If a newer SkillDesk made it, update "
            "SkillDesk."
        )
    try:
        return msgspec.json.decode(text, type=records.Sections)
    except msgspec.ValidationError as error:
        raise InputError(f"The export is damaged: {_in_words(error)}") from None


def _in_words(error: Exception) -> str:
    """msgspec says “Expected `int`, got `str` - at `$.sides[1].place`”."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply."
    cause, _, path = str(error).partition(" - at `$")
    steps = [int(number) if number else key for number, key in re.findall(r"\[(\d+)\]|\.(\w+)", path)]
    names = [f"number {step + 1}" if isinstance(step, int) else f"“{step}”" for step in reversed(steps)]
    if missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        return f"{' of '.join([f'“{missing[1]}”', *names])} is missing."
    field = " of ".join(names) or "it"
    if wrong := _WRONG_TYPE.fullmatch(cause):
        return f"{field} cannot be {_TYPE_WORDS.get(wrong[1], wrong[1])}."
    return f"{field} cannot have that value."


def _require_storable(name: str, value: Any) -> None:
    """For records of the domain, whose types set no limit to a whole number."""
    if isinstance(value, int) and abs(value) >= records.LIMIT:
        raise InputError(f"“{name}” is too large.")
    if isinstance(value, dict):
        for key, inner in value.items():
            _require_storable(key, inner)


def _checked_details(details: Details) -> Details:
    return {checked_name(name, "detail"): value for name, value in details.items()}


def _checked_particulars(text: bytes) -> Particulars:
    """From their JSON, by which equal ones are known."""
    one = msgspec.json.decode(text, type=Particulars)
    _require_storable("particulars", msgspec.to_builtins(one))
    name = checked_name(one.stage, "stage") if one.stage else ""
    return replace(one, time=parse_time(one.time), stage=name, details=_checked_details(one.details))


def _require_distinct(names: Iterable[object], what: str) -> None:
    if len(listed := list(names)) > len(set(listed)):
        raise InputError(f"two of its {what} are the same.")


class _SourceRows:
    """Kept as their JSON, which takes a third of the memory."""

    def __init__(self, imports: list[ImportRecord]) -> None:
        self._imports = imports
        self.texts: list[bytes] = []

    def __iter__(self) -> Iterator[ImportedRow]:
        for one in map(msgspec.json.Decoder(records.SourceRowJson).decode, self.texts):
            yield ImportedRow(self._imports[one.import_ - 1].id, *msgspec.structs.astuple(one)[1:])


class _Reader:
    """Builds the catalogue a record at a time. Equal parts of matches are made once, and shared."""

    def __init__(self) -> None:
        self.catalogue = Catalogue()
        self.catalogue.match_ids = self._match_ids = list[int]()
        self.catalogue.source_rows = self._source_rows = _SourceRows(self.catalogue.imports)
        self._events: dict[str, Event] = {}
        self._taken: dict[str, set[object]] = {}
        self._event_named = cache(self._find_event)
        self._date, self._tidy, self._result = cache(parse_date), cache(tidy), cache(Result)
        self._finish, self._name = cache(Finish), cache(str)
        self._particulars = lru_cache(1 << 12)(_checked_particulars)
        self.sections: dict[str, tuple[type, Callable[[Any], None]]] = {
            "settings": (records.SettingJson, self._setting),
            "sports": (records.SportJson, self._sport),
            "details": (Detail, self._detail),
            "players": (records.PlayerJson, self._player),
            "events": (records.EventJson, self._event),
            "rounds": (records.RoundJson, self._round),
            "imports": (records.ImportJson, self._import),
            "matches": (records.MatchJson, self._match),
            "source_rows": (records.SourceRowJson, self._source_row),
        }

    def read(self, section: str, texts: Iterable[bytes | msgspec.Raw]) -> None:
        kind, add = self.sections[section]
        decode: Callable[[bytes | msgspec.Raw], object] = msgspec.json.Decoder(kind).decode
        for number, text in enumerate(texts, 1):
            try:
                add(decode(text))
            except (InputError, msgspec.DecodeError, RecursionError, UnicodeError) as error:
                place = f"Number {number:,} of its {section.replace('_', ' ')}"
                raise InputError(f"{place} is damaged: {_in_words(error)}") from None
            if kind is records.SourceRowJson:
                self._source_rows.texts.append(bytes(text))
            check_shape(len(self._match_ids))

    def _take(self, section: str, field: str, value: object) -> None:
        taken = self._taken.setdefault(f"{section} {field}", set())
        if value and value in taken:
            raise InputError(f"an earlier one has the same “{field}”.")
        taken.add(value)

    def _setting(self, one: records.SettingJson) -> None:
        self.catalogue.settings[one.key] = one.value

    def _sport(self, one: records.SportJson) -> None:
        self.catalogue.sports[checked_name(one.name, "sport")] = one.declaration

    def _detail(self, one: Detail) -> None:
        self.catalogue.details.append(replace(one, name=checked_name(one.name, "detail")))

    def _player(self, one: records.PlayerJson) -> None:
        self._take("players", "id", one.id)
        aliases = tuple(
            Alias(checked_name(alias.name, "alias"), *checked_period(alias.since, alias.until))
            for alias in one.aliases
        )
        name, qualifier = checked_name(one.name, "player"), tidy(one.qualifier)
        more = one.membership, one.starting_ratings, _checked_details(one.details)
        self.catalogue.players.append(Player(one.id, name, qualifier, one.notes, aliases, *more))

    def _event(self, one: records.EventJson) -> None:
        name, catalogue = checked_name(one.name, "event"), self.catalogue
        self._take("events", "id", one.id)
        self._take("events", "name", fold(name))
        _require_distinct((fold(checked_name(own.name, "stage")) for own in one.stages), "“stages”")
        if not all(entry.players or fold(entry.team) for entry in one.entries):
            raise InputError("each of its “entries” needs players or a team.")
        _require_distinct(
            (fold(entry.team) or frozenset(map(spelling, entry.players)) for entry in one.entries),
            "“entries”",
        )
        for rules in (one.rules, *(own.rules for own in one.stages)):
            _require_storable("rules", msgspec.to_builtins(rules))
        self._events[fold(name)] = event = Event(
            one.id,
            name,
            one.sport,
            tidy(one.series),
            tidy(one.season),
            *checked_period(one.start, one.end),
            one.rules,
            one.notes,
            _checked_details(one.details),
        )
        catalogue.events.append(event)
        catalogue.squads[name], catalogue.stages[name] = one.squads, list(one.stages)
        catalogue.entries[name] = [
            (msgspec.convert(entry, Entry, from_attributes=True), entry.players) for entry in one.entries
        ]

    def _find_event(self, name: str) -> Event:
        if fold(name) not in self._events:
            raise InputError(f"“{name}” is not among the events.")
        return self._events[fold(name)]

    def _round(self, one: records.RoundJson) -> None:
        rounds = self.catalogue.rounds
        rounds[self._event_named(one.event).name, checked_name(one.name, "round")] = len(rounds)

    def _import(self, one: records.ImportJson) -> None:
        """Version 1 has no ids: its mappings know an import by its place."""
        imports = self.catalogue.imports
        self._take("imports", "id", import_id := one.id or len(imports) + 1)
        try:
            msgspec.convert(one.held_back, list[records.HeldBackJson])
        except msgspec.ValidationError as error:
            raise InputError(f"in “held_back”, {_in_words(error)}") from None
        continues = None if one.continues is None else self._import_id(one.continues, "continues")
        read_as = one.sha256, one.mapping, continues, one.headings
        imports.append(ImportRecord(import_id, one.file, one.imported_at, 0, one.held_back, *read_as))

    def _import_id(self, place: int, field: str) -> int:
        if not 0 < place <= len(self.catalogue.imports):
            raise InputError(f"its “{field}” is not among the imports.")
        return self.catalogue.imports[place - 1].id

    def _match(self, one: records.MatchJson) -> None:
        self._take("matches", "id", one.id)
        event, matches = self._event_named(one.event), self.catalogue.matches
        finishes = tuple(map(self._finish_of, one.sides))
        told = one.result, one.result_side, one.margin, one.rated, one.counted
        match = NewMatch(
            tuple([tuple(map(self._name, side.players)) for side in one.sides]),
            self._result(event.sport, finishes, one.status, *told),
            self._date(one.date),
            event.name,
            self._tidy(one.round or ""),
            one.notes,
            row=len(matches) + 1,
        )
        entered = tuple([side.players if side.entered is UNSET else side.entered for side in one.sides])
        if entered != match.sides:
            if list(map(len, entered)) != list(map(len, match.sides)):
                raise InputError("a side has more or fewer “entered” names than players.")
            match.entered = entered
        if one.source:
            match.origin = self._import_id(one.source.import_, "source"), one.source.row
        if one.particulars is not UNSET:
            match.particulars = self._particulars(msgspec.json.encode(one.particulars))
        matches.append(match.checked())
        self._match_ids.append(one.id)

    def _finish_of(self, side: records.SideJson) -> Finish:
        handicap, slot = None if side.handicap is UNSET else side.handicap, side.waits_for or None
        if slot:
            _require_storable("number", slot.number)
        return self._finish(side.place, side.score, side.home, side.advanced, side.mark, handicap, slot)

    def _source_row(self, one: records.SourceRowJson) -> None:
        import_id = self._import_id(one.import_, "import")
        self._take("source_rows", "number", (import_id, one.number))
        if one.match is not None and one.match not in self._taken.get("matches id", ()):
            raise InputError("its “match” is not among the matches.")
