"""Eight clients at once against a batch of the same abstracts, and how fast /api/check answers meanwhile.

    python benchmarks/serve.py FILE [--papers 24] [--model base]

FILE is any collection that `titlesmith read` takes. The server is a process of its own, so it shares no cache with
the batch and no interpreter with the clients.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice

from titlesmith import Titler, read
from titlesmith.paper import Paper

CLIENTS = 8
CHECKED = "A Study of CO2 Exhaled by Otters in Lake Victoria, Part {}"


def post(url: str, body: dict) -> float:
    """Seconds until the answer. Anything but a 200 raises."""
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    started = time.perf_counter()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        response.read()
    return time.perf_counter() - started


def batch_seconds(model: str, warm_up: Paper, papers: list[Paper]) -> float:
    titler = Titler.load(model)
    list(titler.suggest_many([warm_up]))
    started = time.perf_counter()
    list(titler.suggest_many(papers))
    return time.perf_counter() - started


def served_seconds(url: str, warm_up: Paper, papers: list[Paper]) -> tuple[float, list[float]]:
    def suggest(paper: Paper) -> float:
        post(f"{url}/api/suggest", {"abstract": paper.abstract, "title": paper.title, "domain": paper.domain})
        return time.perf_counter()

    suggest(warm_up)
    with ThreadPoolExecutor(CLIENTS) as clients:
        started, checks = time.perf_counter(), []
        answers = [clients.submit(suggest, paper) for paper in papers]
        while wait(answers, timeout=0.1).not_done:
            checks.append(post(f"{url}/api/check", {"title": CHECKED.format(len(checks))}))
    return max(answer.result() for answer in answers) - started, checks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--papers", type=int, default=24)
    parser.add_argument("--model", default="base")
    arguments = parser.parse_args()
    warm_up, *papers = islice((paper for paper in read(arguments.file) if not paper.error), arguments.papers + 1)

    batch = batch_seconds(arguments.model, warm_up, papers)
    command = [sys.executable, "-m", "titlesmith", "serve", "--port", "0", "--model", arguments.model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            url = (re.search(r"http://\S+", said) or sys.exit(said))[0]
            if "The model is ready.\n" not in server.stderr:
                sys.exit("The server's model did not load.")
            served, checks = served_seconds(url, warm_up, papers)
        finally:
            server.terminate()

    print(f"batch       {len(papers) / batch:.2f} abstracts/s ({len(papers)} abstracts, model {arguments.model})")
    print(
        f"{CLIENTS} clients   {len(papers) / served:.2f} abstracts/s, all answered: {batch / served:.0%} of the batch"
    )
    median, slowest = 1000 * statistics.median(checks), 1000 * max(checks)
    print(f"/api/check  median {median:.0f} ms, slowest {slowest:.0f} ms ({len(checks)} requests meanwhile)")


if __name__ == "__main__":
    main()
