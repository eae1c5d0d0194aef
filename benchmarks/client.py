"""A visitor without a browser: it speaks Streamlit's websocket protocol, and so costs the machine little."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.dashboard import PATIENCE


class Client:
    """A request returns the seconds until the page's script has ended, and adds faults to ``errors``."""

    def __init__(self, socket: ClientConnection, port: int, errors: list[str]) -> None:
        self.socket, self.port, self.errors = socket, port, errors
        self.slug = self.session = self.uploader = ""

    async def open(self, slug: str, settings: dict[str, Any]) -> float:
        self.slug, message = slug, BackMsg()
        message.rerun_script.query_string = urlencode(settings)
        return await self._run(message)

    async def upload(self, table: bytes) -> float:
        """Give a CSV file to the open page. The server must run without its XSRF protection."""
        message = BackMsg()
        message.file_urls_request.session_id = self.session
        message.file_urls_request.file_names.append("table.csv")
        await self.socket.send(message.SerializeToString())
        while not (reply := await self._reply()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        address = f"http://127.0.0.1:{self.port}{urls.upload_url}"
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            sent = await asyncio.to_thread(http.put, address, files={"file": ("table.csv", table)})
        sent.raise_for_status()
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self.uploader)
        widget.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(table), file_id=urls.file_id, file_urls=urls
        )
        return await self._run(message)

    async def _reply(self) -> ForwardMsg:
        async with asyncio.timeout(PATIENCE):
            return ForwardMsg.FromString(await self.socket.recv(decode=False))

    async def _run(self, message: BackMsg) -> float:
        started, drawn = time.perf_counter(), False
        message.rerun_script.page_name = self.slug
        await self.socket.send(message.SerializeToString())
        while not (reply := await self._reply()).HasField("script_finished"):
            element = reply.delta.new_element
            self.session = reply.new_session.initialize.session_id or self.session
            self.uploader = element.file_uploader.id or self.uploader
            drawn |= element.bidi_component.component_name == "lab_player"
            if element.HasField("exception"):
                self.errors.append(f"/{self.slug}: {element.exception.type}")
        if not drawn:
            self.errors.append(f"/{self.slug}: no picture for {message.rerun_script.query_string!r}")
        return time.perf_counter() - started


@asynccontextmanager
async def connected(port: int, errors: list[str]) -> AsyncIterator[Client]:
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(
        address, max_size=None, compression=None, proxy=None, ping_interval=None, open_timeout=PATIENCE
    ) as socket:
        yield Client(socket, port, errors)
