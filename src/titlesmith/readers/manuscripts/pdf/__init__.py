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
    with _PDFIUM:
        declared_title, pages, sizes = _load(path)
    _check_legible(pages)
    lines = [
        line
        for number, words in enumerate(without_line_numbers(pages))
        for line in page_lines(words, number, *sizes[number])
    ]
    title = Layout([line for line in lines if line.text]).title(declared_title)
    blocks = Layout(without_running_heads(lines, title or "")).blocks()
    return assemble(path.name, blocks, title=title, way_out="Give the LaTeX or Word source if the paper has one")


def _load(path: Path) -> tuple[str, list[list[Word]], list[tuple[float, float]]]:
    pages, sizes, characters = [], [], 0
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            if len(document) > MAX_PAGES:
                raise TitlesmithError(f"It has {len(document):,} pages, and the limit is {MAX_PAGES}. Save fewer.")
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check_size("Its text", characters, MAX_TEXT_BYTES)
                    pages.append(list(Page(text).words()))
                    sizes.append(page.get_size())
            return document.get_metadata_value("Title"), pages, sizes
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise TitlesmithError(
                "The PDF is encrypted. Save a copy without the password, or give the abstract as plain text."
            ) from error
        raise TitlesmithError("This is not a PDF, or it is damaged. Download or export it again.") from error


def _check_legible(pages: list[list[Word]]) -> None:
    text = "".join(word.text for words in pages for word in words)
    # A scan may still carry a page number or a library's stamp on every page.
    if len({word.text for words in pages for word in words if word.text.isalpha()}) < 4:
        raise TitlesmithError(
            "The PDF has no text, so it is probably scanned. "
            "Run OCR on it (for example with OCRmyPDF), or give the abstract as plain text."
        )
    if sum(map(str.isalnum, text)) < 0.4 * len(text):
        raise TitlesmithError(
            "The PDF's fonts do not say which letters they draw. Run OCR on it, or give the abstract as plain text."
        )
