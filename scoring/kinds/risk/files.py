"""The files of a risk challenge: risk.csv and its template."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from scoring.arrays import Booleans, Floats
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.survival.horizons import heading_for, named_horizon, risk_headings
from scoring.reading import receipt
from scoring.reading.cells import filled
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import ROUNDING
from scoring.reading.predictions import PredictionTable
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.table import Column
from scoring.reading.template import blank_csv
from scoring.reading.truth import read_template_table
from scoring.reading.wording import in_years, listed, pluralised, printable
from scoring.refusal import Refusal


def read_predictions(source: InputFile, index: SubjectIndex, horizon: float) -> RiskPredictions:
    form = f"id and one of risk, {heading_for(horizon)} or score"
    file = PredictionTable(source, index, lambda name: name == "score" or named_horizon(name, horizon), form)
    table = file.table
    offered = {years: table[name] for years, name in risk_headings(table, horizon).items()}
    if offered and min(offered) > horizon:
        raise Refusal(
            f"{table.rows.name}: the horizon is {in_years(horizon)}, but the file has only longer ones: "
            f"{listed([column.name for column in offered.values()])}. Add the column {heading_for(horizon)}."
        )
    # A template offers every horizon, and a team leaves blank those that it does not predict.
    columns = {years: column for years, column in offered.items() if filled(column.cells).any()}
    if not columns and "score" in table.headings:
        score = file.score(table["score"])[file.order]
        return RiskPredictions(score=score, notes=file.finish(lambda: [receipt.summary("Score", score)]))
    risks = {years: values[file.order] for years, values in _read_risks(file, columns or offered).items()}

    def summaries() -> Iterator[str]:
        yield from (receipt.summary(f"{years:g}-year risk", values) for years, values in risks.items())
        yield receipt.certainties(risks.values())

    return RiskPredictions(risks, notes=file.finish(summaries))


def template_horizon(source: InputFile) -> float:
    """A template's last horizon is the challenge's."""
    horizons = list(
        filter(None, (named_horizon(heading, bare=0) for heading in read_template_table(source, "id").headings))
    )
    if not horizons:
        raise Refusal(f"{printable(source.name)} is not a round's template. Download it from How to submit.")
    return horizons[-1]


def write_template(ids: pd.DataFrame, horizons: Sequence[float]) -> bytes:
    return blank_csv(ids, [heading_for(horizon) for horizon in horizons])


def _read_risks(file: PredictionTable, by_horizon: dict[float, Column]) -> dict[float, Floats]:
    columns = list(by_horizon.values())
    risks = [file.risks(column, "For output on another scale, head the column score.") for column in columns]
    falls = [earlier - later for earlier, later in pairwise(risks)]
    if falling := int(np.any([fall > 0 for fall in falls], axis=0).sum()):
        if np.any([fall > ROUNDING for fall in falls], axis=0).mean() > 0.5:
            for (shorter, longer), fall in zip(pairwise(columns), falls, strict=True):
                _fault_falling(shorter, longer, fall > ROUNDING)
        file.table.notes.append(
            f"For {pluralised(falling, 'subject')} the risk falls as the horizon grows, by at most "
            f"{np.nanmax(falls):.2g}. Each horizon is scored by itself."
        )
    return dict(zip(by_horizon, risks, strict=True))


def _fault_falling(shorter: Column, longer: Column, rows: Booleans) -> None:
    longer.faults.add(
        "risks that fall as the horizon grows, for most subjects",
        rows,
        lambda row: f"{shorter.describe(row)} then {longer.describe(row)}",
        "They look like survival or yearly risks. Give the chance of the outcome by each year: risk = 1 − survival.",
    )
