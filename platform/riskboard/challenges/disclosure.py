"""What a truth could give away: through a download, through scores, or by being public."""

from contextlib import suppress

import numpy as np

from riskboard.challenges import truths
from riskboard.challenges.models import Round, TruthFile
from riskboard.support import storage
from scoring.data import Truth
from scoring.kinds import Protocol
from scoring.overlap import shared_subjects
from scoring.pooling import learnable_outcomes
from scoring.reading.containers import Contents
from scoring.reading.source import Source
from scoring.reading.wording import counted, quoted
from scoring.refusal import Refusal


def part_with_outcomes(contents: Contents, protocol: Protocol, truth: Truth) -> str | None:
    """The name of a table in a file that holds this truth's outcomes, however it was saved or packed."""
    for table in contents:
        with suppress(Refusal):
            if shared_subjects(protocol.read_truth(table), truth):
                return table.name
    return None


def check_downloads(round: Round, truth: Truth) -> None:
    for download in round.challenge.downloads.exclude(file=""):
        contents = Contents(Source(download.file_name, storage.fetch(download.file)))
        if part := part_with_outcomes(contents, round.challenge.protocol, truth):
            raise Refusal(
                f"The participants’ download “{download}” holds these outcomes, in {quoted(part)}, so they cannot "
                "be the final truth."
            )


def probing_warning(protocol: Protocol, file: TruthFile, uploads: int) -> str:
    truth = truths.load(file)
    outcomes = protocol.outcomes(truth.take(np.flatnonzero(protocol.selects(truth))))
    total = len(outcomes)
    learnable = learnable_outcomes(total, int(outcomes.is_case.sum()), int(outcomes.is_control.sum()), uploads)
    how_many = f"all {total:,}" if learnable == total else f"about {learnable:,} of the {total:,}"
    return f"From the scores of its {counted(uploads, 'upload')}, one determined team could learn {how_many} outcomes."


def columns_warning(file: TruthFile) -> str:
    headings = truths.load(file).headings
    unnamed = [counted(headings.count(""), "column") + " without a heading"] if "" in headings else []
    return f"Anyone can download the whole file, with these columns: {', '.join([*filter(None, headings), *unnamed])}."


def warning_for(round: Round, protocol: Protocol, file: TruthFile) -> str:
    """What the organisers must know before this is the round's truth. A sealed round gives nothing away."""
    if round.truth_is_public:
        return columns_warning(file)
    return probing_warning(protocol, file, round.upload_budget or 0) if round.can_be_probed else ""
