import csv
import gzip
import io
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from scipy.stats import norm

from leaderboard.figures.chart import Series
from leaderboard.figures.comparisons import forest
from leaderboard.figures.curves import curve_charts
from riskboard.challenges.schedule import schedule_round
from riskboard.submissions.uploads import add_reference
from riskboard.teams.moderation import set_disqualified
from scoring.reports.report import exact, summarise
from tests.cast import Cast, body, browser_of, person, work
from tests.cohorts import cohort
from tests.kinds import METRICS, risk_kind
from tests.needs import reference
from tests.scoring.helpers import publishable


def test_the_real_gbsg_case_shows_its_published_values(db, empty_caches):
    truth, risk = (pd.read_csv(reference("gbsg") / name) for name in ("truth.csv", "risk.csv"))
    cast = Cast("risk")
    cast.supply_truth("validation", truth, "The real cohort")
    assert cast.post_files(cast.member, "validation", cast.result(table=risk)).status_code == 201
    work()
    page = browser_of(None).get(cast.page("validation/")).content.decode()
    assert ">0.681<" in page and ">1.017<" in page


def test_organisers_get_the_exact_report_and_others_its_published_form(each_kind):
    cast, frame = each_kind, each_kind.frames["validation"]
    key = cast.submit(cast.member, "validation").key
    work()
    report = publishable(frame, cast.protocol("validation"))
    assert browser_of(cast.organiser).get(f"/api/v1/submissions/{key}/report/").json() == exact(report)
    assert browser_of(None).get(f"/api/v1/submissions/{key}/report/").json() == cast.protocol().publish(report)
    assert cast.board("validation")["results"][0]["metrics"] == cast.protocol().publish(report)["metrics"]


def test_public_truth_brings_full_reports(cast):
    key = cast.submit(cast.member, "validation").key
    work()
    assert browser_of(None).get(cast.page("validation/truth.csv")).status_code == 404
    schedule_round(cast.round("validation"), cast.organiser, "For practice", truth_is_public=True)
    assert body(browser_of(None).get(cast.page("validation/truth.csv"))).startswith(b"id,time,event")
    assert "pooled" not in browser_of(None).get(f"/api/v1/submissions/{key}/report/").json()["curves"]["roc"]


def test_ranking_by_calibration_changes_the_order(cast):
    frame = cast.frames["validation"]
    sharp = str(cast.submit(cast.member, "validation", table=frame[["id"]].assign(risk=frame["risk"] / 3)).key)
    honest = str(cast.submit(cast.rival, "validation", noise=1).key)
    work()
    assert cast.listed("validation") == [sharp, honest]
    assert cast.listed("validation", rank_by="oe_ratio") == [honest, sharp]
    assert "rank_by must be one of" in cast.board("validation", rank_by="ici")["errors"][0]


def test_equals_share_a_rank_and_an_entry_without_the_value_comes_last(cast):
    constant = cast.frames["validation"][["id"]].assign(risk=0.2)
    third = person("third")
    cast.form_team(third, "A third")
    keys = [
        cast.submit(third, "validation", table=constant),
        *(cast.submit(u, "validation") for u in (cast.rival, cast.member)),
    ]
    work()
    rows = cast.board("validation", rank_by="calibration_slope")["results"]
    assert [(row["submission"], row["rank"]) for row in rows] == [
        (str(keys[1].key), 1),
        (str(keys[2].key), 1),
        (str(keys[0].key), None),
    ]
    assert [row["stability"] and row["stability"]["first_share"] for row in rows] == [0.5, 0.5, None]
    for page in (
        "validation/?rank_by=calibration_slope",
        "validation/charts/?rank_by=calibration_slope",
        "validation/compare/",
    ):
        assert browser_of(None).get(cast.page(page)).status_code == 200


