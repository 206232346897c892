"""The Hugging Face hub on loopback: it answers as the real one does, and fails on request."""

import hashlib
import threading
from collections import namedtuple
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "method revision name headers")
PAGE = b"<!DOCTYPE html><html><body>Please log in</body></html>"
LARGE = (".onnx", "_data", ".data", ".safetensors", ".model")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, hub = self.server, self.server.hub
        _, owner, model, _, revision, name = self.path.split("/", 5)
        request = Request(self.command, revision, name, self.headers)
        site.requests.append(request)
        if hub.fault and hub.fault(self, request):
            return None
        if f"{owner}/{model}" not in hub.commits:
            return self.answer(401, {"X-Error-Code": "RepoNotFound"})
        commits = hub.commits[f"{owner}/{model}"]
        commit = list(commits)[-1] if revision == "main" else revision
        if commit not in commits:
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        if (content := commits[commit].get(name)) is None:
            return self.answer(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        if site is not hub:  # a store has tags of its own, and its links are signed for GET
            tag = {"ETag": f'"{"e" * 64}"'}
            return self.send(content, tag) if self.command == "GET" else self.answer(403)
        if name.endswith(LARGE) and not hub.is_plain:
            tag = hashlib.sha256(content).hexdigest()
            link = f"{hub.store.url}/{owner}/{model}/files/{commit}/{name}"
            told = {"X-Linked-Etag": f'"{tag}"', "X-Linked-Size": len(content), "Location": link}
            return self.answer(302, {"X-Repo-Commit": commit, **told})
        tag = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        return self.send(content, {"X-Repo-Commit": commit, "ETag": f'"{tag}"'})

    do_HEAD = do_GET

    def send(self, content, headers):
        hub = self.server.hub
        wanted = self.headers["Range"] if hub.has_ranges else None
        first, last = (wanted or "bytes=0-").removeprefix("bytes=").split("-")
        last = int(last or len(content) - 1)
        if wanted:
            headers["Content-Range"] = f"bytes {first}-{last}/{len(content)}"
        body = content[int(first) : last + 1]
        sent = hub.on_the_way(self.path, body) if self.command == "GET" else b""
        self.answer(206 if wanted else 200, {**headers, "Content-Length": len(body)}, sent)
        if len(sent) < len(body) and self.command == "GET":
            hub.is_flowing.wait()

    def answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if not (self.server.hub.is_plain and name.startswith(("X-", "ETag"))):
                self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body if self.command == "GET" else b"")
        return True

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, hub, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.hub, self.requests = hub, []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class Hub(Site):
    """Redirects its large files to `store`, which is another site."""

    def __init__(self, tls=None):
        self.commits = {}
        self.is_plain = False  # a mirror that serves files, and none of the hub's headers
        self.has_ranges = True
        self.fault = None  # of the handler and the request; true if it has answered
        self.on_the_way = lambda path, body: body
        self.is_flowing = threading.Event()  # while clear, a body that is cut short stalls
        self.is_flowing.set()
        self.store = Site(self, tls)
        super().__init__(self, tls)

    def publish(self, repository, folder):
        """Makes the folder's files the newest commit, and returns its hash."""
        commits = self.commits.setdefault(repository, {})
        commit = hashlib.sha1(f"{repository} {len(commits)}".encode()).hexdigest()
        commits[commit] = files_in(folder)
        return commit

    def fetched(self):
        """The files that have been asked for since the last call."""
        requests, self.requests = self.requests, []
        return [request.name for request in requests if request.method == "GET"]

    def server_close(self):
        self.is_flowing.set()
        self.store.server_close()
        super().server_close()


def files_in(folder):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}
