import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith import TitlesmithError, check
from titlesmith.notation import to_unicode
from titlesmith.style import VENUES, find_venue


@pytest.mark.parametrize("name", ["nature-communications", "Nature Communications", "NATURE_COMMUNICATIONS"])
def test_a_name_in_any_spelling(name):
    assert find_venue(name).max_words == 15


def test_an_unknown_venue_is_refused_with_the_list():
    with pytest.raises(TitlesmithError, match=r"Cell.*nature.*arxiv"):
        find_venue("Cell")


@pytest.mark.parametrize(
    ("venue", "title", "faults"),
    [
        ("nature", "Sea-otter pups in Alaska's kelp forests sleep afloat", []),
        ("nature", "Sleep in 12 otters: an EEG study", ["12", "EEG", ":"]),
        ("nature", "Otters Sleep Afloat", ["Sleep Afloat"]),
        ("plos", "Otters avoid the Red Queen when they sleep afloat", []),
        ("plos", "Otters: a study", []),
        ("plos", "Otters: A study", []),
        ("plos", "otters sleep afloat", ["otters"]),
        ("apa", "Otters Sleep with Kelp", ["with"]),
        ("apa", "Otters Sleep With Kelp and k-Means", []),
        ("acl", "Parsing in $O(n)$ With \\emph{Trees}", ["$O(n)$", "\\emph{Trees}"]),
        ("acl", "Parsing for $5 or $10", []),
        ("ieee", "Bounds on $x$ and α-Stable Noise", ["$x$", "α"]),
        ("arxiv", "Erdős Graphs", ["Erdős"]),
        ("arxiv", "RANDOM GRAPHS", ["RANDOM GRAPHS"]),
    ],
)
def test_what_a_venue_objects_to(venue, title, faults):
    assert [violation.text for violation in VENUES[venue].violations(title)] == faults


@pytest.mark.parametrize(
    ("venue", "longest"),
    [
        ("nature", "O" + "o" * 74),
        ("science", "o" * 96),
        ("plos", "O" + "o" * 249),
        ("nature-communications", "o " * 15),
    ],
)
def test_limits_are_inclusive(venue, longest):
    assert not VENUES[venue].violations(longest)
    assert "allows" in VENUES[venue].violations(longest + "o")[0].advice


def test_a_venue_leaves_the_score_alone():
    result = check("Otters Hold Hands While They Sleep", venue="Nature")
    assert result.linguistic_score == 1
    assert [violation.rule for violation in result.violations] == ["venue"]


def test_arxiv_gets_tex_that_reads_the_same():
    title = "Erdős–Rényi Graphs of β Decay in CO₂"
    assert to_unicode(VENUES["arxiv"].spell(title)) == title
    assert VENUES["science"].spell(title) == title


@given(st.text(max_size=40))
def test_arxiv_gets_only_ascii(title):
    assert VENUES["arxiv"].spell(title).isascii()
