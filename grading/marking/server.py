"""A Jupyter server that holds the formgrader and nothing else.

It has no kernels and no terminals, so no click in it can run a student's code unconfined.
"""

import contextlib
import secrets
import signal
import webbrowser

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader import load_jupyter_server_extension
from traitlets.config import Config

from grading.workspace import Workspace


class MarkingServer(ServerApp):
    default_services = ("auth", "security")  # type: ignore[assignment]

    def find_server_extensions(self) -> None:
        """JupyterLab and the rest of what is installed stay off."""

    def load_config_file(self, *args: object, **options: object) -> None:
        """A TA's own Jupyter settings may open the server to the network, or drop its token."""

    def init_signal(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stop(from_signal=True))


def serve(workspace: Workspace, port: int, open_browser: bool) -> None:
    """Serve until Ctrl+C."""
    token = secrets.token_hex(24)
    # Without a folder of its own, the unused exchange complains at every click.
    config = Config(
        {"IdentityProvider": {"token": token}, "Exchange": {"root": str(workspace.cache)}}
    )
    server = MarkingServer.instance(
        config=config,
        root_dir=str(workspace.out),
        ip="127.0.0.1",
        port=port,
        default_url="/formgrader/gradebook",
        allow_root=True,
        open_browser=False,
        terminals_enabled=False,
        log_level="ERROR",
    )
    with contextlib.chdir(workspace.out):  # nbgrader reads its settings from the current folder.
        server.initialize([])
        load_jupyter_server_extension(server)
        # nbgrader's lists would otherwise write a student's id into the page as HTML.
        server.web_app.settings["nbgrader_jinja2_env"].autoescape = True
        link = f"{server.connection_url}formgrader/gradebook?token={token}"
        server.io_loop.add_callback(_announce, server, link, open_browser)  # Once it listens.
        server.start()


def _announce(server: ServerApp, link: str, open_browser: bool) -> None:
    print(f"The formgrader is at {link}")
    print("Marks reach grades.csv and the feedback as you go. Stop with Ctrl+C.", flush=True)
    if open_browser:
        server.io_loop.run_in_executor(None, webbrowser.open, link)
