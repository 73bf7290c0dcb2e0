"""Rule books: each sport's named sets of points and tie-breaks, the usual one first."""

from dataclasses import dataclass, replace
from typing import Any

from skilldesk.domain.results import Rules


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    label: str
    rules: Rules


def _preset(name: str, label: str, points: tuple[float, float, float], order: str, **others: Any) -> Preset:
    """In `order`, a tie-break with a star counts only the matches among the tied."""
    tie_breaks = f"{order} ".replace("*points ", "head-to-head ").replace("*", "head-to-head-").split()
    return Preset(name, label, Rules(*points, tuple(tie_breaks), **others))


_THREE, _TWO, _ONE = (3, 1, 0), (2, 1, 0), (1, 0.5, 0)
_OVERALL = "difference scored *points"
_AMONG = "*points *difference *scored"
_FIDE = "*points buchholz sonneborn-berger wins"
_RATIOS = "ratio games-ratio *points"
_TRIES = "wins difference games-scored scored games-difference"
_FIVE_SETS = {"narrow_margin": 1, "narrow_win_points": 2, "narrow_loss_points": 1}
_OVERTIME = {"overtime_loss_points": 1, "shoot_out_loss_points": 1, "shoot_out_goal": True}

_PRESETS = (
    _preset("wins", "A point for a win; wins, then head to head", _ONE, "wins *points"),
    _preset("one-point", "A point for a win; difference first", _ONE, _OVERALL),
    _preset("two-points", "Two points for a win; difference first", _TWO, _OVERALL),
    _preset("three-points", "Three points for a win; difference first", _THREE, _OVERALL),
    _preset("two-points-wins", "Two points for a win; wins first", _TWO, "wins *points"),
    _preset("per-score", "A point for each one scored", (0, 0, 0), "wins difference", points_per_score=1),
    _preset("swiss", "Swiss: Buchholz first", _ONE, "buchholz *points wins"),
    _preset("team-matches", "Team league: two points for a tie won", _TWO, "scored *points games-difference"),
    _preset(
        "premier-league", "Premier League", _THREE, "difference scored *points *away-scored", unmet="count"
    ),
    _preset(
        "uefa",
        "UEFA: head to head first",
        _THREE,
        f"{_AMONG} difference scored",
        reapply="after",
        unmet="count",
    ),
    _preset(
        "uefa-away-goals",
        "UEFA, with away goals",
        _THREE,
        f"{_AMONG} *away-scored difference scored away-scored wins away-wins",
        reapply="after",
        unmet="count",
        away_goals=True,
    ),
    _preset("fifa", "World Cup groups, to 2022", _THREE, f"difference scored {_AMONG}", unmet="count"),
    _preset("la-liga", "La Liga and Serie A", _THREE, "*points *difference difference scored"),
    _preset("goal-average", "Two points for a win; goal average", _TWO, "ratio scored"),
    _preset(
        "nhl",
        "NHL: 2 for any win, 1 for a loss after regular time",
        _TWO,
        "fewest-played regulation-wins wins-without-shoot-out wins *points difference scored",
        **_OVERTIME,
    ),
    _preset(
        "iihf",
        "IIHF: 3-2-1-0",
        _THREE,
        f"{_AMONG} difference scored",
        overtime_win_points=2,
        reapply="at-once",
        **_OVERTIME,
    ),
    _preset("field-hockey", "Field hockey: 3-1-0; wins first", _THREE, f"wins {_OVERALL}"),
    _preset(
        "fiba",
        "FIBA: 2 for a win, 1 for a loss",
        (2, 1, 1),
        f"{_AMONG} difference scored",
        forfeit_points=0,
        reapply="at-once",
    ),
    _preset(
        "percentage",
        "Winning percentage",
        _ONE,
        "*points-per-match difference scored",
        rank_by="points-per-match",
        reapply="at-once",
    ),
    _preset("handball", "Two points for a win; head to head first", _TWO, f"{_AMONG} difference scored"),
    _preset(
        "rugby",
        "Bonus points for four tries and a loss by seven",
        (4, 2, 0),
        _TRIES,
        narrow_margin=7,
        narrow_loss_points=1,
        bonus_tries=4,
    ),
    _preset(
        "top-14",
        "Bonus points for three more tries and a loss by five",
        (4, 2, 0),
        "*points difference",
        narrow_margin=5,
        narrow_loss_points=1,
        bonus_try_lead=3,
    ),
    _preset("nrl", "Two points for a win or a bye", _TWO, "difference ratio", bye_points=2),
    _preset("afl", "Four points for a win; percentage", (4, 2, 0), "ratio *points"),
    _preset("cricket", "2 for a win, 1 for a tie or no result", _TWO, "wins", no_result_points=1),
    _preset("fivb", "FIVB: wins, then points", _THREE, f"points {_RATIOS}", rank_by="wins", **_FIVE_SETS),
    _preset("volleyball-league", "Points, then wins", _THREE, f"wins {_RATIOS}", **_FIVE_SETS),
    _preset(
        "ittf",
        "ITTF: 2 for a win, 1 for a loss; ratios among the tied",
        (2, 1, 1),
        "*points *ratio *games-ratio",
        forfeit_points=0,
        retirement_points=0,
        reapply="at-once",
    ),
    _preset(
        "racket",
        "Wins; then head to head, or differences if three are level",
        _ONE,
        "head-to-head-of-two difference games-difference",
        reapply="at-once",
    ),
    _preset(
        "atp",
        "Wins; then head to head, or shares of sets if three are level",
        _ONE,
        "most-played head-to-head-of-two ratio games-ratio",
        reapply="at-once",
    ),
    _preset(
        "americano",
        "Americano: the points scored add up",
        (0, 0, 0),
        "wins difference",
        points_per_score=1,
    ),
    _preset("fide", "FIDE: head to head, Buchholz, Sonneborn-Berger", _ONE, _FIDE, unmet="fide"),
    _preset(
        "fide-swiss",
        "FIDE: Buchholz cut 1 first",
        _ONE,
        "buchholz-cut-1 buchholz sonneborn-berger *points wins",
        unmet="fide",
    ),
    _preset(
        "fide-round-robin", "FIDE: all play all", _ONE, "*points wins sonneborn-berger koya", unmet="fide"
    ),
    _preset("rivals", "A point for each rival beaten", _ONE, "wins countback", races_by="rivals"),
    _preset("totals", "The total of the scores", _ONE, "", races_by="totals"),
    _preset("totals-countback", "The total of the scores; last round first", _ONE, "last", races_by="totals"),
    _preset(
        "grand-prix",
        "25-18-15-12-10-8-6-4-2-1",
        _ONE,
        "countback",
        races_by="scale",
        place_points=(25, 18, 15, 12, 10, 8, 6, 4, 2, 1),
    ),
    _preset("low-point", "Sailing: low points", _ONE, "countback last", races_by="places", discards=1),
)
PRESETS = {preset.name: preset for preset in _PRESETS}

