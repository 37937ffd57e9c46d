"""The pages that raters see: plain forms, with no script. Links are relative, so a proxy may add a path in front."""

import logging
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException

from titlesmith.errors import TitlesmithError
from titlesmith.study.form import CHOICE_LABELS, FACTOR_QUESTIONS, Form, items_in_order
from titlesmith.study.protocols import SCALE, Profile, Protocol
from titlesmith.study.store import StorageError, Study
from titlesmith.web.guard import NO_TELEMETRY, protect

BACKGROUNDS = (
    "Undergraduate student", "Master's student", "Doctoral student", "Postdoctoral researcher", "Faculty member",
    "Researcher outside a university", "Other",
)  # fmt: skip
MAX_FIELD_CHARS = 200
_MAX_BODY_BYTES = 16_384
_NO_SUCH_PAGE = (
    "There is no page at this address. Open the whole of the personal link that you were sent, or ask the study's "
    "organiser for it."
)

_log = logging.getLogger(__name__)
_templates = Environment(
    loader=PackageLoader("titlesmith.study"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_templates.globals.update(
    choices=CHOICE_LABELS, factors=FACTOR_QUESTIONS, scale=SCALE, backgrounds=BACKGROUNDS, max_chars=MAX_FIELD_CHARS
)


def public_host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not any(sign in url for sign in "?#@ "):
            return parts.hostname.encode("idna").decode()
    except ValueError:
        pass
    raise TitlesmithError(f"--public-url must be an address such as https://rate.example.org, not '{url}'.")


def links(study: Study, base_url: str) -> dict[str, str]:
    return {rater: f"{base_url.rstrip('/')}/rate/{token}" for rater, token in study.tokens().items()}


def create_app(study: Study, allowed_hosts: Iterable[str] = ()) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry=NO_TELEMETRY)
    protect(app, allowed_hosts, _MAX_BODY_BYTES)
    assets = files("titlesmith.study") / "templates"

    @app.get("/study.css")
    def style() -> Response:
        return Response((assets / "study.css").read_bytes(), media_type="text/css")

    @app.get("/icon.svg")
    def icon() -> Response:
        return Response((assets / "icon.svg").read_bytes(), media_type="image/svg+xml")

    @app.get("/rate/{token}")
    def show(token: str, page: str | None = None) -> Response:
        return _Visit(study, token).show(page)

    @app.post("/rate/{token}")
    def submit(token: str, fields: Annotated[Mapping[str, Any], Depends(_fields)], page: str = "") -> Response:
        return _Visit(study, token).submit(page, fields)

    @app.exception_handler(HTTPException)
    def refuse(request: Request, error: HTTPException) -> Response:
        return _notice(request, error.status_code, _NO_SUCH_PAGE if error.status_code == 404 else error.detail)

    @app.exception_handler(StorageError)
    def apologise(request: Request, error: StorageError) -> Response:
        _log.error("%s", error)
        return _notice(request, 503, "The study cannot save or load answers just now. Go back and try again later.")

    return app


class _Visit:
    """One request by one rater. Page 0 has the instructions, and pages from 1 an abstract each."""

    def __init__(self, study: Study, token: str) -> None:
        if (rater := study.rater_with(token)) is None:
            raise HTTPException(404)
        self.study, self.rater, self.token = study, rater, token
        self.own = study.judgements(rater)
        self.unanswered = study.unanswered(self.own)
        self.order = items_in_order(study, rater)
        self.seven_point = study.protocol == Protocol.SEVEN_POINT
        self.needs_profile = self.seven_point and rater not in self.own.profiles

    def show(self, page: str | None) -> Response:
        if not self.unanswered:
            return self._render("end.html")
        number = self._number(page) if page is not None else self._next_page() if self.own.answers else 0
        if number == 0 or self.needs_profile:
            profile = self.own.profiles.get(self.rater)
            return self._render("welcome.html", fields=vars(profile) if profile else {})
        return self._item_page(number, self._form(number).filled(self.own))

    def submit(self, page: str, fields: Mapping[str, Any]) -> Response:
        number = self._number(page)
        if number == 0:
            return self._submit_profile(fields)
        if self.needs_profile and self.unanswered:
            return RedirectResponse(self.token, 303)
        form = self._form(number)
        try:
            answers = form.answers(fields)
        except TitlesmithError as error:
            return self._item_page(number, fields, str(error))
        if not self.study.save(self.rater, answers):
            raise HTTPException(409, "You have finished this study, so your answers can no longer be changed.")
        self.unanswered.discard(form.item)
        onward = number < len(self.order) and self.unanswered
        return RedirectResponse(f"{self.token}?page={number + 1}" if onward else self.token, 303)

    def _submit_profile(self, fields: Mapping[str, Any]) -> Response:
        if self.seven_point and self.unanswered:
            background, field = str(fields.get("background")), " ".join(str(fields.get("field", "")).split())
            if background not in BACKGROUNDS or not field.isprintable() or not 0 < len(field) <= MAX_FIELD_CHARS:
                problem = f"Choose your background, and name your field in up to {MAX_FIELD_CHARS} characters."
                return self._render("welcome.html", problem, fields=fields)
            self.study.save_profile(self.rater, Profile(background, field))
        return RedirectResponse(f"{self.token}?page={self._next_page()}", 303)

    def _number(self, page: str) -> int:
        if page not in map(str, range(len(self.order) + 1)):
            raise HTTPException(404)
        return int(page)

    def _next_page(self) -> int:
        return next((number for number, item in enumerate(self.order, 1) if item in self.unanswered), 0)

    def _form(self, number: int) -> Form:
        return Form(self.study, self.rater, self.order[number - 1])

    def _item_page(self, number: int, fields: Mapping[str, Any], problem: str | None = None) -> Response:
        # The template is given only what a rater may see.
        form = self._form(number)
        last = self.unanswered == {form.item}
        shown = {"abstract": form.abstract, "titles": form.titles, "number": number, "last": last}
        return self._render("abstract.html", problem, fields=fields, **shown)

    def _render(self, template: str, problem: str | None = None, **values: Any) -> Response:
        total = len(self.order)
        common = {"root": "../", "seven_point": self.seven_point, "total": total, "saved": total - len(self.unanswered)}
        html = _templates.get_template(template).render(problem=problem, **common, **values)
        return HTMLResponse(html, 422 if problem else 200)


async def _fields(request: Request) -> Mapping[str, Any]:
    return await request.form(max_files=0)


def _notice(request: Request, status: int, message: str) -> Response:
    root = "../" * (request.url.path.count("/") - 1)
    return HTMLResponse(_templates.get_template("notice.html").render(root=root, message=message, problem=None), status)
