"""riskboard score"""

import json
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from riskboard.cli.console import print_metrics, print_table
from scoring.refusal import Refusal

if TYPE_CHECKING:
    from scoring.kinds import Protocol

Files = Annotated[list[Path], Argument(help="Each a result.zip or a bare CSV.", show_default=False)]
TruthFile = Annotated[Path, Option(help="The CSV of outcomes.", show_default=False)]
Replicates = Annotated[int, Option(help="Bootstrap resamples.")]
Seed = Annotated[int, Option(help="Fixes the resamples.")]
AsJson = Annotated[bool, Option("--json", help="Print everything, curves too, as JSON.")]
Html = Annotated[Path | None, Option(help="Also write a self-contained report with figures to this file.")]


def risk(
    files: Files,
    truth: TruthFile,
    horizon: Annotated[float, Option(help="In years.")] = 5,
    cause: Annotated[str, Option(help="Event codes that are the outcome, such as 1,2; else 1.")] = "",
    censor_codes: Annotated[str, Option(help="Event codes that count as censoring. All others compete.")] = "",
    time_unit: Annotated[str, Option(help="Of the truth's times: years, months or days.")] = "years",
    max_threshold: Annotated[
        float | None, Option(help="Where the decision curve ends; else by the observed risk.")
    ] = None,
    brier_grid: Annotated[str, Option(help="Horizons of the integrated Brier score; else those of all files.")] = "",
    landmark: Annotated[float, Option(help="In years. The horizon counts from it.")] = 0,
    censoring_strata: Annotated[str, Option(help="Estimate censoring within this column's values.")] = "",
    censoring_covariates: Annotated[str, Option(help="Or by a Cox model on these columns.")] = "",
    replicates: Replicates = 1000,
    seed: Seed = 0,
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Score risks of an outcome within a horizon."""
    from scoring.kinds import RiskProtocol

    settings = {
        "horizon": horizon,
        **({"causes": _items(cause)} if cause else {}),
        "censor_codes": _items(censor_codes),
        "time_unit": time_unit,
        "max_threshold": max_threshold,
        "brier_grid": _items(brier_grid),
        "landmark": landmark,
        "censoring_strata": censoring_strata,
        "censoring_covariates": _items(censoring_covariates),
    }
    _score(RiskProtocol.checked(settings | {"replicates": replicates, "seed": seed}), truth, files, as_json, html)


def detection(
    files: Files,
    truth: TruthFile,
    sensitivity: Annotated[float, Option(help="The radiologists' correct recall rate.")] = 0.9,
    replicates: Replicates = 1000,
    seed: Seed = 0,
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Score likelihoods of cancer in each breast."""
    from scoring.kinds import DetectionProtocol

    protocol = DetectionProtocol.checked({"sensitivity": sensitivity, "replicates": replicates, "seed": seed})
    _score(protocol, truth, files, as_json, html)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def entry_names(files: list[Path]) -> list[str]:
    """Every team's file is called result.zip, so names that repeat keep their folders."""
    names = [file.name for file in files]
    return [name if names.count(name) == 1 else str(file) for name, file in zip(names, files, strict=True)]


def _score(protocol: "Protocol", truth: Path, files: list[Path], as_json: bool, html: Path | None) -> None:
    from scoring.api import Round, compare
    from scoring.display import percent

    prepared, read = Round(protocol, truth), []
    for file in files:
        try:
            read.append(prepared.read(file))
        except Refusal as refusal:
            raise Refusal(f"{file} is refused.", *refusal.causes) from None
    entries = list(zip(entry_names(files), prepared.score_together(read), strict=True))
    comparisons = [
        {"a": a, "b": b, **gap}
        for (a, first), (b, second) in combinations(entries, 2)
        for gap in compare(first, second)
    ]
    reports = [(name, result.report) for name, result in entries]
    if html:
        from leaderboard.documents.scores import score_document

        html.write_text(score_document(protocol, reports, comparisons), encoding="utf-8")
    if as_json:
        listed = [{"name": name, **result.report, "notes": result.notes} for name, result in entries]
        typer.echo(json.dumps({"entries": listed, "comparisons": comparisons}, allow_nan=False))
        return
    setting = reports[0][1]["setting"]
    typer.echo(f"{setting['subjects']:,} {protocol.unit}, {setting['cases']:,} with {setting['outcome']}.")
    reach = f" The decision curve runs to {percent(setting['max_threshold'])}." if "max_threshold" in setting else ""
    typer.echo(f"{setting['estimator']}.{reach}\n")
    for name, result in entries:
        print_metrics(name, result.report["metrics"])
        typer.echo("\n".join(result.notes) + "\n")
    if comparisons:
        _print_comparisons(comparisons)


def _print_comparisons(comparisons: list[dict[str, Any]]) -> None:
    from scoring.display import show_difference, show_p
    from scoring.metrics import METRICS

    rows = (
        [
            f"{c['a']} − {c['b']}",
            METRICS[c["metric"]].quantity_label,
            *show_difference(METRICS[c["metric"]], c),
            show_p(c["p"]),
        ]
        for c in comparisons
    )
    print_table("Paired differences", ["Entries", "Quantity", "Difference", "95% interval", "p"], rows)
