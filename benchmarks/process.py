"""`geda serve` in a process of its own, so that its memory can be watched and it can be killed."""

import re
import secrets
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Self

import httpx
import psutil


class Served:
    def __init__(self, environment: dict[str, str], log: Path, *paths: Path, https: bool = False) -> None:
        self.token = environment.get("GEDA_TOKEN") or secrets.token_urlsafe()
        command = ["-c", "from geda.cli import main; main()", "serve", "--no-browser", "--port", "0"]
        command += [] if https else ["--http"]
        with log.open("wb") as output:
            self.process = psutil.Popen(
                [sys.executable, *command, *map(str, paths)],
                env=environment | {"GEDA_TOKEN": self.token},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl+C is for whoever started it
            )
        while not (address := re.search(r"https?://\w[\w.]*:\d+(?=/)", log.read_text("utf-8", "replace"))):
            assert self.process.poll() is None, log.read_text("utf-8", "replace")
            time.sleep(0.05)
        self.url = address[0]
        headers = {"Authorization": f"Bearer {self.token}"}
        self.client = httpx.Client(
            base_url=self.url, headers=headers, trust_env=False, verify=False, timeout=120
        )
        self.client.get("/health")  # it listens before it answers

    def post(self, path: str, **body: Any) -> httpx.Response:
        return self.client.post(f"/api/{path}", json=body)

    def ask(self, prompt: str, conversation: str | None = None) -> Any:
        return self.post("ask", prompt=prompt, conversation=conversation).json()

    def propose(self, book: Any, cell: str, values: list[list[Any]]) -> str:
        """Has new values for an open workbook's Sheet1 previewed, and gives the preview's id."""
        arguments = {"range": f"[{book.name}]Sheet1!{cell}", "values": values}
        self.post("tools", name="write_cells", arguments=arguments, has_pane=True).raise_for_status()
        (preview,) = self.post("pane/proposals", workbook_id=book.id).json()
        return str(preview["id"])

    def memory(self) -> int:
        return int(self.process.memory_info().rss)

    def kill(self) -> None:
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.kill()
        self.client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
