"""The checks of an upload, for the site and for `riskboard check`."""

from collections.abc import Iterator
from contextlib import contextmanager

from scoring.data import Predictions
from scoring.kinds import DetectionProtocol, Protocol, RiskProtocol
from scoring.reading import risk
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.reading.upload import check_description, check_result_name
from scoring.refusal import Refusal


class UploadRefusal(Refusal):
    """Keeps each cause with the file that it is about."""

    def __init__(self, by_file: dict[str, list[str]]) -> None:
        super().__init__(*(cause for causes in by_file.values() for cause in causes))
        self.by_file = by_file


def check_upload(protocol: Protocol, roster: Roster, result: Source, description: Source | None) -> Predictions:
    """Reports every fault of both files at once. It sees the round's ids and no outcome."""
    faults: dict[str, list[str]] = {}

    @contextmanager
    def collecting(file: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            faults.setdefault(file, []).extend(refusal.causes)

    with collecting("result"):
        check_result_name(result.name)
    with collecting("result"):
        predictions = protocol.read_predictions(result, roster)
    if description:
        with collecting("description"):
            check_description(description)
    if faults:
        raise UploadRefusal(faults)
    return predictions


def read_any_template(template: Source) -> tuple[Protocol, Roster]:
    """A template's headings tell the kind of challenge and its horizon."""
    try:
        ids, protocol = DetectionProtocol.read_template(template), DetectionProtocol.checked({})
    except Refusal:
        return RiskProtocol.checked({"horizon": risk.template_horizon(template)}), Roster(risk.read_template(template))
    return protocol, Roster(ids)
