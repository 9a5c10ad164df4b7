"""Numbers as people write them.

Each spelling is rewritten as text and converted once, so that 1.1% is the very same double as 0.011,
which 1.1 / 100 is not.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.arrays import Booleans, Floats
from scoring.reading.cells import Cells, filled, flags, matching, rewritten, word_positions
from scoring.reading.table import Column
from scoring.reading.wording import pluralised

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
PERCENT = r"^(?P<digits>[^eE]*?)(?:[eE]\+?(?P<power>-?\d{1,4}))?[\s\pZ]*%$"
GROUPED = r"^[+-]?[1-9]\d{0,2}[,.]\d{3}$"
DATE = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}([ T]|$)"
MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "-", "?")
INFINITE = ("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity")
ROUNDING = 1.000001e-6  # so that 1.000001 itself passes


@dataclass(frozen=True)
class Numbers:
    values: Floats  # NaN where the cell is not a number
    percents: Booleans


def parse_numbers(column: Column, percent_power: int | None) -> Numbers:
    """`percent_power` is the power of ten that a percent sign stands for, or None if it has no place."""
    cells = column.cells
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        values = _respelled(cells, percent_power).cast(pa.float64())
    return Numbers(np.asarray(values) + 0.0, flags(pc.ends_with(cells, "%")))  # + 0.0 turns -0 into 0


def read_numbers(column: Column, percent_power: int | None = None) -> Numbers:
    """Numbers that must all be there and finite. A cell at fault is NaN, which later checks pass over."""
    numbers = parse_numbers(column, percent_power)
    unusable = ~np.isfinite(numbers.values)
    if unusable.any():
        empty = ~filled(column.cells)
        undefined = ~empty & (word_positions(column.cells, MISSING + INFINITE) >= 0) | np.isinf(numbers.values)
        column.fault("empty values", empty, "Give a number in each; nothing is filled in for you.")
        column.fault("missing, NaN or infinite values", undefined, "Give a finite number in each.")
        unread = unusable & ~empty & ~undefined
        dates, words = matching(column.cells, DATE), ~matching(column.cells, r"^[^#]*\d")
        column.fault("dates", unread & dates, "Write a number. For a time, count from the start of follow-up.")
        column.fault("values that are not numbers", unread & words, "Write a number in each.")
        column.fault(
            "values that are not numbers",
            unread & ~dates & ~words,
            "Write plain numbers such as 0.25, without units or thousands separators.",
        )
    numbers.values[unusable] = np.nan
    return numbers


def within(values: Floats, highest: float, notes: list[str]) -> Floats:
    """Floating-point arithmetic can miss the range from 0 to `highest` by a little. Anything further out stays."""
    clipped = values.clip(0, highest)
    is_rounding = (values != clipped) & (np.abs(values - clipped) <= ROUNDING * highest)
    if count := int(is_rounding.sum()):
        notes.append(f"Took {pluralised(count, 'value')} just outside 0 to {highest:g} for rounding errors.")
    return np.where(is_rounding, clipped, values)


def check_thousands(column: Column) -> None:
    """For quantities that can pass 1,000: faults cells like 1,826 that may not be decimals.

    That is when no cell shows the mark to be decimal, and the separator or another cell suggests it is not.
    """
    for mark, other in [(",", "."), (".", ",")] if column.separator == ";" else [(",", ".")]:
        marked = flags(pc.match_substring(column.cells, mark))
        if marked.any() and matching(column.cells.filter(marked), GROUPED).all():
            suggested = matching(column.cells, rf"\d[{other}]\d|^-?\d{{3}}$").any()
            column.fault(
                "numbers whose comma or point may mark either decimals or thousands",
                marked & (mark == column.separator or suggested),
                "Remove the thousands separators, or write these decimals with one more digit.",
            )


def _respelled(cells: Cells, percent_power: int | None) -> Cells:
    cells = pc.replace_substring(pc.replace_substring(cells, ",", "."), "−", "-")
    if percent_power is not None:
        percents = flags(pc.ends_with(cells, "%"))
        cells = rewritten(cells, percents, lambda found: _with_exponent(found, percent_power))
    return pc.if_else(pc.match_substring_regex(cells, NUMBER), cells, "nan")


def _with_exponent(percents: Cells, power: int) -> Cells:
    parts = pc.extract_regex(percents, PERCENT)
    digits, written = pc.struct_field(parts, "digits"), pc.struct_field(parts, "power")
    powers = pc.add(pc.if_else(pc.equal(written, ""), "0", written).cast(pa.int64()), power)
    return pc.binary_join_element_wise(digits, powers.cast(pa.string()), "e").fill_null("nan")
