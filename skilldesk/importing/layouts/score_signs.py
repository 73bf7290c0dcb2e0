"""Signs in the scores of whether the highest or the lowest wins."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

_BEYOND_CHANCE = 6


def runs_downwards(games: Sequence[Sequence[float | None]]) -> bool:
    """People list the best first, so scores that fall in every match, beyond chance, are high-wins."""
    numbers = [[score for score in game if score is not None] for game in games]
    steps = [one - other for game in numbers for one, other in pairwise(game) if one != other]
    return len(steps) >= _BEYOND_CHANCE and min(steps) > 0


def may_be_low_wins(scores: Iterable[object]) -> bool:
    """Strokes are all of one size, and in games of penalty points someone often goes out with none."""
    numbers = [score for score in scores if isinstance(score, int | float)]
    like_penalties = numbers.count(0) * 10 >= len(numbers) and max(numbers, default=0) > 20
    return like_penalties or all(55 < score < 125 for score in numbers)


def are_places(game: Sequence[float | None]) -> bool:
    scores = sorted(score for score in game if score is not None)
    return len(scores) > 2 and scores == list(range(1, len(scores) + 1))
