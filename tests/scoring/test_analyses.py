"""Each analysis equals the primary code on a truth that was filtered or recoded by hand."""

import numpy as np
import pytest
from lifelines import CoxPHFitter

from leaderboard.documents.analyses import analysis_section
from scoring.analyses.diagnostics import diagnose
from scoring.analyses.results import FAILED, Entry, run_analysis
from scoring.analyses.tidy import tidy_rows
from scoring.api import detection_round, risk_round
from scoring.kinds.risk.analysis import RiskAnalysis
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cohorts import breasts, calibrated, cohort, predictions_of, truth_of, with_horizons
from tests.kinds import risk_kind
from tests.scoring import definitions
from tests.scoring.helpers import score

ROW = np.arange(900)
FRAME = with_horizons(cohort(900)).assign(
    event=lambda f: np.where((f["event"] == 1) & (ROW % 4 == 0), 3, f["event"]),
    primary=(ROW % 10 > 0).astype(int),
    subtype=lambda f: np.where(f["event"] == 1, np.where(ROW % 3 == 0, "Basal", "luminal"), ""),
    visible=lambda f: ((f["event"] == 1) & (ROW % 7 == 0)).astype(int),
    density=np.where(ROW % 11 == 0, np.nan, np.random.default_rng(5).normal(8, 2, 900)),
)
CANCERS = {"causes": (1, 3)}


def run(frame=FRAME, others=(), prepare=risk_round, protocol=CANCERS, **declared):
    round = prepare(truth_of(frame), replicates=63, **protocol)
    predictions = round.kind.read_predictions(InputFile.from_frame(predictions_of(frame), "a"), round.index)
    analysis = round.kind.analysis({"name": "A", **declared})
    entries = [Entry(name, lambda own=own: own, *late) for name, own, *late in [("a", predictions), *others]]
    return run_analysis(analysis, round.kind, round.truth, entries)


def numbers(report):
    return report["metrics"], report["curves"]


@pytest.mark.parametrize(
    ("declared", "by_hand", "protocol"),
    [
        ({}, FRAME, {}),
        ({"horizon": 3}, FRAME, {"horizon": 3}),
        ({"everyone": True}, FRAME.drop(columns="primary"), {}),
        ({"exclude_column": "visible", "exclude_values": [1]}, FRAME[FRAME["visible"] == 0], {}),
        ({"censoring_strata": "site"}, FRAME, {"censoring_strata": "site"}),
    ],
)
def test_other_subjects_and_horizons(declared, by_hand, protocol):
    (group,) = run(**declared)["groups"]
    assert numbers(group["entries"][0]["report"]) == numbers(score(by_hand, **CANCERS, **protocol).report)


@pytest.mark.parametrize(
    ("declared", "is_outcome"),
    [
        ({"causes": [1]}, FRAME["event"] == 1),
        ({"subtype_column": "Subtype", "subtype_values": ["basal"]}, FRAME["subtype"] == "Basal"),
    ],
)
def test_other_cancers_compete(declared, is_outcome):
    expected = score(FRAME.assign(event=np.where(is_outcome, 1, 2 * (FRAME["event"] > 0)))).report
    report = run(**declared)["groups"][0]["entries"][0]["report"]
    assert report["metrics"] == {key: expected["metrics"][key] for key in ("tauc", "uno_c", "harrell_c")}
    assert report["curves"]["roc"] == expected["curves"]["roc"]


def test_subgroups_by_cut_points_with_a_missing_and_a_too_small_group():
    density = FRAME["density"]
    result = run(group_by="density", cuts=[8, 99])
    low, high, empty, missing = result["groups"]
    assert [g["name"] for g in result["groups"]] == ["under 8", "8 to under 99", "99 and over", "missing"]
    for group, members in ((low, density < 8), (high, density >= 8), (missing, density.isna())):
        assert numbers(group["entries"][0]["report"]) == numbers(score(FRAME[members], **CANCERS).report)
    assert "Too small to evaluate" in empty["reason"]
    first, second = (group["entries"][0]["report"]["metrics"]["tauc"] for group in (low, high))
    gap = high["entries"][0]["differences"][0]
    assert gap["estimate"] == pytest.approx(second["estimate"] - first["estimate"])
    assert gap["upper"] - gap["lower"] > first["upper"] - first["lower"]
    headings, *rows = tidy_rows([result])
    row = next(dict(zip(headings, row, strict=True)) for row in rows if "tauc_less_first_group" in row)
    assert (row["group"], row["estimate"], row["p"], row["horizon"]) == (high["name"], gap["estimate"], gap["p"], 5)


