"""Our speed and memory beside `transformers.generate`, on the same model and papers.

    python benchmarks/generation.py PAPERS.jsonl [--model base] [--papers 16]

Each side runs in a process of its own, on every core, after a warm-up. Loading is not timed.
"""

import argparse
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from titlesmith.corpus.load import titled_papers
from titlesmith.paper import Paper

BEAMS = 5
Figures = tuple[dict[str, float], float]


def rate(job: Callable[[list[Paper]], object], papers: list[Paper]) -> float:
    start = time.perf_counter()
    job(papers)
    return len(papers) / (time.perf_counter() - start)


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def ours(model: str, papers: list[Paper]) -> Figures:
    from titlesmith import Titler
    from titlesmith.generation.engine import Search
    from titlesmith.options import Options

    titler = Titler.load(model)
    generator = titler.generator

    def beams(paper: Paper) -> object:
        source = generator.prompter.source([paper.abstract or ""], paper.domain)
        return generator.engine.search(source.ids, Search(beams=BEAMS, shortlist=True))

    list(titler.suggest_many(papers[: titler.workers]))
    with ThreadPoolExecutor(titler.workers + 1) as threads:
        jobs = {
            "five beams": lambda some: list(threads.map(beams, some)),
            "the pool of forms": lambda some: list(threads.map(lambda p: titler.pool(p, p.domain, Options()), some)),
            "pool, ranker and rules": lambda some: list(titler.suggest_many(some)),
        }
        return {f"Titlesmith, {name}": rate(job, papers) for name, job in jobs.items()}, peak_gigabytes()


def peer(model: str, papers: list[Paper]) -> Figures:
    import torch
    from peft import PeftModel
    from tokenizers import Tokenizer
    from transformers import AutoModelForSeq2SeqLM

    from titlesmith.generation.prompt import Prompter
    from titlesmith.models.convert import converted
    from titlesmith.models.folder import ModelFolder, TextFormat
    from titlesmith.training.examples import batches_by_length, padded
    from titlesmith.training.precision import fastest_precision

    folder = ModelFolder.open(model)
    tokenizer = Tokenizer.from_file(str(converted(folder) / "tokenizer.json"))
    prompter = Prompter(tokenizer, TextFormat(**folder.manifest.settings["text_format"]))
    precision = fastest_precision("cpu", lora=False)
    base = AutoModelForSeq2SeqLM.from_pretrained(folder.manifest.base_model, revision=folder.manifest.base_revision)
    merged = PeftModel.from_pretrained(base, folder.path).merge_and_unload()
    merged = merged.to(torch.bfloat16 if precision == "bf16" else torch.float32).eval()

    def generate(some: list[Paper], size: int) -> None:
        for batch in batches_by_length(some, size):
            rows = [prompter.source([paper.abstract or ""], paper.domain).ids for paper in batch]
            inputs = {"input_ids": padded(rows), "attention_mask": padded([[1] * len(row) for row in rows])}
            merged.generate(
                **inputs, num_beams=BEAMS, num_return_sequences=BEAMS, max_new_tokens=48, early_stopping=True
            )

    generate(papers[:1], 1)
    rates = {
        f"transformers, {precision}, batches of {size}": rate(lambda some, size=size: generate(some, size), papers)
        for size in (1, 4)
    }
    return rates, peak_gigabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--papers", type=int, default=16)
    arguments = parser.parse_args()
    papers = titled_papers(arguments.file, arguments.papers)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
        sides = [process.submit(side, arguments.model, papers).result() for side in (peer, ours)]
    fastest_peer = max(sides[0][0].values())
    for rates, memory in sides:
        for name, speed in rates.items():
            print(f"{name:42} {speed:5.2f} abstracts/s  {speed / fastest_peer:4.1f} times the peer  {memory:.2f} GB")


if __name__ == "__main__":
    main()
