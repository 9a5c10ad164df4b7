"""What was understood of a truth file. For organisers only."""

from typing import TypedDict

import numpy as np

from scoring.arrays import Booleans
from scoring.covariates import MOST_CATEGORIES, categories, is_numeric
from scoring.kinds.base import AnyKind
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
        "Controls, any competing events included": f"{setting['controls']:,}",
    }
    return Diagnostics(
        facts=[list(fact) for fact in (facts | follow_up.facts).items()],
        follow_up=follow_up.table,
        censoring_curve=follow_up.censoring_curve,
        cohort=_cohort_table(scorer.truth, scorer.cohort.is_case),
    )


def _cohort_table(truth: Truth, is_case: Booleans) -> list[list[str]]:
    parts = (np.ones(len(truth), bool), is_case, ~is_case)

    def shares(label: str, flags: Booleans) -> list[str]:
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
