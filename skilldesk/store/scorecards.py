"""Reads the texts, ties, marks and handicaps of some matches, in short reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from skilldesk.domain.games import Bools, Floats, Ints
from skilldesk.domain.scorecards import Scorecards
from skilldesk.store.database import Database
from skilldesk.store.file.connection import driver
from skilldesk.store.queries.browsing import MATCHES_PER_READ
from skilldesk.store.queries.bulk import packed

# A `key` is an index into the list of ids.
_MATCHES = "json_each(?) AS chosen JOIN matches ON matches.id = chosen.value"
_TEXTS = f"SELECT result, result_side, group_concat(key) FROM {_MATCHES} WHERE result != '' GROUP BY 1, 2"
_TIES = f"SELECT key, tie FROM {_MATCHES} WHERE tie IS NOT NULL"
_FINISHES = """
    SELECT key, number - 1, mark != '', ifnull(handicap, 0)
    FROM json_each(?) JOIN sides ON match_id = value WHERE mark != '' OR handicap IS NOT NULL"""


@dataclass(frozen=True, eq=False)
class StoredCards(Scorecards):
    database: Database = field(kw_only=True)

    def texts(self) -> tuple[Sequence[tuple[str, int]], Ints]:
        known, index = {("", 1): 0}, np.zeros(len(self.games), dtype=np.int64)
        for matches, rows in self._pages(_TEXTS):
            codes = [known.setdefault((text, side), len(known)) for text, side, _ in rows]
            keys = np.fromstring(",".join([row[2] for row in rows]), dtype=np.int64, sep=",")
            index[matches[keys]] = np.repeat(codes, [row[2].count(",") + 1 for row in rows])
        return list(known), index

    def ties(self) -> Ints:
        ties = super().ties()
        for matches, rows in self._pages(_TIES):
            keys, numbers = np.array(rows).T
            ties[matches[keys]] = numbers
        return ties

    def finishes(self) -> tuple[Bools, Floats]:
        marked, handicap = super().finishes()
        for matches, rows in self._pages(_FINISHES):
            keys, numbers, marks, handicaps = map(np.array, zip(*rows, strict=True))
            # The match may have gained sides since the snapshot was taken.
            known = numbers < self.games.side_count[matches[keys]]
            sides = (self.games.side_start[matches[keys]] + numbers)[known]
            marked[sides], handicap[sides] = marks[known], handicaps[known]
        return marked, handicap

    def _pages(self, query: str) -> Iterator[tuple[Ints, list[Any]]]:
        """The indices of a page of matches, and the rows found for them, if any."""
        order = np.argsort(self.games.match_id)
        for first in range(0, len(order), MATCHES_PER_READ):
            self.tick(first / len(order))
            matches = order[first : first + MATCHES_PER_READ]
            ids = packed(self.games.match_id[matches].tolist())
            with self.database.read() as connection:
                rows = driver(connection).execute(query, (ids,)).fetchall()
            if rows:
                yield matches, rows
