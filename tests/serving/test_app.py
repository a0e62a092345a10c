"""The server, over real HTTP."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.error import HTTPError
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
        ({"inputs": "a" * 20_001}, 400, "limit is 20,000"),
        ({"inputs": "a", "parameters": {"triples": 1}}, 400, "true or false"),
        ({"inputs": "a" * 256_001}, 413, "256,000 bytes"),
    ],
    ids=range(5),
)
def test_a_bad_request_is_told_why(url, body, status, message):
    answer = ask(url, body)
    assert answer[0] == status and message in answer[1]["error"]


def test_its_pages_need_no_network_and_another_sites_name_is_refused(url):
    assert ask(f"{url}health") == (200, {"status": "ok"})
    sources = re.findall('(?:src|href)="([^"]+)"', ask(f"{url}docs")[1])
    assert sources and all(source.startswith("/") for source in sources)
    assert "triples" in json.dumps(ask(f"{url}openapi.json")[1])
    assert ask(f"{url}health", Host="example.org")[0] == 400


def test_overload_is_refused_while_health_still_answers(srl, monkeypatch, capfd):
    may_go, label = threading.Event(), srl._label_sentences

    def label_later(records, options):
        may_go.wait(60)
        return label(records, options)

    monkeypatch.setattr(srl, "_label_sentences", label_later)
    monkeypatch.setattr("sgsrl.serving.app.MAX_REQUESTS", 3)
    with served(srl) as url, ThreadPoolExecutor(4) as pool:
        asked = as_completed(pool.submit(ask, url, {"inputs": "A secret left."}) for _ in range(4))
        assert next(asked).result()[0] == 503 and ask(f"{url}health")[0] == 200
        may_go.set()
        assert [future.result()[0] for future in asked] == [200] * 3
    assert "secret" not in "".join(capfd.readouterr())
