"""An evaluation's findings as tables and plots."""

from collections.abc import Iterator

from titlesmith.evaluation import plots
from titlesmith.evaluation.measures import Findings
from titlesmith.evaluation.page import Block, Heading, Plot, Table, Text
from titlesmith.evaluation.rouge import METRICS
from titlesmith.style import RULES

_ROUGE = ["ROUGE-1", "ROUGE-2", "ROUGE-L"]
_ORDERS = {"generator": "generator's first", "ranker": "ranker", "combined": "ranker × rules"}
_NINE = [f"{metric} {measure}" for measure in "FPR" for metric in ("R-1", "R-2", "R-L")]


def main_table(findings: Findings) -> Table:
    rows = [[name, scores["papers"], *_three(scores)] for name, scores in _systems(findings)]
    return Table(["System", "Papers", *_ROUGE], rows, "Stemmed F of the first title, with 95% bootstrap intervals.")


def report_blocks(findings: Findings) -> Iterator[Block]:
    models = findings["models"]
    for name, model in models.items():
        if leaked := model["test_papers_seen_in_training"]:
            yield Text(f"Caution: {name} or its ranker was tuned on {leaked} of these papers, which flatters it.")
    yield Heading("Against the authors' titles")
    yield main_table(findings)
    yield Plot(plots.interval_plot({name: s["rouge1"]["f"] for name, s in _systems(findings)}), "ROUGE-1 F.")
    rows = [[name, *_nine(scores)] for name, scores in _systems(findings)]
    yield Table(["System", *_NINE], rows, "F, precision and recall, laid out as Callegari et al.'s Table 1.")
    yield from _by_field(findings)
    yield from _choice(models)
    yield from _other_systems({name: model["judged"]["systems"] for name, model in models.items() if "judged" in model})
    yield from _samples({name: model["samples"] for name, model in models.items() if model.get("samples")})
    yield from _tags({name: model["tags"] for name, model in models.items() if model.get("tags")})
    yield Heading("Training")
    runs = {name: model["training"] for name, model in models.items()}
    rows = [[name, models[name]["base_model"], r["steps"], r["papers_seen"], r["minutes"]] for name, r in runs.items()]
    yield Table(["Model", "Checkpoint", "Steps", "Papers seen", "Minutes"], rows, "Each model's budget.")
    yield Plot(
        plots.loss_plot(runs), "As Waheed et al.'s Figure 2. Losses compare only within one tokenizer and format."
    )


def _systems(findings: Findings) -> Iterator[tuple[str, Findings]]:
    yield "First sentence", findings["first_sentence"]
    for name, model in findings["models"].items():
        if model.get("untuned"):
            yield f"{name}, untuned", model["untuned"]
        yield from ((f"{name}, {label}", model[order]) for order, label in _ORDERS.items())


def _by_field(findings: Findings) -> Iterator[Block]:
    systems = {"First sentence": findings["first_sentence"]}
    systems |= {name: model["generator"] for name, model in findings["models"].items()}
    rows = [
        [field, scores["papers"], name, *_three(system["by_field"][field])]
        for field, scores in findings["first_sentence"]["by_field"].items()
        for name, system in systems.items()
    ]
    yield Heading("By field")
    yield Table(["Field", "Papers", "System", *_ROUGE], rows, "The generator's first title. The JSON has every order.")


def _choice(models: Findings) -> Iterator[Block]:
    measures = {
        "ROUGE-1 gained by the ranker": lambda m: _interval(m["gain_over_generator"]["ranker"]),
        "ROUGE-1 gained by ranker × rules": lambda m: _interval(m["gain_over_generator"]["combined"]),
        "ROUGE-1 of the best title shown": lambda m: _interval(m["shown"]["best_rouge1"]),
        "ROUGE-1 between the titles shown": lambda m: _interval(m["shown"]["rouge1_between"]),
        "Titles with an invented number or acronym": lambda m: f"{m['shown']['invented_percent']}%",
        "Papers with no title": lambda m: m["shown"]["papers_with_no_title"],
    }
    first = next(iter(models.values()))
    if "constraints" in first:
        label = f"Three titles or more with --max-chars 75 --avoid model ({first['constraints']['papers']} papers)"
        measures[label] = lambda m: f"{m['constraints']['three_or_more_percent']}%"
    if "judged" in first:
        label = f"Ordered by the score as by people ({first['judged']['pairs']} pairs)"
        measures[label] = lambda m: f"{m['judged']['score_percent']}%"
    yield Heading("The choice that an author gets")
    yield Table(["", *models], [[label, *map(measure, models.values())] for label, measure in measures.items()])
    yield _rule_table(models)


def _other_systems(models: Findings) -> Iterator[Block]:
    rows = [
        [name, other, row["ours"]["papers"], _three(row["ours"])[0], _three(row["theirs"])[0], _interval(row["gain"])]
        for name, systems in models.items()
        for other, row in systems.items()
    ]
    if rows:
        yield Heading("Beside the systems that people judged")
        yield Table(["Model", "Other system", "Papers", "Ours", "Theirs", "Gain"], rows, "ROUGE-1 F, ranker × rules.")


def _samples(models: Findings) -> Iterator[Block]:
    if not models:
        return
    labels = {"one_sample": "one sample", "ranker": "ranker", "combined": "ranker × rules", "oracle": "oracle"}
    rows = [[f"{name}, {label}", *_nine(model[key])] for name, model in models.items() for key, label in labels.items()]
    papers = next(iter(models.values()))["oracle"]["papers"]
    yield Heading("Five samples (Callegari et al.)")
    yield Table(["System", *_NINE], rows, f"Their Table 2, on {papers} papers.")
    curves = {name: model["precision_recall"] for name, model in models.items()}
    yield Plot(plots.precision_recall_plot(curves), "Their Figure 2: each abstract's best sample against its worst.")
    yield _rule_table(models)


def _tags(models: Findings) -> Iterator[Block]:
    rows = []
    for name, model in models.items():
        rows.append([name, "the paper's own", model["own"]["papers"], *_three(model["own"]), "", ""])
        for key, label in ("none", "none"), ("other", "another field's"):
            run = model[key]
            rows.append(
                [name, label, run["papers"], *_three(run), _interval(run["gain"]), f"{run['changed_percent']}%"]
            )
    if rows:
        yield Heading("The domain tag (Waheed et al.)")
        header = ["Model", "Tag", "Papers", *_ROUGE, "ROUGE-1 change", "Titles changed"]
        yield Table(header, rows, "One model, given three tags. For their Table 1, add a model trained with --no-tag.")


def _rule_table(models: Findings) -> Table:
    changes = {name: model["rule_changes"] for name, model in models.items()}
    rows = [
        [name, f"{each['changed']} of {each['papers']}", *(each["by_rule"].get(rule, 0) for rule in RULES)]
        for name, each in changes.items()
    ]
    return Table(["Model", "Changed", *RULES], rows, "How often the rules change the first choice, and which.")


def _interval(value: Findings) -> str:
    return f"{value['mean']:.1f} ({value['low']:.1f} to {value['high']:.1f})"


def _three(scores: Findings) -> list[str]:
    return [_interval(scores[metric]["f"]) for metric in METRICS]


def _nine(scores: Findings) -> list[str]:
    return [f"{scores[metric][each]['mean']:.1f}" for each in ("f", "precision", "recall") for metric in METRICS]
