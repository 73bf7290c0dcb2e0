"""Whether a new name is all name, and how it may be better spelt."""

import re
from collections.abc import Iterator

from skilldesk.domain.patterns import regex
from skilldesk.entry.drafts import Draft, Name

_PARTICLES = [
    "van",
    "von",
    "der",
    "den",
    "de",
    "del",
    "della",
    "dela",
    "di",
    "da",
    "das",
    "dos",
    "do",
    "du",
    "la",
    "le",
    "el",
    "al",
    "bin",
    "ibn",
    "ben",
    "ter",
    "ten",
    "op",
    "zu",
    "y",
    "e",
    "i",
    "of",
    "the",
    "and",
    "upon",
]
_LIST_NUMBER = regex(r"\d{1,3}[.)]?\s+(?![A-Z]{2})(\D.*)")
_LAST_NUMBER = regex(r"(?!(?i:team|player|pair|side|bot|model|agent) \d)(\D.*?)\s+([1-9]\d{0,3}|0)")
_LAST_BRACKET = regex(r"(.+?)\s*([(\[](?:[\d\s.,½+-]+|[WLDHAwldha])[)\]])")
_MARKUP = regex(r"[*|`]+\s*(.+?)[\s*|`]*|(.+?)\s*(?:[*|`!?☀-➿\ufe0f\U0001f300-\U0001faff]\s*)+")
_FULL_STOP = regex(r"([^.]*[a-z]{2})(?<!\bJr)(?<!\bSr)(?<!Utd)(?<!Bros)\.")
_AFTER_COMMA = regex(r"(.+?)(?:,|\s[-–—·|])\s.*\d.*")
_SENTENCE = regex(
    r"(?<!\S)(?:won|wins|lost|loses|retired|withdrew|conceded|forfeited|again|twice|then|today|tonight"
    r"|at|in|on|by|to|for|with|from|after|was|has|had|were)(?!\S)"
)


def plainer_names(name: Name, draft: Draft) -> list[str] | None:
    """What the name may be without a number or words that strayed into it. None if it has nothing odd."""
    found = list(dict.fromkeys(_plainer(name.text, draft)))
    return [text for text in found if text] if found else None


def _plainer(text: str, draft: Draft) -> Iterator[str]:
    for pattern in (_LIST_NUMBER, _MARKUP, _FULL_STOP):
        if found := pattern.fullmatch(text):
            yield found[found.lastindex or 0]
    others = [one.text for one in draft.names[:20] if one.text != text]
    # `Team 1` beside `Team 2` is a name, and so is `Arsenal (W)` beside `Chelsea (W)`.
    found = None if draft.result else _LAST_NUMBER.fullmatch(text)
    if found and not any(other.startswith(f"{found[1]} ") for other in others):
        yield found[1]
    if (found := _LAST_BRACKET.fullmatch(text)) and not any(other.endswith(found[2]) for other in others):
        yield found[1]
    if " @" in text:
        yield text.rpartition(" @")[2]
    if (found := _AFTER_COMMA.fullmatch(text)) and not draft.is_order:
        yield found[1]
    if text.islower() and " " in text and _SENTENCE.search(text):
        yield next((part.strip() for part in _SENTENCE.split(text) if part.strip()), "")
    elif not text.islower():
        yield from _capitalised_runs(text.partition(" (")[0])


def _capitalised_runs(text: str) -> list[str]:
    """`Arsenal` and `London` from `Arsenal in London`. Nothing if no lower-case word parts them."""
    runs: list[list[str]] = [[]]
    for word in text.split():
        if word.isalpha() and word.islower() and len(word) > 1 and word not in _PARTICLES:
            runs.append([])
        else:
            runs[-1].append(word)
    return [" ".join(run).strip(",") for run in runs] if len(runs) > 1 else []


def capitalised(text: str) -> str:
    """`Anna van Dijk` for `anna van dijk`. A name with any capital or figure stays as it is."""
    name, bracket, rest = text.partition(" (")
    if not name.islower() or not re.fullmatch(r"(?:[^\W\d_]|[ .'’-])+", name):
        return text
    words = name.split()
    inner = set(range(1, len(words) - 1))
    titled = (word if at in inner and word in _PARTICLES else word.title() for at, word in enumerate(words))
    return re.sub(r"(?<=['’])S\b", "s", " ".join(titled)) + bracket + rest
