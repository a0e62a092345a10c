"""Time `sgsrl serve` under clients that each send one sentence, beside `sgsrl predict`."""

import argparse
import json
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import psutil

from sgsrl.hub.handler import to_entities
from sgsrl.inference.batch.reading import read_sentences

COMMAND = [sys.executable, "-m", "sgsrl"]


@contextmanager
def served(command: str, model: str) -> Iterator[tuple[str, psutil.Process]]:
    """Run `sgsrl serve` or `sgsrl demo` on a free local port, and give its URL and process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    arguments = [*COMMAND, command, model, "--port", port]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline()
            yield f"http://127.0.0.1:{port}/", psutil.Process(server.pid)
        finally:
            server.kill()


def ask_all(url: str, texts: list[str], clients: int) -> list[tuple[int, Any]]:
    """Return each text's status and answer. A client sends one at a time, on one connection."""
    answers: list[tuple[int, Any]] = [(0, None)] * len(texts)

    def client(first: int) -> None:
        connection = HTTPConnection(urlsplit(url).netloc)
        for number in range(first, len(texts), clients):
            with suppress(ConnectionError):
                connection.request("POST", "/", json.dumps({"inputs": texts[number]}).encode())
                response = connection.getresponse()
                answers[number] = response.status, json.loads(response.read())

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
    return answers


def predict(model: str, texts: list[str]) -> tuple[float, list[Any]]:
    """Run `sgsrl predict`, and return its seconds and each text's records."""
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    started = time.perf_counter()
    printed = subprocess.check_output([*COMMAND, "predict", model], input=lines.encode())
    seconds, results = time.perf_counter() - started, [list[Any]() for _ in texts]
    for record in map(json.loads, printed.splitlines()):
        results[record["row"] - 1].append(record)
    return seconds, results


def spans(entities: list[dict[str, Any]]) -> list[tuple[Any, ...]]:
    return [(entity["entity_group"], entity["start"], entity["end"]) for entity in entities]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="a file of raw text")
    parser.add_argument("--model", default="english")
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--clients", type=int, default=32)
    args = parser.parse_args()
    texts = [record["text"] for _, record in islice(read_sentences(args.text), args.sentences)]
    words = sum(len(text.split()) for text in texts)
    seconds, results = predict(args.model, texts)
    seconds -= predict(args.model, ["Hello"])[0]
    print(f"sgsrl predict, without its start-up: {words / seconds:,.0f} words a second")
    with served("serve", args.model) as (url, server):
        started = time.perf_counter()
        answers = ask_all(url, texts, args.clients)
        rate = words / (time.perf_counter() - started)
        same = sum(
            status == 200 and spans(answer) == spans(to_entities(records))
            for (status, answer), records in zip(answers, results, strict=True)
        )
        print(f"sgsrl serve: {rate:,.0f} words a second; {same} of {len(texts)} match predict")
        for _ in range(2):
            flood = ask_all(url, [" ".join(texts)[:2000]] * 400, 400)
            statuses, megabytes = (
                Counter(status for status, _ in flood),
                server.memory_info().rss / 1e6,
            )
            print(f"400 clients at once: statuses {dict(statuses)}, then {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
