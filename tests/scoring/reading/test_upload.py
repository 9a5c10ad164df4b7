import io

import pytest
from pypdf import PdfWriter

from scoring.reading.limits import PDF_BYTES, PDF_PAGES
from scoring.reading.upload import check_description, check_result_name
from tests.scoring.reading.files import cause, source


def pdf(pages=1, password=None):
    writer, buffer = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["result.zip", "Result.ZIP"])
def test_the_name_may_be_in_any_case(name):
    assert check_result_name(name) is None


@pytest.mark.parametrize("name", ["result (1).zip", "result.zip.zip", "risk.csv", ""])
def test_any_other_name_is_refused(name):
    assert f'named "{name}", but must be named result.zip' in cause(check_result_name, name)


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_that_opens_without_a_password_passes(password):
    assert check_description(source(pdf(password=password), "method.pdf")) is None


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", "is not a PDF"),
        (b"PK\x03\x04 a Word document", "is not a PDF"),
        (pdf()[:200], "cut short"),
        (b"%PDF-1.7\nnothing\n%%EOF", "not a readable PDF"),
        (pdf(password="secret"), "needs a password"),
        (b"%PDF-1.7\n" + b"trailer<<>>\n" * 1_600_000 + b"startxref\n12\n%%EOF", "too intricate"),
        (pdf(pages=0), "has 0 pages"),
        (pdf(pages=PDF_PAGES + 1), "has 501 pages"),
        (pdf().ljust(PDF_BYTES + 1), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_description_is_explained(data, expected):
    assert expected in cause(check_description, source(data, "method.pdf"))
