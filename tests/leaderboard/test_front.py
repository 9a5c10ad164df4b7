"""The home page and the overview."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from leaderboard.citations import citation_of
from leaderboard.next_steps import next_steps
from riskboard.challenges import lifecycle
from riskboard.challenges.content import save_content
from riskboard.challenges.models import Challenge, Page
from riskboard.challenges.schedule import close_round
from riskboard.stored_files import named_files
from riskboard.teams import membership
from tests.cast import body, browser_of, person, work


def encoded(picture, format="PNG", **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def send_image(cast, data, place="pages", title="A picture"):
    fields = {"file": SimpleUploadedFile("image", data), "title": title, "place": place}
    return browser_of(cast.organiser).post(cast.page("organise/images/new/"), fields)


def served(cast):
    return body(browser_of(None).get(cast.challenge.images.last().get_absolute_url()))


def test_cards_show_the_public_leader_and_nothing_sealed_even_to_an_organiser(cast):
    def pages():
        texts = [browser_of(user).get(path).text for user in (None, cast.organiser) for path in ("/", cast.page())]
        return [re.sub(r'value="\w{64}"', "", text) for text in texts]

    cast.submit(cast.member, "validation")
    work()
    before, tauc = pages(), cast.board("validation")["results"][0]["metrics"]["tauc"]
    assert all(f"{tauc['lower']:.3f} to {tauc['upper']:.3f}" in page and "Members" in page for page in before)
    cast.submit(cast.rival)
    work()
    assert pages() == before
    cast.close_and_release()
    assert "Rivals" in pages()[0] and "<dd>400</dd>" in pages()[0] and "?release=1" in pages()[1]


def test_open_challenges_come_first_and_many_can_be_searched(cast, client):
    assert 'role="search"' not in client.get("/").text
    for number in range(30):
        Challenge.objects.create(slug=f"c{number}", title=f"Lung {number}", organised_by="100%", is_published=True)
    titles = re.findall(r"<h2><a .*?>(.*?)<", (page := client.get("/").text))
    assert (titles[:2], len(titles)) == (["Trial", "Lung 29"], 24) and 'role="search"' in page
    assert re.findall(r"<h2><a .*?>(.*?)<", client.get("/", {"q": "17 lung %"}).text) == ["Lung 17"]
    assert "No challenge matches" in client.get("/", {"q": "Other"}).text  # a draft
    assert "q=lung" in client.get("/", {"q": "lung"}).text


def test_each_person_is_told_their_next_step(cast):
    def step(user):
        return [step.text for _, step in next_steps(user)]

    newcomer = person("newcomer")
    assert (step(newcomer), step(cast.outsider)) == ([], ["Finish the draft"])
    membership.join(cast.challenge, newcomer)
    assert (step(newcomer), step(cast.member)) == (["Create a team"], ["Submit to the validation round"])
    cast.submit(cast.member, "validation")
    assert step(cast.member) == ["Submit to the final round"]
    cast.submit(cast.member)
    close_round(cast.round(), cast.organiser)
    assert (step(cast.member), step(cast.organiser)) == (["See your uploads"], ["Release the final round"])
    assert "Release the final round" in browser_of(cast.organiser).get("/").text


def test_a_citation_names_its_release_and_keeps_text_as_text(cast):
    lifecycle.edit_details(cast.challenge, cast.organiser, title="50% {risk", organised_by="A & B and C")
    cast.submit(cast.member)
    text, bibtex = citation_of(cast.close_and_release())
    assert text.startswith("A & B and C. 50% {risk: results of the final round, release 1.")
    assert text.endswith("/challenges/trial/final/?release=1") and bibtex.count("{") == bibtex.count("}")
    assert r"author = {{A \& B and C}}" in bibtex and r"50\% \textbraceleft{}risk" in bibtex


def test_a_photo_is_turned_upright_and_loses_its_metadata(cast):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Patient Qzx"  # its orientation and its description
    send_image(cast, encoded(Image.new("RGB", (3000, 1500)), "JPEG", exif=exif, comment="Qzx") + b"Qzx", title="a] <b>")
    assert b"Qzx" not in served(cast) and Image.open(io.BytesIO(served(cast))).size == (1000, 2000)
    page = Page(challenge=cast.challenge, title="Data", body=cast.challenge.images.get().markdown)
    save_content(page, cast.organiser)
    assert '<img src="/challenges/trial/images/' in browser_of(None).get(cast.page(f"pages/{page.pk}/")).text
    assert cast.challenge.images.get().file in named_files()


def test_a_scan_of_16_bits_keeps_its_greys(cast):
    send_image(cast, encoded(Image.new("I;16", (4, 4), 257 * 100)))
    assert Image.open(io.BytesIO(served(cast))).getpixel((0, 0)) == (100, 100, 100, 255)


def test_a_new_banner_replaces_the_old_in_the_link_preview(cast, settings):
    for colour in ("red", "blue"):
        send_image(cast, encoded(Image.new("RGB", (50, 10), colour)), "banner")
    address = settings.SITE_URL + cast.challenge.images.get().get_absolute_url()
    for path in (cast.page(), cast.page("final/")):
        assert f'property="og:image" content="{address}"' in browser_of(None).get(path).text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "Export an SVG"),
        (encoded(Image.effect_noise((99, 99), 9))[:999], "not a whole"),
        (encoded(Image.new("1", (7000, 7000))), "40 million"),
    ],
    ids=["svg", "cut short", "huge"],
)
def test_what_is_no_usable_image_is_refused(cast, data, cause):
    assert cause in send_image(cast, data).text and not cast.challenge.images.exists()
