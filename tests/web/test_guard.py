import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from titlesmith.errors import TitlesmithError
from titlesmith.web.guard import listen, protect


def guarded(*allowed):
    """Called in this process: the names below are only header values, and nothing is sent to them."""
    app = FastAPI()

    @app.api_route("/", methods=["GET", "POST"])
    async def length(request: Request):
        return len(await request.body())

    protect(app, allowed, max_body_bytes=100)
    return TestClient(app, base_url="http://127.0.0.1:8000")


@pytest.mark.parametrize(
    ("allowed", "host", "status"),
    [
        ((), "localhost:8000", 200),
        ((), "[::1]:8000", 200),
        ((), "other.example", 400),
        ((), "localhost.other.example", 400),
        ((), "other.example@localhost", 400),
        ((), "192.0.2.7", 400),
        ((), "[", 400),
        (("Lab.example:443",), "lab.example", 200),
        (("0.0.0.0",), "192.0.2.7:8000", 200),
        (("0.0.0.0",), "other.example", 400),
    ],
)
def test_hosts(allowed, host, status):
    assert guarded(*allowed).get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://lab.example"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_only_its_own_pages_may_post(headers, status):
    assert guarded("lab.example").post("/", headers=headers).status_code == status


def test_another_site_may_link_to_the_page_but_not_embed_it():
    def status(destination):
        return guarded().get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}).status_code

    assert (status("document"), status("iframe"), status("script")) == (200, 403, 403)


def test_a_body_is_limited_whether_or_not_it_declares_its_length():
    client = guarded()
    assert client.post("/", content=b"x" * 100).json() == 100
    for content in b"x" * 101, iter([b"x" * 60] * 2):
        response = client.post("/", content=content)
        assert response.status_code == 413 and "100 bytes" in response.json()["detail"]


def test_a_busy_port_is_named():
    with listen("127.0.0.1", 0) as first, pytest.raises(TitlesmithError, match=r"Port \d+ is in use.*--port"):
        listen("127.0.0.1", first.getsockname()[1])
