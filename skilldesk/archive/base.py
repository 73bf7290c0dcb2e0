"""An open archive: its steps, undo, change notices and snapshot, and plain reads and saves of records."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from skilldesk.archive.keywords import with_selection_keywords
from skilldesk.domain.details import Detail
from skilldesk.domain.errors import ArchiveError, InputError
from skilldesk.domain.files import ARCHIVE_SUFFIX
from skilldesk.domain.imported import ImportRecord
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.memory import uncollected
from skilldesk.domain.names import tidy
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.records import Change, Event, Match, Player, Round, Selection
from skilldesk.domain.stages import Entry, Stage
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.match_table import matches_table
from skilldesk.presentation.notebook import Records, fields_table
from skilldesk.sports import Sport, Sports, sport_named
from skilldesk.sports.rules import checked_rules
from skilldesk.store import schema
from skilldesk.store.database import Database
from skilldesk.store.file.copies import scratch_file
from skilldesk.store.queries import (
    browsing,
    details,
    entering,
    events,
    imports,
    match_records,
    matches,
    players,
    settings,
    sports,
    stages,
)
from skilldesk.store.watch import bar_to_writing

if TYPE_CHECKING:
    from skilldesk.analysis.forecasts.basis import Basis
    from skilldesk.analysis.ratings.fitting import Ratings
    from skilldesk.analysis.records.finding import Finder
    from skilldesk.domain.snapshot import Snapshot
    from skilldesk.store.snapshots import Snapshots

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')
MATCHES_PER_READ = 1_000


class OpenArchive:
    """What every use case is given."""

    last_ratings: "Ratings | None" = None
    """The next fit starts from it."""
    last_basis: "Basis | None" = None
    """Keeps its back-tests for as long as the fit stays the same."""
    last_finder: "Finder | None" = None
    """Keeps its search indexes for as long as the snapshot stays the same."""

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        create: bool = False,
        read_only: bool = False,
        backups: bool = True,
        tick: Tick = no_tick,
    ) -> None:
        """An older archive is upgraded after a backup or, if it is not to be written, in a temporary copy."""
        self.path = Path(path).absolute()
        self._created = create and schema.create_if_missing(self.path)
        with ExitStack() as scratch:
            file = self.path
            if schema.revision_of(self.path) != schema.REVISIONS[-1]:
                from skilldesk.store import upgrade

                if read_only := read_only or bar_to_writing(self.path) is not None:
                    file = scratch.enter_context(scratch_file(self.path.name))
                    upgrade.upgraded_copy(self.path, file, tick)
                else:
                    upgrade.upgrade(self.path, tick)
            self.database = Database(file, read_only=read_only, backups=backups)
            self._scratch = scratch.pop_all()
        self.database.on_draw = self._move_draw_on
        self._snapshots: Snapshots | None = None
        self._first_snapshot = threading.Lock()

    def _move_draw_on(self, event_id: int) -> None:
        """`Archive` supplies this, since it is a use case."""
        raise NotImplementedError

    @classmethod
    def temporary(cls, name: str = "Results") -> Self:
        """A new archive that leaves nothing behind when it is closed."""
        with ExitStack() as scratch:
            path = scratch.enter_context(scratch_file(_NOT_IN_FILE_NAMES.sub("_", name) + ARCHIVE_SUFFIX))
            archive = cls(path, create=True, backups=False)
            archive._scratch.push(scratch.pop_all())
        return archive

    @classmethod
    @contextmanager
    def for_writing(cls, path: str | PathLike[str]) -> Iterator[Self]:
        """Open or create an archive. If the block fails, a new one that nobody saved in is removed."""
        with cls(path, create=True) as archive:
            try:
                yield archive
            except BaseException:
                if archive._created:
                    archive.database.remove_if_unused()
                raise

    @staticmethod
    def is_outdated(path: Path) -> bool:
        """Whether opening it means an upgrade, which can take a while."""
        return schema.revision_of(path, thorough=False) != schema.REVISIONS[-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self, *, hurry: bool = True) -> None:
        """Back up any changes. In a `hurry`, a large archive's last backup will do for 30 minutes.

        A backup that fails is logged and left in `trouble`: the changes themselves are saved already.
        """
        with self._scratch:
            self.database.close(hurry=hurry)

    @property
    def trouble(self) -> ArchiveError | None:
        """What stands in the way of saving or of backups, as last seen."""
        return self.database.trouble

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        """Make all writes inside one transaction and one undo step. An exception must leave the block.

        Reads inside see the step's own writes. Other threads see them only once the block has ended.
        """
        with self.database.write(label):
            yield

    @property
    def undo_label(self) -> str | None:
        return next((step.label for step in self.database.history.done[-1:]), None)

    @property
    def redo_label(self) -> str | None:
        return next((step.label for step in self.database.history.undone[-1:]), None)

    @property
    def undo_is_long(self) -> bool:
        """Whether the step is so large that a window should take it back in a worker."""
        return any(step.large for step in self.database.history.done[-1:])

    @property
    def redo_is_long(self) -> bool:
        return any(step.large for step in self.database.history.undone[-1:])

    def undo(self, tick: Tick = no_tick) -> str:
        """Take back the last write made since opening, and return its label."""
        return self.database.undo(tick)

    def redo(self, tick: Tick = no_tick) -> str:
        return self.database.redo(tick)

    def subscribe(self, listener: Callable[[Change], None]) -> Callable[[], None]:
        """Hear of each write, on the thread that made it. Returns how to unsubscribe."""
        return self.database.subscribe(listener)

    def poll(self) -> None:
        """Tell listeners if another program has written to the file. Never waits."""
        self.database.poll(wait=False)

    def snapshot(self, tick: Tick = no_tick) -> "Snapshot":
        """Every match as arrays. The first call loads them; later calls patch in what changed."""
        from skilldesk.store.snapshots import Snapshots

        with self._first_snapshot:
            self._snapshots = self._snapshots or Snapshots(self.database)
        return self._snapshots.current(tick)

    @property
    def snapshot_is_long(self) -> bool:
        """Whether so many matches are still to be loaded that a window should do it in a worker."""
        return not (self._snapshots and self._snapshots.is_loaded) and self.database.is_large

    def setting(self, key: str, default: Any = None) -> Any:
        """One of the archive's own settings."""
        with self.database.read() as connection:
            return settings.read_setting(connection, key, default)

    def remember(self, key: str, value: object) -> None:
        """Keep any JSON value in the archive, or remove it with None. This is no step to undo."""
        with self.database.write_settings() as connection:
            settings.save_setting(connection, key, value)

    def players(self, ids: Iterable[int] | None = None) -> Records[Player]:
        with self.database.read() as connection:
            return Records(players.read_players(connection, ids), fields_table("id", "name", "qualifier"))

    def player(self, player: int | str) -> Player:
        """By id, whole name or alias."""
        found = self.players_called(player) if isinstance(player, str) else self.players([player])
        if not found:
            raise InputError(f"There is no player “{player}”.", field="player")
        if len(found) > 1:
            choices = listed([one.label for one in found], last="or")
            raise InputError(f"“{player}” could be {choices}.", field="player")
        return found[0]

    def players_called(self, name: str) -> list[Player]:
        with self.database.read() as connection:
            return players.players_called(connection, name)

    def sports(self) -> Sports:
        """By name: those that are shipped, then the archive's own."""
        with self.database.read() as connection:
            return sports.read_sports(connection)

    def sport(self, name: str) -> Sport:
        return sport_named(name, self.sports())

    def events(self) -> Records[Event]:
        with self.database.read() as connection:
            return Records(events.read_events(connection), fields_table("id", "name", "sport", "series"))

    def find_event(self, event: int | str) -> Event | None:
        """By id or name."""
        with self.database.read() as connection:
            return events.find_event(connection, event)

    def event(self, event: int | str) -> Event:
        if found := self.find_event(event):
            return found
        raise InputError(f"There is no event “{event}”.", field="event")

    def rounds(self, event_id: int) -> list[Round]:
        with self.database.read() as connection:
            return events.read_rounds(connection, event_id)

    def squads(self, event_id: int) -> dict[str, tuple[int, ...]]:
        """Each team's player ids."""
        with self.database.read() as connection:
            return events.read_squads(connection, event_id)

    def stages(self, event_id: int) -> list[Stage]:
        """Those that are stored, in order."""
        with self.database.read() as connection:
            return stages.read_stages(connection, event_id).get(event_id, [])

    def save_stages(self, event_id: int, given: Sequence[Stage]) -> None:
        """These become the event's stages, in this order. The matches of any other are left with none."""
        with self.database.write(f"Change the stages of {self.event(event_id).name}") as session:
            stages.save_stages(session.connection(), event_id, given)

    def entries(self, event_id: int) -> list[Entry]:
        with self.database.read() as connection:
            return stages.read_entries(connection, event_id).get(event_id, [])

    def save_entries(self, event_id: int, given: Sequence[Entry]) -> None:
        """These become the event's entries."""
        with self.database.write(f"Change the entries of {self.event(event_id).name}") as session:
            stages.save_entries(session.connection(), event_id, given)

    def details(self) -> list[Detail]:
        """Every detail that a match, a player or an event may have."""
        with self.database.read() as connection:
            return details.read_details(connection)

    def has_details(self) -> bool:
        with self.database.read() as connection:
            return details.has_details(connection)

    def match_count(self) -> int:
        with self.database.read() as connection:
            return match_records.count_matches(connection)

    @with_selection_keywords
    def matches(self, selection: Selection | None = None, tick: Tick = no_tick) -> Records[Match]:
        """In playing order."""
        ids = self.snapshot(tick).select(selection or Selection()).match_id.tolist()
        with uncollected():
            return Records(self.matches_by_id(ids, tick), matches_table)

    def matches_by_id(self, ids: Sequence[int], tick: Tick = no_tick) -> Iterator[Match]:
        """In the order given, skipping any that no longer exist. Read a page at a time."""
        for first in range(0, len(ids), MATCHES_PER_READ):
            tick(first / len(ids))
            with self.database.read() as connection:
                page = match_records.read_matches(connection, ids[first : first + MATCHES_PER_READ])
            yield from page

    def match(self, match_id: int) -> Match:
        for found in self.matches_by_id([match_id]):
            return found
        raise InputError(f"There is no match {match_id}.", field="match")

    def latest_matches(self, event_id: int, most: int) -> list[Match]:
        """The event's most recently entered matches, newest first."""
        with self.database.read() as connection:
            ids = match_records.latest_match_ids(connection, event_id, most)
            return match_records.read_matches(connection, ids)

    def has_fixtures(self, event_id: int) -> bool:
        with self.database.read() as connection:
            return entering.has_fixtures(connection, event_id)

    def fixtures_between(self, event_id: int, first: int, second: int) -> list[Match]:
        """The event's matches without a result yet in which both players appear."""
        with self.database.read() as connection:
            ids = entering.fixture_ids(connection, event_id, first, second)
        return list(self.matches_by_id(ids))

    def meetings(self, event_id: int, first: int, second: int) -> list[Match]:
        """Likewise with those that have a result."""
        with self.database.read() as connection:
            ids = entering.meeting_ids(connection, event_id, first, second)
        return list(self.matches_by_id(ids))

    def round_appearances(
        self, event_id: int, round_name: str, player_ids: Iterable[int]
    ) -> list[tuple[int, int]]:
        """The match id and player id of each appearance of these players in the round."""
        with self.database.read() as connection:
            return entering.round_appearances(connection, event_id, round_name, player_ids)

    def imports(self) -> list[ImportRecord]:
        """Oldest first."""
        with self.database.read() as connection:
            return imports.read_imports(connection)

    def series(self) -> list[str]:
        with self.database.read() as connection:
            return browsing.series_names(connection)

    def event_names(self) -> list[str]:
        with self.database.read() as connection:
            return browsing.event_names(connection)

    def save_player(self, player: Player) -> Player:
        """Create the player if their id is 0, else update them."""
        with self.database.write(f"{'Edit' if player.id else 'Add'} {tidy(player.name)}") as session:
            player_id = players.save_player(session, player)
        return self.player(player_id)

    def save_event(self, event: Event, squads: Mapping[str, Sequence[str]] | None = None) -> Event:
        """Create the event if its id is 0, else update it. Squads list names, and new ones become players."""
        sport = self.sport(event.sport)
        if event.rules.scoring is not None:
            sport.system(event.rules.scoring)
        event = replace(event, sport=sport.name, rules=checked_rules(event.rules))
        with self.database.write(f"{'Edit' if event.id else 'Add'} {tidy(event.name)}") as session:
            event_id = events.save_event(session, event)
            if squads is not None:
                ids = {team: [self._ensure_player(name) for name in names] for team, names in squads.items()}
                events.save_squads(session.connection(), event_id, ids)
        return self.event(event_id)

    def _ensure_player(self, name: str) -> int:
        return (self.player(name) if self.players_called(name) else self.save_player(Player(0, name))).id

    def save_matches(self, entries: Sequence[NewMatch], label: str = "") -> list[int]:
        """Add all of the matches or none, and return their ids."""
        with self.database.write(label or f"Add {counted(len(entries), 'match')}") as session:
            return matches.add_matches(session, entries)

    def replace_match(self, match_id: int, entry: NewMatch, label: str = "Edit match") -> None:
        with self.database.write(label) as session:
            matches.replace_match(session, match_id, entry)
