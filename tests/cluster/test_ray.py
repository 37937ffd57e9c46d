"""`suggest --engine ray` on real Ray processes, all on the loopback interface."""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from titlesmith.models.convert import converted
from titlesmith.models.folder import ModelFolder

SUGGEST = [sys.executable, "-m", "titlesmith", "suggest"]
ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}

# A process of its own, since Ray changes logging and signals wherever it is imported.
TWO_NODES = """
import os, sys
from unittest.mock import patch
from ray.cluster_utils import Cluster

with patch("ray._private.node.Node.start_api_server"):  # it would ask cloud metadata addresses
    cluster = Cluster()
    for cache, settings in zip(sys.argv[1:], [{"health_check_period_ms": 300}, {}]):
        os.environ["TITLESMITH_CACHE"] = cache
        node = cluster.add_node(num_cpus=1, include_dashboard=False, _system_config=settings)
print(cluster.address, node.all_processes["raylet"][0].process.pid, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@pytest.fixture(autouse=True)
def no_cluster_of_the_users(monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


@pytest.fixture
def two_nodes(tmp_path, monkeypatch):
    """The address, and the second node's process. Each node has a cache of its own, with only `small` in it."""
    for name, value in (ON_LOOPBACK | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(32).hex()}).items():
        monkeypatch.setenv(name, value)
    small = converted(ModelFolder.open("small"))
    caches = [tmp_path / "node1", tmp_path / "node2"]
    for cache in caches:
        cache.mkdir()
        (cache / small.name).symlink_to(small)
    line = [sys.executable, "-c", TWO_NODES, *caches]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        address, second = cluster.stdout.readline().split()
        yield address, psutil.Process(int(second))


def table(corpus, path, rows):
    """Papers with a column of the user's, an unknown category, and records that fail, first and midway."""
    papers = [json.loads(line) for line in corpus.read_text("utf-8").splitlines()]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "Editor", "title", "abstract", "categories"])
        for at in range(rows):
            paper = papers[at % len(papers)]
            abstract = "TO DO" if at % 5 == 0 else paper["abstract"]
            writer.writerow([f"p{at}", f"Zoë {at}", paper["title"], abstract, "bees" if at == 2 else ""])
    return path


@pytest.mark.usefixtures("titler")
def test_a_local_ray_listens_on_loopback_only_and_prints_what_the_local_engine_does(command, corpus, tmp_path):
    arguments = [table(corpus, tmp_path / "in.csv", 7), "--model", "small", "--json", "--threads", "1"]
    local = command("suggest", *arguments, ok=False)
    with psutil.Popen([*SUGGEST, *arguments, "--engine", "ray"], **PIPES) as run:
        printed = run.stdout.readline() + run.stdout.readline()  # the first record fails before Ray starts
        ray, hosts = run.children(recursive=True), set()
        for process in run, *ray:
            with suppress(psutil.NoSuchProcess):
                assert "dashboard.py" not in " ".join(process.cmdline())
                hosts |= {end.ip for each in process.net_connections() for end in (each.laddr, each.raddr) if end}
        printed += run.stdout.read()
        messages = run.stderr.read().splitlines()
    assert (run.returncode, printed) == (1, local.stdout)
    assert {host.removeprefix("::ffff:") for host in hosts} - {"::1"} == {"127.0.0.1"}
    assert [line for line in messages if "Titling on Ray: 1 worker" not in line] == local.stderr.splitlines()


@pytest.mark.usefixtures("own_cache")
def test_two_nodes_lose_no_row_to_a_killed_run_or_a_killed_machine(command, two_nodes, corpus, tmp_path, monkeypatch):
    address, second_node = two_nodes
    ranker, mine = ModelFolder.open("ranker"), tmp_path / "mine"
    shutil.copytree(ranker.path, mine)
    replace(ranker.manifest, settings=ranker.manifest.settings | {"generator": "small", "max_tokens": 32}).save(mine)
    arguments = [table(corpus, tmp_path / "in.csv", 40), "--model", mine, "--domain", "q-bio.PE", "--json"]
    arguments += ["-n", "2", "--case", "sentence", "--skip-rule", "length"]
    local = command("suggest", *arguments, "-o", tmp_path / "local.csv", ok=False)
    on_ray = [*SUGGEST, *arguments, "-o", tmp_path / "ray.csv", "--engine", "ray"]

    with subprocess.Popen([*on_ray, "--ray-address", address], **PIPES) as run:
        before = [run.stdout.readline() for _ in range(4)]
        run.kill()
    monkeypatch.setenv("RAY_ADDRESS", address)
    with subprocess.Popen(on_ray, **PIPES) as run:
        after = [run.stdout.readline() for _ in range(10)]  # by the third block, both nodes are at work
        shutil.rmtree(mine)
        for process in second_node, *second_node.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        after += run.stdout.readlines()
        messages = run.stderr.read()

    assert run.returncode == 1, messages
    assert all(text in messages for text in ("2 workers", "worker was lost", "done in an earlier run")), messages
    assert "Traceback" not in messages
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
    lines = local.stdout.splitlines(keepends=True)
    assert not (strays := [line for line in after if line not in lines]), "".join(strays)
    assert (before, after) == (lines[:4], lines[-len(after) :])
    assert len(after) <= 37
    for node in "node1", "node2":
        assert len(list((tmp_path / node).glob("shipped/*/titlesmith.json"))) == 2
        assert list((tmp_path / node).glob(f"{ranker.manifest.base_model.rpartition('/')[2]}-*/"))


@pytest.mark.parametrize(
    ("address", "engine", "cause"),
    [
        ("127.0.0.1:{}", "ray", "Could not join a Ray cluster at 127.0.0.1"),
        ("ray://127.0.0.1:{}", "ray", "HOST:PORT"),
        ("127.0.0.1:{}", "local", "is for --engine ray"),
    ],
)
def test_a_bad_address_is_refused_in_plain_words(corpus, address, engine, cause):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        line = [*SUGGEST, corpus, "--engine", engine, "--ray-address", address.format(held.getsockname()[1])]
        done = subprocess.run(line, env=os.environ | ON_LOOPBACK, timeout=120, **PIPES)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: ") and cause in done.stderr and "Traceback" not in done.stderr


def test_a_missing_extra_names_its_install_command(corpus):
    without = "import sys; sys.modules['ray'] = None; from titlesmith.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", without, "suggest", corpus, "--engine", "ray"], **PIPES)
    assert (done.returncode, 'pip install ".[ray]"' in done.stderr) == (2, True)
