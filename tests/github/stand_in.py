"""A GitHub on loopback, at an Enterprise Server's path, that can misbehave at any one request."""

import base64
import hashlib
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.github.description import check_reply, check_request, least

REPO = "studio/game"
TOKEN = "ghs_0123456789abcdefghijklmnopqrstuvwxyz"
PREFIX = "/api/v3"
MISSING = (404, {"message": "Not Found"})


class GitHub:
    def __init__(self):
        self.issues, self.comments, self.labels, self.objects, self.refs = [], [], [], {}, {}
        self.requests, self.complaints = [], []
        self.faults = {}
        """By the request's number, from 1."""
        self.may_push = self.may_write = True
        self.now = None
        self.on_kill = lambda: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.home = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.home + PREFIX
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def writes(self):
        return [request for request in self.requests if request[0] != "GET"]

    def author(self, login=None, association="NONE"):
        login = login or ("github-actions[bot]" if self.may_push else "outsider")
        user = least("simple-user") | {"login": login, "type": "Bot" if login.endswith("]") else "User"}
        return {"user": user, "author_association": association}

    def add_issue(self, title, body, **fields):
        number = len(self.issues) + 1
        basics = {"id": number, "number": number, "title": title, "body": body, "state": "open"}
        self.issues.append(
            least("issue") | basics | {"html_url": f"{self.home}/{number}"} | self.author() | fields
        )
        return self.issues[-1]

    def set_state(self, issue, state, reason):
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.now))
        issue |= {"state": state, "state_reason": reason, "closed_at": when if state == "closed" else None}

    def titled(self, words):
        (issue,) = (issue for issue in self.issues if words in issue["title"])
        return issue

    def said_on(self, issue):
        return [comment["body"] for comment in self.comments if comment["issue_url"] == str(issue["number"])]

    def file_at(self, link):
        commit, path = re.fullmatch(rf"{self.home}/{REPO}/blob/(\w+)/(.+)\?raw=true", link).groups()
        return self.objects[self.objects[self.objects[commit]["tree"]][path]]

    def answer(self, verb, path, query, body):
        if path == "/user":
            user = least("public-user") | {"login": "outsider"}
            return (
                (403, {"message": "Resource not accessible by integration"}) if self.may_push else (200, user)
            )
        if not path.startswith(f"/repos/{REPO}"):
            return MISSING
        if verb != "GET" and not self.may_write:
            return 403, {"message": "Resource not accessible by integration"}
        if body and (len(body.get("title", "")) > 256 or len(body.get("body", "").encode()) > 65536):
            return 422, {"message": "Validation Failed", "documentation_url": ""}
        part, *rest = [*path.removeprefix(f"/repos/{REPO}").split("/")[1:], ""]
        if not part:
            return 200, least("full-repository") | {"html_url": f"{self.home}/{REPO}"}
        return getattr(self, f"_{part}")(verb, rest[:-1], query, body)

    def _labels(self, verb, rest, query, body):
        if verb == "GET":
            return 200, self.labels
        if not self.may_push:
            return MISSING
        if any(label["name"] == body["name"] for label in self.labels):
            return 422, {"message": "Validation Failed", "documentation_url": ""}
        self.labels.append(least("label") | body)
        return 201, self.labels[-1]

    def _issues(self, verb, rest, query, body):
        match verb, rest:
            case "GET", []:
                wanted = [i for i in self.issues if query.get("state", "open") in ("all", i["state"])]
                return 200, wanted if query.get("direction") == "asc" else wanted[::-1]
            case "POST", []:
                labels = [{"name": name} for name in body["labels"] if self.may_push]
                return 201, self.add_issue(body["title"], body["body"], labels=labels)
            case "PATCH", [number]:
                issue = self.issues[int(number) - 1]
                issue["body"] = body["body"]
                if body.get("state", issue["state"]) != issue["state"]:
                    self.set_state(issue, body["state"], body["state_reason"])
                return 200, issue
            case "PATCH", ["comments", number]:
                self.comments[int(number) - 1] |= body
                return 200, self.comments[int(number) - 1]
            case "GET", [number, "comments"]:
                return 200, [comment for comment in self.comments if comment["issue_url"] == number]
            case "POST", [number, "comments"]:
                basics = {
                    "id": len(self.comments) + 1,
                    "issue_url": number,
                    "html_url": f"{self.home}/{number}",
                }
                self.comments.append(least("issue-comment") | basics | self.author() | body)
                return 201, self.comments[-1]

    def store(self, value):
        sha = hashlib.sha1(repr(value).encode()).hexdigest()
        self.objects[sha] = value
        return sha

    def _git(self, verb, rest, query, body):
        match verb, rest:
            case "POST", ["blobs"]:
                return 201, least("short-blob") | {"sha": self.store(base64.b64decode(body["content"]))}
            case "POST", ["trees"]:
                new = {e["path"]: e.get("sha") or self.store(e["content"]) for e in body["tree"]}
                return 201, self._tree(self.store(self.objects.get(body.get("base_tree"), {}) | new))
            case "POST", ["commits"]:
                return 201, self._commit(self.store(body))
            case "GET", ["trees", sha]:
                return 200, self._tree(sha)
            case "GET", ["commits", sha]:
                return 200, self._commit(sha)
            case "GET", ["ref", *name]:
                return (200, self._ref("/".join(name))) if "/".join(name) in self.refs else MISSING
            case "POST", ["refs"]:
                name = body["ref"].removeprefix("refs/")
                assert name not in self.refs
                self.refs[name] = body["sha"]
                return 201, self._ref(name)
            case "PATCH", ["refs", *name]:
                name = "/".join(name)
                assert self.refs[name] in (body["sha"], *self.objects[body["sha"]]["parents"])
                self.refs[name] = body["sha"]
                return 200, self._ref(name)

    def _tree(self, sha):
        entries = [{"path": path, "mode": "100644", "type": "blob", "sha": ""} for path in self.objects[sha]]
        return least("git-tree") | {"sha": sha, "tree": entries}

    def _commit(self, sha):
        return least("git-commit") | {"sha": sha, "tree": {"sha": self.objects[sha]["tree"], "url": ""}}

    def _ref(self, name):
        return least("git-ref") | {"object": {"type": "commit", "sha": self.refs[name], "url": ""}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        github = self.server.github
        try:
            self._serve(github)
        except Exception as error:
            github.complaints.append(f"{self.command} {self.path}: {str(error)[:500] or repr(error)}")
            self._reply(400, {"message": "The stand-in complains"})

    do_POST = do_PATCH = do_GET

    def _serve(self, github):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        path, query = url.path.removeprefix(PREFIX), dict(parse_qsl(url.query))
        body = json.loads(self.rfile.read(length)) if length else None
        assert url.path.startswith(PREFIX)
        assert self.headers["Authorization"] == f"token {TOKEN}"
        check_request(self.command, path, query, body)
        github.requests.append((self.command, path))
        fault = github.faults.get(len(github.requests), "")
        if fault in ("502 before", "rate limit", "hourly limit", "killed before"):
            return self._misbehave(github, fault)
        status, reply = github.answer(self.command, path, query, body)
        headers = {}
        if isinstance(reply, list):
            size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
            if size * page < len(reply):
                headers["Link"] = f'<{github.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
            reply = reply[size * (page - 1) : size * page]
        if status < 400:
            check_reply(self.command, path, status, reply)
        return self._misbehave(github, fault) if fault else self._reply(status, reply, headers)

    def _misbehave(self, github, fault):
        if fault.startswith("502"):
            self._reply(502, "<html>Bad Gateway</html>")
        elif fault == "rate limit":
            self._reply(403, {"message": "You have exceeded a secondary rate limit"}, {"Retry-After": "7"})
        elif fault == "hourly limit":
            headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 600)}
            self._reply(403, {"message": "API rate limit exceeded"}, headers | {"X-RateLimit-Limit": "1000"})
        else:
            if fault.startswith("killed"):
                github.on_kill()
            self.close_connection = True

    def _reply(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
