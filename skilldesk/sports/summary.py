"""A rule book in a few sentences."""

from skilldesk.domain.results import Rules
from skilldesk.domain.words import counted
from skilldesk.sports.sport import Sport
from skilldesk.sports.tie_breaks import in_words

_WORTHS = {
    "win_points": "a win",
    "draw_points": "a draw",
    "loss_points": "a loss",
    "overtime_win_points": "a win in overtime",
    "overtime_loss_points": "a loss in overtime",
    "shoot_out_win_points": "a shoot-out won",
    "shoot_out_loss_points": "a shoot-out lost",
    "narrow_win_points": "a win by {margin}",
    "narrow_loss_points": "a loss by {margin}",
    "forfeit_points": "a loss by walkover",
    "retirement_points": "a loss by retiring",
    "no_result_points": "no result",
    "bye_points": "a bye",
    "half_bye_points": "a half-point bye",
    "points_per_score": "each one scored",
}
_AGAIN = {
    "after": " The rules among the tied are repeated for any still level.",
    "at-once": " Once one of them separates anyone, they start again for those still level.",
}


def rules_in_words(sport: Sport, own: Rules) -> str:
    rules = sport.rules(own)
    away = " Away goals decide a level knockout tie." * bool(rules.away_goals)
    return f"{points_in_words(sport, rules)} {tie_breaks_in_words(sport, rules)}".strip() + away


def points_in_words(sport: Sport, rules: Rules, teams: bool = False) -> str:
    """Of rules in full. Between `teams`, the points are for whole ties."""
    words = _of_races(sport, rules) or f"Points{' for each tie' * teams}: {_of_matches(rules)}."
    if best := rules.best_results:
        words += f" The best {best} results count." if best > 1 else " Only the best result counts."
    if rules.discards and rules.races_by not in (None, "rivals"):
        worst = "result is" if rules.discards == 1 else f"{rules.discards} results are"
        words += f" Everyone's worst {worst} left out."
    return words


def _of_matches(rules: Rules) -> str:
    margin = f"{rules.narrow_margin or 0:g}" + " or less" * (rules.narrow_margin != 1)
    worths = {name: worth for name in _WORTHS if (worth := getattr(rules, name)) is not None}
    if not rules.narrow_margin:
        worths = {name: worth for name, worth in worths.items() if not name.startswith("narrow")}
    if rules.points_per_score:
        worths = {name: worth for name, worth in worths.items() if worth}
    parts = [f"{worth:g} for {_WORTHS[name].format(margin=margin)}" for name, worth in worths.items()]
    if rules.bonus_tries:
        parts.append(f"1 more for {counted(rules.bonus_tries, 'try', 'tries')}")
    if rules.bonus_try_lead:
        parts.append(f"1 more for a lead of {counted(rules.bonus_try_lead, 'try', 'tries')}")
    return ", ".join(parts)


def _of_races(sport: Sport, rules: Rules) -> str:
    match rules.races_by:
        case "scale":
            scale = "-".join(f"{points:g}" for points in rules.place_points or ()) or "none are set"
            return f"Points by place: {scale}."
        case "places":
            return (
                "Places add up, and the lowest wins. Not finishing scores one more than the number entered."
            )
        case "totals":
            scores = sport.scores(rules)
            low = "the lowest wins among those with the most rounds"
            who = low if scores and scores.low_wins else "the highest wins"
            return f"Scores add up, {'ignoring' if rules.gross else 'net of'} any handicap, and {who}."
    return ""


def tie_breaks_in_words(sport: Sport, rules: Rules, teams: bool = False) -> str:
    first = "" if rules.rank_by in (None, "points") else f"Ranked by {in_words(rules.rank_by or '', sport)}. "
    if not rules.tie_breaks:
        return first.strip()
    order = ", ".join(in_words(rule, sport, teams) for rule in rules.tie_breaks)
    return f"{first}Tie-breaks: {order}.{_AGAIN.get(rules.reapply or '', '')}"
