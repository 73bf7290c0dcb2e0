"""Several groups' distributions of skill side by side, each fitted on its own."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from skilldesk.analysis.distributions.differences import summary
from skilldesk.analysis.distributions.distribution import Distribution, net_of_luck, paper_estimate
from skilldesk.analysis.distributions.groups import Part
from skilldesk.analysis.ratings.preparation import left_out_in_words, rated_games
from skilldesk.domain.errors import AnalysisError, TooFewMatchesError
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Selection
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.cells import Cell, Kind, link
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.rating.density import Kernel

SCORE_HELP = (
    "The negative entropy of Jadbabaie, Makur and Shah. It rises when skills bunch together, "
    "as they also do far below a runaway leader, so it does not say which group is the most even."
)

_VAGUE = 1.5
"""A spread whose interval is wider than this could be that of a close league or of a lopsided one."""

_RANGES = (
    Column(
        "spread_range",
        "Spread's range",
        "",
        "Where the true spread lies, nine times in ten. 5, the most that is tried, means 5 or more.",
    ),
    Column("score_range", "Score's range", "", "The score's 90% bootstrap interval."),
    Column(
        "equal_range",
        "Score if equal",
        "",
        "Equal players on the same fixtures would score in this range 90% of the time.",
    ),
)


@dataclass(frozen=True, eq=False)
class Comparison(Tabular):
    groups: tuple[Distribution, ...]
    summary: str = ""
    """One sentence on which differences are real. Empty until luck is taken out."""
    notes: tuple[str, ...] = ()
    skipped: dict[str, str] = field(default_factory=dict)
    """The groups with too few matches, and the reason for each."""
    undated: int = 0
    """How many selected matches fit no year or date range for want of a date."""

    def main_rows(self) -> Iterable[object]:
        return self.groups

    def main_table(self) -> Table:
        return comparison_table(self)


def estimate(snapshot: Snapshot, part: Part, kernel: Kernel, tick: Tick = no_tick) -> Distribution:
    """One group's density and score by rank centrality, before luck is taken out."""
    tick(0)
    if not len(part.rows):
        raise TooFewMatchesError(
            "No matches are in this selection. Widen it to see how skill is spread."
            if len(snapshot.games)
            else "There are no matches yet. Enter or import some results to see how skill is spread."
        )
    everything = len(part.rows) == len(snapshot.games)
    own = snapshot if everything else replace(snapshot, games=snapshot.games.take(part.rows))
    games, _sport, left_out = rated_games(own, Selection())
    found = paper_estimate(part.name, games.compact(), snapshot.names, kernel, tick)
    return replace(found, selection=part.selection, left_out=left_out)


def compare(
    snapshot: Snapshot,
    parts: Sequence[Part],
    kernel: Kernel,
    tick: Tick = no_tick,
    known: Mapping[str, Distribution] | None = None,
) -> Comparison:
    """`estimate` each group that is not `known` already. A group with too few matches is skipped."""
    groups, skipped = [], {}
    for done, part in enumerate(parts):
        watch = stage(tick, done / len(parts), (done + 1) / len(parts))
        try:
            groups.append((known or {}).get(part.name) or estimate(snapshot, part, kernel, watch))
        except TooFewMatchesError as error:
            skipped[part.name] = str(error)
        except AnalysisError as error:
            raise AnalysisError(f"{part.name}: {error}" if len(parts) > 1 else str(error)) from error
    if len(parts) == len(skipped) == 1:
        raise TooFewMatchesError(skipped[parts[0].name])
    if not groups:
        raise TooFewMatchesError(
            f"There are too few rated matches in {listed(list(skipped))}."
            if skipped
            else "There are no such groups in this selection. Years and date ranges need dated matches."
        )
    return compared(groups, skipped, parts[0].undated)


