"""The files of a detection challenge: truth, breast.csv, finding.csv and the template."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.data import Floats, Integers, Predictions, Truth
from scoring.reading import receipt
from scoring.reading.archive import Archive
from scoring.reading.cells import as_cells, rewritten, word_positions
from scoring.reading.cohort import assemble_truth, read_binary, read_cohort, sorted_ids
from scoring.reading.numbers import read_numbers
from scoring.reading.positional import read_positional, read_sides
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.reading.subjects import find_names, roster_order
from scoring.reading.table import Column, Table
from scoring.reading.template import blank_csv, unguarded
from scoring.reading.wording import counted
from scoring.refusal import Refusal

BREASTS = "breast.csv"
FINDINGS = "finding.csv"


def read_truth(source: Source) -> Truth:
    table = read_cohort(source, "exam", "laterality", "cancer")
    ids = [table["exam"], _laterality(table)]
    return assemble_truth(table, ids, np.ones(len(table)), read_binary(table["cancer"]), "cancer")


def read_predictions(source: Source, roster: Roster) -> Predictions:
    archive = Archive(source, BREASTS, roster.allowance)
    try:
        finding_notes, causes = _check_findings(archive.optional(FINDINGS), roster), []
    except Refusal as refusal:  # held back, so that the faults of both files come at once
        finding_notes, causes = [], refusal.causes
    try:
        score, notes = _read_breasts(archive.required(), roster)
    except Refusal as refusal:
        raise Refusal(*dict.fromkeys(refusal.causes + causes)) from None
    if causes:
        raise Refusal(*causes)
    return Predictions(score=score, notes=(*notes, *finding_notes, *archive.notes(BREASTS, FINDINGS)))


def read_template(source: Source) -> pd.DataFrame:
    table = read_cohort(source, "exam", "laterality")
    exams = table["exam"]
    ids, _ = sorted_ids(table, replace(exams, cells=unguarded(exams.cells)), _laterality(table))
    table.faults.refuse_if_any()
    return ids


def write_template(ids: pd.DataFrame) -> bytes:
    return blank_csv(ids, ["likelihood"])


def _laterality(table: Table) -> Column:
    column = table["laterality"]
    sides = read_sides(column)
    letters = as_cells(["l", "r"]).take(sides[sides >= 0])
    return replace(column, cells=rewritten(column.cells, sides >= 0, lambda _: letters))


def _read_breasts(source: Source, roster: Roster) -> tuple[Floats, list[str]]:
    table = read_positional(source, roster, "exam", "laterality", "likelihood")
    if not len(table):
        raise Refusal(f"{table.rows.name} has no rows. Add one for each breast in the round's template.")
    exam, laterality = table["exam"], table["laterality"]
    exams, sides = _find_exams(table, exam, roster), read_sides(laterality)
    breasts = roster.find_breasts(exams, sides)
    table.faults.add(
        "breasts that are not in this round, though their exam is",
        (exams >= 0) & (sides >= 0) & (breasts < 0),
        lambda row: f"{exam.describe(row)} {laterality.describe(row)}",
        "Keep only the rows of the round's template.",
    )
    order = roster_order(breasts, roster, table.faults)
    likelihoods = _read_likelihoods(table)
    table.faults.refuse_if_any()
    score = likelihoods[order]
    read = f"Read {counted(len(table), 'row')} from {table.rows.name}."
    return score, [read, receipt.summary("Likelihood", score), *table.notes]


def _check_findings(source: Source | None, roster: Roster) -> list[str]:
    if source is None:
        return []
    table = read_positional(source, roster, "exam", "laterality", "view", "x", "y", "likelihood")
    _find_exams(table, table["exam"], roster)
    read_sides(table["laterality"])
    view = table["view"]
    view.fault("views other than mlo and cc", word_positions(view.cells, ("mlo", "cc")) < 0, "Write mlo or cc.")
    for axis in (table["x"], table["y"]):
        axis.fault("negative positions", read_numbers(axis).values < 0, "Give x and y in pixels, from 0.")
    _read_likelihoods(table)
    table.faults.refuse_if_any()
    return [f"Checked {counted(len(table), 'row')} of {FINDINGS}, which is not scored.", *table.notes]


def _find_exams(table: Table, column: Column, roster: Roster) -> Integers:
    fix = "Columns go by position: start every line but the header with an exam from the round's template."
    return find_names(table, column, roster, "exam number", fix)


def _read_likelihoods(table: Table) -> Floats:
    column = table["likelihood"]
    numbers = read_numbers(column, percent_power=0)
    outside = (numbers.values < 0) | (numbers.values > 100)
    column.fault("likelihoods outside 0 to 100", outside, "Scale them to run from 0 to 100.")
    table.notes += receipt.percent_signs(int(numbers.percents.sum()), "25% is a likelihood of 25")
    return numbers.values
