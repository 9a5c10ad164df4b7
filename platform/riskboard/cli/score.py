"""riskboard score"""

import json
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from riskboard.cli.console import print_metrics, print_table, with_progress
from scoring.refusal import Refusal

if TYPE_CHECKING:
    from scoring.kinds.base import AnyKind

Files = Annotated[list[Path], Argument(help="Each a result.zip or a bare CSV.", show_default=False)]
TruthFile = Annotated[Path, Option(help="The CSV of outcomes.", show_default=False)]


def entry_names(files: list[Path]) -> list[str]:
    """Every team's file is called result.zip, so names that repeat keep their folders."""
    names = [file.name for file in files]
    return [name if names.count(name) == 1 else str(file) for name, file in zip(names, files, strict=True)]


def score(kind: "AnyKind", truth: Path, files: list[Path], as_json: bool, html: Path | None) -> None:
    from scoring.api import PreparedRound, compare
    from scoring.reports.display import percent, show_metrics, show_subjects

    prepared, read = PreparedRound(kind, truth), []
    for warning in kind.warnings(prepared.truth):
        typer.echo(warning, err=True)
    for file in with_progress(files, "Reading"):
        try:
            read.append(prepared.read(file))
        except Refusal as refusal:
            raise Refusal(f"{file} is refused.", *refusal.causes) from None
    entries = list(zip(entry_names(files), with_progress(prepared.score_each(read), "Scoring", len(read)), strict=True))
    comparisons = [
        {"a": a, "b": b, **gap}
        for (a, first), (b, second) in combinations(entries, 2)
        for gap in compare(first, second)
    ]
    reports = [(name, result.report) for name, result in entries]
    if html:
        from leaderboard.documents.scores import score_document

        html.write_text(score_document(kind, reports, comparisons), encoding="utf-8")
    if as_json:
        listed = [{"name": name, **result.report, "notes": result.notes} for name, result in entries]
        typer.echo(json.dumps({"entries": listed, "comparisons": comparisons}, allow_nan=False))
        return
    setting = reports[0][1]["setting"]
    typer.echo(f"{show_subjects(setting, kind.unit)}, {setting['cases']:,} with {setting['outcome']}.")
    reach = f" The decision curve runs to {percent(setting['max_threshold'])}." if "max_threshold" in setting else ""
    typer.echo(f"{setting['estimator']}.{reach}\n")
    for name, result in entries:
        print_metrics(name, show_metrics(kind.all_metrics, result.report["metrics"]))
        typer.echo("\n".join(result.notes) + "\n")
    if comparisons:
        _print_comparisons(kind, comparisons)


def _print_comparisons(kind: "AnyKind", comparisons: list[dict[str, Any]]) -> None:
    from scoring.reports.display import show_difference, show_p

    rows = (
        [
            f"{c['a']} − {c['b']}",
            kind.metric[c["metric"]].quantity_label,
            *show_difference(kind.metric[c["metric"]], c),
            show_p(c["p"]),
        ]
        for c in comparisons
    )
    print_table("Paired differences", ["Entries", "Quantity", "Difference", "95% interval", "p"], rows)
