"""The club's web site."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from skilldesk.analysis.history.book import KINDS, record_book
from skilldesk.analysis.ratings.fitting import LATEST, RatingRequest, Ratings, rate
from skilldesk.analysis.ratings.history import DEFAULT_ENGINE, history
from skilldesk.analysis.records.listings import event_list, player_list
from skilldesk.analysis.records.profile import profile
from skilldesk.archive import facts
from skilldesk.archive.base import OpenArchive
from skilldesk.archive.outcomes import sheets_of
from skilldesk.archive.structure import tournaments
from skilldesk.domain.errors import AnalysisError, TooFewMatchesError
from skilldesk.domain.games import Ints, starts
from skilldesk.domain.memory import uncollected
from skilldesk.domain.names import tidy
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Match, Selection
from skilldesk.presentation.cells import Kind, Ref
from skilldesk.publishing import events, kinds
from skilldesk.publishing.content import Content
from skilldesk.publishing.scope import facts_of
from skilldesk.publishing.site import pages
from skilldesk.publishing.site.folder import HOME, Site, refresh
from skilldesk.publishing.site.layout import Layout, address_of
from skilldesk.publishing.site.request import SiteRequest, read_logo
from skilldesk.sports import sports_of
from skilldesk.tournaments.structure import Tournament
from skilldesk.tournaments.tally import decided

MOST_RATED = 1_000
MOST_RESULTS = 500
"""On one event's or one player's page, and likewise the rows of each of its tables."""
_MOST_RECORDS = 20
_MOST_KEPT = 500_000
"""Appearances in the matches that stay in memory. Each takes up to 500 bytes."""
_HONOURS = ("titles", "champion")


def site(
    archive: OpenArchive,
    out: str | PathLike[str],
    *,
    selection: Selection | None = None,
    name: str | None = None,
    logo: str | PathLike[str] | None = None,
    replace: bool = False,
    tick: Tick = no_tick,
) -> Site:
    """Write the web site into the folder `out`, or bring it up to date.

    The club's `name` and `logo` default to those last published from the window. A file that SkillDesk did
    not write, or that was changed since, stops it unless `replace` is true.
    """
    last = facts.last_site(archive)
    picture = last.logo if logo is None else read_logo(Path(logo))
    request = SiteRequest(last.name if name is None else name, picture, selection or Selection())
    return make_site(archive, request, Path(out), replace, tick)


def make_site(
    archive: OpenArchive, request: SiteRequest, folder: Path, replace_files: bool, tick: Tick
) -> Site:
    request = replace(request, name=tidy(request.name) or archive.path.stem)
    made = _Pages(archive, request.selection, stage(tick, 0, 0.3))
    files = Layout(request, made.menu, made.names).files(made.pages)
    return refresh(folder, files, replace_files, stage(tick, 0.3, 1))


class _Pages:
    """Fits the ratings once, and sorts the matches once by player and by event."""

    def __init__(self, archive: OpenArchive, selection: Selection, tick: Tick) -> None:
        self._archive, self._selection = archive, selection
        self._snapshot = snapshot = archive.snapshot(stage(tick, 0, 0.1))
        self._games = games = snapshot.select(selection)
        if not len(games):
            raise TooFewMatchesError("There are no matches to publish in this selection.")
        self._public = [one for one in archive.details() if one.public]
        self._by_player, self._by_event = _grouped(games.member), _grouped(games.event)
        self._rated: dict[str, tuple[kinds.Ranks, Ratings | None]] = {}
        self.pages: dict[str, Callable[[], Content]] = {}
        self.menu: dict[str, str] = {}
        self._players = {one.id: one for one in archive.players()}
        self._kept: dict[int, Match] = {}
        self._room = _MOST_KEPT
        with uncollected():
            self._tournaments = list(tournaments(archive, selection, stage(tick, 0.1, 0.3)))
        own_events, played = snapshot.events_in(games), np.bincount(games.event)
        sports = sorted(
            snapshot.sports_of(games),
            key=lambda name: -sum(played[one.id] for one in own_events if one.sport == name),
        )
        for at, sport in enumerate(sports):
            label = sports_of(own_events)[sport].label if len(sports) > 1 else ""
            self._add_sport(
                sport,
                label,
                at,
                stage(tick, 0.3 + 0.7 * at / len(sports), 0.3 + 0.7 * (at + 1) / len(sports)),
            )
        listed = event_list(games, own_events, idle=False).without_empty()
        players = player_list(snapshot, games, idle=False)
        self._add("events.html", "Events", partial(pages.listing, "Events", listed.without("to_play")))
        self._add("players.html", "Players", partial(pages.listing, "Players", players))
        self.names = {Ref(Kind.PLAYER, one): snapshot.names[one] for one in players.ids.tolist()}
        self.pages |= {address_of(ref): partial(self._player, ref.id) for ref in self.names}
        for one in self._tournaments:
            if len(self._by_event(one.event.id)):
                self.names[ref := Ref(Kind.EVENT, one.event.id)] = one.event.name
                self.pages[address_of(ref)] = partial(self._event, one)

    def _add(self, address: str, title: str, make: Callable[[], Content]) -> None:
        self.menu[address], self.pages[address] = title, make

    def _add_sport(self, sport: str, label: str, at: int, tick: Tick) -> None:
        selection, number = replace(self._selection, sport=sport), f"-{at + 1}" * (at > 0)

        def title(what: str) -> str:
            return f"{label} {what.lower()}" if label else what

        try:
            ratings = rate(self._snapshot, RatingRequest(selection, moved_since=LATEST), stage(tick, 0, 0.2))
            ratings = ratings.with_movement(stage(tick, 0.2, 0.3)).with_intervals(stage(tick, 0.3, 0.4))
            board: Content = kinds.leaderboard(ratings.board, MOST_RATED)
            self._rated[sport] = kinds.Ranks(ratings.board), self._over_time(ratings, stage(tick, 0.4, 0.6))
        except AnalysisError as error:
            board = Content([], [], lead=f"There are no ratings yet. {error}")
        subtitle = " · ".join(facts_of(self._snapshot, selection, self._snapshot.select(selection)))
        home = replace(board, title=title("Leaderboard"), subtitle=subtitle)
        self._add(f"ratings{number}.html" if at else HOME, home.title, lambda: home)
        own = [one for one in self._tournaments if one.event.sport == sport]
        book = record_book(
            self._snapshot, selection, lambda _: own, KINDS, _MOST_RECORDS, stage(tick, 0.6, 1)
        )
        for name, wanted in (
            ("Honours", _HONOURS),
            ("Records", [one for one in KINDS if one not in _HONOURS]),
        ):
            if chapters := [one for kind in wanted for one in book.chapters if one.kind == kind]:
                part = replace(book, chapters=chapters, timeline=book.timeline if name == "Records" else None)
                make = partial(pages.records, title(name), part, _MOST_RECORDS)
                self._add(f"{name.lower()}{number}.html", title(name), make)

    def _over_time(self, ratings: Ratings, tick: Tick) -> Ratings | None:
        if ratings.fit.history(0) is not None:
            return ratings
        with suppress(AnalysisError):
            return rate(self._snapshot, RatingRequest(ratings.request.selection, DEFAULT_ENGINE), tick)
        return None

    def _matches(self, rows: Ints) -> Sequence[Match]:
        return self._read(self._games.match_id[rows[-MOST_RESULTS:]].tolist())

    def _read(self, ids: Sequence[int]) -> Sequence[Match]:
        """A match is on its event's page and on each of its players', so it is kept while there is room."""
        kept = self._kept
        new = {one.id: one for one in self._archive.matches_by_id([one for one in ids if one not in kept])}
        if self._room > 0:
            kept |= new
            self._room -= sum(len(side.players) for one in new.values() for side in one.sides)
        return [match for one in ids if (match := kept.get(one) or new.get(one))]

    def _player(self, player_id: int) -> Content:
        player, rows = self._players[player_id], self._games.member_match[self._by_player(player_id)]
        games = self._games.take(rows)
        sports = [self._snapshot.events[event].sport for event in games.event.tolist()]
        ranks, over_time = self._rated.get(max(dict.fromkeys(sports), key=sports.count), (None, None))
        past = None
        with suppress(AnalysisError):
            past = history(over_time, [player_id]) if over_time else None
        rows = rows[decided(games)] if decided(games).any() else rows
        record = profile(self._snapshot, games, player)
        card = kinds.player_card(
            record, self._matches(rows), ranks, past, rows=MOST_RESULTS, details=self._public
        )
        about = [record.summary, *pages.public_words(player.details, self._public)]
        return replace(card, subtitle=" · ".join(about), warnings=())

    def _event(self, tournament: Tournament) -> Content:
        event, rows = tournament.event, self._by_event(tournament.event.id)
        sheets = sheets_of(self._archive, tournament, read=self._read)
        page = events.stages(tournament, [part[1:] for part in sheets.stages], sheets.rubbers)
        groups = [group for played in tournament.stages for group in played.groups]
        teams = kinds.team_scores(groups[0].standings) if len(groups) == 1 else []
        results = kinds.results(self._matches(rows), len(rows), self._public).sections[0]
        about = facts_of(self._snapshot, self._selection, self._games.take(rows))
        return replace(
            page,
            sections=[*page.sections, replace(results, heading="Results")],
            highlights=[*page.highlights, *teams],
            title=event.name,
            subtitle=" · ".join([*about, *pages.public_words(event.details, self._public)]),
        ).shortened(MOST_RESULTS)


def _grouped(owners: Ints) -> Callable[[int], Ints]:
    """Finds the indices at which an id stands, in order."""
    order, start = np.argsort(owners, kind="stable"), starts(np.bincount(owners))
    return lambda owner: order[start[owner] : start[owner + 1]] if owner + 1 < len(start) else order[:0]
