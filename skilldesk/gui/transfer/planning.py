"""The wizard's state: what the user has decided, and the plan that a worker last made of it."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.messages import worded
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick, stage
from skilldesk.gui.workspace import Workspace
from skilldesk.importing.plan import NewName, Part, Plan
from skilldesk.importing.source import Source

FIRST_ROWS, LONG_ROWS = 1_000, 15_000
_FREED_AT_ONCE = 10_000
_OF_THE_FILE = {"encoding", "separator", "mends", "row_corrections", "row_removals"}
"""Choices that suit every sheet of a file, or that name their sheet."""


@dataclass(frozen=True)
class Decisions:
    sources: tuple[Source, ...]
    names: Mapping[str, str] = field(default_factory=dict)
    """The player that each reviewed spelling stands for."""


class Planning(QObject):
    started = Signal()
    planned = Signal()
    glimpsed = Signal(object)
    """A `Part` with only the first rows of a large file, read as the latest answer has it."""
    failed = Signal(str)

    def __init__(self, parent: QObject, workspace: Workspace, sources: Iterable[Source]) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.lane = workspace.lane()
        self.decisions = Decisions(tuple(sources))
        self.plan: Plan | None = None
        self.new_names: Sequence[NewName] = ()
        """Those with likely twins come first. A name stays listed once it has been given to a player."""
        self.share = 0.0
        self.watched: Part | None = None
        """The part on show, whose first rows are read ahead of the rest after an answer."""
        self._planned: Decisions | None = None
        self._earlier: list[Decisions] = []
        self._reviewed: dict[str, NewName] = {}

    @property
    def parts(self) -> Sequence[Part]:
        return self.plan.parts if self.plan else ()

    @property
    def up_to_date(self) -> bool:
        return self._planned is self.decisions

    @property
    def changed(self) -> bool:
        return bool(self._earlier)

    def source_of(self, part: Part) -> Source:
        """With the choices made since the part was planned."""
        same_file = [source for source in self.decisions.sources if source.path == part.source.path]
        return next((one for one in same_file if part.sheet in one.choices.sheets), same_file[0])

    def choose(self, parts: Sequence[Part], **changes: Any) -> None:
        """Change how these parts are read. Other sheets of their files go on being read as they were."""
        sources: list[Source] = []
        for source in self.decisions.sources:
            chosen = [part.sheet for part in parts if self.source_of(part) is source]
            others = [sheet for sheet in self._sheets_of(source) if sheet not in chosen]
            if not chosen:
                sources.append(source)
            elif not others or changes.keys() <= _OF_THE_FILE:
                sources.append(source.choosing(**changes))
            else:
                sources += [source.choosing(sheets=chosen, **changes), source.choosing(sheets=others)]
        self._decide(sources=tuple(sources))

    def choose_sheets(self, path: Path, sheets: Sequence[str]) -> None:
        """Read just these sheets of a workbook, each with the choices already made for it."""
        own = [source for source in self.decisions.sources if source.path == path]
        shares = {source: [one for one in sheets if one in source.choices.sheets] for source in own}
        shares[own[0]] += [one for one in sheets if not any(one in share for share in shares.values())]
        self._decide(
            sources=tuple(
                source.choosing(sheets=shares[source]) if source in shares else source
                for source in self.decisions.sources
                if shares.get(source, True)
            )
        )

    def name(self, new: NewName, player: str | None) -> None:
        """The spelling is that player's or, with None, a new player's."""
        self._reviewed[new.name] = new
        names = {spelling: known for spelling, known in self.decisions.names.items() if spelling != new.name}
        if player and player != new.name:
            names[new.name] = player
        if names != self.decisions.names:
            self._decide(names=names)

    def take_back(self) -> None:
        if self._earlier:
            self.decisions = self._earlier.pop()
            self.replan()

    def replan(self) -> None:
        self.share = 0.0
        if beginning := self._beginning():
            archive, names = self.workspace.archive, self.decisions.names

            def show(plan: Plan) -> None:
                self.glimpsed.emit(plan.parts[0])
                self._plan_whole()

            self.lane.run(
                "Reading",
                lambda tick: archive.plan_import([beginning], names=names, tick=stage(tick, 0, 0)),
                show,
                self._on_failure,
            )
        else:
            self._plan_whole()
        self.started.emit()

    def _beginning(self) -> Source | None:
        """Of the part on show, if it is to be read another way and the whole plan will take a while."""
        part = self.watched
        rows = sum(len(one.table.rows) for one in self.parts if one.table)
        if (
            not part
            or rows < LONG_ROWS
            or all(one.path != part.source.path for one in self.decisions.sources)
        ):
            return None
        if (source := self.source_of(part)) is part.source:
            return None
        return source.choosing(sheets=[part.sheet] if part.sheet else ()).beginning(FIRST_ROWS)

    def _plan_whole(self) -> None:
        archive, decisions = self.workspace.archive, self.decisions
        decided = {name: self._reviewed[name] for name in decisions.names}

        def work(tick: Tick) -> tuple[Plan, Sequence[NewName]]:
            def watched(share: float) -> None:
                tick(share)
                self.share = share

            plan = archive.plan_import(decisions.sources, names=decisions.names, tick=stage(watched, 0, 0.9))
            found = plan.new_names(stage(watched, 0.9, 1)) if plan.report.new_players else []
            names = {new.name: new for new in _asked_once(found)} | decided
            return plan, sorted(names.values(), key=lambda new: (not new.twins, fold(new.name)))

        self.lane.run("Reading", work, self._on_plan, self._on_failure)

    def close(self) -> None:
        self.lane.drop()
        tables = [part.table for part in self.parts if part.table]
        rows = [held for one in tables for held in (one.rows, one.lines, one.sheet.rows, one.sheet.lines)]
        _let_go([*(part.matches for part in self.parts), *rows])

    def _sheets_of(self, source: Source) -> list[str]:
        return [part.sheet for part in self.parts if self.source_of(part) is source]

    def _decide(self, **changes: Any) -> None:
        self._earlier.append(self.decisions)
        self.decisions = replace(self.decisions, **changes)
        self.replan()

    def _on_plan(self, answer: tuple[Plan, Sequence[NewName]]) -> None:
        earlier = self.parts
        self.plan, self.new_names = answer
        self._planned = self.decisions
        self.planned.emit()
        _let_go([part.matches for part in earlier])

    def _on_failure(self, error: SkillDeskError) -> None:
        self.failed.emit(worded(error))


def _let_go(lists: Sequence[list[Any]]) -> None:
    """Freeing a million rows in one go would hold the interpreter's lock, and the window with it."""

    def free() -> None:
        for items in long:
            while items:
                del items[-_FREED_AT_ONCE:]

    if long := [items for items in lists if len(items) > _FREED_AT_ONCE]:
        threading.Thread(target=free, daemon=True).start()


def _asked_once(names: Sequence[NewName]) -> Iterable[NewName]:
    """Of two new spellings that are alike, only the rarer is in doubt."""
    weights = {new.name: (new.matches, -at) for at, new in enumerate(names)}
    for new in names:
        likelier = tuple(
            twin for twin in new.twins if twin not in weights or weights[twin] > weights[new.name]
        )
        yield replace(new, twins=likelier) if new.twins else new
