import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith import TitlesmithError, check
from titlesmith.style import PRESETS, RULES, VENUES, Limits


def faults(title, rule, limits=None):
    return [violation.text for violation in check(title, limits=limits).violations if violation.rule == rule]


def test_the_score_is_the_share_of_rules_passed():
    assert check("Otters Hold Hands While They Sleep").linguistic_score == 1
    assert check("Otter Dives Double Exhaled CO2 and N2O").linguistic_score == pytest.approx(5 / 6)
    worst = check("Is DNA Analysis Banned in Peru?", limits=Limits(min_words=7))
    assert worst.linguistic_score == 0
    assert [violation.rule for violation in worst.violations] == list(RULES)


def test_a_rule_switched_off_leaves_the_denominator():
    assert check("A Comparison of Things", limits=Limits(skip_rules=("length",))).linguistic_score == 4 / 5
    assert check("A Comparison", limits=Limits(skip_rules=tuple(RULES))).linguistic_score == 1


@pytest.mark.parametrize(("words", "broken"), [(4, True), (5, False), (16, False), (17, True)])
def test_length(words, broken):
    assert bool(faults("otter " * words, "length")) is broken


def test_a_formula_or_a_compound_is_one_word_and_a_dash_is_none():
    assert "this has 4" in check("Well-Known Roots – of $a + b = c$").violations[0].advice


@pytest.mark.parametrize(
    ("title", "places"),
    [
        ("Mortality Rates in Sub-Saharan Africa", ["Sub-Saharan Africa"]),
        ("malaria in sub-saharan africa and kenya", ["sub-saharan africa", "kenya"]),
        ("Warming of the Baltic Sea", ["Baltic Sea"]),
        ("Snow in the Pyrenees and the Rocky Mountains", ["Pyrenees", "Rocky Mountains"]),
        ("Siberia Burns Earlier Each Year", ["Siberia"]),
        ("Fish in the Amazon", ["Amazon"]),
        ("Plankton of Zorrilla Bay and Lake Quillota", ["Zorrilla Bay", "Lake Quillota"]),
        ("Traffic in Sao Paulo and São Paulo", ["Sao Paulo", "São Paulo"]),
        ("Poverty in Turkey", ["Turkey"]),
        ("Refugees in Jordan", ["Jordan"]),
        ("China's Model of Growth", ["China"]),
        ("Smog in India Raises Disease Risk", ["India"]),
        ("Wages in the U.S. and the UK", ["UK", "U.S."]),
        ("POVERTY AND HEALTH IN NEPAL", ["NEPAL"]),
        ("Advances in Reading", []),
        ("Pain in Male and Female Mice", []),
        ("Nice Proofs for Mobile Robots", []),
        ("Turkey Meat and Guinea Pig Hearts", []),
        ("Hamilton Cycles in Jordan Algebras", []),
        ("Monte Carlo in the Fermi Sea", []),
        ("Stockholm Syndrome and the Copenhagen Interpretation", []),
        ("Sleep in New Zealand White Rabbits", []),
        ("West Nile Virus and the Iowa Gambling Task", []),
        ("Let Us Program in Java", []),
        ("Timing the CS-US Interval", []),
    ],
)
def test_geography(title, places):
    assert faults(title, "geography") == places


@pytest.mark.parametrize(
    ("title", "marks"),
    [
        ("Do Otters Dream? Yes!", ["?", "!"]),
        ("Sea-Otter Sleep - A Review", [" - "]),
        ("Otter Sleep—A Review", ["—"]),
        ("Otter Sleep – A Review", ["–"]),
        ("Otter Sleep -- A Review", ["--"]),
        ("Self-Supervised Pre- and Post-Processing", []),
        ("Bose–Einstein and Navier--Stokes, 2010–2020", []),
        ("Growth of $n! - 1$ and of x - y", []),
    ],
)
def test_punctuation(title, marks):
    assert faults(title, "punctuation") == marks


def test_the_papers_preset_bans_hyphens_but_not_a_minus():
    assert faults("State-of-the-Art Roots of $x-1$", "punctuation", PRESETS["callegari"]) == ["State-of-the-Art"]


