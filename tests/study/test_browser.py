"""Scripts stand in for raters here. They check the tool, and say nothing about the quality of any title."""

import pytest
from browser_fixture import serving

from titlesmith.study.server import create_app, links

PHONE = {"width": 320, "height": 640}


@pytest.fixture
def open_page(browser):
    """Open a link in a browser profile of its own. Any script error, failed load or foreign request fails the test."""
    contexts, faults = [], []

    def open_page(link, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request",
            lambda request: request.url.startswith(("http://127.0.0.1", "file:")) or faults.append(request.url),
        )
        page.goto(link)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def card(page, words):
    return page.locator(".card", has_text=words)


def go_on(page):
    with page.expect_navigation():
        page.get_by_role("button").click()


def choose(page, *titles):
    assert fits(page)
    for choice, words in zip(["best", "second", "worst"], titles, strict=True):
        card(page, words).locator(f"[name={choice}]").check()
    go_on(page)


def choose_by_keyboard(page, *titles):
    for words in titles:
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        for _ in range(5):
            if words in page.evaluate("document.activeElement.ariaLabel"):
                break
            page.keyboard.press("ArrowDown")
    with page.expect_navigation():
        page.keyboard.press("Enter")


def table_rows(page):
    return [" ".join(row.split()) for row in page.locator("tr").all_inner_texts()]


def test_best_second_worst_from_links_to_report(create, records, run, open_page, tmp_path):
    for record in records:
        record["suggestions"][4]["title"] += " at p<q <img src=x>"
    study = create("--items", 2, "--raters", 4)
    with serving(create_app(study)) as address:
        ann, bob, cat, dan = links(study, address).values()
        pages = [open_page(ann), open_page(bob, viewport=PHONE), open_page(cat), open_page(dan)]
        for page in pages:
            assert "All six titles were generated" in page.inner_text("main")
            go_on(page)
        assert "<img" in pages[0].inner_text("form").lower()
        choose(pages[1], "Shortens", "Tracking", "Budgets")
        pages[1] = open_page(bob, viewport=PHONE)  # stops, and comes back in another browser
        assert pages[1].inner_text("h1") == "Abstract 2 of 2"
        choose(pages[1], "Shortens", "Tracking", "Budgets")
        for _ in range(2):
            choose(pages[0], "Shortens", "Upland", "Budgets")
            choose_by_keyboard(pages[2], "Upland", "Tracking", "Budgets")
        choose(pages[3], "Budgets", "Mind the Cold", "Upland")  # never finishes
        assert ["real title" in page.inner_text("main") for page in pages] == [True, True, True, False]

    run("report", "study.db", "-o", "report.html")
    page = open_page((tmp_path / "report.html").as_uri())
    rows = table_rows(page)
    # Each item's votes split two to one, so pairs agree in 1/3 and chance is 5/9.
    assert "Best -0.500 poor 2 of 2 (100%)" in rows
    assert {"Ranker × rules 2 of 2 (100%) 34% to 100%", "Ranker 0 of 2 (0%) 0% to 66%"} <= set(rows)
    assert any(row.startswith("1 1 Cold Water Shortens") for row in rows)
    assert "beat the original in 5 of 7" in page.inner_text("body") and "1 by rater-4" in page.inner_text("body")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3


def test_seven_point_from_links_to_report(create, run, open_page, tmp_path):
    study = create("--protocol", "seven-point", "--items", 2)
    raters = [("Ecology", 3, 4), ("ecology", 4, 6), ("Physics", 5, 5)]
    with serving(create_app(study)) as address:
        for link, (field, original, generated) in zip(links(study, address).values(), raters, strict=True):
            page = open_page(link, viewport=PHONE)
            page.get_by_label("Your academic background").select_option("Doctoral student")
            page.get_by_label("Your field of study").fill(field)
            go_on(page)
            for _ in range(2):
                assert fits(page)
                card(page, "Upland").get_by_role("radio").first.focus()
                for _factor in range(5):
                    for key in ["ArrowRight"] * (original - 1) + ["Tab"]:
                        page.keyboard.press(key)
                for radio in card(page, "Shortens").locator(f"[value='{generated}']").all():
                    radio.check()
                go_on(page)
            assert "written by the paper's authors" in page.inner_text("main")

    run("report", "study.db", "-o", "report.html")
    rows = table_rows(open_page((tmp_path / "report.html").as_uri()))
    assert rows[1:4] == ["original" + " 4.00" * 6, "generated" + " 5.00" * 6, "scaled" + " 1.25" * 6]
    assert {"Fluency +1.00 -1.48 to +3.48 t(2) = 1.73, p = 0.225 n/a", "Ecology 2", "Doctoral student 3"} <= set(rows)
