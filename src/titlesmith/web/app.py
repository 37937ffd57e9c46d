"""The application: routes, guard, and how refusals are worded."""

import mimetypes
from collections.abc import AsyncIterator, Iterable, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from titlesmith import style
from titlesmith.errors import TitlesmithError
from titlesmith.web import api, page
from titlesmith.web.desk import Desk
from titlesmith.web.exports import Exports
from titlesmith.web.guard import NO_TELEMETRY, protect
from titlesmith.web.schema import MAX_UPLOAD_BYTES, MAX_WAITING

if TYPE_CHECKING:
    from titlesmith.titler import Titler

_FORM_OVERHEAD_BYTES = 100_000
# Some Windows registries call it text/plain, and a browser then refuses to run it.
mimetypes.add_type("text/javascript", ".js")


def create_app(loading: "Future[Titler]", allowed_hosts: Iterable[str] = (), max_waiting: int = MAX_WAITING) -> FastAPI:
    """What needs the model answers 503 until `loading` gives it."""
    desk = Desk(loading, max_waiting)
    exports = Exports(desk)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # The rules read their word lists when first used, which should not fall on a request.
        await run_in_threadpool(style.check, "DNA Is Measured in Otters of Lake Victoria")
        yield
        exports.close()
        desk.close()

    app = FastAPI(
        title="Titlesmith",
        summary="Ranked, faithful titles for research papers.",
        version=version("titlesmith"),
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's two documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry=NO_TELEMETRY,
    )
    app.state.desk, app.state.exports = desk, exports
    app.include_router(api.router)
    app.include_router(page.router)
    app.mount("/static", StaticFiles(directory=page.STATIC))
    for kind in TitlesmithError, RequestValidationError, ValidationError:
        app.add_exception_handler(kind, _refuse)
    protect(app, allowed_hosts, MAX_UPLOAD_BYTES + _FORM_OVERHEAD_BYTES)
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    """One sentence for a person, where FastAPI would send a list that repeats the whole input."""
    faults = error.errors() if isinstance(error, RequestValidationError | ValidationError) else None
    detail = " ".join(map(_described, faults[:3])) if faults else str(error)
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)


def _described(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON: {fault['ctx']['error']}."
    field = ".".join(str(part)[:80] for part in fault["loc"] if part != "body")
    if not field:
        return "Send a JSON object of Unicode text, with the header Content-Type: application/json."
    if fault["type"] == "missing":
        return f"'{field}' is missing."
    if fault["type"] == "extra_forbidden":
        return f"'{field}' is not a field of this request: see /openapi.json."
    return f"'{field}': {fault['msg']}."
