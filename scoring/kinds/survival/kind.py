from typing import Self

import numpy as np

from scoring.kinds.base import EventCode, Kind
from scoring.kinds.scorer import AnyPredictions
from scoring.kinds.survival import text
from scoring.kinds.survival.scorer import AnySurvivalSettings
from scoring.kinds.survival.settings import PER_YEAR
from scoring.kinds.survival.truth import SurvivalTruth, read_truth
from scoring.reading.input_file import InputFile
from scoring.reading.predictions import FILE
from scoring.refusal import Refusal

MOST_CODES = 30


class SurvivalKind(Kind[AnySurvivalSettings, SurvivalTruth, AnyPredictions]):
    unit = "subjects"
    prediction_file = FILE
    truth_format = (
        "A CSV file with the columns id, time and event (0 for censored), then any covariates. "
        "An optional 0/1 column named primary selects the subjects of the primary analysis."
    )

    def read_truth(self, file: InputFile) -> SurvivalTruth:
        return read_truth(file, self.settings)

    def check_plausible(self, truth: SurvivalTruth) -> None:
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

    def warnings(self, truth: SurvivalTruth) -> list[str]:
        competing = np.setdiff1d(truth.event, self.settings.causes).tolist()
        if not (competing and self._has_unclear_codes(truth)):
            return super().warnings(truth)
        listed = ",".join(map(str, competing))
        return [
            *super().warnings(truth),
            f"Nobody is censored: no row has code 0, and the codes besides the outcome ({listed}) count as "
            "competing events. If one means censored, count it as censoring (--censor-codes).",
        ]

    def event_codes(self, truth: SurvivalTruth) -> list[EventCode]:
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

    def _has_unclear_codes(self, truth: SurvivalTruth) -> bool:
        """R's Surv allows 1 for censored and 2 for the event."""
        return not self.settings.censor_codes and bool(0 < truth.event.min() < truth.event.max())
