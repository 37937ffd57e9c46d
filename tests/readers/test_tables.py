"""CSV, TSV and Excel."""

import csv
import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.errors import TitlesmithError
from titlesmith.readers import read

OTTERS = 'Otters dive, on average, to "great" depths; we measured 12 of them in two winters.'
BEES = "We followed 13 colonies of bees for two summers, and most of them survived."
ROWS = [["Title", "Abstract"], ["Otters", OTTERS], ["Bees", BEES]]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def found(papers):
    return [[paper.title, paper.abstract] for paper in papers]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [[" TITLE ", "abstract:"], *ROWS[1:]],
        [["Title of your paper", "Abstract (max. 250 words)"], *ROWS[1:]],
        [["Abstracts"], ["Titel", "Zusammenfassung"], *ROWS[1:]],
        [["Title", "Abstracts of the spring meeting"], [], ["", ""], *ROWS[:2], [" ", ""], ROWS[2], []],
        [["", *row, ""] for row in ROWS],
        [*ROWS[:2], ROWS[0], ROWS[2]],
        [["Source title", "Abstract ID", "Summary", *ROWS[0]], *(["Nature", "", "Short.", *row] for row in ROWS[1:])],
    ],
)
def test_a_table_as_people_type_it(read_file, rows):
    for delimiter in ",;\t|":
        assert found(read_file("a.csv", as_csv(rows, delimiter))) == ROWS[1:], delimiter
    assert found(read_file("a.xlsx", as_xlsx(Sheet=rows))) == ROWS[1:]


def test_an_old_workbook():
    papers = list(read(Path(__file__).with_name("papers.xls")))
    assert [(paper.id, paper.title, paper.abstract) for paper in papers] == [("7", "Bees", BEES)]


def test_one_column_needs_no_quotes_and_no_header(read_file):
    assert [paper.abstract for paper in read_file("a.csv", f"abstract\n{OTTERS}\n{BEES}\n")] == [OTTERS, BEES]
    otters, bees = read_file("a.csv", f"{OTTERS}\n{BEES}\n")
    assert (otters.abstract, bees.abstract) == (OTTERS, BEES)
    assert "no header" in otters.warnings[0]


@pytest.mark.parametrize(
    ("header", "message", "column"),
    [
        (["Abstract (DE)", "Abstract (EN)"], "More than one column", "abstract (en)"),
        (["Abstract", "Abstract"], "More than one column", "Abstract (2)"),
        (["Summary", "Description"], "More than one column", "Description"),
        (["Pitch", "Body"], 'no abstract column among "Pitch", "Body"', "Body"),
        ([], "no header row", "column 2"),
    ],
)
def test_an_unclear_table_is_refused_until_a_column_is_named(read_file, header, message, column):
    text = as_csv([header, [OTTERS, BEES]])
    with pytest.raises(TitlesmithError, match=f"{message}.*--column"):
        read_file("a.csv", text)
    assert [paper.abstract for paper in read_file("a.csv", text, columns={"abstract": column})] == [BEES]


@pytest.mark.parametrize(
    ("columns", "message"), [({"id": "No."}, 'no column "No."'), ({"year": "Y"}, 'not for "year"')]
)
def test_a_wrong_column_is_named(read_file, columns, message):
    with pytest.raises(TitlesmithError, match=message):
        read_file("a.csv", as_csv(ROWS), columns=columns)


def test_no_cell_is_lost(read_file):
    good, empty = read_file("a.csv", as_csv([["Note", "", "Note", "Abstract"], ["a", "b", "c", BEES], ["d"]]))
    assert list(good.columns.items()) == [("Note", "a"), ("column 2", "b"), ("Note (2)", "c"), ("Abstract", BEES)]
    assert (empty.id, list(empty.columns.values())) == ("2", ["d", "", "", ""])


@pytest.mark.parametrize(
    ("row", "cause"), [('Seals,"Seals rest on ice all day', "never closed"), ("Seals,Seals rest, then swim", "3 cells")]
)
def test_a_mistyped_row_fails_alone(read_file, row, cause):
    bad, *rest = read_file("a.csv", f"Title,Abstract\n{row}\n{as_csv(ROWS[1:])}")
    assert cause in bad.error
    assert bad.columns["Title"] == "Seals"
    assert found(rest) == ROWS[1:]


def test_quotation_marks_in_a_tab_separated_file_are_text(read_file):
    text = f'Title\tAbstract\n"Deep" dives\t{OTTERS}\nBees\t{BEES}\n'
    assert found(read_file("a.tsv", text)) == [['"Deep" dives', OTTERS], ["Bees", BEES]]


@pytest.mark.parametrize(
    ("header", "cell", "domain"),
    [
        ("categories", "cs.CL stat.ML", ("cs.CL", "stat.ML")),
        ("Domain", "['cs.CL', 'hep-th']", ("cs.CL", "hep-th")),
        ("Domain", "Computation and Language (cs.CL); cs.XX", ("cs.CL", "cs.XX")),
        ("Category", "cs.CL", ("cs.CL",)),
        ("Category", "Oncology; Cell Biology", ()),
        ("WoS Categories", "Zoology", ()),
    ],
)
def test_the_domain_is_arxiv_categories(read_file, header, cell, domain):
    assert read_file("a.csv", as_csv([["Abstract", header], [BEES, cell]]))[0].domain == domain


def test_titles_need_no_abstracts(read_file):
    text = "PMID,Title,Citation\n5,Otters,Nature\n6,,Science\n"
    with pytest.raises(TitlesmithError, match="format PubMed"):
        read_file("a.csv", text)
    papers = read_file("a.csv", text, need="title")
    assert [(paper.id, paper.error) for paper in papers] == [("5", None), ("6", "There is no title.")]


def test_the_sheet_with_the_papers_is_found(read_file):
    rows = [["ID", "Sent", "Abstract"], [7, datetime.date(2024, 5, 1), f"{BEES}_x000D_", "unnamed"]]
    [paper] = read_file("a.xlsx", as_xlsx(Notes=[["Read me first"]], Papers=rows, Late=[["Abstract"], [OTTERS]]))
    assert (paper.id, paper.abstract) == ("7", BEES)
    assert list(paper.columns.values()) == [7, "2024-05-01", f"{BEES}\r", "unnamed"]
    assert '"Late"' in paper.warnings[0]


def test_a_damaged_or_swollen_workbook_is_refused(read_file):
    data = io.BytesIO(as_xlsx(Sheet=ROWS))
    with pytest.raises(TitlesmithError, match="damaged"):
        read_file("a.xlsx", data.getvalue()[:-200])
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(20_000_000))
    with pytest.raises(TitlesmithError, match="unpacks to 20 MB"):
        read_file("a.xlsx", data.getvalue())


CELLS = st.text(st.sampled_from('ab ,;|"\t\né'), max_size=12).map(lambda cell: cell.lstrip(" "))


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_cells_come_back_as_they_were_written(tmp_path_factory, cells, delimiter):
    rows = [[left, BEES, right] for left, right in cells]
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(as_csv([["Title", "Abstract", "Note"], *rows], delimiter).encode())
    assert [list(paper.columns.values()) for paper in read(path)] == rows
