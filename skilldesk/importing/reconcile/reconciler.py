"""One table's matches against the archive: which are new, which have changed, and which have gone."""

from collections.abc import Mapping
from dataclasses import replace

from skilldesk.domain.imported import ImportRecord
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick, stage, ticking
from skilldesk.domain.results import Status
from skilldesk.formats.sheet import ROWS_PER_TICK
from skilldesk.importing.changes import Change, Kind
from skilldesk.importing.choices import Choices
from skilldesk.importing.known import Known
from skilldesk.importing.marks import FileRows
from skilldesk.importing.plan import Part
from skilldesk.importing.reconcile.earlier import Earlier, History, Row
from skilldesk.importing.reconcile.likeness import Likeness, likeness
from skilldesk.importing.reconcile.merging import is_crossed, match_in_words, merged, only_fills, with_result
from skilldesk.importing.reconcile.pairing import Pairing
from skilldesk.importing.reconcile.strangers import Strangers


class Reconciler:
    """Rows are given by their index among the table's matches. Call `recognise`, and then `decide`."""

    def __init__(
        self,
        part: Part,
        file: FileRows,
        choices: Choices,
        known: Known,
        history: History,
        exact: bool,
        distinct: bool,
    ) -> None:
        assert part.record is not None
        self._part, self._record, self._file, self._changes = part, part.record, file, part.changes
        self._choices, self._known, self._history = choices, known, history
        self._exact, self._distinct = exact, distinct
        self.continued: list[Pairing] = []
        """The earlier sources of which the file is a later version."""
        self.free = dict.fromkeys(range(len(file.matches)))
        self._pairs: dict[int, Row] = {}
        self._overlaps: dict[int, Row] = {}
        self._doubts: dict[int, Row] = {}
        self._claimed: set[int] = set()
        self._adding: list[int] = []
        self._same_files: set[int] = set()

    def recognise(self, tick: Tick) -> None:
        """Find the rows that earlier files had. The part's event is still the one that its name suggests."""
        record, file = self._record, self._file
        others: list[tuple[Earlier, Likeness]] = []
        sources = [] if record.is_complete_copy else self._history.sources(file, self._exact, tick)
        for source in [one for one in sources if not _is_a_companion(one.imports[0], record)]:
            tick(1)
            latest, apart = source.imports[-1], self._is_meant_for_another_event(source)
            same = {one.id for one in source.imports if _read_the_same(one, record)}
            found = likeness(source, file, _has_its_name(latest, record, self._part.event), apart)
            if found is Likeness.SAME or (same and not apart):
                self._same_files |= same
                tick(1)
                self.continued.append(pairing := self._pairing(source))
                pairing.pair_unchanged()
                tick(1)
                self._take(pairing, self._pairs)
            elif not apart:
                others.append((source, found))
        for source, _ in others:
            named = "event" in source.filled or _has_its_name(source.imports[-1], record, self._part.event)
            if named and self.free and "date" in source.filled:
                (pairing := self._pairing(source)).pair_dated()
                self._take(pairing, self._overlaps)
        for pairing in self.continued:
            pairing.keep_to(self.free, self._claimed)
            pairing.pair_by_line({row.import_id for row in pairing.missing if row.guessed} & self._same_files)
            pairing.pair_changed(sorted(held.row for held in self._part.held_back), lambda: tick(1))
            self._take(pairing, self._pairs)
        for source, found in others:
            if found is Likeness.PERHAPS and not self.continued:
                (pairing := self._pairing(source)).pair_unchanged()
                self._take(pairing, self._doubts)

    def _pairing(self, source: Earlier) -> Pairing:
        return Pairing(source, self._file, self.free, self._claimed)

    def _take(self, pairing: Pairing, found: dict[int, Row]) -> None:
        for index, row in pairing.pairs:
            found[index] = row
            self.free.pop(index, None)
            if row.match_id is not None:
                self._claimed.add(row.match_id)

    def _is_meant_for_another_event(self, source: Earlier) -> bool:
        mapping, given = source.imports[-1].mapping, self._choices.event
        if given and "name" in mapping and fold(given) != fold(mapping["name"]):
            event = self._known.event(given)
            return not event or event != self._known.event(mapping["name"])
        sheets = {mapping.get("sheet"), self._part.sheet} - {"", None}
        return len(sheets) > 1 and mapping["sheet"] in self._part.sheets

    def continued_event(self) -> str:
        """Where the source's rows that name no event have gone, even if the user has moved them all."""
        if not self.continued:
            return ""
        ids = [
            row.match_id for at, row in self._pairs.items() if row.match_id and not self._file.marks[at].event
        ]
        spread = [*ids[:: len(ids) // 20 + 1], *ids[-1:]]
        events = [match.event for match in self._known.matches(spread).values()]
        name = str(self.continued[0].source.imports[-1].mapping.get("name", ""))
        if events and (len(set(events)) == 1 or not name):
            return events[-1]
        return name

    def needing_events(self) -> list[NewMatch]:
        """All but those whose event the archive has already."""
        if not (self._pairs or self._overlaps):
            return list(self._file.matches)
        marks = self._file.marks
        changed = [at for at, row in self._pairs.items() if row.marks != marks[at]]
        return [self._file.matches[at] for at in sorted([*self.free, *self._doubts, *changed])]

    def decide(self, tick: Tick) -> list[int]:
        """List the changes in the part, and return the rows to add."""
        self._changes.links = {at: row.match_id for at, row in self._overlaps.items()}
        holes = self._holes()
        self._merge(tick)
        self._ask_about_repeats()
        self._meet_strangers(tick)
        self._ask_about_holes(holes)
        self._offer_removals()
        return sorted([*self._adding, *self.free]) if self._adding else list(self.free)

    def _note(self, kind: Kind, index: int, was: str, now: str) -> str | None:
        return self._changes.note(
            kind, self._file.matches[index].row, was, now, self._choices, self._part.sheet
        )

    def _rewrite(self, match_id: int, old: NewMatch, new: NewMatch) -> None:
        self._changes.matches[match_id] = self._known.rewritten[match_id] = new
        self._changes.updated += 1
        self._changes.corrected += (
            new.result.finishes != old.result.finishes or new.result.text != old.result.text
        )

    def _merge(self, tick: Tick) -> None:
        file = self._file
        changed = {
            at: row
            for at in ticking(sorted(self._pairs), stage(tick, 0, 0))
            if (row := self._pairs[at]).marks != file.marks[at]
            or row.digest != file.digest(file.matches[at].row)
        }
        self._history.read_cells(changed.values())
        ids = [row.match_id for at, row in changed.items() if row.match_id and row.marks != file.marks[at]]
        stored = self._known.matches(ids, tick)
        names = [one.mapping.get("name", "") for pairing in self.continued for one in pairing.source.imports]
        default = next((event.name for name in reversed(names) if (event := self._known.event(name))), "")
        for count, (index, row) in enumerate(changed.items()):
            if not count % ROWS_PER_TICK:
                tick(count / len(changed))
            if row.marks == file.marks[index]:
                choice: str | None = "skip"
            elif row.marks.result and not file.marks[index].result and self._is_out_of_date():
                continue
            else:
                choice = self._merge_row(index, row, stored.get(row.match_id or 0), default)
            if choice == "add":
                self._adding.append(index)
                self._history.retire(row, self._changes)
            elif choice:
                self._history.revise(row, file, index, self._changes)

    def _is_out_of_date(self) -> bool:
        """An old list of fixtures does not take their results away."""
        latest = self.continued[0].source.imports[-1]
        return bool(self._same_files) or latest.file_name != self._record.file_name

    def _merge_row(self, index: int, row: Row, old: NewMatch | None, default_event: str) -> str | None:
        file = self._file
        if old is None or row.match_id is None:
            if only_fills(row, file, index):
                return "skip"
            choice = self._note(Kind.DELETED, index, "", match_in_words(file.matches[index]))
            return "add" if choice == "apply" else choice
        found = merged(row, file, index, old, default_event)
        # The file is as it was, so whatever differs is the user's own edit.
        if not found.kind or (
            row.guessed and row.import_id in self._same_files and found.kind != Kind.FILLED
        ):
            return "skip"
        was, now = (match_in_words(one, found.kinds) for one in (old, found.match))
        if (choice := self._note(found.kind, index, was, now)) == "apply":
            self._rewrite(row.match_id, old, found.match)
        return choice

    def _ask_about_repeats(self) -> None:
        for index, row in sorted(self._doubts.items()):
            words = match_in_words(self._file.matches[index])
            choice = self._note(Kind.REPEAT, index, words, words)
            if choice == "add":
                self._adding.append(index)
            elif choice:
                self._changes.links[index] = row.match_id

    def _meet_strangers(self, tick: Tick) -> None:
        rows: Mapping[int, NewMatch] = {at: self._file.matches[at] for at in self.free}
        found = Strangers(rows, self._known, self._claimed, self._distinct, self._exact, tick)
        self._changes.links |= found.same
        for index, match_id in sorted(found.differing.items()):
            old, new = found.stored[match_id], rows[index]
            choice: str | None = "skip"
            if new.result.status is not Status.PENDING:
                both = _played_as(old, new)
                kind = Kind.FILLED if old.result.status is Status.PENDING else Kind.CHANGED
                if (choice := self._note(kind, index, match_in_words(old), match_in_words(both))) == "apply":
                    self._rewrite(match_id, old, both)
            if choice == "add":
                self._adding.append(index)
            elif choice:
                self._changes.links[index] = match_id
        for index in (*found.same, *found.differing):
            del self.free[index]
        self._claimed.update(found.same.values(), found.differing.values())

    def _holes(self) -> list[int]:
        """An import that kept no rows cannot show that a row was there before, and its match deleted."""
        found: set[int] = set()
        for pairing in self.continued:
            if past := [one for one in pairing.source.imports if "uses" not in one.mapping]:
                held = {one["row"] for record in past for one in record.held_back}
                rows = self.free if past[-1].id in self._same_files else pairing.holes()
                found.update(at for at in rows if self._file.matches[at].row not in held)
        return sorted(found)

    def _ask_about_holes(self, holes: list[int]) -> None:
        for index in [at for at in holes if at in self.free]:
            choice = self._note(Kind.DELETED, index, "", match_in_words(self._file.matches[index]))
            if choice != "apply":
                del self.free[index]
            if choice == "skip":
                self._changes.links[index] = None

    def _offer_removals(self) -> None:
        missing = [row for pairing in self.continued if pairing.covers_source for row in pairing.missing]
        missing = [row for row in missing if row.match_id not in self._claimed and (row.match_id or 0) >= 0]
        stored = self._known.matches([row.match_id for row in missing if row.match_id])
        lines = [held.row for held in self._part.held_back] if missing else []
        unread = [fold(" ".join(self._file.by_line.get(line, ()))) for line in lines]
        for row in missing:
            if not (match := stored.pop(row.match_id or 0, None)) or row.match_id is None:
                self._history.retire(row, self._changes)
                continue
            names = [fold(name) for side in match.sides[:2] for name in side]
            if row.line in lines or any(all(name in text for name in names) for text in unread):
                continue  # Its row is still there, but is held back.
            choice = self._choices.row_removals.get(row.match_id, self._choices.removals)
            self._changes.listed.append(
                Change(Kind.GONE, row.line, match_in_words(match), "", row.match_id, choice)
            )
            if choice == "apply":
                self._changes.removed.append(row.match_id)
                self._known.rewritten[row.match_id] = None
            elif choice:
                self._history.retire(row, self._changes)


def _read_the_same(earlier: ImportRecord, record: ImportRecord) -> bool:
    return earlier.sha256 == record.sha256 and earlier.mapping.get("sheet", "") == record.mapping["sheet"]


def _is_a_companion(earlier: ImportRecord, record: ImportRecord) -> bool:
    """Files that are given together, with other names and other columns, are not versions of each other."""
    other_make = earlier.mapping.get("signature") != record.mapping["signature"]
    return earlier.id < 0 and other_make and earlier.file_name != record.file_name


def _has_its_name(earlier: ImportRecord, record: ImportRecord, event: str) -> bool:
    return earlier.file_name == record.file_name or fold(earlier.mapping.get("name", "")) == fold(event)


def _played_as(old: NewMatch, new: NewMatch) -> NewMatch:
    """The stored match with the row's result, its date and time, and whatever else it lacks."""
    match = with_result(old, new.turned() if is_crossed(old, new) else new)
    has, said = old.particulars, new.particulars
    particulars = replace(
        has,
        time=said.time or has.time,
        court=has.court or said.court,
        details={**said.details, **has.details},
    )
    date, notes = new.date or old.date, old.notes or new.notes
    return replace(match, date=date, round=old.round or new.round, notes=notes, particulars=particulars)
