"""What organisers and teams are asked before outcomes or contact details can get out, and what then does."""

import gzip
import io
import tarfile
import zipfile

import pytest

from riskboard.challenges.content import offer_download
from riskboard.challenges.schedule import schedule_round
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cast import PDF, as_upload, body, browser_of, description_pdf, work
from tests.cohorts import cohort, truth_of

NAMES = {"time_unit": "years", "name_1": "cancer", "name_2": "death", "role_1": "outcome", "role_2": "competing"}


def stage(cast, name, frame):
    client, file = browser_of(cast.organiser), as_upload(InputFile.from_frame(truth_of(frame), "truth.csv"))
    return client, client.post(cast.page(f"organise/{name}/truth/"), {"truth": file}).url


def test_a_private_live_truth_needs_a_confirmation_that_says_what_it_costs(cast):
    client, address = stage(cast, "validation", cohort(4000, 5, "v"))
    page = client.get(address)
    assert "could learn about 1,900 of the 4,000 outcomes" in page.content.decode()
    assert not page.context["form"]["accepts_probing"].value()
    fields = NAMES | {"confirm": "", "seen": page.context["seen"], "reason": "More subjects"}
    assert (
        "Tick this" in client.post(address, fields).content.decode() and cast.round("validation").truth.subjects == 300
    )
    client.post(address, fields | {"accepts_probing": "on"})
    assert cast.round("validation").truth.subjects == 4000


def test_a_larger_budget_is_confirmed_too(cast):
    client, address = browser_of(cast.organiser), cast.page("organise/validation/dates/")
    fields = {"closes_at": "2120-01-01T00:00", "reason": "Asked for"}
    assert "its 50 uploads" in client.post(address, fields | {"total_limit": 50}).content.decode()
    assert cast.round("validation").upload_budget == 20
    client.post(address, fields | {"total_limit": 50, "accepts_probing": "on"})
    assert cast.round("validation").upload_budget == 50
    client.post(address, fields | {"total_limit": 5})
    assert cast.round("validation").upload_budget == 5


def test_a_truth_coded_1_and_2_is_asked_about_before_anything_is_summed_up(cast):
    frame = cohort(400, 2, "f").assign(event=lambda f: (f["event"] == 1) + 1)
    client, address = stage(cast, "final", frame)
    page = client.get(address).content.decode()
    assert "unclear who is censored" in page and "Confirm this truth" not in page
    assert "understood" not in client.post(address, NAMES | {"role_1": "", "confirm": ""}).context
    answered = client.post(address, NAMES | {"role_1": "censoring", "role_2": "outcome", "preview": ""})
    assert f"<dd>{((frame['event'] == 2) & (frame['time'] <= 5)).sum()}</dd>" in answered.context["understood"]


def test_a_public_truth_is_the_present_file_and_its_columns_are_named(cast):
    frame, client = cast.frames["validation"], browser_of(cast.organiser)
    cast.supply_truth("validation", frame.assign(**{"": "unheaded"}, patient="Secret Name"))
    listed = "id, time, event, age, site, patient, 1 column without a heading"
    assert listed in client.get(cast.page("organise/validation/dates/")).content.decode()
    cast.supply_truth("validation", frame.assign(patient="Secret Name", time=frame["time"] + 0.1), "New times")
    schedule_round(cast.round("validation"), cast.organiser, "For practice", truth_is_public=True)
    client, address = stage(cast, "validation", frame.assign(time=frame["time"] + 0.1))
    page = client.get(address)
    assert "with these columns: id, time, event, age, site." in page.content.decode()
    assert b"Secret Name" in body(browser_of(None).get(cast.page("validation/truth.csv")))
    client.post(address, NAMES | {"confirm": "", "seen": page.context["seen"], "reason": "Names removed"})
    assert b"Secret Name" not in body(browser_of(None).get(cast.page("validation/truth.csv")))


def test_a_public_truth_brings_its_own_seed_and_never_the_finals(cast):
    key = cast.submit(cast.member, "validation").key
    schedule_round(cast.round("validation"), cast.organiser, "For practice", truth_is_public=True)

    def public_seed():
        work()
        return browser_of(None).get(f"/api/v1/submissions/{key}/report/").json()["setting"]["seed"]

    assert public_seed() == cast.round("validation").version.seed != cast.round().version.seed
    cast.change_protocol(seed=4242424242)
    assert public_seed() is None
    assert "4242424242" not in browser_of(None).get(cast.page("validation/record/")).content.decode()


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("images/1.dcm", bytes(2000))
        archive.writestr(name, data)
    return file.getvalue()


def taped(name, data):
    file, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(data)
    with tarfile.open(fileobj=file, mode="w:xz") as tape:
        tape.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def workbook(frame):
    """The least that makes an OpenDocument spreadsheet."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = ("".join(map(cell.format, row)) for row in [frame.columns, *frame.itertuples(index=False)])
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="A">{table}</table:table></office:spreadsheet>'
        )
    return file.getvalue()


PACKINGS = {
    "data.zip": lambda frame: zipped("labels/y.txt", frame.to_csv(sep="\t").encode("utf-16")),
    "nested.zip": lambda frame: zipped("inner.zip", zipped("y.csv", frame.to_csv().encode())),
    "y.csv.gz": lambda frame: gzip.compress(frame.to_csv().encode()),
    "data.tar.xz": lambda frame: taped("y.csv", frame.to_csv().encode()),
    "y.parquet": lambda frame: frame.to_parquet(),
    "y.ods": workbook,
}


@pytest.mark.parametrize("name", PACKINGS)
def test_the_final_outcomes_are_no_download_however_packed_and_whichever_comes_first(cast, name):
    with pytest.raises(Refusal, match="must never get"):
        offer_download(
            cast.challenge, cast.organiser, "Data", "", InputFile(name, PACKINGS[name](truth_of(cast.frames["final"])))
        )
    other = cohort(400, 7, "training")
    assert (
        offer_download(cast.challenge, cast.organiser, "Data", "", InputFile(name, PACKINGS[name](truth_of(other))))
        == []
    )
    with pytest.raises(Refusal, match="cannot be a sealed round’s truth"):
        cast.supply_truth("final", other, "Other subjects")


def test_a_download_that_cannot_be_opened_is_named_as_such(cast):
    file = as_upload(InputFile("data.zip", zipped("images.7z", b"7z\xbc\xaf\x27\x1c")))
    page = browser_of(cast.organiser).post(
        cast.page("organise/downloads/new/"), {"title": "A", "file": file}, follow=True
    )
    assert "could not look inside &quot;images.7z&quot;" in page.content.decode()


def test_a_private_pdf_withdraws_the_one_it_replaces_and_its_copies(cast):
    def send(noise, description=PDF, name="validation", **fields):
        reply = cast.post_files(cast.member, name, cast.result(name, noise), description, **fields).json()
        work()
        return reply

    def is_public(reply):
        return browser_of(None).get(f"/submissions/{reply['id']}/description.pdf").status_code == 200

    def marked():
        return browser_of(cast.member).get(cast.page("validation/history/")).content.decode().count(">Public<")

    first, second = (send(noise, description_is_public=True) for noise in (0, 1))
    assert (is_public(first), is_public(second), marked()) == (True, True, 2)
    third = send(1, description_pdf("Without the address"))
    assert (is_public(first), is_public(second), marked()) == (False, False, 0)
    assert "so now is that of 2 earlier uploads" in " ".join(third["receipt"]["notes"])
    again = send(2, description_is_public=True)
    send(0, name="final")
    assert not is_public(again)
