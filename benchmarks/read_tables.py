"""Time and peak memory of `read` on 10,000 and 100,000 records, each in a fresh process.

python benchmarks/read_tables.py [SMALLER_SIZE]
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ABSTRACT = "We followed {} colonies of bees, wasps and ants for two summers, and most of them survived. " * 10
MEASURE = """
import resource, sys, time
from titlesmith.readers import read
start = time.perf_counter()
usable = sum(paper.error is None for paper in read(sys.argv[1]))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(usable, time.perf_counter() - start, peak)
"""


def write(path: Path, size: int) -> None:
    rows = (
        {"id": str(n), "title": f"Hive {n}", "abstract": ABSTRACT.format(*[n] * 10), "categories": "q-bio.PE"}
        for n in range(size)
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, ["id", "title", "abstract", "categories"])
            writer.writeheader()
            writer.writerows(rows)
        else:
            file.writelines(f"{json.dumps(row)}\n" for row in rows)


def main(smaller: int) -> None:
    with TemporaryDirectory() as folder:
        for path in (Path(folder, "papers.jsonl"), Path(folder, "papers.csv")):
            times = []
            for size in (smaller, 10 * smaller):
                write(path, size)
                usable, seconds, peak = map(
                    float, subprocess.check_output([sys.executable, "-c", MEASURE, path]).split()
                )
                assert usable == size
                times.append(seconds)
                print(f"{path.suffix:7}{size:>9,} records {seconds:6.2f} s {peak:5.0f} MB")
            print(f"{path.suffix:7}ten times the records take {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