def test_detection_subgroups():
    frame = breasts(100)
    group = run(frame, prepare=detection_round, protocol={}, group_by="vendor")["groups"][1]
    part = frame[frame["vendor"] == "B"]
    by_hand = detection_round(truth_of(part), replicates=63).score(predictions_of(part))
    assert numbers(group["entries"][0]["report"]) == numbers(by_hand.report)


@pytest.mark.parametrize(
    ("declared", "left_out"),
    [({}, ["short", "score"]), ({"horizon": 2}, ["score"]), ({"discrimination_only": True}, ["short"])],
)
def test_entries_take_part_where_they_can(declared, left_out):
    risk = FRAME["risk_2"].to_numpy()
    others = [("short", RiskPredictions({2.0: risk})), ("score", RiskPredictions(score=100 * risk))]
    assert list(run(others=others, **declared)["left_out"]) == left_out


def test_entries_stand_best_first_with_their_paired_difference():
    noise = RiskPredictions({5.0: np.random.default_rng(0).random(900)})
    frame = FRAME[["id", "time", "event"]].assign(risk=noise.risks[5.0])
    best, other = run(frame, [("better", RiskPredictions({5.0: FRAME["risk_5"].to_numpy()}))])["groups"][0]["entries"]
    first, second = (entry["report"]["metrics"]["tauc"]["estimate"] for entry in (best, other))
    assert (best["name"], other["behind"]["estimate"]) == ("better", pytest.approx(second - first))


def test_added_value_equals_cox_models_on_complete_cases():
    entry = run(added_covariate="density")["groups"][0]["entries"][0]
    kept = FRAME[(FRAME["primary"] == 1) & FRAME["density"].notna()]
    data = kept.assign(
        case=kept["event"].isin([1, 3]) & (kept["time"] <= 5),
        time=kept["time"].clip(upper=5),
        x=np.log(-np.log(1 - kept["risk_5"])),
        z=kept["density"] / kept["density"].std(),
    )
    full, reduced = (
        CoxPHFitter().fit(data[["time", "case", *names]], "time", "case", fit_options={"r_precision": 1e-15})
        for names in ("xz", "x")
    )
    added = entry["added_value"]
    assert entry["report"]["setting"]["subjects"] == len(kept)
    expected = full.summary.loc["z", ["exp(coef)", "exp(coef) lower 95%", "exp(coef) upper 95%"]]
    assert list(added["hazard_ratio"].values()) == pytest.approx(expected.tolist(), abs=1e-5)
    assert added["likelihood_ratio"] == pytest.approx(2 * (full.log_likelihood_ - reduced.log_likelihood_), abs=1e-5)
    assert added["p"] > 0.05 and added["change"]["lower"] < 0


def test_a_useful_covariate_raises_tauc():
    frame = cohort(3000).assign(
        signal=lambda f: np.log(f["risk"]), risk=np.random.default_rng(1).uniform(0.2, 0.3, 3000)
    )
    added = run(frame, protocol={}, added_covariate="signal")["groups"][0]["entries"][0]["added_value"]
    assert added["p"] < 1e-10 and added["change"]["lower"] > 0.1


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"group_by": "subtype"}, "known at the time of prediction"),
        ({"added_covariate": "visible"}, "known at the time of prediction"),
        ({"group_by": "height"}, "no column"),
        ({"subtype_column": "subtype", "subtype_values": ["bazal"]}, "No subject has “bazal”"),
        ({"horizon": 7}, "further than"),
        ({"landmark": 0, "protocol": CANCERS | {"landmark": 1}}, "before the protocol’s landmark"),
    ],
)
def test_an_unsound_analysis_says_why(declared, cause):
    assert cause in run(**declared)["groups"][0]["reason"]


def test_half_a_declaration_is_refused():
    with pytest.raises(Refusal, match="both a column and its values"):
        RiskAnalysis.checked({"name": "A", "exclude_column": "visible"})


def test_diagnostics():
    frame = cohort(500)
    round = risk_round(truth_of(frame))
    found = diagnose(round.kind, round.truth)
    time, event = frame["time"].to_numpy(), frame["event"].to_numpy()
    years, curve = found["censoring_curve"]
    assert curve == pytest.approx(definitions.uncensored(time, event, years))
    assert dict(found["facts"])["Uncensored at the horizon, G"] == f"{curve[-1]:.3f}"
    counts = [time >= 5, (event == 1) & (time <= 5), (event == 2) & (time <= 5), (event == 0) & (time < 5)]
    assert found["follow_up"][-1] == ["5", *(str(each.sum()) for each in counts)]


