"""Starting or joining Ray, so that it says nothing on standard output and nothing to anyone else."""

import logging
import os
import secrets
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from titlesmith.errors import TitlesmithError, needs_extra

_OBJECT_STORE_BYTES = 512 << 20
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # or `uv run` uploads the working directory
}


@contextmanager
def connected(address: str | None, threads: int | None) -> Iterator[None]:
    if address and "://" in address:
        raise TitlesmithError(
            f"{address} is for Ray's client or dashboard, which do not run Ray Data. On one of the cluster's machines, "
            "give `auto`, or the HOST:PORT that `ray start --head` printed."
        )
    os.environ.update(_ALWAYS)
    if address:
        # By default Ray tries a dead address for minutes, and its C++ side reports each try.
        os.environ.setdefault("RAY_gcs_server_port_wait_time_s", "1")
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    else:
        # Despite its name, this keeps Ray to the loopback interface on Linux too. The token keeps other users out.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex())
    with needs_extra("ray"):
        import ray
        import ray.data
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")

    # Ray has a setting for neither of these. Even with no dashboard and no usage statistics, its API server asks cloud
    # metadata addresses where it is running. Even with log_to_driver off, it prints a worker's death on stdout.
    with (
        patch("ray._private.node.Node.start_api_server"),
        patch("ray._private.worker._worker_logs_enabled", False),
    ):
        try:
            _start(address, threads)
            yield
        finally:
            ray.shutdown()


def _start(address: str | None, threads: int | None) -> None:
    import ray

    own: dict[str, Any] = {"num_cpus": threads, "include_dashboard": False, "object_store_memory": _OBJECT_STORE_BYTES}
    try:
        ray.init(address or "local", log_to_driver=False, logging_level=logging.CRITICAL, **({} if address else own))
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        if not address:
            raise TitlesmithError(f"Could not start Ray: {error}") from error
        raise TitlesmithError(
            f"Could not join a Ray cluster at {address}: {str(error.__cause__ or error).strip().splitlines()[-1]}\n"
            "On one of the cluster's machines, give `auto`, or the HOST:PORT that `ray start --head` printed."
        ) from error
