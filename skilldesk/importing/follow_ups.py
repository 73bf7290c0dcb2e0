"""One question in place of several: an answer that would raise another doubt comes with each answer to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from skilldesk.domain.messages import Option
from skilldesk.domain.words import counted
from skilldesk.importing.choices import MOST_OFFERS, Doubt, HeldBack, Offer, Question
from skilldesk.importing.logs import OWN
from skilldesk.importing.table import EACH_SHEET

Changes = Mapping[str, Any]

_MOST_ROWS = 20_000
"""Each answer is tried on the whole table, which must not keep a large file's question waiting."""
_FOLLOWED = 3


def with_follow_ups(
    question: Question, asked_after: Callable[[Changes], Question | None], rows: int
) -> Question:
    """The likeliest answers are followed first, for as long as each offer can have a key of its own."""
    if rows > _MOST_ROWS:
        return question
    if question.field == "own":
        question = _as_mine(question)
    offers: list[Offer] = []
    texts, room = [question.text], MOST_OFFERS - len(question.offers[:_FOLLOWED])

    def follow(offer: Offer, asked: list[Question]) -> None:
        nonlocal room
        # What an unlikely answer to a plain question would lead to is not worth showing.
        unlikely = len(asked) == 1 and offers and not offer.samples and question.field == "fill_down"
        then = None if unlikely else asked_after(offer.changes)
        then = (
            _as_mine(then, len(offer.changes.get("sheets", ())) > 1) if then and then.field == "own" else then
        )
        if not then or not 0 < len(then.offers) <= room + 1 or _repeats(then, asked):
            offers.append(offer)
            return
        room -= len(then.offers) - 1
        texts.extend([] if offers else [then.text])
        for answer in then.offers:
            follow(_both(offer, answer), [*asked, then])

    for offer in question.offers[:_FOLLOWED]:
        follow(offer, [question])
    if offers == list(question.offers[:_FOLLOWED]):
        return question
    offers += question.offers[_FOLLOWED:]
    return Question(question.kind, " Also: ".join(texts), question.field, offers, samples=question.samples)


def about_odd_scores(odd: Sequence[HeldBack]) -> Question:
    """Where something must be asked anyway, these rows need not wait for a second import."""
    offers = [
        Offer("Hold back the impossible scores", {}),
        Offer("Keep the odd scores", {"accept_scores": True}),
    ]
    text = f"{counted(len(odd), 'score')}, as in row {odd[0].row:,}, would fit no usual rules."
    return Question(Doubt.SPORT, text, "accept_scores", offers)


def _repeats(question: Question, asked: list[Question]) -> bool:
    """Answers about one more unknown word would read just like those before."""
    return any(one.text == question.text or one.field == question.field == "statuses" for one in asked) or (
        question.field == "accept_scores" and any(one.kind is Doubt.SPORT for one in asked)
    )


def _as_mine(question: Question, sheets: bool = False) -> Question:
    """Its true answer is typed, so another name stands in to show what would be asked next."""
    named = question.offers[:2]
    likely = f" They may be those of {named[0].label}." if named else ""
    text = f"{question.text}{likely} “{OWN}” stands for any name."
    each = [Offer("Each sheet is the side that it is named after", {"own": EACH_SHEET})] if sheets else []
    offers = [*each, *named, Offer(f"Those of {OWN}", {"own": OWN})]
    return Question(question.kind, text, question.field, offers, how=[Option("own", "NAME")])


def _both(first: Offer, second: Offer) -> Offer:
    changes = dict(first.changes)
    for name, value in second.changes.items():
        changes[name] = {**changes.get(name, {}), **value} if isinstance(value, Mapping) else value
    label = f"{first.label}; {second.label[:1].lower()}{second.label[1:]}"
    return Offer(label, changes, second.samples or first.samples)
