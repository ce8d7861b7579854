"""Listening, and stopping without losing what was accepted."""

import math
import socket
import time
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from .desk import Desk

#: After the last job has finished, how long a stopping service waits for the results to be fetched.
FETCH_SECONDS = 30


class Server(uvicorn.Server):
    """The first signal turns new work away, and the service ends once the rest is answered. A second ends it now."""

    def __init__(self, app: ASGIApp, desk: Desk) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", ws="none"))
        self.desk, self._busy_at = desk, -math.inf

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = self.force_exit = self.desk.is_closing
        self.desk.is_closing, self._busy_at = True, time.monotonic()

    async def on_tick(self, counter: int) -> bool:
        if self.desk.in_hand:
            self._busy_at = time.monotonic()
        elif self.desk.is_closing:
            is_awaited = any(not job.is_fetched for job in self.desk.jobs.values())
            self.should_exit |= not is_awaited or time.monotonic() > self._busy_at + FETCH_SECONDS
        return await super().on_tick(counter)


def listening(host: str, port: int) -> socket.socket:
    family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)[0]
    listener = socket.create_server(address, family=family, backlog=1024)
    # Or a small answer would wait for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