def tidy(result):
    headings, *rows = tidy_rows([result])
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_a_calibrated_model_stays_calibrated_after_a_landmark():
    entry = run(calibrated(40_000), protocol={}, landmark=1, horizon=1)["groups"][0]["entries"][0]
    assert entry["report"]["metrics"]["oe_ratio"]["estimate"] == pytest.approx(1, abs=0.05)


def test_a_landmark_scores_conditional_risks_and_says_what_they_ignore():
    (group,) = run(landmark=1, horizon=3)["groups"]
    risks = {f"risk_{h}": (FRAME[f"risk_{h + 1}"] - FRAME["risk_1"]) / (1 - FRAME["risk_1"]) for h in (1, 2, 3)}
    by_hand = score(truth_of(FRAME).assign(**risks), **CANCERS, landmark=1, horizon=3)
    assert numbers(group["entries"][0]["report"]) == numbers(by_hand.report)
    competing = ((FRAME["event"] == 2) & (FRAME["time"] <= 1) & (FRAME["primary"] == 1)).sum()
    assert f"ignores the {competing} competing events before" in group["note"]


def test_a_landmark_counts_from_when_the_predictions_were_made():
    at_one = CANCERS | {"landmark": 1}
    assert run(protocol=at_one, landmark=1)["groups"] == run(protocol=at_one)["groups"]
    assert "(F(3) − F(1)) / (1 − F(1))" in run(protocol=at_one, landmark=2, horizon=2)["groups"][0]["note"]


def test_without_both_risks_a_landmark_gives_discrimination_from_the_nearest():
    full = RiskPredictions({0.5: FRAME["risk_1"].to_numpy() / 2, 5.0: FRAME["risk_5"].to_numpy()})
    frame = FRAME.assign(risk_5=FRAME["risk_4"] + (1 - FRAME["risk_4"]) * (ROW % 7) / 9)
    result = run(frame, [("full", full)], landmark=0.5, horizon=4.5, group_by="site")
    found = {entry["name"]: entry["report"]["metrics"] for entry in result["groups"][0]["entries"]}
    expected = score(
        frame[frame["site"] == "north"].drop(columns=["risk_4"]).rename(columns={"risk_5": "risk_4.5"}),
        **CANCERS,
        landmark=0.5,
        horizon=4.5,
    )
    assert found["a"] == {key: expected.report["metrics"][key] for key in ("tauc", "uno_c", "harrell_c")}
    assert "oe_ratio" in found["full"] and not result["left_out"]
    assert "Differences between groups" in analysis_section(risk_kind(), result, {"a": 0, "full": -1})


def test_entries_in_an_analysis_share_the_grid_that_the_table_states():
    fewer = RiskPredictions({float(years): FRAME[f"risk_{years}"].to_numpy() for years in (2, 5)})
    rows = [row for row in tidy(run(others=[("fewer", fewer)])) if row["quantity"] == "integrated_brier"]
    assert [row["grid"] for row in rows] == ["2 5"] * 2 and rows[0]["estimate"] == rows[1]["estimate"]


def test_a_post_hoc_entry_is_labelled_and_is_nobodys_comparator():
    oracle = RiskPredictions({5.0: np.where(FRAME["event"].isin([1, 3]), 0.9, 0.1)})
    noise = RiskPredictions({5.0: np.random.default_rng(0).random(900)})
    result = run(others=[("late", oracle, True), ("noise", noise)])
    assert [entry["name"] for entry in result["groups"][0]["entries"]] == ["a", "noise", "late"]
    rows = [row for row in tidy(result) if row["quantity"] == "tauc_less_best_entry"]
    assert [(row["entry"], row["compared_with"], row["post_hoc"], row["estimate"] > 0) for row in rows] == [
        ("noise", "a", False, False),
        ("late", "a", True, True),
    ]


def test_one_entrys_failure_fails_no_other():
    broken = RiskPredictions({5.0: np.zeros(3)})
    result = run(others=[("broken", broken)], group_by="site")
    assert result["left_out"] == {"broken": FAILED}
    assert [[entry["name"] for entry in group["entries"]] for group in result["groups"]] == [["a"]] * 3


def test_the_table_names_whatever_could_not_be_analysed():
    rows = tidy(run(horizon=2.5))
    assert [(row["entry"], row["note"][:8]) for row in rows] == [(None, "No entry"), ("a", "Left out")]


def test_a_truth_without_censoring_says_which_codes_compete():
    frame = FRAME.assign(event=FRAME["event"].clip(upper=1) + 1)
    warned, stated = (risk_round(truth_of(frame), causes=[2], **codes) for codes in ({}, {"censor_codes": [1]}))
    assert "(1) count as competing events" in warned.kind.warnings(warned.truth)[0]
    assert stated.kind.warnings(stated.truth) == []
