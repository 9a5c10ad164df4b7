"""What the truth files and templates of all kinds share: ids, codes and covariates."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from scoring.arrays import Integers
from scoring.events import Occurrence
from scoring.reading.cells import filled, matching, word_positions
from scoring.reading.design import Design, check_people, design_column, read_weights
from scoring.reading.events import read_binary
from scoring.reading.headings import propose_columns
from scoring.reading.input_file import InputFile
from scoring.reading.limits import LARGEST
from scoring.reading.numbers import MISSING, check_thousands, parse_numbers
from scoring.reading.subjects import check_repeats
from scoring.reading.table import Column, Table, heading_key, read_table
from scoring.reading.template import unguarded
from scoring.reading.wording import listed, printable
from scoring.refusal import Refusal
from scoring.truth import Truth

AnyTruth = TypeVar("AnyTruth", bound=Truth)

TOTALS = ("total", "totals", "grand total")


class Columns(Design, Protocol):
    """The part of a kind's settings that says which column is which."""

    @property
    def named_columns(self) -> dict[str, str]:
        """The file's heading, by the one that the kind knows it by."""

    def option_for(self, heading: str) -> str:
        """The option that names the column which the kind knows by this heading, if there is one."""


def read_any_table(source: InputFile, *usual: str) -> Table:
    """Its headings are the line with the `usual` ones or, failing that, the first of the widest lines."""
    return read_table(source, LARGEST, lambda found: set(usual) <= set(found), ", ".join(usual), or_widest=True)


def read_truth_table(source: InputFile, columns: Columns, *headings: str) -> Table:
    """The kind's own `headings` then lead to their columns, whatever the file calls them."""
    wanted = {own: heading_key(columns.named_columns.get(own, own)) for own in headings}
    if len(set(wanted.values())) < len(wanted):
        raise Refusal(f"One column cannot serve twice, and {', '.join(headings)} each need their own.")
    table = read_any_table(source, *wanted.values())
    if absent := [own for own, heading in wanted.items() if heading not in table.headings]:
        proposed = propose_columns(table, headings, wanted)
        options = [f'{columns.option_for(own)} "{printable(proposed[own]) or "HEADING"}"' for own in absent]
        keys = ", ".join(columns.option_for(own).removeprefix("--").replace("-", "_") for own in absent)
        advice = f"Say which is which. To riskboard score: {' '.join(options)}. In a TOML protocol or Python: {keys}."
        raise Refusal(
            f"{table.rows.name}: no line has the headings {', '.join(wanted.values())}. Its columns are "
            f"{listed(table.others(), most=20)}. "
            + (advice if all(map(columns.option_for, absent)) else "Put those headings above the rows.")
        )
    table.rename({heading: own for own, heading in wanted.items()})
    return table


def read_template_table(source: InputFile, *headings: str) -> Table:
    return read_table(source, LARGEST, lambda found: set(headings) <= set(found), ", ".join(headings))


def sorted_ids(table: Table, *columns: Column) -> tuple[pd.DataFrame, Integers]:
    """The ids in code point order, and the file's row for each."""
    named = filled(columns[0].cells)
    columns[0].fault(f"rows with no {columns[0].name}", ~named, "Fill it in, or remove the row.")
    # No cell holds a NUL, and it sorts first, so the joined key sorts as its parts do.
    keys = pc.binary_join_element_wise(*(column.cells for column in columns), "\0")
    subjects = np.where(named, np.asarray(keys.dictionary_encode().indices), -1)
    check_repeats(subjects, table.faults, lambda row: " ".join(column.describe(row) for column in columns))
    order = np.asarray(pc.sort_indices(keys), dtype=np.int64)
    return pd.DataFrame({column.name: np.asarray(column.cells.take(order)) for column in columns}), order


def assemble_truth(
    truth_class: type[AnyTruth],
    table: Table,
    ids: list[Column],
    outcomes: dict[str, np.ndarray],
    design: Design,
    events: Mapping[int, Occurrence] | None = None,
) -> AnyTruth:
    """Adds `primary`, the study design and the covariates, which are all other named columns, and sorts by id."""
    frame, order = sorted_ids(table, _subject_names(ids[0]), *ids[1:])
    primary = read_binary(table["primary"]) == 1 if "primary" in table.headings else np.ones(len(table), bool)
    names = table.others(*(column.name for column in ids), *outcomes, "primary")
    covariates = pd.DataFrame({name: _covariate(table[name])[order] for name in names}, frame.index)
    weight = person = None
    if design.weight_column:
        taken = [*(column.name for column in ids), *outcomes, "primary", table.heading_for(design.cluster_column)]
        weight = read_weights(design_column(table, design.weight_column, "the sampling weights", taken))[order]
    if design.cluster_column:
        people = design_column(table, design.cluster_column, "each row’s person", [*outcomes, "primary"])
        person = _labels(_without_point_zero(check_people(people)))[order]
    table.faults.refuse_if_any()
    sorted_outcomes = pd.DataFrame({name: values[order] for name, values in outcomes.items()})
    return truth_class(
        frame, sorted_outcomes, primary[order], covariates, table.file_headings, weight, person, events or {}
    )


def read_template_ids(table: Table, column: Column, *further_ids: Column) -> pd.DataFrame:
    """Without the apostrophes that guard a template's ids against spreadsheets."""
    ids, _ = sorted_ids(table, replace(column, cells=unguarded(column.cells)), *further_ids)
    table.faults.refuse_if_any()
    return ids


def read_id_template(source: InputFile, *headings: str) -> pd.DataFrame:
    """Of a kind whose subjects have one id. The template must have these further headings."""
    table = read_template_table(source, "id", *headings)
    return read_template_ids(table, table["id"])


def _subject_names(column: Column) -> Column:
    """Truth has no list to be matched against, so only what is plainly a spreadsheet's doing is noticed."""
    column.fault("rows of totals", word_positions(column.cells, TOTALS) >= 0, "Keep only the subjects' rows.")
    return _without_point_zero(column)


def _without_point_zero(column: Column) -> Column:
    if pc.all(pc.ends_with(column.cells, ".0")).as_py() and matching(column.cells, r"^(0|[1-9]\d*)\.0$").all():
        return replace(column, cells=pc.utf8_slice_codeunits(column.cells, 0, -2))
    return column


def _covariate(column: Column) -> np.ndarray:
    numbers = parse_numbers(column, percent_power=0)
    if (word_positions(column.cells.filter(~np.isfinite(numbers.values)), MISSING) < 0).any():
        return _labels(column)
    check_thousands(column)
    return numbers.values


def _labels(column: Column) -> np.ndarray:
    labels = column.cells.dictionary_encode()  # composed, so that both ways to store é are one label
    composed = [unicodedata.normalize("NFC", label) for label in labels.dictionary.to_pylist()]
    return np.array(composed, dtype=object).take(np.asarray(labels.indices))
