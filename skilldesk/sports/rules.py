"""The rules that an event may set: their names in words, how they are typed, and their limits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Rules
from skilldesk.domain.words import listed
from skilldesk.sports.presets import PRESETS, has_own_points, presets_of
from skilldesk.sports.sport import Sport
from skilldesk.sports.tie_breaks import games_unit, tie_breaks_named

MOST_POINTS = 1000
_MOST_PLACE_POINTS = 1_000_000
_SWITCH = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True, slots=True)
class Setting:
    """One field of `Rules`."""

    label: str
    kind: Literal["points", "count", "switch", "choice", "scale", "order"] = "points"
    unset: str = ""
    """What holds when neither the event nor its preset sets it."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """The first holds when none is set."""


SETTINGS = {
    "win_points": Setting("Win"),
    "draw_points": Setting("Draw"),
    "loss_points": Setting("Loss"),
    "overtime_win_points": Setting("Win in overtime", unset="as a win"),
    "overtime_loss_points": Setting("Loss in overtime", unset="as a loss"),
    "shoot_out_win_points": Setting("Shoot-out won", unset="as a draw"),
    "shoot_out_loss_points": Setting("Shoot-out lost", unset="as a draw"),
    "shoot_out_goal": Setting("A shoot-out won adds a goal", "switch"),
    "forfeit_points": Setting("Loss by walkover", unset="as a loss"),
    "retirement_points": Setting("Loss by retiring", unset="as a loss"),
    "no_result_points": Setting("No result", unset="not counted"),
    "bye_points": Setting("Bye", unset="by the format"),
    "half_bye_points": Setting("Half-point bye", unset="as a draw"),
    "narrow_margin": Setting("Narrow: a margin up to", unset="none"),
    "narrow_win_points": Setting("Narrow win", unset="as a win"),
    "narrow_loss_points": Setting("Narrow loss", unset="as a loss"),
    "bonus_tries": Setting("Tries for a bonus point", "count", "no bonus"),
    "bonus_try_lead": Setting("Lead in tries for a bonus", "count", "no bonus"),
    "points_per_score": Setting("For each one scored", unset="0"),
    "races_by": Setting(
        "Finishing orders",
        "choice",
        choices={
            "rivals": "Each rival counts as a match",
            "scale": "Points by place",
            "places": "Places add up, and the lowest wins",
            "totals": "Scores add up",
        },
    ),
    "place_points": Setting("Points by place", "scale", "such as 10 6 3"),
    "best_results": Setting("Best results that count", "count", "all"),
    "discards": Setting("Worst results left out", "count", "none"),
    "gross": Setting("Totals ignore handicaps", "switch"),
    "units": Setting(
        "The table lists",
        "choice",
        choices={"auto": "Pairs or teams, if they are fixed", "players": "Players", "teams": "Teams"},
    ),
    "rank_by": Setting(
        "Rank first by",
        "choice",
        choices={"points": "Points", "wins": "Wins", "points-per-match": "Points per match"},
    ),
    "tie_breaks": Setting("Tie-breaks", "order"),
    "reapply": Setting(
        "Those still level",
        "choice",
        choices={
            "never": "Go on to the next rule",
            "after": "Repeat the rules among the tied",
            "at-once": "Start again once anyone is separated",
        },
    ),
    "unmet": Setting(
        "If the tied have not all met",
        "choice",
        choices={
            "skip": "Skip head to head",
            "count": "Count the matches there are",
            "fide": "Place whoever cannot be caught (FIDE)",
        },
    ),
    "away_goals": Setting("Away goals decide a knockout tie that is level after two legs", "switch"),
}


def settings_of(sport: Sport) -> list[str]:
    """The names of those that mean something in this sport."""
    races = ["races_by", "place_points", "best_results", "discards", "gross"]
    if sport.orders:
        return [*races, "tie_breaks"]
    useless = [] if sport.family == "other" else ["races_by", "place_points", "discards", "gross"]
    if sport.score_unit not in ("goals", "points", "runs"):
        useless.append("overtime")
    if sport.score_unit != "goals":
        useless += ["shoot_out", "away_goals"]
    if not sport.score_unit:
        useless += ["narrow", "points_per_score"]
    if games_unit(sport) != "tries":
        useless.append("bonus")
    if sport.scored_byes or sport.noun == "team":
        useless.append("retirement")
    if not sport.scored_byes:
        useless.append("half_bye")
    return [name for name in SETTINGS if not name.startswith(tuple(useless))]


def unset_in_words(name: str, rules: Rules) -> str:
    """What holds for a setting that these rules leave out."""
    decides = (rules.shoot_out_win_points, rules.shoot_out_loss_points) != (None, None)
    if name.startswith("shoot_out") and name.endswith("points") and decides:
        return "as in overtime"
    setting = SETTINGS[name]
    return setting.unset or next(iter(setting.choices), "no" * (setting.kind == "switch"))


def setting_named(name: str) -> str:
    key = re.sub(r"[- ]", "_", fold(name))
    if key not in SETTINGS:
        names = listed([one.replace("_", "-") for one in SETTINGS], len(SETTINGS), last="or")
        raise InputError(f"There is no rule called “{name}”. Use {names}.")
    return key


def read_setting(name: str, text: str) -> Any:
    """A setting's value from what was typed. Nothing typed leaves it to the preset."""
    kind, text = SETTINGS[name].kind, text.strip()
    if not text:
        return None
    if kind == "order":
        return tuple(text.split(","))
    if kind == "scale":
        return tuple(read_number(one, name) for one in re.split(r"[\s,;]+|(?<=\d)[-–]", text) if one)
    if kind in ("points", "count"):
        return read_number(text, name)
    return _SWITCH.get(fold(text), text) if kind == "switch" else fold(text)


