import io
import textwrap
from pathlib import Path

import pytest
import reportlab
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from titlesmith.errors import TitlesmithError

# The standard PDF fonts have no ligatures.
pdfmetrics.registerFont(ttfonts.TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
TITLE = "Bees Keep Their Hives Warm in Wet Summers"
ABSTRACT = (
    "We followed 13 colonies of bees for two summers and logged the warmth of every hive. Colonies in wet years "
    "spent twice as much honey on heating, and those in shade spent more again."
)
OPENING = "Bees heat their brood by shivering, which costs honey that they would otherwise store. " * 4


def column(texts, x=72, y=680, size=10, font="Helvetica", step=12):
    return [(x, y - step * row, text, size, font) for row, text in enumerate(texts)]


def heading(text, y, x=72, size=12):
    return column([text], x, y, size, "Helvetica-Bold")


def pdf(*pages, **options):
    data = io.BytesIO()
    canvas = Canvas(data, (612, 792), **options)
    for page in pages:
        for x, y, text, size, font in page:
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


HEAD = heading(TITLE, 740, size=17) + column(["Ada Author and Ben Writer"], y=720)


def test_line_numbers_in_the_text(read):
    paper = read("a.pdf", pdf(column(["11 Abstract", "12 We followed 13 colonies of bees for", "13 two summers."])))
    assert (paper.title, paper.abstract) == (None, "We followed 13 colonies of bees for two summers.")


@pytest.mark.parametrize(("x", "every"), [(30, 1), (560, 1), (30, 5)])
def test_line_numbers_in_a_margin_of_a_double_spaced_manuscript(read, x, every):
    lines = [TITLE, "Ada Author", "Abstract", *textwrap.wrap(ABSTRACT, 28), "Introduction", *textwrap.wrap(OPENING, 60)]
    numbers = [str(row) if row % every == 0 else "" for row in range(1, len(lines) + 1)]
    paper = read("a.pdf", pdf(column(lines, step=24) + column(numbers, x, step=24)))
    assert (paper.title, paper.abstract) == (TITLE, ABSTRACT)
    assert paper.sections == (("Introduction", OPENING.strip()),)


def test_ligatures_and_line_end_hyphens(read):
    lines = [
        "Abstract",
        "An efﬁcient classiﬁer for ﬂow cyto-",
        "metry uses self-",
        "supervised pre- and post-processing.",
    ]
    assert read("a.pdf", pdf(column(lines, font="Vera"))).abstract == (
        "An efficient classifier for flow cytometry uses self-supervised pre- and post-processing."
    )


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns(read, row_by_row):
    left = heading("Abstract", 692) + column(textwrap.wrap(ABSTRACT, 45))
    right = heading("1 Introduction", 692, x=320) + column(textwrap.wrap(OPENING, 45), x=320)
    body = sorted(left + right, key=lambda line: -line[1]) if row_by_row else left + right
    paper = read("a.pdf", pdf(HEAD + body))
    assert (paper.title, paper.abstract, paper.sections) == (TITLE, ABSTRACT, (("Introduction", OPENING.strip()),))


def test_running_heads_footnotes_and_page_numbers_are_left_out(read):
    lines = textwrap.wrap(ABSTRACT, 70)
    first = HEAD + heading("Abstract", 130) + column(lines[:2], y=112) + column(["Funded by a grant."], y=70, size=8)
    second = column([f"{TITLE} 2"], y=760) + column(lines[2:], y=720) + heading("1 Hives", 680)
    second += (
        column(textwrap.wrap(OPENING, 70), y=660)
        + column(["x = 2y + 1 (1)"], 200, 580)
        + heading("2 Conclusion", 560)
        + column(["Bees work."], y=540)
    )
    second += heading("References", 500) + column(["A book about bees."], y=480)
    paper = read("a.pdf", pdf(first + column(["1"], 300, 40), second))
    assert paper.abstract == ABSTRACT
    assert paper.sections == (("Hives", OPENING.strip()), ("Conclusion", "Bees work."))


def test_raised_and_lowered_characters(read):
    text, x, page = (
        [("Hives hold 10", 0), ("4", 4), (" bees that exhale CO", 0), ("2", -2), (" all day.", 0), ("1", 4)],
        72,
        [],
    )
    for words, rise in text:
        size = 7 if rise else 10
        page += column([words], x, 680 + rise, size)
        x += pdfmetrics.stringWidth(words, "Helvetica", size)
    assert (
        read("a.pdf", pdf(heading("Abstract", 700) + page)).abstract == "Hives hold 10⁴ bees that exhale CO₂ all day."
    )


def test_an_abstract_without_a_heading_is_told_by_its_type(read):
    page = HEAD + column(textwrap.wrap(ABSTRACT, 80), size=9) + column(textwrap.wrap(OPENING, 45), y=620)
    paper = read("a.pdf", pdf(page))
    assert (paper.abstract, paper.sections) == (ABSTRACT, (("", OPENING.strip()),))
    assert "Check that it is" in paper.warnings[0]


def test_no_abstract(read):
    paper = read("a.pdf", pdf(HEAD + heading("1 Introduction", 700) + column(textwrap.wrap(OPENING, 80))))
    assert (paper.title, paper.abstract) == (TITLE, None)
    assert paper.error.startswith("No abstract was found")


def test_a_scan_with_a_librarys_stamp(read):
    data = io.BytesIO()
    canvas = Canvas(data, (612, 792))
    canvas.drawImage(ImageReader(Image.new("L", (60, 80))), 0, 0, 612, 792)
    canvas.drawString(72, 20, "This content was downloaded from the library of a university.")
    canvas.save()
    with pytest.raises(TitlesmithError, match=r"scanned.*OCR"):
        read("scan.pdf", data.getvalue())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pdf(HEAD, encrypt="password"), "encrypted. Save a copy without the password"),
        (lambda: pdf([]), "no text"),
        (lambda: pdf(HEAD)[:300], "damaged"),
        (lambda: b"", "damaged"),
        (lambda: pdf(*[[]] * 501), "501 pages, and the limit is 500"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_why(read, make, message):
    with pytest.raises(TitlesmithError, match=message):
        read("a.pdf", make())


@pytest.mark.parametrize("size", [8.5, 12])
def test_a_structured_abstract_in_type_of_its_own(read, size):
    page = HEAD + heading("Abstract", 700)
    for y, label in ((680, "Background"), (600, "Results")):
        page += heading(label, y, size=size) + column(textwrap.wrap(ABSTRACT, 70), y=y - 14, size=size, step=14)
    paper = read("a.pdf", pdf(page + heading("Introduction", 500) + column(textwrap.wrap(OPENING * 3, 80), y=480)))
    assert paper.abstract == f"Background: {ABSTRACT} Results: {ABSTRACT}"
    assert paper.sections == (("Introduction", (OPENING * 3).strip()),)


def test_a_letter_whose_only_headings_run_into_the_text(read):
    page = HEAD + column(textwrap.wrap(ABSTRACT, 80), size=9)
    page += column(textwrap.wrap("Introduction.—" + OPENING * 8, 90), y=620)
    paper = read("a.pdf", pdf(page + column(["Summary.—Bees work hard in the rain."], y=150)))
    assert paper.abstract == ABSTRACT
    assert paper.sections == (("Introduction", (OPENING * 8).strip()), ("Summary", "Bees work hard in the rain."))
