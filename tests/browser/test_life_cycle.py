"""From an empty site to released results, with no code and no mail server."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.cohorts import breasts, cohort, truth_of
from tests.harness.site import PASSWORD, PDF, zipped

FRAMES = {
    "risk": {"Validation": cohort(800, 1, "v"), "Final": cohort(900, 2, "f")},
    "detection": {"Validation": breasts(20, 1, digits=3), "Final": breasts(150, 2)},
}


def in_hours(hours):
    return f"{datetime.now(UTC) + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def uploads_for_a_team(organiser, member, tmp_path):
    """In a further round, whose truth comes from another hospital's registry."""
    frame = breasts(60, 3, digits=8)
    words = frame["cancer"].map({0: "Benign", 1: "Malignant"})
    frame[["exam", "laterality"]].set_axis(["Accession", "Side"], axis=1).assign(Result=words).to_csv(
        tmp_path / "truth.csv"
    )
    organiser.follow("Checklist", "Add a round")
    for name, value in (("scores", "sealed"), ("uploads_by", "organisers")):
        organiser.page.locator(f"[name={name}][value={value}]").check()
    organiser.inspect("add-round")
    organiser.send("Add the round", title="External cohort", name="external")
    organiser.follow("Supply the truth", within="External cohort")
    organiser.send("Upload and check", truth=tmp_path / "truth.csv")
    organiser.sees("How precise the results will be")
    organiser.inspect("confirm-registry")
    organiser.send("Confirm this truth", reason="Its outcomes are words")
    organiser.follow("Set the dates", within="External cohort")
    organiser.send("Save", opens_at=in_hours(-1), closes_at=in_hours(1))
    organiser.send("Save", opens_at_once=True)
    organiser.follow("Upload for a team")
    organiser.inspect("upload-for-a-team")
    (tmp_path / "result.zip").write_bytes(zipped(frame))
    organiser.send("Upload", team="Made-up team", result=tmp_path / "result.zip")
    organiser.sees("an organiser, for the team")
    organiser.follow("Organise")
    member.follow("Overview", "see the receipt")
    member.sees("The predictions stay with the organisers")


