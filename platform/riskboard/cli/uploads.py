"""riskboard check and riskboard submit"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from riskboard.cli.console import print_metrics
from scoring.refusal import Refusal

Result = Annotated[Path, Argument(exists=True, dir_okay=False, help="Your result.zip.")]


def check(
    result: Result,
    template: Annotated[Path, Option(help="The round's template, from its How to submit page.")],
    description: Annotated[Path | None, Option(help="Check this PDF too.")] = None,
    kind_name: Annotated[str, Option("--kind", help="Needed only if the template fits several kinds.")] = "",
) -> None:
    """Check a result.zip against a round's template, as the site will."""
    from scoring.reading.input_file import InputFile
    from scoring.reading.subject_index import SubjectIndex
    from scoring.upload_checks import check_upload, kind_of_template

    blank = InputFile.from_path(template)
    kind = kind_of_template(blank, kind_name)
    subject_index = SubjectIndex(kind.read_template(blank))
    pdf = InputFile.from_path(description) if description else None
    predictions = check_upload(kind, subject_index, InputFile.from_path(result), pdf)
    typer.echo("\n".join([f"{result} passes the checks.", *predictions.notes, kind.track(predictions).meaning]))


def submit(
    result: Result,
    site: Annotated[str, Option(envvar="RISKBOARD_SITE", help="Such as https://challenges.example.org.")],
    challenge: Annotated[str, Option(help="The challenge's short name, as in its address.")],
    token: Annotated[str, Option(envvar="RISKBOARD_TOKEN", prompt=True, hide_input=True, help="A personal API token.")],
    description: Annotated[
        Path | None, Argument(exists=True, dir_okay=False, help="The PDF that describes the method.")
    ] = None,
    round_name: Annotated[str, Option("--round", help="Its short name, as in its address.")] = "validation",
    team: Annotated[str, Option(help="For organisers: the team that this is for. The PDF is then optional.")] = "",
    algorithm: Annotated[str, Option(help="Shown on the leaderboard.")] = "",
    algorithm_version: str = "",
    company: str = "",
    check_only: Annotated[bool, Option("--check-only", help="Run the site's checks, and upload nothing.")] = False,
) -> None:
    """Upload a result.zip and its description, and wait for the score if it is live."""
    from rich.console import Console

    from riskboard.cli.client import Client

    if not (description or team or check_only):
        raise Refusal("Give the PDF that describes your method, after result.zip.")
    details = {"algorithm": algorithm, "algorithm_version": algorithm_version, "company": company, "team": team}
    with Client(site, token) as client:
        reply = client.upload(challenge, round_name, result, description, details, check_only)
        if check_only:
            typer.echo("\n".join(["The files pass every check. Nothing was uploaded.", *reply["notes"]]))
            return
        receipt = reply["receipt"]
        typer.echo(f"Accepted at {receipt['received_at']}: {reply['url']}")
        typer.echo("\n".join([f"SHA-256 {receipt['sha256']}", *receipt["notes"]]))
        if (left := receipt["uploads_left"]) is not None:
            typer.echo(f"Scored uploads left: {left}.")
        with Console(stderr=True).status("Waiting for the score"):
            reply = client.wait(reply)
    if reply["metrics"]:
        print_metrics("Scores", (row.values() for row in reply["shown"]))
    else:
        typer.echo(reply["explanation"])
        if reply["status"] != "accepted":
            raise typer.Exit(1)
