"""The density of true skill, from each player's likelihood (Efron's g-modelling, 2016).

The log density is a sum of smooth curves. It is fitted under several priors, from nearly normal to free,
and the fits are averaged by their evidence: the answer stays simple until the data say otherwise.
"""

import numpy as np
from scipy import optimize
from scipy.linalg import lapack

from skilldesk.domain.games import Floats
from skilldesk.domain.progress import Tick

_BUMPS, _BUMP_WIDTH = np.linspace(-4, 4, 17), 0.6
_FEW, _LEAST_WIDTH = 200, 0.25
_HUMP_EVIDENCE, _CORNER_WIDTH = 0.6, 0.12
"""The log-likelihood that a second hump must add, and the blur that rounds off a filled valley."""

# Each row: prior chance, then the prior mean and deviation of the parabola, the lean and the double well,
# then the deviation of each bump.
_PRIORS = (
    (0.30, (1.0, 0.0, 0.0), (0.5, 0.05, 0.002), 0.05),  # normal
    (0.15, (1.1, 0.5, 0.0), (0.5, 0.25, 0.002), 0.1),  # a long upper tail
    (0.10, (1.1, -0.5, 0.0), (0.5, 0.25, 0.002), 0.1),  # a long lower tail
    (0.25, (0.4, 0.0, 0.12), (0.5, 0.15, 0.05), 0.1),  # flat-topped
    (0.12, (0.0, 0.0, 0.9), (0.7, 0.3, 0.4), 0.3),  # two humps
    (0.05, (1.0, 0.0, 0.0), (0.5, 0.3, 0.002), 0.6),
    (0.02, (1.0, 0.0, 0.0), (0.5, 0.3, 0.002), 2.0),
    (0.01, (1.0, 0.0, 0.0), (0.5, 0.3, 0.002), 6.0),
)


def deconvolve(grid: Floats, likelihoods: Floats, tick: Tick, normal: bool = False) -> Floats:
    """The population's share at each point of a grid whose unit is about its standard deviation."""
    bumps = np.exp(-(((grid[:, None] - _BUMPS) / _BUMP_WIDTH) ** 2) / 2)
    lean, well = grid * (np.abs(grid) / 2 - 0.8), -((grid**2 - 1) ** 2)
    basis = np.column_stack([grid, -(grid**2) / 2, lean, well, bumps])
    likelihoods, evidences, shares = np.ascontiguousarray(likelihoods), [], []
    for done, (chance, mean, deviation, bump) in enumerate(_PRIORS[:1] if normal else _PRIORS):
        tick(done / len(_PRIORS))
        prior = np.array([1.0, *deviation, *[bump] * len(_BUMPS)]) ** -2
        share, evidence = _fit(likelihoods, basis, np.array([0, *mean, *[0] * len(_BUMPS)]), prior)
        evidences.append(evidence + np.log(chance))
        shares.append(share)
    return np.asarray(_softmax(np.array(evidences)) @ np.array(shares))


def posteriors(likelihoods: Floats, share: Floats) -> Floats:
    """A row per player: the chance of each point of the grid."""
    return np.asarray(likelihoods * share / (likelihoods @ share)[:, None])


def moments(grid: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of each row of shares."""
    mean = shares @ grid
    return mean, shares @ grid**2 - mean**2


def with_own_players(grid: Floats, likelihoods: Floats, share: Floats) -> Floats:
    """`share` mixed with the mean of the players' own posteriors, blurred if they are sharp. The fewer the
    players, the larger their part, since a smooth curve describes a small field poorly."""
    own = posteriors(likelihoods, share)
    blur = max(_LEAST_WIDTH**2 - float(np.median(moments(grid, own)[1])), 1e-6)
    return np.asarray(share + (_blurred(grid, own.mean(axis=0), blur) - share) * _FEW / (_FEW + len(own)))


def without_chance_humps(grid: Floats, likelihoods: Floats, share: Floats) -> Floats:
    """The nearest curve with one hump, unless that explains the results clearly worse."""
    peak = share.argmax()
    rise = optimize.isotonic_regression(share[:peak]).x
    filled = np.r_[rise, optimize.isotonic_regression(share[peak:], increasing=False).x]
    if np.abs(filled - share).max() < 0.01 * share[peak]:
        return share
    evidence = np.log(likelihoods @ share).sum() - np.log(likelihoods @ filled).sum()
    return share if evidence > _HUMP_EVIDENCE else _blurred(grid, filled, _CORNER_WIDTH**2)


def _blurred(grid: Floats, share: Floats, variance: float) -> Floats:
    smooth = np.exp(-((grid[:, None] - grid) ** 2) / variance / 2) @ share
    return np.asarray(smooth / smooth.sum())


def _softmax(logs: Floats) -> Floats:
    mass = np.exp(np.maximum(logs - logs.max(), -40))
    return np.asarray(mass / mass.sum())


def _fit(likelihoods: Floats, basis: Floats, mean: Floats, prior: Floats) -> tuple[Floats, float]:
    """The most probable shares, by Fisher scoring, and the Laplace approximation of their evidence."""

    def at(weights: Floats) -> tuple[float, Floats, Floats]:
        """The log-posterior, the shares, and the chance of each player's results."""
        share, moved = _softmax(basis @ weights), weights - mean
        chance = likelihoods @ share
        return float(np.log(chance).sum() - (prior * moved) @ moved / 2), share, chance

    weights, (value, share, chance), precision = mean, at(mean), np.diag(prior)
    for _ in range(40):
        scores = likelihoods @ (share[:, None] * (basis - share @ basis))
        scores /= chance[:, None]
        root, step, _ = lapack.dposv(
            scores.T @ scores + precision, scores.sum(axis=0) - prior * (weights - mean)
        )
        while (moved := at(weights + step))[0] < value and np.abs(step).max() > 1e-6:
            step /= 2
        weights, gain, (value, share, chance) = weights + step, moved[0] - value, moved
        if gain < 1e-3:
            break
    return share, value + float(np.log(np.sqrt(prior) / root.diagonal()).sum())
