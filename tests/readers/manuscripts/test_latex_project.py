import gzip
import io
import tarfile
import zipfile

import pytest

from titlesmith.errors import TitlesmithError
from titlesmith.readers.manuscripts import is_latex_project, read_manuscript

TEXT = "Moth sorts wings in linear time."


def document(body, preamble=""):
    return rf"\documentclass{{article}}{preamble}\title{{Moths}}\begin{{document}}{body}\end{{document}}"


def abstract_from(name):
    return document(rf"\begin{{abstract}}{TEXT} \input{{{name}}}\end{{abstract}}")


PAPER = document(rf"\begin{{abstract}}{TEXT}\end{{abstract}}")
PROJECT = {
    "moths.tex": document(r"\input{parts/abstract}\subfile{parts/end.tex}", r"\usepackage{names}"),
    "names.sty": r"\newcommand{\sys}{Moth\xspace}\def\section{\@startsection}",
    "parts/abstract.tex": "\\begin{abstract}\\input parts/text \\end{abstract}\\endinput\nOld notes.",
    "parts/text.tex": r"\sys sorts wings in linear time.",
    "parts/end.tex": r"\documentclass[../moths]{subfiles}\begin{document}\section{Conclusion}It works.\end{document}",
    "supplement.tex": document(r"\begin{abstract}More tables for the keen reader.\end{abstract}"),
    "README.md": "# How to build",
}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tarred(files, links=()):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return data.getvalue()


def test_a_project_reads_the_same_however_it_is_packed(save, tmp_path):
    for name, text in PROJECT.items():
        save(f"project/{name}", text)
    in_folder = {f"top/{name}": text for name, text in PROJECT.items()} | {"__MACOSX/top/._moths.tex": "\0\5"}
    for path in (
        tmp_path / "project",
        tmp_path / "project/moths.tex",
        save("overleaf.zip", zipped(PROJECT)),
        save("mac.zip", zipped(in_folder)),
        save("source.tar", tarred(PROJECT)),
        save("source.tar.gz", gzip.compress(tarred({f"./{name}": text for name, text in PROJECT.items()}))),
        save("2501.00001", gzip.compress(tarred(PROJECT))),
    ):
        paper = read_manuscript(path)
        assert (paper.id, paper.title, paper.abstract, paper.warnings) == (path.name, "Moths", TEXT, ())
        assert paper.sections == (("Conclusion", "It works."),)


def test_arxiv_gzips_a_lone_source(read):
    assert read("2501.00001.gz", gzip.compress(PAPER.encode())).abstract == TEXT


def test_a_choice_between_papers_is_reported(read):
    paper = read("two.zip", zipped({"first_try.tex": PAPER, "main.tex": PAPER}))
    assert paper.warnings == ("Read main.tex, and not first_try.tex. To read another, give that file.",)


def test_a_missing_input_is_a_warning_and_explains_a_missing_abstract(read):
    assert read("a.tex", abstract_from("gone")).warnings == ("Not found, so not read: gone.",)
    assert "Not found, so not read: abstract." in read("b.tex", document(r"\input{abstract}")).error


@pytest.mark.parametrize("name", ["../private", "{root}/private.tex", "link", "linked/private"])
def test_input_stays_inside_the_project(save, tmp_path, name):
    private = save("private.tex", "Private words.")
    main = save("project/main.tex", abstract_from(name.format(root=tmp_path)))
    (main.parent / "link.tex").symlink_to(private)
    (main.parent / "linked").symlink_to(tmp_path)
    for path in (main, main.parent):
        paper = read_manuscript(path)
        assert paper.abstract == TEXT
        assert paper.warnings[0].startswith("Outside the project")


@pytest.mark.parametrize("name", ["../private", "link", "private"])
def test_an_archive_reads_and_writes_nothing_outside_itself(save, tmp_path, name):
    private = save("private.tex", "Private words.")
    files = {"main.tex": abstract_from(name), "../private.tex": "Other words."}
    assert read_manuscript(save("source.tar", tarred(files, [("link.tex", private)]))).abstract == TEXT
    assert private.read_text() == "Private words."


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"0.tex": r"\input{1}", "1.tex": r"\input{0}"}, "main.tex → 0.tex → 1.tex → 0.tex"),
        ({f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(30)}, "20 files deep"),
        ({f"{n}.tex": rf"\input{{{n + 1}}}" * 10 for n in range(9)}, "more than 1,000"),
    ],
)
def test_inputs_without_end_are_refused(read, files, message):
    with pytest.raises(TitlesmithError, match=message):
        read("loop.zip", zipped({"main.tex": abstract_from("0")} | files))


def test_a_file_may_be_input_twice(read):
    files = {"main.tex": abstract_from(r"more}\input{more"), "more.tex": "Yes."}
    assert read("twice.zip", zipped(files)).abstract == f"{TEXT} Yes. Yes."


def test_archives_that_unpack_to_gigabytes_are_refused(read):
    with pytest.raises(TitlesmithError, match="limit of 200 MB"):
        read("large.tar.gz", gzip.compress(bytes(10_000_000)) * 300)
    data = bytearray(zipped({"main.tex": PAPER}))
    size_in_directory = data.index(b"PK\1\2") + 24
    data[size_in_directory : size_in_directory + 4] = (3_000_000_000).to_bytes(4, "little")
    with pytest.raises(TitlesmithError, match="limit of 200 MB"):
        read("large.zip", bytes(data))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.zip", zipped(PROJECT)[:200], "damaged"),
        ("cut.tar.gz", gzip.compress(tarred(PROJECT))[:200], "damaged"),
        ("figures.zip", zipped({"figure.png": "x"}), "no LaTeX file"),
        ("long.zip", zipped({"main.tex": PAPER + " " * 4_000_000}), "limit of 3 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_read_says_why(read, name, content, message):
    with pytest.raises(TitlesmithError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("moths.tex moths.pdf README.md", True),
        ("moths.tex supplement.tex response_letter.tex", True),
        ("moths.tex refs.bib unused_figure.pdf", True),
        ("main.tex first_try.tex", True),
        ("src/tex/ms.tex src/plot.pdf README.md", True),
        ("moths.tex otters.tex", False),
        ("moths.tex otters.docx refs.bib", False),
        ("moths.tex otters.md", False),
        ("moths/main.tex otters/main.tex", False),
        ("moths/main.tex otters.pdf", False),
        ("otters.pdf", False),
    ],
)
def test_one_paper_or_a_folder_of_manuscripts(save, tmp_path, names, expected):
    for name in names.split():
        save(name, PAPER)
    assert is_latex_project(tmp_path) is expected
