import base64
import os
import signal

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
    expect(legend).to_contain_text("imaginary university")
    visitor.page.evaluate("""() => {
        const plot = document.querySelector("[data-chart=roc] .plot");
        const curveNumber = plot.data.findIndex((trace) => trace.name?.includes("team with"));
        Plotly.Fx.hover(plot, [{ curveNumber, pointNumber: 40 }]);
    }""")
    expect(visitor.page.locator("[data-chart=roc] .hoverlayer")).to_contain_text("<b>%{x}</b>")
    expect(visitor.page.locator("[data-chart=roc] .modebar-btn")).to_have_count(4)  # none that uploads the chart


POINT_ON_LINE = """([chart, team, share]) => {
    const plot = document.querySelector(`[data-chart=${chart}] .plot`);
    plot.scrollIntoView({ block: "center" });
    const trace = plot.data.find((each) => each.name === team && each.mode === "lines");
    const i = Math.floor(share * trace.x.length);
    const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
    const { xaxis, yaxis } = plot._fullLayout;
    const between = (values) => (values[i] + values[i + 1]) / 2;
    return [area.left + xaxis.c2p(between(trace.x)), area.top + yaxis.c2p(between(trace.y))];
}"""


@pytest.mark.parametrize(("chart", "share"), [("calibration", 0.8), ("net_benefit", 0.3), ("roc", 0.3)])
def test_a_tap_shows_the_tapped_teams_value_and_band_and_leaves_the_axes(person, chart, share):
    phone = person(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    phone.page.goto(BOARD)
    phone.sees_charts()
    plot = phone.page.locator(f"[data-chart={chart}] .plot")
    for team in ("Team 3", "Team 4", "Team 5", "Team 6", AWKWARD):
        phone.page.get_by_label(f"Plot {team}", exact=True).uncheck()
    for team in ("Team 3", "Team 14", "Team 25"):
        phone.page.get_by_label(f"Plot {team}", exact=True).check()
    phone.page.reload()
    phone.sees_charts()

    def ranges():
        return plot.evaluate("plot => [plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]")

    before = ranges()
    for team in ("Team 3", "Team 25", "Team 25"):
        phone.page.touchscreen.tap(*phone.page.evaluate(POINT_ON_LINE, [chart, team, share]))
        expect(plot.locator(".hoverlayer")).to_contain_text(team)
        opacities = plot.locator(".trace:has(.js-fill[d])").evaluate_all(
            "bands => bands.map((band) => [band.__data__[0].trace.legendgroup, band.style.opacity])"
        )
        group = plot.evaluate("(plot, team) => plot.data.find((each) => each.name === team).legendgroup", team)
        assert [each for each, opacity in opacities if opacity == "1"] == [group]
    assert ranges() == before


def test_ticks_outlast_a_new_ranking_and_a_new_upload_and_a_thirteenth_is_explained(person, site):
    visitor = person()
    visitor.page.goto(BOARD)
    ticked = visitor.page.locator("[name=show]:checked")
    for team in range(12, 19):
        visitor.page.get_by_label(f"Plot Team {team}").check()
    visitor.page.get_by_label("Plot Team 19").click()
    visitor.sees("At most 12 entries can be plotted")
    visitor.follow("Slope")
    expect(ticked).to_have_count(12)
    site.wait_until(site.upload(zipped(blurred(FRAME, 0.85, 1)), 12).json()["id"])
    visitor.page.reload()
    expect(visitor.page.get_by_label("Plot Team 12")).to_be_checked()


def test_nothing_that_matters_is_off_the_screen(person, site):
    def overflows(who, address):
        who.page.goto(address)
        return who.page.locator(".scroll").first.evaluate("box => box.scrollWidth > box.clientWidth")

    assert not overflows(person(viewport={"width": 1280, "height": 800}), BOARD)
    phone = person(viewport={"width": 390, "height": 844}).sign_in("organiser@example.org")
    pages = [f"/challenges/trial/organise/{page}/" for page in ("participants", "log", "validation/submissions")]
    assert [page for page in (f"{BOARD}compare/", *pages) if overflows(phone, page)] == []
    phone.page.goto(f"/submissions/{site.leaderboard()[0]['submission']}/")
    expect(phone.page.locator(".score")).to_be_in_viewport(ratio=1)


def test_the_upload_page_says_only_what_it_knows(person, site):
    member = person().sign_in("member1@example.org")
    member.page.goto(f"{BOARD}submit/")
    drop(member.page, "result.zip", zipped(blurred(FRAME, 0.01)))
    drop(member.page, "notes.odt", b"Text")
    member.send("Check only")
    expect(member.page.locator("[data-errors=description]")).to_contain_text("notes.odt")
    drop(member.page, "about.pdf", PDF.data)
    member.send("Check only")
    member.sees("The files pass every check. Nothing was uploaded.")
    member.inspect("upload-checked")

    for lose_the_reply in (
        lambda route: route.abort(),
        lambda route: route.fulfill(status=504, body="<h1>Timeout</h1>"),
    ):
        member.page.route("**/submit/", lose_the_reply, times=1)
        member.send("Upload")
        member.sees("may or may not have been accepted")
        expect(member.page.locator("main")).not_to_contain_text("Nothing was replaced")
    member.context.clear_cookies(name="sessionid")
    member.send("Upload")
    member.sees("You are no longer signed in")
    page, member.page = member.page, member.context.new_page()
    member.sign_in("member1@example.org").page = page
    member.send("Upload")  # the files are still there
    member.sees("This upload counts")
    assert len(member.errors) == 4
    member.errors.clear()  # Chromium reports each of those requests


def test_your_uploads_follows_the_scoring(person, site):
    member = person().sign_in("member1@example.org")
    (worker,) = site.children("worker")
    os.kill(worker, signal.SIGSTOP)
    site.upload(zipped(blurred(FRAME, 0.02)))
    member.page.goto(f"{BOARD}history/")
    expect(member.page.locator("tbody tr").first).to_contain_text("Queued")
    os.kill(worker, signal.SIGCONT)
    expect(member.page.locator("tbody tr").first).to_contain_text("Scored")


def test_a_double_click_posts_one_announcement(person):
    organiser = person().sign_in("organiser@example.org")
    organiser.page.goto("/challenges/trial/organise/announcements/new/")
    organiser.page.fill("[name=title]", "Just once")
    organiser.page.fill("[name=body]", "Text")
    organiser.page.evaluate("""async () => {
        const form = document.querySelector("main form");
        await fetch("", { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual" });
    }""")
    organiser.page.locator("main button").dblclick()
    organiser.sees("Saved.")
    expect(organiser.page.get_by_text("Just once")).to_have_count(1)


def test_the_second_click_of_a_double_click_presses_nothing_on_the_next_page(person):
    organiser = person().sign_in("organiser@example.org")
    posts = []
    organiser.page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    organiser.page.goto(BOARD.replace("validation/", "organise/announcements/new/"))
    for field in organiser.page.locator("main [name=title], main [name=body]").all():
        field.fill("Never sent")
    organiser.page.locator("main button").hover()
    organiser.page.mouse.down(click_count=2)
    organiser.page.mouse.up(click_count=2)
    organiser.page.goto(BOARD)
    assert posts == []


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
