"""The ways that results are laid out in a table. A new layout is one module and one entry in `LAYOUTS`."""

from skilldesk.importing.layouts import (
    abreast,
    counts,
    crosstable,
    entrants,
    exported,
    funds,
    lineups,
    lists,
    orders,
    pairs,
    races,
    set_rows,
    swiss,
    two_rows,
)

LAYOUTS = {
    layout.name: layout
    for layout in (
        exported.EXPORTED,
        crosstable.CROSSTABLE,
        swiss.SWISS,
        counts.COUNTS,
        pairs.PAIRS,
        races.RACES,
        entrants.ENTRANTS,
        lineups.LINEUPS,
        funds.FUNDS,
        orders.ORDERS,
        lists.LISTS,
        two_rows.TWO_ROWS,
        abreast.ABREAST,
        set_rows.SET_ROWS,
    )
}
"""From the most particular on. Where the headings fit several, the first is the likeliest."""
