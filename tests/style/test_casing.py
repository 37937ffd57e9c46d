import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith import TitlesmithError
from titlesmith.style import VENUES, recase

PAIRS = [
    (
        "mRNA Decay at Low pH in Escherichia coli: A Role for Vitamin A and p53",
        "mRNA decay at low pH in Escherichia coli: A role for vitamin A and p53",
    ),
    ("van der Waals Forces at 5 eV and 10 km", "van der Waals forces at 5 eV and 10 km"),
    ("de Sitter Vacua at z∼3 in f(R) Gravity", "de Sitter vacua at z∼3 in f(R) gravity"),
    ("p-adic Maps of k-space and $\\alpha x$", "p-adic maps of k-space and $\\alpha x$"),
    ("β-catenin in E. coli and Lutra lutra In Vivo", "β-catenin in E. coli and Lutra lutra in vivo"),
    ("Salt Tolerance of Zorbia fluvialis", "Salt tolerance of Zorbia fluvialis"),
    ("A Follow-Up of State-of-the-Art Care in South Africa", "A follow-up of state-of-the-art care in South Africa"),
    ("Is Vitamin D a Cure? A Trial vs. Placebo", "Is vitamin D a cure? A trial vs. placebo"),
    ("The Hall Effect and Lie Algebras in the Milky Way", "The Hall effect and Lie algebras in the Milky Way"),
    ("Dexmedetomidine Slows Alzheimer's Disease", "Dexmedetomidine slows Alzheimer's disease"),
    ("miR-21 Controls daf-16 in O(n log n) Steps", "miR-21 controls daf-16 in O(n log n) steps"),
    ("Fe and Na in CO₂ Ice, and What It Is For", "Fe and Na in CO₂ ice, and what it is for"),
]


@pytest.mark.parametrize(("title", "sentence"), PAIRS)
def test_either_case_leads_to_both(title, sentence):
    for typed in title, sentence:
        assert recase(typed, "title") == title
        assert recase(typed, "sentence") == sentence


@pytest.mark.parametrize("typed", [str.lower, str.upper])
def test_spellings_come_back_without_a_source(typed):
    title = "mRNA Decay at Low pH in Escherichia coli: A Bayesian View of Vitamin A and DNA"
    assert recase(typed(title), "title") == title


@pytest.mark.parametrize(
    ("title", "source", "sentence"),
    [
        ("tuning Large Language models", "We tune Large Language Models (LLMs).", "Tuning large language models"),
        ("on Bayesian model Averaging", "We use Bayesian Model Averaging on a model.", "On Bayesian model averaging"),
        ("sorting with moth", "We present Moth, a sorter.", "Sorting with Moth"),
        ("Stars Of The Deep Otter Survey", "From the Deep Otter Survey (DOS).", "Stars of the Deep Otter Survey"),
        ("Sound In A Concert Hall", "We measure a concert hall.", "Sound in a concert hall"),
        ("new results on otters", "RESULTS: Otters sleep. Otters dive.", "New results on otters"),
        ("Lacz And P53 In Yeast", "We fuse lacZ to p53.", "lacZ and p53 in yeast"),
        ("cretaceous Saurosuchus Galilei", "We scan Saurosuchus galilei.", "Cretaceous Saurosuchus galilei"),
        ("K-means Is Slow", "We time k-means.", "k-means is slow"),
        ("zorbsim: a simulator", "We present zorbsim.", "zorbsim: A simulator"),
    ],
)
def test_the_source_shows_what_is_a_name(title, source, sentence):
    assert recase(title, "sentence", source) == sentence


@pytest.mark.parametrize(
    ("venue", "title"),
    [(None, "Maps with and via Graphs"), ("apa", "Maps With and via Graphs"), ("ieee", "Maps With and Via Graphs")],
)
def test_a_venue_has_its_own_minor_words(venue, title):
    assert recase("maps with and via graphs", "title", venue=VENUES.get(venue)) == title


def test_an_unknown_case_is_refused():
    with pytest.raises(TitlesmithError, match="title or sentence"):
        recase("otters", "upper")


WORDS = sorted({word for pair in PAIRS for title in pair for word in title.split()} | {"İ", "ß", "ﬁn", "ǆ", "$", "THE"})
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=12).map(" ".join)


@given(texts, st.sampled_from(["title", "sentence"]), texts)
def test_nothing_changes_but_letter_case(title, case, source):
    assert [letter.lower() for letter in recase(title, case, source)] == [letter.lower() for letter in title]


@given(st.text("abXY_^{}+ ", min_size=1, max_size=12), st.sampled_from(["title", "sentence"]))
def test_tex_is_never_touched(formula, case):
    assert recase(f"${formula}$ and ${formula}$", case) == f"${formula}$ and ${formula}$"
