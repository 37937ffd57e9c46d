"""Our speed, memory and start-up beside `transformers.generate`, on the same model and papers.

    python benchmarks/speed.py PAPERS.jsonl [--model base] [--papers 64] [--records 3000]

Each side runs in a process of its own, on every core. Rates are taken after a warm-up, and leave out loading.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from titlesmith.corpus.load import titled_papers
from titlesmith.models.convert import converted
from titlesmith.models.folder import ModelFolder, TextFormat, open_models
from titlesmith.models.runtime import DECODER, ENCODER, Network, share_threads
from titlesmith.paper import Paper

BEAMS = 5
BATCH_SIZES = (1, 4, 8, 16)
PEER_SEARCH = {"num_beams": BEAMS, "num_return_sequences": BEAMS, "max_new_tokens": 48, "early_stopping": True}
PEER_FROM_COLD = f"""
import sys
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
tokenizer, model = AutoTokenizer.from_pretrained(sys.argv[1]), AutoModelForSeq2SeqLM.from_pretrained(sys.argv[1])
inputs = tokenizer("title: " + open(sys.argv[2], encoding="utf-8").read(), return_tensors="pt")
print(tokenizer.batch_decode(model.generate(**inputs, **{PEER_SEARCH})))
"""


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def peer(model: str, papers: list[Paper], merged_folder: Path) -> tuple[str, float, float]:
    """Its settings, abstracts a second and peak memory. It leaves the merged model in the folder."""
    import torch
    from peft import PeftModel
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from titlesmith.generation.prompt import Prompter
    from titlesmith.training.examples import batches_by_length, padded
    from titlesmith.training.precision import fastest_precision

    folder, precision = ModelFolder.open(model), fastest_precision("cpu", lora=False)
    name, revision = folder.manifest.base_model, folder.manifest.base_revision
    merged = PeftModel.from_pretrained(AutoModelForSeq2SeqLM.from_pretrained(name, revision=revision), folder.path)
    merged = merged.merge_and_unload().to(torch.bfloat16 if precision == "bf16" else torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    for part in merged, tokenizer:
        part.save_pretrained(merged_folder)
    prompter = Prompter(tokenizer.backend_tokenizer, TextFormat(**folder.manifest.settings["text_format"]))

    def generate(some: list[Paper], size: int) -> None:
        for batch in batches_by_length(some, size):
            rows = [prompter.source([paper.abstract or ""], paper.domain).ids for paper in batch]
            inputs = {"input_ids": padded(rows), "attention_mask": padded([[1] * len(row) for row in rows])}
            merged.generate(**inputs, **PEER_SEARCH)

    generate(papers[:1], 1)
    # The trial's papers are of like length, as the batches of a long run are.
    middle = batches_by_length(papers, len(papers))[0][max(0, len(papers) // 2 - 8) :][:16]
    size = min(BATCH_SIZES, key=lambda size: seconds(lambda: generate(middle, size)))
    return f"{precision}, batches of {size}", len(papers) / seconds(lambda: generate(papers, size)), peak_gigabytes()


def ours(model: str, papers: list[Paper]) -> tuple[dict[str, float], float, dict[str, float], float]:
    """Abstracts a second and peak memory. For the default job, each stage's share and the int8 operations a second."""
    from titlesmith import Titler
    from titlesmith.generation.engine import Input
    from titlesmith.generation.search import Search
    from titlesmith.options import Options
    from titlesmith.ranking import order
    from titlesmith.threads import map_lazily

    titler = Titler.load(model)
    generator, own = titler.generator, Options(rank_by="generator")

    def beams(paper: Paper) -> object:
        source = generator.prompter.source([paper.abstract or ""], paper.domain)
        return generator.engine.search(Input(source.ids), Search(beams=BEAMS, min_tokens=6))

    def rate(job: Callable[[Paper], object]) -> float:
        return len(papers) / seconds(lambda: all(map_lazily(job, papers, titler.capacity)))

    list(titler.suggest_many(papers[-2:]))
    rates = {"five beams": rate(beams), "the pool of forms": rate(lambda paper: titler.pool(paper, paper.domain, own))}

    spent, operations = Counter[str](), Counter[str]()
    ranker = converted(open_models(model)[1])
    graphs = {
        "encoder": generator.engine.path / ENCODER,
        "decoder": generator.engine.path / DECODER,
        "BERT": ranker / ENCODER,
    }
    weights, stages = {stage: int8_weights(path) for stage, path in graphs.items()}, {v: k for k, v in graphs.items()}

    def timed(stage: str, job: Callable[..., Any], *arguments: Any) -> Any:
        start = time.thread_time()
        result = job(*arguments)
        spent.update({stage: time.thread_time() - start})
        return result

    def counted(network: Network, inputs: dict[str, Any], run: Any = Network.__call__) -> Any:
        stage = stages[network.path]
        operations.update({stage: 2 * weights[stage] * len(inputs["tokens"])})
        return timed(stage, run, network, inputs)

    Network.__call__ = counted
    order.check = lambda *arguments, check=order.check: timed("rules", check, *arguments)
    start = time.process_time()
    rates["the default job"] = len(papers) / (took := seconds(lambda: list(titler.suggest_many(papers))))
    whole = time.process_time() - start
    spent["Python (beams, filters, the ranker's head)"] = whole - spent.total()
    return rates, peak_gigabytes(), {stage: part / whole for stage, part in spent.items()}, operations.total() / took


