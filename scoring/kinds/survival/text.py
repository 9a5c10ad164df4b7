"""The outcome and the censoring model in words."""

from scoring.kinds.survival.settings import SurvivalSettings
from scoring.reading.wording import in_years


def codes(settings: SurvivalSettings, which: tuple[int | str, ...]) -> str:
    return " or ".join(map(settings.name_of, which))


def outcome(settings: SurvivalSettings) -> str:
    start = f" of a landmark at {in_years(settings.landmark)}" if settings.landmark else ""
    return f"{codes(settings, settings.causes)} within {in_years(settings.horizon)}{start}"


def censoring_model(settings: SurvivalSettings) -> str:
    if settings.censoring_covariates:
        return f"a Cox model on {', '.join(settings.censoring_covariates)}"
    within = f" within strata of {settings.censoring_strata}" if settings.censoring_strata else ""
    return f"reverse Kaplan–Meier{within}"


def methods(settings: SurvivalSettings) -> dict[str, str]:
    censoring = f" {codes(settings, settings.censor_codes).capitalize()} counts as censoring."
    landmark = " Only those event-free and still followed after the landmark are evaluated."
    return {
        "Outcome": (
            f"The outcome is {outcome(settings)}.{landmark if settings.landmark else ''}"
            f"{censoring if settings.censor_codes else ''} Any other event competes with the outcome. Controls "
            "are event-free at the horizon or had a competing event before it."
        ),
        "Censoring": (
            "Cases and controls are weighted by the inverse of their probability of staying uncensored, from "
            f"{censoring_model(settings)}, estimated anew in each resample."
        ),
        "Discrimination": (
            "tAUC is Uno’s cumulative/dynamic area under the ROC curve at the horizon, and Uno’s C the "
            "concordance truncated there. Harrell’s C uses all follow-up, without censoring weights, and takes a "
            "competing event for censoring. Tied predictions count one half."
        ),
    }
