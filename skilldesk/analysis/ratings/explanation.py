"""Why a player has their rating."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from skilldesk.analysis.ratings.expectations import Expectations, Happening
from skilldesk.analysis.ratings.fitting import Ratings
from skilldesk.analysis.ratings.leaderboard import Standing
from skilldesk.analysis.ratings.units import margin_in_words
from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import AnalysisError
from skilldesk.domain.games import Floats, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.cells import Cell, Kind, link
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import ordinal

MOST_MATCHES = 500


@dataclass(frozen=True, slots=True)
class Contribution:
    match: Happening
    effect: float | None
    """How far the match moved the rating."""
    share: float | None
    """The match's term in an exact split of the rating."""
    points: float | None
    """The effect in points of the common scale."""


@dataclass(frozen=True)
class Explanation(Tabular):
    player: Standing
    sentences: tuple[str, ...]
    """Where the player stands, then the match that helped most and the one that cost most."""
    matches: tuple[Contribution, ...]
    """The player's own, the most telling first."""
    other_shares: float | None
    """The rest of the exact split: other players' matches, which say how strong the opposition was."""
    number_format: str

    def main_rows(self) -> Iterable[object]:
        return self.matches

    def main_table(self) -> Table:
        return explanation_table(self)


def explain(ratings: Ratings, player_id: int, tick: Tick = no_tick) -> Explanation:
    games, board = ratings.prepared.games, ratings.board
    if player_id not in board.column("id"):
        raise AnalysisError(f"{ratings.prepared.snapshot.names[player_id]} is not on this leaderboard.")
    standing = board.players[board.column("id").index(player_id)]
    index = int(np.searchsorted(games.player_ids, player_id))
    sides = np.searchsorted(games.member_start, np.flatnonzero(games.member == index), side="right") - 1
    matches = np.searchsorted(games.side_start, sides, side="right") - 1
    influences = ratings.fit.influences(np.array([index]), stage(tick, 0, 0.5))
    shares = ratings.fit.shares(index, stage(tick, 0.5, 0.9))
    order = np.arange(len(matches))[::-1]
    if influences is not None:
        order = order[np.argsort(-np.abs(influences[matches[order], 0]), kind="stable")]
    kept, seats = matches[order[:MOST_MATCHES]], (sides - games.side_start[matches])[order[:MOST_MATCHES]]
    expectations = Expectations(ratings, kept)
    contributions = tuple(
        Contribution(
            expectations.happening(at, int(expectations.games.side_start[at] + seat)),
            None if influences is None else float(influences[match, 0]),
            None if shares is None else float(shares[match]),
            None if influences is None else float(influences[match, 0] * ratings.fit.points_per_unit),
        )
        for at, (match, seat) in enumerate(zip(kept, seats, strict=True))
    )
    number_format = board.change_format
    sentences = [
        " ".join([*_standing_in_words(ratings, standing), _opposition(ratings, sides, matches)]),
        *_extremes(contributions, ratings.fit.in_margins),
    ]
    others = None if shares is None else float(standing.rating - shares[kept].sum())
    return Explanation(standing, tuple(sentences), contributions, others, number_format)


def _standing_in_words(ratings: Ratings, player: Standing) -> list[str]:
    board = ratings.board
    if ratings.fit.in_margins:
        size = margin_in_words(player.rating, ratings.prepared.declared)
        edge = f"{size} {'better' if player.rating >= 0 else 'worse'} than an average {board.noun}"
    else:
        edge = f"and would score {player.edge:.0%} against an average {board.noun}"
    group = f" in group {player.group}" if board.ranks_groups else ""
    record = (
        f"won {player.won:,}, " + f"drawn {player.drawn:,}, " * bool(player.drawn) + f"lost {player.lost:,}"
    )
    place = f"{ordinal(player.rank)}{group}" if player.ranked else f"not ranked ({player.why_not_ranked})"
    sentences = [f"{player.name} is {place}, rated {player.scale}, {edge} ({record})."]
    if player.best_rank and player.worst_rank and player.best_rank < player.worst_rank:
        sentences.append(
            f"Anywhere from {ordinal(player.best_rank)} to {ordinal(player.worst_rank)} is plausible."
        )
    if player.provisional:
        sentences.append(f"The rating is provisional, as it rests on {counted(player.played, 'match')}.")
    if player.inseparable_from:
        sentences.append(
            f"Having always played with {listed(player.inseparable_from)}, they cannot be rated apart."
        )
    return sentences


def _opposition(ratings: Ratings, sides: Ints, matches: Ints) -> str:
    games, rating = ratings.prepared.games, ratings.scale
    total: Floats = np.r_[0, np.cumsum(rating[games.member])]
    own = games.member_start[sides], games.member_start[sides + 1]
    everyone = (
        games.member_start[games.side_start[matches]],
        games.member_start[games.side_start[matches + 1]],
    )
    theirs = total[everyone[1]] - total[everyone[0]] - total[own[1]] + total[own[0]]
    mean = np.mean(theirs / (everyone[1] - everyone[0] - own[1] + own[0]))
    return f"Their opponents' average rating is {mean:.0f}."


def _extremes(contributions: tuple[Contribution, ...], by_margin: bool) -> list[str]:
    """The match that helped most, and the one that cost most."""
    sentences = []
    for way, opening in ((1, "Helped most"), (-1, "Cost most")):
        one = next((one for one in contributions if way * (one.effect or 0) > 1e-9), None)
        if one:
            match = one.match
            told = f"{opening} ({one.points:+z.1f} points): {match.result} (expected: {match.expectation})."
            if way < 0 and match.won and 0 < match.actual < match.expected and by_margin:
                told += " A win by less than expected lowers a rating."
            sentences.append(told)
    return sentences


def explanation_table(explanation: Explanation) -> Table:
    """A row per match, in the explanation's order."""
    number, matches = explanation.number_format, explanation.matches
    shown: dict[Column, list[Cell]] = {
        Column("points", "Points", "+z.1f", "How far this match moved the rating."): [
            one.points for one in matches
        ],
        Column("result", "Result"): [
            link(one.match.result, Kind.MATCH, one.match.match_id) for one in matches
        ],
        Column("expectation", "Expected", None, "What the ratings expect of it."): [
            one.match.expectation for one in matches
        ],
        Column("date", "Date", ""): [
            show_date(one.match.date) if one.match.date else None for one in matches
        ],
        Column(
            "share",
            "Share",
            number,
            "This match's term when ridge's own figure is split exactly among all matches.",
        ): [one.share for one in matches],
    }
    shown = {column: cells for column, cells in shown.items() if any(cell is not None for cell in cells)}
    notes = []
    if explanation.player.played > len(matches):
        notes.append(f"These are {len(matches):,} of {counted(explanation.player.played, 'match')}.")
    if explanation.other_shares is not None:
        notes.append(
            f"With {explanation.other_shares:{number}} from other matches, the shares add up to the figure."
        )
    return Table(
        list(shown), list(zip(*shown.values(), strict=True)), "\n".join(explanation.sentences), notes
    )
