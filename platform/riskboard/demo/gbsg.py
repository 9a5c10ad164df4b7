"""Real data: the German Breast Cancer Study Group's second trial, as lifelines ships it."""

import numpy as np
import pandas as pd

from riskboard.demo.files import Example

HORIZON_DAYS = 1826
MODELS = {
    "Imaginary Imaging Lab": "log_nodes + log_progesterone + tgrade + horTh + tsize + age",
    "Hypothetical Health AI": "pnodes + progrec + estrec + tgrade + horTh + tsize + age + menostat",
    "Made-Up Mammography": "log_nodes + tgrade + tsize",
    "Pretend Pixels": "log_progesterone + horTh",
}


def examples() -> tuple[Example, Example]:
    """Cox models are fitted on 236 women. The validation round has 150 others, and the final one the last 300."""
    from lifelines import CoxPHFitter
    from lifelines.datasets import load_gbsg2

    data = load_gbsg2().rename(columns={"cens": "event"})
    data = data.assign(id=data.index + 1, log_nodes=np.log(data["pnodes"]), log_progesterone=np.log1p(data["progrec"]))
    order = np.random.default_rng(2).permutation(len(data))
    training, validation, final = (data.iloc[rows] for rows in np.split(order, [236, 386]))
    formulas = MODELS | {"Tumour size only": "tsize"}
    models = {name: CoxPHFitter().fit(training, "time", "event", formula=formula) for name, formula in formulas.items()}

    def example(part: pd.DataFrame) -> Example:
        survival = {name: model.predict_survival_function(part, [HORIZON_DAYS]) for name, model in models.items()}
        risks = {name: part[["id"]].assign(risk=1 - curve.iloc[0].to_numpy()) for name, curve in survival.items()}
        uploads = [(team, risks.pop(team)) for team in MODELS]
        return Example(part[["id", "time", "event", "age", "menostat"]], uploads, references=risks)

    return example(validation), example(final)
