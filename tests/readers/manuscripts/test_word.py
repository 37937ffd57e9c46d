import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from titlesmith.errors import TitlesmithError

TITLE = "A Trial of a Heart Drug"
TEXT = "We gave the drug to 412 adults for a year."


def word(*paragraphs):
    """Each paragraph is text, raw XML, or text and a style; "bold" stands for formatting by hand."""
    document = docx.Document()
    document.styles.add_style("Abstract", 1)
    for paragraph in paragraphs:
        text, style = (paragraph, None) if isinstance(paragraph, str) else paragraph
        if text.startswith("<w:"):
            document.element.body[-1].addprevious(parse_xml(text.replace(">", f" {nsdecls('w')}>", 1)))
        elif style == "bold":
            document.add_paragraph().add_run(text).bold = True
        else:
            document.add_paragraph(text, style)
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_tracked_changes_are_accepted(read):
    changed = (
        f"<w:p>{run('The drug ')}<w:del><w:r><w:delText>reduced</w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('never')}</w:moveFrom><w:ins>{run('did not reduce')}</w:ins>"
        f"{run('hidden', '<w:vanish/>')}{run(' mortality.')}</w:p>"
    )
    assert read("a.docx", word("Abstract", changed)).abstract == "The drug did not reduce mortality."


def test_scripts_symbols_and_citation_marks(read):
    raised, lowered = (f'<w:vertAlign w:val="{kind}script"/>' for kind in ("super", "sub"))
    beta = '<w:r><w:sym w:font="Symbol" w:char="F062"/></w:r>'
    text = f"{run('TGF-')}{beta}{run(' and CO')}{run('2', lowered)}{run(' rose 10')}{run('3', raised)}{run(' times.')}"
    paper = read("a.docx", word("Abstract", f"<w:p>{text}{run('4,5', raised)}</w:p>"))
    assert paper.abstract == "TGF-β and CO₂ rose 10³ times."


@pytest.mark.parametrize(
    "front",
    [
        [(TITLE, "Title"), "Ada Author", ("Abstract", "Heading 1"), TEXT],
        [(TITLE, "Heading 1"), "Ada Author", (TEXT, "Abstract"), "Ada Author, Some Street"],
        [(TITLE, "bold"), "Ada Author", ("ABSTRACT (10 words)", "bold"), "", TEXT, "Keywords: heart"],
        ["Original Article", TITLE, "Ada Author", f"Abstract: {TEXT}", "Word count: 3000"],
        [f"Title: {TITLE}", f"Summary\n{TEXT}"],
        [TITLE, f"<w:sdt><w:sdtContent><w:p>{run('Abstract')}</w:p><w:p>{run(TEXT)}</w:p></w:sdtContent></w:sdt>"],
        [TITLE, f"<w:tbl><w:tr><w:tc><w:p>{run('Abstract')}</w:p><w:p>{run(TEXT)}</w:p></w:tc></w:tr></w:tbl>"],
    ],
)
@pytest.mark.parametrize("style", ["Heading 1", "bold"])
def test_front_matter_as_people_type_it(read, front, style):
    body = [("Introduction", style), "Hearts fail.", ("Table 1: Doses", "Caption"), ("Conclusion", style), "No use."]
    paper = read("a.docx", word(*front, *body, ("References", style), "A book."))
    assert (paper.title, paper.abstract) == (TITLE, TEXT)
    assert paper.sections == (("Introduction", "Hearts fail."), ("Conclusion", "No use."))


@pytest.mark.parametrize("style", ["Heading 1", "Heading 2", "bold", None])
def test_a_structured_abstract_between_highlights_and_keywords(read, style):
    paper = read(
        "a.docx",
        word(
            *[
                (TITLE, "Title"),
                ("Highlights", "Heading 1"),
                "The drug was tried in many adults.",
                ("Abstract", "Heading 1"),
            ],
            *[("BACKGROUND", style), "Hearts fail.", ("RESULTS", style), TEXT, ("CONCLUSION", style), "No use."],
            *["Keywords: heart; trial", ("Background", "Heading 1"), "Hearts often fail."],
        ),
    )
    assert paper.abstract == f"BACKGROUND: Hearts fail. RESULTS: {TEXT} CONCLUSION: No use."
    assert paper.sections == (("Background", "Hearts often fail."),)


def test_the_body_does_not_stand_in_for_an_unwritten_abstract(read):
    headings = [(name, "Heading 1") for name in ("Abstract", "Introduction", "Conclusion")]
    paper = read("a.docx", word((TITLE, "Title"), *headings[:2], TEXT, headings[2], "No use."))
    assert (paper.abstract, paper.error, len(paper.sections)) == (None, "The abstract is empty.", 2)


def test_a_document_that_is_only_an_abstract(read):
    paper = read("a.docx", word(TEXT))
    assert (paper.title, paper.abstract, paper.warnings) == (None, TEXT, ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted, or in the old .doc"),
        (b"{\\rtf1 ", "Rich Text"),
        (b"PK", "damaged"),
    ],
    ids=["encrypted", "rtf", "cut short"],
)
def test_a_file_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(TitlesmithError, match=message):
        read("a.docx", content)
