"""A risk protocol in words, for reports and for the Evaluation and How to submit pages."""

from scoring.kinds.risk.settings import RiskSettings
from scoring.kinds.survival.horizons import heading_for
from scoring.kinds.survival.text import censoring_model
from scoring.kinds.survival.text import methods as survival_methods
from scoring.kinds.text import risk_methods
from scoring.reading.wording import in_years
from scoring.reports.display import horizons


def estimator(settings: RiskSettings, competing: bool) -> str:
    incidence = "Aalen–Johansen" if competing else "Kaplan–Meier"
    if settings.censoring_covariates:
        incidence = "Weighted"
    return f"{incidence} incidence; censoring weights from {censoring_model(settings)}"


def methods(settings: RiskSettings) -> dict[str, str]:
    grid = sorted({*settings.brier_grid, settings.horizon})
    return survival_methods(settings) | risk_methods(
        settings.max_threshold,
        observed="the weighted share of cases: with Kaplan–Meier weights, the Aalen–Johansen incidence",
        smoothed="jackknife pseudo-values",
        brier=f", also integrated over {horizons(grid)}" if len(grid) > 1 else "",
    )


def instructions(settings: RiskSettings) -> list[str]:
    return [
        f"`result.zip` holds `risk.csv`, with the columns `id` and `{heading_for(settings.horizon)}`: each "
        f"subject’s probability, from 0 to 1, of the outcome within {in_years(settings.horizon)}. "
        "Every id of the template appears once, in any order.",
        "If the template has other columns, fill those in too where you can. Each is the risk within that many years "
        "of the time of prediction, and a metric or a secondary analysis needs it. You may add more. "
        "They are cumulative, so they grow with the horizon. "
        "Keep all the digits that you have, since rounding harms the calibration slope.",
        "An algorithm that gives only shorter horizons, or only a `score` column on any scale, is accepted too. It "
        "enters the organisers’ secondary analyses alone, and does not replace your leaderboard entry.",
    ]
