"""A batch in a process of its own, for the tests to kill or starve: scripted_batch.py OUTPUT COUNT [FAULT AT].

It prints the id of each paper that it titles. A batch knows no model, so the titles here come from a rule.
"""

import os
import resource
import signal
import sys
from itertools import islice
from pathlib import Path

from titlesmith.batch import run_batch
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper, Result, Suggestion, Violation


def make_papers(count):
    for number in range(count):
        abstract = f"Otters dive {number} times.\nThey exhale CO₂." if number % 7 != 3 else None
        cells = {"Key": f"p{number}", "Author": "Erdős", "Summary": abstract}
        yield Paper(f"p{number}", abstract=abstract, error=None if abstract else "No abstract.", columns=cells)


def title(papers):
    """Reads ahead, as the real titler does."""
    papers = iter(papers)
    while group := list(islice(papers, 4)):
        for paper in group:
            best = Suggestion(
                f"CO2 in Otter {paper.id}", 5 / 6, [Violation("abbreviations", "CO2", "Spell.")], 0.6, 0.5
            )
            own = Suggestion(paper.title, 1.0, [], 0.25, 0.25) if paper.title else None
            yield Result(paper) if paper.error else Result(paper, [best], own)


def main(output, count, fault=None, at=0):
    if fault == "disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(at), int(at)))

    def failing(papers):
        for done, result in enumerate(title(papers)):
            if done == int(at) and fault == "wait":
                print("waiting", flush=True)
                sys.stdin.readline()
            elif done == int(at) and fault in ("SIGKILL", "SIGINT"):
                signal.signal(signal.SIGINT, signal.default_int_handler)
                os.kill(os.getpid(), getattr(signal, fault))
            print(result.paper.id, flush=True)
            yield result

    try:
        run_batch(make_papers(int(count)), failing, Path(output), source=None, options={}, n=2)
    except TitlesmithError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
