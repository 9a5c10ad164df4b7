"""The truth's further columns, as groups or as numbers."""

from itertools import pairwise

import numpy as np
import pandas as pd

from scoring.arrays import Booleans, Floats, Integers
from scoring.reading.table import snake_case
from scoring.refusal import Refusal
from scoring.truth import Truth

MOST_CATEGORIES = 50
MISSING = "missing"


def column(truth: Truth, name: str) -> pd.Series:
    found = [heading for heading in truth.covariates if heading == snake_case(name)]
    if not found:
        present = ", ".join(map(str, truth.covariates)) or "none"
        raise Refusal(f"The truth has no column “{name}”. Its covariates are: {present}.")
    return truth.covariates[found[0]]


def is_numeric(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values)


def numbers(truth: Truth, name: str) -> Floats:
    values = column(truth, name)
    if not is_numeric(values):
        raise Refusal(f"The truth’s column “{name}” holds text, and numbers are needed here.")
    return values.to_numpy(float)


def categories(truth: Truth, name: str, cuts: tuple[float, ...] = ()) -> tuple[Integers, list[str]]:
    """Each subject's group and the groups' names. A cut starts a group; missing values form the last."""
    if cuts:
        values = numbers(truth, name)
        group = np.where(np.isnan(values), -1, np.searchsorted(cuts, values, "right"))
        middle = [f"{low:g} to under {high:g}" for low, high in pairwise(cuts)]
        names = [f"under {cuts[0]:g}", *middle, f"{cuts[-1]:g} and over"]
    else:
        given = column(truth, name)
        group, levels = pd.factorize(given.where(given != ""), sort=True)
        if len(levels) > MOST_CATEGORIES:
            raise Refusal(
                f"The truth’s column “{name}” has {len(levels):,} different values, and at most "
                f"{MOST_CATEGORIES} can be groups. Group its values first."
            )
        names = [f"{level:.10g}" if is_numeric(given) else str(level) for level in levels]
    if (group < 0).any():
        return np.where(group < 0, len(names), group).astype(np.int64), [*names, MISSING]
    return group.astype(np.int64), names


def matching(truth: Truth, name: str, wanted: tuple[str, ...]) -> Booleans:
    """Who has one of the wanted values. A value that nobody has is taken for a typing error."""
    group, names = categories(truth, name)
    folded = [level.casefold() for level in names]
    if unknown := [value for value in wanted if value.casefold() not in folded]:
        raise Refusal(f"No subject has “{unknown[0]}” in “{name}”. Its values are: {', '.join(names)}.")
    return np.isin(folded, [value.casefold() for value in wanted])[group]


def design_matrix(truth: Truth, names: tuple[str, ...]) -> Floats:
    """Numbers as they are, and text as one indicator per value but the first."""
    columns: list[Floats] = []
    for name in names:
        if is_numeric(column(truth, name)):
            columns.append(numbers(truth, name))
            if missing := int(np.isnan(columns[-1]).sum()):
                raise Refusal(f"The censoring model needs “{name}” for everyone, and {missing:,} values are missing.")
        else:
            group, levels = categories(truth, name)
            columns.extend(np.equal(group, level).astype(float) for level in range(1, len(levels)))
    varying = [values for values in columns if np.ptp(values) > 0]
    if not varying:
        raise Refusal(f"The censoring model’s covariates ({', '.join(names)}) are the same for everyone.")
    return np.column_stack(varying)
