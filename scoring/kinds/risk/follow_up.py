"""What organisers are shown of a cohort's follow-up and censoring."""

import numpy as np

from scoring.estimators.lifetable import LifeTable, incidence_from, inverse_censoring
from scoring.estimators.outcomes import CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.estimators.survival import SurvivalCohort
from scoring.kinds.risk.data import RiskTruth
from scoring.kinds.risk.settings import RiskSettings

CURVE_POINTS = 61


def censoring_facts(cohort: SurvivalCohort, horizon: float) -> dict[str, str]:
    outcomes, weight = cohort.outcomes, cohort.weight
    years = outcomes.time * horizon / outcomes.horizon
    uncensored = 1 / weight[outcomes.status == EVENT_FREE]
    return {
        "Competing events before the horizon": f"{outcomes.count(COMPETING):,}",
        "Censored before the horizon": f"{outcomes.count(CENSORED):,}",
        "Follow-up, median and longest": f"{np.median(years):.1f} and {years.max():.1f} years",
        "Observed risk": f"{cohort.observed_risk:.4f}",
        "Uncensored at the horizon, G": " to ".join(sorted({f"{uncensored.min():.3f}", f"{uncensored.max():.3f}"})),
        "Largest weights": ", ".join(f"{w:.3f}" for w in np.unique(weight[weight > 0].round(3))[:-4:-1]),
        "Effective sample size": f"{weight.sum() ** 2 / (weight**2).sum():,.0f}",
    }


def numbers_at_risk(settings: RiskSettings, truth: RiskTruth) -> list[list[str]]:
    outcomes, event, names, horizon = truth.at_horizon(settings), truth.event, settings.event_names, settings.horizon
    codes = np.unique(event[outcomes.event != CENSORED]).tolist()
    rows = [["Years", "At risk", *(names.get(code) or f"Event {code}" for code in codes), "Censored"]]
    for fraction in np.arange(6) / 5:
        end = fraction * outcomes.horizon
        so_far = [(event == code) & (outcomes.time <= end) for code in codes]
        counts = [outcomes.time >= end, *so_far, (outcomes.event == CENSORED) & (outcomes.time < end)]
        rows.append([f"{fraction * horizon:g}", *(f"{flags.sum():,}" for flags in counts)])
    return rows


def censoring_curve(outcomes: Outcomes, horizon: float) -> list[list[float]]:
    fractions = np.linspace(0, 1, CURVE_POINTS)
    table = LifeTable(outcomes, np.zeros(len(outcomes), np.int64), marks=fractions * outcomes.horizon)
    exits = table.exits(np.ones((len(outcomes), 1), np.uint8))
    inverse = inverse_censoring(exits, incidence_from(exits, table.starts)[0], table.starts)[:, 0]
    return [
        (fractions * horizon).tolist(),
        (1 / inverse[table.slot_at(0, fractions * outcomes.horizon)]).tolist(),
    ]
