import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.generation.faithfulness import Faithfulness

ZINC = "In 412 adults, daily zinc did not shorten colds, and it had no effect on fever or days off work."
STARS = "We use JWST and two LLMs to date 3.5 million stars in Andromeda by electron-electron scattering."


def fault(source, title):
    return Faithfulness(source).fault(title)


@pytest.mark.parametrize(
    ("source", "title", "reason"),
    [
        (STARS, "dating 35 million stars", "'35'"),
        (STARS, "dating 3 million stars", "'3'"),
        (STARS, "dating stars with five LLMs", "'five'"),
        (STARS, "dating stars with HST", "'HST'"),
        (STARS, "dating stars in France", "'France'"),
        (STARS, "Chronos: dating stars", "'Chronos'"),
        (STARS, "dating stars in andromedonia", "'andromedonia'"),
        (STARS, "a new era for the king of stars", "about something else"),
        (STARS, "dating dating stars", "doubles"),
        (STARS, "dating stars and stars", "doubles"),
        (STARS, "electron scattering for electron scattering", "doubles"),
        (STARS, "JWST cannot date stars", "reverses"),
        (ZINC, "daily zinc shortens colds", "reverses"),
        (ZINC, "not daily zinc shortens colds", "reverses"),
        (ZINC, "daily zinc reduces fever in adults", "reverses"),
        (ZINC, "daily zinc shortened colds and had no effect on fever", "reverses"),
        (ZINC, "daily zinc has an effect on fever", "reverses"),
        (ZINC, "zinc is effective against colds", "reverses"),
    ],
)
def test_unfaithful_titles(source, title, reason):
    assert reason in fault(source, title)


@pytest.mark.parametrize(
    ("source", "title"),
    [
        (STARS, "a new LLM approach to dating 3.5 million stars in Andromeda"),
        (STARS, "Dating Stars With Electron-Electron Scattering and Two LLMs"),
        (STARS, "JWST: step by step to stars"),
        (ZINC, "daily zinc does not shorten colds in 412 adults"),
        (ZINC, "does daily zinc shorten colds?"),
        (ZINC, "the effect of daily zinc on colds and fever"),
        ("The drug reduced pain but did not improve sleep.", "the drug reduces pain"),
    ],
)
def test_faithful_titles(source, title):
    assert fault(source, title) is None


@given(number=st.integers(0, 10**6).filter(lambda number: number != 412))
def test_no_other_number_gets_through(number):
    assert fault(ZINC, f"zinc and colds in {number} adults") == f"'{number}' is not in the source"
