"""The service's routes, and with them its OpenAPI description."""

import re
import time
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Depends, FastAPI, File, Form, Query, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from starlette.routing import Match

from ..batch.job import page_numbers
from ..extras import MissingExtraError, require
from ..tasks.asking.fields import fields_and_questions
from .desk import Answer, Desk, Job, Order, Refusal
from .formats import MEDIA_TYPES, ParseFormat
from .guard import Guard, refused, too_large

_PAGE_POLICY = (
    "default-src 'none'; connect-src 'self'; frame-src blob:; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline' data:; frame-ancestors 'none'"
)


class Problem(BaseModel):
    detail: str


class JobState(BaseModel):
    id: str
    status: Literal["queued", "running", "done", "partial", "failed"]
    #: Of the pages that were asked for, once the file is open.
    pages: int | None = None
    pages_read: int = 0
    error: str | None = None
    #: Seconds until the result is deleted, once there is one.
    expires_in: float | None = None


def _problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    reasons = {
        400: "The form is malformed",
        401: "The token is missing or wrong",
        403: "The Host or the Origin is foreign",
        404: "There is no such job, or its time is up",
        408: "The upload has stalled",
        409: "The job has not finished",
        413: "The upload is too large",
        422: "The file cannot be read, or a parameter is wrong",
        501: "The model extra is not installed",
        503: "The queue is full, or the service is stopping: see Retry-After",
    }
    return {status: {"model": Problem, "description": reasons[status]} for status in (401, 403, *statuses)}


_UPLOADING = _problems(400, 408, 413, 422, 501, 503)
_RESULT: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The bytes that the command writes",
        "content": {media.partition(";")[0]: {} for media in MEDIA_TYPES.values()},
        "headers": {
            "X-Status": {"description": "partial if something was not read", "schema": {"enum": ["done", "partial"]}},
            "X-Problem": {"description": "What was not read, percent-encoded", "schema": {"type": "string"}},
        },
    }
}


def _upload(
    file: Annotated[UploadFile, File(description="A PDF, an image, an office file or a web page")],
    pages: Annotated[str | None, Query(description="As in 1,3-5,9-", max_length=200)] = None,
    password: Annotated[str | None, Form()] = None,
) -> Order:
    try:
        numbers = page_numbers(pages) if pages is not None else None
    except ValueError as error:
        raise Refusal(422, f"pages: {error}") from error
    # The name is the caller's, and is only ever shown.
    name = re.split(r"[/\\]", file.filename or "")[-1][-200:] or "upload"
    return Order(name, file.file.read(), "", numbers, password)


def _asked(
    fields: Annotated[str | None, Form(description="invoice, receipt, or the JSON of a fields file")] = None,
    question: Annotated[list[str], Form(description="May be repeated")] = [],  # noqa: B006 (FastAPI copies it)
    locale: Annotated[str | None, Form(description="As in en_US")] = None,
) -> dict[str, Any]:
    if not fields and not question:
        return {"fields": {}}
    try:
        require("model")
        return {"fields": fields_and_questions(fields or None, question, locale), "locale": locale or None}
    except ValueError as error:
        raise Refusal(422, str(error)) from error
    except MissingExtraError as error:
        raise Refusal(501, str(error)) from error


Upload = Annotated[Order, Depends(_upload)]
Asked = Annotated[dict[str, Any], Depends(_asked)]


