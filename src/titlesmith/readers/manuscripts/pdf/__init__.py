"""PDF, through PDFium: words, then lines, then paragraphs."""

from contextlib import closing
from pathlib import Path
from threading import Lock

import pypdfium2

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers.manuscripts.limits import MAX_PAGES, MAX_TEXT_BYTES, check_size
from titlesmith.readers.manuscripts.outline import assemble
from titlesmith.readers.manuscripts.pdf.layout import Layout
from titlesmith.readers.manuscripts.pdf.lines import page_lines, without_line_numbers, without_running_heads
from titlesmith.readers.manuscripts.pdf.words import Page, Word

_PDFIUM = Lock()  # PDFium is not thread-safe, even across documents.
_LOCKED = {pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY}


def read(path: Path) -> Paper:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(path)) as document:
            _check_length(document)
            pages = [_words(page) for page in document]
            _check_legible(pages, is_picture=_is_picture(document[0]))
            sizes = [document.get_page_size(number) for number in range(len(document))]
            declared_title = document.get_metadata_value("Title")
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise TitlesmithError(
                "The PDF is encrypted. Save a copy without the password, or give the abstract as plain text."
            ) from error
        raise TitlesmithError("This is not a PDF, or it is damaged. Download or export it again.") from error
    lines = [
        line
        for number, words in enumerate(without_line_numbers(pages))
        for line in page_lines(words, number, *sizes[number])
    ]
    title = Layout([line for line in lines if line.text]).title(declared_title)
    blocks = Layout(without_running_heads(lines, title or "")).blocks()
    return assemble(path.name, blocks, title=title, way_out="Give the LaTeX or Word source if the paper has one")


def _check_length(document: pypdfium2.PdfDocument) -> None:
    if len(document) > MAX_PAGES:
        raise TitlesmithError(
            f"The PDF has {len(document):,} pages, and the limit is {MAX_PAGES}. Save the paper's own pages as a PDF."
        )
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
        check_size("The PDF's text", characters, MAX_TEXT_BYTES)


def _words(page: pypdfium2.PdfPage) -> list[Word]:
    with closing(page), closing(page.get_textpage()) as text:
        return list(Page(text).words())


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    with closing(page):
        bounds = [image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
        return bool(area > page.get_width() * page.get_height() / 2)


def _check_legible(pages: list[list[Word]], *, is_picture: bool) -> None:
    text = "".join(word.text for words in pages for word in words)
    # A scan may still carry a page number or a library's stamp on every page.
    if len({word.text for words in pages for word in words if word.text.isalpha()}) < (50 if is_picture else 4):
        raise TitlesmithError(
            "The PDF has no text, so it is probably scanned. "
            "Run OCR on it (for example with OCRmyPDF), or give the abstract as plain text."
        )
    if sum(map(str.isalnum, text)) < 0.4 * len(text):
        raise TitlesmithError(
            "The PDF's fonts do not say which letters they draw. Run OCR on it, or give the abstract as plain text."
        )
