"""Small pieces of English that many messages share."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 match`, `2,000 matches`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + ('es' if noun.endswith(('ch', 's')) else 's')}"


def listed(items: Sequence[str], most: int = 6, last: str = "and") -> str:
    """`Ann, Bob and Cy`, cut to `Ann, Bob and 40 more` past `most` items. A lone extra one is named."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else list(items)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)
