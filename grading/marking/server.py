"""Serves the marking page on loopback. It sets no cookie: each request must bring the token."""

import asyncio
import json
import secrets
import signal
import webbrowser
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tornado import httpserver, netutil, web

from grading.course import lessons_by_name
from grading.errors import Refusal
from grading.gradebook.book import opened
from grading.gradebook.schema import MEMBERS, RECORDS
from grading.marking import views
from grading.marking.edits import Edit, apply
from grading.marking.items import digest, item_called, items_in
from grading.marking.page import marking_page
from grading.term.people import People
from grading.workspace import Workspace

_LARGEST_REQUEST = 10**6
_GONE = "This answer is no longer in the gradebook under this id. Reload the page."


@dataclass(frozen=True)
class Api:
    """What the page may ask. Each call is one transaction."""

    workspace: Workspace

    def overview(self, _: Any) -> Any:
        with opened(self.workspace.db_url) as book:
            return views.overview(views.by_question(items_in(book)))

    def question(self, id: Any) -> Any:
        lesson, _, part = str(id).partition("/")
        with opened(self.workspace.db_url) as book:
            items = views.by_question(items_in(book, part, lesson=lesson)).get(str(id))
        if not items:
            raise Refusal("Nobody has handed in this question. Reload the page.")
        return views.question_view(items, lessons_by_name(self.workspace.course))

    def item(self, id: Any) -> Any:
        with opened(self.workspace.db_url) as book:
            item = item_called(book, str(id))
        if not item:
            raise Refusal(_GONE)
        return views.item_view(item)

    def names(self, _: Any) -> Any:
        with opened(self.workspace.db_url) as book:
            names, members = People(book).names, defaultdict(list)
            for row in book.rows(MEMBERS):
                members[row.holder, row.lesson].append(row.member)
            records = book.columns(RECORDS, "submission_id", "student", "lesson")
        found = {}
        for id, holder, lesson in records:
            everyone = dict.fromkeys([holder, *(members[holder, lesson] or members[holder, ""])])
            found[id] = "; ".join(f"{names[x]} ({x})" if names.get(x) else x for x in everyone)
        return found

    def save(self, data: Any) -> Any:
        edit = Edit.parse(data)
        with opened(self.workspace.db_url, alone=True) as book:
            if not (item := item_called(book, edit.item)):
                raise Refusal(_GONE)
            stands = apply(book, item, edit)
            return {"stands": stands, "item": views.item_view(item_called(book, edit.item) or item)}


class _Handler(web.RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        given = self.get_query_argument("token", "")
        if not secrets.compare_digest(given.encode(), self.settings["token"].encode()):
            self.set_status(403)
            self.finish("This link is out of date. Open the one that `bandit-grade mark` printed.")

    def get(self, name: str) -> None:
        if name:
            raise web.HTTPError(404)
        self.write(marking_page(digest(str(self.settings["api"].workspace.out))))

    async def post(self, name: str) -> None:
        if name not in ("overview", "question", "item", "names", "save"):
            raise web.HTTPError(404)
        call: Callable[[Any], Any] = getattr(self.settings["api"], name)
        try:
            self.write({"value": await asyncio.to_thread(call, json.loads(self.request.body))})
        except (Refusal, json.JSONDecodeError) as refusal:
            self.set_status(400)
            self.write({"refusal": str(refusal)})


def serve(api: Api, port: int, open_browser: bool) -> None:
    """Until Ctrl+C, or until the terminal is closed."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(api, port, open_browser))


async def _serve(api: Api, port: int, open_browser: bool) -> None:
    token = secrets.token_hex(24)
    app = web.Application([(r"/(.*)", _Handler)], api=api, token=token, log_function=lambda _: None)
    try:
        sockets = netutil.bind_sockets(port, "127.0.0.1")
    except OSError:
        sockets = netutil.bind_sockets(0, "127.0.0.1")
    httpserver.HTTPServer(app, max_body_size=_LARGEST_REQUEST).add_sockets(sockets)
    link = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={token}"
    print(f"The marking page is at {link}")
    print("Marks reach grades.csv and the feedback as you go. Stop with Ctrl+C.", flush=True)
    if open_browser:
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, link)
    await asyncio.Event().wait()
