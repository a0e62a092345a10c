"""Our server and a plain file server, each in a thread, on loopback."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sgsrl.serving.app import build_app
from sgsrl.serving.listening import address_of, listen, make_server

_TYPES = {".html": "text/html", ".js": "application/javascript", ".wasm": "application/wasm"}


@contextmanager
def served(labeller, port=0, host="127.0.0.1", **options):
    with listen(host, range(port, port + 1)) as listener:
        server = make_server(build_app(labeller, **options), listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def served_files(folder):
    """Yield the address, and a list that gathers each request's first line.

    Like stock nginx, it has no type for `.mjs`.
    """
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return _TYPES.get(Path(path).suffix, "application/octet-stream")

        def log_message(self, *_):
            requests.append(self.requestline)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", requests
        server.shutdown()
