import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.readers.abstract import make_paper, refusal
from titlesmith.readers.text import decode

OTTERS = "Otters dive deeper in winter than in summer."


@pytest.mark.parametrize(
    "wrapped",
    [
        "Abstract: {}",
        "Abstract\n\n{}",
        "ABSTRACT {}",
        "Abstract—{}",
        "Summary. {}",
        "{} © 2024 The Author(s).",
        "{} © The Author(s) 2024.",
        "{}© 2020 Elsevier B.V. All rights reserved.",
        "{} (C) 2004 Elsevier Ltd. All rights reserved.",
        "{}\nCopyright © 2019 Elsevier Masson SAS. All rights reserved.",
        "{} Copyright 2011 by the authors.",
        "{} Published by Elsevier Inc.",
        "{} (PsycInfo Database Record (c) 2020 APA, all rights reserved)",
        "{} This article is protected by copyright. All rights reserved.",
        "© 2019 Elsevier B.V.{}",
        "© 2018, The Author(s). {}",
        "© 2017 Elsevier Ltd. All rights reserved. {}",
        "{} Keywords: otters, diving",
        "{}\n\nKey words\notters; diving",
        "{} Index Terms—otters, diving.",
        "{}\nKeywords: otters, diving\nJEL classification: Q57\n© 2020 The Authors. This is an open access article.",
        "Keywords: otters, diving\nAbstract: {}",
        " \x1b[32m{}\x1b[0m\u200b\r\n",
    ],
)
def test_what_surrounds_an_abstract_is_left_out(wrapped):
    assert make_paper("1", None, wrapped.format(OTTERS)).abstract == OTTERS


@pytest.mark.parametrize(
    "text",
    [
        "Abstract algebra is taught too early.",
        "Abstract Meaning Representation parsers ignore tense.",
        "Abstract-level screening misses many trials.",
        "Summary statistics hide rare variants.",
        "Copyright law shapes what models may learn. Copyright holders disagree.",
        "Search is hard. Keywords are a poor guide to meaning.",
        "We searched MEDLINE. Keywords: otter, mink. We found 12 trials.",
        "Pain was scored with the PedsQL © Inventory in 40 children.",
        "Data went into Excel © 2016 and were checked twice.",
        "We compare (a) seals, (b) mink and (c) 2000 otters.",
        "No abstract interpretation of this language is sound.",
        "To do well in exams, students must sleep.",
        "我们研究了水獭在冬季的潜水行为。",
        "Выдры зимой ныряют глубже.",
    ],
)
def test_ordinary_sentences_are_kept(text):
    assert make_paper("1", None, text).abstract == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(text, "empty") for text in (None, "", " \n")],
        *[
            (text, "placeholder")
            for text in (
                "TO DO",
                "N/A",
                "[No abstract available]",
                "No abstract is available for this article.",
                "Insert your abstract here, please.",
                "TODO: say something about the otters",
                "Lorem ipsum dolor sit amet, consectetur adipiscing elit. " * 9,
            )
        ],
        *[(text, "too short") for text in ("Otters dive.", "12 34 56 78 90", "bla bla bla bla bla", "...")],
    ],
)
def test_refusals_name_their_cause(text, cause):
    paper = make_paper("1", " A  title ", text)
    assert cause in refusal(text)
    assert (paper.title, paper.abstract, paper.error) == ("A title", None, refusal(text))


@given(st.lists(st.sampled_from(["Abstract", "©", "2020", "Keywords:", ". ", "\n", " ", OTTERS]) | st.text()))
def test_a_paper_has_one_tidy_line_or_an_error(parts):
    paper = make_paper("1", None, "".join(parts))
    assert (paper.abstract is None) == (paper.error is not None)
    assert paper.error or paper.abstract == " ".join(paper.abstract.split())


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_text_is_decoded_exactly(text, encoding):
    assert decode(text.encode(encoding)) == text
