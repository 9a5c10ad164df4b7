"""Risk challenges: the probability of an outcome within a horizon, with censoring and competing events."""

import math
from collections.abc import Collection
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from scoring.covariates import categories, design_matrix
from scoring.data import Flags, Predictions, Track, Truth
from scoring.engine.censoring import Censoring, KaplanMeier
from scoring.engine.cohort import Cohort
from scoring.engine.cox_censoring import CoxCensoring
from scoring.engine.markers import Estimates, measure_brier, measure_risk, measure_score
from scoring.kinds import risk_wording
from scoring.kinds.base import EventCode, Protocol
from scoring.landmarks import conditional_risks
from scoring.metrics import RISK_METRICS, Metric
from scoring.outcomes import CASE, CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.reading import risk as reader
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.reading.wording import in_years
from scoring.refusal import Refusal
from scoring.report import Conditions
from scoring.scorer import Scorer

Years = Annotated[float, Field(gt=0, le=100)]
MOST_CODES = 30
PER_YEAR = {"years": 1, "months": 12, "days": 365.25}
DECISION_RANGES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.9, 0.95, 0.99)


class RiskProtocol(Protocol):
    kind: ClassVar[str] = "risk"
    summary: ClassVar[str] = "Risk: the probability of an outcome within some years"
    all_metrics: ClassVar[tuple[Metric, ...]] = RISK_METRICS
    charts: ClassVar[tuple[str, ...]] = ("roc", "calibration", "net_benefit", "density", "brier_by_horizon")
    tradeoff: ClassVar[tuple[str, str]] = ("tauc", "oe_ratio")
    unit: ClassVar[str] = "subjects"
    prediction_file: ClassVar[str] = "risk.csv"
    truth_settings: ClassVar[tuple[str, ...]] = ("time_unit",)
    truth_format: ClassVar[str] = (
        "A CSV file with the columns id, time and event (0 for censored), then any covariates. "
        "An optional 0/1 column named primary selects the subjects of the primary analysis."
    )

    rank_by: str = Field("tauc", title="Official ranking")
    horizon: Years = Field(5, title="Horizon in years")
    time_unit: Literal["years", "months", "days"] = Field("years", title="Unit of the truth’s times")
    causes: tuple[PositiveInt, ...] = Field((1,), min_length=1, title="Event codes that are the outcome")
    censor_codes: tuple[NonNegativeInt, ...] = Field((), title="Event codes that count as censoring")
    event_names: dict[int, str] = Field({}, title="What each event code means")
    max_threshold: float | None = Field(
        None,
        gt=0,
        lt=1,
        title="Highest risk threshold",
        description="The decision curve runs from 0 to this: 0.05 is 5%. Leave it empty to suit the observed risk.",
    )
    brier_grid: tuple[Years, ...] = Field(
        (),
        max_length=20,
        title="Horizons of the integrated Brier score",
        description="In years, such as 1, 2, 3, 4, 5. Leave empty to publish none.",
    )
    landmark: float = Field(
        0,
        ge=0,
        le=100,
        title="Landmark in years",
        description="Only those event-free and still followed after it are evaluated; the horizon counts from it.",
    )
    censoring_strata: str = Field(
        "",
        title="Censoring strata",
        description="A column of the truth within whose values censoring is estimated.",
    )
    censoring_covariates: tuple[str, ...] = Field(
        (), title="Censoring covariates", description="Or columns of the truth for a Cox model of censoring."
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if set(self.causes) & set(self.censor_codes):
            raise ValueError("An event code cannot be both the outcome and censoring.")
        if self.censoring_strata and self.censoring_covariates:
            raise ValueError("Choose censoring strata or censoring covariates, not both.")
        if any(horizon > self.horizon for horizon in self.brier_grid):
            raise ValueError("The horizons of the integrated Brier score cannot pass the challenge’s horizon.")
        return self

    @property
    def metrics(self) -> list[Metric]:
        return [m for m in self.all_metrics if self.brier_grid or m.key != "integrated_brier"]

    @staticmethod
    def read_truth(source: Source) -> Truth:
        return reader.read_truth(source)

    @staticmethod
    def read_template(source: Source) -> pd.DataFrame:
        return reader.read_template(source)

    def write_template(self, ids: pd.DataFrame, horizons: tuple[float, ...] = ()) -> bytes:
        # The last column tells `riskboard check` the round's horizon.
        return reader.write_template(ids, [*sorted({*self.brier_grid, *horizons} - {self.horizon}), self.horizon])

    def read_predictions(self, source: Source, roster: Roster) -> Predictions:
        return reader.read_predictions(source, roster, self.horizon)

    def track(self, predictions: Predictions) -> Track:
        if self.horizon in predictions.risks:
            return Track.PRIMARY
        return Track.SHORTER if predictions.risks else Track.SCORE

    def in_unit(self, years: float) -> float:
        span = round(years * PER_YEAR[self.time_unit], 10)
        return math.floor(span) if self.time_unit == "days" else span

    def selects(self, truth: Truth) -> Flags:
        return truth.primary & (truth.time > self.in_unit(self.landmark)) if self.landmark else truth.primary

    def outcomes(self, truth: Truth) -> Outcomes:
        censored = np.isin(truth.event, (0, *self.censor_codes))
        event = np.where(censored, CENSORED, np.where(np.isin(truth.event, self.causes), CASE, COMPETING))
        # Rounded, or 5.1 − 0.1 would fall short of 5.
        time = np.round(truth.time - self.in_unit(self.landmark), 10) if self.landmark else truth.time
        return Outcomes(time, event, self.in_unit(self.horizon))

    def implausible(self, truth: Truth) -> list[str]:
        longest, causes = float(truth.time.max()), []
        if longest / PER_YEAR[self.time_unit] > min(max(30, 10 * (self.landmark + self.horizon)), 120):
            causes.append(
                f"The truth’s times run to {longest:g}, which does not look like {self.time_unit}. Set the time "
                "unit (years, months or days), or if it is right, cut follow-up at the horizon."
            )
        if self.has_unclear_codes(truth) and "causes" not in self.model_fields_set:
            causes.append(risk_wording.unclear_codes(np.unique(truth.event).tolist()))
        return causes

    def has_unclear_codes(self, truth: Truth) -> bool:
        """R's Surv allows 1 for censored and 2 for the event."""
        return not self.censor_codes and bool(0 < truth.event.min() < truth.event.max())

    def unevaluable(self, truth: Truth) -> list[str]:
        if not len(truth):
            return ["No subject is left to evaluate."]
        outcomes, causes = self.outcomes(truth), []
        within = in_years(self.horizon)
        if not outcomes.count(CASE):
            causes.append(f"There is no case: nobody has {risk_wording.codes(self, self.causes)} within {within}.")
        if not outcomes.count(EVENT_FREE):
            causes.append(
                f"Nobody is followed event-free to {within}: the longest time is {truth.time.max():g} "
                f"{self.time_unit}. Check the horizon and the time unit."
            )
        return causes

    def censoring(self, truth: Truth, outcomes: Outcomes) -> Censoring:
        if self.censoring_covariates:
            design = design_matrix(truth, self.censoring_covariates)
            if outcomes.count(CENSORED):
                return CoxCensoring(outcomes, design)
        if not self.censoring_strata:
            return super().censoring(truth, outcomes)
        stratum, names = categories(truth, self.censoring_strata)
        lost = np.setdiff1d(stratum[outcomes.status == CENSORED], stratum[outcomes.status == EVENT_FREE])
        if len(lost):
            raise Refusal(
                f"Nobody with {self.censoring_strata} “{names[lost[0]]}” is followed to the horizon, so "
                "censoring cannot be estimated in that stratum. Merge it with another."
            )
        return KaplanMeier(outcomes, stratum)

    def decision_range(self, cohort: Cohort) -> float:
        """Unless it is given: the first round figure whose odds are at least twice those of the observed risk."""
        needed = 2 * cohort.observed_risk / (1 + cohort.observed_risk)
        return self.max_threshold or next((end for end in DECISION_RANGES if end >= needed), DECISION_RANGES[-1])

    def needs_shared_horizons(self) -> bool:
        return not self.brier_grid

    def with_horizons(self, horizons: Collection[float]) -> Self:
        shared = (*(horizon for horizon in horizons if horizon < self.horizon), self.horizon)
        return self.model_copy(update={"brier_grid": self.brier_grid or shared})

    def estimate(self, scorer: Scorer, predictions: Predictions, most_pools: int | None) -> Estimates:
        risks = predictions.risks
        if self.horizon not in risks:
            assert predictions.score is not None
            return measure_score(scorer.cohort, predictions.score, most_pools)
        found = measure_risk(scorer.cohort, risks[self.horizon], scorer.setting["max_threshold"], most_pools)
        if self.brier_grid:
            values, grid = found.values, sorted({*self.brier_grid, self.horizon})
            found.conditions["integrated_brier"] = Conditions(grid=[float(horizon) for horizon in grid])
            values["integrated_brier"] = np.full_like(values["brier"], np.nan)
            if len(grid) > 1 and risks.keys() >= set(grid):
                earlier = [measure_brier(scorer.cohort_at(self.in_unit(t)), risks[t]) for t in grid[:-1]]
                curve = np.array([np.zeros_like(values["brier"]), *earlier, values["brier"]])
                values["integrated_brier"] = np.asarray(np.trapezoid(curve, [0, *grid], axis=0)) / self.horizon
                values["brier_by_horizon"], found.axes["brier_by_horizon"] = curve[1:], np.array(grid, float)
        return found

    def timing(self) -> tuple[float | None, float | None]:
        return self.horizon, self.landmark

    def code_names(self) -> dict[int, str]:
        return self.event_names

    def columns(self) -> list[str]:
        return [name for name in (self.censoring_strata, *self.censoring_covariates) if name]

    def event_codes(self, truth: Truth) -> list[EventCode]:
        codes, counts = np.unique(truth.event[truth.event > 0], return_counts=True)
        if len(codes) > MOST_CODES:
            raise Refusal(f"The event column has {len(codes):,} different codes. Check that it is the right column.")
        roles = dict.fromkeys(self.causes, "outcome") | dict.fromkeys(self.censor_codes, "censoring")
        return [
            EventCode(code, count, self.event_names.get(code, ""), roles.get(code, "competing"))
            for code, count in zip(codes.tolist(), counts.tolist(), strict=True)
        ]

    def with_event_codes(self, codes: list[EventCode]) -> Self:
        """Codes that only the other round has keep their meaning."""
        stated = {each.code for each in codes}

        def with_role(role: str, before: tuple[int, ...]) -> list[int]:
            return sorted((set(before) - stated) | {each.code for each in codes if each.role == role})

        names = self.event_names | {each.code: each.name for each in codes}
        changes = {
            "causes": with_role("outcome", self.causes),
            "censor_codes": with_role("censoring", self.censor_codes),
            "event_names": {code: name for code, name in names.items() if name},
        }
        if not changes["causes"]:
            raise Refusal("Mark at least one event code as the outcome.")
        return self.checked(self.model_dump() | changes)

    def for_analysis(self, predictions: Predictions, discrimination_only: bool, delay: float) -> Predictions | None:
        given = predictions.risks
        risks = conditional_risks(given, delay) if delay else given
        if self.horizon in risks:
            return Predictions(score=risks[self.horizon]) if discrimination_only else Predictions(risks)
        if delay and given:  # no risk for this window, but still an order of the subjects
            return Predictions(score=given[min(given, key=lambda years: abs(years - delay - self.horizon))])
        return (
            Predictions(score=predictions.score)
            if predictions.score is not None and (discrimination_only or delay)
            else None
        )

    def wording(self, truth: Truth) -> tuple[str, str]:
        competing = bool(self.outcomes(truth).count(COMPETING))
        return risk_wording.outcome(self), risk_wording.estimator(self, competing)

    def methods(self) -> dict[str, str]:
        return risk_wording.methods(self)

    def instructions(self) -> list[str]:
        return risk_wording.instructions(self)

    def options(self) -> list[str]:
        options = {
            "--horizon": f"{self.horizon:.10g}",
            "--time-unit": self.time_unit,
            "--cause": ",".join(map(str, self.causes)),
            "--censor-codes": ",".join(map(str, self.censor_codes)),
            "--max-threshold": repr(self.max_threshold) if self.max_threshold else "",
            "--brier-grid": ",".join(f"{horizon:.10g}" for horizon in self.brier_grid),
            "--landmark": f"{self.landmark:.10g}" if self.landmark else "",
            "--censoring-strata": self.censoring_strata,
            "--censoring-covariates": ",".join(self.censoring_covariates),
        }
        return [word for name, value in options.items() if value for word in (name, value)]
