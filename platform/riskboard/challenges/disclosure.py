"""What a truth could give away: through a download, through scores, or by being public."""

from contextlib import suppress

from riskboard.challenges import truths
from riskboard.challenges.models import Round, TruthFile
from riskboard.support import storage
from scoring.kinds.base import AnyKind
from scoring.overlap import shared_subjects
from scoring.reading.containers import Contents
from scoring.reading.input_file import InputFile
from scoring.reading.wording import pluralised, quoted
from scoring.refusal import Refusal
from scoring.reports.disclosure import learnable_outcomes


def part_with_outcomes(contents: Contents, kind: AnyKind, file: TruthFile) -> str | None:
    """The name of a table in a file that holds this truth's outcomes, however it was saved, packed or headed."""
    truth, plain = truths.load(file, kind), kind.without_design()
    for table in contents:
        with suppress(Refusal):
            proposed = truths.proposed_columns(truths.with_columns(plain, file.columns), truths.any_table(kind, table))
            for columns in [proposed] if proposed == file.columns else [file.columns, proposed]:
                with suppress(Refusal):
                    if shared_subjects(truths.with_columns(plain, columns).read_truth(table), truth):
                        return table.name
    return None


def check_downloads(round: Round, kind: AnyKind, file: TruthFile) -> None:
    for download in round.challenge.downloads.exclude(file=""):
        contents = Contents(InputFile(download.file_name, storage.fetch(download.file)))
        if part := part_with_outcomes(contents, kind, file):
            raise Refusal(
                f"The participants’ download “{download}” holds these outcomes, in {quoted(part)}, so they cannot "
                "be a sealed round’s truth."
            )


def probing_warning(kind: AnyKind, file: TruthFile, uploads: int) -> str:
    setting = kind.with_settings(replicates=0).prepare(truths.load(file, kind)).setting
    total = setting["subjects"]
    learnable = learnable_outcomes(total, setting["cases"], setting["controls"], uploads)
    how_many = f"all {total:,}" if learnable == total else f"about {learnable:,} of the {total:,}"
    return (
        f"From the scores of its {pluralised(uploads, 'upload')}, one determined team could learn {how_many} outcomes."
    )


def columns_warning(file: TruthFile) -> str:
    headings = truths.headings_of(file)
    unnamed = [pluralised(headings.count(""), "column") + " without a heading"] if "" in headings else []
    return f"Anyone can download the whole file, with these columns: {', '.join([*filter(None, headings), *unnamed])}."


def warning_for(round: Round, kind: AnyKind, file: TruthFile) -> str:
    """What the organisers must know before this is the round's truth. A sealed round itself gives nothing away."""
    if round.truth_is_public:
        return columns_warning(file)
    uploads = sum(each.upload_budget or 0 for each in round.probing_rounds())
    return probing_warning(kind, file, uploads) if uploads else ""


def exposure_of(round: Round) -> list[object]:
    """All that decides what its truth gives away."""
    return [round.truth_id, round.truth_is_public, [each.upload_budget for each in round.probing_rounds()]]
