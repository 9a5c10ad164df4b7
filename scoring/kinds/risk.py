"""Risk challenges: the probability of an outcome within a horizon, with censoring and competing events."""

import math
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from scoring.covariates import categories, design_matrix
from scoring.data import Flags, Predictions, Track, Truth
from scoring.engine.censoring import Censoring, KaplanMeier
from scoring.engine.cox_censoring import CoxCensoring
from scoring.engine.markers import Estimates, measure_brier, measure_risk, measure_score
from scoring.kinds import risk_wording
from scoring.kinds.base import EventCode, Protocol
from scoring.metrics import RISK_METRICS, Metric
from scoring.outcomes import CASE, CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.reading import risk as reader
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.reading.wording import in_years
from scoring.refusal import Refusal
from scoring.report import Axis
from scoring.scorer import Scorer

Years = Annotated[float, Field(gt=0, le=100)]
MOST_CODES = 30
PER_YEAR = {"years": 1, "months": 12, "days": 365.25}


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
    max_threshold: float = Field(
        0.05,
        gt=0,
        lt=1,
        title="Highest risk threshold",
        description="The decision curve runs from 0 to this: 0.05 is 5%.",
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
        return reader.write_template(ids, sorted({self.horizon, *self.brier_grid, *horizons}))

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
        longest = float(truth.time.max())
        if longest / PER_YEAR[self.time_unit] <= min(max(30, 10 * (self.landmark + self.horizon)), 120):
            return []
        return [
            f"The truth’s times run to {longest:g}, which does not look like {self.time_unit}. Set the time "
            "unit (years, months or days), or if it is right, cut follow-up at the horizon."
        ]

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

    def with_horizons_of(self, predictions: Predictions) -> Self:
        given = tuple(horizon for horizon in predictions.risks if horizon <= self.horizon)
        return self.model_copy(update={"brier_grid": self.brier_grid or given})

    def estimate(self, scorer: Scorer, predictions: Predictions, public: bool) -> Estimates:
        risks = predictions.risks
        if self.horizon not in risks:
            if predictions.score is None:
                raise Refusal(f"The predictions give no risk at {in_years(self.horizon)}.")
            return measure_score(scorer.cohort, predictions.score, public)
        values, axes = measure_risk(scorer.cohort, risks[self.horizon], self.max_threshold, public)
        if self.brier_grid:
            grid = np.array(sorted({*self.brier_grid, self.horizon}))
            axes["integrated_brier"] = Axis(grid)
            values["integrated_brier"] = np.full_like(values["brier"], np.nan)
            if risks.keys() >= set(grid):
                earlier = [measure_brier(scorer.cohort_at(self.in_unit(t)), risks[t]) for t in grid[:-1]]
                curve = np.array([np.zeros_like(values["brier"]), *earlier, values["brier"]])
                values["integrated_brier"] = np.asarray(np.trapezoid(curve, [0, *grid], axis=0)) / self.horizon
                values["brier_by_horizon"], axes["brier_by_horizon"] = curve[1:], Axis(grid)
        return values, axes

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

    def for_analysis(self, predictions: Predictions, discrimination_only: bool) -> Predictions | None:
        if not discrimination_only:
            return predictions if self.horizon in predictions.risks else None
        marker = predictions.risks.get(self.horizon, predictions.score)
        return None if marker is None else Predictions(score=marker)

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
            "--max-threshold": repr(self.max_threshold),
            "--brier-grid": ",".join(f"{horizon:.10g}" for horizon in self.brier_grid),
            "--landmark": f"{self.landmark:.10g}" if self.landmark else "",
            "--censoring-strata": self.censoring_strata,
            "--censoring-covariates": ",".join(self.censoring_covariates),
        }
        return [word for name, value in options.items() if value for word in (name, value)]
