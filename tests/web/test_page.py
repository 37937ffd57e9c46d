import csv
import re

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture
def visit(browser):
    """Open a server's page. A script error, a breach of the content policy or another host fails the test."""
    faults, contexts = [], []

    def visit(client, width=1280):
        url = str(client.base_url)
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, permissions=permissions))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.goto(url)
        expect(page.get_by_role("option", name="Nature", exact=True)).to_be_attached()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a file")
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def test_an_author_gets_edits_and_copies_titles(visit, client, abstract):
    page = visit(client)
    box(page, "Abstract").fill(abstract)
    page.locator("#title").fill("A Study of <img src=x> NaCl in Peru?")
    page.get_by_label("Field").select_option(label="Chemical Physics")
    page.get_by_text("Constraints").click()
    page.get_by_label("Must avoid").fill("linearly, falls")
    with page.expect_response("**/api/suggest") as asked:
        press(page, "Suggest titles")
    assert asked.value.request.post_data_json["domain"] == "physics.chem-ph"
    assert asked.value.request.post_data_json["avoid"] == ["linearly", "falls"]
    suggestions, rows = asked.value.json()["suggestions"], page.locator("#suggestions > li")
    expect(rows.locator(".marked")).to_have_text([each["title"] for each in suggestions])
    assert float(rows.first.locator("strong").inner_text()) == pytest.approx(suggestions[0]["score"], abs=0.006)
    assert {"Peru", "?"} <= set(re.findall(r"\w+|\?", " ".join(page.locator("#current mark").all_text_contents())))
    assert page.locator("main img").count() == 0

    with page.expect_response("**/api/check") as checked:
        box(page, "Title 1").fill("Salt & α Water Boils Sooner in Nepal, Say Nepalis")
    expect(rows.first.locator("mark").first).to_have_text("Nepal")
    assert float(rows.first.locator("strong").inner_text()) == pytest.approx(checked.value.json()["score"], abs=0.006)
    for button, start in ("Copy", "Salt & α Water"), ("Copy LaTeX", r"Salt \& $\alpha$ Water"):
        press(page, f"{button}: Title 1")
        expect(rows.first).to_contain_text(f"Copied: {start}")
        assert page.evaluate("navigator.clipboard.readText()").startswith(start)

    press(page, "More titles")
    expect(page.locator("#status")).to_contain_text("of them new")
    assert rows.count() > len(suggestions)
    press(page, "Undo edits")
    expect(page.locator("textarea:focus")).to_have_value(suggestions[0]["title"])


def test_the_keyboard_is_enough_and_a_phone_is_wide_enough(visit, client, abstract):
    page = visit(client, width=320)
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(box(page, "Abstract")).to_be_focused()
    page.keyboard.insert_text("TO DO")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#problem")).to_contain_text("placeholder")
    expect(page.locator("#problem")).to_be_in_viewport()

    page.keyboard.press("Control+A")
    page.keyboard.insert_text(abstract)
    page.keyboard.press("Control+Enter")
    expect(box(page, "Title 1")).to_be_in_viewport()
    title = box(page, "Title 1").input_value()
    page.keyboard.press("Tab")
    page.keyboard.insert_text("W" * 80)
    expect(box(page, "Title 1")).to_have_value(re.compile("W{80}"))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert box(page, "Title 1").evaluate("box => box.scrollHeight - box.clientHeight") <= 1
    page.keyboard.press("Escape")
    expect(box(page, "Title 1")).to_have_value(title)


def test_a_dropped_manuscript_is_shown_for_correction(visit, client, abstract):
    page = visit(client)
    tex = rf"\documentclass{{article}}\title{{Hot Water}}\begin{{document}}\begin{{abstract}}{abstract}\end{{abstract}}"
    script = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'main.tex')); return data; }"
    page.dispatch_event("header", "drop", {"dataTransfer": page.evaluate_handle(script, tex + r"\end{document}")})
    expect(box(page, "Abstract")).to_have_value(abstract)
    expect(page.locator("#title")).to_have_value("Hot Water")

    choose(page, "scan.pdf", b"%PDF-1.4 and no more")
    expect(page.locator("#read-problem")).to_contain_text("scan.pdf")
    expect(box(page, "Abstract")).to_have_value(abstract)


def test_a_table_with_unusual_headings_can_be_read_from_the_page(visit, client, abstract):
    page = visit(client)
    choose(page, "notes.csv", f"Title,Draft,Final\nSalt,{abstract} Or so.,{abstract}\n".encode())
    page.get_by_label("column").fill("Final")
    page.keyboard.press("Enter")
    expect(box(page, "Abstract")).to_have_value(abstract)


def test_an_export_comes_back_as_a_titled_table_even_after_a_reload(visit, held, export):
    page = visit(held.client)
    choose(page, "Erdős papers.csv", export)
    expect(page.locator("#export")).to_contain_text("3 records found")
    press(page, "Suggest titles for 2 papers")
    expect(page.locator("#export-count")).to_have_text("0 of 3")
    page.reload()
    expect(page.get_by_role("progressbar")).to_be_visible()
    held.open()
    expect(page.locator("#export")).to_contain_text("Done: 2 papers titled")

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "Erdős papers-titles.csv"
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["Author"] for row in rows] == ["Erdős", "Rényi", "Turán"]
    assert [bool(row["suggested_title_1"]) for row in rows] == [not row["error"] for row in rows] == [True, False, True]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Excel").click()
    with download.value.path().open("rb") as workbook:
        assert load_workbook(workbook).active["D2"].value == rows[0]["suggested_title_1"]

    press(page, "Back to one paper")
    expect(page.get_by_role("button", name="Suggest titles")).to_be_visible()
