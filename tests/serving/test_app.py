"""The server, over real HTTP."""

import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import sgsrl
from servers import served
from sgsrl.hub.handler import to_entities


def ask(url, body=None, **headers):
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    try:
        response = build_opener(ProxyHandler({})).open(Request(url, data, headers))
    except HTTPError as refusal:
        response = refusal
    text = response.read().decode()
    return response.status, json.loads(text) if "json" in response.headers["content-type"] else text


def connect(url, sent=b""):
    client = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=20)
    client.sendall(sent)
    return client


def post(body, path="/"):
    data = json.dumps(body)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n\r\n"
    return (head + data).encode()


@pytest.fixture
def held(srl, monkeypatch):
    """Holds the labeller until `may_go` is set, and lists the sentences that reach it."""
    state = SimpleNamespace(may_go=threading.Event(), started=threading.Semaphore(0), texts=[])
    label = srl._label_sentences

    def label_later(records, options):
        state.texts += [record["text"] for record in records]
        state.started.release()
        state.may_go.wait(60)
        return label(records, options)

    monkeypatch.setattr(srl, "_label_sentences", label_later)
    return state


@pytest.fixture(scope="module")
def url(srl):
    with served(srl) as url:
        yield url


def test_it_answers_with_entities_records_or_tables(url, srl):
    text = "Ravi sold the van. Mia left."
    assert ask(url, {"inputs": text}) == (200, to_entities(srl(text)))
    assert ask(url, {"inputs": [text], "parameters": {"records": True}})[1] == [srl(text)]
    quoted = '"Ravi sold the van. Mia left," Jo said.'
    for table in "statements", "triples", "quotes":
        rows = getattr(sgsrl, f"to_{table}")(srl(quoted))
        assert rows and ask(url, {"inputs": [quoted, ""], "parameters": {table: True}})[1] == [
            rows,
            [],
        ]
    named = ask(url, {"inputs": text, "parameters": {"predicate": "left"}})[1]
    assert [entity["word"] for entity in named] == ["Mia", "left"]


def test_several_parameters_get_an_object_with_a_key_for_each(url, srl):
    text = '"Ravi sold the van," Jo said.'
    tables = ("statements", "triples", "quotes")
    expected = {table: getattr(sgsrl, f"to_{table}")(srl(text)) for table in tables}
    expected["records"] = srl(text)
    parameters = dict.fromkeys(expected, True)
    assert ask(url, {"inputs": text, "parameters": parameters}) == (200, expected)
    assert ask(url, {"inputs": [text], "parameters": parameters}) == (200, [expected])
    only = {"records": False, "triples": True}
    assert ask(url, {"inputs": text, "parameters": only})[1] == expected["triples"]


@pytest.mark.parametrize(
    ("text", "status", "source"),
    [
        ('"I was there. Ravi stole the van. It was bad," Jo said.', "claimed", "Jo"),
        ("Ravi denied that he stole the van.", "denied", "Ravi"),
    ],
)
def test_a_named_predicate_keeps_its_status_and_source(url, text, status, source):
    parameters = {"predicate": "stole", "records": True, "triples": True}
    answer = ask(url, {"inputs": text, "parameters": parameters})[1]
    ((frame,),) = [record["frames"] for record in answer["records"]]
    assert [(row["action"], row["status"]) for row in answer["triples"]] == [("steal", status)]
    assert (frame["status"], frame["source"]["text"]) == (status, source)


def test_a_long_article_is_taken_and_the_limit_can_be_set(url, srl):
    article = "Ravi sold the van." + " " * 60_000 + "Mia left."
    assert ask(url, {"inputs": article})[1][-1]["word"] == "left"
    with served(srl, max_characters=3000) as small:
        assert ask(small, {"inputs": "🙂" * 3000})[0] == 200
        for size, status in (3001, 400), (60_000, 413):
            refused, answer = ask(small, {"inputs": "a" * size})
            assert refused == status and "--max_characters" in answer["error"]


