"""What organisers are shown of a cohort's follow-up and censoring."""

import numpy as np

from scoring.estimators.lifetable import LifeTable, incidence_from, inverse_censoring
from scoring.estimators.outcomes import CENSORED, COMPETING, EVENT_FREE
from scoring.estimators.survival import SurvivalCohort
from scoring.kinds.survival.settings import SurvivalSettings
from scoring.kinds.survival.truth import SurvivalTruth

CURVE_POINTS = 61


def censoring_facts(cohort: SurvivalCohort, horizon: float) -> dict[str, str]:
    outcomes, weight = cohort.outcomes, cohort.weight
    years = outcomes.time * horizon / outcomes.horizon
    both = weight * cohort.sample.weight_or_one
    median = cohort.ordering(years).quantiles(np.array([1]), 2)[0]
    uncensored = 1 / weight[outcomes.status == EVENT_FREE]
    return {
        "Competing events before the horizon": f"{outcomes.count(COMPETING):,}",
        "Censored before the horizon": f"{outcomes.count(CENSORED):,}",
        "Time to event or censoring, median and longest": f"{median:.1f} and {years.max():.1f} years",
        "Observed risk": f"{cohort.observed_risk:.4f}",
        "Uncensored at the horizon, G": " to ".join(sorted({f"{uncensored.min():.3f}", f"{uncensored.max():.3f}"})),
        "Largest censoring weights": ", ".join(f"{w:.3f}" for w in np.unique(weight[weight > 0].round(3))[:-4:-1]),
        "Effective sample size": f"{both.sum() ** 2 / (both**2).sum():,.0f}",
    }


def numbers_at_risk(settings: SurvivalSettings, truth: SurvivalTruth) -> list[list[str]]:
    outcomes, event, horizon = truth.at_horizon(settings), truth.event, settings.horizon
    codes = np.unique(event[outcomes.event != CENSORED]).tolist()
    names = [settings.name_of(truth.events[code].label) for code in codes]
    rows = [["Years", "At risk", *(name[0].upper() + name[1:] for name in names), "Censored"]]
    for fraction in np.arange(6) / 5:
        end = fraction * outcomes.horizon
        so_far = [(event == code) & (outcomes.time <= end) for code in codes]
        counts = [outcomes.time >= end, *so_far, (outcomes.event == CENSORED) & (outcomes.time < end)]
        rows.append([f"{fraction * horizon:g}", *(f"{flags.sum():,}" for flags in counts)])
    return rows


def censoring_curve(cohort: SurvivalCohort, horizon: float) -> list[list[float]]:
    outcomes, fractions = cohort.outcomes, np.linspace(0, 1, CURVE_POINTS)
    table = LifeTable(outcomes, np.zeros(len(outcomes), np.int64), marks=fractions * outcomes.horizon)
    exits = table.exits(cohort.sample.block(0).counts)
    inverse = inverse_censoring(exits, incidence_from(exits, table.starts)[0], table.starts)[:, 0]
    return [
        (fractions * horizon).tolist(),
        (1 / inverse[table.slot_at(0, fractions * outcomes.horizon)]).tolist(),
    ]
