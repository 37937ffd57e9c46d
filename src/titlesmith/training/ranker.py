"""`train ranker`: tune a BERT to tell a generator's best candidates from its worst."""

import gzip
import itertools
import json
import logging
import random
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from safetensors.torch import save_file
from transformers import set_seed

from titlesmith.errors import TitlesmithError
from titlesmith.evaluation.rouge import rouge1
from titlesmith.generation.corpus_pools import CorpusPools
from titlesmith.models.folder import Manifest, ModelFolder, open_models
from titlesmith.options import Options
from titlesmith.paper import Paper, Pool
from titlesmith.ranking.bert import Bert, BertInput
from titlesmith.ranking.ranker import BERT_HEAD, HABITS, TITLE_HEAD, WordRanker
from titlesmith.training import loop
from titlesmith.training.examples import batches_by_length, shuffled_batches
from titlesmith.training.export import Base, replacing_files, save_description, save_weights, training_record
from titlesmith.training.processes import Processes, is_first, own_threads
from titlesmith.training.ranker_models import Batches, BertWithHead, Labelled, labelled_titles, labelled_words
from titlesmith.training.settings import RankerSettings
from titlesmith.training.title_head import fit_head, word_habits

log = logging.getLogger(__name__)


def train_ranker(
    papers: Sequence[Paper],
    validation: Sequence[Paper],
    folder: Path,
    settings: RankerSettings,
    device: str = "auto",
    threads: int | None = None,
    searches: Path | None = None,
) -> None:
    """Write a ranker's folder. Called again on the same folder, it resumes, making no candidate twice."""
    generator, _ = open_models(settings.generator)
    processes = Processes(device)
    set_seed(settings.seed)
    base = Base.find(settings.base_model)
    run = _Run(base, BertWithHead(base, settings), settings, generator, folder, device)
    loop.claim_folder(folder, settings, (paper.id for paper in papers))

    def told_apart(chosen: Sequence[Paper]) -> tuple[list[Paper], list[Pool]]:
        """The papers whose candidates are not all equally good, with their pools."""
        make = CorpusPools(generator, searches or folder / loop.CHECKPOINTS, device, own_threads(threads))

        def to_store(some: Sequence[Paper]) -> list[Pool]:
            return [replace(pool, likelihood_of=None) for pool in make(some, Options(n=1), settings.decoding)]

        pools = processes.share(to_store, chosen)
        kept = [(paper, pool) for paper, pool in zip(chosen, pools, strict=True) if len(set(_rouge(paper, pool))) > 1]
        if not kept:
            raise TitlesmithError("No abstract got a better and a worse candidate. Use more, or a better generator.")
        return [paper for paper, _ in kept], [pool for _, pool in kept]

    seen = generator.papers_seen() if settings.unseen_only else set()
    eligible = [paper for paper in papers if paper.id not in seen]
    if not eligible:
        raise TitlesmithError("The generator was tuned on every one of these papers. Give others, or pass --seen-too.")
    checks = validation[: settings.validation_size]
    if settings.method == "classifier":
        run.tune_classifier(told_apart(eligible[: settings.abstracts]), told_apart(checks))
    else:
        # The head must learn how far to trust BERT and the word counts on papers that are new to both.
        set_aside = {paper.id for paper in papers[: len(papers) // 2]}
        run.tune_words([paper for paper in papers if paper.id not in set_aside], checks)
        for_head = [paper for paper in eligible if paper.id in set_aside][: settings.abstracts]
        used, examples = {paper.id for paper in for_head}, told_apart(for_head)
        if is_first():
            run.fit_words(*examples, [paper for paper in papers if paper.id not in used])
    processes.wait()


def search_grid(
    papers: Sequence[Paper],
    validation: Sequence[Paper],
    folder: Path,
    settings: RankerSettings,
    grid: Mapping[str, Sequence[Any]],
    device: str = "auto",
    threads: int | None = None,
) -> None:
    """Train with every combination, on the same candidates, and keep the one with the least validation loss."""
    loop.claim_folder(folder, settings, (paper.id for paper in papers))
    work, trials = folder / loop.CHECKPOINTS, []
    for values in itertools.product(*grid.values()):
        choice = dict(zip(grid, values, strict=True))
        trial = work / "-".join(["trial", *map(str, values)])
        result = trial.with_name(f"{trial.name}.json")
        if not result.exists():
            log.info("Trying %s.", choice)
            train_ranker(papers, validation, trial, replace(settings, **choice), device, threads, work)
        if not is_first():
            continue
        if not result.exists():
            result.write_text(str(ModelFolder.open(trial).manifest.training["validation_loss"][-1][1]), "utf-8")
        trials.append({**choice, "validation_loss": float(result.read_text("utf-8"))})
        # A trial with its optimizer state is over a gigabyte, and the paper's grid has 96.
        if trial.exists() and min(trials, key=lambda each: each["validation_loss"]) is trials[-1]:
            shutil.copytree(trial, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(loop.CHECKPOINTS))
        shutil.rmtree(trial, ignore_errors=True)
    if is_first():
        (folder / "grid.json").write_text(json.dumps(trials, indent=2), encoding="utf-8")


def _rouge(paper: Paper, pool: Pool) -> list[float]:
    return [rouge1(paper.title or "", candidate.title) for candidate in pool.evidence]


def oracle_labels(papers: Sequence[Paper], pools: Sequence[Pool]) -> list[Labelled]:
    """Callegari et al. 3.1: each abstract's best candidate by ROUGE-1 F is a 1, and its worst a 0."""
    examples = []
    for paper, pool in zip(papers, pools, strict=True):
        scores = np.array(_rouge(paper, pool))
        examples += [
            (pool.evidence[at].title, pool.source, y) for at, y in ((scores.argmax(), 1), (scores.argmin(), 0))
        ]
    return examples


class _Run:
    def __init__(
        self,
        base: Base,
        model: BertWithHead,
        settings: RankerSettings,
        generator: ModelFolder,
        folder: Path,
        device: str,
    ) -> None:
        self.base, self.model, self.settings, self.folder, self.device = base, model, settings, folder, device
        self.input = BertInput(base.tokenizer, settings.max_tokens)
        self.inference = {
            "method": settings.method,
            "max_tokens": settings.max_tokens,
            "generator": generator.bundled_name or str(generator.path.resolve()),
        }

    def tune_classifier(self, train: tuple[list[Paper], list[Pool]], checks: tuple[list[Paper], list[Pool]]) -> None:
        def in_batches(examples: list[Labelled]) -> list[list[Labelled]]:
            size = self.settings.batch_size
            return [examples[start : start + size] for start in range(0, len(examples), size)]

        examples, chance = oracle_labels(*train), random.Random(self.settings.seed)
        batches = [b for _ in range(self.settings.epochs) for b in in_batches(chance.sample(examples, len(examples)))]
        self._tune(batches, in_batches(oracle_labels(*checks)), labelled_titles, lambda _: [p.id for p in train[0]])

    def tune_words(self, papers: Sequence[Paper], checks: Sequence[Paper]) -> None:
        batches = shuffled_batches(papers, self.settings)
        validation = batches_by_length(checks, self.settings.batch_size)
        self._tune(batches, validation, labelled_words, lambda done: [p.id for batch in batches[:done] for p in batch])

    def fit_words(self, papers: Sequence[Paper], pools: Sequence[Pool], others: Sequence[Paper]) -> None:
        log.info("Fitting the head on %d abstracts, and counting words in %d.", len(papers), len(others))
        model, habits = ModelFolder.open(self.folder), word_habits(others)
        ranker = WordRanker(Bert(model), load_file(self.folder / BERT_HEAD), habits["stems"], len(others), {})
        head: dict[str, Any] = fit_head(ranker, papers, pools, self.settings.seed)
        seen = model.papers_seen() | {paper.id for paper in papers}
        record = model.manifest.training | {
            "papers_seen": len(seen),
            "pools": len(pools),
            "papers_counted": len(others),
        }
        with replacing_files(self.folder) as staging:
            np.savez(staging / TITLE_HEAD, **head)
            (staging / HABITS).write_bytes(gzip.compress(json.dumps(habits, separators=(",", ":")).encode(), mtime=0))
            save_description(replace(model.manifest, settings=self.inference, training=record), seen, staging)

    def _tune(self, batches: Sequence[Any], checks: Sequence[Any], encode: Any, seen_in: Any) -> None:
        def export(progress: loop.Progress) -> None:
            seen, base = seen_in(progress.batches), self.base
            with replacing_files(self.folder) as staging:
                weights = save_weights(self.model.bert, base, staging)
                save_file({k: v.cpu() for k, v in self.model.head.state_dict().items()}, staging / BERT_HEAD)
                record = training_record(self.settings, progress, seen)
                manifest = Manifest("ranker", base.name, base.revision, weights, self.inference, record)
                save_description(manifest, seen, staging)

        train, validation = Batches(batches, encode, self.input), Batches(checks, encode, self.input)
        loop.run(self.model, train, validation, self.settings, self.folder, export, self.device)
