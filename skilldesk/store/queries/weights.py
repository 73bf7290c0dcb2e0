"""The weights of events, series and details. They go by name, so every rename carries them along."""

from collections.abc import Sequence
from dataclasses import astuple, replace

from sqlalchemy import Connection, exists, select

from skilldesk.domain.details import Condition
from skilldesk.domain.names import fold
from skilldesk.domain.weights import WEIGHTS_SETTING, Weight, stored_weights
from skilldesk.store.models import EventRow, SeriesRow
from skilldesk.store.queries.settings import read_setting, save_setting


def read_weights(connection: Connection) -> list[Weight]:
    return list(stored_weights(read_setting(connection, WEIGHTS_SETTING)))


def save_weights(connection: Connection, weights: Sequence[Weight]) -> None:
    """Of two for the same matches, the later is kept."""
    distinct = list({fold(one.subject): one for one in weights}.values())
    if distinct != read_weights(connection):
        save_setting(connection, WEIGHTS_SETTING, [astuple(one) for one in distinct] or None)


def follow_event(connection: Connection, old: str, new: str, *, joined: bool = False) -> None:
    """After an event or a series was renamed. A series that another has `joined` keeps its own weight."""
    weights = read_weights(connection)
    moved = [replace(one, event=new) for one in weights if fold(one.event) == fold(old)]
    if not moved:
        return
    # An event and a series may share a name, and then a weight is for both.
    series = select(SeriesRow.folded).where(SeriesRow.id == EventRow.series_id).scalar_subquery()
    is_old, is_new = (
        (EventRow.folded == fold(name)) | series.is_not_distinct_from(fold(name)) for name in (old, new)
    )
    if not connection.scalar(select(exists().where(is_old, ~is_new))):
        weights = [one for one in weights if fold(one.event) != fold(old)]
    elif not connection.scalar(select(exists().where(is_new, ~is_old))):
        return
    save_weights(connection, [*moved, *weights] if joined else [*weights, *moved])


def follow_detail(connection: Connection, old: str, new: str) -> None:
    """After a detail was renamed."""

    def followed(weight: Weight) -> Weight:
        if weight.where and fold((condition := Condition.parse(weight.where)).detail) == fold(old):
            return replace(weight, where=replace(condition, detail=new).typed)
        return weight

    save_weights(connection, list(map(followed, read_weights(connection))))