@pytest.mark.parametrize("kind", FRAMES)
def test_a_whole_challenge(kind, person, tmp_path):
    def inspect(who, name):
        if kind == "risk":  # the other kind has the same pages
            who.inspect(name)

    organiser = person().sign_in("organiser@example.org")
    inspect(organiser, "home")
    organiser.follow("Create a challenge")
    organiser.page.locator(f"[name=kind][value={kind}]").check()
    inspect(organiser, "create")
    organiser.send("Create the draft", title=f"A {kind} trial", slug=kind)
    inspect(organiser, "checklist-empty")
    organiser.follow("Write the overview")
    inspect(organiser, "details")
    organiser.send("Save", overview="The data are **synthetic**.", terms="Be fair.", needs_approval=True)
    for name, frame in FRAMES[kind].items():
        truth_of(frame).to_csv(tmp_path / "truth.csv", sep=";", decimal=",")
        organiser.follow("Supply the truth", within=f"{name} round")
        organiser.send("Upload and check", truth=tmp_path / "truth.csv")
        organiser.sees(f"in the file{len(frame)}")
        inspect(organiser, "confirm-truth")
        answers = {"name_1": "cancer", "name_2": "death"} if kind == "risk" else {}
        if name == "Validation":
            organiser.page.get_by_label("Keep this truth private").check()
        for field, text in answers.items():
            organiser.page.fill(f"[name={field}]", text)
        if answers:
            organiser.page.keyboard.press("Enter")
        else:
            organiser.send("Confirm this truth")
        organiser.sees("Saved.")
        organiser.follow("Set the dates", within=f"{name} round")
        inspect(organiser, "dates")
        organiser.send("Save", opens_at=in_hours(-1), closes_at=in_hours(1))
    organiser.follow("Analyses", "Declare an analysis")
    inspect(organiser, "declare")
    organiser.send("Save", name="Subgroups", group_by="site" if kind == "risk" else "vendor")
    organiser.follow("Checklist")
    organiser.send("Publish the challenge")

    captain, mate = person(), person(timezone_id="Asia/Tokyo")
    captain.page.goto(f"/challenges/{kind}/")
    inspect(captain, "overview")
    captain.follow("Join the challenge", "sign up")
    inspect(captain, "sign-up")
    captain.send("Sign Up", email=f"captain-{kind}@example.org", password1=PASSWORD, name="Captain")
    inspect(captain, "join")
    captain.send("Join", accept_terms=True)
    captain.sees("Waiting for approval")
    inspect(captain, "waiting")
    organiser.follow("Participants")
    organiser.send("Approve")
    captain.page.reload()
    captain.send("Create the team", name="Made-up team")
    captain.send("Invite")
    inspect(captain, "team")
    mate.page.goto(captain.page.locator("code").inner_text())
    mate.sees("Join the team Made-up team")
    inspect(mate, "invited")
    mate.follow("Sign up to accept")
    mate.send("Sign Up", email=f"mate-{kind}@example.org", password1=PASSWORD, name="Mate")
    inspect(mate, "invitation")
    mate.send("Accept the invitation", accept_terms=True)
    organiser.page.reload()
    inspect(organiser, "participants")
    organiser.send("Approve")

    (tmp_path / "about.pdf").write_bytes(PDF.data)
    for who, name, outcome in ((captain, "Validation", "Rank 1 of 1"), (mate, "Final", "sealed until")):
        (tmp_path / "result.zip").write_bytes(zipped(FRAMES[kind][name]))
        who.page.reload()
        who.follow(name, "Submit")
        who.send("Upload", result=tmp_path / "result.zip", description=tmp_path / "about.pdf")
        who.sees(outcome)
        who.sees("This upload counts")
    expect(mate.page.locator(".heading time")).to_contain_text("GMT+9 (in 5")
    inspect(mate, "receipt")
    captain.follow("Final", "Your uploads")
    captain.sees("Counts")
    inspect(captain, "history")

    if kind == "detection":
        uploads_for_a_team(organiser, mate, tmp_path)

    visitor = person()
    visitor.page.goto(f"/challenges/{kind}/final/")
    visitor.sees("The scores are sealed")
    inspect(visitor, "sealed")
    organiser.follow("Checklist")
    organiser.page.get_by_role("region", name="Final round").get_by_role("button", name="Close now").click()
    organiser.follow("Analyses")
    organiser.page.get_by_role("region", name="Final round").get_by_role("button", name="Run the analyses").click()
    organiser.sees("Report (HTML)")
    inspect(organiser, "analyses")
    with organiser.page.expect_download() as download:
        organiser.page.get_by_role("link", name="Report (HTML)").click()
    download.value.save_as(tmp_path / "report.html")
    organiser.follow("Subgroups")
    organiser.sees_charts()
    inspect(organiser, "analysis")
    organiser.follow("Checklist", "Preview and release")
    organiser.sees("Made-up team")
    inspect(organiser, "release")
    organiser.send("Release the results", confirmed=True)
    visitor.page.reload()
    visitor.sees("Made-up team")
    visitor.sees_charts()
    visitor.follow("On record")
    visitor.sees("Published release 1")
    inspect(visitor, "record")

    reader = person(offline=True)
    reader.page.goto((tmp_path / "report.html").as_uri())
    reader.sees_charts()
    inspect(reader, "report")
    reader.page.evaluate(
        "addEventListener('copy', (event) => { window.copied = event.clipboardData.getData('text/html') })"
    )
    reader.page.locator("#analysis-1").get_by_role("button", name="Copy table").first.click()
    assert re.search(
        r"<th>Made-up team</th><td[^>]*>[\d.]+ \([\d.]+ to [\d.]+\)</td>",
        reader.page.evaluate("copied").replace(' colspan="1"', ""),
    )
