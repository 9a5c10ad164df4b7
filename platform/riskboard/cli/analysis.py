"""riskboard analyse and riskboard verify"""

import zipfile
from copy import copy
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from riskboard.cli.console import with_progress
from riskboard.cli.score import Files, TruthFile, entry_names
from scoring.refusal import Refusal


def analyse(
    challenge: Annotated[Path, Argument(help="The challenge's TOML file, with its kind, protocol and analyses.")],
    files: Files,
    truth: TruthFile,
    out: Annotated[Path, Option(help="The folder for report.html, results.csv and curves.csv.")] = Path("analyses"),
    baseline: Annotated[Path | None, Option(help="Predictions that every entry is compared with.")] = None,
    task: Annotated[str, Option(help="Its short name, if the challenge has several. The default is the first.")] = "",
) -> None:
    """Run a challenge's primary and secondary analyses, and write the report."""
    from leaderboard.documents.analyses import analyses_document
    from leaderboard.documents.spreadsheet import csv_bytes
    from scoring.analyses.diagnostics import diagnose
    from scoring.analyses.entries import Entry
    from scoring.analyses.plan import read_plan
    from scoring.analyses.results import run_analysis
    from scoring.analyses.tidy import curve_rows, tidy_rows
    from scoring.kinds.analysis import PRIMARY
    from scoring.reading.input_file import InputFile
    from scoring.reading.subject_index import SubjectIndex

    whole = read_plan(challenge)
    plan = whole.task(task)
    outcomes = plan.kind.read_truth(InputFile.from_path(truth))
    diagnostics, subject_index = diagnose(plan.kind, outcomes), SubjectIndex(outcomes.ids)
    if baseline and not any(file.exists() and baseline.exists() and file.samefile(baseline) for file in files):
        files = [*files, baseline]
    predictions = [plan.kind.read_predictions(InputFile.from_path(file), subject_index) for file in files]
    entries = [
        Entry(name, partial(copy, each), is_reference=bool(baseline and file.samefile(baseline)), short_name=file.stem)
        for name, file, each in zip(entry_names(files), files, predictions, strict=True)
    ]
    kind = plan.kind.with_settings(seed=plan.kind.settings.seed or 0)
    if baseline:
        kind = kind.with_settings(baseline=next(each.name for each in entries if each.is_reference))
    out.mkdir(parents=True, exist_ok=True)
    analyses = [plan.kind.analysis(PRIMARY), *plan.analyses]
    results = [run_analysis(analysis, kind, outcomes, entries) for analysis in with_progress(analyses, "Analysing")]
    title, note = str(whole.rest.get("title", challenge.stem)), f"Run offline on {truth.name}."
    styles = {each.name: -1 if each.is_reference else place for place, each in enumerate(entries)}
    report = analyses_document(title, note, kind, diagnostics, results, styles)
    (out / "report.html").write_text(report, encoding="utf-8")
    (out / "results.csv").write_bytes(csv_bytes(tidy_rows(results)))
    (out / "curves.csv").write_bytes(csv_bytes(curve_rows(results)))
    for note in dict.fromkeys([*kind.warnings(outcomes), *results[0].get("notes", ())]):
        typer.echo(note, err=True)
    typer.echo(f"Wrote {out / 'report.html'}, {out / 'results.csv'} and {out / 'curves.csv'}.")


def verify(
    export: Annotated[Path, Argument(exists=True, help="The organiser's export of a release: a zip, or its folder.")],
    manifest: Annotated[Path | None, Option(help="The manifest from the public page; else the export's own.")] = None,
) -> None:
    """Recompute a released leaderboard, and name any difference."""
    from scoring.reports.manifest import MANIFEST, read_manifest
    from scoring.verification import verify_release

    def read(name: str) -> bytes:
        try:
            return ((export if export.is_dir() else zipfile.Path(export)) / name).read_bytes()
        except (OSError, zipfile.BadZipFile) as error:
            raise Refusal(f"{name} cannot be read from {export}: {error}") from None

    contents = zipfile.Path(export) if zipfile.is_zipfile(export) else export
    if not (contents / MANIFEST).exists():
        raise Refusal(f"{export} has no {MANIFEST}. Only the export of a release has one, and can be verified.")
    exported = read_manifest(read(MANIFEST))
    published = read_manifest(manifest.read_bytes()) if manifest else exported
    if exported.round != published.round:
        raise Refusal(f"The export is of the round {exported.round}, and the manifest of {published.round}.")
    if exported.release != published.release:
        raise Refusal(
            f"The export is of release {exported.release}, and the manifest of release {published.release}. "
            "Organisers find each release’s export under On record."
        )
    found = verify_release(published, read, with_progress)
    if found.differences:
        raise Refusal(*found.differences, f"Not verified. Differences found: {len(found.differences)}.")
    typer.echo(
        f"Verified release {published.release} of {published.challenge}, round {published.round}: the truth matches "
        f"the commitment {published.commitment}, and all {len(published.entries)} entries’ hashes, metrics and ranks "
        "agree."
    )
    if found.unchecked:
        typer.echo(
            f"Not checked, because the definition has changed since scoring version {published.scoring_version}: "
            f"{'; '.join(sorted(found.unchecked))}."
        )
