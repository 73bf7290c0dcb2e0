"""Which reading is imported: the best, if it is beyond doubt and clear of the rest. Else the user's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count, islice
from math import inf
from typing import Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.importing.amendments import amendments
from skilldesk.importing.by_content import by_content
from skilldesk.importing.checks import cross_check
from skilldesk.importing.choices import MOST_OFFERS, Choices, Doubt, Offer, Question
from skilldesk.importing.glossary import in_english
from skilldesk.importing.known import Known
from skilldesk.importing.layouts import LAYOUTS
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.logs import OWN, log_proposals, may_be_a_log, sides_of_log
from skilldesk.importing.readings import (
    BY_CONTENT,
    FAR_FETCHED,
    MARGIN,
    NO_SCORES,
    STRANGERS,
    Fields,
    Penalty,
    Proposal,
    Reading,
)
from skilldesk.importing.recognition import SHARED_FIELDS, Columns, recognise_particulars
from skilldesk.importing.refusals import lists_only_opponents, refusal
from skilldesk.importing.rewording import reworded
from skilldesk.importing.samples import label_of, telling_rows
from skilldesk.importing.table import FileTable, table_in
from skilldesk.importing.trials import Trials

_MOST_TRIALS = 32
"""For each layout, by headings and by contents, so that one false trail cannot use up all the trials."""
_MOST_READINGS = 6
_MOST_ALIKE = 4
_FURTHER = 4
_OF_TWO_SIDES = ("export", "crosstable", "swiss", "counts", "pairs")
_SWAPPED = {"side1": "side2", "score1": "score2", "shootout1": "shootout2"}


def decide(
    table: FileTable, choices: Choices, known: Known, name: str, tick: Tick = no_tick
) -> tuple[Layout, Columns, Choices]:
    """Raises a `Question` whose offers are the rival readings, or says what is missing."""
    trials = Trials(table, known, name, tick)
    search = _Search(trials, choices)
    rivals = search.rivals()
    if not rivals:
        raise _last_resort(trials, choices)
    best = rivals[0]
    if best.problem:
        guessed = best.proposal.penalties and not getattr(best.problem, "offers", ())
        raise _last_resort(trials, choices) if guessed and _as_log(trials, choices) else best.problem
    if not _is_decided(rivals):
        raise _question(trials, choices, rivals)
    choices = choices.changed(**best.proposal.answers)
    columns = trials.columns(best.proposal, choices)
    assert columns is not None
    recognise_particulars(columns)
    return best.layout, columns, choices


def holds_results(table: FileTable, choices: Choices) -> bool:
    """Whether its headings fit a layout, two columns hold the same names, or it is a side's own log."""
    search = _Search(Trials(table, None, "", no_tick), choices)
    if lists_only_opponents(search.columns) and may_be_a_log(search.columns):
        return True
    pooled = bool(search.columns.profile.pools)
    return any(one.weight < MARGIN or (pooled and one.layout == "pairs") for one in search.recognised())


def _is_decided(rivals: Sequence[Reading]) -> bool:
    best = rivals[0]
    return all(map(best.is_clear_of, rivals[1:])) and not best.doubts and not best.proposal.asked


