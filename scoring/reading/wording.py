"""Pieces of sentences. Whatever comes from a file is cut short and freed of control characters."""

from collections.abc import Iterable
from itertools import islice

EXAMPLES = 5


def printable(text: str, length: int = 100) -> str:
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:length])
    return shown + "…" * (len(text) > length)


def quoted(value: str) -> str:
    return f'"{printable(value, 60)}"'


def pluralised(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def in_years(years: float) -> str:
    return f"{years:g} year{'s' * (years != 1)}"


def first_few(examples: Iterable[str], count: int, separator: str = ", ", most: int = EXAMPLES) -> str:
    shown = list(islice(examples, most))
    if count > len(shown):
        shown.append(f"and {count - len(shown):,} more")
    return separator.join(shown)


def listed(values: list[str], most: int = EXAMPLES) -> str:
    return first_few(map(quoted, values), len(values), most=most)
