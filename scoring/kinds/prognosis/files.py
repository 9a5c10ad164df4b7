"""The predictions of a prognosis: a score, a predicted time or a risk."""

import numpy as np

from scoring.kinds.survival.horizons import named_horizon, risk_headings
from scoring.predictions import Scores
from scoring.reading import receipt
from scoring.reading.cells import filled
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import ROUNDING, parse_numbers
from scoring.reading.predictions import PredictionTable
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.table import Table
from scoring.reading.wording import listed
from scoring.refusal import Refusal

SCORE, TIME = "score", "predicted_time"


def read_predictions(source: InputFile, index: SubjectIndex, horizon: float) -> Scores:
    form = f"id and one of {SCORE}, {TIME} or risk"
    file = PredictionTable(source, index, lambda name: name in (SCORE, TIME) or named_horizon(name, horizon), form)
    heading = _chosen_heading(file.table, horizon)
    column = file.table[heading]
    if heading in (SCORE, TIME):
        values = file.score(column)[file.order]
    else:
        if file.is_guessed and np.nanmax(np.abs(parse_numbers(column, -2).values - 0.5), initial=0) > 0.5 + ROUNDING:
            raise Refusal(
                f"{file.table.rows.name}: the predictions are no probabilities, so they could be scores or times. Head "
                f"them {SCORE} if a higher value means an earlier outcome, or {TIME} if it means a later one."
            )
        values = file.risks(column, "For output on another scale, head the column score.")[file.order]
    label = {SCORE: "Score", TIME: "Predicted time"}.get(heading, "Risk")
    meaning = f"A {'shorter time' if heading == TIME else 'higher value'} is taken to mean an earlier outcome."
    notes = file.finish(lambda: [receipt.summary(label, values), meaning])
    return Scores(0 - values if heading == TIME else values, notes=notes)


def _chosen_heading(table: Table, horizon: float) -> str:
    """Of several risks, the one at the horizon. Any other choice would be a guess."""
    risks = risk_headings(table, horizon)
    offered = [name for name in (SCORE, TIME) if name in table.headings]
    offered += [risks[horizon]] if horizon in risks else risks.values()
    given = [name for name in offered if filled(table[name].cells).any()]
    if len(given) > 1:
        raise Refusal(
            f"{table.rows.name}: more than one column could order the patients: {listed(given)}. Keep only one."
        )
    return (given or offered)[0]
