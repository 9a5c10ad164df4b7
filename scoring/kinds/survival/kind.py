from typing import Self

from scoring.kinds.base import EventCode, Kind, with_role
from scoring.kinds.scorer import AnyPredictions
from scoring.kinds.survival import events
from scoring.kinds.survival.scorer import AnySurvivalSettings
from scoring.kinds.survival.settings import PER_YEAR
from scoring.kinds.survival.truth import SurvivalTruth, read_truth
from scoring.reading.input_file import InputFile
from scoring.reading.predictions import FILE
from scoring.reading.wording import listed
from scoring.refusal import Refusal

MOST_CODES = 30


class SurvivalKind(Kind[AnySurvivalSettings, SurvivalTruth, AnyPredictions]):
    unit = "subjects"
    prediction_file = FILE
    event_roles = {events.OUTCOME: "The outcome", events.COMPETING: "A competing event", events.CENSORING: "Censoring"}
    truth_format = (
        "A CSV file with a column each for the id, the time and the event, under any headings, then any covariates. "
        "Events are codes, with 0 for censored, or words. "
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
        if causes := causes + events.why_unclear(settings, truth):
            raise Refusal(*causes)

    def warnings(self, truth: SurvivalTruth) -> list[str]:
        settings, found = self.settings, super().warnings(truth)
        if unnamed := events.unnamed_words(settings, truth):
            return [*found, f"These count as competing events: {listed(unnamed, most=12)}."]
        competing = [str(code) for code in truth.events if code not in events.stated_roles(settings)]
        if competing and not settings.censor_codes and events.nobody_is_censored(settings, truth):
            found.append(
                f"Nobody is censored: no row has code 0, and the codes besides the outcome ({','.join(competing)}) "
                "count as competing events. If one means censored, count it as censoring (--censor-codes)."
            )
        return found

    def event_codes(self, truth: SurvivalTruth) -> list[EventCode]:
        settings = self.settings
        if len(truth.events) > MOST_CODES:
            raise Refusal(
                f"The event column has {len(truth.events):,} different codes. Check that it is the right column."
            )
        roles, may_be_reversed = events.stated_roles(settings), events.may_be_reversed(settings, truth)
        if events.unnamed_words(settings, truth):
            roles = events.proposed_roles(truth) | roles
        elif may_be_reversed or (events.nobody_is_censored(settings, truth) and not settings.censor_codes):
            roles = {}
        else:
            roles = dict.fromkeys(truth.events, events.COMPETING) | roles
        return [
            EventCode(
                code,
                label,
                rows,
                settings.event_names.get(label, "" if label == code else str(label)),
                roles.get(code, ""),
            )
            for code, (label, rows, _) in truth.events.items()
            if code or may_be_reversed
        ]

    def with_event_codes(self, codes: list[EventCode], keeps_others: bool) -> Self:
        settings = self.settings
        before = {
            events.OUTCOME: settings.causes,
            events.CENSORING: settings.censor_codes,
            events.COMPETING: settings.competing_codes,
        }
        by_role = {role: with_role(role, codes, labels if keeps_others else ()) for role, labels in before.items()}
        if events.OUTCOME not in (each.role for each in codes) and not (keeps_others and by_role[events.OUTCOME]):
            raise Refusal("Mark at least one event code as the outcome.")
        names = (settings.event_names if keeps_others else {}) | {each.label: each.name for each in codes}
        return self.with_settings(
            causes=by_role[events.OUTCOME],
            censor_codes=[label for label in by_role[events.CENSORING] if label != 0],
            competing_codes=[label for label in by_role[events.COMPETING] if isinstance(label, str)],
            event_names={label: name for label, name in names.items() if name and name != label},
        )
