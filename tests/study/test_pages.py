import html
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from fastapi.testclient import TestClient

from titlesmith.study.server import create_app, links
from titlesmith.study.store import Study

ABC = {"best": "A", "second": "B", "worst": "C"}


def visit(study):
    return TestClient(create_app(study), base_url="http://127.0.0.1"), list(links(study, "").values())


def titles_on(page):
    return [html.unescape(title) for title in re.findall(r'<span class="title">(.*?)</span>', page)]


def checked_on(page):
    return dict(re.findall(r'name="([^"]+)" value="([^"]+)"[^>]* checked', page))


def test_letters_are_stored_as_the_numbers_from_before_the_shuffle(create):
    study = create("--items", 3)
    client, (link, *_) = visit(study)
    shown = titles_on(client.get(f"{link}?page=1").text)
    client.post(f"{link}?page=1", data=ABC)
    [ranking] = study.judgements().rankings
    assert [study.items[ranking.item].titles[number - 1] for number in ranking.values] == shown[:3]


@pytest.mark.parametrize("protocol", ["best-second-worst", "seven-point"])
def test_pages_differ_only_in_their_words_wherever_the_original_stands(create, protocol):
    study = create("--protocol", protocol, "--items", 8)
    client, (link, *_) = visit(study)
    client.post(f"{link}?page=0", data={"background": "Other", "field": "Ecology"})
    skeletons, places = set(), set()
    for number in range(2, 9):
        response = client.get(f"{link}?page={number}")
        page, titles = html.unescape(response.text), titles_on(response.text)
        places.add(next(place for place, title in enumerate(titles) if "Upland" in title))
        assert not re.search("original|oracle|ranker|generated|paper-", page + str(response.headers), re.IGNORECASE)
        for title in titles:
            page = page.replace(title, "")
        skeletons.add(re.sub(r"We followed the \w+|page=\d+|Abstract \d+", "", page))
    assert len(places) > 1 and len(skeletons) == 1


def test_raters_have_their_own_orders_and_answers(create):
    client, (ann, bob, _) = visit(create("--items", 4))
    orders = [[titles_on(client.get(f"{link}?page={n}").text) for n in range(1, 5)] for link in (ann, bob, ann)]
    assert orders[0] == orders[2] != orders[1]
    client.post(f"{ann}?page=1", data=ABC | {"rater": "rater-2"})
    assert checked_on(client.get(f"{ann}?page=1").text) == ABC
    assert not any(checked_on(client.get(f"{bob}?page={n}").text) for n in range(1, 5))


def test_only_a_whole_link_opens_a_page(create):
    study = create("--items", 2)
    client, (link, *_) = visit(study)
    for path in "/", "/docs", "/study.db", "/rate/rater-1", link[:-1], f"{link}?page=3", f"{link}?page=-1":
        response = client.get(path)
        assert response.status_code == 404 and "personal link" in response.text
    assert client.post(f"{link[:-1]}?page=1", data=ABC).status_code == 404
    assert client.post(f"{link}?page=1", data=ABC, headers={"Origin": "https://other.example"}).status_code == 403
    assert study.judgements().answers == []


@pytest.mark.parametrize(
    ("change", "message"),
    [({"worst": "A"}, "Title A is chosen more than once"), ({"second": "6"}, "Choose the second best")],
)
def test_a_faulty_answer_is_shown_again_and_not_saved(create, change, message):
    study = create("--items", 2)
    client, (link, *_) = visit(study)
    response = client.post(f"{link}?page=1", data=ABC | change)
    assert response.status_code == 422 and message in response.text
    assert checked_on(response.text)["best"] == "A"
    assert study.judgements().answers == []


def test_seven_point_needs_a_profile_and_every_mark(create):
    study = create("--protocol", "seven-point", "--items", 2)
    client, (link, *_) = visit(study)
    assert "Your field of study" in client.get(f"{link}?page=1").text
    assert client.post(f"{link}?page=0", data={"background": "Other", "field": " "}).status_code == 422
    page = client.post(f"{link}?page=0", data={"background": "Other", "field": '"><i>Ecology'}).text
    marks = dict.fromkeys(re.findall(r'type="radio" name="([^"]+)"', page), "4")
    refused = client.post(f"{link}?page=1", data=marks | {"B-fluency": "8"})
    assert "title B a mark from 1 to 7 for fluency" in refused.text and study.judgements().answers == []
    client.post(f"{link}?page=1", data=marks | {"B-fluency": "7"})
    assert checked_on(client.get(f"{link}?page=1").text) == marks | {"B-fluency": "7"}
    assert "<i>" not in client.get(f"{link}?page=0").text


def test_the_truth_comes_last_and_closes_the_answers(create):
    study = create("--items", 2)
    client, (link, *_) = visit(study)
    assert "All six titles were generated" in client.get(link).text
    assert "real title" not in client.post(f"{link}?page=2", data=ABC).text
    client.post(f"{link}?page=2", data=ABC | {"worst": "F"})
    assert checked_on(client.get(f"{link}?page=2").text)["worst"] == "F"
    end = client.post(f"{link}?page=1", data=ABC).text
    assert "real title" in end and not titles_on(end)
    saved = study.judgements()
    assert "real title" in client.post(f"{link}?page=1", data=ABC).text
    assert client.post(f"{link}?page=1", data=ABC | {"best": "D"}).status_code == 409
    assert study.judgements() == saved


def test_a_rater_is_told_when_an_answer_cannot_be_saved(create):
    study = create("--items", 2)
    client, (link, *_) = visit(study)
    study.path.unlink()
    response = client.post(f"{link}?page=1", data=ABC)
    assert response.status_code == 503 and "study.db" not in response.text


@pytest.mark.parametrize("url", ["rate.example.org", "ftp://example.org", "https://example.org/?a=1", "http://["])
def test_a_public_url_must_be_an_address(create, run, url):
    create("--items", 1)
    assert "--public-url must be" in run("serve", "study.db", "--public-url", url, status=2).err


@contextmanager
def server_until_killed(path, *options):
    """The real command, ended by SIGKILL. Gives its address and the links that it printed."""
    command = [sys.executable, "-c", "from titlesmith.cli import main; main()", "study", "serve", path, "--port", "0"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            yield address, [server.stdout.readline().split()[1] for _ in range(4)]
        finally:
            server.kill()


def test_answers_and_links_outlive_a_killed_server(create):
    study = create("--items", 4)
    with server_until_killed(study.path, "--raters", "4") as (_, first), ThreadPoolExecutor(8) as pool:
        pages = [f"{link}?page={number}" for link in first for number in (1, 2)]
        list(pool.map(lambda page: urlopen(page, b"best=A&second=B&worst=C").close(), pages))
    assert len(Study(study.path).judgements().rankings) == 8

    with server_until_killed(study.path, "--public-url", "https://rate.example.org/titles/") as (address, second):
        paths = [urlsplit(link).path for link in first]
        assert second == [f"https://rate.example.org/titles{path}" for path in paths]
        with urlopen(Request(address + paths[3], headers={"Host": "rate.example.org"})) as response:
            assert "Abstract 3 of 4" in response.read().decode()
        with pytest.raises(OSError, match="400"):
            urlopen(Request(address + paths[3], headers={"Host": "other.example.org"}))
