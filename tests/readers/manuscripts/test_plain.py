import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.errors import TitlesmithError
from titlesmith.readers.manuscripts import parts, read_plain

TITLE = "Otters Exhale More After Long Dives"
ABSTRACT = (
    "Otters in Lake Saimaa dive for up to four minutes. We followed 13 Eurasian otters for two summers with "
    "Doppler flow meters. Exhaled carbon dioxide doubled after long dives, and the Results held in winter."
)
WRAPPED = textwrap.fill(ABSTRACT, 60)
MANUSCRIPT = f"""{TITLE}
Ada Author and Ben Writer

Abstract
{WRAPPED}
Keywords: otters, diving

1. Introduction
Nobody has measured the breath of a wild otter before now.

2. Field Work
We caught them at dawn.

2.1 Traps
The traps were baited with perch.

3. Conclusions
Long dives are costly.

Acknowledgements
We thank the otters.

References
1. Someone. A book about otters. 2020.
"""


@given(st.integers(20, 300), st.sampled_from(["\n", "\r\n", "\n\n", " \n  "]))
def test_a_bare_abstract_comes_back_whole_however_it_is_wrapped(width, line_end):
    paper = read_plain(line_end.join(textwrap.wrap(ABSTRACT, width)), "1")
    assert (paper.title, paper.abstract, paper.warnings, paper.sections) == (None, ABSTRACT, (), ())


@pytest.mark.parametrize(
    "text",
    [
        "Soil health matters to farmers everywhere. " * 150,
        "We measure the boiling point of salt water at five altitudes",
        "Why do otters dive?\nWe followed thirteen of them to find out.",
        f"Otters dive.\n\n{ABSTRACT}\n\nCode: https://example.org/otters",
        "Abstract Meaning Representation is a way to write down what a sentence says.",
        "Background: Otters dive for fish.\nMethods: We followed 13 of them.\nConclusions: Long dives are costly.",
        "我们研究了水獭在长时间潜水之后的呼吸变化。",
    ],
)
def test_text_without_a_title_is_all_abstract(text):
    paper = read_plain(text, "1")
    assert (paper.title, paper.abstract) == (None, " ".join(text.split()))


@pytest.mark.parametrize("abstract", [ABSTRACT, WRAPPED])
@pytest.mark.parametrize(
    "layout",
    [
        "{}\n\n{}",
        "{}\n{}",
        "Title: {}\nAbstract: {}",
        "Title\n{}\n\nABSTRACT\n\n{}\n\nKey words: otters",
        "{}\n=====\n\nAda Author, Ben Writer\n\nUniversity of Nowhere\n\n{}",
        "Research Article\n\n{}\n\nAbstract—{}",
        "# {}\n\n## Abstract\n\n{}",
    ],
)
def test_a_title_above_the_abstract(layout, abstract):
    paper = read_plain(layout.format(TITLE, abstract), "1")
    assert (paper.title, paper.abstract) == (TITLE, ABSTRACT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_whole_manuscript_as_windows_saves_it(read, encoding):
    paper = read("paper.TXT", MANUSCRIPT.replace("\n", "\r\n").encode(encoding))
    assert (paper.id, paper.title, paper.abstract) == ("paper.TXT", TITLE, ABSTRACT)
    assert paper.sections == (
        ("Introduction", "Nobody has measured the breath of a wild otter before now."),
        ("Field Work", "We caught them at dawn.\n\nThe traps were baited with perch."),
        ("Conclusions", "Long dives are costly."),
    )


@pytest.mark.parametrize("heading", ["Abstract\n\n", ""])
@pytest.mark.parametrize("gap", ["\n", "\n\n", ": "])
def test_a_structured_abstract_between_highlights_and_keywords(heading, gap):
    paper = read_plain(
        f"{TITLE}\n\n"
        + "Highlights\n- Otters were seen to dive for a long time.\n\n" * bool(heading or gap != ": ")
        + f"{heading}BACKGROUND{gap}Otters dive for fish in cold lakes.\n\nRESULTS{gap}They exhale more afterwards.\n\n"
        f"CONCLUSION{gap}Dives are costly.\n\nKeywords: otters; diving",
        "1",
    )
    assert paper.abstract == (
        "BACKGROUND: Otters dive for fish in cold lakes. RESULTS: They exhale more afterwards. "
        "CONCLUSION: Dives are costly."
    )


def test_text_copied_from_a_review_pdf():
    paper = read_plain("11 Abstract\n12 We followed 13 colonies of bees for\n13 two summers.", "1")
    assert paper.abstract == "We followed 13 colonies of bees for two summers."


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("eﬃcient ﬂow cyto-\nmetry", "efficient flow cytometry"),
        ("self-\nsupervised", "self-supervised"),
        ("pre-\nand post-processing", "pre- and post-processing"),
        ("pre-\ndiction", "prediction"),
        ("high-\nlighted", "highlighted"),
        ("state-of-the-\nart", "state-of-the-art"),
        ("COVID-\n19", "COVID-19"),
        ("magic-\nangle", "magic-angle"),
        ("frame-\nwork", "framework"),
        ("fac-\ntor", "factor"),
        ("otter-\nwatching or otter-watching", "otter-watching or otter-watching"),
    ],
)
def test_line_end_hyphens(lines, expected):
    assert read_plain(f"This is a study of {lines} today.", "1").abstract == f"This is a study of {expected} today."


