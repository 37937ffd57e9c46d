import pytest

from titlesmith.generation.tidying import tidy


@pytest.mark.parametrize(
    ("draft", "title"),
    [
        ("a alternating scheme for an sparse problem .", "an alternating scheme for a sparse problem"),
        ("Chorus : A efficient detector", "Chorus: An efficient detector"),
    ],
)
def test_an_article_agrees_with_the_next_word(draft, title):
    assert tidy(draft, "long") == title


@pytest.mark.parametrize(
    "title",
    [
        "a unified view of an hourly signal",
        "a one-step method for a Euclidean space",
        "an mRNA vaccine in an x-ray study of an nth order",
        "chlorophyll a absorption as a function of a and b",
    ],
)
def test_an_article_that_spelling_cannot_decide_is_left(title):
    assert tidy(title, "long") == title


@pytest.mark.parametrize(
    ("draft", "title"),
    [
        ("Chorus: birds: learning species from noise", "Chorus: learning species from noise"),
        ("Chorus: learning species from noise: a survey", "Chorus: learning species from noise"),
        ("Kepler-9: planets in 2:1 resonance", "Kepler-9: planets in 2:1 resonance"),
    ],
)
def test_a_title_keeps_one_subtitle_the_longest(draft, title):
    assert tidy(draft, "name") == title
