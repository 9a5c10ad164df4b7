"""A truth whose one column of outcomes says yes or no."""

import numpy as np

from scoring.arrays import Booleans
from scoring.events import codes_of
from scoring.kinds.yes_or_no.settings import YesOrNoSettings
from scoring.reading.events import read_events
from scoring.reading.table import Column, Table
from scoring.reading.truth import assemble_truth
from scoring.truth import Truth


class YesOrNoTruth(Truth):
    @property
    def is_case(self) -> Booleans:
        return np.asarray(self.outcomes.iloc[:, 0] == 1)


def assemble_yes_or_no(table: Table, ids: list[Column], heading: str, settings: YesOrNoSettings) -> YesOrNoTruth:
    """Whatever does not mean yes becomes 0. The kind's `check_plausible` makes sure that it does mean no."""
    codes, events = read_events(table[heading])
    outcomes = {heading: np.isin(codes, codes_of(settings.causes)).astype(np.int64)}
    return assemble_truth(YesOrNoTruth, table, ids, outcomes, settings, events)
