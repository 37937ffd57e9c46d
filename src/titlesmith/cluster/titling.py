"""Papers through a pool of Ray Data workers, each with its own Titler, and back in order."""

import gc
import logging
import os
import pickle
import socket
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import ray
import ray.data

from titlesmith.cluster.plan import Plan, plan_workers
from titlesmith.cluster.shipping import Parcel
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper, Result

log = logging.getLogger(__name__)

# Ray Data cannot read from an iterator, so the input goes in rounds. Each starts its workers anew, and must be long.
_ROUND_PAPERS_A_THREAD = 4000
_ROUND_BYTES = 128 << 20
_BLOCK_PAPERS_A_THREAD = 4
_TRIES = 5


@dataclass(frozen=True)
class Job:
    models: list[Path | Parcel]
    """The generator and the ranker."""
    options: Mapping[str, Any]
    device: str
    release: str = field(default_factory=lambda: version("titlesmith"))


def in_order(papers: Iterable[Paper], job: Job, threads: int | None) -> Iterator[Result]:
    """When a worker is lost, the blocks that have not come back start a new round, on the machines that are left.

    Ray could restart the worker itself, but where a whole machine has gone it would wait for another for ever.
    """
    unreadable: list[TitlesmithError] = []
    papers, failures, announced = _readable(papers, unreadable), 0, None
    blocks: deque[bytes] = deque()
    while True:
        gc.collect()  # a failed round's workers keep their cores until nothing refers to them
        plan = plan_workers([node["Resources"] for node in ray.nodes() if node["Alive"]], job.device, threads)
        _fill(blocks, papers, plan)
        if not blocks:
            break
        if plan != announced:
            log.info("Titling on Ray: %s.", announced := plan)
        try:
            for results in _round(list(blocks), job, plan):
                blocks.popleft()
                failures = 0
                yield from results
        except (ray.exceptions.RayError, ray.data.exceptions.ExecutionTimeoutError) as error:
            failures += 1
            if failures == _TRIES:
                raise TitlesmithError(
                    f"Ray's workers failed {_TRIES} times in a row. Each machine needs `titlesmith[ray]` installed, "
                    f"and memory for its workers. Ray said: {str(error).strip().splitlines()[-1]}"
                ) from error
            log.warning("A Ray worker was lost. The papers that have not come back are being sent again.")
    if unreadable:
        raise unreadable[0]


def _readable(papers: Iterable[Paper], errors: list[TitlesmithError]) -> Iterator[Paper]:
    """Reading runs a round ahead. Damage late in a file should not cost the titles of the records before it."""
    try:
        yield from papers
    except TitlesmithError as error:
        errors.append(error)


def _fill(blocks: deque[bytes], papers: Iterator[Paper], plan: Plan) -> None:
    """Papers travel pickled, since Arrow would change the types of a table's own cells."""
    size, held = _BLOCK_PAPERS_A_THREAD * plan.threads, sum(map(len, blocks))
    most = plan.workers * _ROUND_PAPERS_A_THREAD // _BLOCK_PAPERS_A_THREAD
    while len(blocks) < most and held < _ROUND_BYTES and (block := list(islice(papers, size))):
        blocks.append(pickle.dumps(block))
        held += len(blocks[-1])


def _round(blocks: list[bytes], job: Job, plan: Plan) -> Iterator[list[Result]]:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    # Two blocks at once, so that a worker's threads do not idle while the last papers of one are finished.
    pool = ray.data.ActorPoolStrategy(
        size=min(plan.workers, len(blocks)),
        max_concurrent_calls_per_actor=2,
        max_tasks_in_flight_per_actor=2,
        enable_true_multi_threading=True,
    )
    titled = ray.data.from_items(blocks, override_num_blocks=len(blocks)).map(
        Worker,
        fn_constructor_args=(job, plan.threads),
        compute=pool,
        num_cpus=plan.threads,
        num_gpus=plan.gpus,
        max_restarts=0,
    )
    batch: Any
    for batch in titled.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for answer in map(pickle.loads, batch["item"].to_pylist()):
            if isinstance(answer, TitlesmithError):
                raise answer
            yield answer


class Worker:
    """What a user can put right goes back as an answer. Raised, it would look like a crash, and be tried again."""

    def __init__(self, job: Job, threads: int) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from titlesmith.titler import Titler

        self.options = job.options
        self.refusal: TitlesmithError | None = None
        try:
            if (release := version("titlesmith")) != job.release:
                raise TitlesmithError(f"It has Titlesmith {release}. Install {job.release}, as on this machine.")
            generator, ranker = (model.unpack() if isinstance(model, Parcel) else model for model in job.models)
            self.titler = Titler.load(generator, ranker=ranker, device=job.device, threads=threads)
        except (TitlesmithError, OSError) as error:
            self.refusal = TitlesmithError(f"On {socket.gethostname()}: {error}")

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        answer = self.refusal or list(self.titler.suggest_many(pickle.loads(row["item"]), **self.options))
        return {"item": pickle.dumps(answer)}
