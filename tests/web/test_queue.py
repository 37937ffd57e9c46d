import json
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx2
import pytest


def suggest(client, abstract, id, **request):
    return client.post("/api/suggest", json={"abstract": abstract, "id": id, "n": 1}, **request)


def start_export(client, abstract, count, **wishes):
    table = "id,abstract\n" + "".join(f"e{number},{abstract}\n" for number in range(count))
    data = {"wishes": json.dumps({"n": 1, **wishes})}
    return client.post("/page/exports", files={"file": ("papers.csv", table)}, data=data)


def rows_once_over(client, export):
    while client.get(f"/page/exports/{export}").json()["state"] in ("waiting", "running"):
        time.sleep(0.1)
    return [json.loads(line) for line in client.get(f"/page/exports/{export}/titles.jsonl").text.splitlines()]


def test_a_full_queue_refuses_at_once_and_the_rest_are_answered(held, abstract):
    with ThreadPoolExecutor(5) as clients:
        asked = [clients.submit(suggest, held.client, abstract, str(number)) for number in range(5)]
        refused = next(as_completed(asked)).result()
        assert refused.status_code == 503 and "queue" in refused.text and "Retry-After" in refused.headers
        assert held.client.post("/api/check", json={"title": "Otters"}).status_code == 200
        assert held.client.post("/api/check", json={"title": "Salt", "abstract": abstract}).json()["score"] >= 0
        held.open()
    answered = {str(number): answer.result() for number, answer in enumerate(asked) if answer.result() is not refused}
    assert [answer.json()["id"] for answer in answered.values()] == list(answered)


def test_a_client_that_leaves_gives_up_its_place(held, abstract):
    with ThreadPoolExecutor(2) as clients:
        for id in "ab":
            clients.submit(suggest, held.client, abstract, id)
        held.await_arrivals(2)
        for _ in range(3):
            with pytest.raises(httpx2.ReadTimeout):
                suggest(held.client, abstract, "gone", timeout=httpx2.Timeout(120, read=0.3))
        held.client.get("/healthz")
        held.open()
    assert sorted(held.seen) == ["a", "b"]


def test_an_export_lets_a_single_request_through_and_can_be_stopped(held, abstract):
    export = start_export(held.client, abstract, 50).json()["id"]
    held.await_arrivals(2)
    with ThreadPoolExecutor(5) as clients:
        asked = [clients.submit(suggest, held.client, abstract, "single") for _ in range(5)]
        assert next(as_completed(asked)).result().status_code == 503  # so the other four are in the queue
        held.turnstile.release(2)
        held.await_arrivals(2)
        assert "single" in held.seen
        held.client.post(f"/page/exports/{export}/stop")
        held.open()
    rows = rows_once_over(held.client, export)
    assert [row["id"] for row in rows] == [f"e{number}" for number in range(50)]
    assert rows[0]["suggestions"] and "stopped" in rows[-1]["error"]


def test_exports_queue_up_to_a_limit(held, abstract):
    assert "no venue" in start_export(held.client, abstract, 1, venue="Natur").json()["detail"]
    assert "'n'" in start_export(held.client, abstract, 1, n=99).json()["detail"]
    answers = [start_export(held.client, abstract, 1) for _ in range(5)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 200, 503]
    for answer in answers[1:4]:
        held.client.post(f"/page/exports/{answer.json()['id']}/stop")
    assert "stopped" in rows_once_over(held.client, answers[1].json()["id"])[0]["error"]
    assert held.client.get("/page/exports/unknown").status_code == 404
