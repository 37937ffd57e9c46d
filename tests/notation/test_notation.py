import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.notation import Spellings, simplify_maths, to_plain, to_tex, to_unicode


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"CO$_2$ and Erd\H{o}s--R\'enyi", "CO₂ and Erdős–Rényi"),
        (r"$\Lambda$CDM at $z \sim 3$", "ΛCDM at z∼3"),
        (r"$L^p$ bounds in \(\mathbb{R}^3\)", "Lᵖ bounds in ℝ³"),
        (r"$T_{\rm eff}$ of a $10\,\Msun$ star", "T_eff of a 10 Msun star"),
        (r"an \emph{exact} 5\% \ourmethod{} test", "an exact 5% ourmethod test"),
        ("95% of R&D costs $5 million and $10 million", "95% of R&D costs $5 million and $10 million"),
        ("at z~2, ~10 stars (Fig.~3)", "at z∼2, ∼10 stars (Fig. 3)"),
        ("TGF\u2011β in an e\ufb03cient\nassay", "TGF-β in an efficient assay"),
    ],
)
def test_tex_becomes_unicode(typed, shown):
    assert to_unicode(typed) == shown


@pytest.mark.parametrize(
    ("title", "source", "tex"),
    [
        ("Lᵖ Bounds for k-Means", "We give $L^{p}$ bounds for $k$-means.", "$L^{p}$ Bounds for $k$-Means"),
        ("TGF-β in CO₂", "", r"TGF-$\beta$ in CO$_{2}$"),
        ("A Value of a_μ", "Let $a$ be real.", r"A Value of a$_{\mu}$"),
        ("Erdős and snake_case", "", "Erdős and snake_case"),
    ],
)
def test_maths_goes_back_to_tex(title, source, tex):
    assert to_tex(title, source) == tex


def test_only_formulas_that_lose_nothing_are_simplified():
    assert simplify_maths(r"$\gamma$-rays, $k$ and $\frac{\alpha}{2}$") == r"γ-rays, $k$ and $\frac{\alpha}{2}$"


def test_a_word_that_the_text_spells_out_is_left_so():
    spellings = Spellings("The alpha-helix binds α and TNF-α in Erdős graphs with p < 1/n.")
    title = "alpha-helix and TNF-alpha in Erdos graphs for p lt 1/n"
    assert spellings.restore(title) == "alpha-helix and TNF-α in Erdős graphs for p < 1/n"


def test_a_name_keeps_its_greek_letter_unless_the_text_also_has_it_alone():
    spellings = Spellings("TGF-β and TNF-α, but also TNF, act on cells.")
    assert spellings.restore("TGF, TGF beta, TGF-beta and TNF") == "TGF-β, TGF-β, TGF-β and TNF"


@given(st.text() | st.text("$\\{}_^~ abfrc1é%&", max_size=40))
def test_any_text_becomes_ascii_that_t5_can_spell(text):
    plain = to_plain(to_unicode(text))
    assert plain.isascii()
    assert not set(plain) & set("\\{}^~<`\n")


@given(st.text("αβΛπőüçxyzAB₂³-", min_size=1, max_size=8).map(lambda middle: f"q{middle}q"))
def test_a_word_copied_from_the_text_gets_its_spelling_back(word):
    assert Spellings(f"We study {word}, at length.").restore(f"on {to_plain(word)} today") == f"on {word} today"
