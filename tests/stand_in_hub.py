"""A stand-in for the Hub on 127.0.0.1: the routes that huggingface_hub's client calls, in memory.

It follows the client's `hf_api.py`, `_commit_api.py`, `lfs.py` and `file_download.py`. Weights go
through Git LFS, not Xet.
"""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from huggingface_hub import ModelCard

USER = "tester"
WRITE_TOKEN = "hf_stand_in_write"
READ_TOKEN = "hf_stand_in_read"

_REPO = r"([\w.-]+/[\w.-]+)"


@dataclass
class Repository:
    private: bool
    branches: dict = field(default_factory=lambda: {"main": {}})  # Each branch's files.
    commits: list = field(default_factory=list)  # The files that each commit sent.

    @property
    def files(self):
        return self.branches["main"]

    @property
    def sha(self):
        return hashlib.sha1(str(len(self.commits)).encode()).hexdigest()


class Refusal(Exception):
    """Holds a status and the Hub's name for the error."""


class StandInHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.objects = {}
        self.received = []  # Every request's body, and every uploaded file once decoded.
        self.fails_commits = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Request(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(self.body)
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.reply_headers = {}
        request = f"{self.command.replace('HEAD', 'GET')} {unquote(urlsplit(self.path).path)}"
        try:
            for pattern, route in _ROUTES.items():
                if match := re.fullmatch(pattern, request):
                    status, content = 200, route(self, *match.groups())
                    break
            else:
                raise Refusal(404, "EntryNotFound")
        except Refusal as refusal:
            status, code = refusal.args
            content = {"error": code}
            self.reply_headers |= {"X-Error-Code": code, "X-Error-Message": code}
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in (self.reply_headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *_):
        """Keep the tests' output clean."""

    def readable(self, name):
        repository = self.server.repositories.get(name)
        if not repository or (repository.private and self.token not in (READ_TOKEN, WRITE_TOKEN)):
            raise Refusal(404, "RepoNotFound")
        return repository

    def may_write(self, name):
        if self.token != WRITE_TOKEN or not name.startswith(f"{USER}/"):
            raise Refusal(403, "Forbidden")

    def writable(self, name):
        self.may_write(name)
        return self.readable(name)

    def whoami(self):
        if self.token not in (READ_TOKEN, WRITE_TOKEN):
            raise Refusal(401, "Unauthorized")
        return {"name": USER}

    def create(self):
        request = json.loads(self.body)
        name = f"{request['organization'] or USER}/{request['name']}"
        self.may_write(name)
        private = request.get("visibility") == "private" or request.get("private") is True
        self.server.repositories.setdefault(name, Repository(private))
        return {"url": f"{self.server.url}/{name}"}

    def check_write(self, name):
        self.writable(name)

    def branch(self, name, branch):
        repository = self.writable(name)
        repository.branches.setdefault(branch, dict(repository.files))

    def info(self, name):
        repository = self.readable(name)
        siblings = [{"rfilename": path} for path in repository.files]
        return {
            "id": name,
            "sha": repository.sha,
            "private": repository.private,
            "siblings": siblings,
        }

    def tree(self, name):
        return [
            {"type": "file", "path": path, "size": len(content), "oid": _digest(content)}
            for path, content in self.readable(name).files.items()
        ]

    def download(self, name, path):
        repository = self.readable(name)
        self.reply_headers["X-Repo-Commit"] = repository.sha
        if path not in repository.files:
            raise Refusal(404, "EntryNotFound")
        self.reply_headers["ETag"] = f'"{_digest(repository.files[path])}"'
        return repository.files[path]

    def validate_card(self):
        ModelCard(json.loads(self.body)["content"])
        return {}

    def preupload(self, name):
        self.writable(name)
        modes = {True: "lfs", False: "regular"}
        return {
            "files": [
                {"path": path, "uploadMode": modes["safetensors" in path], "shouldIgnore": False}
                for path in (file["path"] for file in json.loads(self.body)["files"])
            ]
        }

    def lfs_batch(self, name):
        self.writable(name)
        return {
            "objects": [
                item | {"actions": {"upload": {"href": f"{self.server.url}/lfs/{item['oid']}"}}}
                for item in json.loads(self.body)["objects"]
            ]
        }

    def lfs_upload(self):
        self.server.objects[_digest(self.body)] = self.body

    def commit(self, name, branch):
        repository = self.writable(name)
        if self.server.fails_commits:
            raise Refusal(500, "InternalError")
        if branch not in repository.branches:
            raise Refusal(404, "RevisionNotFound")
        files = {}
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "deletedFile":
                del repository.branches[branch][value["path"]]
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.server.objects[value["oid"]]
        self.server.received += files.values()
        repository.commits.append(files)
        repository.branches[branch] |= files
        url = f"{self.server.url}/{name}/commit/{repository.sha}"
        return {"commitUrl": url, "commitOid": repository.sha}


def _digest(content):
    return hashlib.sha256(content).hexdigest()


_ROUTES = {
    "GET /api/whoami-v2": _Request.whoami,
    "POST /api/repos/create": _Request.create,
    "POST /api/validate-yaml": _Request.validate_card,
    f"GET /api/models/{_REPO}/auth-check/write": _Request.check_write,
    f"GET /api/models/{_REPO}(?:/revision/[^/]+)?": _Request.info,
    f"GET /api/models/{_REPO}/tree/[^/]+": _Request.tree,
    f"POST /api/models/{_REPO}/branch/(.+)": _Request.branch,
    f"POST /api/models/{_REPO}/preupload/.+": _Request.preupload,
    f"POST /api/models/{_REPO}/commit/(.+)": _Request.commit,
    f"POST /{_REPO}.git/info/lfs/objects/batch": _Request.lfs_batch,
    "PUT /lfs/.+": _Request.lfs_upload,
    f"GET /{_REPO}/resolve/[^/]+/(.+)": _Request.download,
}
