"""The leads that a fit expects, where a lead is a sum of ratings and effects."""

from scipy.sparse import csr_array

from skilldesk.domain.games import Floats, Games
from skilldesk.rating.core.design import design_matrix, padded
from skilldesk.rating.core.effects import Columns, effect_columns, effects_lead
from skilldesk.rating.core.engine import Fit


def expected_leads(fit: Fit, fixtures: Games) -> tuple[Floats, csr_array, Columns]:
    """The first side's lead in each fixture, and the line-ups and effects that make it up."""
    design = design_matrix(fixtures, fit.settings["sides"] == "average")
    effects = effect_columns(fixtures, fit.settings)
    return (
        design @ padded(fit.rating, fixtures.n_players) + effects_lead(fit.effects, effects),
        design,
        effects,
    )