def without_luck(comparison: Comparison, tick: Tick = no_tick) -> Comparison:
    count = len(comparison.groups)
    groups = [
        net_of_luck(group, stage(tick, done / count, (done + 1) / count))
        for done, group in enumerate(comparison.groups)
    ]
    return compared(groups, comparison.skipped, comparison.undated)


def compared(groups: Sequence[Distribution], skipped: dict[str, str], undated: int) -> Comparison:
    notes = []
    if skipped:
        notes.append(f"Too few rated matches to show: {listed(list(skipped))}.")
    if undated:
        notes.append(
            f"{counted(undated, 'match')} with no date {'is' if undated == 1 else 'are'} in no group."
        )
    if left_out := sum((Counter(group.left_out) for group in groups), Counter[str]()):
        notes.append(f"Matches left out ({left_out_in_words(left_out)}).")
    if apart := [group.name for group in groups if group.circles > 1]:
        notes.append(
            f"In {listed(apart, most=3)}, some sets of players never meet the rest, so the spread is that "
            "within each set."
        )
    if vague := [one.name for one in groups if (one.spread_high or 0) - (one.spread_low or 0) > _VAGUE]:
        notes.append(
            f"Too few matches, or too few upsets, to pin the spread down in {listed(vague, most=3)}: trust "
            "its range rather than the figure or the curve."
        )
    if bounded := [one.name for one in groups if one.spread_bound]:
        notes.append(
            f"In {listed(bounded, most=3)} the results give only a bound for the spread. That does not mean "
            "that the players are equal, or that upsets cannot happen."
        )
    finished = all(group.corrected for group in groups)
    return Comparison(tuple(groups), summary(groups) if finished else "", tuple(notes), skipped, undated)


def comparison_table(comparison: Comparison, ends_apart: bool = False) -> Table:
    """With `ends_apart`, for a spreadsheet, each end of a range is a number in a column of its own."""

    def ends(low: float | None, high: float | None) -> tuple[Cell, ...]:
        if ends_apart:
            return low, high
        return (None if low is None else f"{low:z.2f} to {high:z.2f}",)

    spreads, scores, equals = (
        [Column(one.key.replace("range", end), f"{name} {end}", "z.2f") for end in ("low", "high")]
        if ends_apart
        else [one]
        for name, one in zip(("Spread", "Score", "Score if equal"), _RANGES, strict=True)
    )
    columns = (
        *(Column("group", "Group"), Column("players", "Players", ",d"), Column("matches", "Matches", ",d")),
        Column(
            "spread",
            "Spread",
            ".2f",
            "How far true skills differ: the standard deviation of log-skill, net of luck.",
        ),
        *spreads,
        Column(
            "better_wins",
            "Better wins",
            ".0%",
            "How often the better of two random players wins, draws aside.",
        ),
        *(
            Column(
                "negative_entropy", "Paper's score" if ends_apart else "Bunching score", "z.4f", SCORE_HELP
            ),
            *scores,
            *equals,
        ),
    )
    rows = [
        (
            *(one.name, one.players, one.matches),
            one.spread if ends_apart else one.spread_bound or one.spread,
            *ends(one.spread_low, one.spread_high),
            one.better_wins if ends_apart or not one.spread_bound else None,
            *(
                one.negative_entropy,
                *ends(one.score_low, one.score_high),
                *ends(one.equal_low, one.equal_high),
            ),
        )
        for one in comparison.groups
    ]
    notes = [note for note in (comparison.summary, *comparison.notes) if note]
    return Table(columns, rows, "How skill is spread", notes)


def players_table(group: Distribution) -> Table:
    skill = Column(
        "skill", "Skill, 0 to 1", ".4f", "Rank centrality with every pair smoothed. The best has 1."
    )
    rows = zip(group.names, group.player_ids.tolist(), group.skills.tolist(), strict=True)
    return Table(
        (Column("name", "Player"), skill),
        [(link(name, Kind.PLAYER, player), level) for name, player, level in rows],
        group.name,
    )
