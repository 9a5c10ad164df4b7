"""What organisers add to a challenge: pages, downloads, images and declared analyses."""

from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, log_change
from riskboard.challenges.disclosure import part_with_outcomes
from riskboard.challenges.models import (
    Announcement,
    Challenge,
    DeclaredAnalysis,
    Download,
    Image,
    Page,
    Round,
    Task,
)
from riskboard.support import storage
from scoring.kinds.analysis import Analysis
from scoring.reading.containers import Contents
from scoring.reading.input_file import InputFile
from scoring.reading.wording import quoted
from scoring.refusal import Refusal

Content = Page | Announcement | Download | Image | DeclaredAnalysis


def save_content(item: Content, by: User | None) -> None:
    with as_organiser(item.challenge, by):
        log_change(item.challenge, by, f"{'Changed' if item.pk else 'Added'} the {item._meta.verbose_name} “{item}”.")
        item.save()


def remove_content(item: Content, by: User | None) -> None:
    with as_organiser(item.challenge, by):
        log_change(item.challenge, by, f"Removed the {item._meta.verbose_name} “{item}”.")
        item.delete()
    if isinstance(item, Download | Image):
        storage.delete_on_commit([item.file])


def offer_download(challenge: Challenge, by: User | None, title: str, url: str, file: InputFile | None) -> list[str]:
    """Gives the parts of the file that could not be searched for the sealed rounds' outcomes."""
    if bool(url) == bool(file):
        raise Refusal("Give either a file or a link.")
    download, unopened = Download(challenge=challenge, title=title, url=url), []
    if file:
        download.file_name = file.name
        contents = Contents(file)
        for round in challenge.rounds.filter(scores=Round.Scores.SEALED):
            if round.truth and (part := part_with_outcomes(contents, round.get_kind(), round.truth)):
                raise Refusal(f"{quoted(part)} holds the outcomes of the {round}, which participants must never get.")
        unopened = contents.unopened
        download.file = storage.store("downloads", file.data)
    save_content(download, by)
    return unopened


def declare_analysis(task: Task, by: User | None, analysis: Analysis, replaced: DeclaredAnalysis | None = None) -> None:
    """It is tried on the sealed truths now, so that a mistyped column shows at once. One of them must allow it."""
    kind, refusals = task.get_kind(), []
    kind.with_settings(**analysis.settings(kind.settings))
    files = [round.truth for round in task.rounds.filter(scores=Round.Scores.SEALED) if round.truth]
    for file in files:
        try:
            analysis.groups(kind.settings, truths.load(file, kind))
        except Refusal as refusal:
            refusals.append(refusal)
    if files and len(refusals) == len(files):
        raise refusals[0]
    settings = analysis.model_dump(mode="json", exclude_defaults=True)
    save_content(DeclaredAnalysis(pk=replaced.pk if replaced else None, task=task, settings=settings), by)
