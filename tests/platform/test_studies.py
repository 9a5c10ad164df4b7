"""Each kind and study design, from an organiser's truth to a verified release."""

import re

import numpy as np
import pytest
from django.utils.html import strip_tags
from typer.testing import CliRunner

from leaderboard.analyses import start_analyses
from riskboard.challenges.content import declare_analysis, offer_download
from riskboard.cli import app
from scoring.api import prepare_round
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from scoring.reports import simultaneous
from tests.cast import Cast, as_upload, body, browser_of, work
from tests.cohorts import breasts, cohort, predictions_of, prognoses, repeated, responses, truth_of
from tests.forms import Tab

DESIGN = {"weight_column": "w", "cluster_column": "person"}
MAKERS = {
    "risk": cohort,
    "prognosis": prognoses,
    "binary": responses,
    "detection": lambda n, seed, prefix: breasts(n // 2, seed).assign(exam=lambda f: prefix + f["exam"]),
}
IS_CASE = dict.fromkeys(MAKERS, "event == 1 and time <= 5") | {"binary": "outcome == 1", "detection": "cancer == 1"}


def study(kind, prefix, seed):
    frame = repeated(MAKERS[kind](150, seed, prefix), 2)
    return frame.assign(w=np.random.default_rng(seed).uniform(1, 4, len(frame)).round(2))


def designed(kind, **protocol):
    return Cast(kind, validation=study(kind, "v", 1), final=study(kind, "f", 2), **protocol)


def confirm_page(cast, frame, name="final"):
    client = browser_of(cast.organiser)
    file = as_upload(InputFile.from_frame(truth_of(frame), "truth.csv"))
    return Tab(client, client.post(cast.page(f"organise/{name}/truth/"), {"truth": file}).url)


def analyse(cast):
    kind = cast.task.get_kind()
    declare_analysis(cast.task, cast.organiser, kind.analysis({"name": "Groups", "group_by": "w", "cuts": [2.5]}))
    start_analyses(cast.round(), cast.organiser)
    work()


@pytest.mark.parametrize("kind", MAKERS)
def test_the_design_reaches_the_board_the_analyses_and_verify(db, empty_caches, tmp_path, kind, monkeypatch):
    cast, degrees = designed(kind, **DESIGN), []
    monkeypatch.setattr(simultaneous, "stdtrit", lambda df, tail: degrees.append(df) or -2.0)
    upload = cast.submit(cast.member)
    cast.submit(cast.rival, noise=1)
    analyse(cast)
    cast.close_and_release()
    frame, organiser = cast.frames["final"], browser_of(cast.organiser)
    offline = prepare_round(kind, truth_of(frame), replicates=100, seed=cast.round().version.seed, **DESIGN)
    expected = offline.score(predictions_of(frame)).report
    on_site = organiser.get(f"/api/v1/submissions/{upload.key}/report/").json()
    assert on_site["curves"] == expected["curves"] and on_site["metrics"].items() <= expected["metrics"].items()

    assert f"from {frame['person'].nunique()} people" in browser_of(None).get(cast.page("final/")).content.decode()
    assert degrees[-1:] == [len(set(frame["person"][frame.eval(IS_CASE[kind])])) - 1]
    evaluation = browser_of(None).get(cast.page("evaluation/")).content.decode()
    assert "--weight-column w --cluster-column person" in evaluation and "resamples of people" in evaluation
    assert b"person" not in body(browser_of(cast.member).get(cast.page("final/template.csv")))
    report = body(organiser.get(cast.page("organise/final/analyses/report.html"))).decode()
    assert "shared resamples of people" in report and "sampling weights from “w”" in report
    (tmp_path / "export.zip").write_bytes(body(organiser.get(cast.page("organise/final/export.zip"))))
    assert "Verified" in CliRunner().invoke(app, ["verify", str(tmp_path / "export.zip")]).stdout


def test_the_confirm_page_asks_for_the_design(db, empty_caches):
    cast = designed("binary")
    tab = confirm_page(cast, cast.frames["final"])
    assert (tab.fields["weight_column"], tab.fields["cluster_column"]) == ("", "")
    text = tab.send(**DESIGN, confirm="", reason="The design was left out")
    for expected in (
        "How was the cohort sampled?",
        "several rows?",
        "the summary is new",
        "150, with up to 2 rows each",
    ):
        assert expected in text
    assert cast.round().version.number == 1
    tab.send(confirm="")
    assert [cast.round(name).version.protocol.weight_column for name in cast.frames] == ["w", "w"]
    assert confirm_page(cast, cast.frames["final"]).fields["cluster_column"] == "person"


def test_a_bad_weight_is_refused_with_its_line_and_a_changed_one_is_a_new_truth(db, empty_caches):
    cast = designed("risk", **DESIGN)
    frame = cast.frames["final"]
    tab = confirm_page(cast, frame.assign(w=frame["w"].where(frame.index != 5, 0)))
    assert "zero or negative, 1 in all: line 7" in tab.send(confirm="", name_1="a", name_2="b", reason="New")
    assert "has no column &quot;w&quot;" in confirm_page(cast, frame.drop(columns="w")).send(preview="")
    cast.supply_truth("final", frame.assign(age=0), "Another covariate")
    assert cast.round().version.number == 1
    cast.supply_truth("final", frame.assign(w=frame["w"] + 1), "Other weights")
    assert cast.round().version.number == 2


def test_one_persons_rows_cannot_lie_in_both_rounds(db, empty_caches):
    rows = study("risk", "p7", 1)
    cast = Cast("risk", validation=rows[::2], final=rows[1::2].assign(event=lambda f: f["event"].to_numpy()[::-1]))
    with pytest.raises(Refusal, match="share people: 150 values of “person”"):
        cast.change_protocol(cluster_column="person")


def test_a_download_with_the_outcomes_is_found_without_its_weights(db, empty_caches):
    cast = designed("risk", **DESIGN)
    table = InputFile.from_frame(cast.frames["final"][["id", "time", "event"]], "labels.csv")
    with pytest.raises(Refusal, match="outcomes of the final round, which participants must never get"):
        offer_download(cast.challenge, cast.organiser, "Labels", "", InputFile(table.name, table.data))


def test_a_binary_challenge_never_speaks_of_time(db, empty_caches):
    cast = Cast("binary", outcome_name="complete response")
    upload = cast.submit(cast.member)
    cast.submit(cast.rival, noise=1)
    declare_analysis(cast.task, cast.organiser, cast.task.get_kind().analysis({"name": "A", "group_by": "site"}))
    start_analyses(cast.round(), cast.organiser)
    cast.close_and_release()
    client = browser_of(cast.organiser)
    pages = ["evaluation/", "how-to-submit/", "final/", "final/charts/", "final/compare/", "final/record/"]
    pages += [
        f"organise/{rest}" for rest in ("protocol/", "final/truth/", "analyses/new/", "final/analyses/report.html")
    ]
    texts = {page: body(client.get(cast.page(page))).decode() for page in pages}
    texts["receipt"] = client.get(upload.get_absolute_url()).content.decode()
    texts["confirm"] = confirm_page(cast, cast.frames["final"]).send(preview="")
    assert "complete response" in texts["final/"] and "precision_recall" in texts["final/charts/"]
    for page, text in texts.items():
        prose = strip_tags(re.sub(r"<(script|style)>.*?</\1>", "", text, flags=re.DOTALL))
        prose = re.sub(r"year = \d{4},", "", prose)  # of publication, in BibTeX
        assert re.findall(r"(?i)year|kaplan|horizon\b|censor|compet(?:ing)|follow-up|landmark", prose) == [], page
    with pytest.raises(Refusal, match="horizon cannot be used in a binary challenge"):
        cast.task.get_kind().analysis({"name": "Early", "horizon": 1})


def test_the_board_shows_the_main_metrics_first(cast):
    cast.submit(cast.member, "validation")
    work()

    def columns(**query):
        page = browser_of(None).get(cast.page("validation/"), query).content.decode()
        return re.findall(r'<th scope="col" class="figure( further)?" title="[^"]*">([^<]+)', page)

    assert [label for further, label in columns() if not further] == ["tAUC", "O/E", "Slope", "Brier"]
    assert [label for further, label in columns()[4:] if further] == [
        "Uno’s C",
        "Harrell’s C",
        "Intercept",
        "ICI",
        "Scaled Brier",
    ]
    assert columns(rank_by="harrell_c")[:2] == [("", "Harrell’s C"), ("", "tAUC")]
