"""Serves the marking page on loopback. It sets no cookie: each request must bring the token."""

import asyncio
import json
import secrets
import signal
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tornado import httpserver, netutil, web

from grading.course import lessons_by_name
from grading.errors import Refusal
from grading.grades.term import Term
from grading.marking import views
from grading.marking.edits import Edit, as_fact
from grading.marking.items import Item, item_called, items_in
from grading.marking.page import marking_page
from grading.records.facts import digest
from grading.records.names import with_id
from grading.term import TermFolder

_LARGEST_REQUEST = 10**6
_GONE = "This answer is no longer in the gradebook under this id. Reload the page."


class Api:
    """What the page may ask."""

    def __init__(self, folder: TermFolder) -> None:
        self.folder, self._latest = folder, folder.read_for_marking()

    def overview(self, _: Any) -> Any:
        self.folder.lessons = lessons_by_name(self.folder.course)  # A reload shows new points too.
        self._latest = self.folder.read_for_marking()
        return views.overview(views.by_question(items_in(self._term)))

    def question(self, id: Any) -> Any:
        lesson, _, part = str(id).partition("/")
        if not (items := views.by_question(items_in(self._term, lesson, part)).get(str(id))):
            raise Refusal("Nobody has handed in this question. Reload the page.")
        return views.question_view(items, self.folder.lessons)

    def item(self, id: Any) -> Any:
        return views.item_view(self._item(str(id)))

    def names(self, _: Any) -> Any:
        term = self._term

        def named(id: str) -> str:
            return with_id(term.people.everyone[id].name, id)

        return {x.tag: "; ".join(map(named, x.team)) for x in term.works}

    def save(self, data: Any) -> Any:
        """A mark is saved only if its marker has seen the item as it is now."""
        edit = Edit.parse(data)
        with self.folder.store.alone():
            item = self._item(edit.item)
            is_new = all(fact.id != edit.id for fact in item.of.marks)
            if stands := item.version == edit.base:
                id = edit.id if is_new else secrets.token_hex(16)
                self.folder.store.add(as_fact(item, id, edit.mark))
                item = self._item(edit.item)
        is_same = item.work == edit.work and item.marking.mark == edit.mark
        stands = stands or (is_same and item.state != "changed")
        return {"stands": stands, "item": views.item_view(item)}

    @property
    def _term(self) -> Term:
        if (term := self._latest).facts is not (facts := self.folder.store.read()):
            self._latest = term = term.with_marks(facts) or self.folder.read_for_marking()
        return term

    def _item(self, id: str) -> Item:
        if not (item := item_called(self._term, id)):
            raise Refusal(_GONE)
        return item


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
        self.write(marking_page(digest(str(self.settings["api"].folder.workspace.out))))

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
