"""A risk protocol in words, for reports and for the Evaluation and How to submit pages."""

from typing import TYPE_CHECKING

from scoring.display import horizons, percent
from scoring.reading.horizons import heading_for
from scoring.reading.wording import in_years

if TYPE_CHECKING:
    from scoring.kinds.risk import RiskProtocol


def codes(protocol: "RiskProtocol", which: tuple[int, ...]) -> str:
    return " or ".join(protocol.event_names.get(code) or f"event {code}" for code in which)


def unclear_codes(found: list[int]) -> str:
    return (
        f"The truth’s event codes are {', '.join(map(str, found))}, and none is 0, so it is unclear who is censored. "
        "If 1 is censored and 2 the outcome, as R’s Surv allows, give --censor-codes 1 --cause 2 (in TOML or Python, "
        "censor_codes = [1] and causes = [2]). If nobody is censored, name the outcome: --cause 1, or causes = [1]."
    )


def outcome(protocol: "RiskProtocol") -> str:
    start = f" of a landmark at {in_years(protocol.landmark)}" if protocol.landmark else ""
    return f"{codes(protocol, protocol.causes)} within {in_years(protocol.horizon)}{start}"


def censoring_model(protocol: "RiskProtocol") -> str:
    if protocol.censoring_covariates:
        return f"a Cox model on {', '.join(protocol.censoring_covariates)}"
    within = f" within strata of {protocol.censoring_strata}" if protocol.censoring_strata else ""
    return f"reverse Kaplan–Meier{within}"


def estimator(protocol: "RiskProtocol", competing: bool) -> str:
    incidence = "Aalen–Johansen" if competing else "Kaplan–Meier"
    if protocol.censoring_covariates:
        incidence = "Weighted"
    return f"{incidence} incidence; censoring weights from {censoring_model(protocol)}"


def methods(protocol: "RiskProtocol") -> dict[str, str]:
    censoring = f" {codes(protocol, protocol.censor_codes).capitalize()} counts as censoring."
    landmark = " Only those event-free and still followed after the landmark are evaluated."
    grid = sorted({*protocol.brier_grid, protocol.horizon})
    highest = (
        percent(protocol.max_threshold) if protocol.max_threshold else "a round figure that suits the observed risk"
    )
    return {
        "Outcome": (
            f"The outcome is {outcome(protocol)}.{landmark if protocol.landmark else ''}"
            f"{censoring if protocol.censor_codes else ''} Any other event competes with the outcome. Controls "
            "are event-free at the horizon or had a competing event before it."
        ),
        "Censoring": (
            "Cases and controls are weighted by the inverse of their probability of staying uncensored, from "
            f"{censoring_model(protocol)}, estimated anew in each resample. The observed risk is the weighted "
            "share of cases: with Kaplan–Meier weights, the Aalen–Johansen incidence."
        ),
        "Discrimination": (
            "tAUC is Uno’s cumulative/dynamic area under the ROC curve at the horizon, and Uno’s C the "
            "concordance truncated there. Tied risks count one half."
        ),
        "Calibration": (
            "O/E is the observed risk over the mean predicted risk. The slope and intercept come from weighted "
            "logistic regressions on the logit of the risk. The calibration curve is a loess fit (span 0.75, "
            "degree 2) of jackknife pseudo-values on the risk, shown with the observed risk in each tenth. "
            "The ICI’s interval is the ICI ± the 95th percentile of the mean distance between a resample’s curve and "
            "the cohort’s, cut at 0."
        ),
        "Overall performance": (
            "The Brier score is the weighted mean squared error"
            f"{f', also integrated over {horizons(grid)}' if len(grid) > 1 else ''}. Net benefit is shown at "
            f"thresholds from 0 to {highest}, beside treating everyone and no one."
        ),
        "Uncertainty": protocol.uncertainty(),
    }


def instructions(protocol: "RiskProtocol") -> list[str]:
    return [
        f"`result.zip` holds `risk.csv`, with the columns `id` and `{heading_for(protocol.horizon)}`: each "
        f"subject’s probability, from 0 to 1, of the outcome within {in_years(protocol.horizon)}. "
        "Every id of the template appears once, in any order.",
        "Add columns such as `risk_2` for shorter horizons; a subject’s risk must not fall as the horizon grows. "
        "Keep all the digits that you have, since rounding harms the calibration slope.",
        "An algorithm that gives only shorter horizons, or only a `score` column on any scale, is accepted too. It "
        "enters the organisers’ secondary analyses alone, and does not replace your leaderboard entry.",
    ]
