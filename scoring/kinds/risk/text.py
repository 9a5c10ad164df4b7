"""A risk protocol in words, for reports and for the Evaluation and How to submit pages."""

from scoring.kinds.risk.horizons import heading_for
from scoring.kinds.risk.settings import RiskSettings
from scoring.reading.wording import in_years
from scoring.reports.display import horizons, percent


def codes(settings: RiskSettings, which: tuple[int, ...]) -> str:
    return " or ".join(settings.event_names.get(code) or f"event {code}" for code in which)


def unclear_codes(found: list[int]) -> str:
    return (
        f"The truth’s event codes are {', '.join(map(str, found))}, and none is 0, so it is unclear who is censored. "
        "If 1 is censored and 2 the outcome, as R’s Surv allows, give --censor-codes 1 --cause 2 (in TOML or Python, "
        "censor_codes = [1] and causes = [2]). If nobody is censored, name the outcome: --cause 1, or causes = [1]."
    )


def outcome(settings: RiskSettings) -> str:
    start = f" of a landmark at {in_years(settings.landmark)}" if settings.landmark else ""
    return f"{codes(settings, settings.causes)} within {in_years(settings.horizon)}{start}"


def censoring_model(settings: RiskSettings) -> str:
    if settings.censoring_covariates:
        return f"a Cox model on {', '.join(settings.censoring_covariates)}"
    within = f" within strata of {settings.censoring_strata}" if settings.censoring_strata else ""
    return f"reverse Kaplan–Meier{within}"


def estimator(settings: RiskSettings, competing: bool) -> str:
    incidence = "Aalen–Johansen" if competing else "Kaplan–Meier"
    if settings.censoring_covariates:
        incidence = "Weighted"
    return f"{incidence} incidence; censoring weights from {censoring_model(settings)}"


def methods(settings: RiskSettings) -> dict[str, str]:
    censoring = f" {codes(settings, settings.censor_codes).capitalize()} counts as censoring."
    landmark = " Only those event-free and still followed after the landmark are evaluated."
    grid = sorted({*settings.brier_grid, settings.horizon})
    highest = (
        percent(settings.max_threshold) if settings.max_threshold else "a round figure that suits the observed risk"
    )
    return {
        "Outcome": (
            f"The outcome is {outcome(settings)}.{landmark if settings.landmark else ''}"
            f"{censoring if settings.censor_codes else ''} Any other event competes with the outcome. Controls "
            "are event-free at the horizon or had a competing event before it."
        ),
        "Censoring": (
            "Cases and controls are weighted by the inverse of their probability of staying uncensored, from "
            f"{censoring_model(settings)}, estimated anew in each resample. The observed risk is the weighted "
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
    }


def instructions(settings: RiskSettings) -> list[str]:
    return [
        f"`result.zip` holds `risk.csv`, with the columns `id` and `{heading_for(settings.horizon)}`: each "
        f"subject’s probability, from 0 to 1, of the outcome within {in_years(settings.horizon)}. "
        "Every id of the template appears once, in any order.",
        "Fill in the template’s other columns too, if you can. Each is the risk within that many years of the time of "
        "prediction, and a metric or a secondary analysis needs it. You may add more. A subject’s risk must not fall "
        "as the horizon grows. "
        "Keep all the digits that you have, since rounding harms the calibration slope.",
        "An algorithm that gives only shorter horizons, or only a `score` column on any scale, is accepted too. It "
        "enters the organisers’ secondary analyses alone, and does not replace your leaderboard entry.",
    ]
