"""What was understood of a truth file. For organisers only."""

from typing import Any, TypedDict

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.covariates import MOST_CATEGORIES, categories, is_numeric
from scoring.estimators.ordering import Ordering
from scoring.kinds.base import AnyKind
from scoring.kinds.scorer import Scorer
from scoring.kinds.settings import DESIGN
from scoring.reading.table import heading_key
from scoring.reading.wording import pluralised
from scoring.reports.display import percent
from scoring.truth import Truth


class Diagnostics(TypedDict):
    facts: list[list[str]]  # label, value
    follow_up: list[list[str]]  # a table, headings first; empty for a kind without time
    censoring_curve: list[list[float]]  # years, and G at each
    cohort: list[list[str]]  # covariates by outcome, headings first


def diagnose(kind: AnyKind, truth: Truth) -> Diagnostics:
    """Raises a Refusal if the truth cannot be evaluated."""
    scorer = kind.with_settings(replicates=0).prepare(truth)
    setting, follow_up = scorer.setting, scorer.follow_up()
    facts = {
        f"{kind.unit.capitalize()} in the file": f"{len(truth):,}",
        "In the primary analysis": f"{setting['subjects']:,}",
        f"Cases ({setting['outcome']})": f"{setting['cases']:,}",
        "Controls" + ", any competing events included" * bool(follow_up.table): f"{setting['controls']:,}",
    } | _design_facts(scorer)
    if not follow_up.table:
        facts["Observed risk"] = f"{scorer.cohort.observed_risk:.4f}"
    if "max_threshold" in setting:
        facts["Decision curve"] = f"thresholds from 0 to {percent(setting['max_threshold'])}"
    design = [heading_key(getattr(kind.settings, name)) for name in DESIGN]
    covariates = [str(name) for name in truth.covariates if name not in design]
    return Diagnostics(
        facts=[list(fact) for fact in (facts | follow_up.facts).items()],
        follow_up=follow_up.table,
        censoring_curve=follow_up.censoring_curve,
        cohort=_cohort_table(scorer.truth, scorer.cohort.is_case, covariates),
    )


def _design_facts(scorer: Scorer[Any, Any, Any]) -> dict[str, str]:
    facts, setting, weight = {}, scorer.setting, scorer.truth.weight
    if clusters := scorer.sample.clusters:
        facts["People"] = (
            f"{setting['people']:,}, with up to {pluralised(int(np.bincount(clusters.of_row).max()), 'row')} each"
        )
        facts["People with the outcome"] = f"{setting['people_with_outcome']:,}"
    if weight is not None:
        facts["Sampling weights"] = f"from {weight.min():.4g} to {weight.max():.4g}, adding up to {weight.sum():,.6g}"
        means = (weight[members].mean() for members in (scorer.cohort.is_case, scorer.cohort.is_control))
        facts["Their mean"] = "{:.4g} for cases, and {:.4g} for controls".format(*means)
    return facts


def _cohort_table(truth: Truth, is_case: Booleans, covariates: list[str]) -> list[list[str]]:
    """Counts are of rows. Shares and quartiles are weighted."""
    parts = (np.ones(len(truth), bool), is_case, ~is_case)
    weight = np.ones(len(truth)) if truth.weight is None else truth.weight

    def shares(label: str, flags: Booleans) -> list[str]:
        return [
            label,
            *(f"{flags[part].sum():,} ({np.average(flags[part], weights=weight[part]):.1%})" for part in parts),
        ]

    def quartiles(values: Floats, part: Booleans) -> str:
        if not (known := part & ~np.isnan(values)).any():
            return "–"
        ordering = Ordering(values[known], weight[known] / weight.min())
        return "{:.4g} ({:.4g} to {:.4g})".format(*ordering.quantiles(np.array([2, 1, 3]), 4))

    rows = [
        ["" if truth.weight is None else "Rows (weighted shares and quartiles)", "All", "Cases", "Others"],
        ["Number", *(f"{part.sum():,}" for part in parts)],
    ]
    for name in covariates:
        values = truth.covariates[name]
        if is_numeric(values) and values.nunique() > 10:
            texts = (quartiles(values.to_numpy(), part) for part in parts)
            rows.append([f"{name}, median (quartiles)", *texts])
            if values.isna().any():
                rows.append(shares(f"{name}: missing", values.isna().to_numpy()))
        elif values.nunique() <= MOST_CATEGORIES:
            group, levels = categories(truth, name)
            rows.extend(shares(f"{name}: {level}", np.equal(group, g)) for g, level in enumerate(levels))
    return rows
