"""What a truth calls its events: whole numbers, or words. It needs no NumPy, so that settings can use it."""

import hashlib
import re
import unicodedata
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

LARGEST_NUMBER = 999_999_999
AS_NUMBERS = {"false": 0, "true": 1, "no": 0, "yes": 1}
# Words that registries use for someone without an event. They are only ever proposed, or a reason to ask.
NO_EVENT = re.compile(
    r"(?i)\b(alive|living|censor\w*|lost|withdr\w+|free|no|non|none|negative|benign|normal|control)\b"
)


def as_label(value: object) -> int | str:
    text = unicodedata.normalize("NFC", " ".join(str(value).split()))
    if number := re.fullmatch(r"([0-9]{1,9})(\.0*)?", text):
        return int(number[1])
    if not text or re.fullmatch(r"[-+]?[0-9.]+", text):
        raise ValueError("An event is a whole number from 0, or a word.")
    return AS_NUMBERS.get(text.casefold(), text)


Label = Annotated[int | str, BeforeValidator(as_label)]


def code_of(label: int | str) -> int:
    """A word's number is the same in every file and in any letter case, and is no number that a file can hold."""
    if isinstance(label, int):
        return label
    return LARGEST_NUMBER + 1 + int(hashlib.sha256(label.casefold().encode()).hexdigest()[:12], 16)


def codes_of(labels: tuple[int | str, ...]) -> list[int]:
    return list(map(code_of, labels))


def means_no_event(word: str) -> bool:
    """“Non-cancer death” is an event all the same."""
    return bool(NO_EVENT.search(word)) and not re.search(r"(?i)dea(d|th)|died", word)


class Occurrence(NamedTuple):
    """Of one label in a file."""

    label: int | str
    rows: int
    first_line: int