def test_each_of_many_clients_gets_its_own_answer_and_a_bad_one_harms_none(url):
    texts = [f"Ravi sold {n} vans." if n % 8 else "\ud800" for n in range(2, 66)]
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda text: ask(url, {"inputs": text}), texts))
    for text, (status, answer) in zip(texts, answers, strict=True):
        assert answer[-1]["word"] == text[10:-1] if "vans" in text else status == 400


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"{", 400, "not JSON"),
        ([], 400, "JSON object"),
        ({"inputs": "a" * 100_001}, 400, "limit is 100,000"),
        ({"inputs": "a", "parameters": {"triples": 1}}, 400, "true or false"),
        ({"inputs": "a", "triples": True}, 400, "'triples' cannot stand beside 'inputs'"),
        ({"inputs": "a", "parameter": {}}, 400, "only 'parameters' can"),
        ({"inputs": "a", "parameters": {"triple": True}}, 400, "'triples', 'quotes'"),
        ({"inputs": "a", "parameters": {"quotes": True, "predicate": 0}}, 400, "leave out"),
        (None, 405, "no GET /: POST a JSON object"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_told_why(url, body, status, message):
    answer = ask(url, body)
    assert answer[0] == status and message in answer[1]["error"]


def test_a_wrong_address_or_protocol_is_told_why(url):
    assert "no POST /predict" in ask(f"{url}predict", {"inputs": "a"})[1]["error"]
    assert "in the body" in ask(f"{url}?triples=true", {"inputs": "a"})[1]["error"]
    with connect(url, b"hello\r\n\r\n") as client:
        head, _, body = client.makefile().read().partition("\n\n")
    assert " 400 " in head and "Invalid HTTP" in json.loads(body)["error"]


def test_a_failure_is_json_too_and_the_server_goes_on(srl, monkeypatch):
    with served(srl) as url:
        with monkeypatch.context() as patch:
            patch.setattr(srl, "_label_sentences", lambda *_, **__: 1 / 0)
            status, answer = ask(url, {"inputs": "Mia left."})
        assert status == 500 and "ZeroDivisionError" in answer["error"]
        assert ask(url, {"inputs": "Mia left."})[0] == 200


def test_its_docs_need_no_network_and_show_real_answers(url):
    sources = re.findall('(?:src|href)="([^"]+)"', ask(f"{url}docs")[1])
    assert sources and all(source.startswith("/") for source in sources)
    operation = ask(f"{url}openapi.json")[1]["paths"]["/"]["post"]
    requests, answers = (
        part["content"]["application/json"]["examples"]
        for part in (operation["requestBody"], operation["responses"]["200"])
    )
    assert {"roles", "records", "statements", "triples", "quotes"} <= requests.keys()
    for name, request in requests.items():
        assert answers[name]["value"] and ask(url, request["value"])[1] == answers[name]["value"]


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_on_loopback_another_sites_name_is_refused(srl, host):
    with ExitStack() as stack:
        try:
            url = stack.enter_context(served(srl, host=host))
        except sgsrl.InputError as error:
            pytest.skip(str(error))
        health = f"{url}health"
        assert ask(health) == ask(health, Host="LocalHost:80") == (200, {"status": "ok"})
        for name in "my.example", "localhost.my.example", "my.example:80", "[::2]":
            status, answer = ask(health, Host=name)
            assert status == 400 and "Host header" in answer["error"]


def test_idle_connections_are_closed_but_one_that_awaits_its_answer_is_not(srl, held, monkeypatch):
    monkeypatch.setattr("sgsrl.serving.connections.IDLE_SECONDS", 0.5)
    unfinished = b"GET /health HTTP/1.1\r\nHost: localhost\r\n"
    with served(srl) as url, connect(url, post({"inputs": "Mia left."})) as waiting:
        for sent in b"", unfinished, unfinished + b"\r\nGET":
            with connect(url, sent) as idle:
                assert (b"200 OK" in idle.makefile("rb").read()) == sent.endswith(b"GET")
        held.may_go.set()
        assert b"200 OK" in waiting.recv(100)


def test_a_new_client_takes_the_place_of_an_idle_one(srl, held, monkeypatch):
    monkeypatch.setattr("sgsrl.serving.connections.IDLE_SECONDS", 60)
    monkeypatch.setattr("sgsrl.serving.connections.MAX_CONNECTIONS", 5)
    with served(srl) as url, ExitStack() as stack:
        waiting = stack.enter_context(connect(url, post({"inputs": "Mia left."})))
        assert held.started.acquire(timeout=20)
        idle = [stack.enter_context(connect(url)) for _ in range(20)]
        assert ask(f"{url}health")[0] == 200 and idle[0].recv(1) == b""
        held.may_go.set()
        assert b"200 OK" in waiting.recv(100)


@pytest.mark.parametrize(
    ("path", "body", "at_once"),
    [
        ("/", {"inputs": "Mia left."}, 1),
        ("/", {"inputs": "Mia left.", "parameters": {"predicate": "left"}}, 1),
        ("/label", "Mia left.", 2),
    ],
)
def test_waiting_requests_whose_clients_hang_up_are_dropped(srl, held, path, body, at_once):
    with served(srl, demo=True) as url:
        with ExitStack() as stack:
            for _ in range(40):
                stack.enter_context(connect(url, post(body, path)))
                if len(held.texts) < at_once:
                    assert held.started.acquire(timeout=20)
            assert ask(f"{url}health")[0] == 200
        time.sleep(0.2)
        assert ask(f"{url}health")[0] == 200  # By now the server has seen them close.
        held.may_go.set()
        assert ask(url, {"inputs": "Jo stayed."})[0] == 200
    assert held.texts == ["Mia left."] * at_once + ["Jo stayed."]


def test_overload_is_refused_while_health_still_answers(srl, held, monkeypatch, capfd):
    monkeypatch.setattr("sgsrl.serving.admission.MAX_REQUESTS", 3)
    with served(srl) as url, ThreadPoolExecutor(4) as pool:
        asked = as_completed(pool.submit(ask, url, {"inputs": "A secret left."}) for _ in range(4))
        assert next(asked).result()[0] == 503 and ask(f"{url}health")[0] == 200
        held.may_go.set()
        assert [future.result()[0] for future in asked] == [200] * 3
    assert "secret" not in "".join(capfd.readouterr())
