"""A column of events, written as whole numbers or as words."""

from dataclasses import replace

import numpy as np

from scoring.arrays import Integers
from scoring.events import LARGEST_NUMBER, Occurrence, as_label, code_of
from scoring.reading.cells import matching, word_positions
from scoring.reading.numbers import MISSING, parse_numbers
from scoring.reading.table import Column
from scoring.reading.wording import listed, printable
from scoring.refusal import Refusal

MOST_WORDS = 30
UNKNOWN = tuple(word for word in MISSING if word != "none")  # which, of an event, says that there was none


def read_events(column: Column) -> tuple[Integers, dict[int, Occurrence]]:
    """Each row's code, or -1 where a fault is recorded; and what each code stands for."""
    encoded = column.cells.dictionary_encode()
    cells, cell_of_row = encoded.dictionary, np.asarray(encoded.indices)
    numbers = parse_numbers(replace(column, cells=cells), None).values
    is_unknown = word_positions(cells, UNKNOWN) >= 0
    is_word = np.isnan(numbers) & ~is_unknown & matching(cells, r"\pL")
    is_whole = (numbers >= 0) & (numbers <= LARGEST_NUMBER) & (numbers == np.floor(numbers))
    column.fault("events that are empty or unknown", is_unknown[cell_of_row], "Fill each in, or remove the row.")
    column.fault(
        "event codes that are not whole numbers from 0",
        ~(is_unknown | is_word | is_whole)[cell_of_row],
        "Write 0 for no event and 1, 2 and so on for the kinds of event, or a word for each.",
    )
    words = cells.filter(is_word).to_pylist()
    if len(words) > MOST_WORDS:
        raise Refusal(
            f"{column.faults.name}: the column of events, {printable(column.name)}, has {len(words):,} different "
            f"words, such as {listed(words)}. Check that it is the right column."
        )
    labels = {code_of(label): label for label in map(as_label, reversed(words))}
    codes = np.where(is_whole, numbers, -1).astype(np.int64)
    codes[is_word] = [code_of(as_label(word)) for word in words]
    event = codes[cell_of_row]
    found = zip(*(each.tolist() for each in np.unique(event, return_index=True, return_counts=True)), strict=True)
    lines = column.faults.lines
    return event, {
        code: Occurrence(labels.get(code, code), rows, int(lines[first])) for code, first, rows in found if code >= 0
    }


def read_binary(column: Column) -> Integers:
    """0 or 1, which may be written 1.0, TRUE or yes."""
    yes, no = (word_positions(column.cells, words) >= 0 for words in (("true", "yes"), ("false", "no")))
    numbers = parse_numbers(column, None).values
    yes, no = yes | (numbers == 1), no | (numbers == 0)
    column.fault("values other than 0 and 1", ~(yes | no), "Write 1 for yes and 0 for no.")
    return np.asarray(yes, np.int64)
