"""A local server of files, and archives like GitHub's, for the tests of public corpora."""

import io
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


def pack(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requests.append(name)
        self.server.headers.append(self.headers)
        if name not in self.server.files:
            return self.send_error(404)
        content = self.server.files[name]
        self.send_response(200)
        if self.server.says_length:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        is_cut = self.server.requests.count(name) <= self.server.cuts.get(name, 0)
        self.wfile.write(content[: len(content) // 2] if is_cut else content)

    def log_message(self, *args):
        pass


@contextmanager
def serve(files, monkeypatch):
    """Serve the files. `cuts` says for how many requests a file's connection drops half way."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.url = files, f"http://127.0.0.1:{server.server_port}"
        server.requests, server.headers, server.cuts, server.says_length = [], [], {}, True
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.file_download.time.sleep", lambda _: None)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