class _Search:
    """Proposals are tried from the likeliest on, until the rest are too unlikely to matter."""

    def __init__(self, trials: Trials, choices: Choices) -> None:
        if choices.layout and choices.layout not in LAYOUTS:
            known = ", ".join(LAYOUTS)
            raise InputError(f"There is no layout “{choices.layout}”. Choose from {known}.", field="layout")
        self._trials, self._choices = trials, choices
        self.columns = trials.shared(Proposal(""), choices)
        self._queue: list[tuple[float, int, Proposal]] = []
        self._order = count()
        self._plain: Fields = {}
        self._by_content: Iterator[Proposal] = iter(())
        """These weigh at least `MARGIN` and are costly to make, so they wait until they could matter."""

    def _push(self, proposal: Proposal) -> None:
        if self._choices.layout in (None, proposal.layout):
            heappush(self._queue, (proposal.weight, next(self._order), proposal))

    def _fits(self, proposal: Proposal) -> bool:
        try:
            return self._trials.columns(proposal, self._choices) is not None
        except Question:
            return True

    def _seeds(self) -> Iterator[Proposal]:
        """Layouts are listed from the most particular, so a later one that fits as well is less likely."""
        names = [self._choices.layout] if self._choices.layout else LAYOUTS
        fitting = (plain for name in names if self._fits(plain := Proposal(name)))
        first = next(fitting, None)
        # A partner beside two opponents is not the whole of a side.
        partnered = any("partner" in in_english(text).lower() for text in self.columns.written[:60])
        if (
            (partnered or not (first and first.layout in _OF_TWO_SIDES))
            and not self.columns.is_settled
            and lists_only_opponents(self.columns)
        ):
            return
        if first:
            yield first
            if self.columns.is_settled or LAYOUTS[first.layout].proves_itself:
                return
            later = Penalty("later layout", MARGIN + 1, "The columns fit more than one layout.")
            yield from (Proposal(one.layout, (later,)) for one in fitting)
        seen = set()
        for proposal in reworded(self.columns):
            view = repr((proposal.header, proposal.guesses))
            if view not in seen and self._fits(proposal):
                seen.add(view)
                yield proposal
        self._by_content = by_content(self.columns)

    def recognised(self) -> Iterator[Proposal]:
        yield from filter(self._fits, self._seeds())
        yield from filter(self._fits, self._by_content)

    def rivals(self, seeds: Iterable[Proposal] | None = None) -> list[Reading]:
        """The best first. Of readings that agree on every row, only the best is kept."""
        for proposal in self._seeds() if seeds is None else seeds:
            self._push(proposal)
        readings: list[Reading] = []
        reach = inf
        tried: Counter[tuple[str, bool]] = Counter()
        while True:
            if reach > MARGIN and not (self._queue and self._queue[0][0] < MARGIN):
                for proposal in self._by_content:
                    self._push(proposal)
            if not self._queue or self._queue[0][0] >= reach:
                break
            proposal = heappop(self._queue)[-1]
            kind = proposal.layout, BY_CONTENT in proposal.penalties
            if tried[kind] < _MOST_TRIALS and (reading := self._try(proposal)):
                tried[kind] += 1
                readings.append(reading)
                reach = self._reach([min(readings, key=lambda one: one.weight)])
        rivals = _distinct(readings)
        return [one for one in rivals if one.weight < self._reach(rivals) or _are_siblings(one, rivals[0])]

    @staticmethod
    def _reach(rivals: Sequence[Reading]) -> float:
        """Where the user must choose anyway, less likely readings are worth showing too."""
        best = rivals[0]
        return best.weight + MARGIN + (_FURTHER if best.doubts else 0)

    def _try(self, proposal: Proposal) -> Reading | None:
        choices = self._choices.changed(**proposal.answers)
        layout = LAYOUTS[proposal.layout]
        try:
            if (columns := self._trials.columns(proposal, choices)) is None:
                return None
            if not columns.uses_rewording() and all(one.name != "totals" for one in proposal.penalties):
                return None
            if layout.exact:
                return Reading(proposal, layout, columns.fields)
            reading = self._trials.read(proposal, columns, choices)
        except Question as question:
            self._branch(proposal, question)
            return None
        if not proposal.penalties and reading.problem and not isinstance(reading.problem, Question):
            raise reading.problem
        columns = columns.with_fields(reading.fields)
        columns.is_settled = self.columns.is_settled or layout.proves_itself
        if not columns.is_settled and len(proposal.penalties) < 6:
            for amended in amendments(reading, columns):
                # The user's own word is not second-guessed.
                if self._choices.partners is None or "partners" not in amended.answers:
                    self._push(amended)
        reading = replace(reading, findings=tuple(cross_check(reading, columns, self._plain)))
        odd = any(one.name in (FAR_FETCHED, STRANGERS, NO_SCORES) for one in reading.findings)
        if not (proposal.penalties or reading.problem or reading.is_mostly_held_back or odd):
            self._plain = reading.fields
        return reading

    def _branch(self, proposal: Proposal, question: Question) -> None:
        for offer in question.offers:
            answers = self._choices.changed(**proposal.answers).changed(**offer.changes)
            changes = {name: getattr(answers, name) for name in {**proposal.answers, **offer.changes}}
            if changes != proposal.answers:
                label = f"{proposal.label}; {offer.label.lower()}" if proposal.label else offer.label
                layout = changes.get("layout") or proposal.layout
                asked = proposal.asked or question
                self._push(replace(proposal, layout=layout, answers=changes, label=label, asked=asked))


