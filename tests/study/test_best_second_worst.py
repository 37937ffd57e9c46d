import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.study.agreement import band
from titlesmith.study.protocols import Judgements, Protocol, Ranking
from titlesmith.study.report import summarise

# The worked example of Wikipedia's "Fleiss' kappa": 10 subjects, 14 raters and 5 categories give 0.210.
WIKIPEDIA = [
    [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
    [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
]  # fmt: skip

SMALL = """item,rater,best,second,worst,original,oracle,ranker,combined
a,ann,1,2,5,6,3,2,1
a,bob,1,3,5,6,3,2,1
a,cat,1,2,4,6,3,2,1
b,ann,6,4,1,6,4,1,2
b,bob,2,6,3,6,4,1,2
b,cat,6,5,1,6,4,1,2
c,ann,1,2,6,6,5,1,3
c,bob,3,4,6,6,5,1,3
c,cat,5,3,6,6,5,1,3
"""


def test_kappa_of_a_published_example(report):
    rows = [
        f"{item},{rater},{number},{(number + 1) % 5},5"
        for item, counts in enumerate(WIKIPEDIA)
        for rater, number in enumerate(number for number, count in enumerate(counts) for _ in range(count))
    ]
    found = report("item,rater,best,second,worst\n" + "\n".join(rows))
    assert found["fleiss_kappa"] == {
        "best": pytest.approx(0.210, abs=5e-4),
        "second": pytest.approx(0.210, abs=5e-4),
        "worst": None,
    }
    assert found["kappa_band"] == {"best": "poor", "second": "poor", "worst": None}
    assert found["generated_beat_original"] is None
    assert "'worst' is undefined" in found["left_out"][0]
    assert "`original` column" in found["left_out"][1]


def test_kappa_and_agreement_by_hand(report):
    found = report(SMALL)
    # Best: pairs agree in (3 + 1 + 0) of 9, and chance is (4² + 2² + 1 + 1 + 1) / 81.
    # Second: (1 + 0 + 0) of 9, and (3² + 2² + 2² + 1 + 1) / 81.
    # Worst: (1 + 1 + 3) of 9, and (2² + 2² + 3² + 1 + 1) / 81.
    assert found["fleiss_kappa"] == pytest.approx({"best": 13 / 58, "second": -10 / 62, "worst": 26 / 62})
    assert found["kappa_band"]["worst"] == "fair to good"
    assert found["agreed"] == {"best": 2, "second": 1, "worst": 3}
    assert found["left_out"] == []


def test_strong_candidates_and_selections_by_hand(report):
    found = report(SMALL)
    # a: two raters' top two. b: each stood beside the original. c: one rater's best and another's second.
    assert found["strong_candidates"] == {"a": [1, 2], "b": [2, 4, 5], "c": [3]}
    selections = found["correct_selections"]
    assert {method: cell["count"] for method, cell in selections.items()} == {"oracle": 1, "ranker": 1, "combined": 3}
    assert selections["combined"]["interval"] == pytest.approx([3 / (3 + 1.96**2), 1], abs=1e-4)
    assert found["generated_beat_original"] == {"count": 7, "of": 9}
    assert found["original_placed"] == {"best": 2, "second": 1, "unplaced": 3, "worst": 3}
    assert found["against_original"]["oracle"] == {"above": 4, "level": 2, "below": 3}


@pytest.mark.parametrize(
    ("kappa", "name"),
    [(-0.1, "poor"), (0.4, "poor"), (0.5805, "fair to good"), (0.75, "fair to good"), (0.76, "excellent")],
)
def test_bands_are_the_papers(kappa, name):
    assert band(kappa) == name


def test_a_rater_who_left_early_is_left_out_of_kappa_only(report):
    found = report(SMALL + "c,dan,1,2,6,6,5,1,3\n")
    assert found["fleiss_kappa"] == report(SMALL)["fleiss_kappa"]
    assert found["agreed"]["best"] == 3
    assert found["unfinished_raters"] == {"dan": 1}
    assert "1 by dan" in found["left_out"][0]


def test_a_rater_who_missed_one_item_costs_only_that_item(report):
    complete = SMALL + "d,ann,1,2,3,6,5,1,3\nd,bob,2,1,3,6,5,1,3\nd,cat,1,2,4,6,5,1,3\n"
    found = report(complete + "e,ann,1,2,3,6,5,1,3\ne,bob,1,2,3,6,5,1,3\n")
    assert found["fleiss_kappa"] == report(complete)["fleiss_kappa"]
    assert (found["kappa_items"], found["kappa_raters_per_item"], found["agreed_of"]) == (4, 3, 5)
    assert found["left_out"][0].endswith("fewer: e.")


def test_one_rater_has_no_kappa_and_still_gets_a_page(run, report, tmp_path):
    found = report("item,rater,best,second,worst,original\n1,<b>ann,1,2,3,6\n2,<b>ann,,,,6\n")
    assert set(found["fleiss_kappa"].values()) == {None}
    assert "needs two raters" in run("report", "table.csv", "-o", "report.html").out
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;ann" in page and "<b>" not in page


@given(
    st.dictionaries(st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz")), st.permutations(range(6)), min_size=1),
    st.randoms(),
)
def test_figures_do_not_depend_on_the_order_of_rows(answers, random):
    rankings = [Ranking(item, rater, *order[:3]) for (item, rater), order in answers.items()]
    roles = {item: {"original": 0, "ranker": 1} for item in "abcd"}
    first, second = (
        summarise(Judgements(Protocol.BEST_SECOND_WORST, list("abcd"), list("wxyz"), rows, roles=roles))
        for rows in (rankings, random.sample(rankings, len(rankings)))
    )
    assert first["fleiss_kappa"] == pytest.approx(second["fleiss_kappa"])
    assert all(kappa is None or -1 - 1e-9 <= kappa <= 1 + 1e-9 for kappa in first["fleiss_kappa"].values())
    assert first["strong_candidates"] == second["strong_candidates"]
    assert not any(0 in numbers for numbers in first["strong_candidates"].values())
