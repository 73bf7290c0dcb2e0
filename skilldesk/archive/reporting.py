"""Reports to publish."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Unpack

from skilldesk.analysis.history.book import MOST
from skilldesk.analysis.ratings.history import DEFAULT_ENGINE
from skilldesk.archive import facts
from skilldesk.archive.base import OpenArchive
from skilldesk.archive.browsing import crosstable, profile
from skilldesk.archive.distributions import distribution
from skilldesk.archive.draw_reports import draw_report
from skilldesk.archive.forecasting import history
from skilldesk.archive.history import records
from skilldesk.archive.keywords import FitKeywords
from skilldesk.archive.outcomes import sheets_of, standings
from skilldesk.archive.rating import rate
from skilldesk.domain.errors import AnalysisError, InputError, TooFewMatchesError
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Period, Selection
from skilldesk.publishing import events, kinds
from skilldesk.publishing.model import Report
from skilldesk.publishing.records import record_report
from skilldesk.publishing.request import DEFAULT_ROWS, DRAW_KINDS, ReportRequest
from skilldesk.publishing.scope import Scope
from skilldesk.rating.density import Theorem


class ReportKeywords(FitKeywords, total=False):
    """The fields of `ReportRequest`, which explains them."""

    title: str
    top: int
    engine: str | None
    options: Mapping[str, Any]
    min_games: int
    active_since: str | None
    moved_since: str | None
    player: int | str | None
    by: str
    periods: tuple[Period, ...]
    only: tuple[str, ...]
    density: str
    stacked: bool | None
    bandwidth: float | Literal["theorem"] | None
    order: int | None
    records: tuple[str, ...]
    published: tuple[str, ...]


def report(
    archive: OpenArchive,
    kind: str = "leaderboard",
    *,
    selection: Selection | None = None,
    tick: Tick = no_tick,
    **keywords: Unpack[ReportKeywords],
) -> Report:
    """Other keywords are the fields of `ReportRequest`, or else the engine's options."""
    details: dict[str, Any] = {**keywords}
    known = {name: details.pop(name) for name in ReportRequest.__dataclass_fields__ if name in details}
    known.setdefault("options", details)
    request = ReportRequest(kind, selection or Selection(), **known)
    return make_report(archive, request, tick)


def make_report(archive: OpenArchive, request: ReportRequest, tick: Tick = no_tick) -> Report:
    if request.kind in DRAW_KINDS:
        return draw_report(archive, request, tick)
    if request.kind == "player":
        if not request.player:
            raise InputError("A player card needs a player's name.", field="player")
        request = replace(request, player=archive.player(request.player).id)
    if request.grouping == "period":
        request = replace(request, periods=tuple(facts.periods(archive)))
    scope = Scope(archive.snapshot(stage(tick, 0, 0.2)), request)
    body = _report_body(archive, request, scope, stage(tick, 0.2, 1))
    return scope.headed(body, archive.path.stem).shortened(request.top)


def _report_body(archive: OpenArchive, request: ReportRequest, scope: Scope, tick: Tick) -> Report:
    selection = request.selection
    match request.kind:
        case "standings" | "crosstable":
            return _of_events(archive, request, tick)
        case "results":
            ids = scope.games.match_id
            public = [one for one in archive.details() if one.public]
            return kinds.results(
                list(archive.matches_by_id(ids[-request.top :].tolist(), tick)), len(ids), public
            )
        case "player":
            return _player_card(archive, request, scope, tick)
        case "records":
            most = MOST if request.top == DEFAULT_ROWS else request.top
            return record_report(
                records(archive, *request.records, selection=selection, most=most, tick=tick), most
            )
        case "comparison":
            found = distribution(
                archive,
                request.grouping,
                selection=selection,
                periods=request.periods,
                only=request.only,
                bandwidth=Theorem() if request.bandwidth == "theorem" else request.bandwidth,
                order=request.order,
                tick=tick,
            )
            return kinds.comparison(found, request.density == "corrected", request.stacked)
    board = rate(
        archive,
        request.engine,
        selection=selection,
        moved_since=scope.moved_since,
        min_games=request.min_games,
        active_since=request.active_since,
        tick=tick,
        **request.options,
    )
    return kinds.leaderboard(board, request.top)


def _of_events(archive: OpenArchive, request: ReportRequest, tick: Tick) -> Report:
    found = standings(archive, selection=request.selection, tick=stage(tick, 0, 0.7))
    tournament, is_grid = found.tournament, request.kind == "crosstable"
    if tournament is None:
        flat = kinds.crosstable(found, crosstable(archive, found)) if is_grid else None
        return flat or kinds.standings(found, request.top)
    sheets = sheets_of(archive, tournament, stage(tick, 0.7, 1))
    if found.is_one_table:
        own = kinds.crosstable(found, sheets.grids[0]) if is_grid else kinds.standings(found, request.top)
        rubbers = map(events.table_section, () if is_grid else sheets.rubbers)
        return events.crowned(replace(own, sections=[*own.sections, *rubbers]), tournament)
    if is_grid and sheets.grids:
        return events.grids(tournament, sheets.grids)
    return events.stages(tournament, [part[1:] for part in sheets.stages], sheets.rubbers)


def _player_card(archive: OpenArchive, request: ReportRequest, scope: Scope, tick: Tick) -> Report:
    """A player who cannot be rated still has a record."""
    assert request.player is not None
    record = profile(archive, request.player, selection=request.selection, tick=stage(tick, 0, 0.1))
    if not record.played:
        raise TooFewMatchesError(f"{record.player.label} has no result in this selection.")
    latest = list(archive.matches_by_id(scope.games.match_id[scope.decided][-kinds.CARD_ROWS :].tolist()))
    selection = replace(request.selection, sport=scope.sports[0] if len(scope.sports) == 1 else None)
    try:
        board = rate(
            archive, request.engine, selection=selection, tick=stage(tick, 0.1, 0.7), **request.options
        )
    except AnalysisError as error:
        return replace(kinds.player_card(record, latest), warnings=[f"No rating is shown. {error}"])
    own = {"engine": request.engine, **request.options} if board.engine in (DEFAULT_ENGINE, "elo") else {}
    try:
        past = history(archive, request.player, selection=selection, tick=stage(tick, 0.7, 1), **own)
    except AnalysisError:
        past = None
    return kinds.player_card(record, latest, kinds.Ranks(board), past)
