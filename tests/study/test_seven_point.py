import numpy as np
import pytest
from scipy import stats

HEADER = "item,rater,system,coherence,relevance,fluency,semantic_adequacy,overall_quality\n"
FACTORS = HEADER.strip().split(",")[3:]


def table(rows):
    return HEADER + "".join(",".join(map(str, row)) + "\n" for row in rows)


def same_marks(original, generated):
    """One abstract, and a rater for each pair of marks."""
    systems = {"original": original, "generated": generated}
    return table((1, rater, system, *[mark] * 5) for system in systems for rater, mark in enumerate(systems[system]))


def test_the_papers_table_2(run, report):
    published = {"Human": [420, 429, 411, 405, 416], "T5 + Domain": [453, 463, 458, 443, 460]}
    rows = [
        (row % 2, row // 2, system, *(4 + (row < total - 400) for total in totals))
        for system, totals in published.items()
        for row in range(100)
    ]
    found = report(table(rows))
    assert [round(cell["mean"], 2) for cell in found["systems"]["original"].values()] == [
        4.2,
        4.29,
        4.11,
        4.05,
        4.16,
        4.16,
    ]
    assert round(found["systems"]["T5 + Domain"]["mean_score"]["mean"], 2) == 4.55
    assert [round(cell["scaled"], 2) for cell in found["comparisons"]["T5 + Domain"].values()] == [
        1.08,
        1.08,
        1.11,
        1.09,
        1.11,
        1.09,
    ]
    assert "scaled 1.08 1.08 1.11 1.09 1.11 1.09" in " ".join(run("report", "table.csv").out.split())


def test_interval_and_paired_test_by_hand(report):
    found = report(same_marks([3, 4, 4, 5], [4, 6, 5, 7]))
    cell = found["comparisons"]["generated"]["fluency"]
    # Differences 1, 2, 1, 2: mean 1.5 and standard error 1/√12. Student's t for 3 degrees of freedom is 3.182.
    assert cell["difference_interval"] == pytest.approx([1.5 - 3.182 / 12**0.5, 1.5 + 3.182 / 12**0.5], abs=1e-3)
    assert cell["paired_t_test"] == {
        "by_rater": pytest.approx({"t": 27**0.5, "df": 3, "p": 0.01385}, abs=1e-5),
        "by_item": None,
    }
    # The ratio is 1.375, and generated − 1.375 × original is −1/8, 1/2, −1/2, 1/8.
    half = 3.182 * (17 / 32 / 3 / 4) ** 0.5 / 4
    assert cell["scaled_interval"] == pytest.approx([1.375 - half, 1.375 + half], abs=1e-3)
    assert found["systems"]["generated"]["fluency"] == {"mean": 5.5, "interval": pytest.approx([3.446, 7], abs=1e-3)}


def test_a_complete_study_is_tested_on_raters_means_and_on_abstracts_means(report):
    marks = np.random.default_rng(0).integers(1, 8, size=(6, 4, 2, 5))
    systems = ["original", "generated"]
    found = report(table((i, r, systems[s], *marks[i, r, s]) for i, r, s in np.ndindex(6, 4, 2)))
    assert found["intervals_by"] == "item"
    for measure, values in [*zip(FACTORS, np.moveaxis(marks, 3, 0), strict=True), ("mean_score", marks.mean(axis=3))]:
        cell = found["comparisons"]["generated"][measure]
        for name, means in {"by_rater": values.mean(axis=0), "by_item": values.mean(axis=1)}.items():
            expected = stats.ttest_rel(means[:, 1], means[:, 0])
            assert cell["paired_t_test"][name] == pytest.approx(
                {"t": expected.statistic, "df": expected.df, "p": expected.pvalue}
            )
        assert cell["difference_interval"] == pytest.approx(list(expected.confidence_interval()))


def test_half_a_pair_is_left_out_and_named(report):
    complete = same_marks([3, 4, 4, 5], [4, 6, 5, 7])
    found = report(complete + "1,late,generated,1,1,1,1,1\n")
    assert found["systems"] == report(complete)["systems"]
    assert "1 by late" in found["left_out"][0]


def test_marks_that_never_vary_have_no_test_and_still_get_a_page(run, report, tmp_path):
    found = report(same_marks([4, 4], [5, 5]).replace("generated", r"$\ours$"))
    cell = found["comparisons"][r"$\ours$"]["coherence"]
    assert (cell["scaled"], cell["scaled_interval"], cell["paired_t_test"]["by_rater"]) == (1.25, None, None)
    run("report", "table.csv", "-o", "report.html")
    assert "data:image/png" in (tmp_path / "report.html").read_text()


def test_without_an_original_there_are_means_and_a_reason(report):
    found = report(same_marks([3, 4], [4, 6]).replace("original", "A").replace("generated", "B"))
    assert found["systems"]["B"]["relevance"]["mean"] == 5
    assert found["comparisons"] == {}
    assert "The systems here are: A, B" in found["left_out"][0]
