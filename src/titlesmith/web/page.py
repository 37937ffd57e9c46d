"""The page, and the routes that only it uses. They are not in the schema, and may change with it."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse

from titlesmith.batch.run import write_results
from titlesmith.domains import CATEGORIES, GROUPS, group_of
from titlesmith.notation import to_tex
from titlesmith.options import MAX_TITLES
from titlesmith.style import VENUES
from titlesmith.web.desk import AtDesk
from titlesmith.web.exports import Exports
from titlesmith.web.schema import MAX_UPLOAD_BYTES, CheckQuestion, Wishes
from titlesmith.web.uploads import name_of, read_upload

STATIC = Path(__file__).parent / "static"
# A formula as Pandoc tells it from two prices, an escape already made, or a sign that LaTeX would obey.
_LATEX_SIGNS = re.compile(r"\$(?=\S)[^$]+(?<=\S)\$(?!\d)|\\.|(?P<sign>[&%#_$^~<>])")
_SPELLED = {"^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$"}

router = APIRouter(include_in_schema=False)


async def _exports(request: Request) -> Exports:
    return request.app.state.exports


Running = Annotated[Exports, Depends(_exports)]


@router.get("/")
async def page() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@router.get("/page/choices")
async def choices() -> dict[str, Any]:
    fields: dict[str, list[tuple[str, str]]] = {}
    for code, name in sorted(CATEGORIES.items(), key=lambda item: (GROUPS[group_of(item[0])], item[1])):
        fields.setdefault(GROUPS[group_of(code)], []).append((code, name))
    venues = [(venue.name, venue.label) for venue in VENUES.values()]
    return {"fields": fields, "venues": venues, "max_titles": MAX_TITLES, "max_upload_bytes": MAX_UPLOAD_BYTES}


@router.post("/page/latex")
def latex(question: CheckQuestion) -> str:
    """The title as it can be pasted into \\title{}."""

    def escaped(found: re.Match[str]) -> str:
        return _SPELLED.get(found[0], f"\\{found[0]}") if found["sign"] else found[0]

    return _LATEX_SIGNS.sub(escaped, to_tex(question.title, question.abstract or ""))


@router.post("/page/exports")
async def start_export(
    file: UploadFile,
    wishes: Annotated[str, Form()],
    request: Request,
    desk: AtDesk,
    exports: Running,
    column: Annotated[list[str] | None, Form()] = None,
) -> dict[str, Any]:
    wished = Wishes.model_validate_json(wishes)
    papers = await desk.reading.answer(request, lambda: read_upload(file, column or []))
    return exports.start(name_of(file), papers, wished).progress()


@router.get("/page/exports/{id}")
async def export_progress(id: str, exports: Running) -> dict[str, Any]:
    return exports.find(id).progress()


@router.post("/page/exports/{id}/stop")
async def stop_export(id: str, exports: Running) -> None:
    exports.find(id).stop()


@router.get("/page/exports/{id}/titles.{kind}")
def download_export(id: str, kind: Literal["xlsx", "csv", "jsonl"], exports: Running) -> Response:
    export = exports.find(id)
    with TemporaryDirectory(prefix="titlesmith-") as folder:
        write_results(export.rows(), path := Path(folder, f"titles.{kind}"), export.n)
        table = path.read_bytes()
    disposition = f"attachment; filename*=utf-8''{quote(Path(export.name).stem, safe='')}-titles.{kind}"
    return Response(table, media_type="application/octet-stream", headers={"Content-Disposition": disposition})
