import json
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import islice

import pytest

from titlesmith.batch import Summary, write_checks
from titlesmith.errors import TitlesmithError


def never(papers):
    raise AssertionError("the model was loaded")


@pytest.fixture
def interrupt(batch, scripted):
    def run(output, **arguments):
        def title(papers):
            yield from islice(scripted.title(papers), 5)
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            batch(output, title=title, **arguments)

    return run


@pytest.fixture(params=["finished", "unfinished"])
def earlier(request, batch, interrupt):
    return batch if request.param == "finished" else interrupt


@pytest.mark.parametrize(
    ("fault", "at", "status"), [("SIGKILL", 17, -signal.SIGKILL), ("SIGINT", 17, -signal.SIGINT), ("disk", 5000, 1)]
)
def test_a_stopped_process_loses_and_doubles_nothing(scripted, batch, rows_of, output, fault, at, status):
    command = [sys.executable, scripted.path, output, "40", fault, str(at)]
    stopped = subprocess.run(command, capture_output=True, text=True)
    assert stopped.returncode == status
    if fault == "disk":
        assert "File too large" in stopped.stderr and "Traceback" not in stopped.stderr
    ticks = []
    summary = batch(output, 40, on_record=lambda: ticks.append(1))
    assert (summary.total, summary.failed, len(ticks)) == (40, 6, 40)
    assert 10 < len(stopped.stdout.split()) - 1 <= summary.resumed < 40
    batch(whole := output.with_stem("whole"), 40)
    assert rows_of(output) == rows_of(whole)


def test_a_disk_that_fills_while_the_workbook_is_written_keeps_every_title(scripted, batch, rows_of, tmp_path):
    output = tmp_path / "titles.xlsx"
    full = subprocess.run([sys.executable, scripted.path, output, "3", "disk", "3000"], capture_output=True, text=True)
    assert "File too large" in full.stderr and "Traceback" not in full.stderr
    assert not output.exists()
    assert batch(output, 3, title=never).resumed == len(rows_of(output)) == 3


def test_a_second_run_at_once_is_refused(scripted, batch, rows_of, tmp_path):
    output = tmp_path / "titles.csv"
    command = [sys.executable, scripted.path, output, "10", "wait", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
        assert "waiting\n" in first.stdout
        assert len(rows_of(output)) == 2
        with pytest.raises(TitlesmithError, match="Another run"):
            batch(output, overwrite=True)
        first.communicate("\n")
    assert len(rows_of(output)) == 10


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_finished_batch_is_not_done_again(batch, output, overwrite):
    batch(output)
    written, ticks = output.stat().st_mtime_ns, []
    assert batch(output, title=never, overwrite=overwrite, on_record=lambda: ticks.append(1)) == Summary(10, 1, 10)
    assert (output.stat().st_mtime_ns, len(ticks)) == (written, 10)


def test_no_copy_of_the_abstracts_stays_behind(batch, output):
    batch(output)
    others = [path for path in output.parent.rglob("*") if path.is_file() and path != output]
    assert others and not any(b"Otters" in path.read_bytes() for path in others)


def test_changed_options_and_input_are_noticed(earlier, batch, scripted, rows_of, output):
    earlier(output, options={"venue": "nature", "avoid": ("novel",)})
    same = {"options": {"avoid": ["novel"], "venue": "nature"}}
    with pytest.raises(TitlesmithError, match="changed: venue"):
        batch(output, options={"venue": "science", "avoid": ["novel"]})
    with pytest.raises(TitlesmithError, match="changed: n"):
        batch(output, n=3, **same)
    *papers, last = scripted.make_papers(10)
    for changed in (9, 11, [last, *papers], [*papers, replace(last, columns={"Author": "Rényi"})]):
        with pytest.raises(TitlesmithError, match="records have changed"):
            batch(output, changed, **same)
    assert batch(output, **same).resumed >= 5
    assert batch(output, 4, overwrite=True) == Summary(4, 1, 0)
    assert len(rows_of(output)) == 4


def test_an_edited_output_is_left_alone(earlier, batch, rows_of, output):
    earlier(output)
    with output.open("ab") as file:
        file.write(b"my notes")
    with pytest.raises(TitlesmithError, match="--overwrite"):
        batch(output, title=never)
    assert output.read_bytes().endswith(b"my notes")
    batch(output, overwrite=True)
    assert len(rows_of(output)) == 10


def test_a_file_saved_there_during_the_run_is_left_alone(batch, output):
    def save():
        output.unlink(missing_ok=True)
        output.write_text("mine")

    with pytest.raises(TitlesmithError, match="has been changed"):
        batch(output, on_record=save)
    assert output.read_text() == "mine"
    output.unlink()
    assert batch(output, title=never).resumed == 10


def test_a_row_cut_short_is_mended(interrupt, batch, rows_of, tmp_path):
    interrupt(output := tmp_path / "titles.csv")
    output.write_bytes(output.read_bytes()[:-30])
    assert batch(output).resumed == 5
    assert [row["Key"] for row in rows_of(output)] == [f"p{number}" for number in range(10)]


def test_someone_elses_file_needs_overwrite_and_the_same_command_then_resumes(interrupt, batch, output):
    output.write_text("thesis")
    with pytest.raises(TitlesmithError, match="did not write it"):
        batch(output)
    assert list(output.parent.iterdir()) == [output]
    interrupt(output, overwrite=True)
    assert batch(output, overwrite=True).resumed == 5


def test_a_model_that_does_not_load_costs_nothing(batch, output):
    def title(papers):
        raise TitlesmithError("No such model.")
        yield

    output.write_text("thesis")
    with pytest.raises(TitlesmithError, match="No such model"):
        batch(output, title=title, options={"model": "bsae"}, overwrite=True)
    assert output.read_text() == "thesis"
    output.unlink()
    assert batch(output, options={"model": "base"}).total == 10


def test_the_input_is_never_overwritten_under_any_name(batch, tmp_path):
    (source := tmp_path / "papers.csv").write_text("abstract")
    (link := tmp_path / "link.csv").symlink_to(source)
    for output in source, link:
        with pytest.raises(TitlesmithError, match="is the input"):
            batch(output, source=source, overwrite=True)
        with pytest.raises(TitlesmithError, match="is the input"):
            write_checks([], output, source=source, overwrite=True)
    assert source.read_text() == "abstract"


def test_checks_do_not_replace_titles(earlier, output):
    earlier(output)
    with pytest.raises(TitlesmithError, match="titlesmith suggest"):
        write_checks([], output, source=None)


def test_a_newer_journal_is_refused(interrupt, batch, tmp_path):
    interrupt(output := tmp_path / "titles.csv")
    next(tmp_path.glob(".*/journal.jsonl")).write_text(json.dumps({"version": 2}) + "\n")
    with pytest.raises(TitlesmithError, match="newer Titlesmith"):
        batch(output)


@pytest.mark.parametrize(("name", "cause"), [("titles.txt", ".csv or .xlsx"), ("folder.csv", "not a file")])
def test_an_unusable_output_is_refused_before_any_work(batch, tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(TitlesmithError, match=cause):
        batch(tmp_path / name, title=never)