def test_a_reference_entry_is_shown_and_comparable_but_not_ranked(cast):
    own = cast.submit(cast.member, "validation", noise=3)
    baseline = add_reference(cast.round("validation"), cast.organiser, "Age only", cast.result("validation"))
    work()
    board = cast.board("validation")
    assert [(row["team"], row["rank"]) for row in board["results"] + board["references"]] == [
        ("Members", 1),
        ("Age only", None),
    ]
    gaps = (
        browser_of(None)
        .get(cast.api("validation", "compare/"), {"a": baseline.key, "b": own.key})
        .json()["comparisons"]
    )
    assert gaps[0]["metric"] == "tauc" and gaps[0]["lower"] > 0 and gaps[0]["p"] == pytest.approx(2 / 101, abs=1e-5)
    page = browser_of(None).get(cast.page("validation/compare/"), {"a": own.key, "b": baseline.key})
    assert page.context["lines"][0]["better"] == "Age only"


def test_a_visitors_cached_page_follows_every_change(cast):
    def page():
        return gzip.decompress(
            Client().get(cast.page("validation/"), headers={"Accept-Encoding": "gzip"}).content
        ).decode()

    assert "No scores yet" in page()
    cast.submit(cast.member, "validation")
    work()
    assert "first" in page().lower() and ">Members<" in page()
    with CaptureQueriesContext(connection) as queries:
        page()
    assert len(queries) == 1
    set_disqualified(cast.team, cast.organiser, True, "Used the test set")
    assert ">Members<" not in page()


