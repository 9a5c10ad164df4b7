import base64

import pytest
from playwright.sync_api import expect

from tests.cohorts import blurred, cohort
from tests.harness.site import PASSWORD, PDF, zipped

FRAME = cohort(3000, rate=0.01)
BOARD = "/challenges/trial/validation/"
AWKWARD = "<b>%{x}</b> & a team with a very long name, from an imaginary university"


@pytest.fixture(scope="module", autouse=True)
def entries(site):
    site.populate(FRAME, teams=27)
    team, token = "/api/v1/challenges/trial/team/", site.as_team(2)
    (member,) = site.http.get(team, headers=token).json()["members"]
    site.http.delete(f"{team}members/{member['id']}/", headers=token)
    site.http.post(team, data={"name": AWKWARD}, headers=token)
    for number in range(2, 28):
        site.wait_until(site.upload(zipped(blurred(FRAME, number / 15, number)), number).json()["id"], every=0.02)


def drop(page, name, data):
    script = """([name, data]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(script, [name, base64.b64encode(data).decode()])


def test_a_wrong_file_is_mended_scored_and_ranked(person):
    member = person().sign_in("member1@example.org")
    member.page.goto(f"{BOARD}submit/")
    member.inspect("upload")
    drop(member.page, "about.pdf", PDF.data)
    drop(member.page, "result.zip", zipped(FRAME.assign(risk=100 * FRAME["risk"])[3:]))
    member.send("Upload")
    expect(member.page.locator("[data-errors=result]")).to_contain_text("look like percentages")
    assert "400" in member.errors.pop()  # Chromium reports each refused request
    member.inspect("upload-refused")

    drop(member.page, "result.zip", zipped(FRAME.assign(risk=FRAME["risk"] / 2)))
    member.send("Upload")
    member.sees("of 27 by tAUC")
    member.sees_charts()
    member.inspect("entry")
    member.follow("Leaderboard", "O/E")
    expect(member.page).to_have_url(f"{BOARD}?rank_by=oe_ratio")
    member.sees("First by O/E Not the official ranking")
    for chart in ("roc", "calibration", "net_benefit", "density"):
        assert member.page.locator(f"[data-chart={chart}] .js-line").first.get_attribute("d").count("L") >= 1
        expect(member.page.locator(f"[data-chart={chart}] .js-fill").first).to_be_attached()


def test_any_entry_can_be_overlaid_and_names_stay_text(person):
    visitor = person()
    visitor.page.goto(BOARD)
    visitor.sees_charts()
    visitor.inspect("leaderboard")
    visitor.page.get_by_label("Plot Team 20").focus()
    visitor.page.keyboard.press("Space")
    visitor.page.get_by_label(f"Plot {AWKWARD}").check()
    visitor.page.reload()
    legend = visitor.page.locator("[data-chart=roc] .legend")
    expect(legend).to_contain_text("Team 20")
    expect(legend).to_contain_text("<b>%{x}</b> & a team")
    visitor.page.evaluate("""() => {
        const plot = document.querySelector("[data-chart=roc] .plot");
        const curveNumber = plot.data.findIndex((trace) => trace.name?.includes("team with"));
        Plotly.Fx.hover(plot, [{ curveNumber, pointNumber: 40 }]);
    }""")
    expect(visitor.page.locator("[data-chart=roc] .hoverlayer")).to_contain_text("<b>%{x}</b>")
    expect(visitor.page.locator("[data-chart=roc] .modebar-btn")).to_have_count(4)  # none that uploads the chart


def test_a_long_leaderboard_shows_the_rest_on_request(person):
    visitor = person()
    visitor.page.goto(BOARD)
    shown = visitor.page.locator(".board tbody tr:visible")
    expect(shown).to_have_count(25)
    visitor.send("Show all")
    expect(shown).to_have_count(visitor.page.locator(".board tbody tr").count())
    assert shown.count() > 25


def test_a_comparison_can_be_shared_and_its_charts_saved(person):
    visitor = person()
    visitor.page.goto(BOARD)
    visitor.follow("Compare two")
    visitor.send("Compare", b="Team 20")
    visitor.page.goto(visitor.page.url)
    expect(visitor.page.locator("thead")).to_contain_text("Team 20")
    visitor.sees_charts()
    visitor.inspect("compare")
    for name, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG"), ("CSV", b"\xef\xbb\xbfentry,curve")):
        with visitor.page.expect_download() as download:
            visitor.page.get_by_label(f"{name} of ROC curve").click()
        assert download.value.path().read_bytes().startswith(start)


def test_tables_and_uploads_work_without_javascript(person, tmp_path):
    member = person(java_script_enabled=False).sign_in("member1@example.org")
    (tmp_path / "result.zip").write_bytes(zipped(FRAME))
    (tmp_path / "about.pdf").write_bytes(PDF.data)
    member.page.goto(f"{BOARD}submit/")
    member.send("Upload", result=tmp_path / "result.zip", description=tmp_path / "about.pdf")
    member.sees("of 27 by tAUC")
    member.follow("Leaderboard", "Slope")
    expect(member.page.locator(".board tbody tr")).to_have_count(27)


def test_the_remaining_pages_are_accessible(person):
    organiser = person().sign_in("organiser@example.org")
    within = ["evaluation", "how-to-submit", "final", "organise"]
    within += [
        f"organise/{page}"
        for page in ("content", "protocol", "organisers", "log", "validation/submissions", "validation/truth")
    ]
    accounts = [f"accounts/{page}" for page in ("profile", "email", "tokens", "2fa", "password/change")]
    for address in [*(f"challenges/trial/{page}" for page in within), *accounts, "people"]:
        assert organiser.page.goto(f"/{address}/").ok
        organiser.inspect(address.removeprefix("challenges/").replace("/", "-"))
    organiser.page.goto("/accounts/2fa/totp/activate/")
    organiser.send("Confirm", password=PASSWORD)
    organiser.sees("scan the QR code")
    organiser.inspect("two-factor")
    visitor = person()
    for name, address in (
        ("sign-in", "/accounts/login/"),
        ("reset", "/accounts/password/reset/"),
        ("absent", "/absent/"),
    ):
        visitor.page.goto(address)
        visitor.inspect(name)
    assert "404" in visitor.errors.pop()


def test_a_new_horizon_warns_the_organiser_and_then_the_teams(person, site):
    """Last, since it empties the leaderboard."""
    key = site.upload(zipped(FRAME)).json()["id"]
    organiser = person().sign_in("organiser@example.org")
    organiser.page.goto("/challenges/trial/organise/protocol/")
    organiser.send("Save", horizon="3", reason="A correction")
    organiser.sees("Uploads that count now: 27")
    organiser.inspect("new-horizon")
    organiser.send("Save", confirmed=True)
    site.wait_until(key, "outdated")
    organiser.page.reload()
    organiser.sees("no longer fit the corrected validation round")
    organiser.inspect("checklist-outdated")
    member = person().sign_in("member1@example.org")
    member.page.goto(f"/submissions/{key}/")
    member.inspect("receipt-outdated")
    member.follow("upload again")
    member.sees("No longer fits")
    member.inspect("upload-outdated")
