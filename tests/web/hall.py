"""Players with phones, who read their page and send its form as a browser would."""

import html
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode


class Answer(NamedTuple):
    status: int
    headers: dict
    page: str

    @property
    def words(self):
        body = re.sub(r"<(script|style)>.*?</\1>", "", self.page, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def ask(port, path="/", method="GET", body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        answer = connection.getresponse()
        return Answer(answer.status, {k.lower(): v for k, v in answer.getheaders()}, answer.read().decode())


class Phone:
    def __init__(self, port, link):
        self.port = port
        self.path = f"/p/{link}"

    def look(self):
        return ask(self.port, self.path)

    def form(self, **filled):
        """The hidden fields of the page as it is now, with these filled in."""
        page = self.look().page
        return dict(reversed(re.findall(r'type="hidden" name="(match|stamp)" value="([^"]*)"', page))) | filled

    def send(self, form):
        return ask(self.port, self.path, "POST", urlencode(form, doseq=True))

    def report(self, said, **score):
        return self.send(self.form(said=said, **score))


class Rush:
    """Both players of each match report that b won 2-1, all at the same instant, and everyone taps twice."""

    def __init__(self, port, links, matches):
        sides = [(m.a, "lost", 1, 2) for m in matches] + [(m.b, "won", 2, 1) for m in matches]
        phones = [Phone(port, links[name]) for name, *_ in sides]
        forms = [p.form(said=s, own=own, other=other) for p, (_, s, own, other) in zip(phones, sides, strict=True)]
        self._go = threading.Event()
        self._pool = ThreadPoolExecutor(len(phones))
        self._sent = [self._pool.submit(self._send, *each) for each in zip(phones, forms, strict=True)]

    def start(self):
        self._go.set()

    def statuses(self):
        """For each phone: of its two submits, and of the page that it then loads."""
        with self._pool:
            return [sent.result() for sent in self._sent]

    def _send(self, phone, form):
        self._go.wait(120)
        return phone.send(form).status, phone.send(form).status, phone.look().status
