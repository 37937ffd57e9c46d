import codecs
import datetime
import tracemalloc

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook

from titlesmith.batch import Summary, write_checks
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Check, Paper, Violation


def row(**columns):
    return Paper("1", "Otters", "Otters dive.", columns=columns)


def test_columns_and_order_are_kept_and_a_failed_record_keeps_its_row(batch, rows_of, output):
    assert batch(output) == Summary(total=10, failed=1, resumed=0)
    rows = rows_of(output)
    assert list(rows[0])[:3] == ["Key", "Author", "Summary"]
    assert [(row["Key"], row["Author"]) for row in rows] == [(f"p{number}", "Erdős") for number in range(10)]
    assert rows[1]["Summary"] == "Otters dive 1 times.\nThey exhale CO₂."
    assert [row["error"] for row in rows if row["error"]] == [rows[3]["error"]] == ["No abstract."]


@pytest.mark.parametrize("name", ["titles.csv", "titles.xlsx"])
def test_a_record_that_was_no_table_row_gets_what_was_read(batch, rows_of, tmp_path, name):
    batch(tmp_path / name, [Paper("a", "Otters", "Otters dive.", ("q-bio.PE", "cs.CL"), ("Short.",))])
    assert {name: str(cell) for name, cell in rows_of(tmp_path / name)[0].items() if cell} == {
        "id": "a",
        "title": "Otters",
        "abstract": "Otters dive.",
        "domain": "q-bio.PE cs.CL",
        "suggested_title_1": "CO2 in Otter a",
        "score_1": "0.5",
        "violations_1": 'abbreviations "CO2": Spell.',
        "current_score": "0.25",
        "warnings": "Short.",
    }


def test_a_column_of_the_same_name_or_first_seen_late_survives(batch, rows_of, tmp_path):
    batch(output := tmp_path / "titles.csv", [row(score_1="mine", titlesmith_score_1="too"), row(Error="none")])
    first, second = rows_of(output)
    assert [first["titlesmith_" * times + "score_1"] for times in range(3)] == ["mine", "too", "0.5"]
    assert (second["Error"], second["titlesmith_error"]) == ("none", "")


def test_json_lines_hold_the_public_objects_and_every_input_value(batch, scripted, rows_of, tmp_path):
    paper = row(title="Otters", error=0.05, year=float("nan"), tags=[{"a": 1}])
    batch(output := tmp_path / "titles.jsonl", [paper])
    public = next(scripted.title([paper])).to_dict()
    assert rows_of(output) == [{**public, "input_error": 0.05, "year": None, "tags": [{"a": 1}]}]


@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from('=+-@\t\r\n ",;'), max_size=12))
@example("=HYPERLINK(1)")
@example(" @SUM(A1)")
@example("-1+2")
@example("a\u2028b")
def test_any_text_comes_back_and_never_as_a_formula(batch, rows_of, tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("text")
    for name in "titles.csv", "titles.jsonl":
        batch(folder / name, [row(note=text)])
    assert rows_of(folder / "titles.jsonl")[0]["note"] == text
    cell = rows_of(folder / "titles.csv")[0]["note"]
    assert cell in (text, f"'{text}")
    if cell.lstrip().startswith(tuple("=+-@")):
        float(cell.replace(",", ".").rstrip("%"))


def test_csv_tells_excel_its_encoding_and_leaves_numbers_be(batch, rows_of, tmp_path):
    batch(output := tmp_path / "titles.csv", [row(**{"=cmd": "-3.5"})])
    assert output.read_bytes().startswith(codecs.BOM_UTF8)
    assert rows_of(output)[0]["'=cmd"] == "-3.5"


def test_excel_cells_keep_their_kind(batch, tmp_path):
    markup, day = "<r></r></is><f>1</f><is><r></r>", datetime.datetime(2024, 2, 29)
    values = ["=1+1", "{=1+1}", "007", markup, 2024, True, day, 10**18 + 1, "x" * 40_000, "bell\x07\ud800"]
    batch(output := tmp_path / "titles.xlsx", [row(**{f"={place}": value for place, value in enumerate(values)})])
    header, cells = load_workbook(output).active.rows
    assert not any(cell.data_type == "f" for cell in header + cells)
    kept = ["=1+1", "{=1+1}", "007", f"{markup} ", 2024, True, day, "1000000000000000001"]
    assert [cell.value for cell in cells[:8]] == kept
    assert cells[8].value.endswith("no more in a cell]")


def test_a_table_too_wide_for_excel_is_refused(batch, tmp_path):
    with pytest.raises(TitlesmithError, match="16,384 columns"):
        batch(tmp_path / "titles.xlsx", [row(**{str(number): 1 for number in range(17_000)})])


def test_memory_does_not_grow_with_the_input(batch, output):
    batch(output.with_stem("imports"))
    tracemalloc.start()
    batch(output, (Paper("1", abstract=f"{number:>30000}", error="No words.") for number in range(600)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * 30_000 * 0.6


def test_checks_are_added_to_an_editors_table(rows_of, output):
    untitled = Paper("2", columns={"Title": "", "Editor": "Ana"})
    titled = Paper("1", "Otters?", error="No abstract.", columns={"Title": "Otters?", "Editor": "Zoë"})
    pairs = [(titled, Check("Otters?", 0.5, [Violation("punctuation", "?", "Drop it.")])), (untitled, None)]
    write_checks(pairs[:1], output, source=None)
    assert write_checks(pairs, output, source=None) == Summary(2, 1)
    first, second = rows_of(output)
    assert (first["Editor"], float(first["linguistic_score"])) == ("Zoë", 0.5)
    assert "Drop it." in str(first["violations"]) and not first["error"]
    assert (second["Editor"], second["error"]) == ("Ana", "This record has no title.")

    output.write_bytes(output.read_bytes() + b"notes")
    with pytest.raises(TitlesmithError, match="edited since"):
        write_checks(pairs, output, source=None)
