"""The public routes."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.concurrency import run_in_threadpool

from titlesmith import style
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Check, Suggestion
from titlesmith.readers.abstract import make_paper
from titlesmith.web.desk import AtDesk
from titlesmith.web.schema import CheckQuestion, PaperAnswer, Refusal, SuggestAnswer, SuggestQuestion
from titlesmith.web.uploads import read_upload

router = APIRouter(
    responses={
        "4XX": {"model": Refusal, "description": "Bad input, a limit passed, or a request from another site."},
        503: {"model": Refusal, "description": "The queue is full, or the model is still loading."},
    }
)


@router.post("/api/suggest", response_model=SuggestAnswer)
async def suggest(question: SuggestQuestion, request: Request, desk: AtDesk) -> Any:
    """Ranked titles for one abstract, best first."""
    paper = await run_in_threadpool(make_paper, question.id, question.title, question.abstract)
    if paper.error:
        raise TitlesmithError(paper.error)
    result = await desk.titling.answer(request, partial(desk.titles_for(question), paper))
    if result.error:
        raise TitlesmithError(result.error)
    return result.to_dict()


@router.post("/api/check")
async def check(question: CheckQuestion, request: Request, desk: AtDesk) -> Suggestion | Check:
    """The style rules on one title. Without an abstract this needs no model, and never waits for it."""
    title, abstract, venue = question.title, question.abstract, question.venue or question.options.venue
    if not title.strip():
        raise TitlesmithError("The title is empty.")
    if abstract is None:
        return await run_in_threadpool(style.check, title, venue)
    wishes = question.options.model_copy(update={"venue": venue})
    return await desk.scoring.answer(request, lambda: desk.score(title, abstract, wishes))


@router.post("/api/read", response_model=list[PaperAnswer])
async def read(
    file: UploadFile,
    request: Request,
    desk: AtDesk,
    column: Annotated[list[str] | None, Form(description="A table's column, such as abstract=Summary.")] = None,
) -> Any:
    """The title, abstract and domain of each paper in a manuscript or an export, in the file's order."""
    return await desk.reading.answer(request, lambda: [paper.to_dict() for paper in read_upload(file, column or [])])


@router.get("/healthz")
async def healthz(desk: AtDesk) -> dict[str, str]:
    """200 once the model is ready."""
    _ = desk.titler
    return {"status": "ready"}