def test_suboptimal_nouns_are_whole_words_in_any_case():
    assert faults("EFFECTS of a Meta-analysis", "suboptimal_nouns") == ["analysis", "EFFECTS"]
    assert faults("Reporting the Hall Effect in Psychoanalysis", "suboptimal_nouns") == []
    assert faults("A Case Study: Analysis", "suboptimal_nouns", Limits(suboptimal_nouns=["case study"])) == [
        "Case Study"
    ]


@pytest.mark.parametrize(
    ("title", "verbs"),
    [
        ("Sleep Is Not Strongly Impaired by Noise", ["Is Not Strongly Impaired"]),
        ("Tau was shown to bind actin", ["was shown"]),
        ("Genes Are Up-Regulated in Winter", ["Are Up-Regulated"]),
        ("Can Robots Be Trusted?", ["Be Trusted"]),
        ("How Are Memories Stored?", ["Are Memories Stored"]),
        ("Jumps Are Considered Harmful", ["Are Considered"]),
        ("Growth Is Limited by Iron", ["Is Limited"]),
        ("Every Such Group Is Bounded", []),
        ("Learned Priors for Stress-Induced Damage", []),
        ("Transformers Are Learned Optimizers", []),
        ("The Best Method Is Graph-Based", []),
        ("Speed Is All You Need", []),
        ("Memory Is Unchanged in Old Bees", []),
        ("Is Graphene a Material Made for Chips?", []),
        ("Well-Being Measured in Schools", []),
    ],
)
def test_passive(title, verbs):
    assert faults(title, "passive") == verbs


@pytest.mark.parametrize(
    ("title", "found"),
    [
        ("LLMs Read mRNA in 3D", ["LLMs", "mRNA", "3D"]),
        ("SARS-CoV-2 and COVID-19-Related Loss of IL-6", ["SARS-CoV-2", "COVID-19", "IL-6"]),
        ("CO2, CO₂ and CO$_2$ on NASA's List", ["CO2", "CO₂", "CO$_2$", "NASA"]),
        ("Cats vs. Dogs", ["vs."]),
        ("ML in CI for MD", ["ML", "CI", "MD"]),
        ("Type II Errors, Type Ia Supernovae and Henry VIII: Part XLIV", []),
        ("SU(2), f(R), $ABC$ and T_{CMB} at 13 TeV and Low pH", []),
        ("McDonald and O'Brien Watch X-ray Films on YouTube", []),
        ("DAMAGE TO DNA IN SLEEPING OTTERS", ["DNA"]),
    ],
)
def test_abbreviations(title, found):
    assert faults(title, "abbreviations") == found


def test_allowed_terms_pass():
    limits = Limits(allow=("llm", "Kenya"))
    assert [each.text for each in check("LLMs Read DNA in Kenya", limits=limits).violations] == ["DNA"]


@pytest.mark.parametrize(("title", "cause"), [("", "empty"), (" ?! ", "empty"), ("otter " * 200, "1,199 characters")])
def test_what_is_no_title_is_refused(title, cause):
    with pytest.raises(TitlesmithError, match=cause):
        check(title)


PIECES = [
    "is",
    "Used",
    "in",
    "Peru",
    "Lake",
    "of",
    "DNA",
    "U.S.",
    "$x$",
    "$",
    "\\",
    "İ",
    "ß",
    "'s",
    "II",
    "(",
    "e\u0301",
]
GAPS = [" ", "", "-", "\u2011", " - ", "—", ": ", "? ", "\n", "\u00a0"]
titles = st.lists(st.tuples(st.sampled_from(PIECES) | st.text(max_size=4), st.sampled_from(GAPS)), max_size=14).map(
    lambda pairs: "".join(word + gap for word, gap in pairs) + "x"
)


@given(titles, st.sampled_from([None, *VENUES]), st.sampled_from(list(PRESETS.values())))
def test_the_words_at_fault_stand_in_the_title_and_decide_the_score(title, venue, limits):
    result = check(title, venue, limits)
    assert all(violation.text and violation.text in title and violation.advice for violation in result.violations)
    broken = {violation.rule for violation in result.violations} - {"venue"}
    assert result.linguistic_score == pytest.approx(1 - len(broken) / 6)
