import numpy as np
import pytest
from numpy.polynomial.legendre import legval
from scipy.stats import wasserstein_distance

from skilldesk.domain.errors import InputError
from skilldesk.rating.density import Kernel, Theorem, density, negative_entropy, wasserstein

SKILLS = np.random.default_rng(0).beta(2, 5, 300)


def naive(at, width, order):
    u = (SKILLS - at[:, None]) / width
    if order is None:
        heights = 0.75 * (1 - u**2)
    else:
        heights = sum((m + 0.5) * legval(0, one) * legval(u, one) for m, one in enumerate(np.eye(order + 1)))
    return np.maximum((heights * (np.abs(u) <= 1)).mean(axis=1) / width, 0)


@pytest.mark.parametrize("order", [None, 0, 2, 5, 10])
@pytest.mark.parametrize("width", [0.001, 0.07, 2.0])
def test_running_sums_equal_the_sum_over_players(order, width):
    at = np.linspace(-0.3, 1.3, 333)
    assert density(SKILLS, at, width, order) == pytest.approx(naive(at, width, order), abs=1e-6)


def test_the_score_is_the_mean_log_density_at_the_players():
    assert negative_entropy(SKILLS, 0.1) == pytest.approx(np.log(naive(SKILLS, 0.1, None)).mean())


@pytest.mark.parametrize("order", [None, 4])
def test_samples_scored_together_score_as_they_do_alone(order):
    samples, widths = SKILLS.reshape(5, -1), np.geomspace(0.002, 3, 5)
    alone = [float(negative_entropy(*one, order)) for one in zip(samples, widths, strict=True)]
    assert negative_entropy(samples, widths[:, None], order) == pytest.approx(alone, abs=1e-9)


def test_the_score_stays_finite_where_a_kernel_dips_below_zero():
    assert np.isfinite(negative_entropy(np.r_[np.zeros(200), 0.09], 0.1, 2))


def test_bandwidths():
    assert Kernel().width(SKILLS, 1) == pytest.approx(0.3 * 300**-0.25)
    assert Kernel(0.05).width(SKILLS, 1) == 0.05
    theorem, rate = Kernel(Theorem(gamma=0.5, eta=2, delta=0.1)), (np.log(300) / 300) ** (1 / 6)
    assert theorem.width(SKILLS, 4) == pytest.approx(0.5 * 0.1 ** (-1 / 3) * 4 ** (-1 / 6) * rate)
    assert theorem.width(SKILLS, 1000) == pytest.approx(0.5 * rate)


@pytest.mark.parametrize(
    "make",
    [lambda: Kernel(0), lambda: Kernel(float("nan")), lambda: Kernel(order=11), lambda: Theorem(delta=2)],
)
def test_impossible_settings_are_refused(make):
    with pytest.raises(InputError, match="must be"):
        make()


def test_the_distance_equals_scipys():
    points, weights = np.random.default_rng(1).random((2, 50))
    assert wasserstein(SKILLS, points, weights) == pytest.approx(
        wasserstein_distance(SKILLS, points, None, weights)
    )
