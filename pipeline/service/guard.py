"""What is decided before a request's body is read: who may ask, how much, and whether there is room."""

import asyncio
import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..batch.job import MEGABYTE
from .desk import Desk, Refusal

#: They tell nothing of any document, so they need no token.
OPEN_PATHS = ("/", "/health", "/openapi.json")
RETRY_SECONDS = 2
#: An upload that sends nothing for so long loses its place in the queue.
STALL_SECONDS = 30
#: For the form around the file.
FORM_BYTES = 64 * 1024


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def refused(refusal: Refusal) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_SECONDS)}}.get(refusal.status)
    return JSONResponse({"detail": refusal.detail.encode(errors="replace").decode()}, refusal.status, headers)


def too_large(limit: int) -> str:
    return f"the upload is past the limit of {limit / MEGABYTE:,g} MB (--max-upload-mb)"


class Guard:
    def __init__(self, app: ASGIApp, desk: Desk, on_loopback: bool, token: str | None, max_bytes: int) -> None:
        self.app, self.desk, self.on_loopback, self.token, self.max_bytes = app, desk, on_loopback, token, max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        brings_work = scope["method"] == "POST"
        try:
            self._check(Headers(scope=scope), scope["path"])
            if brings_work:
                self.desk.admit()
        except Refusal as refusal:
            return await refused(refusal)(scope, receive, send)
        try:
            await self.app(scope, self._limited(receive), send)
        finally:
            if brings_work:
                self.desk.release()

    def _check(self, headers: Headers, path: str) -> None:
        """A web page can reach loopback under its own name, or post a form to it."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if self.on_loopback:
            try:
                is_own = "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
            except ValueError:
                is_own = False
            if not is_own or origin not in (None, f"http://{host}"):
                raise Refusal(403, "on loopback, the service answers no other Host or Origin than its own")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and secrets.compare_digest(
            given.encode("latin-1"), (self.token or "").encode()
        )
        if self.token and path not in OPEN_PATHS and not is_known:
            raise Refusal(401, "send the service's token, as in Authorization: Bearer TOKEN")
        if int(headers.get("content-length", 0)) > self.max_bytes + FORM_BYTES:
            raise Refusal(413, too_large(self.max_bytes))

    def _limited(self, receive: Receive) -> Receive:
        """For a body that does not say its length."""
        size = 0

        async def limited() -> Message:
            nonlocal size
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "the upload has stalled") from None
            if (size := size + len(message.get("body", b""))) > self.max_bytes + FORM_BYTES:
                raise HTTPException(413, too_large(self.max_bytes))
            return message

        return limited
