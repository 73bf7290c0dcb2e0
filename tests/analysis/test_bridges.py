import numpy as np
import pytest

from skilldesk.analysis.ratings.bridges import weakest_bridge
from skilldesk.domain.games import Games


@pytest.mark.parametrize("links", [1, 3, 4])
def test_up_to_three_matches_between_two_busy_leagues_are_a_bridge(links):
    first, second = np.tile(np.triu_indices(10, 1), 5)
    one, other = np.r_[first, first + 10, np.arange(links)], np.r_[second, second + 10, np.arange(links) + 10]
    everyone = np.ones(20, dtype=np.bool_)
    bridge = weakest_bridge(Games.head_to_head(20, one, other, 1), everyone, everyone)
    assert (bridge and (bridge.matches, len(bridge.smaller))) == ((links, 10) if links < 4 else None)
