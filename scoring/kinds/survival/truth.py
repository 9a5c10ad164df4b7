"""A truth with a time and an event code for each subject."""

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.outcomes import CASE, CENSORED, COMPETING, Outcomes
from scoring.events import codes_of
from scoring.kinds.survival.settings import SurvivalSettings
from scoring.reading.events import read_events
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import check_thousands, read_numbers
from scoring.reading.truth import assemble_truth, read_truth_table
from scoring.truth import Truth


class SurvivalTruth(Truth):
    @property
    def time(self) -> Floats:
        return self.outcomes["time"].to_numpy(float)

    @property
    def event(self) -> Integers:
        """The file's codes."""
        return self.outcomes["event"].to_numpy(np.int64)

    def evaluated(self, settings: SurvivalSettings) -> Booleans:
        """Those of the primary analysis who are still followed after any landmark."""
        return self.primary & (self.time > settings.in_unit(settings.landmark)) if settings.landmark else self.primary

    def at_horizon(self, settings: SurvivalSettings) -> Outcomes:
        censored = np.isin(self.event, codes_of((0, *settings.censor_codes)))
        event = np.where(np.isin(self.event, codes_of(settings.causes)), CASE, np.where(censored, CENSORED, COMPETING))
        # Rounded, or 5.1 − 0.1 would fall short of 5.
        time = np.round(self.time - settings.in_unit(settings.landmark), 10) if settings.landmark else self.time
        return Outcomes(time, event, settings.in_unit(settings.horizon))


def read_truth(source: InputFile, settings: SurvivalSettings) -> SurvivalTruth:
    table = read_truth_table(source, settings, "id", "time", "event")
    times = table["time"]
    time = read_numbers(times).values
    check_thousands(times)
    times.fault("negative times", time < 0, "Count time from the start of follow-up.")
    event, events = read_events(table["event"])
    return assemble_truth(SurvivalTruth, table, [table["id"]], {"time": time, "event": event}, settings, events)
