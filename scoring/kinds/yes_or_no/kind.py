from typing import Any, Self, TypeVar

from scoring.arrays import Booleans
from scoring.events import codes_of, means_no_event
from scoring.kinds.analysis import Analysis
from scoring.kinds.base import EventCode, Kind, with_role
from scoring.kinds.yes_or_no.settings import YesOrNoSettings
from scoring.kinds.yes_or_no.truth import YesOrNoTruth
from scoring.predictions import Scores
from scoring.reading.events import MOST_WORDS
from scoring.reading.wording import first_few, quoted
from scoring.refusal import Refusal

AnyYesOrNoSettings = TypeVar("AnyYesOrNoSettings", bound=YesOrNoSettings)

YES, NO = "outcome", "control"


class YesOrNoAnalysis(Analysis):
    def split_by_event(self, primary: Any, truth: YesOrNoTruth) -> tuple[Booleans, Booleans]:
        return truth.is_case, ~truth.is_case


class YesOrNoKind(Kind[AnyYesOrNoSettings, YesOrNoTruth, Scores]):
    analysis_class = YesOrNoAnalysis
    event_roles = {YES: "Yes", NO: "No"}

    def check_plausible(self, truth: YesOrNoTruth) -> None:
        roles = self._roles(truth)
        if unclear := [each for code, each in truth.events.items() if code not in roles]:
            found = (f"{quoted(str(each.label))}, first on line {each.first_line}" for each in unclear)
            raise Refusal(
                f"The truth’s outcome has values other than 0 and 1: {first_few(found, len(unclear), '; ')}. Write 1 "
                "for yes and 0 for no, or name the values with --cause and --control-codes (in TOML or Python: causes "
                "and control_codes)."
            )

    def event_codes(self, truth: YesOrNoTruth) -> list[EventCode]:
        if truth.events.keys() <= {0, 1} and self.settings.causes == (1,):
            return []
        if len(truth.events) > MOST_WORDS:
            raise Refusal(f"The outcome has {len(truth.events):,} different values. Check that it is the right column.")
        roles = self._roles(truth)
        if len(roles) < len(truth.events):  # then 1 need not mean yes
            roles = {code: NO for code, each in truth.events.items() if not code or means_no_event(str(each.label))}
            if len(roles) == 1 and len(truth.events) == 2:
                roles = dict.fromkeys(truth.events, YES) | roles
        return [
            EventCode(code, label, rows, None, roles.get(code, "")) for code, (label, rows, _) in truth.events.items()
        ]

    def with_event_codes(self, codes: list[EventCode], keeps_others: bool) -> Self:
        if not codes:
            return self
        if YES not in (each.role for each in codes):
            raise Refusal("Mark at least one value as meaning yes.")
        yes, no = (self.settings.causes, self.settings.control_codes) if keeps_others else ((), ())
        controls = [label for label in with_role(NO, codes, no) if label != 0]
        return self.with_settings(causes=with_role(YES, codes, yes), control_codes=controls)

    def _roles(self, truth: YesOrNoTruth) -> dict[int, str]:
        """Of the truth's codes, as far as the settings tell."""
        settings = self.settings
        stated = dict.fromkeys(codes_of((0, *settings.control_codes)), NO) | dict.fromkeys(
            codes_of(settings.causes), YES
        )
        roles = {code: stated[code] for code in truth.events if code in stated}
        if len(truth.events) == 2 and list(roles.values()) == [YES] and settings.causes != (1,):
            return dict.fromkeys(truth.events, NO) | roles
        return roles
