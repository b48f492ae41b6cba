"""Starts the viewer and a headless Chromium, for the tests and the benchmark."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

# The browser may reach loopback and nothing else.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS) as browser:
        yield browser


@contextmanager
def viewer(program: Path, *arguments: str | Path, cwd: Path | None = None) -> Iterator[tuple[str, int]]:
    """Gives the address of the page, and the id of the process."""
    command = [program, "view", *arguments, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            assert process.stdout and process.stderr
            url = process.stdout.readline().strip()
            if not url:
                raise RuntimeError(process.stderr.read())
            yield url, process.pid
        finally:
            process.kill()
