"""How a cluster's cores and GPUs are shared among workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from titlesmith.errors import TitlesmithError

_MOST_THREADS = 4
_ENOUGH = 0.8


@dataclass(frozen=True)
class Plan:
    """`threads` and `gpus` are for each worker."""

    workers: int
    threads: int
    gpus: int = 0

    def __str__(self) -> str:
        workers = f"{self.workers} worker{'s' * (self.workers > 1)}"
        return f"{workers} with {self.threads} thread{'s' * (self.threads > 1)}{' and a GPU' * self.gpus}"


def plan_workers(nodes: Sequence[Mapping[str, float]], device: str, threads: int | None) -> Plan:
    """Each worker holds a copy of the models, so take the largest workers that leave little idle."""
    gpus = int(device == "cuda")

    def plan(size: int) -> Plan:
        fit = sum(min(node.get("CPU", 0) // size, node.get("GPU", 0) if gpus else float("inf")) for node in nodes)
        return Plan(int(min(fit, threads // size) if threads else fit), size, gpus)

    def used(plan: Plan) -> int:
        return plan.workers * (1 if gpus else plan.threads)

    plans = [plan(size) for size in range(_MOST_THREADS, 0, -1)]
    if gpus and not plans[-1].workers:
        raise TitlesmithError("--device cuda was asked for, but Ray has no GPU. Use --device cpu.")
    if not plans[-1].workers:
        raise TitlesmithError("This Ray cluster has no CPUs for work. Add a machine with `ray start --address`.")
    return next(plan for plan in plans if used(plan) >= (1 if gpus else _ENOUGH) * used(plans[-1]))