def shown_setting(value: Any) -> str:
    """As `read_setting` reads it back."""
    if isinstance(value, tuple):
        return ", ".join(map(shown_setting, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else value if isinstance(value, str) else f"{value:.10g}"


def read_number(text: str, field: str) -> float:
    plain = text.strip().replace(",", ".").replace("½", ".5").replace("−", "-")
    if not re.fullmatch(r"[-+]?(?:\d{1,9}\.?|\d{0,9}\.\d{1,9})", plain):
        raise InputError(f"“{text.strip()[:40]}” is not a number.", field=field)
    return float(plain)


def with_only_preset(rules: Rules, preset: str | None) -> Rules:
    """Without any amendment. What says how results are read stays."""
    return replace(rules, preset=preset, **dict.fromkeys(SETTINGS))


def changed(sport: Sport, own: Rules, changes: Mapping[str, Any]) -> Rules:
    """New points amend the usual preset, which is then named so that its other rules stay in force."""
    new = replace(own, **changes)
    if new.preset is None and has_own_points(new) and not has_own_points(own):
        new = replace(new, preset=presets_of(sport.family)[0].name)
    return checked_rules(new)


def checked_rules(rules: Rules) -> Rules:
    """The rules as they are stored, or an `InputError`."""
    if rules.holes is not None and not 1 <= rules.holes <= 99:
        raise InputError("A match is played over 1 to 99 holes.", field="holes")
    if rules.preset is not None and rules.preset not in PRESETS:
        names = listed(sorted(PRESETS), len(PRESETS), last="or")
        raise InputError(f"There is no preset called “{rules.preset}”. Use {names}.", field="preset")
    given = {name: value for name in SETTINGS if (value := getattr(rules, name)) is not None}
    rules = replace(rules, **{name: _checked(name, value) for name, value in given.items()})
    if rules.place_points and rules.races_by is None:
        return replace(rules, races_by="scale")
    return rules


def _checked(name: str, value: Any) -> Any:
    setting = SETTINGS[name]
    match setting.kind:
        case "order":
            return tie_breaks_named(value.split(",") if isinstance(value, str) else value)
        case "points" if not _within(value, -MOST_POINTS, MOST_POINTS):
            fault = f"Points must be numbers from -{MOST_POINTS} to {MOST_POINTS}"
        case "count" if not _within(value, 0, MOST_POINTS) or value % 1:
            fault = f"It must be a whole number from 0 to {MOST_POINTS}"
        case "count":
            return int(value)
        case "switch" if not isinstance(value, bool):
            fault = "It must be yes or no"
        case "choice" if value not in setting.choices:
            fault = f"Choose {listed(list(setting.choices), last='or')}"
        case "scale" if not all(_within(one, 0, _MOST_PLACE_POINTS) for one in value):
            fault = f"Each must be a number from 0 to {_MOST_PLACE_POINTS:,}"
        case "scale":
            return tuple(value)
        case _:
            return value
    raise InputError(f"{setting.label}: {fault}.", field=name)


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and low <= value <= high