def _are_siblings(one: Reading, other: Reading) -> bool:
    return one.proposal.asked is other.proposal.asked is not None


def _distinct(readings: Sequence[Reading]) -> list[Reading]:
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda one: one.weight):
        siblings = [one for one in kept if _are_siblings(one, reading)]
        if any(one.proposal.answers == reading.proposal.answers for one in siblings):
            siblings = []
        others = [one for one in kept if one not in siblings and not one.problem]
        if not (kept and reading.problem) and all(map(reading.disputes, others)):
            kept.append(reading)
    return kept


def _question(trials: Trials, choices: Choices, rivals: Sequence[Reading]) -> InputError:
    best, asked = rivals[0], rivals[0].proposal.asked
    if not best.doubts:
        rivals = [best, *(one for one in rivals[1:] if _are_siblings(best, one) or not best.is_clear_of(one))]
    if asked and all(_are_siblings(best, one) and not one.doubts for one in rivals):
        labels = [offer.label for offer in asked.offers]
        rivals = sorted(rivals, key=lambda one: (*labels, one.proposal.label).index(one.proposal.label))
        if offers := _offers(trials, choices, rivals, own=True):
            return Question(asked.kind, asked.text, asked.field, offers)
        return _last_resort(trials, choices)
    rivals = [one for one in rivals if one.matches or one is best or _are_siblings(one, best)]
    likely = list(filter(_is_likely, rivals))
    log = [] if any(_has_true_sides(one, trials) for one in likely) else _as_log(trials, choices)
    # What the headings say stays on offer, since its rows can be mended.
    headed = [one for one in rivals if not one.proposal.penalties and not one.is_far_fetched]
    if likely or log:
        rivals = [one for one in rivals if one in likely + headed]
    # The least likely are shown only to make up a choice.
    rivals = [one for at, one in enumerate(rivals) if at < 3 or one.weight < rivals[0].weight + MARGIN + 2]
    if not (offers := _offers(trials, choices, _varied(rivals))):
        return _last_resort(trials, choices)
    offers = [*offers, *log][:MOST_OFFERS]
    doubts = next(filter(None, (one.doubts for one in rivals)), ["The table can be read in several ways."])
    ask = "" if doubts[0].endswith("?") else " Which is right?" if len(offers) > 1 else " Is this right?"
    same_sides = len({frozenset(one.matches[0].sides) for one in rivals if one.matches}) == 1 and not log
    return Question(Doubt.WINNER if same_sides else Doubt.SIDES, doubts[0] + ask, "columns", offers)


def _varied(rivals: Sequence[Reading]) -> list[Reading]:
    """Many guesses about the same players' results must not crowd out those with other players."""
    seen: Counter[object] = Counter()

    def is_one_too_many(reading: Reading) -> bool:
        seen[key := (reading.layout.name, reading.named)] += 1
        return seen[key] > _MOST_ALIKE

    return sorted(rivals, key=is_one_too_many)


def _is_likely(reading: Reading) -> bool:
    return bool(reading.matches) and not reading.is_far_fetched and not reading.is_mostly_held_back


