"""The checks of an upload, for the site and for `riskboard check`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.registry import installed_kinds
from scoring.predictions import Predictions
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.upload import check_description, check_result_name
from scoring.reading.wording import printable
from scoring.refusal import FieldRefusal, Refusal


def check_upload(kind: AnyKind, index: SubjectIndex, result: InputFile, description: InputFile | None) -> Predictions:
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
        predictions: Predictions = kind.read_predictions(result, index)
    if description:
        with collecting("description"):
            check_description(description)
    if faults:
        raise FieldRefusal(faults, names_itself=True)
    return predictions


def kind_of_template(template: InputFile, name: str = "") -> AnyKind:
    """The kind of that `name`, or else the one installed kind that takes the template for its own."""
    if name:
        return load_kind(name, {}).for_template(template)
    found = []
    for candidate in installed_kinds():
        with suppress(Refusal):
            found.append(load_kind(candidate, {}).for_template(template))
    if not found:
        raise Refusal(f"{printable(template.name)} is not a round's template. Download it from How to submit.")
    if len(found) > 1:
        raise Refusal(
            f"The template fits several kinds: {', '.join(each.name for each in found)}. Name one with --kind."
        )
    return found[0]
