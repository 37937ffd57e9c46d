"""Files, folders, archives and their limits."""

import gzip
import json
import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from titlesmith.errors import TitlesmithError
from titlesmith.readers import read

BEES = "We followed 13 colonies of bees for two summers."
LINE = json.dumps({"title": "Bees", "abstract": BEES}) + "\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n", "empty"),
        ("a.csv", b"title,abstract\n", "no records"),
        ("a.bin", bytes(range(256)) + bytes(9), "not a kind of file"),
        ("a.ris", b"<!DOCTYPE html><html><body>Please sign in</body></html>", "web page"),
        ("a.ods", b"PK\x03\x04", "Save the table as"),
        ("a.jsonl.gz", gzip.compress(LINE.encode())[:-12], "cut short"),
        ("a.jsonl", None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_of_the_whole_file_is_raised_at_the_call(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(TitlesmithError, match=f"{name}.*{cause}"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("opening", "filling", "cause"),
    [
        (LINE + '{"abstract": "', "a", "A record is longer"),
        ("title,abstract\n", "a", "A record is longer"),
        ("<feed><entry>", "a", "A record is longer"),
        (LINE, "\n", "lines in a row are empty"),
        ("[{", " ", "100 MB"),
    ],
    ids=["line", "row", "element", "empty lines", "document"],
)
def test_a_file_that_unpacks_to_gigabytes_is_refused(read_file, opening, filling, cause):
    bomb = gzip.compress(opening.encode()) + gzip.compress(filling.encode() * 1_000_000) * 3000
    with pytest.raises(TitlesmithError, match=cause):
        read_file("a.csv.gz", bomb)


@pytest.mark.parametrize(("name", "header"), [("a.jsonl", ""), ("a.csv", "title,abstract\n")])
def test_a_long_file_is_never_held_in_memory(tmp_path, name, header):
    long = f"{BEES} Größe " * 200
    row = f"Bees,{long}\n" if header else json.dumps({"abstract": long}, ensure_ascii=False) + "\n"
    (tmp_path / name).write_text(header + row * 1500, encoding="utf-8")
    papers = read(tmp_path / name)
    tracemalloc.start()
    intact = sum(paper.abstract == long.strip() for paper in papers)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert intact == 1500
    assert peak < (tmp_path / name).stat().st_size / 10


def test_the_one_collection_in_a_zip_archive_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "archive.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("snapshot.json", LINE * 2)
    assert [paper.abstract for paper in read(tmp_path / "archive.zip")] == [BEES, BEES]


@pytest.mark.parametrize(
    "text",
    [
        "[Background] Bees, wasps and ants were counted, twice.",
        "Summary statistics, means, and medians\nare given for bees, wasps, and ants.",
        f"{BEES} " * 5 + "\n@article{bees,\n title = {Cite us}}",
    ],
)
def test_prose_is_not_taken_for_a_collection(read_file, text):
    [paper] = read_file("a.txt", text)
    assert text[13:38] in paper.abstract


@pytest.mark.parametrize("opening", ["@a{", "TY  -", "PMID- 1", "["])
def test_a_long_gap_after_what_might_open_a_record_does_not_stall_the_reader(read_file, opening):
    [paper] = read_file("a.txt", f"{opening}{' ' * 90_000}{BEES}")
    assert paper.abstract.endswith(BEES)


def test_plain_text_is_a_title_a_line_when_titles_are_needed(read_file):
    papers = read_file("a.txt", "Otters, seals and mink\n\n[Bees in May]\n", need="title")
    assert [(paper.id, paper.title, paper.error) for paper in papers] == [
        ("1", "Otters, seals and mink", None),
        ("2", "[Bees in May]", None),
    ]


def test_a_folder_is_read_in_order_and_reports_what_it_cannot_read(tmp_path):
    (tmp_path / "late").mkdir()
    for name in ("paper10.txt", "paper2.txt", "late/one.txt", "README.txt", ".hidden.txt", "titles.csv", "figure.png"):
        (tmp_path / name).write_text(BEES)
    (tmp_path / "paper3.docx").write_bytes(b"PK\x03\x04 and no more")
    assert [(paper.id, paper.abstract, bool(paper.error)) for paper in read(tmp_path)] == [
        ("late/one.txt", BEES, False),
        ("paper2.txt", BEES, False),
        ("paper3.docx", None, True),
        ("paper10.txt", BEES, False),
    ]


def test_a_folder_without_manuscripts_is_refused(tmp_path):
    with pytest.raises(TitlesmithError, match="no manuscripts"):
        read(tmp_path)


def test_importing_the_readers_loads_no_parser():
    code = "import sys, titlesmith.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "titlesmith.readers" in loaded
    assert not {"bibtexparser", "ftfy", "openpyxl", "rispy", "xopen"} & set(loaded)
