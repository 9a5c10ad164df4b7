"""What was understood of a truth file. For organisers only."""

from typing import TypedDict

import numpy as np

from scoring.covariates import MOST_CATEGORIES, categories, is_numeric
from scoring.data import Flags, Truth
from scoring.display import percent
from scoring.engine.lifetable import LifeTable, incidence_from, inverse_censoring
from scoring.kinds.base import Protocol
from scoring.outcomes import CASE, CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.scorer import Scorer

CURVE_POINTS = 61


class Diagnostics(TypedDict):
    facts: list[list[str]]  # label, value
    follow_up: list[list[str]]  # a table, headings first; empty for a kind without time
    censoring_curve: list[list[float]]  # years, and G at each
    cohort: list[list[str]]  # covariates by outcome, headings first


def diagnose(protocol: Protocol, truth: Truth) -> Diagnostics:
    """Raises a Refusal if the truth cannot be evaluated."""
    scorer = protocol.model_copy(update={"replicates": 0}).prepare(truth)
    outcomes, horizon = scorer.cohort.outcomes, scorer.setting["horizon"]
    facts = {
        f"{protocol.unit.capitalize()} in the file": f"{len(truth):,}",
        "In the primary analysis": f"{len(outcomes):,}",
        f"Cases ({scorer.setting['outcome']})": f"{outcomes.count(CASE):,}",
        "Controls, any competing events included": f"{outcomes.is_control.sum():,}",
    }
    follow_up, curve = [], []
    if horizon is not None:
        facts |= _censoring_facts(scorer, horizon)
        follow_up, curve = _follow_up(scorer, horizon), _censoring_curve(outcomes, horizon)
    listed = [list(fact) for fact in facts.items()]
    return Diagnostics(facts=listed, follow_up=follow_up, censoring_curve=curve, cohort=_cohort_table(scorer))


def _censoring_facts(scorer: Scorer, horizon: float) -> dict[str, str]:
    outcomes, weight = scorer.cohort.outcomes, scorer.cohort.weight
    years = outcomes.time * horizon / outcomes.horizon
    uncensored = 1 / weight[outcomes.status == EVENT_FREE]
    return {
        "Competing events before the horizon": f"{outcomes.count(COMPETING):,}",
        "Censored before the horizon": f"{outcomes.count(CENSORED):,}",
        "Follow-up, median and longest": f"{np.median(years):.1f} and {years.max():.1f} years",
        "Observed risk": f"{scorer.cohort.observed_risk:.4f}",
        "Uncensored at the horizon, G": " to ".join(sorted({f"{uncensored.min():.3f}", f"{uncensored.max():.3f}"})),
        "Largest weights": ", ".join(f"{w:.3f}" for w in np.unique(weight[weight > 0].round(3))[:-4:-1]),
        "Effective sample size": f"{weight.sum() ** 2 / (weight**2).sum():,.0f}",
        "Decision curve": f"thresholds from 0 to {percent(scorer.setting['max_threshold'])}",
        "Estimator": scorer.setting["estimator"],
    }


def _follow_up(scorer: Scorer, horizon: float) -> list[list[str]]:
    outcomes, event = scorer.cohort.outcomes, scorer.truth.event
    names = scorer.protocol.code_names()
    codes = np.unique(event[outcomes.event != CENSORED]).tolist()
    rows = [["Years", "At risk", *(names.get(code) or f"Event {code}" for code in codes), "Censored"]]
    for fraction in np.arange(6) / 5:
        end = fraction * outcomes.horizon
        so_far = [(event == code) & (outcomes.time <= end) for code in codes]
        counts = [outcomes.time >= end, *so_far, (outcomes.event == CENSORED) & (outcomes.time < end)]
        rows.append([f"{fraction * horizon:g}", *(f"{flags.sum():,}" for flags in counts)])
    return rows


def _censoring_curve(outcomes: Outcomes, horizon: float) -> list[list[float]]:
    fractions = np.linspace(0, 1, CURVE_POINTS)
    table = LifeTable(outcomes, np.zeros(len(outcomes), np.int64), marks=fractions * outcomes.horizon)
    exits = table.exits(np.ones((len(outcomes), 1), np.uint8))
    inverse = inverse_censoring(exits, incidence_from(exits, table.starts)[0], table.starts)[:, 0]
    return [
        (fractions * horizon).tolist(),
        (1 / inverse[table.slot_at(0, fractions * outcomes.horizon)]).tolist(),
    ]


def _cohort_table(scorer: Scorer) -> list[list[str]]:
    truth, is_case = scorer.truth, scorer.cohort.outcomes.is_case
    parts = (np.ones(len(truth), bool), is_case, ~is_case)

    def shares(label: str, flags: Flags) -> list[str]:
        return [label, *(f"{flags[part].sum():,} ({flags[part].mean():.1%})" for part in parts)]

    rows = [["", "All", "Cases", "Others"], ["Number", *(f"{part.sum():,}" for part in parts)]]
    for name in map(str, truth.covariates):
        values = truth.covariates[name]
        if is_numeric(values) and values.nunique() > 10:
            quartiles = (values[part].quantile([0.5, 0.25, 0.75]) for part in parts)
            texts = ("{:.4g} ({:.4g} to {:.4g})".format(*q) if q.notna().all() else "–" for q in quartiles)
            rows.append([f"{name}, median (quartiles)", *texts])
            if values.isna().any():
                rows.append(shares(f"{name}: missing", values.isna().to_numpy()))
        elif values.nunique() <= MOST_CATEGORIES:
            group, levels = categories(truth, name)
            rows.extend(shares(f"{name}: {level}", np.equal(group, g)) for g, level in enumerate(levels))
    return rows