def int8_weights(graph: Path) -> int:
    import onnx

    tensors = onnx.load(graph, load_external_data=False).graph.initializer
    return sum(int(np.prod(tensor.dims)) for tensor in tensors if tensor.data_type == onnx.TensorProto.INT8)


def int8_limit(folder: Path) -> float:
    """Operations a second on every core, in nothing but int8 multiplications of matrices that fit the caches."""
    from titlesmith.models.graph import Graph

    rows, inner, columns, repeats = 256, 1024, 1024, 2000
    graph = Graph(folder / "multiply.onnx", int8=True)
    given = graph.input("rows", np.uint8, rows, inner)
    graph.save({"product": graph.MatMulInteger(given, np.ones((inner, columns), np.int8))})
    workers, threads_each = share_threads(None)
    network, inputs = Network(folder / "multiply.onnx", "cpu", threads_each), {"rows": np.ones((rows, inner), np.uint8)}
    with ThreadPoolExecutor(workers) as threads:
        took = seconds(lambda: all(threads.map(lambda _: bool(network(inputs)), range(repeats))))
    return 2 * rows * inner * columns * repeats / took


def memory(model: str, papers: list[Paper], records: int) -> list[tuple[int, float]]:
    """The peak after a tenth of the records, and after all."""
    from titlesmith import Titler

    results = enumerate(Titler.load(model).suggest_many(islice(cycle(papers), records)), 1)
    return [(count, peak_gigabytes()) for count, _ in results if count in (records // 10, records)]


def from_cold(*arguments: object) -> float:
    line = [sys.executable, *map(str, arguments)]
    return median(seconds(lambda: subprocess.run(line, check=True, capture_output=True)) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--papers", type=int, default=64)
    parser.add_argument("--records", type=int, help="also follow our memory through this many records")
    parser.add_argument("--no-peer", action="store_true", help="measure only our side")
    arguments = parser.parse_args()
    model, papers = arguments.model, titled_papers(arguments.file, arguments.papers)
    with (
        tempfile.TemporaryDirectory() as name,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart,
    ):
        folder = Path(name)
        abstract = folder / "abstract.txt"
        abstract.write_text(papers[0].abstract or "", encoding="utf-8")
        start = from_cold("-m", "titlesmith", "suggest", abstract, "--model", model)
        peer_rate = peer_start = float("nan")
        if not arguments.no_peer:
            settings, peer_rate, peak = apart.submit(peer, model, papers, folder).result()
            peer_start = from_cold("-c", PEER_FROM_COLD, folder, abstract)
            print(f"transformers, five beams, {settings}: {peer_rate:.2f} abstracts/s, {peak:.2f} GB")
            print(f"transformers, one abstract from a cold process: {peer_start:.1f} s")

        def beside(figure: float, peers: float) -> str:
            return "" if arguments.no_peer else f", {figure / peers:.2f} times the peer"

        rates, peak, shares, operations = apart.submit(ours, model, papers).result()
        for job, rate in rates.items():
            print(f"Titlesmith, {job}: {rate:.2f} abstracts/s{beside(rate, peer_rate)}")
        print(f"Titlesmith, one abstract from a cold process: {start:.1f} s{beside(start, peer_start)}")
        for command in ["--help"], ["check", "Otters Learn to Open Shells by Watching Their Neighbours"]:
            print(f"titlesmith {command[0]}: {from_cold('-m', 'titlesmith', *command):.2f} s")
        print(f"Peak memory: {peak:.2f} GB")
        print("Processor time:", ", ".join(f"{stage} {share:.0%}" for stage, share in shares.items()))
        limit = apart.submit(int8_limit, folder).result()
        print(
            f"int8: {operations / 1e9:.0f} billion operations a second, {operations / limit:.0%} of {limit / 1e9:.0f}"
        )
        if arguments.records:
            many = titled_papers(arguments.file, arguments.records)
            for count, peak in apart.submit(memory, model, many, arguments.records).result():
                print(f"Peak memory after {count} records: {peak:.2f} GB")


if __name__ == "__main__":
    main()
