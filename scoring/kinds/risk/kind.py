from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd

from scoring.kinds.analysis import Analysis
from scoring.kinds.base import EventCode, Kind
from scoring.kinds.risk import files, text
from scoring.kinds.risk.analysis import RiskAnalysis
from scoring.kinds.risk.data import RiskPredictions, RiskTruth
from scoring.kinds.risk.metrics import METRICS
from scoring.kinds.risk.plots import risk_plots
from scoring.kinds.risk.scorer import RiskScorer
from scoring.kinds.risk.settings import PER_YEAR, RiskSettings
from scoring.predictions import PRIMARY_TRACK, Track
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.refusal import Refusal
from scoring.reports.metrics import Metric
from scoring.reports.plots import Plot
from scoring.reports.report import Curve

MOST_CODES = 30
UNRANKED = "so it enters the secondary analyses alone and not the leaderboard."
SHORTER_TRACK = Track("shorter", "shorter horizons", f"It gives only shorter horizons, {UNRANKED}")
SCORE_TRACK = Track("score", "score", f"It gives a score and no risk, {UNRANKED}")


class Risk(Kind[RiskSettings, RiskTruth, RiskPredictions]):
    all_metrics = METRICS
    tradeoff = ("tauc", "oe_ratio")
    unit = "subjects"
    prediction_file = files.FILE
    truth_format = (
        "A CSV file with the columns id, time and event (0 for censored), then any covariates. "
        "An optional 0/1 column named primary selects the subjects of the primary analysis."
    )
    scorer_class = RiskScorer
    analysis_class = RiskAnalysis
    tracks = (PRIMARY_TRACK, SHORTER_TRACK, SCORE_TRACK)
    unpooled_curves = ("treat_all", "brier_by_horizon")

    def read_truth(self, file: InputFile) -> RiskTruth:
        return files.read_truth(file)

    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        """The last column tells `for_template` the round's horizon."""
        settings, wanted = self.settings, set(self.settings.brier_grid)
        wanted.update(*(each.wanted_horizons(settings) for each in analyses if isinstance(each, RiskAnalysis)))
        return files.write_template(ids, [*sorted(wanted - {settings.horizon}), settings.horizon])

    def read_template(self, file: InputFile) -> pd.DataFrame:
        return files.read_template(file)

    def for_template(self, file: InputFile) -> Self:
        return self.with_settings(horizon=files.template_horizon(file))

    def read_predictions(self, file: InputFile, index: SubjectIndex) -> RiskPredictions:
        return files.read_predictions(file, index, self.settings.horizon)

    def track(self, predictions: RiskPredictions) -> Track:
        if self.settings.horizon in predictions.risks:
            return PRIMARY_TRACK
        return SHORTER_TRACK if predictions.risks else SCORE_TRACK

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in self.all_metrics if self.settings.brier_grid or metric.key != "integrated_brier"]

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        return risk_plots(entries)

    def methods(self) -> dict[str, str]:
        return text.methods(self.settings) | {"Uncertainty": self.uncertainty()}

    def instructions(self) -> list[str]:
        return text.instructions(self.settings)

    def check_plausible(self, truth: RiskTruth) -> None:
        settings, longest, causes = self.settings, float(truth.time.max()), []
        if longest / PER_YEAR[settings.time_unit] > min(max(30, 10 * (settings.landmark + settings.horizon)), 120):
            causes.append(
                f"The truth’s times run to {longest:g}, which does not look like {settings.time_unit}. Set the time "
                "unit (years, months or days), or if it is right, cut follow-up at the horizon."
            )
        if self._has_unclear_codes(truth) and "causes" not in settings.model_fields_set:
            causes.append(text.unclear_codes(np.unique(truth.event).tolist()))
        if causes:
            raise Refusal(*causes)

    def warnings(self, truth: RiskTruth) -> list[str]:
        competing = np.setdiff1d(truth.event, self.settings.causes).tolist()
        if not (competing and self._has_unclear_codes(truth)):
            return []
        listed = ",".join(map(str, competing))
        return [
            f"Nobody is censored: no row has code 0, and the codes besides the outcome ({listed}) count as "
            "competing events. If one means censored, name it with --censor-codes."
        ]

    def event_codes(self, truth: RiskTruth) -> list[EventCode]:
        settings, (codes, counts) = self.settings, np.unique(truth.event[truth.event > 0], return_counts=True)
        if len(codes) > MOST_CODES:
            raise Refusal(f"The event column has {len(codes):,} different codes. Check that it is the right column.")
        roles = dict.fromkeys(settings.causes, "outcome") | dict.fromkeys(settings.censor_codes, "censoring")
        is_unclear = self._has_unclear_codes(truth)
        return [
            EventCode(
                code, count, settings.event_names.get(code, ""), "" if is_unclear else roles.get(code, "competing")
            )
            for code, count in zip(codes.tolist(), counts.tolist(), strict=True)
        ]

    def with_event_codes(self, codes: list[EventCode]) -> Self:
        """Codes that only the other round has keep their meaning."""
        settings, stated = self.settings, {each.code for each in codes}

        def with_role(role: str, before: tuple[int, ...]) -> list[int]:
            return sorted((set(before) - stated) | {each.code for each in codes if each.role == role})

        names = settings.event_names | {each.code: each.name for each in codes}
        if not (causes := with_role("outcome", settings.causes)):
            raise Refusal("Mark at least one event code as the outcome.")
        return self.with_settings(
            causes=causes,
            censor_codes=with_role("censoring", settings.censor_codes),
            event_names={code: name for code, name in names.items() if name},
        )

    def _has_unclear_codes(self, truth: RiskTruth) -> bool:
        """R's Surv allows 1 for censored and 2 for the event."""
        return not self.settings.censor_codes and bool(0 < truth.event.min() < truth.event.max())
