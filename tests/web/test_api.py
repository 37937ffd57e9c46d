import json
import re
import signal
import subprocess
import sys
from concurrent.futures import Future

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.paper import Paper
from titlesmith.style import check
from titlesmith.web.app import create_app
from titlesmith.web.schema import MAX_RECORDS, MAX_UPLOAD_BYTES


def test_suggest_answers_as_the_library_does(client, titler, abstract):
    question = {"abstract": abstract, "domain": "physics.chem-ph", "n": 3, "avoid": ["height"], "title": "Hot Water"}
    [expected] = titler.suggest_many([Paper("1", "Hot Water", abstract)], "physics.chem-ph", n=3, avoid="height")
    assert expected.suggestions and expected.current
    assert client.post("/api/suggest", json=question).json() == expected.to_dict()


def test_a_suggestion_checked_against_its_abstract_keeps_its_score(client, abstract):
    options = {"domain": ["physics.chem-ph"], "require": ["salt"], "venue": "plos"}
    best = client.post("/api/suggest", json={"abstract": abstract, "n": 2, **options}).json()["suggestions"][0]
    again = client.post("/api/check", json={"title": best["title"], "abstract": abstract, "options": options}).json()
    assert again == {**best, **{name: pytest.approx(best[name], abs=1e-3) for name in ("score", "ranker_probability")}}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"abstract": " "}, "empty"),
        ({"abstract": "TO DO"}, "placeholder"),
        ({"abstract": "word " * 20_000}, "50000 characters"),
        ({"abstract": None}, "abstract"),
        ({"abstract": "Half of a character \ud800 is here."}, "abstract"),
        ({"domain": ["cs.LC"]}, "cs.CL"),
        ({"n": 21}, "20"),
        ({"n": 0}, "'n'"),
        ({"venue": "Natur"}, "no venue"),
        ({"form": "haiku"}, "question"),
        ({"max_word": 5}, "'max_word' is not a field"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, abstract, fault, cause):
    body = json.dumps({"abstract": abstract, **fault})
    response = client.post("/api/suggest", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert cause in response.json()["detail"] and len(response.text) < 500


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        ("{", "application/json", "not valid JSON"),
        ("{}", "application/json", "'title' is missing"),
        ('{"title": " "}', "application/json", "empty"),
        ('{"title": "Otters", "abstract": ""}', "application/json", "abstract is empty"),
        ('{"title": "Otters"}', "text/plain", "Content-Type"),
        pytest.param("[" * 100_000, "application/json", "body", id="nested"),
        pytest.param(" " * 1_000_001, "application/json", "1 MB", id="large"),
    ],
)
def test_a_bad_body_is_refused(client, body, kind, cause):
    response = client.post("/api/check", content=body, headers={"Content-Type": kind})
    assert response.is_client_error and cause in response.json()["detail"]


@given(st.text(max_size=60).map("Otters{}".format))
def test_check_answers_for_any_title_as_the_library_does(client, title):
    assert (
        client.post("/api/check", json={"title": title, "venue": "nature"}).json() == check(title, "nature").to_dict()
    )


def test_the_rules_and_the_page_need_no_model(start, titler, abstract):
    client = start(create_app(loading := Future()))
    assert client.get("/").status_code == client.post("/api/check", json={"title": "Otters"}).status_code == 200
    for early in client.get("/healthz"), client.post("/api/suggest", json={"abstract": abstract}):
        assert early.status_code == 503 and "loading" in early.text and "Retry-After" in early.headers
    loading.set_result(titler)
    assert client.get("/healthz").status_code == 200


def test_read_gives_every_record(client, export, abstract):
    first, empty, _ = client.post("/api/read", files={"file": ("Papers.CSV", export)}).json()
    assert list(first) == ["id", "title", "abstract", "domain", "warnings", "error"]
    assert (first["abstract"], first["error"]) == (abstract, None)
    assert "empty" in empty["error"]


@pytest.mark.parametrize("name", ["../up.txt", "C:\\Users\\me\\up.txt", "é" * 300 + ".txt", "..", "-"])
def test_an_upload_may_have_any_name(client, abstract, name):
    [paper] = client.post("/api/read", files={"file": (name, abstract)}).json()
    assert paper["abstract"] == abstract and not re.search(r"[/\\]", paper["id"])


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("paper.pdf", lambda: b"%PDF-1.4 and no more", 422, "paper.pdf"),
        ("paper.txt", lambda: b"TO DO", 422, "placeholder"),
        ("many.csv", lambda: b"title,abstract\n" + b"Otters,They dive at night.\n" * (MAX_RECORDS + 1), 413, "5,000"),
        ("huge.pdf", lambda: bytes(MAX_UPLOAD_BYTES + 200_000), 413, "50 MB"),
    ],
)
def test_an_unusable_upload_is_refused(client, name, content, status, cause):
    response = client.post("/api/read", files={"file": (name, content())})
    assert response.status_code == status
    assert cause in response.json()["detail"] and "titlesmith-" not in response.text


@pytest.mark.parametrize(
    ("title", "latex"),
    [
        ("R&D in 95% of top_k", r"R\&D in 95\% of top\_k"),
        ("From $5 to $6", r"From \$5 to \$6"),
        (r"$x_i$ \& α", r"$x_i$ \& $\alpha$"),
    ],
)
def test_latex_can_be_pasted(client, title, latex):
    assert client.post("/page/latex", json={"title": title}).json() == latex


def test_the_schema_holds_the_public_routes_alone(client):
    assert set(client.get("/openapi.json").json()["paths"]) == {"/api/suggest", "/api/check", "/api/read", "/healthz"}
    assert client.get("/docs").status_code == 404
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400


SERVE = [sys.executable, "-m", "titlesmith", "serve", "--port", "0", "--model"]


@pytest.mark.usefixtures("titler")
def test_the_command_serves_this_machine_and_stops_quietly_even_in_an_export(abstract):
    upload = {"files": {"file": ("papers.csv", "abstract\n" + f"{abstract}\n" * 500)}, "data": {"wishes": "{}"}}
    with subprocess.Popen([*SERVE, "small"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            assert "The model is ready.\n" in server.stderr
            assert httpx2.get(f"{url}/healthz", trust_env=False, timeout=120).status_code == 200
            export = httpx2.post(f"{url}/page/exports", trust_env=False, timeout=120, **upload)
            assert export.status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
        assert not server.stderr.read().strip()


def test_the_command_stops_if_the_model_does_not_load():
    run = subprocess.run([*SERVE, "no-such-model"], capture_output=True, text=True, timeout=120)
    assert run.returncode == 2 and "no-such-model" in run.stderr and "Traceback" not in run.stderr
