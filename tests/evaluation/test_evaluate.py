import json

import pytest
from rouge_score.rouge_scorer import RougeScorer

from titlesmith import Paper, Suggestion, Violation, read
from titlesmith.evaluation.measures import rule_changes, shown_findings
from titlesmith.evaluation.rouge import rouge_table, with_interval
from titlesmith.generation.engine import Engine


def test_rouge_is_the_librarys():
    real, ours = "Sorting strings quickly on small devices", "Moth: fast sorted strings on devices"
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True).score(real, ours)
    assert (rouge_table([real], [ours])[0] / 100).tolist() == [pytest.approx(list(each)) for each in theirs.values()]


def test_an_interval_is_about_two_standard_errors_each_way():
    assert with_interval([0, 100] * 200) == pytest.approx({"mean": 50, "low": 45.1, "high": 54.9}, abs=0.6)


def suggestion(title, *rules):
    return Suggestion(title, 1, [Violation(rule, title, "") for rule in rules], 1, 1)


def test_what_is_measured_of_the_titles_shown():
    paper = Paper("1", "red fox den", "A GPS survey of 12 red fox dens.")
    found = shown_findings([paper], [[suggestion("red fox GPS"), suggestion("red fox 13")]])
    assert (found["best_rouge1"]["mean"], found["rouge1_between"]["mean"]) == (66.67, 66.67)
    assert (found["invented_percent"], found["invented"]) == (50, ["red fox 13"])


def test_a_change_of_choice_is_put_down_to_the_rule_that_only_the_loser_broke():
    by_ranker = [[suggestion("a", "length", "passive")], [suggestion("b")]]
    combined = [[suggestion("c", "passive")], [suggestion("b")]]
    assert rule_changes(by_ranker, combined) == {"papers": 2, "changed": 1, "by_rule": {"length": 1}}


def test_a_whole_evaluation_scores_the_titles_of_suggest_and_resumes(command, titler, corpus, tmp_path, monkeypatch):
    papers = list(read(corpus))[:3]
    judged = [{"title": papers[0].title, "bws": 1}, {"title": "Cheap flights", "bws": -1, "system": "advert"}]
    record = {"title": papers[0].title, "abstract": papers[0].abstract, "judged": judged}
    (tmp_path / "judged.jsonl").write_text(json.dumps(record))
    run = ("evaluate", corpus, "--model", "small", "--limit", 3, "--experiment-limit", 2, "-o", tmp_path, "--json")
    findings = json.loads(command(*run, "--judged", tmp_path / "judged.jsonl").stdout)

    small = findings["models"]["small"]
    firsts = [result.suggestions[0].title for result in titler.suggest_many(papers)]
    expected = rouge_table([paper.title for paper in papers], firsts)[:, 0, 2].mean()
    assert small["combined"]["rouge1"]["f"]["mean"] == pytest.approx(expected, abs=0.01)
    assert list(small["generator"]["by_field"]) == ["astro-ph", "cs", "q-bio"]
    assert small["samples"]["oracle"]["rouge1"]["f"]["mean"] > small["samples"]["one_sample"]["rouge1"]["f"]["mean"]
    assert (small["judged"]["pairs"], small["judged"]["score_percent"]) == (1, 100)
    advert = small["judged"]["systems"]["advert"]
    assert advert["gain"]["mean"] == advert["ours"]["rouge1"]["f"]["mean"] > advert["theirs"]["rouge1"]["f"]["mean"]
    page = (tmp_path / "report.html").read_text()
    assert page.count("data:image/png") == 3
    assert all(text in page for text in ("First sentence", "small, untuned", "another field", "advert"))

    monkeypatch.setattr(Engine, "search", lambda *_: pytest.fail("a search was repeated"))
    assert json.loads(command(*run).stdout)["models"]["small"]["samples"] == small["samples"]