def test_queries_do_not_grow_with_the_rows(cast):
    counts = []
    for batch in range(2):
        for number in range(3):
            user = person(f"entrant{batch}{number}")
            cast.form_team(user, user.name)
            cast.submit(user, "validation", noise=number)
        work()
        client = browser_of(cast.member)
        with CaptureQueriesContext(connection) as queries:
            client.get(cast.page("validation/"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_every_chart_is_a_valid_figure_and_an_entry_keeps_its_colour(each_kind):
    cast = each_kind
    for user, noise in ((cast.member, 0), (cast.rival, 2)):
        cast.submit(user, "validation", noise=noise)
    work()
    colours = set()
    for metric in cast.task.get_kind().rankings:
        charts = browser_of(None).get(cast.page("validation/charts/"), {"rank_by": metric.key}).json()
        assert {"roc", "density", "forest", "ranks", "tradeoff"} <= {chart["key"] for chart in charts}
        for chart in charts:
            figure = go.Figure(chart["data"], chart["layout"])
            colours |= {
                t.line.color or t.marker.color for t in figure.data if t.name == "Rivals" and chart["key"] != "ranks"
            }
    assert colours == {"#d55e00"}


def test_a_team_name_stays_text(cast):
    name, user = "=1+1 <b>%{x}</b>", person("third")
    cast.form_team(user, name)
    cast.submit(user, "validation", algorithm="<i>net</i>")
    work()
    client = browser_of(None)
    page = client.get(cast.page("validation/")).content.decode()
    assert "&lt;b&gt;" in page and "<b>" not in page and "<i>" not in page
    labels = {trace.get("name") for trace in client.get(cast.page("validation/charts/")).json()[0]["data"]}
    assert "=1+1 &lt;b&gt;&#37;{x}&lt;/b&gt;" in labels
    for export, column in (("leaderboard.csv", "team"), ("charts/?csv=roc", "entry")):
        rows = csv.DictReader(io.StringIO(body(client.get(cast.page(f"validation/{export}"))).decode("utf-8-sig")))
        assert next(rows)[column] == f"'{name}"
    assert client.get(cast.page("validation/leaderboard.json")).json()["results"][0]["team"] == name


def set_metric(submission, key, draws):
    evaluation = submission.evaluations.get()
    evaluation.summary["metrics"][key] = summarise(draws, "")
    evaluation.resamples = evaluation.pack(evaluation.draws() | {key: draws})
    evaluation.save()
    submission.round.bump_revision()


def test_figures_are_rounded_once_and_verdicts_come_from_exact_values(cast):
    first, second = (cast.submit(user, "validation", noise) for user, noise in ((cast.member, 0), (cast.rival, 1)))
    work()
    draws = 0.68847 + np.append(0, np.linspace(-0.02, 0.02, 100))
    set_metric(first, "tauc", draws)
    set_metric(second, "tauc", draws - np.append(2e-5, np.linspace(1e-5, 3e-5, 100)))
    client = browser_of(None)
    board, entry, compared = (
        client.get(page).content.decode()
        for page in (cast.page("validation/"), first.get_absolute_url(), cast.page("validation/compare/"))
    )
    assert all(">0.688<" in page and "0.689" not in page for page in (board, entry, compared))
    assert "less than 0.0001 ahead" in board
    table = csv.DictReader(io.StringIO(body(client.get(cast.page("validation/leaderboard.csv"))).decode("utf-8-sig")))
    assert (
        float(next(table)["tauc"]) == cast.board("validation")["results"][0]["metrics"]["tauc"]["estimate"] == 0.68847
    )
    assert client.get(cast.page("validation/compare/")).context["lines"][0]["better"] == "Members"
    gap = client.get(cast.api("validation", "compare/"), {"a": second.key, "b": first.key}).json()["comparisons"][0]
    assert (gap["estimate"], gap["better"], gap["p"]) == (0, "b", 0.0198)


def test_the_sensitivity_is_stated_wherever_a_detection_score_is(db, empty_caches):
    cast = Cast("detection", sensitivity=0.85)
    upload = cast.submit(cast.member, "validation")
    cast.submit(cast.rival, "validation", noise=1)
    work()
    client, pages = (
        browser_of(cast.member),
        ["", "validation/", "validation/compare/", "validation/history/", "validation/charts/"],
    )
    for page in (upload.get_absolute_url(), *map(cast.page, pages)):
        assert "at 85% sensitivity" in client.get(page).content.decode(), page
    table = csv.DictReader(io.StringIO(body(client.get(cast.page("validation/leaderboard.csv"))).decode("utf-8-sig")))
    assert next(table)["sensitivity"] == "0.85"
    assert cast.board("validation")["results"][0]["metrics"]["score"]["sensitivity"] == 0.85


def test_joint_firsts_are_all_named(cast):
    for user in (cast.member, cast.rival):
        cast.submit(user, "validation")
    work()
    assert re.findall('"winner">(.*?)<', browser_of(None).get(cast.page("validation/")).content.decode()) == [
        "Members",
        "Rivals",
    ]
    for page in (browser_of(None).get(path).text for path in ("/", cast.page())):
        assert "Joint first" in page and "<strong>Members; Rivals" in page


def test_a_lead_that_is_clear_for_one_pair_alone_comes_with_its_reason(cast):
    third = person("third")
    cast.form_team(third, "A third")
    uploads = [cast.submit(user, "validation", noise) for noise, user in enumerate((cast.member, cast.rival, third))]
    work()
    noise = np.append(0, np.random.default_rng(0).permutation(norm.ppf(np.linspace(0.005, 0.995, 100)))) / 100
    for upload, draws in zip(uploads, (0.7 + 0 * noise, 0.679 + noise, 0.6 + np.append(0, noise[:0:-1])), strict=True):
        set_metric(upload, "tauc", draws)
    page = browser_of(None).get(cast.page("validation/")).content.decode()
    assert "0.021 ahead" in page and "1 other entry cannot be told" in page and "for this one pair alone" in page


def test_a_teams_two_uploads_are_told_apart_in_a_comparison(cast):
    old, new = (cast.submit(cast.member, "validation", noise) for noise in (3, 0))
    work()
    page = browser_of(None).get(cast.page("validation/compare/"), {"a": old.key, "b": new.key})
    names = [name for _, name in page.context["pair"]]
    assert old.sha256[:8] in names[0] and names[1] == page.context["lines"][0]["better"] == "Members"
    drawn = {trace.get("name", "") for trace in browser_of(None).get(page.context["charts_url"]).json()[0]["data"]}
    assert "Members" in drawn and any(old.sha256[:8] in name for name in drawn)


def test_no_two_entries_look_alike_in_any_chart():
    report = publishable(cohort(), risk_kind(replicates=20))
    name = "The Institute for Very Long Names, model {}".format
    for chart in curve_charts(risk_kind(), [Series(name(style), report, style) for style in (0, 8, 32)]):
        keys = [trace for trace in chart.data if "legendgroup" in trace and trace.get("showlegend", True)]
        assert len({trace["name"] for trace in keys}) == len({str([t["line"], t.get("marker")]) for t in keys}) == 3
    assert forest(METRICS["oe_ratio"], [Series("A", report)]).layout["xaxis"]["type"] == "log"
