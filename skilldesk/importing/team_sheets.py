"""A row for each player of two teams, as the sheet of a five-a-side evening has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skilldesk.formats.sheet import Row
from skilldesk.importing.outcome_words import unknown_outcomes
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import BY_CONTENT, Penalty, Proposal
from skilldesk.importing.recognition import Columns

Games = list[list[Row]]
"""The first rows of a table, match by match."""

FIRST_ROWS = 400
_BEYOND_CHANCE = 4


def games_in(columns: Columns, key: Sequence[int]) -> Games:
    occasion = [at for name in ("date", "event", "season", "round") for at in columns[name]]
    return _parted(columns.table.rows[:FIRST_ROWS], [*occasion, *key])


def _parted(rows: Sequence[Row], key: Sequence[int]) -> Games:
    parts = defaultdict(list)
    for row in rows:
        parts[tuple(row[at] for at in key)].append(row)
    return list(parts.values())


def team_columns(columns: Columns, games: Games) -> list[int]:
    """The unused columns that part nearly every match into two teams of a size."""

    def halves(game: list[Row], at: int) -> bool:
        sizes = sorted(map(len, _parted(game, [at])))
        partnered = sizes[0] > 1 or (len(columns["player"]) > 1 and columns.headings[at].says("team"))
        return len(sizes) == 2 and partnered and sizes[1] - sizes[0] < 2 and all(row[at] for row in game)

    found = [
        at
        for at in columns.free()[:40]
        if (len(games) >= _BEYOND_CHANCE or columns.headings[at].says("team"))
        and sum(halves(game, at) for game in games) >= 0.8 * len(games)
    ]
    return sorted(found, key=lambda at: not columns.headings[at].says("team"))


def in_teams(columns: Columns, listed: Proposal, games: Games) -> Iterator[Proposal]:
    """`columns` has the fields that `listed` gives."""
    profile, headings = columns.profile, columns.headings
    for team in team_columns(columns, games)[:1]:
        parted = [_parted(game, [team]) for game in games]
        doubt = Penalty("teams", 0, f"{columns.titles([team])} may tell two teams apart.")
        teamed = replace(listed, penalties=(BY_CONTENT,))
        teamed = teamed.amended(doubt, {"team": [team]}, columns={"team": [team + 1]})
        free = [at for at in columns.free()[:40] if at != team and profile.is_filled(at)]
        free = [at for at in free if not headings[at].says("half", "id", "second")]
        shared = [at for at in free if _is_shared(parted, at)]
        worded = profile.holding([*shared, team], Holds.OUTCOMES, Holds.FLAGS)
        worded += [at for at in shared if profile.names(at) == {"0", "1"}]
        scores = [at for at in profile.holding(shared, Holds.NUMBERS) if at not in worded]
        for at in worded[:1] or [at for at in free if _names_a_team(games, at, team)][:1]:
            yield teamed.amended(Penalty("winners", 0), {"place": [at], "score": scores[:1]})
        for rank, at in enumerate(scores[:2]):
            yield teamed.amended(Penalty("scores", 0.5 + rank), {"score": [at], "place": []})
        both = [
            at
            for at in profile.holding(free, Holds.NUMBERS)
            if all(len(_parted(one, [at])) == 1 for one in games)
        ]
        for pair in columns.twins(both)[:1]:
            yield teamed.amended(Penalty("scores", 0.5), {"score": list(pair), "place": []})
        for at, meanings in unknown_outcomes(columns, shared if not worded else (), "they won"):
            for label, outcomes in meanings:
                yield teamed.amended(
                    Penalty("winners", 1), {"place": [at], "score": []}, label, outcomes=outcomes
                )
        own = [at for at in profile.holding(free, Holds.NUMBERS) if at not in shared]
        for at in [at for at in own if headings[at].says("goals", "score", "points")][: not scores]:
            summed = {"score": [at], "place": []}
            yield teamed.amended(Penalty("sums", 1.5), summed, "A team has the sum of its players' scores")


def _is_shared(parted: list[list[list[Row]]], at: int) -> bool:
    """Whether teammates have the same value, and their opponents mostly another."""
    values = [[{row[at] for row in team} for team in game] for game in parted]
    agreed = sum(all(len(one) == 1 for one in game) for game in values)
    return agreed >= 0.9 * len(values) and sum(game[0] != game[-1] for game in values) * 2 >= len(values)


def _names_a_team(games: Games, at: int, team: int) -> bool:
    told = [({row[at] for row in game}, {row[team] for row in game}) for game in games]
    return sum(len(said) == 1 and said < teams for said, teams in told) >= 0.7 * len(games)
