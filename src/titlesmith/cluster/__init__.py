"""The pipeline on Ray Data. Ray is imported only once its settings are in place."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from titlesmith.cluster.connection import connected
from titlesmith.models.folder import ModelFolder
from titlesmith.paper import Paper, Result


def suggest_on_ray(
    papers: Iterable[Paper],
    folders: Iterable[ModelFolder],
    options: Mapping[str, Any],
    *,
    address: str | None,
    device: str,
    threads: int | None,
) -> Iterator[Result]:
    """What `Titler.suggest_many(papers, **options)` gives with this generator and ranker.

    With no address, Ray is started on this machine, and stopped at the end. `threads` is for the whole job.
    """
    with connected(address, threads):
        from titlesmith.cluster.shipping import Parcel
        from titlesmith.cluster.titling import Job, in_order

        models = [Parcel.pack(folder.path) if address else folder.path for folder in folders]
        yield from in_order(papers, Job(models, options, device), threads)
