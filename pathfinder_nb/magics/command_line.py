"""The `pathfinder-nb` command."""

from __future__ import annotations

import argparse
import contextlib
import shutil
import socket
import sys
import textwrap
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from ..core.errors import PathfinderError
from ..core.language import say

_NOTEBOOKS = Path("pathfinder-notebooks")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="pathfinder-nb", description="Course advice you can check.", allow_abbrev=False
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("lab", help="open the tour in JupyterLab, which gets any further options")
    demo = commands.add_parser("demo", help="the invented demo campus")
    serve = demo.add_subparsers(dest="action", required=True).add_parser(
        "serve", help="serve both stand-ins on loopback"
    )
    serve.add_argument("--port", type=int, default=8642, help="0 picks a free one (default: 8642)")
    evaluate = commands.add_parser("evaluate", help="score a model on the demo campus")
    evaluate.add_argument("model", nargs="?", help="default: PATHFINDER_MODEL")
    evaluate.add_argument("--every", type=int, default=1, metavar="N", help="ask each Nth question")
    evaluate.add_argument("--answers", action="store_true", help="print the answers too")
    commands.add_parser("cc98", help="log in to the forum, search and read it", add_help=False)
    mcp = commands.add_parser("mcp", help="serve the tools to an assistant, over standard input")
    mcp.add_argument("--demo", action="store_true", help="use the invented campus, offline")
    mcp.add_argument("--forum", action="store_true", help="let the assistant read CC98 posts")
    share = commands.add_parser("share", help="write a Binder-ready folder that is safe to publish")
    share.add_argument("notebook", type=Path)
    share.add_argument("--repo", metavar="OWNER/NAME", help="where it will be, for the badge")
    share.add_argument("--ref", default="HEAD", help="the branch or tag to launch")
    share.add_argument("--out", type=Path, metavar="FOLDER", help="default: NOTEBOOK-binder")
    share.add_argument("--keep-forum", action="store_true", help="keep the text of posts")
    share.add_argument("--keep-personal", action="store_true", help="keep every cell and output")
    share.add_argument("--check", action="store_true", help="run the copy, as a reader would")
    share.add_argument(
        "--with-data", action="store_true", help="run the copy, and bundle CourseScope's replies"
    )
    known, others = parser.parse_known_args(arguments)
    if known.command == "lab":
        _open_lab(others)
    elif others and known.command != "cc98":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    else:
        try:
            _run(known, others)
        except PathfinderError as error:
            sys.exit(str(error))


def _run(options: argparse.Namespace, others: list[str]) -> None:
    if options.command == "evaluate":
        _evaluate(options.model, options.every, options.answers)
    elif options.command == "cc98":
        from .forum_commands import run_cc98

        run_cc98(others)
    elif options.command == "mcp":
        from ..assistant.mcp_server import serve

        serve(demo=options.demo, forum=options.forum)
    elif options.command == "share":
        _share(options)
    else:
        _serve_demo(options.port)


def _share(options: argparse.Namespace) -> None:
    from ..sharing.notebooks.binder import Request, share

    request = Request(
        notebook=options.notebook,
        folder=options.out or options.notebook.parent / f"{options.notebook.stem}-binder",
        repository=options.repo,
        ref=options.ref,
        keep_forum=options.keep_forum,
        keep_personal=options.keep_personal,
        with_data=options.with_data,
        check=options.check,
    )
    account = share(request)
    print(account)
    if account.errors:
        sys.exit(
            say(
                "The folder is written, but its notebook fails.",
                "文件夹已写入，但其中的笔记本运行出错。",
            )
        )


def _evaluate(model: str | None, every: int, show_answers: bool) -> None:
    from ..consultation.evaluation import questions, score, summary

    if every < 1:
        sys.exit(say("--every must be 1 or more.", "--every 至少为 1。"))
    scores = []
    for question in questions()[::every]:
        scores.append(score(model, question))
        print(scores[-1], flush=True)
        if show_answers or scores[-1].turn.status == "failed":
            print(textwrap.indent(scores[-1].turn.text, " " * 6), flush=True)
    print("", *(f"{name}: {value}" for name, value in summary(scores).items()), sep="\n")


def _open_lab(options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # Copies, made once, so that the user's edits outlive an upgrade.
    try:
        _NOTEBOOKS.mkdir(exist_ok=True)
        for installed in metadata.files("pathfinder-nb") or ():
            if installed.suffix == ".ipynb" and not (_NOTEBOOKS / installed.name).exists():
                shutil.copyfile(installed.locate(), _NOTEBOOKS / installed.name)
    except OSError as error:
        here, cause = Path.cwd(), error.strerror
        sys.exit(
            say(
                f"Cannot copy the notebooks to {here}: {cause}.",
                f"无法把笔记本复制到 {here}：{cause}。",
            )
        )
    options = [f"--LabApp.default_url=/lab/tree/{_NOTEBOOKS}/tour.ipynb", *options]
    LabApp.launch_instance(options)  # type: ignore[no-untyped-call]


def _serve_demo(port: int) -> None:
    import uvicorn

    from ..demo.apps import demo_app
    from ..demo.forum import HOW_TO_LOG_IN

    # The protocol must be named, or asyncio leaves Nagle on and each reply waits 40 ms.
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        try:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
            listener.bind(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            sys.exit(
                say(
                    f"Cannot listen on port {port}: {error}. Choose another with --port.",
                    f"无法监听端口 {port}：{error}。请用 --port 另选一个。",
                )
            )
        listener.listen()
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        print(f"The demo campus is at {origin}. Ctrl+C stops it. To use it, set:")
        for name in ("COURSESCOPE", "CATALOG", "CC98_API"):
            print(f"PATHFINDER_{name}_URL={origin}")
        print(f"The forum needs no login. To try one: {HOW_TO_LOG_IN}", flush=True)
        config = uvicorn.Config(demo_app(), log_level="warning", lifespan="off", ws="none")
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
