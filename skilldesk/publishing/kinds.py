"""What each kind of report holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from skilldesk.analysis.distributions.charts import (
    MOST_CURVES,
    MOST_OVERLAID,
    SPREAD,
    densities_chart,
    figures_chart,
)
from skilldesk.analysis.distributions.comparison import Comparison, comparison_table
from skilldesk.analysis.ratings.charts import LEADERS, history_chart, ratings_chart
from skilldesk.analysis.ratings.history import RatingHistory
from skilldesk.analysis.ratings.leaderboard import (
    SCALE_HELP,
    Leaderboard,
    Standing,
    leaderboard_table,
    range_in_words,
)
from skilldesk.analysis.records.profile import Profile
from skilldesk.domain.dates import show_date
from skilldesk.domain.details import Detail
from skilldesk.domain.errors import TooFewMatchesError
from skilldesk.domain.records import Match
from skilldesk.domain.results import Status
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.columns import Column
from skilldesk.presentation.match_table import MATCH_COLUMNS, detail_column, match_cells, row_of
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import (
    finishers,
    linked_side,
    order_in_words,
    remarks,
    versus,
    winner_first,
)
from skilldesk.publishing.content import Highlight, Moves, Section
from skilldesk.publishing.events import place_lines
from skilldesk.publishing.model import Report
from skilldesk.rating.registry import ENGINES
from skilldesk.tournaments.standings import Standings

MOST_FIGURES = 30
MOST_FINISHERS = 100
CARD_ROWS = 12
_RESULT_COLUMNS = (
    Column("date", "Date"),
    Column("order", "Finishing order"),
    *(one for one in MATCH_COLUMNS if one.key in ("first", "verb", "second", "result")),
    Column("note", "Note"),
    Column("event", "Event"),
)
_MOVES = Moves("movement", "Move", "+d")


def leaderboard(board: Leaderboard, top: int) -> Report:
    if not board.players:
        raise TooFewMatchesError("Nobody has played enough matches, or lately enough, to be listed.")
    players = board.players[:top]
    table = leaderboard_table(board, compact=True)
    table = replace(table.without("group").take(slice(top)), title="", notes=())
    if "movement" in table.keys:
        table = table.with_column(replace(_MOVES, help=table.column("movement").help))
    bands = [_band(one, board) for one in players] if board.ranks_groups or not players[-1].ranked else []
    draws = any(board.column("drawn"))
    ranking = Section(
        table=table,
        lines=[_rated_line(one, board, draws) for one in players],
        bands=bands,
        strong={"name", "scale"},
        minor={*table.keys} - {"rank", "movement", "name", "scale", "won", "drawn", "lost"},
        total=len(board.players),
    )
    # Groups that never met are on different scales, so only the first is drawn.
    drawn = sum(
        one.group == players[0].group and one.ranked == players[0].ranked for one in players[:LEADERS]
    )
    heading = "How sure is the order?" if board.has_intervals else "Ratings"
    chart = Section(heading, chart=ratings_chart(board, drawn))
    method = [_engine_note(board), SCALE_HELP, f"The record is won{'–drawn' * draws}–lost."]
    if board.has_intervals:
        method.append(
            "Ranges hold the true rating nine times in ten; where they overlap, the order is unsure."
        )
    if board.moved_since:
        method.append(f"Arrows show places gained or lost since {board.moved_since}.")
    return Report([ranking, chart], [*method, *board.notes], _leaders(board), warnings=board.warnings)


def _band(player: Standing, board: Leaderboard) -> str:
    return "Not ranked" if not player.ranked else f"Group {player.group}" if board.ranks_groups else "Ranked"


def _engine_note(board: Leaderboard) -> str:
    engine = ENGINES[board.engine]
    rated = board.summary.replace(f"{engine.label} ratings", "Ratings", 1)
    return f"{rated}, by the method called {engine.label}. {engine.summary.partition(' Best ')[0]}"


def _rated_line(player: Standing, board: Leaderboard, draws: bool) -> str:
    moved = (
        "new"
        if board.moved_since and player.ranked and player.movement is None
        else _MOVES.show(player.movement or None)
    )
    record = _record(player.won, player.drawn if draws else None, player.lost)
    parts = (
        f"{player.rank}. " * player.ranked + player.name,
        str(player.scale),
        f"({record})",
        moved,
    )
    return " ".join(filter(None, (*parts, player.why_not_ranked or "provisional" * player.provisional)))


def _record(won: int, drawn: int | None, lost: int) -> str:
    return "–".join(f"{count:,}" for count in (won, drawn, lost) if count is not None)


def _leaders(board: Leaderboard) -> list[Highlight]:
    players, found = list(board.players), []
    if len(players) == 1 or players[1].rank > 1:
        label = "Top rated" if not board.ranks_groups else f"Top of group {players[0].group}"
        found.append(Highlight(label, players[0].name, range_in_words(players[0])))
    climber = max(players, key=lambda one: one.movement or 0)
    if (gain := climber.movement or 0) > 0:
        detail = f"up {counted(gain, 'place')} to number {climber.rank:,}"
        found.append(Highlight("Biggest climb", climber.name, detail))
    winner = max(players, key=lambda one: one.won)
    if sum(one.won == winner.won for one in players) == 1:
        found.append(Highlight("Most wins", winner.name, f"{winner.won:,} of {winner.played:,} played"))
    return found


def standings(found: Standings, top: int) -> Report:
    whole = found.table.without_zeros("drawn")
    shown = Table(whole.columns, whole.rows[:top])
    table = Section(
        "Players" if found.teams else "",
        shown,
        lines=place_lines(shown),
        strong={"name", "points"},
        minor={*found.table.keys} - {"rank", "name", "played", "difference", "points"},
        total=len(found.players),
    )
    rounds = found.team_table
    by_round = [f"{name}: {' – '.join(rounds.shown([name, *points])[1:])}" for name, *points in rounds.rows]
    teams = [Section(versus(one.name for one in found.teams), rounds, lines=by_round)]
    draws = "drawn" in shown.keys and any(shown.cells("drawn"))
    method = [*found.notes, f"The record is won{'–drawn' * draws}–lost."]
    return Report([*teams * (len(rounds.rows) > 1), table], method, team_scores(found))


def team_scores(found: Standings) -> list[Highlight]:
    return [
        Highlight(team.name, f"{team.points:g}", f"won {team.won}, drew {team.drawn}, lost {team.lost}")
        for team in found.teams
    ]


def crosstable(found: Standings, table: Table) -> Report:
    section = Section(table=table, strong={"name", "points"}, grid=True)
    return Report([section], found.notes, team_scores(found))


def results(matches: Sequence[Match], total: int, details: Sequence[Detail] = ()) -> Report:
    method = [
        "Results are in playing order, written as they were entered.",
        "Walkovers, retirements and other matches that were not simply played and rated say so.",
    ]
    several = len({match.event_id for match in matches}) > 1
    places = [(show_date(one.date), one.event * several, _round(one.round or "")) for one in matches]
    bands = [" · ".join(filter(None, place)) for place in places]
    section = _results(matches, details, dated=False)
    if any(bands):
        section = replace(section, bands=[band or "Undated" for band in bands])
    if all(match.status is Status.PENDING for match in matches):
        return Report([replace(section, total=total)], [], kind="Fixtures")
    return Report([replace(section, total=total)], method)


def _results(matches: Sequence[Match], details: Sequence[Detail], dated: bool) -> Section:
    """Notes typed on a match are private, so the Note column holds only remarks such as `retired`."""
    extra = list(map(detail_column, details))
    keys = [one.key for one in extra]
    rows, lines = [], []
    for match in map(winner_first, matches):
        cells, remark = match_cells(match, linked=True), remarks(match) * (match.status is not Status.PENDING)
        date = cells.date if dated else ""
        said = ("", cells.first, cells.verb, cells.second, cells.result)
        if len(match.sides) > 2 and match.sides[0].place:
            said = (order_in_words(finishers(match, linked_side), MOST_FINISHERS), "", "", "", "")
        rows.append((date, *said, remark, cells.event if dated else "", *row_of(cells, keys)))
        lines.append(" ".join(filter(None, (date and f"{date}:", *said, remark and f"({remark})"))))
    table = Table([replace(one, help="") for one in (*_RESULT_COLUMNS, *extra)], rows).without_empty()
    return Section(
        table=table, lines=lines, strong={"result"}, minor={"date", "event", *keys}, keep_last=True
    )


def _places(matches: Sequence[Match], player_id: int) -> Section:
    """Where one player came in each finishing order."""
    rows = []
    for match in matches:
        own = next(side for side in match.sides if player_id in side.player_ids)
        contest = " · ".join(filter(None, (show_date(match.date), match.event, _round(match.round or ""))))
        rows.append((contest, own.mark or own.place, len(match.sides)))
    table = Table(
        (Column("contest", "Contest"), Column("place", "Place", "d"), Column("field", "Field", "d")), rows
    )
    return Section(table=table, lines=["{}: {} of {}".format(*row) for row in rows], strong={"place"})


def _round(name: str) -> str:
    return f"Round {name}" if name.replace(".", "").isdecimal() else name


class Ranks:
    """A leaderboard, by player."""

    def __init__(self, board: Leaderboard) -> None:
        self.board = board
        self._rows = {player: row for row, player in enumerate(board.column("id"))}
        self._ranked = Counter(compress(board.column("group"), board.column("ranked")))

    def highlight(self, player_id: int) -> Highlight | None:
        if player_id not in self._rows:
            return None
        own = self.board.players[self._rows[player_id]]
        rank = f"{own.rank:,} of {self._ranked[own.group]:,}" if own.ranked else "Not ranked"
        return Highlight("Rank", rank, f"rated {range_in_words(own)}{', provisional' * own.provisional}")


def player_card(
    profile: Profile,
    latest: Sequence[Match],
    ranks: Ranks | None = None,
    history: RatingHistory | None = None,
    *,
    rows: int = CARD_ROWS,
    details: Sequence[Detail] = (),
) -> Report:
    recent, form = _results(latest, details, dated=True), list(profile.form)
    if all(len(match.sides) > 2 for match in latest):
        recent = _places(latest, profile.player.id)
        form = [place for _, place, _ in recent.texts()]
    draws = bool(profile.drawn)
    record = _record(profile.won, profile.drawn or None, profile.lost)
    highlights = [
        Highlight(
            f"Won{'–drawn' * draws}–lost", record, f"longest winning run {profile.longest_winning_run:,}"
        ),
        Highlight("Form", " ".join(form[-6:]), "latest last"),
    ]
    method = ["Records count every match with a result." + " Success counts a draw as half a win." * draws]
    if ranks and (rank := ranks.highlight(profile.player.id)):
        highlights.insert(0, rank)
        method.append(_engine_note(ranks.board))
    sections = []
    if history and len((career := history.players[0]).time) > 1:
        sections.append(Section(f"Rating over time ({history.label})", chart=history_chart(history)))
        if career.low is not None:
            method.append("The shaded band holds the true rating nine times in ten.")
    if len(latest) > CARD_ROWS and recent.table:  # In a long list, the latest must not be at the bottom.
        recent = replace(recent, table=recent.table.take(slice(None, None, -1)), lines=recent.lines[::-1])
    sections.append(replace(recent, heading="Latest results"))
    for heading, listing in (
        ("Partners", profile.partners),
        ("Opponents", profile.opponents),
        ("Events", profile.by_event),
    ):
        if listing.rows:
            table = (listing if draws else listing.without("drawn")).take(slice(rows))
            records = table.only(table.keys[0], "won", *["drawn"] * draws, "lost")
            lines = [f"{name}: {'–'.join(record)}" for name, *record in map(records.shown, records.rows)]
            minor, total = {"played", "last_played"}, len(listing)
            sections.append(Section(heading, table, lines=lines, minor=minor, total=total))
    return Report(
        sections,
        method,
        highlights,
        warnings=ranks.board.warnings if ranks else (),
        title=profile.player.label,
    )


def comparison(found: Comparison, corrected: bool = True, stacked: bool | None = None) -> Report:
    groups, table = found.groups, comparison_table(found)
    columns = table.columns
    figures = Section(
        table=Table(columns, table.rows),
        lines=[
            f"{one.name}: spread {one.spread_bound}"
            if one.spread_bound
            else f"{one.name}: spread {one.spread:.2f} ({one.spread_low:.2f} to {one.spread_high:.2f}), "
            f"the better side wins {one.better_wins:.0%}"
            for one in groups
        ],
        strong={"group", "spread"},
        minor={*table.keys} - {"group", "spread", "spread_range", "better_wins"},
    )
    stacked = len(groups) > MOST_OVERLAID if stacked is None else stacked
    heading = f"How skill is distributed, {'with luck taken out' if corrected else 'with luck included'}"
    if len(groups) > MOST_CURVES:
        heading += f" ({MOST_CURVES} of the {len(groups):,} groups)"
    first = groups[:MOST_FIGURES]
    spread = "Spread" if len(first) == len(groups) else f"Spread (the first {len(first)} groups)"
    sections = [
        figures,
        Section(spread, chart=figures_chart(first, SPREAD)),
        Section(heading, chart=densities_chart(groups, corrected, stacked)),
    ]
    names = listed([one.name for one in groups]) if len(groups) <= 3 else ""
    method = [
        "Spread is how far true skills differ once luck is taken out: the standard deviation of log-skill "
        "under the Bradley-Terry model. A lower spread means closer contests.",
        "“Better wins” is how often the better of two random players wins, draws aside.",
        "The bunching score is the negative entropy of Jadbabaie, Makur and Shah. It also rises behind a "
        "runaway leader, so it does not say which group is the most even.",
    ]
    return Report(sections, [*method, *found.notes], lead=found.summary, title=names)