def test_a_manuscript_without_an_abstract_keeps_its_sections():
    paper = read_plain(MANUSCRIPT.replace(f"Abstract\n{WRAPPED}\n", ""), "1")
    assert (paper.title, paper.abstract) == (TITLE, None)
    assert 'No abstract was found. Put a line that says "Abstract"' in paper.error
    assert parts(paper, "conclusion") == ["Long dives are costly."]
    with pytest.raises(TitlesmithError, match="No abstract"):
        parts(paper, "both")


@pytest.mark.parametrize("text", ["", " \n", "TO DO", "N/A", "[No abstract available]", "Abstract\n"])
def test_nothing_to_title(text):
    paper = read_plain(text, "1")
    assert (paper.title, paper.abstract) == (None, None)
    assert paper.error.startswith("The abstract")


def test_the_parts_that_the_model_reads():
    paper = read_plain(MANUSCRIPT, "1")
    assert parts(paper, "abstract") == [ABSTRACT]
    assert parts(paper, "both") == [ABSTRACT, "Long dives are costly."]
    assert parts(paper, "full") == [ABSTRACT, *(text for _, text in paper.sections)]


@pytest.mark.parametrize(
    ("text", "part", "message"),
    [
        (ABSTRACT, "full", "Give the whole manuscript"),
        (ABSTRACT, "conclusion", "no conclusion"),
        (MANUSCRIPT.replace("Conclusions", "Discussion"), "conclusion", "no conclusion.*Field Work; Discussion"),
        (MANUSCRIPT, "methods", "Choose abstract"),
    ],
)
def test_a_missing_part_is_named(text, part, message):
    with pytest.raises(TitlesmithError, match=message):
        parts(read_plain(text, "1"), part)


@given(st.lists(st.sampled_from([*MANUSCRIPT.splitlines(), "-", "1", "Title:", "Results", "é-"]) | st.text()))
def test_any_text_gives_an_abstract_or_a_reason(lines):
    paper = read_plain("\n".join(lines), "1")
    assert (paper.abstract is None) != (paper.error is None)


def test_too_much_text_is_refused(read):
    with pytest.raises(TitlesmithError, match="limit of 3 MB"):
        read("long.txt", "word " * 700_000)


@pytest.mark.parametrize(
    "title", ["Breath of otters in the cold lakes of eastern Finland", "Do Otters Exhale More After Their Dives?"]
)
def test_a_title_as_wide_as_the_wrapped_text_directly_below_it(title):
    text = "We followed 13 otters for two summers. " * 4
    paper = read_plain(f"{title}\n{textwrap.fill(text, 55)}", "1")
    assert (paper.title, paper.abstract) == (title, text.strip())
