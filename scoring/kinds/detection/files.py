"""The files of a detection challenge: truth, breast.csv, finding.csv and the template."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.arrays import Floats, Integers
from scoring.kinds.detection.positional import read_positional, read_sides
from scoring.kinds.yes_or_no.settings import YesOrNoSettings
from scoring.kinds.yes_or_no.truth import YesOrNoTruth, assemble_yes_or_no
from scoring.predictions import Scores
from scoring.reading import receipt
from scoring.reading.archive import Archive
from scoring.reading.cells import as_cells, rewritten, word_positions
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import read_numbers, within
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.subjects import find_names, index_order
from scoring.reading.table import Column, Table
from scoring.reading.template import blank_csv
from scoring.reading.truth import read_template_ids, read_template_table, read_truth_table
from scoring.reading.wording import pluralised
from scoring.refusal import Refusal

BREASTS = "breast.csv"
FINDINGS = "finding.csv"


def read_truth(source: InputFile, settings: YesOrNoSettings) -> YesOrNoTruth:
    """Each breast is a subject. Its ids are the exam and the laterality."""
    table = read_truth_table(source, settings, "exam", "laterality", "cancer")
    ids = [table["exam"], _laterality(table)]
    return assemble_yes_or_no(table, ids, "cancer", settings)


def read_predictions(source: InputFile, index: SubjectIndex) -> Scores:
    archive = Archive(source, BREASTS, index.allowance)
    try:
        finding_notes, causes = _check_findings(archive.optional(FINDINGS), index), []
    except Refusal as refusal:  # held back, so that the faults of both files come at once
        finding_notes, causes = [], refusal.causes
    try:
        score, notes = _read_breasts(archive.required(), index)
    except Refusal as refusal:
        raise Refusal(*dict.fromkeys(refusal.causes + causes)) from None
    if causes:
        raise Refusal(*causes)
    return Scores(score, notes=(*notes, *finding_notes, *archive.notes(BREASTS, FINDINGS)))


def read_template(source: InputFile) -> pd.DataFrame:
    table = read_template_table(source, "exam", "laterality")
    return read_template_ids(table, table["exam"], _laterality(table))


def write_template(ids: pd.DataFrame) -> bytes:
    return blank_csv(ids, ["likelihood"])


def _laterality(table: Table) -> Column:
    column = table["laterality"]
    sides = read_sides(column)
    letters = as_cells(["l", "r"]).take(sides[sides >= 0])
    return replace(column, cells=rewritten(column.cells, sides >= 0, lambda _: letters))


def _read_breasts(source: InputFile, index: SubjectIndex) -> tuple[Floats, list[str]]:
    table = read_positional(source, index, "exam", "laterality", "likelihood")
    if not len(table):
        raise Refusal(f"{table.rows.name} has no rows. Add one for each breast in the round's template.")
    exam, laterality = table["exam"], table["laterality"]
    exams, sides = _find_exams(table, exam, index), read_sides(laterality)
    breasts = _find_breasts(index, exams, sides)
    table.faults.add(
        "breasts that are not in this round, though their exam is",
        (exams >= 0) & (sides >= 0) & (breasts < 0),
        lambda row: f"{exam.describe(row)} {laterality.describe(row)}",
        "Keep only the rows of the round's template.",
    )
    order = index_order(breasts, index, table.faults)
    likelihoods = _read_likelihoods(table)
    table.faults.refuse_if_any()
    score = likelihoods[order]
    read = f"Read {pluralised(len(table), 'row')} from {table.rows.name}."
    return score, [read, receipt.summary("Likelihood", score), *table.notes]


def _check_findings(source: InputFile | None, index: SubjectIndex) -> list[str]:
    if source is None:
        return []
    table = read_positional(source, index, "exam", "laterality", "view", "x", "y", "likelihood")
    _find_exams(table, table["exam"], index)
    read_sides(table["laterality"])
    view = table["view"]
    view.fault("views other than mlo and cc", word_positions(view.cells, ("mlo", "cc")) < 0, "Write mlo or cc.")
    for axis in (table["x"], table["y"]):
        axis.fault("negative positions", read_numbers(axis).values < 0, "Give x and y in pixels, from 0.")
    _read_likelihoods(table)
    table.faults.refuse_if_any()
    return [f"Checked {pluralised(len(table), 'row')} of {FINDINGS}, which is not scored.", *table.notes]


def _find_exams(table: Table, column: Column, index: SubjectIndex) -> Integers:
    fix = "Columns go by position: start every line but the header with an exam from the round's template."
    return find_names(table, column, index, "exam number", fix)


def _find_breasts(index: SubjectIndex, exams: Integers, sides: Integers) -> Integers:
    """The row of each exam's left (0) or right (1) breast, or -1."""
    rows = np.full((len(index), 2), -1)
    rows[index.name_of_row, (index.ids["laterality"] == "r").to_numpy(np.int64)] = np.arange(len(index))
    return np.where((exams >= 0) & (sides >= 0), rows[exams, sides], -1)


def _read_likelihoods(table: Table) -> Floats:
    column = table["likelihood"]
    numbers = read_numbers(column, percent_power=0)
    values = within(numbers.values, 100, table.notes)
    outside = (values < 0) | (values > 100)
    column.fault("likelihoods outside 0 to 100", outside, "Scale them to run from 0 to 100.")
    table.notes += receipt.percent_signs(int(numbers.percents.sum()), "25% is a likelihood of 25")
    return values