def _has_true_sides(reading: Reading, trials: Trials) -> bool:
    """Whether its players stand in columns that share their names, or are ranked by places or times."""
    named = reading.named
    ranked = any(len(one.sides) > 2 for one in reading.matches) and reading.layout.name != "orders"
    own = len(named) > 1 and any(map(trials.profile.is_constant, named))
    return ranked or own or any(len(named.intersection(pool)) > 1 for pool in trials.profile.pools)


def _offers(trials: Trials, choices: Choices, rivals: Sequence[Reading], own: bool = False) -> list[Offer]:
    """`own` says that they answer a layout's own question, and so have its labels."""
    pinned = (_pinned(trials, choices, one, own) for one in rivals[: 2 * _MOST_READINGS])
    tried = list(islice(filter(None, pinned), _MOST_READINGS))
    return [
        Offer(one.proposal.label if own else label_of(one, trials.table), changes, samples)
        for (changes, one), samples in zip(tried, telling_rows([one for _, one in tried]), strict=True)
    ]


def _as_log(trials: Trials, choices: Choices) -> list[Offer]:
    """Offers to read it as one side's own results, against those in a column or against nobody named."""
    offers: list[Offer] = []
    if choices.own or choices.opponent or not may_be_a_log(trials.shared(Proposal(""), choices)):
        return offers
    for names in ({"own": OWN}, sides_of_log(trials.shared(Proposal(""), choices))):
        named = choices.changed(**names)
        extended = trials.on(table_in(trials.table.sheet, named))
        search = _Search(extended, named)
        rivals = search.rivals(log_proposals(search.columns, len(trials.table.header)))
        sound = [one for one in rivals if one.matches and not one.is_mostly_held_back and one.is_decisive]
        found = _offers(extended, named, sound[:3])
        offers += [replace(one, changes={**names, **one.changes}) for one in found]
    return offers


def _last_resort(trials: Trials, choices: Choices) -> Question:
    refused = refusal(trials.shared(Proposal(""), choices), choices)
    if refused.field == "own" or not (offers := _as_log(trials, choices)):
        return refused
    ask = "Which is right?" if len(offers) > 1 else "Is this right?"
    return Question(Doubt.SIDES, f"The table may hold one side's own results. {ask}", "columns", offers)


def _pinned(
    trials: Trials, choices: Choices, reading: Reading, own: bool
) -> tuple[Mapping[str, Any], Reading] | None:
    """The fewest choices that, when tried, give this reading with no further question about it."""
    for changes in _ways_to_say(reading, own):
        try:
            rivals = _Search(trials, choices.changed(**changes)).rivals()
        except InputError:
            continue  # Another layout took those columns, and cannot read them.
        if rivals and _is_decided(rivals) and rivals[0].outcomes == reading.outcomes:
            return changes, reading
    return None


def _ways_to_say(reading: Reading, own: bool) -> Iterator[dict[str, Any]]:
    answers = {name: one for name, one in reading.proposal.answers.items() if one != {}}
    layout = reading.layout
    if own:
        yield answers
    fields = {name: [at + 1 for at in reading.fields.get(name, ())] for name in layout.fields}
    filled = {name: found for name, found in fields.items() if found}
    others = _SWAPPED | {second: first for first, second in _SWAPPED.items()}
    # With the visitors first, a score in one cell is theirs first, which only their being side 1 can say.
    swapped = {others.get(name, name): found for name, found in filled.items()}
    unused: Fields = {
        name: [] for name in ("result", "winner", "status", "score", "team") if fields.get(name) == []
    }
    filled |= {
        name: []
        for name, given in reading.proposal.given.items()
        if name in (*SHARED_FIELDS, "player", "match") and not given
    }
    emptied = {name: given for name, given in reading.proposal.given.items() if not given}
    for columns in (
        filled,
        swapped,
        {**filled, "result": fields.get("result", [])},
        {**filled, **unused},
        {**filled, **emptied},
    ):
        yield answers | {"columns": columns}
        yield answers | {"layout": layout.name, "columns": columns}
