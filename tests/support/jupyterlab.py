"""Real JupyterLab, started by our own command and driven as a person would drive it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import nbformat
from playwright.sync_api import expect

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 90_000))
expect.set_options(timeout=PATIENCE_MS)

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


_CLOSE_EVERYTHING = """() => {
  const { shell } = window.jupyterapp;
  const docks = [...shell.widgets("right")].filter((each) => each.hasClass("jupyterlab-sidecar"));
  for (const widget of [...docks, ...shell.widgets("main")]) widget.dispose();
  shell.collapseRight();
  localStorage.clear();
}"""


@dataclass
class LabServer:
    origin: str
    token: str
    folder: Path

    def api(self, method, path):
        return httpx.request(method, f"{self.origin}/api/{path}", params={"token": self.token})


@contextmanager
def running_lab(folder):
    for name, values in _SETTINGS.items():
        path = folder / ".settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    port = free_port()
    server = LabServer(f"http://127.0.0.1:{port}", secrets.token_hex(), folder)
    command = [
        *(Path(sys.executable).with_name("pathfinder-nb"), "lab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser"),
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    places = {
        f"{name}_DIR": str(folder / f".{name.lower()}")
        for name in ("JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTERLAB_WORKSPACES")
    }
    environment = os.environ | places
    environment |= {"JUPYTERLAB_SETTINGS_DIR": str(folder / ".settings")}
    with (
        (folder / ".log").open("w") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment | {"JUPYTER_TOKEN": server.token},
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            assert wait_for(f"{server.origin}/api", process), (folder / ".log").read_text()
            yield server
        finally:
            process.terminate()


def wait_for(address, process):
    """Whether the server comes up."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return httpx.get(address).is_success
        except httpx.TransportError:
            time.sleep(0.2)
    return False


def screenshot(name, target):
    """Kept only if SCREENSHOTS names a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        target.screenshot(path=Path(folder, f"{name}.png"))


def refuse_other_origins(page, origin):
    """Returns the list to which each refused address is added."""
    refused = []

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith((origin, "blob:")), refuse)
    return refused


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class LabPage:
    """One notebook. The page may already hold JupyterLab, which is slow to load."""

    def __init__(self, page, server, name):
        self.page, self.server = page, server
        self.path = server.folder / f"{name}-{secrets.token_hex(3)}.ipynb"
        self.requests_elsewhere = refuse_other_origins(page, server.origin)
        page.set_default_timeout(PATIENCE_MS)

    def write(self, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), self.path
        )

    def load(self):
        address = f"{self.server.origin}/lab/workspaces/{self.path.stem}/tree/{self.path.name}"
        self.page.goto(f"{address}?token={self.server.token}")

    def open(self):
        if self._has_lab():
            self.command("docmanager:open", path=self.path.name)
        else:
            self.load()
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )

    def start(self, *sources):
        self.write(*sources)
        self.open()
        self.command("notebook:run-all-cells")

    def run(self, *sources):
        self.start(*sources)
        self.wait_for_cells()

    def run_new_cell(self, source):
        self.page.evaluate(
            """source => {
              const { content } = window.jupyterapp.shell.currentWidget;
              const at = content.widgets.length;
              content.model.sharedModel.insertCell(at, { cell_type: "code", source });
              content.deselectAll();
              content.activeCellIndex = at;
              window.jupyterapp.commands.execute("notebook:run-cell");
            }""",
            source,
        )

    def wait_for_cells(self):
        prompts = self.page.locator(".jp-CodeCell .jp-InputPrompt")
        expect(prompts.first).to_contain_text("[1]")
        expect(prompts.filter(has_text="*")).to_have_count(0)

    def command(self, name, **arguments):
        self.page.evaluate(
            "call => { window.jupyterapp.commands.execute(...call) }", [name, arguments]
        )

    def restart_kernel(self):
        self.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def save(self):
        self.page.evaluate("window.jupyterapp.shell.currentWidget.context.save()")

    def output(self, cell):
        return self.page.locator(".jp-CodeCell").nth(cell).locator(".jp-OutputArea")

    def use_dark_theme(self):
        self._use_theme("dark")

    def _use_theme(self, theme):
        self.page.emulate_media(color_scheme=theme)
        is_light = json.dumps(theme == "light")
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", is_light)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def screenshot(self, name, target=None):
        screenshot(name, target or self.page)

    def shut_down_kernels(self):
        """And close the notebook, without saving it."""
        if self._has_lab():
            self.page.evaluate(_CLOSE_EVERYTHING)
        for session in self.server.api("GET", "sessions").json():
            self.server.api("DELETE", f"sessions/{session['id']}")

    def tidy_up(self):
        """Leave the page as the next test expects to find it."""
        self.shut_down_kernels()
        self.page.unroute_all()
        if self._has_lab():
            self._use_theme("light")

    def _has_lab(self):
        return self.page.evaluate("window.jupyterapp?.name === 'JupyterLab'")
