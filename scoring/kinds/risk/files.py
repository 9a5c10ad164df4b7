"""The files of a risk challenge: truth, risk.csv and its template."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from scoring.arrays import Booleans, Floats
from scoring.kinds.risk.data import RiskPredictions, RiskTruth
from scoring.kinds.risk.horizons import heading_for, named_horizon, risk_headings
from scoring.reading import receipt
from scoring.reading.archive import Archive
from scoring.reading.cells import filled
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import check_thousands, read_numbers
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.subjects import find_names, index_order
from scoring.reading.table import Column, Table, read_table
from scoring.reading.template import blank_csv
from scoring.reading.truth import (
    LARGEST_CODE,
    assemble_truth,
    read_codes,
    read_template_ids,
    read_truth_table,
)
from scoring.reading.wording import counted, printable
from scoring.refusal import Refusal

FILE = "risk.csv"


def read_truth(source: InputFile) -> RiskTruth:
    table = read_truth_table(source, "id", "time", "event")
    times = table["time"]
    time = read_numbers(times).values
    check_thousands(times)
    times.fault("negative times", time < 0, "Count time from the start of follow-up.")
    event = read_codes(
        table["event"],
        LARGEST_CODE,
        "event codes that are not whole numbers from 0",
        "Write 0 for censored, and 1, 2 and so on for the kinds of event.",
    )
    return assemble_truth(RiskTruth, table, [table["id"]], {"time": time, "event": event})


def read_predictions(source: InputFile, index: SubjectIndex, horizon: float) -> RiskPredictions:
    def is_header(found: list[str]) -> bool:
        return "id" in found and any(name == "score" or named_horizon(name, horizon) for name in found)

    archive = Archive(source, FILE, index.allowance)
    form = f"id and one of risk, {heading_for(horizon)} or score"
    table = read_table(archive.required(), index.allowance, is_header, form)
    offered = {years: table[name] for years, name in risk_headings(table, horizon).items()}
    # A template offers every horizon, and a team leaves blank those that it does not predict.
    columns = {years: column for years, column in offered.items() if filled(column.cells).any()}
    if not columns and "score" not in table.headings:
        columns = offered
    table.note_ignored("id", *([column.name for column in columns.values()] or ["score"]))
    subjects = find_names(table, table["id"], index, "id", "Use the ids in the round's latest template.")
    order = index_order(subjects, index, table.faults)
    risks = _read_risks(table, columns)
    score = None if risks else _read_score(table)
    table.faults.refuse_if_any()

    notes = [f"Read {counted(len(table), 'row')} from {table.rows.name}."]
    if score is None:
        risks = {years: values[order] for years, values in risks.items()}
        notes += [receipt.summary(f"{years:g}-year risk", values) for years, values in risks.items()]
        notes += _certainties(risks)
    else:
        score = score[order]
        notes.append(receipt.summary("Score", score))
    return RiskPredictions(risks, score, notes=(*notes, *table.notes, *archive.notes(FILE)))


def read_template(source: InputFile) -> pd.DataFrame:
    table = read_truth_table(source, "id")
    return read_template_ids(table, table["id"])


def template_horizon(source: InputFile) -> float:
    """A template's last horizon is the challenge's."""
    horizons = list(
        filter(None, (named_horizon(heading, bare=0) for heading in read_truth_table(source, "id").headings))
    )
    if not horizons:
        raise Refusal(f"{printable(source.name)} is not a round's template. Download it from How to submit.")
    return horizons[-1]


def write_template(ids: pd.DataFrame, horizons: Sequence[float]) -> bytes:
    return blank_csv(ids, [heading_for(horizon) for horizon in horizons])


def _read_values(table: Table, columns: list[Column]) -> list[Floats]:
    numbers = [read_numbers(column, percent_power=-2) for column in columns]
    table.notes += receipt.percent_signs(sum(int(each.percents.sum()) for each in numbers), "1.5% is 0.015")
    return [each.values for each in numbers]


def _read_score(table: Table) -> Floats:
    column = table["score"]
    check_thousands(column)
    return _read_values(table, [column])[0]


def _read_risks(table: Table, by_horizon: dict[float, Column]) -> dict[float, Floats]:
    columns = list(by_horizon.values())
    risks = _read_values(table, columns)
    for column, values in zip(columns, risks, strict=True):
        column.fault("negative risks", values < 0, "A risk is a probability from 0 to 1.")
        column.fault(
            "risks above 1, which look like percentages",
            values > 1,
            "A risk is a probability from 0 to 1: write 1.5% or 0.015. "
            "For output on another scale, head the column score.",
        )
    for (shorter, earlier), (longer, later) in pairwise(zip(columns, risks, strict=True)):
        _fault_falling(shorter, longer, later < earlier)
    return dict(zip(by_horizon, risks, strict=True))


def _fault_falling(shorter: Column, longer: Column, rows: Booleans) -> None:
    longer.faults.add(
        "risks that fall as the horizon grows",
        rows,
        lambda row: f"{shorter.describe(row)} then {longer.describe(row)}",
        "Give cumulative risks: the chance of the outcome by each year, not yearly risks or survival.",
    )


def _certainties(risks: dict[float, Floats]) -> list[str]:
    zeros, ones = (sum(int((values == bound).sum()) for values in risks.values()) for bound in (0, 1))
    if not zeros and not ones:
        return ["No risk is exactly 0 or 1."]
    return [
        f"Found {counted(zeros, 'risk')} of exactly 0 and {ones:,} of exactly 1. These have no logit, "
        "so they distort the calibration slope. If they come from rounding, save more decimals."
    ]