_LEAGUES = "one-point two-points three-points"
_RACES = "grand-prix low-point"
_OF_SPORT = {
    "golf": "wins two-points-wins",
    "football": "three-points premier-league uefa uefa-away-goals fifa la-liga two-points goal-average",
    "hockey": "nhl iihf field-hockey two-points",
    "basketball": "fiba percentage",
    "tennis": "atp racket per-score",
    "padel": "racket americano",
    "badminton": "racket per-score",
    "table-tennis": "ittf racket per-score",
    "squash": "racket per-score",
    "volleyball": "fivb volleyball-league ittf",
    "pickleball": "racket per-score",
    "chess": "fide fide-swiss fide-round-robin",
    "go": "swiss wins",
    "cricket": "cricket",
    **dict.fromkeys(("darts", "pool", "snooker"), "two-points one-point three-points per-score"),
    "rugby": "rugby top-14 two-points",
    "rugby-league": "two-points nrl",
    "handball": "handball two-points",
    "baseball": "percentage",
    "american-football": "percentage",
    "australian-football": "afl",
    "stroke-play": f"totals totals-countback rivals {_RACES}",
    "timed-race": f"totals rivals {_RACES}",
    "board-game": f"rivals totals {_RACES}",
    "ranking": f"rivals totals {_RACES}",
    "returns": "rivals",
}
_OF_THE_REST = f"{_LEAGUES} wins swiss per-score"
CASUAL = {"table-tennis": "racket"}
"""What takes the usual preset's place on a club night, for a sport in which a loss usually scores."""


def presets_of(family: str) -> list[Preset]:
    """Those offered for a sport, the usual one first. An event may also name any other."""
    names = _OF_SPORT.get(family, _OF_THE_REST).split()
    return [PRESETS[name] for name in names + ["team-matches"] * ("rivals" not in names)]


def has_own_points(rules: Rules) -> bool:
    return (rules.win_points, rules.draw_points, rules.loss_points) != (None, None, None)


def with_preset(family: str, own: Rules) -> Rules:
    """Points that are given without a preset are the whole system: the usual extras are not added."""
    preset = PRESETS.get(own.preset or "") or presets_of(family)[0]
    base = replace(preset.rules, preset=preset.name)
    if own.preset is None and has_own_points(own):
        points = (base.win_points, base.draw_points, base.loss_points)
        order = tuple(rule for rule in base.tie_breaks or () if rule != "points")
        base = Rules(*points, order, reapply=base.reapply, unmet=base.unmet)
    return own.over(base)


def amended(event: Rules, stage: Rules) -> Rules:
    """A stage's rules amend its event's, unless they name a preset of their own."""
    if stage.preset is None:
        return stage.over(event)
    return stage.over(Rules(holes=event.holes, home_ground=event.home_ground, scoring=event.scoring))