def create_app(desk: Desk, on_loopback: bool, token: str | None, max_bytes: int) -> FastAPI:
    # The pages that show the description would load their scripts from elsewhere.
    app = FastAPI(title="ernie-layout", version=version("ernie-layout"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, desk=desk, on_loopback=on_loopback, token=token, max_bytes=max_bytes)
    guarded = [Depends(HTTPBearer(auto_error=False))] if token else []

    @app.exception_handler(Refusal)
    async def refuse(request: Request, refusal: Refusal) -> Response:
        return refused(refusal)

    @app.exception_handler(RequestValidationError)
    async def refuse_parameters(request: Request, error: RequestValidationError) -> Response:
        return refused(Refusal(422, "; ".join(f"{own['loc'][-1]}: {own['msg']}" for own in error.errors())))

    @app.exception_handler(405)
    async def name_methods(request: Request, error: Exception) -> Response:
        """Starlette names only those of the first route with that path."""
        routes = [route for route in app.routes if route.matches(request.scope)[0] is not Match.NONE]
        allowed = sorted({method for route in routes for method in getattr(route, "methods", ())})
        return JSONResponse({"detail": "Method Not Allowed"}, 405, {"Allow": ", ".join(allowed)})

    def checked(order: Order) -> Order:
        if len(order.content) > max_bytes:
            raise Refusal(413, too_large(max_bytes))
        if order.fields and order.format not in ("json", "html"):
            raise Refusal(422, "format: answers come as json or html")
        return order

    def job_of(key: str) -> Job:
        if key not in desk.jobs:
            raise Refusal(404, "there is no such job, or its time is up")
        return desk.jobs[key]

    @app.get("/", include_in_schema=False)
    async def front_page() -> Response:
        page = files(__package__).joinpath("front.html").read_bytes()
        return HTMLResponse(page, headers={"Content-Security-Policy": _PAGE_POLICY})

    @app.get("/health", responses=_problems(503))
    async def health() -> dict[str, int | str]:
        """Whether the service takes work, and how much it has."""
        if desk.is_closing:
            raise Refusal(503, "the service is stopping")
        return {"status": "ok", "workers": desk.workers.count, "in_hand": desk.in_hand, "capacity": desk.capacity}

    @app.post("/v1/parse", response_class=Response, responses=_RESULT | _UPLOADING, dependencies=guarded)
    async def parse(order: Upload, format: ParseFormat = "md") -> Response:
        """A file's text, layout and tables. `tables` is a ZIP of CSV files, and `html` is the viewer."""
        return _response(await desk.answer(checked(order._replace(format=format))))

    @app.post("/v1/ask", response_class=Response, responses=_RESULT | _UPLOADING, dependencies=guarded)
    async def ask(order: Upload, asked: Asked, format: Literal["json", "html"] = "json") -> Response:
        """Fields and answers, as `ask` writes them, or marked in the viewer."""
        if not asked["fields"]:
            raise Refusal(422, "give fields, or at least one question")
        return _response(await desk.answer(checked(order._replace(format=format, **asked))))

    @app.post("/v1/jobs", status_code=202, responses=_UPLOADING, dependencies=guarded)
    async def submit(order: Upload, asked: Asked, response: Response, format: ParseFormat | None = None) -> JobState:
        """Parses in the background; or asks, if there are fields or questions."""
        key = desk.submit(checked(order._replace(format=format or ("json" if asked["fields"] else "md"), **asked)))
        response.headers["Location"] = f"/v1/jobs/{key}"
        return _state(key, job_of(key))

    @app.get("/v1/jobs/{id}", responses=_problems(404, 422), dependencies=guarded)
    async def state(id: str) -> JobState:
        """How far a job is."""
        return _state(id, job_of(id))

    @app.get(
        "/v1/jobs/{id}/result",
        response_class=Response,
        responses=_RESULT | _problems(404, 409, 422, 503),
        dependencies=guarded,
    )
    async def result(id: str) -> Response:
        """What /v1/parse or /v1/ask would have answered."""
        if (job := job_of(id)).outcome is None:
            raise Refusal(409, "the job has not finished")
        job.is_fetched = True
        return refused(job.outcome) if isinstance(job.outcome, Refusal) else _response(job.outcome)

    @app.delete("/v1/jobs/{id}", status_code=204, responses=_problems(404, 422), dependencies=guarded)
    async def delete(id: str) -> None:
        """Forgets a job and its result. One that is running goes on to its end."""
        job_of(id)
        del desk.jobs[id]

    return app


def _response(answer: Answer) -> Response:
    headers = {"X-Status": "partial" if answer.problem else "done", "X-Pages": str(answer.pages)}
    headers |= {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if answer.problem:
        headers["X-Problem"] = quote(answer.problem[:500], safe=" ,;:()[]", errors="replace")
    return Response(answer.content, media_type=answer.media_type, headers=headers)


def _state(key: str, job: Job) -> JobState:
    left = None if job.expiry is None else round(max(job.expiry - time.monotonic(), 0), 1)
    if isinstance(job.outcome, Refusal):
        return JobState(id=key, status="failed", error=job.outcome.detail, expires_in=left)
    if done := job.outcome:
        status: Any = "partial" if done.problem else "done"
        return JobState(
            id=key, status=status, pages=done.pages, pages_read=done.pages, error=done.problem, expires_in=left
        )
    read, pages = worker.pages_read() if (worker := job.worker) else (0, 0)
    return JobState(id=key, status="running" if job.is_started else "queued", pages=pages or None, pages_read=read)
