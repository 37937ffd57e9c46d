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
