"""The files, the charts and the text."""

from collections.abc import Mapping, Sequence

import pandas as pd

from scoring.kinds.analysis import Analysis
from scoring.kinds.base import Kind
from scoring.predictions import Scores
from scoring.reading.archive import Archive
from scoring.reading.events import read_binary
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import read_numbers
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.subjects import find_names, index_order
from scoring.reading.table import read_table
from scoring.reading.template import blank_csv
from scoring.reading.truth import assemble_truth, read_id_template, read_truth_table
from scoring.reports.plots import Plot, density_plot, roc_plot
from scoring.reports.report import Curve
from scoring.truth import Truth
from yes_no.scorer import METRICS, YesNoScorer
from yes_no.settings import YesNoSettings


class YesNo(Kind[YesNoSettings, Truth, Scores]):
    all_metrics = METRICS
    tradeoff = ("auc", "separation")
    unit = "subjects"
    prediction_file = "probability.csv"
    truth_format = "A CSV file with the columns id and outcome (0 or 1), then any covariates."
    scorer_class = YesNoScorer

    def read_truth(self, file: InputFile) -> Truth:
        table = read_truth_table(file, self.settings, "id", "outcome")
        return assemble_truth(Truth, table, [table["id"]], {"outcome": read_binary(table["outcome"])}, self.settings)

    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        return blank_csv(ids, ["probability"])

    def read_template(self, file: InputFile) -> pd.DataFrame:
        return read_id_template(file, "probability")

    def read_predictions(self, file: InputFile, index: SubjectIndex) -> Scores:
        inner = Archive(file, self.prediction_file, index.allowance).required()
        table = read_table(inner, index.allowance, lambda found: {"id", "probability"} <= {*found}, "id, probability")
        order = index_order(find_names(table, table["id"], index, "id", "Use the template’s."), index, table.faults)
        values = read_numbers(table["probability"]).values
        table["probability"].fault("probabilities outside 0 to 1", (values < 0) | (values > 1), "Write 25% as 0.25.")
        table.faults.refuse_if_any()
        return Scores(values[order], notes=tuple(table.notes))

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        return [roc_plot(), density_plot()]

    def methods(self) -> dict[str, str]:
        return {"Outcome": f"A case is a subject with {self.settings.outcome}."}

    def instructions(self) -> list[str]:
        return ["`result.zip` holds `probability.csv`: the template, with a probability from 0 to 1 in each row."]
