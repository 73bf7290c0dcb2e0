"""Which differences in the spread of skill are real, in one sentence."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from skilldesk.analysis.distributions.distribution import Distribution
from skilldesk.domain.games import Bools
from skilldesk.domain.words import listed

FALSE_ALARMS = 0.05
"""At most this share of comparisons among groups that are really alike claims any difference at all."""


def wider(groups: Sequence[Distribution]) -> Bools:
    """Whether the row's group surely has a wider spread than the column's: a likelihood-ratio test of each
    pair, with Bonferroni's allowance for the number of pairs."""
    deviance = np.array([group.deviance for group in groups])
    bar = _bar(len(groups) * (len(groups) - 1) // 2)
    against_one_spread = np.array([(own + deviance).min(axis=1) for own in deviance])
    # A claim must also be visible in the table, as intervals that do not overlap.
    return np.asarray((against_one_spread > bar) & _apart(groups))


def summary(groups: Sequence[Distribution]) -> str:
    if len(groups) == 1:
        return _alone(groups[0])
    groups = sorted(groups, key=lambda group: -(group.spread or 0))
    surely = wider(groups)
    if not surely.any():
        cannot = "The results cannot show which is the more evenly matched"
        if apart := _ranges_apart(groups):
            raised = (
                f"among {len(groups):,} groups luck alone can part one pair"
                if len(groups) > 2
                else "the gap is just too small to rule luck out"
            )
            both = f"{apart[0].name} and {apart[1].name}"
            return f"{cannot}. The ranges of {both} do not overlap, but {raised}."
        if len(groups) == 2 or groups[0].spread == groups[-1].spread:
            return f"{cannot}: luck could explain any difference."
        return (
            f"{cannot}: luck could explain even the gap between the widest spread of skill "
            f"({groups[0].name}) and the narrowest ({groups[-1].name})."
        )
    # The largest block of sure differences: each of these groups is wider than each of those.
    blocks = [(surely[:, row].all(axis=1), row) for row in np.unique(surely, axis=0) if row.any()]
    above, below = max(blocks, key=lambda block: block[0].sum() * block[1].sum())
    wide, narrow = ([groups[at].name for at in np.flatnonzero(side)] for side in (above, below))
    # Where like is matched with like, as in divisions, results show only the gaps between opponents.
    claim = f"Opponents really differ more in {listed(wide, most=4)} than in {listed(narrow[::-1], most=4)}"
    if len(groups) == 2:
        return f"{claim}: the gap is too large to be luck."
    doubted = " Other ranges do not overlap, but among so many that may be luck." * bool(
        (_apart(groups) & ~surely).any()
    )
    if others := int(surely.sum()) - len(wide) * len(narrow):
        unsure = len(groups) * (len(groups) - 1) // 2 - int(surely.sum())
        more = f"{claim}; {others:,} more {'pair differs' if others == 1 else 'pairs differ'} too"
        return (
            f"{more}, and the results cannot separate the other {unsure:,}.{doubted}"
            if unsure
            else f"{more}."
        )
    return f"{claim}; the results cannot show any other difference.{doubted}"


def _apart(groups: Sequence[Distribution]) -> Bools:
    """Whether the row's range lies wholly above the column's."""
    low, high = np.array([(group.spread_low, group.spread_high) for group in groups], dtype=np.float64).T
    return np.asarray(low[:, None] > high)


def _ranges_apart(groups: Sequence[Distribution]) -> tuple[Distribution, Distribution] | None:
    """The widest and the narrowest groups whose ranges do not overlap."""
    above, below = np.nonzero(_apart(groups))
    return (groups[above[0]], groups[below[above == above[0]][-1]]) if len(above) else None


def _alone(group: Distribution) -> str:
    if not group.spread_low:
        return "The results cannot show that these players differ in skill: luck alone could explain them."
    if group.deviance is not None and group.deviance[0] <= _bar(1):
        return "Opponents probably differ in skill, but the results are too few to rule luck out."
    return (
        f"Opponents really differ in skill: the better of two wins about {group.better_wins:.0%} of "
        "decided games."
    )


def _bar(tests: int) -> float:
    """The deviance above which a difference counts as real, when so many pairs are tested."""
    return NormalDist().inv_cdf(FALSE_ALARMS / tests / 2) ** 2
