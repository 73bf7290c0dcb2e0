"""What the use cases of a draw return."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from skilldesk.domain.matches import NewMatch
from skilldesk.domain.results import Status
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import bye_words, versus
from skilldesk.tournaments.draws.courts import following, playable
from skilldesk.tournaments.draws.drawn import KNOCKOUTS, Drawn, both_lost, players_in, winner_index
from skilldesk.tournaments.draws.plans import Plan, System, round_name
from skilldesk.tournaments.draws.rounds import bar_to_pairing, next_round_number


@dataclass(frozen=True, slots=True)
class Seed:
    seed: int | None
    name: str
    player_ids: tuple[int, ...]
    """In a preview, a player who is new has a negative id."""
    group: str
    withdrawn: str


@dataclass(frozen=True, slots=True)
class Fixture:
    id: int
    """Of the match. 0 in a preview."""
    number: int
    """In the draw, as in `Winner of match 7`."""
    stage: str
    group: str
    round: str
    sides: tuple[str, ...]
    """Each side's players, or what it waits for. A bye has one."""
    player_ids: tuple[tuple[int, ...], ...]
    court: str
    status: Status
    result: str

    @property
    def group_title(self) -> str:
        return self.group and f"Group {self.group}"

    @property
    def title(self) -> str:
        return (
            versus(self.sides)
            if len(self.sides) > 1
            else f"{self.sides[0]} has {bye_words(0.5 if self.result else None)}"
        )


@dataclass(frozen=True, slots=True)
class DrawSheet(Tabular):
    """A draw, or the part of it that a step made or changed."""

    event: str
    sport: str
    system: System
    plan: Plan
    summary: str
    entrants: tuple[Seed, ...]
    fixtures: tuple[Fixture, ...]
    matches: int
    """In the whole event, with the rounds that are planned but not yet paired. Byes do not count."""
    rounds: int
    notes: tuple[str, ...] = ()
    new_players: tuple[str, ...] = ()
    court_word: str = "Court"

    def main_rows(self) -> Iterable[Fixture]:
        return self.fixtures

    def main_table(self) -> Table:
        return fixture_table(self.fixtures, self.court_word, self.summary, self.notes)


@dataclass(frozen=True, slots=True)
class Progress(Tabular):
    """Where a drawn event stands."""

    event: str
    system: System
    plan: Plan
    entrants: tuple[Seed, ...]
    ready: tuple[Fixture, ...]
    """The matches that are on, with their courts. Nobody is in two."""
    next_up: tuple[Fixture, ...]
    """Those whose sides are known, but which wait for a court or a player."""
    standing_by: int
    """How many of `next_up`, from the first, may be called as the matches that are on end."""
    waiting: tuple[Fixture, ...]
    """Those that wait for a result."""
    played: int
    next_round: str | None
    """The round that can be paired now."""
    finished: bool
    notes: tuple[str, ...]
    court_word: str

    def main_rows(self) -> Iterable[Fixture]:
        return self.ready

    def main_table(self) -> Table:
        left = len(self.ready) + len(self.next_up) + len(self.waiting)
        state = (
            "finished"
            if self.finished
            else f"{self.played:,} played, {len(self.ready):,} on now, {left:,} to play"
        )
        notes = [*self.notes, *([f"{self.next_round} can be paired."] if self.next_round else [])]
        return fixture_table(self.ready, self.court_word, f"{self.event}: {state}", notes)


def fixture_table(fixtures: Sequence[Fixture], court_word: str, title: str, notes: Sequence[str]) -> Table:
    columns = {
        Column("number", "Match", "d"): [one.number for one in fixtures],
        Column("round", "Round"): [one.round for one in fixtures],
        Column("group", "Group"): [one.group for one in fixtures],
        Column("court", court_word): [one.court for one in fixtures],
        Column("sides", "Sides"): [one.title for one in fixtures],
        Column("status", "Status"): [
            "" if one.status in _OPEN else one.result or str(one.status) for one in fixtures
        ],
    }
    table = Table(list(columns), list(zip(*columns.values(), strict=True)), title, notes)
    return table.without_empty() if fixtures else table


_OPEN = (Status.PENDING, Status.BYE)


