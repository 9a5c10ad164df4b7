"""docs/walk-through.md, step by step. With SCREENSHOTS=docs/pictures it takes that page's pictures."""

import os
import re
import subprocess
import sys

from tests.browser.test_life_cycle import in_hours
from tests.harness.servers import wait_for
from tests.harness.site import PASSWORD, PDF
from tests.needs import ROOT


def picture(who, name, height):
    if folder := os.environ.get("SCREENSHOTS"):
        who.page.set_viewport_size({"width": 1200, "height": height})
        who.page.wait_for_timeout(500)
        who.page.screenshot(path=f"{folder}/{name}.png")


def test_the_walk_through(person, tmp_path):
    (program,) = re.findall(r"```python(.*?)```", (ROOT / "docs/walk-through.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    (tmp_path / "about.pdf").write_bytes(PDF.data)

    organiser = person().sign_in("organiser@example.org")
    organiser.follow("Create a challenge")
    organiser.page.check("[name=kind][value=risk]")
    organiser.send("Create the draft", title="A first challenge (synthetic)", slug="first")
    picture(organiser, "checklist", 720)
    organiser.follow("Write the overview")
    organiser.page.uncheck("[name=needs_approval]")
    organiser.send("Save", overview="The data are synthetic.", terms="Be fair.")
    organiser.follow("Supply the truth", within="Final round")
    organiser.send("Upload and check", truth=tmp_path / "truth.csv")
    picture(organiser, "truth", 900)
    organiser.send("Confirm this truth")
    organiser.follow("Set the dates", within="Final round")
    organiser.send("Save", opens_at=in_hours(0), closes_at=in_hours(24))
    organiser.follow("Add a reference entry")
    organiser.send("Save", name="Age only", result=tmp_path / "age.zip")
    organiser.sees("95% interval")  # the page loads again once it is scored
    organiser.follow("Organise")
    organiser.send("Publish the challenge")

    member = person()
    member.page.goto("/challenges/first/")
    member.follow("Join the challenge", "sign up")
    member.send("Sign Up", email="first@example.org", password1=PASSWORD, name="Member")
    member.send("Join", accept_terms=True)
    member.send("Create the team", name="Made-up team")
    member.follow("Final", "Submit")
    member.send("Upload", result=tmp_path / "result.zip", description=tmp_path / "about.pdf")
    member.sees("sealed until")

    organiser.page.reload()
    organiser.send("Close now")
    organiser.follow("Preview and release")
    wait_for(lambda: organiser.page.reload() and organiser.page.locator("[name=confirmed]").count())  # once scored
    organiser.send("Release the results", confirmed=True)
    member.follow("Final")
    member.sees("Age only")
    member.sees_charts()
    picture(member, "released", 760)
    for page, name in (
        ("/", "home-signed-in"),
        ("/challenges/first/", "overview-released"),
        ("/accounts/data/", "data"),
    ):
        member.page.goto(page)
        member.inspect(name)
