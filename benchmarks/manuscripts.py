"""Time the reading of a long PDF, and the refusal of manuscripts that are past the limits.

Usage: python benchmarks/manuscripts.py [PAGES]
"""

import gzip
import sys
import textwrap
import time
import zipfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from reportlab.pdfgen.canvas import Canvas

from titlesmith.errors import TitlesmithError
from titlesmith.readers.manuscripts import read_manuscript

SENTENCE = "We followed 13 colonies of bees for two summers, and logged the warmth of every hive (at 35.2 degrees). "
DOCUMENT = r"\documentclass{article}%s\begin{document}\begin{abstract}%s\end{abstract}\end{document}"


def write_pdf(path: Path, pages: int, rows: int = 56) -> None:
    """Two full columns a page, about 1,000 words, with line numbers and a running head."""
    canvas = Canvas(str(path), (612, 792))
    lines = textwrap.wrap(SENTENCE * rows, 52)[:rows]
    for page in range(pages):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(60, 760, f"Warm Hives {page + 1}")
        for x, heading in ((60, "Abstract"), (320, "1 Introduction")):
            for row, line in enumerate([heading, *lines] if page == 0 else lines):
                canvas.drawString(x, 730 - 12 * row, line)
        for row in range(rows):
            canvas.drawString(25, 730 - 12 * row, str(page * rows + row + 1))
        canvas.showPage()
    canvas.save()


def write_excessive(folder: Path) -> list[Path]:
    (folder / "self-calling-macro.tex").write_text(DOCUMENT % (r"\def\a{x\a\a}", r"\a"))
    (folder / "input-loop.tex").write_text(DOCUMENT % ("", r"\input{input-loop}"))
    (folder / "5-gigabytes.tar.gz").write_bytes(gzip.compress(bytes(10_000_000)) * 500)
    with (
        zipfile.ZipFile(folder / "300-megabytes.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("main.tex", "w") as member,
    ):
        for _ in range(30):
            member.write(bytes(10_000_000))
    write_pdf(folder / "501-pages.pdf", 501, rows=1)
    return sorted(folder.iterdir())


def seconds_to_read(path: Path) -> float:
    start = time.perf_counter()
    paper = read_manuscript(path)
    if not (paper.abstract and paper.sections):
        sys.exit(f"{path.name} was misread: {paper.error}")
    return time.perf_counter() - start


def seconds_to_refuse(path: Path) -> float:
    start = time.perf_counter()
    try:
        read_manuscript(path)
    except TitlesmithError:
        return time.perf_counter() - start
    sys.exit(f"{path.name} was not refused")


def main(pages: int = 30) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        excessive = write_excessive(folder)
        write_pdf(folder / "paper.pdf", pages)
        first, *later = (seconds_to_read(folder / "paper.pdf") for _ in range(4))
        print(f"{pages}-page PDF: {first:.2f} s with imports, then {median(later):.2f} s (target: 2 s for 30 pages)")
        for path in excessive:
            print(f"{path.name} refused in {seconds_to_refuse(path):.2f} s (target: 2 s)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
