import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.harness.site import PASSWORD, QUIET_BROWSER, Site
from tests.needs import program

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture(scope="package")
def site(chromium, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("browser")) as site:
        site.serve().run("riskboard", "admin", "organiser@example.org", "--password", PASSWORD)
        yield site


class Person:
    """Someone at a browser of their own."""

    def __init__(self, chromium, site, **options):
        self.context = chromium.new_context(base_url=site.url, **{"viewport": {"width": 1440, "height": 900}} | options)
        self.page, self.errors = self.context.new_page(), []
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def follow(self, *names, within=None):
        for name in names:
            scope = self.page.get_by_role("region", name=within) if within else self.page
            scope.get_by_role("link", name=name, exact=True).first.click()
            self.page.wait_for_load_state()

    def send(self, button, **fields):
        for name, value in fields.items():
            field = self.page.locator(f"main [name={name}]").first
            if isinstance(value, Path):
                field.set_input_files(value)
            elif value is True:
                field.check()
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)
        self.page.locator("main").get_by_role("button", name=button).first.click()
        self.page.wait_for_load_state()

    def sign_in(self, email):
        self.page.goto("/accounts/login/")
        self.send("Sign In", login=email, password=PASSWORD)
        return self

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def sees_charts(self):
        expect(self.page.locator("figure").last.locator(".scatterlayer .trace").first).to_be_attached()

    def inspect(self, name):
        """No serious accessibility fault or sideways scrolling, wide and light or narrow and dark.

        With SCREENSHOTS=folder, it also saves both.
        """
        for width, scheme in ((390, "dark"), (1440, "light")):
            self.page.set_viewport_size({"width": width, "height": 900})
            self.page.emulate_media(color_scheme=scheme)
            if self.page.locator("[data-charts]").count():
                self.page.wait_for_timeout(1000)  # they are drawn again in the new colours
            found = Axe().run(self.page).response["violations"]
            serious = [
                (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
            ]
            assert serious == [], name
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)


@pytest.fixture
def person(chromium, site):
    people = []

    def another(**options):
        people.append(Person(chromium, site, **options))
        return people[-1]

    yield another
    for each in people:
        each.context.close()
    assert [error for each in people for error in each.errors] == []