def sheet(
    drawn: Drawn, ids: Iterable[int] | None = None, summary: str = "", notes: Iterable[str] = ()
) -> DrawSheet:
    """Of these matches, or of all. Unsaved matches have negative ids."""
    plan, chosen = drawn.plan, drawn.matches.keys() if ids is None else set(ids)
    matches = sum(len(match.sides) > 1 for match in drawn.matches.values())
    rounds = len({match.round for match in drawn.matches.values()})
    if plan.system.by_round and plan.rounds:
        each = len(drawn.present) // (2 * (plan.side_size or 1))
        each = min(each, plan.courts or each) if plan.system is System.CLUB_NIGHT else each
        matches, rounds = matches + each * (plan.rounds - rounds), plan.rounds
    size = f"{counted(matches, 'match')} in {counted(rounds, 'round')}"
    if plan.system is System.DOUBLE_KNOCKOUT and matches == drawn.stages[0].plan.get("final"):
        size += ", and a deciding final if needed"
    elif plan.system is System.CLUB_NIGHT and not plan.rounds:
        size += " so far"
    return DrawSheet(
        drawn.event.name,
        drawn.event.sport,
        plan.system,
        plan,
        summary or f"{drawn.event.name}: {plan.system.label}. {len(drawn.entries):,} entrants, {size}",
        _seeds(drawn),
        tuple(_fixture(drawn, at, match) for at, match in drawn.matches.items() if at in chosen),
        matches,
        rounds,
        tuple(notes),
        court_word=_court_word(drawn),
    )


def resting(drawn: Drawn, ids: Iterable[int]) -> list[str]:
    """A note of who has no match among these or under way, if anyone."""
    playing = drawn.entrants(players_in([*(drawn.matches[at] for at in ids), *drawn.pending.values()]))
    names = [drawn.name(one) for one in drawn.present if one not in playing]
    return [f"Resting: {listed(names, most=len(names))}."] if names else []


def progress(drawn: Drawn, notes: Iterable[str] = ()) -> Progress:
    pending = {at: _fixture(drawn, at, match) for at, match in drawn.pending.items()}
    on = playable(drawn.pending, drawn.plan.courts)
    soon = following(drawn.pending, on, drawn.plan.courts)
    later = {at: one for at, one in pending.items() if at not in on and all(one.player_ids)}
    brackets = {stage.name for stage in drawn.stages if stage.kind in KNOCKOUTS}
    undecided = [
        f"Match {match.particulars.draw_number}, {drawn.title(match)}, needs a winner. Correct its result."
        for at, match in drawn.matches.items()
        if match.particulars.stage in brackets and at not in pending
        if winner_index(match) is None and not both_lost(match)
    ]
    number = next_round_number(drawn)
    return Progress(
        drawn.event.name,
        drawn.plan.system,
        drawn.plan,
        _seeds(drawn),
        tuple(sorted(map(pending.__getitem__, on), key=lambda one: (len(one.court), one.court))),
        tuple(map(later.__getitem__, dict.fromkeys([*soon, *later]))),
        len(soon),
        tuple(one for one in pending.values() if not all(one.player_ids)),
        sum(match.result.status not in _OPEN for match in drawn.matches.values()),
        round_name(number) if number and not bar_to_pairing(drawn) else None,
        not (pending or undecided or number),
        (*undecided, *notes),
        _court_word(drawn),
    )


def _court_word(drawn: Drawn) -> str:
    words = {
        "Board": ("chess", "go", "darts"),
        "Table": ("table-tennis", "foosball", "pool", "snooker", "board-game"),
        "Pitch": ("football", "rugby", "cricket"),
    }
    return next((word for word, sports in words.items() if drawn.sport.family in sports), "Court")


def _seeds(drawn: Drawn) -> tuple[Seed, ...]:
    return tuple(
        Seed(entry.seed, drawn.name(at), entry.player_ids, entry.group, entry.withdrawn)
        for at, entry in enumerate(drawn.entries)
    )


def _fixture(drawn: Drawn, match_id: int, match: NewMatch) -> Fixture:
    own = match.particulars
    return Fixture(
        max(match_id, 0),
        own.draw_number or 0,
        own.stage,
        own.group,
        match.round,
        drawn.side_names(match),
        match.players,
        own.court,
        match.result.status,
        match.result.text,
    )
